"""Sums in kernels are rounded once, as by ``math.fsum``."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from puretree._utils.jit import kernel
from puretree.builder.exact_sum import sum_exactly, sum_weights, sum_weights_by_key

HARD_TERMS = st.sampled_from([1.0, 2.0**53, 2.0**-53, 1e-40])


@kernel
def call_sum_exactly(terms, count):
    return sum_exactly(terms, count)


@kernel
def call_weight_sums(weights, keys, terms):
    return sum_weights(weights, terms), sum_weights_by_key(weights, keys, 1, 2, terms)


@given(st.lists(st.floats(-1e300, 1e300) | HARD_TERMS | st.just(-1.0)))
def test_sum_exactly_equals_fsum(terms):
    assert call_sum_exactly(np.array([*terms, 0, 0], float), len(terms)) == math.fsum(terms)


@given(st.lists(st.tuples(st.floats(1e-300, 1e300) | HARD_TERMS, st.integers(0, 3)), min_size=1))
def test_weight_sums_equal_fsum(samples):
    weights, keys = (np.array(values) for values in zip(*samples, strict=True))
    expected = math.fsum(weights), math.fsum(weights[(keys == 1) | (keys == 2)])
    assert call_weight_sums(weights, keys, np.empty(len(weights) + 3)) == expected
