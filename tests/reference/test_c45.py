"""The plain statements of C4.5's stages give the merits of the compiled ones."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree.algorithms.c45 import ByCorrectedGain, ByRatio
from puretree.reference import propose_by_corrected_gain, select_by_gain_ratio


def make_comparing_stage(reference_stage, fast_stage):
    def run_both_stages(batch):
        merits = reference_stage(batch)
        np.testing.assert_allclose(merits, fast_stage(batch), rtol=1e-9)
        return merits

    return run_both_stages


def assert_stages_agree(data, impurity, min_leaf, min_gap, **options):
    unit = impurity([0.5, 0.5])
    propose = make_comparing_stage(
        partial(propose_by_corrected_gain, min_leaf=min_leaf, min_gap=min_gap, unit=unit),
        ByCorrectedGain(min_leaf, min_gap, unit),
    )
    select = make_comparing_stage(
        partial(select_by_gain_ratio, training_weight=data.weight), ByRatio(data.weight)
    )
    grow = partial(pt.c45, data, impurity, prune=False, min_leaf=min_leaf, **options)
    tree = grow(propose=propose, select=select)
    assert tree == grow(min_gap=min_gap)
    return tree


@given(
    data=pt.strategies.datasets(min_rows=8, max_rows=60, max_columns=4).filter(
        lambda data: data.weights.mean() > 0.4
    ),
    impurity=st.sampled_from([pt.entropy, pt.gini]),
    min_leaf=st.sampled_from([2, 0, 1, 3.5]),
    min_gap=st.sampled_from([0, 0, 0.5]),
    ties=st.sampled_from(["first", "last", 7]),
    branching=st.sampled_from(["multiway", "multiway", "subset", "one-vs-rest"]),
    missing=st.sampled_from(["fractional", "fractional", "best-branch"]),
)
def test_stages_equal_fast_stages(data, impurity, min_leaf, min_gap, ties, branching, missing):
    options = {"ties": ties, "branching": branching, "missing": missing}
    assert_stages_agree(data, impurity, min_leaf, min_gap, **options)


@pytest.mark.parametrize("seed", range(3))
def test_stages_equal_fast_stages_where_branch_weight_cap_applies(seed):
    random = np.random.default_rng(seed)
    X = random.integers([2, 3, 30, 200, 400], size=(900, 5)).astype(float)
    y = X[:, 0] + X[:, 2] / 15 + X[:, 3] / 100 + random.normal(0, 0.5, 900) > 2.5
    X[random.random(X.shape) < 0.1] = np.nan
    data = pt.dataset(X, y, nominal=[0, 1, 4])  # the last has too many levels to be averaged
    assert pt.size(assert_stages_agree(data, pt.entropy, min_leaf=2, min_gap=0)) > 10
