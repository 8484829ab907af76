"""The exceptions and warnings of the library.

Each keeps its message in fields, in which every keyword argument is an ``Argument``. A caller
with another syntax, such as the command line, formats those itself and parses no text.
"""

import copy
import copyreg
from collections.abc import Callable
from enum import Enum
from typing import Any, Self, TypeAlias

from attrs import frozen

__all__ = [
    "Argument",
    "ArgumentError",
    "ArgumentTypeError",
    "CriterionError",
    "Diagnostic",
    "HeuristicWarning",
    "InputError",
    "InputTypeError",
    "InputWarning",
    "SlowCriterionWarning",
]

_MAX_VALUE_LENGTH = 80  # characters


def format_value(value: object) -> str:
    """The ``repr`` of a value, on one line and shortened to fit in a message."""
    text = " ".join(line.strip() for line in _format_in_full(value).splitlines())
    return text if len(text) <= _MAX_VALUE_LENGTH else text[: _MAX_VALUE_LENGTH - 3] + "..."


def _format_in_full(value: object) -> str:
    try:
        return repr(value)
    except (ValueError, RecursionError):  # an integer of over 4,300 digits, or very deep nesting
        return f"<{type(value).__name__} too large to print>"


class _Sentinel(Enum):
    NO_VALUE = "no value"  # an enum member keeps its identity when an error is pickled


@frozen
class Argument:
    """A keyword argument in a message: ``name``, ``name=value``, or ``name=...`` for any value."""

    name: str
    value: Any = _Sentinel.NO_VALUE

    @property
    def has_value(self) -> bool:
        """Whether a value, or ``...``, follows the name."""
        return self.value is not _Sentinel.NO_VALUE

    def __str__(self) -> str:
        if not self.has_value:
            return self.name
        return f"{self.name}={'...' if self.value is ... else _format_in_full(self.value)}"


Parts: TypeAlias = tuple[str | Argument, ...]
Text: TypeAlias = str | Parts


def _join_parts(parts: Parts, format_argument: Callable[[Argument], str]) -> str:
    return "".join(part if isinstance(part, str) else format_argument(part) for part in parts)


class Diagnostic(Exception):
    """The base class of the library's exceptions and warnings.

    Attributes:
        problem: What is wrong, as a tuple of strings and ``Argument`` values.
        remedy: How to correct it, in the same form. It is empty if the problem implies it.
        argument: The name of the first argument in ``problem``, or ``None``.
        value: The value of that argument, or ``None``.
    """

    def __init__(self, problem: Text, remedy: Text = ()) -> None:
        self.problem: Parts = (problem,) if isinstance(problem, str) else tuple(problem)
        self.remedy: Parts = (remedy,) if isinstance(remedy, str) else tuple(remedy)
        first = next((part for part in self.problem if isinstance(part, Argument)), None)
        self.argument = first.name if first else None
        self.value = first.value if first and first.has_value and first.value is not ... else None
        self.args = (self.format_message(),)

    def __reduce__(self) -> tuple[Any, ...]:
        # The default calls the constructor with the message, which subclasses do not accept.
        return copyreg.__newobj__, (type(self), *self.args), vars(self)  # type: ignore[attr-defined]

    def format_message(self, format_argument: Callable[[Argument], str] = str) -> str:
        """The problem and the remedy, with each ``Argument`` written by ``format_argument``."""
        problem = _join_parts(self.problem, format_argument)
        remedy = _join_parts(self.remedy, format_argument)
        return f"{problem} {remedy}" if remedy else problem

    def add_prefix(self, prefix: str) -> Self:
        """A copy whose problem starts with ``prefix``, such as the name of a file."""
        prefixed = copy.copy(self)
        prefixed.problem = (prefix, *self.problem)
        prefixed.args = (prefixed.format_message(),)
        if hasattr(self, "__notes__"):
            prefixed.__notes__ = list(self.__notes__)
        return prefixed


class InputError(Diagnostic, ValueError):
    """The data, a file, a tree or a combination of arguments cannot be used."""


class ArgumentError(InputError):
    """One argument does not meet a ``requirement``.

    Attributes:
        requirement: What the argument must be, such as ``"an integer >= 0"``.

    Examples:
        >>> try:
        ...     pt.grow(pt.datasets.pets(), max_depth=-1)
        ... except pt.ArgumentError as error:
        ...     print(error.argument, error.value)
        max_depth -1
    """

    def __init__(self, argument: str, value: object, requirement: str, remedy: Text = ()) -> None:
        problem = Argument(argument), f" must be {requirement}; got {format_value(value)}."
        super().__init__(problem, remedy)
        self.value = value
        self.requirement = requirement


class ArgumentTypeError(ArgumentError, TypeError):
    """One argument has the wrong type."""


class InputTypeError(InputError, TypeError):
    """The data or a combination of arguments has the wrong type."""


class CriterionError(InputError):
    """A criterion raised an exception, or returned neither a finite number nor a rejection."""


class InputWarning(Diagnostic, UserWarning):
    """The input was accepted, but may not mean what was intended."""


class HeuristicWarning(Diagnostic, UserWarning):
    """A column has too many levels for an exact search of its subsets."""


class SlowCriterionWarning(Diagnostic, UserWarning):
    """A criterion is called once for each node, because a batch may give other values."""
