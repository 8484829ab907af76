"""The folds, the records and the arguments of ``compare``."""

import pkgutil

import numpy as np
import pytest
from studies import (
    UNSORTED_CLASSES,
    WEIGHTED_REGRESSION,
    get_column,
    run_small_study,
)

import puretree as pt
from puretree.study import assign_folds, compare


def test_assign_folds_is_stratified_and_differs_by_seed_and_repeat():
    data = pt.datasets.skewed(203)
    folds = assign_folds(data)
    for rows in (data.targets == 0, data.targets == 1, slice(None)):
        assert np.ptp(np.bincount(folds[rows], minlength=10)) <= 1
    assert (folds != assign_folds(data, seed=1)).any()
    assert (folds != assign_folds(data, repeat=1)).any()


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("cart", {}),
        ("cart", {"alpha": 0.02, "cost": "impurity"}),
        ("cart", {"alpha": "cv", "max_depth": 3}),
        ("id3", {}),
        ("c45", {"confidence": 0.1}),
        ("c45", {"prune": False, "min_leaf": 3}),
    ],
)
def test_compare_records_are_reproducible_with_the_algorithm(algorithm, options):
    data = (
        UNSORTED_CLASSES
        if algorithm == "cart"
        else pt.datasets.tic_tac_toe().take(slice(0, None, 9))
    )
    study = compare(pt.gini, data, algorithm=algorithm, folds=2, repeats=2, seed=5, **options)
    assert len(set(get_column(study, "ties"))) == 4
    for record in study.records():
        is_test = assign_folds(data, folds=2, seed=5, repeat=record["repeat"]) == record["fold"]
        tree = getattr(pt, algorithm)(data.take(~is_test), pt.gini, ties=record["ties"], **options)
        test = data.take(is_test)
        is_correct = pt.predict(tree, test) == np.array(data.classes)[test.targets]
        assert record["accuracy"] == pytest.approx(np.average(is_correct, weights=test.weights))
        assert (record["leaves"], record["depth"]) == (len(pt.leaves(tree)), pt.depth(tree))
        assert record["seconds"] > 0


def test_compare_gives_equivalent_criteria_the_same_folds_and_ties():
    study = run_small_study(
        [pt.gini, lambda p: 3 * (p * (1 - p)).sum(axis=-1)], pt.datasets.parity(60)
    )
    assert study.cells[0].runs == study.cells[1].runs
    assert set(get_column(run_small_study(pt.gini, pt.datasets.pets(), ties="last"), "ties")) == {
        "last"
    }


def test_compare_reports_failed_criteria():
    datasets = {
        "pets": pt.datasets.pets(),
        "three": UNSORTED_CLASSES,
        "numbers": WEIGHTED_REGRESSION,
    }
    study = run_small_study([pt.gini, pt.criteria.named("hellinger")], datasets, max_depth=1)
    assert [(cell.dataset, cell.criterion) for cell in study.failures] == [
        ("three", "hellinger"),
        ("numbers", "gini"),
        ("numbers", "hellinger"),
    ]
    assert len(study.records()) == 18
    assert "hellinger failed on three and numbers" in study.summary()
    assert "needs 2 classes" in study.summary()
    assert study.analyse().datasets == ("pets",)


def test_compare_numbers_duplicate_criterion_names():
    criteria = [lambda p, q=q: 1 - (p**q).sum(axis=-1) for q in (2, 3)]
    assert run_small_study(criteria, pt.datasets.pets()).criteria == ("<lambda>", "<lambda> (2)")


def test_compare_accepts_criterion_names():
    data = pt.datasets.pets()
    assert run_small_study(["gini", "tsallis:1.5"], data) == run_small_study(
        [pt.gini, pt.tsallis(1.5)], data
    )


@pytest.mark.parametrize(
    "copy_dataset",
    [
        lambda data: data,
        lambda data: data.take(np.random.default_rng(0).permutation(len(data))),
        lambda data: pt.dataset(data.values[:, ::-1], data.targets),
    ],
    ids=["same", "shuffled", "renamed with reversed columns"],
)
def test_compare_rejects_duplicate_datasets(copy_dataset):
    data = pt.datasets.waveform(30)
    with pytest.raises(ValueError, match="'data 1' and 'data 3' have the same rows"):
        run_small_study(pt.gini, [data, pt.datasets.pets(), *[copy_dataset(data)] * 7])


def test_compare_accepts_datasets_that_differ_only_in_targets():
    assert (
        len(
            run_small_study(
                pt.gini, [pt.datasets.monks(1), pt.datasets.monks(2)], max_depth=1
            ).datasets
        )
        == 2
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"criteria": []}, "criteria is empty"),
        ({"criteria": [2]}, "criterion must be callable"),
        ({"criteria": ["ginni"]}, "Did you mean gini"),
        ({"alpha": "CV"}, "got 'CV'.*alpha='cv'.*no pruning"),
        ({"datasets": ["iris.csv"]}, "data must be a Dataset"),
        ({"folds": 1}, "folds must be an integer >= 2; got 1"),
        ({"folds": 15}, "folds must be at most 14, the number of rows of 'data 1'; got 15"),
        ({"repeats": 0}, "repeats must be an integer >= 1; got 0"),
        ({"n_jobs": 0}, "n_jobs must be a non-zero integer; got 0"),
        ({"algorithm": "c5"}, "algorithm must be .*; got 'c5'"),
        ({"algorithm": lambda data, criterion: None}, "must return a Tree"),
        ({"max_dept": 2}, "Try max_depth"),
        ({"confidence": 0.1}, "confidence=0.1 requires algorithm='c45'"),
        ({"metrics": "acuracy"}, "Try accuracy"),
        ({"metrics": "rmse"}, "is for regression"),
        ({"metrics": {"depth": "auc"}}, "'depth', which is a reserved record key"),
        ({"metrics": lambda y_true, y_pred: 0}, "whether higher is better"),
    ],
)
def test_compare_names_invalid_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        run_small_study(**{"criteria": pt.gini, "datasets": pt.datasets.pets()} | arguments)


def test_public_functions_are_not_shadowed_by_submodules():
    submodule_names = {module.name for module in pkgutil.iter_modules(pt.study.__path__)}
    assert submodule_names.isdisjoint(pt.study.__all__)
