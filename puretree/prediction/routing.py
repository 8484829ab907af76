"""The kernels that route rows from the root to their leaves."""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from .._utils.jit import inlined, kernel, unsigned
from .routing_table import RoutingTable

BLOCK_SIZE = 64
"""How many rows descend together: enough to hide memory latency, few enough to stay in cache."""

# In a large tree most rows stop long before the last one does, so blocks start larger.
_LARGE_TREE_NODE_COUNT = 256
_LARGE_TREE_BLOCK_SIZE = 4 * BLOCK_SIZE


class FeatureMatrix(NamedTuple):
    """A row-major or column-major matrix as one Numba type, so that a kernel compiles once."""

    cells: Floats
    row_stride: int
    column_stride: int
    row_count: int


def make_feature_matrix(features: Floats) -> FeatureMatrix:
    """A read-only view of ``features[row, column]``, or a copy if that is not contiguous."""
    row_count, column_count = features.shape
    is_column_major = features.flags.f_contiguous
    cells = features.ravel("F" if is_column_major else "C")
    cells.setflags(write=False)
    if is_column_major:
        return FeatureMatrix(cells, 1, row_count, row_count)
    return FeatureMatrix(cells, column_count, 1, row_count)


def gather_outputs(table: RoutingTable, features: Floats, outputs: Array, results: Array) -> int:
    """Set ``results[row] = outputs[node]``, where ``node`` is the one at which the row stops.

    That is its leaf, or the first fork at which it becomes fractional. Returns the number of
    fractional rows. Items of any 8-byte dtype are copied as integers, so the kernel compiles once.
    """
    node_count = len(outputs)
    block_size = BLOCK_SIZE if node_count < _LARGE_TREE_NODE_COUNT else _LARGE_TREE_BLOCK_SIZE
    return _route_blocks(
        table,
        make_feature_matrix(features),
        outputs.view(np.int64).reshape(node_count, -1),
        np.empty((3, block_size), np.uint64),
        results.view(np.int64).ravel(),
    )


def average_outputs(
    table: RoutingTable, features: Floats, outputs: Floats, start_nodes: Ints
) -> Floats:
    """The mean output of the leaves that each row reaches, weighted by its fraction in each."""
    node_count = len(outputs)
    output_matrix = outputs.reshape(node_count, -1)
    results = np.zeros((len(features), output_matrix.shape[1]))
    _accumulate_outputs(
        table,
        make_feature_matrix(features),
        output_matrix,
        start_nodes,
        np.empty(node_count, np.uint64),
        np.empty(node_count),
        results,
    )
    return results.reshape(len(features), *outputs.shape[1:])


@inlined
def find_next_node(table: RoutingTable, features: FeatureMatrix, row: int, index: int) -> int:
    """The child of node ``index`` that takes ``row``, as an unsigned integer.

    It is ``index`` itself at a leaf, and at a fork where the row goes down every branch.
    """
    node = table.nodes[unsigned(index)]
    row_offset = unsigned(row) * unsigned(features.row_stride)
    value = features.cells[row_offset + node.column * unsigned(features.column_stride)]
    if (value == value) & (node.threshold == node.threshold):
        # Arithmetic instead of a branch, which the processor would often mispredict.
        return unsigned(node.first_child) + unsigned(value > node.threshold)
    fallback = table.fallbacks[unsigned(index)]
    if value != value:
        return unsigned(fallback.missing_child)
    # A branchless binary search for the level.
    item = unsigned(fallback.level_start)
    count = unsigned(fallback.level_stop - fallback.level_start)
    while count > unsigned(1):
        half = count >> unsigned(1)
        item += half * unsigned(table.levels[item + half].code <= value)
        count -= half
    if count and table.levels[item].code == value:
        return unsigned(table.levels[item].child)
    return unsigned(fallback.unlisted_child)


@kernel
def _route_blocks(
    table: RoutingTable, features: FeatureMatrix, outputs: Ints, workspace: Array, results: Ints
) -> int:
    """The rows of a block are interleaved, so that no load has to wait for the one before it.

    Rows that have stopped are removed every four steps, in a separate loop: removing them on the
    way makes each store depend on a complete step, which is three times as slow.
    """
    active_rows = workspace[0]  # counted from the start of the block
    active_nodes = workspace[1]  # where each active row is
    last_nodes = workspace[2]  # where each row of the block was after the last four steps
    block_size = workspace.shape[1]
    output_width = unsigned(outputs.shape[1])
    fractional_count = 0
    for block_start in range(0, features.row_count, block_size):
        row_count = unsigned(min(block_size, features.row_count - block_start))
        for row in range(row_count):
            active_rows[row] = row
            active_nodes[row] = 0
            last_nodes[row] = 0
        active_count = row_count
        while active_count:
            for _ in range(2):
                for slot in range(active_count):
                    row = unsigned(block_start) + active_rows[slot]
                    node = find_next_node(table, features, row, active_nodes[slot])
                    active_nodes[slot] = find_next_node(table, features, row, node)
            kept_count = unsigned(0)
            for slot in range(active_count):
                row = active_rows[slot]
                node = active_nodes[slot]
                is_fork = table.nodes[node].first_child != node
                has_moved = last_nodes[row] != node
                last_nodes[row] = node
                active_rows[kept_count] = row
                active_nodes[kept_count] = node
                kept_count += unsigned(is_fork & has_moved)
                fractional_count += is_fork & (not has_moved)
            active_count = kept_count
        for output in range(output_width):
            for row in range(row_count):
                result_index = (unsigned(block_start) + row) * output_width + output
                results[result_index] = outputs[last_nodes[row], output]
    return fractional_count


@kernel
def _accumulate_outputs(
    table: RoutingTable,
    features: FeatureMatrix,
    outputs: Floats,
    start_nodes: Ints,
    node_stack: Array,
    fraction_stack: Floats,
    results: Floats,
) -> None:
    for row in range(features.row_count):
        node_stack[0] = start_nodes[row]
        fraction_stack[0] = 1.0
        stack_size = 1
        while stack_size:
            stack_size -= 1
            node = node_stack[stack_size]
            fraction = fraction_stack[stack_size]
            next_node = find_next_node(table, features, row, node)
            if next_node != node:
                node_stack[stack_size] = next_node
                stack_size += 1
            elif table.fallbacks[node].child_count:
                for branch in range(table.fallbacks[node].child_count):
                    child = table.nodes[node].first_child + branch
                    if table.branch_fractions[child] > 0:
                        node_stack[stack_size] = child
                        fraction_stack[stack_size] = fraction * table.branch_fractions[child]
                        stack_size += 1
            else:
                for output in range(outputs.shape[1]):
                    results[row, output] += fraction * outputs[node, output]
