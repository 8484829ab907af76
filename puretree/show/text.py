"""A tree as indented text."""

from ..tree import Tree
from .formatting import format_label
from .node_text import NodeFormatter
from .traversal import Visit, iter_visits

# Deeper lines state their depth instead, so that the text is not quadratic in the depth.
_MAX_INDENTED_DEPTH = 30


def to_text(tree: Tree) -> str:
    """Export a line for each node, with its condition, impurity, weight and class counts.

    This is ``str(tree)``.

    Examples:
        >>> print(pt.grow(pt.dataset({"age": [1, 2, 8, 9, None]}, list("aabba"))))
        y  [gini 0.48, weight 5; a: 3, b: 2]
        |-- age <= 5 or missing -> a  [gini 0, weight 3; a: 3]
        `-- age > 5 -> b  [gini 0, weight 2; b: 2]
    """
    formatter = NodeFormatter.from_tree(tree)
    lines = []
    indents = [""] * (_MAX_INDENTED_DEPTH + 2)  # of the next line at each depth
    for visit in iter_visits(tree):
        depth = visit.depth
        if depth == 0:
            prefix = ""
        elif depth <= _MAX_INDENTED_DEPTH:
            prefix = indents[depth] + ("`-- " if visit.is_last_child else "|-- ")
            indents[depth + 1] = indents[depth] + ("    " if visit.is_last_child else "|   ")
        else:
            prefix = f"{indents[-1]}(depth {depth}) "
        summary = formatter.format_summary(visit.node, include_mean=bool(visit.node.children))
        lines.append(f"{prefix}{format_line_heading(visit, tree, formatter)}  {summary}")
    return "\n".join(lines)


def format_line_heading(visit: Visit, tree: Tree, formatter: NodeFormatter) -> str:
    """The condition of a node, or the target's name at the root, then the prediction of a leaf."""
    heading = str(visit.condition) if visit.condition else format_label(tree.schema.target)
    if visit.node.children:
        return heading
    return f"{heading} -> {formatter.format_prediction(visit.node)}"
