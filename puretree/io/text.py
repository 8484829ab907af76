"""Decoding a text file, and iterating over its lines."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import webencodings

from ..errors import Argument, ArgumentError, InputError, Text

_BINARY_SUFFIXES = {".xlsx", ".xls", ".ods", ".parquet", ".feather", ".gz", ".zip", ".bz2", ".xz"}
_BLOCK_SIZE = 1 << 16  # characters
_NUL_SAMPLE_SIZE = 200  # characters


class MissingFileError(FileNotFoundError, InputError):
    """There is no file at a path."""

    # OSError must be the first base, to allocate the instance, so its methods need overriding.
    def __init__(self, problem: Text, remedy: Text = ()) -> None:
        InputError.__init__(self, problem, remedy)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.remedy), vars(self)


def read_text(path: Path, encoding: str | None) -> str:
    """The file's text, with line feeds as line ends. A byte-order mark overrides ``encoding``."""
    text = _decode_bytes(_read_bytes(path), encoding or "utf-8")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    sample = text[:_NUL_SAMPLE_SIZE]
    if sample.count("\0") > len(sample) / 4:
        raise InputError(
            "The file has many NUL characters.",
            (
                "If it is text, pass ",
                Argument("encoding", "utf-16"),
                " or ",
                Argument("encoding", "utf-32"),
                ".",
            ),
        )
    return text


def _read_bytes(path: Path) -> bytes:
    if path.suffix.lower() in _BINARY_SUFFIXES:
        raise InputError(
            f"A {path.suffix} file is not CSV, TSV or ARFF.", "Extract it, or save it as CSV."
        )
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise MissingFileError("There is no such file.") from None
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None


def _decode_bytes(content: bytes, encoding: str) -> str:
    try:
        "".encode(encoding)  # raises LookupError for a codec that is not for text, such as base64
        codec = codecs.lookup(encoding)
        text: str = webencodings.decode(content, webencodings.Encoding("", codec), "strict")[0]
    except LookupError:
        raise ArgumentError("encoding", encoding, "the name of a text encoding") from None
    except UnicodeDecodeError as error:
        line_number = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line_number} is not {error.encoding} text.",
            (
                "Pass the file's encoding, such as ",
                Argument("encoding", "cp1252"),
                " (Western), 'gbk', 'big5' or 'shift_jis', or save it as UTF-8.",
            ),
        ) from None
    return text


def iter_lines(text: str) -> Iterator[str]:
    """The lines of ``text`` with their line ends. Only one block is copied at a time."""
    return chain.from_iterable(map(io.StringIO, _iter_blocks(text)))


def find_line_offset(text: str, skip_lines: int) -> int:
    """The index of the first character after ``skip_lines`` lines."""
    return sum(map(len, islice(iter_lines(text), skip_lines)))


def _iter_blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        line_end = text.find("\n", start + _BLOCK_SIZE)
        end = len(text) if line_end < 0 else line_end + 1
        yield text[start:end]
        start = end
