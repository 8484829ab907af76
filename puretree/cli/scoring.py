"""The accuracy or the error of a tree's predictions, as text."""

from collections.abc import Callable

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from ..data import Dataset
from ..io.readers import NO_CLASS
from ..prediction.predict import predict_class_indices, predict_values
from ..preprocessing.folds import (
    count_observations,
    split_into_folds,
)
from ..schema import Schema
from ..tree import Tree


def predict_targets(tree: Tree, values: Floats) -> Array:
    """The predictions for encoded rows, encoded as targets are: numbers or class indices."""
    if tree.schema.classes is None:
        return predict_values(tree, values)
    return predict_class_indices(tree, values)


def format_score(
    predictions: Array, targets: Array, schema: Schema, counts: Ints | None = None
) -> str:
    """The score over the rows with a target, each counted ``counts`` times or once.

    A class that is not in ``schema`` counts as misclassified.
    """
    has_target = ~np.isnan(targets) if schema.classes is None else targets != NO_CLASS
    errors = (predictions - targets)[has_target]
    counts = np.ones(len(errors), np.int64) if counts is None else counts[has_target]
    row_count = int(counts.sum())
    if row_count == 0:
        return "no row has a target"
    if schema.classes is None:
        error = np.sqrt(np.average(errors**2, weights=counts / row_count))
        return f"root mean squared error {error:.6g} ({row_count:,} rows)"
    correct_count = int(counts[errors == 0].sum())
    return f"accuracy {correct_count / row_count:.4f} ({correct_count:,} of {row_count:,} rows)"


def format_training_score(tree: Tree, data: Dataset) -> str:
    predictions = predict_targets(tree, data.values)
    return format_score(predictions, data.targets, data.schema, count_observations(data))


def format_cross_validation_score(
    grow_tree: Callable[[Dataset], Tree], data: Dataset, fold_count: int
) -> str:
    """The score when each row is predicted by the tree that the other folds grow."""
    data, row_folds = split_into_folds(data, fold_count, seed=0)
    predictions = np.empty_like(data.targets)
    for fold in range(fold_count):
        is_test = row_folds == fold
        tree = grow_tree(data.take(~is_test))
        predictions[is_test] = predict_targets(tree, data.values[is_test])
    return format_score(predictions, data.targets, data.schema, count_observations(data))
