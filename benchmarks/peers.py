"""Benchmarks of other exact learners. Each grows a full tree and makes its first prediction.

A function returns ``None`` if its learner does not support the workload.
"""

import shutil
import subprocess
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import j48
import numpy as np
from measurement import PREDICTED_ROW_COUNT, Benchmark, Measurement, make_benchmark
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from workloads import Workload

import puretree as pt

THREAD_COUNT = 2
MAX_J48_VALUE_COUNT = 1_000_000  # rows times columns

# Repeats for one second, and prints the seconds and the node count of each run.
RPART_SCRIPT = """
args <- commandArgs(TRUE)
data <- as.data.frame(matrix(readBin(args[1], "double", 1e8), nrow = as.integer(args[2])))
if (args[3] == "classification") data$V1 <- factor(data$V1)
predicted_rows <- head(data, as.integer(args[4]))
control <- rpart::rpart.control(minsplit = 2, minbucket = 1, cp = -1, xval = 0, maxcompete = 0,
                                maxsurrogate = 0)
deadline <- Sys.time() + 1
repeat {
  start <- Sys.time()
  tree <- rpart::rpart(V1 ~ ., data, control = control)
  predictions <- predict(tree, predicted_rows)
  cat(as.numeric(Sys.time() - start, units = "secs"), nrow(tree$frame), "\n")
  if (Sys.time() > deadline) break
}
"""


def make_sklearn_benchmark(workload: Workload, criterion: str = "gini") -> Benchmark:
    """``criterion`` applies to classification only."""
    if workload.is_regression:
        model = DecisionTreeRegressor()
    else:
        model = DecisionTreeClassifier(criterion=criterion)

    def fit_and_predict():
        model.fit(workload.X, workload.y)
        model.predict(workload.X[:PREDICTED_ROW_COUNT])
        return model

    return make_benchmark(fit_and_predict, lambda model: model.tree_.node_count)


def make_ydf_benchmark(workload: Workload) -> Benchmark:
    import ydf

    features = {f"x{index}": column.copy() for index, column in enumerate(workload.X.T)}
    training_data = features | {"y": workload.y}
    predicted_rows = {name: column[:PREDICTED_ROW_COUNT] for name, column in features.items()}
    learner = ydf.CartLearner(
        label="y",
        task=ydf.Task[workload.task.upper()],
        max_depth=-1,
        min_examples=1,
        validation_ratio=0.0,
        num_threads=THREAD_COUNT,
        sorting_strategy="PRESORT",
    )

    def fit_and_predict():
        model = learner.train(training_data, verbose=0)
        # The default engine is slow to build for five rows, and rejects the largest trees.
        model.predict(predicted_rows, use_slow_engine=True)
        return model

    return make_benchmark(fit_and_predict, lambda model: model.num_nodes())


def make_xgboost_benchmark(workload: Workload) -> Benchmark | None:
    """Squared error on labels 0 and 1 ranks splits as Gini does. More classes need more trees."""
    import xgboost

    if not workload.is_regression and workload.class_count > 2:
        return None
    parameters = {
        "tree_method": "exact",
        "max_depth": 200,
        "nthread": THREAD_COUNT,
        "eta": 1,
        "lambda": 0,
        "min_child_weight": 0,
        "base_score": 0,
    }

    def fit_and_predict():
        matrix = xgboost.DMatrix(workload.X, workload.y, nthread=THREAD_COUNT)
        model = xgboost.train(parameters, matrix, num_boost_round=1)
        model.inplace_predict(workload.X[:PREDICTED_ROW_COUNT])
        return model

    return make_benchmark(fit_and_predict, lambda model: model.get_dump()[0].count("\n"))


def make_rpart_benchmark(workload: Workload) -> Benchmark:
    """Measure now, excluding R's start-up and data loading. rpart's depth limit is 30."""
    with TemporaryDirectory() as directory:
        path = Path(directory, "data")
        np.vstack([workload.y, workload.X.T]).tofile(path)
        arguments = [path, len(workload.y), workload.task, PREDICTED_ROW_COUNT]
        command = ["Rscript", "-e", RPART_SCRIPT, *map(str, arguments)]
        output = subprocess.check_output(command, text=True)
    seconds, node_count = np.loadtxt(output.splitlines(), ndmin=2).min(axis=0)
    return lambda: Measurement(seconds, int(node_count))


def make_j48_benchmark(workload: Workload) -> Benchmark | None:
    """Measure now, in a warmed-up JVM. J48's default tree is pruned, and therefore smaller."""
    if workload.is_regression or workload.X.size > MAX_J48_VALUE_COUNT:
        return None
    with j48.start_timer(pt.dataset(workload.X, workload.y), PREDICTED_ROW_COUNT) as time_j48:
        timing = time_j48(3.0)
    return lambda: Measurement(timing.wall_seconds, timing.node_count)


def make_adaxt_benchmark(workload: Workload) -> Benchmark:
    """adaXT with Gini written in Python."""
    from adaXT.criteria import Criteria
    from adaXT.decision_tree import DecisionTree

    class Gini(Criteria):
        def impurity(self, indices):
            probabilities = np.bincount(workload.y[indices]) / len(indices)
            return 1 - (probabilities**2).sum()

    def fit_and_predict():
        model = DecisionTree("Classification", criteria=Gini)
        model.fit(workload.X, workload.y)
        model.predict(workload.X[:PREDICTED_ROW_COUNT])
        return model

    return make_benchmark(fit_and_predict, lambda model: model.n_nodes)


def find_installed_peers() -> dict[str, Callable[[Workload], Benchmark | None]]:
    """The benchmark factory of each installed learner that has a built-in Gini or equivalent."""
    peers = [
        ("scikit-learn", make_sklearn_benchmark, True),
        ("YDF", make_ydf_benchmark, find_spec("ydf")),
        ("XGBoost", make_xgboost_benchmark, find_spec("xgboost")),
        ("rpart", make_rpart_benchmark, shutil.which("Rscript")),
        ("J48", make_j48_benchmark, j48.is_available()),
    ]
    return {name: factory for name, factory, is_installed in peers if is_installed}
