"""Reduced-error pruning (Quinlan 1987), which evaluates nodes on a validation set."""

import numpy as np

from .._utils.arrays import Floats
from .._utils.numerics import TOLERANCE, compute_target_scale
from ..criteria.leaf_values import compute_losses
from ..data import Dataset
from ..prediction.outputs import get_node_outputs
from ..prediction.visits import iter_visits
from ..storage.topology import iter_forks_bottom_up
from ..tree import Tree, validate_tree
from .encoding import encode_for_tree
from .subtrees import prune_forks


def reduced_error(tree: Tree, data: Dataset) -> Tree:
    """Prune to the smallest subtree with the least error on a validation set.

    The error is misclassified weight, or the tree's loss: by default squared error. Nodes keep
    their training predictions. A row that goes down every branch counts in each child by the
    child's fraction of the training weight.

    Args:
        tree: The tree to prune.
        data: Rows that the tree was not grown from.

    Examples:
        >>> tree = pt.grow(pt.dataset([[1], [2], [3], [4], [5], [6]], list("aaabba")))
        >>> pruned = pt.prune.reduced_error(tree, pt.dataset([[2], [7]], ["a", "b"]))
        >>> pt.size(tree), pt.size(pruned)
        (5, 3)
    """
    lowest_losses = _compute_leaf_losses(validate_tree(tree), data).tolist()
    is_pruned = np.zeros(tree.arrays.node_count, dtype=bool)
    for fork, children in iter_forks_bottom_up(tree.arrays.child_count):
        subtree_loss = sum(lowest_losses[children])
        is_pruned[fork] = lowest_losses[fork] * (1 - TOLERANCE) <= subtree_loss
        lowest_losses[fork] = min(lowest_losses[fork], subtree_loss)
    return prune_forks(tree, is_pruned)


def _compute_leaf_losses(tree: Tree, data: Dataset) -> Floats:
    """The loss of each node as a leaf, on the rows of ``data`` that reach it."""
    features, targets = encode_for_tree(tree, data)
    outputs = get_node_outputs(tree)
    weights = data.weights / data.weight
    largest_target = max(np.abs(targets).max(), np.abs(outputs.values).max())
    target_scale = compute_target_scale(float(largest_target))
    node_losses = np.zeros(tree.arrays.node_count)
    for rows, nodes, fractions in iter_visits(tree, features):
        if data.classes is None:
            residuals = (outputs.values[nodes] - targets[rows]) * target_scale
            losses = compute_losses(residuals, tree.loss_name)
        else:
            losses = outputs.class_indices[nodes] != targets[rows]
        node_losses += np.bincount(nodes, weights[rows] * fractions * losses, len(node_losses))
    return node_losses
