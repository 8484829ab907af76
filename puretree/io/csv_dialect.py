"""The dialect of a CSV or TSV file: detecting it, and splitting the file into rows by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, takewhile
from statistics import median_high

import numpy as np
from attrs import evolve, frozen

from .._utils.arrays import Array
from .._utils.validation import check_integer
from .._utils.warnings import emit_warning
from ..errors import Argument, ArgumentError, InputError, InputWarning, Parts
from ..preprocessing.labels import format_value_list
from ..preprocessing.tables import make_default_names
from .batch_reader import BATCH_SIZE, Batch
from .numpy_parser import Converters, parse_with_numpy
from .text import find_line_offset, iter_lines
from .value_parsers import clean_text

_SEPARATORS = "\t;|,"  # the comma loses a tie, since it also occurs in numbers and in prose
_MIN_COMMA_SCORE = 0.4  # another separator must split at least this fraction of the rows evenly

# The dialect is detected from a sample of rows, which is smaller if the rows are very long.
_SAMPLE_CHARACTERS = 100_000
_MIN_SAMPLE_ROWS = 12
_MAX_SAMPLE_ROWS = 200


@frozen
class Dialect:
    """A file's text, and how to split it into rows.

    Attributes:
        text: The content of the file.
        separator: The character between cells.
        names: The name of each column, or "" if it has none.
        skip_lines: The number of lines above the first row, including the header.
    """

    text: str
    separator: str
    names: tuple[str, ...]
    skip_lines: int

    @property
    def assumed_decimal(self) -> str:
        """The probable decimal mark. It only selects the fast path, and changes no result."""
        if self.separator != "," and re.search(r"\d,\d", self.text[:_SAMPLE_CHARACTERS]):
            return ","
        return "."

    def iter_batches(self, *, keep_empty_rows: bool) -> Iterator[Batch]:
        """The rows, each with a cell for every name.

        A row of only separators is an empty row. So is a blank line, if there is only one column.
        """
        column_count = len(self.names)
        for rows, line_numbers in _parse_batches(self.text, self.separator, self.skip_lines):
            has_multiline_row = not isinstance(line_numbers, range)
            if has_multiline_row and column_count > 1:
                self._warn_if_rows_merged(rows, line_numbers)
            if set(map(len, rows)) == {column_count} and all(row[0].strip() for row in rows):
                yield rows, line_numbers
                continue
            kept_rows = []
            kept_line_numbers = []
            for row, line_number in zip(rows, line_numbers, strict=True):
                if _has_content(row) or (keep_empty_rows and (len(row) > 1 or column_count == 1)):
                    kept_rows.append(self._resize_row(row, line_number))
                    kept_line_numbers.append(line_number)
            if kept_rows:
                yield kept_rows, kept_line_numbers

    def parse_fast(
        self, skip_lines: int, dtypes: Sequence[type], converters: Converters
    ) -> list[Array] | None:
        """A ``FastParser``, which returns ``None`` if NumPy might read the file differently."""
        start = find_line_offset(self.text, skip_lines)
        if self.separator == " " or len(self.names) == 1 or not self._has_simple_quoting(start):
            return None
        leading_zero = re.compile(rf'0(?<=[{re.escape(self.separator)}\s"]0)\d')
        if np.int64 in dtypes and leading_zero.search(self.text, start):  # 007 needs a warning
            return None
        return parse_with_numpy(self.text, skip_lines, self.separator, '"', dtypes, converters)

    def drop_trailing_empty_rows(self) -> "Dialect":
        """A copy without the rows of only separators that spreadsheets write below the data."""
        content_end = len(self.text.rstrip(self.separator + " \n"))
        end = self.text.find("\n", content_end) + 1
        trailing_lines = self.text[end:].splitlines() if end else []
        row_count = sum(self.separator in line or len(self.names) == 1 for line in trailing_lines)
        if not row_count:
            return self
        emit_warning(
            InputWarning(
                f"Skipped the empty rows at the end ({row_count:,}).",
                "To keep one, write ? in a cell.",
            )
        )
        return evolve(self, text=self.text[:end])

    def _warn_if_rows_merged(self, rows: Sequence[list[str]], line_numbers: Sequence[int]) -> None:
        """Two stray quotes in a column, such as ditto marks, merge many rows into a valid one."""
        for row, line_number in zip(rows, line_numbers, strict=True):
            lines = self.separator.join(row).split("\n")
            if len(lines) > 1 and all(
                line.count(self.separator) + 1 == len(self.names) for line in lines
            ):
                emit_warning(
                    InputWarning(
                        f"Lines {line_number} to {line_number + len(lines) - 1} look like a row "
                        "each, but double quotes join them into one.",
                        "If they are separate rows, delete those quotes.",
                    )
                )
                return

    def _has_simple_quoting(self, start: int) -> bool:
        """Whether every quote from ``start`` on opens or closes a cell, as all parsers agree."""
        quote_count = self.text.count('"', start)
        if not quote_count:
            return True
        cells = f"\n{self.text[start:]}\n".replace(self.separator, "\n")
        return quote_count == 2 * cells.count('\n"') == 2 * cells.count('"\n')

    def _resize_row(self, row: list[str], line_number: int) -> list[str]:
        """Pad or truncate ``row`` to the number of columns, if that affects no data."""
        column_count = len(self.names)
        if len(row) == column_count:
            return row
        remedy: Parts
        if any(self.names[len(row) :]) and _has_content(row):
            remedy = ("Give every row a cell for each column, or delete the line if it is a note.",)
        elif _has_content(row[column_count:]):
            remedy = (
                f"Put a value that contains {self.separator!r} in double quotes, and give every "
                "column a name. If the names are further down, pass ",
                Argument("header_line", ...),
                ".",
            )
        else:
            return (row + [""] * column_count)[:column_count]
        noun = "value" if len(row) == 1 else "values"
        raise InputError(
            f"Line {line_number} has {len(row)} {noun} ({format_value_list(row, 3)}), but the "
            f"table has {column_count} columns.",
            (
                *remedy,
                f" If {self.separator!r} is not the separator, pass ",
                Argument("separator", ...),
                ".",
            ),
        )


def detect_dialect(
    text: str, separator: str | None, header: bool, header_line: int | None
) -> Dialect:
    """The dialect of ``text``. ``separator`` and ``header_line`` are detected if ``None``."""
    skip_lines = 0
    if header_line is not None:
        skip_lines = min(_validate_header_line(header_line, header) - 1, len(text))
    if separator is None:
        separator = max(_SEPARATORS, key=lambda option: _score_separator(text, option, skip_lines))
    else:
        separator = _validate_separator(separator)
    if '" ' in text and separator != " ":  # the csv module rejects a space after a closing quote
        text = re.sub(rf'(?<!")" +(?={re.escape(separator)}|\n|$)', '"', text)
    rows, line_ranges = sample_rows(text, separator, skip_lines)
    if not rows:
        raise InputError("The file has no rows.")

    title_count = _count_title_rows(rows, header) if header_line is None else 0
    first_lines = line_ranges[title_count]
    if title_count:
        emit_warning(
            InputWarning(
                f"Skipped the title above line {first_lines[0]}: {format_value_list(rows[0][:1])}.",
                (
                    "If the column names are on another line, pass ",
                    Argument("header_line", ...),
                    ".",
                ),
            )
        )
    rows = rows[title_count:]
    if header:
        return Dialect(text, separator, _complete_names(rows[0], rows[1:]), first_lines[-1])
    column_count = len(rows[0])
    if column_count > 1 and not any(row[-1] for row in rows):  # each row ends with a separator
        column_count -= 1
    return Dialect(text, separator, make_default_names(column_count), first_lines[0] - 1)


def _validate_header_line(header_line: int, header: bool) -> int:
    header_line = check_integer("header_line", header_line, 1)
    if not header:
        raise InputError(
            (Argument("header_line"), " cannot be combined with ", Argument("header", False), "."),
            "Omit one of them.",
        )
    return header_line


def _validate_separator(separator: object) -> str:
    if separator in ("\\t", "tab"):
        return "\t"
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\n\r':
        raise ArgumentError("separator", separator, "one character, such as ';'")
    return separator


def _score_separator(text: str, separator: str, skip_lines: int) -> float:
    """The fraction of the sampled rows that ``separator`` splits into equally many cells."""
    lines = islice(iter_lines(text), skip_lines, skip_lines + _choose_sample_size(text))
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0
    length_counts = Counter(len(row) for row in rows if "".join(row).strip())
    modal_count = max((count for length, count in length_counts.items() if length > 1), default=0)
    fraction = modal_count / max(length_counts.total(), 1)
    return max(fraction, _MIN_COMMA_SCORE) if separator == "," else fraction


def _count_title_rows(rows: list[list[str]], header: bool) -> int:
    """The number of leading ``rows`` that have too few cells to belong to the table."""
    median_length = median_high(map(len, rows))
    median_filled_count = median_high(sum(map(bool, row)) for row in rows)

    def is_title(row: list[str]) -> bool:
        if not header:
            return len(row) == 1 < median_length
        is_comment = row[0].startswith("#") and len(row) != median_length
        is_sparse = 2 * sum(map(bool, row)) <= median_filled_count
        has_index = row[0] == "" and all(row[1:])  # pandas and R omit the name of the index
        return is_comment or (is_sparse and not has_index)

    return len(list(takewhile(is_title, rows[:-1])))


def _complete_names(header: list[str], rows: list[list[str]]) -> tuple[str, ...]:
    """Give an unnamed column a default name, unless it is the first (an index) or mostly empty."""
    names = list(header)
    for index in range(1, len(names)):
        if not names[index]:
            filled_count = sum(index < len(row) and row[index] != "" for row in rows)
            if 2 * filled_count > len(rows):
                names[index] = f"x{index}"
    return tuple(names)


def sample_rows(text: str, separator: str, skip_lines: int) -> tuple[list[list[str]], list[range]]:
    """The first non-empty rows with their cells cleaned, and the line numbers that each spans."""
    batches = _parse_batches(text, separator, skip_lines, _choose_sample_size(text))
    rows, line_numbers = next(batches, ([], []))
    cleaned_rows = []
    line_ranges = []
    for row, line_number in zip(rows, line_numbers, strict=True):
        if _has_content(row):
            cleaned_rows.append(list(map(clean_text, row)))
            line_ranges.append(range(line_number, line_number + _count_lines(row)))
    return cleaned_rows, line_ranges


def _choose_sample_size(text: str) -> int:
    if len(text) < _SAMPLE_CHARACTERS:
        return _MAX_SAMPLE_ROWS
    line_count = text.count("\n", 0, _SAMPLE_CHARACTERS)
    return min(max(line_count, _MIN_SAMPLE_ROWS), _MAX_SAMPLE_ROWS)


def _parse_batches(
    text: str, separator: str, skip_lines: int, batch_size: int = BATCH_SIZE
) -> Iterator[Batch]:
    """Rows of any length. Their line numbers are a ``range`` unless a row spans several lines."""
    lines = islice(iter_lines(text), skip_lines, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start = skip_lines + reader.line_num + 1
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, batch_size))  # keeps the rows before an error
        except csv.Error as error:
            line_number = start + sum(map(_count_lines, rows))
            raise InputError(
                f"The row on line {line_number} has a stray or unclosed double quote ({error}).",
                "Enclose the entire value in quotes, and double the quotes inside it.",
            ) from None
        if not rows:
            return
        stop = skip_lines + reader.line_num + 1
        if stop - start == len(rows):
            yield rows, range(start, stop)
        else:
            yield rows, list(accumulate(map(_count_lines, rows[:-1]), initial=start))


def _count_lines(row: Sequence[str]) -> int:
    return 1 + "".join(row).count("\n")


def _has_content(cells: Sequence[str]) -> bool:
    return any(map(clean_text, cells))
