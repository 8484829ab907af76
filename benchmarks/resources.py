"""Measure peak memory, scaling with the row count, pickling and process start-up.

    python benchmarks/resources.py

Memory is read from /proc, so this needs Linux.
"""

import os
import pickle
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from grow import gini, load_kernels, make_puretree_benchmark, undeclared_impurity
from measurement import format_milliseconds, make_benchmark, print_table, run_interleaved
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor
from workloads import generate_workload

import puretree as pt

COLUMN_COUNT = 20
MEMORY_ROW_COUNT = 500_000
MEMORY_CASES = [  # class count, criterion, max_depth
    (2, gini, 3),
    (2, gini, None),
    (2, undeclared_impurity, None),
    (7, gini, None),
]
SCALING_ROW_COUNTS = (10_000, 100_000, 1_000_000)
PICKLE_NODE_COUNT = 40_000
START_UP_RUN_COUNT = 5

TableRow = tuple[str, str]  # the measurement and its result


def read_memory_bytes(field: str) -> int:
    """A field of /proc/self/status, such as ``VmRSS``."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", status)[1])


def measure_peak_memory(
    row_count: int, class_count: int, criterion, max_depth: int | None
) -> tuple[float, int]:
    """The additional peak memory as a multiple of the input's size, and the tree's depth.

    It includes the data set's copy and the tree.
    """
    workload = generate_workload(row_count, COLUMN_COUNT, class_count)
    pt.grow(pt.dataset(workload.X[:5_000], workload.y[:5_000]), criterion)  # loads the kernels
    Path("/proc/self/clear_refs").write_text("5")  # resets VmHWM, the peak
    initial_bytes = read_memory_bytes("VmRSS")
    tree = pt.grow(pt.dataset(workload.X, workload.y), criterion, max_depth=max_depth)
    additional_bytes = read_memory_bytes("VmHWM") - initial_bytes
    return additional_bytes / workload.X.nbytes, pt.depth(tree)


def measure_memory() -> TableRow:
    ratios = []
    depths = []
    for case in MEMORY_CASES:
        # A new process has no freed memory that the case could reuse.
        with ProcessPoolExecutor(1, get_context("spawn")) as executor:
            ratio, depth = executor.submit(measure_peak_memory, MEMORY_ROW_COUNT, *case).result()
        ratios.append(ratio)
        depths.append(depth)
    return (
        f"Additional peak memory on {MEMORY_ROW_COUNT:,} x {COLUMN_COUNT}, "
        f"at depths {min(depths)} to {max(depths)}",
        f"{min(ratios):.1f} to {max(ratios):.1f} times the input",
    )


def time_row_visit(row_count: int) -> float:
    """The training seconds, divided by the total row count of the internal nodes."""
    workload = generate_workload(row_count, COLUMN_COUNT, 2)
    tree = pt.grow(pt.dataset(workload.X, workload.y), gini)
    visit_count = pt.fold(tree, lambda leaf: 0, lambda fork, counts: fork.weight + sum(counts))
    measurements = run_interleaved({"puretree": make_puretree_benchmark(workload, gini)})
    return measurements["puretree"].seconds / visit_count


def measure_scaling() -> TableRow:
    row_counts = " / ".join(f"{row_count:,}" for row_count in SCALING_ROW_COUNTS)
    times = " / ".join(f"{1e9 * time_row_visit(row_count):.0f}" for row_count in SCALING_ROW_COUNTS)
    return f"Time per row and depth, on {row_counts} x {COLUMN_COUNT}", f"{times} ns"


def measure_pickling() -> TableRow:
    # With distinct targets, a full tree has one leaf for each row.
    X, y = make_friedman1(PICKLE_NODE_COUNT // 2, noise=1.0, random_state=0)
    tree = pt.grow(pt.dataset(X, y))
    model = DecisionTreeRegressor(random_state=0).fit(X, y)
    benchmarks = {
        "puretree": make_benchmark(lambda: pickle.loads(pickle.dumps(tree)), pt.size),
        "scikit-learn": make_benchmark(
            lambda: pickle.loads(pickle.dumps(model)), lambda loaded: loaded.tree_.node_count
        ),
    }
    measurements = run_interleaved(benchmarks)
    times = " / ".join(format_milliseconds(run.seconds) for run in measurements.values())
    return (
        f"Pickle round trip of a {PICKLE_NODE_COUNT:,}-node tree, {' / '.join(measurements)}",
        f"{times} ms",
    )


def time_process(arguments: list[str], cache_directory: str, run_count: int) -> float:
    """The minimum wall time of a new Python process with these ``arguments``."""
    environment = os.environ | {"NUMBA_CACHE_DIR": cache_directory}
    times = []
    for _ in range(run_count):
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def measure_start_up() -> list[TableRow]:
    grow_arguments = ["-m", "puretree", "grow"]
    with TemporaryDirectory() as cache_directory:
        compile_time = time_process(grow_arguments, cache_directory, run_count=1)
        grow_time = time_process(grow_arguments, cache_directory, START_UP_RUN_COUNT)
        import_time = time_process(["-c", "import puretree"], cache_directory, START_UP_RUN_COUNT)
    return [
        ("`import puretree`, including interpreter start-up", f"{import_time:.2f} s"),
        ("`puretree grow`", f"{grow_time:.1f} s"),
        ("The first `puretree grow`, which compiles the kernels", f"{compile_time:.0f} s"),
    ]


def main() -> None:
    load_kernels()
    rows = [measure_memory(), measure_scaling(), measure_pickling(), *measure_start_up()]
    print_table(["Measurement", "Result"], rows)


if __name__ == "__main__":
    main()
