"""``TreeClassifier`` and ``TreeRegressor``."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

import numpy as np
from attrs import evolve
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets

from .._utils.arrays import Array, Floats, Ints
from .._utils.numerics import find_first_max
from .._utils.validation import check_number, is_number
from ..algorithms.registry import (
    ALGORITHMS,
    CART,
    GROW,
    ID3,
    check_options,
    find_algorithm,
    get_algorithm,
)
from ..criteria import named
from ..criteria.base import Criterion, Gain
from ..criteria.decorators import convert_to_score
from ..data import Dataset
from ..inspection.importance import importances
from ..prediction.predict import apply, encode_features, predict_class_indices, predict_values
from ..preprocessing import dataset
from ..preprocessing.columns import convert_to_vector
from ..preprocessing.labels import match_labels
from ..preprocessing.tables import get_target_name, make_default_names
from ..preprocessing.vectors import cast_to_categorical
from ..schema import Label, Task
from ..tree import Tree, depth
from .validation import (
    check_feature_count,
    get_ordered_categories,
    has_feature_names,
    is_positional_frame,
    translate_errors,
    validate_target,
)
from .weights import (
    RowWeights,
    check_limit_has_effect,
    combine_weights,
    is_fractional_limit,
    validate_sample_weight,
)

# An estimator passes those of its parameters to the algorithm whose names are here.
_ALGORITHM_OPTION_NAMES = {name for algorithm in ALGORITHMS.values() for name in algorithm.defaults}
_MAX_SEED = 2**31 - 1


@dataclass(eq=False, repr=False)  # generates the explicit __init__ that scikit-learn inspects
class _TreeEstimator(BaseEstimator):  # type: ignore[misc]
    """The base class of the classifier and the regressor."""

    criterion: Any = None
    _: KW_ONLY
    algorithm: str | Callable[..., Tree] = "cart"
    branching: str | None = None
    missing: str | None = None
    max_depth: int | None = None
    min_split: float | None = None
    min_leaf: float | None = None
    min_weight_fraction_leaf: float | None = None
    min_score: float | None = None
    ties: str | int | None = None
    alpha: float | str | None = None
    cost: str | None = None
    nominal: Any = None
    n_jobs: int | None = None
    random_state: Any = None

    @property
    def feature_importances_(self) -> Floats:
        """Each column's fraction of the total impurity decrease, as in ``pt.importances``."""
        return np.array(list(importances(self._get_fitted_tree()).values()))

    def apply(self, X: Any) -> Ints:
        """The index of each row's leaf, as in ``pt.apply``."""
        tree = self._get_fitted_tree()
        with translate_errors(X, len(tree.schema.columns), self):
            return apply(tree, self._align_columns(X))

    def get_depth(self) -> int:
        """The number of splits on the longest path."""
        return depth(self._get_fitted_tree())

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return int(np.count_nonzero(self._get_fitted_tree().arrays.child_count == 0))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _get_fitted_tree(self) -> Tree:
        if not hasattr(self, "tree_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")
        return self.tree_

    def _predict_with(self, predict_encoded: Callable[[Tree, Array], Array], X: Any) -> Array:
        tree = self._get_fitted_tree()
        with translate_errors(X, len(tree.schema.columns), self):
            return predict_encoded(tree, encode_features(tree, self._align_columns(X)))

    def _align_columns(self, X: Any) -> Any:
        """``X``, with the tree's column names if it is a frame that matches by position."""
        if not is_positional_frame(X):
            return X
        names = self.tree_.schema.names
        check_feature_count(X, len(names), self)
        return X.set_axis(list(names), axis="columns")

    def _make_dataset(
        self,
        X: Any,
        y: Array,
        weights: RowWeights | None,
        *,
        target_name: str,
        task: Task,
        classes: Sequence[Label] | None = None,
    ) -> Dataset:
        with translate_errors(X, None, self):
            data = dataset(
                X,
                y,
                weights=None if weights is None else weights.original,
                weight_kind="importance",
                names=make_default_names(X.shape[1]) if is_positional_frame(X) else None,
                nominal=self.nominal,
                task=task,
                classes=classes,
            )
        if target_name == data.schema.target:
            return data
        return evolve(data, schema=evolve(data.schema, target=target_name))

    def _fit_tree(self, X: Any, data: Dataset, weights: RowWeights | None) -> None:
        """Grow a tree on ``data``, which encodes ``X``, and set the common fitted attributes."""
        algorithm = self.algorithm
        grow_tree = algorithm if callable(algorithm) else get_algorithm(algorithm).function
        criterion = named(self.criterion) if isinstance(self.criterion, str) else self.criterion
        options = self._get_algorithm_options()
        limits = self._validate_fractional_limits(data)
        if weights is not None and self._depends_on_weight_scale(criterion):
            data = evolve(data, weights=weights.scaled[weights.original > 0])
            options |= {name: weights.scale_limit(limit) for name, limit in limits.items()}
        if self.min_weight_fraction_leaf is not None:
            options["min_leaf"] = self._compute_min_leaf(options.get("min_leaf", 0), data)
        if self.ties is None and self.random_state is not None:
            options["ties"] = _convert_to_seed(self.random_state)

        arguments = (data,) if criterion is None else (data, criterion)
        self.tree_: Tree = grow_tree(*arguments, **options)
        self.n_features_in_ = len(data.schema.columns)
        if has_feature_names(X):
            self.feature_names_in_ = np.array(data.schema.names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _get_algorithm_options(self) -> dict[str, Any]:
        """The options that are not ``None``. For the others the algorithm has defaults."""
        options = {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if field.name in _ALGORITHM_OPTION_NAMES and getattr(self, field.name) is not None
        }
        if algorithm := find_algorithm(self.algorithm):
            check_options(algorithm, options)
        return options

    def _depends_on_weight_scale(self, criterion: Criterion | None) -> bool:
        """Whether a common factor on the weights could change a split."""
        if self.algorithm not in (CART.name, ID3.name):
            return True
        if self.min_split is not None or self.min_leaf is not None:
            return True
        if criterion is None:
            return False
        score = convert_to_score(criterion)
        return not (isinstance(score, Gain) and score.impurity.of in ("shares", "moments"))

    def _validate_fractional_limits(self, data: Dataset) -> dict[str, Any]:
        """``min_split`` and ``min_leaf`` where they are below 1, and so are not row counts."""
        limits: dict[str, Any] = {"min_split": self.min_split, "min_leaf": self.min_leaf}
        limits = {name: limit for name, limit in limits.items() if is_fractional_limit(limit)}
        if limits and not self._has_fractional_instances(data):
            for name, limit in limits.items():
                check_limit_has_effect(name, limit, data)
        return limits

    def _has_fractional_instances(self, data: Dataset) -> bool:
        """Whether a node may hold a fraction of a row, and so weigh less than any row."""
        algorithm = find_algorithm(self.algorithm) or GROW
        missing = self.missing or algorithm.defaults["missing"]
        return missing == "fractional" and bool(np.isnan(data.values).any())

    def _compute_min_leaf(self, min_leaf: Any, data: Dataset) -> Any:
        """The larger of ``min_leaf`` and the weight that ``min_weight_fraction_leaf`` implies."""
        fraction = check_number("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        if not is_number(min_leaf) or min_leaf < 0:
            return min_leaf  # for the algorithm to reject
        return max(min_leaf, fraction * data.weight)


def _convert_to_seed(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(_MAX_SEED))


@dataclass(eq=False, repr=False, kw_only=True)
class TreeClassifier(ClassifierMixin, _TreeEstimator):  # type: ignore[misc]
    """A classification tree with any criterion.

    A parameter that is ``None`` takes the default of the algorithm.

    Args:
        criterion: A criterion, a function, or a name such as ``"tsallis:1.5"``.
        algorithm: ``"cart"``, ``"c45"``, ``"id3"``, or a function like ``pt.grow``.
        branching: How a nominal column is split, as in ``pt.grow``.
        missing: How rows with a missing value are routed, as in ``pt.grow``.
        max_depth: The maximum depth.
        min_split: The minimum weight of a node that is split.
        min_leaf: The minimum weight of a child, as in ``pt.grow``.
        min_weight_fraction_leaf: ``min_leaf`` as a fraction of the total weight. If both are
            given, the larger applies.
        min_score: The score that a split must exceed.
        ties: Which of several best splits is chosen: ``"first"``, ``"last"`` or an integer seed.
        alpha: The complexity parameter of ``pt.cart``, or ``"cv"``.
        cost: The risk measure of ``pt.cart``.
        nominal: Numeric columns to treat as categorical, as in ``pt.dataset``.
        n_jobs: The number of threads.
        random_state: The seed for breaking ties, unless ``ties`` is given.
        prune: Whether ``pt.c45`` prunes.
        confidence: The confidence factor of ``pt.c45``.
        class_weight: A mapping from classes to weights, or ``"balanced"``.

    Attributes:
        tree_ (Tree): The fitted tree.
        classes_ (numpy.ndarray): The sorted class labels.
        n_classes_ (int): The number of classes.
        n_features_in_ (int): The number of columns.
        feature_names_in_ (numpy.ndarray): The column names, if ``X`` had any.

    Examples:
        >>> from puretree.sklearn import TreeClassifier
        >>> model = TreeClassifier("entropy")
        >>> model = model.fit([["red"], ["blue"], ["red"]], ["stop", "go", "stop"])
        >>> model.predict([["blue"]]).tolist()
        ['go']
    """

    prune: bool | None = None
    confidence: float | None = None
    class_weight: Any = None

    # The index in ``tree_.classes`` of each of ``classes_``, or None if the two are equal.
    _class_indices = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree.

        Args:
            X: Any table that ``pt.dataset`` takes.
            y: The class labels. If it is an ordered categorical, the criterion and ``tree_`` have
                its categories in their declared order. ``classes_`` is always the sorted labels
                that occur.
            sample_weight: The weight of each row. An integer acts as that many copies of the row.
        """
        labels = validate_target(y, self)
        if labels.dtype.kind == "f" and (labels != np.rint(labels)).any():
            check_classification_targets(labels)  # raises for a continuous target
        weights = combine_weights(
            validate_sample_weight(sample_weight, len(labels)),
            None if self.class_weight is None else compute_sample_weight(self.class_weight, labels),
        )
        categories = get_ordered_categories(y)
        # A class whose rows all weigh 0 keeps its column of probabilities, which bagging needs.
        has_zero_weights = weights is not None and not weights.original.all()
        observed_classes = None
        if categories is not None or has_zero_weights:
            observed_classes = cast_to_categorical(convert_to_vector(labels, "y"), "y").labels
        data = self._make_dataset(
            X,
            labels,
            weights,
            target_name=get_target_name(y),
            task="classification",
            classes=categories or observed_classes,
        )
        self._fit_tree(X, data, weights)

        tree_classes = self.tree_.classes
        classes = tuple(observed_classes or tree_classes)
        self._class_indices = (
            None if classes == tree_classes else match_labels(classes, tree_classes)
        )
        self.classes_ = np.array(classes, labels.dtype)
        self.n_classes_ = len(self.classes_)
        return self

    def predict(self, X: Any) -> Array:
        """The most probable class of each row; on a tie, the first in ``classes_``."""
        if self._class_indices is None:
            indices = self._predict_with(predict_class_indices, X)
        else:
            indices = find_first_max(self.predict_proba(X))
        return self.classes_.take(indices)

    def predict_proba(self, X: Any) -> Floats:
        """The class probabilities of each row, in the order of ``classes_``."""
        probabilities = self._predict_with(predict_values, X)
        if self._class_indices is None:
            return probabilities
        return probabilities.take(self._class_indices, axis=1)

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithms of ``predict_proba``; ``-inf`` for a probability of 0."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))


class TreeRegressor(RegressorMixin, _TreeEstimator):  # type: ignore[misc]
    """A regression tree with any criterion.

    It has the parameters of ``TreeClassifier`` except ``prune``, ``confidence`` and
    ``class_weight``, and its fitted attributes except ``classes_`` and ``n_classes_``.

    Examples:
        >>> from puretree.sklearn import TreeRegressor
        >>> TreeRegressor("poisson", max_depth=1).fit([[1], [2], [3]], [0, 2, 30]).predict([[1.5]])
        array([1.])
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree.

        Args:
            X: Any table that ``pt.dataset`` takes.
            y: The numeric targets.
            sample_weight: The weight of each row. An integer acts as that many copies of the row.
        """
        targets = validate_target(y, self)
        weights = combine_weights(validate_sample_weight(sample_weight, len(targets)), None)
        data = self._make_dataset(
            X, targets, weights, target_name=get_target_name(y), task="regression"
        )
        self._fit_tree(X, data, weights)
        return self

    def predict(self, X: Any) -> Floats:
        """The prediction of each row's leaf: its mean, or the criterion's leaf value."""
        return self._predict_with(predict_values, X)
