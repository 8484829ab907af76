"""What the builder needs from node statistics: scikit-learn's ``Criterion`` without its formula.

An *accumulator* is a named tuple of arrays that holds what each sample contributes to the sums.
Each ``@generic`` operation here is resolved at compile time by the accumulator's class, so the scan
has no run-time flag for it. A body is the default, which suits a vector that merges by addition
and has the weight as its first item.
"""

from typing import Any, Protocol, Self

import numpy as np

from ..._utils.arrays import Array, Floats
from ..._utils.jit import generic, inlined, subkernel


class Accumulator(Protocol):
    """The part of the interface that Python calls."""

    def allocate(self, capacity: int) -> Self:
        """A copy with new memory for the contributions of ``capacity`` samples."""

    def sum_single_rows(self) -> Floats | None:
        """All sums that a row of weight 1 can have; ``None`` if they depend on the node."""

    def unscale_sums(self, sums: Floats, target_scale: Any) -> Floats:
        """``sums[..., :]`` in the units of the data, given the scale of their nodes."""

    def get_value_and_variance(self, sums: Floats) -> tuple[Floats, Floats]:
        """The two fields of a tree's nodes that come from ``sums[node, :]``."""


# From samples to sums. These have no default.


@generic
def summarize_node(
    accumulator: Any,
    node: np.record,
    rows: Array,
    weights: Floats,
    has_integer_weights: bool,
    terms: Floats,
    sums: Floats,
) -> None:
    """Write the node's exact ``sums`` (which start at 0) and the contribution of each sample.

    ``node.weight`` is known. This sets ``is_pure``, ``is_planar`` and ``target_scale``.
    """
    raise NotImplementedError


@generic
def get_contribution(accumulator: Any, sample: int) -> Any:
    """What the sample contributes, in the form that ``add_contribution`` takes."""
    raise NotImplementedError


@generic
def add_contribution(
    accumulator: Any, flat_sums: Floats, offset: int, contribution: Any, weight: float
) -> None:
    """Add one sample to the sums that start at ``flat_sums[offset]``."""
    raise NotImplementedError


@generic
def sum_buckets(
    accumulator: Any, order: Array, weights: Floats, edges: Array, sums: Floats
) -> None:
    """Write to each ``sums[bucket]`` the sums of ``order[edges[bucket] : edges[bucket + 1]]``."""
    raise NotImplementedError


# Merging. A *component* is a part of the sums that merges independently of the others. Loops take
# one component at a time, so that it stays in registers.


@generic
def count_components(accumulator: Any, width: int) -> int:
    return width


@generic
def make_empty_component(accumulator: Any) -> Any:
    return 0.0


@generic
def load_component(accumulator: Any, sums: Floats, component: int) -> Any:
    return sums[component]


@generic
def store_component(accumulator: Any, sums: Floats, component: int, value: Any) -> None:
    sums[component] = value


@generic
def merge_components(accumulator: Any, first: Any, second: Any) -> Any:
    return first + second


@subkernel
def merge_sums(accumulator: Accumulator, first: Floats, second: Floats, merged: Floats) -> None:
    """Write the sums of two disjoint sets of samples together. ``merged`` may be an input."""
    for component in range(count_components(accumulator, len(merged))):
        value = merge_components(
            accumulator,
            load_component(accumulator, first, component),
            load_component(accumulator, second, component),
        )
        store_component(accumulator, merged, component, value)


@inlined
def clear_sums(sums: Floats) -> None:
    for index in range(len(sums)):
        sums[index] = 0


@inlined
def copy_sums(source: Floats, destination: Floats) -> None:
    for index in range(len(destination)):
        destination[index] = source[index]


# From sums to the criterion's input.


@generic
def count_weight_sums(accumulator: Any, width: int) -> int:
    """How many of the first sums add up to the weight."""
    return 1


@generic
def uncentre_sums(accumulator: Any, node: np.record, sums: Floats) -> None:
    """Undo any centring on the node, which contributions may have for precision."""


@generic
def copy_node_sums(accumulator: Any, node_sums: Floats, sums: Floats) -> None:
    """Copy a node's sums into the layout of its candidates' sums."""
    copy_sums(node_sums, sums)
