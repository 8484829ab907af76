"""The score that a fork records, where the impurities of its nodes do not determine it.

The search's own scores depend on the order of the rows, by rounding. These come from exact sums.
"""

import numpy as np

from .._utils.arrays import Array, Floats
from .context import BuildContext
from .frontier import Frontier, create_frontier
from .tie_breaking import compute_tolerance
from .workspace import Workspace


def sum_branches(
    context: BuildContext, splits: Array, children: Frontier, workspace: Workspace
) -> Floats:
    """The sums of each of the ``children``, without the fractional instances from its parent."""
    if splits["fractional_count"].any():
        nodes = children.nodes.copy()
        nodes["stop"] -= splits["fractional_count"].repeat(splits["child_count"])
        accumulator = children.accumulator.allocate(children.sample_count)
        depth = children.depth
        children = create_frontier(context, depth, nodes, children.samples, accumulator, workspace)
    return context.accumulator.unscale_sums(children.sums, children.nodes["target_scale"])


def compute_split_scores(
    context: BuildContext, splits: Array, forks: Array, branch_sums: Floats
) -> Floats:
    """The score of each split, from the record of its node and the sums of all branches."""
    child_counts = splits["child_count"]
    first_branches = child_counts.cumsum() - child_counts
    scores = np.empty(len(splits))
    for child_count in np.unique(child_counts).tolist():
        mask = child_counts == child_count
        tables = branch_sums[first_branches[mask, None] + np.arange(child_count)]
        known_weights = context.statistics.compute_weight(tables).sum(axis=1)
        has_missing = splits["fractional_count"][mask] > 0
        missing_weights = np.where(has_missing, forks["weight"][mask] - known_weights, 0.0)
        scores[mask] = context.options.score.evaluate_tables(tables, missing_weights)
    return np.where(np.abs(scores) <= compute_tolerance(0, forks["score_scale"]), 0.0, scores)
