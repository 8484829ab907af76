"""The bottom-up decisions of error-based pruning. ``pruning_state`` defines the terms.

``reference.pruning`` states the same algorithm as a plain recursion.
"""

import numpy as np

from .._utils.arrays import Floats
from .._utils.c45_constants import EPSILON, PRUNING_TOLERANCE
from .._utils.jit import inlined, kernel, subkernel
from ..data import Dataset
from ..errors import Argument, InputError
from ..tree import Tree
from .encoding import UNKNOWN_CLASS
from .error_estimates import estimate_errors, make_confidence
from .pruning_state import PruningState, create_pruning_state
from .risks import compute_class_weights
from .sample_routing import (
    OUT_OF_CAPACITY,
    Range,
    SampleRanges,
    collect_fractional_samples,
    get_child_range,
    partition_intact_samples,
    route_samples,
)
from .samples import prepare_samples
from .subtrees import NO_SPLIT

_COUNT_TOLERANCE = 1e-6  # relative to a node's weight, between its counts and those of the data
_SAMPLES_PER_CALL = 2**20  # Python handles Ctrl-C only between calls of a kernel
_CAPACITY_GROWTH = 8


def run_pruning_pass(
    tree: Tree, data: Dataset | None, confidence: float, capacity_factor: int = _CAPACITY_GROWTH
) -> PruningState:
    """The state after pruning the whole tree. Given the training ``data``, subtrees are raised."""
    training = prepare_samples(tree, data)
    if (training.targets == UNKNOWN_CLASS).any():
        raise _create_mismatch_error()
    class_weights = compute_class_weights(tree)
    while True:
        state = create_pruning_state(tree, training, make_confidence(confidence), capacity_factor)
        if _try_pruning_pass(state, class_weights):
            return state
        capacity_factor *= _CAPACITY_GROWTH


def _try_pruning_pass(state: PruningState, class_weights: Floats) -> bool:
    """Whether the pass finished without running out of space for fractional samples."""
    if not _initialize_nodes(state, class_weights):
        return False
    if len(state.targets):
        differences = np.abs(state.intact_counts + state.fractional_counts - class_weights)
        if (differences > _COUNT_TOLERANCE * state.nodes["weight"][:, None]).any():
            raise _create_mismatch_error()
    stack_size = 1 if state.nodes["is_pending"][0] else 0  # the stack starts with the root
    while stack_size > 0:
        stack_size = _continue_pruning(state, stack_size)
    return stack_size != OUT_OF_CAPACITY


def _create_mismatch_error() -> InputError:
    return InputError(
        (Argument("data"), " does not reproduce the class counts in the tree's nodes."),
        (
            "Pass the rows and weights that the tree was grown from, or use ",
            Argument("raising", False),
            ", which needs none.",
        ),
    )


@kernel
def _initialize_nodes(state: PruningState, class_weights: Floats) -> bool:
    """Estimate the errors of each node as a leaf, and count the samples that reach it."""
    for index in range(len(state.nodes)):
        node = state.nodes[index]
        node.leaf_errors = estimate_errors(class_weights[index], state.confidence)
        node.subtree_errors = node.leaf_errors
    if len(state.targets) == 0:
        return True
    return _count_samples(state, 0, 0, (0, 0), False)


@kernel
def _continue_pruning(state: PruningState, stack_size: int) -> int:
    """Continue a post-order traversal. Returns the new stack size, or ``OUT_OF_CAPACITY``."""
    sample_count = 0
    while stack_size > 0 and sample_count < _SAMPLES_PER_CALL:
        index = state.pruning_stack[stack_size - 1]
        fork = state.nodes[index]
        if fork.is_pending:
            stack_size = _expand_fork(state, index, stack_size)
        elif not _prune_fork(state, index):
            return OUT_OF_CAPACITY
        elif not fork.is_pending:  # a raised subtree stays on the stack, to be pruned again
            stack_size -= 1
        sample_count += fork.intact_stop - fork.intact_start
        sample_count += fork.fractional_stop - fork.fractional_start
    return stack_size


@inlined
def _expand_fork(state: PruningState, index: int, stack_size: int) -> int:
    """Push the pending children of a fork, and partition its samples. Returns the stack size."""
    first_child, stop_child = get_child_range(state, index)
    total_weight = 0.0
    has_fork_child = False
    for child in range(first_child, stop_child):
        total_weight += state.nodes[child].weight
        has_fork_child |= state.nodes[child].split_source != NO_SPLIT
    for child in range(first_child, stop_child):
        node = state.nodes[child]
        node.parent = index
        node.branch_fraction = node.weight / (total_weight or 1.0)
        if node.is_pending:
            state.pruning_stack[stack_size] = child
            stack_size += 1
    state.nodes[index].is_pending = False
    if has_fork_child and len(state.targets):
        partition_intact_samples(state, index)
        if index != 0 and not collect_fractional_samples(state, index):
            return OUT_OF_CAPACITY
    return stack_size


@inlined
def _prune_fork(state: PruningState, index: int) -> bool:
    """Keep a fork whose children are pruned, or replace it by a leaf or by its heaviest child."""
    fork = state.nodes[index]
    first_child, stop_child = get_child_range(state, index)
    kept_errors = 0.0
    heaviest_child = first_child
    for child in range(first_child, stop_child):
        kept_errors += state.nodes[child].subtree_errors
        if state.nodes[heaviest_child].weight - state.nodes[child].weight < EPSILON:
            heaviest_child = child
    heaviest = state.nodes[heaviest_child]

    # Raising a leaf is the same as replacing the fork by a leaf.
    raised_errors = np.inf
    if len(state.targets) and heaviest.split_source != NO_SPLIT:
        additional_samples = (
            (fork.intact_start, heaviest.intact_start),
            (heaviest.intact_stop, fork.intact_stop),
            (fork.fractional_start, fork.fractional_stop),
        )
        reached_count, raised_errors = route_samples(state, heaviest_child, additional_samples)
        if reached_count == OUT_OF_CAPACITY:
            return False

    if fork.leaf_errors - min(kept_errors, raised_errors) < PRUNING_TOLERANCE:
        fork.split_source = NO_SPLIT
    elif raised_errors - kept_errors < PRUNING_TOLERANCE:
        fork.split_source = heaviest.split_source
        fork.is_pending = True
        counted_range = (heaviest.intact_start, heaviest.intact_stop)
        return _count_samples(state, heaviest_child, index, counted_range, True)
    else:
        fork.subtree_errors = kept_errors
    return True


@subkernel
def _count_samples(
    state: PruningState, root: int, owner_index: int, counted_range: Range, is_raising: bool
) -> bool:
    """Count the samples of node ``owner_index`` in the subtree of ``root``.

    The intact samples in ``counted_range`` are counted there already. If ``is_raising``, each node
    that a sample reaches gets a new estimate, and has to be pruned again.
    """
    owner = state.nodes[owner_index]
    counted_start, counted_stop = counted_range
    intact = ((owner.intact_start, counted_start), (counted_stop, owner.intact_stop), (0, 0))
    fractional = ((owner.fractional_start, owner.fractional_stop), (0, 0), (0, 0))
    if not _update_counts(state, root, intact, False, is_raising):
        return False
    return _update_counts(state, root, fractional, True, is_raising)


@subkernel
def _update_counts(
    state: PruningState, root: int, ranges: SampleRanges, is_fractional: bool, is_raising: bool
) -> bool:
    """Add intact samples to the nodes' counts, or replace their fractional ones."""
    reached_count, _ = route_samples(state, root, ranges)
    if reached_count == OUT_OF_CAPACITY:
        return False
    for index in state.reached_nodes[:reached_count]:
        for target in range(len(state.class_buffer)):
            if is_fractional:
                state.fractional_counts[index, target] = state.routed_counts[index, target]
            else:
                state.intact_counts[index, target] += state.routed_counts[index, target]
        if is_raising:
            _reset_node(state, index)
    return True


@inlined
def _reset_node(state: PruningState, index: int) -> None:
    """Recompute the weight and the estimate of a node whose samples have changed."""
    node = state.nodes[index]
    counts = state.class_buffer
    weight = 0.0
    for target in range(len(counts)):
        counts[target] = state.intact_counts[index, target] + state.fractional_counts[index, target]
        weight += counts[target]
    node.weight = weight
    node.is_recounted = True
    node.is_pending = node.split_source != NO_SPLIT
    node.leaf_errors = estimate_errors(counts, state.confidence)
    node.subtree_errors = node.leaf_errors
