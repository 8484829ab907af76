"""Creating ``Leaf`` and ``Fork`` nodes from arrays.

Objects are filled one field at a time for all nodes together. That keeps the loops in C, and takes
a third of the time of calling the constructors.
"""

from collections import deque
from collections.abc import Iterable, Mapping
from itertools import compress, islice, repeat, starmap
from operator import not_
from typing import Any, TypeVar

import numpy as np

from .._utils.arrays import Bools, Floats
from ..nodes import Fork, Leaf, Node
from ..schema import Label, Schema
from ..splits import ALL_BRANCHES, Multiway, OneVsRest, Split, Subset, Threshold
from .arrays import ONE_VS_REST, SUBSET, THRESHOLD, TreeArrays

T = TypeVar("T")


def create_root(
    arrays: TreeArrays, schema: Schema, reused_nodes: Mapping[int, Node] | None = None
) -> Node:
    """The root, with all its descendants. ``reused_nodes`` replace those at their indices."""
    is_fork = arrays.is_fork
    leaves = _allocate_instances(Leaf, arrays.node_count - np.count_nonzero(is_fork))
    forks = _allocate_instances(Fork, arrays.node_count - len(leaves))
    _set_fields(Leaf, leaves, list_leaf_fields(arrays, ~is_fork))
    _set_fields(Fork, forks, list_leaf_fields(arrays, is_fork))

    nodes = _interleave_lists(is_fork, forks, leaves)
    for index, node in (reused_nodes or {}).items():
        nodes[index] = node
    fork_fields = {
        "split": create_splits(arrays, schema),
        "children": _group_siblings(nodes, arrays.child_count[is_fork].tolist()),
        "score": list_scores(arrays),
    }
    _set_fields(Fork, forks, fork_fields)
    root: Node = nodes[0]
    return root


def list_leaf_fields(arrays: TreeArrays, mask: Bools) -> dict[str, Iterable[Any]]:
    """The fields of ``Leaf`` by name, each with a Python value for every node in ``mask``."""
    values = arrays.value[mask]
    return {
        "weight": arrays.weight[mask].tolist(),
        "value": values.tolist() if values.ndim == 1 else zip(*values.T.tolist(), strict=True),
        "impurity": _list_floats(arrays.impurity[mask]),
        "variance": _list_floats(arrays.variance[mask]),
        "prediction": (
            [None] * len(values) if arrays.prediction is None else arrays.prediction[mask].tolist()
        ),
        "loss": _list_floats(arrays.loss[mask]),
    }


def list_scores(arrays: TreeArrays) -> list[float | None]:
    """The score of each fork."""
    return [score if score == score else None for score in arrays.score[arrays.is_fork].tolist()]


def create_splits(arrays: TreeArrays, schema: Schema) -> list[Split]:
    """The split of each fork."""
    is_fork = arrays.is_fork
    is_threshold = is_fork & (arrays.split_kind == THRESHOLD)
    thresholds = _allocate_instances(Threshold, np.count_nonzero(is_threshold))
    threshold_fields: dict[str, Iterable[Any]] = {
        "column": map(schema.names.__getitem__, arrays.column[is_threshold].tolist()),
        "threshold": arrays.threshold[is_threshold].tolist(),
        "missing": _list_missing_branches(arrays, is_threshold),
        "margin": arrays.margin[is_threshold].tolist(),
    }
    _set_fields(Threshold, thresholds, threshold_fields)
    nominal_splits = _create_nominal_splits(arrays, schema, is_fork & ~is_threshold)
    return _interleave_lists(is_threshold[is_fork], thresholds, nominal_splits)


def _create_nominal_splits(arrays: TreeArrays, schema: Schema, mask: Bools) -> list[Split]:
    codes = iter(arrays.level_codes.tolist())
    branches = iter(arrays.level_branches.tolist())
    splits: list[Split] = []
    for split_kind, column_index, level_count, missing in zip(
        arrays.split_kind[mask].tolist(),
        arrays.column[mask].tolist(),
        arrays.level_count[mask].tolist(),
        _list_missing_branches(arrays, mask),
        strict=True,
    ):
        column = schema.columns[column_index]
        levels: tuple[Label, ...] = tuple(
            map(column.levels.__getitem__, islice(codes, level_count))
        )
        level_branches = list(islice(branches, level_count))
        if split_kind == SUBSET:
            first_group = tuple(compress(levels, map(not_, level_branches)))
            second_group = tuple(compress(levels, level_branches))
            splits.append(Subset(column.name, (first_group, second_group), missing))
        elif split_kind == ONE_VS_REST:
            splits.append(OneVsRest(column.name, levels[0], missing))
        else:
            splits.append(Multiway(column.name, levels, missing))
    return splits


def _list_missing_branches(arrays: TreeArrays, mask: Bools) -> list[int | None]:
    branches = arrays.missing_branch[mask].tolist()
    return [None if branch == ALL_BRANCHES else branch for branch in branches]


def _list_floats(values: Floats) -> list[float]:
    """``values.tolist()``. An unused field is +0.0 throughout, and then one object serves all."""
    if np.count_nonzero(values.view(np.int64)):
        floats: list[float] = values.tolist()
        return floats
    return [0.0] * len(values)


def _group_siblings(nodes: list[Node], child_counts: list[int]) -> Iterable[tuple[Node, ...]]:
    """The children of each fork."""
    if len(nodes) == 1 + 2 * len(child_counts):  # every fork is binary
        return zip(nodes[1::2], nodes[2::2], strict=True)
    children = iter(nodes[1:])
    return [tuple(islice(children, child_count)) for child_count in child_counts]


def _interleave_lists(mask: Bools, where_true: list[Any], where_false: list[Any]) -> list[Any]:
    """Merge two lists, taking the next item of the first wherever ``mask`` is true."""
    if not where_false:
        return where_true
    iterators = iter(where_false), iter(where_true)
    return list(map(next, map(iterators.__getitem__, mask.tolist())))


def _allocate_instances(value_class: type[T], count: Any) -> list[T]:
    """Instances whose fields are not set yet."""
    return list(starmap(object.__new__, repeat((value_class,), count)))


def _set_fields(
    value_class: type[T], instances: list[T], fields: Mapping[str, Iterable[Any]]
) -> None:
    """Initialize slots through their descriptors, which a frozen class does not guard."""
    for name, values in fields.items():
        set_slot = getattr(value_class, name).__set__
        # Unlike map, starmap over zip allocates no argument tuples. The deque only exhausts it.
        deque(starmap(set_slot, zip(instances, values, strict=True)), maxlen=0)
