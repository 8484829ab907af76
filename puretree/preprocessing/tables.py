"""Splitting any supported table into columns, and looking up columns by name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Floats
from .._utils.validation import is_integer
from ..errors import Argument, ArgumentTypeError, InputError, InputTypeError
from .columns import is_frame_like
from .labels import format_value_list
from .vectors import EXACT_INTEGER_LIMIT, DisplayName

_TABLE_FORMS = "a 2-D array, a list of rows, a dict of columns or a data frame"
_RESHAPE_REMEDY = "Write one row as [row], and one column as [[value] for value in column]."
_NUMBER_TYPES = frozenset({int, float})
_ROW_TYPES = frozenset({list, tuple})


class Table(NamedTuple):
    """The unconverted ``columns`` of a table. ``names`` is ``None`` if they are unnamed."""

    names: tuple[str, ...] | None
    columns: Sequence[Any]


def convert_to_table(X: Any) -> Table:
    """Split ``X`` into columns, which may share memory with it."""
    if isinstance(X, np.ndarray):
        if X.dtype.names:
            return Table(X.dtype.names, [X[name] for name in X.dtype.names])
        if X.ndim != 2:
            problem = Argument("X"), f" must have two dimensions; got shape {X.shape}."
            raise InputError(problem, _RESHAPE_REMEDY)
        return Table(None, list(X.T if np.ma.isMaskedArray(X) else np.asarray(X).T))
    if hasattr(X, "toarray"):
        problem = Argument("X"), " is a sparse matrix, but must be dense."
        raise InputTypeError(problem, "Pass X.toarray().")
    if isinstance(X, Mapping):
        check_pandas_indexes(X.values())
        return Table(tuple(map(str, X)), list(X.values()))
    if is_frame_like(X):
        from .frames import split_frame  # importing Narwhals is slow

        frame = split_frame(X)
        if frame is not None:
            names, columns = frame
            return Table(tuple(map(str, names)), columns)
    if hasattr(X, "__array__"):
        return convert_to_table(np.asarray(X))
    if isinstance(X, str | bytes) or not isinstance(X, Iterable):
        raise ArgumentTypeError("X", X, _TABLE_FORMS, "For a file, use pt.read.")
    return _transpose_rows(list(X))


def _transpose_rows(rows: list[Any]) -> Table:
    row_types = set(map(type, rows))
    if not row_types <= {list, tuple, np.ndarray, dict}:
        rows = list(map(_convert_named_row, rows))
        row_types = set(map(type, rows))
    if rows and all(issubclass(row_type, Mapping) for row_type in row_types):
        keys = dict.fromkeys(chain.from_iterable(rows))
        return Table(tuple(map(str, keys)), [[row.get(key) for row in rows] for key in keys])
    for row_type in row_types:
        if issubclass(row_type, str | bytes | Mapping | set) or not hasattr(row_type, "__len__"):
            problem = f" must be {_TABLE_FORMS}, but a row is a {row_type.__name__}."
            raise InputError((Argument("X"), problem), _RESHAPE_REMEDY)
    column_count = len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        index = next(index for index, row in enumerate(rows) if len(row) != column_count)
        problem = f" has {len(rows[index])} values, but row 0 has {column_count}."
        raise InputError(
            (f"Row {index} of ", Argument("X"), problem), "Write a missing value as None."
        )
    values = list(chain.from_iterable(rows))
    return Table(None, [values[index::column_count] for index in range(column_count)])


def _convert_named_row(row: Any) -> Any:
    """Convert a named tuple, a pandas row or a NumPy record to a dict; keep any other ``row``."""
    if hasattr(row, "iloc") and row.ndim == 1:
        names = row.index
    elif isinstance(row, np.void):
        names = row.dtype.names
    else:
        names = getattr(row, "_fields", None)
    return row if names is None else dict(zip(check_distinct_names(names), row, strict=True))


def convert_to_matrix(X: Any) -> Floats | None:
    """The fast path for numeric input: a float64 copy of a 2-D array or of a list of rows.

    The result is ``None`` if ``X`` is anything else, or if the copy might round an integer.
    """
    if type(X) is np.ndarray:
        if X.ndim != 2 or X.dtype.kind not in "fiu" or X.itemsize > 8:
            return None
        matrix = X.astype(np.float64)
        if X.dtype.kind == "f" or X.itemsize < 8:
            return matrix
    elif type(X) is list and _are_numeric_rows(X):
        try:
            matrix = np.array(X, np.float64)
        except (ValueError, OverflowError):  # ragged rows, or an integer beyond float64
            return None
    else:
        return None
    maximum = np.fmax.reduce(matrix, axis=None, initial=0)
    minimum = np.fmin.reduce(matrix, axis=None, initial=0)
    return matrix if max(maximum, -minimum) < EXACT_INTEGER_LIMIT else None


def _are_numeric_rows(rows: list[Any]) -> bool:
    # The first row alone rejects most other tables, without a pass over all rows.
    if not (rows and type(rows[0]) in _ROW_TYPES and _NUMBER_TYPES.issuperset(map(type, rows[0]))):
        return False
    if not _ROW_TYPES.issuperset(map(type, rows)):
        return False
    return _NUMBER_TYPES.issuperset(map(type, chain.from_iterable(rows)))


@lru_cache(maxsize=64)
def make_default_names(column_count: int) -> tuple[str, ...]:
    return tuple(f"x{index}" for index in range(column_count))


def check_distinct_names(names: Iterable[Any]) -> tuple[str, ...]:
    """Require column ``names`` that are distinct as strings, and return those strings."""
    strings = tuple(map(str, names))
    if len(set(strings)) < len(strings):
        duplicates = [name for name, count in Counter(strings).items() if count > 1]
        raise InputError(
            f"More than one column is named {format_value_list(duplicates)}.", "Rename or drop one."
        )
    return strings


def get_target_name(y: Any) -> str:
    """The name of a series or of a frame's only column, or else ``"y"``."""
    is_frame = hasattr(type(y), "columns")
    names = convert_to_table(y).names if is_frame else [getattr(y, "name", None)]
    return names[0] if names and names[0] and isinstance(names[0], str) else "y"


def find_column_index(key: Any, names: Sequence[str], argument: str) -> int:
    """The index in ``names`` of the column that ``argument`` selects with ``key``.

    ``key`` is tried as a name, then as an index, then as a case-insensitive name.
    """
    name = str(key)
    if name in names:
        return names.index(name)
    if is_integer(key) and -len(names) <= key < len(names):
        return int(key) % len(names)
    matches = [index for index, other in enumerate(names) if other.casefold() == name.casefold()]
    if len(matches) == 1:
        return matches[0]
    if suggestions := get_close_matches(name, names, n=1):
        remedy = f"Did you mean {suggestions[0]!r}?"
    else:
        remedy = f"The columns are {format_value_list(names, 20)}."
    raise InputError((Argument(argument, key), " matches no column."), remedy)


def find_column_name(key: Any, names: Sequence[str], argument: str) -> str:
    return names[find_column_index(key, names, argument)]


def convert_to_list(option: Any) -> list[Any]:
    """The items of an ``option`` that accepts one value, an iterable of values, or ``None``."""
    if option is None:
        return []
    if isinstance(option, str) or not isinstance(option, Iterable):
        return [option]
    return list(option)


def check_equal_lengths(lengths: Sequence[tuple[DisplayName, int]]) -> None:
    """Require that all inputs, given as pairs of a name and a row count, are equally long."""
    for name, length in lengths:
        first_name, first_length = lengths[0]
        if length != first_length:
            raise InputError(
                (
                    "The lengths differ: ",
                    first_name,
                    f" has {first_length:,} rows, but ",
                    name,
                    f" has {length:,}.",
                )
            )


def check_pandas_indexes(inputs: Iterable[Any]) -> None:
    """Reject pandas ``inputs`` whose rows align differently by position and by index."""
    indexes = [value.index for value in inputs if hasattr(value, "iloc")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and set(index) == set(indexes[0]):
            raise InputError(
                "The pandas inputs have the same index in different orders.",
                "To pair rows by index use y.loc[X.index]; to pair them by position use "
                "y.to_numpy().",
            )
