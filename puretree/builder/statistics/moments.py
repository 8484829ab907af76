"""Moments: the weight, the mean and the variance of a numeric target.

A sample contributes its *deviation* from the node's mean, so that a large offset on the target
costs no precision. ``uncentre_sums`` adds the mean back before the criterion sees it.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import implements, inlined, unsigned
from ..._utils.numerics import MIN_UNSCALED_TARGET, compute_target_scale
from ..exact_sum import append_product, sum_exactly
from ..sorted_order import get_sample
from . import interface

WEIGHT, MEAN, VARIANCE = range(3)

Moments: TypeAlias = tuple[float, float, float]

# Below this ratio of the variance to the squared mean, the mean's rounding error shows.
_MIN_UNCORRECTED_VARIANCE = 1e-12

_compute_target_scale = inlined(compute_target_scale)


class MomentAccumulator(NamedTuple):
    targets: Floats  # [row]
    deviations: Floats  # [sample], times the node's `target_scale`

    def allocate(self, capacity: int) -> "MomentAccumulator":
        return MomentAccumulator(self.targets, np.empty(capacity))

    def sum_single_rows(self) -> Floats | None:
        magnitudes = np.abs(self.targets)
        if ((magnitudes > 0) & (magnitudes < MIN_UNSCALED_TARGET)).any():
            return None
        sums = np.zeros((len(self.targets), 3), order="F")
        sums[:, WEIGHT] = 1
        sums[:, MEAN] = self.targets
        return sums

    def unscale_sums(self, sums: Floats, target_scale: Any) -> Floats:
        unscaled = sums.copy()
        unscaled[..., MEAN] /= target_scale
        unscaled[..., VARIANCE] /= target_scale  # twice, as the square of the scale may overflow
        unscaled[..., VARIANCE] /= target_scale
        return unscaled

    def get_value_and_variance(self, sums: Floats) -> tuple[Floats, Floats]:
        return sums[:, MEAN].copy(), sums[:, VARIANCE].copy()


@inlined
def merge_moments(first: Moments, second: Moments) -> Moments:
    """The moments of two groups together. No sum of squares is formed, so nothing cancels."""
    weight = first[WEIGHT] + second[WEIGHT]
    first_fraction = first[WEIGHT] / weight
    second_fraction = second[WEIGHT] / weight
    difference = second[MEAN] - first[MEAN]
    mean = first[MEAN] + second_fraction * difference
    variance = first_fraction * first[VARIANCE] + second_fraction * (
        second[VARIANCE] + first_fraction * difference * difference
    )
    return weight, mean, variance


@inlined
def uncentre_mean(node: np.record, deviation: float) -> float:
    """The mean of samples whose mean deviation is given."""
    # Rounding must not take a mean below every target: a criterion may need it to be at least 0.
    mean: float = max(node.target_mean + deviation, node.min_target)
    return mean


@implements(interface.summarize_node, MomentAccumulator)
def _summarize_node(
    accumulator: MomentAccumulator,
    node: np.record,
    rows: Array,
    weights: Floats,
    has_integer_weights: bool,
    terms: Floats,
    sums: Floats,
) -> None:
    values = accumulator.deviations[node.start : node.stop]  # the targets, until they are centred
    min_target = np.inf
    max_target = -np.inf
    for sample in range(len(rows)):
        target = accumulator.targets[rows[sample]]
        values[sample] = target
        min_target = min(min_target, target)
        max_target = max(max_target, target)
    scale = _compute_target_scale(max(-min_target, max_target))

    mean = min_target + 0.0  # -0 becomes 0
    variance = 0.0
    if min_target < max_target:
        mean = _compute_raw_moment(values, 1, weights, node.weight, terms)
        mean = min(max(mean, min_target), max_target)
        for sample in range(len(rows)):
            values[sample] = (values[sample] - mean) * scale
        variance = _compute_raw_moment(values, 2, weights, node.weight, terms)
        if variance < _MIN_UNCORRECTED_VARIANCE * (mean * scale) ** 2:
            variance -= _compute_raw_moment(values, 1, weights, node.weight, terms) ** 2

    node.is_pure = min_target == max_target
    node.is_planar = True  # the bounds that read this also require `linear_in_variance`
    node.target_scale = scale
    node.min_target = min_target * scale
    node.target_mean = mean * scale
    node.target_variance = max(variance, 0.0)
    sums[WEIGHT] = node.weight
    sums[MEAN] = node.target_mean
    sums[VARIANCE] = node.target_variance


@inlined
def _compute_raw_moment(
    values: Floats, power: int, weights: Floats, total_weight: float, terms: Floats
) -> float:
    """The weighted mean of ``values ** power``, for a power of 1 or 2, from exact products."""
    # Scaling by a power of two is exact, and prevents overflow. Two factors reach any exponent.
    mantissa, exponent = math.frexp(total_weight)
    half_exponent = -exponent // 2
    first_factor = math.ldexp(1.0, half_exponent)
    second_factor = math.ldexp(1.0, -exponent - half_exponent)
    count = 0
    for sample in range(len(values)):
        value = values[sample] * values[sample] if power == 2 else values[sample]
        count = append_product(terms, count, weights[sample] * first_factor * second_factor, value)
    return sum_exactly(terms, count) / mantissa


@implements(interface.get_contribution, MomentAccumulator)
def _get_deviation(accumulator: MomentAccumulator, sample: int) -> Any:
    return accumulator.deviations[sample]


@implements(interface.add_contribution, MomentAccumulator)
def _add_deviation(
    accumulator: MomentAccumulator, flat_sums: Floats, offset: int, deviation: float, weight: float
) -> None:
    mean_index = offset + unsigned(MEAN)
    variance_index = offset + unsigned(VARIANCE)
    previous = flat_sums[offset], flat_sums[mean_index], flat_sums[variance_index]
    merged = merge_moments(previous, (weight, deviation, 0.0))
    flat_sums[offset], flat_sums[mean_index], flat_sums[variance_index] = merged


@implements(interface.sum_buckets, MomentAccumulator)
def _sum_buckets(
    accumulator: MomentAccumulator, order: Array, weights: Floats, edges: Array, sums: Floats
) -> None:
    deviations = accumulator.deviations
    for bucket in range(len(sums)):
        sample = get_sample(order[unsigned(edges[bucket])])
        moments = weights[sample], deviations[sample], 0.0
        for position in range(unsigned(edges[bucket] + 1), unsigned(edges[bucket + 1])):
            sample = get_sample(order[position])
            moments = merge_moments(moments, (weights[sample], deviations[sample], 0.0))
        interface.store_component(accumulator, sums[bucket], 0, moments)


@implements(interface.count_components, MomentAccumulator)
def _count_components(accumulator: MomentAccumulator, width: int) -> int:
    return 1


@implements(interface.make_empty_component, MomentAccumulator)
def _make_empty_moments(accumulator: MomentAccumulator) -> Moments:
    return 0.0, 0.0, 0.0


@implements(interface.load_component, MomentAccumulator)
def _load_moments(accumulator: MomentAccumulator, sums: Floats, component: int) -> Moments:
    return sums[WEIGHT], sums[MEAN], sums[VARIANCE]


@implements(interface.store_component, MomentAccumulator)
def _store_moments(
    accumulator: MomentAccumulator, sums: Floats, component: int, moments: Moments
) -> None:
    sums[WEIGHT], sums[MEAN], sums[VARIANCE] = moments


@implements(interface.merge_components, MomentAccumulator)
def _merge_components(accumulator: MomentAccumulator, first: Moments, second: Moments) -> Moments:
    return merge_moments(first, second)


@implements(interface.uncentre_sums, MomentAccumulator)
def _uncentre_sums(accumulator: MomentAccumulator, node: np.record, sums: Floats) -> None:
    sums[MEAN] = uncentre_mean(node, sums[MEAN])
