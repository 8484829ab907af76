"""The warnings and errors of jobs reach the caller with their class and their fields."""

import warnings
from functools import partial

import pytest
from studies import run_small_study

import puretree as pt
from puretree.errors import Argument, ArgumentError, InputError, InputWarning
from puretree.study import agreement, bias, compare


def test_compare_emits_each_warning_once():
    data = pt.dataset({"id": list("abcdefghijklmnopqrst") * 3}, [0, 1, 2] * 20)
    with pytest.warns(UserWarning, match="20 levels") as caught:
        run_small_study([pt.gini, pt.entropy], data, max_depth=1)
    assert len(caught) == 1


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_compare_preserves_the_class_and_parts_of_a_warning(n_jobs):
    def grow_with_warning(data, criterion):
        warning = InputWarning((Argument("max_depth", 1), " is low."), "Increase it.")
        warnings.warn(warning, stacklevel=1)
        return pt.grow(data, criterion, max_depth=1)

    with pytest.warns(InputWarning) as caught:
        compare(pt.gini, pt.datasets.pets(), algorithm=grow_with_warning, folds=2, n_jobs=n_jobs)
    [record] = caught
    assert record.message.problem == (Argument("max_depth", 1), " is low.")
    assert record.message.remedy == ("Increase it.",)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_compare_emits_third_party_warnings_with_any_constructor(n_jobs):
    class RangeWarning(UserWarning):
        def __init__(self, minimum, maximum):
            super().__init__(f"from {minimum} to {maximum}")

    def grow_with_warnings(data, criterion):
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)
        warnings.warn(RangeWarning(1, 2), stacklevel=1)
        return pt.grow(data, criterion, max_depth=1)

    with pytest.warns((RuntimeWarning, UserWarning)) as caught:
        compare(pt.gini, pt.datasets.pets(), algorithm=grow_with_warnings, folds=2, n_jobs=n_jobs)
    assert [(record.category, str(record.message)) for record in caught] == [
        (RuntimeWarning, "overflow"),
        (UserWarning, "RangeWarning: from 1 to 2"),
    ]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "run_study",
    [
        partial(compare, pt.gini, pt.datasets.pets(), folds=2),
        partial(agreement, [pt.gini, pt.entropy], pt.datasets.pets()),
        partial(bias, pt.gini, trials=2),
    ],
    ids=["compare", "agreement", "bias"],
)
def test_study_without_results_raises_the_original_argument_error(run_study, n_jobs):
    with pytest.raises(ArgumentError) as caught:
        run_study(max_depth=-1, n_jobs=n_jobs)
    assert (caught.value.argument, caught.value.value) == ("max_depth", -1)
    assert Argument("max_depth") in caught.value.problem


def test_study_without_results_reports_a_third_party_exception():
    with pytest.raises(InputError, match=r"Every criterion failed .* ZeroDivisionError"):
        run_small_study(pt.gini, pt.datasets.pets(), algorithm=lambda data, criterion: 1 / 0)
