"""C4.5's pessimistic estimate of the errors of a leaf."""

import math
from statistics import NormalDist
from typing import NamedTuple

from .._utils.arrays import Floats
from .._utils.c45_constants import EPSILON
from .._utils.jit import kernel, subkernel


class Confidence(NamedTuple):
    """A one-sided confidence limit."""

    tail_probability: float  # C4.5's confidence factor
    z_score: float  # the normal quantile with that probability above it


def make_confidence(tail_probability: float) -> Confidence:
    return Confidence(tail_probability, -NormalDist().inv_cdf(tail_probability))


@kernel
def estimate_errors(class_weights: Floats, confidence: Confidence) -> float:
    """A leaf's weight times the upper confidence limit of its error rate."""
    majority = 0.0
    errors = 0.0
    for class_weight in class_weights:
        errors += min(class_weight, majority)
        majority = max(class_weight, majority)
    weight = majority + errors
    if weight < EPSILON:
        return 0.0
    if errors >= 1:
        return _compute_wilson_limit(weight, errors, confidence.z_score)
    # The binomial limit is exact for no errors. Up to one error, C4.5 interpolates linearly.
    zero_error_limit = -weight * math.expm1(math.log(confidence.tail_probability) / weight)
    if errors == 0:
        return zero_error_limit
    one_error_limit = _compute_wilson_limit(weight, 1.0, confidence.z_score)
    return errors + zero_error_limit + errors * (one_error_limit - 1 - zero_error_limit)


@subkernel
def _compute_wilson_limit(weight: float, errors: float, z: float) -> float:
    """Wilson's upper limit of the error rate with a continuity correction, times ``weight``."""
    corrected = errors + 0.5
    if corrected >= weight:
        return max(weight, errors)
    deviation = math.sqrt(corrected * (1 - corrected / weight) + z * z / 4)
    return (corrected + z * z / 2 + z * deviation) / (1 + z * z / weight)
