"""Reading a CSV, TSV or ARFF file as training data, or as rows to predict."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.warnings import emit_warning
from ..data import Dataset
from ..data_validation import WeightKind
from ..errors import Argument, ArgumentTypeError, InputError, InputWarning
from ..preprocessing import dataset, encode_table
from ..preprocessing.labels import format_value_list
from ..preprocessing.tables import (
    check_distinct_names,
    convert_to_list,
    find_column_index,
    find_column_name,
    make_default_names,
)
from ..preprocessing.targets import format_target_name
from ..preprocessing.vectors import NumericVector, Vector, cast_to_numeric, encode_levels
from ..schema import Column, Label, Schema, Task
from .arff import has_arff_header, parse_arff_header
from .csv_columns import ParseOptions, read_inferred_columns, read_schema_columns
from .csv_dialect import detect_dialect
from .csv_header import check_header
from .text import read_text
from .value_parsers import normalize_text

NO_CLASS = -1
"""The target that ``read_rows`` gives a row whose class is missing."""


def read(
    path: str | os.PathLike[str],
    *,
    target: str | int | None = None,
    header: bool = True,
    nominal: Iterable[str | int] = (),
    drop: Iterable[str | int] = (),
    classes: Iterable[Label] | None = None,
    task: Task | None = None,
    weights: Any = None,
    weight_kind: WeightKind | None = None,
    groups: Any = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing_values: Iterable[str] | None = None,
    date_format: str | None = None,
    header_line: int | None = None,
) -> Dataset:
    r"""Read training data from a CSV, TSV or ARFF file.

    Columns are selected by name or index. The format is detected; where it is ambiguous, the error
    names the option to pass. Of the format options, an ARFF file uses only ``encoding``.

    Args:
        path: The file to read.
        target: The column to predict. The default is the last one that is not dropped, the weights
            or the groups.
        header: Whether the file has column names. Without them, they are ``x0``, ``x1``, ...
        nominal: Columns whose values are labels, even if they look like numbers or dates.
        drop: Columns to ignore.
        classes: The class labels in order, as in ``pt.dataset``.
        task: ``"classification"`` or ``"regression"``. By default it is inferred as in
            ``pt.dataset``, or taken from the ARFF declaration of the target.
        weights: A column, or the weight of each row.
        weight_kind: ``"frequency"`` or ``"importance"``, as in ``pt.dataset``.
        groups: A column, or the cross-validation group of each row.
        encoding: The text encoding. The default is UTF-8, and a byte-order mark takes precedence.
        separator: The character between cells. Commas, semicolons, tabs and bars are detected.
        decimal: The decimal mark, ``"."`` or ``","``.
        missing_values: The texts that mark a missing value, besides an empty cell. The default is
            ``["?"]``.
        date_format: A ``strptime`` format, such as ``"%d/%m/%Y"``.
        header_line: The number of the line with the column names, from 1.

    Raises:
        InputError: The file is unreadable, malformed or ambiguous. If it does not exist, the error
            is also a ``FileNotFoundError``.

    Examples:
        >>> from pathlib import Path
        >>> _ = Path("fruit.csv").write_text("grams;fruit\n120,5;apple\n131;orange\n")
        >>> pt.read("fruit.csv").column("grams")
        array([120.5, 131. ])
    """
    with _prefix_errors_with_path(path):
        text = read_text(Path(path), encoding)
        if _is_arff(path, text):
            arff = parse_arff_header(text)
            if missing_values is not None:
                problem = Argument("missing_values"), " does not apply to ARFF."
                emit_warning(InputWarning(problem, "Write a missing value as ?."))
            roles = _assign_roles(arff.names, target, nominal, drop, weights, groups)
            vectors, file_weights = arff.read_vectors(set(roles.used))
            if weights is None:
                weights = file_weights
            else:
                _reject_file_weights(file_weights)
            nominal_names = roles.nominal
            is_numeric_target = isinstance(vectors[roles.target], NumericVector)
            if is_numeric_target and roles.target not in nominal_names and classes is None:
                task = task or "regression"
        else:
            dialect = detect_dialect(text, separator, header, header_line)
            if header and header_line is None:
                check_header(dialect)
            roles = _assign_roles(dialect.names, target, nominal, drop, weights, groups)
            nominal_names = roles.nominal if classes is None else roles.nominal | {roles.target}
            options = ParseOptions(decimal, missing_values, date_format)
            vectors = read_inferred_columns(
                dialect, options, roles.used, nominal_names, roles.target, task
            )
        return dataset(
            vectors,
            roles.target,
            weights=weights if roles.weights is None else roles.weights,
            weight_kind=weight_kind,
            groups=groups if roles.groups is None else roles.groups,
            nominal=nominal_names,
            classes=classes,
            task=task,
        )


def read_rows(
    path: str | os.PathLike[str],
    schema: Schema,
    *,
    header: bool = True,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing_values: Iterable[str] | None = None,
    date_format: str | None = None,
    header_line: int | None = None,
) -> tuple[Floats, Array | None]:
    """Every row of a file encoded by ``schema``, and the targets if the file has that column.

    The options are those of ``read``. A missing target is NaN or ``NO_CLASS``, and a class that is
    not in the schema is ``len(schema.classes)``.
    """
    with _prefix_errors_with_path(path):
        text = read_text(Path(path), encoding)
        if _is_arff(path, text):
            arff = parse_arff_header(text)
            file_names = arff.names
            names = [file_names[index] for index in _match_by_name(file_names, schema)]
            vector_by_name, _ = arff.read_vectors(set(names))
            vectors = [vector_by_name[name] for name in names]
        else:
            dialect = detect_dialect(text, separator, header, header_line)
            match_columns = _match_by_name if header else _match_without_header
            indices = match_columns(dialect.names, schema)
            columns = (*schema.columns, Column(schema.target, schema.classes))
            options = ParseOptions(decimal, missing_values, date_format)
            column_by_index = dict(zip(indices, columns, strict=False))  # the target is optional
            vectors = read_schema_columns(dialect, options, column_by_index)
        values = encode_table(dict(zip(schema.names, vectors, strict=False)), schema)
        if empty_row_count := np.count_nonzero(np.isnan(values).all(axis=1)):
            emit_warning(InputWarning(f"Kept the rows that have no values ({empty_row_count:,})."))
        has_target = len(vectors) > len(schema.columns)
        targets = _encode_optional_targets(vectors[-1], schema) if has_target else None
        return values, targets


@contextmanager
def _prefix_errors_with_path(path: object) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError("path", path, "a str or a path", "For a table, use pt.dataset.")
    prefix = f"{os.fspath(path)}: "
    try:
        yield
    except InputError as error:
        raise error.add_prefix(prefix) from None
    except ValueError as error:  # from NumPy or the standard library
        raise InputError(f"{prefix}{error}") from None


def _is_arff(path: str | os.PathLike[str], text: str) -> bool:
    return Path(path).suffix.lower() == ".arff" or has_arff_header(text)


def _reject_file_weights(file_weights: Vector) -> None:
    """The argument ``weights`` must not silently replace a file's instance weights."""
    if (cast_to_numeric(file_weights, Argument("weights")).values != 1).any():
        problem = Argument("weights"), " was given, but the file has row weights."
        raise InputError(problem, "Omit it.")


class _ColumnRoles(NamedTuple):
    """The names of the columns that are used, and of those among them with a special role."""

    used: Sequence[str]
    target: str
    nominal: set[str]
    weights: str | None
    groups: str | None


def _assign_roles(
    names: Sequence[str],
    target: str | int | None,
    nominal: Iterable[str | int],
    drop: Iterable[str | int],
    weights: Any,
    groups: Any,
) -> _ColumnRoles:
    """Resolve the arguments of ``read`` that select among the columns ``names``."""
    weights_name = _find_optional_column(weights, names, "weights")
    groups_name = _find_optional_column(groups, names, "groups")
    reserved_names = [name for name in (weights_name, groups_name) if name is not None]
    dropped_indices = {find_column_index(key, names, "drop") for key in convert_to_list(drop)}
    dropped_indices -= set(map(names.index, reserved_names))
    used_names = check_distinct_names(
        name for index, name in enumerate(names) if name and index not in dropped_indices
    )
    candidates = [name for name in used_names if name not in reserved_names]
    if len(candidates) < 2:
        column_list = format_value_list(candidates)
        raise InputError(
            f"A target and another column are needed, but the columns are [{column_list}].",
            (
                "If the lines were split incorrectly, pass ",
                Argument("separator", ...),
                ", such as ' '.",
            ),
        )
    target_name = candidates[-1] if target is None else find_column_name(target, names, "target")
    if target_name not in used_names:
        problem = Argument("target", target), " is dropped, or has no name."
        raise InputError(problem, "Choose another column.")
    nominal_names = {find_column_name(key, names, "nominal") for key in convert_to_list(nominal)}
    if groups_name is not None:  # identifiers such as 07 and 7 are labels, not numbers
        nominal_names.add(groups_name)
    nominal_names.intersection_update(used_names)
    return _ColumnRoles(used_names, target_name, nominal_names, weights_name, groups_name)


def _find_optional_column(value: Any, names: Sequence[str], argument: str) -> str | None:
    """The column that ``argument`` selects, or ``None`` if ``value`` is not a name or an index."""
    is_key = isinstance(value, str | int | np.integer)
    return find_column_name(value, names, argument) if is_key else None


def _match_by_name(names: Sequence[str], schema: Schema) -> list[int]:
    """The index in ``names`` of each column of ``schema``, then of the target if it is present.

    A name without an exact match may differ in case, spacing and punctuation.
    """
    indices_by_name = defaultdict(list)
    indices_by_key = defaultdict(list)
    for index, name in enumerate(names):
        indices_by_name[name].append(index)
        if name not in schema.column_indices:
            indices_by_key[normalize_text(name)].append(index)
    matches = {
        name: indices_by_name[name] or indices_by_key[normalize_text(name)]
        for name in (*schema.names, schema.target)
    }
    if absent_names := [name for name in schema.names if not matches[name]]:
        raise InputError(
            f"There is no column {format_value_list(absent_names)}, which the tree was grown on. "
            f"The columns are {format_value_list(names, 20)}.",
            ("If the file has no header, pass ", Argument("header", False), "."),
        )
    # The matching must be one-to-one, so check it in both directions.
    check_distinct_names(name for name, indices in matches.items() for _ in indices)
    matched_indices = [indices[0] for indices in matches.values() if indices]
    check_distinct_names(names[index] for index in matched_indices)
    return matched_indices


def _match_without_header(names: Sequence[str], schema: Schema) -> list[int]:
    """Like ``_match_by_name``, for a file whose ``names`` are the defaults."""
    column_count = len(schema.columns)
    # A tree that was also grown on a file without a header knows its columns' indices by name.
    names_are_indices = schema.target in names or schema.names != make_default_names(column_count)
    if names_are_indices and set(schema.names) <= set(names):
        return _match_by_name(names, schema)
    if len(names) not in (column_count, column_count + 1):
        raise InputError(
            f"The file has {len(names)} columns, but the tree needs {column_count} "
            f"({format_value_list(schema.names)}), which the target may follow."
        )
    return list(range(len(names)))


def _encode_optional_targets(vector: Vector, schema: Schema) -> Array:
    """Encode targets that may be missing or unknown, as ``read_rows`` returns them."""
    display_name = format_target_name(schema.target)
    if schema.classes is None:
        return cast_to_numeric(vector, display_name).values
    codes = encode_levels(vector, schema.classes, display_name)
    codes = np.nan_to_num(codes, nan=len(schema.classes))
    return np.where(vector.missing, NO_CLASS, codes).astype(np.int64)
