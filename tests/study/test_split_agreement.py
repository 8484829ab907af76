"""``agreement``."""

import puretree as pt
from puretree.study import agreement


def test_agreement_counts_a_known_conflict():
    # Gini prefers u, with the table [[1, 2], [2, 0]], and gain ratio t, with [[0, 1], [3, 1]].
    data = pt.dataset({"u": [0, 1, 1, 0, 0], "t": [1, 1, 1, 0, 1]}, [0, 0, 0, 1, 1])
    result = agreement([pt.gini, pt.gain_ratio, pt.tsallis(2), pt.variance], data, max_depth=1)
    assert [(pair.nodes, pair.same, pair.conflict) for pair in result.counts] == [
        (1, 0, 1),
        (1, 1, 0),
        (1, 0, 1),
    ]
    assert "variance failed on data 1" in str(result)


def test_agreement_distinguishes_ties_from_conflicts_and_counts_common_nodes_once():
    data = pt.datasets.waveform(40)
    [equivalent] = agreement([pt.gini, pt.tsallis(2)], data).counts
    assert equivalent.nodes == equivalent.same == len(pt.leaves(pt.grow(data))) - 1
    [tied] = agreement([pt.gini, lambda p: 0 * p[..., 0]], data, max_depth=1).counts
    assert (tied.nodes, tied.same, tied.conflict) == (1, 0, 0)
