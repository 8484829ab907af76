"""The label of each node in a diagram. Graphviz and Matplotlib draw the same labels."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..nodes import Fork, Node
from ..schema import Schema
from ..splits import OneVsRest, Threshold
from ..tree import Tree
from .colors import compute_fill_color
from .conditions import Condition
from .formatting import format_label
from .node_text import NodeFormatter, make_branch_conditions
from .traversal import Visit, format_hidden_count

_MAX_LINE_LENGTH = 28  # characters
_MAX_JOINED_VALUE_LENGTH = 20  # longer class counts take a line each
_MAX_CLASSES = 4


class NodeLabel(NamedTuple):
    """The lines of text of one node, and its colour.

    Attributes:
        visit: The node.
        parent_index: The index of the parent's label, or ``None`` at the root.
        edge: The outcome of the parent's split that leads here.
        title: The split of a fork, or the prediction of a leaf.
        body: The statistics and the value.
        footer: The number of hidden descendants, if there are any.
        fill_color: As ``#rrggbb``.
    """

    visit: Visit
    parent_index: int | None
    edge: list[str]
    title: list[str]
    body: list[str]
    footer: list[str]
    fill_color: str


def iter_node_labels(
    tree: Tree, visits: Iterable[Visit], max_lines: int | None = None
) -> Iterator[NodeLabel]:
    """A label for each visit. A text that wraps to more than ``max_lines`` is elided."""
    formatter = NodeFormatter.from_tree(tree)
    min_prediction, max_prediction = _get_prediction_range(tree)
    ancestors: list[tuple[int, Node]] = []
    for index, visit in enumerate(visits):
        node = visit.node
        del ancestors[visit.depth :]
        parent_index = None
        edge = []
        if visit.condition:
            parent_index, parent = ancestors[-1]
            edge = _wrap_text(_format_edge(parent, visit.condition, visit.is_last_child), max_lines)
        ancestors.append((index, node))
        if isinstance(node, Fork):
            title = _format_split(node, tree.schema)
        else:
            title = formatter.format_prediction(node)
        yield NodeLabel(
            visit,
            parent_index,
            edge,
            title=_wrap_text(title, max_lines),
            body=[
                line
                for text in _format_body(node, formatter)
                for line in _wrap_text(text, max_lines)
            ],
            footer=[format_hidden_count(visit)] if visit.hidden_count else [],
            fill_color=compute_fill_color(node, min_prediction, max_prediction),
        )


def _get_prediction_range(tree: Tree) -> tuple[float, float]:
    """The lowest and the highest prediction of any node in regression, or else zeros."""
    if tree.classes:
        return 0.0, 0.0
    predictions = tree.arrays.predicted_value
    return float(predictions.min()), float(predictions.max())


def _wrap_text(text: str, max_lines: int | None) -> list[str]:
    if len(text) <= _MAX_LINE_LENGTH:
        return [text]
    lines = textwrap.wrap(text, _MAX_LINE_LENGTH)
    if max_lines is None or len(lines) <= max_lines:
        return lines
    return [*lines[: max_lines - 2], "...", lines[-1]]


def _format_split(fork: Fork, schema: Schema) -> str:
    """The condition of the "yes" branch, or the column name if the edges list the levels."""
    name = format_label(fork.split.column)
    if not isinstance(fork.split, Threshold | OneVsRest):
        return name
    condition = make_branch_conditions(fork, schema)[_get_yes_branch(fork.split)]
    return condition.format_alternatives(name)[0]


def _format_edge(parent: Node, condition: Condition, is_last_child: bool) -> str:
    split = getattr(parent, "split", None)
    if isinstance(split, Threshold | OneVsRest):
        branch = 1 if is_last_child else 0
        outcome = "yes" if branch == _get_yes_branch(split) else "no"
        return " or ".join([outcome, *condition.format_missing_alternative()])
    alternatives = condition.format_alternatives(name="")
    return " or ".join(text.lstrip().removeprefix("= ") for text in alternatives)


def _get_yes_branch(split: Threshold | OneVsRest) -> int:
    return 1 if isinstance(split, OneVsRest) else 0


def _format_body(node: Node, formatter: NodeFormatter) -> list[str]:
    if not node.weight:
        return ["no rows"]
    statistics = formatter.format_statistics(node)
    if not formatter.class_labels and not node.children:  # the title is the value
        return statistics
    value_lines = formatter.format_value(node, _MAX_CLASSES)
    joined = ", ".join(value_lines)
    return statistics + ([joined] if len(joined) <= _MAX_JOINED_VALUE_LENGTH else value_lines)
