"""Worker processes give the serial result, also after a module changes."""

import importlib
import os
import sys
import threading
import warnings
from functools import partial

import joblib
import pytest
from studies import run_small_study

import puretree as pt
from puretree.study import bias, compare

SOURCE = """
import functools, importlib
import puretree as pt

Q = 2

def undecorated(p):
    return (1 - (p**Q).sum(axis=-1)) / (Q - 1)

decorated = pt.impurity(undecorated, name="decorated")

class Tsallis:
    def __call__(self, p):
        return undecorated(p)

instance = Tsallis()

def by_import(p):
    import user_criteria
    return user_criteria.undecorated(p)

def by_import_module(p):
    return importlib.import_module("user_criteria").undecorated(p)

@functools.lru_cache(maxsize=0)
def get_order():
    return Q

def by_cached_helper(p):
    return 1 - (p ** get_order()).sum(axis=-1)

def grow_shallow(data, criterion):
    return pt.grow(data, criterion, max_depth=Q)
"""
DATA = pt.datasets.waveform(90)
run_study = partial(pt.study.compare, datasets=DATA, folds=2, repeats=2)


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "user_criteria.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("user_criteria")
    del sys.modules["user_criteria"]


def assign_order(module):
    module.Q = 8


def reload_with_edit(module):
    with open(module.__file__, "w") as file:
        file.write(SOURCE.replace("Q = 2", "Q = 8"))
    importlib.reload(module)


def get_process_id(estimator, X, y):
    return os.getpid()


def test_negative_n_jobs_counts_back_from_all_cores(monkeypatch):
    monkeypatch.setattr("joblib._parallel_backends.cpu_count", lambda **_: 3)
    assert joblib.effective_n_jobs(-2) == 2
    run = partial(run_small_study, [pt.gini, pt.entropy], pt.datasets.pets())
    assert run(n_jobs=-2) == run()
    assert bias(pt.gini, trials=3, n_jobs=-2) == bias(pt.gini, trials=3)


def test_compare_is_identical_in_serial_in_processes_and_on_dask():
    from distributed import Client, LocalCluster

    power = 1.5
    criteria = [pt.gain_ratio, lambda p: 1 - (p**power).sum(axis=-1)]
    run = partial(
        compare, criteria, [pt.datasets.led(80), pt.datasets.monks(1)], folds=3, max_depth=3
    )
    serial = run()
    assert not serial.failures
    assert run(n_jobs=2) == serial
    cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        assert run(n_jobs=-1) == serial
        loaded = client.run(lambda: "puretree.study.runs" in __import__("sys").modules)
        assert list(loaded.values()) == [True]


@pytest.mark.filterwarnings(
    "ignore:Some jobs ran in the calling process", "ignore:cache is not used"
)
@pytest.mark.parametrize("change", [assign_order, reload_with_edit])
@pytest.mark.parametrize(
    "name",
    ["undecorated", "decorated", "instance", "by_import", "by_import_module", "by_cached_helper"],
)
def test_workers_and_cache_follow_a_changed_module(module, tmp_path, name, change):
    before = run_study(getattr(module, name), n_jobs=2, cache=tmp_path / "cache")
    change(module)
    criterion = getattr(module, name)
    serial = run_study(criterion)
    assert serial != before
    assert run_study(criterion, n_jobs=2, cache=tmp_path / "cache") == serial
    assert run_study(criterion, cache=tmp_path / "cache") == serial


def test_workers_follow_changed_algorithm_in_every_kind_of_study(module):
    studies = [
        partial(run_study, pt.gini, algorithm=module.grow_shallow),
        partial(pt.study.agreement, [pt.gini, module.undecorated], DATA),
        partial(pt.study.bias, module.undecorated, trials=5, rows=30, classes=3),
    ]
    before = [run(n_jobs=2) for run in studies]
    module.Q = 8
    for run, stale in zip(studies, before, strict=True):
        assert run(n_jobs=2) == run() != stale


def test_changed_module_still_runs_in_workers(module):
    module.Q = 8
    del module.get_order, module.by_cached_helper  # an lru_cache can only be pickled by name
    criteria = [
        "twoing",
        "chaid",
        module.undecorated,
        module.decorated,
        module.instance,
        lambda p: module.undecorated(p),
    ]
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Some jobs")
        study = run_study(criteria, metrics=[get_process_id, "f1_macro", "auc"], n_jobs=2)
    process_ids = {record["get_process_id"] for record in study.records()}
    assert not study.failures
    assert os.getpid() not in process_ids


def test_script_function_that_uses_a_large_library_runs_in_workers():
    scope = {"__name__": "__main__"}
    exec("import os, pandas\nscore = lambda model, X, y: pandas.Series([os.getpid()])[0]", scope)
    study = run_study(pt.gini, metrics={"id": scope["score"]}, n_jobs=2)
    assert os.getpid() not in study.cells[0].get_scores("id")
    assert not study.failures


def test_unpicklable_criterion_runs_in_the_calling_process():
    lock = threading.Lock()

    def locked_gini(p):
        with lock:
            return (p * (1 - p)).sum(axis=-1)

    with pytest.warns(UserWarning, match="Some jobs ran in the calling process"):
        assert run_study([pt.gini, locked_gini], n_jobs=2) == run_study([pt.gini, locked_gini])
    with joblib.parallel_config(backend="threading"), warnings.catch_warnings(action="error"):
        assert run_study(locked_gini, n_jobs=2) == run_study(locked_gini)
