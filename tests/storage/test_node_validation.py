"""A malformed tree is rejected before any kernel reads it."""

import math
from functools import partial

import pytest

import puretree as pt
from puretree import Column, Fork, Leaf, Multiway, OneVsRest, Schema, Subset, Threshold, Tree
from puretree.prediction.routing_table import get_routing_table

COLUMNS = (Column("size"), Column("hue", ("red", "green", "blue")))
SCHEMA = Schema(COLUMNS, ("no", "yes"))
LEAF = Leaf(1.0, (1.0, 0.0))
VALID_SPLIT = Threshold("size", 0.5)


def make_fork(split=VALID_SPLIT, children=(LEAF, LEAF)):
    return Fork(split, children, 2.0, (2.0, 0.0))


MALFORMED = [
    (None, "is a NoneType"),
    (make_fork(children=()), "0 children"),
    (make_fork(children=(LEAF,)), "1 children"),
    (make_fork(children=(LEAF,) * 3), "3 children"),
    (make_fork(children=[LEAF, LEAF]), "in a list"),
    (make_fork("size"), "has the split 'size'"),
    (make_fork(Threshold("age", 1.0)), "'age', which is not a column"),
    (make_fork(Threshold(["size"], 1.0)), "not a column"),
    (make_fork(Threshold("hue", 1.0)), "nominal column 'hue'"),
    (make_fork(OneVsRest("size", 1.0)), "numeric column 'size'"),
    *(
        (make_fork(Threshold("size", value)), "not a number")
        for value in (math.nan, "1", None, 10**400)
    ),
    *((make_fork(Threshold("size", 1, child)), "missing=") for child in (-1, 2, 0.5, "0", 2**32)),
    (make_fork(OneVsRest("hue", "pink")), "'pink', which is not a level"),
    (make_fork(OneVsRest("hue", ["red"])), "not distinct labels"),
    (make_fork(Subset("hue", (("red",), ("pink",)))), "'pink', which is not a level"),
    (make_fork(Subset("hue", (("red",), ("red", "blue")))), "not distinct"),
    (make_fork(Subset("hue", (("red",), ("green",), ("blue",)))), "not a pair"),
    (make_fork(Subset("hue", ("red", "green"))), "not a pair"),
    (make_fork(Multiway("hue", ("red", "green", "blue"))), "its split has 3 branches"),
    (make_fork(Multiway("hue", ()), ()), "two or more"),
    *((Leaf(weight, (1, 0)), "has the weight") for weight in (-1, math.nan, math.inf, "1", None)),
    *(
        (Leaf(1.0, value), "each of the 2 classes")
        for value in (1.0, (1.0,), (1, 0, 0), (2, -1), (1, math.nan), ("1", "0"), (1, (0, 0)))
    ),
    (Leaf(1.0, (1.0, 0.0), "low"), "has the impurity 'low'"),
    (Leaf(1.0, (1.0, 0.0), variance=10**400), "has the variance"),
    (make_fork(Threshold("size", 0.5, margin=None)), "has the margin None"),
    (Fork(VALID_SPLIT, (LEAF, LEAF), 2.0, (2.0, 0.0), score="high"), "has the score 'high'"),
    (Leaf(1.0, (1.0, 0.0), prediction=1.0), "only a regression tree"),
    (Leaf(0.0, (0.0, 0.0)), "add up to 0"),
    (Leaf(1.0, (1e308, 1e308)), "add up to inf"),
]


@pytest.mark.parametrize(("node", "message"), MALFORMED)
def test_predict_reports_address_of_malformed_node(node, message):
    with pytest.raises(pt.InputError, match=f"the root .*{message}"):
        pt.predict(Tree(node, SCHEMA), [[1.0, "red"]])
    root = make_fork(children=(make_fork(), make_fork(children=(node, make_fork()))))
    with pytest.raises(pt.InputError, match=rf"the node at \(1, 0\) .*{message}"):
        pt.predict(Tree(root, SCHEMA), [[1.0, "red"]])


@pytest.mark.parametrize(("node", "message"), MALFORMED)
def test_exports_reject_malformed_node(node, message):
    exports = str, pt.to_rules, pt.to_dot, pt.show.to_html, partial(pt.plot, row=[1.0, "red"])
    for export in exports:
        with pytest.raises(pt.InputError, match=f"malformed: the root .*{message}"):
            export(Tree(node, SCHEMA))


@pytest.mark.parametrize("value", [(1.0, 0.0), math.nan, math.inf, "1"])
def test_predict_rejects_regression_node_without_finite_mean(value):
    with pytest.raises(pt.InputError, match="finite mean"):
        pt.predict(Tree(Leaf(1.0, value), Schema(COLUMNS)), [[1.0, "red"]])


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (None, "not a Schema"),
        (Schema((), ("no", "yes")), "one or more Columns"),
        (Schema(("size",), ("no", "yes")), "one or more Columns"),
        (Schema(COLUMNS * 2, ("no", "yes")), "same name"),
        (Schema((Column("hue", ("red", "red")),), ("no", "yes")), "levels of 'hue'"),
        (Schema(COLUMNS, ("no", "no")), "classes"),
        (Schema(COLUMNS, ()), "classes"),
    ],
)
def test_predict_rejects_malformed_schema(schema, message):
    with pytest.raises(pt.InputError, match=message):
        pt.predict(Tree(LEAF, schema), [[1.0, "red"]])


def test_arrays_store_only_levels_that_splits_name():
    schema = Schema((Column("id", tuple(range(100_000))),), ("no", "yes"))
    root = LEAF
    for level in range(500):
        root = make_fork(OneVsRest("id", level, 0), (root, Leaf(1.0, (0.0, 1.0))))
        root = make_fork(
            Subset("id", ((level,), (99_999 - level,)), 0), (root, Leaf(1.0, (0.0, 1.0)))
        )
    tree = Tree(root, schema)
    assert len(tree.arrays.level_codes) == len(get_routing_table(tree).levels) == 1_500
    assert pt.predict(tree, [[0], [500], [99_499], [99_500]]).tolist() == ["yes", "no", "no", "yes"]
