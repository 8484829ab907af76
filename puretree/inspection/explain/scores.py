"""The explanation of a node that takes the split with the highest score, as in ID3 and CART."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from attrs import evolve

from ...builder.options import Options
from ...builder.ranking import Candidate, rank_candidates
from ...data import Dataset, select_column
from ...reference.numerics import compute_score_tolerance
from ...show.explanation import Explanation, Rival
from ...show.node_text import NodeFormatter
from ...splits import Split
from ..audit import compute_legal_score
from .common import format_branches, format_verdict, make_partition_key
from .derivation import derive_score, format_formula, summarize_split


def explain_scores(
    tree_split: Split | None,
    data: Dataset,
    options: Options,
    top: int | None,
    formatter: NodeFormatter,
) -> Explanation:
    """Rank the candidates of the node that has the rows ``data``, and derive ``top`` of them."""
    # The verdict mentions the stopping rules, which should not hide the candidates.
    options = evolve(options, max_depth=None, min_split=None, min_score=None)
    ranking = rank_candidates(data, options)
    tied_count = bisect_left(ranking, True, key=lambda candidate: not candidate.tied)
    tolerance = compute_score_tolerance(ranking[0].score, data, options.score) if ranking else 0.0

    rivals = []
    for split, score in _select_shown_splits(tree_split, ranking, data, options, top):
        better_count = bisect_left(
            ranking, -(score + tolerance), key=lambda candidate: -candidate.score
        )
        summary = summarize_split(data, split, options.impurity)
        rival = Rival(
            split,
            score,
            rank=better_count + 1,
            chosen=split is tree_split,
            branches=format_branches(summary, formatter),
            working=derive_score(options.score, summary, score),
        )
        rivals.append(rival)
    rivals.sort(key=lambda rival: rival.rank)

    counts = f"Candidates: {len(ranking):,}, shown: {len(rivals):,}"
    heading = (format_formula(options.score), counts) if rivals else ()
    verdict = format_verdict(tree_split, rivals, tied_count)
    return Explanation(heading, tuple(rivals), tied_count, verdict)


def _select_shown_splits(
    tree_split: Split | None,
    ranking: Sequence[Candidate],
    data: Dataset,
    options: Options,
    top: int | None,
) -> list[tuple[Split, float]]:
    """At most ``top`` distinct splits and their scores, with the tree's first if it is legal."""
    shown = {}
    if tree_split is not None:
        score = compute_legal_score(data, tree_split, options)
        if score is not None:
            shown[make_partition_key(tree_split, data)] = tree_split, score
    for candidate in _iter_by_priority(ranking, data, options, top):
        if len(shown) == top:
            break
        key = make_partition_key(candidate.split, data)
        shown.setdefault(key, (candidate.split, candidate.score))
    return list(shown.values())


def _iter_by_priority(
    ranking: Sequence[Candidate], data: Dataset, options: Options, top: int | None
) -> Iterator[Candidate]:
    """A few candidates that tie for best, then each column's best, then all; so some repeat.

    By score alone, most of ``top`` would be the neighbours of the best threshold.
    """
    if top is not None and len(ranking) > top:
        yield from (candidate for candidate in ranking[: top // 2] if candidate.tied)
        best_of_columns: list[Candidate] = []
        for name in data.schema.names:
            best_of_columns += rank_candidates(select_column(data, name), options)[:1]
        yield from sorted(best_of_columns, key=lambda candidate: -candidate.score)
    yield from ranking
