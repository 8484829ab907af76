"""Ordered levels (Breiman, Friedman, Olshen and Stone 1984), for planar nodes.

Sort the levels by the odds of one class or by their mean. Under a concave impurity, some best
subset is a prefix of that order, so the prefixes bound the scores of all subsets.
"""

import math
from typing import Any

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import generic, implements, subkernel
from ..local_search import KEY_RESOLUTION
from ..statistics.class_counts import ClassCountAccumulator
from ..statistics.moments import MEAN, MomentAccumulator


@subkernel
def sort_levels(
    accumulator: Any, node: np.record, sums: Floats, keys: Floats, order: Array
) -> None:
    """Write the ``order`` of the first buckets. ``sums`` has every bucket; ``keys`` is scratch."""
    compute_level_keys(accumulator, node, sums, keys)
    for bucket in range(len(order)):
        keys[bucket] = np.rint(keys[bucket] * KEY_RESOLUTION)
        order[bucket] = bucket
    gap = len(order)
    while gap > 1:  # Shellsort, because a kernel cannot allocate
        gap = max(gap * 4 // 11, 1)
        for rank in range(gap, len(order)):
            bucket = order[rank]
            while rank >= gap:
                other = order[rank - gap]
                if (keys[other], other) <= (keys[bucket], bucket):
                    break
                order[rank] = other
                rank -= gap
            order[rank] = bucket


@generic
def compute_level_keys(accumulator: Any, node: np.record, sums: Floats, keys: Floats) -> None:
    """Write a sort key, of magnitude about 1, for each of ``sums[bucket]`` of a planar node.

    The local search starts from the same keys, so that a rescan keeps this order unless it finds
    one that is better by more than the tolerance of ties.
    """
    raise NotImplementedError


@implements(compute_level_keys, ClassCountAccumulator)
def _compute_log_odds(
    accumulator: ClassCountAccumulator, node: np.record, counts: Floats, keys: Floats
) -> None:
    first_label = counts.shape[1]
    for bucket in range(len(counts)):
        for label in range(first_label):
            if counts[bucket, label] != 0:
                first_label = label
                break
    for bucket in range(len(counts)):
        other_count = 0.0
        for label in range(first_label + 1, counts.shape[1]):
            other_count += counts[bucket, label]
        keys[bucket] = math.log(counts[bucket, first_label]) - math.log(other_count)


@implements(compute_level_keys, MomentAccumulator)
def _compute_standardized_means(
    accumulator: MomentAccumulator, node: np.record, moments: Floats, keys: Floats
) -> None:
    standard_deviation = math.sqrt(node.target_variance) or 1.0
    for bucket in range(len(moments)):
        keys[bucket] = moments[bucket, MEAN] / standard_deviation
