"""The calculation of one split's score, as lines of arithmetic."""

import math

import numpy as np
from attrs import frozen

from ...criteria.base import Gain, Impurity, Ratio, Score
from ...criteria.decorators import gain as make_gain
from ...criteria.statistics import select_statistics
from ...data import Dataset
from ...information import split_information
from ...nodes import Leaf
from ...show.formatting import format_number
from ...splits import ALL_BRANCHES, Split, count_branches

_MIN_DECIMALS = 4
_FIXED_POINT_RANGE = 1e-5, 1e9  # of magnitudes; others are written with an exponent


@frozen
class SplitSummary:
    """A ``split`` of some rows, with a leaf for each branch.

    The leaves exclude the rows that go to all branches, which weigh ``missing_weight``.
    """

    data: Dataset
    split: Split
    branches: tuple[Leaf, ...]
    missing_weight: float

    @property
    def non_empty_branches(self) -> list[Leaf]:
        return [branch for branch in self.branches if branch.weight]


def summarize_split(data: Dataset, split: Split, impurity: Impurity) -> SplitSummary:
    branch_indices = data.assign_branches(split)
    branches = tuple(
        summarize_for_display(data.take(branch_indices == index), impurity)
        for index in range(count_branches(split))
    )
    missing_weight = math.fsum(data.weights[branch_indices == ALL_BRANCHES].tolist())
    return SplitSummary(data, split, branches, missing_weight)


def summarize_for_display(data: Dataset, impurity: Impurity) -> Leaf:
    """The leaf of any number of rows. Its sums are fast, and not exactly rounded."""
    if len(data) == 0:
        return Leaf(0.0, 0.0)
    statistics = select_statistics(data.schema)
    sums = statistics.sum_rows(data.targets, data.weights).tolist()
    value = sums[1] if data.classes is None else tuple(sums)  # the mean, or the class counts
    return Leaf(data.weight, value, impurity.evaluate_rows(data.targets, data.weights, statistics))


def format_formula(score: Score) -> str:
    """The formula of ``score`` in words."""
    if not isinstance(score, Gain):
        return (
            f"Score: {score.name} of the table, a row for each branch and a column for each class"
        )
    name = score.impurity.name
    gain = f"{name} of the node - each branch's share x its {name}"
    return f"Score: ({gain}) / split information" if isinstance(score, Ratio) else f"Score: {gain}"


def derive_score(score: Score, summary: SplitSummary, result: float) -> tuple[str, ...]:
    """The steps of the calculation of ``score``, whose value is ``result``."""
    if isinstance(score, Ratio):
        return _derive_ratio(score.impurity, summary, result)
    if isinstance(score, Gain):
        return (derive_gain(score.impurity, summary, result),)
    return (_derive_table_score(score, summary, result),)


def derive_gain(impurity: Impurity, summary: SplitSummary, result: float) -> str:
    """Such as ``0.9852 - 9/14 x 0.7642 - 5/14 x 0.7219 = 0.2361``."""
    parent_impurity = _compute_parent_impurity(impurity, summary)
    known_weight = format_number(_sum_known_weight(summary))
    terms = [format_term(parent_impurity)]
    for branch in summary.non_empty_branches:
        branch_impurity = format_term(branch.impurity, parent_impurity)
        if branch_impurity.startswith("-"):
            branch_impurity = f"({branch_impurity})"
        terms.append(f"{format_number(branch.weight)}/{known_weight} x {branch_impurity}")
    expression = " - ".join(terms)
    if summary.missing_weight:
        expression = f"{_format_known_fraction(summary)} x ({expression})"
    return f"{expression} = {format_term(result, parent_impurity)}"


def derive_split_information(summary: SplitSummary) -> tuple[float, str]:
    """The split information and its step. The rows without the value are one more branch."""
    weights = [branch.weight for branch in summary.non_empty_branches]
    if summary.missing_weight:
        weights.append(summary.missing_weight)
    information = float(split_information(np.array(weights)[:, None]))
    arguments = ", ".join(map(format_number, weights))
    return information, f"split information: entropy({arguments}) = {format_term(information)}"


def format_term(value: float, magnitude: float | None = None) -> str:
    """``value``, with the precision for a sum whose leading term is ``magnitude``, or itself."""
    magnitude = abs(value if magnitude is None else magnitude) or 1
    lower, upper = _FIXED_POINT_RANGE
    if not lower <= magnitude < upper:
        return f"{value:z.{_MIN_DECIMALS}e}"
    decimals = max(_MIN_DECIMALS, _MIN_DECIMALS - 1 - math.floor(math.log10(magnitude)))
    return f"{value:z.{decimals}f}"


def _derive_ratio(impurity: Impurity, summary: SplitSummary, result: float) -> tuple[str, ...]:
    data = summary.data
    branch_indices = data.assign_branches(summary.split)
    statistics = select_statistics(data.schema)
    gain = make_gain(impurity).evaluate_rows(data.targets, data.weights, branch_indices, statistics)
    information, information_step = derive_split_information(summary)
    parent_impurity = _compute_parent_impurity(impurity, summary)
    quotient = f"{format_term(gain, parent_impurity)} / {format_term(information)}"
    return (
        f"gain: {derive_gain(impurity, summary, gain)}",
        information_step,
        f"{quotient} = {format_term(result, parent_impurity)}",
    )


def _derive_table_score(score: Score, summary: SplitSummary, result: float) -> str:
    table = [np.asarray(branch.value).tolist() for branch in summary.non_empty_branches]
    table_rows = ", ".join(f"[{', '.join(map(format_number, counts))}]" for counts in table)
    expression = f"{score.name}([{table_rows}])"
    if summary.missing_weight:
        expression = f"{_format_known_fraction(summary)} x {expression}"
    return f"{expression} = {format_term(result)}"


def _compute_parent_impurity(impurity: Impurity, summary: SplitSummary) -> float:
    is_known = summary.data.assign_branches(summary.split) != ALL_BRANCHES
    return summarize_for_display(summary.data.take(is_known), impurity).impurity


def _sum_known_weight(summary: SplitSummary) -> float:
    return math.fsum(branch.weight for branch in summary.branches)


def _format_known_fraction(summary: SplitSummary) -> str:
    known_weight = _sum_known_weight(summary)
    return f"{format_number(known_weight)}/{format_number(known_weight + summary.missing_weight)}"
