"""The four kinds of split, and the branch that each assigns to a value."""

from typing import TypeAlias

import numpy as np
from attrs import field, frozen

from ._utils.arrays import Floats, Ints
from .schema import Column, Label

ALL_BRANCHES = -1
"""The branch of a row that goes down every branch."""


@frozen(weakref_slot=False)
class Threshold:
    """A split of a numeric column: ``x <= threshold`` goes to the first child.

    Attributes:
        column: The name of the column.
        threshold: If it is infinite, the split separates present values from missing ones.
        missing: The index of the child that takes a missing value, or ``None`` to divide such a
            row among all children in proportion to their training weight.
        margin: The distance from the threshold to the node's nearest training value, within which
            printing may round the threshold. It takes no part in equality.
    """

    column: str
    threshold: float
    missing: int | None = None
    margin: float = field(default=0.0, eq=False, repr=False)


@frozen
class Subset:
    """A binary split of a nominal column into two groups of levels.

    Attributes:
        column: The name of the column.
        groups: The levels of each child. A level in neither group is treated as missing.
        missing: As in ``Threshold``.
    """

    column: str
    groups: tuple[tuple[Label, ...], tuple[Label, ...]]
    missing: int | None = None


@frozen
class OneVsRest:
    """A binary split of a nominal column that separates one level from the others.

    Attributes:
        column: The name of the column.
        level: The level of the second child. Every other declared level goes to the first.
        missing: As in ``Threshold``.
    """

    column: str
    level: Label
    missing: int | None = None


@frozen
class Multiway:
    """A split of a nominal column with a child for each level.

    Attributes:
        column: The name of the column.
        levels: The level of each child.
        missing: As in ``Threshold``.
    """

    column: str
    levels: tuple[Label, ...]
    missing: int | None = None


Split: TypeAlias = Threshold | Subset | OneVsRest | Multiway


def count_branches(split: Split) -> int:
    """The number of children."""
    return len(split.levels) if isinstance(split, Multiway) else 2


def get_level_groups(
    split: Subset | OneVsRest | Multiway, column: Column
) -> tuple[tuple[Label, ...], ...]:
    """The levels that each child takes."""
    match split:
        case Subset():
            return split.groups
        case OneVsRest():
            rest = tuple(level for level in column.levels or () if level != split.level)
            return rest, (split.level,)
        case Multiway():
            return tuple((level,) for level in split.levels)


def assign_branches(split: Split, column: Column, values: Floats) -> Ints:
    """The child that each of a column's encoded values goes to, or ``ALL_BRANCHES``."""
    missing_branch = ALL_BRANCHES if split.missing is None else split.missing
    if isinstance(split, Threshold):
        return np.where(np.isnan(values), missing_branch, values > split.threshold)
    branch_of_code = np.full(len(column.codes) + 1, missing_branch)
    for branch, group in enumerate(get_level_groups(split, column)):
        for level in group:
            branch_of_code[column.codes[level]] = branch
    # The extra last item is for missing values.
    return branch_of_code[np.where(np.isnan(values), -1, values).astype(np.int64)]
