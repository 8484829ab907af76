"""Tests of whether methods differ, as Demšar (2006) and Nadeau and Bengio (2003) define them.

Higher scores are better. Pass them unrounded: rounding makes ties, and ties change ranks.
An infinite score ranks beyond all finite scores, and equal infinities tie.
"""

import math

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from ..._utils.arrays import Floats
from ..._utils.extras import import_optional
from ..._utils.numerics import TOLERANCE
from ..._utils.validation import check_integer, check_number
from ...errors import Argument, ArgumentError, InputError
from .permutation import compute_friedman_p_value, compute_signed_rank_p_value


@frozen
class Friedman:
    """The result of Friedman's test. ``f`` is the statistic of Iman and Davenport."""

    mean_ranks: tuple[float, ...]
    chi_square: float
    f: float
    p: float


@frozen
class Wilcoxon:
    """The rank sums of the positive and the negative differences, and the two-sided p-value."""

    plus: float
    minus: float
    p: float


@frozen
class TTest:
    """The statistic, positive if the first method is better, and the two-sided p-value."""

    t: float
    p: float


def friedman(scores: ArrayLike) -> Friedman:
    """Friedman's test of whether any methods differ.

    Tied methods get their mean rank. Unlike SciPy's, the statistic has no correction for ties.
    The p-value is from permuting each data set's ranks: exact for a small table, and otherwise
    estimated from 99,999 seeded permutations.

    Args:
        scores: A row for each data set and a column for each method. Higher is better.

    Returns:
        The ``mean_ranks`` (1 is best), Friedman's ``chi_square``, Iman and Davenport's ``f``, and
            the p-value ``p``.

    Examples:
        >>> pt.study.friedman([[0.9, 0.8, 0.7], [0.6, 0.5, 0.5], [0.7, 0.8, 0.1]]).mean_ranks
        (1.33..., 1.83..., 2.83...)
    """
    layout = "a table of at least 2 data sets (rows) by at least 2 methods (columns)"
    table = _validate_scores("scores", scores, layout, dimension_count=2)
    dataset_count, method_count = table.shape
    ranks = np.array([_compute_ranks(-row, _compute_tolerances(row)) for row in table])
    rank_sums = ranks.sum(axis=0)
    sum_of_squares = float(((rank_sums - dataset_count * (method_count + 1) / 2) ** 2).sum())
    chi_square = 12 * sum_of_squares / (dataset_count * method_count * (method_count + 1))
    residual = dataset_count * (method_count - 1) - chi_square
    f_statistic = (dataset_count - 1) * chi_square / residual if residual > 0 else math.inf
    p_value = compute_friedman_p_value((2 * ranks).astype(np.int64))
    return Friedman(tuple((rank_sums / dataset_count).tolist()), chi_square, f_statistic, p_value)


def critical_difference(methods: int, datasets: int, *, alpha: float = 0.05) -> float:
    """The smallest difference of two mean ranks that is significant in Nemenyi's test.

    Args:
        methods: The number of methods.
        datasets: The number of data sets.
        alpha: The significance level.

    Examples:
        >>> round(pt.study.critical_difference(4, 14), 2)
        1.25
    """
    alpha = check_significance_level(alpha)
    methods = check_integer("methods", methods, 2)
    datasets = check_integer("datasets", datasets, 1)
    distribution = import_optional("scipy.stats").studentized_range
    quantile = float(distribution.ppf(1 - alpha, methods, math.inf))
    return quantile * math.sqrt(methods * (methods + 1) / (12 * datasets))


def wilcoxon(first: ArrayLike, second: ArrayLike) -> Wilcoxon:
    """Wilcoxon's signed-rank test, given two methods' scores on the same data sets.

    The ranks of zero differences are split evenly between the signs; of an odd number, one is
    dropped.

    Returns:
        The rank sums ``plus`` and ``minus`` of the positive and negative values of
            ``first - second``, and the two-sided p-value ``p``, which is exact given the ties.

    Examples:
        >>> pt.study.wilcoxon([5, 6, 7, 8, 9, 9], [4, 4, 4, 4, 4, 3])
        Wilcoxon(plus=21.0, minus=0.0, p=0.03125)
    """
    differences, tolerances = _compute_differences(*_validate_paired_scores(first, second))
    zero_indices = np.flatnonzero(differences == 0)
    if len(zero_indices) % 2 == 1:
        differences = np.delete(differences, zero_indices[0])
        tolerances = np.delete(tolerances, zero_indices[0])
    ranks = _compute_ranks(np.abs(differences), tolerances)
    positive_sum = float(ranks[differences > 0].sum())
    negative_sum = float(ranks[differences < 0].sum())
    zero_sum = float(ranks[differences == 0].sum())
    p_value = compute_signed_rank_p_value(ranks[differences != 0], min(positive_sum, negative_sum))
    return Wilcoxon(positive_sum + zero_sum / 2, negative_sum + zero_sum / 2, p_value)


def corrected_t_test(first: ArrayLike, second: ArrayLike, *, folds: int) -> TTest:
    """The corrected resampled t-test of two methods on the same folds of one data set.

    Training sets overlap, so the variance of the mean of n differences is taken as
    ``1/n + 1/(folds - 1)`` times theirs. It does not tend to 0 with more repeats.

    Args:
        first: The score of one method on each fold of each repeat. Higher is better.
        second: The scores of the other method, in the same order.
        folds: The number of folds in one repeat.

    Returns:
        The statistic ``t``, positive if ``first`` is better, and the two-sided p-value ``p``.
    """
    fold_count = check_number("folds", folds, 2)
    first, second = _validate_paired_scores(first, second)
    if any(infinity in first and infinity in second for infinity in (math.inf, -math.inf)):
        return TTest(0.0, 1.0)  # both means are that infinity
    differences, _ = _compute_differences(first, second)
    if np.isinf(differences).any():  # take the limit of t as those differences grow
        differences = np.sign(differences) * np.isinf(differences)
    count = len(differences)
    mean = float(differences.mean())
    standard_error = math.sqrt((1 / count + 1 / (fold_count - 1)) * differences.var(ddof=1))
    if standard_error:
        statistic = mean / standard_error
    else:
        statistic = math.copysign(math.inf, mean) if mean else 0.0
    tail = import_optional("scipy.stats").t.sf(abs(statistic), count - 1)
    return TTest(statistic, 2 * float(tail))


def holm(p_values: ArrayLike) -> tuple[float, ...]:
    """Holm's step-down adjustment of p-values, which controls the family-wise error rate.

    Examples:
        >>> pt.study.holm([0.01, 0.04, 0.03])
        (0.03, 0.06, 0.06)
    """
    unadjusted = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(unadjusted)
    adjusted = np.maximum.accumulate(unadjusted[order] * np.arange(len(unadjusted), 0, -1))
    return tuple(np.minimum(adjusted, 1)[np.argsort(order)].tolist())


def check_significance_level(alpha: object) -> float:
    return check_number("alpha", alpha, 0, 1, exclude_minimum=True, exclude_maximum=True)


@np.errstate(invalid="ignore")  # equal infinities differ by NaN, which exceeds no tolerance
def _compute_ranks(values: Floats, tolerances: Floats) -> Floats:
    """Ranks from 1 up. Values that are equal within their ``tolerances`` get their mean rank."""
    order = np.argsort(values)
    sorted_tolerances = tolerances[order]
    is_gap = np.diff(values[order]) > np.maximum(sorted_tolerances[1:], sorted_tolerances[:-1])
    tie_groups = np.concatenate([[0], np.cumsum(is_gap)])
    group_sizes = np.bincount(tie_groups)
    group_ranks = np.cumsum(group_sizes) - (group_sizes - 1) / 2
    ranks: Floats = group_ranks[tie_groups[np.argsort(order)]]
    return ranks


@np.errstate(invalid="ignore")
def _compute_differences(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """``first - second``, with 0 for a rounding error, and the tolerance of each difference."""
    tolerances = np.maximum(_compute_tolerances(first), _compute_tolerances(second))
    differences = first - second
    return np.where(np.abs(differences) > tolerances, differences, 0.0), tolerances


def _compute_tolerances(values: Floats) -> Floats:
    return np.where(np.isinf(values), 0.0, TOLERANCE * np.abs(values))


def _validate_paired_scores(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    layout = "a sequence of at least 2 scores"
    first = _validate_scores("first", first, layout, dimension_count=1)
    second = _validate_scores("second", second, layout, dimension_count=1)
    if len(first) != len(second):
        problem = (
            Argument("first"),
            " and ",
            Argument("second"),
            f" must have the same length; got {len(first)} and {len(second)}.",
        )
        raise InputError(problem)
    return first, second


def _validate_scores(name: str, scores: ArrayLike, layout: str, *, dimension_count: int) -> Floats:
    array = np.asarray(scores, dtype=np.float64)
    if array.ndim != dimension_count or min(array.shape) < 2 or np.isnan(array).any():
        raise ArgumentError(name, array.tolist(), f"{layout}, finite or infinite but not NaN")
    return array
