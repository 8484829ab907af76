"""The splits of a tree in the layout that the routing kernels read."""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from .._utils.jit import kernel
from ..splits import ALL_BRANCHES
from ..storage.arrays import ONE_VS_REST, THRESHOLD, TreeArrays
from ..storage.topology import find_first_children
from ..tree import Tree, get_checked_arrays

# All that a numeric split needs for a present value, in 16 bytes. A nominal split has the threshold
# NaN. A leaf has the threshold infinity and is its own first child, so a row stays there.
NODE = np.dtype([("threshold", "f8"), ("column", "u4"), ("first_child", "u4")])

# What only missing values and nominal splits need.
FALLBACK = np.dtype(
    [
        ("missing_child", "u4"),  # the node itself if the row goes down every branch
        ("unlisted_child", "u4"),  # for a level that the split does not name
        ("level_start", "u4"),  # the node's range in ``RoutingTable.levels``
        ("level_stop", "u4"),
        ("child_count", "u4"),
    ]
)

LEVEL = np.dtype([("code", "u4"), ("child", "u4")])


class RoutingTable(NamedTuple):
    """Nodes have the indices that they have in ``TreeArrays``."""

    nodes: Array  # NODE[node]
    fallbacks: Array  # FALLBACK[node]
    levels: Array  # LEVEL[item]: the levels that the splits name, sorted by node and code
    branch_fractions: Floats  # [node]: its weight over that of it and its siblings


class _SplitArrays(NamedTuple):
    """The fields of ``TreeArrays`` that ``_fill_routing_table`` reads."""

    child_count: Ints
    split_kind: Ints
    column: Ints
    threshold: Floats
    missing_branch: Ints
    level_count: Ints
    weight: Floats


def get_routing_table(tree: Tree) -> RoutingTable:
    """The routing table, which is built on first use. Every index in it is in range."""
    return tree.compute_once(_build_routing_table)


def _build_routing_table(tree: Tree) -> RoutingTable:
    arrays = get_checked_arrays(tree)
    table = RoutingTable(
        nodes=np.empty(arrays.node_count, NODE),
        fallbacks=np.empty(arrays.node_count, FALLBACK),
        levels=_build_level_table(arrays),
        branch_fractions=np.empty(arrays.node_count),
    )
    splits = {name: _make_contiguous(getattr(arrays, name)) for name in _SplitArrays._fields}
    _fill_routing_table(_SplitArrays(**splits), table)
    return table


def _make_contiguous(array: Array) -> Array:
    """A contiguous, read-only array: always the same Numba type, so the kernel compiles once."""
    contiguous = np.ascontiguousarray(array)
    if contiguous is not array:
        contiguous.setflags(write=False)
    return contiguous


def _build_level_table(arrays: TreeArrays) -> Array:
    levels = np.empty(len(arrays.level_codes), LEVEL)
    if len(levels):
        first_children = find_first_children(arrays.child_count).repeat(arrays.level_count)
        order = np.lexsort((arrays.level_codes, first_children))
        levels["code"] = arrays.level_codes[order]
        levels["child"] = (first_children + arrays.level_branches)[order]
    return levels


@kernel
def _fill_routing_table(splits: _SplitArrays, table: RoutingTable) -> None:
    first_child = 1
    level_start = 0
    table.branch_fractions[0] = 1.0
    for index in range(len(table.nodes)):
        node = table.nodes[index]
        fallback = table.fallbacks[index]
        split_kind = splits.split_kind[index]
        child_count = splits.child_count[index]

        node.column = splits.column[index]
        if child_count == 0:
            node.threshold = np.inf
            node.first_child = index
        else:
            node.threshold = splits.threshold[index] if split_kind == THRESHOLD else np.nan
            node.first_child = first_child

        missing_branch = splits.missing_branch[index]
        missing_child = index if missing_branch == ALL_BRANCHES else first_child + missing_branch
        fallback.missing_child = missing_child
        fallback.unlisted_child = first_child if split_kind == ONE_VS_REST else missing_child
        fallback.level_start = level_start
        fallback.level_stop = level_start + splits.level_count[index]
        fallback.child_count = child_count

        total_weight = 0.0
        for child in range(first_child, first_child + child_count):
            total_weight += splits.weight[child]
        for child in range(first_child, first_child + child_count):
            fraction = splits.weight[child] / total_weight if total_weight > 0 else 1 / child_count
            table.branch_fractions[child] = fraction

        first_child += child_count
        level_start += splits.level_count[index]
