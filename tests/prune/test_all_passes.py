"""Properties that the pruning passes have in common."""

import math
import pickle

import numpy as np
import pytest
from attrs import evolve
from example_trees import copy_without_nodes, dump_fields
from hypothesis import given, settings
from hypothesis import strategies as st
from pruning_helpers import COSTS, SPLIT_OPTIONS, TASKS, list_splits, make_noisy_data

import puretree as pt
from puretree.nodes import make_leaf
from puretree.prune import (
    collapse,
    cost_complexity,
    cost_complexity_path,
    error_based,
    reduced_error,
)


def apply_each_pass(tree, data):
    pruned = [cost_complexity(tree, alpha, cost=cost) for alpha in (0, 0.02) for cost in COSTS]
    pruned.append(reduced_error(tree, data.take(slice(None, None, 2))))
    if data.classes is not None:
        pruned += collapse(tree), error_based(tree, data), error_based(tree, raising=False)
    return pruned


@settings(max_examples=60)
@given(
    st.sampled_from(TASKS).flatmap(lambda task: pt.strategies.datasets(task=task)),
    st.sampled_from(SPLIT_OPTIONS),
)
def test_pruning_never_grows_tree_and_probabilities_sum_to_one(data, options):
    tree = pt.grow(data, **options)
    original = pickle.loads(pickle.dumps(tree))
    for pruned in apply_each_pass(tree, data):
        assert pt.size(pruned) <= pt.size(tree)
        assert pt.depth(pruned) <= pt.depth(tree)
        assert make_leaf(pruned.root) == make_leaf(tree.root)
        assert pruned.impurity_name == tree.impurity_name
        if data.classes is not None:
            np.testing.assert_allclose(pt.predict_proba(pruned, data).sum(axis=1), 1)
    assert tree == original


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("options", SPLIT_OPTIONS)
def test_pruning_creates_no_nodes_and_does_not_depend_on_them(task, options):
    data = make_noisy_data(3, 150, task)
    with_nodes = evolve(pt.grow(data, min_split=3, max_depth=6, **options))
    tree = copy_without_nodes(with_nodes)
    results = apply_each_pass(tree, data)
    path_trees = [step.tree for step in cost_complexity_path(tree)]
    selected = pt.prune.cross_validated(tree, data, lambda _: tree, folds=2)
    assert not any(result.has_nodes for result in (tree, selected, *results, *path_trees))
    for result, expected in zip(results, apply_each_pass(with_nodes, data), strict=True):
        assert result == evolve(expected)  # whose arrays are converted from its nodes
        assert dump_fields(result) == dump_fields(expected)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize(
    ("scale", "offset", "weight"),
    [(2.0**-700, 0, 1), (2.0**-400, 0, 1), (2.0**480, 0, 2.0**900), (1, 2.0**40, 2.0**-900)],
)
def test_pruning_is_invariant_to_units_of_targets_and_weights(cost, scale, offset, weight):
    def make_data(seed):
        data = make_noisy_data(seed, task="regression", missing_rate=0)
        return evolve(data, targets=np.round(data.targets * 1024) / 1024)

    def change_units(data):
        return evolve(data, targets=data.targets * scale + offset, weights=data.weights * weight)

    def compute_results(data, validation_data):
        tree = pt.grow(data, max_depth=4)
        selected = pt.cart(data, alpha="cv", cost=cost, max_depth=4, folds=4)
        assert 1 < pt.size(selected) < pt.size(tree)
        for alpha, pruned in cost_complexity_path(tree, cost=cost):
            assert cost_complexity(tree, alpha, cost=cost) == pruned
        trees = cost_complexity(tree, 0, cost=cost), selected, reduced_error(tree, validation_data)
        return list(map(list_splits, trees)), pt.importances(tree)

    expected_splits, expected_importances = compute_results(make_data(1), make_data(2))
    splits, importances = compute_results(change_units(make_data(1)), change_units(make_data(2)))
    assert splits == expected_splits
    assert importances == pytest.approx(expected_importances)


def test_pruning_shares_unchanged_subtrees_of_existing_nodes():
    x = np.arange(60)
    y = np.where(x < 30, np.where(x < 15, "a", "b"), "c")
    data = pt.dataset(np.append(x, [45.5, 45.5])[:, None], [*y, "c", "d"])
    tree = pt.grow(data)
    unchanged_subtree = tree.root.children[0]
    for pruned in (
        collapse(tree),
        error_based(tree, data),
        reduced_error(tree, data.take(slice(60))),
        cost_complexity(tree, 0.01),
    ):
        assert pt.size(pruned) == 5 < pt.size(tree)
        assert pruned.root.children[0] is unchanged_subtree


def test_pruning_has_no_depth_limit():
    row_count = 10_001
    weight = 10.0
    x = np.arange(row_count)
    data = pt.dataset(x[:, None], x % 2, weights=np.full(row_count, weight))
    leaves = pt.Leaf(weight, (weight, 0.0)), pt.Leaf(weight, (0.0, weight))
    root = leaves[0]
    for row in range(row_count - 2, -1, -1):
        counts = tuple(np.add(root.value, leaves[row % 2].value).tolist())
        split = pt.Threshold("x0", row + 0.5, 1)
        root = pt.Fork(split, (leaves[row % 2], root), sum(counts), counts, pt.gini(counts))
    tree = pt.Tree(root, data.schema, impurity_name="gini")
    assert pt.depth(tree) == 10_000
    for pruned in (collapse(tree), error_based(tree, data), cost_complexity(tree, 0)):
        assert pruned.root is root
    assert pt.depth(reduced_error(tree, data.take([9_001]))) == 9_002
    assert cost_complexity_path(tree, cost="impurity")[-1].tree.root == make_leaf(root)
    assert pt.importances(tree) == {"x0": 1}


DATA = make_noisy_data(0)
REGRESSION_DATA = make_noisy_data(0, task="regression")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: cost_complexity(tree, -1), "alpha must be .*; got -1"),
        (lambda tree: cost_complexity(tree, math.nan), "alpha must be .*; got nan"),
        (lambda tree: cost_complexity(tree, "cv"), "alpha must be .*; got 'cv'"),
        (lambda tree: cost_complexity(tree.root, 0), "tree must be a Tree"),
        (lambda tree: cost_complexity_path(tree, cost="gini"), "cost must be .*; got 'gini'"),
        (lambda tree: error_based(tree), "raising=False"),
        (lambda tree: error_based(tree, make_noisy_data(1)), "grown from"),
        (lambda tree: error_based(tree, DATA, confidence=25), "confidence must be .*; got 25"),
        (lambda tree: error_based(tree, DATA, confidence=0), "confidence must be .*; got 0"),
        (lambda tree: reduced_error(tree, REGRESSION_DATA), "task='classification'"),
        (lambda tree: reduced_error(tree, DATA.values), "data must be a Dataset"),
        (lambda _: error_based(pt.grow(REGRESSION_DATA), REGRESSION_DATA), "regression tree"),
        (lambda _: collapse(pt.grow(REGRESSION_DATA)), "regression tree"),
        (lambda _: pt.cart(DATA, alpha="CV"), "alpha(?=.*'CV')(?=.*'cv')"),
        (lambda _: pt.cart(DATA, cost=None), "cost must be .*; got None"),
        (lambda _: pt.cart(DATA, alpha="cv", folds=1), "folds must be .*; got 1"),
        (lambda _: pt.cart(DATA, alpha="cv", seed=None), "seed must be .*; got None"),
    ],
)
def test_pruning_rejects_invalid_arguments(call, message):
    with pytest.raises(pt.InputError, match=message):
        call(pt.grow(DATA, max_depth=2))
