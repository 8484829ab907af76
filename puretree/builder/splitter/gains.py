"""The kernels before and after a call of an impurity: from tables to its input, and on to gains.

A *case* is the sums that one impurity is computed from. A batch has three groups of cases, in this
order: each branch of each candidate; a parent for each range, if there are fractional instances;
and each node that has no impurity yet.
"""

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import inlined, kernel
from ..._utils.numerics import ZERO_GAIN_TOLERANCE
from ..split_information import compute_split_information
from ..statistics.interface import Accumulator, copy_node_sums, copy_sums, count_weight_sums
from ..tie_breaking import compute_gain_scale

_compute_gain_scale = inlined(compute_gain_scale)


@kernel
def gather_cases(
    accumulator: Accumulator,
    branch_sums: Floats,
    first_branch: int,
    branch_count: int,
    parent_ranges: Array,
    known_sums: Floats,
    unscored_scans: Array,
    node_sums: Floats,
    normalize: bool,
    weights: Floats,
    cases: Floats,
) -> None:
    """Write ``cases[sum, case]`` and their ``weights``. ``normalize`` divides by the weight.

    The branches are ``branch_sums[sum, first_branch:]``, as many as there is space for.
    """
    width = len(branch_sums)
    branch_total = len(weights) - len(parent_ranges) - len(unscored_scans)
    case = branch_total
    for candidate_range in parent_ranges:
        if candidate_range.missing_weight:
            copy_sums(known_sums[candidate_range.known_index], cases[:width, case])
        else:  # unused, but it must be a valid input
            copy_node_sums(accumulator, node_sums[candidate_range.node], cases[:width, case])
        case += 1
    for scan in unscored_scans:
        copy_node_sums(accumulator, node_sums[scan.node], cases[:width, case])
        case += 1

    parent_weights = weights[branch_total:]
    for case in range(len(weights)):
        weights[case] = 0
    for index in range(count_weight_sums(accumulator, width)):
        source = branch_sums[index, first_branch:]
        parents = cases[index, branch_total:]
        for case in range(branch_total):
            weights[case] += source[case]
        for case in range(len(parents)):
            parent_weights[case] += parents[case]

    for index in range(width):
        source = branch_sums[index, first_branch:]
        destination = cases[index]
        for case in range(branch_total):
            destination[case] = source[case] / weights[case] if normalize else source[case]
        if normalize:
            for case in range(branch_total, len(weights)):
                destination[case] /= weights[case]
        if branch_count > 2:
            _replace_padding(weights[:branch_total], destination)


@inlined
def _replace_padding(weights: Floats, values: Floats) -> None:
    """The criterion must never see an empty node, so an empty branch repeats the one before it."""
    for case in range(len(weights)):
        if weights[case] == 0:
            values[case] = values[case - 1]


@inlined
def _record_node_impurities(
    scans: Array, impurities: Floats, min_scale: float, nodes: Array
) -> None:
    for index in range(len(scans)):
        node = nodes[scans[index].node]
        node.impurity = impurities[index]
        node.score_scale = _compute_gain_scale(impurities[index], min_scale)


@kernel
def compute_gains(
    ranges: Array,
    unscored_scans: Array,
    nodes: Array,
    min_scale: float,
    branch_count: int,
    weights: Floats,
    impurities: Floats,
    is_ratio: bool,
    scores: Floats,
) -> bool:
    """Write the ``scores``, as ``Gain`` and ``Ratio`` define them. ``False`` if one is ``+inf``.

    The nodes of ``unscored_scans`` first get their impurity and their score scale.
    """
    node_impurities = impurities[len(impurities) - len(unscored_scans) :]
    _record_node_impurities(unscored_scans, node_impurities, min_scale, nodes)
    known_impurities = impurities[len(scores) * branch_count :]
    for index in range(len(ranges)):
        candidate_range = ranges[index]
        node = nodes[candidate_range.node]
        parent = known_impurities[index] if candidate_range.missing_weight else node.impurity
        gains = scores[candidate_range.start : candidate_range.stop]
        branch_weights = weights[candidate_range.start * branch_count :]
        children = impurities[candidate_range.start * branch_count :]
        _sum_decreases(parent, children, branch_weights, node.weight, branch_count, gains)
        # With two branches and a finite parent, a rejected child has already given -inf.
        needs_rejection = branch_count > 2 or parent == np.inf
        if needs_rejection and not _apply_rejections(parent, children, branch_count, gains):
            return False
        if not is_ratio:
            continue
        for candidate in range(len(gains)):
            if gains[candidate] == -np.inf:
                continue
            information = compute_split_information(
                branch_weights[branch_count * candidate : branch_count * (candidate + 1)],
                candidate_range.missing_weight,
                node.weight,
            )
            has_gain = abs(gains[candidate]) > ZERO_GAIN_TOLERANCE * abs(parent)
            gains[candidate] = gains[candidate] / information if has_gain and information > 0 else 0
    return True


@inlined
def _sum_decreases(
    parent: float,
    children: Floats,
    weights: Floats,
    node_weight: float,
    branch_count: int,
    gains: Floats,
) -> None:
    """gain = sum over branches of (branch weight / node weight) * (parent - child)."""
    if branch_count == 2:  # a loop that the compiler can vectorize
        for index in range(len(gains)):
            left = weights[2 * index] / node_weight * (parent - children[2 * index])
            right = weights[2 * index + 1] / node_weight * (parent - children[2 * index + 1])
            gains[index] = left + right
        return
    for index in range(len(gains)):
        gain = 0.0
        for branch in range(branch_count * index, branch_count * (index + 1)):
            gain += weights[branch] / node_weight * (parent - children[branch])
        gains[index] = gain


@inlined
def _apply_rejections(parent: float, children: Floats, branch_count: int, gains: Floats) -> bool:
    """Give ``-inf`` to each candidate with an infinite child. ``False`` if only the parent is."""
    for index in range(len(gains)):
        is_rejected = False
        for branch in range(branch_count * index, branch_count * (index + 1)):
            is_rejected |= children[branch] == np.inf
        if is_rejected:
            gains[index] = -np.inf
        elif parent == np.inf:
            return False
    return True
