"""Building the pruned tree from a selection of the original's nodes."""

import numpy as np

from .._utils.arrays import Bools, Ints
from ..nodes import list_breadth_first
from ..storage.arrays import LEAF_SPLIT_FIELDS, LEVEL_FIELDS, TreeArrays
from ..storage.topology import sum_over_paths, sum_over_subtrees
from ..tree import Tree

NO_SPLIT = -1
"""The split source of a leaf."""


def prune_forks(tree: Tree, is_pruned: Bools) -> Tree:
    """The tree with a leaf for each fork in ``is_pruned``. The mask is ignored at leaves."""
    arrays = tree.arrays
    is_pruned = is_pruned & arrays.is_fork
    if not is_pruned.any():
        return tree
    pruned_ancestor_count = sum_over_paths(arrays.child_count, is_pruned) - is_pruned
    kept = np.flatnonzero(pruned_ancestor_count == 0)
    split_sources = np.where(is_pruned[kept], NO_SPLIT, kept)
    return derive_tree(tree, select_nodes(arrays, kept, split_sources), kept, is_pruned[kept])


def select_nodes(arrays: TreeArrays, sources: Ints, split_sources: Ints) -> TreeArrays:
    """Arrays whose node ``i`` has the statistics of ``sources[i]``.

    It has the split of ``split_sources[i]``, or is a leaf if that is ``NO_SPLIT``.
    """
    fields = arrays.to_dict()
    is_leaf = split_sources == NO_SPLIT
    for name, array in fields.items():
        if name in LEAF_SPLIT_FIELDS:
            fields[name] = array[split_sources]
            fields[name][is_leaf] = LEAF_SPLIT_FIELDS[name]
        elif name not in LEVEL_FIELDS and array is not None:
            fields[name] = array[sources]
    if len(arrays.level_codes):
        level_count = fields["level_count"]
        shifts = arrays.level_count.cumsum()[split_sources] - level_count.cumsum()
        items = np.arange(level_count.sum()) + shifts.repeat(level_count)
        fields |= {name: fields[name][items] for name in LEVEL_FIELDS}
    return TreeArrays(**fields)


def derive_tree(tree: Tree, arrays: TreeArrays, sources: Ints, is_modified: Bools) -> Tree:
    """``tree`` with new ``arrays``, whose node ``i`` is ``sources[i]`` unless ``is_modified[i]``.

    If ``tree`` has created its nodes, the result shares each subtree with no modified node.
    """
    if not tree.has_nodes:
        return tree.replace_arrays(arrays, trusted=True)
    nodes = list_breadth_first(tree.root)
    shared = np.flatnonzero(sum_over_subtrees(arrays.child_count, is_modified) == 0)
    shared_nodes = map(nodes.__getitem__, sources[shared].tolist())
    return tree.replace_arrays(arrays, dict(zip(shared.tolist(), shared_nodes, strict=True)))
