"""Which scores are tied, and which of the tied candidates is chosen. Both builders use this.

Scores tie if they differ by no more than rounding error could make them. That error depends on
the *scale* of the node: the size of the largest term that its scores are computed from.
"""

from typing import Any, Literal, TypeAlias

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.numerics import TOLERANCE
from ..criteria.base import Gain, Impurity, Score
from ..criteria.statistics import NodeStatistics

Ties: TypeAlias = Literal["first", "last"] | int

# A node takes its tied candidate number `seed % count`.
FIRST_SEED = 0
LAST_SEED = -1

_UINT64_MASK = 2**64 - 1
_MAX_FLOAT = float(np.finfo(np.float64).max)
_MAX_SCALE_RATIO = 1e6  # of the scale to the impurity
_MIN_SCALE_DIVISOR = 1000  # the impurity of equal classes, over the minimum scale
_MAX_CANCELLED_RATIO = 1e-6  # of the score of a useless split to that of a moderate one


def compute_tolerance(best: Any, scale: Any) -> Any:
    """How far below the best a score may be and still tie with it."""
    return TOLERANCE * np.maximum(np.abs(best), scale)


def compute_node_scale(
    score: Score, targets: Array, weights: Floats, statistics: NodeStatistics
) -> float:
    """The scale of the node that has these rows."""
    sums = statistics.sum_rows(targets, weights)
    if not isinstance(score, Gain):
        return float(compute_table_score_scales(score, sums[None])[0])
    centre = None if score.impurity.centred is None else sums[1]
    impurity = score.impurity.evaluate_rows(targets, weights, statistics, centre)
    return float(compute_gain_scale(impurity, compute_min_scale(score.impurity, len(sums))))


def compute_gain_scale(impurity: Any, min_scale: float) -> Any:
    """The scale under a gain: the node's impurity, raised towards ``min_scale`` if it is small."""
    # An infinite impurity is no term of any score, so it counts as 0.
    magnitude = np.minimum(np.abs(impurity), _MAX_FLOAT * (impurity < np.inf))
    return np.maximum(magnitude, np.minimum(magnitude * _MAX_SCALE_RATIO, min_scale))


def compute_min_scale(impurity: Impurity, class_count: int) -> float:
    """The scale at which the tolerance covers the rounding of a class probability near 1."""
    if impurity.of != "shares":
        return 0.0
    uniform = abs(float(impurity.evaluate_sums(np.ones(class_count))))
    return uniform / _MIN_SCALE_DIVISOR if uniform < np.inf else 0.0


def compute_table_score_scales(score: Score, counts: Floats) -> Floats:
    """The scale of each of ``counts[node, class]``, under a score of whole tables.

    The terms of such a score are hidden, so the score of a moderate split stands in for them. That
    is right only for a score that cancels to 0 on a useless split. Others, such as a p-value, keep
    their relative precision and get a scale of 0.
    """
    # Both splits have the node's counts once in one branch and twice in the other. The moderate
    # one has that the other way round for the majority class.
    multiples = np.array([[[1.0], [2.0]], [[2.0], [1.0]]])  # [split, branch, 1]
    is_majority = np.arange(counts.shape[-1]) == counts.argmax(axis=-1)[:, None, None]
    tables = counts[:, None] * np.where(is_majority, multiples[:, None], multiples[0])
    scores = score.evaluate_tables(tables.reshape(-1, *tables.shape[2:]))
    useless, moderate = np.abs(scores).reshape(2, -1)
    cancels = (useless <= _MAX_CANCELLED_RATIO * moderate) & (moderate < np.inf)
    return np.where(cancels, moderate, 0.0)


def derive_root_seed(ties: Ties) -> int:
    """The tie-break seed of the root."""
    if isinstance(ties, str):
        return FIRST_SEED if ties == "first" else LAST_SEED
    return int(_mix_bits(int(ties) & _UINT64_MASK))


def derive_child_seed(ties: Ties, parent_seed: Any, branch: Any) -> Any:
    """The tie-break seed of a child, which so depends only on ``ties`` and the child's address.

    ``parent_seed`` and ``branch`` are both Python integers, or both arrays of uint64.
    """
    return parent_seed if isinstance(ties, str) else _mix_bits(parent_seed ^ (branch + 1))


def _mix_bits(bits: Any) -> Any:
    """One step of the SplitMix64 generator, cut to 63 bits so that it fits a signed integer."""
    bits = (bits + 0x9E3779B97F4A7C15) & _UINT64_MASK
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _UINT64_MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _UINT64_MASK
    return (bits ^ (bits >> 31)) >> 1
