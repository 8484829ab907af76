"""The splits of a scikit-learn ``Tree``, as splits that route every row in the same way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from .._utils.extras import import_optional
from ..schema import Column, Label
from ..splits import Split, Subset, Threshold

_HASHED_SPLIT_KIND = 2  # a random categorical split, which stores a seed in place of a bitset
_BITS_PER_WORD = 32


def convert_splits(sklearn_tree: Any, columns: Sequence[Column]) -> dict[int, Split]:
    """The split of each fork, by node index. ``columns`` are those that the tree was fitted on."""
    features = sklearn_tree.feature.tolist()
    thresholds = _convert_thresholds(sklearn_tree.threshold).tolist()
    missing_branches = np.where(sklearn_tree.missing_go_to_left, 0, 1).tolist()
    splits: dict[int, Split] = {}
    for index in np.flatnonzero(sklearn_tree.children_left >= 0).tolist():
        column = columns[features[index]]
        if column.levels is None:
            splits[index] = Threshold(column.name, thresholds[index], missing_branches[index])
        else:
            groups = _decode_level_groups(sklearn_tree, index, column.levels)
            splits[index] = Subset(column.name, groups, missing_branches[index])
    return splits


def _convert_thresholds(thresholds: Floats) -> Floats:
    """For each threshold, the largest float64 that does not exceed it once rounded to float32."""
    nearest = thresholds.astype(np.float32)
    floor = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    midpoint = (floor.astype(np.float64) + np.nextafter(floor, np.float32(np.inf))) / 2
    rounds_down = midpoint.astype(np.float32) == floor
    return np.where(rounds_down, midpoint, np.nextafter(midpoint, -np.inf))


def _decode_level_groups(
    sklearn_tree: Any, node_index: int, levels: tuple[Label, ...]
) -> tuple[tuple[Label, ...], tuple[Label, ...]]:
    words = sklearn_tree._left_cat_bitset[node_index].tolist()
    codes = range(len(levels))
    if sklearn_tree.split_kind[node_index] == _HASHED_SPLIT_KIND:
        compute_hash = import_optional("sklearn.tree._utils")._py_mix_uint32
        left_bits = [compute_hash(words[0] ^ code) & 1 for code in codes]
    else:
        left_bits = [
            (words[code // _BITS_PER_WORD] >> (code % _BITS_PER_WORD)) & 1 for code in codes
        ]
    return (
        tuple(level for level, bit in zip(levels, left_bits, strict=True) if bit),
        tuple(level for level, bit in zip(levels, left_bits, strict=True) if not bit),
    )
