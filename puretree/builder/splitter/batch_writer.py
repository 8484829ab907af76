"""Appending candidates to the batch that a scan is filling.

A strategy writes its tables and split ids from ``get_candidate_count`` on, and then commits them
with ``append_range``.
"""

from typing import NamedTuple

from ..._utils.arrays import Array, Floats
from ..._utils.jit import inlined, subkernel, unsigned
from ..buffers import BatchBuffers
from ..statistics.interface import (
    Accumulator,
    count_components,
    load_component,
    make_empty_component,
    merge_components,
    store_component,
)


class ColumnScan(NamedTuple):
    """One column at one node, whose buckets are ready."""

    node: int
    column: int
    strategy: int  # by which the buckets were chosen
    block_size: int
    bucket_count: int  # without that of missing values
    assigns_missing: bool  # there are missing values, and candidates give them to a branch
    missing_weight: float  # these two as in CANDIDATE_RANGE
    known_index: int


@inlined
def get_candidate_count(batch: BatchBuffers) -> int:
    count: int = batch.state[0].candidate_count
    return count


@inlined
def reserve_candidates(batch: BatchBuffers, count: int) -> bool:
    """Whether ``count`` more candidates fit. If not, the next batch is made to hold them."""
    state = batch.state[0]
    if max(state.candidate_count, state.multiway_sum_count) + count <= len(batch.split_ids):
        return True
    state.required_capacity = count
    return False


@inlined
def append_range(
    batch: BatchBuffers, scanned: ColumnScan, stop: int, strategy: int, has_many_levels: bool
) -> None:
    """Commit the candidates that were written up to ``stop``, if there are any."""
    state = batch.state[0]
    if stop == state.candidate_count:
        return
    candidate_range = batch.ranges[unsigned(state.range_count)]
    candidate_range.node = scanned.node
    candidate_range.column = scanned.column
    candidate_range.start = state.candidate_count
    candidate_range.stop = stop
    candidate_range.strategy = strategy
    candidate_range.block_size = scanned.block_size
    candidate_range.known_index = scanned.known_index
    candidate_range.missing_weight = scanned.missing_weight
    candidate_range.has_many_levels = has_many_levels
    state.range_count += 1
    state.candidate_count = stop


@subkernel
def write_cumulative_tables(
    accumulator: Accumulator,
    sums: Floats,
    bucket_count: int,
    has_missing_left: bool,
    tables: Array,
    start: int,
) -> int:
    """Write a table for the threshold between each two adjacent buckets; return the new stop.

    With ``has_missing_left``, ``sums[bucket_count]`` is in every left branch. Each branch is summed
    from its own buckets, since subtracting the other from the node's sums could cancel.
    """
    threshold_count = bucket_count - 1
    for component in range(count_components(accumulator, sums.shape[1])):
        left = make_empty_component(accumulator)
        right = make_empty_component(accumulator)
        if has_missing_left:
            left = load_component(accumulator, sums[bucket_count], component)
        for step in range(threshold_count):
            first = load_component(accumulator, sums[step], component)
            last = load_component(accumulator, sums[unsigned(threshold_count - step)], component)
            left = merge_components(accumulator, left, first)
            right = merge_components(accumulator, right, last)
            left_sums = tables[:, unsigned(start + step), 0]
            right_sums = tables[:, unsigned(start + threshold_count - 1 - step), 1]
            store_component(accumulator, left_sums, component, left)
            store_component(accumulator, right_sums, component, right)
    return start + threshold_count
