"""The plain statement of error-based pruning gives the trees of ``pt.prune.error_based``."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree.nodes import iter_preorder
from puretree.reference import prune_error_based
from puretree.reference.pruning import estimate_errors

BRANCHINGS = ["subset", "one-vs-rest", "multiway"]
MISSING_RULES = ["best-branch", "fractional"]


def assert_pruning_agrees(tree, data, **options):
    """Fractional weights are summed in another order, so counts are compared approximately."""
    actual = prune_error_based(tree, data, pt.entropy, **options)
    expected = pt.prune.error_based(tree, data, impurity=pt.entropy, **options)
    for pair in zip(iter_preorder(actual.root), iter_preorder(expected.root), strict=True):
        actual_split, expected_split = (getattr(node, "split", None) for node in pair)
        assert actual_split == expected_split
        numbers = [(node.weight, *node.value, node.impurity) for node in pair]
        np.testing.assert_allclose(*numbers, atol=1e-12)
    return actual


@given(
    data=pt.strategies.datasets(min_rows=8, max_rows=60),
    branching=st.sampled_from(BRANCHINGS),
    missing=st.sampled_from(MISSING_RULES),
    confidence=st.sampled_from([0.25, 0.01, 0.1, 0.5]),
    raising=st.sampled_from([True, True, False]),
)
def test_prune_error_based_equals_fast_pruning(data, branching, missing, confidence, raising):
    tree = pt.grow(data, pt.entropy, branching=branching, missing=missing, max_depth=6)
    assert_pruning_agrees(tree, data, confidence=confidence, raising=raising)


@pytest.mark.parametrize("missing", MISSING_RULES)
@pytest.mark.parametrize("branching", BRANCHINGS)
def test_prune_error_based_equals_fast_pruning_where_subtrees_are_raised(branching, missing):
    raised_count = 0
    for seed in range(8):
        random = np.random.default_rng(seed)
        X = random.integers([9, 30, 4, 3], size=(80, 4)).astype(float)
        y = np.rint((X[:, 0] > 3) + X[:, 2] % 2 + random.normal(0, 0.7, 80)).clip(0, 2)
        X[random.random(X.shape) < 0.15] = np.nan
        weights = random.uniform(0.5, 2, 80) if seed % 2 else None
        data = pt.dataset(X, y.astype(int), weights=weights, nominal=[2, 3])
        options = {"branching": branching, "missing": missing, "min_split": 3, "max_depth": 6}
        tree = pt.grow(data, pt.entropy, **options)
        pruned = assert_pruning_agrees(tree, data)
        raised_count += pruned != pt.prune.error_based(tree, raising=False)
    assert raised_count > 0


def test_prune_error_based_has_no_depth_limit():
    row_count = 1_100
    indices = np.arange(row_count)
    data = pt.dataset(indices[:, None], indices % 2, weights=np.full(row_count, 10))
    tree = pt.grow(data, pt.entropy)
    assert pt.depth(tree) == row_count - 1
    assert_pruning_agrees(tree, data, raising=False)


def test_estimate_errors_of_pure_leaf_is_binomial_limit():
    assert (1 - estimate_errors(6, 0, 0.25) / 6) ** 6 == pytest.approx(0.25)
    assert estimate_errors(1e300, 0, 0.25) == pytest.approx(math.log(4))


def test_prune_error_based_rejects_invalid_arguments():
    data = pt.datasets.pets()
    tree = pt.reference.grow(data)
    with pytest.raises(pt.ArgumentError, match=r"confidence must be .*<= 0\.5; got 0\.75"):
        prune_error_based(tree, data, pt.gini, confidence=0.75)
    with pytest.raises(pt.InputError, match="classification tree grown from data"):
        prune_error_based(tree, pt.datasets.weather(), pt.gini)
    regression_data = pt.dataset([[0], [1]], [0.5, 1.5])
    with pytest.raises(pt.InputError, match="classification tree"):
        prune_error_based(pt.reference.grow(regression_data), regression_data, pt.variance)
