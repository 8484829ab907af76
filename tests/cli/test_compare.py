"""``puretree compare``."""

from pathlib import Path

import numpy as np
import pytest
from command_line import run_command


@pytest.fixture(autouse=True)
def _write_datasets(tmp_path):
    for seed, name in enumerate(["a.csv", "b.csv"]):
        rows = np.random.default_rng(seed).integers(3, size=(24, 3))
        np.savetxt(tmp_path / name, rows, "%d", ",", header="u,v,y", comments="")


def run_compare(arguments, exit_code=0):
    return run_command(f"compare {arguments} --folds 2 --repeats 1", exit_code)


def test_compare_writes_every_file():
    result = run_compare("a.csv b.csv --criteria gini mine.py:bare --out new/results")
    assert "On 2 data sets" in result.stdout
    written = {path.name for path in Path("new/results").iterdir()}
    assert written == {"runs.csv", "study.json", "table.md", "table.tex", "ranks.svg"}


@pytest.mark.parametrize(
    "arguments",
    [
        "--criteria gini tsallis(q=3) a.csv",
        "a.csv --criteria=gini tsallis:3",
        "a.csv ./a.csv --criteria gini,tsallis(q=3)",
        "--criteria gini --criteria tsallis:3 a.csv",
    ],
)
def test_compare_accepts_every_syntax_of_criteria(arguments):
    result = run_compare(arguments)
    assert result.stdout.splitlines()[2].split() == ["gini", "tsallis(q=3)"]
    assert "On the data set a," in result.stdout


def test_compare_accepts_negative_n_jobs():
    expected = run_compare("a.csv --criteria gini entropy")
    result = run_compare("a.csv --criteria gini entropy --n-jobs -2")
    assert result.stdout.splitlines()[:4] == expected.stdout.splitlines()[:4]


def test_compare_without_files_uses_the_suite():
    result = run_compare("--max-depth 0 --metric auc")
    assert "On 13 data sets, the difference in auc is not significant" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        ("runs.csv --out .", 1, "is an input"),
        ("b.csv --criteria ginni", 1, "Did you mean gini"),
        ("b.csv --criteria variance", 1, "is for regression"),
        ("b.csv --confidence 0.1", 2, "requires --algorithm c45"),
        ("b.csv --out b.csv", 2, "is a file"),
        ("--target y", 2, "no FILES"),
    ],
)
def test_compare_reports_invalid_arguments_without_a_traceback(arguments, exit_code, message):
    Path("a.csv").rename("runs.csv")
    assert message in run_compare(arguments, exit_code).stderr
