"""The measurements of a study, which its tests and reports read."""

import math
import statistics
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen

from .._utils.validation import check_choice
from ..errors import ArgumentError
from ..schema import Label
from .runs import TREE_METRICS, Run

RESERVED_RECORD_KEYS = ("dataset", "criterion", "repeat", "fold", "ties", *TREE_METRICS, "error")


@frozen
class Cell:
    """Every run of one criterion on one data set: a cell of the table of means."""

    dataset: str
    criterion: str
    runs: tuple[Run, ...] = field(repr=False)

    @property
    def error(self) -> str | None:
        """The message of the first run that has an error."""
        return next((run.error for run in self.runs if run.error), None)

    def get_scores(self, metric: str) -> list[float | None]:
        """The value on each fold; all ``None`` if the metric failed on any."""
        has_failed = any(run.has_failed(metric) for run in self.runs)
        return [None if has_failed else run.get_value(metric) for run in self.runs]

    def compute_mean(self, metric: str) -> float | None:
        """The mean over the folds where the metric is defined."""
        scores = [score for score in self.get_scores(metric) if score is not None]
        if not scores or {math.inf, -math.inf} <= set(scores):
            return None
        if metric == "seconds":  # the first tree of a process is an outlier
            return statistics.median(scores)
        return math.fsum(scores) / len(scores)


class PositiveClass(NamedTuple):
    """The class that an asymmetric metric treats as positive on a data set."""

    metric: str
    dataset: str
    label: Label


@frozen
class Settings:
    """What is needed to reproduce a study, besides its criteria and data sets."""

    algorithm: str
    options: tuple[tuple[str, Any], ...]
    folds: int
    repeats: int
    seed: int
    versions: tuple[tuple[str, str], ...]
    selects_by_ratio: bool = False

    def __str__(self) -> str:
        algorithm = self.algorithm
        if algorithm == "cart" and dict(self.options).get("alpha") is None:
            algorithm = "unpruned cart"
        if self.options:
            arguments = ", ".join(f"{name}={value!r}" for name, value in self.options)
            algorithm += f"({arguments})"
        return f"{self.repeats} x {self.folds} folds, {algorithm}, seed {self.seed}"


@frozen
class Results:
    """The runs and the settings of a study. ``Comparison`` adds the tests and the reports."""

    cells: tuple[Cell, ...]
    directions: tuple[tuple[str, bool], ...]
    settings: Settings
    positive_classes: tuple[PositiveClass, ...] = field(default=(), eq=False)

    @cached_property
    def criteria(self) -> tuple[str, ...]:
        """The names of the criteria."""
        return tuple(dict.fromkeys(cell.criterion for cell in self.cells))

    @cached_property
    def datasets(self) -> tuple[str, ...]:
        """The names of the data sets."""
        return tuple(dict.fromkeys(cell.dataset for cell in self.cells))

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the requested metrics, then those of the measurements of the trees."""
        return (*dict(self.directions), *TREE_METRICS)

    @property
    def failures(self) -> tuple[Cell, ...]:
        """The ``dataset``, ``criterion`` and ``error`` wherever a criterion or a metric failed."""
        return tuple(cell for cell in self.cells if cell.error)

    def records(self) -> list[dict[str, Any]]:
        """A dict for each tree, for ``pandas.DataFrame``. What was not measured is ``None``."""
        return [
            {
                "dataset": cell.dataset,
                "criterion": cell.criterion,
                "repeat": run.repeat,
                "fold": run.fold,
                "ties": run.ties,
                **{metric: run.get_value(metric) for metric in self.metrics},
                "error": run.error,
            }
            for cell in self.cells
            for run in cell.runs
        ]

    def means(self, metric: str | None = None) -> dict[str, dict[str, float | None]]:
        """The mean over folds, by data set and criterion. For ``"seconds"`` it is the median."""
        metric = self._resolve_metric(metric)
        means: dict[str, dict[str, float | None]] = {dataset: {} for dataset in self.datasets}
        for cell in self.cells:
            means[cell.dataset][cell.criterion] = cell.compute_mean(metric)
        return means

    def select(
        self, *, criteria: Iterable[str] | None = None, datasets: Iterable[str] | None = None
    ) -> Self:
        """The study restricted to the ``criteria`` and ``datasets`` of these names."""
        criteria = _validate_selection("criteria", criteria, self.criteria)
        datasets = _validate_selection("datasets", datasets, self.datasets)
        cells = tuple(
            cell for cell in self.cells if cell.criterion in criteria and cell.dataset in datasets
        )
        return evolve(self, cells=cells)

    def _resolve_metric(self, metric: str | None) -> str:
        """The default is the first metric that applies to a data set, even if it failed."""
        if metric is not None:
            return check_choice("metric", metric, self.metrics)
        applicable = {name for cell in self.cells for run in cell.runs for name, _ in run.values}
        return next((name for name, _ in self.directions if name in applicable), self.metrics[0])


def _validate_selection(
    argument_name: str, selection: Iterable[str] | None, choices: tuple[str, ...]
) -> set[str]:
    if selection is None:
        return set(choices)
    names = {selection} if isinstance(selection, str) else set(selection)
    if not names or not names <= set(choices):
        raise ArgumentError(argument_name, selection, f"a non-empty subset of {choices}")
    return names
