"""Validating output paths, so that a command fails before it does any work."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError


def check_output_paths(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Reject an output that is an input or another output, or cannot be a regular file."""
    input_paths = [path for path in inputs if path and path.is_file()]
    output_paths = [path for path in outputs if path]
    resolved_paths = [path.resolve() for path in output_paths]
    for path in output_paths:
        if path.exists() and any(map(path.samefile, input_paths)):
            raise InputError(f"{path} is an input, and would be overwritten.", "Use another file.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no directory {path.parent}.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is a directory or a device.", "Name a file.")
        if resolved_paths.count(path.resolve()) > 1:
            raise InputError(f"{path} is named for two outputs.", "Give each its own file.")
