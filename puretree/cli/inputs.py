"""Loading the data, trees and criteria that the command line names."""

import re
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import click

import puretree as pt

from .._utils.warnings import emit_warning
from ..criteria.registry import named
from ..data import Dataset
from ..errors import Argument, InputError, InputWarning
from ..tree import Tree
from .messages import print_status

# In this many rows or fewer, a column of distinct values is not taken for an identifier.
_SMALL_ROW_COUNT = 20
_CRITERION_REFERENCE = re.compile(r"(?P<path>.+\.py)(?::(?P<function>[^:]*))?", re.IGNORECASE)


def load_dataset(path: Path | None, read_options: dict[str, Any]) -> Dataset:
    """Read a file, or the pets data if ``path`` is ``None``, and print a summary."""
    if path is None and read_options:
        raise click.UsageError("Options for reading a file were given, but no FILE.")
    data = pt.datasets.pets() if path is None else pt.read(path, **read_options)
    print_status(f"Read {path or 'the built-in pets data'}: {data.describe()}")
    _warn_of_identifiers(data)
    return data


def load_tree(path: Path) -> Tree:
    """The tree that ``puretree grow --save`` wrote."""
    try:
        return pt.from_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        # The library's remedies name Python functions.
        remedy = "Pass a file from `puretree grow --save` of this or an earlier version."
        raise InputError(error.problem, remedy).add_prefix(f"{path}: ") from error


def load_criterion(reference: str) -> Any:
    """A criterion by its name in the catalogue, or as ``file.py:function``.

    A file does not become a module, so joblib sends its functions to other processes by value.
    """
    match = _CRITERION_REFERENCE.fullmatch(reference)
    if match is None:
        return named(reference)
    path = Path(match["path"])
    function_name = match["function"]
    namespace = _run_python_file(path)
    if function_name and callable(namespace.get(function_name)):
        return namespace[function_name]
    defined_names = [
        name
        for name, value in namespace.items()
        if callable(value) and getattr(value, "__module__", None) == namespace["__name__"]
    ]
    if not function_name and len(defined_names) == 1:
        return namespace[defined_names[0]]
    choices = f"It defines {', '.join(defined_names) or 'none'}."
    if function_name:
        raise InputError(f"{path} has no function {function_name!r}.", choices)
    raise InputError(f"{path} needs a function name, as in {path}:FUNCTION.", choices)


def get_criterion_path(reference: str | None) -> Path | None:
    """The file that ``load_criterion`` runs for ``reference``, if any."""
    match = _CRITERION_REFERENCE.fullmatch(reference or "")
    return Path(match["path"]) if match else None


def _warn_of_identifiers(data: Dataset) -> None:
    for column in data.schema.columns:
        if len(column.levels or ()) >= len(data) > _SMALL_ROW_COUNT:
            problem = (
                f"Column {column.name!r} has as many levels as rows, so a tree can overfit it."
            )
            remedy = "If it is an identifier, pass ", Argument("drop", [column.name]), "."
            emit_warning(InputWarning(problem, remedy))


def _run_python_file(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: There is no such file.")
    sys.path.append(str(path.resolve().parent))  # so that it can import modules in its directory
    try:
        return runpy.run_path(str(path), run_name="<criteria>")
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line_numbers = [frame.lineno for frame in frames if frame.filename == str(path)]
        location = f"{path}, line {line_numbers[-1]}" if line_numbers else path
        raise InputError(f"{location}: {type(error).__name__}: {error}") from error
