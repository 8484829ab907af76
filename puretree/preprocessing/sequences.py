"""Conversion of a NumPy array or a sequence of Python objects to a vector."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._utils.arrays import Array
from ..errors import InputError, InputTypeError
from .labels import get_value_kind, is_missing
from .vectors import (
    CategoricalVector,
    DisplayName,
    NumericVector,
    Vector,
    convert_numbers,
    convert_time_array,
    drop_missing_labels,
    factorize_values,
    insert_missing_rows,
)

_NONE_TYPE = type(None)
_NUMPY_COMPATIBLE_TYPES = {bool, int, np.bool_, np.int32, np.int64, np.float32, np.float64}
_SEQUENCE_TYPES = {list, tuple, np.ndarray}


def convert_array(array: Array, display_name: DisplayName) -> Vector:
    if array.ndim != 1:
        if array.shape[1:] != (1,):
            problem = f" must have one value for each row; got shape {array.shape}."
            raise InputError((display_name, problem))
        array = array.A1 if type(array) is np.matrix else array.reshape(-1)
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        missing = np.ma.getmaskarray(array)
        unmasked = convert_array(np.asarray(array)[~missing], display_name)
        return insert_missing_rows(unmasked, missing)
    array = np.asarray(array)
    match array.dtype.kind:
        case "f" | "i" | "u":
            return NumericVector(array.astype(np.float64, copy=False), array)
        case "b":
            return CategoricalVector(array.astype(np.int64), [False, True]).drop_unused_labels()
        case "M" | "m":
            return convert_time_array(array)
        case "U":
            return factorize_values(array.tolist())
    return convert_objects(array.tolist(), display_name)


def convert_objects(values: Sequence[Any], display_name: DisplayName) -> Vector:
    types = set(map(type, values))
    if types == {str}:
        return factorize_values(values)
    if types - {_NONE_TYPE} == {float}:
        return convert_array(np.array(values, np.float64), display_name)
    if len(types) == 1 and types <= _NUMPY_COMPATIBLE_TYPES:
        array = np.array(values)
        if types != {int} or array.dtype.kind == "i":  # NumPy may round integers beyond int64
            return convert_array(array, display_name)
    if int in types and types <= {int, float, _NONE_TYPE}:
        return convert_numbers(values, display_name)
    if types and types <= _SEQUENCE_TYPES and all(np.size(value) == 1 for value in values):
        scalars = [np.array(value, object).item() for value in values]  # from shape (rows, 1)
        return convert_objects(scalars, display_name)
    if {"booleans", "numbers"} <= set(map(get_value_kind, types)):
        _reject_numbers_among_booleans(values, display_name)
    try:
        return drop_missing_labels(factorize_values(values))
    except TypeError as error:
        problem = f" must hold scalar values, such as numbers or text ({error})."
        raise InputTypeError((display_name, problem)) from None


def _reject_numbers_among_booleans(values: Sequence[Any], display_name: DisplayName) -> None:
    """``True`` and 1 would become one label. NaN is allowed, as a missing boolean."""
    for value in values:
        if get_value_kind(type(value)) == "numbers" and not is_missing(value):
            problem = display_name, f" mixes booleans and numbers ({value!r})."
            raise InputError(problem, "Convert it to one type.")
