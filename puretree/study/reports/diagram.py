"""The critical-difference diagram (Demšar 2006).

In its coordinates x is a rank, and y is the number of lines of text below the rank axis.
"""

import math
from typing import TYPE_CHECKING, Any

from attrs import frozen

from ...errors import InputError
from ...show.figures import (
    POINTS_PER_INCH,
    TEXT_COLOR,
    FilePath,
    get_text_properties,
    make_text_measurer,
    prepare_axes,
    save_figure,
)
from ..statistics.analysis import Analysis
from .table_formats import collapse_whitespace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# In points.
_FONT_SIZE = 10.0
_LINE_HEIGHT = 17.0
_MIN_AXIS_LENGTH = 300.0
_MIN_TICK_SPACING = 18.0
_LABEL_MARGIN = 24
# In lines of text.
_TOP = -3.0
_BAR_SPACING = 0.4

_CONNECTOR_COLOR = "#777777"
_BAR_COLOR = "#c1121f"


@frozen
class _Content:
    """``ranks`` are in ascending order. The labels of the better half are on the left."""

    ranks: list[float]
    left_labels: list[str]
    right_labels: list[str]
    groups: list[tuple[float, float]]
    critical_difference: float
    caption: list[str]


@frozen
class _Layout:
    """``left`` and ``right`` enclose the labels. ``padding`` is added for a wider caption."""

    points_per_rank: float
    left: float
    right: float
    padding: float
    labels_top: float
    labels_bottom: float


def plot_critical_difference(
    analysis: Analysis, path: FilePath | None, ax: Any, font: str | None
) -> "Figure":
    content = _make_content(analysis)
    texts = content.left_labels + content.right_labels + content.caption
    text_style = get_text_properties(font, texts) | {"size": _FONT_SIZE, "color": TEXT_COLOR}
    layout = _compute_layout(content, text_style)
    axes = _make_axes(layout, path, ax)
    _plot_rank_axis(axes, content, text_style)
    _plot_labels(axes, content, layout, text_style)
    _plot_groups(axes, content, layout)
    _plot_caption(axes, content, layout, text_style)
    return save_figure(axes, path)


def find_rank_groups(analysis: Analysis) -> list[tuple[float, float]]:
    """The maximal intervals of mean ranks within which no difference is significant."""
    ranks = sorted(analysis.mean_ranks)
    if analysis.friedman and analysis.friedman.p >= analysis.alpha:
        return [(ranks[0], ranks[-1])]  # Nemenyi's test applies only if Friedman's rejects
    critical_difference = analysis.critical_difference or 0
    groups = []
    previous_last_index = 0
    for index, rank in enumerate(ranks):
        last_index = sum(other - rank < critical_difference for other in ranks) - 1
        if last_index > max(index, previous_last_index):
            groups.append((rank, ranks[last_index]))
            previous_last_index = last_index
    return groups


def _make_content(analysis: Analysis) -> _Content:
    if analysis.critical_difference is None:
        raise InputError(
            f"The diagram requires values of {analysis.metric} for at least two criteria on the "
            f"same two data sets; got {len(analysis.criteria)} and {len(analysis.datasets)}."
        )
    names = map(collapse_whitespace, analysis.criteria)
    ranking = sorted(zip(analysis.mean_ranks, names, strict=True), key=lambda pair: pair[0])
    left_count = math.ceil(len(ranking) / 2)
    return _Content(
        ranks=[rank for rank, _ in ranking],
        left_labels=[f"{name}  {rank:.2f}" for rank, name in ranking[:left_count]],
        right_labels=[f"{rank:.2f}  {name}" for rank, name in ranking[left_count:]],
        groups=find_rank_groups(analysis),
        critical_difference=analysis.critical_difference,
        caption=[
            f"Mean rank by {analysis.metric} on {len(analysis.datasets)} data sets; 1 is best.",
            "A red bar joins criteria that do not differ significantly "
            f"(Nemenyi, alpha = {analysis.alpha:g}).",
        ],
    )


def _compute_layout(content: _Content, text_style: dict[str, Any]) -> _Layout:
    criterion_count = len(content.ranks)
    axis_length = max(_MIN_AXIS_LENGTH, _MIN_TICK_SPACING * criterion_count)
    points_per_rank = axis_length / max(criterion_count - 1, content.critical_difference)
    measure_text = make_text_measurer(text_style["family"], _FONT_SIZE)
    left_width = max(map(measure_text, content.left_labels)) + _LABEL_MARGIN
    right_width = max(map(measure_text, content.right_labels)) + _LABEL_MARGIN
    left = 1 - left_width / points_per_rank
    right = max(
        criterion_count + right_width / points_per_rank,
        1 + content.critical_difference + 12 / points_per_rank,
    )
    caption_width = max(map(measure_text, content.caption)) / points_per_rank
    padding = max(0.0, caption_width - (right - left)) / 2
    labels_top = 1.1 + _BAR_SPACING * len(content.groups)
    labels_bottom = labels_top + len(content.left_labels)
    return _Layout(points_per_rank, left, right, padding, labels_top, labels_bottom)


def _make_axes(layout: _Layout, path: FilePath | None, ax: Any) -> Any:
    bottom = layout.labels_bottom + 1.7
    width = (layout.right - layout.left + 2 * layout.padding) * layout.points_per_rank
    height = (bottom - _TOP) * _LINE_HEIGHT
    axes = prepare_axes(path, ax, figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))
    if ax is None:
        axes.set_position((0, 0, 1, 1))
    axes.set_xlim(layout.left - layout.padding, layout.right + layout.padding)
    axes.set_ylim(bottom, _TOP)
    axes.set_axis_off()
    return axes


def _plot_rank_axis(axes: Any, content: _Content, text_style: dict[str, Any]) -> None:
    """The axis with its ticks, and above it a ruler as long as the critical difference."""
    line_style = {"color": TEXT_COLOR, "linewidth": 1.0}
    axes.plot([1, len(content.ranks)], [0, 0], **line_style)
    for tick in range(1, len(content.ranks) + 1):
        axes.plot([tick, tick], [0, -0.3], **line_style)
        axes.text(tick, -0.5, str(tick), ha="center", **text_style)
    axes.plot([1, 1 + content.critical_difference], [-1.6, -1.6], marker="|", **line_style)
    axes.text(1, -2.05, f"critical difference {content.critical_difference:.2f}", **text_style)


def _plot_labels(axes: Any, content: _Content, layout: _Layout, text_style: dict[str, Any]) -> None:
    """Each criterion's label, with a connector to its mean rank."""
    criterion_count = len(content.ranks)
    labels = content.left_labels + content.right_labels
    for index, (rank, label) in enumerate(zip(content.ranks, labels, strict=True)):
        is_left = index < len(content.left_labels)
        axis_end = 1 if is_left else criterion_count
        direction = -1 if is_left else 1
        connector_x = axis_end + direction * 10 / layout.points_per_rank
        label_x = axis_end + direction * 14 / layout.points_per_rank
        y = layout.labels_top + min(index, criterion_count - 1 - index)
        axes.plot([rank, rank, connector_x], [0, y, y], color=_CONNECTOR_COLOR, linewidth=1.0)
        axes.text(label_x, y, label, ha="right" if is_left else "left", va="center", **text_style)


def _plot_groups(axes: Any, content: _Content, layout: _Layout) -> None:
    overhang = 3 / layout.points_per_rank
    for index, (lowest, highest) in enumerate(content.groups):
        y = 0.55 + _BAR_SPACING * index
        axes.plot([lowest - overhang, highest + overhang], [y, y], color=_BAR_COLOR, linewidth=3.5)


def _plot_caption(
    axes: Any, content: _Content, layout: _Layout, text_style: dict[str, Any]
) -> None:
    caption_style = text_style | {"size": 0.9 * _FONT_SIZE}
    for index, line in enumerate(content.caption):
        y = layout.labels_bottom + 0.35 + 0.8 * index
        axes.text((layout.left + layout.right) / 2, y, line, ha="center", **caption_style)
