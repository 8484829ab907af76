"""Prediction, against a recursion that follows one row at a time."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import puretree as pt
from puretree import Column, Fork, Leaf, Multiway, OneVsRest, Schema, Subset, Threshold, Tree
from puretree.nodes import iter_preorder
from puretree.prediction import routing, routing_table
from puretree.prediction.predict import CHUNK_SIZE
from puretree.splits import count_branches

LEVELS = tuple("abcdefg")
NUMBERS = [-math.inf, -1.0, 0.0, 5e-324, 1.0, math.nextafter(1, 2), math.inf]
COLUMNS = (Column("x"), Column("kind", LEVELS))


def make_random_node(rng, depth, is_regression):
    value = rng.normal() if is_regression else tuple(rng.integers(1, 5, 3).astype(float))
    if depth == 0 or rng.random() < 0.15:
        return Leaf(float(rng.integers(0, 4)), value)
    levels = tuple(rng.permutation(LEVELS)[: rng.integers(2, 8)].tolist())
    missing = (None, 0, 1)[rng.integers(3)]
    group_size = rng.integers(len(levels) + 1)
    split = (
        Threshold("x", rng.choice(NUMBERS), missing),
        Subset("kind", (levels[:group_size], levels[group_size:]), missing),
        OneVsRest("kind", levels[0], missing),
        Multiway("kind", levels[:3], missing),
    )[rng.integers(4)]
    children = tuple(
        make_random_node(rng, depth - 1, is_regression) for _ in range(count_branches(split))
    )
    return Fork(split, children, float(rng.integers(1, 9)), value)


def find_branch(split, row):
    value = row[split.column]
    match split:
        case Threshold() if value is not None:
            return 0 if value <= split.threshold else 1
        case OneVsRest() if value in LEVELS:
            return 1 if value == split.level else 0
        case Subset() if value in split.groups[0] + split.groups[1]:
            return 0 if value in split.groups[0] else 1
        case Multiway() if value in split.levels:
            return split.levels.index(value)
    return split.missing


def route_row(node, row):
    """The output, the nodes visited, and the last node that the undivided row reaches."""
    if isinstance(node, Leaf):
        value = np.array(node.value)
        return value / value.sum() if value.ndim else value, [node], node
    child_index = find_branch(node.split, row)
    if child_index is not None:
        output, path, stop_node = route_row(node.children[child_index], row)
        return output, [node, *path], stop_node
    nonempty_children = [child for child in node.children if child.weight]
    weights = [child.weight for child in nonempty_children] or None
    results = [route_row(child, row) for child in nonempty_children or node.children]
    outputs, paths, _ = zip(*results, strict=True)
    path = [node, *(descendant for path in paths for descendant in path)]
    return np.average(outputs, axis=0, weights=weights), path, node


@pytest.mark.parametrize("seed", range(30))
def test_prediction_equals_recursion_on_random_trees(seed):
    rng = np.random.default_rng(seed)
    is_regression = seed % 3 == 0
    classes = None if is_regression else ("p", "q", "r")
    tree = Tree(make_random_node(rng, 6, is_regression), Schema(COLUMNS, classes))
    rows = [{"x": x, "kind": kind} for x in [*NUMBERS, None] for kind in [*LEVELS, "new", None]]
    outputs, paths, stop_nodes = zip(*(route_row(tree.root, row) for row in rows), strict=True)
    if is_regression:
        np.testing.assert_allclose(pt.predict(tree, rows), outputs, atol=1e-14)
    else:
        probabilities = pt.predict_proba(tree, rows)
        np.testing.assert_allclose(probabilities, outputs, rtol=1e-13)
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-13)
        expected_labels = [classes[output.round(11).argmax()] for output in outputs]
        assert pt.predict(tree, rows).tolist() == expected_labels
    ranks = {id(node): rank for rank, node in enumerate(iter_preorder(tree.root))}
    assert pt.apply(tree, rows).tolist() == [ranks[id(node)] for node in stop_nodes]
    for row, path in list(zip(rows, paths, strict=True))[::-5]:
        assert list(map(id, pt.decision_path(tree, row))) == list(map(id, path))


def make_stump(classes=("no", "yes"), missing=None):
    leaves = Leaf(3.0, (3.0, 0.0)), Leaf(1.0, (0.0, 1.0))
    root = Fork(Threshold("b", 0.5, missing), leaves, 4.0, (3.0, 1.0))
    return Tree(root, Schema((Column("a"), Column("b")), classes))


@pytest.mark.parametrize(
    ("classes", "dtype_kind"),
    [
        (("no", "yes"), "U"),
        ((-1, 7), "i"),
        ((False, True), "b"),
        ((0.5, 2.0), "f"),
        ((1, "one"), "O"),
        ((1, 2.5), "O"),
        ((-1, 2**63), "O"),
        ((10**30, 10**30 + 1), "O"),
        (("a", "a\0"), "O"),
    ],
)
def test_predict_preserves_label_types(classes, dtype_kind):
    predicted = pt.predict(make_stump(classes), [[0, 0], [0, 1]])
    assert predicted.dtype.kind == dtype_kind
    assert [(type(x), x) for x in predicted.tolist()] == [(type(x), x) for x in classes]


def test_predict_treats_rounding_difference_as_tie():
    tree = Tree(Leaf(0.6, (0.3, 0.1 + 0.2)), make_stump().schema)
    assert pt.predict(tree, [[0, 0]]).tolist() == ["no"]


def make_read_only(X):
    X.setflags(write=False)
    return X


@pytest.mark.parametrize("chunk_size", [16, CHUNK_SIZE])
@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        make_read_only,
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: X[::-1].copy()[::-1],
        lambda X: X.astype(np.float32),
        lambda X: X.astype(">f8"),
        lambda X: pd.DataFrame({"extra": "text", "b": X[:, 1], "a": X[:, 0]}),
        lambda X: pd.DataFrame(X, columns=["a", "b"]),
        lambda X: pd.DataFrame(X, columns=["a", "b"]).astype({"a": "f4", "b": "Int8"}),
        lambda X: pd.DataFrame(X[:, ::-1], columns=["b", "a"]),
        lambda X: pl.DataFrame({"b": X[:, 1], "a": X[:, 0]}),
    ],
)
def test_predict_proba_handles_every_layout_with_one_kernel(layout, chunk_size, monkeypatch):
    monkeypatch.setattr("puretree.prediction.predict.CHUNK_SIZE", chunk_size)
    X = np.random.default_rng(0).choice([0, 1, np.nan], (8 * routing.BLOCK_SIZE + 3, 2))
    expected = np.where(np.isnan(X[:, 1]), 0.25, X[:, 1])
    np.testing.assert_array_equal(pt.predict_proba(make_stump(), layout(X))[:, 1], expected)
    assert len(routing._route_blocks.signatures) == 1
    assert len(routing._accumulate_outputs.signatures) == 1
    assert len(routing_table._fill_routing_table.signatures) == 1


def test_predict_proba_modifies_neither_input_nor_tree():
    tree = make_stump()
    X = np.zeros((1, 2))
    pt.predict_proba(tree, X)[:] = 9
    assert X.flags.writeable
    assert pt.predict_proba(tree, X).tolist() == [[1, 0]]


def test_predict_returns_empty_array_for_no_rows():
    assert pt.predict(make_stump(), np.empty((0, 2))).shape == (0,)
    assert pt.predict_proba(make_stump(), []).shape == (0, 2)


def test_prediction_has_no_depth_limit():
    root = Leaf(1.0, -1.0)
    for x in range(10_000):
        root = Fork(Threshold("x", x), (root, Leaf(1.0, float(x))), x + 2.0, 0.0)
    tree = Tree(root, Schema(COLUMNS[:1]))
    rows = [[0], [5_000.5], [None]]
    assert pt.predict(tree, rows) == pytest.approx([-1, 5_000, 4_999])
    assert pt.apply(tree, rows).tolist() == [10_000, 15_001, 0]
    assert len(pt.decision_path(tree, [0])) == 10_001


@pytest.mark.parametrize(
    "row",
    [
        [0, 1],
        (0, 1),
        np.array([0, 1]),
        np.array([[0, 1]]),
        {"b": 1, "a": 0},
        pd.Series({"b": 1, "a": 0, "extra": "text"}),
        pd.DataFrame({"b": [1], "a": [0]}),
        pl.DataFrame({"b": [1], "a": [0]}),
        pa.table({"b": [1], "a": [0]}),
        pt.dataset({"b": [1], "a": [0]}, ["yes"]),
    ],
)
def test_decision_path_accepts_every_form_of_row(row):
    tree = make_stump()
    assert pt.decision_path(tree, row) == (tree.root, tree.root.children[1])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pt.predict(make_stump().root, [[0, 0]]), TypeError, "tree must be a Tree"),
        (
            lambda: pt.predict(make_stump(), np.zeros((70_000, 3), "f4")),
            ValueError,
            "has 3 columns",
        ),
        (lambda: pt.predict(make_stump(), [0, 1]), ValueError, r"one row as \[row\]"),
        (lambda: pt.predict(make_stump(), {"a": [0]}), ValueError, "no column 'b'"),
        (lambda: pt.decision_path(make_stump(), np.zeros((2, 2))), ValueError, "2 rows"),
        (lambda: pt.decision_path(make_stump(), "01"), TypeError, "row must be"),
        (
            lambda: pt.predict_proba(Tree(Leaf(1, 1), Schema(COLUMNS)), [[0, "a"]]),
            ValueError,
            "regression",
        ),
    ],
)
def test_prediction_rejects_invalid_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
