"""Trial calls of a metric function. They can refute a declaration, and never grant one."""

import math
import warnings

import numpy as np
from attrs import evolve

from ..._utils.arrays import Floats, Ints
from ...data import Dataset
from .base import Predictions
from .scorers import MetricAdapter

_SAMPLE_SIZE = 60  # rows
_PROBABILITY_TRIAL_COUNT = 4


def contradicts_direction(metric: MetricAdapter, higher_is_better: bool, data: Dataset) -> bool:
    """Whether the declared direction ranks incorrect predictions strictly above correct ones."""
    sample = _sample_rows(data)
    if data.classes is None:
        correct_outputs = sample.targets
        incorrect_outputs = sample.targets + np.ptp(sample.targets)
    else:
        rng = np.random.default_rng(0)
        correct_outputs = _sample_probabilities(sample, sample.targets, rng)
        incorrect_outputs = _sample_probabilities(sample, np.roll(sample.targets, 1), rng)
    correct_value = _evaluate_metric(metric, sample, correct_outputs)
    incorrect_value = _evaluate_metric(metric, sample, incorrect_outputs)
    if not _are_different(correct_value, incorrect_value):
        return False
    return (correct_value > incorrect_value) != higher_is_better


def depends_on_probabilities(metric: MetricAdapter, data: Dataset) -> bool:
    """Whether the value changes with the probabilities while the predicted labels stay the same."""
    if data.classes is None:
        return False
    sample = _sample_rows(data)
    rng = np.random.default_rng(0)
    predicted_targets = rng.permutation(sample.targets)
    values = [
        _evaluate_metric(metric, sample, _sample_probabilities(sample, predicted_targets, rng))
        for _ in range(_PROBABILITY_TRIAL_COUNT)
    ]
    return any(_are_different(values[0], value) for value in values[1:])


def _sample_rows(data: Dataset) -> Dataset:
    """Unweighted rows that cycle through the distinct targets, so that neighbours differ."""
    _, row_indices = np.unique(data.targets, return_index=True)
    if data.classes is None:
        row_indices = row_indices[:: math.ceil(len(row_indices) / _SAMPLE_SIZE)]
    sample = data.take(np.tile(row_indices, math.ceil(_SAMPLE_SIZE / len(row_indices))))
    return evolve(sample, weights=np.ones(len(sample)))


def _sample_probabilities(
    sample: Dataset, predicted_targets: Ints, rng: np.random.Generator
) -> Floats:
    """Random class probabilities, of which the predicted class gets more than half."""
    class_count = len(sample.classes or ())
    confidence = rng.uniform(0.51, 0.99, (len(sample), 1))
    is_predicted = predicted_targets[:, None] == np.arange(class_count)
    return np.where(is_predicted, confidence, (1 - confidence) / max(class_count - 1, 1))


def _evaluate_metric(metric: MetricAdapter, sample: Dataset, outputs: Floats) -> float:
    """The metric's value, or NaN if it raises."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return metric(Predictions(sample, outputs))
        except Exception:
            return math.nan


def _are_different(first: float, second: float) -> bool:
    return not (math.isnan(first) or math.isnan(second) or math.isclose(first, second))
