"""By how much ``values[table, case]`` violate a law, and the scales of those gaps."""

from typing import Any

import numpy as np

from .._utils.arrays import Floats
from .law import Tables


def compute_range(values: Floats, _: Tables) -> Any:
    return np.ptp(values, axis=0)


def compute_concavity_gap(values: Floats, nodes: Tables) -> Any:
    """How far weight times impurity at the middle node lies below the chord, per unit of weight."""
    sizes = np.array([node.sum(axis=(1, 2)) for node in nodes])
    first, middle, last = values * sizes / sizes[1]
    return (first + last) / 2 - middle


def compute_pairwise_error(values: Floats, _: Tables) -> Any:
    """The largest difference between a table's value and its reference value."""
    table_values, reference_values = np.split(values, 2)
    return _compute_differences(table_values, reference_values).max(axis=0)


def compute_reference_error(values: Floats, _: Tables) -> Any:
    """The largest difference between a table's value and the one reference value."""
    return _compute_differences(values[:-1], values[-1]).max(axis=0)


def _compute_differences(values: Floats, reference_values: Floats) -> Any:
    """Equal rejections differ by 0, and a NaN in ``reference_values`` alone by infinity."""
    differences = np.where(values == reference_values, 0.0, np.abs(values - reference_values))
    return np.where(np.isnan(reference_values) & ~np.isnan(values), np.inf, differences)


def compute_gini_gain(tables: Tables) -> Any:
    """The Gini gain of ``tables[0]``. Near independence, any smooth gain is proportional to it."""
    joint = tables[0] / tables[0].sum(axis=(1, 2), keepdims=True)
    branch_fractions = joint.sum(axis=2, keepdims=True)
    deviations = joint / branch_fractions - joint.sum(axis=1, keepdims=True)
    return (branch_fractions * deviations**2).sum(axis=(1, 2))


def compute_squared_length(collinear_tables: Tables) -> Any:
    """The squared distance between the outer tables, relative to the total of the middle one."""
    first, middle, last = collinear_tables
    return (((last - first) / middle.sum(axis=(1, 2), keepdims=True)) ** 2).sum(axis=(1, 2))
