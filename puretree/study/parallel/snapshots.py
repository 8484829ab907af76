"""Sending user code to workers in the state that it has in the calling process.

Pickle sends an importable function as its name. A worker then runs whatever its own copy of the
module holds, and misses assignments and reloads. So the user's modules are pickled by value, and
the worker compares fingerprints to detect a difference in what was still pickled by name.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any
from uuid import uuid4

from attrs import frozen

from ..._utils.extras import import_optional
from ..fingerprints.digests import compute_fingerprint
from ..fingerprints.packages import is_installed, is_versioned

# For workers that are threads of this process, where unpickling would overwrite the user's classes.
_ORIGINALS_BY_TOKEN: dict[str, object] = {}


@frozen
class Snapshot:
    """A pickled value and its fingerprint."""

    token: str
    payload: bytes
    fingerprint: str
    covers_installed_packages: bool

    def restore_value(self) -> Any:
        """The value. Raises if its code would behave differently in this process."""
        if self.token in _ORIGINALS_BY_TOKEN:
            return _ORIGINALS_BY_TOKEN[self.token]
        value = pickle.loads(self.payload)
        is_opaque = is_versioned if self.covers_installed_packages else is_installed
        if compute_fingerprint(value, is_opaque) != self.fingerprint:
            raise ValueError("a module that it uses has other code or values in the worker")
        return value


@contextmanager
def take_snapshot(value: object) -> Iterator[Snapshot]:
    """Raises if the value cannot be pickled or fingerprinted."""
    try:
        fingerprint = compute_fingerprint(value, is_versioned)
        covers_installed_packages = True
    except Exception:  # a large library, such as pandas, always holds something unreadable
        fingerprint = compute_fingerprint(value, is_installed)
        covers_installed_packages = False
    token = uuid4().hex
    snapshot = Snapshot(token, _serialize_value(value), fingerprint, covers_installed_packages)
    _ORIGINALS_BY_TOKEN[token] = value
    try:
        yield snapshot
    finally:
        del _ORIGINALS_BY_TOKEN[token]


def _serialize_value(value: object) -> bytes:
    cloudpickle = _import_cloudpickle()
    registered_names = cloudpickle.list_registry_pickle_by_value()
    try:
        with ExitStack() as stack:
            for module in _list_user_modules():
                if module.__name__ not in registered_names:
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
            return bytes(cloudpickle.dumps(value))
    except Exception:  # a module holds something that cannot be pickled, so send its name
        return bytes(cloudpickle.dumps(value))


def _import_cloudpickle() -> Any:
    # joblib bundles cloudpickle up to version 1.5, and depends on it from 1.6.
    bundled = getattr(import_optional("joblib.externals"), "cloudpickle", None)
    return bundled or import_optional("cloudpickle")


def _list_user_modules() -> list[ModuleType]:
    """The imported top-level modules and packages that are not installed."""
    return [
        module
        for name, module in sys.modules.copy().items()
        if "." not in name and not is_installed(name) and getattr(module, "__name__", None) == name
    ]
