"""Time prediction by puretree and by scikit-learn, with the same tree.

    python benchmarks/predict.py

Each time is the minimum process CPU time over several rounds, in which the libraries alternate.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from measurement import print_table
from sklearn.datasets import load_iris, make_classification
from sklearn.tree import DecisionTreeClassifier

import puretree as pt
from puretree.sklearn import TreeClassifier

TEST_ROW_COUNT = 1_000_000
TRAINING_ROW_COUNT = 20_000
METHODS = ("predict", "predict_proba")


def fit_model(X: Any, y: np.ndarray, max_depth: int | None = None) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=max_depth, random_state=0).fit(X, y)


def generate_cases() -> Iterator[tuple[str, DecisionTreeClassifier, Any]]:
    """Yield a name, a fitted model, and the rows to predict."""
    X, y = load_iris(return_X_y=True)
    indices = np.random.default_rng(0).integers(len(X), size=TEST_ROW_COUNT)
    yield "iris", fit_model(X, y), X[indices]

    row_count = TRAINING_ROW_COUNT + TEST_ROW_COUNT
    X, y = make_classification(row_count, n_informative=10, flip_y=0.05, random_state=0)
    X_train, X_test = np.split(X, [TRAINING_ROW_COUNT])
    y_train = y[:TRAINING_ROW_COUNT]
    yield "depth 4", fit_model(X_train, y_train, max_depth=4), X_test

    model = fit_model(X_train, y_train)
    yield "full", model, X_test
    yield "full, float32", model, X_test.astype(np.float32)

    bin_edges = np.quantile(X[:, 0], np.arange(1, 26) / 26)
    yield "26 classes", fit_model(X_train, np.digitize(X_train[:, 0], bin_edges)), X_test

    make_frame = partial(pd.DataFrame, columns=[f"c{index}" for index in range(X.shape[1])])
    yield "full, pandas", fit_model(make_frame(X_train), y_train), make_frame(X_test)


def time_predictors(predictors: Sequence[Callable[[Any], Any]], X: Any) -> list[float]:
    """The minimum seconds of one call of each predictor on ``X``."""
    round_count = 20 if len(X) == 1 else 5
    call_count = 50 if len(X) == 1 else 1
    min_seconds = [math.inf] * len(predictors)
    for _ in range(round_count):
        for index, predict in enumerate(predictors):
            start = time.process_time()
            for _ in range(call_count):
                predict(X)
            seconds = (time.process_time() - start) / call_count
            min_seconds[index] = min(min_seconds[index], seconds)
    return min_seconds


def measure_speedups(model: DecisionTreeClassifier, tree: pt.Tree, method: str, X: Any) -> str:
    """The speedup over ``model`` of puretree's function and, in parentheses, its estimator."""
    estimator = TreeClassifier(algorithm=lambda _: tree).fit(X[:1], [0])
    baseline = getattr(model, method)
    predictors = [partial(getattr(pt, method), tree), getattr(estimator, method)]
    for predict in predictors:
        np.testing.assert_allclose(predict(X), baseline(X))
    baseline_time, function_time, estimator_time = time_predictors([baseline, *predictors], X)
    return f"{baseline_time / function_time:.1f} ({baseline_time / estimator_time:.1f})"


def main() -> None:
    rows = []
    for name, model, X_test in generate_cases():
        tree = pt.from_sklearn(model)
        row = [name, f"{pt.size(tree):,}"]
        for X in (X_test[:1], X_test):
            row += [measure_speedups(model, tree, method, X) for method in METHODS]
        rows.append(row)
    header = ["Tree", "Nodes"]
    for batch_size in ("1 row", f"{TEST_ROW_COUNT:,} rows"):
        header += [f"`{method}`, {batch_size}" for method in METHODS]
    print_table(header, rows)


if __name__ == "__main__":
    main()
