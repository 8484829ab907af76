"""``pt.from_sklearn``: converted trees predict alike, pass the audit and equal grown ones."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, ensemble
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import puretree as pt
from puretree.nodes import iter_preorder

CRITERIA = {
    "gini": pt.gini,
    "entropy": pt.entropy,
    "squared_error": pt.variance,
    "poisson": pt.poisson,
}
needs_categories = pytest.mark.skipif(
    "categorical_features" not in DecisionTreeRegressor().get_params(),
    reason="scikit-learn has categorical splits from 1.10",
)


def fit_model(criterion, *, weighted=False, has_missing=False, row_count=200, seed=0, **parameters):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(row_count, 4)).astype(np.float32).astype(float)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=row_count)
    is_classifier = criterion in ("gini", "entropy")
    y = np.digitize(signal, [-0.5, 0.7]) if is_classifier else np.exp(signal / 2)
    X[(rng.random(X.shape) < 0.15) & has_missing] = np.nan
    weights = rng.uniform(0.5, 2, row_count) if weighted else None
    estimator_type = DecisionTreeClassifier if is_classifier else DecisionTreeRegressor
    model = estimator_type(criterion=criterion, random_state=seed, **parameters).fit(X, y, weights)
    return model, pt.dataset(X, y, weights=weights)


@pytest.mark.parametrize("has_missing", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_from_sklearn_full_tree_passes_audit(criterion, weighted, has_missing):
    model, data = fit_model(criterion, weighted=weighted, has_missing=has_missing, row_count=120)
    assert model.get_n_leaves() > 20
    assert pt.audit(pt.from_sklearn(model), data, CRITERIA[criterion]) == ()


@pytest.mark.parametrize("parameters", [{"splitter": "random"}, {"max_features": 1}])
def test_from_sklearn_randomized_tree_fails_audit(parameters):
    model, data = fit_model("gini", max_depth=3, **parameters)
    assert pt.audit(pt.from_sklearn(model), data, pt.gini)


@pytest.mark.parametrize("has_missing", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_from_sklearn_equals_grown_tree_without_ties_up_to_float32(
    criterion, weighted, has_missing
):
    min_leaf = 15.1  # no node is small enough for two columns to give the same partition
    data_options = {"weighted": weighted, "has_missing": has_missing, "row_count": 300}
    _, data = fit_model(criterion, **data_options)
    fraction = min_leaf / data.weight
    model, _ = fit_model(criterion, **data_options, max_depth=4, min_weight_fraction_leaf=fraction)
    grown = pt.grow(data, CRITERIA[criterion], max_depth=4, min_leaf=min_leaf)
    converted = pt.from_sklearn(model)
    assert pt.size(grown) > 10
    assert pt.apply(grown, data).tolist() == model.apply(data.values).tolist()
    for node, other in zip(iter_preorder(grown.root), iter_preorder(converted.root), strict=True):
        assert node.weight == pytest.approx(other.weight, rel=1e-12)
        assert node.value == pytest.approx(other.value, rel=1e-12)
        if node.children:
            assert node.split.column == other.split.column
            assert node.split.threshold == pytest.approx(other.split.threshold, rel=3e-7)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("parameters", [{}, {"splitter": "random"}, {"max_leaf_nodes": 30}])
def test_from_sklearn_predicts_alike_on_both_sides_of_every_threshold(criterion, parameters):
    model, data = fit_model(criterion, weighted=True, has_missing=True, **parameters)
    tree = pt.from_sklearn(model)
    tables = [data.values]
    for split in (node.split for node in iter_preorder(tree.root) if node.children):
        if np.isfinite(split.threshold):
            for value in (split.threshold, *np.nextafter(split.threshold, [9, -9]), np.nan):
                table = data.values.copy()
                table[:, tree.schema.column_indices[split.column]] = value
                tables.append(table)
    X = np.concatenate(tables)
    np.testing.assert_array_equal(pt.predict(tree, X), model.predict(X))
    if criterion == "gini":
        np.testing.assert_allclose(pt.predict_proba(tree, X), model.predict_proba(X), rtol=1e-12)


def test_from_sklearn_keeps_names_labels_and_integer_counts():
    frame = pd.DataFrame({"dose": [1.0] * 49})
    y = ["ill"] + ["well"] * 48
    model = DecisionTreeClassifier().fit(frame, y)
    assert pt.from_sklearn(model) == pt.grow(pt.dataset(frame, y))
    assert pt.from_sklearn(model, names=["mg"]).schema.names == ("mg",)


def make_categorical_table():
    rng = np.random.default_rng(0)
    codes = rng.integers(40, size=300)
    size = rng.integers(9, size=300)
    town = pd.Categorical([None if code < 3 else f"town {code}" for code in codes])
    y = rng.normal(size=40)[codes] + size / 4 + rng.normal(size=300)
    return pd.DataFrame({"size": size, "town": town}), y


@needs_categories
@pytest.mark.parametrize("splitter", ["best", "random"])
def test_from_sklearn_categorical_splits_predict_alike(splitter):
    X, y = make_categorical_table()
    model = DecisionTreeRegressor(categorical_features=["town"], splitter=splitter, random_state=0)
    tree = pt.from_sklearn(model.fit(X, y))
    assert any(
        isinstance(getattr(node, "split", None), pt.Subset) for node in iter_preorder(tree.root)
    )
    towns = [*X["town"].cat.categories, "nowhere", np.nan]
    grid = pd.DataFrame([(size, town) for size in range(9) for town in towns], columns=X.columns)
    np.testing.assert_array_equal(pt.predict(tree, grid), model.predict(grid))


@needs_categories
def test_from_sklearn_categorical_splits_pass_audit():
    X, y = make_categorical_table()
    model = DecisionTreeRegressor(categorical_features=["town"], max_depth=4).fit(X, y)
    assert pt.audit(pt.from_sklearn(model), pt.dataset(X, y), pt.variance) == ()


@needs_categories
@pytest.mark.parametrize("forest_type", [RandomForestRegressor, ensemble.ExtraTreesRegressor])
def test_from_sklearn_takes_levels_from_forest(forest_type):
    X, y = make_categorical_table()
    X["size"] = 10 * X["size"] + 5
    forest = forest_type(1, categorical_features=["size", "town"], random_state=0).fit(X, y)
    tree = pt.from_sklearn(forest.estimators_[0], forest=forest, X=X)
    assert tree.schema.column("size").levels == tuple(range(5, 90, 10))
    assert tree.schema.column("town").levels == tuple(X["town"].cat.categories)
    np.testing.assert_array_equal(pt.predict(tree, X), forest.predict(X))
    with pytest.raises(ValueError, match=r"only codes for its levels.*forest=forest"):
        pt.from_sklearn(forest.estimators_[0])


def make_labelled_frame():
    X = np.random.default_rng(0).normal(size=(80, 4))
    labels = np.array(["low", "medium", "high"])[np.digitize(X.sum(axis=1), [-1, 1])]
    return pd.DataFrame(X, columns=list("abcd")), labels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "forest",
    [
        RandomForestClassifier(3),
        ensemble.ExtraTreesClassifier(3),
        ensemble.BaggingClassifier(n_estimators=3, max_features=2),
        ensemble.BaggingClassifier(n_estimators=3, bootstrap_features=True),
        ensemble.AdaBoostClassifier(n_estimators=1),
    ],
    ids=repr,
)
def test_from_sklearn_takes_labels_and_columns_from_ensemble(forest):
    X, y = make_labelled_frame()
    forest.set_params(random_state=0).fit(X, y)
    trees = [pt.from_sklearn(member, forest=forest) for member in forest.estimators_]
    assert {tree.schema.names for tree in trees} == {tuple("abcd")}
    assert {tree.classes for tree in trees} == {("high", "low", "medium")}
    probabilities = np.mean([pt.predict_proba(tree, X) for tree in trees], axis=0)
    np.testing.assert_array_equal(
        np.take(trees[0].classes, probabilities.argmax(1)), forest.predict(X)
    )


def test_from_sklearn_keeps_only_classes_that_bagging_member_saw():
    X = np.arange(6)[:, None]
    y = np.array(list("abcdef"))
    with config_context(enable_metadata_routing=True):
        # Bagging gives a member that takes no weights a subset of the rows.
        member = DecisionTreeClassifier().set_fit_request(sample_weight=False)
        bag = ensemble.BaggingClassifier(member, 1, max_samples=3, random_state=0).fit(X, y)
    tree = pt.from_sklearn(bag.estimators_[0], forest=bag)
    assert tree.classes == tuple(np.unique(y[bag.estimators_samples_[0]]))


def test_from_sklearn_converts_gradient_boosting_member_to_regression_tree():
    X, y = make_labelled_frame()
    boosted = ensemble.GradientBoostingClassifier(n_estimators=2, random_state=0).fit(X, y)
    member = boosted.estimators_[1, 2]
    tree = pt.from_sklearn(member, forest=boosted)
    assert tree.schema.names == tuple("abcd")
    np.testing.assert_array_equal(pt.predict(tree, X), member.predict(X.to_numpy()))


@pytest.mark.parametrize("forest_type", [RandomForestClassifier, ensemble.BaggingClassifier])
def test_from_sklearn_warns_of_class_codes_in_member_without_forest(forest_type):
    forest = forest_type(n_estimators=1, random_state=0).fit(*make_labelled_frame())
    with pytest.warns(pt.InputWarning, match="0 to 2 are codes, not labels.*forest=forest"):
        pt.from_sklearn(forest.estimators_[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("y", "seed"), [([0.0, 1.0], 42), ([0.0, 1.0], None), ([0, 1], 10**9)])
def test_from_sklearn_does_not_warn_for_standalone_tree_with_numeric_labels(y, seed):
    model = DecisionTreeClassifier(random_state=seed).fit([[0], [1]], y)
    assert pt.from_sklearn(model).classes == tuple(y)


def test_from_sklearn_requires_forest_that_holds_model():
    X, y = make_labelled_frame()
    forest, other = (RandomForestClassifier(1, random_state=0).fit(X, y) for _ in range(2))
    with pytest.raises(ValueError, match=r"not in forest\.estimators_"):
        pt.from_sklearn(forest.estimators_[0], forest=other)
    with pytest.raises(TypeError, match="forest is a list"):
        pt.from_sklearn(forest.estimators_[0], forest=forest.estimators_)
    with pytest.raises(TypeError, match="forest=model"):
        pt.from_sklearn(forest)


@needs_categories
def test_from_sklearn_rejects_none_as_category():
    X = np.array([["a"], [None]], object)
    with pytest.raises(ValueError, match="None as a category"):
        pt.from_sklearn(DecisionTreeRegressor(categorical_features=[0]).fit(X, [0, 1]))


def test_from_sklearn_rejects_invalid_arguments():
    with pytest.raises(TypeError, match="RandomForestRegressor"):
        pt.from_sklearn(RandomForestRegressor())
    with pytest.raises(ValueError, match="not fitted"):
        pt.from_sklearn(DecisionTreeRegressor())
    with pytest.raises(ValueError, match="2 targets"):
        pt.from_sklearn(DecisionTreeRegressor().fit([[0]], [[0, 1]]))
    with pytest.raises(ValueError, match="2 names"):
        pt.from_sklearn(DecisionTreeRegressor().fit([[0]], [0]), names=["a", "b"])


def test_from_sklearn_uses_training_rows_to_shorten_printed_thresholds():
    def print_threshold(values):
        X = np.array(values)[:, None]
        model = DecisionTreeClassifier().fit(X, [0, 1, 1])
        assert pt.from_sklearn(model, X=X) == pt.from_sklearn(model)
        return str(pt.from_sklearn(model, X=X)).split("<= ")[1].split()[0]

    assert print_threshold([0.6, 1.0, np.nan]) == "0.8"
    assert print_threshold([1_800_000_060, 1_800_000_070, 1_800_000_080]) == "1800000064"


@pytest.mark.parametrize("criterion", ["log_loss", "poisson", "absolute_error"])
def test_from_sklearn_records_criterion_and_min_leaf_for_audit(criterion):
    rng = np.random.default_rng(0)
    X = rng.integers(50, size=(40, 2))
    y = rng.integers(4, size=40)
    is_classifier = criterion == "log_loss"
    estimator = DecisionTreeClassifier if is_classifier else DecisionTreeRegressor
    tree = pt.from_sklearn(estimator(criterion=criterion, min_samples_leaf=3).fit(X, y))
    data = pt.dataset(X, y, task="classification" if is_classifier else "regression")
    assert pt.audit(tree, data) == ()
    assert pt.audit(tree, data, min_leaf=None)


def test_from_sklearn_records_absolute_error_as_pruning_loss():
    model = DecisionTreeRegressor(criterion="absolute_error").fit([[0], [0], [1]], [1, 1, 100])
    steps = pt.prune.cost_complexity_path(pt.from_sklearn(model))
    assert [step.cost for step in steps] == [0, 33]


@pytest.mark.parametrize(
    "statement", ["pt.from_sklearn(None)", "from puretree.sklearn import TreeClassifier"]
)
def test_missing_scikit_learn_gives_install_command_only_on_use(statement):
    program = f"""
import sys, puretree as pt
sys.modules["sklearn"] = None
print(pt.from_sklearn.__name__)
{statement}"""
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert process.stdout == "from_sklearn\n"
    assert "pip install" in process.stderr.splitlines()[-1]
