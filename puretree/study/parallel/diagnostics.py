"""Exceptions and warnings that a job caught, in a form that a worker can return.

The library's own classes can be pickled, and keep their ``Argument`` parts. Others may not be
picklable, so only their messages are returned.
"""

import copy

from attrs import field, frozen

from ...errors import Diagnostic, InputError


@frozen
class CaughtError:
    """The ``message`` for a report, and the ``original`` exception if it is the library's."""

    message: str
    original: InputError | None = field(eq=False)

    def make_error(self, prefix: str) -> InputError:
        """The exception to raise in the calling process, with ``prefix`` before its message."""
        return (self.original or InputError(self.message)).add_prefix(prefix)


@frozen
class CaughtWarning:
    """Two are equal if their classes and messages are. ``original`` is set for the library's."""

    category: type[Warning]
    message: str
    original: Warning | None = field(eq=False)

    def make_warning(self) -> Warning:
        """The warning to emit in the calling process."""
        if self.original is not None:
            return self.original
        try:
            return self.category(self.message)
        except TypeError:  # the constructor takes other arguments than a message
            return UserWarning(f"{self.category.__name__}: {self.message}")


def capture_error(error: Exception) -> CaughtError:
    # A copy has no traceback, whose frames would keep the job's arrays alive.
    original = copy.copy(error) if isinstance(error, InputError) else None
    return CaughtError(format_exception(error), original)


def capture_warning(warning: Warning) -> CaughtWarning:
    original = warning if isinstance(warning, Diagnostic) else None
    return CaughtWarning(type(warning), str(warning), original)


def format_exception(error: Exception) -> str:
    """The class name and the message, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())
