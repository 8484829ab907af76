"""The nodes that an export shows, in preorder: all of them, or those of a truncated tree."""

from collections.abc import Container, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ..nodes import Address, Fork, Node
from ..schema import Schema
from ..tree import Tree, size
from .conditions import Condition
from .node_text import make_branch_conditions


class Visit(NamedTuple):
    """A node in a traversal, with the ``condition`` of the branch to it (``None`` at the root).

    ``hidden_count`` is the number of nodes in those of its subtrees that truncation removed.
    """

    node: Node
    depth: int
    condition: Condition | None
    is_last_child: bool
    hidden_count: int = 0


def iter_visits(tree: Tree) -> Iterator[Visit]:
    """Visit every node."""
    stack = [_visit_root(tree)]
    while stack:
        visit = stack.pop()
        yield visit
        stack += _visit_children(visit, tree.schema)[::-1]


def list_truncated_visits(
    tree: Tree, max_leaves: float, max_depth: float, highlighted_ids: Container[int] = ()
) -> list[Visit]:
    """Visit the top of a tree, which is expanded best-first up to ``max_leaves`` and ``max_depth``.

    Nodes whose ``id`` is in ``highlighted_ids`` are expanded first, and then the heaviest. If not
    all children of a fork fit, the root and highlighted forks show those that do, and others none.
    """

    def get_priority(visit: Visit) -> tuple[bool, float]:
        return id(visit.node) not in highlighted_ids, -visit.node.weight

    root = _visit_root(tree)
    queue: list[tuple[tuple[bool, float], Address, Visit]] = [(get_priority(root), (), root)]
    visits: dict[Address, Visit] = {}
    leaf_count = 1
    while queue:
        _, address, visit = heappop(queue)
        children = _visit_children(visit, tree.schema)
        max_children = max_leaves - leaf_count + 1  # they replace their parent as leaves
        may_expand_partly = not address or id(visit.node) in highlighted_ids
        if visit.depth >= max_depth or max_children < 2:
            shown_count = 0
        elif len(children) <= max_children:
            shown_count = len(children)
        else:
            shown_count = int(max_children) if may_expand_partly else 0
        entries = sorted(
            (get_priority(child), (*address, branch), child)
            for branch, child in enumerate(children)
        )
        for entry in entries[:shown_count]:
            heappush(queue, entry)
        leaf_count += max(shown_count - 1, 0)
        hidden_count = sum(size(child.node) for _, _, child in entries[shown_count:])
        visits[address] = visit._replace(hidden_count=hidden_count)
    return [visits[address] for address in sorted(visits)]


def format_hidden_count(visit: Visit) -> str:
    return f"+ {visit.hidden_count:,} more {'nodes' if visit.hidden_count > 1 else 'node'}"


def _visit_root(tree: Tree) -> Visit:
    return Visit(tree.root, depth=0, condition=None, is_last_child=True)


def _visit_children(visit: Visit, schema: Schema) -> list[Visit]:
    fork = visit.node
    if not isinstance(fork, Fork):
        return []
    conditions = make_branch_conditions(fork, schema)
    return [
        Visit(child, visit.depth + 1, condition, condition is conditions[-1])
        for child, condition in zip(fork.children, conditions, strict=True)
    ]
