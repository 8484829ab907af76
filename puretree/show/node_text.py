"""The text of a node, which all exports have in common: prediction, statistics and branches."""

import math
from functools import cached_property
from heapq import nlargest
from typing import Any

import numpy as np
from attrs import field, frozen

from .._utils.numerics import TOLERANCE
from ..nodes import Fork, Node
from ..schema import Schema
from ..storage.arrays import TreeArrays
from ..storage.topology import find_parents
from ..tree import Tree, validate_tree
from .conditions import Condition, make_split_conditions
from .formatting import format_label, format_number

_MIN_DIGITS = 6
_MAX_SUMMARY_CLASSES = 30


@frozen
class NodeFormatter:
    """Formats the nodes of one tree.

    ``class_labels`` is empty for regression, whose predictions have ``digits`` significant digits.
    """

    impurity_name: str
    score_name: str | None
    class_labels: tuple[str, ...]
    digits: int
    _summary_cache: dict[object, str] = field(factory=dict, init=False)

    @classmethod
    def from_tree(cls, tree: Tree) -> "NodeFormatter":
        """The formatter for ``tree``, which is validated."""
        validate_tree(tree)
        digits = _MIN_DIGITS if tree.classes else _count_digits(tree.arrays)
        class_labels = tuple(map(format_label, tree.classes))
        return cls(tree.impurity_name, tree.score_name, class_labels, digits)

    @cached_property
    def criterion_label(self) -> str:
        return format_label(self.impurity_name if self.score_name is None else self.score_name)

    def format_prediction(self, node: Node) -> str:
        if isinstance(node.value, tuple):
            return self.class_labels[find_majority_class(node.value)]
        return format_number(get_prediction(node), self.digits)

    def format_statistics(self, node: Node) -> list[str]:
        """The impurity, or else the score of a fork, and then the weight."""
        weight_text = f"weight {format_number(node.weight)}"
        criterion_value = node.impurity if self.score_name is None else node.score
        if criterion_value is None:
            return [weight_text]
        return [f"{self.criterion_label} {format_number(criterion_value)}", weight_text]

    def format_value(self, node: Node, max_classes: int) -> list[str]:
        """The prediction in regression, or else the non-zero class counts.

        Of more than ``max_classes`` counts the largest are listed, and then how many are omitted.
        """
        counts = node.value
        if not isinstance(counts, tuple):
            name = "mean" if node.prediction is None else "prediction"
            return [f"{name} {self.format_prediction(node)}"]
        indices = [index for index, count in enumerate(counts) if count]
        omitted = []
        if len(indices) > max_classes:
            listed_count = max_classes - 1
            omitted = [f"{len(indices) - listed_count} more classes"]
            indices = sorted(nlargest(listed_count, indices, key=counts.__getitem__))
        return [
            f"{self.class_labels[index]}: {format_number(counts[index])}" for index in indices
        ] + omitted

    def format_summary(self, node: Node, *, include_mean: bool = True) -> str:
        """The statistics and the value on one line. Class counts are always included."""
        # Most nodes of a large tree are small, so many have the same statistics.
        key = node.weight, node.value, node.impurity, node.prediction, node.score, include_mean
        if key not in self._summary_cache:
            self._summary_cache[key] = self._build_summary(node, include_mean)
        return self._summary_cache[key]

    def _build_summary(self, node: Node, include_mean: bool) -> str:
        if not node.weight:
            return "[no rows]"
        statistics = ", ".join(self.format_statistics(node))
        if self.class_labels or include_mean:
            return f"[{statistics}; {', '.join(self.format_value(node, _MAX_SUMMARY_CLASSES))}]"
        return f"[{statistics}]"


def make_branch_conditions(fork: Fork, schema: Schema) -> list[Condition]:
    """The condition of the branch to each child of ``fork``."""
    weights = [child.weight for child in fork.children]
    return make_split_conditions(fork.split, schema.column(fork.split.column), weights)


def get_prediction(node: Any) -> float:
    """The prediction of a node of a regression tree."""
    return float(node.value if node.prediction is None else node.prediction)


def find_majority_class(counts: tuple[float, ...]) -> int:
    """``find_first_max`` for one node, where NumPy would be ten times slower."""
    cutoff = max(counts) * (1 - TOLERANCE)
    return next(index for index, count in enumerate(counts) if count >= cutoff)


def _count_digits(arrays: TreeArrays) -> int:
    """The significant digits that distinguish the means below every fork, despite an offset."""
    parents = find_parents(arrays.child_count)
    spreads = np.sqrt(np.abs(arrays.variance))
    with np.errstate(over="ignore"):
        np.fmax.at(spreads, parents, np.abs(arrays.value[1:] - arrays.value[parents]))
        is_spread_fork = arrays.is_fork & (spreads > 0)
        offset_ratios = np.abs(arrays.value[is_spread_fork]) / spreads[is_spread_fork]
    offset_digits = int(math.log10(min(offset_ratios.max(initial=1.0), 1e13)))
    return max(_MIN_DIGITS, offset_digits + 4)
