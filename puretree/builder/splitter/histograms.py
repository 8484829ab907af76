"""The buckets of a binned column: one for each bin that the node's samples have."""

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import count_trailing_zeros, inlined, subkernel, unsigned
from ..buffers import HISTOGRAM_STRIDE, Buckets, Histograms
from ..features import MASK_WORDS, MISSING_BIN
from ..statistics.interface import Accumulator, add_contribution, get_contribution
from .split_id import encode_bin_pair


@subkernel
def build_histograms(
    accumulator: Accumulator,
    node: np.record,
    rows: Array,
    weights: Floats,
    bins: Array,
    bin_masks: Array,
    width: int,
    histograms: Histograms,
) -> None:
    """Fill the histograms of the columns in ``histograms.slots``, in one pass over the samples."""
    first_slot = histograms.slots[0]
    column_count = histograms.slots[1] - first_slot
    node_rows = rows[node.start : node.stop]
    node_weights = weights[node.start : node.stop]
    masks = histograms.masks[: column_count * MASK_WORDS]
    _find_possible_bins(node_rows, bins, bin_masks, first_slot, width, masks)
    _clear_bins(masks, width, histograms.sums)

    bin_sums = histograms.sums
    for sample in range(len(node_rows)):
        row_bins = bins[node_rows[sample], first_slot:]
        contribution = get_contribution(accumulator, unsigned(node.start + sample))
        weight = node_weights[sample]
        for column in range(column_count):
            offset = (unsigned(column * HISTOGRAM_STRIDE) + row_bins[column]) * unsigned(width)
            add_contribution(accumulator, bin_sums, offset, contribution, weight)


@inlined
def _find_possible_bins(
    rows: Array, bins: Array, bin_masks: Array, first_slot: int, width: int, masks: Array
) -> None:
    """Write the ``masks``: all bins of each column or, in a small node, only those of its rows."""
    column_count = len(masks) // MASK_WORDS
    bin_count = 0
    for word in range(len(masks)):
        masks[word] = bin_masks[unsigned(first_slot * MASK_WORDS + word)]
        bin_count += count_trailing_zeros(~masks[word])
    if 2 * len(rows) * column_count >= bin_count * width:  # clearing them all is cheaper
        return
    for word in range(len(masks)):
        masks[word] = 0
    for sample in range(len(rows)):
        row_bins = bins[rows[sample], first_slot:]
        for column in range(column_count):
            bin_index = row_bins[column]
            masks[unsigned(column * MASK_WORDS + (bin_index >> 6))] |= 1 << (bin_index & 63)


@inlined
def _clear_bins(masks: Array, width: int, bin_sums: Floats) -> None:
    for word in range(len(masks)):
        first_bin = word // MASK_WORDS * HISTOGRAM_STRIDE + word % MASK_WORDS * 64
        bits = masks[word]
        while bits:
            offset = unsigned((first_bin + count_trailing_zeros(bits)) * width)
            for index in range(unsigned(width)):
                bin_sums[offset + index] = 0
            bits &= bits - 1


@inlined
def collect_bins(histograms: Histograms, slot: int, buckets: Buckets) -> tuple[int, bool]:
    """Copy a column's non-empty bins to ``buckets``.

    Returns the number of buckets that have a value, and whether one of missing values follows.
    """
    column = slot - histograms.slots[0]
    width = buckets.sums.shape[1]
    count = 0
    last_bin = 0
    for word in range(MASK_WORDS):
        bits = histograms.masks[unsigned(column * MASK_WORDS + word)]
        while bits:
            bin_index = 64 * word + count_trailing_zeros(bits)
            offset = unsigned((column * HISTOGRAM_STRIDE + bin_index) * width)
            sums = buckets.sums[unsigned(count)]
            is_filled = False
            for index in range(unsigned(width)):
                sums[index] = histograms.sums[offset + index]
                is_filled |= sums[index] != 0
            buckets.edges[unsigned(count)] = encode_bin_pair(last_bin, bin_index)
            last_bin = bin_index if is_filled else last_bin
            count += is_filled
            bits &= bits - 1
    has_missing = last_bin == MISSING_BIN
    return count - has_missing, has_missing
