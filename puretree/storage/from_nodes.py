"""Converting ``Leaf`` and ``Fork`` nodes to arrays, which also validates them."""

import math
from typing import Any

import numpy as np

from .._utils.arrays import Floats, Ints
from ..data_validation import find_schema_defect
from ..errors import InputError
from ..nodes import Leaf, Node
from ..schema import Label, Schema
from ..splits import ALL_BRANCHES, Multiway, OneVsRest, Split, Subset, Threshold
from .arrays import LEAF_SPLIT_FIELDS, MULTIWAY, ONE_VS_REST, SUBSET, TreeArrays
from .node_validation import (
    NodeDefectError,
    convert_finite_field,
    convert_float_field,
    find_fork_defect,
    is_valid_threshold_fork,
)
from .topology import find_address


def convert_to_arrays(root: Node, schema: Schema) -> TreeArrays:
    """The tree as arrays, or an ``InputError`` that says where it is malformed."""
    if defect := find_schema_defect(schema):
        raise InputError(f"The tree is malformed: in its schema, {defect}.")
    nodes = [root]
    try:
        _append_descendants(nodes, schema)
        return TreeArrays(**_convert_splits(nodes, schema), **_convert_statistics(nodes, schema))
    except NodeDefectError as error:
        address = find_address(_count_children(nodes[: error.node_index]), error.node_index)
        subject = f"the node at {address!r:.200}" if address else "the root"
        raise InputError(f"The tree is malformed: {subject} {error.defect}.") from None


def _append_descendants(nodes: list[Node], schema: Schema) -> None:
    """Extend ``[root]`` breadth first, validating each fork before its children are read."""
    numeric_columns = {column.name for column in schema.columns if not column.nominal}
    for index, node in enumerate(nodes):
        if isinstance(node, Leaf):
            continue
        if not is_valid_threshold_fork(node, numeric_columns):
            defect = find_fork_defect(node, schema)
            if defect:
                raise NodeDefectError(index, defect)
        nodes += node.children


def _count_children(nodes: list[Node]) -> Ints:
    return np.array([len(node.children) for node in nodes], np.int64)


def _convert_splits(nodes: list[Any], schema: Schema) -> dict[str, Any]:
    """The fields of ``TreeArrays`` that describe the splits."""
    lists: dict[str, list[Any]] = {
        name: [default] * len(nodes) for name, default in LEAF_SPLIT_FIELDS.items()
    }
    level_codes: list[int] = []
    level_branches: list[int] = []
    column_indices = schema.column_indices
    for index, node in enumerate(nodes):
        if not node.children:
            continue
        split = node.split
        lists["child_count"][index] = len(node.children)
        lists["column"][index] = column_indices[split.column]
        lists["missing_branch"][index] = ALL_BRANCHES if split.missing is None else split.missing
        if node.score is not None:
            lists["score"][index] = node.score
        if isinstance(split, Threshold):
            lists["threshold"][index] = split.threshold
            lists["margin"][index] = split.margin
        else:
            split_kind, groups = _decompose_nominal_split(split)
            codes = schema.column(split.column).codes
            for branch, group in enumerate(groups):
                level_codes += [codes[level] for level in group]
                level_branches += [branch] * len(group)
            lists["split_kind"][index] = split_kind
            lists["level_count"][index] = sum(map(len, groups))
    lists |= {"level_codes": level_codes, "level_branches": level_branches}
    return {
        name: convert_float_field(name, values)
        if name in ("threshold", "margin", "score")
        else np.array(values, np.int64)
        for name, values in lists.items()
    }


def _decompose_nominal_split(split: Split) -> tuple[int, tuple[tuple[Label, ...], ...]]:
    """The kind of a split, and the levels that it names for each branch."""
    if isinstance(split, Subset):
        return SUBSET, split.groups
    if isinstance(split, OneVsRest):
        return ONE_VS_REST, ((), (split.level,))
    assert isinstance(split, Multiway)
    return MULTIWAY, tuple((level,) for level in split.levels)


def _convert_statistics(nodes: list[Node], schema: Schema) -> dict[str, Any]:
    """The fields of ``TreeArrays`` that leaves and forks have in common."""
    weights = [node.weight for node in nodes]
    return {
        "weight": convert_finite_field("weight", weights, "a finite number >= 0", minimum=0),
        "prediction": _convert_predictions([node.prediction for node in nodes], schema),
        "value": _convert_values([node.value for node in nodes], schema),
        "impurity": convert_float_field("impurity", [node.impurity for node in nodes]),
        "variance": convert_float_field("variance", [node.variance for node in nodes]),
        "loss": convert_float_field("loss", [node.loss for node in nodes]),
    }


def _convert_predictions(predictions: list[float | None], schema: Schema) -> Floats | None:
    indices = [index for index, prediction in enumerate(predictions) if prediction is not None]
    if not indices:
        return None
    if schema.classes is not None:
        raise NodeDefectError(indices[0], "has a prediction, which only a regression tree may have")
    requirement = "a finite number, as other nodes have one"
    return convert_finite_field("prediction", predictions, requirement)


def _convert_values(values: list[Any], schema: Schema) -> Floats:
    if schema.classes is None:
        return convert_finite_field("value", values, "a finite mean, as the schema has no classes")
    class_count = len(schema.classes)
    requirement = f"a finite weight >= 0 for each of the {class_count} classes"
    counts = convert_finite_field("value", values, requirement, shape=(class_count,), minimum=0)
    with np.errstate(over="ignore"):
        totals = counts.sum(axis=1)
    is_invalid = (totals == 0) | (totals == math.inf)
    if is_invalid.any():
        index = int(is_invalid.argmax())
        raise NodeDefectError(
            index,
            f"has class weights that add up to {totals[index]:g}. "
            "An empty leaf takes its parent's value",
        )
    return counts
