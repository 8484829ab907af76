"""The condition on a column that selects a branch, and its text in every export.

A row can pass a condition in part, because a split may send fractions of it down several branches.
``&`` gives the conjunction of two conditions on the same column.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from attrs import frozen

from ..schema import Column, Label
from ..splits import Multiway, OneVsRest, Split, Subset, Threshold
from .formatting import format_label, format_number, format_threshold


class Bound(NamedTuple):
    """One end of an interval, and its text."""

    value: float
    text: str


_INFINITY = Bound(math.inf, "inf")


@frozen
class Interval:
    """The numbers with ``lower < x <= upper``. ``lower`` is ``None`` if there is no such bound."""

    lower: Bound | None
    upper: Bound

    def __and__(self, other: "Interval") -> "Interval":
        lower = max(filter(None, (self.lower, other.lower)), default=None)
        return Interval(lower, min(self.upper, other.upper))

    def format_alternatives(self, column: Column, name: str) -> list[str]:
        """One inequality in ``name``, or none if the interval is empty."""
        if self.lower is None:
            is_unbounded = self.upper.value == math.inf
            return [f"{name} is present" if is_unbounded else f"{name} <= {self.upper.text}"]
        if self.lower.value >= self.upper.value:
            return []
        if self.upper.value == math.inf:
            return [f"{name} > {self.lower.text}"]
        return [f"{self.lower.text} < {name} <= {self.upper.text}"]


@frozen
class LevelSet:
    """The fraction of a row that passes, by level. ``default`` is that of the unlisted levels."""

    fractions: Mapping[Label, float]
    default: float = 0.0

    def __and__(self, other: "LevelSet") -> "LevelSet":
        smaller, larger = sorted((self, other), key=lambda level_set: len(level_set.fractions))
        if smaller.default == 1:  # copying is much faster than multiplying by 1
            fractions = dict(larger.fractions)
        elif smaller.default == 0:
            fractions = {}
        else:
            fractions = {
                level: fraction * smaller.default for level, fraction in larger.fractions.items()
            }
        for level, fraction in smaller.fractions.items():
            fractions[level] = fraction * larger.fractions.get(level, larger.default)
        return LevelSet(fractions, smaller.default * larger.default)

    def format_alternatives(self, column: Column, name: str) -> list[str]:
        """A membership test of ``name`` for each positive fraction, the largest first."""
        level_count = len(column.codes)
        fractions = self.fractions
        if self.default:
            excluded = [level for level, fraction in fractions.items() if fraction < 1]
            is_negation_shorter = level_count > 2 and 0 < 2 * len(excluded) <= level_count
            if self.default == 1 and is_negation_shorter:
                return [f"{name} {_format_membership(excluded, column, '!=', 'not in')}"]
            fractions = {level: fractions.get(level, self.default) for level in column.codes}
        levels_by_fraction: dict[float, list[Label]] = {}
        for level, fraction in fractions.items():
            if fraction:
                levels_by_fraction.setdefault(fraction, []).append(level)
        if len(levels_by_fraction.get(1, ())) == level_count:
            return [f"{name} is present"]
        return [
            f"{name} {_format_membership(levels, column, '=', 'in')}{_format_percent(fraction)}"
            for fraction, levels in sorted(levels_by_fraction.items(), reverse=True)
        ]


@frozen
class Condition:
    """The ``values`` of a column that pass, and the fraction that passes of a row without one."""

    column: Column
    values: Interval | LevelSet
    missing_fraction: float

    def __and__(self, other: "Condition") -> "Condition":
        values = self.values & other.values  # type: ignore[operator]
        return Condition(self.column, values, self.missing_fraction * other.missing_fraction)

    def format_alternatives(self, name: str) -> list[str]:
        """The terms to be joined by "or", with ``name`` for the column."""
        alternatives = self.values.format_alternatives(self.column, name)
        if alternatives:
            return alternatives + self.format_missing_alternative()
        if self.missing_fraction:
            return [f"{name} is missing{_format_percent(self.missing_fraction)}"]
        return [f"{name} in {{}}"]

    def format_missing_alternative(self) -> list[str]:
        """The term for missing values if they pass and the training data had any, or no term."""
        if self.missing_fraction and self.column.has_missing:
            return [f"missing{_format_percent(self.missing_fraction)}"]
        return []

    @cached_property
    def clause(self) -> str:
        """The text as an operand of "and": in parentheses if it contains an "or"."""
        alternatives = self.format_alternatives(format_label(self.column.name))
        return f"({' or '.join(alternatives)})" if len(alternatives) > 1 else alternatives[0]

    def __str__(self) -> str:
        return " or ".join(self.format_alternatives(format_label(self.column.name)))


PathConditions: TypeAlias = dict[str, Condition]
"""The conditions on the path to a node, merged into one for each column name."""


def make_split_conditions(
    split: Split, column: Column, weights: Sequence[float]
) -> list[Condition]:
    """The condition of each branch of ``split``, given the ``weights`` of the branches."""
    missing_fractions = _compute_missing_fractions(split, weights)
    values: Sequence[Interval | LevelSet]
    match split:
        case Threshold():
            bound = Bound(split.threshold, format_threshold(split, column))
            values = Interval(None, bound), Interval(bound, _INFINITY)
        case OneVsRest():
            values = LevelSet({split.level: 0.0}, default=1.0), LevelSet({split.level: 1.0})
        case Multiway():
            values = [LevelSet({level: 1.0}) for level in split.levels]
        case Subset(groups=(left, right)):
            # A level in neither group is routed as a missing value.
            has_unseen_levels = len(left) + len(right) < len(column.codes)
            defaults = missing_fractions if has_unseen_levels else (0.0, 0.0)
            values = (
                LevelSet(dict.fromkeys(left, 1.0) | dict.fromkeys(right, 0.0), defaults[0]),
                LevelSet(dict.fromkeys(right, 1.0) | dict.fromkeys(left, 0.0), defaults[1]),
            )
    return [
        Condition(column, values[branch], fraction)
        for branch, fraction in enumerate(missing_fractions)
    ]


def merge_condition(path_conditions: PathConditions, condition: Condition) -> PathConditions:
    """A copy of ``path_conditions`` with ``condition`` merged in."""
    name = condition.column.name
    merged = path_conditions[name] & condition if name in path_conditions else condition
    return path_conditions | {name: merged}


def format_premise(path_conditions: PathConditions) -> str:
    """The conjunction of the conditions, as the "if" part of a rule."""
    return " and ".join([condition.clause for condition in path_conditions.values()]) or "true"


def _compute_missing_fractions(split: Split, weights: Sequence[float]) -> list[float]:
    """The fraction of a row without a value that each branch receives."""
    if split.missing is not None:
        return [float(branch == split.missing) for branch in range(len(weights))]
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def _format_membership(
    levels: list[Label], column: Column, scalar_operator: str, set_operator: str
) -> str:
    text = ", ".join(map(format_label, sorted(levels, key=column.codes.__getitem__)))
    return f"{scalar_operator} {text}" if len(levels) == 1 else f"{set_operator} {{{text}}}"


def _format_percent(fraction: float) -> str:
    return "" if fraction == 1 else f" ({format_number(100 * fraction)}%)"
