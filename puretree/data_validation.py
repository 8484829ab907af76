"""Validation of the fields of a ``Dataset``. The kernels index with them without bounds checks."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from ._utils.arrays import Array, Bools, Floats
from ._utils.limits import MAX_CLASSES, MAX_ROWS, MAX_TARGET, MAX_TOTAL_WEIGHT
from ._utils.numerics import are_integers
from ._utils.validation import check_choice
from .errors import Argument, InputError, InputTypeError, format_value
from .schema import Column, Schema

WeightKind: TypeAlias = Literal["frequency", "importance"]

_WEIGHT_KINDS = get_args(WeightKind)
_REMEDY = "pt.dataset(X, y) builds a valid Dataset from a table."
# Weights are scaled by this before they are summed, so that the sum cannot overflow. A power of
# two is exact, and this one does not make ordinary weights subnormal, which would be slow.
_WEIGHT_SCALE = 2.0**-64


def validate_fields(
    schema: Schema, values: Any, targets: Any, weights: Any, groups: Any, weight_kind: Any
) -> tuple[Any, ...]:
    """The validated fields. Each array has its documented dtype, and is a copy or immutable."""
    if defect := find_schema_defect(schema):
        raise InputError((Argument("schema"), f" is not valid: {defect}."), _REMEDY)
    check_weight_kind(weight_kind)
    values = _convert_matrix("values", values, len(schema.columns))
    row_count = len(values)
    target_dtype = np.float64 if schema.classes is None else np.int64
    targets = _convert_vector("targets", targets, target_dtype, row_count)
    weights = _convert_vector("weights", weights, np.float64, row_count)
    if groups is not None:
        groups = _convert_vector("groups", groups, np.int64, row_count)
    _check_level_codes(values, schema)
    _check_targets(targets, schema)
    _check_elements("weights", weights, (weights > 0) & (weights < np.inf), "positive and finite")
    check_row_count(row_count)
    check_total_weight(weights)
    return schema, values, targets, weights, groups, weight_kind


def find_schema_defect(schema: object) -> str | None:
    """A description of what makes ``schema`` malformed, or ``None``."""
    if not isinstance(schema, Schema):
        return f"it is a {type(schema).__name__}, not a Schema"
    columns = schema.columns
    if not (isinstance(columns, tuple) and columns and all(map(_is_named_column, columns))):
        return (
            "columns must be a tuple of one or more Columns named by str; "
            f"got {format_value(columns)}"
        )
    if not are_distinct_labels(schema.names):
        return f"two columns have the same name in {format_value(schema.names)}"
    for column in columns:
        if column.levels is not None and not are_distinct_labels(column.levels):
            return (
                f"the levels of {column.name!r} must be a tuple of distinct labels; "
                f"got {format_value(column.levels)}"
            )
    classes = schema.classes
    if classes is not None and not (
        are_distinct_labels(classes) and 0 < len(classes) <= MAX_CLASSES
    ):
        return (
            f"classes must be a tuple of 1 to {MAX_CLASSES:,} distinct labels; "
            f"got {format_value(classes)}"
        )
    if not isinstance(schema.target, str):
        return f"target must be a str; got {format_value(schema.target)}"
    return None


def are_distinct_labels(labels: object) -> bool:
    """Whether ``labels`` is a tuple of hashable values without duplicates."""
    try:
        return isinstance(labels, tuple) and len(set(labels)) == len(labels)
    except TypeError:  # an unhashable label
        return False


def check_weight_kind(weight_kind: object) -> None:
    if weight_kind is not None:
        check_choice("weight_kind", weight_kind, _WEIGHT_KINDS)


def check_frequencies(weights: Floats) -> None:
    """Require ``weights`` that can be counts of observations."""
    if are_integers(weights):
        return
    fractions = weights[weights != np.rint(weights)]
    actual = f"the weight {fractions[0]}" if len(fractions) else f"a sum of {weights.sum():g}"
    raise InputError(
        (
            Argument("weight_kind", "frequency"),
            f" needs integer weights that sum to less than 2**53; got {actual}.",
        ),
        ("If they are not counts, pass ", Argument("weight_kind", "importance"), "."),
    )


def check_row_count(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise InputError(
            f"The data has {row_count:,} rows, and the limit is {MAX_ROWS:,}.", "Use a sample."
        )


def check_total_weight(weights: Floats) -> None:
    if np.add.reduce(weights * _WEIGHT_SCALE) > MAX_TOTAL_WEIGHT * _WEIGHT_SCALE:
        raise InputError(
            (Argument("weights"), f" sum to more than {MAX_TOTAL_WEIGHT:g}."), "Scale them down."
        )


def _convert_array(name: str, array: object, dtype: type) -> Array:
    """``array`` itself if it has ``dtype`` and is immutable, and otherwise a copy."""
    if not isinstance(array, np.ndarray) or np.ma.isMaskedArray(array):
        problem = f" must be a NumPy ndarray; got a {type(array).__name__}."
        raise InputTypeError((Argument(name), problem), _REMEDY)
    if not np.can_cast(array.dtype, dtype):
        problem = f" must have dtype {np.dtype(dtype)}; got {array.dtype}."
        raise InputTypeError((Argument(name), problem), _REMEDY)
    if array.dtype == dtype and array.flags.aligned and _is_immutable(array):
        return array
    return np.array(array, dtype)


def _convert_matrix(name: str, array: object, column_count: int) -> Floats:
    matrix = _convert_array(name, array, np.float64)
    if matrix.shape[1:] != (column_count,):
        raise InputError(
            (
                Argument(name),
                f" has shape {matrix.shape}, but ",
                Argument("schema"),
                f" has {column_count} columns.",
            ),
            "Pass a 2-D array indexed as [row, column].",
        )
    return matrix


def _convert_vector(name: str, array: object, dtype: type, row_count: int) -> Array:
    vector = _convert_array(name, array, dtype)
    if vector.shape != (row_count,):
        raise InputError(
            (
                Argument(name),
                f" has shape {vector.shape}, but ",
                Argument("values"),
                f" has {row_count:,} rows.",
            ),
            "Pass a 1-D array with an element for each row.",
        )
    return vector


def _is_immutable(array: object) -> bool:
    """Whether ``array`` and every object whose memory it views are read-only."""
    while type(array) is np.ndarray and not array.flags.writeable:
        array = array.base
    return array is None or isinstance(array, bytes)


def _is_named_column(column: object) -> bool:
    return isinstance(column, Column) and isinstance(column.name, str)


def _check_level_codes(values: Floats, schema: Schema) -> None:
    for index, column in enumerate(schema.columns):
        if column.levels is None:
            continue
        codes = values[:, index]
        level_count = len(column.levels)
        is_level = (codes >= 0) & (codes < level_count) & (codes == np.rint(codes))
        requirement = (
            f"NaN or indices, from 0, of the {level_count:,} levels of {column.name!r} "
            f"in column {index}"
        )
        _check_elements("values", codes, is_level | np.isnan(codes), requirement)


def _check_targets(targets: Array, schema: Schema) -> None:
    if schema.classes is None:
        is_valid = abs(targets) <= MAX_TARGET
        requirement = f"finite, and at most {MAX_TARGET:g} in absolute value"
    else:
        is_valid = (targets >= 0) & (targets < len(schema.classes))
        requirement = f"indices into schema.classes, from 0 to {len(schema.classes) - 1}"
    _check_elements("targets", targets, is_valid, requirement)


def _check_elements(name: str, array: Array, is_valid: Bools, requirement: str) -> None:
    if not is_valid.all():
        row = is_valid.argmin()
        problem = f" must be {requirement}; row {row} has {array[row]}."
        raise InputError((Argument(name), problem), _REMEDY)
