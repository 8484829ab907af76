"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone 1984)."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from attrs import field, frozen

from .._utils.arrays import Floats
from .._utils.validation import check_number
from ..tree import Tree, validate_tree
from .risks import Cost, compute_risks
from .subtrees import prune_forks
from .weakest_link import compute_effective_alphas


@frozen
class Step:
    """One step of a cost-complexity path. It unpacks as ``alpha, tree``.

    Attributes:
        alpha: The pruned tree is optimal from this alpha up to the next step's.
        cost: The total cost of its leaves, without the penalty.
        leaves: Its number of leaves.
    """

    alpha: float
    cost: float
    leaves: int
    _unpruned_tree: Tree = field(repr=False)
    _alpha_lower_bounds: Floats = field(repr=False, eq=False)

    @cached_property
    def tree(self) -> Tree:
        """The pruned tree, which is built on first use."""
        return prune_forks(self._unpruned_tree, self._alpha_lower_bounds <= self.alpha)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.alpha, self.tree))


def cost_complexity(tree: Tree, alpha: float, *, cost: Cost = "error") -> Tree:
    """Prune to the smallest subtree that minimises ``cost + alpha * leaves``.

    Args:
        tree: The tree to prune.
        alpha: The penalty for each leaf; at least 0.
        cost: The risk measure, per unit of the root's weight. ``"error"`` is the misclassified
            training weight, or the tree's loss in regression. ``"impurity"`` is the weighted
            impurity that the leaves record, as in scikit-learn; for a tree grown by a ``pt.score``
            it is the weighted sum of the scores of the pruned splits.

    Examples:
        >>> tree = pt.grow(pt.dataset([[1], [2], [3], [4], [5], [6]], list("aaabba")))
        >>> [pt.size(pt.prune.cost_complexity(tree, alpha)) for alpha in (0.1, 0.2)]
        [5, 1]
    """
    alpha = check_number("alpha", alpha, 0, allow_infinity=True)
    risks = compute_risks(validate_tree(tree), cost)
    effective_alphas = compute_effective_alphas(tree.arrays, risks).unscale(risks.target_scale)
    return prune_forks(tree, effective_alphas.lower_bounds <= alpha)


def cost_complexity_path(tree: Tree, *, cost: Cost = "error") -> tuple[Step, ...]:
    """List every tree that ``cost_complexity`` can give, from that of alpha 0 to the root alone.

    Args:
        tree: The tree to prune.
        cost: The risk measure, as for ``cost_complexity``.

    Examples:
        >>> data = pt.dataset([[1], [2], [3], [4]], [0.0, 1.0, 8.0, 9.0], task="regression")
        >>> for step in pt.prune.cost_complexity_path(pt.grow(data)):
        ...     print(step)
        Step(alpha=0.0, cost=0.0, leaves=4)
        Step(alpha=0.125, cost=0.25, leaves=2)
        Step(alpha=16.0, cost=16.25, leaves=1)
    """
    arrays = validate_tree(tree).arrays
    risks = compute_risks(tree, cost)
    effective_alphas = compute_effective_alphas(arrays, risks).unscale(risks.target_scale)
    alphas = effective_alphas.find_breakpoints()
    pruning_steps = np.searchsorted(alphas, effective_alphas.lower_bounds)

    unpruned_risk = risks.leaf_risk[~arrays.is_fork].sum()
    scaled_risks = unpruned_risk + np.bincount(pruning_steps, risks.reduction).cumsum()
    step_risks = scaled_risks / risks.target_scale / risks.target_scale

    added_leaves = np.maximum(arrays.child_count - 1, 0)
    removed_leaves = np.bincount(pruning_steps, added_leaves).cumsum().astype(np.int64)
    leaf_counts = 1 + removed_leaves[-1] - removed_leaves

    steps = zip(alphas.tolist(), step_risks.tolist(), leaf_counts.tolist(), strict=True)
    return tuple(
        Step(alpha, risk, leaf_count, tree, effective_alphas.lower_bounds)
        for alpha, risk, leaf_count in steps
    )
