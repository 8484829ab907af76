"""Asymmetric impurities, for class imbalance and misclassification costs."""

import numpy as np
from numpy.typing import ArrayLike

from .._utils.arrays import Floats
from .._utils.numerics import TOLERANCE
from .._utils.validation import check_float_array
from ..errors import ArgumentError
from ..information import xlog2x
from .base import Domain, Impurity
from .contingency import unpack_two_classes
from .decorators import criterion_factory, impurity


@criterion_factory("theta=0.3")
def asymmetric_entropy(theta: ArrayLike) -> Impurity:
    """``sum(p * (1 - p) / ((1 - 2 * theta) * p + theta**2))``. Strictly concave.

    With two classes the two terms are equal, so the common one-term form is half of this.

    Args:
        theta: The class probabilities at which it has its maximum, or the probability of the first
            of two classes.

    Examples:
        >>> pt.asymmetric_entropy(theta=0.25)([0.25, 0.75])
        2.0

    References:
        Marcellin, Zighed and Ritschard (2006).
    """
    probabilities = _check_theta(theta)
    return impurity(
        _compute_asymmetric_entropy,
        concave=True,
        vectorized=True,
        name="asymmetric_entropy",
        parameters={"theta": probabilities},
        domain=Domain(classes=len(probabilities)),
    )


def _compute_asymmetric_entropy(p: Floats, theta: tuple[float, ...]) -> Floats:
    variances = p * (1 - p)
    return np.asarray((variances / (variances + (p - np.array(theta)) ** 2)).sum(axis=-1))


@criterion_factory("theta=0.3")
def off_centred_entropy(theta: float) -> Impurity:
    """Entropy of two classes, rescaled to have its maximum at ``p1 = theta``. Strictly concave.

    It is the entropy of ``(u, 1 - u)``, where u is ``p1 / (2 * theta)`` up to theta and
    ``1 - p2 / (2 - 2 * theta)`` above.

    Examples:
        >>> pt.off_centred_entropy(theta=0.25)([0.25, 0.75])
        1.0

    References:
        Lallich, Lenca and Vaillant (2007).
    """
    probabilities = _check_theta(theta)
    if len(probabilities) > 2:
        remedy = "For more than 2 classes, use asymmetric_entropy."
        raise ArgumentError("theta", theta, "the probability of the first of 2 classes", remedy)
    return impurity(
        _compute_off_centred_entropy,
        concave=True,
        vectorized=True,
        name="off_centred_entropy",
        parameters={"theta": probabilities[0]},
        domain=Domain(classes=2),
    )


def _compute_off_centred_entropy(p: Floats, theta: float) -> Floats:
    first, second = unpack_two_classes(p)
    smaller = np.minimum(first / (2 * theta), second / (2 - 2 * theta))
    return 0.0 - xlog2x(smaller) - xlog2x(1 - smaller)


@criterion_factory("costs=[[0,1,2],[3,0,1],[4,2,0]]")
def cost_gini(costs: ArrayLike) -> Impurity:
    """The expected misclassification cost, ``sum(costs[i][j] * p[i] * p[j])``. Often concave.

    It is declared concave if these costs make it so. Only ``costs + costs.T`` matters, and with
    two classes it grows the same tree as Gini: to favour one of them, weight its rows.

    Args:
        costs: A square matrix with a row for each class, 0 on the diagonal and no negative cost.

    Examples:
        >>> pt.cost_gini([[0, 1], [4, 0]])([0.5, 0.5])
        1.25

    References:
        Breiman, Friedman, Olshen and Stone (1984).
    """
    matrix = check_float_array("costs", costs)
    is_square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 1
    if not (is_square and np.isfinite(matrix).all() and matrix.min() == 0 == matrix.trace()):
        requirement = "a square matrix of finite costs >= 0, with 0 on the diagonal"
        raise ArgumentError("costs", costs, requirement, "Pass one row for each class.")
    # It is concave if the matrix is negative semidefinite on the vectors that sum to 0.
    centring = np.eye(len(matrix)) - 1 / len(matrix)
    max_eigenvalue = np.linalg.eigvalsh(centring @ (matrix + matrix.T) @ centring).max()
    return impurity(
        _compute_cost_gini,
        concave=max_eigenvalue <= TOLERANCE * matrix.max(),
        vectorized=True,
        name="cost_gini",
        parameters={"costs": tuple(map(tuple, matrix.tolist()))},
        domain=Domain(classes=len(matrix)),
    )


def _compute_cost_gini(p: Floats, costs: tuple[tuple[float, ...], ...]) -> Floats:
    return np.asarray(((np.array(costs) @ p.T).T * p).sum(axis=-1))


def _check_theta(theta: ArrayLike) -> tuple[float, ...]:
    """``theta`` as one probability for each class."""
    values = check_float_array("theta", theta)
    probabilities = values if values.ndim else np.array([values, 1 - values])
    is_vector = probabilities.ndim == 1 and len(probabilities) > 1
    if not (is_vector and probabilities.min() > 0 and abs(probabilities.sum() - 1) < 1e-6):
        requirement = (
            "the first class's probability, strictly between 0 and 1, or a positive probability "
            "for each class, summing to 1"
        )
        raise ArgumentError("theta", theta, requirement)
    return tuple(probabilities.tolist())
