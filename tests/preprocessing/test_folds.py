"""Fold assignment with groups and frequency weights, in studies and in pruning."""

import itertools
from functools import partial

import numpy as np
import pytest
from attrs import evolve
from scipy import stats
from sklearn import metrics as sk

import puretree as pt
from puretree.preprocessing.folds import split_into_folds
from puretree.study import assign_folds, compare


def make_contingency_table(scale=1, task="classification", **options):
    """24 rows with counts as weights. One level is missing."""
    cells = np.array(list(itertools.product(range(4), range(3), range(2))))
    rng = np.random.default_rng(0)
    is_majority = (cells[:, 0] + cells[:, 1] > 2) == cells[:, 2]
    counts = np.where(is_majority, rng.integers(15, 30, 24), rng.integers(2, 9, 24))
    X = np.where(cells[:, :2] == 1, [1, np.nan], cells[:, :2])
    y = cells[:, 2] + (0.1 * cells[:, 0] if task == "regression" else 0)
    options = {"weight_kind": "frequency"} | options
    return pt.dataset(X, y, weights=counts * scale, nominal=[1], task=task, **options)


def compute_majority_accuracy(table):
    return table.weights.reshape(12, 2).max(axis=1).sum() / table.weight


def repeat_rows(data):
    rows = data.take(np.arange(len(data)).repeat(data.weights.astype(int)))
    return evolve(rows, weights=np.ones(len(rows)), weight_kind=None)


def make_tripled_noise(**options):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 5))
    y = rng.integers(2, size=200)
    return pt.dataset(X.repeat(3, axis=0), y.repeat(3), **options)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize(
    ("scale", "groups", "options"),
    [
        (1, None, {}),
        (1, None, {"alpha": "cv"}),
        (1, None, {"algorithm": "id3", "missing": "best-branch", "folds": 30}),
        (1, np.arange(24) // 2, {"alpha": "cv"}),
        (200, None, {"max_depth": 2}),
    ],
)
def test_frequency_weights_give_the_study_of_repeated_rows(task, scale, groups, options):
    counted = make_contingency_table(scale, task, groups=groups)
    criteria = ["gini", "misclassification"] if counted.classes else ["variance", "poisson"]
    run = partial(compare, criteria, **{"folds": 4, "repeats": 2} | options)
    study = run(counted)
    expected = run(repeat_rows(counted))
    assert not study.failures
    assert study == expected
    assert study.analyse() == expected.analyse()


def test_cross_validation_reaches_the_majority_accuracy_of_a_contingency_table():
    data = make_contingency_table()
    accuracy = compare("gini", data).means()["data 1"]["gini"]
    assert accuracy == pytest.approx(compute_majority_accuracy(data), abs=0.001)
    assert len(pt.leaves(pt.cart(data, alpha="cv"))) > 2


def test_frequency_weights_reach_metrics_that_take_no_weights():
    metrics = {"row_count": lambda model, X, y: len(X), "median": sk.median_absolute_error}
    counted = make_contingency_table(task="regression")
    run = partial(compare, "variance", metrics=metrics, folds=3, repeats=1)
    assert run(counted) == run(repeat_rows(counted))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(8))
def test_frequency_weights_give_the_pruning_of_repeated_rows(task, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(60, 3))
    y = X[:, 0] // 2 + rng.integers(2, size=60)
    weights = rng.integers(1, 6, 60)
    counted = pt.dataset(X, y, weights=weights, weight_kind="frequency", task=task)
    prune = partial(pt.cart, alpha="cv", seed=seed, folds=5)
    assert pt.to_rules(prune(counted)) == pt.to_rules(prune(repeat_rows(counted)))


@pytest.mark.parametrize("scale", [1, 200])
def test_assign_folds_lists_each_observation(scale):
    counted = make_contingency_table(scale)
    repeated = repeat_rows(counted)
    folds = assign_folds(counted)
    assert (folds == assign_folds(repeated)).all()
    for rows in (repeated.targets == 0, repeated.targets == 1, slice(None)):
        assert np.ptp(np.bincount(folds[rows])) <= 1


def test_split_into_folds_does_not_expand_large_counts():
    data = make_contingency_table(10**11)
    split, folds = split_into_folds(data, 10, 0)
    assert (len(split), split.weight) == (240, data.weight)
    assert np.ptp(np.bincount(folds, split.weights)) <= 1
    study = compare("gini", data, metrics=["accuracy", "f1_micro"], alpha="cv", folds=2, repeats=1)
    accuracy = study.means()["data 1"]["gini"]
    assert accuracy == pytest.approx(study.means("f1_micro")["data 1"]["gini"])
    assert accuracy == pytest.approx(compute_majority_accuracy(data))


@pytest.mark.parametrize("count", [100, 10**6, 10**12])
def test_fold_counts_have_the_variance_of_a_shuffle(count):
    data = pt.dataset([[0], [1]], [0, 0], weights=[count, 3 * count], weight_kind="frequency")
    samples = [split_into_folds(data, 2, seed)[0].weights[0] for seed in range(300)]
    variance = 2 * count * (3 / 16) * 2 * count / (4 * count - 1)
    assert stats.kstest((np.array(samples) - count / 2) / variance**0.5, "norm").statistic < 0.12


@pytest.mark.parametrize(
    "cross_validate",
    [
        partial(compare, "gini"),
        partial(pt.cart, alpha="cv"),
        partial(pt.cart, alpha="cv", max_depth=0),
        assign_folds,
    ],
)
def test_cross_validation_requires_weight_kind_for_unequal_integer_weights(cross_validate):
    with pytest.raises(ValueError, match=r"weight_kind='frequency'.*weight_kind='importance'"):
        cross_validate(make_contingency_table(weight_kind=None))


def test_unambiguous_uses_of_weights_require_no_weight_kind():
    data = make_contingency_table(weight_kind=None)
    assert pt.cart(data, alpha=0.01) == pt.cart(make_contingency_table(), alpha=0.01)
    one_fraction = np.append(data.weights[1:], 0.5)
    for weights in (np.full(24, 3.0), one_fraction):
        run = partial(compare, "gini", alpha="cv", folds=3, repeats=1)
        declared = evolve(data, weights=weights, weight_kind="importance")
        assert not run(declared).failures
        assert run(evolve(data, weights=weights)) == run(declared)


def test_groups_prevent_leakage():
    grouped = make_tripled_noise(groups=np.arange(200).repeat(3))
    assert compare("gini", make_tripled_noise(), repeats=1).means()["data 1"]["gini"] > 0.95
    assert compare("gini", grouped, repeats=1).means()["data 1"]["gini"] < 0.6
    assert pt.size(pt.cart(make_tripled_noise(), alpha="cv")) > 50
    assert pt.size(pt.cart(grouped, alpha="cv")) == 1


def test_inner_folds_split_no_group():
    group_sizes = []

    def grow_and_record(data):
        group_sizes.extend(np.unique(data.groups, return_counts=True)[1].tolist())
        return pt.grow(data, max_depth=3)

    def grow_pruned_tree(data, criterion):
        return pt.prune.cross_validated(pt.grow(data, max_depth=3), data, grow_and_record, folds=3)

    grouped = make_tripled_noise(groups=np.arange(200).repeat(3))
    compare("gini", grouped, algorithm=grow_pruned_tree, folds=2, repeats=1)
    assert group_sizes == [3] * 400
    assert compare("gini", grouped, alpha="cv", repeats=1).means("leaves")["data 1"]["gini"] < 10


@pytest.mark.parametrize("seed", range(5))
def test_assign_folds_splits_no_group_is_stratified_and_varies_by_repeat(seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(100).repeat(rng.integers(1, 9, 100))
    y = np.where(groups < 10, 2, rng.integers(2, size=len(groups)))
    data = pt.dataset(rng.random((len(y), 1)), y, groups=groups)
    folds = assign_folds(data, folds=5, seed=seed)
    assert len(set(zip(groups, folds, strict=True))) == 100
    for label in range(3):
        assert np.ptp(np.bincount(folds[y == label], minlength=5)) <= 8
    assert sk.adjusted_rand_score(folds, assign_folds(data, folds=5, seed=seed, repeat=1)) < 0.2


def test_cross_validation_rejects_too_few_groups():
    with pytest.raises(ValueError, match="at most 3, the number of groups"):
        compare("gini", make_tripled_noise(groups=np.arange(600) // 200))
    with pytest.raises(ValueError, match="at least 2 groups"):
        pt.cart(make_tripled_noise(groups=np.zeros(600)), alpha="cv")


@pytest.mark.parametrize(
    "data",
    [
        pt.datasets.led(120),
        make_contingency_table(),
        make_contingency_table(200),
        make_contingency_table(0.37, weight_kind="importance"),
        make_tripled_noise(groups=np.arange(600) // 7),
    ],
)
def test_study_does_not_depend_on_row_order(data):
    shuffled = data.take(np.random.default_rng(1).permutation(len(data)))
    run = partial(compare, "gini", folds=3, repeats=1, alpha="cv", max_depth=3)
    assert run(shuffled) == run(data)
