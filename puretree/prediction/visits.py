"""Listing every node that each row visits, for passes that accumulate a statistic by node."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Floats, Ints
from .._utils.jit import kernel, signed
from ..tree import Tree
from .routing import FeatureMatrix, find_next_node, make_feature_matrix
from .routing_table import RoutingTable, get_routing_table

BATCH_SIZE = 2**19  # visits times classes


class Visits(NamedTuple):
    """Parallel arrays: a row, a node that it reaches, and the fraction of the row that does."""

    rows: Ints
    nodes: Ints
    fractions: Floats


def iter_visits(tree: Tree, features: Floats) -> Iterator[Visits]:
    """The visits of encoded rows, in row order and in batches that do not divide a row."""
    table = get_routing_table(tree)
    matrix = make_feature_matrix(features)
    node_count = tree.arrays.node_count
    capacity = node_count + max(node_count, BATCH_SIZE // max(len(tree.classes), 1))
    next_row = 0
    while next_row < len(features):
        batch = Visits(
            rows=np.empty(capacity, np.int64),
            nodes=np.empty(capacity, np.int64),
            fractions=np.empty(capacity),
        )
        next_row, count = _fill_batch(table, matrix, next_row, batch)
        yield Visits(batch.rows[:count], batch.nodes[:count], batch.fractions[:count])


@kernel
def _fill_batch(
    table: RoutingTable, features: FeatureMatrix, row: int, batch: Visits
) -> tuple[int, int]:
    """List visits from ``row`` on while one more row must fit. Returns the next row and the count.

    The batch is also the breadth-first queue, whose head is ``visit``.
    """
    visit = 0
    count = 0
    while row < features.row_count and count + len(table.nodes) <= len(batch.rows):
        batch.nodes[count] = 0
        batch.fractions[count] = 1.0
        count += 1
        while visit < count:
            batch.rows[visit] = row
            node = batch.nodes[visit]
            fraction = batch.fractions[visit]
            next_node = signed(find_next_node(table, features, row, node))
            if next_node != node:
                batch.nodes[count] = next_node
                batch.fractions[count] = fraction
                count += 1
            else:
                first_child = table.nodes[node].first_child
                for child in range(first_child, first_child + table.fallbacks[node].child_count):
                    if table.branch_fractions[child] > 0:
                        batch.nodes[count] = child
                        batch.fractions[count] = fraction * table.branch_fractions[child]
                        count += 1
            visit += 1
        row += 1
    return row, count
