"""Timing, and Markdown tables in the form that docs/speed.md has."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Model = TypeVar("Model")

PREDICTED_ROW_COUNT = 5  # predicted after training, so that lazily built structures are timed

# Many short rounds expose every benchmark to the same background load.
ROUND_COUNT = 20
ROUND_SECONDS = 0.05
MAX_RUNS_PER_ROUND = 1_000
TIME_BUDGET_SECONDS = 3.0  # a benchmark that has used this much skips the remaining rounds


class Measurement(NamedTuple):
    """The wall time of one run, and the size of its tree."""

    seconds: float
    node_count: int


Benchmark = Callable[[], Measurement]


def make_benchmark(
    build_model: Callable[[], Model], count_nodes: Callable[[Model], int]
) -> Benchmark:
    """A benchmark that times ``build_model``. ``count_nodes`` is not timed."""

    def run_benchmark() -> Measurement:
        start = time.perf_counter()
        model = build_model()
        seconds = time.perf_counter() - start
        return Measurement(seconds, count_nodes(model))

    return run_benchmark


def run_interleaved(benchmarks: Mapping[str, Benchmark]) -> dict[str, Measurement]:
    """The fastest run of each benchmark, over rounds in which they alternate."""
    measurements: dict[str, list[Measurement]] = {name: [] for name in benchmarks}
    for _ in range(ROUND_COUNT):
        for name, benchmark in benchmarks.items():
            if sum(run.seconds for run in measurements[name]) <= TIME_BUDGET_SECONDS:
                measurements[name] += run_round(benchmark)
    return {name: min(runs) for name, runs in measurements.items()}


def run_round(benchmark: Benchmark) -> list[Measurement]:
    """Run ``benchmark`` at least once, and repeat it for ``ROUND_SECONDS``."""
    deadline = time.perf_counter() + ROUND_SECONDS
    runs = [benchmark()]
    while time.perf_counter() < deadline and len(runs) < MAX_RUNS_PER_ROUND:
        runs.append(benchmark())
    return runs


def format_milliseconds(seconds: float) -> str:
    """Milliseconds with three significant digits, or as an integer from 100 up."""
    milliseconds = 1000 * seconds
    return f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table in which all columns but the first are right-aligned."""
    alignments = ["---"] + ["--:"] * (len(header) - 1)
    for cells in (header, alignments, *rows):
        print(f"| {' | '.join(cells)} |")
    print()
