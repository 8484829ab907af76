"""Resuming a study from its ``cache`` directory."""

import threading
from functools import partial, update_wrapper

import attrs
import numpy as np
import pytest

import puretree as pt
from puretree.errors import InputWarning
from puretree.study import cross_validation


@pytest.fixture
def computed_jobs(monkeypatch):
    """The criterion of each job that was computed. The fourth is interrupted."""
    criterion_names = []
    run_repeat = cross_validation.run_repeat

    def record_job(config, data, criterion, repeat):
        criterion_names.append(criterion.name)
        if len(criterion_names) == 4:
            raise KeyboardInterrupt
        return run_repeat(config, data, criterion, repeat)

    monkeypatch.setattr(cross_validation, "run_repeat", record_job)
    return criterion_names


def run_stump_study(criteria, data=None, **options):
    data = data or pt.datasets.waveform(30)
    return pt.study.compare(criteria, data, **{"folds": 2, "repeats": 1, "max_depth": 1} | options)


def test_cache_resumes_an_interrupted_study(tmp_path, computed_jobs):
    with pytest.raises(KeyboardInterrupt):
        run_stump_study([pt.gini, pt.entropy], repeats=3, cache=tmp_path)
    resumed = run_stump_study([pt.gini, pt.entropy], repeats=3, cache=tmp_path)
    assert computed_jobs[4:] == ["entropy"] * 3
    assert resumed == run_stump_study([pt.gini, pt.entropy], repeats=3)


def test_cache_misses_after_an_edit_to_a_criterion(tmp_path, computed_jobs):
    sign = np.ones(1)

    def signed_gini(p):
        return sign[0] * (p * (1 - p)).sum(axis=-1)

    before = run_stump_study([pt.gini, signed_gini], cache=tmp_path)
    sign[0] = -1
    after = run_stump_study([pt.gini, signed_gini], cache=tmp_path)
    assert computed_jobs == ["gini", "signed_gini", "signed_gini"]
    assert before.cells[0] == after.cells[0]
    assert before.cells[1] != after.cells[1]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"folds": 3},
        {"max_depth": 2},
        {"algorithm": "id3"},
        {"metrics": ["auc", "f1_macro"]},
        {"data": pt.datasets.waveform(30, seed=1)},
    ],
)
def test_cache_key_covers_the_settings(tmp_path, computed_jobs, change):
    run_stump_study(pt.gini, cache=tmp_path)
    first = run_stump_study(pt.gini, cache=tmp_path, **change)
    assert run_stump_study(pt.gini, cache=tmp_path, **change) == first
    assert len(computed_jobs) == 2


def test_cache_key_covers_the_keywords_of_a_wrapped_partial(tmp_path):
    for depth in (1, 2):
        algorithm = update_wrapper(partial(pt.cart, max_depth=depth), pt.cart)
        study = pt.study.compare(
            pt.gini, pt.datasets.waveform(60), algorithm=algorithm, folds=2, cache=tmp_path
        )
        assert study.means("depth") == {"data 1": {"gini": depth}}


@pytest.mark.parametrize(
    "fields", [{"weight_kind": "frequency"}, {"groups": np.arange(30) // 2}], ids=["kind", "groups"]
)
def test_cache_key_covers_groups_and_weight_kind(tmp_path, computed_jobs, fields):
    weights = 1.0 + np.arange(30) % 3
    data = attrs.evolve(pt.datasets.waveform(30), weights=weights, weight_kind="importance")
    for variant in (data, attrs.evolve(data, **fields), attrs.evolve(data, **fields)):
        run_stump_study(pt.gini, variant, cache=tmp_path)
    assert len(computed_jobs) == 2


def test_cache_skips_a_criterion_without_a_fingerprint(tmp_path, computed_jobs):
    lock = threading.Lock()

    def locked_gini(p):
        with lock:
            return (p * (1 - p)).sum(axis=-1)

    for _ in range(2):
        with pytest.warns(InputWarning, match="cache is not used for locked_gini"):
            run_stump_study([pt.gini, locked_gini], cache=tmp_path)
    assert computed_jobs == ["gini", "locked_gini", "locked_gini"]


def test_cache_does_not_store_failures(tmp_path, computed_jobs):
    for _ in range(2):
        run_stump_study([pt.gini, pt.variance], cache=tmp_path)
    assert computed_jobs == ["gini", "variance", "variance"]


def test_cache_recomputes_a_corrupt_entry(tmp_path):
    expected = run_stump_study(pt.gini, cache=tmp_path)
    [path] = tmp_path.rglob("output.pkl")
    path.write_bytes(path.read_bytes()[:20])
    assert run_stump_study(pt.gini, cache=tmp_path) == expected
