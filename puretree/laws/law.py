"""The structure of a law, and its evaluation on a batch of cases.

A *case* is a small matrix of unconstrained counts, which a law transforms into the tables whose
values it compares. Every case is a valid input, so one search and one shrinker serve all laws.
A *row* is a row of such a matrix, and a *sample* is one unit of a count.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from .._utils.arrays import Bools, Floats, Ints
from .criterion import CriterionUnderTest

Tables: TypeAlias = list[Ints]
"""The tables that a law compares, each as ``[case, row, class]``."""

_RELATIVE_TOLERANCE = 1e-12
_MIN_GAP_SCALE = 1e-9


def _compute_table_values(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    return np.array([criterion.evaluate_tables(table) for table in tables])


@frozen(kw_only=True)
class Law:
    """A property of a criterion, stated as a gap that must not be positive.

    Attributes:
        name: The name in reports.
        applies_to: Whether the law is defined for a criterion.
        list_row_counts: The numbers of rows that a case may have.
        make_tables: The tables to compare, from ``cases[case, row, class]``.
        compute_values: ``values[table, case]``, followed by any reference values.
        compute_gap: By how much the values violate the law.
        compute_gap_scale: The typical magnitude of the gap. Without it, hill climbing would
            converge to identical tables, whose gap is 0.
        message: Describes a violation. It may contain ``{error}``, the criterion's error
            message, or ``{reference_values}``.
        is_strict: Whether a gap of 0 is a violation too.
        includes_rejections: Whether the law also concerns infinite values.
        relative_cost: The time to evaluate one case, which divides the number of cases.
    """

    name: str
    applies_to: Callable[[CriterionUnderTest], bool] = lambda criterion: True
    list_row_counts: Callable[[CriterionUnderTest], tuple[int, ...]]
    make_tables: Callable[[Ints], Tables] = lambda cases: [cases]
    compute_values: Callable[[CriterionUnderTest, Tables], Floats] = _compute_table_values
    compute_gap: Callable[[Floats, Tables], Any]
    compute_gap_scale: Callable[[Tables], Any] = lambda tables: 1.0
    message: str
    is_strict: bool = False
    includes_rejections: bool = False
    relative_cost: int = 1


@frozen
class Evaluation:
    """The cases on which a law is defined, and for each of them the result.

    ``fitness`` is the objective of hill climbing: it rises as a case approaches a violation.
    """

    cases: Ints
    is_violation: Bools
    fitness: Floats
    sample_counts: Ints


def evaluate_law(
    law: Law, criterion: CriterionUnderTest, cases: Ints, max_sample_count: int
) -> Evaluation:
    """Evaluate ``law`` on the cases whose tables are feasible and within ``max_sample_count``."""
    # With cases on the contiguous axis, sums over the short axes are several times faster.
    tables = [np.asfortranarray(table) for table in law.make_tables(cases)]
    sample_counts = np.max([table.sum(axis=(1, 2)) for table in tables], axis=0)
    is_eligible = np.all([_is_feasible(table) for table in tables], axis=0)
    is_eligible &= sample_counts <= max_sample_count
    if law.is_strict:
        is_eligible &= _is_dependent(tables[0])
    cases = cases[is_eligible]
    sample_counts = sample_counts[is_eligible]
    tables = [table.T.compress(is_eligible, axis=-1).T for table in tables]  # keeps the layout

    with np.errstate(all="ignore"):
        values = law.compute_values(criterion, tables)
        gap = law.compute_gap(values, tables)
        tolerance, rounding_error = criterion.estimate_tolerances(cases.shape[-1], sample_counts)
        largest_value = np.abs(np.nan_to_num(values, posinf=0, neginf=0)).max(axis=0)
        tolerance = tolerance + _RELATIVE_TOLERANCE * largest_value
        scale = law.compute_gap_scale(tables)
        fitness = np.where(scale > _MIN_GAP_SCALE, (gap - tolerance) / (tolerance * scale), -np.inf)

    is_violation = gap >= -rounding_error if law.is_strict else gap > tolerance
    is_defined = ~np.isnan(gap)
    if not law.includes_rejections:
        is_defined &= ~np.isinf(values).any(axis=0)
    return Evaluation(
        cases=cases[is_defined],
        is_violation=is_violation[is_defined],
        fitness=np.nan_to_num(fitness[is_defined]),
        sample_counts=sample_counts[is_defined],
    )


def _is_feasible(tables: Ints) -> Bools:
    """Whether each table can occur in a tree: no row is empty, and no pure node is split."""
    has_no_empty_row: Bools = np.asarray(np.all(tables.any(axis=2), axis=1))
    if tables.shape[1] == 1:
        return has_no_empty_row
    is_impure: Bools = tables.any(axis=1).sum(axis=1) > 1
    return has_no_empty_row & is_impure


def _is_dependent(tables: Ints) -> Bools:
    """Whether branch and class are statistically dependent in each table."""
    margin_products = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True)
    totals = tables.sum(axis=(1, 2), keepdims=True)
    return np.asarray((tables * totals != margin_products).any(axis=(1, 2)))
