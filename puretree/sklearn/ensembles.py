"""Trees that are members of a scikit-learn ensemble, and so hold codes in place of labels."""

from typing import Any

import numpy as np

from .._utils.extras import import_optional
from .._utils.warnings import emit_warning
from ..errors import Argument, InputError, InputTypeError, InputWarning

_MIN_MEMBER_SEED = 2**16  # an ensemble draws each member's random_state from 0 to 2**31
_MODEL = Argument("model")
_FOREST = Argument("forest")
_REMEDY = "Pass the ensemble too: pt.from_sklearn(forest.estimators_[0], forest=forest)."


def is_ensemble(model: Any) -> bool:
    return isinstance(model, import_optional("sklearn.ensemble").BaseEnsemble)


def has_categorical_features(model: Any) -> bool:
    """Whether ``model`` was fitted with ``categorical_features``, which needs scikit-learn 1.10."""
    return getattr(model, "is_categorical_", None) is not None


def check_standalone(model: Any) -> None:
    """Reject a tree that is certain to hold an ensemble's codes, and warn if it is likely to."""
    if has_categorical_features(model) and model._categorical_encoder is None:
        problem = " is a member of a forest, and has only codes for its levels."
        raise InputError((_MODEL, problem), _REMEDY)
    if _has_encoded_classes(model):
        problem = (
            f" appears to be a member of an ensemble, so its classes 0 to "
            f"{len(model.classes_) - 1} are codes, not labels."
        )
        emit_warning(InputWarning((_MODEL, problem), _REMEDY))


def get_feature_indices(model: Any, forest: Any) -> list[int]:
    """The index of each column of ``model`` among those of ``forest``, which may be ``None``."""
    if forest is not None:
        member_index = _find_member_index(model, forest)
        if hasattr(forest, "estimators_features_"):  # bagging samples the columns
            return list(forest.estimators_features_[member_index].tolist())
    return list(range(model.n_features_in_))


def _has_encoded_classes(model: Any) -> bool:
    """Whether a classifier appears to be a member. scikit-learn sets no flag on one."""
    classes = getattr(model, "classes_", None)
    seed = model.random_state
    if classes is None or type(seed) is not int or seed < _MIN_MEMBER_SEED:
        return False
    if classes.tolist() != list(range(len(classes))):
        return False
    # A forest passes its codes as floats. Bagging passes integers, and bootstrap counts as weights.
    is_resampled = model.tree_.weighted_n_node_samples[0] > model.tree_.n_node_samples[0]
    return bool(classes.dtype.kind == "f" or (classes.dtype.kind == "i" and is_resampled))


def _find_member_index(model: Any, forest: Any) -> int:
    if not is_ensemble(forest):
        raise InputTypeError(
            (_FOREST, f" is a {type(forest).__name__}."),
            ("Pass the forest, bagging or boosting ensemble whose estimators_ holds ", _MODEL, "."),
        )
    # Gradient boosting has a matrix of members.
    for index, member in enumerate(np.ravel(getattr(forest, "estimators_", []))):
        if member is model:
            return index
    raise InputError(
        (_MODEL, " is not in ", _FOREST, ".estimators_."), "Pass the ensemble that fitted it."
    )
