"""Giving each node its prediction: a pass from tree to tree, separate from the search."""

import math

from attrs import evolve

from .._utils.trampoline import Recursion, recurse_each, run_recursion
from ..criteria.leaf_values import LeafValue, compute_losses
from ..data import Dataset
from ..nodes import Fork, Node
from ..tree import Tree


def fit_leaf_values(tree: Tree, data: Dataset, leaf_value: LeafValue) -> Tree:
    """The regression tree, with each node's prediction and loss from the rows that reach it."""

    def fit_subtree(node: Node, rows: Dataset, parent_prediction: float) -> Recursion[Node]:
        if not len(rows):
            return evolve(node, prediction=parent_prediction, loss=0.0)
        prediction = leaf_value(rows.targets, rows.weights)
        losses = compute_losses(prediction - rows.targets, leaf_value.loss)
        loss = math.fsum(rows.weights / rows.weight * losses)
        if isinstance(node, Fork):
            children = yield from recurse_each(
                fit_subtree(child, child_rows, prediction)
                for child, child_rows in zip(node.children, rows.divide(node.split), strict=True)
            )
            node = evolve(node, children=children)
        return evolve(node, prediction=prediction, loss=loss)

    return evolve(
        tree, root=run_recursion(fit_subtree(tree.root, data, math.nan)), loss_name=leaf_value.loss
    )
