"""C4.5's split selection (Quinlan 1993) with the rules of Weka's J48, as two stages of ``grow``.

They give the same merits as ``ByCorrectedGain`` and ``ByRatio``, which ``pt.c45`` uses. To study
a variant of C4.5, copy one, change it, and pass it as ``propose=`` or ``select=``.
"""

import math
from itertools import pairwise

import numpy as np

from .._utils.arrays import Floats
from .._utils.c45_constants import (
    AVERAGE_GAIN_TOLERANCE,
    EPSILON,
    MANY_LEVELS_FRACTION,
    MIN_BRANCH_FRACTION,
    MIN_BRANCH_WEIGHT_CAP,
)
from ..builder.hooks import Candidates, Proposals
from ..information import split_information


def propose_by_corrected_gain(
    candidates: Candidates, min_leaf: float = 2, min_gap: float = 0, unit: float = 1
) -> Floats:
    """Propose each column's highest gain, less a penalty for the choice of a threshold.

    The penalty is ``log2(number of legal thresholds) / node weight`` (Quinlan 1996).

    Args:
        candidates: What ``pt.grow`` passes to ``propose``.
        min_leaf: The minimum weight of at least two branches.
        min_gap: The values on either side of a threshold must differ by more than this.
        unit: The gain that counts as one bit: 1 for entropy, and 0.5 for Gini.

    Returns:
        The corrected gain of each column's best candidates, and ``-inf`` for the others.

    Examples:
        >>> data = pt.datasets.waveform(100)
        >>> pt.c45(data, propose=pt.reference.propose_by_corrected_gain) == pt.c45(data)
        True
    """
    merits = np.full(len(candidates.score), -np.inf)
    class_count = candidates.table.shape[-1]
    for start, stop in pairwise(candidates.starts):
        group = slice(start, stop)  # the candidates of one column at one node
        is_numeric = not math.isnan(candidates.lower[start])
        node_weight = candidates.weight[start]
        known_weight = node_weight - candidates.missing[start]

        min_weight = min_leaf
        proportional_weight = MIN_BRANCH_FRACTION * known_weight / class_count
        if is_numeric and proportional_weight - min_leaf >= EPSILON:
            min_weight = min(proportional_weight, MIN_BRANCH_WEIGHT_CAP)
        is_legal = (min_weight - candidates.sizes[group] < EPSILON).sum(axis=1) >= 2
        if is_numeric:
            is_legal &= candidates.lower[group] + min_gap < candidates.upper[group]
        if not is_legal.any():
            continue

        gains = candidates.score[group] / unit
        gains[np.abs(gains) * known_weight < EPSILON] = 0
        gains = keep_best(np.where(is_legal, gains, -np.inf))
        if is_numeric:
            gains -= math.log2(is_legal.sum()) / node_weight
            gains[gains < EPSILON] = -np.inf
        merits[group] = gains
    return merits


def select_by_gain_ratio(proposals: Proposals, training_weight: float) -> Floats:
    """Select the highest gain ratio among the columns whose gain is at least the average.

    Args:
        proposals: What ``pt.grow`` passes to ``select``.
        training_weight: The weight of the whole training set.

    Returns:
        The gain ratio of each node's best columns, and ``-inf`` for the others.

    Examples:
        >>> from functools import partial
        >>> data = pt.datasets.waveform(100)
        >>> select = partial(pt.reference.select_by_gain_ratio, training_weight=data.weight)
        >>> pt.c45(data, select=select) == pt.c45(data)
        True
    """
    # A column with very many levels would inflate the average, unless all columns are like it.
    level_counts = np.array(proposals.schema.level_counts)  # 0 for a numeric column
    is_averaged = level_counts < max(MANY_LEVELS_FRACTION * training_weight - EPSILON, 1)
    if not is_averaged.any():
        is_averaged[:] = True

    merits = np.full(proposals.score.shape, -np.inf)
    for node, gains in enumerate(proposals.score):
        averaged_gains = gains[is_averaged & (gains > -np.inf)]
        if len(averaged_gains) == 0:
            continue
        ratios = np.full(len(gains), -np.inf)
        for column in np.flatnonzero(gains >= averaged_gains.mean() - AVERAGE_GAIN_TOLERANCE):
            # The rows without the value are one more branch.
            branch_weights = proposals.table[node, column].sum(axis=-1)
            branch_weights = np.append(branch_weights, proposals.missing[node, column])
            information = split_information(branch_weights[:, None])
            is_zero = information * proposals.weight[node, 0] < EPSILON
            ratios[column] = 0 if is_zero else gains[column] / information
        ratios = keep_best(ratios)
        merits[node] = np.where(ratios >= EPSILON, ratios, -np.inf)
    return merits


def keep_best(values: Floats) -> Floats:
    """J48's maximum: in a scan from 0, a value must exceed the best so far by ``EPSILON``.

    The winner and the later values within ``EPSILON`` of it get its value, so that ``ties``
    decides among them. The others get ``-inf``.
    """
    best_value = 0.0
    best_index = 0
    for index, value in enumerate(values):
        if value - best_value > EPSILON:
            best_value = value
            best_index = index
    is_tied = (np.arange(len(values)) >= best_index) & (best_value - values < EPSILON)
    return np.where(is_tied, best_value, -np.inf)
