"""Time puretree and other exact learners, from arrays in memory through the first prediction.

    python benchmarks/grow.py DATA_DIRECTORY [WORKLOAD ...]

DATA_DIRECTORY contains the files listed in workloads.py. A WORKLOAD is a name from that module, or
any file in the directory. Learners that are not installed are skipped;
``pip install ".[benchmark]"`` installs all but rpart and J48.
"""

import platform
import sys
import warnings
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import peers
from measurement import (
    PREDICTED_ROW_COUNT,
    Benchmark,
    Measurement,
    format_milliseconds,
    make_benchmark,
    print_table,
    run_interleaved,
)
from workloads import WORKLOAD_NAMES, Workload, generate_workload, load_workload

import puretree as pt

MAX_GAIN_RATIO_ROW_COUNT = 50_000  # its depth can be half the row count
MAX_UNVECTORIZED_VALUE_COUNT = 20_000  # rows times columns
OTHER_CRITERIA = ("Cubic impurity", "Undeclared", "Hellinger", "Gain ratio")

Measurements = dict[str, Measurement]  # of one workload, by benchmark name

# These criteria are written as a user would write them, with the declarations that pt.laws.check
# suggests. The last two have none.


@pt.impurity(concave=True, ignores_absent_classes=True, tsallis_order=2)
def gini(p):
    return 1 - (p * p).sum(axis=-1)


@pt.impurity(concave=True, ignores_absent_classes=True, tsallis_order=1)
def entropy(p):
    return -pt.information.xlog2x(p).sum(axis=-1)


@pt.impurity(of="moments", concave=True, linear_in_variance=True)
def variance(mean, variance):
    return variance


@pt.impurity(concave=True, ignores_absent_classes=True)
def cubic_impurity(p):
    """Concave but not a Tsallis entropy, so the search has no proxy score for it."""
    return (p * (1 - p) * (3 - p)).sum(axis=-1)


@pt.impurity
def undeclared_impurity(p):
    return 1 - (p**1.5).sum(axis=-1)


@pt.impurity
def unvectorized_gini(p):
    return 1 - (p**2).sum()


def make_puretree_benchmark(workload: Workload, criterion, n_jobs: int = 1) -> Benchmark:
    """Nothing here reads ``tree.root``, which would create the node objects."""

    def grow_and_predict() -> pt.Tree:
        data = pt.dataset(workload.X, workload.y, task=workload.task)
        tree = pt.grow(data, criterion, n_jobs=n_jobs)
        pt.predict(tree, workload.X[:PREDICTED_ROW_COUNT])
        return tree

    return make_benchmark(grow_and_predict, pt.size)


def load_kernels() -> None:
    """Compile or load the kernels now, so that this does not use up a benchmark's time budget."""
    binary = generate_workload(1_000, 20, 2)
    multiclass = generate_workload(1_000, 20, 3)
    regression = Workload(binary.X, binary.X[:, 0], "regression")
    for workload, criterion in [(binary, gini), (multiclass, gini), (regression, variance)]:
        run_benchmark = make_puretree_benchmark(workload, criterion)
        run_benchmark()


def make_benchmarks(workload: Workload) -> dict[str, Benchmark]:
    """The benchmarks that apply to ``workload``. For regression, "Gini" stands for variance."""
    criterion = variance if workload.is_regression else gini
    benchmarks = {
        "Gini": make_puretree_benchmark(workload, criterion),
        "Gini, threaded": make_puretree_benchmark(workload, criterion, peers.THREAD_COUNT),
    }
    for name, make_peer_benchmark in peers.find_installed_peers().items():
        benchmark = make_peer_benchmark(workload)
        if benchmark is not None:
            benchmarks[name] = benchmark
    if workload.is_regression:
        return benchmarks
    return benchmarks | make_classification_benchmarks(workload)


def make_classification_benchmarks(workload: Workload) -> dict[str, Benchmark]:
    benchmarks = {
        "Entropy": make_puretree_benchmark(workload, entropy),
        "Entropy, threaded": make_puretree_benchmark(workload, entropy, peers.THREAD_COUNT),
        "scikit-learn, entropy": peers.make_sklearn_benchmark(workload, "entropy"),
        "Cubic impurity": make_puretree_benchmark(workload, cubic_impurity),
        "Undeclared": make_puretree_benchmark(workload, undeclared_impurity),
    }
    if len(workload.y) <= MAX_GAIN_RATIO_ROW_COUNT:
        benchmarks["Gain ratio"] = make_puretree_benchmark(workload, pt.gain_ratio)
    if workload.class_count == 2:
        benchmarks["Hellinger"] = make_puretree_benchmark(workload, pt.hellinger)
    if workload.X.size <= MAX_UNVECTORIZED_VALUE_COUNT and find_spec("adaXT"):
        benchmarks["Unvectorized"] = make_puretree_benchmark(workload, unvectorized_gini)
        benchmarks["adaXT"] = peers.make_adaxt_benchmark(workload)
    return benchmarks


def compute_speedup(measurements: Measurements, name: str, baseline: str) -> float | None:
    """The time of ``baseline`` over that of ``name``, or ``None`` if either was not measured."""
    if name not in measurements or baseline not in measurements:
        return None
    return measurements[baseline].seconds / measurements[name].seconds


def format_speedup(measurements: Measurements, name: str, baseline: str) -> str:
    speedup = compute_speedup(measurements, name, baseline)
    return "" if speedup is None else f"{speedup:.3g}"


def format_mean_speedup(results: dict[str, Measurements], name: str, baseline: str) -> str:
    speedups = [compute_speedup(measurements, name, baseline) for measurements in results.values()]
    measured = [speedup for speedup in speedups if speedup is not None]
    return f"{geometric_mean(measured):.2f}" if measured else ""


def format_measurement(measurement: Measurement | None) -> str:
    if measurement is None:
        return ""
    return f"{format_milliseconds(measurement.seconds)} ({measurement.node_count:,})"


def format_shape(workload: Workload) -> str:
    row_count, column_count = workload.X.shape
    target = "regression" if workload.is_regression else workload.class_count
    return f"{row_count:,} x {column_count:,}, {target}"


def find_fastest_peer(measurements: Measurements) -> str:
    """J48 is excluded, because it prunes and uses other split rules."""
    names = (measurements.keys() & peers.find_installed_peers().keys()) - {"J48"}
    return min(names, key=lambda name: measurements[name].seconds)


def print_speedups(results: dict[str, Measurements]) -> None:
    rows = []
    for workload_name, measurements in results.items():
        fastest_peer = find_fastest_peer(measurements)
        row = [
            workload_name,
            format_speedup(measurements, "Gini", "scikit-learn"),
            format_speedup(measurements, "Entropy", "scikit-learn, entropy"),
            fastest_peer,
            format_speedup(measurements, "Gini, threaded", fastest_peer),
            format_speedup(measurements, "Entropy, threaded", fastest_peer),
        ]
        rows.append(row)
    gini_mean = format_mean_speedup(results, "Gini", "scikit-learn")
    entropy_mean = format_mean_speedup(results, "Entropy", "scikit-learn, entropy")
    rows.append(["Geometric mean", gini_mean, entropy_mean, "", "", ""])
    header = [
        "Workload",
        "Gini vs scikit-learn",
        "Entropy vs scikit-learn",
        "Fastest peer",
        "Gini vs fastest peer",
        "Entropy vs fastest peer",
    ]
    print_table(header, rows)


def print_times(results: dict[str, Measurements], shapes: dict[str, str]) -> None:
    peer_names = list(peers.find_installed_peers())
    rows = []
    for workload_name, measurements in results.items():
        cells = [format_measurement(measurements.get(name)) for name in ("Gini", *peer_names)]
        rows.append([workload_name, shapes[workload_name], *cells])
    print_table(["Workload", "Rows x columns, classes", "puretree", *peer_names], rows)


def print_other_criteria(results: dict[str, Measurements]) -> None:
    baseline = "scikit-learn, entropy"
    rows = []
    for workload_name, measurements in results.items():
        if baseline in measurements:
            cells = [format_speedup(measurements, name, baseline) for name in OTHER_CRITERIA]
            cells.append(format_speedup(measurements, "Unvectorized", "adaXT"))
            rows.append([workload_name, *cells])
    print_table(["Workload", *OTHER_CRITERIA, "Unvectorised vs adaXT"], rows)


def main(data_directory: Path, workload_names: list[str]) -> None:
    warnings.filterwarnings("ignore", ".*unvectorized_gini")
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    print(f"Python {platform.python_version()}, {versions}\n")
    load_kernels()
    shapes = {}
    results = {}
    for name in workload_names:
        print(name, file=sys.stderr)
        workload = load_workload(name, data_directory)
        shapes[name] = format_shape(workload)
        results[name] = run_interleaved(make_benchmarks(workload))
    print_speedups(results)
    print_times(results, shapes)
    print_other_criteria(results)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or WORKLOAD_NAMES)
