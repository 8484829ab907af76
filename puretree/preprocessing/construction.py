"""``pt.dataset``: schema inference and encoding of training data."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .._utils.arrays import Bools, Floats
from .._utils.warnings import emit_warning
from ..data import Dataset, assemble_dataset
from ..data_validation import WeightKind, check_frequencies, check_row_count, check_weight_kind
from ..errors import Argument, InputError, InputWarning
from ..schema import Column, Schema, Task
from .columns import convert_to_vector, format_column_name
from .labels import convert_to_label, format_value_list, parse_label
from .tables import (
    check_distinct_names,
    check_equal_lengths,
    check_pandas_indexes,
    convert_to_list,
    convert_to_matrix,
    convert_to_table,
    find_column_name,
    get_target_name,
    make_default_names,
)
from .targets import (
    GROUPS_ARGUMENT,
    WEIGHTS_ARGUMENT,
    encode_groups,
    format_target_name,
    infer_targets,
    validate_weights,
)
from .vectors import (
    DisplayName,
    NumericVector,
    Vector,
    cast_to_categorical,
    check_precision,
    infer_type,
)

_COLUMN_KEY_TYPES = (str, int)
_X_ARGUMENT = Argument("X")
_Y_ARGUMENT = Argument("y")
_LABEL_SAMPLE_SIZE = 20


def dataset(
    X: Any,
    y: Any,
    *,
    weights: Any = None,
    weight_kind: WeightKind | None = None,
    groups: Any = None,
    names: Iterable[str] | None = None,
    nominal: Iterable[str | int] = (),
    classes: Iterable[Any] | None = None,
    task: Task | None = None,
) -> Dataset:
    """Validate and encode training data.

    Columns of text, booleans and categoricals are nominal; numbers, dates and durations are
    numeric. ``None``, NaN and null are missing. Rows of weight 0 or without a target are dropped.

    Args:
        X: The features: a 2-D array, a list of rows, a dict of columns, or a pandas, Polars or
            Arrow frame.
        y: The target of each row, or the name or index of a column of ``X``.
        weights: The weight of each row, or the name of a column of ``X``.
        weight_kind: How cross-validation treats a row of weight 3: as three observations with
            ``"frequency"``, or as one with ``"importance"``.
        groups: The group of each row, or the name or index of a column of ``X``. Cross-validation
            keeps the rows of a group in one fold.
        names: A name for each column. The default is the names in ``X``, or ``x0``, ``x1``, ...
        nominal: The names or indices of columns that are categorical even if they hold numbers.
        classes: The class labels in order, which may include some that no row has.
        task: ``"classification"`` or ``"regression"``. By default, labels and integers from -1 to
            30 are classes, and a non-integer value implies regression.

    Returns:
        A ``Dataset`` that later changes to the arguments do not affect.

    Raises:
        InputError: The data is malformed, or its task is ambiguous.

    Examples:
        >>> pt.dataset({"age": [31, 58, None], "town": ["Ely", "Rye", "Ely"]}, ["no", "yes", "no"])
        <Dataset: 3 rows, 1 numeric and 1 nominal columns; target 'y' (classification, 2 classes)>
    """
    shape: Any = getattr(X, "shape", ())
    if len(shape) == 2 and isinstance(shape[0], int):
        _check_table_size(shape[0])  # before any copy
    check_weight_kind(weight_kind)
    features = X.values() if isinstance(X, dict) else [X]
    check_pandas_indexes([*features, y, weights, groups])

    # Separate the features from the other inputs. A numeric X stays one matrix, which is faster
    # than a vector for each column.
    nominal = convert_to_list(nominal)
    target_name = get_target_name(y)
    is_target_key = isinstance(y, _COLUMN_KEY_TYPES)
    is_weights_key = isinstance(weights, str)
    is_groups_key = isinstance(groups, _COLUMN_KEY_TYPES)
    selects_columns = nominal or is_target_key or is_weights_key or is_groups_key
    matrix = None if selects_columns else convert_to_matrix(X)
    if matrix is None:
        table = convert_to_table(X)
        names = _resolve_names(names, table.names, len(table.columns))
        raw_columns = dict(zip(names, table.columns, strict=True))
        nominal_names = {find_column_name(key, names, "nominal") for key in nominal}
        if is_target_key:
            target_name = find_column_name(y, names, "y")
            y = raw_columns.pop(target_name)
            if target_name in nominal_names:
                task = task or "classification"
        if is_weights_key:
            weights = _pop_column(raw_columns, weights, names, "weights")
        if is_groups_key:
            groups = _pop_column(raw_columns, groups, names, "groups")
        names = tuple(raw_columns)
    else:
        names = _resolve_names(names, None, matrix.shape[1])

    # Convert each input, and compare their lengths.
    target_display_name = format_target_name(target_name)
    target = convert_to_vector(y, target_display_name)
    _check_table_size(len(target))
    if not names:
        raise InputError((_X_ARGUMENT, " has no columns to learn from."))
    lengths: list[tuple[DisplayName, int]] = [(_Y_ARGUMENT, len(target))]
    if matrix is None:
        vectors = {
            name: convert_to_vector(column, format_column_name(name))
            for name, column in raw_columns.items()
        }
        lengths += [(format_column_name(name), len(vector)) for name, vector in vectors.items()]
    else:
        lengths.append((_X_ARGUMENT, len(matrix)))
    if weights is not None:
        weights = validate_weights(convert_to_vector(weights, WEIGHTS_ARGUMENT))
        lengths.append((WEIGHTS_ARGUMENT, len(weights)))
    if groups is not None:
        groups = convert_to_vector(groups, GROUPS_ARGUMENT)
        lengths.append((GROUPS_ARGUMENT, len(groups)))
    check_equal_lengths(lengths)

    # Drop rows first, so that they have no effect on the inferred schema.
    kept_rows = _find_kept_rows(target, weights)
    if kept_rows is not None:
        target = target.take(kept_rows)
        weights = None if weights is None else weights[kept_rows]
    targets, classes = infer_targets(target, classes, task, target_display_name)
    if matrix is None:
        columns, values = _encode_vectors(vectors, nominal_names, kept_rows, len(targets))
    else:
        values = matrix if kept_rows is None else matrix[kept_rows]
        columns = _make_numeric_columns(names, values)
    if weights is None:
        weights = np.ones(len(targets))
    if weight_kind == "frequency":
        check_frequencies(weights)
    if groups is not None:
        groups = encode_groups(groups, kept_rows)
    schema = Schema(columns, classes, target_name)
    return assemble_dataset(schema, values, targets, weights, groups, weight_kind)


def _check_table_size(row_count: int) -> None:
    if not row_count:
        raise InputError("The data has no rows.")
    check_row_count(row_count)


def _resolve_names(
    names: Iterable[str] | None, table_names: tuple[str, ...] | None, column_count: int
) -> tuple[str, ...]:
    """The column names: those of the argument ``names``, of the table, or the defaults."""
    if names is None:
        if table_names:
            return check_distinct_names(table_names)
        return make_default_names(column_count)
    names = check_distinct_names(convert_to_list(names))
    if len(names) != column_count:
        raise InputError(
            (
                Argument("names"),
                f" has {len(names)} names, but ",
                _X_ARGUMENT,
                f" has {column_count} columns.",
            )
        )
    return names


def _pop_column(
    columns: dict[str, Any], key: str | int, names: Sequence[str], argument: str
) -> Any:
    """Remove and return the column that ``argument`` selects among the original ``names``."""
    name = find_column_name(key, names, argument)
    if name not in columns:
        problem = " names a column that is already the target or the weights."
        raise InputError((Argument(argument, name), problem), "Choose another column.")
    return columns.pop(name)


def _find_kept_rows(target: Vector, weights: Floats | None) -> Bools | None:
    """A mask of the rows with a target and a positive weight, or ``None`` if all have both."""
    is_unlabelled = target.missing
    is_dropped = is_unlabelled if weights is None else is_unlabelled | (weights == 0)
    if not np.count_nonzero(is_dropped):
        return None
    if is_dropped.all():
        raise InputError("No rows are left: each has weight 0 or no target.")
    if weights is not None:
        is_unlabelled = is_unlabelled & (weights > 0)  # a weight of 0 is deliberate
    if unlabelled_count := np.count_nonzero(is_unlabelled):
        noun = "row" if unlabelled_count == 1 else "rows"
        emit_warning(InputWarning(f"Dropped {unlabelled_count:,} {noun} without a target."))
    return ~is_dropped


def _encode_vectors(
    vectors: Mapping[str, Vector],
    nominal_names: Collection[str],
    kept_rows: Bools | None,
    row_count: int,
) -> tuple[tuple[Column, ...], Floats]:
    """The schema's columns and ``Dataset.values``."""
    columns = []
    values = np.empty((row_count, len(vectors)), order="F")
    for index, (name, vector) in enumerate(vectors.items()):
        if kept_rows is not None:
            vector = vector.take(kept_rows)
        column, column_values = _encode_vector(vector, name, is_nominal=name in nominal_names)
        columns.append(column)
        values[:, index] = column_values
    return tuple(columns), values


def _encode_vector(vector: Vector, name: str, *, is_nominal: bool) -> tuple[Column, Floats]:
    display_name = format_column_name(name)
    resolve_type = cast_to_categorical if is_nominal else infer_type
    vector = resolve_type(vector, display_name)
    has_missing = bool(vector.missing.any())
    if isinstance(vector, NumericVector):
        check_precision(vector, display_name)
        return Column(name, time=vector.has_dates, has_missing=has_missing), vector.values
    if not vector.is_declared:
        _warn_if_numeric_text(vector.labels, name)
    vector = cast_to_categorical(vector, display_name)
    column = Column(name, tuple(vector.labels), has_missing=has_missing)
    return column, vector.map_labels(range(len(vector.labels)))


def _warn_if_numeric_text(labels: Sequence[Any], name: str) -> None:
    """pandas reads numbers as text after one "?", and NumPy does so beside a text column."""
    numbers = [
        label
        for label in labels[:_LABEL_SAMPLE_SIZE]
        if not isinstance(parse_label(convert_to_label(label)), str)
    ]
    if len(numbers) > _LABEL_SAMPLE_SIZE // 2:
        emit_warning(
            InputWarning(
                f"{format_column_name(name)} holds numbers as text "
                f"({format_value_list(numbers, 3)}), so it is nominal and has no order.",
                ("Convert it to numbers, or pass ", Argument("nominal", [name]), " to confirm."),
            )
        )


def _make_numeric_columns(names: tuple[str, ...], values: Floats) -> tuple[Column, ...]:
    elements = values.ravel("K")
    if not math.isnan(elements[elements.argmin()]):  # argmin finds any NaN without allocating
        return _make_complete_columns(names)
    missing_flags: Any = np.isnan(values).any(axis=0).tolist()
    return tuple(
        Column(name, has_missing=has_missing)
        for name, has_missing in zip(names, missing_flags, strict=True)
    )


@lru_cache(maxsize=64)
def _make_complete_columns(names: tuple[str, ...]) -> tuple[Column, ...]:
    """Numeric columns without missing values, cached because repeated fits use the same names."""
    return tuple(map(Column, names))
