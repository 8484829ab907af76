"""Laws that compare a criterion with a second computation of its value.

Each ``compare_`` function returns the values of the tables, followed by the reference values.
"""

import numpy as np

from .._utils.arrays import Floats
from ..criteria.impurities import compute_tsallis_term
from ..criteria.statistics import append_centre
from .criterion import CriterionUnderTest, call_or_nan
from .law import Tables

_FALLBACK_TSALLIS_ORDER = 2.0


def compare_with_batch(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    batches = np.stack(tables, axis=1)  # [case, table, row, class]
    if criterion.is_impurity:
        batches = batches[:, :, 0]
    batch_values = [criterion.evaluate_unverified_batch(batch) for batch in batches]
    single_values = [
        [call_or_nan(criterion.evaluate_single, case) for case in batch] for batch in batches
    ]
    shape = (-1, len(tables))
    return np.concatenate([np.reshape(single_values, shape).T, np.reshape(batch_values, shape).T])


def compare_with_weights(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    (nodes,) = tables
    repeated_values = criterion.evaluate_tables(nodes)
    return np.array([repeated_values, [criterion.evaluate_weighted(node) for node in nodes[:, 0]]])


def compare_without_absent_class(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    compact_values = criterion.evaluate_tables(tables[0][..., 1:])
    return np.array([*map(criterion.evaluate_tables, tables), compact_values])


def compare_with_tsallis_entropy(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    order = estimate_tsallis_order(criterion)
    uniform_node = np.ones((1, 1, tables[0].shape[-1]), np.int64)  # determines the multiple
    nodes = np.concatenate([uniform_node, tables[0]])
    entropies = -compute_tsallis_term(nodes / nodes.sum(axis=-1, keepdims=True), order).sum(
        axis=(1, 2)
    )
    values = criterion.evaluate_tables(nodes)
    return np.array([values[1:], abs(values[0]) * entropies[1:] / entropies[0]])


def estimate_tsallis_order(criterion: CriterionUnderTest) -> float:
    """The declared order ``q``, or else the solution of the chain rule of Tsallis entropy.

    That is ``H(1/2, 1/4, 1/4) = H(1/2, 1/2) + (1/2)**q * H(1/2, 1/2)``.
    """
    declared_order = criterion.function_criterion.declarations.tsallis_order
    if declared_order is not None:
        return declared_order
    coarse, refined = criterion.evaluate_tables(np.array([[[1, 1, 0]], [[2, 1, 1]]]))
    with np.errstate(all="ignore"):
        order = np.log2(coarse / (refined - coarse))
    return float(f"{order:.12g}") if 0 < order < np.inf else _FALLBACK_TSALLIS_ORDER


def compare_with_linear_form(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    (nodes,) = tables
    moments = criterion.make_arguments(nodes[:, 0])  # weight, mean and variance
    mean = criterion.make_targets(2).mean()
    probes = np.array([[1, mean, 0], [1, mean, 1]])
    at_zero_variance, at_unit_variance = criterion.evaluate_function(criterion.adapter, probes)
    slope = at_unit_variance - at_zero_variance
    intercepts = criterion.evaluate_function(criterion.adapter, moments * (1, 1, 0))
    return np.array([criterion.evaluate_tables(nodes), intercepts + slope * moments[:, 2]])


def compare_with_centred_form(criterion: CriterionUnderTest, tables: Tables) -> Floats:
    (splits,) = tables
    centred_form = criterion.centred_form
    assert centred_form is not None
    parent_moments = criterion.make_arguments(splits.sum(axis=1))
    child_moments = [criterion.make_arguments(branch) for branch in splits.swapaxes(0, 1)]
    centres = parent_moments[:, 1]
    parent, *children = (
        criterion.evaluate_function(centred_form, append_centre(moments, centres))
        for moments in (parent_moments, *child_moments)
    )
    centred_gains = criterion.combine_impurities(parent, np.transpose(children), splits)
    return np.array([criterion.evaluate_tables(splits), centred_gains])
