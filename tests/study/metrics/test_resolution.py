"""The direction and the input of a metric."""

from functools import partial, wraps

import numpy as np
import pytest
from sklearn import metrics as sk
from studies import BINARY, REGRESSION, SKEWED, THREE_CLASSES, get_column, run_shallow_study

import puretree as pt
from puretree.study import compare


def test_average_precision_ranks_higher_values_first():
    criteria = ["misclassification", "entropy"]
    metrics = [sk.average_precision_score]
    study = compare(criteria, pt.datasets.skewed(), metrics=metrics, max_depth=3)
    assert study.directions == (("average_precision_score", True),)
    assert [(pair.ahead, pair.behind) for pair in study.analyse().pairs] == [
        ("entropy", "misclassification")
    ]


@pytest.mark.parametrize(
    ("function", "scorer", "sign", "data"),
    [
        (sk.matthews_corrcoef, "matthews_corrcoef", 1, THREE_CLASSES),
        (sk.average_precision_score, "average_precision", 1, SKEWED),
        (sk.brier_score_loss, "neg_brier_score", -1, SKEWED),
        (sk.log_loss, "neg_log_loss", -1, THREE_CLASSES),
        (sk.f1_score, "f1", 1, SKEWED),
        (partial(sk.f1_score, average="macro"), "f1_macro", 1, THREE_CLASSES),
        (partial(sk.roc_auc_score, multi_class="ovr"), "roc_auc_ovr", 1, THREE_CLASSES),
        (sk.cohen_kappa_score, sk.make_scorer(sk.cohen_kappa_score), 1, SKEWED),
        (sk.zero_one_loss, sk.make_scorer(sk.zero_one_loss, greater_is_better=False), -1, SKEWED),
        (sk.max_error, "neg_max_error", -1, REGRESSION),
        (sk.mean_poisson_deviance, "neg_mean_poisson_deviance", -1, REGRESSION),
        (
            sk.d2_log_loss_score,
            sk.make_scorer(sk.d2_log_loss_score, response_method="predict_proba"),
            1,
            THREE_CLASSES,
        ),
    ],
)
def test_sklearn_function_matches_its_scorer(function, scorer, sign, data):
    criterion = pt.gini if data.classes else pt.variance
    study = run_shallow_study(criterion, data, metrics={"function": function, "scorer": scorer})
    assert study.directions == (("function", sign > 0), ("scorer", True))
    assert [sign * value for value in get_column(study, "function")] == get_column(study, "scorer")


def test_custom_function_is_declared_by_its_name_and_parameters():
    def match_score(truth, predicted):
        return np.mean(truth == predicted)

    def squared_loss(y_true, y_proba):
        return np.mean((y_true - y_proba) ** 2)

    metrics = {
        "matches": match_score,
        "brier": squared_loss,
        "label_error": lambda y_true, y_pred: np.abs(y_true - y_pred).mean(),
    }
    study = run_shallow_study(pt.gini, BINARY, metrics=metrics)
    assert dict(study.directions) == {"matches": True, "brier": False, "label_error": False}
    expected = run_shallow_study(pt.gini, BINARY, metrics=["accuracy", sk.brier_score_loss])
    accuracy = np.array(get_column(expected, "accuracy"))
    assert get_column(study, "matches") == pytest.approx(accuracy)
    assert get_column(study, "label_error") == pytest.approx(1 - accuracy)
    assert get_column(study, "brier") == pytest.approx(get_column(expected, "brier_score_loss"))


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ({"hits": lambda y_true, y_pred: np.mean(y_true == y_pred)}, "End its name with _score"),
        ({"a_loss": sk.cohen_kappa_score}, "End its name with _score"),
        (
            {"brier_score": lambda y_true, y_proba: np.mean((y_true - y_proba) ** 2)},
            "greater_is_better=False, response_method='predict_proba'",
        ),
        (
            [wraps(sk.accuracy_score)(lambda y_true, y_pred: np.mean(y_true != y_pred))],
            "greater_is_better=False",
        ),
        ({"a_loss": lambda model, X, y: 1 - model.score(X, y)}, "named like a loss"),
        ({"brier_loss": lambda y, p: np.mean((y - p) ** 2)}, "labels or probabilities as 'p'"),
        ({"rank_score": lambda y, s: sk.roc_auc_score(y, s)}, "labels or probabilities"),
        ({"cut_error": lambda y, p: np.mean((p > 0.3) != y)}, "labels or probabilities"),
        ([sk.hinge_loss], "labels or probabilities"),
    ],
)
def test_undeclared_or_contradicted_metric_is_rejected(metrics, message):
    with pytest.raises(ValueError, match=message):
        run_shallow_study(pt.gini, BINARY, metrics=metrics)


def test_misnamed_regression_metric_is_rejected():
    with pytest.raises(ValueError, match="greater_is_better=False"):
        run_shallow_study(
            pt.variance, REGRESSION, metrics={"rms_score": lambda a, b: np.mean((a - b) ** 2)}
        )
