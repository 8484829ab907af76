"""The columns of a CSV file as vectors, with inferred types or with those of a schema."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from attrs import field, frozen

from .._utils.validation import check_choice
from .._utils.warnings import emit_warning
from ..errors import Argument, InputError, InputWarning
from ..preprocessing.labels import NO_MATCH, match_labels, parse_label
from ..preprocessing.tables import convert_to_list
from ..preprocessing.vectors import CategoricalVector, NumericVector, Vector, merge_equal_labels
from ..schema import Column, Label, Task
from .batch_reader import read_columns
from .csv_dialect import Dialect
from .text_column import RawColumn, TextColumn
from .type_inference import (
    find_zero_padded_text,
    infer_column_type,
    infer_decimal_mark,
    parse_and_check_labels,
    parse_date_column,
    parse_label_column,
    parse_numeric_column,
)
from .value_parsers import NA_STRINGS, clean_text, is_number_text, normalize_number, normalize_text

_TOTAL_LABEL = re.compile(
    "(?:(?:grand )?total[es]?|sum|summe|gesamt|合计|总计|合計|합계|итого|всего):?"
)


def _validate_decimal(decimal: str | None) -> str | None:
    return None if decimal is None else check_choice("decimal", decimal, (".", ","))


def _resolve_missing_values(missing_values: Iterable[str] | None) -> frozenset[str]:
    """The texts that mark a missing value, which always include the empty one."""
    markers = ["?"] if missing_values is None else convert_to_list(missing_values)
    return frozenset({"", *map(str, markers)})


@frozen
class ParseOptions:
    """The options of ``pt.read`` that control how a cell is parsed."""

    decimal: str | None = field(converter=_validate_decimal)
    missing_values: frozenset[str] = field(converter=_resolve_missing_values)
    date_format: str | None


def read_inferred_columns(
    dialect: Dialect,
    options: ParseOptions,
    used_names: Sequence[str],
    nominal_names: Collection[str],
    target_name: str,
    task: Task | None,
) -> dict[str, Vector]:
    """For training: the columns in ``used_names`` with inferred types, without empty rows."""
    label_names = {*nominal_names, target_name} if task == "classification" else nominal_names
    index_by_name = {name: index for index, name in enumerate(dialect.names)}
    numeric_indices = [index_by_name[name] for name in used_names if name not in label_names]
    raw_columns = _read_raw_columns(dialect, options, numeric_indices, keep_empty_rows=False)
    _warn_if_unnamed_columns(raw_columns)
    columns = {
        name: _clean_column(raw_columns[index_by_name[name]], options.missing_values)
        for name in used_names
    }
    _reject_repeated_header(columns.values())
    if not columns[target_name].missing[-1:].all():  # otherwise the last row is dropped anyway
        _reject_totals_row(raw_columns, exempt_names={*nominal_names, target_name})
    decimal = options.decimal or infer_decimal_mark(
        (column for name, column in columns.items() if name not in label_names),
        dialect.separator,
        dialect.assumed_decimal,
    )

    def parse_column(name: str, column: RawColumn) -> Vector:
        if isinstance(column, NumericVector):
            return column
        if name == target_name and task == "regression":
            return parse_numeric_column(column, decimal)
        if name in nominal_names or (name == target_name and find_zero_padded_text(column)):
            return parse_label_column(column)
        if name in label_names:
            return parse_and_check_labels(column)
        return infer_column_type(column, decimal, options.date_format)

    return {name: parse_column(name, column) for name, column in columns.items()}


def read_schema_columns(
    dialect: Dialect, options: ParseOptions, schema_columns: Mapping[int, Column]
) -> list[Vector]:
    """For prediction: the column at each index in ``schema_columns``, with the type given there."""
    numeric_indices = [
        index
        for index, schema_column in schema_columns.items()
        if not schema_column.nominal and not schema_column.time
    ]
    raw_columns = _read_raw_columns(
        dialect.drop_trailing_empty_rows(), options, numeric_indices, keep_empty_rows=True
    )
    # A text that is one of the column's levels never marks a missing value.
    columns = {
        index: _clean_column(
            raw_columns[index], options.missing_values.difference(schema_column.levels or ())
        )
        for index, schema_column in schema_columns.items()
    }
    decimal = options.decimal or infer_decimal_mark(
        (columns[index] for index in numeric_indices), dialect.separator, dialect.assumed_decimal
    )

    def parse_column(column: RawColumn, schema_column: Column) -> Vector:
        if isinstance(column, NumericVector):
            return column
        if schema_column.levels is not None:
            return _match_levels(column, schema_column.levels)
        if schema_column.time:
            return parse_date_column(column, options.date_format)
        return parse_numeric_column(column, decimal)

    return [parse_column(column, schema_columns[index]) for index, column in columns.items()]


def _read_raw_columns(
    dialect: Dialect,
    options: ParseOptions,
    numeric_indices: Collection[int],
    *,
    keep_empty_rows: bool,
) -> list[RawColumn]:
    decimal = options.decimal or dialect.assumed_decimal
    can_parse_fast = decimal == "." and not options.date_format  # 20240131 may then be a date
    return read_columns(
        partial(dialect.iter_batches, keep_empty_rows=keep_empty_rows),
        dialect.parse_fast if can_parse_fast else None,
        dialect.names,
        numeric_indices,
        options.missing_values,
        decimal,
    )


def _clean_column(column: RawColumn, missing_values: frozenset[str]) -> RawColumn:
    """Clean the texts and apply ``missing_values``, in which -999 also matches -999.0."""
    if isinstance(column, NumericVector):
        return column
    column = column.map_texts(clean_text).mark_missing(missing_values.__contains__)
    missing_numbers = {parse_label(text) for text in missing_values if normalize_number(text, ".")}
    if not missing_numbers:
        return column
    return column.mark_missing(lambda text: parse_label(text) in missing_numbers)


def _warn_if_unnamed_columns(columns: Iterable[RawColumn]) -> None:
    for index, column in enumerate(columns):
        if not isinstance(column, TextColumn) or column.name:
            continue
        if any(map(clean_text, column.texts)):
            emit_warning(InputWarning(f"Skipped column {index}, which has no name in the header."))


def _reject_repeated_header(columns: Collection[RawColumn]) -> None:
    """Concatenated files repeat their header."""
    candidates = [
        column
        for column in columns
        if isinstance(column, TextColumn) and column.name in column.texts
    ]
    if len(candidates) < len(columns) or all(is_number_text(column.name) for column in candidates):
        return
    equals_name = [column.codes == column.texts.index(column.name) for column in candidates]
    is_header = np.all(equals_name, axis=0)
    if is_header.any():
        line_number = candidates[0].line_numbers[is_header][0]
        raise InputError(f"Line {line_number} repeats the header.", "Delete it.")


def _reject_totals_row(columns: Iterable[RawColumn], exempt_names: Collection[str]) -> None:
    for column in columns:
        if not isinstance(column, TextColumn) or column.name in exempt_names:
            continue
        last_code = column.codes[-1]
        text = column.texts[last_code]
        if _TOTAL_LABEL.fullmatch(normalize_text(text)) and column.count_texts()[last_code] == 1:
            raise InputError(
                f"{column.format_cell(text)}, which looks like a row of totals.",
                (
                    "Delete the line or, if it is data, pass ",
                    Argument("nominal", [column.name]),
                    ".",
                ),
            )


def _match_levels(column: TextColumn, levels: Sequence[Label]) -> CategoricalVector:
    """Replace each text with the level that it matches, exactly or else after normalization."""
    levels_by_key = defaultdict(list)
    for level in levels:
        levels_by_key[normalize_text(str(level))].append(level)
    column = column.mark_missing(
        lambda text: text.lower() in NA_STRINGS and text.casefold() not in levels_by_key
    )
    labels: list[Label] = []
    unknown_texts = []
    for text, index in zip(column.texts, match_labels(column.texts, levels), strict=True):
        matches = levels_by_key[normalize_text(text)] if index == NO_MATCH else [levels[index]]
        if len(matches) == 1:
            labels.append(matches[0])
        else:
            labels.append(text)
            unknown_texts.append(text)
    if unknown_texts and levels:
        other_count = len(unknown_texts) - 1
        suffix = f" (like {other_count:,} more)" if other_count else ""
        location = column.format_cell(unknown_texts[0])
        emit_warning(InputWarning(f"{location}, which is new to the tree{suffix}."))
    return merge_equal_labels(column.codes, labels)
