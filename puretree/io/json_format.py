"""Trees as JSON, which holds no code. docs/saved-trees.md describes the format.

Nodes are listed in pre-order, and a split implies the number of children. Nothing refers to a
node, so no file can describe a cycle or a node with two parents.
"""

import json
import math
from collections.abc import Iterable
from typing import Any, get_args

import numpy as np
from attrs import fields

from ..criteria.leaf_values import Loss
from ..errors import ArgumentTypeError, InputError
from ..nodes import Fork, Leaf, Node, Value, iter_preorder, pop_children
from ..schema import Column, Label, Schema
from ..splits import Multiway, OneVsRest, Split, Subset, Threshold, count_branches
from ..storage.to_nodes import create_splits, list_leaf_fields, list_scores
from ..storage.topology import compute_preorder_ranks
from ..tree import SearchSettings, Tree, validate_tree
from .json_readers import (
    Reader,
    create_mismatch_error,
    make_list_reader,
    make_nullable,
    make_type_reader,
    read_number,
    read_object,
)

FORMAT = "puretree"
VERSION = 2


def to_json(tree: Tree) -> str:
    """Serialize a tree as strict ASCII JSON, one node a line. ``pt.from_json`` restores it exactly.

    Examples:
        >>> tree = pt.grow(pt.datasets.pets())
        >>> pt.from_json(pt.to_json(tree)) == tree
        True
    """
    schema = validate_tree(tree).schema
    header = {
        "format": FORMAT,
        "version": VERSION,
        "target": schema.target,
        "classes": schema.classes,
        "impurity_name": tree.impurity_name,
        "score_name": tree.score_name,
        "loss_name": tree.loss_name,
    }
    settings = _get_attributes(tree.settings, _SETTINGS_FIELDS)
    settings["criterion"] = tree.settings.get_saved_criterion()
    columns = [_encode_value(_get_attributes(column, _COLUMN_FIELDS)) for column in schema.columns]
    # The arrays would turn the integers in a tree that was built by hand into floats.
    nodes = _encode_nodes(tree.root) if tree.has_nodes else _encode_arrays(tree)
    lines = [
        _encode_value(header).removesuffix("}") + ",",
        f'"settings": {_encode_value(settings)},',
        '"columns": [',
        ",\n".join(columns),
        "],",
        '"nodes": [',
        ",\n".join(nodes),
        "]}\n",
    ]
    return "\n".join(lines)


def from_json(text: str | bytes) -> Tree:
    """Load a tree from the text that ``pt.to_json`` returned.

    Raises:
        InputError: If the text is truncated, of a newer format version, or not a valid tree.
    """
    if not isinstance(text, str | bytes):
        remedy = "For a file, use pt.from_json(Path(name).read_bytes())."
        raise ArgumentTypeError("text", text, "JSON as str or bytes", remedy)
    document = _parse_json(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f'This JSON is not a saved tree: it lacks "format": "{FORMAT}".',
            "Pass the text that pt.to_json returned.",
        )
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This tree was saved in format version {version}, and this puretree reads up to "
            f"{VERSION}.",
            "Upgrade puretree.",
        )
    try:
        return validate_tree(_read_tree(_migrate_document(document)))
    except InputError as error:
        raise error.add_prefix("This saved tree is damaged; save it again. ") from None


# Writing

_LEAF_FIELD_NAMES = tuple(attribute.name for attribute in fields(Leaf))

_STRICT_ENCODER = json.JSONEncoder(
    allow_nan=False, check_circular=False, default=lambda numpy_scalar: numpy_scalar.item()
)


def _encode_value(value: Any) -> str:
    try:
        return _STRICT_ENCODER.encode(value)
    except ValueError:  # rare, so most nodes are not searched for non-finite floats
        return _STRICT_ENCODER.encode(_replace_non_finite(value))


def _replace_non_finite(value: Any) -> Any:
    """The value with an object for each float that JSON cannot represent."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_replace_non_finite, value))
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        return {"float": repr(float(value))}
    return value


def _get_attributes(instance: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(instance, name) for name in names}


def _encode_nodes(root: Node) -> list[str]:
    return [
        _encode_node(
            getattr(node, "split", None), node.score, _get_attributes(node, _LEAF_FIELD_NAMES)
        )
        for node in iter_preorder(root)
    ]


def _encode_arrays(tree: Tree) -> list[str]:
    arrays = tree.arrays
    forks = zip(create_splits(arrays, tree.schema), list_scores(arrays), strict=True)
    leaf_fields = list_leaf_fields(arrays, np.ones(arrays.node_count, dtype=bool))
    lines = [""] * arrays.node_count
    for rank, is_fork, values in zip(
        compute_preorder_ranks(arrays.child_count).tolist(),
        arrays.is_fork.tolist(),
        zip(*leaf_fields.values(), strict=True),
        strict=True,
    ):
        split, score = next(forks) if is_fork else (None, None)
        lines[rank] = _encode_node(split, score, dict(zip(leaf_fields, values, strict=True)))
    return lines


def _encode_node(split: Split | None, score: float | None, leaf_fields: dict[str, Any]) -> str:
    node = {"split": None, **leaf_fields}
    if split is not None:
        kind = _SPLIT_KINDS[type(split)]
        node["split"] = {"kind": kind, **_get_attributes(split, _SPLIT_FIELDS[kind])}
    if node["prediction"] is None:
        del node["prediction"], node["loss"]
    if score is not None:
        node["score"] = score
    return _encode_value(node)


# Reading. These functions check the shape of the JSON; ``validate_tree`` checks the tree.


def _parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except RecursionError:
        raise InputError("This JSON is nested too deeply to be a saved tree.") from None
    except ValueError as error:
        raise InputError(
            f"The text {text[:40]!r} is not JSON, or is truncated: {error}.",
            "Pass all the text that pt.to_json returned; for a file, its contents.",
        ) from None


def _migrate_document(document: dict[str, Any]) -> dict[str, Any]:
    """The document in format 2. Format 1 does not say which criterion grew the tree."""
    header = read_object({"version": document.get("version")}, {"version": _read_version})
    if header["version"] == VERSION:
        return document
    defaults = {
        "score_name": None,
        "loss_name": "squared_error",
        "settings": dict.fromkeys(_SETTINGS_FIELDS),
    }
    return defaults | document | {"version": 2}


def _read_tree(value: Any) -> Tree:
    document = read_object(value, _DOCUMENT_FIELDS)
    return Tree(
        document["nodes"],
        Schema(document["columns"], document["classes"], document["target"]),
        impurity_name=document["impurity_name"],
        score_name=document["score_name"],
        loss_name=document["loss_name"],
        settings=document["settings"],
    )


def _read_root(value: Any) -> Node:
    items = make_list_reader(_read_node_fields)(value)
    splits = [item.pop("split") for item in items]
    _check_node_count(splits)
    stack: list[Node] = []
    for split, item in zip(reversed(splits), reversed(items), strict=True):
        if split is None:
            stack.append(Leaf(**item))
        else:
            stack.append(Fork(split, pop_children(stack, count_branches(split)), **item))
    return stack[0]


def _check_node_count(splits: list[Split | None]) -> None:
    """Require exactly the nodes of one tree in pre-order."""
    pending_count = 1
    for index, split in enumerate(splits):
        if pending_count == 0:
            raise InputError(f"item {index} comes after the end of the tree.")
        pending_count -= 1
        if split is not None:
            pending_count += count_branches(split)
    if pending_count:
        raise InputError(f"the list ends at least {pending_count} short of a complete tree.")


def _read_node_fields(value: Any) -> dict[str, Any]:
    readers = _NODE_FIELDS
    if type(value) is dict and len(value) > len(_NODE_FIELDS):
        if "prediction" in value:
            readers = readers | {"prediction": read_number, "loss": read_number}
        if "score" in value and value.get("split") is not None:
            readers = readers | {"score": read_number}
    return read_object(value, readers)


def _read_split(value: Any) -> Split | None:
    if value is None:
        return None
    kind = value.get("kind") if type(value) is dict else value
    if type(value) is not dict or type(kind) is not str or kind not in _SPLIT_FIELDS:
        expected = f"null or an object whose kind is one of {', '.join(_SPLIT_FIELDS)}"
        raise create_mismatch_error(expected, kind)
    arguments = read_object(value, {"kind": _read_text, **_SPLIT_FIELDS[kind]})
    del arguments["kind"]
    return _SPLIT_CLASSES[kind](**arguments)


def _read_version(value: Any) -> int:
    if type(value) is not int or not 1 <= value <= VERSION:
        raise create_mismatch_error(f"1 to {VERSION}", value)
    return value


def _read_loss_name(value: Any) -> Any:
    if value not in get_args(Loss):
        raise create_mismatch_error(" or ".join(get_args(Loss)), value)
    return value


def _read_label(value: Any) -> Label:
    return value if isinstance(value, str | int) else read_number(value)


def _read_node_value(value: Any) -> Value:
    return _read_numbers(value) if type(value) is list else read_number(value)


_read_text = make_type_reader(str, "a string")
_read_boolean = make_type_reader(bool, "true or false")
_read_branch = make_nullable(make_type_reader(int, "a child index or null"))
_read_numbers = make_list_reader(read_number)
_read_labels = make_list_reader(_read_label)

# The fields of each kind of object, in the order in which they are written.

_SPLIT_CLASSES: dict[str, type[Split]] = {
    "threshold": Threshold,
    "subset": Subset,
    "one-vs-rest": OneVsRest,
    "multiway": Multiway,
}
_SPLIT_KINDS = {split_class: kind for kind, split_class in _SPLIT_CLASSES.items()}
_SPLIT_FIELDS: dict[str, dict[str, Reader]] = {
    "threshold": {
        "column": _read_text,
        "threshold": read_number,
        "missing": _read_branch,
        "margin": read_number,
    },
    "subset": {
        "column": _read_text,
        "groups": make_list_reader(_read_labels),
        "missing": _read_branch,
    },
    "one-vs-rest": {"column": _read_text, "level": _read_label, "missing": _read_branch},
    "multiway": {"column": _read_text, "levels": _read_labels, "missing": _read_branch},
}
_NODE_FIELDS: dict[str, Reader] = {
    "split": _read_split,
    "weight": read_number,
    "value": _read_node_value,
    "impurity": read_number,
    "variance": read_number,
}
_COLUMN_FIELDS: dict[str, Reader] = {
    "name": _read_text,
    "levels": make_nullable(_read_labels),
    "time": _read_boolean,
    "has_missing": _read_boolean,
}
_SETTINGS_FIELDS: dict[str, Reader] = {
    "criterion": make_nullable(_read_text),
    "branching": make_nullable(_read_text),
    "missing": make_nullable(_read_text),
    "min_leaf": make_nullable(read_number),
}
_DOCUMENT_FIELDS: dict[str, Reader] = {
    "format": _read_text,
    "version": _read_version,
    "target": _read_text,
    "classes": make_nullable(_read_labels),
    "impurity_name": _read_text,
    "score_name": make_nullable(_read_text),
    "loss_name": _read_loss_name,
    "settings": lambda value: SearchSettings(**read_object(value, _SETTINGS_FIELDS)),
    "columns": make_list_reader(lambda value: Column(**read_object(value, _COLUMN_FIELDS))),
    "nodes": _read_root,
}
