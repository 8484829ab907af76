"""Means of values that are infinite, undefined or failed, and the exported records."""

import csv
import io
import json
import math

import numpy as np
import pytest
from studies import (
    BINARY,
    REGRESSION,
    THREE_CLASSES,
    UNSORTED_CLASSES,
    get_column,
    run_shallow_study,
    run_small_study,
)

import puretree as pt
from puretree.study import compare
from puretree.study.results import Cell
from puretree.study.runs import Run


def test_means_exclude_folds_where_the_metric_is_undefined():
    study = compare([pt.gini, pt.entropy], pt.datasets.weather(), folds=7, repeats=1)
    defined = [value for value in get_column(study, "auc")[:7] if value is not None]
    assert len(defined) == 5  # the folds with one of the five days without play
    assert study.means("auc")["data 1"]["gini"] == pytest.approx(np.mean(defined))
    assert not study.failures
    assert len(study.analyse("auc").pairs) == 1


def test_metric_exception_is_reported_and_affects_no_other_metric():
    study = run_small_study(pt.gini, UNSORTED_CLASSES, metrics=["accuracy", "f1"], max_depth=1)
    assert None not in get_column(study, "accuracy")
    assert "The metric f1 raised ValueError" in study.summary()


def test_metric_without_any_value_is_an_error():
    with pytest.raises(ValueError, match=r"No criterion has a value of f1\. .*multiclass"):
        run_shallow_study(pt.gini, THREE_CLASSES, metrics=["f1"])
    with pytest.raises(ValueError, match="NaN on every fold"):
        run_shallow_study(pt.gini, pt.datasets.pets(), metrics="auc", folds=14)


def test_failed_first_metric_is_not_replaced_by_another():
    failed = {"data 1": {"gini": None}}
    study = run_shallow_study(pt.gini, THREE_CLASSES, metrics=["f1", "accuracy"])
    assert (study.means(), study.analyse().metric) == (failed, "f1")
    study = run_shallow_study(pt.gini, [THREE_CLASSES, BINARY], metrics="f1")
    assert study.select(datasets="data 1").means() == failed


def test_default_metric_follows_the_task_of_a_selection():
    study = run_shallow_study([pt.gini, pt.variance], [BINARY, REGRESSION])
    assert study.analyse().metric == "accuracy"
    assert study.select(datasets="data 2").analyse().metric == "rmse"


def test_infinite_loss_gives_an_infinite_mean_that_ranks_last():
    def exact_log_loss(y_true, y_proba):
        with np.errstate(divide="ignore"):
            return -np.log(np.where(y_true == 1, y_proba, 1 - y_proba)).mean()

    datasets = [BINARY, BINARY.take(slice(150))]
    criteria = {"gini": pt.gini, "no split": lambda p: 0 * p[..., 0]}
    study = compare(criteria, datasets, metrics=exact_log_loss, max_depth=3, min_score=0)
    scores = study.cells[0].get_scores("exact_log_loss")
    assert 0 < scores.count(math.inf) < len(scores)
    assert study.means()["data 1"]["gini"] == math.inf
    assert study.analyse().mean_ranks == (2, 1)
    assert study.select(datasets="data 1").analyse().pairs[0].ahead == "no split"
    assert "| data 1 | inf | **0." in study.to_markdown()
    assert "inf" in str(study)
    records = json.loads(study.to_json(), parse_constant=pytest.fail)["records"]
    assert records == study.records()


def test_nan_for_only_some_criteria_is_a_failure():
    def fragile_loss(y_true, y_pred):
        return np.nan if 2 * y_pred.sum() > y_true.sum() + 5 else np.mean(y_true != y_pred)

    criteria = {"gini": pt.gini, "no split": lambda p: 0 * p[..., 0]}
    study = run_shallow_study(
        criteria, BINARY, metrics=[fragile_loss, "accuracy"], folds=10, min_score=0
    )
    assert 0 < get_column(study, "fragile_loss").count(None) < 10
    assert study.means()["data 1"] == {"gini": None, "no split": pytest.approx(0.3, abs=0.1)}
    assert "NaN on a fold where another criterion has a value" in study.summary()
    assert study.means("accuracy")["data 1"]["gini"] > 0.7


def test_cell_has_no_mean_after_a_failure_on_one_fold():
    cell = Cell("d", "a", (Run(0, 0, 0, (("m", 1.0),)), Run(0, 1, 0, error="ValueError: no")))
    assert cell.compute_mean("m") is None


@pytest.mark.parametrize("separator", [*"\r\n\v\f\x1c\x1d\x1e\x85\u2028\u2029;\t", "\r\n"])
def test_to_csv_quotes_line_breaks_in_names_and_headers(separator):
    name = f"a{separator}=1+1"
    study = pt.study.compare(
        {name: pt.gini}, {name: pt.datasets.pets()}, metrics={name: "accuracy"}, folds=2, repeats=1
    )
    rows = list(csv.DictReader(io.StringIO(study.to_csv(), newline="")))
    assert [(row["dataset"], row["criterion"], name in row) for row in rows] == [
        (name, name, True)
    ] * 2
    assert study.to_csv().count(f'"{name}"') == 5


def test_to_json_has_the_settings_that_reproduce_a_study():
    study = pt.study.compare(pt.gini, pt.datasets.pets(), folds=2, seed=7, max_depth=np.int8(1))
    saved = json.loads(study.to_json())
    assert saved["versions"]["numpy"] == np.__version__
    settings = {name: saved[name] for name in ("algorithm", "folds", "repeats", "seed")}
    assert pt.study.compare(pt.gini, pt.datasets.pets(), **settings, **saved["options"]) == study
