"""The training rows as samples for subtree raising. ``pruning_state`` defines the terms."""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Bools, Floats, Ints
from .._utils.jit import inlined, kernel, unsigned
from .._utils.numerics import HASH_MULTIPLIER, are_integers
from ..data import Dataset
from ..prediction.routing import FeatureMatrix, make_feature_matrix
from ..splits import ALL_BRANCHES
from ..storage.arrays import MULTIWAY, SUBSET
from ..tree import Tree, get_checked_arrays
from .encoding import encode_for_tree

SAMPLE = np.dtype([("row", "i8"), ("weight", "f8")])


class TrainingSamples(NamedTuple):
    features: Floats  # [row, column]
    targets: Ints  # [row]
    samples: Array  # SAMPLE: the intact ones, then the fractional ones
    intact_count: int


def prepare_samples(tree: Tree, data: Dataset | None) -> TrainingSamples:
    """A sample for each row of ``data``, or none.

    Where sums of weights may round, samples are sorted by a hash of their contents, so that the
    result does not depend on row order.
    """
    if data is None:
        return TrainingSamples(np.empty((0, 0)), np.empty(0, np.int64), np.empty(0, SAMPLE), 0)
    arrays = get_checked_arrays(tree)
    features, targets = encode_for_tree(tree, data)
    matrix = make_feature_matrix(features)
    split_columns = np.flatnonzero(np.bincount(arrays.column[arrays.is_fork]))

    def sort_by_hash(rows: Ints) -> Ints:
        hashes = np.empty(len(rows), np.uint64)
        _hash_rows(rows, split_columns, matrix, targets, data.weights, hashes)
        return rows[hashes.argsort()]

    is_fractional = _find_fractional_rows(tree, features)
    intact_rows = np.flatnonzero(~is_fractional)
    if not are_integers(data.weights):
        intact_rows = sort_by_hash(intact_rows)
    rows = np.concatenate((intact_rows, sort_by_hash(np.flatnonzero(is_fractional))))
    samples = np.empty(len(rows), SAMPLE)
    samples["row"] = rows
    samples["weight"] = data.weights[rows]
    return TrainingSamples(features, targets, samples, len(intact_rows))


def _find_fractional_rows(tree: Tree, features: Floats) -> Bools:
    """The rows that some fork of the tree might divide, wherever raising moves that fork."""
    arrays = tree.arrays
    divides_missing = arrays.is_fork & (arrays.missing_branch == ALL_BRANCHES)
    # A level that a split does not name counts as missing.
    is_incomplete = arrays.level_count < np.array(tree.schema.level_counts)[arrays.column]
    may_omit_levels = (arrays.split_kind == SUBSET) | (
        (arrays.split_kind == MULTIWAY) & is_incomplete
    )
    if (divides_missing & may_omit_levels).any():
        return np.ones(len(features), dtype=bool)
    is_fractional = np.zeros(len(features), dtype=bool)
    for column in set(arrays.column[divides_missing].tolist()):
        is_fractional |= np.isnan(features[:, column])
    return is_fractional


@kernel
def _hash_rows(
    rows: Ints,
    columns: Ints,
    features: FeatureMatrix,
    targets: Ints,
    weights: Floats,
    hashes: Array,
) -> None:
    """Write 64 bits that depend on each row's class, weight and values in ``columns``."""
    for index in range(len(rows)):
        hashes[index] = _update_hash(_update_hash(0, targets[rows[index]]), weights[rows[index]])
    for column in columns:
        for index in range(len(rows)):
            cell = rows[index] * features.row_stride + column * features.column_stride
            hashes[index] = _update_hash(hashes[index], features.cells[cell])


@inlined
def _update_hash(previous_hash: int, value: float) -> int:
    bits = unsigned(previous_hash) ^ unsigned(np.float64(value).view(np.uint64))
    for _ in range(2):
        bits = (bits ^ bits >> unsigned(32)) * unsigned(HASH_MULTIPLIER)
    return bits
