"""What the textbook recursion omits: rounding error, missing values and the other scores."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from attrs import evolve, frozen

from .._utils.arrays import Array, Floats
from .._utils.numerics import ZERO_GAIN_TOLERANCE, apply_weight_tolerance, compute_target_scale
from ..builder.options import Options
from ..builder.tie_breaking import compute_node_scale, compute_tolerance
from ..criteria.base import Gain, Impurity, Ratio, Score, make_infinite_gain_error
from ..criteria.statistics import MOMENTS, select_statistics
from ..data import Dataset
from ..information import split_information
from ..nodes import Leaf
from ..splits import ALL_BRANCHES, Split

# Scores


@frozen(eq=False)
class Samples:
    """The targets and the weights of some rows, and their total ``weight``."""

    targets: Array
    weights: Floats
    weight: float


@frozen(eq=False)
class Partition:
    """The non-empty ``children`` of a split, and ``parent``, their union.

    Under ``missing="fractional"`` a row without the value is in neither: it counts only in
    ``missing_weight``.
    """

    parent: Samples
    children: list[Samples]
    missing_weight: float


def partition_samples(data: Dataset, split: Split) -> Partition:
    branches = data.assign_branches(split)
    is_known = branches != ALL_BRANCHES
    children = []
    for branch in np.unique(branches[is_known]):
        in_branch = branches == branch
        weights = data.weights[in_branch]
        children.append(Samples(data.targets[in_branch], weights, float(weights.sum())))
    known_weight = float(np.sum([child.weight for child in children]))
    parent = Samples(data.targets[is_known], data.weights[is_known], known_weight)
    return Partition(parent, children, float(data.weights[~is_known].sum()))


def make_impurity_function(impurity: Impurity, data: Dataset) -> Callable[[Samples], float]:
    """``impurity`` as a function of any subset of the node's ``data``.

    An impurity with a centred form, such as the Poisson deviance, is evaluated about the node's
    mean. That changes no gain, and avoids cancellation when the targets have a large offset.
    """
    statistics = select_statistics(data.schema)
    centre = None
    if impurity.centred is not None:
        _, centre, _ = statistics.sum_rows(data.targets, data.weights)

    def compute_impurity(samples: Samples) -> float:
        return impurity.evaluate_rows(samples.targets, samples.weights, statistics, centre)

    return compute_impurity


def convert_gain_to_score(
    gain: float, partition: Partition, impurity: Callable[[Samples], float], criterion: Gain
) -> float:
    """Apply rejection, the discount for missing values, and a ratio's denominator."""
    if gain == math.inf:  # only the parent's impurity is infinite
        raise make_infinite_gain_error(criterion.impurity)
    if not math.isfinite(gain):  # a child's impurity is infinite, which rejects the split
        return -math.inf
    known_weight = partition.parent.weight
    gain *= known_weight / (known_weight + partition.missing_weight)
    if isinstance(criterion, Ratio):
        return _compute_gain_ratio(gain, partition, impurity(partition.parent))
    return gain


def _compute_gain_ratio(gain: float, partition: Partition, parent_impurity: float) -> float:
    """Gain over split information, in which the rows without the value are one more branch."""
    if abs(gain) <= ZERO_GAIN_TOLERANCE * abs(parent_impurity):
        return 0.0  # a tiny denominator would amplify this rounding error
    branch_weights = [child.weight for child in partition.children] + [partition.missing_weight]
    information = float(split_information(np.array(branch_weights)[:, None]))
    return gain / information if information > 0 else 0.0


def compute_table_score(data: Dataset, split: Split, score: Score) -> float:
    """The value of a criterion that is a function of the whole branch-by-class table."""
    branches = data.assign_branches(split)
    return score.evaluate_rows(data.targets, data.weights, branches, select_statistics(data.schema))


# Comparisons, to within rounding error


def find_best_indices(scores: list[float], data: Dataset, options: Options) -> list[int]:
    """The indices of the scores that tie for the highest, if that exceeds ``min_score``."""
    best_score = max(scores, default=-math.inf)
    if best_score == -math.inf:  # the criterion rejects every split
        return []
    tolerance = compute_score_tolerance(best_score, data, options.score)
    if options.min_score is not None and best_score <= options.min_score + tolerance:
        return []
    return [index for index, score in enumerate(scores) if score >= best_score - tolerance]


def compute_score_tolerance(best_score: float, data: Dataset, score: Score) -> float:
    """How far below ``best_score`` a score of this node may be and still tie with it."""
    scale = compute_node_scale(score, data.targets, data.weights, select_statistics(data.schema))
    return float(compute_tolerance(best_score, scale))


def reaches_weight(weight: float, minimum: float | None) -> bool:
    """``weight >= minimum``, where ten rows of weight 0.1 reach 1. ``None`` is no minimum."""
    return weight >= apply_weight_tolerance(minimum)


def prevent_underflow(data: Dataset, impurity: Impurity) -> Dataset:
    """Rescale the targets if ``impurity`` is a function of their variance."""
    return rescale_targets(data) if impurity.of == "moments" else data


def rescale_targets(data: Dataset) -> Dataset:
    """Multiply the targets by a power of 2 if their variance could underflow; else ``data``."""
    target_scale = compute_target_scale(float(np.abs(data.targets).max()))
    return data if target_scale == 1 else evolve(data, targets=data.targets * target_scale)


# What a node stores. It is summed exactly, so the order of the rows cannot matter.


def summarize_rows(data: Dataset, impurity: Impurity) -> Leaf:
    """The leaf of these rows: their weight, their class counts or mean, and their impurity."""
    statistics = select_statistics(data.schema)
    impurity_value = impurity.evaluate_rows(data.targets, data.weights, statistics)
    if data.classes is None:
        _, _, variance = MOMENTS.sum_rows(data.targets, data.weights).tolist()
        return Leaf(data.weight, _compute_exact_mean(data), impurity_value, variance)
    class_indices = range(len(data.classes))
    counts = tuple(math.fsum(data.weights[data.targets == index]) for index in class_indices)
    return Leaf(data.weight, counts, impurity_value)


def _compute_exact_mean(data: Dataset) -> float:
    rows = zip(data.weights.tolist(), data.targets.tolist(), strict=True)
    weighted_sum = sum(Fraction(weight) * Fraction(target) for weight, target in rows)
    # Dividing both sums by a power of 2 is exact, and keeps them in the range of float64.
    _, exponent = math.frexp(data.weight)
    divisor = Fraction(2) ** exponent
    mean = float(weighted_sum / divisor) / float(Fraction(data.weight) / divisor)
    return float(np.clip(mean, data.targets.min(), data.targets.max()))
