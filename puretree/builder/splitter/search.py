"""The best split of each node of a frontier, by branch and bound.

The first round scores as few candidates as the bounds allow. Whatever it skipped and could still
tie with a node's best is scanned again more finely in the next round, until nothing is left.
"""

from bisect import bisect_left

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import pack
from ..context import BuildContext
from ..frontier import Frontier
from ..records import SPLIT, concatenate_records
from ..workspace import Workspace
from .batches import generate_batches
from .rescans import pack_rescan_settings, prune_scans_by_bound, schedule_rescans
from .scoring import score_batch
from .selection import break_ties_by_order, break_ties_by_seed, update_best_candidates


def find_best_splits(
    context: BuildContext, frontier: Frontier, scans: Array, workspace: Workspace
) -> Array:
    """The SPLIT of each scanned node that has a legal split, not yet decoded."""
    options = context.options
    candidates, best_scores = find_best_candidates(context, frontier, scans, workspace)
    break_ties = break_ties_by_order
    if not isinstance(options.ties, str):
        order = np.lexsort((candidates["split_id"], candidates["column"], candidates["node"]))
        candidates = candidates.take(order)
        break_ties = break_ties_by_seed
    splits = np.empty(len(frontier.nodes), SPLIT)
    count = break_ties(candidates, best_scores, frontier.nodes, options.effective_min_score, splits)
    return splits[:count]


def find_best_candidates(
    context: BuildContext, frontier: Frontier, scans: Array, workspace: Workspace
) -> tuple[Array, Floats]:
    """Candidates that include all those that tie for a node's best score, and those scores."""
    best_scores = np.empty(len(frontier.nodes))
    best_scores.fill(-np.inf)
    chunks = context.threads.split_columns(len(context.features.columns), frontier.sample_count)
    is_first = True
    while len(scans):
        if len(chunks) == 1:
            rescans = _run_round(context, frontier, scans, is_first, best_scores, workspace)
        else:
            rescans = _run_threaded_round(
                context, frontier, scans, is_first, best_scores, workspace, chunks
            )
        if not len(rescans):
            break
        count = prune_scans_by_bound(rescans, best_scores, frontier.nodes)
        scans = rescans[:count].copy()  # the next round overwrites `rescans`
        is_first = False
    candidates = [best.pop_all() for best in workspace.best_candidates[: len(chunks)]]
    return concatenate_records(candidates), best_scores


def _run_round(
    context: BuildContext,
    frontier: Frontier,
    scans: Array,
    is_first: bool,
    best_scores: Floats,
    workspace: Workspace,
    thread: int = 0,
) -> Array:
    """Score ``scans``, update the best scores and candidates, and return the rescans."""
    nodes = frontier.nodes
    min_leaf = context.options.effective_min_leaf
    # Bounds rest on the scores of illegal candidates too. Otherwise those are not evaluated.
    min_evaluated_leaf = 0.0 if min_leaf and context.options.score.quasiconvex else min_leaf
    best = workspace.best_candidates[thread]
    rescans = workspace.rescans[thread]
    for width, group in _group_by_width(context, frontier, scans):
        unscored_scans = group if is_first else group[:0]
        batches = generate_batches(context, frontier, group, workspace, width=width, thread=thread)
        for batch in batches:
            scored = score_batch(context, frontier, batch, min_evaluated_leaf, unscored_scans)
            unscored_scans = group[:0]
            best.count += update_best_candidates(
                batch.ranges,
                batch.split_ids,
                scored.scores,
                scored.weights,
                batch.tables.shape[2],
                min_leaf,
                nodes,
                best_scores,
                best.reserve(batch.size)[best.count :],
            )
            if context.bounds.skips_candidates:
                rescans.count = schedule_rescans(
                    batch.ranges,
                    batch.split_ids,
                    pack(scored),
                    nodes,
                    best_scores,
                    context.compute_once(pack_rescan_settings),
                    rescans.reserve(batch.size),
                    rescans.count,
                )
    return rescans.pop_all()


def _run_threaded_round(
    context: BuildContext,
    frontier: Frontier,
    scans: Array,
    is_first: bool,
    best_scores: Floats,
    workspace: Workspace,
    chunks: list[slice],
) -> Array:
    """Each thread takes a chunk of every node's columns or, after the first round, some scans."""
    thread_scores = np.tile(best_scores, (len(chunks), 1))

    def run_thread(thread: int) -> Array:
        if is_first:
            thread_scans = scans.copy()
            thread_scans["column"] = chunks[thread].start
            thread_scans["column_stop"] = chunks[thread].stop
        else:
            thread_scans = scans[thread :: len(chunks)].copy()
        scores = thread_scores[thread]
        return _run_round(context, frontier, thread_scans, is_first, scores, workspace, thread)

    rescans = context.threads.map(run_thread, range(len(chunks)))
    thread_scores.max(axis=0, out=best_scores)
    return concatenate_records(rescans)


def _group_by_width(
    context: BuildContext, frontier: Frontier, scans: Array
) -> list[tuple[int, Array]]:
    """The scans, grouped by the narrowest table that holds the classes of their node."""
    if not context.compact_widths:
        return [(context.statistics.width, scans)]
    widths = (*context.compact_widths, context.statistics.width)
    class_counts = frontier.nodes["class_count"][scans["node"]].tolist()
    groups = [bisect_left(widths, class_count) for class_count in class_counts]
    cell_count = frontier.sample_count * len(context.features.columns)
    if cell_count < context.tuning.min_grouping_cells or len(set(groups)) < 2:
        return [(widths[max(groups, default=0)], scans)]
    group_of_scan = np.array(groups)
    return [(widths[group], scans.compress(group_of_scan == group)) for group in set(groups)]
