"""Optional dependencies, loaded on first use."""

import importlib
from typing import Any


def import_optional(module: str) -> Any:
    """Import a module of the ``study`` extra, or raise an error with the install command."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, which comes with puretree's 'study' extra. "
            'In the puretree checkout, run: pip install ".[study]"',
            name=error.name,
        ) from error
