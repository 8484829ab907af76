"""The proxy score: rank thresholds in constant time each, for any number of classes.

Like scikit-learn's ``proxy_impurity_improvement``, it is a cheaper function with the same ranking.
It serves an impurity that is declared a multiple of Tsallis entropy of order q (Gini has order 2
and entropy order 1), on unweighted rows. For class counts c with total n, weight times impurity is

    n^(1-q) (T(n) - sum T(c)),  where T(x) = (x^q - x) / (q - 1),

up to a constant factor, and moving a sample across the threshold changes one term of the sum. Only
the thresholds whose proxy is close to the best reach the criterion, which decides among them.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import generic, implements, inlined, unsigned
from ...criteria.impurities import compute_tsallis_term
from ..sorted_order import get_sample, is_new_value, mark_all_thresholds
from ..statistics.class_counts import ClassCountAccumulator

# The tolerance is far above the proxy's rounding error and the tolerance of ties, as tested for
# these orders.
_TOLERANCE = 1e-9
_TOLERANCE_PER_SAMPLE = 1e-15
MIN_TSALLIS_ORDER = 0.015
MAX_TSALLIS_ORDER = 6.0

# The rows of `ProxyBuffers.terms`, each indexed by a count n.
_INCREMENT = 0  # T(n + 1) - T(n)
_FACTOR = 1  # n^(1-q)
_N_LOG_N = 2  # only for a gain ratio


class ProxyBuffers(NamedTuple):
    terms: Floats  # empty if the proxy score is not used
    costs: Floats  # [branch, position]: weight times impurity
    counts: Array  # [branch, class]
    best_proxy: Floats  # one item: the best so far at the node being scanned


def tabulate_proxy_terms(tsallis_order: float, row_count: int, is_ratio: bool) -> Floats:
    counts = np.arange(row_count + 2.0)
    counts[0] = 1  # T is 0 there too, and the factor is finite
    terms = compute_tsallis_term(counts, tsallis_order)
    rows = [terms[1:] - terms[:-1], counts[:-1] ** (1 - tsallis_order)]
    if is_ratio:
        rows.append(compute_tsallis_term(counts[:-1], 1))
    return np.array(rows)


def allocate_proxy_buffers(terms: Floats | None, width: int) -> ProxyBuffers:
    terms = np.empty((0, 0)) if terms is None else terms
    costs = np.empty((2, terms.shape[1]))
    return ProxyBuffers(terms, costs, np.empty((2, width), np.uint32), np.empty(1))


@generic
def mark_thresholds_by_proxy(
    accumulator: Any, order: Array, start: int, stop: int, proxy: ProxyBuffers, edges: Array
) -> int:
    """Like ``mark_all_thresholds``, for those near the node's best proxy, which this updates.

    Only class counts have a proxy. The default lets the scan compile for other statistics.
    """
    return mark_all_thresholds(order, start, stop, edges)


@implements(mark_thresholds_by_proxy, ClassCountAccumulator)
def _mark_by_tsallis_proxy(
    accumulator: ClassCountAccumulator,
    order: Array,
    start: int,
    stop: int,
    proxy: ProxyBuffers,
    edges: Array,
) -> int:
    _compute_costs(order, accumulator.labels, proxy)
    size = unsigned(len(order))
    positions = range(unsigned(start), unsigned(max(stop, 0)))
    right_costs = proxy.costs[1]
    node_cost = right_costs[0]
    proxies = proxy.costs[0]  # each overwrites the left cost that it is computed from
    for position in positions:
        gain = node_cost - proxies[position] - right_costs[position]
        proxies[position] = gain if is_new_value(order[position]) else -np.inf
    if len(proxy.terms) > _N_LOG_N:
        n_log_n = proxy.terms[_N_LOG_N]
        for position in positions:
            proxies[position] /= n_log_n[size] - n_log_n[position] - n_log_n[size - position]

    column_best = -np.inf
    for position in positions:
        column_best = max(column_best, proxies[position])
    proxy.best_proxy[0] = max(proxy.best_proxy[0], column_best)
    cutoff = proxy.best_proxy[0] - (_TOLERANCE + _TOLERANCE_PER_SAMPLE * size) * (size + node_cost)
    count = 0
    if column_best >= cutoff:
        for position in positions:
            edges[unsigned(count + 1)] = position
            count += proxies[position] >= cutoff
    return count


@inlined
def _compute_costs(order: Array, labels: Array, proxy: ProxyBuffers) -> None:
    """Fill in ``proxy.costs``, sweeping from both ends at once."""
    increments = proxy.terms[_INCREMENT]
    factors = proxy.terms[_FACTOR]
    left_costs = proxy.costs[0]
    right_costs = proxy.costs[1]
    left_counts = proxy.counts[0]
    right_counts = proxy.counts[1]
    for label in range(len(left_counts)):
        left_counts[label] = 0
        right_counts[label] = 0
    size = unsigned(len(order))
    left_sum = 0.0  # T(n) - sum T(c)
    right_sum = 0.0
    for position in range(size):
        mirrored = size - position - unsigned(1)
        left_label = labels[get_sample(order[position])]
        right_label = labels[get_sample(order[mirrored])]
        left_costs[position] = factors[position] * left_sum
        left_sum += increments[position] - increments[left_counts[left_label]]
        right_sum += increments[position] - increments[right_counts[right_label]]
        left_counts[left_label] += 1
        right_counts[right_label] += 1
        right_costs[mirrored] = factors[position + unsigned(1)] * right_sum
