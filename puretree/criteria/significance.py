"""Scores from tests of independence between branch and class."""

import math
from functools import lru_cache

import numpy as np

from .._utils.arrays import Floats
from .._utils.extras import import_optional
from .._utils.validation import check_boolean, check_integer
from .base import Domain, TableScore
from .contingency import LN2, compute_expected_and_lift, compute_mutual_information, normalize_table
from .decorators import criterion_factory, score

MAX_CATEGORIES = 100_000


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True)
def chi_square(table: Floats) -> Floats:
    """Pearson's ``sum((n - e)**2 / e)``, with e the counts under independence. Convex.

    Absent classes are ignored, and there is no Yates correction.

    Examples:
        >>> round(pt.chi_square([[7, 2], [1, 4]]), 4)
        4.3815

    References:
        Pearson (1900); in trees, Hart (1984).
    """
    expected, lift = compute_expected_and_lift(normalize_table(table))
    terms = expected * (lift - 1) * (lift - 1)
    return np.asarray(table.sum(axis=(-2, -1)) * terms.sum(axis=(-2, -1)))


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True)
def g_statistic(table: Floats) -> Floats:
    """``2 * sum(n * ln(n / e))``, which ranks as information gain does. Convex.

    Examples:
        >>> round(pt.g_statistic([[7, 2], [1, 4]]), 4)
        4.5827

    References:
        In trees, Mingers (1987).
    """
    information = compute_mutual_information(normalize_table(table))
    return np.asarray(2 * LN2 * table.sum(axis=(-2, -1)) * information)


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True)
def chaid(table: Floats) -> Floats:
    """``-log10(p)`` of the chi-square test. Quasi-convex.

    The logarithm distinguishes splits whose p-values would underflow. ``min_score=-log10(0.05)``
    stops at that significance level. Unlike the CHAID algorithm, it does not merge levels. It needs
    SciPy.

    Examples:
        >>> round(10 ** -pt.chaid([[7, 2], [1, 4]]), 4)
        0.0363

    References:
        Kass (1980).
    """
    if table.shape[-2:] == (2, 2):  # p is then twice a normal tail, which is much faster
        log_tail = import_optional("scipy.special").log_ndtr(-np.sqrt(chi_square.function(table)))
        return np.asarray((np.log(0.5) - log_tail) / math.log(10))
    class_count = (table.sum(axis=-2) > 0).sum(axis=-1)
    degrees_of_freedom = (table.shape[-2] - 1) * (class_count - 1)
    statistic = np.where(degrees_of_freedom > 0, chi_square.function(table), 0)
    log_p = _compute_log_upper_gamma(np.maximum(degrees_of_freedom, 1) / 2, statistic / 2)
    return 0.0 - log_p / math.log(10)


@criterion_factory("categories=4")
def chaid_bonferroni(categories: int, *, ordered: bool = False) -> TableScore:
    """``-log10(m * p)``, for the m ways to merge ``categories`` into the branches. Quasi-convex.

    For r branches, m is ``comb(categories - 1, r - 1)`` if they are ordered, and otherwise the
    Stirling number of the second kind. The product is not capped at 1, which would tie weak splits.

    Args:
        categories: The number of categories, which applies to every column.
        ordered: Whether only adjacent categories may be merged.

    Examples:
        >>> round(10 ** -pt.chaid_bonferroni(categories=4)([[7, 2], [1, 4]]), 4)
        0.2543

    References:
        Kass (1980).
    """
    categories = check_integer("categories", categories, 2, MAX_CATEGORIES)
    return score(
        _compute_chaid_bonferroni,
        quasiconvex=True,
        vectorized=True,
        ignores_absent_classes=True,
        name="chaid_bonferroni",
        parameters={"categories": categories, "ordered": check_boolean("ordered", ordered)},
        domain=Domain(branches=categories),
    )


def _compute_chaid_bonferroni(table: Floats, categories: int, ordered: bool) -> Floats:
    correction = _compute_log10_partition_count(categories, table.shape[-2], ordered)
    return np.asarray(chaid.function(table) - correction)


@lru_cache(maxsize=256)
def _compute_log10_partition_count(category_count: int, branch_count: int, ordered: bool) -> float:
    if branch_count > category_count:
        raise ValueError(f"it needs at most {category_count} branches; got {branch_count}")
    if ordered:
        return math.log10(math.comb(category_count - 1, branch_count - 1))
    surjection_count = sum(
        (-1) ** i * math.comb(branch_count, i) * (branch_count - i) ** category_count
        for i in range(branch_count)
    )
    return math.log10(surjection_count // math.factorial(branch_count))


def _compute_log_upper_gamma(a: Floats, x: Floats) -> Floats:
    """The logarithm of the regularized upper incomplete gamma function, without underflow."""
    special = import_optional("scipy.special")
    a, x = np.broadcast_arrays(a, x)
    tail = special.gammaincc(a, x)
    log_tail = np.array(np.log(tail))
    is_near_one = tail > 0.5
    log_tail[is_near_one] = np.log1p(-special.gammainc(a[is_near_one], x[is_near_one]))
    is_tiny = tail < 1e-280
    if is_tiny.any():
        log_tail[is_tiny] = _expand_log_upper_gamma(a[is_tiny], x[is_tiny])
    return log_tail


def _expand_log_upper_gamma(a: Floats, x: Floats) -> Floats:
    """Legendre's continued fraction, which converges in a few steps far in the tail."""
    gammaln = import_optional("scipy.special").gammaln
    fraction = np.zeros(x.shape)
    for step in range(12, 0, -1):
        fraction = step * (a - step) / (x + 2 * step + 1 - a + fraction)
    return np.asarray(a * np.log(x) - x - gammaln(a) - np.log(x + 1 - a + fraction))
