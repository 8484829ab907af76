"""Where a module comes from, which decides how far its code is inspected."""

import site
import sys
import sysconfig
from pathlib import Path

VERSIONED_DISTRIBUTIONS = ("puretree", "numpy", "numba", "scipy", "scikit-learn")

_VERSIONED_PACKAGES = {"puretree", "numpy", "numba", "scipy", "sklearn", "attr", "attrs"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_SITE_PACKAGES = (*site.getsitepackages(), site.getusersitepackages())


def is_versioned(module_name: str) -> bool:
    """Whether the module's code is identified by its name and the recorded library versions."""
    package_name = module_name.partition(".")[0]
    if package_name not in sys.stdlib_module_names:
        return package_name in _VERSIONED_PACKAGES
    # A user's own statistics.py or code.py has the name of a standard module, but not its path.
    path = _get_package_path(module_name)
    return path is None or Path(path).is_relative_to(_STANDARD_LIBRARY)


def is_installed(module_name: str) -> bool:
    """Whether the module is versioned or in site-packages, and so not in the user's project."""
    if module_name == "__main__":  # a worker's own __main__ is in site-packages
        return False
    path = _get_package_path(module_name) or ""
    return path.startswith(_SITE_PACKAGES) or is_versioned(module_name)


def _get_package_path(module_name: str) -> str | None:
    return getattr(sys.modules.get(module_name.partition(".")[0]), "__file__", None)
