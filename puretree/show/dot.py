"""A tree in Graphviz's DOT language."""

from ..tree import Tree, check_tree
from .node_labels import iter_node_labels
from .traversal import iter_visits

_HEADER = """\
digraph tree {
graph [ordering=out];
node [shape=box, style="filled,rounded", fontname="Helvetica", fontsize=11];
edge [fontname="Helvetica", fontsize=10];"""

# Graphviz reads backslash escapes and HTML entities even in a quoted label.
_ESCAPES = str.maketrans(
    {"\\": "\\\\", '"': '\\"', "&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "\\n"}
)


def to_dot(tree: Tree) -> str:
    """Export every node in Graphviz's DOT language, with the labels and colours of ``pt.plot``.

    Examples:
        >>> print(pt.to_dot(pt.grow(pt.dataset({"R&D": [1, 2]}, ["a", "b"]))))
        digraph tree {
        ...
        0 [label="R&amp;D &lt;= 1.5\\ngini 0.5\\nweight 2\\na: 1, b: 1", fillcolor="#ffffff"];
        ...
        0 -> 2 [label=" no"];
        }
    """
    check_tree(tree)
    lines = [_HEADER]
    for index, label in enumerate(iter_node_labels(tree, iter_visits(tree))):
        node_text = "\n".join(label.title + label.body).translate(_ESCAPES)
        lines.append(f'{index} [label="{node_text}", fillcolor="{label.fill_color}"];')
        if label.parent_index is not None:
            edge_text = "\n ".join(label.edge).translate(_ESCAPES)
            lines.append(f'{label.parent_index} -> {index} [label=" {edge_text}"];')
    return "\n".join([*lines, "}\n"])
