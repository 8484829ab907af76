"""Atomic file output."""

from pathlib import Path
from secrets import token_hex

import safer

from ..errors import InputError


def write_file_atomically(path: Path, content: bytes) -> None:
    """Replace the file at ``path`` with ``content``, or leave it unchanged if writing fails."""
    try:
        # safer's default temporary file ignores the umask, and the result would inherit its mode.
        temporary_path = path.resolve().with_name(f".puretree-{token_hex(8)}")
        with safer.open(path, "wb", temp_file=str(temporary_path)) as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
