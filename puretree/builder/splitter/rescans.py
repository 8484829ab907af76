"""Applying the bounds to a scored batch: whatever they do not rule out is scanned again.

A rejected candidate, with a score of ``-inf``, bounds nothing.
"""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import Packed, inlined, kernel, pack
from ...criteria.base import Ratio
from ..bounds.block_bound import compute_block_bound
from ..bounds.boundary_points import compute_run_bound
from ..bounds.convex_hull import compute_hull_contraction
from ..context import BuildContext
from ..records import (
    ALL_CANDIDATES,
    BLOCK_ENDS,
    BOUNDARY_POINTS,
    CONVEX_HULL,
    ORDERED_LEVELS,
    PROXY_SCORE,
)
from .scoring import ScoredBatch, satisfies_min_leaf
from .selection import compute_cutoff
from .split_id import PRESENCE_INDEX, decode_split_id

_BOUND_TOLERANCES = 2  # a bound has rounding error of its own, so it must fall short by more


class RescanSettings(NamedTuple):
    column_count: int
    min_leaf: float
    is_ratio: bool
    is_convex: bool  # along a run of one class; otherwise the score is only quasi-convex
    min_impurity: float  # for the block bound
    finest_strategy: int  # for a block that is too small to divide
    block_shrink_factor: int
    min_block_size: int
    merge_fraction: float


def pack_rescan_settings(context: BuildContext) -> Packed[RescanSettings]:
    bounds = context.bounds
    tuning = context.tuning
    is_ratio = type(context.options.score) is Ratio
    settings = RescanSettings(
        column_count=len(context.features.columns),
        min_leaf=context.options.effective_min_leaf,
        is_ratio=is_ratio,
        is_convex=context.scores_by_impurity and not is_ratio,
        min_impurity=bounds.min_impurity or 0.0,
        finest_strategy=BOUNDARY_POINTS if bounds.boundary_points else ALL_CANDIDATES,
        block_shrink_factor=tuning.block_shrink_factor,
        min_block_size=tuning.min_block_size,
        merge_fraction=tuning.rescan_merge_fraction,
    )
    return pack(settings)


@kernel
def schedule_rescans(
    ranges: Array,
    split_ids: Array,
    packed_scored: Packed[ScoredBatch],
    nodes: Array,
    best_scores: Floats,
    packed_settings: Packed[RescanSettings],
    rescans: Array,
    count: int,
) -> int:
    """Append to the first ``count`` of ``rescans``, and return the new count."""
    scored = ScoredBatch(*packed_scored)
    settings = RescanSettings(*packed_settings)
    has_any_rejection = _has_rejection(scored.scores)
    for candidate_range in ranges:
        strategy = candidate_range.strategy
        if strategy == ALL_CANDIDATES:
            continue
        node = nodes[candidate_range.node]
        size = node.stop - node.start
        best_score = best_scores[candidate_range.node]
        cutoff = compute_cutoff(best_score, node, _BOUND_TOLERANCES)
        scores = scored.scores[candidate_range.start : candidate_range.stop]
        has_rejection = has_any_rejection and _has_rejection(scores)
        if strategy in (CONVEX_HULL, PROXY_SCORE):
            # When the best score is about 0, the points inside the hull may tie with it.
            is_hull_flat = compute_hull_contraction(size) * best_score >= cutoff
            if has_rejection or (strategy == CONVEX_HULL and is_hull_flat):
                count = _rescan_node(candidate_range, size, settings.column_count, rescans, count)
        elif strategy == ORDERED_LEVELS:
            bound = np.inf if has_rejection else max(candidate_range.max_score, 0.0)
            is_final = not has_rejection and _is_order_final(
                candidate_range, scored, cutoff, settings
            )
            if bound >= cutoff and not is_final:
                _write_rescan(candidate_range, 0, size, ALL_CANDIDATES, 0, bound, rescans[count])
                count += 1
        elif strategy == BLOCK_ENDS or has_rejection or candidate_range.max_score >= cutoff:
            count = _rescan_gaps(
                candidate_range, split_ids, scored, node, cutoff, settings, rescans, count
            )
    return count


@kernel
def prune_scans_by_bound(scans: Array, best_scores: Floats, nodes: Array) -> int:
    """Move to the front the scans that may still tie with their node's best; return how many."""
    count = 0
    for scan in scans:
        cutoff = compute_cutoff(best_scores[scan.node], nodes[scan.node], _BOUND_TOLERANCES)
        if scan.upper_bound >= cutoff:
            scans[count] = scan
            count += 1
    return count


@inlined
def _rescan_node(
    candidate_range: np.record, size: int, column_count: int, rescans: Array, count: int
) -> int:
    """Scan every candidate of every column of the node, instead of its latest rescans."""
    while count and rescans[count - 1].node == candidate_range.node:
        count -= 1
    scan = rescans[count]
    _write_rescan(candidate_range, 0, size, ALL_CANDIDATES, 0, np.inf, scan)
    scan.column = 0
    scan.column_stop = column_count
    return count + 1


@inlined
def _is_order_final(
    candidate_range: np.record, scored: ScoredBatch, cutoff: float, settings: RescanSettings
) -> bool:
    """Whether a rescan would find the same prefixes.

    Few levels are rescanned for the other subsets, which may tie. Many levels have no others,
    unless ``min_leaf`` forbids a best prefix, so that the local search may find a better order.
    """
    if not candidate_range.has_many_levels:
        return False
    for index in range(candidate_range.start, candidate_range.stop):
        is_legal = satisfies_min_leaf(scored.weights, index, 2, settings.min_leaf)
        if scored.scores[index] >= cutoff and not is_legal:
            return False
    return True


@inlined
def _rescan_gaps(
    candidate_range: np.record,
    split_ids: Array,
    scored: ScoredBatch,
    node: np.record,
    cutoff: float,
    settings: RescanSettings,
    rescans: Array,
    count: int,
) -> int:
    """Rescan each gap between two scored thresholds whose bound reaches the cutoff."""
    has_blocks = candidate_range.strategy == BLOCK_ENDS
    block_size = candidate_range.block_size // settings.block_shrink_factor
    strategy = ALL_CANDIDATES
    if has_blocks:
        strategy = BLOCK_ENDS if block_size >= settings.min_block_size else settings.finest_strategy
    max_merge_distance = settings.merge_fraction * (node.stop - node.start)

    first_count = count
    for index in range(candidate_range.start + 1, candidate_range.stop):
        first, _ = decode_split_id(split_ids[index - 1])
        last, _ = decode_split_id(split_ids[index])
        is_empty = last - first == 1 or (has_blocks and last - first > candidate_range.block_size)
        if is_empty or last == PRESENCE_INDEX:
            continue
        bound = _compute_gap_bound(candidate_range, index, scored, node, settings)
        if bound < cutoff:
            continue
        if count > first_count and first - rescans[count - 1].last_position <= max_merge_distance:
            previous = rescans[count - 1]  # one pass over the node's samples serves both
            previous.last_position = last
            previous.upper_bound = max(previous.upper_bound, bound)
        else:
            _write_rescan(candidate_range, first, last, strategy, block_size, bound, rescans[count])
            count += 1
    return count


@inlined
def _compute_gap_bound(
    candidate_range: np.record,
    index: int,
    scored: ScoredBatch,
    node: np.record,
    settings: RescanSettings,
) -> float:
    """An upper bound on the scores between the candidates ``index - 1`` and ``index``."""
    first_score = scored.scores[index - 1]
    last_score = scored.scores[index]
    if min(first_score, last_score) == -np.inf:
        return np.inf
    if candidate_range.strategy == BOUNDARY_POINTS:
        min_step = node.min_weight / node.weight if settings.is_convex else 0.0
        return compute_run_bound(first_score, last_score, min_step)
    branches = slice(2 * index - 2, 2 * index + 2)
    return compute_block_bound(
        first_score,
        scored.weights[branches],
        scored.impurities[branches],
        candidate_range.missing_weight,
        node.weight,
        settings.min_impurity,
        settings.is_ratio,
    )


@inlined
def _has_rejection(scores: Floats) -> bool:
    has_rejection = False
    for index in range(len(scores)):
        has_rejection |= scores[index] == -np.inf
    return has_rejection


@inlined
def _write_rescan(
    candidate_range: np.record,
    first_position: int,
    last_position: int,
    strategy: int,
    block_size: int,
    upper_bound: float,
    scan: np.record,
) -> None:
    """A scan of the column of ``candidate_range``."""
    scan.node = candidate_range.node
    scan.column = candidate_range.column
    scan.column_stop = candidate_range.column + 1
    scan.first_position = first_position
    scan.last_position = last_position
    scan.strategy = strategy
    scan.block_size = block_size
    scan.next_subset = 0
    scan.upper_bound = upper_bound
    scan.is_first_round = False
    scan.has_searched_order = False
