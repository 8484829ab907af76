"""C4.5's two pruning passes (Quinlan 1993), with the constants of Weka's J48."""

import math

import numpy as np
from attrs import evolve

from .._utils.arrays import Bools, Ints
from .._utils.c45_constants import COLLAPSE_TOLERANCE
from .._utils.validation import check_number
from ..criteria.base import Criterion, Impurity
from ..criteria.decorators import convert_to_impurity
from ..criteria.impurities import entropy, gini, misclassification
from ..data import Dataset
from ..errors import Argument, InputError, InputTypeError
from ..storage.arrays import TreeArrays
from ..storage.topology import find_first_children, find_parents, iter_forks_bottom_up
from ..tree import Tree, check_tree, validate_tree
from .pruning_state import PruningState
from .subtree_raising import run_pruning_pass
from .subtrees import NO_SPLIT, derive_tree, prune_forks, select_nodes


def collapse(tree: Tree) -> Tree:
    """Replace by a leaf each subtree that reduces the training errors by no more than 0.001.

    Examples:
        >>> tree = pt.grow(pt.dataset([[1], [1], [1], [2]], list("aaba")))
        >>> pt.size(tree), pt.size(pt.prune.collapse(tree))
        (3, 1)
    """
    arrays = _check_classifier(tree, "collapse").arrays
    # Subtracting the majority class from the weight would lose small weights beside large ones.
    minority_weights = np.sort(arrays.value, axis=1)[:, :-1]
    minority_weights[~arrays.is_fork & (arrays.weight == 0)] = 0  # an empty leaf
    errors = list(map(sum, minority_weights.tolist()))
    is_pruned = np.zeros(arrays.node_count, dtype=bool)
    for fork, children in iter_forks_bottom_up(arrays.child_count):
        subtree_errors = sum(errors[children])
        is_pruned[fork] = subtree_errors >= errors[fork] - COLLAPSE_TOLERANCE
        errors[fork] = subtree_errors
    return prune_forks(tree, is_pruned)


def error_based(
    tree: Tree,
    data: Dataset | None = None,
    *,
    confidence: float = 0.25,
    raising: bool = True,
    impurity: Criterion | None = None,
) -> Tree:
    """Prune by an upper confidence limit on each leaf's errors, as C4.5 does.

    From the leaves up, a fork is replaced by a leaf, or by its heaviest child, if the estimated
    errors increase by no more than 0.1. Recorded split scores are kept.

    Args:
        tree: A classification tree.
        data: The rows that it was grown from. Only subtree raising needs them.
        confidence: C4.5's confidence factor, above 0 and at most 0.5. A lower one prunes more.
        raising: Whether a fork may be replaced by its heaviest child, whose nodes are then
            recounted.
        impurity: The impurity of recounted nodes. The default is the tree's own if that is
            entropy, Gini or misclassification. Otherwise, if any node is recounted, the impurities
            of all nodes are recomputed as Gini.

    Examples:
        >>> labels = list(4 * "a" + "b" + 5 * "a" + 10 * "b")
        >>> data = pt.dataset(np.arange(20).reshape(-1, 1), labels)
        >>> tree = pt.grow(data)
        >>> pt.size(tree), pt.size(pt.prune.error_based(tree, data))
        (7, 3)
    """
    _check_classifier(tree, "error_based")
    if raising and data is None:
        raise InputTypeError(
            (Argument("data"), " is missing, and subtree raising needs it."),
            ("Pass the rows that the tree was grown from, or ", Argument("raising", False), "."),
        )
    node_impurity = None if impurity is None else convert_to_impurity(impurity)
    state = run_pruning_pass(tree, data if raising else None, check_confidence(confidence))
    is_recounted = state.nodes["is_recounted"].any()
    split_sources = state.nodes["split_source"]
    is_leaf = split_sources == NO_SPLIT
    if (is_leaf | (split_sources == np.arange(len(split_sources)))).all() and not is_recounted:
        return prune_forks(tree, is_leaf)  # no subtree was raised
    if tree.score_name is not None:  # its forks record scores, and its impurities are 0
        return _extract_tree(tree, state, None)
    node_impurity = node_impurity or _find_builtin_impurity(tree)
    if node_impurity is None and is_recounted:
        return _convert_to_gini(_extract_tree(tree, state, None))
    return _extract_tree(tree, state, node_impurity)


def check_confidence(confidence: float) -> float:
    """Require a confidence factor, and round it to float32 as J48 does, unless that gives 0."""
    confidence = check_number(
        "confidence", confidence, 0, 0.5, exclude_minimum=True, remedy="A lower one prunes more."
    )
    return float(np.float32(confidence)) or confidence


def _check_classifier(tree: Tree, function_name: str) -> Tree:
    if check_tree(tree).schema.classes is None:
        raise InputError(
            (
                Argument("tree"),
                f" is a regression tree, and {function_name} counts misclassified rows.",
            ),
            "Use pt.prune.cost_complexity or pt.prune.reduced_error.",
        )
    return validate_tree(tree)


def _find_builtin_impurity(tree: Tree) -> Impurity | None:
    """The built-in impurity that has the name of the tree's, and its value at the root."""
    for impurity in (entropy, gini, misclassification):
        if impurity.name == tree.impurity_name:
            root_impurity = impurity(tree.arrays.value[0])
            return impurity if math.isclose(root_impurity, tree.arrays.impurity[0]) else None
    return None


def _extract_tree(tree: Tree, state: PruningState, impurity: Impurity | None) -> Tree:
    """The tree that ``state`` describes. Recounted nodes get ``impurity``, or 0 without one."""
    arrays = _recount_nodes(tree.arrays, state, impurity)
    split_sources = state.nodes["split_source"]
    is_recounted = state.nodes["is_recounted"] != 0
    own_split_sources = np.where(arrays.is_fork, np.arange(arrays.node_count), NO_SPLIT)
    is_modified = is_recounted | (split_sources != own_split_sources)

    sources, is_emptied = _list_remaining_nodes(arrays, split_sources, is_modified)
    pruned = select_nodes(arrays, sources, np.where(is_emptied, NO_SPLIT, split_sources[sources]))
    parents = np.append(0, find_parents(pruned.child_count))
    pruned = evolve(
        pruned,
        # An additional sample may be nearer to the threshold than the margin says.
        margin=np.where(is_modified[sources], 0.0, pruned.margin),
        value=np.where(is_emptied[:, None], pruned.value[parents], pruned.value),
        impurity=np.where(is_emptied, 0.0, pruned.impurity),
    )
    return derive_tree(tree, pruned, sources, is_modified[sources] | is_emptied)


def _recount_nodes(
    arrays: TreeArrays, state: PruningState, impurity: Impurity | None
) -> TreeArrays:
    """The arrays with new statistics in each node whose samples have changed."""
    recounted = np.flatnonzero(state.nodes["is_recounted"])
    counts = state.intact_counts[recounted] + state.fractional_counts[recounted]
    weights = arrays.weight.copy()
    weights[recounted] = list(map(math.fsum, counts.tolist()))
    values = arrays.value.copy()
    values[recounted] = counts
    impurities = arrays.impurity.copy()
    impurities[recounted] = 0.0 if impurity is None else impurity.evaluate_counts(counts)
    return evolve(arrays, weight=weights, value=values, impurity=impurities)


def _list_remaining_nodes(
    arrays: TreeArrays, split_sources: Ints, is_modified: Bools
) -> tuple[Ints, Bools]:
    """The nodes that are reachable after pruning, breadth first, and which become empty leaves.

    Those are the children without weight of a modified fork, and they take its new value.
    """
    first_children = find_first_children(arrays.child_count)
    starts = first_children[split_sources].tolist()
    stops = (first_children + arrays.child_count)[split_sources].tolist()
    has_split = (split_sources != NO_SPLIT).tolist()
    is_empty = (arrays.weight == 0).tolist()
    remaining = [0]
    is_emptied = [False]
    for position, node in enumerate(remaining):
        if has_split[node] and not is_emptied[position]:
            children = range(starts[node], stops[node])
            remaining += children
            is_emptied += [is_empty[child] and is_modified[node] for child in children]
    return np.array(remaining), np.array(is_emptied)


def _convert_to_gini(tree: Tree) -> Tree:
    """The tree with the Gini impurity in every node, and no split scores."""
    arrays = tree.arrays
    impurities = np.where(arrays.weight > 0, gini.evaluate_counts(arrays.value.copy()), 0.0)
    converted = evolve(arrays, impurity=impurities, score=np.full(arrays.node_count, np.nan))
    return tree.replace_arrays(converted, impurity_name=gini.name)
