"""Information theory on a table of counts whose rows are X and whose columns are Y, in bits.

Each quantity is computed from its own definition, so the identities between them can be tested.
All take batches: ``table[..., rows, columns]``.
"""

import numpy as np
from numpy.typing import ArrayLike

from ._utils.arrays import Floats
from ._utils.tracing import traced_as_primitive
from ._utils.validation import check_counts

__all__ = [
    "conditional_entropy",
    "joint_entropy",
    "mutual_information",
    "split_information",
    "xlog2x",
]

_SMALLEST_NORMAL = np.finfo(np.float64).tiny


@traced_as_primitive
def xlog2x(x: ArrayLike) -> Floats:
    """``x * log2(x)``, and 0 at 0.

    Examples:
        >>> pt.information.xlog2x([0, 0.5, 4]).tolist() == [0, -0.5, 8]
        True
    """
    return _multiply_by_log2(x, x)


@traced_as_primitive
def joint_entropy(table: ArrayLike) -> Floats:
    """``H(X,Y) = -sum(p(x,y) * log2(p(x,y)))``.

    Examples:
        >>> float(pt.information.joint_entropy([[1, 1], [1, 1]]))
        2.0
    """
    return _sum_cells(-xlog2x(_normalize_table(table)))


@traced_as_primitive
def conditional_entropy(table: ArrayLike) -> Floats:
    """``H(Y|X) = -sum(p(x,y) * log2(p(y|x)))``.

    Examples:
        >>> float(pt.information.conditional_entropy([[1, 1], [2, 0]]))
        0.5
    """
    joint = _normalize_table(table)
    conditional = _divide_probabilities(joint, joint.sum(axis=-1, keepdims=True))
    return _sum_cells(-_multiply_by_log2(joint, conditional))


@traced_as_primitive
def mutual_information(table: ArrayLike) -> Floats:
    """``I(X;Y) = sum(p(x,y) * log2(p(x,y) / (p(x) * p(y))))``.

    Examples:
        >>> float(pt.information.mutual_information([[4, 0], [0, 4]]))
        1.0
    """
    joint = _normalize_table(table)
    conditional = _divide_probabilities(joint, joint.sum(axis=-1, keepdims=True))
    lift = _divide_probabilities(conditional, joint.sum(axis=-2, keepdims=True))
    return _sum_cells(_multiply_by_log2(joint, lift))


@traced_as_primitive
def split_information(table: ArrayLike) -> Floats:
    """``H(X) = -sum(p(x) * log2(p(x)))``: the entropy of the branch weights.

    Examples:
        >>> float(pt.information.split_information([[3, 1], [0, 4]]))
        1.0
    """
    return compute_split_information(_normalize_table(table).sum(axis=-1))


def compute_split_information(
    branch_fractions: Floats, missing_fraction: Floats | float = 0.0
) -> Floats:
    """The split information from fractions of a node's weight, which are not validated.

    Args:
        branch_fractions: The fraction in each branch, shaped ``[..., branch]``.
        missing_fraction: The fraction whose value is missing. As in C4.5, it is one more branch.

    Examples:
        >>> float(pt.information.compute_split_information(np.array([0.25, 0.25]), 0.5))
        1.5
    """
    information: Floats = -xlog2x(branch_fractions).sum(axis=-1) - xlog2x(missing_fraction)
    return information


def _normalize_table(table: ArrayLike) -> Floats:
    counts = check_counts("table", table, dimension_count=2)
    return counts / _sum_cells(counts)[..., None, None]


def _sum_cells(cells: Floats) -> Floats:
    total: Floats = cells.sum(axis=(-2, -1)) + 0.0  # adding 0 turns -0 into 0
    return total


def _divide_probabilities(joint: Floats, marginal: Floats) -> Floats:
    """The quotient, which is 0 where both are 0."""
    return joint / np.maximum(marginal, _SMALLEST_NORMAL)


def _multiply_by_log2(x: ArrayLike, y: ArrayLike) -> Floats:
    """``x * log2(y)``, where ``y`` has the result's shape. One buffer is reused, for speed."""
    product = np.asarray(np.maximum(y, _SMALLEST_NORMAL, dtype=np.float64))
    np.multiply(x, np.log2(product, out=product), out=product)
    return product[()]
