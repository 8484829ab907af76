"""A tree as HTML with collapsible forks. It has no script, and inherits the page's text colour."""

from html import escape

from ..nodes import Node
from ..tree import Tree
from .colors import get_class_color
from .node_text import NodeFormatter
from .text import format_line_heading
from .traversal import Visit, format_hidden_count, list_truncated_visits

_MAX_LEAVES = 500
_MAX_DEPTH = 60
_MAX_EXPANDED_LINES = 40
_EMPTY_BAR_COLOR = "#8884"
_STYLE = """<style>
.puretree {font-family: sans-serif; line-height: 1.6; white-space: nowrap; overflow-x: auto}
.puretree details > :not(summary) {
  margin-left: .35em; padding-left: 1em; border-left: 1px solid #8886}
.puretree summary {display: list-item; list-style-position: inside; cursor: pointer}
.puretree small {opacity: .75; margin-left: .5em}
.puretree .shares {display: inline-block; width: 3em; height: .7em; margin-right: .5em}
.puretree .leaf::before {content: ""; display: inline-block; width: 1.06em}
</style>"""


def to_html(tree: Tree) -> str:
    """Export a tree as the HTML that a notebook displays.

    It is truncated at 500 leaves and depth 60, and a truncated fork counts its hidden nodes.
    """
    formatter = NodeFormatter.from_tree(tree)
    visits = list_truncated_visits(tree, _MAX_LEAVES, _MAX_DEPTH)
    collapsed_depth = _find_collapsed_depth(visits)
    parts = ['<div class="puretree">', _STYLE]
    unclosed_count = 0  # <details> elements
    for visit in visits:
        parts.append("</details>" * (unclosed_count - visit.depth))
        unclosed_count = visit.depth
        line = _format_line(visit, tree, formatter)
        if not visit.node.children:
            parts.append(f'<div class="leaf">{line}</div>')
            continue
        attribute = " open" if visit.depth < collapsed_depth else ""
        parts.append(f"<details{attribute}><summary>{line}</summary>")
        unclosed_count += 1
        if visit.hidden_count:
            notice = f"{format_hidden_count(visit)}: print the tree to see all"
            parts.append(f"<div><em>{notice}</em></div>")
    return "".join([*parts, "</details>" * unclosed_count, "</div>"])


def _find_collapsed_depth(visits: list[Visit]) -> int:
    """The depth from which forks start collapsed. The root is always expanded."""
    if len(visits) <= _MAX_EXPANDED_LINES:
        return _MAX_DEPTH
    depths = sorted(visit.depth for visit in visits)
    return max(depths[_MAX_EXPANDED_LINES] - 1, 1)


def _format_line(visit: Visit, tree: Tree, formatter: NodeFormatter) -> str:
    heading = escape(format_line_heading(visit, tree, formatter))
    summary = escape(formatter.format_summary(visit.node, include_mean=bool(visit.node.children)))
    return f"{_format_probability_bar(visit.node)}{heading} <small>{summary}</small>"


def _format_probability_bar(node: Node) -> str:
    """The class probabilities as a stacked bar. Regression has none."""
    counts = node.value
    if not isinstance(counts, tuple):
        return ""
    total = sum(counts)
    color_stops = []
    start = 0.0  # percent
    for class_index, count in enumerate(counts):
        end = start + 100 * (count / total)
        if node.weight and round(start) < round(end):
            color_stops.append(f"{get_class_color(class_index)} {start:.0f}% {end:.0f}%")
        start = end
    gradient = f"linear-gradient(90deg, {', '.join(color_stops)})"
    background = gradient if color_stops else _EMPTY_BAR_COLOR
    return f'<span class="shares" style="background: {background}"></span>'
