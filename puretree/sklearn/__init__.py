"""The trees as scikit-learn estimators.

scikit-learn is optional, so the estimators are imported on first use. ``pt.from_sklearn`` is
defined in this package, and looking it up must succeed without scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .._utils.extras import import_optional

if TYPE_CHECKING:
    from .estimators import TreeClassifier, TreeRegressor

__all__ = ["TreeClassifier", "TreeRegressor"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_optional("sklearn")  # raises with the install command
    return getattr(import_module(".estimators", __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
