"""Enumeration of the trees that differ only in how ties are broken."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from attrs import evolve, frozen

from ..builder.options import Options, make_tree, validate_options
from ..builder.ranking import rank_tied_candidates
from ..criteria.base import Criterion
from ..data import Dataset
from ..nodes import Fork, Leaf, Node, make_fork
from ..reference.builder import compute_score
from ..reference.numerics import summarize_rows
from ..splits import count_branches
from ..tree import Tree


def tied_trees(data: Dataset, criterion: Criterion | None = None, **options: Any) -> Iterator[Tree]:
    """Every tree that some way of breaking ties could give, generated lazily.

    Args:
        data: The training rows.
        criterion: Any criterion of ``pt.grow``, with the same default.
        **options: Those of ``pt.grow``, except ``n_jobs``, ``propose`` and ``select``.

    Examples:
        >>> trees = pt.tied_trees(pt.datasets.pets(), pt.entropy, branching="one-vs-rest")
        >>> sorted(pt.size(tree) for tree in trees)
        [7, 7, 9, 9, 9, 9]
    """
    return _enumerate_trees(data, validate_options(data, criterion, **options))


@frozen
class _PendingNode:
    """A node that is still to be grown."""

    data: Dataset
    depth: int
    parent: Leaf | None


_Alternative: TypeAlias = tuple[Node, tuple[_PendingNode, ...]]
"""A node without its children, and the nodes that are pending after it, in preorder."""


def _enumerate_trees(data: Dataset, options: Options) -> Iterator[Tree]:
    """Backtracking in preorder: ``stack[i]`` has the untried alternatives to ``nodes[i]``."""
    nodes: list[Node] = []
    stack = [_enumerate_alternatives((_PendingNode(data, 0, None),), options)]
    while stack:
        alternative = next(stack[-1], None)
        if alternative is None:
            stack.pop()
            continue
        node, pending = alternative
        del nodes[len(stack) - 1 :]
        nodes.append(node)
        if pending:
            stack.append(_enumerate_alternatives(pending, options))
        else:
            yield make_tree(_link_children(nodes), data, options)


def _enumerate_alternatives(
    pending: tuple[_PendingNode, ...], options: Options
) -> Iterator[_Alternative]:
    """Each way to grow the first of ``pending``: a fork for each tied split, or else a leaf."""
    current = pending[0]
    remaining = pending[1:]
    data = current.data
    if current.parent is not None and len(data) == 0:
        yield Leaf(weight=0.0, value=current.parent.value), remaining
        return
    leaf = summarize_rows(data, options.impurity)
    tied = [] if current.depth == options.max_depth else rank_tied_candidates(data, options)
    if not tied:
        yield leaf, remaining
    for split in dict.fromkeys(candidate.split for candidate in tied):
        fork = make_fork(leaf, split, children=())
        if options.stores_split_scores:
            fork = evolve(fork, score=compute_score(data, split, options.impurity, options))
        children = tuple(_PendingNode(rows, current.depth + 1, leaf) for rows in data.divide(split))
        yield fork, children + remaining


def _link_children(nodes: list[Node]) -> Node:
    """The root of the tree that has these nodes in preorder."""
    subtrees: list[Node] = []
    for node in reversed(nodes):
        if isinstance(node, Fork):
            children = tuple(subtrees.pop() for _ in range(count_branches(node.split)))
            node = make_fork(node, node.split, children)
        subtrees.append(node)
    return subtrees.pop()
