"""What each node of a tree would predict as a leaf."""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from .._utils.numerics import find_first_max
from ..schema import Label
from ..tree import Tree, get_checked_arrays


class NodeOutputs(NamedTuple):
    """The last two fields are empty for regression."""

    values: Floats  # class probabilities as [node, class], or the predicted number as [node]
    class_indices: Ints  # [node]: the most probable class
    class_labels: Array  # [class]


def get_node_outputs(tree: Tree) -> NodeOutputs:
    """The outputs, which are computed on first use. They must not be modified."""
    return tree.compute_once(_compute_node_outputs)


def _compute_node_outputs(tree: Tree) -> NodeOutputs:
    # Copying gives the kernels one array type, whatever the layout of the tree's own arrays.
    values = get_checked_arrays(tree).predicted_value.copy()
    if tree.schema.classes is None:
        return NodeOutputs(values, np.empty(0, np.int64), np.empty(0, object))
    values /= values.sum(axis=1, keepdims=True)
    # Reducing along a short last axis is several times as fast in column-major order.
    class_indices = find_first_max(np.asfortranarray(values))
    return NodeOutputs(values, class_indices, _convert_labels(tree.schema.classes))


def _convert_labels(labels: tuple[Label, ...]) -> Array:
    """The labels in their natural dtype if that changes none of them, and otherwise as objects."""
    label_types = set(map(type, labels))
    if len(label_types) == 1:
        array = np.array(labels)
        converted = tuple(array.tolist())
        if converted == labels and set(map(type, converted)) == label_types:
            return array
    return np.fromiter(labels, object, len(labels))
