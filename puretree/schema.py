"""The names and types of a data set's columns and target."""

from functools import cached_property
from typing import Literal, TypeAlias

from attrs import field, frozen

Label: TypeAlias = str | int | float | bool
Task: TypeAlias = Literal["classification", "regression"]


@frozen
class Column:
    """A numeric or a nominal (categorical) column.

    Attributes:
        name: The name of the column.
        levels: The categories of a nominal column in order; ``None`` for a numeric one.
        time: Whether the column is numeric and counts seconds since 1970 in UTC.
        has_missing: Whether printed conditions mention missing values. It takes no part in
            equality.
    """

    name: str
    levels: tuple[Label, ...] | None = None
    time: bool = False
    has_missing: bool = field(default=False, eq=False)

    @property
    def nominal(self) -> bool:
        """Whether the column is categorical."""
        return self.levels is not None

    @cached_property
    def codes(self) -> dict[Label, int]:
        """The code of each level: its index in ``levels``."""
        return {level: code for code, level in enumerate(self.levels or ())}


@frozen
class Schema:
    """The columns and the target of a data set, or of a tree that was grown from it.

    Attributes:
        columns: The feature columns.
        classes: The class labels in order; ``None`` for regression.
        target: The name of the target. It takes no part in equality.
    """

    columns: tuple[Column, ...]
    classes: tuple[Label, ...] | None = None
    target: str = field(default="y", eq=False)

    @property
    def task(self) -> Task:
        """``"classification"`` or ``"regression"``."""
        return "regression" if self.classes is None else "classification"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each column."""
        return tuple(column.name for column in self.columns)

    @cached_property
    def column_indices(self) -> dict[str, int]:
        """The index of each column, by name."""
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def level_counts(self) -> tuple[int, ...]:
        """The number of levels of each column: 0 for a numeric one."""
        return tuple(len(column.levels or ()) for column in self.columns)

    def column(self, name: str) -> Column:
        """The column with this name."""
        return self.columns[self.column_indices[name]]
