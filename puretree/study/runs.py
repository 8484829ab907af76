"""One repeat of cross-validation, of one criterion on one data set. A *run* is one fold of it."""

import math
import time
from collections.abc import Sequence
from functools import cache

import numpy as np
from attrs import evolve, field, frozen

from .._utils.arrays import Bools
from ..builder.grow import grow
from ..criteria.base import Criterion
from ..data import Dataset
from ..datasets import pets, waveform
from ..prediction.predict import predict, predict_proba
from ..preprocessing.folds import split_into_folds
from ..tree import Tree, depth
from .learners import GrownTree, Learner
from .metrics.base import Metric, Predictions
from .parallel.diagnostics import CaughtError, capture_error, format_exception

TREE_METRICS = ("leaves", "depth", "tied", "gainless", "seconds")
"""The measurements of each tree that are recorded beside the metrics. Lower values rank first."""


@frozen
class Run:
    """The measurements of one tree on its test fold.

    Attributes:
        repeat: The index of the repeat.
        fold: The index of the test fold.
        ties: The ``ties`` option of the tree, or ``None`` if the algorithm takes none.
        values: Each metric that applies, with ``None`` if it is undefined on the fold or failed.
            It is empty if growing failed.
        error: The messages of all errors.
        seconds: The time to grow and prune.
        failed_metrics: The metrics that have an error.
    """

    repeat: int
    fold: int
    ties: int | str | None
    values: tuple[tuple[str, float | None], ...] = ()
    error: str | None = None
    seconds: float | None = field(default=None, eq=False)
    failed_metrics: tuple[str, ...] = ()

    def get_value(self, metric: str) -> float | None:
        return self.seconds if metric == "seconds" else dict(self.values).get(metric)

    def has_failed(self, metric: str) -> bool:
        return metric in self.failed_metrics or (self.error is not None and not self.values)

    def add_failures(self, messages: dict[str, str]) -> "Run":
        """A copy in which each metric that is a key of ``messages`` has failed."""
        if not messages:
            return self
        error = " ".join(filter(None, [self.error, *messages.values()]))
        return evolve(self, error=error, failed_metrics=(*self.failed_metrics, *messages))


@frozen
class RepeatResult:
    """A run for each fold, and the errors that prevented runs from getting a tree."""

    runs: tuple[Run, ...]
    errors: tuple[CaughtError, ...]


@frozen
class StudyConfig:
    """What all jobs of a study have in common."""

    learner: Learner
    metrics: dict[str, Metric]
    fold_count: int
    seed: int


def run_repeat(
    config: StudyConfig, data: Dataset, criterion: Criterion, repeat: int
) -> RepeatResult:
    """Grow and evaluate the tree of each fold. Exceptions are recorded, so the study continues."""
    data, row_folds = split_into_folds(data, config.fold_count, config.seed, repeat)
    # The third number makes this stream differ from that of the fold assignment.
    seed_sequence = np.random.SeedSequence([config.seed, repeat, 1])
    tie_break_seeds = seed_sequence.generate_state(config.fold_count).tolist()
    batch_size = config.learner.compute_batch_size(data)
    runs = []
    errors = []
    for start in range(0, config.fold_count, batch_size):
        folds = range(start, min(start + batch_size, config.fold_count))
        batch = [
            Run(repeat, fold, config.learner.get_ties(tie_break_seeds[fold])) for fold in folds
        ]
        training_masks = row_folds != np.array(folds)[:, None]
        try:
            runs += _run_batch(batch, config, data, criterion, training_masks)
        except Exception as error:
            errors.append(capture_error(error))
            runs += [evolve(run, error=errors[-1].message) for run in batch]
    return RepeatResult(tuple(runs), tuple(errors))


def mark_unmatched_nans_as_failed(runs: Sequence[Run]) -> list[Run]:
    """Given every criterion's run on one fold, fail each metric that is NaN for only some.

    Excluding that fold instead would remove a criterion's worst folds from its mean.
    """
    defined_metrics = {name for run in runs for name, value in run.values if value is not None}
    marked_runs = []
    for run in runs:
        messages = {
            name: f"The metric {name} is NaN on a fold where another criterion has a value."
            for name, value in run.values
            if value is None and name in defined_metrics and not run.has_failed(name)
        }
        marked_runs.append(run.add_failures(messages))
    return marked_runs


def _run_batch(
    batch: list[Run],
    config: StudyConfig,
    data: Dataset,
    criterion: Criterion,
    training_masks: Bools,
) -> list[Run]:
    """The runs of ``batch`` with their measurements, given ``training_masks[run, row]``."""
    _load_kernels()
    ties = [run.ties for run in batch]
    start_time = time.perf_counter()
    grown_trees = config.learner.grow_trees(data, criterion, training_masks, ties)
    seconds = (time.perf_counter() - start_time) / len(batch)
    runs = []
    for run, training_mask, grown in zip(batch, training_masks, grown_trees, strict=True):
        test_data = data.take(np.flatnonzero(~training_mask))
        values, messages = _evaluate_metrics(config.metrics, grown.tree, test_data)
        values |= _measure_tree(grown)
        measured_run = evolve(run, values=tuple(values.items()), seconds=seconds)
        runs.append(measured_run.add_failures(messages))
    return runs


@cache
def _load_kernels() -> None:
    """Warm up once in a process, so that the first criterion's time excludes compilation."""
    for data in (pets(), waveform(100)):
        grow(data)


def _evaluate_metrics(
    metrics: dict[str, Metric], tree: Tree, test_data: Dataset
) -> tuple[dict[str, float | None], dict[str, str]]:
    """The value of each metric that applies, and the error message of each that raised."""
    predict_outputs = predict if test_data.classes is None else predict_proba
    predictions = Predictions(test_data, predict_outputs(tree, test_data), tree)
    values: dict[str, float | None] = {}
    messages = {}
    for name, metric in metrics.items():
        if metric.task not in (None, test_data.schema.task):
            continue
        try:
            value = metric.evaluate(predictions)
        except Exception as error:
            value = math.nan
            messages[name] = f"The metric {name} raised {format_exception(error)}"
        values[name] = None if math.isnan(value) else value
    return values, messages


def _measure_tree(grown: GrownTree) -> dict[str, float]:
    """The ``TREE_METRICS`` other than the time. This reads arrays, and creates no nodes."""
    leaf_count = int(np.count_nonzero(grown.tree.arrays.child_count == 0))
    values: dict[str, float] = {"leaves": leaf_count, "depth": depth(grown.tree)}
    if grown.split_counts is not None:
        split_count = max(grown.split_counts.forks, 1)
        values["tied"] = grown.split_counts.tied / split_count
        values["gainless"] = grown.split_counts.gainless / split_count
    return values
