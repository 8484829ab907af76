"""The smallest node at which two criteria prefer different splits."""

from itertools import islice
from textwrap import indent
from typing import Any

import numpy as np
from attrs import evolve, frozen

from .._utils.arrays import Floats, Ints
from .._utils.validation import check_integer
from ..criteria.base import Criterion
from ..data import Dataset
from ..errors import Argument, ArgumentError, CriterionError, InputError
from ..schema import Column, Schema
from .cases import compute_max_total, enumerate_vectors_by_total
from .criterion import CriterionUnderTest, select_class_counts, wrap_criterion
from .formatting import convert_to_tuples, format_criterion_error, format_number

_DEFAULT_CLASS_COUNTS = (2, 3, 4)
_MAX_BRANCHES = 8
_MAX_TABLES = 5_000_000
_DEFAULT_TABLES = 60_000
_DEFAULT_TABLES_FOR_SINGLE_CALLS = 12_000


@frozen(repr=False)
class Disagreement:
    """Two splits of one node that two criteria rank in opposite order. False if there are none.

    Attributes:
        names: The names of the two criteria.
        searched: The number of classes and the maximum number of rows of each search that found
            no such splits.
        tables: The class counts of the splits. The first criterion prefers ``tables[0]``, and the
            second ``tables[1]``.
        scores: Their scores, as ``scores[criterion][table]``.
        targets: For regression, the target value that each column counts.
    """

    names: tuple[str, str]
    searched: tuple[tuple[int, int], ...]
    tables: Any = ()
    scores: tuple[tuple[float, ...], ...] = ()
    targets: tuple[float, ...] | None = None

    def __bool__(self) -> bool:
        return bool(self.tables)

    @property
    def rows(self) -> int:
        """The number of rows in the node."""
        return int(np.sum(self.tables[:1]))

    def dataset(self) -> Dataset:
        """A data set on which the two criteria grow different trees.

        It has one nominal column for each split. For a split of more than two branches, grow with
        ``branching="multiway"``.

        Raises:
            InputError: If no disagreement was found.
        """
        if not self:
            raise InputError(
                f"There is no data set, because no disagreement was found. {self}",
                ("Increase ", Argument("max_rows"), " or ", Argument("classes"), "."),
            )
        tables = [np.array(table) for table in self.tables]
        columns = tuple(
            Column(name, tuple(f"branch {index + 1}" for index in range(len(table))))
            for name, table in zip(("first", "second"), tables, strict=True)
        )
        class_count = tables[0].shape[1]
        labels = np.arange(class_count).repeat(tables[0].sum(axis=0))
        values = np.array([_list_branches_by_class(table) for table in tables], np.float64).T
        weights = np.ones(len(labels))
        if self.targets:
            return Dataset(Schema(columns, None), values, np.array(self.targets)[labels], weights)
        return Dataset(Schema(columns, tuple(range(class_count))), values, labels, weights)

    def __repr__(self) -> str:
        names = " and ".join(self.names)
        if not self:
            unit = "targets" if self.targets else "classes"
            limits = ", ".join(f"{rows} rows of {count} {unit}" for count, rows in self.searched)
            return (
                f"{names}: no two splits of one node are ranked in opposite order, up to {limits}."
            )
        lines = [f"{names} rank two splits of {self.rows} rows in opposite order."]
        if self.targets:
            targets = ", ".join(map(format_number, self.targets))
            lines.append(f"The columns count the targets {targets}.")
        for index, name in enumerate(self.names):
            higher = format_number(self.scores[index][index])
            lower = format_number(self.scores[index][1 - index])
            lines.append(f"{name} prefers this split (score {higher} against {lower}):")
            lines.append(indent(str(np.array(self.tables[index])), "  "))
        return "\n".join(lines)


def disagree(
    a: Criterion | str,
    b: Criterion | str,
    /,
    *,
    classes: int | None = None,
    branches: int = 2,
    max_rows: int | None = None,
) -> Disagreement:
    """Find the smallest two splits of one node that two criteria rank in opposite order.

    The search is exhaustive, in ascending order of the number of rows. A tie under one criterion
    is not a disagreement.

    Args:
        a: A criterion, a function of class probabilities, or a built-in criterion's name.
        b: The criterion to compare it with, for the same task.
        classes: The number of classes. By default it is the number that a criterion declares, or
            else 2, then 3, then 4.
        branches: The maximum number of branches of a split.
        max_rows: The maximum number of rows in the node. The default takes about a second.

    Returns:
        The two splits, or a false value that records the limits of the search.

    Examples:
        >>> pt.laws.disagree(pt.gini, pt.gain_ratio)
        gini and gain_ratio rank two splits of 5 rows in opposite order.
        ...
        >>> bool(pt.laws.disagree(pt.entropy, pt.g_statistic))
        False
    """
    criteria = _align_domains(wrap_criterion(a), wrap_criterion(b))
    max_branches = min(criterion.score.domain.branches or _MAX_BRANCHES for criterion in criteria)
    branches = check_integer("branches", branches, 2, max_branches)
    if max_rows is not None:
        max_rows = check_integer("max_rows", max_rows, 2)
    row_limits = {
        class_count: _resolve_max_rows(criteria, class_count, branches, max_rows)
        for class_count in select_class_counts(criteria, classes, _DEFAULT_CLASS_COUNTS)
    }
    result = Disagreement(names=(criteria[0].name, criteria[1].name), searched=())
    for class_count, row_limit in row_limits.items():
        if all(criterion.is_regression for criterion in criteria):
            result = evolve(result, targets=tuple(criteria[0].make_targets(class_count).tolist()))
        batches = islice(enumerate_vectors_by_total(branches * class_count), row_limit)
        for sample_count, vectors in enumerate(batches, start=1):
            tables = _filter_feasible_splits(vectors.reshape(-1, branches, class_count))
            with np.errstate(all="ignore"):
                scores = np.array([_score_splits(criterion, tables) for criterion in criteria])
                tolerances = [
                    _estimate_tolerance(criterion, class_count, sample_count)
                    for criterion in criteria
                ]
            pair = _find_discordant_pair(tables.sum(axis=1), scores, tolerances)
            if pair is not None:
                splits = [_remove_empty_branches(table) for table in tables[pair]]
                return evolve(
                    result,
                    tables=tuple(map(convert_to_tuples, splits)),
                    scores=tuple(map(tuple, scores[:, pair].tolist())),
                )
        result = evolve(result, searched=(*result.searched, (class_count, row_limit)))
    return result


def _align_domains(
    first: CriterionUnderTest, second: CriterionUnderTest
) -> list[CriterionUnderTest]:
    """The criteria, restricted to the targets that both accept."""
    criteria = [first, second]
    needs_regression = "moments" in (first.input_kind, second.input_kind)
    if needs_regression and not (first.is_regression and second.is_regression):
        raise InputError(
            f"Of {first.name} and {second.name}, one is for regression and one for classification.",
            "Compare two criteria for the same task.",
        )
    minima = [criterion.min_target for criterion in criteria if criterion.min_target is not None]
    return [evolve(criterion, min_target=max(minima, default=None)) for criterion in criteria]


def _resolve_max_rows(
    criteria: list[CriterionUnderTest], class_count: int, branch_count: int, max_rows: int | None
) -> int:
    cell_count = branch_count * class_count
    if max_rows is None:
        is_slow = any(criterion.needs_single_calls(class_count) for criterion in criteria)
        table_count = _DEFAULT_TABLES_FOR_SINGLE_CALLS if is_slow else _DEFAULT_TABLES
        return compute_max_total(cell_count, table_count)
    limit = compute_max_total(cell_count, _MAX_TABLES)
    if max_rows > limit:
        raise ArgumentError(
            "max_rows",
            max_rows,
            f"at most {limit} for {class_count} classes",
            (f"More rows give over {_MAX_TABLES:,} tables. Lower it or ", Argument("classes"), "."),
        )
    return max_rows


def _estimate_tolerance(
    criterion: CriterionUnderTest, class_count: int, sample_count: int
) -> float:
    tolerances, _ = criterion.estimate_tolerances(class_count, np.array([sample_count]))
    return float(tolerances[0])


def _filter_feasible_splits(tables: Ints) -> Ints:
    """The tables with two or more non-empty branches and classes, and any empty branches last."""
    is_nonempty = np.asarray(tables.any(axis=2))
    has_empty_branches_last = (is_nonempty[:, :-1] >= is_nonempty[:, 1:]).all(axis=1)
    is_impure = tables.any(axis=1).sum(axis=1) > 1
    return np.asarray(tables[is_nonempty[:, 1] & has_empty_branches_last & is_impure])


def _remove_empty_branches(table: Ints) -> Ints:
    return np.asarray(table[table.any(axis=1)])


def _list_branches_by_class(table: Ints) -> Ints:
    """The branch index of each sample, with the samples sorted by class."""
    branch_count, class_count = table.shape
    return np.tile(np.arange(branch_count), class_count).repeat(table.T.ravel())


def _score_splits(criterion: CriterionUnderTest, tables: Ints) -> Floats:
    """The score of each table, with NaN for a rejected one, which is never compared."""
    scores = np.empty(len(tables))
    branch_counts = tables.any(axis=2).sum(axis=1)
    for branch_count in np.unique(branch_counts):
        is_selected = branch_counts == branch_count
        scores[is_selected] = criterion.evaluate_tables(tables[is_selected, :branch_count])
    undefined_tables = tables[np.isnan(scores)]
    if len(undefined_tables):
        table = _remove_empty_branches(undefined_tables[0])
        raise CriterionError(format_criterion_error(criterion, table))
    return np.where(scores == -np.inf, np.nan, scores)


def _find_discordant_pair(
    parents: Ints, scores: Floats, tolerances: list[float]
) -> list[int] | None:
    """The indices of two splits with equal ``parents``, preferred by one criterion each."""
    order = np.lexsort([scores[0], *parents.T])  # by parent, then by the first score
    order = order[~np.isnan(scores[:, order]).any(axis=0)]
    if not len(order):
        return None
    group_starts = np.flatnonzero(np.diff(parents[order], axis=0).any(axis=1)) + 1
    for group in np.split(order, group_starts):
        first_scores, second_scores = scores[:, group]
        # For each split: how many have a lower first score, and their highest second score.
        lower_counts = np.searchsorted(first_scores, first_scores - tolerances[0])
        prefix_maxima = np.concatenate([[-np.inf], np.maximum.accumulate(second_scores)])
        margins = prefix_maxima[lower_counts] - second_scores
        index = int(margins.argmax())
        if margins[index] > tolerances[1]:
            other_index = second_scores[: lower_counts[index]].argmax()
            return [group[index], group[other_index]]
    return None
