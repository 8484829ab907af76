"""Thresholds and labels in printed trees."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rule_parser import list_matching_predictions

import puretree as pt
from puretree.reference import grow


@given(st.floats(allow_nan=False), st.floats(allow_nan=False) | st.integers(1, 10**12))
def test_format_threshold_separates_any_two_numbers(first, second):
    if isinstance(second, int):  # a distance in units in the last place
        second = math.nextafter(first, math.inf) + (second - 1) * math.ulp(min(abs(first), 1e300))
    if first != second:
        rules = pt.to_rules(grow(pt.dataset([[first], [second]], ["a", "b"])))
        assert list_matching_predictions(rules, [first, second]) == [["a"], ["b"]]


@given(st.integers(-(10**16), 10**16), st.integers(0, 12), st.integers(4, 99))
def test_format_threshold_separates_any_two_timestamps(start, exponent, step_count):
    times = np.array([start, start + step_count * 10**exponent], "M8[us]")
    text = re.search(r"<= (.*) ->", str(grow(pt.dataset({"t": times}, ["a", "b"]))))[1]
    assert times[0] <= np.datetime64(text[:26]) < times[1]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ((0.002, 0.003), "0.0025"),
        ((0.1, 0.2), "0.15"),
        ((123456, 123457), "123456.5"),
        ((4096.00048828125, 4096.0009765625), "4096.00073242"),
        ((0.3, 0.1 + 0.2), "0.3"),
        ((-math.inf, 0), "-inf"),
        (("2024-01-01", "2024-01-09"), "2024-01-05"),
        (("2024-01-01T23", "2024-01-02T01"), "2024-01-02 00:00"),
        (("1969-01-01T00:00:01", "1969-01-01T00:00:03"), "1969-01-01 00:00:02"),
        (("2024-01-01T00:00:01.001", "2024-01-01T00:00:01.002"), "2024-01-01 00:00:01.001500"),
    ],
)
def test_format_threshold_rounds_within_margin(pair, expected):
    values = np.array(pair, "M8[ms]" if isinstance(pair[0], str) else float)
    assert f"x <= {expected} -> a" in str(grow(pt.dataset({"x": values}, ["a", "b"])))


def test_format_label_quotes_ambiguous_and_unprintable_labels():
    data = pt.dataset({"a\nb": ["x, y", "p or q", "\x1b[0m"]}, ["u", "v", "w"])
    text = str(grow(data, branching="multiway"))
    assert len(text.splitlines()) == 4
    assert "'a\\nb' = 'x, y'" in text
    assert "'p or q'" in text
    assert "\x1b" not in text
