"""``compare``: cross-validation of several criteria on the same folds."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import product
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Ints
from .._utils.validation import check_integer
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError
from ..preprocessing.folds import (
    assign_observations,
    check_fold_count,
    check_fold_options,
)
from ..tree import Tree
from .arguments import Criteria, Datasets, resolve_criteria, resolve_datasets
from .cache import run_jobs_with_cache
from .callables import get_display_name
from .comparison import Comparison
from .duplicates import check_datasets_are_distinct
from .fingerprints.environment import get_versions
from .learners import make_learner
from .metrics.base import Metric
from .metrics.resolution import resolve_metrics
from .parallel.jobs import run_jobs
from .results import RESERVED_RECORD_KEYS, Cell, PositiveClass, Settings
from .runs import RepeatResult, StudyConfig, mark_unmatched_nans_as_failed, run_repeat


class _JobKey(NamedTuple):
    dataset: str
    criterion: str
    repeat: int


def compare(
    criteria: Criteria,
    datasets: Datasets,
    *,
    algorithm: str | Callable[..., Tree] = "cart",
    metrics: Any = None,
    folds: int = 10,
    repeats: int = 3,
    seed: int = 0,
    n_jobs: int = 1,
    cache: str | PathLike[str] | None = None,
    progress: bool = True,
    **options: Any,
) -> Comparison:
    """Compare criteria by repeated stratified cross-validation.

    Every criterion gets the same folds, and on each fold the same tie-breaking seed. ``criteria``,
    ``datasets`` and ``metrics`` are each one value, a sequence, or a mapping from names to values.

    Args:
        criteria: The criteria, or the names of published ones.
        datasets: The data sets. No two may have the same rows.
        algorithm: ``"cart"``, ``"id3"``, ``"c45"``, or a function
            ``(data, criterion, **options) -> Tree``.
        metrics: Names of built-in metrics, scikit-learn scorers or their names, or functions of
            true and predicted targets. Tables and tests use the first by default. ``None`` selects
            every built-in metric that applies.
        folds: The number of folds.
        repeats: The number of repeats, each with another fold assignment.
        seed: The seed of the fold assignments and of tie breaking.
        n_jobs: The number of processes: -1 for every core, -2 for all but one.
        cache: A directory from which an interrupted or extended study resumes.
        progress: Whether to show a progress bar in a terminal or a notebook.
        **options: Passed to the algorithm.

    Returns:
        The results. An exception of a criterion or a metric is recorded in its ``failures``.

    Raises:
        InputError: An argument is invalid, or no criterion has a value of any metric.

    Examples:
        >>> study = pt.study.compare([pt.gini, pt.entropy], {"led": pt.datasets.led()}, max_depth=2)
        >>> study.means("leaves")
        {'led': {'gini': 4.0, 'entropy': 4.0}}
    """
    criteria = resolve_criteria(criteria)
    datasets = resolve_datasets(datasets)
    folds, seed = check_fold_options(folds, seed)
    repeats = check_integer("repeats", repeats, 1)
    for name, data in datasets.items():
        check_fold_count("folds", folds, data, repr(name))
    check_datasets_are_distinct(datasets)
    metrics = resolve_metrics(metrics, datasets.values())
    _check_metric_names(metrics)
    options = {name: _convert_numpy_scalar(value) for name, value in options.items()}
    learner = make_learner(algorithm, options)
    config = StudyConfig(learner, metrics, folds, seed)

    # The largest go first, so that no worker is left with a long job at the end.
    sizes = {name: data.values.size for name, data in datasets.items()}
    largest_first = sorted(sizes, key=lambda name: -sizes[name])
    jobs = {
        _JobKey(name, criterion, repeat): (config, datasets[name], criteria[criterion], repeat)
        for name, criterion, repeat in product(largest_first, criteria, range(repeats))
    }
    if cache is None:
        results = dict(run_jobs(run_repeat, jobs, n_jobs, progress))
    else:
        results = run_jobs_with_cache(run_repeat, jobs, cache, n_jobs, progress)

    cells = tuple(
        cell for name in datasets for cell in _collect_cells(name, criteria, repeats, results)
    )
    _check_has_trees(cells, results)
    _check_has_means(cells, metrics)
    settings = Settings(
        algorithm=learner.name,
        options=tuple((name, _convert_to_json_value(value)) for name, value in options.items()),
        folds=folds,
        repeats=repeats,
        seed=seed,
        versions=get_versions(),
        selects_by_ratio=learner.selects_by_ratio,
    )
    directions = tuple((name, metric.higher_is_better) for name, metric in metrics.items())
    return Comparison(cells, directions, settings, tuple(_find_positive_classes(metrics, datasets)))


def assign_folds(data: Dataset, *, folds: int = 10, seed: int = 0, repeat: int = 0) -> Ints:
    """The test fold of each row in a study. Folds are stratified by class, and split no group.

    Args:
        data: The data set.
        folds: The number of folds.
        seed: The study's seed.
        repeat: The index of the repeat, from 0.

    Returns:
        A fold index for each row. Under ``weight_kind="frequency"`` there is one for each
            observation instead: a row of weight 3 has three in succession, as after ``np.repeat``.

    Examples:
        >>> np.bincount(pt.study.assign_folds(pt.datasets.pets(), folds=3)).tolist()
        [5, 5, 4]
    """
    folds, seed = check_fold_options(folds, seed)
    repeat = check_integer("repeat", repeat, 0)
    assignment = assign_observations(check_dataset(data), folds, seed, repeat)
    return assignment.folds.repeat(assignment.counts)


def _check_metric_names(names: Collection[str]) -> None:
    for name in names:
        if name in RESERVED_RECORD_KEYS:
            raise InputError(
                (Argument("metrics"), f" has the name {name!r}, which is a reserved record key."),
                "Rename that metric.",
            )


def _collect_cells(
    dataset: str, criteria: Collection[str], repeats: int, results: Mapping[_JobKey, RepeatResult]
) -> Iterator[Cell]:
    runs_by_criterion = []
    for criterion in criteria:
        keys = [_JobKey(dataset, criterion, repeat) for repeat in range(repeats)]
        runs_by_criterion.append([run for key in keys for run in results[key].runs])
    runs_by_fold = map(mark_unmatched_nans_as_failed, zip(*runs_by_criterion, strict=True))
    for criterion, runs in zip(criteria, zip(*runs_by_fold, strict=True), strict=True):
        yield Cell(dataset, criterion, runs)


def _check_has_trees(cells: tuple[Cell, ...], results: Mapping[_JobKey, RepeatResult]) -> None:
    if not any(run.values for cell in cells for run in cell.runs):
        first_result = results[_JobKey(cells[0].dataset, cells[0].criterion, 0)]
        raise first_result.errors[0].make_error("Every criterion failed on every data set. ")


def _check_has_means(cells: tuple[Cell, ...], metrics: Collection[str]) -> None:
    if any(cell.compute_mean(metric) is not None for cell in cells for metric in metrics):
        return
    problem = f"No criterion has a value of {' or '.join(metrics)}."
    messages = [run.error for cell in cells for run in cell.runs if run.failed_metrics]
    messages += [cell.error for cell in cells if cell.error]
    if messages:
        raise InputError(f"{problem} {messages[0]}")
    raise InputError(f"{problem} It is NaN on every fold.", ("Decrease ", Argument("folds"), "."))


def _find_positive_classes(
    metrics: Mapping[str, Metric], datasets: Mapping[str, Dataset]
) -> Iterator[PositiveClass]:
    for (metric_name, metric), (dataset_name, data) in product(metrics.items(), datasets.items()):
        if metric.find_positive_class and data.classes:
            label = metric.find_positive_class(data.classes)
            if label is not None:
                yield PositiveClass(metric_name, dataset_name, label)


def _convert_numpy_scalar(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _convert_to_json_value(value: object) -> object:
    """The value if it is a JSON scalar, and otherwise its name."""
    is_finite_float = isinstance(value, float) and math.isfinite(value)
    if value is None or type(value) in (bool, int, str) or is_finite_float:
        return value
    return get_display_name(value)
