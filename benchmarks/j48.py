"""Run Weka's J48 on a ``Dataset``: time it in a warmed-up JVM, or get its trees.

    python benchmarks/j48.py DATA_DIRECTORY

prints the speedup of ``pt.c45`` on hypothyroid.arff, letter.arff and adult.data. It needs a JDK and
Weka, such as Debian's ``default-jdk-headless`` and ``weka``. WEKA_JAR overrides the path of Weka.
"""

import math
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen, check_output
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import puretree as pt

WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
JAVA_COMMAND = ["java", "-cp", str(WEKA_JAR), str(Path(__file__).with_name("RunJ48.java"))]
FILE_NAMES = ("hypothyroid.arff", "letter.arff", "adult.data")
WARM_UP_SECONDS = 5.0
ROUND_SECONDS = 0.1
ROUND_COUNT = 21


class Timing(NamedTuple):
    """The minimum times of several runs. J48's CPU time excludes the JIT and collector threads."""

    wall_seconds: float
    cpu_seconds: float
    node_count: int


def is_available() -> bool:
    """Whether Weka and a JDK are installed."""
    return WEKA_JAR.is_file() and shutil.which("javac") is not None


@contextmanager
def start_timer(data: pt.Dataset, predicted_row_count: int) -> Iterator[Callable[[float], Timing]]:
    """Start a JVM, and yield a function that runs J48 in it for a given number of seconds.

    Each run builds the default tree from memory, and predicts ``predicted_row_count`` rows.
    """
    with TemporaryDirectory() as directory:
        path = Path(directory, "data.arff")
        write_arff(data, path)
        command = [*JAVA_COMMAND, "time", str(path), str(predicted_row_count)]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as process:

            def time_j48(duration: float) -> Timing:
                assert process.stdout
                print(duration, file=process.stdin)
                wall_seconds, cpu_seconds, node_count = process.stdout.readline().split()
                return Timing(float(wall_seconds), float(cpu_seconds), int(node_count))

            yield time_j48


def time_c45(data: pt.Dataset, predicted_row_count: int, duration: float) -> Timing:
    """Repeat ``pt.c45`` and its first prediction for ``duration`` seconds of CPU time."""
    predicted_rows = data.take(np.arange(predicted_row_count))
    wall_times = []
    cpu_times = []
    while not cpu_times or sum(cpu_times) < duration:
        wall_start = time.perf_counter()
        cpu_start = time.process_time()
        tree = pt.c45(data)
        pt.predict(tree, predicted_rows)
        wall_times.append(time.perf_counter() - wall_start)
        cpu_times.append(time.process_time() - cpu_start)
    return Timing(min(wall_times), min(cpu_times), pt.size(tree))


def describe_trees(jobs: Sequence[tuple[pt.Dataset, str]]) -> list[tuple[str, np.ndarray]]:
    """J48's printed tree and training class probabilities, for each data set and option string."""
    with TemporaryDirectory() as directory:
        arguments = []
        for index, (data, options) in enumerate(jobs):
            path = Path(directory, f"{index}.arff")
            write_arff(data, path)
            arguments += [str(path), options]
        output = check_output([*JAVA_COMMAND, "describe_trees", *arguments], text=True)
    sections = iter(output.split("\f"))
    descriptions = []
    for data, _ in jobs:
        tree_text = next(sections)
        probabilities = np.array(next(sections).split(), dtype=float)
        descriptions.append((tree_text, probabilities.reshape(len(data), -1)))
    return descriptions


def write_arff(data: pt.Dataset, path: Path) -> None:
    """Write ``data`` with columns named x0, x1, ..., and categories and classes as indices."""
    if data.classes is None or (data.weights != 1).any():
        raise ValueError("data must be a classification data set without sample weights.")
    levels_by_attribute = [*(column.levels for column in data.schema.columns), data.classes]
    lines = ["@relation data"]
    for index, levels in enumerate(levels_by_attribute):
        if levels is None:
            attribute_type = "numeric"
        else:
            attribute_type = "{" + ",".join(map(str, range(len(levels)))) + "}"
        lines.append(f"@attribute x{index} {attribute_type}")
    lines.append("@data")
    for row in np.column_stack([data.values, data.targets]).tolist():
        lines.append(",".join("?" if math.isnan(value) else f"{value:.17g}" for value in row))
    path.write_text("\n".join(lines) + "\n")


def compare_with_j48(path: Path, predicted_row_count: int) -> list[str]:
    """One row of the table. The learners alternate, so each speedup compares equal machine load."""
    data = pt.read(path, header=path.suffix == ".arff")
    j48_times = []
    c45_times = []
    with start_timer(data, predicted_row_count) as time_j48:
        j48_size = time_j48(WARM_UP_SECONDS).node_count
        c45_size = time_c45(data, predicted_row_count, ROUND_SECONDS).node_count
        for _ in range(ROUND_COUNT):
            j48_times.append(time_j48(ROUND_SECONDS).cpu_seconds)
            c45_times.append(time_c45(data, predicted_row_count, ROUND_SECONDS).cpu_seconds)
    print(f"{path.stem}: J48 has {j48_size} nodes, and pt.c45 has {c45_size}", file=sys.stderr)
    lower, median, upper = np.percentile(np.divide(j48_times, c45_times), [25, 50, 75])
    return [
        path.stem,
        f"{1000 * np.median(j48_times):.1f}",
        f"{1000 * np.median(c45_times):.1f}",
        f"{median:.2f} ({lower:.2f} to {upper:.2f})",
    ]


def main(data_directory: Path) -> None:
    # Imported here, because the tests load this file without its directory on sys.path.
    from measurement import PREDICTED_ROW_COUNT, print_table

    rows = [compare_with_j48(data_directory / name, PREDICTED_ROW_COUNT) for name in FILE_NAMES]
    print_table(["Data set", "J48, CPU ms", "`pt.c45`, CPU ms", "Speedup (quartiles)"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not is_available():
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
