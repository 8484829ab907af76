"""A tree as a Matplotlib figure. Lengths are in points, as font sizes are, and y increases down."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from .._utils.extras import import_optional
from .._utils.validation import check_integer
from ..tree import Tree, validate_tree
from .figures import (
    POINTS_PER_INCH,
    TEXT_COLOR,
    FilePath,
    get_text_properties,
    make_text_measurer,
    prepare_axes,
    save_figure,
)
from .layout import compute_x_positions
from .node_labels import NodeLabel, iter_node_labels
from .traversal import list_truncated_visits

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FONT_SIZE = 9.0
_LINE_HEIGHT = 12.5
_PADDING = 5.0  # inside a box
_GAP = 10.0  # between boxes
_MAX_WRAPPED_LINES = 5

_FontStyle: TypeAlias = dict[str, str]
_EDGE_FONT: _FontStyle = {"style": "italic"}
_TITLE_FONT: _FontStyle = {"weight": "bold"}
_BODY_FONT: _FontStyle = {}
_FOOTER_FONT: _FontStyle = {"weight": "bold", "style": "italic"}


class _LineStyle(NamedTuple):
    color: str
    width: float
    edge_zorder: float


_NORMAL_LINE = _LineStyle("#777777", width=0.8, edge_zorder=1.0)
_HIGHLIGHTED_LINE = _LineStyle("#c1121f", width=2.2, edge_zorder=1.5)
_BOX_ZORDER = 2


class _Box(NamedTuple):
    """A node label and its position."""

    label: NodeLabel
    x: float  # of the centre
    top: float
    width: float
    height: float
    outer_width: float  # includes the text of the edge, and the gap
    elbow_y: float  # where the edge from the parent is horizontal

    @property
    def edge_text_top(self) -> float:
        return self.top - len(self.label.edge) * _LINE_HEIGHT - 2


def plot(
    tree: Tree,
    path: FilePath | None = None,
    *,
    row: Any = None,
    ax: Any = None,
    max_leaves: int | None = 48,
    max_depth: int | None = None,
    font: str | None = None,
) -> "Figure":
    """Plot a tree with Matplotlib. A dashed box counts the nodes that truncation hides below it.

    Args:
        tree: The tree to plot.
        path: A file to save the figure to, ending in .svg, .png or .pdf. Without one, a new figure
            is registered with pyplot.
        row: A row, as ``pt.decision_path`` takes it, whose path is highlighted.
        ax: Axes to which the tree is scaled. By default a new figure has the size of the tree.
        max_leaves: The lightest subtrees are hidden to leave this many. ``None`` is no limit.
        max_depth: Deeper nodes are hidden. ``None`` is no limit.
        font: The name of a font that Matplotlib has found.

    Examples:
        >>> figure = pt.plot(pt.grow(pt.datasets.pets()), "pets.svg", row=["yes", "no", "bacon"])
    """
    leaf_limit = _check_limit("max_leaves", max_leaves, minimum=1)
    depth_limit = _check_limit("max_depth", max_depth, minimum=0)
    validate_tree(tree)
    highlighted_ids: set[int] = set()
    if row is not None:
        from ..prediction.predict import decision_path  # imports Numba

        # One node object may occur at several addresses. New nodes have distinct ids.
        tree = tree.replace_arrays(tree.arrays)
        highlighted_ids = set(map(id, decision_path(tree, row)))
    visits = list_truncated_visits(tree, leaf_limit, depth_limit, highlighted_ids)
    labels = list(iter_node_labels(tree, visits, _MAX_WRAPPED_LINES))
    texts = (text for label in labels for text in label.edge + label.title + label.body)
    text_properties = get_text_properties(font, texts)
    boxes = _lay_out_boxes(labels, text_properties["family"])
    width = max(box.x + box.outer_width / 2 for box in boxes) + _GAP / 2
    height = max(box.top + box.height for box in boxes) + _GAP

    axes = prepare_axes(path, ax, figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))
    if ax is None:
        axes.set_position((0, 0, 1, 1))
    scale = _fit_axes(axes, width, height)
    for box in boxes:
        is_highlighted = id(box.label.visit.node) in highlighted_ids
        line_style = _HIGHLIGHTED_LINE if is_highlighted else _NORMAL_LINE
        _draw_box(axes, box, line_style, scale)
        _draw_text(axes, box, text_properties | {"size": _FONT_SIZE * scale})
        if box.label.parent_index is not None:
            _draw_edge(axes, boxes[box.label.parent_index], box, line_style, scale)
    return save_figure(axes, path)


def _check_limit(name: str, value: int | None, minimum: int) -> float:
    if value is None:
        return math.inf
    return check_integer(name, value, minimum, remedy="Use None for no limit.")


def _list_box_lines(label: NodeLabel) -> list[tuple[str, _FontStyle]]:
    sections = (label.title, _TITLE_FONT), (label.body, _BODY_FONT), (label.footer, _FOOTER_FONT)
    return [(line, font_style) for lines, font_style in sections for line in lines]


def _lay_out_boxes(labels: list[NodeLabel], font_families: list[str]) -> list[_Box]:
    measure_text = make_text_measurer(font_families, _FONT_SIZE)
    widths = []
    heights = []
    outer_widths = []
    for label in labels:
        lines = _list_box_lines(label)
        width = max(measure_text(line, **font_style) for line, font_style in lines) + 2 * _PADDING
        edge_widths = [measure_text(line, **_EDGE_FONT) for line in label.edge]
        widths.append(width)
        heights.append(len(lines) * _LINE_HEIGHT + 2 * _PADDING)
        outer_widths.append(max([width, *edge_widths]) + _GAP)
    x_positions = compute_x_positions([label.parent_index for label in labels], outer_widths)
    elbow_ys, tops = _compute_y_positions(labels, heights)
    return [
        _Box(
            label,
            x=x_positions[index] + _GAP / 2,
            top=tops[label.visit.depth],
            width=widths[index],
            height=heights[index],
            outer_width=outer_widths[index],
            elbow_y=elbow_ys[label.visit.depth],
        )
        for index, label in enumerate(labels)
    ]


def _compute_y_positions(
    labels: list[NodeLabel], heights: list[float]
) -> tuple[list[float], list[float]]:
    """The ``elbow_y`` and the ``top`` of the boxes at each depth."""
    depth_count = 1 + max(label.visit.depth for label in labels)
    edge_heights = [0.0] * depth_count
    box_heights = [0.0] * depth_count
    for label, height in zip(labels, heights, strict=True):
        depth = label.visit.depth
        box_heights[depth] = max(box_heights[depth], height)
        if depth > 0:
            edge_heights[depth] = max(edge_heights[depth], len(label.edge) * _LINE_HEIGHT + _GAP)
    elbow_ys = []
    tops = []
    y = _GAP
    for edge_height, box_height in zip(edge_heights, box_heights, strict=True):
        elbow_ys.append(y)
        tops.append(y + edge_height)
        y += edge_height + box_height + _GAP
    return elbow_ys, tops


def _fit_axes(axes: Any, width: float, height: float) -> float:
    """Set the limits so that a diagram of this size fits, top centre. Return its scale factor."""
    axes_width, axes_height = axes.get_window_extent().size * POINTS_PER_INCH / axes.figure.dpi
    scale = float(min(axes_width / width, axes_height / height))
    margin = (axes_width / scale - width) / 2
    axes.set(xlim=(-margin, width + margin), ylim=(axes_height / scale, 0))
    axes.set_axis_off()
    return scale


def _draw_box(axes: Any, box: _Box, line_style: _LineStyle, scale: float) -> None:
    corner_radius = 2 if box.label.visit.node.children else 8
    patch = import_optional("matplotlib.patches").FancyBboxPatch(
        (box.x - box.width / 2, box.top),
        box.width,
        box.height,
        boxstyle=f"round,pad=0,rounding_size={corner_radius}",
        facecolor=box.label.fill_color,
        edgecolor=line_style.color,
        linewidth=line_style.width * scale,
        linestyle="--" if box.label.visit.hidden_count else "-",
        zorder=_BOX_ZORDER,
    )
    axes.add_artist(patch)


def _draw_text(axes: Any, box: _Box, text_properties: dict[str, Any]) -> None:
    edge_lines = [(line, _EDGE_FONT) for line in box.label.edge]
    blocks = (box.edge_text_top, edge_lines), (box.top + _PADDING, _list_box_lines(box.label))
    for top, lines in blocks:
        for index, (line, font_style) in enumerate(lines):
            baseline = top + (index + 0.75) * _LINE_HEIGHT
            properties = text_properties | font_style
            axes.text(box.x, baseline, line, ha="center", color=TEXT_COLOR, **properties)


def _draw_edge(axes: Any, parent: _Box, child: _Box, line_style: _LineStyle, scale: float) -> None:
    line = import_optional("matplotlib.lines").Line2D(
        (parent.x, parent.x, child.x, child.x),
        (parent.top + parent.height, child.elbow_y, child.elbow_y, child.edge_text_top),
        solid_capstyle="butt",
        color=line_style.color,
        linewidth=line_style.width * scale,
        zorder=line_style.edge_zorder,
    )
    axes.add_artist(line)
