"""Numbers, labels and thresholds as short text."""

import math
import re
from datetime import datetime, timedelta
from decimal import Decimal

from ..schema import Column, Label
from ..splits import Threshold

_SECONDS_PER_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_MIN_TIMESTAMP = (datetime(1, 1, 2) - _EPOCH).total_seconds()
_MAX_TIMESTAMP = (datetime(9999, 12, 31) - _EPOCH).total_seconds()
_AMBIGUOUS_LABEL = re.compile(r"""^$|^[\s'"]|\s$|[,{}]| (and|or|then|->) """)


def format_number(value: float, digits: int = 4) -> str:
    """A number to ``digits`` significant digits, but with all of its integer part."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value:z.{digits}g}" if digits < 16 else repr(float(value))


def format_label(value: Label) -> str:
    """A column name, level or class, quoted only if it could be confused with a rule's syntax."""
    text = str(value)
    return text if text.isprintable() and not _AMBIGUOUS_LABEL.search(text) else repr(text)


def format_threshold(split: Threshold, column: Column) -> str:
    """The threshold, rounded only as far as every training row stays in its branch."""
    threshold = float(split.threshold)
    if column.time and _MIN_TIMESTAMP < threshold < _MAX_TIMESTAMP:
        return _format_timestamp(split)
    for text in (f"{threshold:.6g}", f"{threshold:.12g}"):
        rounded = float(text)
        if _is_within_margin(rounded, split):
            return repr(rounded).removesuffix(".0")
    return repr(threshold).removesuffix(".0")


def _is_within_margin(rounded: float, split: Threshold) -> bool:
    return rounded == split.threshold or abs(rounded - split.threshold) < split.margin


def _format_timestamp(split: Threshold) -> str:
    """The threshold in UTC, to the day, the minute, the second or a fraction of a second."""
    threshold = float(split.threshold)
    seconds = math.floor(threshold)
    text = (_EPOCH + timedelta(seconds=seconds)).isoformat(" ")
    day_start = seconds - seconds % _SECONDS_PER_DAY
    day_end = day_start + _SECONDS_PER_DAY
    # A date without a time can be read as either end of the day, so both must be in the margin.
    if _is_within_margin(day_start, split) and day_end <= threshold + split.margin:
        return text[: len("YYYY-MM-DD")]
    if _is_within_margin(seconds - seconds % 60, split):
        return text[: len("YYYY-MM-DD HH:MM")]
    if _is_within_margin(seconds, split):
        return text
    return text + f"{_round_subseconds(seconds, split):f}".removeprefix("0")


def _round_subseconds(seconds: int, split: Threshold) -> Decimal:
    """The part of the threshold after ``seconds``, to 3, 6 or 9 decimals if the margin allows."""
    fraction = Decimal(float(split.threshold)) - seconds
    for decimal_count in (3, 6, 9):
        rounded = round(fraction, decimal_count)
        if rounded < 1 and _is_within_margin(seconds + float(rounded), split):
            return rounded
    return fraction
