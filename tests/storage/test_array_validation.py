"""Arrays with an index out of range are rejected before any kernel reads them."""

import pickle

import numpy as np
import pytest
from attrs import evolve
from example_trees import make_chain_tree, make_tree_with_every_feature
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree.storage.arrays import LEVEL_FIELDS

# Breadth first: threshold, multiway, threshold, five leaves, subset, one-vs-rest, four leaves.
TREE = make_tree_with_every_feature()
ROWS = {"size": [1.0, None, np.inf], "when": [0, None, 2e9], "kind": [2.5, None, "猫"]}


def replace_item(name, index, value, tree=TREE):
    array = getattr(tree.arrays, name).copy()
    array[index] = value
    return tree.replace_arrays(evolve(tree.arrays, **{name: array}))


def replace_array(name, array):
    return TREE.replace_arrays(evolve(TREE.arrays, **{name: array}))


def make_tree_with_cycle():
    """Node 3 is its own child, and the number of children is still right."""
    tree = replace_item("missing_branch", 1, -1, make_chain_tree(2))
    return replace_item("child_count", [1, 3], [0, 2], tree)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (replace_array("weight", np.ones(3)), r"weight must be .* shape \(14,\)"),
        (replace_array("weight", [1.0] * 14), "weight must be a NumPy array"),
        (replace_array("value", np.ones((14, 2))), r"value must be .* shape \(14, 3\)"),
        (replace_array("column", np.zeros(14, np.int32)), "column must be .* dtype int64"),
        (replace_array("child_count", np.zeros(0, np.int64)), "child_count must be"),
        (replace_array("level_branches", np.zeros(1, np.int64)), "level_branches must be"),
        (replace_array("prediction", np.ones(14)), "prediction must be None"),
        (replace_item("column", 0, 3), "column must be from 0 to 2"),
        (replace_item("column", 5, -1), "column must be from 0 to 2"),
        (replace_item("split_kind", 0, 4), "split_kind must be from 0 to 3"),
        (replace_item("split_kind", 1, 0), "level_count must be 0"),
        (replace_item("split_kind", 8, 2), "level_count must be 1"),
        (replace_item("missing_branch", 0, 2), "missing_branch"),
        (replace_item("missing_branch", 0, -2), "missing_branch"),
        (replace_item("missing_branch", 5, 0), "missing_branch"),
        (replace_item("level_count", 1, 4), "level_count must add up to 9"),
        (replace_item("level_codes", 0, 5), "level_codes"),
        (replace_item("level_branches", -1, 2), "level_branches"),
        (replace_item("child_count", 0, 2**62), "child_count must be from 0 to 13"),
        (replace_item("child_count", 0, 3), "number of branches"),
        (replace_item("child_count", -1, 2), "one tree of 14 nodes"),
        (replace_item("child_count", [0, 2], [2, 2], make_chain_tree(1)), "one tree of 3 nodes"),
        (make_tree_with_cycle(), "one tree of 5 nodes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_malformed_arrays_are_rejected(tree, message):
    rows = np.zeros((1, len(tree.schema.columns)))
    for use_tree in (pt.predict, pt.predict_proba, pt.apply):
        with pytest.raises(pt.InputError, match=f"malformed: in its arrays, .*{message}"):
            use_tree(tree, rows)
    with pytest.raises(pt.InputError, match=f"malformed: .*{message}"):
        pickle.loads(pickle.dumps(tree))


INTEGER_FIELDS = [
    "child_count",
    "split_kind",
    "column",
    "missing_branch",
    "level_count",
    *LEVEL_FIELDS,
]


@given(
    st.lists(
        st.tuples(st.sampled_from(INTEGER_FIELDS), st.integers(0, 13), st.integers(-2, 6)),
        max_size=3,
    )
)
def test_edited_arrays_are_rejected_or_usable(edits):
    tree = TREE
    for name, index, value in edits:
        tree = replace_item(name, index % len(getattr(tree.arrays, name)), value, tree)
    try:
        probabilities = pt.predict_proba(tree, ROWS)
    except pt.InputError:
        return
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert pt.size(tree.root) == pt.size(tree)
