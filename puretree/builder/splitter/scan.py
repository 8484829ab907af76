"""The kernel that works through scans and fills a batch with their candidates.

For each column of a node, it sums the samples into buckets and then has the writer for that kind
of column combine the buckets into tables. It does not know what the sums mean.
"""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array
from ..._utils.jit import Packed, inlined, kernel, subkernel, unsigned
from ..._utils.limits import MAX_EXHAUSTIVE_LEVELS
from ..bounds.block_bound import mark_block_ends
from ..bounds.boundary_points import mark_boundary_points
from ..bounds.convex_hull import build_hull, is_filterable
from ..bounds.proxy_score import mark_thresholds_by_proxy
from ..buffers import BatchBuffers, Buckets, PackedScanBuffers, ScanBuffers, unpack_scan_buffers
from ..features import MASK_WORDS, Features, get_value
from ..records import (
    ALL_CANDIDATES,
    BLOCK_ENDS,
    BOUNDARY_POINTS,
    MULTIWAY_COLUMN,
    NUMERIC_COLUMN,
    ONE_VS_REST_COLUMN,
    PROXY_SCORE,
    Samples,
)
from ..sorted_order import get_sample, is_new_value, mark_all_thresholds
from ..statistics.interface import (
    Accumulator,
    clear_sums,
    count_weight_sums,
    merge_sums,
    sum_buckets,
    uncentre_sums,
)
from .batch_writer import ColumnScan, get_candidate_count, reserve_candidates
from .categorical import write_multiway, write_one_vs_rest
from .histograms import build_histograms, collect_bins
from .numeric import write_hull_thresholds, write_thresholds
from .subsets import write_all_subsets, write_ordered_subsets


class ScanSettings(NamedTuple):
    has_fractional_instances: bool  # candidates leave out the samples that lack the value
    uses_convex_hull: bool
    uses_proxy_score: bool
    uses_level_order: bool
    min_branch_size: int  # for the convex hull and the proxy score
    min_ordered_levels: int
    max_subsets: int  # of one column in one batch


@kernel
def enumerate_candidates(
    accumulator: Accumulator,
    packed_features: Packed[Features],
    nodes: Array,
    packed_samples: Packed[Samples],
    scans: Array,
    packed_settings: Packed[ScanSettings],
    packed_buffers: PackedScanBuffers,
) -> int:
    """Fill ``buffers.batch``, and return the number of scans that are complete.

    The next scan is updated so that it resumes where the batch ends.
    """
    features = Features(*packed_features)
    samples = Samples(*packed_samples)
    settings = ScanSettings(*packed_settings)
    buffers = unpack_scan_buffers(packed_buffers)
    hull = buffers.hull
    _clear_batch(buffers.batch)
    for scan_index in range(len(scans)):
        scan = scans[scan_index]
        node = nodes[scan.node]
        # These serve several columns of one node.
        buffers.histograms.slots[1] = 0
        buffers.proxy.best_proxy[0] = 0
        hull.state[0].slot_stop = 0
        uses_hull = settings.uses_convex_hull and scan.is_first_round and node.is_planar

        while scan.column < scan.column_stop:
            column = features.columns[unsigned(scan.column)]
            is_in_hull = uses_hull and is_filterable(column)
            if is_in_hull and column.slot >= hull.state[0].slot_stop:
                columns = features.columns[scan.column : scan.column_stop]
                min_size = settings.min_branch_size
                build_hull(accumulator, node, columns, samples.orders, min_size, hull)
            # A hull without points means that nothing gains, and then all thresholds tie.
            if is_in_hull and hull.state[0].position_count:
                is_complete = write_hull_thresholds(
                    accumulator, scan, node, column.slot, hull, buffers.buckets.edges, buffers.batch
                )
            else:
                is_complete = _scan_buckets(
                    accumulator, features, samples, scan, node, column, settings, buffers
                )
            if not is_complete:
                return scan_index
            scan.column += 1
    return len(scans)


@inlined
def _clear_batch(batch: BatchBuffers) -> None:
    state = batch.state[0]
    state.candidate_count = 0
    state.range_count = 0
    state.multiway_count = 0
    state.multiway_sum_count = 0
    state.known_count = 0
    state.required_capacity = 0
    state.needs_local_search = False


@inlined
def _scan_buckets(
    accumulator: Accumulator,
    features: Features,
    samples: Samples,
    scan: np.record,
    node: np.record,
    column: np.record,
    settings: ScanSettings,
    buffers: ScanBuffers,
) -> bool:
    """Write the candidates of one column. ``False`` if the batch must be emptied first."""
    buckets = buffers.buckets
    batch = buffers.batch

    # 1. From samples to buckets.
    if column.is_binned:
        strategy = ALL_CANDIDATES
        bucket_count, has_missing = _fill_from_histogram(
            accumulator, features, samples, scan, node, column, buffers
        )
    else:
        strategy = _select_strategy(scan, node, column, settings)
        bucket_count, has_missing = _mark_sorted_buckets(
            accumulator, features, samples, scan, node, column, strategy, settings, buffers
        )
    assigns_missing = has_missing and not settings.has_fractional_instances
    if bucket_count == 0 or bucket_count + assigns_missing < 2:
        return True
    # This is enough for every strategy but all subsets, which reserves its own.
    if not reserve_candidates(batch, 2 * bucket_count + 1 if assigns_missing else bucket_count):
        return False
    if not column.is_binned:
        order = samples.orders[column.slot, node.start : node.stop]
        sums = buckets.sums[: bucket_count + has_missing]
        sum_buckets(accumulator, order, samples.weights, buckets.edges, sums)

    known_index = batch.state[0].known_count
    missing_weight = 0.0
    if has_missing and settings.has_fractional_instances:
        missing_weight = _append_known_sums(
            accumulator, node, buckets.sums[: bucket_count + 1], batch
        )
    scanned = ColumnScan(
        node=scan.node,
        column=scan.column,
        strategy=strategy,
        block_size=scan.block_size,
        bucket_count=bucket_count,
        assigns_missing=assigns_missing,
        missing_weight=missing_weight,
        known_index=known_index,
    )

    # 2. From buckets to tables.
    start = get_candidate_count(batch)
    is_complete = True
    if column.column_kind == NUMERIC_COLUMN:
        write_thresholds(accumulator, scanned, buckets, batch)
    elif column.column_kind == ONE_VS_REST_COLUMN:
        first_bucket = 1 if column.level_count == 2 else 0  # the other level is the same split
        write_one_vs_rest(accumulator, scanned, first_bucket, buckets, batch)
    elif column.column_kind == MULTIWAY_COLUMN:
        write_multiway(accumulator, node, scanned, buckets, batch)
    else:
        level_orders = samples.level_orders
        is_complete = _write_subsets(
            accumulator,
            scan,
            node,
            column,
            scanned,
            has_missing,
            level_orders,
            settings,
            buckets,
            batch,
        )
    for candidate in range(unsigned(start), unsigned(get_candidate_count(batch))):
        uncentre_sums(accumulator, node, batch.tables[:, candidate, 0])
        uncentre_sums(accumulator, node, batch.tables[:, candidate, 1])
    return is_complete


@inlined
def _fill_from_histogram(
    accumulator: Accumulator,
    features: Features,
    samples: Samples,
    scan: np.record,
    node: np.record,
    column: np.record,
    buffers: ScanBuffers,
) -> tuple[int, bool]:
    """Fill the buckets of a binned column, as ``collect_bins`` does."""
    histograms = buffers.histograms
    if column.slot >= histograms.slots[1]:
        max_count = min(len(histograms.masks) // MASK_WORDS, scan.column_stop - scan.column)
        histograms.slots[0] = column.slot
        histograms.slots[1] = min(column.slot + max_count, features.bins.shape[1])
        build_histograms(
            accumulator,
            node,
            samples.rows,
            samples.weights,
            features.bins,
            features.bin_masks,
            buffers.buckets.sums.shape[1],
            histograms,
        )
    return collect_bins(histograms, column.slot, buffers.buckets)


@inlined
def _select_strategy(
    scan: np.record, node: np.record, column: np.record, settings: ScanSettings
) -> int:
    """How to choose the buckets of a sorted column."""
    if column.column_kind != NUMERIC_COLUMN:
        return ALL_CANDIDATES
    can_use_proxy = settings.uses_proxy_score and scan.is_first_round and not node.is_planar
    if can_use_proxy and is_filterable(column):
        return PROXY_SCORE
    strategy: int = scan.strategy
    return strategy


@inlined
def _mark_sorted_buckets(
    accumulator: Accumulator,
    features: Features,
    samples: Samples,
    scan: np.record,
    node: np.record,
    column: np.record,
    strategy: int,
    settings: ScanSettings,
    buffers: ScanBuffers,
) -> tuple[int, bool]:
    """Write the edges of a sorted column's buckets. The result is as for ``collect_bins``."""
    order = samples.orders[column.slot, node.start : node.stop]
    edges = buffers.buckets.edges
    known_count = len(order)
    if column.has_missing:
        known_count = _count_known_samples(features, samples.rows, order, scan.column)

    start = max(scan.first_position, 1)
    stop = min(scan.last_position + 1, known_count)
    while start < stop and not is_new_value(order[unsigned(start)]):
        start += 1
    if start >= stop:
        threshold_count = 0
    elif strategy == PROXY_SCORE:
        start = settings.min_branch_size
        stop = known_count - settings.min_branch_size + 1
        proxy = buffers.proxy
        threshold_count = mark_thresholds_by_proxy(accumulator, order, start, stop, proxy, edges)
    elif strategy == BLOCK_ENDS:
        threshold_count = mark_block_ends(order, start, stop, scan.block_size, edges)
    elif strategy == BOUNDARY_POINTS:
        threshold_count = mark_boundary_points(accumulator, order, start, stop, edges)
    else:
        threshold_count = mark_all_thresholds(order, start, stop, edges)

    edges[0] = 0
    edges[unsigned(threshold_count + 1)] = known_count
    edges[unsigned(threshold_count + 2)] = len(order)
    return threshold_count + 1 if known_count else 0, known_count < len(order)


@inlined
def _count_known_samples(features: Features, rows: Array, order: Array, column: int) -> int:
    """How many samples have a value. The others come last, as one group of equal values."""
    count = len(order) - 1
    last_value = get_value(features, rows[get_sample(order[count])], column)
    if last_value == last_value:
        return len(order)
    while count and not is_new_value(order[count]):
        count -= 1
    return count


@subkernel
def _append_known_sums(
    accumulator: Accumulator, node: np.record, bucket_sums: Array, batch: BatchBuffers
) -> float:
    """Store the sums of all buckets but the last, of missing values. Return that one's weight."""
    state = batch.state[0]
    known_sums = batch.known_sums[state.known_count]
    state.known_count += 1
    clear_sums(known_sums)
    for bucket in range(len(bucket_sums) - 1):
        merge_sums(accumulator, known_sums, bucket_sums[bucket], known_sums)
    uncentre_sums(accumulator, node, known_sums)
    missing_weight = 0.0
    for index in range(count_weight_sums(accumulator, len(known_sums))):
        missing_weight += bucket_sums[-1, index]
    return missing_weight


@inlined
def _write_subsets(
    accumulator: Accumulator,
    scan: np.record,
    node: np.record,
    column: np.record,
    scanned: ColumnScan,
    has_missing: bool,
    level_orders: Array,
    settings: ScanSettings,
    buckets: Buckets,
    batch: BatchBuffers,
) -> bool:
    """Choose between all subsets, a sorted order of the levels, and that of the local search."""
    bucket_count = scanned.bucket_count + scanned.assigns_missing
    can_sort = settings.uses_level_order and scan.is_first_round and node.is_planar
    has_many_levels = scanned.bucket_count > MAX_EXHAUSTIVE_LEVELS
    if not has_many_levels and not (can_sort and bucket_count >= settings.min_ordered_levels):
        return write_all_subsets(accumulator, scan, scanned, settings.max_subsets, buckets, batch)
    if not can_sort and not scan.has_searched_order:
        # `generate_batches` runs the local search in Python, and then resumes this scan.
        batch.state[0].needs_local_search = True
        return False
    scan.has_searched_order = False
    order = buckets.level_order[:bucket_count]
    if has_many_levels:  # split ids then refer to the order, so it is kept for decoding
        order = level_orders[column.level_order_slot, node.start : node.start + bucket_count]
    is_from_local_search = not can_sort
    write_ordered_subsets(
        accumulator, node, scanned, has_missing, is_from_local_search, order, buckets, batch
    )
    return True
