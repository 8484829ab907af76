"""The recursion of the reference. ``tests/differential`` compares its trees with ``pt.grow``'s."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree.builder.options import validate_options
from puretree.criteria.statistics import select_statistics
from puretree.reference import builder
from puretree.reference.candidates import enumerate_legal_splits
from puretree.reference.numerics import Samples


def test_compute_gain_weights_children_by_weight_fraction():
    def make_samples(*targets):
        return Samples(np.array(targets), np.ones(len(targets)), len(targets))

    def compute_range(samples):
        return np.ptp(samples.targets)

    children = [make_samples(0, 1, 4), make_samples(9)]
    assert builder.compute_gain(compute_range, make_samples(0, 1, 4, 9), children) == 9 - 3 / 4 * 4


@pytest.mark.parametrize("criterion", [pt.gini, pt.gain_ratio], ids=str)
def test_grow_chooses_splits_by_compute_gain(criterion, monkeypatch):
    data = pt.dataset(np.arange(8)[:, None], list("aaaabbbb"))
    assert pt.reference.grow(data, criterion).root.split.threshold == 3.5
    compute_gain = builder.compute_gain
    monkeypatch.setattr(builder, "compute_gain", lambda *arguments: -compute_gain(*arguments))
    assert pt.reference.grow(data, criterion).root.split.threshold == 0.5


@pytest.mark.parametrize(
    ("task", "criteria"),
    [
        ("classification", [pt.entropy, pt.gain_ratio, pt.chi_square]),
        ("regression", [pt.variance, pt.poisson, pt.ratio(pt.variance), pt.absolute_error]),
    ],
)
@given(draws=st.data(), missing=st.sampled_from(["best-branch", "fractional"]))
def test_compute_score_equals_score_of_criterion(task, criteria, draws, missing):
    data = draws.draw(pt.strategies.datasets(task=task, max_rows=10))
    options = validate_options(data, draws.draw(st.sampled_from(criteria)), missing=missing)
    statistics = select_statistics(data.schema)
    for split in enumerate_legal_splits(data, options):
        branches = data.assign_branches(split)
        expected = options.score.evaluate_rows(data.targets, data.weights, branches, statistics)
        actual = builder.compute_score(data, split, options.impurity, options)
        assert actual == pytest.approx(expected, rel=1e-12, abs=1e-14)


def test_reference_imports_no_numba_and_no_fast_algorithm():
    script = (
        "import sys, puretree as pt\n"
        "data = pt.datasets.pets()\n"
        "pt.reference.prune_error_based(pt.reference.grow(data), data, pt.gini)\n"
        "assert not {'numba', 'puretree.prune', 'puretree.algorithms'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
