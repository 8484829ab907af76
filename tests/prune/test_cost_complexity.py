"""Cost-complexity pruning, against brute force and scikit-learn."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pruning_helpers import COSTS, SPLIT_OPTIONS, is_pruning, iter_prunings, make_noisy_data

import puretree as pt
from puretree.prune import cost_complexity, cost_complexity_path


def compute_risk(root, cost):
    def compute_leaf_risk(leaf):
        if cost == "impurity":
            return leaf.weight * leaf.impurity
        if isinstance(leaf.value, float):
            return leaf.weight * leaf.variance
        return sum(sorted(leaf.value)[:-1]) if leaf.weight else 0

    return math.fsum(map(compute_leaf_risk, pt.leaves(root))) / root.weight


@pt.impurity
def nonconcave(p):
    return np.sin(9 * p).sum(axis=-1)  # some splits increase the risk


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [("classification", None), ("classification", nonconcave), ("regression", None)]
    ),
    st.sampled_from(COSTS),
    st.sampled_from(SPLIT_OPTIONS),
    st.booleans(),
)
def test_path_is_nested_and_optimal(seed, problem, cost, options, weighted):
    task, criterion = problem
    data = make_noisy_data(seed, 16, task, weighted=weighted)
    max_depth = 2 if options["branching"] == "multiway" else 4
    tree = pt.grow(data, criterion, max_depth=max_depth, **options)
    prunings = list(iter_prunings(tree.root))
    risks = np.array([compute_risk(root, cost) for root in prunings])
    leaf_counts = np.array([len(pt.leaves(root)) for root in prunings])
    path = cost_complexity_path(tree, cost=cost)
    assert (path[0].alpha, path[-1].leaves) == (0, 1)
    assert is_pruning(path[0].tree.root, tree.root)
    for step, next_step in pairwise(path):
        assert step.alpha < next_step.alpha
        assert step.leaves > next_step.leaves
        assert is_pruning(next_step.tree.root, step.tree.root)
    for step, next_alpha in zip(path, [*(step.alpha for step in path[1:]), 100], strict=True):
        assert step.leaves == len(pt.leaves(step.tree))
        assert step.cost == pytest.approx(compute_risk(step.tree.root, cost), abs=1e-12)
        for alpha in (step.alpha, (step.alpha + next_alpha) / 2):
            assert cost_complexity(tree, alpha, cost=cost) == step.tree
            objectives = risks + alpha * leaf_counts
            limit = objectives.min() + 1e-11
            assert step.cost + alpha * step.leaves <= limit
            assert step.leaves == leaf_counts[objectives <= limit].min()


@pytest.mark.parametrize("name", ["gini", "entropy", "squared_error", "poisson"])
@pytest.mark.parametrize("seed", range(3))
def test_path_equals_that_of_scikit_learn(name, seed):
    sklearn_tree = pytest.importorskip("sklearn.tree")
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(400, 4)).astype(np.float32).astype(float)
    y = np.exp(X[:, 0] / 2 + rng.normal(0, 0.5, 400))
    weights = rng.integers(1024, 2048, 400) / 1024  # if sums round, it may split a pure node
    estimator_class = sklearn_tree.DecisionTreeRegressor
    if name in ("gini", "entropy"):
        estimator_class = sklearn_tree.DecisionTreeClassifier
        y = np.digitize(y, [0.8, 1.4])
    options = {"criterion": name, "min_weight_fraction_leaf": 14.9999 / weights.sum()}
    data = pt.dataset(X, y, weights=weights)
    criterion = pt.variance if name == "squared_error" else getattr(pt, name)

    path = cost_complexity_path(pt.grow(data, criterion, min_leaf=15), cost="impurity")
    expected = estimator_class(**options).cost_complexity_pruning_path(X, y, sample_weight=weights)
    assert len(path) > 10
    np.testing.assert_allclose([step.alpha for step in path], expected.ccp_alphas, atol=1e-12)
    constant = np.average(y * np.log(y), weights=weights) if name == "poisson" else 0
    np.testing.assert_allclose([step.cost + constant for step in path], expected.impurities)
    for lower, upper in pairwise(expected.ccp_alphas):
        alpha = (lower + upper) / 2
        model = estimator_class(ccp_alpha=alpha, **options).fit(X, y, sample_weight=weights)
        tree = pt.cart(data, criterion, alpha=alpha, cost="impurity", min_leaf=15)
        assert pt.size(tree) == model.tree_.node_count
        np.testing.assert_allclose(pt.predict(tree, X), model.predict(X))
        np.testing.assert_allclose(list(pt.importances(tree).values()), model.feature_importances_)


@pytest.mark.parametrize("cost", COSTS)
def test_split_without_risk_reduction_is_pruned_at_alpha_zero(cost):
    tree = pt.grow(pt.dataset([[0]] * 3 + [[1]] * 9, [0, 1, 2] * 4, weights=[0.1] * 12))
    (step,) = cost_complexity_path(tree, cost=cost)
    assert (pt.size(tree), step.alpha, step.leaves) == (3, 0, 1)
    assert pt.importances(tree) == {"x0": 0}


def test_forks_that_tie_within_rounding_are_pruned_together():
    y = np.array([0.1, 0.2, 10.3, 10.4, 20.7, 20.8, 30.1, 30.2])
    path = cost_complexity_path(pt.grow(pt.dataset(np.arange(8)[:, None], y)))
    assert [step.leaves for step in path[:2]] == [8, 4]


def test_exact_effective_alpha_is_a_breakpoint():
    for row_count in range(5, 40):
        indices = np.arange(row_count)
        tree = pt.grow(pt.dataset(indices[:, None], indices < 2, weights=[0.1] * row_count))
        assert pt.size(cost_complexity(tree, Fraction(2, row_count))) == 1
        assert pt.size(cost_complexity(tree, 2 / row_count - 1e-9)) == 3


def test_path_counts_small_weight_beside_large_weights():
    tree = pt.grow(pt.dataset([[0], [0], [1]], list("abc"), weights=[2e30, 1e30, 1]))
    alphas = [step.alpha for step in cost_complexity_path(tree)]
    assert alphas == [0, pytest.approx(1 / 3e30, rel=1e-9, abs=0)]
