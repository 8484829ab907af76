"""The horizontal layout of a diagram."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

from puretree.show.layout import compute_x_positions


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9)), max_size=30))
def test_compute_x_positions_keeps_nodes_of_one_depth_ordered_and_disjoint(nodes):
    parents = [None]
    widths = [3]
    depths = [0]
    ancestors = [0]
    for parent_depth, width in nodes:
        del ancestors[parent_depth + 1 :]
        parents.append(ancestors[-1])
        widths.append(width)
        depths.append(len(ancestors))
        ancestors.append(len(parents) - 1)
    positions = compute_x_positions(parents, widths)
    assert min(x - width / 2 for x, width in zip(positions, widths, strict=True)) == 0
    for left, right in itertools.combinations(range(len(positions)), 2):
        if depths[left] == depths[right]:
            assert positions[right] - positions[left] >= (widths[left] + widths[right]) / 2
