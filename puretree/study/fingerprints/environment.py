"""The versions and the source code that every result depends on."""

import platform
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from .digests import compute_fingerprint
from .packages import VERSIONED_DISTRIBUTIONS

_PACKAGE_DIRECTORY = Path(__file__).parents[2]


@cache
def get_versions() -> tuple[tuple[str, str], ...]:
    """The name and version of Python and of each library that results depend on."""
    versions = [("python", platform.python_version())]
    for name in VERSIONED_DISTRIBUTIONS:
        with suppress(metadata.PackageNotFoundError):
            versions.append((name, metadata.version(name)))
    return tuple(versions)


@cache
def compute_environment_digest() -> str:
    """A digest of the versions and of puretree's source, which an editable install can change."""
    paths = sorted(filter(Path.is_file, _PACKAGE_DIRECTORY.rglob("*.py")))
    return compute_fingerprint((get_versions(), [path.read_bytes() for path in paths]))
