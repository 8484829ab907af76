"""The number of threads for each value of ``n_jobs``."""

import os

import numpy as np
import pytest

import puretree as pt
from puretree.builder.threads import count_threads


@pytest.mark.parametrize(
    ("n_jobs", "expected"), [(3, 3), (-1, 6), (-2, 5), (np.int8(-3), 4), (-6, 1), (-100, 1)]
)
def test_negative_n_jobs_counts_back_from_usable_cpus(monkeypatch, n_jobs, expected):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(6)), raising=False)
    assert count_threads(n_jobs) == expected


@pytest.mark.parametrize("learn", [pt.grow, pt.c45])
def test_negative_n_jobs_changes_no_split(learn):
    assert learn(pt.datasets.weather(), n_jobs=-2) == learn(pt.datasets.weather())


@pytest.mark.parametrize("n_jobs", [0, -1.5, "2"])
def test_invalid_n_jobs_is_refused(n_jobs):
    with pytest.raises(ValueError, match=f"n_jobs must be .*; got {n_jobs!r}"):
        count_threads(n_jobs)
