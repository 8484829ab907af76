"""Impurities of a numeric target."""

import numpy as np

from .._utils.arrays import Floats
from ..information import xlog2x
from .base import Domain, Gain
from .contingency import LN2
from .decorators import attach_docstring, impurity
from .leaf_values import median


@impurity(of="moments", concave=True, vectorized=True, linear_in_variance=True)
def variance(mean: Floats, variance: Floats) -> Floats:
    """The mean squared error, ``mean((y - mean(y))**2)``. Concave.

    Examples:
        >>> pt.variance(10.0, 4.0)
        4.0

    References:
        Morgan and Sonquist (1963).
    """
    return variance


friedman_mse = attach_docstring(
    Gain(variance, "friedman_mse"),
    """Friedman's ``w1 * w2 * (mean1 - mean2)**2``. Convex.

    With the branches' fractions of the weight as w1 and w2, this is the gain in variance, so it
    grows the same tree as ``pt.variance``. Friedman's value is this times the node's weight.

    Examples:
        >>> pt.friedman_mse([[3, 1.0, 0.5], [3, 5.0, 2.0]])  # each row: weight, mean, variance
        4.0

    References:
        Friedman (2001).
    """,
)


def _compute_centred_poisson(mean: Floats, variance: Floats, centre: Floats) -> Floats:
    """``poisson`` plus terms that no split changes, chosen so that no large terms cancel.

    The variance replaces the second-order term of the Taylor series in ``u``, and ``remainder`` is
    the sum of the higher-order terms.
    """
    u = (mean - centre) / centre
    square = u * u
    series = 1 / 6 - u * (1 / 12 - u * (1 / 20 - u * (1 / 30 - u * (1 / 42 - u / 56))))
    closed_form = square / 2 + u - (1 + u) * np.log1p(np.maximum(u, np.nextafter(-1, 0)))
    remainder = np.where(square < 1e-4, square * u * series, closed_form)
    return np.where(mean > 0, variance / (2 * centre) + centre * remainder, np.inf)


@impurity(
    of="moments",
    concave=True,
    vectorized=True,
    linear_in_variance=True,
    centred=_compute_centred_poisson,
    domain=Domain(min_target=0),
)
def poisson(mean: Floats, variance: Floats) -> Floats:
    """Poisson half deviance, for targets of at least 0: ``-mean * ln(mean)``. Concave.

    The half deviance adds the mean of ``y * ln(y)``. No split changes that term, so leaving it out
    gives the same gains, trees and pruning alphas, although a node's value may be negative.
    A split is rejected if a child's targets sum to 0, since that child would predict 0.

    Examples:
        >>> round(pt.poisson(2.0, 1.0), 4)
        -1.3863

    References:
        Chaudhuri, Lo, Loh and Yang (1995).
    """
    return 0.0 - xlog2x(mean) * LN2


@impurity(of="targets", concave=True, leaf_value=median)
def absolute_error(y: Floats, weights: Floats) -> float:
    """The mean absolute error, ``mean(abs(y - median(y)))``. Concave.

    Its nodes predict the weighted median. It reads a node's rows for every candidate, so a node of
    n rows costs about ``n**2 * log(n)`` for each numeric column.

    Examples:
        >>> pt.absolute_error([1, 2, 6, 7])
        2.5

    References:
        Breiman, Friedman, Olshen and Stone (1984).
    """
    order = np.argsort(y, kind="stable")
    cumulative_weights = np.cumsum(weights[order])
    total_weight = cumulative_weights[-1]
    lower_median = y[order[np.searchsorted(cumulative_weights, total_weight / 2)]]
    return float(weights / total_weight @ np.abs(y - lower_median))
