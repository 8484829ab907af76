"""Tolerances and floating-point rules, so that rounding error decides no result."""

import math

import numpy as np

from .arrays import Array, Floats

TOLERANCE = 1e-12
"""Numbers this close, relative to the largest term that made them, are equal."""

ZERO_GAIN_TOLERANCE = TOLERANCE / 1000
"""A gain below this fraction of the node's impurity is rounding error, and its ratio is 0."""

MIN_UNSCALED_TARGET = 2.0**-330
"""Where all of a node's targets are below this, their squared differences could underflow."""

MIN_WEIGHT = 5e-324
"""The weight of a fractional instance never underflows to 0."""

HASH_MULTIPLIER = 0x9E3779B97F4A7C15
"""2**64 over the golden ratio, for multiplicative hashing."""


def apply_weight_tolerance(weight: float | None) -> float:
    """The lowest sum that counts as reaching this weight, as ten times 0.1 reaches 1."""
    return (weight or 0.0) * (1 - TOLERANCE)


def find_first_max(weights: Floats) -> Array:
    """The index of the largest weight on the last axis; the first of those within tolerance."""
    max_weight = weights.max(axis=-1, keepdims=True)
    indices: Array = (weights >= max_weight * (1 - TOLERANCE)).argmax(axis=-1)
    return indices


def compute_midpoint(lower: float, upper: float) -> float:
    """The threshold between two adjacent values; ``lower`` if it rounds up or is not finite."""
    middle = (lower + upper) / 2
    if math.isinf(middle):
        middle = lower / 2 + upper / 2
    return (middle if lower <= middle < upper else lower) + 0.0


def compute_margin(lower: float, threshold: float, upper: float) -> float:
    """The distance from a threshold to the nearer of the adjacent values."""
    return 0.0 if threshold == lower else min(threshold - lower, upper - threshold)


def compute_target_scale(largest: float) -> float:
    """The power of two that scales a node's targets, given their largest magnitude; usually 1."""
    if not 0 < largest < MIN_UNSCALED_TARGET:
        return 1.0
    return math.ldexp(MIN_UNSCALED_TARGET, 1 - math.frexp(largest)[1])


def are_integers(weights: Floats) -> bool:
    """Whether the weights are integers, and small enough that all their sums are exact."""
    return bool((weights == np.rint(weights)).all() and weights.sum() < 2**53)
