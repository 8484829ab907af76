"""The candidates of a nominal column under ``branching="subset"``.

If candidates assign missing values, those are one more bucket. The first bucket is always in the
first branch, so that no subset is tried twice.
"""

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import inlined, subkernel, unsigned
from ..._utils.limits import MAX_EXHAUSTIVE_LEVELS
from ...splits import ALL_BRANCHES
from ..bounds.level_order import sort_levels
from ..buffers import LOW_BUCKET_COUNT, BatchBuffers, Buckets
from ..records import ALL_CANDIDATES, ORDERED_LEVELS
from ..statistics.interface import (
    Accumulator,
    clear_sums,
    copy_sums,
    count_components,
    load_component,
    merge_components,
    merge_sums,
    store_component,
)
from .batch_writer import (
    ColumnScan,
    append_range,
    get_candidate_count,
    reserve_candidates,
    write_cumulative_tables,
)
from .split_id import encode_split_id


@subkernel
def write_all_subsets(
    accumulator: Accumulator,
    scan: np.record,
    scanned: ColumnScan,
    max_subsets: int,
    buckets: Buckets,
    batch: BatchBuffers,
) -> bool:
    """Up to ``max_subsets`` subsets from ``scan.next_subset`` on. ``False`` if some are left."""
    bucket_count = scanned.bucket_count + scanned.assigns_missing
    subset_count = (1 << (bucket_count - 1)) - 1
    first_subset = scan.next_subset
    count = min(subset_count - first_subset, max_subsets)
    if not reserve_candidates(batch, count):
        return False

    low_count = min(bucket_count, LOW_BUCKET_COUNT)
    low_sums = buckets.scratch_sums
    high_sums = buckets.scratch_sums[1 << low_count :]
    _sum_subsets(accumulator, buckets.sums[:low_count], low_sums)
    _sum_subsets(accumulator, buckets.sums[low_count:bucket_count], high_sums)
    start = get_candidate_count(batch)
    for component in range(count_components(accumulator, len(batch.tables))):
        for index in range(count):
            second_bits = _get_subset_bits(first_subset + index)
            for branch in range(2):
                bits = second_bits if branch else (1 << bucket_count) - 1 - second_bits
                low = low_sums[unsigned(bits & ((1 << low_count) - 1))]
                high = high_sums[unsigned(bits >> low_count)]
                merged = merge_components(
                    accumulator,
                    load_component(accumulator, low, component),
                    load_component(accumulator, high, component),
                )
                branch_sums = batch.tables[:, unsigned(start + index), branch]
                store_component(accumulator, branch_sums, component, merged)
    for index in range(count):
        bits = _get_subset_bits(first_subset + index)
        batch.split_ids[unsigned(start + index)] = encode_split_id(bits, ALL_BRANCHES)
    append_range(batch, scanned, start + count, ALL_CANDIDATES, False)

    is_complete: bool = first_subset + count == subset_count
    scan.next_subset = 0 if is_complete else first_subset + count
    return is_complete


@inlined
def _get_subset_bits(subset: int) -> int:
    """The buckets of the second branch: never none, and never the first."""
    return (subset + 1) << 1


@inlined
def _sum_subsets(accumulator: Accumulator, bucket_sums: Floats, subset_sums: Floats) -> None:
    """Write to ``subset_sums[bits]`` the sums of the buckets whose bits are set."""
    clear_sums(subset_sums[0])
    for bucket in range(len(bucket_sums)):
        for bits in range(1 << bucket):
            merged = subset_sums[bits + (1 << bucket)]
            merge_sums(accumulator, subset_sums[bits], bucket_sums[bucket], merged)


@subkernel
def write_ordered_subsets(
    accumulator: Accumulator,
    node: np.record,
    scanned: ColumnScan,
    has_missing: bool,
    is_from_local_search: bool,
    order: Array,
    buckets: Buckets,
    batch: BatchBuffers,
) -> None:
    """Each prefix of an ``order`` of the buckets against the rest.

    Unless it ``is_from_local_search``, this writes the order whose prefixes bound all subsets.
    """
    if not is_from_local_search:
        all_sums = buckets.sums[: scanned.bucket_count + has_missing]
        sort_levels(accumulator, node, all_sums, buckets.level_keys, order)
    ordered_sums = buckets.scratch_sums
    for rank in range(len(order)):
        copy_sums(buckets.sums[order[rank]], ordered_sums[rank])
    start = get_candidate_count(batch)
    tables = batch.tables
    stop = write_cumulative_tables(accumulator, ordered_sums, len(order), False, tables, start)

    has_many_levels = scanned.bucket_count > MAX_EXHAUSTIVE_LEVELS
    prefix_bits = 0
    is_prefix_first = False  # whether it has the first bucket
    for rank in range(len(order) - 1):
        is_prefix_first |= order[rank] == 0
        if not is_prefix_first:
            _swap_branches(tables, start + rank)
        if has_many_levels:
            index = rank + 1
        else:
            prefix_bits |= 1 << order[rank]
            index = (1 << len(order)) - 1 - prefix_bits if is_prefix_first else prefix_bits
        batch.split_ids[start + rank] = encode_split_id(index, ALL_BRANCHES)
    strategy = ALL_CANDIDATES if is_from_local_search else ORDERED_LEVELS
    append_range(batch, scanned, stop, strategy, has_many_levels)


@inlined
def _swap_branches(tables: Floats, candidate: int) -> None:
    for index in range(len(tables)):
        pair = tables[index, candidate]
        pair[0], pair[1] = pair[1], pair[0]
