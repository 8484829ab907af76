"""The effective alpha of each fork: the least alpha at which cost-complexity pruning removes it."""

import heapq
import math

import numpy as np
from attrs import frozen

from .._utils.arrays import Floats
from ..storage.arrays import TreeArrays
from ..storage.topology import find_parents
from .risks import Risks


@frozen(eq=False)
class EffectiveAlphas:
    """An item for each node; 0 at a leaf."""

    values: Floats
    lower_bounds: Floats  # the values less their rounding error; a fork is pruned from this alpha

    def unscale(self, target_scale: float) -> "EffectiveAlphas":
        """The alphas for targets divided by ``target_scale``. None underflows to 0."""

        def divide(alphas: Floats) -> Floats:
            quotients = np.maximum(alphas / target_scale / target_scale, math.ulp(0.0))
            return np.where(alphas > 0, quotients, 0.0)

        return EffectiveAlphas(divide(self.values), divide(self.lower_bounds))

    def find_breakpoints(self) -> Floats:
        """0, and then repeatedly the lowest effective alpha of the forks that remain."""
        order = np.argsort(self.lower_bounds)
        lower_bounds = self.lower_bounds[order].tolist()
        suffix_minima = np.minimum.accumulate(self.values[order][::-1])[::-1].tolist()
        breakpoints = [0.0]
        for lower_bound, lowest_remaining in zip(lower_bounds, suffix_minima, strict=True):
            if lower_bound > breakpoints[-1]:
                breakpoints.append(lowest_remaining)
        return np.array(breakpoints)


def compute_effective_alphas(arrays: TreeArrays, risks: Risks) -> EffectiveAlphas:
    """Weakest-link pruning of the whole tree, in O(n log n).

    Forks that are pruned together form a block, whose alpha is its risk reduction for each leaf
    that it adds. Blocks are taken in order of decreasing alpha. If the parent block was finalized
    at a higher alpha, this block is final too. Otherwise it would outlast its parent block, which
    is impossible, so the two are merged.
    """
    forks = np.flatnonzero(arrays.child_count).tolist()
    parents = [-1, *find_parents(arrays.child_count).tolist()]
    # A union-find structure. The top fork of a block represents it, and holds its totals.
    representatives = list(range(arrays.node_count))
    reduction = risks.reduction.tolist()
    tolerance = risks.tolerance.tolist()
    added_leaves = (arrays.child_count - 1).tolist()
    is_processed = [False] * arrays.node_count

    def find_block(node: int) -> int:
        while representatives[node] != node:
            representatives[node] = representatives[representatives[node]]
            node = representatives[node]
        return node

    heap = [(-reduction[fork] / added_leaves[fork], fork) for fork in forks]
    heapq.heapify(heap)
    while heap:
        _, block = heapq.heappop(heap)
        if is_processed[block]:  # merging only increases an alpha, so a stale entry comes later
            continue
        is_processed[block] = True
        if block == 0:
            continue
        parent_block = find_block(parents[block])
        if not is_processed[parent_block]:
            representatives[block] = parent_block
            reduction[parent_block] += reduction[block]
            tolerance[parent_block] += tolerance[block]
            added_leaves[parent_block] += added_leaves[block]
            merged_alpha = reduction[parent_block] / added_leaves[parent_block]
            heapq.heappush(heap, (-merged_alpha, parent_block))

    values = [0.0] * arrays.node_count
    lower_bounds = [0.0] * arrays.node_count
    for fork in forks:
        block = find_block(fork)
        values[fork] = reduction[block] / added_leaves[block]
        lower_bound = (reduction[block] - tolerance[block]) / added_leaves[block]
        lower_bounds[fork] = min(lower_bound, lower_bounds[parents[fork]]) if fork else lower_bound
    return EffectiveAlphas(np.maximum(values, 0.0), np.maximum(lower_bounds, 0.0))
