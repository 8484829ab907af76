"""The colours of classes and nodes."""

from ..nodes import Node
from .node_text import find_majority_class, get_prediction

# Okabe and Ito's palette, which people with colour blindness can distinguish.
_PALETTE = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#999999")
_REGRESSION_COLOR = _PALETTE[1]
_WHITE = "#ffffff"
_MAX_OPACITY = 0.6  # keeps black text legible


def get_class_color(class_index: int) -> str:
    return _PALETTE[class_index % len(_PALETTE)]


def compute_fill_color(node: Node, min_prediction: float, max_prediction: float) -> str:
    """The colour of the majority class, lighter as its margin over the next class is smaller.

    In regression it darkens from ``min_prediction`` to ``max_prediction``.
    """
    if not node.weight:
        return _WHITE
    counts = node.value
    if isinstance(counts, tuple):
        second_largest, largest = sorted((0.0, *counts))[-2:]
        margin = (largest - second_largest) / sum(counts)
        return _blend_with_white(get_class_color(find_majority_class(counts)), margin)
    # Differences of halves cannot overflow.
    half_range = max_prediction / 2 - min_prediction / 2
    half_offset = get_prediction(node) / 2 - min_prediction / 2
    return _blend_with_white(_REGRESSION_COLOR, half_offset / half_range if half_range else 0.5)


def _blend_with_white(color: str, intensity: float) -> str:
    opacity = _MAX_OPACITY * intensity
    channels = bytes.fromhex(color.removeprefix("#"))
    return "#" + bytes(round(255 - opacity * (255 - channel)) for channel in channels).hex()
