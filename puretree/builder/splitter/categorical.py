"""The candidates of a nominal column under ``branching="one-vs-rest"`` and ``"multiway"``."""

import numpy as np

from ..._utils.arrays import Floats
from ..._utils.jit import inlined, subkernel
from ...splits import ALL_BRANCHES
from ..buffers import BatchBuffers, Buckets
from ..records import ALL_CANDIDATES
from ..statistics.interface import Accumulator, clear_sums, copy_sums, merge_sums, uncentre_sums
from .batch_writer import ColumnScan, append_range, get_candidate_count
from .split_id import PRESENCE_INDEX, encode_split_id


@subkernel
def write_one_vs_rest(
    accumulator: Accumulator,
    scanned: ColumnScan,
    first_bucket: int,
    buckets: Buckets,
    batch: BatchBuffers,
) -> None:
    """Each bucket from ``first_bucket`` on against the rest; then present against missing."""
    count = scanned.bucket_count
    sums = buckets.sums
    missing = sums[count]
    suffixes = buckets.scratch_sums  # suffixes[b] is of the buckets from b on
    prefix = buckets.scratch_sums[count + 1]
    rest = buckets.scratch_sums[count + 2]
    with_missing = buckets.scratch_sums[count + 3]
    clear_sums(suffixes[count])
    for bucket in range(count - 1, -1, -1):
        merge_sums(accumulator, suffixes[bucket + 1], sums[bucket], suffixes[bucket])

    stop = get_candidate_count(batch)
    clear_sums(prefix)
    for bucket in range(count):
        level = sums[bucket]
        if bucket >= first_bucket and count > 1:
            merge_sums(accumulator, prefix, suffixes[bucket + 1], rest)
            if scanned.assigns_missing:
                merge_sums(accumulator, rest, missing, with_missing)
                _write_candidate(with_missing, level, encode_split_id(bucket, 0), batch, stop)
                merge_sums(accumulator, level, missing, with_missing)
                _write_candidate(rest, with_missing, encode_split_id(bucket, 1), batch, stop + 1)
                stop += 2
            else:
                _write_candidate(rest, level, encode_split_id(bucket, ALL_BRANCHES), batch, stop)
                stop += 1
        merge_sums(accumulator, prefix, level, prefix)
    if scanned.assigns_missing:
        _write_candidate(suffixes[0], missing, encode_split_id(PRESENCE_INDEX, 1), batch, stop)
        stop += 1
    append_range(batch, scanned, stop, ALL_CANDIDATES, False)


@inlined
def _write_candidate(
    first: Floats, second: Floats, split_id: int, batch: BatchBuffers, candidate: int
) -> None:
    for index in range(len(first)):
        batch.tables[index, candidate, 0] = first[index]
        batch.tables[index, candidate, 1] = second[index]
    batch.split_ids[candidate] = split_id


@subkernel
def write_multiway(
    accumulator: Accumulator,
    node: np.record,
    scanned: ColumnScan,
    buckets: Buckets,
    batch: BatchBuffers,
) -> None:
    """A branch for each bucket; then present against missing.

    Tables have two branches, so a split with more is stored apart, for ``batches`` to lay out.
    """
    count = scanned.bucket_count
    if count == 2:  # the same as the second level against the rest
        write_one_vs_rest(accumulator, scanned, 1, buckets, batch)
        return
    if scanned.assigns_missing:
        write_one_vs_rest(accumulator, scanned, count, buckets, batch)
    if count < 2:
        return

    state = batch.state[0]
    split = batch.multiway_splits[state.multiway_count]
    split.node = scanned.node
    split.column = scanned.column
    split.start = state.multiway_sum_count
    split.branch_count = count
    split.known_index = scanned.known_index
    split.missing_weight = scanned.missing_weight
    split.assigns_missing = scanned.assigns_missing
    state.multiway_count += 1
    state.multiway_sum_count += 2 * count if scanned.assigns_missing else count

    branch_sums = batch.multiway_sums[split.start : state.multiway_sum_count]
    for bucket in range(count):
        copy_sums(buckets.sums[bucket], branch_sums[bucket])
        if scanned.assigns_missing:
            missing = buckets.sums[count]
            merge_sums(accumulator, buckets.sums[bucket], missing, branch_sums[count + bucket])
    for index in range(len(branch_sums)):
        uncentre_sums(accumulator, node, branch_sums[index])
