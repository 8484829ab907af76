"""The fields, messages and copies of the library's exceptions and warnings."""

import copy
import pickle

import numpy as np
import pytest

import puretree as pt
from puretree.errors import Argument, Diagnostic, format_value

PROBLEM = ("Cannot combine ", Argument("ties", "last"), " with ", Argument("seed"), ".")
REMEDY = ("Pass ", Argument("nominal", ["a"]), " or ", Argument("drop", ...), ".")
DIAGNOSTICS = [
    pt.InputError(PROBLEM, REMEDY),
    pt.InputTypeError("Problem."),
    pt.CriterionError("Problem.", "Remedy."),
    pt.ArgumentError("max_depth", -1, "an integer >= 0", REMEDY),
    pt.ArgumentTypeError("data", None, "a Dataset"),
    pt.InputWarning(PROBLEM, REMEDY),
    pt.HeuristicWarning("Problem."),
    pt.SlowCriterionWarning("Problem."),
]
parametrize_by_diagnostic = pytest.mark.parametrize(
    "diagnostic", DIAGNOSTICS, ids=lambda diagnostic: type(diagnostic).__name__
)


def test_message_joins_problem_and_remedy():
    expected = "Cannot combine ties='last' with seed. Pass nominal=['a'] or drop=...."
    assert str(pt.InputError(PROBLEM, REMEDY)) == expected
    assert str(pt.InputError("Problem.")) == "Problem."


def test_format_message_formats_each_argument():
    message = pt.InputError(PROBLEM, REMEDY).format_message(lambda argument: f"--{argument.name}")
    assert message == "Cannot combine --ties with --seed. Pass --nominal or --drop."


@pytest.mark.parametrize(
    ("problem", "argument", "value"),
    [
        (PROBLEM, "ties", "last"),
        ("Problem.", None, None),
        ((Argument("seed"),), "seed", None),
        ((Argument("seed", ...),), "seed", None),
        ([Argument("seed", 0)], "seed", 0),
    ],
)
def test_fields_are_those_of_first_argument_in_problem(problem, argument, value):
    error = pt.InputError(problem, REMEDY)
    assert (error.argument, error.value) == (argument, value)
    assert type(error.problem) is tuple


def test_argument_distinguishes_none_from_no_value():
    assert (str(Argument("seed", None)), str(Argument("seed"))) == ("seed=None", "seed")


def test_argument_error_has_name_value_and_requirement():
    error = pt.ArgumentError("max_depth", -1, "an integer >= 0", "Omit it.")
    assert (error.argument, error.value, error.requirement) == ("max_depth", -1, "an integer >= 0")
    assert str(error) == "max_depth must be an integer >= 0; got -1. Omit it."


def test_argument_error_keeps_array_value():
    value = np.eye(2)
    assert pt.ArgumentError("costs", value, "a vector").value is value


@parametrize_by_diagnostic
def test_built_in_type_catches_diagnostic(diagnostic):
    name = type(diagnostic).__name__
    assert isinstance(diagnostic, Diagnostic)
    assert isinstance(diagnostic, UserWarning if name.endswith("Warning") else ValueError)
    assert isinstance(diagnostic, TypeError) == name.endswith("TypeError")


@parametrize_by_diagnostic
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
)
def test_copy_keeps_type_message_and_fields(diagnostic, duplicate):
    result = duplicate(diagnostic)
    assert type(result) is type(diagnostic)
    assert vars(result) == vars(diagnostic)
    assert str(result) == result.format_message() == str(diagnostic)


@parametrize_by_diagnostic
def test_add_prefix_returns_copy_with_same_fields(diagnostic):
    message = str(diagnostic)
    prefixed = diagnostic.add_prefix("a.csv: ")
    assert type(prefixed) is type(diagnostic)
    assert vars(prefixed) == vars(diagnostic) | {"problem": ("a.csv: ", *diagnostic.problem)}
    assert str(pickle.loads(pickle.dumps(prefixed))) == f"a.csv: {message}"
    assert str(diagnostic) == message


def test_add_prefix_does_not_share_notes():
    error = pt.InputError("Problem.")
    error.add_note("first")
    error.add_prefix("a.csv: ").add_note("second")
    assert error.__notes__ == ["first"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("a  b\n", r"'a  b\n'"),
        ("x" * 78, repr("x" * 78)),
        ("x" * 79, "'" + "x" * 76 + "..."),
        (np.eye(2, dtype=int), "array([[1, 0], [0, 1]])"),
        (10**5000, "<int too large to print>"),
    ],
    ids=["whitespace", "longest", "shortened", "matrix", "huge integer"],
)
def test_format_value_returns_one_short_line(value, expected):
    assert format_value(value) == expected


def test_argument_formats_huge_integer():
    assert str(Argument("seed", 10**5000)) == "seed=<int too large to print>"
