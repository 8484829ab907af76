"""Selecting and running the significance tests for one metric of a study."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from attrs import evolve, frozen

from ..._utils.arrays import Floats
from ..results import Results
from .significance import (
    Friedman,
    check_significance_level,
    corrected_t_test,
    critical_difference,
    friedman,
    holm,
    wilcoxon,
)


@frozen
class Pair:
    """The test of two criteria.

    Attributes:
        ahead: The criterion that is at least as good by the test's statistic.
        behind: The other criterion.
        p: The two-sided p-value.
        adjusted: The p-value after Holm's correction for all pairs.
        shown: Whether the difference is significant: ``adjusted`` is below the significance level,
            and so is the p-value of Friedman's test, if there is one.
    """

    ahead: str
    behind: str
    p: float
    adjusted: float
    shown: bool


@frozen
class Analysis:
    """The significance tests of one metric.

    Attributes:
        metric: The name of the metric.
        higher_is_better: The direction of the metric.
        alpha: The significance level.
        criteria: The criteria that have a value on some data set.
        datasets: The data sets on which all of those have a value. The tests use only these.
        pairs: Wilcoxon's test of each pair of criteria across data sets, or the corrected t-test
            across the folds of a single one. Each has the criteria ``ahead`` and ``behind``, the
            p-value ``p``, its Holm-``adjusted`` value, and whether the difference is significant
            (``shown``).
        mean_ranks: The mean rank of each criterion; 1 is best. It needs two data sets.
        friedman: Friedman's test. It needs two data sets and three criteria.
        critical_difference: That of Nemenyi's test. It needs two data sets.
    """

    metric: str
    higher_is_better: bool
    alpha: float
    criteria: tuple[str, ...]
    datasets: tuple[str, ...]
    pairs: tuple[Pair, ...] = ()
    mean_ranks: tuple[float, ...] = ()
    friedman: Friedman | None = None
    critical_difference: float | None = None


class CompleteBlock(NamedTuple):
    """The criteria with any value of a metric, and the data sets on which all of them have one."""

    criteria: tuple[str, ...]
    datasets: tuple[str, ...]
    means: Floats  # [data set, criterion]


def analyze_metric(study: Results, metric: str, alpha: float) -> Analysis:
    alpha = check_significance_level(alpha)
    higher_is_better = dict(study.directions).get(metric, False)
    sign = 1 if higher_is_better else -1
    block = find_complete_block(study, metric)
    analysis = Analysis(metric, higher_is_better, alpha, block.criteria, block.datasets)
    if len(block.criteria) < 2 or not block.datasets:
        return analysis
    if len(block.datasets) > 1:
        return _test_across_datasets(analysis, sign * block.means)
    cells = study.select(criteria=block.criteria, datasets=block.datasets).cells
    fold_scores = np.array([cell.get_scores(metric) for cell in cells], dtype=np.float64).T
    return _test_across_folds(analysis, sign * fold_scores, study.settings.folds)


def find_complete_block(study: Results, metric: str) -> CompleteBlock:
    means = study.means(metric)
    criteria = tuple(
        name for name in study.criteria if any(row[name] is not None for row in means.values())
    )
    rows = {dataset: [row[name] for name in criteria] for dataset, row in means.items()}
    complete_rows = {dataset: row for dataset, row in rows.items() if row and None not in row}
    table = np.array(list(complete_rows.values()), dtype=np.float64)
    return CompleteBlock(criteria, tuple(complete_rows), table)


def _test_across_folds(analysis: Analysis, scores: Floats, fold_count: int) -> Analysis:
    """Add the t-tests of ``scores[run, criterion]``, of which higher is better."""
    scores = scores[~np.isnan(scores).any(axis=1)]
    if len(scores) < 2:
        return analysis
    tests = [corrected_t_test(*pair, folds=fold_count) for pair in combinations(scores.T, 2)]
    statistics = [test.t for test in tests]
    return evolve(analysis, pairs=_make_pairs(analysis, statistics, [test.p for test in tests]))


def _test_across_datasets(analysis: Analysis, scores: Floats) -> Analysis:
    """Add the rank tests of ``scores[data set, criterion]``, of which higher is better."""
    dataset_count, criterion_count = scores.shape
    omnibus = friedman(scores)
    analysis = evolve(
        analysis,
        mean_ranks=omnibus.mean_ranks,
        friedman=omnibus if criterion_count > 2 else None,
        critical_difference=critical_difference(
            criterion_count, dataset_count, alpha=analysis.alpha
        ),
    )
    tests = [wilcoxon(*pair) for pair in combinations(scores.T, 2)]
    statistics = [test.plus - test.minus for test in tests]
    return evolve(analysis, pairs=_make_pairs(analysis, statistics, [test.p for test in tests]))


def _make_pairs(
    analysis: Analysis, statistics: list[float], p_values: list[float]
) -> tuple[Pair, ...]:
    """The lists are in the order of ``combinations``. A positive statistic favours the first."""
    passes_omnibus_test = analysis.friedman is None or analysis.friedman.p < analysis.alpha
    adjusted = holm(p_values)
    pairs = []
    for index, (first, second) in enumerate(combinations(analysis.criteria, 2)):
        ahead, behind = (first, second) if statistics[index] >= 0 else (second, first)
        is_significant = passes_omnibus_test and adjusted[index] < analysis.alpha
        pairs.append(Pair(ahead, behind, p_values[index], adjusted[index], is_significant))
    return tuple(pairs)
