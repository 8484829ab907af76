"""The shared validators of arguments."""

import math
from fractions import Fraction

import numpy as np
import pytest

import puretree as pt
from puretree._utils.validation import (
    check_boolean,
    check_choice,
    check_counts,
    check_float_array,
    check_instance,
    check_integer,
    check_number,
    is_number,
)

NON_NUMBERS = [True, np.True_, math.nan, np.float32("nan"), "1", None, 1j, [1], np.ones(2)]
NON_NUMBERS.append(np.timedelta64(1, "D"))


def get_message(check, *args, **kwargs):
    with pytest.raises(pt.ArgumentError) as caught:
        check("x", *args, **kwargs)
    assert caught.value.argument == "x"
    return str(caught.value)


@pytest.mark.parametrize("value", [0, np.int8(3), np.uint64(2**64 - 1), 10**30])
def test_check_integer_returns_built_in_int(value):
    result = check_integer("x", value, 0)
    assert (type(result), result) == (int, value)


@pytest.mark.parametrize("value", [*NON_NUMBERS, 1.0, np.float64(1), math.inf], ids=repr)
def test_check_integer_rejects_other_types(value):
    assert get_message(check_integer, value).startswith("x must be an integer; got ")


def test_check_integer_includes_both_limits():
    assert [check_integer("x", value, 1, 1000) for value in (1, 1000)] == [1, 1000]
    expected = "x must be an integer >= 1 and <= 1,000; got 1001. Remedy."
    assert get_message(check_integer, 1001, 1, 1000, remedy="Remedy.") == expected
    assert get_message(check_integer, 0, 1) == "x must be an integer >= 1; got 0."


def test_checks_reject_integer_too_large_to_print():
    assert "too large to print" in get_message(check_integer, 10**5000, 0, 10)
    assert "a finite number" in get_message(check_number, 10**5000)


@pytest.mark.parametrize("value", [1, 0.5, np.float32(0.5), np.int64(1), Fraction(1, 2)])
def test_check_number_returns_built_in_float(value):
    result = check_number("x", value, 0, 1)
    assert (type(result), result) == (float, value)
    assert is_number(value) is True


@pytest.mark.parametrize("value", NON_NUMBERS, ids=repr)
def test_check_number_rejects_other_types_and_nan(value):
    assert get_message(check_number, value, allow_infinity=True).startswith("x must be a number;")
    assert is_number(value) is False


@pytest.mark.parametrize(
    ("value", "options", "requirement"),
    [
        (math.inf, {}, "a finite number"),
        (0, {"minimum": 0, "exclude_minimum": True}, "a finite number > 0"),
        (1, {"minimum": 0, "maximum": 1, "exclude_maximum": True}, "a number >= 0 and < 1"),
        (-math.inf, {"minimum": 0, "allow_infinity": True}, "a number >= 0"),
    ],
)
def test_check_number_states_its_range(value, options, requirement):
    assert get_message(check_number, value, **options) == f"x must be {requirement}; got {value}."


def test_check_number_converts_huge_integer_to_infinity_if_allowed():
    assert check_number("x", 10**400, allow_infinity=True) == math.inf
    assert check_number("x", -(10**400), allow_infinity=True) == -math.inf


@pytest.mark.parametrize("value", [True, False, np.True_, 0, 1, np.int8(1)])
def test_check_boolean_returns_built_in_bool(value):
    assert check_boolean("x", value) is bool(value)


@pytest.mark.parametrize("value", [2, "no", None, math.nan, np.ones(2)], ids=repr)
def test_check_boolean_rejects_other_values(value):
    assert get_message(check_boolean, value).startswith("x must be True or False; got ")


def test_check_choice_returns_built_in_choice():
    assert type(check_choice("x", np.str_("a"), ("a", None))) is str
    assert check_choice("x", None, ("a", None)) is None


@pytest.mark.parametrize("value", ["A", ["a"], np.array(["a", "a"]), 0], ids=repr)
def test_check_choice_rejects_other_values(value):
    assert get_message(check_choice, value, ("a", None)).startswith("x must be one of 'a', None;")


def test_check_instance_raises_type_error():
    assert check_instance("x", pt.gini, pt.Impurity) is pt.gini
    assert get_message(check_instance, 1, pt.Impurity) == "x must be an Impurity; got 1."
    with pytest.raises(TypeError, match="x must be a Tree; got 1"):
        check_instance("x", 1, pt.Tree)


@pytest.mark.parametrize(
    "value", ["a", {}, [[1], [1, 2]], 10**400], ids=["text", "dict", "ragged", "huge"]
)
def test_check_float_array_rejects_other_values(value):
    assert "an array of numbers" in get_message(check_float_array, value)


def test_check_counts_checks_each_item_of_batch():
    assert check_counts("x", [[1, 0], [0, 0]], dimension_count=2).dtype == np.float64
    assert "not all 0" in get_message(check_counts, [[1, 0], [0, 0]], dimension_count=1)
