"""Sorting each column that is not binned, once. The partitioner keeps the order from then on.

NumPy sorts integers three times as fast as it argsorts floats. So each value becomes an integer
*key* with the same order, whose lowest bits are replaced by its row.
"""

import numpy as np

from .._utils.arrays import Array, Bools
from .._utils.jit import kernel, signed, unsigned
from .features import Features, get_value
from .sorted_order import encode_item, get_sample, is_new_value
from .threads import Threads
from .tuning import Tuning

_MAX_KEY = 2**63 - 1  # that of a missing value
_SORT_COST = 5  # of a cell, relative to scanning it


def presort_columns(features: Features, threads: Threads, tuning: Tuning) -> Array:
    """``orders[slot, position]`` of the sorted columns, for a node that has every row.

    This also sets ``has_missing`` in the records of those columns.
    """
    row_count = len(features.bins)
    columns = (~features.columns["is_binned"]).nonzero()[0]
    orders = np.empty((len(columns), row_count), np.uint32)
    step = max(1, tuning.presort_cells // row_count)

    def sort_chunk(chunk: slice) -> None:
        for start in range(chunk.start, chunk.stop, step):
            slots = slice(start, min(start + step, chunk.stop))
            _sort_columns(features, columns[slots], orders[slots])

    threads.map(sort_chunk, threads.split_columns(len(columns), _SORT_COST * row_count))
    return orders


def select_orders(orders: Array, subsets: Bools) -> Array:
    """The orders for one node for each of ``subsets[node, row]``, without sorting again."""
    selected = np.empty((len(orders), np.count_nonzero(subsets)), np.uint32)
    start = 0
    for subset in subsets:
        sample_of_row = subset.cumsum() + (start - 1)
        _select_rows(orders, np.ascontiguousarray(subset), sample_of_row, start, selected)
        start += int(np.count_nonzero(subset))
    return selected


def _sort_columns(features: Features, columns: Array, orders: Array) -> None:
    row_bits = (orders.shape[1] - 1).bit_length()
    packed_keys, keys = np.empty((2, *orders.shape), np.int64)
    _compute_keys(features, columns, row_bits, keys, packed_keys)
    packed_keys.sort()
    while not _write_orders(packed_keys, keys, row_bits, orders):
        # Some values differ only in the bits that were replaced. Few are out of order, so a stable
        # sort by the full keys is quick.
        rows = packed_keys & (2**row_bits - 1)
        ranks = np.take_along_axis(keys, rows, 1).argsort(kind="stable")
        packed_keys = np.take_along_axis(packed_keys, ranks, 1)


@kernel
def _compute_keys(
    features: Features, columns: Array, row_bits: int, keys: Array, packed_keys: Array
) -> None:
    """Write the keys, and record which of the columns have a missing value."""
    for row in range(keys.shape[1]):  # in a wide table, the cells of one row are in one page
        for slot in range(len(columns)):
            value = np.float64(get_value(features, row, columns[slot]) + 0.0)  # -0 becomes 0
            bits = signed(value.view(np.int64))
            key = bits ^ (bits >> 63 & _MAX_KEY)  # negative floats are in reverse order of bits
            if value != value:
                key = _MAX_KEY
                features.columns[columns[slot]].has_missing = True
            keys[slot, row] = key
            packed_keys[slot, row] = key >> row_bits << row_bits | row


@kernel
def _write_orders(packed_keys: Array, keys: Array, row_bits: int, orders: Array) -> bool:
    """Write the order of each column. Return ``False`` if the full keys are not in that order."""
    for slot in range(len(keys)):
        previous_key = -_MAX_KEY
        for position in range(keys.shape[1]):
            row = packed_keys[slot, position] & ((1 << row_bits) - 1)
            key = keys[slot, unsigned(row)]
            if key < previous_key:
                return False
            orders[slot, position] = encode_item(row, key != previous_key)
            previous_key = key
    return True


@kernel
def _select_rows(
    orders: Array, is_selected: Bools, sample_of_row: Array, start: int, selected: Array
) -> None:
    for slot in range(len(orders)):
        position = start
        is_new = 0
        for item in orders[slot]:
            row = get_sample(item)
            is_new |= is_new_value(item)
            if is_selected[row]:
                selected[slot, position] = encode_item(sample_of_row[row], is_new)
                position += 1
                is_new = 0
