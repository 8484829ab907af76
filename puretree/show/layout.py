"""The horizontal layout of a tree diagram, by the contours of its subtrees."""

from collections.abc import Sequence
from typing import TypeAlias

Contour: TypeAlias = list[tuple[float, float]]
"""The left and right extent of a subtree at each depth, relative to the centre of its root."""


def compute_x_positions(parents: Sequence[int | None], widths: Sequence[float]) -> list[float]:
    """The centre of each node, given in preorder. The leftmost edge is at 0.

    Each subtree is as far left as its siblings allow, and a parent is centred over its children.
    """
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(node)

    offsets = [0.0] * len(parents)  # from the parent
    contours: dict[int, Contour] = {}
    for node in reversed(range(len(parents))):
        merged: Contour = []
        for child in children[node]:
            contour = contours.pop(child)
            offsets[child] = _compute_separation(merged, contour)
            merged = _merge_contours(merged, _shift_contour(contour, offsets[child]))
        midpoint = offsets[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offsets[child] -= midpoint
        half_width = widths[node] / 2
        contours[node] = [(-half_width, half_width), *_shift_contour(merged, -midpoint)]

    root_position = -min(left for left, _ in contours[0])
    positions: list[float] = []
    for parent, offset in zip(parents, offsets, strict=True):
        positions.append(root_position if parent is None else positions[parent] + offset)
    return positions


def _compute_separation(left_contour: Contour, right_contour: Contour) -> float:
    """The smallest shift of ``right_contour`` at which the two overlap at no depth."""
    pairs = zip(left_contour, right_contour, strict=False)
    return max((end - start for (_, end), (start, _) in pairs), default=0.0)


def _shift_contour(contour: Contour, offset: float) -> Contour:
    return [(left + offset, right + offset) for left, right in contour]


def _merge_contours(left_contour: Contour, right_contour: Contour) -> Contour:
    pairs = zip(left_contour, right_contour, strict=False)
    common = [(left, right) for (left, _), (_, right) in pairs]
    return common + left_contour[len(common) :] + right_contour[len(common) :]
