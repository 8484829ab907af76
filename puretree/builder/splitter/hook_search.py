"""Choosing splits through the user's ``propose`` and ``select``. No bound is used."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..._utils.arrays import Array, Bools, Floats, Ints
from ..._utils.jit import inlined, kernel
from ...errors import Argument, InputError, format_value
from ..context import BuildContext
from ..frontier import Frontier
from ..hooks import Proposals, Propose, Select
from ..records import SPLIT
from ..tie_breaking import FIRST_SEED
from ..workspace import Workspace
from .legal_candidates import CandidateArrays, generate_legal_candidates
from .selection import compute_cutoff


class _ProposalArrays(NamedTuple):
    """The best candidate of each ``[node, column]`` so far."""

    merit: Floats
    table: Floats  # [node, column, branch, sum]
    missing: Floats
    legal_count: Ints
    split_id: Ints
    is_tied: Bools


def find_splits_by_hooks(
    context: BuildContext,
    frontier: Frontier,
    scans: Array,
    workspace: Workspace,
    *,
    propose: Propose | None,
    select: Select | None,
) -> Array:
    """The SPLIT of each scanned node that the hooks accept a split for, not yet decoded."""
    nodes = frontier.nodes
    is_multiway = context.options.branching == "multiway"
    max_branches = max(2, context.max_level_count) if is_multiway else 2
    table_shape = len(context.features.columns), max_branches, context.statistics.width
    sums_per_node = table_shape[0] * table_shape[1] * table_shape[2]
    chunk_size = max(1, context.tuning.max_proposal_sums // sums_per_node)
    splits = np.empty(len(scans), SPLIT)
    count = 0
    for start in range(0, len(scans), chunk_size):
        chunk = scans[start : start + chunk_size]
        node_indices = chunk["node"].copy()
        best = _allocate_proposals((len(chunk), *table_shape))
        allow_padding = propose is None or getattr(propose, "ignores_empty_branches", False)
        for arrays in generate_legal_candidates(context, frontier, chunk, workspace, allow_padding):
            merits = arrays.score
            if propose is not None:
                candidates = arrays.create_candidates(frontier.depth, context.data.schema)
                merits = _validate_merits("propose", propose(candidates), merits.shape)
            _update_proposals(merits, arrays, node_indices, nodes, best)

        merits = best.merit
        if select is not None:
            has_no_proposal = merits == -np.inf
            proposals = Proposals(
                score=merits,
                table=best.table,
                count=best.legal_count,
                missing=best.missing,
                weight=nodes["weight"].take(node_indices)[:, None],
                depth=frontier.depth,
                schema=context.data.schema,
            )
            merits = _validate_merits("select", select(proposals), merits.shape, has_no_proposal)
        min_score = context.options.effective_min_score
        count += _select_proposals(merits, best, node_indices, nodes, min_score, splits[count:])
    return splits[:count]


def _allocate_proposals(table_shape: tuple[int, ...]) -> _ProposalArrays:
    shape = table_shape[:2]
    return _ProposalArrays(
        merit=np.full(shape, -np.inf),
        table=np.zeros(table_shape),
        missing=np.zeros(shape),
        legal_count=np.zeros(shape, np.int64),
        split_id=np.zeros(shape, np.int64),
        is_tied=np.zeros(shape, np.bool_),
    )


def _validate_merits(
    hook_name: str, result: ArrayLike, shape: tuple[int, ...], is_ignored: Bools | None = None
) -> Floats:
    merits = np.empty(shape)
    try:
        merits[...] = result
    except (TypeError, ValueError) as error:
        problem = Argument(hook_name), f" returned {format_value(result)}."
        raise InputError(problem, f"Return merits in the shape of .score, {shape}.") from error
    if is_ignored is not None:
        merits[is_ignored] = -np.inf
    if not merits.item(merits.argmax()) < np.inf:  # argmax finds any NaN
        problem = Argument(hook_name), " returned a merit of NaN or inf."
        raise InputError(problem, "Return finite merits, or -inf to reject a candidate.")
    return merits


@kernel
def _update_proposals(
    merits: Floats,
    candidates: CandidateArrays,
    node_indices: Ints,
    nodes: Array,
    best: _ProposalArrays,
) -> None:
    """Make the best candidate of each group the proposal of its node and column."""
    row = 0
    for group in range(len(candidates.starts) - 1):
        start = candidates.starts[group]
        stop = candidates.starts[group + 1]
        node = nodes[candidates.node[start]]
        column = candidates.column[start]
        while node_indices[row] != candidates.node[start]:  # both ascend
            row += 1
        best.legal_count[row, column] += stop - start
        best.missing[row, column] = candidates.missing[start]
        chosen, max_merit, tie_count = _break_tie(merits[start:stop], node)
        if tie_count == 0:
            continue
        # A multiway column has a second group, of present against missing, which is later in the
        # order of ties.
        tolerance = max_merit - compute_cutoff(max_merit, node, 1)
        margin = tolerance if node.tie_break_seed == FIRST_SEED else -tolerance
        if max_merit < best.merit[row, column] + margin:
            continue
        table = best.table[row, column]
        branch_count = candidates.table.shape[1]
        if best.merit[row, column] > -np.inf:
            table[branch_count:] = 0
        for branch in range(branch_count):
            for index in range(table.shape[1]):
                table[branch, index] = candidates.table[index, branch, start + chosen]
        best.merit[row, column] = max_merit
        best.split_id[row, column] = candidates.split_id[start + chosen]
        best.is_tied[row, column] = tie_count > 1


@kernel
def _select_proposals(
    merits: Floats,
    best: _ProposalArrays,
    node_indices: Ints,
    nodes: Array,
    min_score: float,
    splits: Array,
) -> int:
    """Write the SPLIT of each node whose best merit is above ``min_score``; return how many."""
    count = 0
    for row in range(len(node_indices)):
        node = nodes[node_indices[row]]
        column, max_merit, tie_count = _break_tie(merits[row], node)
        if compute_cutoff(max_merit, node, 1) > min_score:
            split = splits[count]
            split.node = node_indices[row]
            split.column = column
            split.split_id = best.split_id[row, column]
            split.score = max_merit
            split.is_tied = tie_count > 1 or best.is_tied[row, column]
            count += 1
    return count


@inlined
def _break_tie(merits: Floats, node: np.record) -> tuple[int, float, int]:
    """The index that the node's seed chooses, the best merit, and how many tie with it."""
    max_merit = -np.inf
    for index in range(len(merits)):
        max_merit = max(max_merit, merits[index])
    if max_merit == -np.inf:
        return 0, max_merit, 0
    cutoff = compute_cutoff(max_merit, node, 1)
    tie_count = 0
    for index in range(len(merits)):
        tie_count += merits[index] >= cutoff
    chosen = -1
    remaining = node.tie_break_seed % tie_count + 1
    while remaining:
        chosen += 1
        remaining -= merits[chosen] >= cutoff
    return chosen, max_merit, tie_count
