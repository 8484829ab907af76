"""Validation of arguments. Each ``check_`` function returns a built-in type or a float array."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from ..errors import ArgumentError, ArgumentTypeError, Text
from .arrays import Floats

T = TypeVar("T")

_NON_NUMBERS = (bool, np.timedelta64)  # both are registered as Integral


def is_integer(value: object) -> bool:
    """Whether ``value`` is a Python or NumPy integer, and not a boolean."""
    return type(value) is int or (
        isinstance(value, Integral) and not isinstance(value, _NON_NUMBERS)
    )


def is_number(value: object) -> bool:
    """Whether ``value`` is a real number other than NaN, and not a boolean."""
    return isinstance(value, Real) and not isinstance(value, _NON_NUMBERS) and bool(value == value)


def check_integer(
    name: str,
    value: Any,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    *,
    remedy: Text = (),
) -> int:
    """Require an integer from ``minimum`` to ``maximum``."""
    if not (is_integer(value) and minimum <= value <= maximum):
        raise ArgumentError(name, value, "an integer" + _format_range(minimum, maximum), remedy)
    return int(value)


def check_number(
    name: str,
    value: Any,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    *,
    exclude_minimum: bool = False,
    exclude_maximum: bool = False,
    allow_infinity: bool = False,
    remedy: Text = (),
) -> float:
    """Require a real number from ``minimum`` to ``maximum``, by default a finite one."""
    if is_number(value):
        number = _convert_to_float(value)
        is_above = number > minimum if exclude_minimum else number >= minimum
        is_below = number < maximum if exclude_maximum else number <= maximum
        if is_above and is_below and (allow_infinity or math.isfinite(number)):
            return number
    is_finiteness_implied = math.isfinite(minimum) and math.isfinite(maximum)
    noun = "a number" if allow_infinity or is_finiteness_implied else "a finite number"
    limits = _format_range(minimum, maximum, exclude_minimum, exclude_maximum)
    raise ArgumentError(name, value, noun + limits, remedy)


def check_boolean(name: str, value: object) -> bool:
    """Require ``True`` or ``False``, for which 1 and 0 may stand."""
    if not (isinstance(value, Real | np.bool_) and value in (0, 1)):
        raise ArgumentError(name, value, "True or False")
    return bool(value)


def check_choice(name: str, value: Any, choices: Collection[T], *, remedy: Text = ()) -> T:
    """Require one of ``choices``, which are strings or ``None``."""
    for choice in choices:
        if isinstance(value, type(choice)) and value == choice:
            return choice
    raise ArgumentError(name, value, "one of " + ", ".join(map(repr, choices)), remedy)


def check_instance(name: str, value: object, expected_type: type[T], remedy: Text = ()) -> T:
    """Require an instance of ``expected_type``."""
    if not isinstance(value, expected_type):
        type_name = expected_type.__name__
        article = "an" if type_name[0] in "AEIOaeio" else "a"
        raise ArgumentTypeError(name, value, f"{article} {type_name}", remedy)
    return value


def check_float_array(name: str, value: Any) -> Floats:
    """Require a number, or a rectangular array of numbers."""
    try:
        return np.asarray(value, dtype=np.float64)
    except TypeError:
        raise ArgumentTypeError(name, value, "a number or an array of numbers") from None
    except (ValueError, OverflowError):
        raise ArgumentError(name, value, "a number or an array of numbers") from None


def check_counts(name: str, value: Any, dimension_count: int) -> Floats:
    """Require a vector (1 dimension) or a table (2) of counts, or a batch of those."""
    counts = check_float_array(name, value)
    axes = tuple(range(-dimension_count, 0))
    if counts.ndim < dimension_count or not (counts >= 0).all() or not counts.any(axis=axes).all():
        noun = "a vector" if dimension_count == 1 else "a table"
        raise ArgumentError(name, counts.tolist(), f"{noun} of counts, none negative and not all 0")
    return counts


def _convert_to_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:  # an integer beyond the range of float64
        return math.inf if value > 0 else -math.inf


def _format_range(
    minimum: float, maximum: float, exclude_minimum: bool = False, exclude_maximum: bool = False
) -> str:
    limits = []
    if minimum > -math.inf:
        limits.append(f" {'>' if exclude_minimum else '>='} {minimum:,}")
    if maximum < math.inf:
        limits.append(f" {'<' if exclude_maximum else '<='} {maximum:,}")
    return " and".join(limits)
