"""Impurities of class probabilities."""

from itertools import accumulate

import numpy as np

from .._utils.arrays import Floats
from ..information import xlog2x
from .base import Domain, Impurity
from .contingency import LN2, unpack_two_classes
from .decorators import check_order, criterion_factory, impurity


@impurity(concave=True, vectorized=True, ignores_absent_classes=True, tsallis_order=1)
def entropy(p: Floats) -> Floats:
    """Shannon's entropy in bits, ``-sum(p * log2(p))``. Strictly concave.

    Examples:
        >>> pt.entropy([0.8, 0.2])
        0.7219280948873623

    References:
        Shannon (1948); in trees, Quinlan (1986).
    """
    return np.asarray(0.0 - xlog2x(p).sum(axis=-1))


@impurity(concave=True, vectorized=True, ignores_absent_classes=True, tsallis_order=2)
def gini(p: Floats) -> Floats:
    """The probability that two random rows differ in class, ``1 - sum(p**2)``. Strictly concave.

    Examples:
        >>> pt.gini([0.5, 0.5])
        0.5

    References:
        Breiman, Friedman, Olshen and Stone (1984).
    """
    # The sum over pairs of classes has no subtraction, so it is accurate for tiny probabilities.
    pair_sum = np.zeros(p.shape[:-1])
    while p.shape[-1] >= 10:  # merging classes in pairs halves their number in one step
        half = p.shape[-1] // 2
        last_half = p[..., -half:]
        pair_sum += np.einsum("...i,...i", p[..., :half], last_half)
        p = p[..., :-half].copy(order="K")
        p[..., :half] += last_half
    probabilities = [p[..., label] for label in range(p.shape[-1])]
    for probability, cumulative in zip(probabilities[1:], accumulate(probabilities), strict=False):
        pair_sum += probability * cumulative
    return 2 * pair_sum


@impurity(concave=True, vectorized=True, ignores_absent_classes=True)
def misclassification(p: Floats) -> Floats:
    """The error rate of the majority class, ``1 - max(p)``. Concave, but not strictly.

    Examples:
        >>> pt.misclassification([0.75, 0.25])
        0.25

    References:
        Breiman, Friedman, Olshen and Stone (1984).
    """
    # The sum of the small probabilities is accurate even where the largest rounds to 1.
    minority_sum = np.where(p > 0.5, 0, p).sum(axis=-1)
    return np.asarray(np.where(minority_sum < 0.25, minority_sum, 1 - p.max(axis=-1)))


@impurity(concave=True, vectorized=True, domain=Domain(classes=2))
def dkm(p: Floats) -> Floats:
    """``2 * sqrt(p1 * p2)``, for two classes. Strictly concave.

    Examples:
        >>> round(pt.dkm([0.2, 0.8]), 4)
        0.8

    References:
        Kearns and Mansour (1996); Dietterich, Kearns and Mansour (1996).
    """
    first, second = unpack_two_classes(p)
    return 2 * np.sqrt(first * second)


@impurity(concave=True, vectorized=True)
def ordinal_gini(p: Floats) -> Floats:
    """``sum(F * (1 - F))`` over the cumulative distribution F of ordered classes. Strictly concave.

    Examples:
        >>> pt.ordinal_gini([0.5, 0.5, 0]), pt.ordinal_gini([0.5, 0, 0.5])
        (0.25, 0.5)

    References:
        Piccarreta (2008).
    """
    # Each class adds its probability times its mean distance to lower classes, with no subtraction.
    cumulative, distance, total = np.zeros((3, *p.shape[:-1]))
    for label in range(1, p.shape[-1]):
        cumulative = cumulative + p[..., label - 1]
        distance = distance + cumulative
        total = total + distance * p[..., label]
    return np.asarray(total)


@criterion_factory("q=1.5")
def tsallis(q: float) -> Impurity:
    """Tsallis entropy, ``(1 - sum(p**q)) / (q - 1)`` for q > 0. Strictly concave.

    It is Gini at q = 2, and entropy in nats at q = 1.

    Examples:
        >>> pt.tsallis(q=3)([0.5, 0.5])
        0.375

    References:
        Havrda and Charvát (1967); Tsallis (1988).
    """
    q = check_order("q", q)
    return impurity(
        _compute_tsallis,
        concave=True,
        vectorized=True,
        ignores_absent_classes=True,
        tsallis_order=q,
        name="tsallis",
        parameters={"q": q},
    )


def _compute_tsallis(p: Floats, q: float) -> Floats:
    if q == 1:
        return np.asarray(0.0 - xlog2x(p).sum(axis=-1) * LN2)
    if abs(q - 1) < 0.1:  # 1 - sum(p**q) would lose its accuracy by cancellation
        return np.asarray(0.0 - compute_tsallis_term(p, q).sum(axis=-1))
    return np.asarray((1 - (p**q).sum(axis=-1)) / (q - 1) + 0.0)


def compute_tsallis_term(x: Floats, q: float) -> Floats:
    """``(x**q - x) / (q - 1)``, which is ``x * ln(x)`` at q = 1, and 0 at x = 0."""
    logs = np.log(np.maximum(x, np.finfo(np.float64).tiny))
    term: Floats = x * (logs if q == 1 else np.expm1((q - 1) * logs) / (q - 1))
    return term


@criterion_factory("alpha=2")
def renyi(alpha: float) -> Impurity:
    """Rényi entropy in bits, ``log2(sum(p**alpha)) / (1 - alpha)``. Concave for alpha <= 1.

    It is entropy at alpha = 1. With two classes it stays concave up to alpha = 2, which is not
    declared; beyond that a split can have negative gain.

    Examples:
        >>> pt.renyi(alpha=2)([0.25, 0.25, 0.25, 0.25])
        2.0

    References:
        Rényi (1961); in trees, Maszczyk and Duch (2008).
    """
    alpha = check_order("alpha", alpha)
    return impurity(
        _compute_renyi,
        concave=alpha <= 1,
        vectorized=True,
        ignores_absent_classes=True,
        tsallis_order=1 if alpha == 1 else None,
        name="renyi",
        parameters={"alpha": alpha},
    )


def _compute_renyi(p: Floats, alpha: float) -> Floats:
    if alpha == 1:
        return _compute_tsallis(p, 1) / LN2
    if alpha < 1.5:
        return np.log1p((1 - alpha) * _compute_tsallis(p, alpha)) / ((1 - alpha) * LN2) + 0.0
    largest = p.max(axis=-1)  # factored out, so that a high power cannot underflow the sum
    scaled_sum = ((p / largest[..., None]) ** alpha).sum(axis=-1)
    return np.asarray((alpha * np.log2(largest) + np.log2(scaled_sum)) / (1 - alpha) + 0.0)
