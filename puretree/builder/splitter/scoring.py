"""Calling the criterion on a batch of candidates."""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array, Bools, Floats
from ..._utils.jit import inlined, kernel
from ...criteria.base import Ratio, make_infinite_gain_error
from ...splits import assign_branches
from ..context import BuildContext
from ..frontier import Frontier, get_node_samples
from ..records import add_headroom
from ..tuning import Tuning
from .batches import Batch
from .decoding import create_split
from .gains import compute_gains, gather_cases


class ScoredBatch(NamedTuple):
    """The last two are flat [candidate, branch], and may be longer than the batch."""

    scores: Floats
    weights: Floats
    impurities: Floats  # empty unless `BuildContext.scores_by_impurity`


def score_batch(
    context: BuildContext, frontier: Frontier, batch: Batch, min_leaf: float, unscored_scans: Array
) -> ScoredBatch:
    """Score the candidates. One that ``min_leaf`` forbids gets ``-inf`` without being evaluated.

    A gain needs the impurity of its node. The nodes of ``unscored_scans`` get theirs in the same
    call of the criterion, so pass all scans of a frontier with its first batch, and none later.
    """
    if context.scores_by_impurity:
        return _score_by_impurity(context, frontier, batch, min_leaf, unscored_scans)
    tables = batch.tables[:, : batch.size].transpose(1, 2, 0)
    weights = context.statistics.compute_weight(tables).ravel()
    legal: Array | slice = slice(None)
    if min_leaf:
        legal = _find_legal(weights, batch.size, tables.shape[1], min_leaf).nonzero()[0]
    scores = np.full(batch.size, -np.inf)
    if context.options.impurity.of == "targets":
        scores[legal] = _score_by_rows(context, frontier, batch, legal)
    else:
        scores[legal] = _score_by_tables(context, batch, legal)
    return ScoredBatch(scores, weights, np.empty(0))


def _score_by_impurity(
    context: BuildContext, frontier: Frontier, batch: Batch, min_leaf: float, unscored_scans: Array
) -> ScoredBatch:
    width, _, branch_count = batch.tables.shape
    parent_ranges = batch.ranges if context.has_fractional_instances else batch.ranges[:0]
    if batch.size * branch_count * width <= add_headroom(context.tuning.batch_sums):
        weights, impurities = _evaluate_impurities(
            context, frontier, batch, 0, batch.size, parent_ranges, unscored_scans, min_leaf
        )
    else:  # one very long column, which is evaluated in chunks that stay in the cache
        chunk_size = _compute_chunk_size(context.tuning, width * branch_count)
        chunks = []
        for start in range(0, batch.size, chunk_size):
            stop = min(start + chunk_size, batch.size)
            parents = slice(None if stop == batch.size else 0)  # they follow the last chunk
            ranges = parent_ranges[parents]
            scans = unscored_scans[parents]
            chunks.append(
                _evaluate_impurities(context, frontier, batch, start, stop, ranges, scans, min_leaf)
            )
        weights, impurities = map(np.concatenate, zip(*chunks, strict=True))

    scores = np.empty(batch.size)
    are_gains_defined = compute_gains(
        batch.ranges,
        unscored_scans,
        frontier.nodes,
        context.min_scale,
        branch_count,
        weights,
        impurities,
        type(context.options.score) is Ratio,
        scores,
    )
    if not are_gains_defined:
        raise make_infinite_gain_error(context.options.impurity)
    return ScoredBatch(scores, weights, impurities)


def _evaluate_impurities(
    context: BuildContext,
    frontier: Frontier,
    batch: Batch,
    start: int,
    stop: int,
    parent_ranges: Array,
    unscored_scans: Array,
    min_leaf: float,
) -> tuple[Floats, Floats]:
    """The weight and the impurity of each of the cases that ``gather_cases`` lists."""
    function = context.impurity_function
    width, _, branch_count = batch.tables.shape
    branch_total = (stop - start) * branch_count
    case_count = branch_total + len(parent_ranges) + len(unscored_scans)
    is_centred = context.options.impurity.centred is not None

    def create_cases(*, normalize: bool) -> tuple[Floats, Floats]:
        # The array is new each time, since the criterion may write to it.
        weights = np.empty(case_count)
        cases = np.empty((width + is_centred, case_count))
        gather_cases(
            frontier.accumulator,
            batch.tables.reshape(width, -1),
            start * branch_count,
            branch_count,
            parent_ranges,
            batch.known_sums,
            unscored_scans,
            frontier.sums,
            normalize,
            weights,
            cases,
        )
        if is_centred:  # the centre is the mean of the node that is being split
            lengths = np.diff(batch.ranges["stop"].clip(start, stop), prepend=start)
            branch_nodes = batch.ranges["node"].repeat(lengths * branch_count)
            node_indices = np.concatenate(
                [branch_nodes, parent_ranges["node"], unscored_scans["node"]]
            )
            cases[width] = frontier.nodes["target_mean"][node_indices]
        return weights, cases

    if not min_leaf:
        weights, cases = create_cases(normalize=function.input_kind == "shares")
        impurities = function.evaluate_batch(cases.T)
        if impurities is None:
            impurities = function.evaluate_singly(create_cases(normalize=False)[1].T)
        return weights, impurities

    weights, cases = create_cases(normalize=False)
    is_needed = weights >= 2 * min_leaf  # for a parent
    is_legal = _find_legal(weights, stop - start, branch_count, min_leaf)
    is_needed[:branch_total] = is_legal.repeat(branch_count)
    impurities = np.full(case_count, np.inf)
    if is_needed.any():
        impurities[is_needed] = function.evaluate(cases.compress(is_needed, axis=1).T)
    return weights, impurities


def _score_by_tables(context: BuildContext, batch: Batch, legal: Array | slice) -> Floats:
    """For a criterion that is a function of the whole table."""
    width, _, branch_count = batch.tables.shape
    tables = batch.tables[:, : batch.size][:, legal].transpose(1, 2, 0)
    missing_weights = None
    if context.has_fractional_instances:
        missing_weights = batch.repeat_for_candidates(batch.ranges["missing_weight"])[legal]
    scores = np.empty(len(tables))
    chunk_size = _compute_chunk_size(context.tuning, width * branch_count)
    for start in range(0, len(tables), chunk_size):
        chunk = slice(start, start + chunk_size)
        missing = None if missing_weights is None else missing_weights[chunk]
        chunk_tables = np.asfortranarray(tables[chunk])
        scores[chunk] = context.options.score.evaluate_tables(chunk_tables, missing)
    return scores


def _score_by_rows(
    context: BuildContext, frontier: Frontier, batch: Batch, legal: Array | slice
) -> list[float]:
    """For an impurity that is a function of a node's targets: one candidate at a time."""
    data = context.data
    scores = []
    for node, column, split_id in zip(
        batch.repeat_for_candidates(batch.ranges["node"])[legal].tolist(),
        batch.repeat_for_candidates(batch.ranges["column"])[legal].tolist(),
        batch.split_ids[: batch.size][legal].tolist(),
        strict=True,
    ):
        rows, targets, weights = get_node_samples(context, frontier, node)
        split = create_split(context, frontier, node, column, split_id)
        branches = assign_branches(split, data.schema.columns[column], data.values[rows, column])
        score = context.options.score.evaluate_rows(targets, weights, branches, context.statistics)
        scores.append(score)
    return scores


def _compute_chunk_size(tuning: Tuning, sums_per_candidate: int) -> int:
    """How many candidates to evaluate at a time. Wide tables may exceed a batch up to 16 times."""
    usual_size = tuning.batch_sums // sums_per_candidate
    max_size = 16 * tuning.batch_sums // sums_per_candidate
    return max(1, usual_size, min(tuning.min_batch_size, max_size))


def _find_legal(weights: Floats, size: int, branch_count: int, min_leaf: float) -> Bools:
    is_legal = np.empty(size, np.bool_)
    _mark_legal(weights, branch_count, min_leaf, is_legal)
    return is_legal


@kernel
def _mark_legal(weights: Floats, branch_count: int, min_leaf: float, is_legal: Bools) -> None:
    for candidate in range(len(is_legal)):
        is_legal[candidate] = satisfies_min_leaf(weights, candidate, branch_count, min_leaf)


@inlined
def satisfies_min_leaf(weights: Floats, candidate: int, branch_count: int, min_leaf: float) -> bool:
    """Whether at least two of the candidate's branches weigh ``min_leaf``."""
    count = 0
    for branch in range(candidate * branch_count, (candidate + 1) * branch_count):
        count += weights[branch] >= min_leaf
    return count >= 2
