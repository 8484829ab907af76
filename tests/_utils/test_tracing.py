"""Tracing a function on a batch. ``tests/criteria/test_batching.py`` tests it through growing."""

import numpy as np
import pytest

from puretree._utils.tracing import trace_call, traced_as_primitive

BATCH = np.arange(1.0, 47).reshape(23, 2)


def sum_validated(values):
    assert (values > 0).all()
    return values.sum(axis=-1)


def test_trace_call_returns_result_of_independent_cases():
    result, violation = trace_call(lambda x, power: np.asarray(x) ** power, [BATCH], {"power": 2})
    assert violation is None
    assert result.tolist() == (BATCH**2).tolist()


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: x / x.sum(), "combines values across the batch axis"),
        (lambda x: x * len(x), "takes the length of the batch axis"),
        (lambda x: x.tolist(), "converts a batch to a Python value"),
        (lambda x: x[..., 5], "raises IndexError on a traced batch"),
        (sum_validated, "combines values across the batch axis"),
    ],
)
def test_trace_call_reports_violation(function, expected):
    _, violation = trace_call(function, [BATCH], {})
    assert violation.startswith(expected)


def test_trace_call_skips_body_of_primitive():
    _, violation = trace_call(traced_as_primitive(sum_validated), [BATCH], {})
    assert violation is None
