"""The ``propose`` and ``select`` hooks of ``pt.grow``."""

import numpy as np
import pytest

import puretree as pt


def test_hooks_get_candidates_and_then_proposals():
    data = pt.dataset({"a": [1, 2, 3, None], "b": list("xxyy")}, [0, 1, 1, 1])
    seen = {}

    def propose(candidates):
        seen["candidates"] = candidates
        return candidates.score

    def select(proposals):
        seen["proposals"] = proposals
        return -proposals.score

    tree = pt.grow(data, missing="fractional", max_depth=1, propose=propose, select=select)
    candidates, proposals = seen.values()
    assert candidates.starts.tolist() == [0, 2, 3]
    assert candidates.table.tolist() == [[[1, 0], [0, 2]], [[1, 1], [0, 1]], [[1, 1], [0, 2]]]
    np.testing.assert_equal([candidates.lower, candidates.upper], [[1, 2, np.nan], [2, 3, np.nan]])
    assert (proposals.count.tolist(), proposals.missing.tolist()) == ([[2, 1]], [[1, 0]])
    assert (proposals.weight.tolist(), proposals.depth) == ([[4]], 0)
    assert tree.root.split.column == "b"


@pytest.mark.parametrize("name", ["starts", "column"])
def test_indices_that_kernels_read_are_read_only(name):
    def propose(candidates):
        getattr(candidates, name)[:] = 10**9

    with pytest.raises(ValueError, match="read-only"):
        pt.grow(pt.datasets.led(200), propose=propose)


@pytest.mark.parametrize("ignores", [False, True])
def test_propose_gets_empty_branches_only_if_it_ignores_them(ignores):
    data = pt.dataset({"a": list("xyzxyzxy"), "b": list("pqrspqrs")}, [0, 1, 1, 0, 0, 1, 0, 1])
    sizes = []

    def propose(candidates):
        sizes.extend(candidates.sizes.tolist())
        return candidates.score

    propose.ignores_empty_branches = ignores
    options = {"branching": "multiway", "max_depth": 1}
    assert pt.grow(data, propose=propose, **options) == pt.reference.grow(data, **options)
    assert sizes == [[3, 3, 2, 0] if ignores else [3, 3, 2], [2, 2, 2, 2]]
