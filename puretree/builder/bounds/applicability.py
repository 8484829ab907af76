"""Which bounds are sound for a criterion and a data set, and likely to pay."""

import math
from functools import cached_property

import numpy as np
from attrs import frozen

from ..._utils.arrays import Floats
from ...criteria.base import (
    Gain,
    Impurity,
    Ratio,
    Score,
    get_function_criterion,
    has_exact_ordering,
)
from ...criteria.declarations import check_absent_classes
from ...data import Dataset
from ..features import MISSING_BIN, Features
from ..options import Options
from ..statistics.interface import Accumulator
from ..tuning import Tuning
from .proxy_score import MAX_TSALLIS_ORDER, MIN_TSALLIS_ORDER, tabulate_proxy_terms


@frozen(eq=False, kw_only=True)
class Bounds:
    """The bounds that one search uses. The default is none."""

    boundary_points: bool = False
    level_order: bool = False
    convex_hull: bool = False
    min_impurity: float | None = None  # of a single row, if the block bound is used
    proxy_terms: Floats | None = None  # if the proxy score is used
    min_branch_size: int = 1  # `min_leaf` in samples, for the hull and the proxy score

    @cached_property
    def skips_candidates(self) -> bool:
        """Whether any bound is used. The proxy score never is without boundary points."""
        has_block_bound = self.min_impurity is not None
        return self.boundary_points or self.level_order or self.convex_hull or has_block_bound


def select_bounds(
    data: Dataset,
    options: Options,
    features: Features,
    accumulator: Accumulator,
    tuning: Tuning,
    *,
    is_unweighted: bool,
) -> Bounds:
    """The bounds that the criterion's declarations allow."""
    class_count = len(data.classes or ())
    has_sorted_columns = features.bins.shape[1] < len(features.columns)
    has_class_runs = class_count > 0 and has_sorted_columns
    if not _is_concave_gain(options.score):
        # The best candidate nearly always adjoins skipped ones, which then take a second round.
        is_large = data.values.size > tuning.min_quasiconvex_cells
        return Bounds(boundary_points=options.score.quasiconvex and has_class_runs and is_large)

    # With classes, any node that has only two of them is planar.
    has_planar_nodes = class_count > 0 or has_exact_ordering(options.score, None)
    has_subsets = options.branching == "subset" and any(data.schema.level_counts)
    convex_hull = has_planar_nodes and has_sorted_columns and is_unweighted
    proxy_terms = None
    if convex_hull and class_count > 2:
        proxy_terms = _tabulate_proxy_terms(len(data), options.score)

    # The block bound serves only the nodes and columns that those two leave.
    filters_every_node = convex_hull and (class_count <= 2 or proxy_terms is not None)
    filters_everything = filters_every_node and not np.count_nonzero(
        features.columns["has_missing"]
    )
    min_impurity = None
    if has_sorted_columns and not filters_everything and len(data) >= tuning.min_block_samples:
        min_impurity = _compute_min_impurity(options.impurity, accumulator)

    min_leaf = min(options.effective_min_leaf, len(data))
    return Bounds(
        boundary_points=has_class_runs,
        level_order=has_planar_nodes and has_subsets,
        convex_hull=convex_hull,
        min_impurity=min_impurity,
        proxy_terms=proxy_terms,
        min_branch_size=max(1, math.ceil(min_leaf)),
    )


def select_max_numeric_bins(data: Dataset, score: Score, tuning: Tuning) -> int:
    """The most values of a binned numeric column, for unweighted rows.

    A histogram is faster than a sorted column, unless the order lets a bound skip thresholds.
    """
    if not _is_concave_gain(score):
        return MISSING_BIN
    if has_exact_ordering(score, None if data.classes is None else len(data.classes)):
        return tuning.max_binned_values_for_hull
    return tuning.max_binned_values_for_bounds


def select_compact_widths(data: Dataset, score: Score, tuning: Tuning) -> tuple[int, ...]:
    """The widths of the narrow tables of class compaction; none if it is not used."""
    class_count = len(data.classes or ())
    if (
        class_count < tuning.min_compaction_classes
        or data.values.size * class_count <= tuning.min_compaction_sums
        or not get_function_criterion(score).declarations.ignores_absent_classes
    ):
        return ()
    check_absent_classes(score, class_count)
    return tuple(2**power for power in range(1, (class_count - 1).bit_length()))


def _is_concave_gain(score: Score) -> bool:
    """Whether this is the gain or the gain ratio of a concave impurity that ignores node size."""
    if not isinstance(score, Gain):
        return False
    return score.impurity.concave and score.impurity.of in ("shares", "moments")


def _compute_min_impurity(impurity: Impurity, accumulator: Accumulator) -> float | None:
    """The lowest impurity of a single row, unless it depends on the node or a row is rejected."""
    sums = None if impurity.centred is not None else accumulator.sum_single_rows()
    if sums is None:
        return None
    impurities = impurity.evaluate_sums(sums)
    return float(impurities.min()) if impurities.max() < np.inf else None


def _tabulate_proxy_terms(row_count: int, score: Score) -> Floats | None:
    order = get_function_criterion(score).declarations.tsallis_order
    if order is None or not MIN_TSALLIS_ORDER <= order <= MAX_TSALLIS_ORDER:
        return None
    return tabulate_proxy_terms(order, row_count, type(score) is Ratio)
