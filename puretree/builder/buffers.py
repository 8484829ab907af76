"""The scratch memory of the kernels, which cannot allocate."""

from typing import NamedTuple, TypeAlias

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.jit import Packed, inlined, pack
from .._utils.limits import MAX_EXHAUSTIVE_LEVELS
from .bounds.convex_hull import HullBuffers, allocate_hull_buffers
from .bounds.proxy_score import ProxyBuffers, allocate_proxy_buffers
from .context import BuildContext
from .features import MASK_WORDS, MISSING_BIN
from .records import CANDIDATE_RANGE, add_headroom, define_record

# One more than there are bins, so that the histograms of columns fall in different cache sets.
HISTOGRAM_STRIDE = MISSING_BIN + 2

# The sums of a subset are merged from two tables: one for the first buckets, one for the others.
LOW_BUCKET_COUNT = 8
_SUBSET_TABLE_SIZE = 2**LOW_BUCKET_COUNT + 2 ** (MAX_EXHAUSTIVE_LEVELS + 1 - LOW_BUCKET_COUNT)

# A split of more than two branches. It is one candidate, or, if it assigns missing values, one for
# each branch. Its branches are the `branch_count` rows of `BatchBuffers.multiway_sums` from
# `start`; if it assigns missing values, as many rows follow with those merged in.
MULTIWAY_SPLIT = define_record(
    node=int,
    column=int,
    start=int,
    branch_count=int,
    known_index=int,  # these two as in CANDIDATE_RANGE
    missing_weight=float,
    assigns_missing=bool,
)

# How much of each array of `BatchBuffers` is in use, and why the scan stopped.
BATCH_STATE = define_record(
    candidate_count=int,
    range_count=int,
    multiway_count=int,
    multiway_sum_count=int,
    known_count=int,
    required_capacity=int,  # candidates of the next column, if they did not fit
    needs_local_search=bool,  # the local search must first order the levels of the next column
)


class Histograms(NamedTuple):
    """The histograms of several binned columns at one node."""

    sums: Floats  # flat [slot - slots[0], bin, sum]
    masks: Array  # flat [slot - slots[0], word]: the bins that may be non-empty
    slots: Array  # start and stop; 0 and 0 before a node's first


class Buckets(NamedTuple):
    """One column at one node, in order of value. Missing values are a last bucket."""

    sums: Floats  # [bucket, sum]
    edges: Array  # [bucket]: the index, as in a split id, of the threshold before it
    scratch_sums: Floats  # for nominal columns
    level_keys: Floats
    level_order: Array


class BatchBuffers(NamedTuple):
    tables: Floats  # [sum, candidate, branch]
    split_ids: Array  # [candidate]
    ranges: Array  # of CANDIDATE_RANGE
    known_sums: Floats  # [known index, sum]
    multiway_splits: Array  # of MULTIWAY_SPLIT
    multiway_sums: Floats
    state: Array  # one BATCH_STATE


class ScanBuffers(NamedTuple):
    """For one thread and one width of table."""

    histograms: Histograms
    buckets: Buckets
    hull: HullBuffers
    proxy: ProxyBuffers
    batch: BatchBuffers


PackedScanBuffers: TypeAlias = tuple[
    Packed[Histograms],
    Packed[Buckets],
    Packed[HullBuffers],
    Packed[ProxyBuffers],
    Packed[BatchBuffers],
]


def pack_scan_buffers(buffers: ScanBuffers) -> PackedScanBuffers:
    histograms, buckets, hull, proxy, batch = buffers
    return pack(histograms), pack(buckets), pack(hull), pack(proxy), pack(batch)


@inlined
def unpack_scan_buffers(packed: PackedScanBuffers) -> ScanBuffers:
    histograms, buckets, hull, proxy, batch = packed
    return ScanBuffers(
        Histograms(*histograms),
        Buckets(*buckets),
        HullBuffers(*hull),
        ProxyBuffers(*proxy),
        BatchBuffers(*batch),
    )


class PartitionBuffers(NamedTuple):
    child_of_sample: Array  # [sample]: its non-empty child, or ALL_BRANCHES
    destinations: Array  # [sample]; see `partitioner`
    order: Array  # a copy of one node's order in one column
    child_of_level: Array  # [level code], for the split being applied
    child_sizes: Array  # [child]
    child_weights: Floats
    cursors: Array
    last_ranks: Array
    terms: Floats  # scratch for summarizing any node: the terms of an exact sum


def allocate_scan_buffers(context: BuildContext, width: int, min_capacity: int) -> ScanBuffers:
    """Buffers for a batch of the usual size, or of ``min_capacity`` candidates if that is more."""
    tuning = context.tuning
    row_count, column_count = context.data.values.shape
    level_count = min(context.max_level_count, row_count) + 1  # with missing values
    usual_capacity = min(tuning.batch_sums // (2 * width), 2 * row_count * column_count)
    capacity = max(add_headroom(min_capacity), usual_capacity, level_count, tuning.min_batch_size)
    capacity |= 8  # a power of two would put all sums of a candidate in the same cache set

    histogram_count = min(tuning.histogram_columns, context.features.bins.shape[1])
    histograms = Histograms(
        sums=np.empty(histogram_count * HISTOGRAM_STRIDE * width),
        masks=np.empty(histogram_count * MASK_WORDS, np.int64),
        slots=np.empty(2, np.int64),
    )
    scratch_size = level_count + _SUBSET_TABLE_SIZE if context.max_level_count else 0
    buckets = Buckets(
        sums=np.empty((max(capacity, MISSING_BIN) + 2, width)),
        edges=np.empty(row_count + HISTOGRAM_STRIDE, np.int64),
        scratch_sums=np.empty((scratch_size, width)),
        level_keys=np.empty(level_count),
        level_order=np.empty(level_count, np.uint32),
    )
    hull_size = row_count if context.bounds.convex_hull else 0
    return ScanBuffers(
        histograms,
        buckets,
        allocate_hull_buffers(hull_size, column_count, tuning),
        allocate_proxy_buffers(context.bounds.proxy_terms, width),
        _allocate_batch_buffers(context, width, capacity),
    )


def _allocate_batch_buffers(context: BuildContext, width: int, capacity: int) -> BatchBuffers:
    multiway_capacity = capacity if context.options.branching == "multiway" else 0
    known_capacity = capacity + multiway_capacity + 1 if context.has_fractional_instances else 0
    return BatchBuffers(
        tables=np.empty((width, capacity, 2)),
        split_ids=np.empty(capacity, np.int64),
        ranges=np.empty(capacity, CANDIDATE_RANGE),
        known_sums=np.empty((known_capacity, width)),
        multiway_splits=np.empty(multiway_capacity, MULTIWAY_SPLIT),
        multiway_sums=np.empty((multiway_capacity, width)),
        state=np.empty(1, BATCH_STATE),
    )


def allocate_partition_buffers(context: BuildContext, sample_count: int) -> PartitionBuffers:
    max_children = max(context.max_level_count, 2)
    child_of_level, child_sizes, cursors, last_ranks = np.empty((4, max_children), np.int64)
    return PartitionBuffers(
        child_of_sample=np.empty(sample_count, np.int32),
        destinations=np.empty(sample_count, np.uint32),
        order=np.empty(len(context.data), np.uint32),
        child_of_level=child_of_level,
        child_sizes=child_sizes,
        child_weights=np.empty(max_children),
        cursors=cursors,
        last_ranks=last_ranks,
        terms=np.empty(2 * len(context.data) + context.statistics.width + 2),
    )
