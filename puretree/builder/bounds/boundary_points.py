"""Boundary points (Fayyad and Irani 1992): skip the thresholds inside a run of one class.

Along such a run the gain of a concave impurity is convex, and a quasi-convex score is
quasi-convex. So no threshold inside it scores more than the better of the run's two ends.
"""

from typing import Any

from ..._utils.arrays import Array
from ..._utils.jit import generic, implements, inlined, signed, unsigned
from ..sorted_order import get_sample, is_new_value, mark_all_thresholds
from ..statistics.class_counts import ClassCountAccumulator


@generic
def mark_boundary_points(
    accumulator: Any, order: Array, start: int, stop: int, edges: Array
) -> int:
    """Like ``mark_all_thresholds``, for the boundary points and the first and last threshold.

    There must be a threshold at ``start``. The default, which skips none, lets the scan compile for
    statistics without classes.
    """
    return mark_all_thresholds(order, start, stop, edges)


@implements(mark_boundary_points, ClassCountAccumulator)
def _mark_class_boundaries(
    accumulator: ClassCountAccumulator, order: Array, start: int, stop: int, edges: Array
) -> int:
    # A threshold is skipped if the groups of equal values on both sides have one class between
    # them. That is known only at the end of the second group, so the threshold is `pending` until
    # then. The flags are 0 or 1, and masks replace branches, which would be mispredicted.
    labels = accumulator.labels
    count = 0
    pending = start
    is_pending_kept = 1
    is_group_mixed = 0
    previous_label = labels[get_sample(order[unsigned(start)])]
    for position in range(start + 1, stop):
        item = order[unsigned(position)]
        is_new = signed(is_new_value(item))
        label = labels[get_sample(item)]
        edges[unsigned(count + 1)] = pending
        count += is_new & (is_pending_kept | is_group_mixed)
        is_group_mixed |= label != previous_label
        # If is_new: pending = position; is_pending_kept = is_group_mixed; is_group_mixed = 0.
        pending += (position - pending) & -is_new
        is_pending_kept ^= (is_pending_kept ^ is_group_mixed) & is_new
        is_group_mixed &= is_new ^ 1
        previous_label = label
    edges[count + 1] = pending
    return count + 1


@inlined
def compute_run_bound(first_score: float, last_score: float, min_step: float) -> float:
    """An upper bound on the scores inside a run of one class, from those at its ends.

    A convex score stays under the chord, and a threshold inside is at least ``min_step`` of the
    chord away from either end. For a score that is only quasi-convex, pass 0.
    """
    return max(first_score, last_score) - min_step * abs(first_score - last_score)
