"""Conversion of a list, an array or a series to a vector."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from ..errors import InputTypeError, format_value
from .sequences import convert_array, convert_objects
from .vectors import (
    CategoricalVector,
    DisplayName,
    NumericVector,
    Vector,
)

_FRAME_METHODS = ("to_numpy", "to_pandas", "collect", "__arrow_c_stream__")


def format_column_name(name: str) -> str:
    return f"column {name!r}"


def is_frame_like(value: Any) -> bool:
    """Whether ``value`` may be a data frame or a series. No frame library is imported."""
    return any(hasattr(type(value), method) for method in _FRAME_METHODS)


def convert_to_vector(column: Any, display_name: DisplayName) -> Vector:
    """Convert any supported ``column``. The result may share memory with it.

    Python objects other than ``int`` and ``float`` give a categorical vector, whose final type
    ``infer_type`` or a cast decides.
    """
    if isinstance(column, np.ndarray):
        return convert_array(column, display_name)
    if isinstance(column, NumericVector | CategoricalVector):
        return column
    if isinstance(column, list | tuple):
        return convert_objects(column, display_name)
    if is_frame_like(column):
        from .frames import convert_series  # importing Narwhals is slow

        return convert_series(column, display_name)
    if isinstance(column, str | bytes | Mapping | Set) or not isinstance(column, Iterable):
        problem = f" must be a sequence with a value for each row; got {format_value(column)}."
        raise InputTypeError((display_name, problem))
    return convert_objects(list(column), display_name)
