"""Collecting batches of rows into columns.

A column is normally dictionary-encoded as text. Two fast paths parse numbers instead, and give way
to the normal path if a later cell does not fit. A column of floats, which seldom repeat, is parsed
batch by batch, and a file longer than one batch is first tried with NumPy's parser.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TypeAlias

import numpy as np

from .._utils.arrays import Array, Floats
from ..preprocessing.vectors import NumericVector, make_code_table
from .numpy_parser import Converters
from .text_column import DECIMAL_PRECISION_LIMIT, RawColumn, TextColumn
from .value_parsers import clean_text, normalize_number, parse_floats

BATCH_SIZE = 500  # rows; few enough for their texts to stay in the CPU cache
_COMMON_NA_STRINGS = ("", "NA", "N/A", "#N/A", "null", "NULL", "None")
_INTEGER = re.compile("-?[0-9]+")

Batch: TypeAlias = tuple[list[list[str]], Sequence[int]]
"""Rows of equal length, and the number of the line on which each starts."""
FastParser: TypeAlias = Callable[[int, Sequence[type], Converters], list[Array] | None]
"""Takes the number of lines to skip, the dtypes and the converters; see ``parse_with_numpy``."""


def read_columns(
    iter_batches: Callable[[], Iterator[Batch]],
    fast_parser: FastParser | None,
    names: Sequence[str],
    numeric_indices: Collection[int],
    missing_values: Collection[str],
    decimal: str,
) -> list[RawColumn]:
    """Every column of a file, with its texts unchanged.

    A column in ``numeric_indices`` may be returned as numbers, but as floats only if it proves that
    ``decimal`` is the decimal mark. ``iter_batches`` is called again if a fast path fails.
    """
    if any(normalize_number(text, ".") for text in missing_values):
        numeric_indices = ()  # a marker such as -999 must also match -999.0
    nan_literals = {
        padding + text: "nan"
        for text in (*missing_values, *_COMMON_NA_STRINGS)
        for padding in ("", " ")
    }
    parse_batch = partial(_parse_float_batch, nan_literals=nan_literals, decimal=decimal)
    batches = iter_batches()
    first_batch = next(batches, None)
    if first_batch is None:
        return _collect_batches([], names, (), parse_batch) or []

    rows, line_numbers = first_batch
    samples = list(zip(*rows, strict=True))
    float_indices = {
        index
        for index in numeric_indices
        if _looks_like_floats(samples[index], decimal) and parse_batch(samples[index]) is not None
    }
    if fast_parser and len(rows) == BATCH_SIZE:
        integer_indices = {
            index for index in numeric_indices if all(map(_INTEGER.fullmatch, samples[index]))
        }
        nullable_indices = {
            index for index in float_indices if parse_floats(samples[index]) is None
        }
        parse_file = partial(
            _run_fast_parser, fast_parser, line_numbers[0], names, nan_literals, float_indices
        )
        # The first batch may not show every column with missing values, so retry more leniently.
        columns = parse_file(integer_indices, nullable_indices) or parse_file(set(), float_indices)
        if columns:
            return columns
    columns = _collect_batches(chain([first_batch], batches), names, float_indices, parse_batch)
    if columns is None:  # a cell needs the full parser, or an error message that quotes it
        return read_columns(iter_batches, None, names, (), missing_values, decimal)
    return columns


def _collect_batches(
    batches: Iterable[Batch],
    names: Sequence[str],
    float_indices: Collection[int],
    parse_batch: Callable[[Sequence[str]], Floats | None],
) -> list[RawColumn] | None:
    """The columns, or ``None`` if ``parse_batch`` fails on one of ``float_indices``."""
    code_tables = [make_code_table() for _ in names]
    chunks: list[list[Array]] = [[np.empty(0, np.int64)] for _ in names]
    line_number_chunks = [np.empty(0, np.int64)]
    for rows, line_numbers in batches:
        line_number_chunks.append(np.fromiter(line_numbers, np.int64, len(line_numbers)))
        for index, texts in enumerate(zip(*rows, strict=True)):
            if index in float_indices:
                values = parse_batch(texts)
                if values is None:
                    return None
                chunks[index].append(values)
            else:
                codes = map(code_tables[index].__getitem__, texts)
                chunks[index].append(np.fromiter(codes, np.int64, len(texts)))

    all_line_numbers = np.concatenate(line_number_chunks)
    columns: list[RawColumn] = []
    for index, name in enumerate(names):
        array = np.concatenate(chunks[index])
        chunks[index].clear()  # lowers the peak memory
        if index in float_indices:
            columns.append(NumericVector(array, array))
        else:
            columns.append(TextColumn(name, array, list(code_tables[index]), all_line_numbers))
    return columns


def _run_fast_parser(
    fast_parser: FastParser,
    first_line_number: int,
    names: Sequence[str],
    nan_literals: Mapping[str, str],
    float_indices: set[int],
    integer_indices: set[int],
    nullable_indices: set[int],
) -> list[RawColumn] | None:
    """The columns, or ``None`` if they do not have the assumed types.

    ``nullable_indices`` are those of ``float_indices`` that may have missing values.
    """

    def parse_nullable_float(text: str) -> float:
        return float(nan_literals.get(text) or text.replace("_", "!"))  # float() accepts 1_0

    numeric_dtypes: dict[int, type] = dict.fromkeys(integer_indices, np.int64)
    numeric_dtypes |= dict.fromkeys(float_indices, np.float64)
    indices = range(len(names))
    code_tables = {index: make_code_table() for index in indices if index not in numeric_dtypes}
    converters: Converters = {index: table.__getitem__ for index, table in code_tables.items()}
    converters |= dict.fromkeys(nullable_indices, parse_nullable_float)
    dtypes = [numeric_dtypes.get(index, np.int32) for index in indices]
    arrays = fast_parser(first_line_number - 1, dtypes, converters)
    if not arrays:
        return None
    may_have_empty_rows = (
        numeric_dtypes.keys() <= nullable_indices
        and all("" in map(clean_text, table) for table in code_tables.values())
        and np.isnan([arrays[index] for index in nullable_indices]).all(axis=0).any()
    )
    if may_have_empty_rows or any(_may_lose_decimals(arrays[index]) for index in float_indices):
        return None
    line_numbers = first_line_number + np.arange(len(arrays[0]))
    return [
        NumericVector(array.astype(np.float64), array)
        if index in numeric_dtypes
        else TextColumn(
            names[index], array.astype(np.int64), list(code_tables[index]), line_numbers
        )
        for index, array in enumerate(arrays)
    ]


def _parse_float_batch(
    texts: Sequence[str], nan_literals: Mapping[str, str], decimal: str
) -> Floats | None:
    """The numbers, or ``None`` if one has an unusual syntax or needs exact parsing."""
    values = parse_floats(texts, decimal)
    if values is None:
        values = parse_floats(list(map(nan_literals.get, texts, texts)), decimal)
    return None if values is None or _may_lose_decimals(values) else values


def _may_lose_decimals(values: Floats) -> bool:
    return bool((np.abs(values) >= DECIMAL_PRECISION_LIMIT).any())


def _looks_like_floats(texts: Sequence[str], decimal: str) -> bool:
    """Whether most ``texts`` are distinct, and one rules out the other decimal mark."""
    other_decimal = "," if decimal == "." else "."
    return len(set(texts)) > len(texts) // 2 and any(
        decimal in text and not normalize_number(text.strip(), other_decimal) for text in texts
    )
