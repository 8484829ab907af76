"""Numeric and categorical vectors, which hold one column of input, and the casts between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from .._utils.arrays import Array, Bools, Floats, Ints
from ..errors import Argument, InputError, InputTypeError, Text, format_value
from ..schema import Label
from .labels import (
    NO_MATCH,
    convert_to_label,
    convert_to_numpy_time,
    format_value_list,
    get_value_kind,
    is_missing,
    match_labels,
    parse_label,
)

EXACT_INTEGER_LIMIT = 2.0**53  # float64 represents every integer of smaller magnitude
MISSING_CODE = -1  # as an index, it selects the element that lookup tables append for it

DisplayName: TypeAlias = str | Argument
"""How messages refer to a vector, such as ``"column 'age'"`` or ``Argument("weights")``."""


@frozen(eq=False)
class NumericVector:
    """A column of numbers, dates or durations.

    Attributes:
        values: The float64 value of each row, or NaN if it is missing. Times are in seconds.
        originals: The value of each row before its conversion; arbitrary if it is missing.
        has_dates: Whether ``values`` are seconds since 1970 in UTC.
    """

    values: Floats
    originals: Array
    has_dates: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    def take(self, rows: Array) -> NumericVector:
        return NumericVector(self.values[rows], self.originals[rows], self.has_dates)


@frozen(eq=False)
class CategoricalVector:
    """A dictionary-encoded column.

    Attributes:
        codes: For each row, an index into ``labels``, or ``MISSING_CODE``.
        labels: The distinct values.
        is_declared: Whether ``labels`` is final. Otherwise they are the values that occur, which
            may still be sorted or converted to numbers.
    """

    codes: Ints
    labels: Sequence[Any]
    is_declared: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Bools:
        return self.codes < 0

    def count_labels(self) -> Ints:
        """The number of rows with each label."""
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]

    def take(self, rows: Array) -> CategoricalVector:
        """The selected ``rows``. Labels that no longer occur are dropped, unless declared."""
        selection = CategoricalVector(self.codes[rows], self.labels, self.is_declared)
        return selection if self.is_declared else selection.drop_unused_labels()

    def drop_unused_labels(self) -> CategoricalVector:
        return self.select_labels(np.flatnonzero(self.count_labels()).tolist())

    def select_labels(self, indices: list[int]) -> CategoricalVector:
        """Keep the labels at ``indices``, in that order. Rows with other labels become missing."""
        new_codes = np.full(len(self.labels) + 1, MISSING_CODE)
        new_codes[indices] = np.arange(len(indices))
        labels = [self.labels[index] for index in indices]
        return CategoricalVector(new_codes[self.codes], labels, self.is_declared)

    def map_labels(self, label_values: Sequence[float] | Array) -> Floats:
        """For each row, its label's element of ``label_values``, or NaN if it is missing."""
        return np.array([*label_values, np.nan])[self.codes]


Vector: TypeAlias = NumericVector | CategoricalVector


def make_code_table() -> dict[Any, int]:
    """A dict that gives each new key the next integer code when it is looked up."""
    return defaultdict(count().__next__)


def factorize_values(values: Collection[Any]) -> CategoricalVector:
    """Dictionary-encode ``values``, with the labels in order of first occurrence."""
    code_table = make_code_table()
    codes = np.fromiter(map(code_table.__getitem__, values), np.int64, len(values))
    return CategoricalVector(codes, list(code_table))


def merge_equal_labels(codes: Ints, labels: Sequence[Any]) -> CategoricalVector:
    """A vector from ``codes`` into ``labels`` that may have duplicates."""
    distinct = factorize_values(labels)
    return CategoricalVector(np.append(distinct.codes, MISSING_CODE)[codes], distinct.labels)


def drop_missing_labels(vector: CategoricalVector) -> CategoricalVector:
    """Replace the labels that denote a missing value, such as ``None``, with ``MISSING_CODE``."""
    indices = [index for index, label in enumerate(vector.labels) if not is_missing(label)]
    return vector if len(indices) == len(vector.labels) else vector.select_labels(indices)


def insert_missing_rows(vector: Vector, missing: Bools) -> Vector:
    """A vector with ``len(missing)`` rows, of which those that are not missing are ``vector``."""

    def scatter_rows(array: Array, filled: Array) -> Array:
        filled[~missing] = array
        return filled

    row_count = len(missing)
    if isinstance(vector, CategoricalVector):
        codes = scatter_rows(vector.codes, np.full(row_count, MISSING_CODE))
        return CategoricalVector(codes, vector.labels, vector.is_declared)
    values = scatter_rows(vector.values, np.full(row_count, np.nan))
    originals = scatter_rows(vector.originals, np.zeros(row_count, vector.originals.dtype))
    return NumericVector(values, originals, vector.has_dates)


def convert_time_array(times: Array) -> NumericVector:
    """Convert datetime64 or timedelta64 to seconds. The rounding does not depend on the unit."""
    has_dates = times.dtype.kind == "M"
    seconds = times.astype("M8[s]" if has_dates else "m8[s]")
    fractions = (times - seconds) / np.timedelta64(1, "s")
    return NumericVector(seconds.view(np.int64) + fractions, times, has_dates)


def convert_time_scalars(times: Sequence[Any]) -> NumericVector:
    """Convert datetime64 or timedelta64 scalars, whose units may differ, to seconds."""
    dtypes = [time.dtype for time in times]
    if len(set(dtypes)) < 2:
        return convert_time_array(np.array(times) if times else np.empty(0, "M8[s]"))
    # One array would use the finest unit, and the year 9999 overflows in nanoseconds.
    originals = np.array(times, object)
    values = np.empty(len(times))
    for dtype in set(dtypes):
        rows = [row for row, row_dtype in enumerate(dtypes) if row_dtype == dtype]
        values[rows] = convert_time_array(originals[rows].astype(dtype)).values
    return NumericVector(values, originals, has_dates=dtypes[0].kind == "M")


def convert_numbers(numbers: Sequence[Any] | Array, display_name: DisplayName) -> NumericVector:
    """Convert Python ``numbers`` of any type, among which ``None`` is missing."""
    originals = np.array(numbers, object)
    try:
        return NumericVector(originals.astype(np.float64), originals)
    except OverflowError:
        problem = display_name, " has a number too large for float64."
        raise InputError(problem, "Scale it down.") from None


def expand_codes(codes: Ints, dictionary: NumericVector) -> NumericVector:
    """The element of ``dictionary`` at each of ``codes``, or NaN for ``MISSING_CODE``."""
    values = np.append(dictionary.values, np.nan)[codes]
    originals = dictionary.originals[codes] if len(dictionary) else values
    return NumericVector(values, originals, dictionary.has_dates)


def infer_type(vector: Vector, display_name: DisplayName) -> Vector:
    """Make ``vector`` numeric if its undeclared labels are all numbers, dates or durations.

    Raises:
        InputError: The labels are of mixed kinds, or of an unsupported type.
    """
    if isinstance(vector, NumericVector) or vector.is_declared:
        return vector
    kinds = set(map(get_value_kind, set(map(type, vector.labels))))
    if kinds <= {"text", "booleans"}:
        return vector
    if kinds == {"numbers"}:
        return expand_codes(vector.codes, convert_numbers(vector.labels, display_name))
    if kinds in ({"dates"}, {"durations"}):
        times = list(map(convert_to_numpy_time, vector.labels))
        return expand_codes(vector.codes, convert_time_scalars(times))
    raise _make_label_kind_error(vector.labels, display_name)


def _make_label_kind_error(labels: Sequence[Any], display_name: DisplayName) -> InputError:
    first_by_kind = {get_value_kind(type(label)): label for label in reversed(labels)}
    if "objects" in first_by_kind:
        value = first_by_kind["objects"]
        return InputTypeError(
            (display_name, f" holds {format_value(value)}, a {type(value).__name__}."),
            "Convert it to numbers, text or dates, or drop it.",
        )
    examples = (f"{kind} ({format_value(first_by_kind[kind])})" for kind in sorted(first_by_kind))
    return InputError(
        (display_name, f" mixes {' and '.join(examples)}."),
        (
            "Write a missing value as None or, to treat every value as a label, pass ",
            Argument("nominal", ...),
            ".",
        ),
    )


def cast_to_numeric(vector: Vector, display_name: DisplayName) -> NumericVector:
    """Require numbers or times. Numeric strings are parsed, and booleans become 0 and 1."""
    if isinstance(vector, NumericVector):
        return vector
    labels = list(map(parse_label, vector.labels))
    if "text" in map(get_value_kind, set(map(type, labels))):
        texts = [label for label in labels if get_value_kind(type(label)) == "text"]
        problem = f" must hold numbers, but has {format_value_list(texts, 3)}."
        raise InputError((display_name, problem))
    labels = [int(label) if isinstance(label, bool | np.bool_) else label for label in labels]
    inferred = infer_type(CategoricalVector(vector.codes, labels), display_name)
    if isinstance(inferred, NumericVector):
        return inferred
    return expand_codes(vector.codes, convert_numbers([], display_name))  # every row is missing


def cast_to_categorical(vector: Vector, display_name: DisplayName) -> CategoricalVector:
    """A declared vector with labels of built-in types, sorted unless they were already declared."""
    if isinstance(vector, NumericVector):
        vector = _factorize_numbers(vector)
    labels = list(map(convert_to_label, vector.labels))
    if len(set(labels)) < len(labels):
        problem = display_name, " has distinct values that convert to the same label."
        raise InputError(problem, "Convert it to text.")
    converted = CategoricalVector(vector.codes, labels, is_declared=True)
    return converted if vector.is_declared else converted.select_labels(_argsort_labels(labels))


def _factorize_numbers(vector: NumericVector) -> CategoricalVector:
    """Dictionary-encode the original values, with the labels in ascending order."""
    is_present = ~vector.missing
    distinct, inverse = np.unique(vector.originals[is_present], return_inverse=True)
    codes = np.full(len(vector), MISSING_CODE)
    codes[is_present] = inverse
    # tolist() would turn times in nanoseconds into integers.
    labels = list(distinct) if distinct.dtype.kind in "mM" else distinct.tolist()
    return CategoricalVector(codes, labels, is_declared=True)


def _argsort_labels(labels: list[Label]) -> list[int]:
    """The indices that sort ``labels``, with numbers before strings."""
    keys: list[Any] = labels
    if len(set(map(type, labels))) > 1:
        keys = [(isinstance(label, str), label) for label in labels]
    return sorted(range(len(keys)), key=keys.__getitem__)


def encode_levels(vector: Vector, levels: Sequence[Label], display_name: DisplayName) -> Floats:
    """The index in ``levels`` of each row's value, or NaN if it is missing or unknown."""
    categorical = cast_to_categorical(vector, display_name)
    indices = match_labels(categorical.labels, levels)
    return categorical.map_labels([np.nan if index == NO_MATCH else index for index in indices])


def check_precision(vector: NumericVector, display_name: DisplayName) -> None:
    """Require that distinct original values are still distinct in float64."""
    values = vector.values
    originals = vector.originals
    if originals.dtype.kind == "f" and originals.itemsize <= 8:
        return
    if originals.dtype.kind in "iu" and not (np.abs(values) >= EXACT_INTEGER_LIMIT).any():
        return
    collision = _find_collision(values, originals)
    if collision is None:
        return
    smaller, larger = sorted(collision)
    remedy: Text
    if vector.has_dates:
        remedy = "Round the times to milliseconds, or subtract the earliest."
    else:
        remedy = (
            "Subtract an offset or round the values; if they are identifiers, pass ",
            Argument("nominal", ...),
            ".",
        )
    problem = display_name, f" has {smaller} and {larger}, which are equal in float64."
    raise InputError(problem, remedy)


def _find_collision(values: Floats, originals: Array) -> Array | None:
    """Two distinct ``originals`` whose ``values`` are equal, or ``None``."""
    sorted_values = np.sort(values)
    duplicates = sorted_values[1:][sorted_values[1:] == sorted_values[:-1]]
    rows = np.flatnonzero(np.isin(values, duplicates))
    rows = rows[np.argsort(values[rows])]
    previous_rows = rows[:-1]
    next_rows = rows[1:]
    collides = values[next_rows] == values[previous_rows]
    collides &= originals[next_rows] != originals[previous_rows]
    if not collides.any():
        return None
    first = collides.argmax()
    return originals[rows[first : first + 2]]
