"""What the local search over levels needs from each kind of node statistics."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from attrs import frozen

from .._utils.arrays import Array, Floats, Ints
from .._utils.numerics import TOLERANCE
from ..criteria.statistics import ClassCounts, Moments, NodeStatistics

# The limit on starts x levels x classes follows the size of the data, between these two.
_MIN_SIZE_LIMIT = 2**18
_MAX_SIZE_LIMIT = 2**21
_SIZE_PER_NONZERO_COUNT = 256
_PROBABILITY_RESOLUTION = 1e10


@frozen(eq=False)
class GroupedRows:
    """A node's rows. ``groups`` numbers their levels from 0, and is -1 for a row in no branch."""

    groups: Ints
    targets: Array
    weights: Floats
    statistics: NodeStatistics


class GroupStatistics(Protocol):
    def compute_initial_keys(self) -> Floats:
        """The sort ``keys[start, group]`` of the orders to start from."""

    def sum_groups(self, *, compact: bool) -> Floats:
        """``sums[sum, group]`` that merge by addition. ``compact`` drops absent classes."""

    def convert_sums(self, sums: Floats) -> Floats:
        """From such ``sums[sum, ...]`` to the node statistics."""


@frozen(eq=False)
class _GroupClassCounts:
    rows: GroupedRows

    def compute_initial_keys(self) -> Floats:
        """The log odds of each of several classes."""
        counts = self._count_classes(np.unique(self.rows.targets))
        start_classes = _select_start_classes(counts)
        other_counts = counts @ (np.arange(counts.shape[1])[:, None] != start_classes)
        with np.errstate(divide="ignore"):
            log_odds: Floats = np.log(counts[:, start_classes]) - np.log(other_counts)
        return log_odds.T

    def sum_groups(self, *, compact: bool) -> Floats:
        rows = self.rows
        classes = np.unique(rows.targets) if compact else np.arange(rows.statistics.width)
        return np.ascontiguousarray(self._count_classes(classes).T)

    def convert_sums(self, sums: Floats) -> Floats:
        return sums

    def _count_classes(self, classes: Ints) -> Floats:
        """``counts[group, index in classes]``."""
        rows = self.rows
        flat_indices = (rows.groups + 1) * len(classes) + np.searchsorted(classes, rows.targets)
        counts = np.bincount(flat_indices, rows.weights, (rows.groups.max() + 2) * len(classes))
        return counts.reshape(-1, len(classes))[1:].astype(np.float64, copy=False)


def _select_start_classes(counts: Floats) -> Ints:
    """As many of the largest classes as the limit on time and memory allows."""
    if counts.shape[1] == 2:  # the other class gives the same subsets
        return np.zeros(1, np.int64)
    size_limit = _SIZE_PER_NONZERO_COUNT * int(np.count_nonzero(counts))
    size_limit = min(max(size_limit, _MIN_SIZE_LIMIT), _MAX_SIZE_LIMIT)
    probabilities = counts.sum(axis=0) / counts.sum()
    largest = np.argsort(-np.rint(probabilities * _PROBABILITY_RESOLUTION), kind="stable")
    return np.sort(largest[: max(1, size_limit // counts.size)])


@frozen(eq=False)
class _GroupMoments:
    rows: GroupedRows

    def compute_initial_keys(self) -> Floats:
        """The standardized mean."""
        rows = self.rows
        _, mean, variance = rows.statistics.sum_rows(rows.targets, rows.weights)
        deviations = self._sum_by_group(rows.targets - mean) / self._sum_by_group(1.0)
        keys: Floats = deviations[None] / (np.sqrt(variance) or 1.0)
        return keys

    def sum_groups(self, *, compact: bool) -> Floats:
        # A sum above the lowest target keeps that mean exact, and centred sums keep the variance.
        rows = self.rows
        deviations = rows.targets - rows.statistics.sum_rows(rows.targets, rows.weights)[1]
        terms = 1.0, rows.targets - rows.targets.min(), deviations, deviations * deviations
        return np.array([self._sum_by_group(term) for term in terms])

    @np.errstate(invalid="ignore", divide="ignore")
    def convert_sums(self, sums: Floats) -> Floats:
        weights = sums[0]
        excesses, deviations, squares = sums[1:] / weights
        has_variance = squares > deviations**2 * (1 + TOLERANCE)
        variances = np.where(has_variance, squares - deviations**2, 0)
        return np.stack([weights, self.rows.targets.min() + excesses, variances])

    def _sum_by_group(self, values: Floats | float) -> Floats:
        rows = self.rows
        return np.bincount(rows.groups + 1, rows.weights * values)[1:].astype(np.float64)


_IMPLEMENTATIONS: dict[type, Callable[[GroupedRows], GroupStatistics]] = {
    ClassCounts: _GroupClassCounts,
    Moments: _GroupMoments,
}


def select_group_statistics(rows: GroupedRows) -> GroupStatistics:
    return _IMPLEMENTATIONS[type(rows.statistics)](rows)
