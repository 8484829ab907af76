"""Checking that every index in a ``TreeArrays`` is in range, as the kernels check no bounds."""

import numpy as np

from .._utils.arrays import Ints
from ..errors import InputError
from ..schema import Schema
from ..splits import ALL_BRANCHES
from .arrays import LEVEL_FIELDS, MULTIWAY, ONE_VS_REST, THRESHOLD, TreeArrays

_INTEGER_FIELDS = frozenset(
    ("child_count", "split_kind", "column", "missing_branch", "level_count", *LEVEL_FIELDS)
)
_INT64 = np.dtype(np.int64)
_FLOAT64 = np.dtype(np.float64)


def check_arrays(arrays: TreeArrays, schema: Schema) -> TreeArrays:
    """Require arrays that describe one tree over the columns of ``schema``."""
    defect = (
        _find_layout_defect(arrays, schema)
        or _find_index_defect(arrays, schema)
        or _find_nominal_split_defect(arrays, schema)
        or _find_topology_defect(arrays)
    )
    if defect:
        raise InputError(f"The tree is malformed: in its arrays, {defect}.")
    return arrays


def _find_layout_defect(arrays: TreeArrays, schema: Schema) -> str | None:
    node_shape = (max(np.size(arrays.child_count), 1),)
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(LEVEL_FIELDS, (np.size(arrays.level_codes),))
    if schema.classes is not None:
        shapes["value"] = (*node_shape, len(schema.classes))
        if arrays.prediction is not None:
            return "prediction must be None, as the schema has classes"
    for name, array in arrays.to_dict().items():
        if array is None and name == "prediction":
            continue
        dtype = _INT64 if name in _INTEGER_FIELDS else _FLOAT64
        shape = shapes.get(name, node_shape)
        if type(array) is not np.ndarray or array.dtype != dtype or array.shape != shape:
            return f"{name} must be a NumPy array of dtype {dtype} and shape {shape}"
    return None


def _find_index_defect(arrays: TreeArrays, schema: Schema) -> str | None:
    limits = {
        "child_count": arrays.node_count,
        "split_kind": MULTIWAY + 1,
        "column": len(schema.columns),
        "level_count": len(arrays.level_codes) + 1,
    }
    for name, limit in limits.items():
        if not _are_indices(getattr(arrays, name), limit):
            return f"{name} must be from 0 to {limit - 1}"
    missing_branch = arrays.missing_branch
    if np.count_nonzero((missing_branch < ALL_BRANCHES) | (missing_branch >= arrays.child_count)):
        return f"missing_branch must be {ALL_BRANCHES} or the index of a child"
    return None


def _find_nominal_split_defect(arrays: TreeArrays, schema: Schema) -> str | None:
    level_count = arrays.level_count
    if not len(arrays.level_codes) and not np.count_nonzero(arrays.split_kind):
        return None
    if level_count.sum() != len(arrays.level_codes):
        return f"level_count must add up to {len(arrays.level_codes)}, the length of level_codes"
    if np.count_nonzero(level_count[arrays.split_kind == THRESHOLD]):
        return "level_count must be 0 at a leaf and for a threshold split"
    if np.count_nonzero(level_count[arrays.split_kind == ONE_VS_REST] - 1):
        return "level_count must be 1 for a one-vs-rest split"
    column_level_counts = np.array(schema.level_counts)[arrays.column.repeat(level_count)]
    if not _are_indices(arrays.level_codes, column_level_counts):
        return "level_codes must be indices of the levels of their split's column"
    if not _are_indices(arrays.level_branches, arrays.child_count.repeat(level_count)):
        return "level_branches must be indices of their fork's children"
    return None


def _find_topology_defect(arrays: TreeArrays) -> str | None:
    child_count = arrays.child_count
    is_valid = (child_count == 0) | (child_count == 2)
    if np.count_nonzero(arrays.split_kind):
        has_child_per_level = (child_count == arrays.level_count) & (child_count >= 2)
        is_valid = np.where(arrays.split_kind == MULTIWAY, has_child_per_level, is_valid)
    if np.count_nonzero(is_valid) < arrays.node_count:
        return "child_count must be 0 or the number of branches of the split"
    # A breadth-first traversal must empty its queue at the last node, and no earlier.
    queue_growth = (child_count - 1).cumsum()
    if queue_growth[-1] != -1 or np.count_nonzero(queue_growth < 0) != 1:
        return f"child_count does not describe one tree of {arrays.node_count} nodes"
    return None


def _are_indices(values: Ints, limits: Ints | int) -> bool:
    """Whether ``0 <= values < limits``. Read as unsigned, a negative number is above any limit."""
    unsigned_limits = limits if isinstance(limits, int) else limits.view(np.uint64)
    return not np.count_nonzero(values.view(np.uint64) >= unsigned_limits)
