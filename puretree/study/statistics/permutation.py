"""P-values of rank statistics from their permutation distributions, ties included.

A tie gives ranks that are multiples of 1/2. Ranks are doubled here, so that all sums are integers.
"""

from functools import lru_cache
from itertools import permutations
from typing import TypeAlias

import numpy as np

from ..._utils.arrays import Floats, Ints

_RankRows: TypeAlias = tuple[tuple[int, ...], ...]

_MAX_EXACT_METHODS = 8
_MAX_EXACT_WORK = 5_000_000  # vectors of rank sums to enumerate
_SAMPLE_COUNT = 99_999
_BATCH_SIZE = 5_000  # samples; it bounds the memory


def compute_signed_rank_p_value(ranks: Floats, smaller_sum: float) -> float:
    """The two-sided probability that random signs give a rank sum of at most ``smaller_sum``."""
    # With ties SciPy enumerates every choice of signs, or approximates. A convolution is exact.
    probabilities = np.ones(1)  # of each doubled sum
    for doubled_rank in (2 * ranks).astype(int):
        without_rank = np.pad(probabilities, (0, doubled_rank))
        with_rank = np.pad(probabilities, (doubled_rank, 0))
        probabilities = (without_rank + with_rank) / 2
    return min(1.0, 2 * float(probabilities[: int(2 * smaller_sum) + 1].sum()))


def compute_friedman_p_value(doubled_ranks: Ints) -> float:
    """The probability of a statistic at least that of ``doubled_ranks[data set, method]``.

    Under the null hypothesis each data set's ranks are in a random order. The sum of squared rank
    sums orders the outcomes as Friedman's statistic does.
    """
    observed = int((doubled_ranks.sum(axis=0) ** 2).sum())
    # Sorting makes the estimate independent of the order of data sets and methods.
    rows = sorted(map(tuple, np.sort(doubled_ranks).tolist()))
    return _compute_tail(tuple(rows), observed)


@lru_cache(maxsize=32)  # every table, summary and diagram of a study repeats the test
def _compute_tail(rows: _RankRows, observed: int) -> float:
    exact = _enumerate_tail(rows, observed)
    return _sample_tail(rows, observed) if exact is None else exact


def _enumerate_tail(rows: _RankRows, observed: int) -> float | None:
    """The exact probability, by convolving one data set at a time; ``None`` if too costly."""
    method_count = len(rows[0])
    if method_count > _MAX_EXACT_METHODS:
        return None
    budget = _MAX_EXACT_WORK
    # The statistic is symmetric in the methods, so sorted rank sums suffice as the state.
    states = np.array(rows[:1])
    probabilities = np.ones(1)
    for index, row in enumerate(rows[1:], 1):
        row_permutations = np.array(sorted(set(permutations(row))))
        work = len(states) * len(row_permutations)
        if work * (len(rows) - index) > budget:
            return None
        budget -= work
        states, probabilities = _convolve_states(states, probabilities, row_permutations)
    is_extreme = (states**2).sum(axis=1) >= observed
    return float(probabilities[is_extreme].sum() / probabilities.sum())


def _convolve_states(
    states: Ints, probabilities: Floats, row_permutations: Ints
) -> tuple[Ints, Floats]:
    """The distinct states, and their probabilities, after adding a random permutation."""
    permutation_count, method_count = row_permutations.shape
    successors = np.sort((states[:, None] + row_permutations).reshape(-1, method_count))
    order = np.lexsort(successors.T)
    starts = np.flatnonzero(np.diff(successors[order], axis=0, prepend=-1).any(axis=1))
    totals = np.add.reduceat(probabilities[order // permutation_count], starts)
    return successors[order[starts]], totals / permutation_count


def _sample_tail(rows: _RankRows, observed: int) -> float:
    """A seeded estimate. Counting the observed table as a sample makes it a valid p-value."""
    rng = np.random.default_rng(0)
    extreme_count = 0
    for start in range(0, _SAMPLE_COUNT, _BATCH_SIZE):
        shape = min(_BATCH_SIZE, _SAMPLE_COUNT - start), len(rows[0])
        rank_sums = np.zeros(shape, np.int64)
        for row in rows:
            rank_sums += rng.permuted(np.broadcast_to(row, shape), axis=1)
        extreme_count += int(np.count_nonzero((rank_sums**2).sum(axis=1) >= observed))
    return (extreme_count + 1) / (_SAMPLE_COUNT + 1)
