"""Table scores: normalized information gains, and distances between branches or classes."""

import numpy as np

from .._utils.arrays import Floats
from ..information import compute_split_information, xlog2x
from .base import Domain, Ratio
from .contingency import (
    compute_mutual_information,
    divide_or_zero,
    normalize_table,
    unpack_two_branches,
    unpack_two_classes,
)
from .decorators import attach_docstring, score
from .impurities import entropy

gain_ratio = attach_docstring(
    Ratio(entropy, "gain_ratio"),
    """Information gain divided by split information, ``I / S``. Quasi-convex.

    ``pt.c45`` adds the rule that a split's gain must be at least the average.

    Examples:
        >>> round(pt.gain_ratio([[7, 2], [1, 4]]), 4)
        0.2511

    References:
        Quinlan (1986).
    """,
)


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True)
def mantaras(table: Floats) -> Floats:
    """One minus the distance between branch and class, ``I / H(X,Y)``. Quasi-convex.

    Examples:
        >>> round(1 - pt.mantaras([[7, 2], [1, 4]]), 4)
        0.8602

    References:
        López de Mántaras (1991).
    """
    joint = normalize_table(table)
    joint_entropy = -xlog2x(joint).sum(axis=(-2, -1))
    return divide_or_zero(compute_mutual_information(joint), joint_entropy)


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True)
def symmetric_uncertainty(table: Floats) -> Floats:
    """``2 * I / (H(X) + H(Y))``, which ranks as ``mantaras`` does. Quasi-convex.

    Examples:
        >>> round(pt.symmetric_uncertainty([[7, 2], [1, 4]]), 4)
        0.2453

    References:
        Press, Flannery, Teukolsky and Vetterling (1988); Hall (1999).
    """
    joint = normalize_table(table)
    split_information = compute_split_information(joint.sum(axis=-1))
    class_entropy = -xlog2x(joint.sum(axis=-2)).sum(axis=-1)
    return divide_or_zero(2 * compute_mutual_information(joint), split_information + class_entropy)


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True, domain=Domain(branches=2))
def twoing(table: Floats) -> Floats:
    """``w1 * w2 / 4 * sum(abs(p1 - p2))**2``, for two branches with fractions w1 and w2. Convex.

    Examples:
        >>> round(pt.twoing([[7, 2], [1, 4]]), 4)
        0.0766

    References:
        Breiman, Friedman, Olshen and Stone (1984).
    """
    branch_weights = table.sum(axis=-1, keepdims=True)
    left, right = unpack_two_branches(table / branch_weights)
    balance = (branch_weights / branch_weights.sum(axis=-2, keepdims=True)).prod(axis=(-2, -1))
    return np.asarray(balance / 4 * np.abs(left - right).sum(axis=-1) ** 2)


@score(quasiconvex=True, vectorized=True, domain=Domain(classes=2))
def hellinger(table: Floats) -> Floats:
    """``sqrt(sum((sqrt(a) - sqrt(b))**2))``, where a and b are the distributions of two classes
    over the branches. Quasi-convex.

    It is insensitive to class imbalance, and is 0 if a class is absent.

    Examples:
        >>> round(pt.hellinger([[7, 2], [1, 4]]), 4)
        0.5853

    References:
        Cieslak and Chawla (2008).
    """
    first, second = unpack_two_classes(np.sqrt(table / table.sum(axis=-2, keepdims=True)))
    distance = np.sqrt(np.square(first - second).sum(axis=-1))
    return np.asarray(np.fmax(distance, 0))  # fmax turns 0/0 into 0


@score(quasiconvex=True, vectorized=True, domain=Domain(classes=2, branches=2))
def kolmogorov_smirnov(table: Floats) -> Floats:
    """``abs(a - b)``, where a and b are the fractions of two classes in the left branch. Convex.

    It is insensitive to class imbalance, and is 0 if a class is absent.

    Examples:
        >>> round(pt.kolmogorov_smirnov([[7, 2], [1, 4]]), 4)
        0.5417

    References:
        Friedman (1977).
    """
    left, right = unpack_two_branches(table / table.sum(axis=-2, keepdims=True))
    left_a, left_b = unpack_two_classes(left)
    right_a, right_b = unpack_two_classes(right)
    # This equals left_a - left_b, and its rounding is symmetric in the branches.
    return np.fmax(np.abs(left_a * right_b - left_b * right_a), 0)


@score(quasiconvex=True, vectorized=True, ignores_absent_classes=True, domain=Domain(branches=2))
def ort(table: Floats) -> Floats:
    """One minus the cosine of the angle between two branches' counts. Quasi-convex.

    Examples:
        >>> round(pt.ort([[7, 2], [1, 4]]), 4)
        0.5003

    References:
        Fayyad and Irani (1992).
    """
    p = table / table.sum(axis=-1, keepdims=True)
    left, right = unpack_two_branches(p / np.sqrt(np.square(p).sum(axis=-1, keepdims=True)))
    return np.asarray(np.square(left - right).sum(axis=-1) / 2)  # accurate at small angles too
