"""Calling a scorer, or a function of true and predicted targets, on a test fold."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import field, frozen

from ..._utils.arrays import Array
from ...data import Dataset
from ...errors import InputTypeError
from ...preprocessing.folds import count_observations
from ...schema import Label
from ..callables import accepts_keyword, get_parameters, unwrap_partial
from .base import Predictions

# Few metrics are guaranteed to treat a weight as a count, so a small fold's rows are repeated.
_MAX_REPEATED_ROWS = 100_000


@frozen
class MetricAdapter:
    """Calls ``function(estimator, X, y)`` if ``is_scorer``, and else ``function(y, response)``.

    The response is the class probabilities if ``takes_probabilities``, or else the predictions.
    """

    function: Callable[..., Any]
    takes_probabilities: bool = field(kw_only=True)
    is_scorer: bool = field(default=False, kw_only=True)

    def __call__(self, predictions: Predictions) -> float:
        data = predictions.test_data
        rows, keywords = self._apply_weights(data)
        labels = None if data.classes is None else self._get_labels(data.classes)
        y_true = data.targets[rows] if labels is None else labels[data.targets[rows]]
        if self.is_scorer:
            estimator = _make_estimator(predictions, labels)
            return float(self.function(estimator, data.values[rows], y_true, **keywords))
        response = self._compute_response(predictions, labels)
        return float(self.function(y_true, response[rows], **keywords))

    def find_positive_class(self, classes: tuple[Label, ...]) -> Label | None:
        """The class that the metric treats as positive, or ``None`` if it is symmetric."""
        function, keywords = unwrap_metric(self.function)
        defaults = {name: item.default for name, item in get_parameters(function).items()}
        arguments = defaults | keywords
        is_binary = len(classes) == 2
        if not self._is_asymmetric(function, arguments, is_binary):
            return None
        labels: list[Any] = self._get_labels(classes).tolist()
        positive_label = arguments.get("pos_label")
        if positive_label in labels:
            return classes[labels.index(positive_label)]
        if is_binary and positive_label is None:
            return classes[labels.index(max(labels))]
        return None

    def _is_asymmetric(
        self, function: Callable[..., Any], arguments: dict[str, Any], is_binary: bool
    ) -> bool:
        if "pos_label" in arguments:
            if self.takes_probabilities:
                return is_binary
            return bool(arguments.get("average", "binary") == "binary")
        if is_from_sklearn(function):
            return function.__name__.endswith("likelihood_ratio")
        return self.takes_probabilities

    def _get_labels(self, classes: tuple[Label, ...]) -> Array:
        """The label that the metric receives for each class.

        scikit-learn's classification metrics default to 1 as the positive of two classes. If
        neither is 1, the later in sorted order becomes it, as in its area under the ROC curve.
        """
        function, keywords = unwrap_metric(self.function)
        labels = np.array(classes)
        if len(classes) != 2 or 1 in classes or not is_from_sklearn(function):
            return labels
        specifies_labels = any(keywords.get(name) is not None for name in ("pos_label", "labels"))
        is_regression_metric = function.__module__.endswith("regression")
        return labels if specifies_labels or is_regression_metric else np.argsort(labels)

    def _compute_response(self, predictions: Predictions, labels: Array | None) -> Array:
        classes = predictions.test_data.classes
        if classes is None or labels is None:
            return predictions.outputs
        if not self.takes_probabilities:
            return labels.take(predictions.predicted_targets)
        label_order = np.argsort(labels)
        if len(classes) != 2:
            return predictions.outputs[:, label_order]
        positive_class = self.find_positive_class(classes)
        class_index = label_order[-1] if positive_class is None else classes.index(positive_class)
        return predictions.outputs[:, class_index]

    def _apply_weights(self, data: Dataset) -> tuple[Array, dict[str, Any]]:
        """The indices of the rows to pass, and the keywords that carry their weights."""
        rows = np.arange(len(data))
        if (data.weights == 1).all():
            return rows, {}
        function, _ = unwrap_metric(self.function)
        takes_weights = accepts_keyword(function, "sample_weight")
        is_small = data.weight <= _MAX_REPEATED_ROWS
        if data.weight_kind == "frequency" and (is_small or not takes_weights):
            return rows.repeat(count_observations(data)), {}
        if takes_weights:
            return rows, {"sample_weight": data.weights.copy()}
        if np.ptp(data.weights) > 0:
            raise InputTypeError(
                "The rows have unequal weights, but the metric takes no weights.",
                "Add the parameter sample_weight=None to its function.",
            )
        return rows, {}


def is_sklearn_scorer(metric: object) -> bool:
    """Whether ``make_scorer`` made it. The class and its attributes have no public names."""
    return hasattr(metric, "_score_func")


def is_probability_scorer(scorer: object) -> bool:
    return "predict_proba" in getattr(scorer, "_response_method", ())


def is_from_sklearn(function: object) -> bool:
    # __module__ is unreliable, as functools.wraps copies it to a user's wrapper.
    module_name: str = getattr(function, "__globals__", {}).get("__name__", "")
    return module_name.startswith("sklearn.")


def unwrap_metric(metric: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    """The function inside a scikit-learn scorer or a partial, and the keywords that it is given."""
    if not is_sklearn_scorer(metric):
        return unwrap_partial(metric)
    function, keywords = unwrap_partial(metric._score_func)
    return function, keywords | metric._kwargs


def _make_estimator(predictions: Predictions, labels: Array | None) -> Any:
    from .estimators import FittedClassifier, FittedRegressor  # which import scikit-learn

    assert predictions.tree is not None
    schema = predictions.test_data.schema
    if labels is None:
        return FittedRegressor(predictions.tree, schema)
    return FittedClassifier(predictions.tree, schema, labels)
