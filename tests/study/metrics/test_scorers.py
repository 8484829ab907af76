"""The estimator and the labels that scorers and metric functions receive."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk
from sklearn.inspection import permutation_importance
from studies import (
    BINARY,
    REGRESSION,
    SKEWED,
    THREE_CLASSES,
    get_column,
    run_shallow_study,
    run_small_study,
)

import puretree as pt
from puretree.study import assign_folds


@pytest.mark.parametrize("data", [THREE_CLASSES, pt.datasets.tic_tac_toe(), REGRESSION])
def test_scorer_predicts_altered_rows_with_the_real_tree(data):
    def summarize_predictions(predictions):
        return np.mean(predictions[::2] == predictions[0])

    def score_altered_rows(model, rows, labels):
        rows[:, :3] = rows[::-1, 3:6]
        return summarize_predictions(model.predict(rows[5:]))

    criterion = pt.gini if data.classes else pt.variance
    study = run_shallow_study(criterion, data, metrics={"altered": score_altered_rows}, max_depth=4)
    for record in study.records():
        is_test = assign_folds(data, folds=3) == record["fold"]
        tree = pt.grow(data.take(~is_test), max_depth=4, ties=record["ties"])
        test = data.take(is_test)
        values = np.column_stack([test.values[::-1, 3:6], test.values[:, 3:]])
        altered = pt.Dataset(test.schema, values, test.targets, test.weights)
        assert record["altered"] == summarize_predictions(pt.predict(tree, altered)[5:])


def test_scorer_can_use_permutation_importance():
    def compute_importance(model, X, y):
        result = permutation_importance(model, X, y, n_repeats=1, random_state=0)
        return result.importances_mean.max()

    study = run_shallow_study(pt.gini, BINARY, metrics=compute_importance)
    assert min(get_column(study, "compute_importance")) > 0


def test_sklearn_metrics_take_the_later_of_two_string_labels_as_positive():
    data = pt.datasets.skewed(200, minority=0.3)
    string_labels = pt.dataset(
        data.values, np.array(["no", "yes"])[data.targets], classes=["yes", "no"]
    )
    integer_labels = pt.dataset(data.values, 1 * data.targets, classes=[1, 0])
    metrics = ["f1", "average_precision", sk.brier_score_loss]
    study = run_small_study(pt.gini, string_labels, metrics=metrics)
    assert not study.failures
    assert study == run_small_study(pt.gini, integer_labels, metrics=metrics)


@pytest.mark.parametrize(
    ("labels", "metric", "expected"),
    [
        (["yes", "no"], "f1", "'yes'"),
        (["yes", "no"], sk.make_scorer(sk.recall_score), "'yes'"),
        (["yes", "no"], sk.make_scorer(sk.recall_score, pos_label="no"), "'no'"),
        (["yes", "no"], partial(sk.fbeta_score, beta=2), "'yes'"),
        (["yes", "no"], partial(sk.average_precision_score, pos_label="no"), "'no'"),
        (["yes", "no"], "positive_likelihood_ratio", "'yes'"),
        ([2, 1], "precision", "1"),
        ([False, True], "jaccard", "True"),
        (["yes", "no"], "f1_macro", None),
        (["yes", "no"], "roc_auc", None),
    ],
)
def test_reports_name_the_positive_class(labels, metric, expected):
    data = pt.dataset(SKEWED.values, np.array(labels)[SKEWED.targets], classes=labels)
    study = run_shallow_study(pt.gini, {"d": data}, metrics={"m": metric})
    assert not study.failures
    for text in (str(study), study.to_markdown(), study.to_latex()):
        assert ("positive class" in text) == bool(expected)
        assert not expected or f"The positive class of m is {expected} on d." in text
