"""The mutable state of error-based pruning: which split each node has, and which samples reach it.

Nodes keep their indices in the unpruned tree. *Subtree raising* gives a node the split and the
children of its heaviest child, whose subtree then receives the samples of its siblings too.

A *sample* is a training row with a weight. It is *fractional* if some fork may divide it among its
children, and otherwise *intact*. Raising only ever adds intact samples to a node, so these are
counted once, and only the additional ones are routed. Fractional samples are all routed again,
because their branch fractions change.
"""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from ..prediction.routing import FeatureMatrix, make_feature_matrix
from ..prediction.routing_table import RoutingTable, get_routing_table
from ..tree import Tree
from .error_estimates import Confidence
from .samples import SAMPLE, TrainingSamples
from .subtrees import NO_SPLIT

NODE_STATE = np.dtype(
    [
        ("split_source", "i8"),  # the fork whose split and children the node has, or NO_SPLIT
        ("parent", "i8"),
        ("is_pending", "i8"),  # whether it is a fork that has not been pruned with its samples
        ("is_recounted", "i8"),  # whether raising has changed its samples
        ("intact_start", "i8"),  # its two ranges of ``PruningState.samples``
        ("intact_stop", "i8"),
        ("fractional_start", "i8"),
        ("fractional_stop", "i8"),
        ("deferred_head", "i8"),  # the linked list of the samples that it has yet to divide
        ("routed_weight", "f8"),  # of the samples that the current routing has brought here
        ("known_weight", "f8"),  # of its samples that have a value in its parent's column
        ("weight", "f8"),
        ("branch_fraction", "f8"),
        ("leaf_errors", "f8"),  # estimated, if it were a leaf
        ("subtree_errors", "f8"),  # estimated, for its pruned subtree
    ]
)

# A sample and the child that takes it.
ASSIGNED_SAMPLE = np.dtype([("row", "i8"), ("weight", "f8"), ("child", "i8")])

# An entry of a linked list, and the allocator of those entries.
DEFERRED_SAMPLE = np.dtype([("row", "i8"), ("weight", "f8"), ("next", "i8")])
ALLOCATOR = np.dtype([("free_head", "i8"), ("used_count", "i8")])
END_OF_LIST = -1

_MIN_FRACTIONAL_CAPACITY = 64  # samples


class PruningState(NamedTuple):
    """Everything that the kernels read and write. Without samples, no subtree is raised."""

    table: RoutingTable
    features: FeatureMatrix
    targets: Ints
    confidence: Confidence
    nodes: Array  # NODE_STATE[node]
    intact_counts: Floats  # [node, class]
    fractional_counts: Floats  # [node, class]
    routed_counts: Floats  # [node, class], of the samples that were routed last
    samples: Array  # SAMPLE: the intact ones, then the fractional ones of each node on the path
    partition_buffer: Array  # ASSIGNED_SAMPLE[intact sample]
    deferred_samples: Array  # DEFERRED_SAMPLE
    allocator: Array  # ALLOCATOR[1], for ``deferred_samples``
    pruning_stack: Ints  # the forks that are still to be pruned
    routing_stack: Ints
    reached_nodes: Ints  # by the samples that were routed last
    class_buffer: Floats  # [class]


def create_pruning_state(
    tree: Tree, training: TrainingSamples, confidence: Confidence, capacity_factor: int
) -> PruningState:
    """The initial state, with space for ``capacity_factor`` copies of the fractional samples."""
    table = get_routing_table(tree)
    arrays = tree.arrays
    sample_count = len(training.samples)
    fractional_count = sample_count - training.intact_count
    fractional_capacity = capacity_factor * (fractional_count + _MIN_FRACTIONAL_CAPACITY)
    samples = np.empty(training.intact_count + fractional_capacity, SAMPLE)
    samples[:sample_count] = training.samples

    nodes = np.zeros(arrays.node_count, NODE_STATE)
    nodes["split_source"] = np.where(arrays.is_fork, np.arange(arrays.node_count), NO_SPLIT)
    nodes["is_pending"] = arrays.is_fork
    nodes["deferred_head"] = END_OF_LIST
    nodes["weight"] = arrays.weight
    nodes["intact_stop"][0] = training.intact_count
    nodes["fractional_start"][0] = training.intact_count
    nodes["fractional_stop"][0] = sample_count

    return PruningState(
        table=table,
        features=make_feature_matrix(training.features),
        targets=training.targets,
        confidence=confidence,
        nodes=nodes,
        intact_counts=np.zeros(arrays.value.shape),
        fractional_counts=np.zeros(arrays.value.shape),
        routed_counts=np.zeros(arrays.value.shape),
        samples=samples,
        partition_buffer=np.empty(training.intact_count, ASSIGNED_SAMPLE),
        deferred_samples=np.empty(fractional_capacity, DEFERRED_SAMPLE),
        allocator=np.zeros(1, ALLOCATOR),
        pruning_stack=np.zeros(arrays.node_count, np.int64),
        routing_stack=np.empty(arrays.node_count, np.int64),
        reached_nodes=np.empty(arrays.node_count, np.int64),
        class_buffer=np.empty(len(tree.classes)),
    )
