"""The order of a node's samples in a sorted column. Samples with a missing value come last.

An *item* of the order packs a sample's index with a flag: whether its value differs from that of
the item before it. A threshold can only be at such an item, so a scan never reads the values.
"""

from typing import Any

from .._utils.arrays import Array
from .._utils.jit import inlined, unsigned


@inlined
def encode_item(sample: Any, is_new: Any) -> Any:
    return 2 * sample + is_new


@inlined
def get_sample(item: Any) -> Any:
    return item >> 1


@inlined
def is_new_value(item: Any) -> Any:
    """1 or 0, so that callers can use arithmetic where a branch would be mispredicted."""
    return item & 1


@inlined
def mark_all_thresholds(order: Array, start: int, stop: int, edges: Array) -> int:
    """Write each threshold at the positions start:stop to ``edges[1:]``; return their number."""
    count = 0
    for position in range(start, stop):
        edges[unsigned(count + 1)] = position
        count += is_new_value(order[unsigned(position)])
    return count
