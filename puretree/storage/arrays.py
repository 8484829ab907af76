"""A tree as parallel arrays, with its nodes in breadth-first order."""

from typing import Any

import numpy as np
from attrs import fields, frozen

from .._utils.arrays import Bools, Floats, Ints
from ..splits import ALL_BRANCHES

THRESHOLD, SUBSET, ONE_VS_REST, MULTIWAY = range(4)
"""The values of ``TreeArrays.split_kind``."""

LEAF_SPLIT_FIELDS: dict[str, float] = {
    "child_count": 0,
    "split_kind": 0,
    "column": 0,
    "threshold": 0.0,
    "margin": 0.0,
    "missing_branch": ALL_BRANCHES,
    "level_count": 0,
    "score": np.nan,
}
"""The per-node arrays that describe a split, and what each holds at a leaf."""

LEVEL_FIELDS = ("level_codes", "level_branches")
"""The arrays with an item for each level that a split names."""


@frozen(eq=False, repr=False, kw_only=True)
class TreeArrays:
    """The nodes of a tree in breadth-first order, so that siblings are adjacent.

    The constructor makes the arrays read-only. It neither copies nor validates them, and they may
    be strided views. Each has an item for each node, except for the two level arrays.

    Attributes:
        child_count: 0 at a leaf. A multiway fork has a child for each level that it names.
        split_kind: ``THRESHOLD``, ``SUBSET``, ``ONE_VS_REST`` or ``MULTIWAY``; 0 at a leaf.
        column: The index in the schema of the split's column; 0 at a leaf.
        threshold: 0 unless the split is a ``Threshold``.
        margin: Likewise.
        missing_branch: The branch of a missing value. ``ALL_BRANCHES`` stands for
            ``missing=None``, and is also what a leaf holds.
        level_count: How many items of the level arrays belong to the node.
        level_codes: The levels that the splits name, concatenated in node order. The two groups
            of a ``Subset`` may be interleaved, each in its own order.
        level_branches: The branch of each of those levels.
        weight: As in ``Leaf``.
        value: ``[node, class]`` for classification, and ``[node]`` for regression.
        impurity: As in ``Leaf``.
        variance: As in ``Leaf``.
        score: As in ``Fork``, with NaN for ``None``.
        prediction: As in ``Leaf``, or ``None`` if the nodes have none.
        loss: As in ``Leaf``.
    """

    child_count: Ints
    split_kind: Ints
    column: Ints
    threshold: Floats
    margin: Floats
    missing_branch: Ints
    level_count: Ints
    level_codes: Ints
    level_branches: Ints
    weight: Floats
    value: Floats
    impurity: Floats
    variance: Floats
    score: Floats
    prediction: Floats | None
    loss: Floats

    def __attrs_post_init__(self) -> None:
        for name in _FIELD_NAMES:
            array = getattr(self, name)
            if isinstance(array, np.ndarray):
                array.setflags(write=False)

    def __getstate__(self) -> dict[str, Any]:
        return self.to_dict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        TreeArrays.__init__(self, **state)  # NumPy unpickles arrays as writeable

    def to_dict(self) -> dict[str, Any]:
        """The arrays by name."""
        return {name: getattr(self, name) for name in _FIELD_NAMES}

    @property
    def node_count(self) -> int:
        return len(self.child_count)

    @property
    def is_fork(self) -> Bools:
        return self.child_count > 0

    @property
    def predicted_value(self) -> Floats:
        """``prediction`` if the nodes have one, and otherwise ``value``."""
        return self.value if self.prediction is None else self.prediction


_FIELD_NAMES = tuple(attribute.name for attribute in fields(TreeArrays))


def are_equal(first: TreeArrays, second: TreeArrays) -> bool:
    """Whether the nodes that these arrays describe, under the same schema, are equal."""
    if first.node_count != second.node_count:
        return False
    if (first.prediction is None) != (second.prediction is None):
        return False
    return all(map(np.array_equal, _list_compared_arrays(first), _list_compared_arrays(second)))


def _list_compared_arrays(arrays: TreeArrays) -> list[Any]:
    # How the groups of a subset are interleaved is not part of the split.
    level_nodes = np.repeat(np.arange(arrays.node_count), arrays.level_count)
    level_order = np.lexsort((arrays.level_branches, level_nodes))
    return [
        arrays.child_count,
        arrays.split_kind,
        arrays.column,
        arrays.threshold,
        arrays.missing_branch,
        arrays.level_count,
        arrays.level_codes[level_order],
        arrays.level_branches[level_order],
        arrays.weight,
        arrays.value,
        arrays.predicted_value,
    ]
