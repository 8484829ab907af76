"""Storing each column that has few distinct values as one byte for each row, without loss."""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.jit import inlined, kernel, unsigned
from .._utils.limits import MAX_EXHAUSTIVE_LEVELS
from .._utils.numerics import HASH_MULTIPLIER
from ..data import Dataset
from ..schema import Column
from .features import MASK_WORDS, MISSING_BIN, Features
from .options import Branching
from .records import COLUMN, MULTIWAY_COLUMN, NUMERIC_COLUMN, ONE_VS_REST_COLUMN, SUBSET_COLUMN

_NOMINAL_KINDS = {
    "subset": SUBSET_COLUMN,
    "one-vs-rest": ONE_VS_REST_COLUMN,
    "multiway": MULTIWAY_COLUMN,
}
_HASH_BITS = 11
_EMPTY_HASH_SLOT = MISSING_BIN


class _BinBuffers(NamedTuple):
    bins: Array  # [slot, row]
    values: Floats  # [slot, bin]
    masks: Array  # flat [slot, word]
    hash_table: Array  # of bins, with linear probing


def bin_features(data: Dataset, branching: Branching, max_numeric_bins: int) -> Features:
    """Bin every column that fits, but leave a numeric one with more values to be sorted."""
    row_count, column_count = data.values.shape
    is_column_major = data.values.flags.f_contiguous
    values = data.values.ravel("F" if is_column_major else "C")
    values.setflags(write=False)  # or Numba would compile each kernel for both kinds of array
    row_stride, column_stride = (1, row_count) if is_column_major else (column_count, 1)

    columns = _describe_columns(data, branching)
    max_bins = min(max(max_numeric_bins, *data.schema.level_counts), MISSING_BIN)
    bin_values = np.empty((column_count, max_bins + 1))
    buffers = _BinBuffers(
        bins=np.empty((column_count, row_count), np.uint8),
        values=bin_values,
        masks=np.empty(column_count * MASK_WORDS, np.int64),
        hash_table=np.empty(2**_HASH_BITS, np.uint8),
    )
    binned_count = _bin_columns(
        values, row_stride, column_stride, columns, max_numeric_bins, buffers
    )
    bins = buffers.bins[:binned_count].T.copy()
    return Features(values, row_stride, column_stride, columns, bins, bin_values, buffers.masks)


def _describe_columns(data: Dataset, branching: Branching) -> Array:
    level_counts = data.schema.level_counts
    columns = np.zeros(len(level_counts), COLUMN)
    columns["column_kind"] = [_get_column_kind(column, branching) for column in data.schema.columns]
    columns["level_count"] = level_counts
    columns["level_order_slot"] = -1
    if branching == "subset" and max(level_counts) > MAX_EXHAUSTIVE_LEVELS:
        has_many_levels = columns["level_count"] > MAX_EXHAUSTIVE_LEVELS
        columns["level_order_slot"][has_many_levels] = np.arange(has_many_levels.sum())
    return columns


def _get_column_kind(column: Column, branching: Branching) -> int:
    return NUMERIC_COLUMN if column.levels is None else _NOMINAL_KINDS[branching]


@kernel
def _bin_columns(
    values: Floats,
    row_stride: int,
    column_stride: int,
    columns: Array,
    max_numeric_bins: int,
    buffers: _BinBuffers,
) -> int:
    """Give each column its slot, bin those that fit, and return their number."""
    binned_count = 0
    for index in range(len(columns)):
        column = columns[index]
        cells = values[index * column_stride :]
        max_bins = max_numeric_bins if column.column_kind == NUMERIC_COLUMN else MISSING_BIN
        if 0 < column.level_count <= max_bins:
            bin_count = column.level_count
            _bin_levels(cells, unsigned(row_stride), bin_count, buffers, binned_count)
        else:
            bin_count = _bin_values(cells, unsigned(row_stride), max_bins, buffers, binned_count)
        column.is_binned = bin_count <= max_bins
        if column.is_binned:
            column.slot = binned_count
            column.bin_count = bin_count
            column.has_missing = _has_missing_bin(buffers.bins[binned_count])
            _write_mask(bin_count, column.has_missing, buffers.masks[binned_count * MASK_WORDS :])
            binned_count += 1
        else:
            column.slot = index - binned_count
    return binned_count


@inlined
def _bin_levels(
    cells: Floats, stride: int, level_count: int, buffers: _BinBuffers, slot: int
) -> None:
    """Use the code of each level as its bin."""
    bins = buffers.bins[slot]
    for row in range(unsigned(len(bins))):
        value = cells[row * stride]
        bins[row] = np.int32(value if value == value else MISSING_BIN) & MISSING_BIN
    for code in range(level_count):
        buffers.values[slot, code] = code


@inlined
def _bin_values(cells: Floats, stride: int, max_bins: int, buffers: _BinBuffers, slot: int) -> int:
    """Give each distinct value a bin and return their number, or stop at ``max_bins + 1``."""
    bins = buffers.bins[slot]
    bin_values = buffers.values[slot]
    table = buffers.hash_table
    for index in range(len(table)):
        table[index] = _EMPTY_HASH_SLOT
    bin_count = 0
    for row in range(unsigned(len(bins))):
        value = cells[row * stride] + 0.0  # -0 becomes 0
        if value != value:
            bins[row] = MISSING_BIN
            continue
        bits = unsigned(np.float64(value).view(np.uint64))
        probe = bits * unsigned(HASH_MULTIPLIER) >> unsigned(64 - _HASH_BITS)
        bin_index = table[probe]
        while bin_index != _EMPTY_HASH_SLOT and bin_values[bin_index] != value:
            probe = (probe + unsigned(1)) & unsigned(2**_HASH_BITS - 1)
            bin_index = table[probe]
        if bin_index == _EMPTY_HASH_SLOT:
            if bin_count == max_bins:
                return max_bins + 1
            bin_index = np.uint8(bin_count)
            table[probe] = bin_index
            bin_values[bin_index] = value
            bin_count += 1
        bins[row] = bin_index
    _sort_bins(bins, bin_values[:bin_count], table)
    return bin_count


@inlined
def _sort_bins(bins: Array, bin_values: Floats, ranks: Array) -> None:
    """Renumber the bins from order of appearance to order of value. ``ranks`` is scratch."""
    for index in range(len(bin_values)):
        rank = 0
        for other in range(len(bin_values)):
            rank += bin_values[other] < bin_values[index]
        ranks[index] = rank
    ranks[MISSING_BIN] = MISSING_BIN
    for row in range(len(bins)):
        bins[row] = ranks[bins[row]]
    for index in range(len(bin_values)):  # apply the permutation in place, cycle by cycle
        while ranks[index] != index:
            target = ranks[index]
            bin_values[index], bin_values[target] = bin_values[target], bin_values[index]
            ranks[index], ranks[target] = ranks[target], target


@inlined
def _has_missing_bin(bins: Array) -> bool:
    max_bin = np.uint8(0)
    for row in range(len(bins)):
        max_bin = max(max_bin, bins[row])
    return bool(max_bin == MISSING_BIN)


@inlined
def _write_mask(bin_count: int, has_missing: bool, mask: Array) -> None:
    for word in range(MASK_WORDS):
        bit_count = max(bin_count - 64 * word, 0)
        mask[word] = (1 << bit_count) - 1 if bit_count < 64 else -1
    mask[MISSING_BIN // 64] |= has_missing << MISSING_BIN % 64
