"""From a split id to the split: its threshold, or the child of each level."""

import numpy as np

from ..._utils.arrays import Array
from ..._utils.jit import Packed, inlined, kernel, pack, subkernel, unsigned
from ..._utils.limits import MAX_EXHAUSTIVE_LEVELS
from ..._utils.numerics import compute_margin, compute_midpoint
from ...splits import ALL_BRANCHES, Multiway, OneVsRest, Split, Subset, Threshold
from ...storage.arrays import MULTIWAY, ONE_VS_REST, SUBSET, THRESHOLD
from ..context import BuildContext
from ..features import MISSING_BIN, Features, get_value
from ..frontier import Frontier
from ..records import NUMERIC_COLUMN, ONE_VS_REST_COLUMN, SPLIT, SUBSET_COLUMN, Samples, Splits
from ..sorted_order import get_sample, is_new_value
from .split_id import PRESENCE_INDEX, decode_bin_pair, decode_split_id

_compute_margin = inlined(compute_margin)
_compute_midpoint = inlined(compute_midpoint)


def decode_splits(context: BuildContext, frontier: Frontier, records: Array) -> Splits:
    """Complete the ``records``, of which there is at most one for each node."""
    features = pack(context.features)
    samples = pack(frontier.samples)
    _decode_thresholds(features, frontier.nodes, samples, records)
    if not context.max_level_count:
        return Splits(records, np.empty((0, 2), np.int64))
    capacity = min(frontier.sample_count, len(records) * context.max_level_count) + 1
    levels = np.empty((capacity, 2), np.int64)
    is_present = np.empty(MISSING_BIN + 1, np.bool_)
    level_count = _decode_nominal_splits(
        features,
        frontier.nodes,
        samples,
        records,
        context.has_fractional_instances,
        is_present,
        levels,
    )
    return Splits(records, levels[:level_count])


def create_split(
    context: BuildContext, frontier: Frontier, node: int, column_index: int, split_id: int
) -> Split:
    """One candidate as a value. Its ``missing`` is ``None`` unless it assigns missing values."""
    records = np.zeros(1, SPLIT)
    records["node"] = node
    records["column"] = column_index
    records["split_id"] = split_id
    (record,), level_children = decode_splits(context, frontier, records)
    column = context.data.schema.columns[column_index]
    missing = None if record["missing_child"] == ALL_BRANCHES else int(record["missing_child"])
    if column.levels is None:
        return Threshold(column.name, float(record["threshold"]), missing, float(record["margin"]))
    codes, children = level_children.T
    if record["split_kind"] == MULTIWAY:
        return Multiway(
            column.name, column.levels, None if missing is None else int(codes[missing])
        )
    first, second = (
        tuple(column.levels[code] for code in codes[children == child]) for child in (0, 1)
    )
    if record["split_kind"] == ONE_VS_REST:
        return OneVsRest(column.name, second[0], missing)
    return Subset(column.name, (first, second), missing)


@inlined
def get_adjacent_values(
    features: Features, samples: Samples, node_start: int, column_index: int, split_id: int
) -> tuple[float, float]:
    """The values on either side of a threshold: NaN for levels, inf for present against missing."""
    column = features.columns[unsigned(column_index)]
    slot = unsigned(column.slot)
    index, _ = decode_split_id(split_id)
    if index == PRESENCE_INDEX:
        return np.inf, np.inf
    if column.column_kind != NUMERIC_COLUMN:
        return np.nan, np.nan
    if column.is_binned:
        lower_bin, upper_bin = decode_bin_pair(index)
        return features.bin_values[slot, lower_bin], features.bin_values[slot, upper_bin]
    lower_row = samples.rows[get_sample(samples.orders[slot, unsigned(node_start + index - 1)])]
    upper_row = samples.rows[get_sample(samples.orders[slot, unsigned(node_start + index)])]
    return get_value(features, lower_row, column_index), get_value(
        features, upper_row, column_index
    )


@kernel
def _decode_thresholds(
    packed_features: Packed[Features], nodes: Array, packed_samples: Packed[Samples], splits: Array
) -> None:
    """Decode the numeric splits, and give the others the defaults of a binary split."""
    features = Features(*packed_features)
    samples = Samples(*packed_samples)
    for split in splits:
        column = features.columns[split.column]
        index, missing_branch = decode_split_id(split.split_id)
        split.split_kind = THRESHOLD
        split.child_count = 2
        split.missing_child = missing_branch
        split.level_count = 0
        split.threshold = 0
        split.margin = 0
        split.left_size = 0
        if column.column_kind == NUMERIC_COLUMN:
            if not column.is_binned and index != PRESENCE_INDEX:
                split.left_size = index
            start = nodes[split.node].start
            lower, upper = get_adjacent_values(
                features, samples, start, split.column, split.split_id
            )
            split.lower = lower
            split.threshold = _compute_midpoint(lower, upper)
            split.margin = _compute_margin(lower, split.threshold, upper)


@kernel
def _decode_nominal_splits(
    packed_features: Packed[Features],
    nodes: Array,
    packed_samples: Packed[Samples],
    splits: Array,
    has_fractional_instances: bool,
    is_present: Array,
    levels: Array,
) -> int:
    """Decode the nominal splits into ``levels``, and return how many rows of it they take."""
    features = Features(*packed_features)
    samples = Samples(*packed_samples)
    level_count = 0
    for split in splits:
        column = features.columns[split.column]
        if column.column_kind == NUMERIC_COLUMN:
            continue
        node = nodes[split.node]
        codes = levels[level_count:, 0]
        children = levels[level_count:, 1]
        count, has_missing = _list_levels(features, samples, node, split.column, is_present, codes)
        split.level_count = count
        level_count += count

        index, _ = decode_split_id(split.split_id)
        if index == PRESENCE_INDEX:
            split.split_kind = SUBSET
            for bucket in range(count):
                children[bucket] = 0
        elif column.column_kind == SUBSET_COLUMN:
            split.split_kind = SUBSET
            assigns_missing = has_missing and not has_fractional_instances
            bucket_children = children[: count + assigns_missing]
            if count > MAX_EXHAUSTIVE_LEVELS:
                order = samples.level_orders[column.level_order_slot, node.start :]
                _decode_prefix(index, order, bucket_children)
            else:
                for bucket in range(len(bucket_children)):
                    bucket_children[bucket] = index >> bucket & 1
            split.missing_child = bucket_children[count] if assigns_missing else ALL_BRANCHES
        elif column.column_kind == ONE_VS_REST_COLUMN:
            split.split_kind = ONE_VS_REST
            for bucket in range(count):
                children[bucket] = bucket == index
        else:
            split.split_kind = MULTIWAY
            split.child_count = count
            for bucket in range(count):
                children[bucket] = bucket
    return level_count


@subkernel
def _list_levels(
    features: Features,
    samples: Samples,
    node: np.record,
    column_index: int,
    is_present: Array,
    codes: Array,
) -> tuple[int, bool]:
    """Write the ``codes`` of the node's levels. Return their number, and if any is missing."""
    column = features.columns[column_index]
    count = 0
    if column.is_binned:
        for bin_index in range(column.bin_count):
            is_present[bin_index] = False
        is_present[MISSING_BIN] = False
        for row in samples.rows[node.start : node.stop]:
            is_present[features.bins[row, unsigned(column.slot)]] = True
        for bin_index in range(column.bin_count):
            codes[count] = features.bin_values[column.slot, bin_index]
            count += is_present[bin_index]
        return count, is_present[MISSING_BIN]
    order = samples.orders[column.slot, node.start : node.stop]
    for position in range(len(order)):
        if position == 0 or is_new_value(order[position]):
            code = get_value(features, samples.rows[get_sample(order[position])], column_index)
            if code != code:
                return count, True
            codes[count] = code
            count += 1
    return count, False


@inlined
def _decode_prefix(prefix_length: int, order: Array, children: Array) -> None:
    """The prefix of ``order`` against the rest, with the first bucket in the first child."""
    for rank in range(len(children)):
        children[order[rank]] = rank >= prefix_length
    is_swapped = children[0]
    for bucket in range(len(children)):
        children[bucket] ^= is_swapped
