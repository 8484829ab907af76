"""Attributing a warning to the user's code."""

import sys
import warnings
from types import FrameType

# This package, and the modules whose decorators wrap its functions.
_INTERNAL_PACKAGES = ("puretree", "numpy", "contextlib", "functools")


def emit_warning(warning: Warning) -> None:
    """Warn at the first stack frame outside this package."""
    frame = sys._getframe()
    stack_level = 1
    while frame.f_back and _is_internal(frame):
        frame = frame.f_back
        stack_level += 1
    warnings.warn(warning, stacklevel=stack_level)


def _is_internal(frame: FrameType) -> bool:
    module_name = str(frame.f_globals.get("__name__"))
    return module_name.partition(".")[0] in _INTERNAL_PACKAGES
