"""C4.5's two stages of split selection, for ``propose=`` and ``select=`` of ``pt.grow``."""

from functools import lru_cache
from typing import ClassVar

import numpy as np
from attrs import field, frozen

from .._utils.arrays import Bools, Floats
from .._utils.c45_constants import EPSILON, MANY_LEVELS_FRACTION
from ..builder.hooks import Candidates, Proposals
from .c45_kernels import convert_to_corrected_gains, convert_to_gain_ratios


@frozen
class ByCorrectedGain:
    """Propose each column's highest gain, less a penalty for the choice of a threshold.

    It is the compiled form of ``pt.reference.propose_by_corrected_gain``.

    Attributes:
        min_leaf: The minimum weight of at least two branches.
        min_gap: The values on either side of a threshold must differ by more than this.
        unit: The gain that counts as one bit: 1 for entropy, and 0.5 for Gini.
    """

    min_leaf: float = field(default=2, converter=float)
    min_gap: float = field(default=0, converter=float)
    unit: float = 1
    ignores_empty_branches: ClassVar[bool] = True

    def __call__(self, candidates: Candidates) -> Floats:
        merits = candidates.score / self.unit
        class_count = candidates.table.shape[-1]
        convert_to_corrected_gains(
            merits,
            candidates.starts,
            candidates.sizes.T,
            candidates.lower,
            candidates.upper,
            candidates.weight,
            candidates.missing,
            class_count,
            self.min_leaf,
            self.min_gap,
        )
        return merits


@frozen
class ByRatio:
    """Select the highest gain ratio among the columns whose gain is at least the average.

    It is the compiled form of ``pt.reference.select_by_gain_ratio``.

    Attributes:
        total: The weight of the whole training set.
    """

    total: float

    def __call__(self, proposals: Proposals) -> Floats:
        merits = proposals.score.copy()
        is_averaged = find_averaged_columns(proposals.schema.level_counts, self.total)
        branch_weights = np.empty(proposals.table.shape[2])
        convert_to_gain_ratios(
            merits,
            proposals.table,
            proposals.missing,
            proposals.weight,
            is_averaged,
            branch_weights,
        )
        return merits


@lru_cache(maxsize=1)
def find_averaged_columns(level_counts: tuple[int, ...], training_weight: float) -> Bools:
    """A mask of the columns in the average gain: those without very many levels, or else all."""
    has_few_levels = np.less(level_counts, max(MANY_LEVELS_FRACTION * training_weight - EPSILON, 1))
    return has_few_levels if has_few_levels.any() else ~has_few_levels
