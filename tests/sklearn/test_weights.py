"""The estimators' weights, and the limits that are measured in them."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import cross_val_score

import puretree as pt
from puretree.nodes import iter_preorder
from puretree.sklearn import TreeClassifier, TreeRegressor

X, Y = load_iris(return_X_y=True)
UNIFORM_WEIGHTS = np.full(150, 1 / 150)
RANDOM_WEIGHTS = np.random.default_rng(0).uniform(0.2, 1.8, 150)


@pt.impurity(of="counts")
def smoothed_gini(counts):
    probabilities = (counts + 1) / (counts + 1).sum(axis=-1, keepdims=True)
    return 1 - (probabilities**2).sum(axis=-1)


@pytest.fixture(
    params=[
        {"min_leaf": 5},
        {"min_split": 20},
        {"algorithm": "c45"},
        {"criterion": smoothed_gini, "max_depth": 3},
        {"min_leaf": 5, "class_weight": {0: 1, 1: 4, 2: 2}},
        {"algorithm": "c45", "class_weight": {0: 0.001, 1: 0.004, 2: 0.002}},
    ],
    ids=repr,
)
def model(request):
    """A classifier that reads weights as row counts."""
    return TreeClassifier(**request.param)


def get_splits(model):
    return [node.split for node in iter_preorder(model.tree_.root) if node.children]


@pytest.mark.parametrize("weight", [1 / 150, 0.999 / 150, 1.001 / 150, 0.1, 0.999, 1e-200])
def test_uniform_small_weights_equal_no_weights(model, weight):
    expected = clone(model).fit(X, Y).tree_
    assert model.fit(X, Y, np.full(150, weight)).tree_ == expected
    assert pt.size(expected) > 3


@pytest.mark.parametrize("total", [1e-9, 0.8, 1, 1.2, 100])
def test_small_weights_equal_weights_with_mean_one(model, total):
    expected = clone(model).fit(X, Y, RANDOM_WEIGHTS / RANDOM_WEIGHTS.mean())
    model.fit(X, Y, total * RANDOM_WEIGHTS / RANDOM_WEIGHTS.sum())
    assert get_splits(model) == get_splits(expected)
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(X))


def test_cross_validation_slices_normalized_weights(model):
    def compute_accuracy(weights):
        return cross_val_score(model, X, Y, params={"sample_weight": weights}).mean()

    assert compute_accuracy(UNIFORM_WEIGHTS) == compute_accuracy(np.ones(150)) > 0.9
    assert compute_accuracy(RANDOM_WEIGHTS / RANDOM_WEIGHTS.sum()) > 0.9


@pytest.mark.filterwarnings("ignore:When fitting BaggingClassifier with sample_weight")
@pytest.mark.parametrize("ensemble_type", [AdaBoostClassifier, BaggingClassifier])
def test_ensembles_pass_on_normalized_weights(model, ensemble_type):
    ensemble = ensemble_type(model, n_estimators=4, random_state=0).fit(X, Y, UNIFORM_WEIGHTS)
    assert min(member.get_n_leaves() for member in ensemble.estimators_) > 1
    assert ensemble.score(X, Y) > 0.9


def test_integer_weights_equal_repeated_rows(model):
    counts = np.random.default_rng(0).choice([0, 0, 0, 0, 1, 3], 150)
    assert counts.mean() < 1
    expected = clone(model).fit(X.repeat(counts, axis=0), Y.repeat(counts))
    assert get_splits(model.fit(X, Y, counts)) == get_splits(expected)
    assert model.tree_.root.weight == pytest.approx(expected.tree_.root.weight)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.01, 1: 0.01, 2: 0.01}])
def test_equal_class_weights_change_nothing(class_weight):
    model = TreeClassifier(min_leaf=5, class_weight=class_weight).fit(X, Y, UNIFORM_WEIGHTS)
    assert model.tree_ == pt.grow(pt.dataset(X, Y), min_leaf=5)


def test_regressor_scales_small_weights():
    model = TreeRegressor(min_leaf=5).fit(X[:, :3], X[:, 3], 0.8 * UNIFORM_WEIGHTS)
    assert model.tree_ == pt.grow(pt.dataset(X[:, :3], X[:, 3]), min_leaf=5)


@pytest.mark.parametrize("criterion", [None, pt.gain_ratio])
def test_nodes_keep_original_weights_if_splits_are_scale_invariant(criterion):
    model = TreeClassifier(criterion).fit(X, Y, UNIFORM_WEIGHTS)
    assert model.tree_ == pt.grow(pt.dataset(X, Y, weights=UNIFORM_WEIGHTS), criterion)


@pytest.mark.parametrize(
    ("limits", "row_limits"),
    [
        ({"min_leaf": 0.1}, {"min_leaf": 15}),
        ({"min_split": 0.4}, {"min_split": 60}),
        ({"min_leaf": 0.02, "min_split": 20}, {"min_leaf": 3, "min_split": 20}),
        ({"min_leaf": 0.1, "algorithm": "c45"}, {"min_leaf": 15, "algorithm": "c45"}),
        ({"min_leaf": 0.001}, {}),
    ],
)
def test_limit_below_one_is_in_units_of_original_weights(limits, row_limits):
    expected = TreeClassifier(**row_limits).fit(X, Y)
    assert TreeClassifier(**limits).fit(X, Y, UNIFORM_WEIGHTS).tree_ == expected.tree_


@pytest.mark.parametrize("weights", [None, np.arange(150) % 3, RANDOM_WEIGHTS, np.full(150, 0.5)])
@pytest.mark.parametrize("name", ["min_leaf", "min_split"])
@pytest.mark.parametrize(
    "model", [TreeClassifier(), TreeClassifier(algorithm="c45"), TreeRegressor()], ids=repr
)
def test_limit_below_one_without_effect_is_rejected(model, name, weights):
    with pytest.raises(ValueError, match=rf"{name}=0.1 has no effect.*min_weight_fraction_leaf="):
        clone(model).set_params(**{name: 0.1}).fit(X, Y, weights)


def test_limit_below_one_applies_to_fractional_instances():
    table = np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)
    unlimited = TreeClassifier(algorithm="id3").fit(table, Y)
    limited = TreeClassifier(algorithm="id3", min_leaf=0.5).fit(table, Y)
    assert limited.get_n_leaves() < unlimited.get_n_leaves()
    with pytest.raises(ValueError, match="has no effect"):
        TreeClassifier(algorithm="id3", missing="best-branch", min_leaf=0.5).fit(table, Y)
