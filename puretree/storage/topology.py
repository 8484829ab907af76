"""Parents, ancestors and descendants, computed from the child counts in breadth-first order."""

from collections.abc import Iterator

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from ..nodes import Address


def find_first_children(child_count: Ints) -> Ints:
    """The index of each node's first child. At a leaf it is that of the next fork's."""
    first_children: Ints = 1 + child_count.cumsum() - child_count
    return first_children


def find_parents(child_count: Ints) -> Ints:
    """The index of the parent of each node but the root."""
    return np.repeat(np.arange(len(child_count)), child_count)


def find_address(child_count: Ints, node: int) -> Address:
    """The branches that lead from the root to ``node``. Only earlier nodes' counts are needed."""
    parents = find_parents(child_count)
    first_children = find_first_children(child_count)
    branches = []
    while node:
        parent = parents[node - 1]
        branches.append(int(node - first_children[parent]))
        node = parent
    return tuple(reversed(branches))


def iter_forks_bottom_up(child_count: Ints) -> Iterator[tuple[int, slice]]:
    """The index of each fork and the slice of its children, every fork after its descendants."""
    forks = np.flatnonzero(child_count)[::-1]
    starts = find_first_children(child_count)[forks]
    stops = starts + child_count[forks]
    return zip(forks.tolist(), map(slice, starts.tolist(), stops.tolist()), strict=True)


def compute_depth(child_count: Ints) -> int:
    """The depth of the last node, which is a deepest one."""
    last_children = child_count.cumsum()
    depth = 0
    last_node = 0  # of this depth
    while last_children[last_node] > last_node:
        last_node = last_children[last_node]
        depth += 1
    return depth


def sum_over_children(child_count: Ints, values: Floats) -> Floats:
    """For each node, the sum of its children's ``values``."""
    return np.bincount(find_parents(child_count), values[1:], len(values)).astype(np.float64)


def sum_over_paths(child_count: Ints, counts: Array) -> Ints:
    """For each node, the sum of ``counts`` from the root down to it, both included."""
    sums = np.append(counts, 0).astype(np.int64)
    for ancestors in _list_jump_pointers(child_count):
        sums += sums[ancestors]
    return sums[:-1]


def sum_over_subtrees(child_count: Ints, counts: Array) -> Ints:
    """For each node, the sum of ``counts`` over it and all its descendants."""
    sums = np.append(counts, 0).astype(np.float64)
    for ancestors in _list_jump_pointers(child_count):
        sums += np.bincount(ancestors, sums, len(sums))
    return sums[:-1].astype(np.int64)


def compute_preorder_ranks(child_count: Ints) -> Ints:
    """The index of each node in a pre-order traversal."""
    sizes = sum_over_subtrees(child_count, np.ones_like(child_count))
    size_before = sizes.cumsum() - sizes
    first_siblings = find_first_children(child_count)[find_parents(child_count)]
    # A node follows its parent and the subtrees of its earlier siblings.
    offsets = 1 + size_before[1:] - size_before[first_siblings]
    return sum_over_paths(child_count, np.append(0, offsets))


def _list_jump_pointers(child_count: Ints) -> list[Ints]:
    """Each node's ancestors at the distances 1, 2, 4, ..., so that a pass takes log(depth) steps.

    A sentinel after the last node stands for the ancestors above the root, and for its own.
    """
    sentinel = len(child_count)
    ancestors = np.concatenate(([sentinel], find_parents(child_count), [sentinel]))
    pointers = []
    while ancestors[sentinel - 1] != sentinel:  # the last node is a deepest one
        pointers.append(ancestors)
        ancestors = ancestors[ancestors]
    return pointers
