"""Validation and encoding of the target, the weights and the groups.

A target vector passed to these functions has no missing values.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias, get_args

import numpy as np

from .._utils.arrays import Array, Bools, Floats, Ints
from .._utils.limits import MAX_CLASSES, MAX_TARGET
from .._utils.validation import check_choice
from ..data_validation import check_total_weight
from ..errors import Argument, ArgumentError, InputError
from ..schema import Label, Task
from .columns import convert_to_vector
from .labels import NO_MATCH, format_value_list, match_labels
from .vectors import (
    DisplayName,
    NumericVector,
    Vector,
    cast_to_categorical,
    cast_to_numeric,
    check_precision,
    infer_type,
)

# Without a task, an integer target within this range is read as class labels.
_MIN_CLASS_LABEL = -1
_MAX_CLASS_LABEL = 30

_TASKS = get_args(Task)
WEIGHTS_ARGUMENT = Argument("weights")
GROUPS_ARGUMENT = Argument("groups")
_CLASSES_ARGUMENT = Argument("classes")

_Classes: TypeAlias = tuple[Label, ...]


def format_target_name(name: str) -> str:
    return f"the target {name!r}"


def infer_targets(
    vector: Vector, classes: Any, task: Task | None, display_name: str
) -> tuple[Array, _Classes | None]:
    """The encoded targets, and the classes or ``None`` for regression.

    ``classes`` and ``task`` are inferred if they are ``None``.
    """
    if task is not None:
        check_choice("task", task, _TASKS)
    if task == "regression":
        if classes is not None:
            problem = _CLASSES_ARGUMENT, " cannot be combined with ", Argument("task", task), "."
            raise InputError(problem, "Omit one of them.")
        return encode_numeric_targets(vector, display_name), None
    if classes is not None:
        classes = _validate_classes(classes)
        return encode_classes(vector, classes, display_name), classes
    if task is None:
        vector = infer_type(vector, display_name)
    if isinstance(vector, NumericVector):
        encoded = _encode_small_integers(vector, display_name)
        if encoded is not None:
            return encoded
        _check_finite(vector.values, display_name)
        if task is None:
            _check_implies_regression(vector, display_name)
            return encode_numeric_targets(vector, display_name), None
    return _infer_classes(vector, display_name)


def _infer_classes(vector: Vector, display_name: str) -> tuple[Ints, _Classes]:
    categorical = cast_to_categorical(vector, display_name)
    _check_class_count(len(categorical.labels), display_name)
    return categorical.codes, tuple(categorical.labels)


def _encode_small_integers(
    vector: NumericVector, display_name: str
) -> tuple[Ints, _Classes] | None:
    """The codes and classes, or ``None`` unless all values are integers in the label range.

    These are the most common targets, so they are counted instead of sorted.
    """
    values = vector.values
    if (
        vector.has_dates
        or values[values.argmin()] < _MIN_CLASS_LABEL  # faster than min() on a short array
        or values[values.argmax()] > _MAX_CLASS_LABEL
    ):
        return None
    dtype_kind = vector.originals.dtype.kind
    integers = values.astype(np.int64)
    if dtype_kind not in "iu" and np.count_nonzero(integers != values):
        return None
    if dtype_kind not in "iuf":  # each label keeps the type of its original
        return _infer_classes(vector, display_name)
    distinct = np.bincount(integers - _MIN_CLASS_LABEL).nonzero()[0] + _MIN_CLASS_LABEL
    labels = distinct.tolist()
    are_codes = labels[0] == 0 and labels[-1] == len(labels) - 1
    codes = integers if are_codes else distinct.searchsorted(integers)
    return codes, tuple(map(float, labels) if dtype_kind == "f" else labels)


def _check_implies_regression(vector: NumericVector, display_name: str) -> None:
    """Require a non-integer value. Integers and dates could also be class labels."""
    values = vector.values
    if vector.has_dates:
        description = "dates"
    elif (values != np.rint(values)).any():
        return
    else:
        description = f"integers from {values.min():.15g} to {values.max():.15g}"
    raise InputError(
        f"{display_name} has {description}, so the task is ambiguous.",
        ("Pass ", Argument("task", "classification"), " or ", Argument("task", "regression"), "."),
    )


def encode_numeric_targets(vector: Vector, display_name: str) -> Floats:
    """A validated float64 copy of a regression target."""
    numeric = cast_to_numeric(vector, f"For regression, {display_name}")
    check_precision(numeric, display_name)
    _check_finite(numeric.values, display_name)
    magnitude = np.abs(numeric.values).max(initial=0)
    if magnitude > MAX_TARGET:
        raise InputError(
            f"{display_name} reaches {magnitude:g}, and beyond {MAX_TARGET:g} a variance "
            "overflows.",
            "Scale it down.",
        )
    return numeric.values.copy()


def encode_classes(vector: Vector, classes: Sequence[Label], display_name: str) -> Ints:
    """The index in ``classes`` of each row's label. An unknown label is an error."""
    categorical = cast_to_categorical(vector, display_name)
    indices = np.array(match_labels(categorical.labels, classes), np.int64)[categorical.codes]
    is_unknown = indices == NO_MATCH
    if is_unknown.any():
        unknown = [categorical.labels[code] for code in np.unique(categorical.codes[is_unknown])]
        actual = format_value_list(unknown)
        expected = format_value_list(classes)
        raise InputError(
            f"{display_name} has {actual}, but the classes are {expected}.",
            ("Correct it, or declare every class with ", Argument("classes", ...), "."),
        )
    return indices


def _validate_classes(classes: Any) -> _Classes:
    """The declared ``classes`` as labels of built-in types, in the given order."""
    vector = cast_to_categorical(convert_to_vector(classes, _CLASSES_ARGUMENT), _CLASSES_ARGUMENT)
    if vector.missing.any() or len(set(vector.codes.tolist())) < len(vector):
        raise ArgumentError("classes", classes, "distinct and not missing")
    _check_class_count(len(vector), _CLASSES_ARGUMENT)
    return tuple(vector.labels[code] for code in vector.codes)


def _check_finite(values: Floats, display_name: str) -> None:
    if np.count_nonzero(np.isinf(values)):
        raise InputError(
            f"{display_name} has an infinite value.", "Drop the row, or make the value missing."
        )


def _check_class_count(class_count: int, display_name: DisplayName) -> None:
    if class_count > MAX_CLASSES:
        raise InputError(
            (display_name, f" has {class_count:,} classes, and the limit is {MAX_CLASSES:,}."),
            (
                "If it is an identifier, choose another target; if it is a quantity, pass ",
                Argument("task", "regression"),
                ".",
            ),
        )


def validate_weights(vector: Vector) -> Floats:
    """A float64 copy of row weights, which must be finite and not negative."""
    weights = cast_to_numeric(vector, WEIGHTS_ARGUMENT).values
    is_invalid = ~(np.isfinite(weights) & (weights >= 0))
    if is_invalid.any():
        row = is_invalid.argmax()
        problem = f" must be finite and not negative; row {row} has weight {weights[row]:g}."
        raise InputError((WEIGHTS_ARGUMENT, problem))
    check_total_weight(weights)
    return weights.copy()


def encode_groups(vector: Vector, kept_rows: Bools | None) -> Ints:
    """A group code for each of ``kept_rows``, or for every row if that is ``None``."""
    missing = vector.missing if kept_rows is None else vector.missing & kept_rows
    if missing.any():
        raise InputError(
            (GROUPS_ARGUMENT, f" is missing in row {missing.argmax()}."),
            "Give every row a group, and a unique one to a row that is independent of all others.",
        )
    if kept_rows is not None:
        vector = vector.take(kept_rows)
    return cast_to_categorical(vector, GROUPS_ARGUMENT).codes.copy()
