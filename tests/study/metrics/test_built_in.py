"""The built-in metrics against scikit-learn's."""

import numpy as np
import pytest
from sklearn import metrics as sk
from studies import UNSORTED_CLASSES, WEIGHTED_REGRESSION, get_column, run_small_study

import puretree as pt
from puretree.study.metrics.base import Predictions
from puretree.study.metrics.built_in import BUILT_IN_METRICS


@pytest.mark.parametrize("class_count", [2, 4])
def test_classification_metrics_equal_sklearn(class_count):
    rng = np.random.default_rng(class_count)
    y = rng.integers(class_count, size=80)
    weights = rng.random(80)
    counts = (
        rng.integers(0, 3, (80, class_count))
        + np.eye(class_count)[rng.integers(class_count, size=80)]
    )
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    predictions = Predictions(pt.dataset(y[:, None], y, weights=weights), probabilities)
    scores = probabilities[:, 1] if class_count == 2 else probabilities
    expected = {
        "accuracy": sk.accuracy_score(y, probabilities.argmax(1), sample_weight=weights),
        "balanced_accuracy": sk.balanced_accuracy_score(
            y, probabilities.argmax(1), sample_weight=weights
        ),
        "auc": sk.roc_auc_score(y, scores, sample_weight=weights, multi_class="ovr"),
        "log_loss": sk.log_loss(y, probabilities, sample_weight=weights),
    }
    actual = {name: BUILT_IN_METRICS[name].evaluate(predictions) for name in expected}
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize(
    ("data", "criterion", "built_in", "external", "higher_is_better"),
    [
        (UNSORTED_CLASSES, pt.gini, "auc", "roc_auc_ovr", True),
        (UNSORTED_CLASSES, pt.gini, "log_loss", sk.log_loss, False),
        (UNSORTED_CLASSES, pt.gini, "accuracy", sk.accuracy_score, True),
        (
            UNSORTED_CLASSES,
            pt.gini,
            "accuracy",
            sk.make_scorer(sk.f1_score, average="micro", pos_label=None),
            True,
        ),
        (pt.datasets.weather(), pt.gini, "auc", sk.roc_auc_score, True),
        (WEIGHTED_REGRESSION, pt.variance, "mse", sk.mean_squared_error, False),
        (WEIGHTED_REGRESSION, pt.variance, "rmse", sk.root_mean_squared_error, False),
        (WEIGHTED_REGRESSION, pt.variance, "mae", sk.mean_absolute_error, False),
        (WEIGHTED_REGRESSION, pt.variance, "r2", sk.r2_score, True),
    ],
)
def test_built_in_metric_equals_sklearn_metric_in_a_study(
    data, criterion, built_in, external, higher_is_better
):
    study = run_small_study(
        criterion, data, metrics={"built_in": built_in, "external": external}, max_depth=2
    )
    assert None not in get_column(study, "built_in")
    assert get_column(study, "external") == pytest.approx(get_column(study, "built_in"))
    assert study.directions == (("built_in", higher_is_better), ("external", higher_is_better))
