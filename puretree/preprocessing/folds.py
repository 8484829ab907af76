"""The fold assignment of every cross-validation: studies, pruning and the command.

An *observation* is a row, or one of its copies under ``weight_kind="frequency"``. The assignment
depends only on the seed and on the multiset of observations. So row order does not matter, and
frequency weights give the folds of the repeated rows.

A *segment* is a range of the sorted observations that all belong to one fold.
"""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from .._utils.arrays import Array, Bools, Ints
from .._utils.numerics import are_integers
from .._utils.validation import check_integer
from ..data import Dataset, select_rows
from ..data_validation import check_frequencies
from ..errors import Argument, ArgumentError, InputError

# Observations are shuffled one by one up to this total, or this many for each distinct row.
_MAX_SHUFFLED = 2**16
_MAX_SHUFFLED_PER_ROW = 8


class FoldAssignment(NamedTuple):
    """``counts[i]`` observations of row ``rows[i]`` are in fold ``folds[i]``; sorted by row."""

    rows: Ints
    folds: Ints
    counts: Ints


class _Segments(NamedTuple):
    """Segment ``i`` ends before observation ``ends[i]``, and is in fold ``folds[i]``."""

    ends: Ints
    folds: Ints


def split_into_folds(
    data: Dataset, fold_count: int, seed: int, repeat: int = 0
) -> tuple[Dataset, Ints]:
    """The data and the test fold of each of its rows.

    A row with a frequency weight becomes a row for each fold that gets some of its observations.
    """
    rows, folds, counts = assign_observations(data, fold_count, seed, repeat)
    if data.weight_kind == "frequency":
        pair_ids, pair_indices = np.unique(rows * fold_count + folds, return_inverse=True)
        pair_rows, pair_folds = np.divmod(pair_ids, fold_count)
        pair_weights = np.bincount(pair_indices, counts).astype(np.float64)
        return select_rows(data, pair_rows, pair_weights), pair_folds
    if data.weight_kind is None and np.ptp(data.weights) > 0:
        # The weights of a training fold may all be integers, which inner folds would reject.
        return evolve(data, weight_kind="importance"), folds
    return data, folds


def assign_observations(data: Dataset, fold_count: int, seed: int, repeat: int) -> FoldAssignment:
    """Random folds that are stratified by class and split no group."""
    check_weights_are_unambiguous(data)
    rng = np.random.default_rng([seed, repeat])
    counts = count_observations(data)
    strata = np.zeros(len(data), np.int64) if data.classes is None else data.targets
    if data.groups is None:
        return _assign_stratified_folds(data, strata, counts, fold_count, rng)
    folds = _assign_group_folds(data.groups, strata, counts, fold_count, rng)
    return FoldAssignment(np.arange(len(data)), folds, counts)


def count_observations(data: Dataset) -> Ints:
    """The number of observations that each row stands for."""
    if data.weight_kind != "frequency":
        return np.ones(len(data), np.int64)
    check_frequencies(data.weights)
    return data.weights.astype(np.int64)


def count_units(data: Dataset) -> tuple[int, str]:
    """The highest possible number of folds, and the name of the unit that sets it."""
    if data.groups is not None:
        return len(np.unique(data.groups)), "groups"
    unit = "observations" if data.weight_kind == "frequency" else "rows"
    return int(count_observations(data).sum()), unit


def check_fold_options(folds: object, seed: object) -> tuple[int, int]:
    """Validate the arguments ``folds`` and ``seed``, and return them as built-in integers."""
    return check_integer("folds", folds, 2), check_integer("seed", seed, 0)


def check_fold_count(
    argument_name: str, fold_count: int, data: Dataset, data_name: str = "the data"
) -> None:
    """Raise unless ``data`` can be divided into ``fold_count`` folds."""
    check_weights_are_unambiguous(data, data_name)
    unit_count, unit = count_units(data)
    if fold_count > unit_count:
        requirement = f"at most {unit_count:,}, the number of {unit} of {data_name}"
        raise ArgumentError(argument_name, fold_count, requirement)


def check_weights_are_unambiguous(data: Dataset, name: str = "the data") -> None:
    """Raise if the weights could be frequencies or importances, which give different folds."""
    weights = data.weights
    if data.weight_kind is None and are_integers(weights) and np.ptp(weights) > 0:
        raise InputError(
            f"Cannot cross-validate {name}: its weights are integers from {weights.min():.0f} to "
            f"{weights.max():.0f}, which is ambiguous.",
            (
                "Load it with ",
                Argument("weight_kind", "frequency"),
                " if a weight of 3 is three observations, or with ",
                Argument("weight_kind", "importance"),
                " if it is one.",
            ),
        )


def _assign_stratified_folds(
    data: Dataset, strata: Ints, counts: Ints, fold_count: int, rng: np.random.Generator
) -> FoldAssignment:
    sort_keys = [*data.values.T, data.targets]  # the last is the primary key
    if data.weight_kind != "frequency":
        sort_keys = [data.weights, *sort_keys]
    order = np.lexsort(sort_keys)
    row_ends = counts[order].cumsum()
    segments = _assign_segments(sort_keys, order, row_ends, strata[order], fold_count, rng)
    # Rows and segments both partition the sorted observations. Take their common refinement.
    ends = np.union1d(row_ends, segments.ends)
    rows = order[row_ends.searchsorted(ends)]
    folds = segments.folds[segments.ends.searchsorted(ends)]
    row_order = np.argsort(rows, kind="stable")
    return FoldAssignment(rows[row_order], folds[row_order], np.diff(ends, prepend=0)[row_order])


def _assign_segments(
    sort_keys: list[Array],
    order: Ints,
    row_ends: Ints,
    sorted_strata: Ints,
    fold_count: int,
    rng: np.random.Generator,
) -> _Segments:
    """Shuffle the observations, or sample the outcome of a shuffle if there are too many."""
    observation_count = int(row_ends[-1])
    if observation_count > _MAX_SHUFFLED:
        is_last = _mark_last_duplicates(sort_keys, order)
        if observation_count > _MAX_SHUFFLED_PER_ROW * np.count_nonzero(is_last):
            distinct_counts = np.diff(row_ends[is_last], prepend=0)
            return _sample_segments(distinct_counts, sorted_strata[is_last], fold_count, rng)
    observation_strata = sorted_strata.repeat(np.diff(row_ends, prepend=0))
    return _shuffle_observations(observation_strata, fold_count, rng)


def _shuffle_observations(strata: Ints, fold_count: int, rng: np.random.Generator) -> _Segments:
    """A segment for each observation: shuffle within each stratum, then assign round-robin."""
    observation_count = len(strata)
    shuffled = rng.permutation(observation_count)
    by_stratum = shuffled[np.argsort(strata[shuffled], kind="stable")]
    folds = np.empty(observation_count, np.int64)
    folds[by_stratum] = np.arange(observation_count) % fold_count
    return _Segments(np.arange(1, observation_count + 1), folds)


def _mark_last_duplicates(sort_keys: list[Array], order: Ints) -> Bools:
    """Whether each row in ``order`` differs from the next. NaN equals NaN."""
    is_last: Bools = np.arange(len(order)) == len(order) - 1
    for key in sort_keys:
        current = key[order[:-1]]
        following = key[order[1:]]
        is_last[:-1] |= (current != following) & ~(np.isnan(current) & np.isnan(following))
    return is_last


def _sample_segments(
    counts: Ints, strata: Ints, fold_count: int, rng: np.random.Generator
) -> _Segments:
    """Segments with the distribution of a stratified shuffle, given the counts of distinct rows.

    Dividing each count evenly instead would make every test fold a copy of its training set.
    """
    stratum_tables = []
    start = 0
    for remaining in np.split(counts, np.flatnonzero(np.diff(strata)) + 1):
        stop = start + int(remaining.sum())
        stratum_table = np.empty((len(remaining), fold_count), np.int64)
        for fold in range(fold_count):
            # Round-robin gives this fold the indices that equal it modulo fold_count.
            first_index = start + (fold - start) % fold_count
            size = len(range(first_index, stop, fold_count))
            stratum_table[:, fold] = _sample_without_replacement(remaining, size, rng)
            remaining = remaining - stratum_table[:, fold]
        stratum_tables.append(stratum_table)
        start = stop
    table = np.concatenate(stratum_tables)  # the count of [distinct row, fold]
    rows, folds = table.nonzero()
    return _Segments(table[rows, folds].cumsum(), folds)


def _sample_without_replacement(counts: Ints, size: int, rng: np.random.Generator) -> Ints:
    """A multivariate hypergeometric sample. NumPy's own rejects a population of 1e9 or more.

    Each step treats all observations alike, so all subsets of ``size`` are equally likely. It also
    reduces the excess to about its square root.
    """
    sample = np.zeros_like(counts)
    while sample.sum() != size:
        excess = int(sample.sum()) - size
        pool = sample if excess > 0 else counts - sample
        sample = sample - np.sign(excess) * rng.binomial(pool, abs(excess) / pool.sum())
    return sample


def _assign_group_folds(
    groups: Ints, strata: Ints, counts: Ints, fold_count: int, rng: np.random.Generator
) -> Ints:
    """The fold of each row. Each group in turn joins the fold that has least of its classes."""
    _, row_groups = np.unique(groups, return_inverse=True)
    stratum_sizes = np.bincount(strata, counts)
    stratum_count = len(stratum_sizes)
    # The table of counts by group and stratum is sparse: only its non-empty cells are listed.
    cell_ids, row_cells = np.unique(row_groups * stratum_count + strata, return_inverse=True)
    cell_groups, cell_strata = np.divmod(cell_ids, stratum_count)
    cell_counts = np.bincount(row_cells, counts)
    cell_fractions = cell_counts / stratum_sizes[cell_strata]
    group_starts = np.flatnonzero(np.diff(cell_groups, prepend=-1))
    group_bounds = [*group_starts.tolist(), len(cell_ids)]
    group_sizes = np.add.reduceat(cell_counts, group_starts)
    # Large groups go first, as they are hardest to balance. The noise makes repeats differ.
    noise = rng.uniform(1, 3, len(group_starts))
    priorities = np.maximum.reduceat(cell_fractions, group_starts) * noise

    loads = np.zeros((stratum_count, fold_count))  # the fraction of each stratum in each fold
    fold_sizes = np.zeros(fold_count)
    group_folds = np.empty(len(group_starts), np.int64)
    for group in np.argsort(-priorities, kind="stable").tolist():
        cells = slice(group_bounds[group], group_bounds[group + 1])
        # This is the increase in the sum of squared loads, up to terms common to all folds.
        costs = (loads[cell_strata[cells]] * cell_fractions[cells, None]).sum(axis=0)
        fold = np.lexsort((fold_sizes, costs))[0]
        group_folds[group] = fold
        loads[cell_strata[cells], fold] += cell_fractions[cells]
        fold_sizes[fold] += group_sizes[group]
    return group_folds[row_groups]
