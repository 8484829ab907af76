"""The candidate splits of a node. Their order here is the order that ``ties`` refers to."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from attrs import evolve

from .._utils.arrays import Floats
from .._utils.limits import MAX_EXHAUSTIVE_LEVELS
from .._utils.numerics import compute_margin, compute_midpoint, find_first_max
from ..builder.local_search import group_rows, order_levels
from ..builder.options import Options
from ..criteria.statistics import select_statistics
from ..data import Dataset
from ..schema import Column, Label
from ..splits import ALL_BRANCHES, Multiway, OneVsRest, Split, Subset, Threshold, count_branches
from .numerics import reaches_weight


def enumerate_legal_splits(data: Dataset, options: Options) -> Iterator[Split]:
    """The splits of all columns that satisfy ``min_leaf``."""
    for column in data.schema.columns:
        for split in enumerate_splits(data, column, options):
            if satisfies_min_leaf(data, split, options.min_leaf):
                yield split


def satisfies_min_leaf(data: Dataset, split: Split, min_leaf: float | None) -> bool:
    """Whether at least two children have rows, and a weight of ``min_leaf``."""
    weights = compute_branch_weights(data, split).tolist()
    return sum(weight > 0 and reaches_weight(weight, min_leaf) for weight in weights) >= 2


def compute_branch_weights(data: Dataset, split: Split) -> Floats:
    """The weight of each child, without the rows that go to all branches."""
    branches = data.assign_branches(split)
    is_known = branches != ALL_BRANCHES
    weights = np.bincount(branches[is_known], data.weights[is_known], count_branches(split))
    return weights.astype(np.float64)


def enumerate_splits(data: Dataset, column: Column, options: Options) -> Iterator[Split]:
    """Every way to split the rows on one column."""
    values = data.column(column.name)
    is_missing = np.isnan(values)
    distinct_values = np.unique(values[~is_missing]).tolist()
    if not distinct_values:
        return
    assigns_missing = options.missing == "best-branch" and bool(is_missing.any())
    if column.nominal and options.branching == "subset":
        splits = _enumerate_subsets(data, column, distinct_values, assigns_missing, options)
    elif assigns_missing:
        splits = _enumerate_missing_assignments(data, column, distinct_values, options)
    else:
        splits = _enumerate_value_splits(column, distinct_values, options)
    for split in splits:
        if options.missing == "best-branch" and split.missing is None:
            # No training row lacks the value here. A later one goes to the heaviest child.
            split = evolve(split, missing=int(find_first_max(compute_branch_weights(data, split))))
        yield split


def _enumerate_value_splits(
    column: Column, distinct_values: list[float], options: Options
) -> Iterator[Split]:
    """The thresholds, the multiway split or the one-vs-rest splits, ignoring missing values."""
    if len(distinct_values) < 2:
        return
    if column.levels is None:
        for lower, upper in pairwise(distinct_values):
            threshold = compute_midpoint(lower, upper)
            yield Threshold(column.name, threshold, margin=compute_margin(lower, threshold, upper))
    elif options.branching == "multiway":
        yield Multiway(column.name, column.levels)
    elif len(column.levels) == 2:  # the other level would give the mirror image
        yield OneVsRest(column.name, column.levels[1])
    else:
        for level in _decode_levels(column, distinct_values):
            yield OneVsRest(column.name, level)


def _enumerate_missing_assignments(
    data: Dataset, column: Column, distinct_values: list[float], options: Options
) -> Iterator[Split]:
    """Each split with the missing values in each non-empty child; then known against missing."""
    for split in _enumerate_value_splits(column, distinct_values, options):
        for branch in np.flatnonzero(compute_branch_weights(data, split)).tolist():
            yield evolve(split, missing=branch)
    if column.nominal:
        yield Subset(column.name, (_decode_levels(column, distinct_values), ()), missing=1)
    else:
        yield Threshold(column.name, math.inf, missing=1)


def _enumerate_subsets(
    data: Dataset,
    column: Column,
    distinct_values: list[float],
    assigns_missing: bool,
    options: Options,
) -> Iterator[Split]:
    """The partitions of the levels in two. If ``assigns_missing``, missing is one last level."""
    levels = _decode_levels(column, distinct_values)
    group_count = len(levels) + assigns_missing
    if len(levels) <= MAX_EXHAUSTIVE_LEVELS:
        # Bit i is the branch of level i. Even masks keep the first level in the first branch.
        masks = range(2, 2**group_count, 2)
        assignments = [[mask >> bit & 1 for bit in range(group_count)] for mask in masks]
    else:
        assignments = _assign_by_level_order(data, column, assigns_missing, options)
    for branches in assignments:
        left = tuple(level for index, level in enumerate(levels) if branches[index] == 0)
        right = tuple(level for index, level in enumerate(levels) if branches[index] == 1)
        yield Subset(column.name, (left, right), branches[-1] if assigns_missing else None)


def _assign_by_level_order(
    data: Dataset, column: Column, assigns_missing: bool, options: Options
) -> list[list[int]]:
    """For too many levels to try all subsets: each level's branch, for each prefix of one order."""
    statistics = select_statistics(data.schema)
    values = data.column(column.name)
    rows = group_rows(values, data.targets, data.weights, statistics, assigns_missing)
    ranks = order_levels(rows, options.score, options.min_leaf).argsort()
    prefixes = [ranks < length for length in range(1, len(ranks))]
    return [(in_prefix != in_prefix[0]).astype(int).tolist() for in_prefix in prefixes]


def _decode_levels(column: Column, codes: list[float]) -> tuple[Label, ...]:
    assert column.levels is not None
    return tuple(column.levels[int(code)] for code in codes)
