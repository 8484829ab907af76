"""Check the splits of any tree, whichever program grew it, against the exhaustive search."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen

from ..builder.grow import grow_tree
from ..builder.options import Options, validate_options
from ..criteria.base import Criterion, Declarations, replace_fields
from ..criteria.registry import named
from ..criteria.statistics import select_statistics
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError
from ..nodes import Address, Fork, Node, iter_preorder
from ..preprocessing import conform_dataset
from ..reference.builder import compute_score
from ..reference.candidates import satisfies_min_leaf
from ..reference.numerics import compute_score_tolerance, rescale_targets
from ..splits import Multiway, OneVsRest, Split
from ..tree import Tree, validate_tree


@frozen
class Finding:
    """A node whose split is not a best one.

    Attributes:
        address: The child indices on the path from the root.
        split: The node's split.
        score: Its score, or ``None`` if it is not legal: it does not separate the node's rows,
            violates ``min_leaf`` or is rejected by the criterion.
        best: A best split, or ``None`` if no split is legal.
        best_score: The score of ``best``, or ``None``.
    """

    address: Address
    split: Split
    score: float | None
    best: Split | None
    best_score: float | None


def audit(
    tree: Tree, data: Dataset, criterion: Criterion | None = None, **options: Any
) -> tuple[Finding, ...]:
    """The nodes whose split is not a best one for the rows of ``data`` that reach them.

    Every candidate is scored, whatever the criterion declares. Only splits are checked, not where
    the tree stops, so a pruned tree passes, as does any split of a pure node.

    Args:
        tree: The tree to check.
        data: Its training rows. Columns and classes are matched by name.
        criterion: Any criterion of ``pt.grow``. The default is the one that grew the tree.
        **options: Those of ``pt.grow``. Without ``criterion``, the defaults of ``branching``,
            ``missing`` and ``min_leaf`` are those that grew the tree. With it, ``branching`` and
            ``missing`` are inferred from the tree's splits.

    Returns:
        The findings in preorder.

    Examples:
        >>> data = pt.dataset([[1], [2], [3], [4]], ["a", "a", "b", "b"])
        >>> pt.audit(pt.grow(data, pt.entropy), data)
        ()
        >>> other = pt.grow(pt.dataset([[1], [2]], ["a", "b"]))
        >>> (finding,) = pt.audit(other, data, pt.gini)
        >>> finding.address, finding.split.threshold, finding.best.threshold, finding.best_score
        ((), 1.5, 2.5, 0.5)
    """
    validate_tree(tree)
    data = conform_dataset(check_dataset(data), tree.schema)
    stump_options = _make_stump_options(resolve_options(tree, data, criterion, options))
    findings = (
        _audit_split(address, split, rows, stump_options)
        for address, split, rows in _iter_impure_forks(tree, data)
    )
    return tuple(finding for finding in findings if finding is not None)


def resolve_options(
    tree: Tree, data: Dataset, criterion: Criterion | None, options: dict[str, Any]
) -> Options:
    """Validate ``criterion`` and ``options``, with the defaults that ``audit`` documents."""
    defaults = infer_options(tree)
    if criterion is None:
        criterion = get_grown_criterion(tree)
        settings = asdict(tree.settings, recurse=False)
        del settings["criterion"]
        defaults |= {name: value for name, value in settings.items() if value is not None}
    return validate_options(data, criterion, **defaults | options)


def infer_options(tree: Tree) -> dict[str, Any]:
    """The ``branching`` and ``missing`` that a tree's splits imply, or else the defaults."""
    splits = [node.split for node in iter_preorder(tree.root) if isinstance(node, Fork)]
    split_types = set(map(type, splits))
    if Multiway in split_types:
        branching = "multiway"
    elif OneVsRest in split_types:
        branching = "one-vs-rest"
    else:
        branching = "subset"
    is_fractional = any(split.missing is None for split in splits)
    return {"branching": branching, "missing": "fractional" if is_fractional else "best-branch"}


def get_grown_criterion(tree: Tree) -> Criterion:
    """The criterion that grew the tree. Raise ``InputError`` if the tree does not record it."""
    criterion = tree.settings.criterion
    if criterion is None:
        raise InputError(
            (
                Argument("criterion"),
                " is required, because the tree does not record the criterion that grew it: a "
                "saved tree records only a built-in one. Its nodes are labelled "
                f"{tree.score_name or tree.impurity_name!r}.",
            ),
            ("Pass that criterion as ", Argument("criterion", ...), "."),
        )
    return named(criterion) if isinstance(criterion, str) else criterion


def compute_legal_score(data: Dataset, split: Split, options: Options) -> float | None:
    """The score of ``split``, or ``None`` if ``min_leaf`` or the criterion rejects it."""
    if not satisfies_min_leaf(data, split, options.min_leaf):
        return None
    score = compute_score(data, split, options.impurity, options)
    return score if score > -math.inf else None


def _make_stump_options(options: Options) -> Options:
    """The options of a search for one split. Without declarations, it can use no bound."""
    score = replace_fields(options.score, declarations=Declarations())
    return evolve(options, score=score, max_depth=1, min_split=None, min_score=None, ties="first")


def _iter_impure_forks(tree: Tree, data: Dataset) -> Iterator[tuple[Address, Split, Dataset]]:
    """The address, the split and the rows of each fork whose rows are not pure, in preorder."""
    statistics = select_statistics(data.schema)
    stack: list[tuple[Address, Node, Dataset]] = [((), tree.root, data)]
    while stack:
        address, node, rows = stack.pop()
        if isinstance(node, Fork) and len(rows) and not statistics.is_pure(rows.targets):
            yield address, node.split, rows
            child_rows = rows.divide(node.split)
            for index in reversed(range(len(node.children))):
                stack.append(((*address, index), node.children[index], child_rows[index]))


def _audit_split(address: Address, split: Split, data: Dataset, options: Options) -> Finding | None:
    """The finding for one node, or ``None`` if ``split`` is a best one."""
    stump = grow_tree(data, options).root
    best = stump.split if isinstance(stump, Fork) else None
    score = compute_legal_score(data, split, options)
    if score is not None and (best is None or _is_at_least_as_good(split, best, data, options)):
        return None
    best_score = None if best is None else compute_score(data, best, options.impurity, options)
    return Finding(address, split, score, best, best_score)


def _is_at_least_as_good(split: Split, best: Split, data: Dataset, options: Options) -> bool:
    if split == best or np.array_equal(data.assign_branches(split), data.assign_branches(best)):
        return True
    data = rescale_targets(data)
    score = compute_score(data, split, options.impurity, options)
    best_score = compute_score(data, best, options.impurity, options)
    if score >= best_score:
        return True
    return score >= best_score - compute_score_tolerance(best_score, data, options.score)
