"""Moving the samples of a frontier to the children of its nodes.

A child gets the samples that its split sends to it, in their old order, and then a fractional
instance of each sample that goes to every child. Sorted columns keep their order, so no column is
ever sorted again.
"""

from typing import Any

import numpy as np

from .._utils.arrays import Array, Floats
from .._utils.jit import Packed, inlined, kernel, pack, signed, unsigned
from .._utils.limits import MAX_ROWS
from .._utils.numerics import MIN_WEIGHT, TOLERANCE
from ..errors import Argument, InputError
from ..splits import ALL_BRANCHES
from ..storage.arrays import MULTIWAY, THRESHOLD
from .buffers import PartitionBuffers
from .context import BuildContext
from .exact_sum import sum_weights, sum_weights_by_key
from .features import Features
from .frontier import Frontier, create_frontier
from .records import NODE, Samples, Splits
from .sorted_order import encode_item, get_sample, is_new_value
from .tie_breaking import derive_child_seed
from .workspace import Workspace


def partition_frontier(
    context: BuildContext, frontier: Frontier, splits: Splits, workspace: Workspace
) -> Frontier:
    """The frontier of the non-empty children. This completes the records of ``splits``."""
    options = context.options
    samples = frontier.samples
    buffers = workspace.get_partition_buffers(len(samples.rows))
    records = splits.records
    is_binary = options.branching != "multiway"
    children = np.zeros(2 * len(records) if is_binary else records["child_count"].sum(), NODE)
    uses_best_branch = options.missing == "best-branch"
    sample_count = _route_samples(
        pack(context.features),
        frontier.nodes,
        pack(samples),
        records,
        splits.levels,
        uses_best_branch,
        pack(buffers),
        children,
    )
    if sample_count > MAX_ROWS:
        raise _make_sample_count_error(sample_count, frontier.depth + 1)
    if not isinstance(options.ties, str):
        seeds = children["tie_break_seed"].astype(np.uint64)
        branches = children["branch"].astype(np.uint64)
        children["tie_break_seed"] = derive_child_seed(options.ties, seeds, branches)

    new_samples, accumulator = workspace.swap_samples(samples, frontier.accumulator, sample_count)
    _move_samples(
        frontier.nodes,
        samples.rows,
        samples.weights,
        records,
        children,
        pack(buffers),
        new_samples.rows,
        new_samples.weights,
    )
    depth = frontier.depth + 1
    next_frontier = create_frontier(context, depth, children, new_samples, accumulator, workspace)
    if len(samples.orders):
        _partition_orders(context, frontier, records, buffers, next_frontier)
    return next_frontier


def _partition_orders(
    context: BuildContext,
    frontier: Frontier,
    splits: Array,
    buffers: PartitionBuffers,
    next_frontier: Frontier,
) -> None:
    orders = frontier.samples.orders

    def partition_chunk(slots: slice) -> None:
        thread_buffers = buffers
        if slots.start:
            cursors, last_ranks = np.empty((2, len(buffers.cursors)), np.int64)
            order = np.empty_like(buffers.order)
            thread_buffers = buffers._replace(order=order, cursors=cursors, last_ranks=last_ranks)
        _move_orders(
            frontier.nodes,
            orders[slots],
            splits,
            next_frontier.nodes,
            pack(thread_buffers),
            next_frontier.samples.orders[slots],
        )

    threads = context.threads
    threads.map(partition_chunk, threads.split_columns(len(orders), frontier.sample_count))


def _make_sample_count_error(sample_count: int, depth: int) -> InputError:
    problem = (
        Argument("missing", "fractional"),
        f" makes {sample_count:,} fractional instances at depth {depth}, ",
        f"and the limit is {MAX_ROWS:,}.",
    )
    remedy = "Use ", Argument("missing", "best-branch"), ", or set ", Argument("min_leaf"), "."
    return InputError(problem, remedy)


# Step 1: which child does each sample go to?


@kernel
def _route_samples(
    packed_features: Packed[Features],
    nodes: Array,
    packed_samples: Packed[Samples],
    splits: Array,
    levels: Array,
    uses_best_branch: bool,
    packed_buffers: Packed[PartitionBuffers],
    children: Array,
) -> int:
    """Fill in ``buffers.child_of_sample`` and ``children``; return the number of new samples."""
    features = Features(*packed_features)
    samples = Samples(*packed_samples)
    buffers = PartitionBuffers(*packed_buffers)
    level_index = 0
    first_child = 0
    sample_count = 0
    for split in splits:
        node = nodes[split.node]
        node.child_count = split.child_count
        split_levels = levels[level_index : level_index + split.level_count]
        level_index += split.level_count
        rows = samples.rows[node.start : node.stop]
        weights = samples.weights[node.start : node.stop]
        child_of_sample = buffers.child_of_sample[node.start : node.stop]
        sizes = buffers.child_sizes[: split.child_count]
        child_weights = buffers.child_weights[: split.child_count]

        column = features.columns[split.column]
        if split.left_size and not column.has_missing:
            order = samples.orders[column.slot, node.start : node.stop]
            _apply_split_by_order(order, split, buffers.child_of_sample)
        else:
            child_of_level = buffers.child_of_level
            _apply_split_by_value(
                features, rows, split, split_levels, child_of_level, child_of_sample
            )
        _sum_child_weights(child_of_sample, weights, split.fractional_count, sizes, child_weights)
        missing_child = split.missing_child
        if missing_child == ALL_BRANCHES and uses_best_branch:
            # No training value was missing. At prediction, the largest child takes those that are.
            missing_child = _find_first_max(child_weights)

        split.first_child = first_child
        split.missing_branch = ALL_BRANCHES
        for index in range(split.child_count):
            child = children[first_child + index]
            child.start = sample_count
            sample_count += sizes[index] + split.fractional_count
            child.stop = sample_count
            child.tree = node.tree
            child.tie_break_seed = node.tie_break_seed  # the caller derives the child's from it
            child.branch = split_levels[index, 0] if split.split_kind == MULTIWAY else index
            if index == missing_child:
                split.missing_branch = child.branch
        first_child += split.child_count
    return sample_count


@inlined
def _apply_split_by_order(order: Array, split: np.record, child_of_sample: Array) -> None:
    """This reads no value, and so avoids a cache miss for each row."""
    left_size = split.left_size
    for position in range(len(order)):
        child_of_sample[get_sample(order[position])] = position >= left_size
    split.fractional_count = 0


@inlined
def _apply_split_by_value(
    features: Features,
    rows: Array,
    split: np.record,
    levels: Array,
    child_of_level: Array,
    child_of_sample: Array,
) -> None:
    for index in range(len(levels)):
        child_of_level[levels[index, 0]] = levels[index, 1]
    values = features.values[split.column * features.column_stride :]
    stride = unsigned(features.row_stride)
    is_threshold = split.split_kind == THRESHOLD
    lower = split.lower
    missing_child = split.missing_child
    missing_count = 0
    for sample in range(len(rows)):
        value = values[rows[sample] * stride]
        if value != value:
            child_of_sample[sample] = missing_child
            missing_count += 1
        elif is_threshold:
            child_of_sample[sample] = value > lower
        else:
            child_of_sample[sample] = child_of_level[np.uint32(value)]
    split.fractional_count = missing_count if missing_child == ALL_BRANCHES else 0


@inlined
def _sum_child_weights(
    child_of_sample: Array, weights: Floats, fractional_count: int, sizes: Array, totals: Floats
) -> None:
    """Write the size and the total weight of each child, without fractional instances."""
    if len(sizes) == 2 and not fractional_count:  # then the sums stay in registers
        right_size = 0
        left_total = 0.0
        right_total = 0.0
        for sample in range(len(weights)):
            right_weight = weights[sample] * child_of_sample[sample]
            right_size += child_of_sample[sample]
            left_total += weights[sample] - right_weight
            right_total += right_weight
        sizes[0] = len(weights) - right_size
        sizes[1] = right_size
        totals[0] = left_total
        totals[1] = right_total
        return
    for child in range(len(sizes)):
        sizes[child] = 0
        totals[child] = 0
    for sample in range(len(weights)):
        if child_of_sample[sample] != ALL_BRANCHES:
            sizes[np.uint32(child_of_sample[sample])] += 1
            totals[np.uint32(child_of_sample[sample])] += weights[sample]


@inlined
def _find_first_max(weights: Floats) -> int:
    """``numerics.find_first_max``, for kernels."""
    max_weight = 0.0
    for weight in weights:
        max_weight = max(max_weight, weight)
    index = 0
    while weights[index] < max_weight * (1 - TOLERANCE):
        index += 1
    return index


# Step 2: move rows and weights. A sample's *destination* packs its index in the next frontier with
# the parity of its child, so that step 3 reads one number. A sample that goes to every child has no
# single index, so its destination has its offset among each child's fractional instances.


@inlined
def _encode_destination(index: int, child: int) -> Any:
    return 2 * signed(index) + (child & 1)


@inlined
def _decode_destination(destination: int) -> tuple[int, int]:
    return signed(destination) >> 1, signed(destination) & 1


@kernel
def _move_samples(
    nodes: Array,
    all_rows: Array,
    all_weights: Floats,
    splits: Array,
    children: Array,
    packed_buffers: Packed[PartitionBuffers],
    new_rows: Array,
    new_weights: Floats,
) -> None:
    """Write ``new_rows``, ``new_weights`` and ``buffers.destinations``."""
    buffers = PartitionBuffers(*packed_buffers)
    cursors = buffers.cursors
    for split in splits:
        node = nodes[split.node]
        siblings = children[split.first_child : split.first_child + split.child_count]
        rows = all_rows[node.start : node.stop]
        weights = all_weights[node.start : node.stop]
        child_of_sample = buffers.child_of_sample[node.start : node.stop]
        destinations = buffers.destinations[node.start : node.stop]
        for child in range(len(siblings)):
            cursors[child] = siblings[child].start
        fractional_offset = 0
        for sample in range(len(rows)):
            if child_of_sample[sample] == ALL_BRANCHES:
                destinations[sample] = _encode_destination(fractional_offset, 0)
                fractional_offset += 1
                continue
            child_key = np.uint32(child_of_sample[sample])
            new_sample = unsigned(cursors[child_key])
            cursors[child_key] += 1
            destinations[sample] = _encode_destination(new_sample, child_of_sample[sample])
            new_rows[new_sample] = rows[sample]
            new_weights[new_sample] = weights[sample]
        if split.fractional_count:
            _add_fractional_instances(
                rows,
                weights,
                child_of_sample,
                siblings,
                cursors,
                buffers.terms,
                new_rows,
                new_weights,
            )


@inlined
def _add_fractional_instances(
    rows: Array,
    weights: Floats,
    child_of_sample: Array,
    children: Array,
    cursors: Array,
    terms: Floats,
    new_rows: Array,
    new_weights: Floats,
) -> None:
    """Append to each child its fraction of every sample that lacks the value, as C4.5 does."""
    known_weight = sum_weights_by_key(weights, child_of_sample, 0, len(children), terms)
    for child in range(len(children)):
        cursor = cursors[child]
        child_weight = sum_weights(new_weights[children[child].start : cursor], terms)
        fraction = child_weight / known_weight
        for sample in range(len(rows)):
            if child_of_sample[sample] == ALL_BRANCHES:
                new_rows[unsigned(cursor)] = rows[sample]
                new_weights[unsigned(cursor)] = max(weights[sample] * fraction, MIN_WEIGHT)
                cursor += 1


# Step 3: partition the order of each sorted column.


@kernel
def _move_orders(
    nodes: Array,
    orders: Array,
    splits: Array,
    children: Array,
    packed_buffers: Packed[PartitionBuffers],
    new_orders: Array,
) -> None:
    buffers = PartitionBuffers(*packed_buffers)
    destinations = buffers.destinations
    for split in splits:
        node = nodes[split.node]
        siblings = children[split.first_child : split.first_child + split.child_count]
        are_all_pure = True
        for sibling in siblings:
            are_all_pure &= sibling.is_pure
        if are_all_pure:  # none will be scanned
            continue
        for slot in range(len(orders)):
            # `new_orders` may be `orders` itself: the children end no later than their parent did.
            order = buffers.order[: node.stop - node.start]
            are_values_distinct = _copy_order(orders[slot, node.start : node.stop], order)
            new_order = new_orders[slot]
            if len(siblings) != 2 or split.fractional_count:
                _move_any_order(order, siblings, split.fractional_count, buffers, new_order)
                continue
            left = siblings[0]
            right = siblings[1]
            if left.is_pure or right.is_pure:
                _filter_order(order, destinations, right if left.is_pure else left, new_order)
            elif are_values_distinct:
                _move_distinct_order(order, destinations, left.start, right.start, new_order)
            else:
                _move_tied_order(order, destinations, left.start, right.start, new_order)


@inlined
def _copy_order(order: Array, copy: Array) -> bool:
    """Copy the order, and return whether all its values are distinct."""
    common_bits = np.uint32(1)
    for position in range(len(order)):
        item = order[position]
        copy[position] = item
        common_bits = np.uint32(common_bits & item)
    return bool(is_new_value(common_bits))


# In the next three, `left` and `right` are write cursors, and arithmetic replaces branches, which
# would be mispredicted.


@inlined
def _filter_order(order: Array, destinations: Array, child: np.record, new_order: Array) -> None:
    """Write the order of one child only, as its sibling is pure and will not be scanned."""
    start = child.start
    size = unsigned(child.stop - start)
    child_order = new_order[start:]
    count = unsigned(0)
    position = unsigned(0)
    is_new = 1  # the value has changed since the child last took a sample
    while count < size:
        item = order[position]
        sample, _ = _decode_destination(destinations[get_sample(item)])
        is_kept = signed(unsigned(sample - start) < size)
        is_new |= signed(is_new_value(item))
        child_order[count] = encode_item(sample, is_new)
        is_new &= is_kept ^ 1
        count += unsigned(is_kept)
        position += unsigned(1)


@inlined
def _move_distinct_order(
    order: Array, destinations: Array, left: int, right: int, new_order: Array
) -> None:
    for position in range(len(order)):
        sample, is_right = _decode_destination(destinations[get_sample(order[position])])
        new_order[unsigned(left + (right - left & -is_right))] = encode_item(sample, 1)
        left += is_right ^ 1
        right += is_right


@inlined
def _move_tied_order(
    order: Array, destinations: Array, left: int, right: int, new_order: Array
) -> None:
    was_right = 0
    is_new_to_other = 1  # the value has changed since the other child last took a sample
    for position in range(len(order)):
        item = order[position]
        sample, is_right = _decode_destination(destinations[get_sample(item)])
        has_switched = is_right ^ was_right
        is_new = signed(is_new_value(item))
        new_item = encode_item(sample, is_new | is_new_to_other & has_switched)
        new_order[unsigned(left + (right - left & -is_right))] = new_item
        left += is_right ^ 1
        right += is_right
        was_right = is_right
        is_new_to_other = is_new | is_new_to_other & ~has_switched


@inlined
def _move_any_order(
    order: Array,
    children: Array,
    fractional_count: int,
    buffers: PartitionBuffers,
    new_order: Array,
) -> None:
    for child in range(len(children)):
        buffers.cursors[child] = children[child].start
        buffers.last_ranks[child] = -1
    rank = 0  # of the current value, among the node's distinct values
    for position in range(len(order)):
        rank += is_new_value(order[position])
        sample = get_sample(order[position])
        index, _ = _decode_destination(buffers.destinations[sample])
        if buffers.child_of_sample[sample] != ALL_BRANCHES:
            _append_item(index, rank, unsigned(buffers.child_of_sample[sample]), buffers, new_order)
            continue
        for child in range(unsigned(len(children))):
            new_sample = children[child].stop - fractional_count + index
            _append_item(new_sample, rank, child, buffers, new_order)


@inlined
def _append_item(
    sample: int, rank: int, child: int, buffers: PartitionBuffers, new_order: Array
) -> None:
    cursor = buffers.cursors[child]
    new_order[unsigned(cursor)] = encode_item(sample, buffers.last_ranks[child] != rank)
    buffers.cursors[child] = cursor + 1
    buffers.last_ranks[child] = rank
