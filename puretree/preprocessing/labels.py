"""Scalar values: their kinds, their conversion to labels, and the matching of labels."""

import contextlib
import math
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from enum import Enum
from numbers import Number
from typing import Any, Literal, TypeAlias

import numpy as np

from ..errors import format_value
from ..schema import Label

ValueKind: TypeAlias = Literal["text", "booleans", "numbers", "dates", "durations", "objects"]

NO_MATCH = -1

_LABEL_TYPES = frozenset({str, int, float, bool})
# The first match wins, because bool, timedelta64 and complex are also subclasses of Number.
_BASE_TYPES: tuple[tuple[ValueKind, tuple[type, ...]], ...] = (
    ("text", (str, bytes, Enum)),
    ("booleans", (bool, np.bool_)),
    ("dates", (date, np.datetime64)),
    ("durations", (timedelta, time, np.timedelta64)),
    ("objects", (complex, np.complexfloating)),
    ("numbers", (Number,)),
)
_BOOLEANS = {"true": True, "false": False}


def get_value_kind(value_type: type) -> ValueKind:
    """The kind of the values of ``value_type``; ``"objects"`` if it is not supported."""
    return next((kind for kind, bases in _BASE_TYPES if issubclass(value_type, bases)), "objects")


def is_missing(value: Any) -> bool:
    """Whether ``value`` is ``None``, NaN, NaT or pandas' NA."""
    if hasattr(value, "is_snan"):  # a Decimal, whose signalling NaN raises when compared
        return bool(value.is_nan())
    equals_itself = value == value  # for NA this is NA, which has no truth value
    return value is None or not (equals_itself is True or equals_itself is np.True_)


def convert_to_label(value: Any) -> Label:
    """``value`` as a ``str``, ``int``, ``float`` or ``bool``, which can be printed and saved."""
    if type(value) in _LABEL_TYPES:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return convert_to_label(value.value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    match get_value_kind(type(value)):
        case "booleans":
            return bool(value)
        case "numbers":
            if isinstance(value, float | np.floating) or abs(value) == math.inf:
                return float(value)
            return int(value) if int(value) == value else float(value)
        # Equal dates or durations get equal labels, whatever their library or unit.
        case "dates":
            return str(np.datetime_as_string(convert_to_numpy_time(value), unit="auto"))
        case "durations" if not isinstance(value, time):
            return f"{convert_to_numpy_time(value) / np.timedelta64(1, 's'):.15g} seconds"
    return str(value)


def convert_to_numpy_time(value: Any) -> Any:
    """A date as a datetime64 in UTC; a duration or a time of day as a timedelta64."""
    if hasattr(value, "to_numpy"):  # pandas, whose nanoseconds the constructors below would lose
        return value.to_numpy()
    if isinstance(value, time):
        value = datetime.combine(date.min, value, tzinfo=None) - datetime.min
    if isinstance(value, timedelta | np.timedelta64):
        return np.timedelta64(value)
    if isinstance(value, datetime) and value.tzinfo:
        return np.datetime64(value.replace(tzinfo=None)) - np.timedelta64(value.utcoffset())
    return np.datetime64(value)


def parse_label(label: Label) -> Label:
    """The number or boolean that a string represents. Any other ``label`` is returned as it is."""
    if not isinstance(label, str):
        return label
    if "_" not in label:  # Python would parse "1_0" as 10
        for number_type in (int, float):
            with contextlib.suppress(ValueError):
                return number_type(label)
    return _BOOLEANS.get(label.lower(), label)


def match_labels(labels: Sequence[Label], levels: Sequence[Label]) -> list[int]:
    """The index in ``levels`` of each of ``labels``, or ``NO_MATCH``.

    A file's ``"3"`` is a frame's ``3``. So a string among levels that are not strings, or the
    reverse, matches the level with the same parsed value, if there is exactly one.
    """
    index_by_level = {level: index for index, level in enumerate(levels)}
    indices = [index_by_level.get(label, NO_MATCH) for label in labels]
    if NO_MATCH not in indices:
        return indices
    level_is_string = {isinstance(level, str) for level in levels}
    needs_parsing = [isinstance(label, str) not in level_is_string for label in labels]
    if not any(needs_parsing):
        return indices
    index_by_value = _index_by_parsed_value(levels)
    return [
        index_by_value.get(parse_label(label), NO_MATCH) if should_parse else index
        for label, index, should_parse in zip(labels, indices, needs_parsing, strict=True)
    ]


def _index_by_parsed_value(levels: Sequence[Label]) -> dict[Label, int]:
    """The index of each level by its parsed value, without the ambiguous values."""
    values = list(map(parse_label, levels))
    counts = Counter(values)
    return {value: index for index, value in enumerate(values) if counts[value] == 1}


def format_value_list(values: Sequence[Any], limit: int = 8) -> str:
    """The first ``limit`` of ``values`` and the number of the others, for a message."""
    suffix = f" and {len(values) - limit:,} more" if len(values) > limit else ""
    return ", ".join(map(format_value, values[:limit])) + suffix
