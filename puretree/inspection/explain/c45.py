"""The explanation of a node of C4.5, from a record of what its two stages return."""

import math
from bisect import bisect_left
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np
from attrs import evolve, frozen

from ..._utils.arrays import Floats
from ..._utils.c45_constants import AVERAGE_GAIN_TOLERANCE
from ..._utils.numerics import compute_margin, compute_midpoint
from ...algorithms.c45 import C45Search, configure_search
from ...algorithms.c45_stages import ByCorrectedGain, ByRatio, find_averaged_columns
from ...algorithms.registry import C45
from ...builder.grow import grow_tree
from ...builder.hooks import Candidates, Proposals
from ...builder.options import Options
from ...criteria.base import Criterion, Impurity
from ...data import Dataset
from ...errors import Argument, InputError
from ...show.explanation import Explanation, Rival
from ...show.formatting import format_label, format_number
from ...show.node_text import NodeFormatter
from ...splits import Multiway, Split, Threshold
from .common import format_branches, format_verdict, make_partition_key
from .derivation import (
    SplitSummary,
    derive_gain,
    derive_split_information,
    format_term,
    summarize_split,
)

_FIXED_OPTION_NAMES = ("branching", "missing", "propose", "select")  # the derivation assumes these
_PRUNING_OPTION_NAMES = ("prune", "confidence", "raising")


@frozen
class _ColumnProposal:
    """A column's best split. ``corrected_gain`` is in bits, less the penalty of a threshold."""

    split: Split
    gain: float
    corrected_gain: float
    is_selected: bool = False


def configure_c45(data: Dataset, criterion: Criterion, options: dict[str, Any]) -> C45Search:
    """The search of ``pt.c45`` with these options, none of which may replace a part of it."""
    for name in _FIXED_OPTION_NAMES:
        if name in options and options[name] != C45.defaults[name]:
            raise InputError(
                (
                    Argument(name, options[name]),
                    " changes C4.5, and ",
                    Argument("algorithm", "c45"),
                    " explains only the original.",
                ),
                ("Omit ", Argument("algorithm"), " to see the criterion's scores."),
            )
    defaults = {name: C45.defaults[name] for name in ("min_leaf", "min_gap")}
    ignored_names = _FIXED_OPTION_NAMES + _PRUNING_OPTION_NAMES
    overrides = {name: value for name, value in options.items() if name not in ignored_names}
    return configure_search(data, criterion, **defaults | overrides)


def explain_c45(
    tree_split: Split | None,
    data: Dataset,
    search: C45Search,
    top: int | None,
    formatter: NodeFormatter,
) -> Explanation:
    """Derive the gain ratio of each column's proposal at the node that has the rows ``data``."""
    assert isinstance(search.propose, ByCorrectedGain)
    assert isinstance(search.select, ByRatio)
    proposals = _record_proposals(
        data, search.options, search.n_jobs, search.propose, search.select
    )
    average_gain = _compute_average_gain(proposals, data, search.select.total)
    summaries = [summarize_split(data, proposal.split, search.impurity) for proposal in proposals]
    ratios = list(map(_compute_ratio, proposals, summaries))
    ranks = _rank_proposals(proposals, ratios, average_gain)

    tree_key = None if tree_split is None else make_partition_key(tree_split, data)
    rivals = []
    order = sorted(range(len(proposals)), key=lambda index: ranks[index])
    for position, index in enumerate(order):
        proposal = proposals[index]
        summary = summaries[index]
        is_chosen = make_partition_key(proposal.split, data) == tree_key
        if tree_split is not None and is_chosen:  # show the tree's threshold, which C4.5 has moved
            summary = evolve(summary, split=tree_split)
        elif top is not None and position >= top:
            continue
        steps = _derive_ratio(proposal, summary, search.impurity, search.propose.unit)
        if _is_below_average(proposal, average_gain):
            steps.append("left out: its gain is below the average")
        branches = format_branches(summary, formatter)
        rivals.append(
            Rival(summary.split, ratios[index], ranks[index], is_chosen, branches, tuple(steps))
        )

    tied_count = ranks.count(1)
    heading = _format_heading(proposals, data, average_gain)
    verdict = _format_c45_verdict(tree_split, rivals, tied_count)
    return Explanation(heading, tuple(rivals), tied_count, verdict)


def _record_proposals(
    data: Dataset, options: Options, n_jobs: int | None, propose: ByCorrectedGain, select: ByRatio
) -> list[_ColumnProposal]:
    """Grow a stump, and return what the stages proposed and selected, in column order."""
    by_column: dict[int, _ColumnProposal] = {}

    def propose_and_record(candidates: Candidates) -> Floats:
        merits = propose(candidates)
        for start, stop in pairwise(candidates.starts.tolist()):
            best = start + int(merits[start:stop].argmax())
            if merits[best] > -np.inf:
                by_column[int(candidates.column[best])] = _ColumnProposal(
                    _make_split(candidates, best),
                    gain=float(candidates.score[best]),
                    corrected_gain=float(merits[best]),
                )
        return merits

    def select_and_record(proposals: Proposals) -> Floats:
        merits = select(proposals)
        for column in np.flatnonzero(merits[0] > -np.inf).tolist():
            by_column[column] = evolve(by_column[column], is_selected=True)
        return merits

    grow_tree(data, evolve(options, max_depth=1), n_jobs, propose_and_record, select_and_record)
    return [by_column[column] for column in sorted(by_column)]


def _make_split(candidates: Candidates, index: int) -> Split:
    column = candidates.schema.columns[candidates.column[index]]
    if column.levels is not None:
        return Multiway(column.name, column.levels)
    lower = float(candidates.lower[index])
    upper = float(candidates.upper[index])
    threshold = compute_midpoint(lower, upper)
    return Threshold(column.name, threshold, margin=compute_margin(lower, threshold, upper))


def _compute_average_gain(
    proposals: list[_ColumnProposal], data: Dataset, training_weight: float
) -> float | None:
    """The mean corrected gain of the averaged columns, or ``None`` if none has a proposal."""
    is_averaged = find_averaged_columns(data.schema.level_counts, training_weight)
    gains = [
        proposal.corrected_gain
        for proposal in proposals
        if is_averaged[data.schema.column_indices[proposal.split.column]]
    ]
    return fmean(gains) if gains else None


def _is_below_average(proposal: _ColumnProposal, average_gain: float | None) -> bool:
    return average_gain is None or proposal.corrected_gain < average_gain - AVERAGE_GAIN_TOLERANCE


def _compute_ratio(proposal: _ColumnProposal, summary: SplitSummary) -> float:
    information, _ = derive_split_information(summary)
    return proposal.corrected_gain / information if information else 0.0


def _rank_proposals(
    proposals: list[_ColumnProposal], ratios: list[float], average_gain: float | None
) -> list[int]:
    """Rank 1 is for the selected proposals only. Those below the average gain come last."""
    keys = [
        None if proposal.is_selected else (_is_below_average(proposal, average_gain), -ratio)
        for proposal, ratio in zip(proposals, ratios, strict=True)
    ]
    unselected_keys = sorted(key for key in keys if key is not None)
    first_unselected_rank = 1 + max(keys.count(None), 1)
    return [
        1 if key is None else first_unselected_rank + bisect_left(unselected_keys, key)
        for key in keys
    ]


def _derive_ratio(
    proposal: _ColumnProposal, summary: SplitSummary, impurity: Impurity, unit: float
) -> list[str]:
    """The steps from the impurities to the gain ratio. ``unit`` is the gain of one bit."""

    def format_bits(value: float) -> str:
        return format_term(value, magnitude=1)

    steps = [f"gain: {derive_gain(impurity, summary, proposal.gain)}"]
    gain_in_bits = proposal.gain / unit
    if not math.isclose(unit, 1):
        quotient = f"{format_term(proposal.gain, unit)} / {format_term(unit)}"
        steps.append(f"in fair coins: {quotient} = {format_bits(gain_in_bits)}")
    corrected_gain = format_bits(proposal.corrected_gain)
    if isinstance(proposal.split, Threshold):
        # The stage does not return the number of legal thresholds, but its penalty implies it.
        node_weight = summary.data.weight
        threshold_count = round(2 ** ((gain_in_bits - proposal.corrected_gain) * node_weight))
        penalty = f"log2({threshold_count}) / {format_number(node_weight)}"
        difference = f"{format_bits(gain_in_bits)} - {penalty}"
        steps.append(f"less the choice of threshold: {difference} = {corrected_gain}")
    information, information_step = derive_split_information(summary)
    ratio = format_bits(_compute_ratio(proposal, summary))
    return [*steps, information_step, f"{corrected_gain} / {format_term(information)} = {ratio}"]


def _format_heading(
    proposals: list[_ColumnProposal], data: Dataset, average_gain: float | None
) -> tuple[str, ...]:
    lines = ["Score: C4.5's gain / split information, among gains of at least the average"]
    if average_gain is not None:
        lines.append(f"Average gain: {format_term(average_gain)}")
    proposing_columns = {proposal.split.column for proposal in proposals}
    other_columns = [name for name in data.schema.names if name not in proposing_columns]
    if other_columns:
        names = ", ".join(map(format_label, other_columns))
        lines.append(f"No legal split, or no gain after the penalty: {names}")
    return tuple(lines)


def _format_c45_verdict(tree_split: Split | None, rivals: list[Rival], tied_count: int) -> str:
    if tree_split is None and tied_count == 0:
        return "The tree has a leaf here, and C4.5 takes no split."
    if tree_split is None or any(rival.chosen and rival.rank == 1 for rival in rivals):
        return format_verdict(tree_split, rivals, tied_count)
    return (
        "C4.5 would not take the tree's split for these rows. So pruning raised a subtree,\n"
        "or the tree came from other rows or options."
    )
