"""Node statistics: the summary of a set of rows from which a criterion is computed.

The summary is a vector of ``width`` floats, called the *sums* of those rows. A *table* holds the
sums of each branch of a split: ``table[..., branch, width]``.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from attrs import frozen

from .._utils.arrays import Array, Floats
from .._utils.validation import check_counts
from ..errors import ArgumentError
from ..schema import Schema


class NodeStatistics(ABC):
    """What a row contributes to its node, how contributions merge, and when a node is pure."""

    width: int

    @abstractmethod
    def sum_rows(self, targets: Array, weights: Floats) -> Floats:
        """The sums of these rows."""

    @abstractmethod
    def merge_branches(self, table: Floats) -> Floats:
        """The sums of all branches of ``table[..., branch, :]`` together."""

    @abstractmethod
    def compute_weight(self, sums: Floats) -> Floats:
        """The total weight of the rows summarized in ``sums[..., :]``."""

    def is_pure(self, targets: Array) -> bool:
        """Whether all rows contribute the same, so that no split can separate them."""
        return bool((targets == targets[:1]).all())

    def sum_branches(self, targets: Array, weights: Floats, branches: Array) -> Floats:
        """The table of the non-empty branches. A row whose branch is negative is left out."""
        masks = [branches == branch for branch in np.unique(branches[branches >= 0])]
        table = np.array([self.sum_rows(targets[mask], weights[mask]) for mask in masks])
        return table.reshape(len(masks), self.width)

    def check_table(self, name: str, table: Floats) -> None:
        """Raise an ``ArgumentError`` for ``name`` unless ``table`` is a table, or a batch."""
        if table.ndim < 2 or table.shape[-1] != self.width:
            requirement = f"a table with {self.width} columns and one row for each branch"
            raise ArgumentError(name, table.tolist(), requirement)


@frozen
class ClassCounts(NodeStatistics):
    """The weight of each of ``width`` classes."""

    width: int

    def sum_rows(self, targets: Array, weights: Floats) -> Floats:
        return np.bincount(targets, weights, self.width).astype(np.float64)

    def merge_branches(self, table: Floats) -> Floats:
        counts: Floats = table.sum(axis=-2)
        return counts

    def compute_weight(self, sums: Floats) -> Floats:
        weight: Floats = np.add.reduce(sums, axis=-1)
        return weight

    def check_table(self, name: str, table: Floats) -> None:
        check_counts(name, table, dimension_count=2)


@frozen
class Moments(NodeStatistics):
    """The weight, the mean and the variance of a numeric target."""

    width: ClassVar[int] = 3  # type: ignore[misc]

    def sum_rows(self, targets: Array, weights: Floats) -> Floats:
        return self.merge_branches(np.stack([weights, targets, np.zeros(len(targets))], axis=-1))

    def merge_branches(self, table: Floats) -> Floats:
        weights, means, variances = np.moveaxis(table, -1, 0)
        total = weights.sum(axis=-1, keepdims=True)
        fractions = np.divide(weights, total, out=np.zeros(weights.shape), where=total > 0)
        # The second pass removes the rounding error of the first, which a large offset inflates.
        centre = (fractions * means).sum(axis=-1, keepdims=True)
        correction = (fractions * (means - centre)).sum(axis=-1, keepdims=True)
        squares = variances + (means - centre - correction) ** 2
        variance = (fractions * squares).sum(axis=-1, keepdims=True)
        return np.concatenate([total, centre + correction, variance], axis=-1)

    def compute_weight(self, sums: Floats) -> Floats:
        return sums[..., 0]


MOMENTS = Moments()


def select_statistics(schema: Schema) -> NodeStatistics:
    """The node statistics of this kind of target."""
    return MOMENTS if schema.classes is None else ClassCounts(len(schema.classes))


def append_centre(moments: Floats, centres: Floats | float) -> Floats:
    """``moments[..., 3]`` with a fourth item: the centre for an impurity's centred form."""
    cases = np.empty((*moments.shape[:-1], 4), order="F")
    cases[..., :3] = moments
    cases[..., 3] = centres
    return cases
