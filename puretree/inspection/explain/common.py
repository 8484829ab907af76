"""The parts that an explanation of scores and one of C4.5's choice have in common."""

import numpy as np

from ...data import Dataset
from ...show.conditions import make_split_conditions
from ...show.explanation import Rival
from ...show.node_text import NodeFormatter
from ...splits import Split
from .derivation import SplitSummary


def make_partition_key(split: Split, data: Dataset) -> tuple[str, bytes]:
    """A key that is equal for splits of one column that partition ``data`` identically.

    So a threshold that C4.5 has moved to a training value matches the midpoint that it came from.
    """
    return split.column, data.assign_branches(split).astype(np.int16).tobytes()


def format_branches(summary: SplitSummary, formatter: NodeFormatter) -> tuple[str, ...]:
    """The condition and the statistics of each branch."""
    column = summary.data.schema.column(summary.split.column)
    weights = [branch.weight for branch in summary.branches]
    pairs = zip(
        make_split_conditions(summary.split, column, weights), summary.branches, strict=True
    )
    return tuple(f"{condition}  {formatter.format_summary(branch)}" for condition, branch in pairs)


def format_verdict(tree_split: Split | None, rivals: list[Rival], tied_count: int) -> str:
    """How ``tree_split``, which is ``None`` at a leaf, compares with the candidates."""
    if tree_split is None:
        if not rivals:
            return "The tree has a leaf here, and no split is legal."
        return "The tree has a leaf here: a limit stopped it, or it was pruned."
    rank = next((rival.rank for rival in rivals if rival.chosen), None)
    if rank is None:
        return (
            "The tree's split is not legal here: it leaves the rows together, breaks min_leaf,\n"
            "or is rejected by the criterion."
        )
    if rank > 1:
        return (
            f"The tree's split is number {rank:,}. So it came from other rows, another criterion "
            "or other options,\nor from a selection rule. For C4.5's, set the algorithm to c45."
        )
    if tied_count > 1:
        return (
            f"The tree's split is one of {tied_count:,} tied for best, among which `ties` decides."
        )
    return "The tree's split is the best."
