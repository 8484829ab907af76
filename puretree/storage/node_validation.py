"""What makes a node malformed. Each description completes "the node at (0, 1) ..."."""

import math
from itertools import chain
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from ..data_validation import are_distinct_labels
from ..errors import format_value
from ..nodes import Fork
from ..schema import Column, Schema
from ..splits import OneVsRest, Split, Subset, Threshold, count_branches

_INTEGER_TYPES = (int, np.integer)
_REAL_TYPES = (float, int, np.floating, np.integer)


class NodeDefectError(Exception):
    """A malformed node, by its breadth-first index, from which the caller finds its address."""

    def __init__(self, node_index: int, defect: str) -> None:
        self.node_index = node_index
        self.defect = defect


def is_valid_threshold_fork(fork: Any, numeric_columns: set[str]) -> bool:
    """A fast path for ``find_fork_defect``: true of most forks, and of none that has a defect."""
    if type(fork) is not Fork:
        return False
    split = fork.split
    return (
        type(split) is Threshold
        and (type(split.column) is str and split.column in numeric_columns)
        and (type(split.threshold) is float and split.threshold == split.threshold)
        and (split.missing is None or (type(split.missing) is int and 0 <= split.missing < 2))
        and (type(fork.children) is tuple and len(fork.children) == 2)
    )


def find_fork_defect(fork: object, schema: Schema) -> str | None:
    """What is wrong with the split or the children of a node that is not a leaf, or ``None``."""
    if not isinstance(fork, Fork):
        return f"is a {type(fork).__name__}, not a Leaf or a Fork"
    split = fork.split
    if not isinstance(split, Split):
        return (
            f"has the split {format_value(split)}, not a Threshold, Subset, OneVsRest or Multiway"
        )
    if not isinstance(split.column, str) or split.column not in schema.column_indices:
        return f"splits on {format_value(split.column)}, which is not a column of the schema"
    if defect := _find_split_defect(split, schema.column(split.column)):
        return defect
    if not isinstance(fork.children, tuple):
        return f"has its children in a {type(fork.children).__name__}, not a tuple"
    branch_count = count_branches(split)
    if len(fork.children) != branch_count:
        return f"has {len(fork.children)} children, but its split has {branch_count} branches"
    missing = split.missing
    if missing is None or (isinstance(missing, _INTEGER_TYPES) and 0 <= missing < branch_count):
        return None
    return (
        f"has missing={format_value(missing)}, "
        f"not None or a child index from 0 to {branch_count - 1}"
    )


def _find_split_defect(split: Split, column: Column) -> str | None:
    if isinstance(split, Threshold) == column.nominal:
        column_kind = "nominal" if column.nominal else "numeric"
        return f"has a {type(split).__name__} split on the {column_kind} column {column.name!r}"
    if isinstance(split, Threshold):
        if _is_float(split.threshold) and not math.isnan(split.threshold):
            return None
        return f"has the threshold {format_value(split.threshold)}, which is not a number"
    levels: Any
    if isinstance(split, OneVsRest):
        levels = (split.level,)
    elif isinstance(split, Subset):
        if not _is_pair_of_tuples(split.groups):
            return f"has the groups {format_value(split.groups)}, not a pair of tuples of levels"
        levels = tuple(chain(*split.groups))
    else:
        levels = split.levels
        if not isinstance(levels, tuple) or len(levels) < 2:
            return f"has the levels {format_value(levels)}, not a tuple of two or more"
    if not are_distinct_labels(levels):
        return f"names the levels {format_value(levels)}, which are not distinct labels"
    for level in levels:
        if level not in column.codes:
            return f"names {format_value(level)}, which is not a level of {column.name!r}"
    return None


def convert_finite_field(
    name: str,
    values: list[Any],
    requirement: str,
    *,
    shape: tuple[int, ...] = (),
    minimum: float = -math.inf,
) -> Floats:
    """One field of every node, which must have this ``shape``, and be finite and >= ``minimum``."""

    def try_convert_items(items: list[Any]) -> Floats | None:
        try:
            array = np.array(items)
        except ValueError:  # ragged
            return None
        if array.dtype.kind not in "fiu" or array.shape[1:] != shape:
            return None
        is_valid = (np.isfinite(array) & (array >= minimum)).all()
        return array.astype(np.float64, copy=False) if is_valid else None

    converted = try_convert_items(values)
    if converted is not None:
        return converted
    index = next(index for index, value in enumerate(values) if try_convert_items([value]) is None)
    raise _create_field_error(name, values, index, requirement)


def convert_float_field(name: str, values: list[Any]) -> Floats:
    """One field of every node, which may be any number, infinity and NaN included."""
    if set(map(type, values)) != {float}:
        for index, value in enumerate(values):
            if not _is_float(value):
                raise _create_field_error(name, values, index, "a number")
    return np.array(values, np.float64)


def _create_field_error(
    name: str, values: list[Any], index: int, requirement: str
) -> NodeDefectError:
    defect = f"has the {name} {format_value(values[index])}, but needs {requirement}"
    return NodeDefectError(index, defect)


def _is_float(value: Any) -> bool:
    """Whether ``value`` is a number that converts to float64."""
    if not isinstance(value, _REAL_TYPES):
        return False
    try:
        float(value)
    except OverflowError:
        return False
    return True


def _is_pair_of_tuples(groups: object) -> bool:
    return (
        isinstance(groups, tuple)
        and len(groups) == 2
        and all(isinstance(group, tuple) for group in groups)
    )
