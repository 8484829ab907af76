"""The built-in metrics.

They give scikit-learn's values without its input validation, which costs more than a small tree.
"""

import numpy as np

from .base import Metric, Predictions

_EPSILON = float(np.finfo(np.float64).eps)


def _compute_accuracy(predictions: Predictions) -> float:
    return predictions.compute_mean(predictions.predicted_targets == predictions.test_data.targets)


def _compute_balanced_accuracy(predictions: Predictions) -> float:
    targets = predictions.test_data.targets
    correct_weights = predictions.sum_weights(targets, predictions.predicted_targets == targets)
    class_weights = predictions.sum_weights(targets)
    is_present = class_weights > 0
    return float((correct_weights[is_present] / class_weights[is_present]).mean())


def _compute_auc(predictions: Predictions) -> float:
    """The mean one-vs-rest area under the ROC curve of the classes in the fold."""
    class_indices = np.flatnonzero(np.bincount(predictions.test_data.targets))
    if len(class_indices) < 2:
        return np.nan
    if predictions.outputs.shape[1] == 2:  # both classes have the same area
        class_indices = class_indices[1:]
    areas = [_compute_class_auc(predictions, index) for index in class_indices.tolist()]
    return float(sum(areas) / len(areas))


def _compute_class_auc(predictions: Predictions, class_index: int) -> np.float64:
    """The probability that a positive row outranks a negative one. A tie counts as half."""
    probabilities = predictions.outputs[:, class_index]
    is_positive = predictions.test_data.targets == class_index
    ranks = np.sort(probabilities).searchsorted(probabilities)
    positives = predictions.sum_weights(ranks, is_positive)
    negatives = predictions.sum_weights(ranks, ~is_positive)
    terms = positives / positives.sum() * (negatives.cumsum() - negatives / 2)
    area: np.float64 = terms[positives > 0].sum() / negatives.sum()
    return area


def _compute_log_loss(predictions: Predictions) -> float:
    targets = predictions.test_data.targets
    probabilities = predictions.outputs[np.arange(len(targets)), targets]
    return predictions.compute_mean(-np.log(probabilities.clip(_EPSILON, 1 - _EPSILON)))


def _compute_mse(predictions: Predictions) -> float:
    return predictions.compute_mean((predictions.outputs - predictions.test_data.targets) ** 2)


def _compute_rmse(predictions: Predictions) -> float:
    return float(np.sqrt(_compute_mse(predictions)))


def _compute_mae(predictions: Predictions) -> float:
    return predictions.compute_mean(np.abs(predictions.outputs - predictions.test_data.targets))


def _compute_r2(predictions: Predictions) -> float:
    targets = predictions.test_data.targets
    variance = predictions.compute_mean((targets - predictions.compute_mean(targets)) ** 2)
    if variance == 0 or np.ptp(targets) == 0:  # rounding can give equal targets a variance
        return np.nan
    return 1 - _compute_mse(predictions) / variance


BUILT_IN_METRICS = {
    "accuracy": Metric(_compute_accuracy, higher_is_better=True, task="classification"),
    "balanced_accuracy": Metric(
        _compute_balanced_accuracy, higher_is_better=True, task="classification"
    ),
    "auc": Metric(_compute_auc, higher_is_better=True, task="classification"),
    "log_loss": Metric(_compute_log_loss, higher_is_better=False, task="classification"),
    "rmse": Metric(_compute_rmse, higher_is_better=False, task="regression"),
    "mse": Metric(_compute_mse, higher_is_better=False, task="regression"),
    "mae": Metric(_compute_mae, higher_is_better=False, task="regression"),
    "r2": Metric(_compute_r2, higher_is_better=True, task="regression"),
}
