"""ID3 (Quinlan 1986)."""

from typing import Any

from ..builder.grow import grow
from ..criteria.base import Criterion
from ..criteria.impurities import entropy
from ..data import Dataset
from ..tree import Tree

ID3_OPTIONS: dict[str, Any] = {"branching": "multiway", "missing": "fractional"}


def id3(data: Dataset, criterion: Criterion = entropy, **options: Any) -> Tree:
    """Grow an unpruned tree with a branch for each level of a nominal column.

    A node is a leaf when it is pure, or when no column separates its rows. A row with a missing
    value goes to every branch with a fractional weight. An empty branch predicts as its parent.

    Args:
        data: The training rows.
        criterion: Any criterion of ``pt.grow``.
        **options: Those of ``pt.grow``, with the defaults ``branching="multiway"`` and
            ``missing="fractional"``.

    Examples:
        >>> pt.id3(pt.datasets.weather()).root.split.column
        'outlook'
    """
    return grow(data, criterion, **ID3_OPTIONS | options)
