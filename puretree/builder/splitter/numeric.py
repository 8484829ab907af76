"""The candidates of a numeric column: thresholds."""

import numpy as np

from ..._utils.arrays import Array
from ..._utils.jit import inlined, unsigned
from ...splits import ALL_BRANCHES
from ..bounds.convex_hull import (
    HullBuffers,
    filter_thresholds_by_hull,
    get_sums_offset,
    write_hull_table,
)
from ..buffers import BatchBuffers, Buckets
from ..records import CONVEX_HULL
from ..statistics.interface import Accumulator
from .batch_writer import (
    ColumnScan,
    append_range,
    get_candidate_count,
    reserve_candidates,
    write_cumulative_tables,
)
from .split_id import PRESENCE_INDEX, encode_split_id


@inlined
def write_thresholds(
    accumulator: Accumulator, scanned: ColumnScan, buckets: Buckets, batch: BatchBuffers
) -> None:
    """The threshold between each two adjacent buckets, with missing values on either side.

    Each side is a range of its own, since bounds compare the neighbours in a range.
    """
    first_side = 0 if scanned.assigns_missing else ALL_BRANCHES
    last_side = 1 if scanned.assigns_missing else ALL_BRANCHES
    for missing_branch in range(first_side, last_side + 1):
        # On the right, missing values are one more bucket, and its threshold separates them.
        is_missing_right = missing_branch == 1
        bucket_count = scanned.bucket_count + is_missing_right
        start = get_candidate_count(batch)
        stop = write_cumulative_tables(
            accumulator, buckets.sums, bucket_count, missing_branch == 0, batch.tables, start
        )
        split_ids = batch.split_ids[start:stop]
        for threshold in range(len(split_ids)):
            split_ids[threshold] = encode_split_id(buckets.edges[threshold + 1], missing_branch)
        if is_missing_right:
            split_ids[-1] = encode_split_id(PRESENCE_INDEX, missing_branch)
        append_range(batch, scanned, stop, scanned.strategy, False)


@inlined
def write_hull_thresholds(
    accumulator: Accumulator,
    scan: np.record,
    node: np.record,
    slot: int,
    hull: HullBuffers,
    positions: Array,
    batch: BatchBuffers,
) -> bool:
    """The thresholds that the convex hull keeps, without buckets. ``False`` if they do not fit."""
    size = node.stop - node.start
    sums = hull.sums[get_sums_offset(hull, slot, size) :]
    count = filter_thresholds_by_hull(sums, size, hull, positions)
    if count == 0:  # as for most columns
        return True
    if not reserve_candidates(batch, count):
        return False
    start = get_candidate_count(batch)
    for index in range(count):
        position = positions[index]
        candidate = unsigned(start + index)
        table = batch.tables[:, candidate]
        write_hull_table(accumulator, node, hull, position, sums[unsigned(position)], table)
        batch.split_ids[candidate] = encode_split_id(position, ALL_BRANCHES)
    scanned = ColumnScan(scan.node, scan.column, CONVEX_HULL, 0, 0, False, 0.0, 0)
    append_range(batch, scanned, start + count, CONVEX_HULL, False)
    return True
