"""Pruning: functions from a tree to a smaller tree.

They work on a tree's arrays. If the tree has already created its nodes, the result shares the
subtrees that pruning leaves unchanged.
"""

from .cost_complexity_pruning import Step, cost_complexity, cost_complexity_path
from .cross_validation import cross_validated
from .error_based_pruning import collapse, error_based
from .reduced_error_pruning import reduced_error

__all__ = [
    "Step",
    "collapse",
    "cost_complexity",
    "cost_complexity_path",
    "cross_validated",
    "error_based",
    "reduced_error",
]
