"""Encoding a data set with the level codes and class indices of a tree."""

import numpy as np

from .._utils.arrays import Array, Floats
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError, format_value
from ..preprocessing import encode_table
from ..tree import Tree

UNKNOWN_CLASS = -1


def encode_for_tree(tree: Tree, data: Dataset) -> tuple[Floats, Array]:
    """The features and the targets. A class that the tree lacks is ``UNKNOWN_CLASS``."""
    task = tree.schema.task
    if check_dataset(data).schema.task != task:
        raise InputError(
            (Argument("data"), f" is for {data.schema.task}, and the tree for {task}."),
            ("Create the data set with ", Argument("task", task), "."),
        )
    features = encode_table(data, tree.schema)
    if data.classes is None:
        return features, data.targets
    index_by_label = {label: index for index, label in enumerate(tree.classes)}
    class_indices = np.array([index_by_label.get(label, UNKNOWN_CLASS) for label in data.classes])
    targets = class_indices[data.targets]
    if targets.max() == UNKNOWN_CLASS:
        raise InputError(
            (
                Argument("data"),
                f" has the classes {format_value(data.classes)}, "
                f"and the tree {format_value(tree.classes)}.",
            ),
            "Pass rows with the tree's labels.",
        )
    return features, targets
