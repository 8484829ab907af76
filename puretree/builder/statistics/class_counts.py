"""Class counts: a sample adds its weight to the count of its class.

With *class compaction*, a sample's label is the index of its class among those present in its
node. Deep nodes have few classes, so their candidates then fit in narrow tables.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import implements, inlined, signed, unsigned
from ..exact_sum import sum_weights_by_key
from ..sorted_order import get_sample
from . import interface

_ONE = unsigned(1)
_MIN_LONG_BUCKET = 8  # samples
_SHORT_BUCKET_RUN = 32  # buckets
_MAX_PACKED_CLASSES = 8  # a byte for each, in one register
_MAX_PACKED_COUNT = 255


class ClassCountAccumulator(NamedTuple):
    classes: Array  # [row]
    labels: Array  # [sample]
    class_count: int
    is_unweighted: bool  # every sample has weight 1
    compacts_classes: bool

    def allocate(self, capacity: int) -> "ClassCountAccumulator":
        return self._replace(labels=np.empty(capacity, np.uint16))

    def sum_single_rows(self) -> Floats:
        return np.eye(self.class_count)

    def unscale_sums(self, sums: Floats, target_scale: Any) -> Floats:
        return sums

    def get_value_and_variance(self, sums: Floats) -> tuple[Floats, Floats]:
        return sums, np.zeros(len(sums))


@implements(interface.summarize_node, ClassCountAccumulator)
def _summarize_node(
    accumulator: ClassCountAccumulator,
    node: np.record,
    rows: Array,
    weights: Floats,
    has_integer_weights: bool,
    terms: Floats,
    counts: Floats,
) -> None:
    labels = accumulator.labels[node.start : node.stop]
    for sample in range(len(rows)):
        labels[sample] = accumulator.classes[rows[sample]]

    if len(counts) == 2 and has_integer_weights:  # one sum, which stays in a register
        second_count = 0
        for sample in range(len(rows)):
            second_count += int(weights[sample]) * labels[sample]
        counts[0] = node.weight - second_count
        counts[1] = second_count
    else:
        for sample in range(len(rows)):
            counts[labels[sample]] += weights[sample]

    node.class_count = 0
    for label in range(len(counts)):
        if counts[label] > 0 and not has_integer_weights:
            counts[label] = sum_weights_by_key(weights, labels, label, label, terms)
        node.class_count += counts[label] > 0
    node.is_pure = node.class_count == 1
    node.is_planar = node.class_count == 2
    node.target_scale = 1.0
    if accumulator.compacts_classes:
        _compact_labels(counts, labels, terms)  # `terms` is free again


@inlined
def _compact_labels(counts: Floats, labels: Array, new_labels: Floats) -> None:
    present_count = 0
    for label in range(len(counts)):
        new_labels[label] = present_count
        present_count += counts[label] > 0
    for sample in range(len(labels)):
        labels[sample] = int(new_labels[labels[sample]])


@implements(interface.get_contribution, ClassCountAccumulator)
def _get_label(accumulator: ClassCountAccumulator, sample: int) -> Any:
    return accumulator.labels[sample]


@implements(interface.add_contribution, ClassCountAccumulator)
def _add_label(
    accumulator: ClassCountAccumulator, flat_sums: Floats, offset: int, label: int, weight: float
) -> None:
    flat_sums[offset + label] += weight


@implements(interface.sum_buckets, ClassCountAccumulator)
def _sum_buckets(
    accumulator: ClassCountAccumulator, order: Array, weights: Floats, edges: Array, counts: Floats
) -> None:
    labels = accumulator.labels
    flat_sums = counts.reshape(counts.size)
    interface.clear_sums(flat_sums)
    can_pack = accumulator.is_unweighted and counts.shape[1] <= _MAX_PACKED_CLASSES
    bucket = 0
    while bucket < len(counts):
        start = edges[unsigned(bucket)]
        stop = edges[unsigned(bucket + 1)]
        if stop - start < _MIN_LONG_BUCKET:
            next_bucket = max(min(bucket + _SHORT_BUCKET_RUN, len(counts) - 1), bucket + 1)
            _count_short_buckets(order, labels, weights, edges, bucket, next_bucket, counts)
            bucket = next_bucket
            continue
        bucket_counts = counts[unsigned(bucket)]
        if can_pack:
            _count_in_register(order, labels, unsigned(start), unsigned(stop), bucket_counts)
        else:
            for position in range(unsigned(start), unsigned(stop)):
                sample = get_sample(order[position])
                bucket_counts[labels[sample]] += weights[sample]
        bucket += 1


@inlined
def _count_short_buckets(
    order: Array,
    labels: Array,
    weights: Floats,
    edges: Array,
    bucket_start: int,
    bucket_stop: int,
    counts: Floats,
) -> None:
    """Count several buckets in one loop, since the end of a short loop is mispredicted."""
    bucket = unsigned(bucket_start)
    for position in range(unsigned(edges[bucket]), unsigned(edges[unsigned(bucket_stop)])):
        sample = get_sample(order[position])
        counts[bucket, labels[sample]] += weights[sample]
        bucket += unsigned(position + _ONE == unsigned(edges[bucket + _ONE]))


@inlined
def _count_in_register(order: Array, labels: Array, start: int, stop: int, counts: Floats) -> None:
    """Count unweighted samples in the bytes of one integer, so that no add waits for memory."""
    while start < stop:
        chunk_stop = min(stop, start + unsigned(_MAX_PACKED_COUNT))
        packed = unsigned(0)
        for position in range(start, chunk_stop):
            packed += _ONE << unsigned(8 * labels[get_sample(order[position])])
        for label in range(len(counts)):
            counts[label] += signed(packed >> unsigned(8 * label)) & _MAX_PACKED_COUNT
        start = chunk_stop


@implements(interface.count_weight_sums, ClassCountAccumulator)
def _count_weight_sums(accumulator: ClassCountAccumulator, width: int) -> int:
    return width


@implements(interface.copy_node_sums, ClassCountAccumulator)
def _copy_node_counts(
    accumulator: ClassCountAccumulator, node_counts: Floats, counts: Floats
) -> None:
    interface.clear_sums(counts)
    label = 0
    for count in node_counts:
        if count or not accumulator.compacts_classes:
            counts[label] = count
            label += 1
