"""A tree grown by absolute error predicts medians, and is pruned by that loss."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

import puretree as pt
from puretree.errors import CriterionError
from puretree.sklearn import TreeRegressor


def make_data(x, y, **options):
    return pt.dataset(np.reshape(x, (len(y), -1)), y, task="regression", **options)


@pytest.mark.parametrize("grow", [pt.grow, pt.reference.grow, pt.cart, pt.id3])
def test_absolute_error_predicts_the_median(grow):
    tree = grow(make_data([0] * 5, [1, 1, 1, 1, 101]), pt.absolute_error)
    assert (tree.root.value, tree.root.prediction, tree.root.loss) == (21, 1, 20)
    assert pt.predict(tree, [[0]]).tolist() == [1]


def test_median_is_kept_by_pruning_saving_and_printing():
    tree = pt.grow(make_data(range(5), [1, 1, 1, 1, 101]), pt.absolute_error)
    for copy in (tree, pt.from_json(pt.to_json(tree)), pickle.loads(pickle.dumps(tree))):
        assert copy == tree
        stump = pt.prune.cost_complexity(copy, 100)
        assert pt.predict(stump, [[4]]).tolist() == [1]
        assert str(stump) == "y -> 1  [absolute_error 20, weight 5]"
    assert "prediction 1]" in str(tree).splitlines()[0]
    assert TreeRegressor("mae", alpha=100).fit([[0]] * 5, [1, 1, 1, 1, 101]).predict([[0]]) == 1


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 4)), min_size=1), st.floats(1e-9, 1e9))
def test_a_weighted_median_is_that_of_the_repeated_rows(rows, factor):
    y, weights = np.transpose(rows)
    assert pt.median(y, weights) == pt.median(y, weights * factor) == np.median(y.repeat(weights))


def test_predictions_and_pruning_path_equal_scikit_learns():
    random = np.random.default_rng(0)
    X = random.random((40, 2)).astype(np.float32).astype(float)
    y, weights = 5 * X[:, 0] + random.standard_cauchy(40), random.random(40)
    model = DecisionTreeRegressor(criterion="absolute_error", max_depth=2, min_samples_leaf=1)
    tree = pt.grow(make_data(X, y, weights=weights), pt.absolute_error, max_depth=2)
    np.testing.assert_allclose(pt.predict(tree, X), model.fit(X, y, weights).predict(X))
    expected = model.cost_complexity_pruning_path(X, y, weights)
    for loaded in (tree, pt.from_json(pt.to_json(tree))):
        steps = pt.prune.cost_complexity_path(loaded)
        np.testing.assert_allclose([step.alpha for step in steps], expected.ccp_alphas)
        np.testing.assert_allclose([step.cost for step in steps], expected.impurities)


def test_reduced_error_pruning_measures_absolute_error():
    training = make_data([0, 0, 1], [0, 0, 10])
    held_out = make_data([1, 1, 1], [0, 0, 100])  # the split lowers only their squared error
    tree = pt.from_json(pt.to_json(pt.grow(training, pt.absolute_error)))
    assert pt.size(pt.prune.reduced_error(tree, held_out)) == 1
    assert pt.size(pt.prune.reduced_error(pt.grow(training), held_out)) == 3


def test_cross_validation_measures_absolute_error():
    x = np.arange(60) % 2
    y = np.where(np.arange(60) < 8, 60.0 * (1 - x), 10.0 * x)  # squared, the outliers hide the step
    assert pt.size(pt.cart(make_data(x, y), pt.absolute_error, alpha="cv")) == 3


def test_an_empty_leaf_predicts_as_its_parent():
    data = make_data([0, 0, 0, 1, 2], [1, 1, 9, 50, 0], nominal=[0]).take(slice(4))
    tree = pt.id3(data, pt.absolute_error)
    assert [leaf.prediction for leaf in pt.leaves(tree)] == [1, 50, 5]


def test_each_tree_of_a_study_gets_the_medians_of_its_own_rows():
    data = make_data(np.arange(30) % 3, np.random.default_rng(0).lognormal(size=30))
    study = pt.study.compare([pt.absolute_error], data, metrics=["mae"], folds=3, repeats=1)
    folds = pt.study.assign_folds(data, folds=3)
    for fold, record in enumerate(study.records()):
        tree, test = pt.grow(data.take(folds != fold), pt.absolute_error), data.take(folds == fold)
        assert record["mae"] == pytest.approx(np.abs(pt.predict(tree, test) - test.targets).mean())


def test_custom_leaf_value_is_pruned_by_squared_error_about_it():
    largest = pt.leaf_value(lambda y, weights: y[-1], of="targets")
    criterion = pt.impurity(pt.variance, of="moments", leaf_value=largest)
    tree = pt.grow(make_data([0, 0, 1], [3, 1, 7]), criterion)
    assert pt.predict(tree, [[0], [1]]).tolist() == [3, 7]
    costs = [step.cost for step in pt.prune.cost_complexity_path(tree)]
    assert costs == pytest.approx([4 / 3, 52 / 3])


@pytest.mark.parametrize("value", [np.nan, np.inf, None])
def test_a_leaf_value_must_be_finite(value):
    leaf_value = pt.leaf_value(lambda y, weights: value, of="targets")
    with pytest.raises(CriterionError, match=r"on the targets \[1.*one finite number"):
        pt.grow(make_data([0], [1]), pt.impurity(pt.variance, of="moments", leaf_value=leaf_value))
