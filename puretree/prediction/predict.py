"""The public prediction functions, and their forms for rows that are already encoded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from .._utils.numerics import find_first_max
from ..data import Dataset
from ..errors import Argument, ArgumentTypeError, InputError
from ..nodes import Fork, Node
from ..preprocessing import encode_table
from ..splits import ALL_BRANCHES, assign_branches
from ..storage.topology import compute_preorder_ranks
from ..tree import Tree, get_checked_arrays, validate_tree
from .outputs import get_node_outputs
from .routing import average_outputs, gather_outputs
from .routing_table import RoutingTable, get_routing_table

CHUNK_SIZE = 2**17
"""A large array is converted to float64 this many cells at a time, so that they stay in cache."""

# A tree with this many nodes for each column reads the columns in effectively random order. For a
# column-major array that is fast only on a chunk that has been copied into the cache.
_RANDOM_ACCESS_NODES_PER_COLUMN = 16


def predict(tree: Tree, X: Any) -> Array:
    """Predict each row's most probable class (the first on a tie), or its number in regression.

    Args:
        tree: The tree.
        X: A ``Dataset``, or any table that ``pt.dataset`` takes. Named columns are matched by
            name, and others by index. A level that the tree does not know counts as missing.

    Examples:
        >>> tree = pt.grow(pt.dataset([[1], [2], [3]], ["low", "low", "high"]))
        >>> pt.predict(tree, [[0], [9]]).tolist()
        ['low', 'high']
    """
    features = encode_features(validate_tree(tree), X)
    if tree.schema.classes is None:
        return predict_values(tree, features)
    return get_node_outputs(tree).class_labels.take(predict_class_indices(tree, features))


def predict_proba(tree: Tree, X: Any) -> Floats:
    """Predict each row's class probabilities, in the order of ``tree.classes``.

    A row that lacks the value for a split with ``missing=None`` goes down every branch, and gets
    the mean of their probabilities, weighted by the training weight of each.

    Args:
        tree: A classification tree.
        X: The rows, as for ``pt.predict``.

    Examples:
        >>> tree = pt.grow(pt.dataset([[1], [1], [1], [2]], list("aaab")), missing="fractional")
        >>> pt.predict_proba(tree, [[2], [None]]).tolist()
        [[0.0, 1.0], [0.75, 0.25]]
    """
    if validate_tree(tree).schema.classes is None:
        raise InputError(
            (Argument("tree"), " is a regression tree, so it has no class probabilities."),
            "Use pt.predict.",
        )
    return predict_values(tree, encode_features(tree, X))


def apply(tree: Tree, X: Any) -> Ints:
    """Find the index of each row's leaf, counting all nodes from 0 in pre-order.

    A row that goes down every branch of a fork gets the index of that fork.

    Args:
        tree: The tree.
        X: The rows, as for ``pt.predict``.

    Examples:
        >>> pt.apply(pt.grow(pt.dataset([[1], [2]], ["a", "b"])), [[0], [9]]).tolist()
        [1, 2]
    """
    features = encode_features(validate_tree(tree), X)
    return _route_rows(tree, features, tree.compute_once(_compute_preorder_ranks), None)


def decision_path(tree: Tree, row: Any) -> tuple[Node, ...]:
    """List the nodes that one row visits, from the root to its leaf.

    Where the row goes down every branch, it visits each child that has training weight, and the
    nodes are listed in pre-order.

    Args:
        tree: The tree.
        row: A sequence, a dict or a table of one row.

    Examples:
        >>> tree = pt.grow(pt.dataset({"age": [20, 30, 70]}, ["no", "no", "yes"]))
        >>> [node.value for node in pt.decision_path(tree, {"age": 64})]
        [(2.0, 1.0), (0.0, 1.0)]
    """
    schema = validate_tree(tree).schema
    features = encode_table(_convert_to_table(row), schema)
    if len(features) != 1:
        raise InputError(
            (Argument("row"), f" is a table of {len(features):,} rows."), "Pass one row at a time."
        )
    path = []
    stack = [tree.root]
    while stack:
        node = stack.pop()
        path.append(node)
        if isinstance(node, Fork):
            index = schema.column_indices[node.split.column]
            branch = assign_branches(node.split, schema.columns[index], features[:, index])[0]
            if branch == ALL_BRANCHES:
                nonempty_children = [child for child in node.children if child.weight]
                stack += reversed(nonempty_children or node.children)
            else:
                stack.append(node.children[branch])
    return tuple(path)


def predict_values(tree: Tree, features: Array) -> Floats:
    """The class probabilities, or the predicted number, of each encoded row."""
    return _route_rows(tree, features, get_node_outputs(tree).values, lambda mean: mean)


def predict_class_indices(tree: Tree, features: Array) -> Ints:
    """The index in ``tree.classes`` of each encoded row's most probable class."""
    return _route_rows(tree, features, get_node_outputs(tree).class_indices, find_first_max)


def encode_features(tree: Tree, X: Any) -> Array:
    """The rows as a numeric matrix. A copy costs as much as routing, so it is avoided."""
    schema = tree.schema
    if tree.compute_once(_has_only_numeric_columns):
        matrix = X.to_numpy() if _is_numeric_frame(X, schema.names) else X
        is_matrix = type(matrix) is np.ndarray and matrix.shape[1:] == (len(schema.columns),)
        if is_matrix and _is_numeric_dtype(matrix.dtype):
            return matrix  # type: ignore[no-any-return]
    return encode_table(X, schema)


def _route_rows(
    tree: Tree,
    features: Array,
    outputs: Array,
    convert_mean: Callable[[Floats], Array] | None,
) -> Array:
    """``outputs[leaf]`` for each row.

    A fractional row gets ``convert_mean`` of the weighted mean of its leaves' values. Without that
    function it gets ``outputs[fork]``, for the fork at which it became fractional.
    """
    column_count = len(tree.schema.columns)
    if features.shape[1:] != (column_count,):  # the kernels do not check bounds
        raise InputError(
            (Argument("X"), f" has shape {features.shape}, but the tree {column_count} columns.")
        )
    table = get_routing_table(tree)
    results = np.empty((len(features), *outputs.shape[1:]), outputs.dtype)
    is_small_tree = len(outputs) < _RANDOM_ACCESS_NODES_PER_COLUMN * column_count
    has_fast_layout = features.flags.c_contiguous or (features.flags.f_contiguous and is_small_tree)
    needs_copy = features.dtype != np.float64 or not has_fast_layout
    chunk_rows = max(CHUNK_SIZE // column_count if needs_copy else len(features), 1)
    for start in range(0, len(features), chunk_rows):
        chunk = features[start : start + chunk_rows].astype(np.float64, copy=needs_copy)
        chunk_results = results[start : start + chunk_rows]
        fractional_count = gather_outputs(table, chunk, outputs, chunk_results)
        if fractional_count and convert_mean:
            rows, means = _average_fractional_rows(table, chunk, get_node_outputs(tree).values)
            chunk_results[rows] = convert_mean(means)
    return results


def _average_fractional_rows(
    table: RoutingTable, features: Floats, values: Floats
) -> tuple[Ints, Floats]:
    """The indices of the fractional rows, and the weighted mean of ``values`` for each."""
    stop_nodes = np.empty(len(features), np.int64)
    gather_outputs(table, features, np.arange(len(values), dtype=np.int64), stop_nodes)
    rows = table.fallbacks["child_count"][stop_nodes].nonzero()[0]
    return rows, average_outputs(table, features[rows], values, stop_nodes[rows])


def _compute_preorder_ranks(tree: Tree) -> Ints:
    return compute_preorder_ranks(get_checked_arrays(tree).child_count)


def _has_only_numeric_columns(tree: Tree) -> bool:
    return not any(column.nominal or column.time for column in tree.schema.columns)


def _is_numeric_frame(X: Any, names: tuple[str, ...]) -> bool:
    """Whether ``X`` is a pandas frame with exactly these columns, all of NumPy's numeric dtypes."""
    return (
        hasattr(X, "iloc")
        and X.ndim == 2
        and tuple(X.columns.tolist()) == names
        and all(map(_is_numeric_dtype, set(X.dtypes)))
    )


def _is_numeric_dtype(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu"


def _convert_to_table(row: Any) -> Any:
    if isinstance(row, Dataset) or len(getattr(row, "shape", ())) == 2:
        return row
    if isinstance(row, str | bytes) or not hasattr(row, "__len__"):
        raise ArgumentTypeError("row", row, "a sequence, a dict or a table of one row")
    return row[None] if isinstance(row, np.ndarray) and row.ndim else [row]
