"""The array computations on a tree's shape, against recursions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from puretree.storage import topology

SHAPES = st.recursive(st.just(()), lambda shape: st.lists(shape, min_size=2, max_size=4).map(tuple))


def iter_addresses(shape, address=()):
    """The address and the child count of each node, in pre-order."""
    yield address, len(shape)
    for branch, child in enumerate(shape):
        yield from iter_addresses(child, (*address, branch))


@given(SHAPES)
def test_topology_functions_agree_with_addresses(shape):
    child_count_by_address = dict(iter_addresses(shape))
    preorder = list(child_count_by_address)
    addresses = sorted(preorder, key=len)
    child_count = np.array([child_count_by_address[address] for address in addresses], np.int64)
    counts = np.arange(len(addresses)) % 3
    is_ancestor = np.array([[low[: len(high)] == high for low in addresses] for high in addresses])

    assert topology.compute_depth(child_count) == len(addresses[-1])
    assert [topology.find_address(child_count, node) for node in range(len(counts))] == addresses
    assert topology.compute_preorder_ranks(child_count).tolist() == [
        *map(preorder.index, addresses)
    ]
    np.testing.assert_equal(topology.sum_over_subtrees(child_count, counts), is_ancestor @ counts)
    np.testing.assert_equal(topology.sum_over_paths(child_count, counts), counts @ is_ancestor)
