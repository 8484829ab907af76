"""Data and brute-force oracles for the tests of pruning."""

from itertools import product

import numpy as np

import puretree as pt
from puretree.nodes import iter_preorder, make_fork, make_leaf

TASKS = ["classification", "regression"]
COSTS = ["error", "impurity"]
SPLIT_OPTIONS = [
    {"branching": branching, "missing": missing}
    for branching in ("subset", "one-vs-rest", "multiway")
    for missing in ("best-branch", "fractional")
]

_COLUMNS = (
    pt.Column("a"),
    pt.Column("b"),
    pt.Column("c", tuple("vwxyz")),
    pt.Column("d", tuple("pqr")),
)


def make_noisy_data(seed, row_count=60, task="classification", missing_rate=0.15, weighted=False):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, [9, 30, 4, 3], (row_count, 4)).astype(float)
    signal = (values[:, 0] > 3) + (values[:, 2] % 2) + rng.normal(0, 0.7, row_count)
    values[rng.random(values.shape) < missing_rate] = np.nan
    weights = rng.uniform(0.5, 4, row_count) if weighted else np.ones(row_count)
    if task == "regression":
        return pt.Dataset(pt.Schema(_COLUMNS), values, signal, weights)
    targets = np.clip(np.rint(signal), 0, 2).astype(np.int64)
    return pt.Dataset(pt.Schema(_COLUMNS, tuple("ABC")), values, targets, weights)


def iter_prunings(node):
    """Every subtree that replacing forks by leaves can give."""
    yield make_leaf(node)
    if node.children:
        for children in product(*(list(iter_prunings(child)) for child in node.children)):
            yield make_fork(node, node.split, children)


def is_pruning(pruned, original):
    if not pruned.children:
        return pruned == make_leaf(original)
    has_same_split = bool(original.children) and pruned.split == original.split
    return has_same_split and all(map(is_pruning, pruned.children, original.children))


def list_splits(tree):
    """The split of each node in pre-order; ``None`` for a leaf."""
    return [getattr(node, "split", None) for node in iter_preorder(tree.root)]
