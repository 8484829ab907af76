"""The candidate splits of a root, with their scores."""

from collections.abc import Sequence
from typing import Any

from ..builder.options import validate_options
from ..builder.ranking import Candidate, rank_candidates, rank_tied_candidates
from ..criteria.base import Criterion
from ..data import Dataset


def candidates(
    data: Dataset, criterion: Criterion | None = None, **options: Any
) -> Sequence[Candidate]:
    """Every legal split of the root, best first, starting with the one that ``ties`` picks.

    Args:
        data: The rows of the root.
        criterion: Any criterion of ``pt.grow``, with the same default.
        **options: Those of ``pt.grow``, except ``n_jobs``, ``propose`` and ``select``.

    Returns:
        A lazy sequence whose items have a ``split``, its ``table`` and ``score``, the ``missing``
        weight, and whether it is ``tied`` for best. It is empty if the root is pure, or
        ``max_depth`` or ``min_split`` makes it a leaf.

    Examples:
        >>> best = pt.candidates(pt.datasets.weather(), pt.entropy, branching="multiway")[0]
        >>> best.split.column, round(best.score, 4), best.table.shape
        ('outlook', 0.2467, (3, 2))
    """
    return rank_candidates(data, validate_options(data, criterion, **options))


def find_tied_candidates(
    data: Dataset, criterion: Criterion | None = None, **options: Any
) -> list[Candidate]:
    """The candidates that tie for the root's best score, without scoring all the others."""
    return rank_tied_candidates(data, validate_options(data, criterion, **options))
