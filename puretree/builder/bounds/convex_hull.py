"""The convex-hull filter, for unweighted *planar* nodes.

A node is planar if it has two classes, or if its impurity is linear in the variance. A threshold is
then a point (k, d) in a plane: k is the number of samples on its left, and d the sum of their
centred targets. The gain of a concave impurity is convex in (k, d), and is 0 where d is 0. So a
point inside the triangle of (0, 0), (n, 0) and another threshold, of any column, gains less than
that threshold does. Few points are outside all such triangles, and only those are scored.

The targets are quantized to integers, so that d does not depend on the order of the rows.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import generic, implements, inlined, signed, subkernel, unsigned
from ..records import NUMERIC_COLUMN, define_record
from ..sorted_order import get_sample, is_new_value
from ..statistics.class_counts import ClassCountAccumulator
from ..statistics.moments import MEAN, VARIANCE, WEIGHT, MomentAccumulator, uncentre_mean
from ..tuning import Tuning

_UNREACHABLE = 2.0**63  # a cutoff above every sum
_MAX_SUM = 2.0**61

_STATE = define_record(
    slot_start=int,  # the sorted columns that the current hull is of; 0:0 before a node's first
    slot_stop=int,
    position_count=int,  # items of `HullBuffers.positions`
    # How to read the quantized targets of class counts
    first_label=int,  # that of the node's first sample
    second_label=int,
    # How to read those of moments: deviation = origin + unit * target
    origin=float,
    unit=float,
    min_target=int,
)


class HullBuffers(NamedTuple):
    targets: Array  # [sample - node.start]: quantized, and centred so that their sum is about 0
    sums: Array  # flat [slot - slot_start, position]: d, or 0 where there is no threshold
    max_sums: Array  # [position], over those columns
    min_sums: Array
    cutoffs: Floats  # [position]: the d from which a point is outside every triangle
    positions: Array  # where some column has such a point
    state: Array  # one record


def allocate_hull_buffers(row_count: int, column_count: int, tuning: Tuning) -> HullBuffers:
    targets, max_sums, min_sums, positions = np.empty((4, row_count), np.int64)
    cell_count = max(tuning.hull_columns * row_count, tuning.hull_cells)
    sums = np.empty(min(cell_count, row_count * column_count), np.int64)
    cutoffs = np.empty(row_count)
    return HullBuffers(targets, sums, max_sums, min_sums, cutoffs, positions, np.empty(1, _STATE))


@inlined
def is_filterable(column: np.record) -> bool:
    """Whether the convex hull and the proxy score can serve this column."""
    return column.column_kind == NUMERIC_COLUMN and not column.is_binned and not column.has_missing


@inlined
def compute_hull_contraction(sample_count: int) -> float:
    """The fraction of the best score that a skipped threshold can reach.

    The hull is shrunk by this factor, which keeps the points on and near its edge: those may tie.
    The margin is far above rounding error, and narrows in large nodes, whose points are denser.
    """
    return 1 - 1 / (sample_count + 10_000)


@subkernel
def build_hull(
    accumulator: Any,
    node: np.record,
    columns: Array,
    orders: Array,
    min_branch_size: int,
    hull: HullBuffers,
) -> None:
    """Build one hull for ``columns[0]`` and as many of the following sorted columns as fit."""
    state = hull.state[0]
    size = node.stop - node.start
    if state.slot_stop == 0:
        quantize_targets(accumulator, node, hull.targets[:size], state)
    state.slot_start = columns[0].slot
    state.slot_stop = state.slot_start + _sum_targets(node, columns, orders, hull)
    _compute_cutoffs(size, min_branch_size, hull)
    count = 0
    for position in range(min_branch_size, size - min_branch_size + 1):
        max_sum = hull.max_sums[unsigned(position)]
        min_sum = hull.min_sums[unsigned(position)]
        hull.positions[unsigned(count)] = position
        count += _is_outside(max_sum, min_sum, position, size, hull.cutoffs)
    state.position_count = count


@inlined
def get_sums_offset(hull: HullBuffers, slot: int, size: int) -> int:
    """Where one column of the current hull starts in ``hull.sums``."""
    offset: int = (slot - hull.state[0].slot_start) * size
    return offset


@inlined
def filter_thresholds_by_hull(sums: Array, size: int, hull: HullBuffers, positions: Array) -> int:
    """Write the ``positions`` of a column's points outside every triangle; return their number."""
    count = 0
    for index in range(hull.state[0].position_count):
        position = hull.positions[index]
        left_sum = sums[unsigned(position)]
        positions[unsigned(count)] = position
        count += _is_outside(left_sum, left_sum, position, size, hull.cutoffs)
    return count


@inlined
def _is_outside(max_sum: int, min_sum: int, position: int, size: int, cutoffs: Floats) -> Any:
    # Swapping the branches turns (k, d) into (n - k, -d), so a point below 0 is mirrored.
    is_above = max_sum >= cutoffs[unsigned(position)]
    is_below = -min_sum >= cutoffs[unsigned(size - position)]
    return is_above | is_below


@inlined
def _sum_targets(node: np.record, columns: Array, orders: Array, hull: HullBuffers) -> int:
    """Fill in ``sums``, ``max_sums`` and ``min_sums``; return the number of columns summed."""
    start = node.start
    size = node.stop - start
    targets = hull.targets
    max_sums = hull.max_sums
    min_sums = hull.min_sums
    for position in range(size):
        max_sums[position] = 0
        min_sums[position] = 0
    count = 0
    for index in range(len(columns)):
        column = columns[index]
        if column.is_binned:
            continue
        if not is_filterable(column) or (count + 1) * size > len(hull.sums):
            break
        order = orders[column.slot, start:]
        sums = hull.sums[count * size :]
        left_sum = 0
        for position in range(size):
            item = order[position]
            sums[position] = left_sum & -signed(is_new_value(item))
            left_sum += targets[get_sample(item) - unsigned(start)]
        for position in range(size):
            column_sum = sums[position]
            max_sum = max(max_sums[position], column_sum)
            min_sum = min(min_sums[position], column_sum)
            max_sums[position] = max_sum
            min_sums[position] = min_sum
        count += 1
    return count


@inlined
def _compute_cutoffs(size: int, min_branch_size: int, hull: HullBuffers) -> None:
    """A point is outside every triangle if no point beyond it is steeper, seen from either end.

    The height at k is the largest d there, or of the mirror image of a point at n - k. The first
    loop writes the heights of the points that pass its test, and the second makes cutoffs of them.
    """
    cutoffs = hull.cutoffs
    positions = range(unsigned(min_branch_size), unsigned(max(size - min_branch_size + 1, 0)))
    max_slope = 0.0
    for right_size in positions:  # slopes from (0, 0), from right to left
        position = unsigned(size) - right_size
        height = float(max(hull.max_sums[position], -hull.min_sums[right_size]))
        slope = height / position
        cutoffs[position] = height * (slope > max_slope)
        max_slope = max(max_slope, slope)
    contraction = compute_hull_contraction(size)
    max_slope = 0.0
    for position in positions:  # slopes from (n, 0), from left to right
        height = cutoffs[position]
        slope = height / (unsigned(size) - position)
        cutoffs[position] = contraction * height + _UNREACHABLE * (slope <= max_slope)
        max_slope = max(max_slope, slope)


# Between samples and points, for each kind of statistics that has planar nodes.


@generic
def quantize_targets(accumulator: Any, node: np.record, targets: Array, state: np.record) -> None:
    """Write the node's ``targets``, and record in ``state`` how to read them."""
    raise NotImplementedError


@generic
def write_hull_table(
    accumulator: Any,
    node: np.record,
    hull: HullBuffers,
    left_size: int,
    left_sum: int,
    table: Floats,
) -> None:
    """Write the ``table[sum, branch]`` of the point (``left_size``, ``left_sum``)."""
    raise NotImplementedError


@implements(quantize_targets, ClassCountAccumulator)
def _quantize_labels(
    accumulator: ClassCountAccumulator, node: np.record, targets: Array, state: np.record
) -> None:
    """The target is n if the sample has the second label, less the number of such samples."""
    labels = accumulator.labels[node.start : node.stop]
    first_label = labels[0]
    second_label = 0
    second_count = 0
    for sample in range(len(labels)):
        is_second = signed(labels[sample] != first_label)
        targets[sample] = is_second
        second_count += is_second
        second_label = max(second_label, labels[sample] * is_second)
    for sample in range(len(labels)):
        targets[sample] = targets[sample] * len(labels) - second_count
    state.first_label = first_label
    state.second_label = second_label


@implements(write_hull_table, ClassCountAccumulator)
def _write_class_table(
    accumulator: ClassCountAccumulator,
    node: np.record,
    hull: HullBuffers,
    left_size: int,
    left_sum: int,
    table: Floats,
) -> None:
    size = node.stop - node.start
    first_label = unsigned(hull.state[0].first_label)
    second_label = unsigned(hull.state[0].second_label)
    second_count = -hull.targets[0]  # the first sample has the first label
    left_count = np.rint((left_sum + left_size * second_count) / size)  # of the second label
    right_count = second_count - left_count
    if len(table) > 2:
        for label in range(len(table)):
            table[label, 0] = 0
            table[label, 1] = 0
    table[first_label, 0] = left_size - left_count
    table[first_label, 1] = size - left_size - right_count
    table[second_label, 0] = left_count
    table[second_label, 1] = right_count


@implements(quantize_targets, MomentAccumulator)
def _quantize_deviations(
    accumulator: MomentAccumulator, node: np.record, targets: Array, state: np.record
) -> None:
    deviations = accumulator.deviations[node.start : node.stop]
    size = len(deviations)
    max_deviation = 0.0
    for sample in range(size):
        max_deviation = max(max_deviation, abs(deviations[sample]))
    scale = _MAX_SUM / size / max_deviation
    total = 0
    for sample in range(size):
        targets[sample] = signed(deviations[sample] * scale)
        total += targets[sample]
    origin = total // size
    min_target = 0
    for sample in range(size):
        targets[sample] -= origin
        min_target = min(min_target, targets[sample])
    state.origin = origin / scale
    state.unit = 1 / scale
    state.min_target = min_target


@implements(write_hull_table, MomentAccumulator)
def _write_moment_table(
    accumulator: MomentAccumulator,
    node: np.record,
    hull: HullBuffers,
    left_size: int,
    left_sum: int,
    table: Floats,
) -> None:
    state = hull.state[0]
    right_size = node.stop - node.start - left_size
    left_deviation = left_sum * state.unit / left_size
    right_deviation = -left_sum * state.unit / right_size
    left_mean = uncentre_mean(node, state.origin + left_deviation)
    right_mean = uncentre_mean(node, state.origin + right_deviation)
    # A branch of only the lowest target gets exactly that mean, as a criterion may reject a mean of
    # 0. The node's own sum is slightly above 0, hence the inequality.
    is_left_lowest = left_sum == left_size * state.min_target
    is_right_lowest = -left_sum <= right_size * state.min_target
    # An impurity that is linear in the variance depends only on the branches' mean variance.
    variance = max(node.target_variance + left_deviation * right_deviation, 0.0)
    table[WEIGHT, 0] = left_size
    table[WEIGHT, 1] = right_size
    table[MEAN, 0] = node.min_target if is_left_lowest else left_mean
    table[MEAN, 1] = node.min_target if is_right_lowest else right_mean
    table[VARIANCE, 0] = variance
    table[VARIANCE, 1] = variance
