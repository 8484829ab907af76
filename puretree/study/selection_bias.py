"""``bias``: whether a criterion prefers a column for its number of levels alone."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from attrs import asdict, evolve, frozen

from .._utils.validation import check_integer
from ..criteria.base import Criterion, Gain
from ..criteria.decorators import convert_to_score
from ..data import Dataset
from ..errors import ArgumentError
from ..inspection.candidates import find_tied_candidates
from ..schema import Column, Schema
from .arguments import Criteria, resolve_criteria
from .parallel.diagnostics import CaughtError, capture_error
from .parallel.jobs import run_jobs
from .reports.summary import describe_failures
from .reports.table_formats import format_text_table

_Z_95 = 1.96  # the half-width of a 95% normal interval, in standard deviations


@frozen
class Preference:
    """How one criterion treats one noise column.

    Attributes:
        criterion: The name of the criterion.
        levels: The number of levels of the column.
        chosen: The fraction of trials in which the column was selected.
        score: The mean of its best score, or ``None`` if it never had a legal split.
    """

    criterion: str
    levels: int
    chosen: float
    score: float | None


@frozen(repr=False)
class Bias:
    """The result of ``pt.study.bias``.

    Attributes:
        preferences: For each ``criterion`` and number of ``levels``, the fraction of trials in
            which that column was ``chosen``, and its mean best ``score``.
        trials: The number of trials.
        failures: A tuple ``(criterion, data set, message)`` for each error.
    """

    preferences: tuple[Preference, ...]
    trials: int
    failures: tuple[tuple[str, str, str], ...]

    def records(self) -> list[dict[str, Any]]:
        """A dict for each criterion and number of levels."""
        return [asdict(preference) for preference in self.preferences]

    def __repr__(self) -> str:
        level_counts = dict.fromkeys(preference.levels for preference in self.preferences)
        rows: dict[str, list[str]] = {}
        for preference in self.preferences:
            row = rows.setdefault(preference.criterion, [preference.criterion])
            row.append(f"{preference.chosen:.1%}")
        expected = 1 / len(level_counts)
        margin = _Z_95 * (expected * (1 - expected) / self.trials) ** 0.5
        title = (
            f"Selection frequency of each noise column in {self.trials:,} trials. "
            f"Unbiased: {expected:.1%} +/- {margin:.1%} (95% interval)."
        )
        table = [["", *(f"{count} values" for count in level_counts)], *rows.values()]
        return "\n".join([title, format_text_table(table), *describe_failures(self.failures)])


def bias(
    criteria: Criteria,
    *,
    levels: Iterable[int] = (2, 5, 10),
    rows: int = 600,
    classes: int = 2,
    trials: int = 1000,
    seed: int = 0,
    n_jobs: int = 1,
    progress: bool = True,
    **options: Any,
) -> Bias:
    """Measure how often criteria select each of several nominal columns of pure noise.

    Each trial samples uniform columns, and uniform classes that are independent of them. For an
    impurity of moments the targets are exponential instead. Tied columns get equal fractions of a
    selection.

    Args:
        criteria: One criterion, a sequence, or a mapping from names.
        levels: The number of levels of each column: two or more distinct integers.
        rows: The number of rows in a trial.
        classes: The number of classes.
        trials: The number of trials.
        seed: The seed of the data, which is the same for every criterion.
        n_jobs: The number of processes: -1 for every core, -2 for all but one.
        progress: Whether to show a progress bar in a terminal or a notebook.
        **options: The options of ``pt.grow``. The default ``branching`` is ``"multiway"``.

    Examples:
        >>> result = pt.study.bias(pt.entropy, levels=(2, 20), trials=50)
        >>> [preference.chosen for preference in result.preferences]
        [0.0, 1.0]
    """
    criteria = resolve_criteria(criteria)
    simulation = _Simulation(
        level_counts=_validate_level_counts(levels),
        row_count=check_integer("rows", rows, 2),
        class_count=check_integer("classes", classes, 2),
        trial_count=check_integer("trials", trials, 1),
        seed=check_integer("seed", seed, 0),
    )
    options = {"branching": "multiway"} | options
    jobs = {name: (name, criterion, simulation, options) for name, criterion in criteria.items()}
    results = dict(run_jobs(_measure_preferences, jobs, n_jobs, progress))
    preferences: list[Preference] = []
    errors = {}
    for name in criteria:
        result = results[name]
        if isinstance(result, CaughtError):
            errors[name] = result
        else:
            preferences += result
    if not preferences:
        raise next(iter(errors.values())).make_error("Every criterion failed. ")
    failures = tuple((name, "the noise", error.message) for name, error in errors.items())
    return Bias(tuple(preferences), simulation.trial_count, failures)


@frozen
class _Simulation:
    level_counts: tuple[int, ...]
    row_count: int
    class_count: int
    trial_count: int
    seed: int


class _ColumnOutcome(NamedTuple):
    credit: float  # 1 / n for each of the n columns that tie for the best score, and otherwise 0
    best_score: float | None  # None without a legal split


def _validate_level_counts(levels: Iterable[int]) -> tuple[int, ...]:
    items = levels if isinstance(levels, Iterable) else [levels]
    level_counts = tuple(check_integer("levels", item, 2) for item in items)
    if len(level_counts) < 2 or len(set(level_counts)) < len(level_counts):
        raise ArgumentError("levels", levels, "two or more distinct integers")
    return level_counts


def _measure_preferences(
    name: str, criterion: Criterion, simulation: _Simulation, options: dict[str, Any]
) -> list[Preference] | CaughtError:
    score = convert_to_score(criterion)
    is_regression = isinstance(score, Gain) and score.impurity.of == "moments"
    datasets = _generate_datasets(simulation, is_regression)
    try:
        trials = [_run_trial(data, criterion, options) for data in datasets]
    except Exception as error:
        return capture_error(error)
    preferences = []
    for index, level_count in enumerate(simulation.level_counts):
        outcomes = [trial[index] for trial in trials]
        frequency = fmean(outcome.credit for outcome in outcomes)
        scores = [outcome.best_score for outcome in outcomes if outcome.best_score is not None]
        mean_score = fmean(scores) if scores else None
        preferences.append(Preference(name, level_count, frequency, mean_score))
    return preferences


def _generate_datasets(simulation: _Simulation, is_regression: bool) -> Iterator[Dataset]:
    level_counts = simulation.level_counts
    row_count = simulation.row_count
    columns = tuple(Column(f"{count} values", tuple(range(count))) for count in level_counts)
    schema = Schema(columns, None if is_regression else tuple(range(simulation.class_count)))
    rng = np.random.default_rng(simulation.seed)
    for _ in range(simulation.trial_count):
        values = rng.integers(level_counts, size=(row_count, len(columns))).astype(np.float64)
        targets = (
            rng.exponential(size=row_count)
            if is_regression
            else rng.integers(simulation.class_count, size=row_count)
        )
        yield Dataset(schema, values, targets, np.ones(row_count))


def _run_trial(
    data: Dataset, criterion: Criterion, options: dict[str, Any]
) -> list[_ColumnOutcome]:
    best_candidates = find_tied_candidates(data, criterion, **options)
    best_scores = {candidate.split.column: candidate.score for candidate in best_candidates}
    outcomes = []
    for column in data.schema.columns:
        if column.name in best_scores:
            outcomes.append(_ColumnOutcome(1 / len(best_scores), best_scores[column.name]))
        else:
            outcomes.append(_ColumnOutcome(0, _score_column(data, column, criterion, options)))
    return outcomes


def _score_column(
    data: Dataset, column: Column, criterion: Criterion, options: dict[str, Any]
) -> float | None:
    """The best score of a split on ``column``, if there is a legal one."""
    schema = evolve(data.schema, columns=(column,))
    single_column = evolve(data, schema=schema, values=data.column(column.name)[:, None].copy())
    best_candidates = find_tied_candidates(single_column, criterion, **options)
    return next((candidate.score for candidate in best_candidates), None)
