"""The definition of a tree: a pure recursion that scores every candidate split of every node.

``pt.grow`` returns an equal tree much faster. So that depth is not limited by Python's stack, a
recursive call is written ``result = yield function(...)``, and ``run_recursion`` executes it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from .._utils.trampoline import Recursion, run_recursion
from ..builder.options import Options, make_tree, restrict_to_single_calls, validate_options
from ..builder.tie_breaking import derive_child_seed, derive_root_seed
from ..criteria.base import Criterion, Gain, Impurity
from ..criteria.statistics import select_statistics
from ..data import Dataset
from ..nodes import Leaf, Node, make_fork
from ..splits import Split
from ..tree import Tree
from . import numerics
from .candidates import enumerate_legal_splits
from .numerics import Samples, summarize_rows


def grow(data: Dataset, criterion: Criterion | None = None, **options: Any) -> Tree:
    """Grow a tree by the definition.

    Args:
        data: The training rows.
        criterion: An impurity such as ``pt.gini``, or any other criterion of ``pt.grow``.
        **options: Those of ``pt.grow``, except ``n_jobs``, ``propose`` and ``select``.

    Examples:
        >>> pets = pt.datasets.pets()
        >>> pt.reference.grow(pets, pt.entropy) == pt.grow(pets, pt.entropy)
        True
    """
    validated = restrict_to_single_calls(validate_options(data, criterion, **options))
    seed = derive_root_seed(validated.ties)
    root = run_recursion(grow_subtree(data, validated.impurity, validated, depth=0, seed=seed))
    return make_tree(root, data, validated)


def grow_subtree(
    data: Dataset, impurity: Impurity, options: Options, depth: int, seed: int
) -> Recursion[Node]:
    """Take the best split and grow a subtree on each child's rows, or stop with a leaf."""
    leaf = summarize_rows(data, impurity)
    if not is_splittable(data, options, depth):
        return leaf
    best_splits = find_best_splits(data, impurity, options)
    if not best_splits:
        return leaf
    split = best_splits[seed % len(best_splits)]  # seed is 0 for ties="first", -1 for "last"

    children: list[Node] = []
    for index, child_data in enumerate(data.divide(split)):
        if len(child_data) == 0:
            child = Leaf(weight=0.0, value=leaf.value)  # it predicts as its parent does
        else:
            child_seed = derive_child_seed(options.ties, seed, index)
            child = yield grow_subtree(child_data, impurity, options, depth + 1, child_seed)
        children.append(child)
    score = compute_score(data, split, impurity, options) if options.stores_split_scores else None
    return evolve(make_fork(leaf, split, tuple(children)), score=score)


def is_splittable(data: Dataset, options: Options, depth: int) -> bool:
    """Whether the node is impure, and satisfies ``max_depth`` and ``min_split``."""
    return (
        not select_statistics(data.schema).is_pure(data.targets)
        and (options.max_depth is None or depth < options.max_depth)
        and numerics.reaches_weight(data.weight, options.min_split)
    )


def find_best_splits(data: Dataset, impurity: Impurity, options: Options) -> list[Split]:
    """The legal splits that tie for the highest score, in the order of enumeration."""
    data = numerics.prevent_underflow(data, impurity)
    splits = list(enumerate_legal_splits(data, options))
    scores = [compute_score(data, split, impurity, options) for split in splits]
    return [splits[index] for index in numerics.find_best_indices(scores, data, options)]


def compute_score(data: Dataset, split: Split, impurity: Impurity, options: Options) -> float:
    """The gain of ``split``, or what the criterion makes of it. Higher is better."""
    if not isinstance(options.score, Gain):  # such as chi-square, which has no impurity
        return numerics.compute_table_score(data, split, options.score)
    partition = numerics.partition_samples(data, split)
    impurity_function = numerics.make_impurity_function(impurity, data)
    gain = compute_gain(impurity_function, partition.parent, partition.children)
    return numerics.convert_gain_to_score(gain, partition, impurity_function, options.score)


def compute_gain(
    impurity: Callable[[Samples], float], parent: Samples, children: list[Samples]
) -> float:
    """The impurity decrease: with entropy, the information gain."""
    weighted_impurities = [child.weight / parent.weight * impurity(child) for child in children]
    return impurity(parent) - float(np.sum(weighted_impurities))
