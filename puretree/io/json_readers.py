"""Combinators that check the shape of parsed JSON, and say where it differs from a format."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from ..errors import InputError, format_value

T = TypeVar("T")

Reader: TypeAlias = Callable[[Any], Any]
"""Converts a parsed JSON value, or raises an ``InputError``."""

_NON_FINITE_FLOATS = ({"float": "inf"}, {"float": "-inf"}, {"float": "nan"})


def create_mismatch_error(expected: str, value: Any) -> InputError:
    container_names: dict[type, str] = {dict: "an object", list: "a list"}
    actual = container_names.get(type(value)) or json.dumps(value)[:60]
    return InputError(f"expected {expected}, found {actual}.")


def read_object(value: Any, readers: Mapping[str, Reader]) -> dict[str, Any]:
    """The converted fields of an object, which must have exactly those of ``readers``."""
    if type(value) is not dict:
        raise create_mismatch_error("an object", value)
    if value.keys() != readers.keys():
        name = min(value.keys() ^ readers.keys())
        problem = "unknown" if name in value else "absent"
        raise InputError(f"the field {format_value(name)} is {problem}.")
    fields = {}
    for name, read_field in readers.items():
        try:
            fields[name] = read_field(value[name])
        except InputError as error:
            raise error.add_prefix(f"{name}: ") from None
    return fields


def read_number(value: Any) -> float:
    """A float, which is written as ``{"float": "inf"}`` or the like if it is not finite."""
    if type(value) is float and math.isfinite(value):
        return value
    if type(value) is int and value.bit_length() < 1024:  # other programs write 2.0 as 2
        return float(value)
    if value in _NON_FINITE_FLOATS:
        return float(value["float"])
    raise create_mismatch_error("a number", value)


def make_list_reader(read_item: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    def read_list(values: Any) -> tuple[T, ...]:
        if type(values) is not list:
            raise create_mismatch_error("a list", values)
        items: list[T] = []
        try:
            for value in values:
                items.append(read_item(value))
        except InputError as error:
            raise error.add_prefix(f"item {len(items)}: ") from None
        return tuple(items)

    return read_list


def make_type_reader(expected_type: type, description: str) -> Reader:
    def read_value(value: Any) -> Any:
        if type(value) is not expected_type:
            raise create_mismatch_error(description, value)
        return value

    return read_value


def make_nullable(read_value: Reader) -> Reader:
    return lambda value: None if value is None else read_value(value)
