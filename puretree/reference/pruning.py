"""C4.5's error-based pruning with subtree raising (Quinlan 1993), with the rules of Weka's J48.

``pt.prune.error_based`` gives the same tree much faster. As in ``builder``, a recursive call is
written ``result = yield function(...)``.
"""

import math
from statistics import NormalDist

import numpy as np
from attrs import evolve

from .._utils.c45_constants import EPSILON, PRUNING_TOLERANCE
from .._utils.trampoline import Recursion, run_recursion
from .._utils.validation import check_boolean, check_number
from ..criteria.base import Criterion, Impurity
from ..criteria.decorators import convert_to_impurity
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError
from ..nodes import Fork, Leaf, Node, make_fork, make_leaf
from ..splits import Threshold
from ..tree import Tree, check_tree, leaves
from .numerics import summarize_rows


def prune_error_based(
    tree: Tree,
    data: Dataset,
    impurity: Criterion,
    *,
    confidence: float = 0.25,
    raising: bool = True,
) -> Tree:
    """Prune by the upper confidence limit of each leaf's error count.

    Args:
        tree: A classification tree.
        data: The rows that it was grown from.
        impurity: The impurity that its nodes record. It takes no part in any decision.
        confidence: The one-sided significance level of the limit. A lower one prunes more.
        raising: Whether a node may be replaced by its heaviest child's subtree.

    Examples:
        >>> data = pt.datasets.waveform(100)
        >>> tree = pt.grow(data, pt.gini)
        >>> pruned = pt.reference.prune_error_based(tree, data, pt.gini)
        >>> pruned == pt.prune.error_based(tree, data)
        True
    """
    if check_tree(tree).schema != check_dataset(data).schema or data.classes is None:
        raise InputError(
            (Argument("tree"), " must be a classification tree grown from ", Argument("data"), ".")
        )
    confidence = check_number("confidence", confidence, 0, 0.5, exclude_minimum=True)
    confidence = float(np.float32(confidence)) or confidence  # J48 holds it in 32 bits
    raising = check_boolean("raising", raising)
    recursion = prune_subtree(tree.root, data, convert_to_impurity(impurity), confidence, raising)
    return evolve(tree, root=run_recursion(recursion))


def prune_subtree(
    node: Node, data: Dataset, impurity: Impurity, confidence: float, raising: bool
) -> Recursion[Node]:
    """Prune the children; then take the best of a leaf, the heaviest child and the subtree."""
    if not isinstance(node, Fork):
        return node
    children = []
    for child, child_data in zip(node.children, data.divide(node.split), strict=True):
        children.append((yield prune_subtree(child, child_data, impurity, confidence, raising)))

    leaf = make_leaf(node)
    kept = make_fork(node, node.split, tuple(children))
    leaf_errors = estimate_subtree_errors(leaf, confidence)
    kept_errors = estimate_subtree_errors(kept, confidence)
    raised_errors = math.inf
    if raising:
        raised = yield recount_subtree(find_heaviest(children), data, impurity)
        raised_errors = estimate_subtree_errors(raised, confidence)

    if leaf_errors - min(kept_errors, raised_errors) < PRUNING_TOLERANCE:
        return leaf
    if raised_errors - kept_errors < PRUNING_TOLERANCE:
        # Its nodes have other rows now, so it is pruned again.
        pruned: Node = yield prune_subtree(raised, data, impurity, confidence, raising)
        return pruned
    return kept


def find_heaviest(children: list[Node]) -> Node:
    """The child with the most weight; the last on a tie."""
    heaviest = children[0]
    for child in children:
        if heaviest.weight - child.weight < EPSILON:
            heaviest = child
    return heaviest


def recount_subtree(node: Node, data: Dataset, impurity: Impurity) -> Recursion[Node]:
    """The same splits, with each node's counts recomputed from the rows of ``data``."""
    leaf = summarize_rows(data, impurity)
    if not isinstance(node, Fork):
        return leaf
    children: list[Node] = []
    for child, child_data in zip(node.children, data.divide(node.split), strict=True):
        if len(child_data) == 0:
            children.append(Leaf(weight=0.0, value=leaf.value))
        else:
            children.append((yield recount_subtree(child, child_data, impurity)))
    split = node.split
    if isinstance(split, Threshold):
        split = evolve(split, margin=0.0)  # a new row may be nearer to the threshold
    return evolve(make_fork(leaf, split, tuple(children)), score=node.score)


def estimate_subtree_errors(node: Node, confidence: float) -> float:
    """The sum of the estimates of the leaves."""
    estimate = 0.0
    for leaf in leaves(node):
        if leaf.weight >= EPSILON:
            error_weight = float(np.sort(leaf.value)[:-1].sum())  # all but the majority class
            estimate += estimate_errors(leaf.weight, error_weight, confidence)
    return estimate


def estimate_errors(weight: float, error_weight: float, confidence: float) -> float:
    """A leaf's ``weight`` times the upper confidence limit of its error rate."""
    if error_weight == 0:
        # The exact binomial limit: the rate p for which (1 - p) ** weight == confidence.
        return weight * -math.expm1(math.log(confidence) / weight)
    if error_weight < 1:
        with_no_error = estimate_errors(weight, 0, confidence)
        with_one_error = estimate_errors(weight, 1, confidence)
        return with_no_error + error_weight * (with_one_error - with_no_error)
    if error_weight + 0.5 >= weight:
        return max(weight, error_weight)
    # Wilson's score interval, with a continuity correction.
    n = weight
    e = error_weight + 0.5
    z = -NormalDist().inv_cdf(confidence)
    return (e + z**2 / 2 + z * math.sqrt(e * (1 - e / n) + z**2 / 4)) / (1 + z**2 / n)
