"""From ``cases[case, row, class]`` to the tables that a law compares."""

import numpy as np

from .._utils.arrays import Ints
from .law import Tables


def pair_with_pure_node(cases: Ints) -> Tables:
    """A pure node of the same size as the first row, and that row. The second selects the class."""
    nodes = cases[:, :1]
    pure_class = cases[:, 1:].argmax(axis=-1, keepdims=True)
    sizes = nodes.sum(axis=-1, keepdims=True)
    return [sizes * (np.arange(nodes.shape[-1]) == pure_class), nodes]


def pair_with_uniform_node(nodes: Ints) -> Tables:
    """A uniform node and the node, scaled to equal size, which matters to an impurity of counts."""
    sizes = nodes.sum(axis=-1, keepdims=True)
    class_count = nodes.shape[-1]
    divisor = np.gcd(sizes, class_count)
    return [np.repeat(sizes // divisor, class_count, axis=-1), nodes * (class_count // divisor)]


def permute_classes(cases: Ints) -> Tables:
    """The cases, a transposition and a rotation. Those two generate every permutation."""
    class_count = cases.shape[-1]
    swapped = cases[..., [1, 0, *range(2, class_count)]]
    if class_count == 2:
        return [cases, swapped]
    return [cases, swapped, np.roll(cases, 1, axis=-1)]


def permute_branches(cases: Ints) -> Tables:
    return [table.swapaxes(1, 2) for table in permute_classes(cases.swapaxes(1, 2))]


def make_independent_split(cases: Ints) -> Tables:
    """Two branches that are multiples of the first row. The second row gives the factors."""
    factors = cases[:, 1, :2, None] + 1
    return [factors * cases[:, :1]]


def pair_with_coarser_split(cases: Ints) -> Tables:
    """The split with all branches after the first merged, and the split itself."""
    return [np.add.reduceat(cases, [0, 1], axis=1), cases]


def double_first_class(cases: Ints) -> Tables:
    factors = np.where(np.arange(cases.shape[-1]) == 0, 2, 1)
    return [cases, cases * factors]


def make_collinear_nodes(cases: Ints) -> Tables:
    """Three equally spaced nodes. Each step adds the second row and removes the third."""
    base, added, removed = np.split(cases, 3, axis=1)
    return [base + step * added + (2 - step) * removed for step in range(3)]


def make_collinear_splits(cases: Ints) -> Tables:
    """Three equally spaced splits of one node.

    Each step moves the third row into the first branch and the fourth row into the second. In a
    case of two rows, it moves one sample of the first class.
    """
    base = cases[:, :2]
    moved = cases[:, 2:]
    if not moved.shape[1]:
        moved = np.zeros_like(base)
        moved[:, 0, 0] = 1
    return [base + step * moved + (2 - step) * moved[:, ::-1] for step in range(3)]


def split_into_halves(cases: Ints) -> Tables:
    return list(np.split(cases, 2, axis=1))


def insert_absent_class(cases: Ints) -> Tables:
    """The cases with an additional class of count 0: first, second and last."""
    return [np.insert(cases, index, 0, axis=-1) for index in (0, 1, cases.shape[-1])]
