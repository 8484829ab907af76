"""Sums that are rounded once, as by ``math.fsum``, so that the order of rows cannot matter.

``terms`` is scratch memory, which every function here overwrites.
"""

from .._utils.arrays import Array, Floats
from .._utils.jit import fused_multiply_add, inlined, subkernel, unsigned


@subkernel
def sum_exactly(terms: Floats, count: int) -> float:
    """The sum of ``terms[:count]``. The array must have two more items."""
    # Two floats nearly always hold the exact sum. What they cannot hold is kept as residuals.
    high = 0.0
    low = 0.0
    residual_count = 0
    for index in range(count):
        high, error = _add_with_error(high, terms[index])
        low, error = _add_with_error(low, error)
        if error != 0:
            terms[residual_count] = error
            residual_count += 1
    if residual_count == 0:
        return high + low
    terms[residual_count] = low
    terms[residual_count + 1] = high
    return _round_partials(terms, _compute_partials(terms, residual_count + 2))


@subkernel
def sum_weights(weights: Floats, terms: Floats) -> float:
    """The sum of the weights. Those equal to 1 are common, and are only counted."""
    count = 0
    for index in range(len(weights)):
        terms[unsigned(count)] = weights[index]
        count += weights[index] != 1
    terms[count] = len(weights) - count
    return sum_exactly(terms, count + 1)


@subkernel
def sum_weights_by_key(
    weights: Floats, keys: Array, min_key: int, max_key: int, terms: Floats
) -> float:
    """Like ``sum_weights``, for the weights whose key is from ``min_key`` to ``max_key``."""
    selected_count = 0
    unit_count = 0
    for index in range(len(weights)):
        is_selected = (min_key <= keys[index]) & (keys[index] <= max_key)
        selected_count += is_selected
        unit_count += is_selected & (weights[index] == 1)
    # Fractional instances are at the end of a node, so a search from there stops early.
    index = len(weights)
    count = 0
    while count < selected_count - unit_count:
        index -= 1
        weight = weights[unsigned(index)]
        key = keys[unsigned(index)]
        terms[unsigned(count)] = weight
        count += (min_key <= key) & (key <= max_key) & (weight != 1)
    terms[count] = unit_count
    return sum_exactly(terms, count + 1)


@inlined
def append_product(terms: Floats, count: int, a: float, b: float) -> int:
    """Append ``a * b`` exactly, as one term or two, and return the new count."""
    product = a * b
    error: float = fused_multiply_add(a, b, -product)
    terms[count] = product
    terms[count + 1] = error
    return count + 1 + (error != 0)


@inlined
def _add_with_error(a: float, b: float) -> tuple[float, float]:
    """The rounded sum and its rounding error (Knuth's TwoSum)."""
    total = a + b
    rounded_b = total - a
    return total, (a - (total - rounded_b)) + (b - rounded_b)


@inlined
def _compute_partials(terms: Floats, count: int) -> int:
    """Replace the terms by non-overlapping partial sums, smallest first (Shewchuk 1997)."""
    partial_count = 0
    for index in range(count):
        total = terms[index]
        kept_count = 0
        for partial in range(partial_count):
            total, error = _add_with_error(total, terms[partial])
            terms[kept_count] = error
            kept_count += error != 0
        terms[kept_count] = total
        partial_count = kept_count + 1
    return partial_count


@inlined
def _round_partials(partials: Floats, count: int) -> float:
    total = 0.0
    error = 0.0
    while count and error == 0:
        count -= 1
        total, error = _add_with_error(total, partials[count])
    # Exactly half way between two floats, the remaining partials decide the direction.
    is_half_way = (total + 2 * error) - total == 2 * error
    if count and is_half_way and (error < 0) == (partials[count - 1] < 0):
        return total + 2 * error
    return total
