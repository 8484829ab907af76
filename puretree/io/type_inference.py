"""Type inference for a column of a CSV file: numbers, dates or labels.

Where the cells have two interpretations that give different trees, the error names the option
that chooses between them.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import cast

import numpy as np

from .._utils.arrays import Bools
from .._utils.warnings import emit_warning
from ..errors import Argument, InputError, InputWarning, format_value
from ..preprocessing.labels import parse_label
from ..preprocessing.vectors import (
    CategoricalVector,
    NumericVector,
    Vector,
    convert_time_array,
    convert_time_scalars,
    expand_codes,
    merge_equal_labels,
)
from .text_column import RawColumn, TextColumn
from .value_parsers import (
    LOCALIZED_DATE,
    NUMBER_WITH_UNIT,
    PARTIAL_DATE,
    infer_date_format,
    is_number_text,
    normalize_number,
    normalize_text,
    parse_date,
    parse_floats,
    parse_iso_dates,
    strip_common_symbol,
)

# Up to this many distinct texts may be the levels of a scale, as in 2, 3, 4, "5more".
_MAX_SCALE_LEVELS = 10

# The numbers of distinct texts that each heuristic inspects.
_TYPE_SAMPLE_SIZE = 20
_LABEL_SAMPLE_SIZE = 200
_DECIMAL_SAMPLE_SIZE = 1000


def infer_decimal_mark(columns: Iterable[RawColumn], separator: str, assumed_decimal: str) -> str:
    """The decimal mark on which ``columns`` agree. Parsed floats have ``assumed_decimal``."""
    evidence: dict[str, str] = {}  # by mark, a cell that is a number only with that mark
    ambiguities: dict[str, str] = {}  # by mark, a cell in which it may also separate thousands
    for column in columns:
        if isinstance(column, NumericVector):
            if column.originals.dtype.kind == "f":
                description = f"Another column has the decimal mark {assumed_decimal!r}"
                evidence.setdefault(assumed_decimal, description)
            continue
        for text, number in _sample_punctuated_numbers(column):
            valid_marks = [mark for mark in ".," if normalize_number(number, mark)]
            if len(valid_marks) == 1:
                evidence.setdefault(valid_marks[0], column.format_cell(text))
                break
            mark = "." if "." in number else ","
            if valid_marks and mark not in ambiguities:
                ambiguities[mark] = column.format_cell(text)
    if len(evidence) == 1:
        return next(iter(evidence))
    if evidence:
        problem = f"The decimal marks differ. {evidence[',']}. {evidence['.']}."
    elif "," in ambiguities:
        problem = f"{ambiguities[',']}, which may have decimals or thousands."
    elif "." in ambiguities and separator == ";":  # the separator of locales with a decimal comma
        problem = f"{ambiguities['.']}, which may have decimals or thousands."
    else:
        return "."
    raise InputError(
        problem,
        (
            "Pass ",
            Argument("decimal", "."),
            " or ",
            Argument("decimal", ","),
            "; or, if these are not numbers, pass ",
            Argument("nominal", ...),
            ".",
        ),
    )


def _sample_punctuated_numbers(column: TextColumn) -> list[tuple[str, str]]:
    """Texts with a point or a comma, each also without its symbol, if most texts are numbers."""
    joined = "".join(column.texts)
    if "." not in joined and "," not in joined:
        return []
    texts = column.mark_na_strings().texts
    numbers = strip_common_symbol(texts)
    if not _is_majority([is_number_text(number) for number in numbers[:_TYPE_SAMPLE_SIZE]]):
        return []
    pairs = zip(texts, numbers, strict=True)
    punctuated = [(text, number) for text, number in pairs if "." in number or "," in number]
    return punctuated[:_DECIMAL_SAMPLE_SIZE]


def infer_column_type(column: TextColumn, decimal: str, date_format: str | None) -> Vector:
    """Parse ``column`` as numbers or dates if every cell is one, and as labels if few are."""
    present = column.mark_na_strings()
    if not present.texts:
        return parse_label_column(column)
    sample = present.texts[:_TYPE_SAMPLE_SIZE]
    if _is_majority([parse_date(text, date_format) is not None for text in sample]):
        return parse_date_column(present, date_format)
    literals = _normalize_numbers(present, decimal)
    if None not in literals:
        _warn_if_zero_padded(present)
        return present.convert_literals(cast(list[str], literals))
    is_word = np.array([literal is None for literal in literals])
    counts = present.count_texts()
    if is_word.mean() < 0.5 or counts[is_word].sum() < counts[~is_word].sum():
        _report_words_among_numbers(present, is_word)
    elif all(map(is_number_text, present.texts)):
        return parse_numeric_column(present, decimal)  # raises for the other decimal mark
    elif _is_majority([bool(LOCALIZED_DATE.fullmatch(text)) for text in sample]):
        return parse_date_column(present, date_format)  # raises if the format is ambiguous
    return parse_and_check_labels(column)


def _is_majority(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def find_zero_padded_text(column: TextColumn) -> str | None:
    """The first text such as "007", if all texts are unsigned integers."""
    if not "".join(column.texts).isdecimal():
        return None
    return next((text for text in column.texts if text[0] == "0" and len(text) > 1), None)


def _warn_if_zero_padded(column: TextColumn) -> None:
    if text := find_zero_padded_text(column):
        emit_warning(
            InputWarning(
                f"{column.format_cell(text)}, which was read as a number.",
                ("If it is a code, pass ", Argument("nominal", [column.name]), "."),
            )
        )


def _report_words_among_numbers(column: TextColumn, is_word: Bools) -> None:
    """Raise an error, or only warn if the texts look like the levels of a scale."""
    counts = column.count_texts()
    rarest_word = int(np.flatnonzero(is_word)[counts[is_word].argmin()])
    is_frequent = counts[rarest_word] > max(1, counts.sum() / 50)
    has_decimals = "." in "".join(compress(column.texts, ~is_word))
    location = f"{column.format_cell(column.texts[rarest_word])}, among numbers"
    if len(column.texts) > _MAX_SCALE_LEVELS or not is_frequent or has_decimals:
        raise InputError(
            f"{location}.",
            (
                "Correct the cell, pass its text in ",
                Argument("missing_values", ...),
                ", or delete the line if it holds units or totals. To read every value as a "
                "label, pass ",
                Argument("nominal", [column.name]),
                ".",
            ),
        )
    emit_warning(
        InputWarning(
            f"{location}, so it was read as nominal.",
            (
                "Pass ",
                Argument("nominal", [column.name]),
                " to confirm, or pass the text in ",
                Argument("missing_values", ...),
                ".",
            ),
        )
    )


def parse_numeric_column(column: TextColumn, decimal: str) -> NumericVector:
    column = column.mark_na_strings()
    literals = _normalize_numbers(column, decimal)
    if None in literals:
        text = column.texts[literals.index(None)]
        raise InputError(
            f"{column.format_cell(text)}, where a number is expected.",
            (
                "Correct the cell, or pass its text in ",
                Argument("missing_values", ...),
                " or the decimal mark in ",
                Argument("decimal", ...),
                ".",
            ),
        )
    return column.convert_literals(cast(list[str], literals))


def _normalize_numbers(column: TextColumn, decimal: str) -> Sequence[str | None]:
    """For each text, a literal that ``float`` accepts, or ``None`` if it is not a number."""
    values = parse_floats(column.texts, decimal)
    if values is None or np.isnan(values).any():
        return [normalize_number(text, decimal) for text in strip_common_symbol(column.texts)]
    return column.texts if decimal == "." else [text.replace(",", ".") for text in column.texts]


def parse_date_column(column: TextColumn, date_format: str | None) -> NumericVector:
    column = column.mark_na_strings()
    if not date_format:
        iso_dates = parse_iso_dates(column.texts)
        if iso_dates is not None:
            return expand_codes(column.codes, convert_time_array(iso_dates))
        if any(map(LOCALIZED_DATE.fullmatch, column.texts)):
            date_format = infer_date_format(column.texts)
    dates = [parse_date(text, date_format) for text in column.texts]
    for text, date in zip(column.texts, dates, strict=True):
        if date is None:
            raise InputError(
                f"{column.format_cell(text)}, where a date like 2024-01-31 is expected.",
                (
                    "Correct the cell, or pass the format, as in ",
                    Argument("date_format", "%d/%m/%Y"),
                    "; to read the dates as labels, pass ",
                    Argument("nominal", [column.name]),
                    ".",
                ),
            )
    return expand_codes(column.codes, convert_time_scalars(dates))


def parse_label_column(column: TextColumn) -> CategoricalVector:
    """Boolean or numeric labels if that conversion is lossless, and otherwise the texts."""
    present = column.mark_na_strings()
    if not present.texts:
        return column.to_vector()
    are_booleans = all(text.lower() in ("true", "false") for text in present.texts)
    if are_booleans or all(map(_is_canonical_number, present.texts)):
        return merge_equal_labels(present.codes, list(map(parse_label, present.texts)))
    return column.to_vector()


def _is_canonical_number(text: str) -> bool:
    """Whether ``text`` is a finite number exactly as Python would print it."""
    value = parse_label(text)
    return not isinstance(value, str | bool) and str(value) == text and "inf" not in text


def parse_and_check_labels(column: TextColumn) -> CategoricalVector:
    """``parse_label_column``, with an error or a warning for texts that may not be labels."""
    vector = parse_label_column(column)
    if str not in map(type, vector.labels):
        return vector
    text_by_key = _index_by_normalized_text(column)
    if len(column.texts) > _MAX_SCALE_LEVELS:
        sample = [text for text in column.texts[:_LABEL_SAMPLE_SIZE] if not is_number_text(text)]
        _reject_numbers_with_units(column, sample)
        _warn_if_partial_dates(column, sample)
    _warn_if_na_labels(column, text_by_key)
    return vector


def _index_by_normalized_text(column: TextColumn) -> dict[str, str]:
    """Each text by its normalized form, which no two may share."""
    text_by_key: dict[str, str] = {}
    for text in column.texts:
        first_text = text_by_key.setdefault(normalize_text(text), text)
        if first_text != text:
            raise InputError(
                f"{column.format_cell(text)} and also {format_value(first_text)}, which differ "
                "only in case, spacing or punctuation.",
                (
                    "Make them identical or, to keep both, pass ",
                    Argument("nominal", [column.name]),
                    ".",
                ),
            )
    return text_by_key


def _reject_numbers_with_units(column: TextColumn, sample: Sequence[str]) -> None:
    quantities = list(filter(NUMBER_WITH_UNIT.fullmatch, sample))
    if len(quantities) > 0.9 * len(sample):
        raise InputError(
            f"{column.format_cell(quantities[0])}, a number with a unit or a symbol.",
            (
                "Remove the units or, to read every value as a label, pass ",
                Argument("nominal", [column.name]),
                ".",
            ),
        )


def _warn_if_partial_dates(column: TextColumn, sample: Sequence[str]) -> None:
    if sample and all(map(PARTIAL_DATE.fullmatch, sample)):
        emit_warning(
            InputWarning(
                f"{column.format_cell(sample[0])}, which was kept as a label and has no order.",
                (
                    "To read times, pass ",
                    Argument("date_format", "%H:%M"),
                    " or ",
                    Argument("date_format", "%Y-%m"),
                    "; to confirm, pass ",
                    Argument("nominal", [column.name]),
                    ".",
                ),
            )
        )


def _warn_if_na_labels(column: TextColumn, text_by_key: Mapping[str, str]) -> None:
    for key in ("na", "n/a", "#n/a", "nan", "null"):
        if key in text_by_key:
            text = text_by_key[key]
            emit_warning(
                InputWarning(
                    f"{column.format_cell(text)}, which was kept as a label.",
                    ("If it marks a missing value, pass ", Argument("missing_values", [text]), "."),
                )
            )
