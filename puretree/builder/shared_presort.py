"""Growing trees on several subsets of one data set at once, as the roots of one frontier.

On a small table most of the time goes to preparing the columns and to the fixed cost of a depth.
Here the trees pay for both once. Each is the tree that ``grow`` gives for its rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from .._utils.arrays import Bools
from ..criteria.base import Criterion
from ..data import Dataset
from ..tree import Tree
from .assembly import GrownNodes
from .frontier import Roots
from .grow import grow_trees
from .options import SEARCH_OPTION_NAMES, validate_options
from .tie_breaking import Ties, compute_tolerance


@frozen
class SplitCounts:
    """How many splits a tree has, how many tied with another candidate, and how many scored 0."""

    forks: int
    tied: int
    gainless: int


def grow_on_subsets(
    data: Dataset, criterion: Criterion, subsets: Bools, ties: Sequence[Ties], **options: Any
) -> list[tuple[Tree, SplitCounts]]:
    """The tree of each of ``subsets[tree, row]``, grown with its own ``ties``."""
    if len(subsets) > 1 and options.keys() & {"propose", "select"}:
        # A hook may assume that it sees one tree at a time.
        return [
            grow_on_subsets(data, criterion, subset[None], [tree_ties], **options)[0]
            for subset, tree_ties in zip(subsets, ties, strict=True)
        ]
    search_options = {name: options.pop(name) for name in options.keys() & SEARCH_OPTION_NAMES}
    validated = validate_options(data, criterion, ties=ties[0], **options)
    grown = grow_trees(data, validated, Roots(subsets, ties), **search_options)
    return [(tree, _count_splits(records)) for tree, records in grown]


def _count_splits(grown: GrownNodes) -> SplitCounts:
    splits = grown.splits.records
    scales = grown.nodes["score_scale"][grown.nodes["child_count"] > 0]
    is_gainless = np.abs(splits["score"]) <= compute_tolerance(0, scales)
    return SplitCounts(len(splits), int(splits["is_tied"].sum()), int(is_gainless.sum()))
