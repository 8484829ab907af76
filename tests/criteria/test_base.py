"""Calling impurities and scores directly."""

import numpy as np
import pytest

import puretree as pt
from puretree.criteria.statistics import MOMENTS, ClassCounts


def test_score_ignores_empty_branches_in_batch():
    tables = [[[7, 2], [0, 0], [1, 4]], [[7, 2], [1, 1], [0, 3]]]
    expected = [pt.gain_ratio([[7, 2], [1, 4]]), pt.gain_ratio(tables[1])]
    assert pt.gain_ratio(tables).tolist() == expected


def test_score_selects_statistics_by_input_kind():
    assert pt.friedman_mse.get_statistics(3) is MOMENTS
    assert pt.gain_ratio.get_statistics(3) == pt.twoing.get_statistics(3) == ClassCounts(3)


def test_gain_of_moments_accepts_negative_means():
    assert pt.friedman_mse([[3, -1.0, 0.5], [3, -5.0, 2.0]]) == 4.0


def test_ratio_counts_missing_weight_as_one_more_branch():
    table = np.array([[2.0, 0], [0, 2]])
    assert pt.gain_ratio.evaluate_tables(table[None], 4.0).tolist() == [0.5 / 1.5]


@pytest.mark.parametrize(
    ("criterion", "value", "message"),
    [
        (pt.gini, [0, 0], "counts must be a vector of counts, none negative and not all 0"),
        (pt.gini, [1, -1], r"got \[1.0, -1.0\]"),
        (pt.gini, 1, "counts must be a vector"),
        (pt.twoing, [1, 2], "table must be a table of counts"),
        (pt.twoing, 1, "table must be a table of counts"),
        (pt.twoing, [[1, 2], [3]], "table must be a number or an array of numbers"),
        (pt.friedman_mse, [[1, 2], [3, 4]], "table must be a table with 3 columns"),
    ],
)
def test_call_rejects_invalid_counts(criterion, value, message):
    with pytest.raises(pt.ArgumentError, match=message):
        criterion(value)


def test_call_rejects_wrong_kind_of_input():
    with pytest.raises(TypeError, match="takes a mean and a variance; got only 1"):
        pt.variance(1)
    with pytest.raises(TypeError, match="needs a node's rows"):
        pt.gain(pt.absolute_error)([[1, 2], [3, 4]])
