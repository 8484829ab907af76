"""A tree is the same value whether it stores nodes, arrays or both."""

import copy
import math
import pickle
import weakref

import numpy as np
import pytest
from attrs import evolve
from attrs.exceptions import FrozenInstanceError
from example_trees import (
    copy_without_nodes,
    dump_fields,
    make_chain_tree,
    make_tree_with_every_feature,
)
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree import Column, Fork, Leaf, Multiway, OneVsRest, Schema, Subset, Threshold, Tree
from puretree.storage.arrays import TreeArrays

SCHEMA = Schema((Column("x"), Column("z"), Column("hue", ("red", "green", "blue"))))
LEAF = Leaf(1.0, 0.0)
REGRESSION_DATA = pt.strategies.datasets(task="regression", max_rows=12)
ANY_TREE = st.one_of(
    pt.strategies.trees(),
    pt.strategies.trees(pt.chi_square),
    pt.strategies.trees(pt.absolute_error, data=REGRESSION_DATA),
)


def make_stump(split, first_leaf=LEAF, **fields):
    return Tree(Fork(split, (first_leaf, LEAF), 2.0, 0.0, **fields), SCHEMA)


@given(ANY_TREE)
def test_conversion_between_nodes_and_arrays_preserves_every_field(tree):
    from_nodes = evolve(tree)
    from_arrays = copy_without_nodes(from_nodes)
    assert from_arrays == from_nodes == tree
    assert hash(from_arrays) == hash(from_nodes) == hash(tree)
    assert dump_fields(from_arrays) == dump_fields(tree)


@pytest.mark.parametrize(
    "use_tree",
    [
        pt.size,
        pt.depth,
        pt.importances,
        pt.to_json,
        hash,
        lambda tree: pickle.loads(pickle.dumps(tree)),
        copy.copy,
        copy.deepcopy,
        lambda tree: tree == make_chain_tree(5),
        lambda tree: pt.predict(tree, [[1.0], [None]]),
        lambda tree: pt.predict_proba(tree, [[1.0], [None]]),
        lambda tree: pt.apply(tree, [[1.0]]),
    ],
)
def test_function_reads_arrays_and_creates_no_nodes(use_tree):
    tree = copy_without_nodes(make_chain_tree(5))
    result = use_tree(tree)
    assert not tree.has_nodes
    np.testing.assert_equal(result, use_tree(make_chain_tree(5)))


def test_root_is_created_once_and_behaves_as_field():
    expected = make_tree_with_every_feature()
    tree = copy_without_nodes(expected)
    match tree:
        case Tree(Fork(Threshold(column)), schema):
            assert (column, schema) == ("size", expected.schema)
        case _:
            pytest.fail("The pattern does not match.")
    assert tree.root is tree.root is copy.copy(tree).root
    assert dump_fields(tree) == dump_fields(expected)
    assert repr(copy_without_nodes(expected)) == repr(expected)
    assert evolve(copy_without_nodes(expected), impurity_name="other") == expected
    assert pt.size(evolve(tree, root=tree.at((0,)))) == 6


def test_tree_is_immutable():
    tree = copy_without_nodes(make_chain_tree(1))
    for instance, name in [(tree, "root"), (tree, "arrays"), (tree.root, "weight")]:
        with pytest.raises(FrozenInstanceError):
            setattr(instance, name, None)
    with pytest.raises(ValueError, match="read-only"):
        tree.arrays.threshold[0] = 1.0


def test_unknown_attribute_raises_attribute_error():
    with pytest.raises(AttributeError, match="roots"):
        _ = copy_without_nodes(make_chain_tree(1)).roots
    assert not hasattr(object.__new__(Tree), "root")


def test_tree_is_freed_without_garbage_collection():
    tree = copy_without_nodes(make_chain_tree(2))
    pt.predict(tree, [[0]])
    reference = weakref.ref(tree)
    del tree
    assert reference() is None


def test_from_arrays_accepts_strided_views():
    expected = make_tree_with_every_feature()
    views = {
        name: None if array is None else np.repeat(array, 2, axis=0)[::2]
        for name, array in expected.arrays.to_dict().items()
    }
    tree = Tree.from_arrays(TreeArrays(**views), expected.schema, impurity_name="mine")
    rows = {"size": [1.0, None], "when": [0, None], "kind": [2.5, None]}
    np.testing.assert_array_equal(pt.predict_proba(tree, rows), pt.predict_proba(expected, rows))
    assert pickle.loads(pickle.dumps(tree)) == expected
    assert dump_fields(tree) == dump_fields(expected)


# Each list holds trees that equal one another and none in any other list.
EQUIVALENCE_CLASSES = [
    [
        make_stump(Threshold("x", 0.0)),
        make_stump(Threshold("x", -0.0, margin=1.0)),
        make_stump(Threshold("x", 0), Leaf(1, -0.0, math.nan, 2.0, loss=3.0), score=1.0),
    ],
    [make_stump(Threshold("x", 1.0))],
    [make_stump(Threshold("z", 0.0))],
    [make_stump(Threshold("x", 0.0, 0))],
    [make_stump(Threshold("x", 0.0), Leaf(1.0, 1.0))],
    [make_stump(Threshold("x", 0.0), Leaf(2.0, 0.0))],
    [make_stump(Subset("hue", (("red", "green"), ("blue",))))],
    [make_stump(Subset("hue", (("green", "red"), ("blue",))))],
    [make_stump(Subset("hue", (("red",), ("green", "blue"))))],
    [make_stump(Subset("hue", (("red",), ("green",))))],
    [make_stump(Multiway("hue", ("red", "green")))],
    [make_stump(Subset("hue", ((), ("red",))))],
    [make_stump(OneVsRest("hue", "red"))],
    [Tree(LEAF, SCHEMA), Tree(LEAF, evolve(SCHEMA, target="other"), impurity_name="other")],
    [Tree(LEAF, Schema(SCHEMA.columns[:1]))],
    [Tree(Leaf(1.0, 0.0, prediction=0.0), SCHEMA)],
    [Tree(Leaf(1.0, 0.0, prediction=1.0), SCHEMA)],
]


def test_equality_of_arrays_agrees_with_equality_of_nodes():
    trees = [(index, tree) for index, group in enumerate(EQUIVALENCE_CLASSES) for tree in group]
    for first_class, first in trees:
        for second_class, second in trees:
            expected = first_class == second_class
            assert ((first.root, first.schema) == (second.root, second.schema)) is expected
            assert (first == second) is expected
            assert (copy_without_nodes(first) == second) is expected
            assert not expected or hash(copy_without_nodes(first)) == hash(second)


def test_equality_ignores_interleaving_of_subset_groups():
    tree = make_stump(Subset("hue", (("blue", "red"), ("green",))))
    levels = {"level_codes": np.array([2, 1, 0]), "level_branches": np.array([0, 1, 0])}
    interleaved = tree.replace_arrays(evolve(tree.arrays, **levels))
    assert interleaved == tree
    assert hash(interleaved) == hash(tree)
    assert interleaved.root == tree.root


@pytest.mark.parametrize(
    "make_tree",
    [
        lambda: make_stump(Threshold("unknown", 0.0)),
        lambda: make_stump("x"),
        lambda: Tree(Leaf(-1.0, 0.0), SCHEMA),
        lambda: Tree(None, SCHEMA),
        lambda: Tree(LEAF, None),
    ],
)
def test_malformed_tree_can_be_compared_hashed_and_pickled(make_tree):
    tree = make_tree()
    assert {tree, make_tree(), pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)} == {tree}
    assert tree != make_stump(Threshold("x", 0.0))


def test_tree_that_is_malformed_only_in_ignored_field_equals_well_formed_tree():
    malformed = make_stump(Threshold("x", 0.0), impurity=None)
    assert len({malformed, copy_without_nodes(make_stump(Threshold("x", 0.0)))}) == 1
    assert (pt.size(malformed), pt.depth(malformed)) == (3, 1)


def test_nodes_of_deep_tree_are_created_without_recursion():
    expected = make_chain_tree(10_000)
    tree = copy_without_nodes(expected)
    assert (pt.size(tree), pt.depth(tree)) == (20_001, 10_000)
    assert tree.root == expected.root


def test_at_reports_address_that_leaves_tree():
    with pytest.raises(pt.InputError, match=r"no node at \(1, 0\): the one at \(1,\) has 0"):
        make_chain_tree(2).at((1, 0))
