"""The candidate splits of a root, best first, for inspection."""

from collections.abc import Sequence
from typing import NamedTuple, overload

import numpy as np
from attrs import cmp_using, evolve, field, frozen

from .._utils.arrays import Array, Floats
from .._utils.numerics import find_first_max
from ..criteria.batching import restart_on_mismatch
from ..data import Dataset
from ..splits import Multiway, Split
from .context import BuildContext, create_context
from .frontier import Frontier, create_first_scans, create_root_frontier
from .options import Options
from .records import CANDIDATE, SCAN, concatenate_records
from .splitter.batches import generate_batches
from .splitter.decoding import create_split
from .splitter.legal_candidates import generate_legal_candidates
from .splitter.search import find_best_candidates
from .tie_breaking import compute_tolerance
from .tuning import Tuning
from .workspace import Workspace

_MAX_PRINTED_CANDIDATES = 10
_TUNING = Tuning(min_compaction_sums=np.inf)  # a candidate's table has every class


@frozen
class Candidate:
    """One way to split a node.

    Attributes:
        split: The split.
        table: A row for each non-empty branch: its class counts, or its weight, mean and variance.
        score: The criterion's score.
        missing: The weight of the rows that are in no branch, as they lack the value.
        tied: Whether no other candidate is better.
    """

    split: Split
    table: Floats = field(eq=cmp_using(np.array_equal), hash=False)
    score: float
    missing: float
    tied: bool


class _Root(NamedTuple):
    context: BuildContext
    frontier: Frontier
    workspace: Workspace


class _ColumnTables(NamedTuple):
    tables: dict[int, Floats]  # by split id
    missing_weight: float


@frozen(eq=False, repr=False)
class Ranking(Sequence[Candidate]):
    """Candidates, best first. There may be millions, so each is created when it is read."""

    _root: _Root
    _records: Array  # of CANDIDATE
    tied_count: int
    _column_cache: dict[int, _ColumnTables] = field(factory=dict, init=False)

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Candidate: ...
    @overload
    def __getitem__(self, index: slice) -> list[Candidate]: ...
    def __getitem__(self, index: int | slice) -> Candidate | list[Candidate]:
        ranks = range(len(self))[index]
        if isinstance(ranks, range):
            return [self._create_candidate(rank) for rank in ranks]
        return self._create_candidate(ranks)

    def __repr__(self) -> str:
        printed = self[:_MAX_PRINTED_CANDIDATES]
        lines = [f"{candidate.score:10.4f}  {candidate.split}" for candidate in printed]
        if len(self) > len(printed):
            lines.append(f"and {len(self) - len(printed):,} more")
        return "\n".join(lines) or "no candidates"

    def _create_candidate(self, rank: int) -> Candidate:
        context, frontier, _ = self._root
        node, column, split_id, score = self._records[rank].item()
        if column not in self._column_cache:
            self._column_cache[column] = _compute_column_tables(self._root, column)
        tables, missing_weight = self._column_cache[column]
        table = tables[split_id].copy()
        split = create_split(context, frontier, node, column, split_id)
        if split.missing is None and context.options.missing == "best-branch":
            branch = int(find_first_max(context.statistics.compute_weight(table)))
            if isinstance(split, Multiway):  # the table leaves out the empty branches
                branch = int(np.unique(context.data.column(split.column))[branch])
            split = evolve(split, missing=branch)
        return Candidate(split, table, score, missing_weight, rank < self.tied_count)


@restart_on_mismatch
def rank_candidates(data: Dataset, options: Options) -> Ranking:
    """Every legal candidate, starting with the one that ``ties`` chooses."""
    root = _create_root(data, options, use_bounds=False)
    context, frontier, workspace = root
    parts = [np.empty(0, CANDIDATE)]
    scans = create_first_scans(context, frontier)
    for arrays in generate_legal_candidates(context, frontier, scans, workspace):
        records = np.zeros(len(arrays.score), CANDIDATE)
        records["column"] = arrays.column
        records["split_id"] = arrays.split_id
        records["score"] = arrays.score
        parts.append(records)
    return _sort_candidates(root, concatenate_records(parts))


@restart_on_mismatch
def rank_tied_candidates(data: Dataset, options: Options) -> list[Candidate]:
    """The candidates that ``grow`` would choose among. Bounds skip most of the others."""
    root = _create_root(data, options, use_bounds=True)
    context, frontier, workspace = root
    scans = create_first_scans(context, frontier)
    if not len(scans):
        return []
    records, (best_score,) = find_best_candidates(context, frontier, scans, workspace)
    if not len(records):
        return []
    tolerance = compute_tolerance(best_score, frontier.nodes["score_scale"][0])
    if best_score - tolerance <= options.effective_min_score:
        return []
    keys = zip(records["column"].tolist(), records["split_id"].tolist(), strict=True)
    distinct_indices = {key: index for index, key in reversed(list(enumerate(keys)))}
    ranking = _sort_candidates(root, records.take(list(distinct_indices.values())))
    return ranking[: ranking.tied_count]


def _create_root(data: Dataset, options: Options, *, use_bounds: bool) -> _Root:
    context, orders = create_context(data, options, use_bounds=use_bounds, tuning=_TUNING)
    workspace = Workspace(context)
    return _Root(context, create_root_frontier(context, orders, None, workspace), workspace)


def _sort_candidates(root: _Root, records: Array) -> Ranking:
    if not len(records):
        return Ranking(root, records, 0)
    node = root.frontier.nodes[0]
    best_score = records["score"].max()
    tolerance = compute_tolerance(best_score, node["score_scale"])
    # Scores in one band, as wide as the tolerance, count as equal and go in the order of ties.
    deficits = best_score - records["score"]
    bands = np.ceil(deficits / tolerance) if tolerance else deficits
    bands[deficits <= tolerance] = 0
    order = np.lexsort((records["split_id"], records["column"], bands))
    tied_count = int(np.count_nonzero(bands == 0))
    chosen = int(node["tie_break_seed"]) % tied_count
    order[:tied_count] = np.roll(order[:tied_count], -chosen)
    return Ranking(root, records.take(order), tied_count)


@restart_on_mismatch
def _compute_column_tables(root: _Root, column: int) -> _ColumnTables:
    context, frontier, workspace = root
    scans = np.zeros(1, SCAN)
    scans["column"] = column
    scans["column_stop"] = column + 1
    scans["last_position"] = frontier.sample_count
    target_scale = frontier.nodes["target_scale"][0]
    tables_by_id: dict[int, Floats] = {}
    missing_weight = 0.0
    for batch in generate_batches(
        context, frontier, scans, workspace, width=context.statistics.width
    ):
        tables = batch.tables[:, : batch.size].transpose(1, 2, 0).copy()
        tables = context.accumulator.unscale_sums(tables, target_scale)
        tables_by_id.update(zip(batch.split_ids[: batch.size].tolist(), tables, strict=True))
        missing_weight = float(batch.ranges["missing_weight"][0])
    return _ColumnTables(tables_by_id, missing_weight)
