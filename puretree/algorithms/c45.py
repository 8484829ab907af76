"""C4.5 (Quinlan 1993) with the rules of Weka's J48: grow, collapse, prune, move the thresholds."""

import math
from typing import Any

import numpy as np
from attrs import evolve, frozen

from .._utils.c45_constants import EPSILON
from .._utils.validation import check_boolean, check_number
from ..builder.grow import grow_tree
from ..builder.hooks import Propose, Select
from ..builder.options import Options, validate_options
from ..criteria.base import Criterion, Gain, Impurity
from ..criteria.decorators import convert_to_impurity
from ..criteria.impurities import entropy
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError
from ..prune.error_based_pruning import check_confidence, collapse, error_based
from ..storage.arrays import THRESHOLD
from ..tree import Tree, check_tree
from .c45_stages import ByCorrectedGain, ByRatio
from .id3 import ID3_OPTIONS

__all__ = ["ByCorrectedGain", "ByRatio", "c45", "move_thresholds"]

_NEGLIGIBLE_WEIGHT = 0.1  # weights that are all at most this are not row counts


def c45(
    data: Dataset,
    impurity: Criterion = entropy,
    *,
    prune: bool = True,
    confidence: float = 0.25,
    raising: bool = True,
    min_leaf: float | None = 2,
    min_gap: float = 0,
    **options: Any,
) -> Tree:
    """Grow and prune a classification tree. With entropy it matches Weka's J48.

    Args:
        data: The training rows. Their weights count as numbers of rows.
        impurity: Its gains are scaled so that separating two equally frequent classes gains 1. A
            gain or a ratio, such as ``pt.gain_ratio``, stands for its impurity.
        prune: Whether to apply ``pt.prune.error_based``.
        confidence: The confidence factor of that pruning. A lower one prunes more.
        raising: Whether pruning may replace a node by its heaviest child's subtree.
        min_leaf: The minimum weight of at least two branches of a split.
        min_gap: The values on either side of a threshold must differ by more than this.
        **options: Those of ``pt.grow``, with the defaults of ``pt.id3``. ``propose`` or ``select``
            replaces that stage of C4.5.

    Raises:
        InputError: If the task is regression, or the weights are normalized, such as 1/n.

    Examples:
        >>> tree = pt.c45(pt.datasets.weather())
        >>> tree.root.split.column, len(pt.leaves(tree))
        ('outlook', 5)
    """
    _check_weights_are_counts(check_dataset(data))
    check_confidence(confidence)
    prune = check_boolean("prune", prune)
    raising = check_boolean("raising", raising)
    search = configure_search(data, impurity, min_leaf=min_leaf, min_gap=min_gap, **options)

    tree = collapse(grow_tree(data, search.options, search.n_jobs, search.propose, search.select))
    if prune:
        tree = error_based(
            tree, data, confidence=confidence, raising=raising, impurity=search.impurity
        )
    return move_thresholds(tree, data)


@frozen
class C45Search:
    """The validated arguments with which ``c45`` calls ``grow_tree``."""

    impurity: Impurity
    options: Options
    n_jobs: int | None
    propose: Propose | None
    select: Select | None


def configure_search(
    data: Dataset,
    criterion: Criterion,
    *,
    min_leaf: float | None,
    min_gap: float,
    n_jobs: int | None = 1,
    **options: Any,
) -> C45Search:
    """Validate the growing arguments of ``c45``, and supply its defaults and its stages."""
    impurity = criterion.impurity if isinstance(criterion, Gain) else convert_to_impurity(criterion)
    if data.classes is None:
        raise InputError(
            f"C4.5 is for classification, but the task of {data.schema.target!r} is regression.",
            ("Use CART, or make the data with ", Argument("task", "classification"), "."),
        )
    min_gap = check_number("min_gap", min_gap, 0)
    min_leaf = check_number("min_leaf", 0 if min_leaf is None else min_leaf, 0, allow_infinity=True)
    stages = {name: options.pop(name) for name in ("propose", "select") if name in options}

    # The first stage applies min_leaf, with J48's tolerance, so the builder does not get it.
    defaults = ID3_OPTIONS | {"min_split": max(2 * min_leaf - EPSILON, 0)}
    validated = validate_options(data, impurity, **defaults | options)
    unit = compute_gain_unit(impurity, len(data.classes))
    propose = stages.get("propose", ByCorrectedGain(min_leaf, min_gap, unit))
    select = stages.get("select", ByRatio(data.weight))
    return C45Search(impurity, validated, n_jobs, propose, select)


def compute_gain_unit(impurity: Impurity, class_count: int) -> float:
    """The gain that counts as one bit: that of separating two classes of 1,000 rows each."""
    if class_count < 2:
        return 1.0
    counts = np.zeros((3, class_count))
    counts[:, :2] = [[1000, 1000], [1000, 0], [0, 1000]]
    mixed, first_pure, second_pure = impurity.evaluate_counts(counts).tolist()
    pure = first_pure / 2 + second_pure / 2
    if not mixed > pure:
        raise InputError(
            f"The impurity {impurity.name} must be higher for two equally frequent classes than "
            f"for a pure node, so that gains can be scaled to bits; got {mixed:g} and {pure:g}.",
            "Lower must mean purer: check its sign.",
        )
    return float(mixed - pure)


def _check_weights_are_counts(data: Dataset) -> None:
    total_weight = data.weights.sum()
    max_weight = data.weights.max()
    # Below sqrt(n), the total is closer in ratio to 1 than to the row count n.
    if max_weight <= _NEGLIGIBLE_WEIGHT or total_weight < math.sqrt(len(data)):
        raise InputError(
            f"In C4.5 weights count as rows, but the weights of these {len(data):,} rows sum to "
            f"{total_weight:.3g}, and the largest is {max_weight:.3g}.",
            ("Divide ", Argument("weights"), " by their mean."),
        )


def move_thresholds(tree: Tree, data: Dataset) -> Tree:
    """Lower each threshold to the nearest value in ``data``, none of whose rows changes branch."""
    arrays = check_tree(tree).arrays
    thresholds = arrays.threshold.copy()
    margins = arrays.margin.copy()
    is_movable = arrays.is_fork & (arrays.split_kind == THRESHOLD) & (thresholds < math.inf)
    for column in set(arrays.column[is_movable].tolist()):
        values = np.sort(data.column(tree.schema.names[column]))
        nodes = np.flatnonzero(is_movable & (arrays.column == column))
        value_indices = values.searchsorted(thresholds[nodes], side="right") - 1
        has_lower_value = value_indices >= 0
        nodes = nodes[has_lower_value]
        thresholds[nodes] = values[value_indices[has_lower_value]] + 0.0  # this turns -0 into 0
        margins[nodes] = 0
    return tree.replace_arrays(evolve(arrays, threshold=thresholds, margin=margins), trusted=True)
