"""Array operations that the published criteria share. Leading axes are batch axes."""

import numpy as np

from .._utils.arrays import Floats
from ..information import xlog2x

LN2 = float(np.log(2))


def unpack_two_classes(values: Floats) -> tuple[Floats, Floats]:
    """The two classes of ``values[..., classes]``."""
    if values.shape[-1] != 2:
        raise ValueError(f"it needs 2 classes; got {values.shape[-1]}")
    return values[..., 0], values[..., 1]


def unpack_two_branches(table: Floats) -> tuple[Floats, Floats]:
    """The two branches of ``table[..., branches, classes]``. A single one is returned twice."""
    if table.shape[-2] > 2:
        raise ValueError(f"it needs 2 branches; got {table.shape[-2]}")
    return table[..., 0, :], table[..., -1, :]


def normalize_table(table: Floats) -> Floats:
    """The joint probabilities of branch and class."""
    return np.asarray(table / table.sum(axis=(-2, -1), keepdims=True))


def compute_expected_and_lift(joint: Floats) -> tuple[Floats, Floats]:
    """The probabilities under independence, and ``joint`` divided by them; 0 in an absent class."""
    branch_marginal = joint.sum(axis=-1, keepdims=True)
    class_marginal = joint.sum(axis=-2, keepdims=True)
    return branch_marginal * class_marginal, divide_or_zero(joint / branch_marginal, class_marginal)


def compute_mutual_information(joint: Floats) -> Floats:
    """The mutual information in bits, as a sum of non-negative terms, which cannot cancel."""
    expected, lift = compute_expected_and_lift(joint)
    return np.asarray((expected * (xlog2x(lift) - (lift - 1) / LN2)).sum(axis=(-2, -1)))


def divide_or_zero(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, or 0 where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.inf)
