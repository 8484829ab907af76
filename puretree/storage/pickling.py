"""The form of ``TreeArrays`` in a tree's pickle: a dict of NumPy arrays and numbers, by field.

Most trees leave several fields unused. Such a constant array is pickled as its one value.
"""

from typing import Any

import numpy as np

from .._utils.arrays import Array
from ..errors import InputError
from .arrays import TreeArrays

_OFTEN_CONSTANT_FIELDS = ("split_kind", "level_count", "variance", "score", "loss")

# Below this many nodes, comparing and broadcasting take longer than copying.
_MIN_PACKED_NODE_COUNT = 1_000


def pack_arrays(arrays: TreeArrays) -> dict[str, Any]:
    """The state to pickle. It refers to no class of this package."""
    state = arrays.to_dict()
    if arrays.node_count >= _MIN_PACKED_NODE_COUNT:
        for name in _OFTEN_CONSTANT_FIELDS:
            if _is_constant(state[name]):
                state[name] = state[name][0].item()
    return state


def unpack_arrays(state: Any) -> TreeArrays:
    """The inverse of ``pack_arrays``. The result is read-only, and still has to be checked."""
    try:
        constants = {
            name: _broadcast_constant(state[name], len(state["weight"]))
            for name in _OFTEN_CONSTANT_FIELDS
            if isinstance(state[name], int | float)
        }
        # joblib may load an array as a subclass, such as np.memmap.
        arrays = {
            name: np.asarray(array)
            for name, array in state.items()
            if isinstance(array, np.ndarray)
        }
        return TreeArrays(**(state | arrays | constants))
    except (KeyError, TypeError, OverflowError) as error:
        raise InputError(f"The tree is malformed: its pickle is damaged ({error!r}).") from None


def _is_constant(array: Array) -> bool:
    bits = array.view(np.int64)  # so that NaN equals NaN, and -0.0 differs from 0.0
    return not np.count_nonzero(bits != bits[0])


def _broadcast_constant(value: float, length: int) -> Array:
    return np.broadcast_to(np.int64(value) if isinstance(value, int) else np.float64(value), length)
