"""Detecting a CSV header that is really the first row of the data."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from .._utils.warnings import emit_warning
from ..errors import Argument, InputError, InputWarning
from ..preprocessing.labels import format_value_list
from .csv_dialect import Dialect, sample_rows
from .value_parsers import NA_STRINGS, is_number_text, normalize_number, parse_date


def check_header(dialect: Dialect) -> None:
    """Raise if the column names are probably data, and warn if they may be."""
    rows, _ = sample_rows(dialect.text, dialect.separator, dialect.skip_lines)
    numeric_names = []  # numbers or dates, above columns of the same
    recurring_names = []  # labels that also occur in their own column
    text_column_count = 0
    header_evidence = 0.0
    for name, cells in zip(dialect.names, zip(*rows, strict=False), strict=False):
        present = [cell for cell in cells if cell != "?" and cell.lower() not in NA_STRINGS]
        if not name or not present:
            continue
        if 2 * sum(map(_is_number_or_date, present)) > len(present):
            if not (_is_number_or_date(name) or name in ("?", "NA")):
                return  # text above numbers is a header
            numeric_names.append(name)
            continue
        text_column_count += 1
        if name in cells:
            recurring_names.append(name)
        else:  # this is weak evidence in a column whose values seldom recur
            header_evidence += _compute_duplicate_fraction(cells)

    labels_suggest_data = len(recurring_names) > header_evidence
    numbers_suggest_data = numeric_names and (
        recurring_names or not _are_plausible_names(numeric_names, text_column_count)
    )
    if labels_suggest_data or numbers_suggest_data:
        raise InputError(
            f"Line {dialect.skip_lines} looks like data, not like column names: "
            f"{format_value_list(dialect.names, 4)}.",
            (
                "If the file has no header, pass ",
                Argument("header", False),
                "; if these are the names, pass ",
                Argument("header_line", dialect.skip_lines),
                ".",
            ),
        )
    if recurring_names or (numeric_names and text_column_count):
        description = "numbers" if numeric_names else "values that recur"
        emit_warning(
            InputWarning(
                f"Read line {dialect.skip_lines} as the header, though it has {description}: "
                f"{format_value_list(numeric_names or recurring_names, 4)}.",
                ("If it is data, pass ", Argument("header", False), "."),
            )
        )


def _is_number_or_date(text: str) -> bool:
    return is_number_text(text) or parse_date(text, None) is not None


def _compute_duplicate_fraction(cells: Sequence[str]) -> float:
    return sum(count for count in Counter(cells).values() if count > 1) / len(cells)


def _are_plausible_names(names: list[str], text_column_count: int) -> bool:
    """Whether numeric ``names`` are 0, 1, 2, ..., or years or wavelengths beside text columns."""
    if len(names) < 2:
        return False
    if names == list(map(str, range(len(names)))):
        return True
    values = [float(normalize_number(name, ".") or "nan") for name in names]
    are_years = all(1900 <= value <= 2100 for value in values)
    are_ascending = all(previous < value for previous, value in pairwise(values))
    return text_column_count > 0 and are_ascending and (are_years or len(names) > 4)
