"""Keeping the candidates that tie for each node's best score, and breaking the ties."""

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import inlined, kernel, unsigned
from ..tie_breaking import LAST_SEED, compute_tolerance
from .scoring import satisfies_min_leaf

_compute_tolerance = inlined(compute_tolerance)


@inlined
def compute_cutoff(best_score: float, node: np.record, tolerance_count: int) -> float:
    """The lowest score within so many tolerances of the best. Those within one tie with it."""
    if best_score == -np.inf:
        return best_score
    cutoff: float = best_score - tolerance_count * _compute_tolerance(best_score, node.score_scale)
    return cutoff


@kernel
def update_best_candidates(
    ranges: Array,
    split_ids: Array,
    scores: Floats,
    weights: Floats,
    branch_count: int,
    min_leaf: float,
    nodes: Array,
    best_scores: Floats,
    best_candidates: Array,
) -> int:
    """Raise ``best_scores``, write the candidates that tie with them, and return their number.

    A later batch may raise a best score again, so not all of these tie in the end.
    """
    for candidate_range in ranges:
        max_score = -np.inf
        for index in range(unsigned(candidate_range.start), unsigned(candidate_range.stop)):
            max_score = max(max_score, scores[index])
        candidate_range.max_score = max_score
        best_score = best_scores[candidate_range.node]
        if not min_leaf:
            best_score = max(best_score, max_score)
        elif max_score > best_score:
            for index in range(candidate_range.start, candidate_range.stop):
                is_better = scores[index] > best_score
                if is_better and satisfies_min_leaf(weights, index, branch_count, min_leaf):
                    best_score = scores[index]
        best_scores[candidate_range.node] = best_score

    count = 0
    for candidate_range in ranges:
        cutoff = compute_cutoff(best_scores[candidate_range.node], nodes[candidate_range.node], 1)
        if candidate_range.max_score < cutoff:
            continue
        for index in range(candidate_range.start, candidate_range.stop):
            is_tied = scores[index] >= cutoff and scores[index] > -np.inf
            if is_tied and satisfies_min_leaf(weights, index, branch_count, min_leaf):
                candidate = best_candidates[count]
                candidate.node = candidate_range.node
                candidate.column = candidate_range.column
                candidate.split_id = split_ids[index]
                candidate.score = scores[index]
                count += 1
    return count


# Both kernels below write the SPLIT of each node whose best score is above `min_score`, and return
# their number. A candidate may be listed more than once, if it was scanned again.


@kernel
def break_ties_by_order(
    candidates: Array, best_scores: Floats, nodes: Array, min_score: float, splits: Array
) -> int:
    """Choose each node's first or last tied candidate. ``splits`` has a record for each node."""
    for split in splits:
        split.score = -np.inf  # no candidate yet
    for candidate in candidates:
        node = nodes[candidate.node]
        if not _is_selectable(candidate, best_scores, node, min_score):
            continue
        split = splits[candidate.node]
        key = candidate.column, candidate.split_id
        chosen_key = split.column, split.split_id
        if split.score == -np.inf:
            _copy_candidate(candidate, False, split)
        elif key != chosen_key:
            split.is_tied = True
            if (key > chosen_key) == (node.tie_break_seed == LAST_SEED):
                _copy_candidate(candidate, True, split)
    count = 0
    for split in splits:
        if split.score > -np.inf:
            splits[count] = split
            count += 1
    return count


@kernel
def break_ties_by_seed(
    candidates: Array, best_scores: Floats, nodes: Array, min_score: float, splits: Array
) -> int:
    """Choose each node's tied candidate number ``seed % count``. Sort ``candidates`` first."""
    tied_count = 0  # move the distinct tied candidates to the front
    for candidate in candidates:
        previous = candidates[tied_count - 1]
        is_repeat = tied_count > 0 and _is_same_candidate(candidate, previous)
        node = nodes[candidate.node]
        if not is_repeat and _is_selectable(candidate, best_scores, node, min_score):
            candidates[tied_count] = candidate
            tied_count += 1
    count = 0
    start = 0
    while start < tied_count:
        node_index = candidates[start].node
        stop = start + 1
        while stop < tied_count and candidates[stop].node == node_index:
            stop += 1
        chosen = start + nodes[node_index].tie_break_seed % (stop - start)
        _copy_candidate(candidates[chosen], stop - start > 1, splits[count])
        count += 1
        start = stop
    return count


@inlined
def _is_selectable(
    candidate: np.record, best_scores: Floats, node: np.record, min_score: float
) -> bool:
    cutoff = compute_cutoff(best_scores[candidate.node], node, 1)
    return candidate.score >= cutoff and cutoff > min_score


@inlined
def _is_same_candidate(first: np.record, second: np.record) -> bool:
    is_same: bool = first.node == second.node and first.column == second.column
    return is_same and first.split_id == second.split_id


@inlined
def _copy_candidate(candidate: np.record, is_tied: bool, split: np.record) -> None:
    split.node = candidate.node
    split.column = candidate.column
    split.split_id = candidate.split_id
    split.score = candidate.score
    split.is_tied = is_tied
