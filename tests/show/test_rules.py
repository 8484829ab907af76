"""``pt.to_rules``: the printed rules are parsed and evaluated."""

import itertools

import numpy as np
import pytest
from example_trees import make_chain_tree
from hypothesis import given
from hypothesis import strategies as st
from rule_parser import evaluate_rules, list_matching_predictions

import puretree as pt
from puretree.reference import grow


def list_test_values(column, training_values):
    """Numbers are shifted, because a printed threshold is exact only for the training values."""
    shifted = np.unique(training_values[~np.isnan(training_values)] + 0.01).tolist()[:4]
    return list(column.levels or shifted) + [None] * column.has_missing


@given(
    pt.strategies.datasets(max_rows=16),
    st.sampled_from(["subset", "one-vs-rest", "multiway"]),
    st.sampled_from(["best-branch", "fractional"]),
)
def test_to_rules_predicts_as_tree_even_for_levels_unseen_in_node(data, branching, missing):
    tree = grow(data, branching=branching, missing=missing)
    rules = pt.to_rules(tree)
    grid = itertools.product(*map(list_test_values, data.schema.columns, data.values.T))
    rows = [dict(zip(data.schema.names, values, strict=True)) for values in grid][::3]
    leaf_probabilities = np.array(
        [np.divide(leaf.value, sum(leaf.value)) for leaf in pt.leaves(tree)]
    )
    for row, expected_probabilities, expected_label in zip(
        rows, pt.predict_proba(tree, rows), pt.predict(tree, rows), strict=True
    ):
        fractions, labels = zip(*evaluate_rules(rules, row), strict=True)
        assert fractions @ leaf_probabilities == pytest.approx(expected_probabilities, abs=2e-3)
        if sum(fractions) == max(fractions) == 1:
            assert labels[fractions.index(1)] == expected_label


def test_to_rules_states_branch_of_missing_values():
    X = [[1], [2], [8], [9], [None]]
    missing_left = grow(pt.dataset(X, [0, 0, 1, 1, 0]))
    missing_right = grow(pt.dataset(X, [0, 0, 1, 1, 1]))
    assert "(x0 <= 5 or missing) then y = 0" in pt.to_rules(missing_left)
    assert "(x0 > 5 or missing) then y = 1" in pt.to_rules(missing_right)
    assert "missing" not in pt.to_rules(grow(pt.dataset(X[:4], [0, 0, 1, 1])))


@pytest.mark.parametrize(
    "y", [[1e9 + 0.25, 1e9 + 0.5], [1e-200, 3e-200], [0, 1e9 + 0.25, 1e9 + 0.5]]
)
def test_to_rules_prints_enough_digits_to_distinguish_means(y):
    rules = pt.to_rules(grow(pt.dataset([[0], [1], [2]][: len(y)], y, task="regression")))
    predictions = list_matching_predictions(rules, range(len(y)))
    assert [float(prediction) for (prediction,) in predictions] == y


def test_to_rules_merges_thresholds_into_intervals():
    rules = pt.to_rules(make_chain_tree(50)).replace("x ", "x0 ")
    expected = [["odd" if value % 2 else "even"] for value in range(51)]
    assert list_matching_predictions(rules, range(51)) == expected
