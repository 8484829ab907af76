"""Validation of ``X`` and ``y`` by scikit-learn's conventions.

scikit-learn's own validation takes longer than growing a small tree, so it runs only on unusual
input and after an error. ``check_estimator`` matches the wording of several messages here.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d

from .._utils.arrays import Array
from ..errors import Argument, InputError, InputTypeError
from ..preprocessing.columns import convert_to_vector, is_frame_like
from ..preprocessing.tables import convert_to_table
from ..preprocessing.vectors import CategoricalVector

_X = Argument("X")
_Y = Argument("y")


def validate_target(y: Any, estimator: object) -> Array:
    """``y`` as a vector without missing, infinite or complex values."""
    if y is None:
        name = type(estimator).__name__
        raise InputError((f"{name} requires ", _Y, " to be passed, but the target y is None."))
    is_vector = type(y) is np.ndarray and y.ndim == 1
    vector: Array = y if is_vector else column_or_1d(y, warn=True)
    if is_vector and vector.dtype.kind in "biuU":  # these types have no invalid values
        return vector
    if vector.dtype.kind == "c":
        raise InputError(("Complex data not supported: ", _Y, " must hold real numbers or labels."))
    # Converting a list of strings to an array turns NaN into "nan".
    if convert_to_vector(y if isinstance(y, list) else vector, "y").missing.any():
        problem = "Input ", _Y, " contains NaN or another missing value."
        raise InputError(problem, "Drop those rows.")
    if vector.dtype.kind == "f" and np.isinf(vector).any():
        raise InputError(("Input ", _Y, " contains infinity."), "Drop those rows.")
    return vector


def get_ordered_categories(y: Any) -> list[Any] | None:
    """The categories of an ordered pandas or Arrow categorical or a Polars Enum, if any."""
    if not is_frame_like(y):
        return None
    column = convert_to_table(y).columns[0] if len(getattr(y, "shape", ())) == 2 else y
    dtype = getattr(column, "dtype", getattr(column, "type", None))
    is_ordered = getattr(dtype, "ordered", type(dtype).__name__ == "Enum")
    if not is_ordered:
        return None
    field = convert_to_vector(column, "y")
    return list(field.labels) if isinstance(field, CategoricalVector) else None


def has_feature_names(X: Any) -> bool:
    """Whether the columns have names. In scikit-learn only strings are names."""
    if hasattr(X, "iloc"):
        return all(isinstance(label, str) for label in X.columns)
    return isinstance(X, Mapping) or is_frame_like(X)


def is_positional_frame(X: Any) -> bool:
    """Whether ``X`` is a pandas frame without string labels, whose columns match by position."""
    return (
        hasattr(X, "iloc")
        and X.ndim == 2
        and not any(isinstance(label, str) for label in X.columns)
    )


def check_feature_count(X: Any, expected_count: int, estimator: object) -> None:
    """Require the 2-D ``X`` to have ``expected_count`` columns."""
    if X.shape[1] != expected_count:
        problem = (
            f" has {X.shape[1]} features, but {type(estimator).__name__} is expecting "
            f"{expected_count} features as input."
        )
        raise InputError((_X, problem)) from None


@contextmanager
def translate_errors(X: Any, feature_count: int | None, estimator: object) -> Iterator[None]:
    """Replace an error by scikit-learn's, if the shape or dtype of the array ``X`` caused it."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if not isinstance(X, np.ndarray) or X.dtype.names:
            raise
        check_array(X, dtype=None, ensure_all_finite=False, estimator=estimator, input_name="X")
        if feature_count is not None:
            check_feature_count(X, feature_count, estimator)
        if isinstance(error, TypeError) and X.dtype == object:
            problem = error.problem if isinstance(error, InputError) else str(error)
            remedy = "Each cell of the ", _X, " argument must be a string, a date or a number."
            raise InputTypeError(problem, remedy) from None
        raise
