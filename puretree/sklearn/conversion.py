"""Converting a fitted scikit-learn tree to a ``Tree``."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from .._utils.arrays import Floats
from .._utils.extras import import_optional
from .._utils.numerics import TOLERANCE
from ..criteria import CATALOGUE
from ..criteria.leaf_values import Loss
from ..errors import Argument, InputError, InputTypeError
from ..nodes import Leaf, Node, make_fork
from ..prediction.visits import iter_visits
from ..preprocessing import encode_table
from ..preprocessing.labels import convert_to_label, is_missing
from ..preprocessing.tables import check_distinct_names, convert_to_list, make_default_names
from ..schema import Column, Label, Schema
from ..storage.arrays import THRESHOLD
from ..tree import SearchSettings, Tree
from .ensembles import check_standalone, get_feature_indices, has_categorical_features, is_ensemble
from .split_conversion import convert_splits

_IMPURITY_NAMES = {"log_loss": "entropy", "squared_error": "variance", "friedman_mse": "variance"}
_MODEL = Argument("model")


def from_sklearn(
    model: Any, *, forest: Any = None, names: Iterable[str] | None = None, X: Any = None
) -> Tree:
    """Convert a fitted scikit-learn tree to a ``Tree`` in which every row reaches the same leaf.

    scikit-learn rounds a value to float32 before it compares, so each threshold becomes the
    largest float64 that goes left there.

    Args:
        model: A single tree, such as a ``DecisionTreeClassifier`` or ``DecisionTreeRegressor``.
        forest: The forest, bagging or boosting ensemble of which ``model`` is a member. A member
            holds only codes, so the classes, columns and levels are taken from the ensemble.
        names: The column names. By default they are those of the frame that the model was fitted
            on, or else ``x0``, ``x1``, ...
        X: The training rows. With them, thresholds print with only the digits that those need.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = DecisionTreeClassifier().fit([[1], [2]], ["no", "yes"])
        >>> pt.from_sklearn(model, names=["dose"]).root.split
        Threshold(column='dose', threshold=1.5000000596046448, missing=1)
    """
    _check_model(model)
    if forest is None:
        check_standalone(model)
    feature_indices = get_feature_indices(model, forest)
    column_names = _get_column_names(model if forest is None else forest, names)
    levels = dict(zip(feature_indices, _get_levels(model, forest), strict=True))
    columns = tuple(Column(name, levels.get(index)) for index, name in enumerate(column_names))
    schema = Schema(columns, _get_classes(model, forest))

    impurity_name = _get_impurity_name(model)
    loss_name: Loss = "absolute_error" if impurity_name == "absolute_error" else "squared_error"
    criterion = impurity_name if impurity_name in CATALOGUE else None
    tree = Tree(
        _convert_nodes(model, [columns[index] for index in feature_indices], impurity_name),
        schema,
        impurity_name=impurity_name,
        loss_name=loss_name,
        settings=SearchSettings(criterion, min_leaf=_compute_min_leaf(model)),
    )
    return tree if X is None else _add_margins(tree, encode_table(X, schema))


def _check_model(model: Any) -> None:
    type_name = type(model).__name__
    if is_ensemble(model):
        raise InputTypeError(
            (_MODEL, f" is a {type_name}, but must be a single tree."),
            "Pass a member and the ensemble: pt.from_sklearn(model.estimators_[0], forest=model).",
        )
    if not isinstance(model, import_optional("sklearn.tree").BaseDecisionTree):
        raise InputTypeError(
            (_MODEL, f" is a {type_name}, but must be a scikit-learn tree."),
            "Pass a DecisionTreeClassifier, for example, or the last step of a pipeline. The Tree "
            "of a puretree estimator is its attribute tree_.",
        )
    if not hasattr(model, "tree_"):
        raise InputError((_MODEL, " is not fitted."), "Call model.fit(X, y) first.")
    if model.n_outputs_ != 1:
        problem = f" has {model.n_outputs_} targets, but must have 1."
        raise InputError((_MODEL, problem), "Fit a tree to each target.")


def _get_column_names(estimator: Any, names: Iterable[str] | None) -> tuple[str, ...]:
    column_count = estimator.n_features_in_
    if names is None:
        return check_distinct_names(
            getattr(estimator, "feature_names_in_", make_default_names(column_count))
        )
    column_names = check_distinct_names(convert_to_list(names))
    if len(column_names) != column_count:
        problem = f" has {len(column_names)} names, but the model has {column_count} columns."
        raise InputError((Argument("names"), problem))
    return column_names


def _get_levels(model: Any, forest: Any) -> list[tuple[Label, ...] | None]:
    """The levels of each column of ``model``, which are private attributes in scikit-learn."""
    if not has_categorical_features(model):
        return [None] * model.n_features_in_
    encoder = model._categorical_encoder or forest._categorical_encoder
    categories = iter(encoder.categories_)  # an item for each categorical column
    return [
        None if level_count < 0 else _convert_levels(next(categories)[:level_count])
        for level_count in model._categorical_counts
    ]


def _convert_levels(categories: Any) -> tuple[Label, ...]:
    if any(map(is_missing, categories)):
        raise InputError(
            (_MODEL, " has None as a category, which puretree would read as a missing value."),
            "Replace None by NaN or by a string, and fit again.",
        )
    return tuple(map(convert_to_label, categories))


def _get_classes(model: Any, forest: Any) -> tuple[Label, ...] | None:
    if not hasattr(model, "classes_"):
        return None
    labels = model.classes_ if forest is None else forest.classes_
    if len(labels) > len(model.classes_):  # bagging drew a sample without some class
        labels = labels[model.classes_]
    return tuple(map(convert_to_label, labels))


def _get_impurity_name(model: Any) -> str:
    if not isinstance(model.criterion, str):
        return "impurity"
    return _IMPURITY_NAMES.get(model.criterion, model.criterion)


def _compute_min_leaf(model: Any) -> float | None:
    """The model's limits on a leaf as one weight. A row count is one only if all weights are 1."""
    row_counts = model.tree_.n_node_samples
    weights = model.tree_.weighted_n_node_samples
    min_row_count = model.min_samples_leaf
    if min_row_count < 1:  # a fraction of the rows
        min_row_count = math.ceil(min_row_count * row_counts[0])
    min_weight = model.min_weight_fraction_leaf * weights[0]
    if min_row_count > 1 and np.array_equal(row_counts, weights):
        min_weight = max(min_weight, min_row_count)
    return float(min_weight) or None


def _convert_nodes(model: Any, columns: Sequence[Column], impurity_name: str) -> Node:
    """The root of the converted nodes. ``columns`` are those that ``model`` was fitted on."""
    nodes: list[Node] = list(_convert_to_leaves(model, impurity_name))
    left_indices = model.tree_.children_left.tolist()
    right_indices = model.tree_.children_right.tolist()
    # A child has a higher index than its parent.
    for index, split in reversed(convert_splits(model.tree_, columns).items()):
        children = nodes[left_indices[index]], nodes[right_indices[index]]
        nodes[index] = make_fork(nodes[index], split, children)
    return nodes[0]


def _convert_to_leaves(model: Any, impurity_name: str) -> Iterable[Leaf]:
    """The statistics of every node, each as a leaf."""
    sklearn_tree = model.tree_
    weights = sklearn_tree.weighted_n_node_samples.tolist()
    impurities = np.maximum(sklearn_tree.impurity, 0.0).tolist()  # cancellation makes some negative
    if hasattr(model, "classes_"):
        class_counts = map(tuple, _compute_class_counts(sklearn_tree).tolist())
        return map(Leaf, weights, class_counts, impurities)
    values = sklearn_tree.value[:, 0, 0].tolist()
    statistics = zip(weights, values, impurities, strict=True)
    if impurity_name == "absolute_error":
        return (
            Leaf(weight, median, impurity, prediction=median, loss=impurity)
            for weight, median, impurity in statistics
        )
    is_variance = impurity_name == "variance"
    return (
        Leaf(weight, mean, impurity, variance=impurity if is_variance else 0.0)
        for weight, mean, impurity in statistics
    )


def _compute_class_counts(sklearn_tree: Any) -> Floats:
    counts: Floats = sklearn_tree.value[:, 0] * sklearn_tree.weighted_n_node_samples[:, None]
    # scikit-learn stores probabilities, and 49 / 50 * 50 need not be 49.
    rounded = np.rint(counts)
    return np.where(np.abs(counts - rounded) <= TOLERANCE * rounded, rounded, counts)


def _add_margins(tree: Tree, values: Floats) -> Tree:
    """The tree with each threshold's distance to the nearest of the encoded rows in its node."""
    arrays = tree.arrays
    margins = np.full(arrays.node_count, np.nan)
    for rows, nodes, _ in iter_visits(tree, values):
        with np.errstate(invalid="ignore"):
            distances = np.abs(values[rows, arrays.column[nodes]] - arrays.threshold[nodes])
            np.fmin.at(margins, nodes, distances)
    has_margin = arrays.is_fork & (arrays.split_kind == THRESHOLD) & np.isfinite(arrays.threshold)
    margins = np.where(has_margin, np.nan_to_num(margins), arrays.margin)
    return tree.replace_arrays(evolve(arrays, margin=margins))
