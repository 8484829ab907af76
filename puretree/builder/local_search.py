"""Local search for a good subset of many levels. Both builders use this.

The result is an order of the levels, whose prefixes are the candidates. The levels are first
sorted by their mean, or once for each class by their odds of it. Each order is then improved: on
either side of its best prefix, the levels are sorted by how much the score gains when they alone
change sides. The neighbouring prefixes are then the best single moves, and those beyond them move
several levels at once, which saves most rounds on large columns.
"""

from functools import cached_property

import numpy as np
from attrs import frozen

from .._utils.arrays import Array, Bools, Floats, Ints
from .._utils.numerics import TOLERANCE, apply_weight_tolerance
from ..criteria.base import Gain, Score, get_function_criterion
from ..criteria.statistics import NodeStatistics
from .local_search_statistics import GroupedRows, GroupStatistics, select_group_statistics
from .tie_breaking import compute_node_scale, compute_tolerance

MAX_ROUNDS = 40

KEY_RESOLUTION = 1e10
"""Sort keys are rounded to its inverse, so that equal ones keep the order of the levels."""

_STEP_TOLERANCES = 1_000  # a step must gain this many tie tolerances, so rounding decides none


def group_rows(
    codes: Floats, targets: Array, weights: Floats, statistics: NodeStatistics, group_missing: bool
) -> GroupedRows:
    """The rows by level. Those without one are a last group if ``group_missing``, else in none."""
    groups = np.unique(codes, return_inverse=True)[1]  # all NaNs are one last value
    if not group_missing:
        groups = np.where(np.isnan(codes), -1, groups)
    return GroupedRows(groups, targets, weights, statistics)


def order_levels(rows: GroupedRows, score: Score, min_leaf: float | None) -> Ints:
    """The groups, in an order whose prefixes are the candidates."""
    statistics = select_group_statistics(rows)
    min_weight = apply_weight_tolerance(min_leaf)
    scorer: _RowScorer | _SumScorer = _SumScorer(rows, statistics, score, min_weight)
    if isinstance(score, Gain) and score.impurity.of == "targets":
        scorer = _RowScorer(rows, score, min_weight)
    keys = statistics.compute_initial_keys()
    orders = np.argsort(np.rint(keys * KEY_RESOLUTION), axis=1, kind="stable")  # [start, rank]
    scores = scorer.score_prefixes(orders)
    scale = compute_node_scale(score, rows.targets, rows.weights, rows.statistics)
    best_score = np.nan_to_num(scores.max(), neginf=0.0)
    step = _STEP_TOLERANCES * float(compute_tolerance(best_score, scale))

    active = np.arange(len(orders))  # the starts that are still improving
    for _ in range(MAX_ROUNDS):
        prefix_lengths = 1 + _quantize_scores(scores[active], step).argmax(axis=1)
        is_second = orders[active].argsort(axis=1) >= prefix_lengths[:, None]
        move_scores = _quantize_scores(scorer.score_moves(is_second), step)
        new_orders = np.lexsort((np.where(is_second, -move_scores, move_scores), is_second))
        new_scores = scorer.score_prefixes(new_orders)
        is_better = new_scores.max(axis=1) > scores[active].max(axis=1) + step
        active = active[is_better]
        orders[active] = new_orders[is_better]
        scores[active] = new_scores[is_better]
        if not len(active):
            break
    return np.asarray(orders[_quantize_scores(scores.max(axis=1), step).argmax()])


def _quantize_scores(scores: Floats, step: float) -> Floats:
    return np.rint(scores / step) if step else scores


@frozen(eq=False)
class _SumScorer:
    """Scores subsets from the sums of each group, in time linear in the number of groups."""

    rows: GroupedRows
    statistics: GroupStatistics
    score: Score
    min_leaf: float

    @cached_property
    def sums(self) -> Floats:
        declarations = get_function_criterion(self.score).declarations
        return self.statistics.sum_groups(compact=declarations.ignores_absent_classes)

    def score_prefixes(self, orders: Ints) -> Floats:
        """The score of each ``[start, prefix length - 1]``."""
        ordered = self.sums.take(orders, axis=1)
        tables = np.empty((len(ordered), 2, len(orders), orders.shape[1] - 1))
        ordered[..., :-1].cumsum(axis=-1, out=tables[:, 0])
        ordered[..., :0:-1].cumsum(axis=-1, out=tables[:, 1, :, ::-1])
        return self._score_tables(tables)

    def score_moves(self, is_second: Bools) -> Floats:
        """The score of each ``[start, group]`` after that group alone changes sides."""
        sides = np.stack([~is_second, is_second])
        totals = np.einsum("kg,bsg->kbs", self.sums, sides)[..., None]
        tables = self.sums[:, None, None] * np.where(sides, -1.0, 1.0)
        tables += totals
        tables[np.abs(tables) < TOLERANCE * np.abs(totals)] = 0  # only rounding error is left
        return self._score_tables(tables)

    def _score_tables(self, additive_tables: Floats) -> Floats:
        """The scores of ``additive_tables[sum, branch, ...]``, and ``-inf`` for an illegal one."""
        rows = self.rows
        tables = self.statistics.convert_sums(additive_tables.reshape(len(additive_tables), 2, -1))
        min_weights = rows.statistics.compute_weight(tables.T).min(axis=1)
        is_legal = (min_weights > 0) & (min_weights >= self.min_leaf)
        scores = np.full(len(is_legal), -np.inf)
        if is_legal.any():
            legal_tables = tables if is_legal.all() else tables.compress(is_legal, axis=-1)
            missing_weight = rows.weights[rows.groups < 0].sum()
            scores[is_legal] = self.score.evaluate_tables(legal_tables.T, missing_weight)
        return scores.reshape(additive_tables.shape[2:])


@frozen(eq=False)
class _RowScorer:
    """The same, one subset at a time, for an impurity that takes a node's targets."""

    rows: GroupedRows
    score: Score
    min_leaf: float

    def score_prefixes(self, orders: Ints) -> Floats:
        lengths = range(1, orders.shape[1])
        all_ranks = orders.argsort(axis=1)
        return np.array([[self._score_subset(ranks >= n) for n in lengths] for ranks in all_ranks])

    def score_moves(self, is_second: Bools) -> Floats:
        groups = np.arange(is_second.shape[1])
        return np.array(
            [
                [self._score_subset(sides ^ (groups == moved)) for moved in groups]
                for sides in is_second
            ]
        )

    def _score_subset(self, is_second: Bools) -> float:
        rows = self.rows
        branches = np.append(is_second, -1)[rows.groups]
        min_weight = np.bincount(branches + 1, rows.weights, 3)[1:].min()
        if min_weight == 0 or min_weight < self.min_leaf:
            return -np.inf
        return self.score.evaluate_rows(rows.targets, rows.weights, branches, rows.statistics)
