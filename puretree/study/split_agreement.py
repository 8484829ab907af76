"""``agreement``: how often criteria choose the same split at the nodes of their trees."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, TypeVar

from attrs import asdict, frozen

from ..builder.grow import grow
from ..criteria.base import Criterion
from ..data import Dataset
from ..errors import Argument, InputError
from ..inspection.candidates import find_tied_candidates
from ..nodes import Fork, Node
from ..splits import Split
from .arguments import Criteria, Datasets, resolve_criteria, resolve_datasets
from .parallel.diagnostics import CaughtError, capture_error
from .parallel.jobs import run_jobs
from .reports.summary import describe_failures
from .reports.table_formats import format_text_table

T = TypeVar("T")


@frozen
class PairCounts:
    """The agreement of two criteria on one data set.

    Attributes:
        dataset: The name of the data set.
        first: The name of one criterion.
        second: The name of the other.
        nodes: The number of nodes at which either has a split.
        same: At how many both choose the same split, under one tie-breaking rule.
        conflict: At how many no split is a best one for both.
    """

    dataset: str
    first: str
    second: str
    nodes: int
    same: int
    conflict: int


@frozen(repr=False)
class Agreement:
    """The result of ``pt.study.agreement``.

    Attributes:
        counts: The node counts of each data set and pair of criteria.
        failures: A tuple ``(criterion, data set, message)`` for each error.
    """

    counts: tuple[PairCounts, ...]
    failures: tuple[tuple[str, str, str], ...]

    def records(self) -> list[dict[str, Any]]:
        """A dict for each data set and pair of criteria.

        Of its ``nodes``, the criteria ``first`` and ``second`` choose the ``same`` split at some,
        and have a ``conflict`` at those where no split is a best one for both.
        """
        return [asdict(counts) for counts in self.counts]

    def __repr__(self) -> str:
        counts_by_pair = defaultdict(list)
        for counts in self.counts:
            counts_by_pair[counts.first, counts.second].append(counts)
        table = [["", "nodes", "same split", "only ties differ", "conflict"]]
        for pair, pair_counts in counts_by_pair.items():
            table.append([" vs ".join(pair), *_format_totals(pair_counts)])
        return "\n".join([format_text_table(table), *describe_failures(self.failures)])


def agreement(
    criteria: Criteria,
    datasets: Datasets,
    *,
    n_jobs: int = 1,
    progress: bool = True,
    **options: Any,
) -> Agreement:
    """Compare the criteria's best splits at every internal node of every criterion's tree.

    A node that several trees reach by the same splits counts once. Small nodes have few candidate
    splits, and ``min_split`` excludes them.

    Args:
        criteria: At least two criteria, as a sequence or a mapping from names.
        datasets: One data set, a sequence, or a mapping from names.
        n_jobs: The number of processes: -1 for every core, -2 for all but one.
        progress: Whether to show a progress bar in a terminal or a notebook.
        **options: The options of ``pt.grow``.

    Examples:
        >>> pt.study.agreement([pt.gini, pt.entropy], pt.datasets.pets(), branching="one-vs-rest")
                         nodes  same split  only ties differ  conflict
        gini vs entropy      3      100.0%              0.0%      0.0%
    """
    criteria = resolve_criteria(criteria)
    datasets = resolve_datasets(datasets)
    if len(criteria) < 2:
        problem = Argument("criteria"), f" has only {next(iter(criteria))}."
        raise InputError(problem, "Pass at least two.")
    jobs = {name: (name, data, criteria, options) for name, data in datasets.items()}
    results = dict(run_jobs(_compare_splits, jobs, n_jobs, progress))
    counts = tuple(pair_counts for name in datasets for pair_counts in results[name].counts)
    errors = [
        (criterion, name, error)
        for name in datasets
        for criterion, error in results[name].errors.items()
    ]
    if not counts:
        _, _, first_error = errors[0]
        raise first_error.make_error("No two criteria succeeded on the same data set. ")
    failures = tuple((criterion, name, error.message) for criterion, name, error in errors)
    return Agreement(counts, failures)


@frozen
class _DatasetResult:
    counts: list[PairCounts]
    errors: dict[str, CaughtError]  # by criterion


def _compare_splits(
    dataset_name: str, data: Dataset, criteria: dict[str, Criterion], options: dict[str, Any]
) -> _DatasetResult:
    errors: dict[str, CaughtError] = {}

    def call_with_each_criterion(function: Callable[..., T], rows: Dataset) -> dict[str, T]:
        """The result for each criterion that has not failed so far."""
        results = {}
        for name, criterion in criteria.items():
            if name in errors:
                continue
            try:
                results[name] = function(rows, criterion, **options)
            except Exception as error:
                errors[name] = capture_error(error)
        return results

    roots = [tree.root for tree in call_with_each_criterion(grow, data).values()]
    splits_by_node = [
        call_with_each_criterion(_find_best_splits, rows) for rows in _iter_fork_rows(data, roots)
    ]
    succeeded = [name for name in criteria if name not in errors]
    counts = [
        _count_agreement(dataset_name, first, second, splits_by_node)
        for first, second in combinations(succeeded, 2)
    ]
    return _DatasetResult(counts, errors)


def _find_best_splits(data: Dataset, criterion: Criterion, **options: Any) -> list[Split]:
    """The tied best splits, starting with the one that ``ties`` selects."""
    return [candidate.split for candidate in find_tied_candidates(data, criterion, **options)]


def _iter_fork_rows(data: Dataset, roots: list[Node]) -> Iterator[Dataset]:
    """The rows of each distinct internal node of the trees."""
    stack = [(data, roots)]
    while stack:
        rows, nodes = stack.pop()
        forks_by_split = defaultdict(list)
        for node in nodes:
            if isinstance(node, Fork):
                forks_by_split[node.split].append(node)
        if forks_by_split:
            yield rows
        for split, forks in forks_by_split.items():
            for branch, branch_rows in enumerate(rows.divide(split)):
                stack.append((branch_rows, [fork.children[branch] for fork in forks]))


def _count_agreement(
    dataset_name: str, first: str, second: str, splits_by_node: list[dict[str, list[Split]]]
) -> PairCounts:
    nodes = [splits for splits in splits_by_node if splits[first] or splits[second]]
    same_count = sum(splits[first][:1] == splits[second][:1] for splits in nodes)
    conflict_count = sum(set(splits[first]).isdisjoint(splits[second]) for splits in nodes)
    return PairCounts(dataset_name, first, second, len(nodes), same_count, conflict_count)


def _format_totals(pair_counts: list[PairCounts]) -> list[str]:
    """The number of nodes over all data sets, and the percentage of each outcome."""
    node_count = sum(counts.nodes for counts in pair_counts)
    same_count = sum(counts.same for counts in pair_counts)
    conflict_count = sum(counts.conflict for counts in pair_counts)
    outcomes = same_count, node_count - same_count - conflict_count, conflict_count
    percentages = [f"{count / node_count:.1%}" if node_count else "-" for count in outcomes]
    return [f"{node_count:,}", *percentages]
