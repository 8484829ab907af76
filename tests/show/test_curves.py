"""Plots of criteria."""

import numpy as np
import pytest

import puretree as pt


@pytest.fixture
def data():
    return pt.dataset({"other": [1, 1, 2, 2, 2], "x": [1, 2, 8, 9, None]}, list("aabbb"))


def test_impurity_curves_accepts_every_kind_of_impurity():
    minority_count = pt.impurity(lambda counts: counts.min(axis=-1), of="counts")
    impurities = [pt.gini, lambda p: 1 - max(p), minority_count, pt.variance, pt.absolute_error]
    lines = pt.show.impurity_curves(impurities).axes[0].lines
    assert [line.get_xdata()[50] for line in lines] == [0.25] * 5
    expected = [0.375, 0.25, 50, 0.1875, 0.25]
    assert [line.get_ydata()[50] for line in lines] == pytest.approx(expected)


def test_impurity_curves_scales_value_at_one_half_to_one():
    (line,) = pt.show.impurity_curves(pt.gini, scaled=True).axes[0].lines
    assert line.get_ydata()[[0, 50, 100]] == pytest.approx([0, 0.75, 1])


def test_score_curve_plots_each_threshold_and_marks_best(data):
    line, best = pt.show.score_curve(data, "x", pt.gini).axes[0].lines
    assert line.get_xydata() == pytest.approx(np.array([[1.5, 0.18], [5, 0.48], [8.5, 0.64 / 3]]))
    assert best.get_xydata().tolist() == [[5, pytest.approx(0.48)]]


def test_score_curve_rejects_unknown_column_and_column_without_split(data):
    with pytest.raises(pt.ArgumentError, match="a column of the data; got 'z'"):
        pt.show.score_curve(data, "z")
    with pytest.raises(pt.InputError, match="no legal split"):
        pt.show.score_curve(data, "x", min_leaf=4)


def test_score_curve_plots_bars_for_nominal_column():
    figure = pt.show.score_curve(pt.datasets.pets(), "food", pt.entropy, branching="one-vs-rest")
    (axes,) = figure.axes
    assert [round(bar.get_width(), 4) for bar in axes.patches] == [0.5216, 0.3210, 0.0481]
    assert axes.get_yticklabels()[0].get_text() == "food = cat food"
