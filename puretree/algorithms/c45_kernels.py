"""The compiled loops of C4.5's two stages. ``reference/c45.py`` states them in plain NumPy."""

import math

import numpy as np

from .._utils.arrays import Bools, Floats, Ints
from .._utils.c45_constants import (
    AVERAGE_GAIN_TOLERANCE,
    EPSILON,
    MIN_BRANCH_FRACTION,
    MIN_BRANCH_WEIGHT_CAP,
)
from .._utils.jit import inlined, kernel, subkernel, unsigned
from ..builder.split_information import compute_split_information


@kernel
def convert_to_corrected_gains(
    gains: Floats,
    starts: Ints,
    branch_weights: Floats,
    lower_values: Floats,
    upper_values: Floats,
    node_weights: Floats,
    missing_weights: Floats,
    class_count: int,
    min_leaf: float,
    min_gap: float,
) -> None:
    """Overwrite ``gains[candidate]`` with the merits of the first stage.

    The arrays are those of ``Candidates``, with ``branch_weights`` as ``[branch, candidate]``.
    """
    for group in range(len(starts) - 1):
        start = starts[group]
        stop = starts[group + 1]
        is_numeric = not math.isnan(lower_values[start])
        known_weight = node_weights[start] - missing_weights[start]
        min_weight = min_leaf
        proportional_weight = MIN_BRANCH_FRACTION * known_weight / class_count
        if is_numeric and proportional_weight - min_leaf >= EPSILON:
            min_weight = min(proportional_weight, MIN_BRANCH_WEIGHT_CAP)

        legal_count = 0
        for index in range(unsigned(start), unsigned(stop)):
            # The operators | and & do not short-circuit, so the loop has no branch to mispredict.
            has_gap = (lower_values[index] + min_gap < upper_values[index]) | (not is_numeric)
            is_legal = has_gap & (_count_large_branches(branch_weights, index, min_weight) >= 2)
            gain = 0.0 if abs(gains[index]) * known_weight < EPSILON else gains[index]
            gains[index] = gain if is_legal else -np.inf
            legal_count += is_legal

        if is_numeric:
            penalty = math.log2(max(legal_count, 1)) / node_weights[start]
            _keep_best(gains[start:stop], penalty, EPSILON)
        else:
            _keep_best(gains[start:stop], 0.0, 0.0)


@inlined
def _count_large_branches(branch_weights: Floats, index: int, min_weight: float) -> int:
    """The number of branches of candidate ``index`` that weigh at least ``min_weight``."""
    # The first two are unrolled, because most candidates are thresholds.
    count = int(min_weight - branch_weights[0, index] < EPSILON)
    count += int(min_weight - branch_weights[1, index] < EPSILON)
    for branch in range(2, len(branch_weights)):
        count += int(min_weight - branch_weights[branch, index] < EPSILON)
    return count


@kernel
def convert_to_gain_ratios(
    gains: Floats,
    tables: Floats,
    missing_weights: Floats,
    node_weights: Floats,
    is_averaged: Bools,
    branch_weights: Floats,
) -> None:
    """Overwrite ``gains[node, column]`` with the merits of the second stage.

    The arrays are those of ``Proposals``. ``branch_weights`` is a buffer with an item per branch.
    """
    for node in range(len(gains)):
        merits = gains[node]
        node_weight = node_weights[node, 0]
        min_gain = _compute_average_gain(merits, is_averaged) - AVERAGE_GAIN_TOLERANCE
        for column in range(len(merits)):
            if merits[column] < min_gain:
                merits[column] = -np.inf
                continue
            _sum_classes(tables[node, column], branch_weights)
            information = compute_split_information(
                branch_weights, missing_weights[node, column], node_weight
            )
            is_zero = information * node_weight < EPSILON
            merits[column] = 0.0 if is_zero else merits[column] / information
        _keep_best(merits, 0.0, EPSILON)


@inlined
def _compute_average_gain(gains: Floats, is_averaged: Bools) -> float:
    """The mean over the averaged columns that have a proposal. With none, no gain reaches it."""
    total = 0.0
    count = 0
    for column in range(len(gains)):
        if is_averaged[column] and gains[column] > -np.inf:
            total += gains[column]
            count += 1
    return total / count if count else np.inf


@inlined
def _sum_classes(table: Floats, branch_weights: Floats) -> None:
    for branch in range(table.shape[0]):
        weight = 0.0
        for class_index in range(table.shape[1]):
            weight += table[branch, class_index]
        branch_weights[branch] = weight


@subkernel
def _keep_best(values: Floats, penalty: float, min_merit: float) -> None:
    """J48's maximum: in a scan from 0, a value must exceed the best so far by ``EPSILON``.

    The winner and the later values within ``EPSILON`` of it become its value less ``penalty``, if
    that is at least ``min_merit``. All others become ``-inf``.
    """
    best_value = 0.0
    best_index = 0
    for index in range(len(values)):
        if values[index] - best_value > EPSILON:
            best_value = values[index]
            best_index = index
    merit = best_value - penalty if best_value - penalty >= min_merit else -np.inf
    for index in range(len(values)):
        is_tied = (index >= best_index) & (best_value - values[index] < EPSILON)
        values[index] = merit if is_tied else -np.inf
