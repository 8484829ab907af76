"""Parsers for the text of one cell: normalization, numbers and dates."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from .._utils.arrays import Array, Floats

NA_STRINGS = frozenset(
    {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "+nan", "null", "none", "nat"}
)
"""In lower case, the strings that denote a missing value among numbers or dates."""

# Text

_INVISIBLE_CHARACTERS = "\0\u200b\u200e\u200f\u2060\ufeff"
_PUNCTUATION_TO_ASCII = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2013\u2014\u3002", "''\"\"--.", _INVISIBLE_CHARACTERS + "\xad"
)

# Numbers

_SIGNS_TO_ASCII = str.maketrans("\u2212\uff0e\uff0d", "-.-")  # typographic and full-width signs
_CURRENCY_SIGNS = "$£¥\u20a0-\u20bf\uffe5"
_CURRENCY_OR_PERCENT = re.compile(
    rf"^(?P<sign>[-+]?)(?P<prefix>[{_CURRENCY_SIGNS}]) ?(?=[-\d])"
    rf"|(?<=\d) ?(?P<suffix>[{_CURRENCY_SIGNS}%])$"
)
_THOUSANDS_SEPARATORS = {".": ", '", ",": ". '"}  # by decimal mark
_NUMBER_PATTERNS = {
    decimal: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}([{thousands}])\d{{3}}(?:\1\d{{3}})*|\d+)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:e[-+]?\d+)?|[-+]?inf(?:inity)?",
        re.IGNORECASE,
    )
    for decimal, thousands in _THOUSANDS_SEPARATORS.items()
}
_LITERAL_TRANSLATIONS = {
    decimal: str.maketrans(decimal, ".", thousands)
    for decimal, thousands in _THOUSANDS_SEPARATORS.items()
}
_UNIT_PREFIX = rf"[(<>~']|-?[A-Z]{{0,3}}[{_CURRENCY_SIGNS}] ?|(?:USD|EUR|GBP|CHF|JPY|CNY|INR) ?"
_UNIT_SUFFIX = rf" [^\W\d]\S{{0,5}}| ?°[CF]?|[a-z]{{2}}| ?[{_CURRENCY_SIGNS}%元円)-]"
NUMBER_WITH_UNIT = re.compile(
    rf"(?:{_UNIT_PREFIX})-?[\d.,]*\d\)?|-?[\d.,]*\d(?:{_UNIT_SUFFIX})|-?\d*[.,]\d+[^\W\d]\S{{0,5}}"
)
"""Matches "R$ 5", "(5)", "5 kg" and "1.5m", but not "A5" or "5B", which are usually labels."""

# Dates

_YEAR_FIRST_DATE = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T ](\d\d?)(:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)?",
    re.ASCII,
)
_NAIVE_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
PARTIAL_DATE = re.compile(r"\d\d?:[0-5]\d(?::[0-5]\d)?(?: ?[AaPp][Mm])?|\d{4}[-/](?:0\d|1[0-2])")
"""Matches a time of day, or a year and a month."""
_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
LOCALIZED_DATE = re.compile(
    r"(?:\d\d?/\d\d?/\d\d(?:\d\d)?|\d\d?[-.]\d\d?[-.]\d{4}|\d{4}\.\d\d\.\d\d"
    r"|\d{4}年\d\d?月\d\d?日"
    rf"|\d\d?[- ]{_MONTH_NAME}[- ]\d\d(?:\d\d)?|{_MONTH_NAME} \d\d?,? \d{{4}})"
    r"(?:,? \d\d?:\d\d.*)?",
    re.IGNORECASE,
)
"""Matches a date that can only be parsed with a format, such as 03/09/2024."""
_DATE_FORMATS = (
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%Y.%m.%d",
    "%Y年%m月%d日",
)
_TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATETIME_FORMATS = [date + time for date in _DATE_FORMATS for time in _TIME_FORMATS]


def clean_text(text: str) -> str:
    """Remove invisible differences: outer whitespace, no-break spaces and decomposed accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\xa0\u2009\u202f]", " ", text))
    return text.strip().strip(" " + _INVISIBLE_CHARACTERS)


def normalize_text(text: str) -> str:
    """A comparison key that ignores case, width, spacing, quote and dash style, and a final "."."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION_TO_ASCII)
    return " ".join(text.casefold().split()).removesuffix(".") or text


def strip_common_symbol(texts: Sequence[str]) -> Sequence[str]:
    """Remove the currency or percent sign from ``texts``, if they all have the same one."""
    symbols = set()
    for text in texts:
        match = _CURRENCY_OR_PERCENT.search(text)
        if not match:
            return texts
        symbols.add(match["prefix"] or match["suffix"])
    if len(symbols) > 1:
        return texts
    return [_CURRENCY_OR_PERCENT.sub(r"\g<sign>", text, count=1) for text in texts]


def normalize_number(text: str, decimal: str) -> str | None:
    """``text`` as a literal that ``float`` accepts, or ``None`` if it is not a number."""
    if not text.isascii():
        text = text.translate(_SIGNS_TO_ASCII)
    if not _NUMBER_PATTERNS[decimal].fullmatch(text):
        return None
    return text.translate(_LITERAL_TRANSLATIONS[decimal])


def is_number_text(text: str) -> bool:
    """Whether ``text`` is a number with either decimal mark."""
    return bool(normalize_number(text, ".") or normalize_number(text, ","))


def parse_floats(texts: Sequence[str], decimal: str = ".") -> Floats | None:
    """The fast path: ``None`` unless all are numbers without thousands separators or symbols."""
    joined = "|".join(texts)
    if "_" in joined or (decimal == "," and "." in joined):
        return None
    literals = texts if decimal == "." else joined.replace(",", ".").split("|")
    try:
        values = np.fromiter(map(float, literals), np.float64, len(literals))
    except ValueError:
        return None
    return values if len(values) == len(texts) else None  # a text may itself contain "|"


def parse_date(text: str, date_format: str | None) -> Any:
    """``text`` as a datetime64 in UTC, or ``None``. A date with the year first needs no format."""
    if date_format:
        timestamp = _parse_formatted_date(text, date_format)
        if timestamp is not None:
            return timestamp
    return _parse_year_first_date(text)


def _parse_formatted_date(text: str, date_format: str) -> Any:
    # Python 3.13 deprecates a format without a year, so its default year is made explicit.
    if set(re.findall("%(.)", date_format)).isdisjoint("yYGcx"):
        text = f"1900|{text}"
        date_format = f"%Y|{date_format}"
    try:
        parsed = datetime.strptime(text, date_format)
    except (ValueError, re.error):
        return None
    utc_offset = np.timedelta64(parsed.utcoffset() or 0, "us")
    return np.datetime64(parsed.replace(tzinfo=None)) - utc_offset


def _parse_year_first_date(text: str) -> Any:
    match = _YEAR_FIRST_DATE.fullmatch(text)
    if not match:
        return None
    year, month, day, hour, after_hour, offset_sign, offset_hours, offset_minutes = match.groups("")
    if not "1678" < year < "2262":  # nanoseconds would overflow, so truncate to microseconds
        after_hour = after_hour[: len(":00:00.000000")]
    try:
        local_time = np.datetime64(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{after_hour}")
    except (ValueError, OverflowError):
        return None
    if not offset_sign:
        return local_time
    utc_offset = int(offset_sign + offset_hours) * 60 + int(offset_sign + (offset_minutes or "0"))
    return local_time - np.timedelta64(utc_offset, "m")


def parse_iso_dates(texts: Sequence[str]) -> Array | None:
    """The fast path: ``None`` unless all are ISO 8601 dates or times without a time zone."""
    if not (texts and all(map(_NAIVE_ISO_DATE.fullmatch, texts))):
        return None
    try:
        return np.array(texts, "M8")
    except (ValueError, OverflowError):
        return None


def infer_date_format(texts: Sequence[str]) -> str | None:
    """The common format that parses all ``texts``, or ``None`` unless there is exactly one."""
    candidates = [
        date_format
        for date_format in _DATETIME_FORMATS
        if all(parse_date(text, date_format) is not None for text in texts)
    ]
    return candidates[0] if len(candidates) == 1 else None
