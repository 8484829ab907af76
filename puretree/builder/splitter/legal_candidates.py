"""Every legal candidate of some nodes with its score, for hooks and for inspection."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats, Ints
from ..._utils.jit import Packed, kernel, pack, unsigned
from ...schema import Schema
from ..context import BuildContext
from ..features import Features
from ..frontier import Frontier
from ..hooks import Candidates
from ..records import Samples
from ..workspace import Workspace
from .batches import Batch, generate_batches
from .decoding import get_adjacent_values
from .scoring import score_batch


class CandidateArrays(NamedTuple):
    """The fields of ``Candidates``, and what identifies each candidate to the builder.

    The candidate is the last axis, so that NumPy works along it whichever axis a hook sums over.
    """

    score: Floats
    table: Floats  # [sum, branch, candidate]
    sizes: Floats  # [branch, candidate]
    lower: Floats
    upper: Floats
    weight: Floats
    missing: Floats
    column: Ints
    starts: Ints
    node: Ints
    split_id: Ints

    def create_candidates(self, depth: int, schema: Schema) -> Candidates:
        """The view that a hook gets. Kernels index by two of its arrays, so those are read-only."""
        column = self.column.view()
        starts = self.starts.view()
        column.setflags(write=False)
        starts.setflags(write=False)
        return Candidates(
            score=self.score,
            table=self.table.T,
            sizes=self.sizes.T,
            lower=self.lower,
            upper=self.upper,
            column=column,
            weight=self.weight,
            missing=self.missing,
            starts=starts,
            depth=depth,
            schema=schema,
        )


def generate_legal_candidates(
    context: BuildContext,
    frontier: Frontier,
    scans: Array,
    workspace: Workspace,
    allow_padding: bool = True,
) -> Iterator[CandidateArrays]:
    """The candidates that neither the criterion nor ``min_leaf`` rejects, a batch at a time."""
    min_leaf = context.options.effective_min_leaf
    width = context.statistics.width
    unscored_scans = scans
    for batch in generate_batches(
        context,
        frontier,
        scans,
        workspace,
        width=width,
        allow_padding=allow_padding,
        subset_sums=context.tuning.max_hook_subset_sums,
    ):
        scored = score_batch(context, frontier, batch, min_leaf, unscored_scans)
        unscored_scans = scans[:0]
        indices = _order_legal_candidates(context, batch, scored.scores)
        if not len(indices):
            continue
        arrays = _allocate_arrays(len(indices), width, batch.tables.shape[2])
        group_count = _describe_candidates(
            pack(context.features),
            frontier.nodes,
            pack(frontier.samples),
            pack(batch),
            scored.scores,
            scored.weights,
            indices,
            pack(arrays),
        )
        yield arrays._replace(starts=arrays.starts[: group_count + 1])


def _order_legal_candidates(context: BuildContext, batch: Batch, scores: Floats) -> Ints:
    """The indices of the legal candidates, in the order of ties."""
    indices = (scores > -np.inf).nonzero()[0]
    if context.options.missing == "fractional":
        return indices
    # A column has a range for each side of its missing values, and these must be interleaved.
    groups = batch.ranges["node"] * len(context.features.columns) + batch.ranges["column"]
    group_of_candidate = batch.repeat_for_candidates(groups)[indices]
    return indices[np.lexsort((batch.split_ids[indices], group_of_candidate))]


def _allocate_arrays(size: int, width: int, branch_count: int) -> CandidateArrays:
    return CandidateArrays(
        score=np.empty(size),
        table=np.empty((width, branch_count, size)),
        sizes=np.empty((branch_count, size)),
        lower=np.empty(size),
        upper=np.empty(size),
        weight=np.empty(size),
        missing=np.empty(size),
        column=np.empty(size, np.int64),
        starts=np.empty(size + 1, np.int64),
        node=np.empty(size, np.int64),
        split_id=np.empty(size, np.int64),
    )


@kernel
def _describe_candidates(
    packed_features: Packed[Features],
    nodes: Array,
    packed_samples: Packed[Samples],
    packed_batch: Packed[Batch],
    scores: Floats,
    weights: Floats,
    indices: Ints,
    packed_arrays: Packed[CandidateArrays],
) -> int:
    """Fill in ``arrays`` for the candidates at ``indices``, and return the number of groups."""
    features = Features(*packed_features)
    samples = Samples(*packed_samples)
    batch = Batch(*packed_batch)
    arrays = CandidateArrays(*packed_arrays)
    ranges = batch.ranges
    group_count = 0
    stop = 0
    for range_index in range(len(ranges)):
        candidate_range = ranges[range_index]
        node_index = candidate_range.node
        column = candidate_range.column
        if range_index + 1 < len(ranges):
            following = ranges[range_index + 1]
            if following.node == node_index and following.column == column:
                continue  # the same group, with missing values on the other side
        start = stop
        while stop < len(indices) and indices[stop] < candidate_range.stop:
            stop += 1
        arrays.starts[group_count] = start
        group_count += stop > start
        node_start = nodes[node_index].start
        node_weight = nodes[node_index].weight
        missing_weight = candidate_range.missing_weight
        for output in range(unsigned(start), unsigned(stop)):
            index = unsigned(indices[output])
            split_id = batch.split_ids[index]
            lower, upper = get_adjacent_values(features, samples, node_start, column, split_id)
            arrays.score[output] = scores[index]
            arrays.lower[output] = lower
            arrays.upper[output] = upper
            arrays.weight[output] = node_weight
            arrays.missing[output] = missing_weight
            arrays.column[output] = column
            arrays.node[output] = node_index
            arrays.split_id[output] = split_id
    arrays.starts[group_count] = len(indices)

    width, branch_count, _ = arrays.table.shape
    for branch in range(branch_count):
        sizes = arrays.sizes[branch]
        for output in range(len(indices)):
            sizes[output] = weights[unsigned(indices[output] * branch_count + branch)]
        for sum_index in range(width):
            source = batch.tables[sum_index]
            destination = arrays.table[sum_index, branch]
            for output in range(len(indices)):
                destination[output] = source[unsigned(indices[output]), branch]
    return group_count
