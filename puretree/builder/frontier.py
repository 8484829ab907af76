"""The nodes of one depth, with their samples and their sums."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Bools, Floats
from .._utils.jit import kernel
from .._utils.numerics import apply_weight_tolerance
from .context import BuildContext
from .exact_sum import sum_weights
from .presort import select_orders
from .records import ALL_CANDIDATES, BLOCK_ENDS, BOUNDARY_POINTS, NODE, SCAN, Samples
from .statistics.interface import Accumulator, summarize_node
from .tie_breaking import Ties, compute_gain_scale, compute_table_score_scales, derive_root_seed
from .workspace import Workspace


class Frontier(NamedTuple):
    """Only nodes that have samples are in it. The search completes their records as it goes."""

    depth: int
    nodes: Array  # of NODE
    sums: Floats  # [node, sum]
    samples: Samples
    sample_count: int
    accumulator: Accumulator


class Roots(NamedTuple):
    """Several trees to grow at once, on subsets of the rows."""

    subsets: Bools  # [tree, row]
    ties: Sequence[Ties]  # [tree]


def create_root_frontier(
    context: BuildContext, orders: Array, roots: Roots | None, workspace: Workspace
) -> Frontier:
    """The frontier of depth 0: a node for each of ``roots``, or else one with every row."""
    if roots is None:
        rows = np.arange(len(context.data), dtype=np.uint32)
        nodes = np.zeros(1, NODE)
        nodes["stop"] = len(rows)
        nodes["tie_break_seed"] = derive_root_seed(context.options.ties)
    else:
        rows = roots.subsets.nonzero()[1].astype(np.uint32)
        orders = select_orders(orders, roots.subsets)
        sizes = roots.subsets.sum(axis=1)
        assert sizes.all(), "the kernels require a sample in every node"
        nodes = np.zeros(len(sizes), NODE)
        nodes["stop"] = sizes.cumsum()
        nodes["start"] = nodes["stop"] - sizes
        nodes["tree"] = np.arange(len(nodes))
        nodes["tie_break_seed"] = [derive_root_seed(ties) for ties in roots.ties]
    level_order_count = np.count_nonzero(context.features.columns["level_order_slot"] >= 0)
    level_orders = np.empty((level_order_count, len(rows)), np.uint32)
    samples = Samples(rows, context.data.weights.take(rows), orders, level_orders)
    accumulator = context.accumulator.allocate(len(rows))
    return create_frontier(context, 0, nodes, samples, accumulator, workspace)


def create_frontier(
    context: BuildContext,
    depth: int,
    nodes: Array,
    samples: Samples,
    accumulator: Accumulator,
    workspace: Workspace,
) -> Frontier:
    """The frontier of nodes that have been given their samples."""
    sums = np.zeros((len(nodes), context.statistics.width))
    terms = workspace.get_partition_buffers(0).terms
    sample_count = _summarize_nodes(
        accumulator, nodes, samples.rows, samples.weights, context.has_integer_weights, terms, sums
    )
    return Frontier(depth, nodes, sums, samples, sample_count, accumulator)


def get_node_samples(
    context: BuildContext, frontier: Frontier, node_index: int
) -> tuple[Array, Array, Floats]:
    """The rows, the targets and the weights of a node's samples."""
    node = frontier.nodes[node_index]
    rows = frontier.samples.rows[node["start"] : node["stop"]]
    weights = frontier.samples.weights[node["start"] : node["stop"]]
    return rows, context.data.targets[rows], weights


def create_first_scans(context: BuildContext, frontier: Frontier) -> Array:
    """A scan of all columns for each node that the stopping rules allow to be split.

    This also sets ``score_scale``, except under an impurity of sums. There it comes with the
    frontier's first batch, which saves a call of the criterion.
    """
    options = context.options
    tuning = context.tuning
    bounds = context.bounds
    nodes = frontier.nodes
    scans = np.zeros(len(nodes), SCAN)
    scan_count = _write_first_scans(
        nodes,
        np.inf
        if frontier.depth == options.max_depth
        else apply_weight_tolerance(options.min_split),
        len(context.features.columns),
        float(tuning.min_boundary_samples) if bounds.boundary_points else np.inf,
        float(tuning.min_block_samples) if bounds.min_impurity is not None else np.inf,
        scans,
    )
    scans = scans[:scan_count]
    if options.impurity.of == "targets":
        for index in range(len(nodes)):
            _, targets, weights = get_node_samples(context, frontier, index)
            impurity = options.impurity.evaluate_rows(targets, weights, context.statistics)
            nodes["impurity"][index] = impurity
        nodes["score_scale"] = compute_gain_scale(nodes["impurity"], context.min_scale)
    elif not context.scores_by_impurity and scan_count:
        indices = scans["node"]  # a score need not be defined on the other nodes
        scales = compute_table_score_scales(options.score, frontier.sums[indices])
        nodes["score_scale"][indices] = scales
    return scans


@kernel
def _summarize_nodes(
    accumulator: Accumulator,
    nodes: Array,
    rows: Array,
    weights: Floats,
    has_integer_weights: bool,
    terms: Floats,
    sums: Floats,
) -> int:
    """Weigh and summarize each node, and return the number of samples."""
    for index in range(len(nodes)):
        node = nodes[index]
        node_weights = weights[node.start : node.stop]
        if has_integer_weights:
            total = 0
            for sample in range(len(node_weights)):
                total += int(node_weights[sample])
            node.weight = total
            node.min_weight = 1
        else:
            min_weight = np.inf
            for sample in range(len(node_weights)):
                min_weight = min(min_weight, node_weights[sample])
            node.weight = sum_weights(node_weights, terms)
            node.min_weight = min_weight
        node_rows = rows[node.start : node.stop]
        summarize_node(
            accumulator, node, node_rows, node_weights, has_integer_weights, terms, sums[index]
        )
    sample_count: int = nodes[-1].stop
    return sample_count


@kernel
def _write_first_scans(
    nodes: Array,
    min_split: float,
    column_count: int,
    min_boundary_samples: float,
    min_block_samples: float,
    scans: Array,
) -> int:
    count = 0
    for index in range(len(nodes)):
        node = nodes[index]
        if node.is_pure or node.weight < min_split:
            continue
        size = node.stop - node.start
        scan = scans[count]
        scan.node = index
        scan.column_stop = column_count
        scan.last_position = size
        scan.upper_bound = np.inf
        scan.is_first_round = True
        if size >= min_block_samples:
            scan.strategy = BLOCK_ENDS
            scan.block_size = max(int(np.sqrt(size) / 2), 1)
        elif size >= min_boundary_samples:
            scan.strategy = BOUNDARY_POINTS
        else:
            scan.strategy = ALL_CANDIDATES
        count += 1
    return count
