"""Encoding of new rows by an existing schema, for prediction and validation."""

from typing import Any

import numpy as np
from attrs import evolve

from .._utils.arrays import Array, Floats
from .._utils.warnings import emit_warning
from ..data import Dataset
from ..errors import InputError, InputWarning
from ..schema import Column, Label, Schema
from .columns import convert_to_vector, format_column_name
from .labels import format_value_list
from .tables import (
    Table,
    check_distinct_names,
    check_equal_lengths,
    convert_to_matrix,
    convert_to_table,
    make_default_names,
)
from .targets import encode_classes, encode_numeric_targets, format_target_name
from .vectors import (
    MISSING_CODE,
    CategoricalVector,
    NumericVector,
    Vector,
    cast_to_categorical,
    cast_to_numeric,
    encode_levels,
)

_FLOAT64 = np.dtype(np.float64)
# Just after the year 9999 in seconds since 1970. A recent date in milliseconds is larger.
_MAX_EPOCH_SECONDS = 2.6e11


def encode_table(X: Any, schema: Schema) -> Floats:
    """Encode the rows of ``X`` like ``Dataset.values``. The result may be ``X`` itself.

    Named columns are matched by name, and others by position. An unknown level becomes missing.
    """
    column_count = len(schema.columns)
    is_numeric = [column.levels for column in schema.columns].count(None) == column_count
    if is_numeric:
        matrix = X if type(X) is np.ndarray and X.dtype is _FLOAT64 else convert_to_matrix(X)
        if matrix is not None and matrix.shape[1:] == (column_count,):
            return matrix
    if isinstance(X, Dataset):
        if X.schema.columns == schema.columns:
            return X.values
        vectors = list(map(_decode_column, X.schema.columns, X.values.T))
        return _encode_columns(Table(X.schema.names, vectors), schema)
    if isinstance(X, list | tuple) and not X:
        return np.empty((0, column_count))
    return _encode_columns(convert_to_table(X), schema)


def conform_dataset(data: Dataset, schema: Schema) -> Dataset:
    """Re-encode test or validation ``data`` with the columns, levels and classes of ``schema``."""
    if data.schema == schema:
        return data
    targets = _encode_targets(_decode_targets(data), schema)
    return evolve(data, schema=schema, values=encode_table(data, schema), targets=targets)


def _decode_column(column: Column, values: Floats) -> Vector:
    if column.levels is None:
        return NumericVector(values, values, column.time)
    codes = np.nan_to_num(values, nan=MISSING_CODE).astype(np.int64)
    return CategoricalVector(codes, column.levels, is_declared=True)


def _decode_targets(data: Dataset) -> Vector:
    if data.classes is None:
        return NumericVector(data.targets, data.targets)
    return CategoricalVector(data.targets, data.classes)


def _encode_targets(vector: Vector, schema: Schema) -> Array:
    display_name = format_target_name(schema.target)
    if schema.classes is None:
        return encode_numeric_targets(vector, display_name)
    return encode_classes(vector, schema.classes, display_name)


def _encode_columns(table: Table, schema: Schema) -> Floats:
    display_names = map(format_column_name, schema.names)
    vectors = {
        display_name: convert_to_vector(table.columns[index], display_name)
        for display_name, index in zip(display_names, _match_columns(table, schema), strict=True)
    }
    check_equal_lengths([(display_name, len(vector)) for display_name, vector in vectors.items()])
    row_count = max(map(len, vectors.values()), default=0)
    values = np.empty((row_count, len(vectors)), order="F")
    for index, (display_name, vector) in enumerate(vectors.items()):
        column = schema.columns[index]
        if column.levels is None:
            values[:, index] = _encode_numeric_column(vector, column, display_name)
        else:
            values[:, index] = _encode_nominal_column(vector, column.levels, display_name)
    return values


def _match_columns(table: Table, schema: Schema) -> list[int]:
    """The index in ``table`` of each column of ``schema``."""
    expected_names = schema.names
    if table.names is None or _should_match_by_position(table.names, expected_names):
        if len(table.columns) != len(expected_names):
            raise InputError(
                f"The data has {len(table.columns)} columns, but the tree was grown on "
                f"{len(expected_names)}: {format_value_list(expected_names)}."
            )
        return list(range(len(expected_names)))
    check_distinct_names(name for name in table.names if name in schema.column_indices)
    index_by_name = {name: index for index, name in enumerate(table.names)}
    if absent_names := [name for name in expected_names if name not in index_by_name]:
        raise InputError(
            f"The data has no column {format_value_list(absent_names)}, which the tree was "
            f"grown on. Its columns are {format_value_list(table.names, 20)}."
        )
    return [index_by_name[name] for name in expected_names]


def _should_match_by_position(names: tuple[str, ...], expected_names: tuple[str, ...]) -> bool:
    """Whether the tree has the default names, and the table has as many, all different."""
    return (
        expected_names == make_default_names(len(expected_names))
        and len(names) == len(expected_names)
        and set(expected_names).isdisjoint(names)
    )


def _encode_numeric_column(vector: Vector, column: Column, display_name: str) -> Floats:
    if column.time and isinstance(vector, CategoricalVector) and str in map(type, vector.labels):
        raise InputError(
            f"{display_name} has text, but had dates when the tree was grown.",
            "Convert it to dates.",
        )
    numeric = cast_to_numeric(vector, display_name)
    if numeric.has_dates and not column.time and not numeric.missing.all():
        raise InputError(f"{display_name} has dates, but had numbers when the tree was grown.")
    is_epoch_time = column.time and not numeric.has_dates
    if is_epoch_time and (np.abs(numeric.values) > _MAX_EPOCH_SECONDS).any():
        raise InputError(
            f"{display_name} had dates when the tree was grown, but has numbers too large for "
            "seconds since 1970.",
            "Convert it to dates.",
        )
    return numeric.values


def _encode_nominal_column(vector: Vector, levels: tuple[Label, ...], display_name: str) -> Floats:
    codes = encode_levels(vector, levels, display_name)
    if levels and np.isnan(codes).all():
        # One unknown label is ordinary. Several, and no known one, suggest another encoding.
        labels = cast_to_categorical(vector, display_name).drop_unused_labels().labels
        if len(labels) > 1:
            emit_warning(
                InputWarning(
                    f"{display_name} has {format_value_list(labels, 3)} and none of the tree's "
                    f"levels ({format_value_list(levels, 3)}), so every value is treated as "
                    "missing.",
                    "Use the levels of the training data.",
                )
            )
    return codes
