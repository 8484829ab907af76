"""Routing samples through a tree whose splits move. ``pruning_state`` defines the terms.

A function that returns ``False`` or ``OUT_OF_CAPACITY`` has run out of space for fractional
samples. Kernels cannot allocate, so the caller starts again with more.
"""

from typing import TypeAlias

from .._utils.jit import inlined, signed, subkernel, unsigned
from ..prediction.routing import find_next_node
from .error_estimates import estimate_errors
from .pruning_state import END_OF_LIST, PruningState
from .subtrees import NO_SPLIT

OUT_OF_CAPACITY = -1

Range: TypeAlias = tuple[int, int]
SampleRanges: TypeAlias = tuple[Range, Range, Range]
"""Ranges of ``PruningState.samples``. There are always three, so that routing compiles once."""


@inlined
def get_child_range(state: PruningState, index: int) -> Range:
    """The index of a fork's first child, and that after its last."""
    source = state.nodes[index].split_source
    first_child = signed(state.table.nodes[source].first_child)
    return first_child, first_child + signed(state.table.fallbacks[source].child_count)


@inlined
def _find_child(state: PruningState, split_source: int, row: int) -> int:
    """The child that takes ``row``, or ``split_source`` if the row goes down every branch."""
    return signed(find_next_node(state.table, state.features, row, split_source))


@inlined
def partition_intact_samples(state: PruningState, index: int) -> None:
    """Sort a fork's intact samples by child with a stable counting sort; set each child's range."""
    fork = state.nodes[index]
    first_child, stop_child = get_child_range(state, index)
    for child in range(first_child, stop_child):
        state.nodes[child].intact_start = 0
        state.nodes[child].intact_stop = 0
    for position in range(unsigned(fork.intact_start), unsigned(fork.intact_stop)):
        assigned = state.partition_buffer[position]
        assigned.row = state.samples[position].row
        assigned.weight = state.samples[position].weight
        assigned.child = _find_child(state, fork.split_source, assigned.row)
        state.nodes[unsigned(assigned.child)].intact_stop += 1
    start = fork.intact_start
    for child in range(first_child, stop_child):
        sample_count = state.nodes[child].intact_stop
        state.nodes[child].intact_start = start
        state.nodes[child].intact_stop = start
        start += sample_count
    for position in range(unsigned(fork.intact_start), unsigned(fork.intact_stop)):
        assigned = state.partition_buffer[position]
        node = state.nodes[unsigned(assigned.child)]
        sample = state.samples[unsigned(node.intact_stop)]
        sample.row = assigned.row
        sample.weight = assigned.weight
        node.intact_stop += 1


@inlined
def collect_fractional_samples(state: PruningState, index: int) -> bool:
    """List the fractional samples of a node after those of its parent."""
    node = state.nodes[index]
    parent = state.nodes[node.parent]
    if 2 * parent.fractional_stop - parent.fractional_start > len(state.samples):
        return False
    stop = parent.fractional_stop
    for position in range(unsigned(parent.fractional_start), unsigned(parent.fractional_stop)):
        parent_sample = state.samples[position]
        child = _find_child(state, parent.split_source, parent_sample.row)
        fraction = node.branch_fraction if child == parent.split_source else child == index
        # Every sample is written, and kept only if it has weight, which avoids a branch.
        sample = state.samples[unsigned(stop)]
        sample.row = parent_sample.row
        sample.weight = parent_sample.weight * fraction
        stop += sample.weight != 0
    node.fractional_start = parent.fractional_stop
    node.fractional_stop = stop
    return True


@subkernel
def route_samples(state: PruningState, root: int, ranges: SampleRanges) -> tuple[int, float]:
    """Route samples down from ``root``, in addition to those in ``intact_counts``.

    Fills ``reached_nodes`` and ``routed_counts``. Returns the number of nodes reached, or
    ``OUT_OF_CAPACITY``, and the estimated errors of the subtree with the additional samples.

    A sample is deferred at a fork that divides it. Forks are then processed top-down, so that all
    samples with a value have reached a fork's children before its branch fractions are needed.
    """
    state.allocator[0].free_head = END_OF_LIST
    state.allocator[0].used_count = 0
    for start, stop in ranges:
        for position in range(unsigned(start), unsigned(stop)):
            sample = state.samples[position]
            if not _route_sample(state, root, sample.row, sample.weight):
                return OUT_OF_CAPACITY, 0.0
    state.routing_stack[0] = root
    stack_size = 1
    reached_count = 0
    errors = 0.0
    while stack_size:
        stack_size -= 1
        index = state.routing_stack[stack_size]
        node = state.nodes[index]
        if node.routed_weight == 0:
            errors += node.subtree_errors
            continue
        node.routed_weight = 0.0
        state.reached_nodes[reached_count] = index
        reached_count += 1
        if node.split_source == NO_SPLIT:
            errors += _estimate_with_routed_samples(state, index)
            continue
        first_child, stop_child = get_child_range(state, index)
        for child in range(first_child, stop_child):
            state.routing_stack[stack_size] = child
            stack_size += 1
        if node.deferred_head != END_OF_LIST and not _divide_deferred_samples(state, index):
            return OUT_OF_CAPACITY, 0.0
    return reached_count, errors


@inlined
def _estimate_with_routed_samples(state: PruningState, index: int) -> float:
    counts = state.class_buffer
    for target in range(len(counts)):
        counts[target] = state.intact_counts[index, target] + state.routed_counts[index, target]
    return estimate_errors(counts, state.confidence)


@inlined
def _divide_deferred_samples(state: PruningState, index: int) -> bool:
    """Route a fraction of each sample that is deferred at a fork to each of its children."""
    fork = state.nodes[index]
    allocator = state.allocator[0]
    first_child, stop_child = get_child_range(state, index)
    total_weight = 0.0
    for child in range(first_child, stop_child):
        known_weight = state.nodes[child].routed_weight
        for target in range(len(state.class_buffer)):
            known_weight += state.intact_counts[child, target]
        state.nodes[child].known_weight = known_weight
        total_weight += known_weight
    while fork.deferred_head != END_OF_LIST:
        entry_index = fork.deferred_head
        entry = state.deferred_samples[entry_index]
        row = entry.row
        weight = entry.weight
        fork.deferred_head = entry.next
        entry.next = allocator.free_head
        allocator.free_head = entry_index
        for child in range(first_child, stop_child):
            if total_weight:
                child_weight = weight * (state.nodes[child].known_weight / total_weight)
            else:
                child_weight = weight * (1 / (stop_child - first_child))
            if child_weight and not _route_sample(state, child, row, child_weight):
                return False
    return True


@inlined
def _route_sample(state: PruningState, index: int, row: int, weight: float) -> bool:
    """Count a sample in each node from ``index`` down to a leaf, or to a fork that defers it."""
    target = unsigned(state.targets[unsigned(row)])
    while True:
        node = state.nodes[unsigned(index)]
        counts = state.routed_counts[unsigned(index)]
        if node.routed_weight == 0:  # the counts are left over from an earlier routing
            for other_target in range(len(counts)):
                counts[other_target] = 0.0
        node.routed_weight += weight
        counts[target] += weight
        if node.split_source == NO_SPLIT:
            return True
        child = _find_child(state, node.split_source, row)
        if child == node.split_source:
            return _defer_sample(state, index, row, weight)
        index = child


@inlined
def _defer_sample(state: PruningState, index: int, row: int, weight: float) -> bool:
    allocator = state.allocator[0]
    if allocator.free_head != END_OF_LIST:
        entry_index = allocator.free_head
        allocator.free_head = state.deferred_samples[entry_index].next
    elif allocator.used_count < len(state.deferred_samples):
        entry_index = allocator.used_count
        allocator.used_count += 1
    else:
        return False
    entry = state.deferred_samples[entry_index]
    entry.row = row
    entry.weight = weight
    entry.next = state.nodes[index].deferred_head
    state.nodes[index].deferred_head = entry_index
    return True
