"""A score of -inf or a child impurity of inf rejects a candidate, as Poisson deviance does."""

import numpy as np
import pytest
from sklearn.metrics import mean_poisson_deviance
from sklearn.tree import DecisionTreeRegressor

import puretree as pt
from puretree.errors import CriterionError

BUILDERS = pytest.mark.parametrize("grow", [pt.grow, pt.reference.grow])
WAVEFORM = pt.datasets.waveform(40)
DATA = pt.dataset(WAVEFORM.values[:, 4:7], WAVEFORM.targets)


@pt.impurity(of="counts")
def gini_of_five(n):
    return np.where(n.sum(axis=-1) < 5, np.inf, pt.gini(n))


@pt.score
def gain_of_five(table):
    return np.where(table.sum(axis=-1).min(axis=-1) < 5, -np.inf, pt.gain(pt.gini)(table))


@pt.impurity(of="targets")
def row_gini_of_five(y, weights):
    return np.inf if weights.sum() < 5 else pt.gini(np.bincount(y, weights))


@BUILDERS
@pytest.mark.parametrize("criterion", [gini_of_five, gain_of_five, row_gini_of_five], ids=str)
def test_rejecting_small_children_equals_min_leaf(grow, criterion):
    assert grow(DATA, criterion) == pt.grow(DATA, min_leaf=5) != pt.grow(DATA)
    assert pt.size(grow(DATA.take(slice(4)), criterion)) == 1


def test_a_ratio_rejects_what_its_impurity_rejects():
    assert pt.grow(DATA, pt.ratio(gini_of_five)) == pt.grow(DATA, pt.ratio(pt.gini), min_leaf=5)


@pytest.mark.parametrize("criterion", [gini_of_five, gain_of_five], ids=str)
def test_inspection_treats_a_rejected_split_as_illegal(criterion):
    def list_splits(candidates):
        return [candidate.split for candidate in candidates]

    expected = list_splits(pt.candidates(DATA, min_leaf=5))
    assert list_splits(pt.candidates(DATA, criterion)) == expected
    assert pt.grow(DATA, criterion, select=lambda proposals: proposals.score) == pt.grow(
        DATA, min_leaf=5
    )
    small = pt.dataset(np.arange(12)[:, None], [0] + 11 * [1])
    (finding,) = pt.audit(pt.grow(small), small, criterion)
    assert (finding.score, finding.best.threshold) == (None, 4.5)
    assert "rejected" in pt.explain(pt.grow(small), small, criterion).verdict
    assert list(pt.tied_trees(small.take(slice(6)), criterion)) == [
        pt.grow(small.take(slice(6)), max_depth=0)
    ]
    assert not pt.laws.check(criterion, laws=["finite"], effort=0.1)["finite"].broken


@BUILDERS
def test_a_node_of_infinite_impurity_still_takes_its_best_accepted_split(grow):
    """Without the rows that lack the value, the node's impurity is finite."""
    criterion = pt.impurity(lambda p: np.where(p[..., 0] > 0.7, np.inf, pt.gini(p)))
    x = [*range(8), *[None] * 12]
    data = pt.dataset({"x": x}, [0, 0, 1, 0, 1, 1, 1, 1, *[0] * 12])
    tree = grow(data, criterion, missing="fractional", max_depth=1)
    assert (tree.root.impurity, tree.root.split.threshold) == (np.inf, 4.5)
    with pytest.raises(ValueError, match="impurity is not finite"):
        pt.importances(tree)


@BUILDERS
@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        (pt.impurity(lambda p: np.where(p[..., 0] == 0, -np.inf, 0)), "returned -inf.*return inf"),
        (
            pt.score(lambda table: np.where(table[..., 0, 0], 0, np.inf)),
            "returned inf.*return -inf",
        ),
        (
            pt.impurity(lambda n: np.where(n.sum(axis=-1) > 39, np.inf, 0), of="counts"),
            "inf for a node and finite values for its children",
        ),
    ],
)
def test_any_other_infinity_is_an_error(grow, criterion, message):
    with pytest.raises(CriterionError, match=message):
        grow(DATA, criterion)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_poisson_makes_no_leaf_that_predicts_zero(is_weighted):
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 3)).astype(np.float32).astype(float)
    y, weights = random.poisson(np.exp(X[:, 0] - 1)), random.random(2000) if is_weighted else None
    data = pt.dataset(X[:2000], y[:2000], weights=weights, task="regression")
    tree = pt.grow(data, pt.poisson)
    assert min(leaf.value for leaf in pt.leaves(tree)) > 0
    assert np.isfinite(mean_poisson_deviance(y[2000:], pt.predict(tree, X[2000:])))
    model = DecisionTreeRegressor(criterion="poisson", max_depth=3).fit(X[:2000], y[:2000], weights)
    shallow = pt.grow(data, pt.poisson, max_depth=3)
    np.testing.assert_allclose(pt.predict(shallow, X[:2000]), model.predict(X[:2000]))


def test_poisson_of_all_zero_targets_is_one_leaf():
    tree = pt.grow(pt.dataset([[0], [1]], [0.0, 0.0], task="regression"), pt.poisson)
    assert (tree.root, tree.root.impurity) == (pt.Leaf(2, 0), 0)


@BUILDERS
@pytest.mark.parametrize("offset", [1e3, 1e7, 1e11, 1e15])
def test_poisson_finds_a_small_effect_on_a_large_offset(grow, offset):
    X = np.random.default_rng(0).normal(size=(120, 3))
    y = offset + 20 * (X[:, 2] > 0)
    tree = grow(pt.dataset(X, y, task="regression"), pt.poisson)
    assert (tree.root.split.column, pt.size(tree)) == ("x2", 3)
    assert pt.predict(tree, X).tolist() == y.tolist()
    assert pt.importances(tree) == {"x0": 0, "x1": 0, "x2": 1}
    assert pt.prune.cost_complexity(tree, 0, cost="impurity") == tree


def test_poisson_centres_each_node_on_its_own_mean():
    X = np.random.default_rng(0).normal(size=(400, 3))
    y = np.where(X[:, 1] > 0, 1e9 + 20 * (X[:, 2] > 0), 1.0)
    tree = pt.grow(pt.dataset(X, y, task="regression"), pt.poisson)
    assert (tree.at((1,)).split.column, pt.size(tree)) == ("x2", 5)
