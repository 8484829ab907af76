"""The pickle format of a tree, now and in earlier releases."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve
from example_trees import dump_fields, make_chain_tree, make_tree_with_every_feature

import puretree as pt
from puretree.tree import PICKLE_FORMAT_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"


def restore_tree(state):
    tree = object.__new__(pt.Tree)
    tree.__setstate__(state)
    return tree


def test_tree_pickled_by_release_0_1_0_loads():
    tree, stump = pickle.loads((FIXTURES / "trees-0.1.0.pickle").read_bytes())
    assert dump_fields(tree) == dump_fields(make_tree_with_every_feature())
    assert (stump.root, stump.root.variance) == (pt.Leaf(2.0, 1.5), 0.25)
    assert pt.predict(stump, [[0]]).tolist() == [1.5]


def test_tree_pickled_in_format_1_loads():
    tree, large_tree = pickle.loads((FIXTURES / "trees-format-1.pickle").read_bytes())
    assert not tree.has_nodes
    assert dump_fields(tree) == dump_fields(make_tree_with_every_feature())
    assert dump_fields(large_tree) == dump_fields(make_chain_tree(500))
    assert pt.predict(large_tree, [[0], [499]]).tolist() == ["even", "odd"]


@pytest.mark.parametrize("protocol", range(2, pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize(
    "tree", [make_tree_with_every_feature(), make_chain_tree(2_000)], ids=["small", "large"]
)
def test_round_trip_preserves_every_field_and_gives_read_only_arrays(tree, protocol):
    loaded = pickle.loads(pickle.dumps(tree, protocol))
    arrays = [array for array in loaded.arrays.to_dict().values() if array is not None]
    assert not any(array.flags.writeable for array in arrays)
    assert pickle.loads(pickle.dumps(loaded, protocol)) == tree
    assert dump_fields(loaded) == dump_fields(tree)


def test_round_trip_preserves_one_negative_zero_in_large_tree():
    tree = make_chain_tree(2_000)
    variance = np.zeros(pt.size(tree))
    variance[7] = -0.0
    tree = tree.replace_arrays(evolve(tree.arrays, variance=variance))
    assert pickle.loads(pickle.dumps(tree)).arrays.variance.tobytes() == variance.tobytes()


def test_copied_tree_arrays_are_read_only():
    assert not copy.deepcopy(make_chain_tree(1).arrays).weight.flags.writeable


def test_pickle_excludes_nodes_and_cached_tables():
    tree = pickle.loads(pickle.dumps(make_chain_tree(50)))
    expected_size = len(pickle.dumps(tree))
    pt.apply(tree, [[0]])
    pt.predict(tree, [[0]])
    assert tree.root
    assert len(pickle.dumps(tree)) == expected_size


def test_newer_format_version_is_rejected():
    version = PICKLE_FORMAT_VERSION + 1
    with pytest.raises(pt.InputError, match=f"format version {version}.*Upgrade puretree"):
        restore_tree({"format_version": version})


def test_state_with_missing_array_is_rejected():
    state = make_chain_tree(1).__getstate__()
    del state["arrays"]["column"]
    with pytest.raises(pt.InputError, match=r"pickle is damaged.*column"):
        restore_tree(state)
