"""The estimators: scikit-learn's contract, its ensembles, and the same trees as the functions."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor, BaggingClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import puretree as pt
from puretree.builder.options import OPTION_NAMES
from puretree.sklearn import TreeClassifier, TreeRegressor

X, Y = load_iris(return_X_y=True)
COLUMNS = {"town": ["Ely", "Rye", None, "Ely", "Rye", "Hay"], "age": [30, 41, 52, None, 25, 60]}
LABELS = ["no", "yes", "yes", "no", "yes", "no"]


@parametrize_with_checks([TreeClassifier(), TreeClassifier(min_leaf=5), TreeRegressor()])
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


def custom_gini(p):
    return (p * (1 - p)).sum(axis=-1)


@pytest.mark.parametrize(
    ("parameters", "grow"),
    [
        ({}, pt.grow),
        ({"criterion": custom_gini}, pt.grow),
        ({"algorithm": pt.reference.grow}, pt.grow),
        ({"criterion": pt.gain_ratio}, lambda data: pt.grow(data, pt.gain_ratio)),
        ({"criterion": "tsallis:0.5"}, lambda data: pt.grow(data, pt.tsallis(0.5))),
        ({"algorithm": "id3", "max_depth": 2}, lambda data: pt.id3(data, max_depth=2)),
        ({"algorithm": "c45"}, pt.c45),
        ({"algorithm": "c45", "prune": False}, lambda data: pt.c45(data, prune=False)),
        ({"alpha": 0.01}, lambda data: pt.cart(data, alpha=0.01)),
        ({"min_weight_fraction_leaf": 0.1}, lambda data: pt.grow(data, min_leaf=15)),
        ({"min_weight_fraction_leaf": 0.1, "min_leaf": 2}, lambda data: pt.grow(data, min_leaf=15)),
        ({"min_weight_fraction_leaf": 0.01, "min_leaf": 9}, lambda data: pt.grow(data, min_leaf=9)),
        ({"n_jobs": -2}, pt.grow),
        ({"random_state": 5}, lambda data: pt.grow(data, ties=5)),
        ({"random_state": 5, "ties": "last"}, lambda data: pt.grow(data, ties="last")),
    ],
)
def test_fit_grows_same_tree_as_function(parameters, grow):
    model = clone(TreeClassifier(**parameters)).fit(X, Y)
    assert model.tree_ == grow(pt.dataset(X, Y))
    assert pickle.loads(pickle.dumps(model)).tree_ == model.tree_


@pytest.mark.parametrize("make_table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_fit_accepts_frames_with_text_and_missing_values(make_table):
    model = TreeClassifier().fit(make_table(COLUMNS), LABELS)
    assert model.feature_names_in_.tolist() == ["town", "age"]
    assert model.predict(make_table(dict(reversed(COLUMNS.items())))).tolist() == LABELS
    assert not hasattr(model.fit(pd.DataFrame(X), Y), "feature_names_in_")


def test_fit_sorts_classes_of_unordered_categorical():
    y = pd.Series(pd.Categorical(LABELS, ["yes", "never", "no"]), name="buys")
    model = TreeClassifier().fit(pd.DataFrame(COLUMNS).astype({"town": "category"}), y)
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.predict_proba(COLUMNS)[:, 1].tolist() == [label == "yes" for label in LABELS]
    assert model.tree_.schema.target == "buys"


GRADES = ["low", "medium", "unused", "high", "extreme"]
ORDERED_TYPES = {
    "pandas series": lambda y: pd.Series(pd.Categorical(y, GRADES, ordered=True)),
    "pandas categorical": lambda y: pd.Categorical(y, GRADES, ordered=True),
    "pandas frame": lambda y: pd.DataFrame({"y": pd.Categorical(y, GRADES, ordered=True)}),
    "polars": lambda y: pl.Series(y, dtype=pl.Enum(GRADES)),
    "arrow": lambda y: pa.DictionaryArray.from_arrays(
        list(map(GRADES.index, y)), GRADES, ordered=True
    ),
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.DataConversionWarning")
@pytest.mark.parametrize("weights", [None, np.arange(200) % 3])
@pytest.mark.parametrize("type_name", ORDERED_TYPES)
def test_fit_passes_ordered_classes_to_criterion_in_declared_order(type_name, weights):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 3))
    codes = np.digitize(table[:, 0] + rng.normal(size=200), [-1, 0, 0, 1])
    labels = [GRADES[code] for code in codes]
    model = TreeClassifier("ordinal_gini", max_depth=3)
    alphabetical = clone(model).fit(table, labels, weights)
    model.fit(table, ORDERED_TYPES[type_name](labels), weights)

    data = pt.dataset(table, labels, weights=weights, classes=GRADES)
    expected = pt.grow(data, pt.ordinal_gini, max_depth=3)
    assert model.tree_ == expected
    assert model.tree_.root.split != alphabetical.tree_.root.split
    assert model.classes_.tolist() == ["extreme", "high", "low", "medium"]
    probabilities = pt.predict_proba(expected, table)
    np.testing.assert_array_equal(model.predict_proba(table), probabilities[:, [4, 3, 0, 1]])
    expected_loss = -np.log(probabilities[np.arange(200), codes].clip(np.finfo(float).eps)).mean()
    assert log_loss(labels, model.predict_proba(table)) == pytest.approx(expected_loss)


def test_predict_is_argmax_of_probabilities_on_ordered_tie():
    y = pd.Categorical([3, 1, 3], [3, 2, 1], ordered=True)
    model = TreeClassifier().fit([[0], [0], [1]], y)
    assert model.tree_.classes == (3, 2, 1)
    assert model.predict_proba([[0], [1]]).tolist() == [[0.5, 0.5], [0, 1]]
    assert model.predict([[0], [1]]).tolist() == [1, 3]
    assert model.fit([[0], [1]], [5, 4]).predict([[0], [1]]).tolist() == [5, 4]


@pytest.mark.parametrize("fit_labels", [[0, 1, 2, 3], [2, 0, 3, 1], [7, 7, 8, 9], list("abcd")])
@pytest.mark.parametrize("predict_labels", [[3, 2, 1, 0], [10, 20, 30, 40], [0.5] * 4])
def test_predict_matches_non_string_column_labels_by_position(fit_labels, predict_labels):
    model = TreeClassifier().fit(pd.DataFrame(X, columns=fit_labels), Y)
    frame = pd.DataFrame(X, columns=predict_labels)
    assert model.score(frame, Y) == 1
    np.testing.assert_array_equal(model.apply(frame), model.apply(X))
    assert frame.columns.tolist() == predict_labels
    with pytest.raises(ValueError, match=r"X has 5 features.*expecting 4"):
        model.predict(pd.DataFrame(np.c_[X, Y]))


def test_fit_reads_nominal_as_index_despite_integer_column_labels():
    frame = pd.DataFrame([[1, 5], [2, 6]], columns=[1, 0])
    model = TreeRegressor(nominal=[0]).fit(frame, [0, 1])
    assert [column.nominal for column in model.tree_.schema.columns] == [True, False]


def test_text_column_stays_nominal_under_feature_sampling():
    frame = pd.DataFrame({"zone": Y, "length": X[:, 0], "width": X[:, 1]}).astype({"zone": str})
    bag = BaggingClassifier(TreeClassifier(), 8, max_features=2, random_state=0).fit(frame, Y)
    assert {features[0] for features in bag.estimators_features_} == {0, 1, 2}
    for model, features in zip(bag.estimators_, bag.estimators_features_, strict=True):
        assert [column.nominal for column in model.tree_.schema.columns] == list(features == 0)


def test_classifier_pickled_by_first_release_predicts():
    model = pickle.loads(
        (Path(__file__).parents[1] / "fixtures/classifier-0.1.0.pickle").read_bytes()
    )
    assert model.predict([[0], [1]]).tolist() == ["no", "yes"]
    assert model.predict_proba([[0], [1]]).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "index", range(4), ids=["classifier", "entropy", "regressor", "friedman_mse"]
)
def test_estimators_pickled_by_first_release_fit_and_predict_as_before(index):
    path = Path(__file__).parents[1] / "fixtures/estimators-0.1.0.pickle"
    saved = pickle.loads(path.read_bytes())
    frame = pd.DataFrame(saved["columns"])
    fitted = saved["fitted"][index]
    refitted = saved["unfitted"][index].fit(frame, saved["targets"][index])
    assert fitted.predict(frame).tolist() == saved["predictions"][index]
    assert refitted.predict(frame).tolist() == pytest.approx(saved["predictions"][index])
    assert clone(fitted).get_params() == refitted.get_params()


@pytest.mark.parametrize("y", [Y.astype(np.int8), Y * 1000.0, Y > 0, Y.astype(str).astype(object)])
def test_predict_returns_dtype_of_y(y):
    np.testing.assert_array_equal(TreeClassifier().fit(X, y).predict(X), y, strict=True)


def test_predict_proba_keeps_column_of_class_with_zero_weight():
    model = TreeClassifier().fit(X, Y, sample_weight=Y != 1)
    assert model.predict_proba(X[[0, -1]]).tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("class_weight", ["balanced", {0: 2, 1: 0.5, 2: 3}])
def test_weighted_classifier_matches_scikit_learn(class_weight):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 3))
    y = rng.choice([0, 0, 1, 2], 200)
    weights = rng.random(200)
    parameters = {"max_depth": 3, "min_weight_fraction_leaf": 0.05, "class_weight": class_weight}
    model = TreeClassifier(**parameters).fit(table, y, weights)
    expected = DecisionTreeClassifier(**parameters).fit(table, y, weights)
    np.testing.assert_allclose(model.predict_proba(table), expected.predict_proba(table))
    np.testing.assert_allclose(model.feature_importances_, expected.feature_importances_)
    np.testing.assert_array_equal(model.apply(table), expected.apply(table))
    assert model.get_depth() == expected.get_depth()
    assert model.get_n_leaves() == expected.get_n_leaves()


def test_grid_search_tunes_classifier_in_pipeline():
    grid = {
        "treeclassifier__criterion": ["entropy", custom_gini],
        "treeclassifier__max_depth": [1, 3],
    }
    pipeline = make_pipeline(StandardScaler(), TreeClassifier())
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, Y)
    assert search.best_params_["treeclassifier__max_depth"] == 3
    assert search.best_score_ > 0.9


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_bagging_accepts_text_columns(algorithm):
    frame = pd.concat([pd.DataFrame(COLUMNS)] * 6)
    bag = BaggingClassifier(TreeClassifier(algorithm=algorithm), 5, random_state=0)
    assert bag.fit(frame, LABELS * 6).score(frame, LABELS * 6) > 0.8


def test_random_state_varies_bagged_trees_on_same_rows():
    bag = BaggingClassifier(TreeClassifier(), 6, bootstrap=False, random_state=0).fit(X, Y)
    assert len({model.tree_ for model in bag.estimators_}) > 1
    assert TreeClassifier(random_state=np.random.RandomState(0)).fit(X, Y).score(X, Y) == 1


@pytest.mark.parametrize(
    "parameters", [{"max_depth": 1}, {"algorithm": "c45"}, {"min_leaf": 20}, {"min_leaf": 0.15}]
)
def test_boosting_improves_on_single_tree_under_each_limit(parameters):
    boosted = AdaBoostClassifier(TreeClassifier(**parameters), n_estimators=6, random_state=0)
    assert boosted.fit(X, Y).score(X, Y) > boosted.estimators_[0].score(X, Y) > 0.6


def test_boosting_fits_regressor():
    boosted = AdaBoostRegressor(TreeRegressor(max_depth=3), n_estimators=4, random_state=0)
    assert boosted.fit(X[:, :3], X[:, 3]).score(X[:, :3], X[:, 3]) > 0.9


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (TreeClassifier("ginni"), (X, Y), "Did you mean gini"),
        (TreeClassifier(algorithm="c5"), (X, Y), "algorithm must be .*; got 'c5'"),
        (TreeClassifier(confidence=0.1), (X, Y), "confidence=0.1 requires algorithm='c45'"),
        (TreeClassifier(min_weight_fraction_leaf=0.6), (X, Y), ">= 0 and <= 0.5; got 0.6"),
        (TreeClassifier(min_weight_fraction_leaf=0.1, min_leaf=-1), (X, Y), "min_leaf .*got -1"),
        (TreeClassifier(max_depth=-1), (X, Y), "max_depth .*got -1"),
        (TreeClassifier(), (X, Y, [1, 2]), "sample_weight has 2 rows"),
        (TreeClassifier(), (X, Y, -Y), "not negative"),
        (TreeClassifier(class_weight={0: -1}), (X, Y), "not negative"),
        (TreeClassifier(class_weight={0: 0, 1: 0, 2: 0}), (X, Y), "each has weight 0"),
        (TreeClassifier(), (COLUMNS, [*LABELS[1:], None]), "missing value"),
        (TreeClassifier(), (COLUMNS, [*LABELS[1:], np.nan]), "missing value"),
        (TreeRegressor(algorithm="c45"), (X, Y), "for classification"),
        (TreeRegressor(), (COLUMNS, LABELS), "must hold numbers"),
    ],
)
def test_fit_rejects_invalid_arguments(model, arguments, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*arguments)


@pytest.mark.filterwarnings("error")
def test_predict_log_proba_returns_negative_infinity_without_warning():
    model = TreeClassifier().fit([[0], [0], [1]], list("abb"))
    assert model.predict_log_proba([[0], [1]]).tolist() == [[np.log(0.5)] * 2, [-np.inf, 0]]


def test_integer_sample_weights_mean_importance_in_cross_validation():
    data = pt.datasets.waveform(90)
    weights = 1 + np.arange(90) % 3
    model = TreeClassifier(alpha="cv").fit(data.values, data.targets, weights)
    expected = pt.dataset(data.values, data.targets, weights=weights, weight_kind="importance")
    assert model.tree_ == pt.cart(expected, alpha="cv")


@pytest.mark.parametrize("estimator_type", [TreeClassifier, TreeRegressor])
def test_estimator_has_parameter_for_every_growing_option(estimator_type):
    assert set(OPTION_NAMES) <= estimator_type().get_params().keys()


@pytest.mark.parametrize("model", [TreeClassifier(), TreeRegressor(min_leaf=2)], ids=repr)
def test_estimator_methods_and_pickling_create_no_nodes(model):
    fitted = clone(model).fit(X, Y)
    unpickled = pickle.loads(pickle.dumps(fitted))
    for estimator in (fitted, unpickled):
        assert estimator.predict(X).shape == estimator.apply(X).shape == Y.shape
        assert estimator.get_n_leaves() > estimator.get_depth() > 1
        assert estimator.feature_importances_.sum() == pytest.approx(1)
        assert not estimator.tree_.has_nodes
    assert fitted.get_n_leaves() == len(pt.leaves(fitted.tree_))
