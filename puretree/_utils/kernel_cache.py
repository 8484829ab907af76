"""The disk cache of compiled kernels: one file for each fingerprint."""

import os
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from .kernel_fingerprint import compute_fingerprint, find_functions

MAX_FILES_PER_KERNEL = 16
"""The newest files are kept, whether they are for other signatures or for earlier source code."""

_CHECKSUM_SIZE = 4  # bytes

_compiled_fingerprints: WeakKeyDictionary[Callable[..., Any], str] = WeakKeyDictionary()
"""The fingerprint of each function when this process first compiled it."""


class KernelCache:
    """The files of one kernel. A damaged file is a cache miss, and is then overwritten."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load(self, directory: Path, variant: object) -> bytes | None:
        """The content that was saved for the kernel's current definition and ``variant``."""
        path = directory / self._get_file_name(variant)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        content = stored[:-_CHECKSUM_SIZE]
        # Catching exceptions would not suffice: corrupt machine code unpickles, and then runs.
        is_intact = stored[-_CHECKSUM_SIZE:] == _compute_checksum(path.name, content)
        return content if is_intact else None

    def save(self, directory: Path, variant: object, content: bytes) -> None:
        """Write ``content`` atomically, and delete the kernel's oldest files."""
        if _has_outdated_callee(self._dispatcher):
            return
        path = directory / self._get_file_name(variant)
        temporary_path = path.with_suffix(f".{os.urandom(8).hex()}.tmp")
        try:
            temporary_path.write_bytes(content + _compute_checksum(path.name, content))
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)
        paths = sorted(directory.glob(f"{self._get_file_prefix()}-*"), key=os.path.getmtime)
        for old_path in paths[:-MAX_FILES_PER_KERNEL]:
            old_path.unlink(missing_ok=True)

    def _get_file_prefix(self) -> str:
        function = self._dispatcher.py_func
        module_name = Path(function.__code__.co_filename).stem
        return re.sub(r"[^\w.]", "", f"{module_name}.{function.__qualname__}")

    def _get_file_name(self, variant: object) -> str:
        versions = sys.implementation.cache_tag, getattr(sys, "abiflags", ""), np.__version__
        fingerprint = compute_fingerprint((self._dispatcher, variant, versions))
        return f"{self._get_file_prefix()}-{fingerprint}.nbc"


def _has_outdated_callee(dispatcher: Any) -> bool:
    """Whether a function has changed since it was compiled, as by patching a global in a test.

    Numba reuses its earlier machine code, which must not be saved under the new fingerprint.
    """
    current = {function: compute_fingerprint(function) for function in find_functions(dispatcher)}
    compiled = {
        function: _compiled_fingerprints.setdefault(function, fingerprint)
        for function, fingerprint in current.items()
    }
    return compiled != current


def _compute_checksum(file_name: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(file_name.encode())).to_bytes(_CHECKSUM_SIZE)
