"""The risk of each node as a leaf, and the risk reduction of each split.

Risks are per unit of the root's weight. The ``cost`` argument selects the risk measure.
"""

from typing import Literal, TypeAlias, get_args

import numpy as np
from attrs import frozen

from .._utils.arrays import Floats
from .._utils.numerics import TOLERANCE, compute_target_scale
from .._utils.validation import check_choice
from ..errors import Argument, InputError
from ..prediction.outputs import get_node_outputs
from ..storage.arrays import TreeArrays
from ..storage.topology import find_parents, sum_over_children
from ..tree import Tree

Cost: TypeAlias = Literal["error", "impurity"]

_UNDERFLOW_LIMIT = 2.0**-960  # a variance below this may have lost some or all of its digits
_CANCELLATION_LIMIT = 1e-6  # a difference below this fraction of its terms has lost most digits


@frozen(eq=False)
class Risks:
    """An item for each node, computed as if the targets were multiplied by ``target_scale``."""

    leaf_risk: Floats
    reduction: Floats  # the node's risk less its children's; exactly 0 if within rounding error
    tolerance: Floats  # a bound on the rounding error of the reduction
    target_scale: float  # 1 unless the targets are tiny


def check_cost(cost: Cost) -> Cost:
    """Require the name of a risk measure."""
    choices: tuple[Cost, ...] = get_args(Cost)
    return check_choice("cost", cost, choices)


def compute_risks(tree: Tree, cost: Cost) -> Risks:
    """The misclassified weight or training loss of the nodes, or their weighted impurity."""
    arrays = tree.arrays
    total_weight = arrays.weight[0] or 1.0
    relative_weights = arrays.weight / total_weight
    is_regression = tree.schema.classes is None
    if check_cost(cost) == "impurity":
        if is_regression and np.allclose(arrays.impurity, arrays.variance, rtol=TOLERANCE, atol=0):
            return _compute_squared_error_risks(arrays, relative_weights)
        return _compute_impurity_risks(arrays, relative_weights)
    if not is_regression:
        return _compute_misclassification_risks(tree, total_weight)
    if arrays.prediction is None:
        return _compute_squared_error_risks(arrays, relative_weights)
    leaf_risk = relative_weights * arrays.loss
    reduction, magnitude = _subtract_children(arrays, leaf_risk)
    return _make_risks(arrays, leaf_risk, reduction, magnitude)


def compute_class_weights(tree: Tree) -> Floats:
    """The training weight as ``[node, class]``. Unlike ``value``, it is 0 in an empty leaf."""
    return get_node_outputs(tree).values * tree.arrays.weight[:, None]


@np.errstate(invalid="ignore")
def _compute_impurity_risks(arrays: TreeArrays, relative_weights: Floats) -> Risks:
    """A fork's recorded score replaces a difference of impurities that is imprecise or 0."""
    leaf_risk = relative_weights * arrays.impurity
    scores = relative_weights * arrays.score
    reduction, magnitude = _subtract_children(arrays, leaf_risk)
    uses_score = ~np.isnan(scores) & (np.abs(reduction) <= _CANCELLATION_LIMIT * magnitude)
    reduction = np.where(uses_score, scores, reduction)
    magnitude = np.where(uses_score, np.abs(scores), magnitude)
    if not np.isfinite(reduction[arrays.is_fork]).all():
        raise InputError(
            "The tree has a node whose impurity is not finite, so the impurity decrease of its "
            "splits is undefined.",
            (
                "Prune it with ",
                Argument("cost", "error"),
                ", or grow it with ",
                Argument("missing", "best-branch"),
                ".",
            ),
        )
    return _make_risks(arrays, leaf_risk, reduction, magnitude)


def _compute_misclassification_risks(tree: Tree, total_weight: float) -> Risks:
    arrays = tree.arrays
    class_weights = compute_class_weights(tree) / total_weight
    classes = get_node_outputs(tree).class_indices
    is_misclassified = np.arange(class_weights.shape[1]) != classes[:, None]
    leaf_risk = class_weights.sum(axis=1, where=is_misclassified)
    # Only a child that predicts another class than its parent reduces the risk. Summing just those
    # terms keeps the rounding error of the other children out of the reduction.
    parent_classes = np.append(classes[0], classes[find_parents(arrays.child_count)])
    nodes = np.arange(arrays.node_count)
    correct = class_weights[nodes, classes]
    correct_in_parent = class_weights[nodes, parent_classes]
    reduction = sum_over_children(arrays.child_count, correct - correct_in_parent)
    terms = np.where(classes == parent_classes, 0.0, correct)
    return _make_risks(arrays, leaf_risk, reduction, sum_over_children(arrays.child_count, terms))


def _compute_squared_error_risks(arrays: TreeArrays, relative_weights: Floats) -> Risks:
    """Use the variance difference, or the between-child sum of squares if variances underflow.

    The first is accurate under a large offset of the targets, and the second at a tiny scale.
    """
    means = arrays.value
    largest_target = max(np.abs(means).max(), np.sqrt(arrays.variance.max()))
    target_scale = compute_target_scale(float(largest_target))
    leaf_risk = relative_weights * (arrays.variance * target_scale * target_scale)
    reduction, magnitude = _subtract_children(arrays, leaf_risk)

    deviations = np.append(0.0, means[1:] - means[find_parents(arrays.child_count)])
    deviations[np.abs(deviations) <= 4 * np.spacing(np.abs(means))] = 0
    squares = relative_weights * (deviations * target_scale) ** 2
    between_children = sum_over_children(arrays.child_count, squares)

    underflows = arrays.variance < _UNDERFLOW_LIMIT
    reduction = np.where(underflows, between_children, reduction)
    magnitude = np.where(underflows, between_children, magnitude)
    return _make_risks(arrays, leaf_risk, reduction, magnitude, target_scale)


def _subtract_children(arrays: TreeArrays, leaf_risk: Floats) -> tuple[Floats, Floats]:
    """Each node's risk less its children's, and the magnitude of the terms of that difference."""
    reduction = leaf_risk - sum_over_children(arrays.child_count, leaf_risk)
    absolute_risk = np.abs(leaf_risk)
    magnitude = np.maximum(absolute_risk, sum_over_children(arrays.child_count, absolute_risk))
    return reduction, magnitude


def _make_risks(
    arrays: TreeArrays,
    leaf_risk: Floats,
    reduction: Floats,
    magnitude: Floats,
    target_scale: float = 1.0,
) -> Risks:
    """Set the reduction to 0 at leaves, and where it is within rounding error of its terms."""
    tolerance = TOLERANCE * magnitude
    is_nonzero = (np.abs(reduction) > tolerance) & arrays.is_fork
    return Risks(
        leaf_risk=leaf_risk,
        reduction=np.where(is_nonzero, reduction, 0.0),
        tolerance=np.where(is_nonzero, tolerance, 0.0),
        target_scale=target_scale,
    )
