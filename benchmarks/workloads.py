"""The data sets of the training benchmarks, as arrays in memory."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn import datasets

import puretree as pt

FILE_NAMES = {
    "iris": "iris.arff",
    "diabetes": "diabetes.arff",
    "vehicle": "vehicle.arff",
    "segment": "segment.arff",
    "letter": "letter.arff",
    "adult": "adult.data",
    "mushroom": "mushroom.arff",
    "housing": "cal-housing.arff",
}
SKLEARN_LOADERS = {"cancer": datasets.load_breast_cancer, "digits": datasets.load_digits}
SYNTHETIC_SHAPES = {  # row count, column count, class count
    "10k-2": (10_000, 20, 2),
    "10k-7": (10_000, 20, 7),
    "10k-30": (10_000, 20, 30),
    "100k-2": (100_000, 20, 2),
    "100k-7": (100_000, 20, 7),
    "wide": (1_000, 2_000, 2),
    "1m-2": (1_000_000, 20, 2),
}
WORKLOAD_NAMES = [
    "iris",
    "diabetes",
    "vehicle",
    "cancer",
    "digits",
    "segment",
    "letter",
    "adult",
    "mushroom",
    "housing",
    *SYNTHETIC_SHAPES,
]


class Workload(NamedTuple):
    """Numeric features only, so that every learner has the same candidate splits."""

    X: np.ndarray
    y: np.ndarray
    task: str

    @property
    def is_regression(self) -> bool:
        return self.task == "regression"

    @property
    def class_count(self) -> int:
        return len(np.unique(self.y))


def generate_workload(row_count: int, column_count: int, class_count: int) -> Workload:
    """A classification problem with 10 informative columns and 5% label noise."""
    X, y = datasets.make_classification(
        row_count,
        column_count,
        n_informative=10,
        n_classes=class_count,
        flip_y=0.05,
        random_state=0,
    )
    return Workload(X, y, "classification")


def load_workload(name: str, data_directory: Path) -> Workload:
    """A named workload, or any file in ``data_directory``.

    A category is encoded as its index, and a missing value as -1.
    """
    if name in SYNTHETIC_SHAPES:
        return generate_workload(*SYNTHETIC_SHAPES[name])
    if name in SKLEARN_LOADERS:
        X, y = SKLEARN_LOADERS[name](return_X_y=True)
        return Workload(X, y, "classification")
    path = data_directory / FILE_NAMES.get(name, name)
    data = pt.read(path, header=path.suffix != ".data")
    X = np.ascontiguousarray(np.nan_to_num(data.values, nan=-1))
    return Workload(X, data.targets.copy(), data.schema.task)
