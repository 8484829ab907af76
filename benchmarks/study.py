"""Time ``pt.study.compare`` against the same study with scikit-learn's ``cross_validate``.

    python benchmarks/study.py DATA_DIRECTORY

It uses every classification ARFF file in DATA_DIRECTORY except letter.arff. Reading and encoding
the files are not timed.
"""

import math
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measurement import print_table
from sklearn.metrics import log_loss, make_scorer
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.tree import DecisionTreeClassifier

import puretree as pt

COMMON_CRITERIA = ["gini", "entropy"]
TEN_CRITERIA = [
    "gini",
    "entropy",
    "misclassification",
    "tsallis(q=1.5)",
    "renyi(alpha=0.5)",
    "gain_ratio",
    "mantaras",
    "twoing",
    "chi_square",
    "mdl",
]
METRICS_BY_LABEL = {
    "accuracy": ["accuracy"],
    "three metrics": ["accuracy", "balanced_accuracy", "log_loss"],
}
FOLD_COUNT = 10
ROUND_COUNT = 3


class EncodedDataset(NamedTuple):
    """The inputs of ``cross_validate``."""

    X: np.ndarray
    y: np.ndarray
    folds: PredefinedSplit


def encode_dataset(data: pt.Dataset) -> EncodedDataset:
    """Use puretree's folds, and category indices, which are faster than one-hot columns."""
    X = np.ascontiguousarray(data.values, dtype=np.float32)
    folds = PredefinedSplit(pt.study.assign_folds(data, folds=FOLD_COUNT))
    return EncodedDataset(X, data.targets, folds)


def run_puretree_study(criteria: list[str], datasets: dict[str, pt.Dataset], **options) -> float:
    """Return the mean accuracy."""
    study = pt.study.compare(
        criteria, datasets, folds=FOLD_COUNT, repeats=1, progress=False, **options
    )
    if study.failures:
        sys.exit(study.summary())
    return np.mean([record["accuracy"] for record in study.records()])


def run_sklearn_study(datasets: list[EncodedDataset], metrics: list[str]) -> float:
    """Return the mean accuracy."""
    scoring = {name: compute_log_loss if name == "log_loss" else name for name in metrics}
    accuracies = []
    for X, y, folds in datasets:
        for criterion in COMMON_CRITERIA:
            model = DecisionTreeClassifier(criterion=criterion, random_state=0)
            scores = cross_validate(model, X, y, cv=folds, scoring=scoring)
            accuracies.append(scores["test_accuracy"])
    return np.mean(accuracies)


def compute_log_loss(model: DecisionTreeClassifier, X: np.ndarray, y: np.ndarray) -> float:
    """Unlike scikit-learn's scorer, this accepts a fold that lacks a class."""
    is_known_class = np.isin(y, model.classes_)
    scorer = make_scorer(log_loss, response_method="predict_proba", labels=model.classes_)
    return scorer(model, X[is_known_class], y[is_known_class])


def measure_speedup(datasets: dict[str, pt.Dataset], metrics: list[str]) -> float:
    """The ratio of the minimum CPU times, over rounds in which the libraries alternate."""
    encoded_datasets = [encode_dataset(data) for data in datasets.values()]
    studies: dict[str, Callable[[], float]] = {
        "puretree": lambda: run_puretree_study(COMMON_CRITERIA, datasets, metrics=metrics),
        "scikit-learn": lambda: run_sklearn_study(encoded_datasets, metrics),
    }
    min_seconds = dict.fromkeys(studies, math.inf)
    for _ in range(ROUND_COUNT):
        for library, run_study in studies.items():
            start = time.process_time()
            accuracy = run_study()
            seconds = time.process_time() - start
            min_seconds[library] = min(min_seconds[library], seconds)
            print(f"{library}: {seconds:.2f} s, mean accuracy {accuracy:.4f}", file=sys.stderr)
    return min_seconds["scikit-learn"] / min_seconds["puretree"]


def read_datasets(data_directory: Path) -> dict[str, pt.Dataset]:
    paths = [path for path in sorted(data_directory.glob("*.arff")) if path.stem != "letter"]
    datasets = {path.stem: pt.read(path) for path in paths}
    return {name: data for name, data in datasets.items() if data.classes}


def main(data_directory: Path) -> None:
    warnings.simplefilter("ignore")
    datasets = read_datasets(data_directory)
    if not datasets:
        sys.exit(f"DATA_DIRECTORY must contain a classification ARFF file; got {data_directory}.")
    print(f"{len(datasets)} data sets, {sum(map(len, datasets.values())):,} rows\n")

    rows = []
    for label, metrics in METRICS_BY_LABEL.items():
        description = f"Gini and entropy, {label}, one process: speedup over `cross_validate`"
        rows.append([description, f"{measure_speedup(datasets, metrics):.1f}"])

    start = time.perf_counter()  # wall time, which includes starting the workers
    run_puretree_study(TEN_CRITERIA, datasets, n_jobs=2)
    seconds = time.perf_counter() - start
    rows.append(["Ten criteria, default metrics, two processes", f"{seconds:.1f} s"])
    print_table(["Study", "Result"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
