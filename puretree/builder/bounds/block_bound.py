"""The block bound: score only the ends of each block of samples, and bound the thresholds inside.

By concavity, the samples of a block add least to the weighted impurity when each is in a child of
its own. A block that may still hold the best threshold is scanned again in smaller blocks.
"""

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import inlined, unsigned
from ..sorted_order import is_new_value
from ..split_information import compute_split_information


@inlined
def mark_block_ends(order: Array, start: int, stop: int, block_size: int, edges: Array) -> int:
    """Like ``mark_all_thresholds``, for thresholds about ``block_size`` positions apart.

    There must be a threshold at ``start``. Marks that are further apart have no threshold between
    them, and the last threshold is always marked.
    """
    count = 0
    position = start
    while position < stop:
        count += 1
        edges[count] = position
        limit = min(position + block_size, stop - 1)
        following = limit
        while not is_new_value(order[unsigned(following)]):
            following -= 1
        if following == position:
            following = limit + 1
            while following < stop and not is_new_value(order[unsigned(following)]):
                following += 1
        position = following
    return count


@inlined
def compute_block_bound(
    first_score: float,
    weights: Floats,
    impurities: Floats,
    missing_weight: float,
    node_weight: float,
    min_impurity: float,
    is_ratio: bool,
) -> float:
    """An upper bound on the scores inside a block.

    ``weights`` and ``impurities`` are of four branches: left and right at the block's first end,
    then at its last. ``min_impurity`` is the lowest impurity of a single row.
    """
    first_right_cost = weights[1] / node_weight * (impurities[1] - min_impurity)
    last_right_cost = weights[3] / node_weight * (impurities[3] - min_impurity)
    max_increase: float = first_right_cost - last_right_cost
    if not is_ratio:
        return first_score + max_increase
    # The split information is concave too, so its minimum is at an end.
    first_information = compute_split_information(weights[:2], missing_weight, node_weight)
    last_information = compute_split_information(weights[2:], missing_weight, node_weight)
    min_information = min(first_information, last_information)
    if min_information <= 0:
        return np.inf
    return (first_score * first_information + max_increase) / min_information
