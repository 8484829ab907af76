"""``Dataset``: encoded, immutable training data."""

import math
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
from attrs import cmp_using, evolve, field, fields_dict, frozen
from numpy.typing import ArrayLike

from ._utils.arrays import Array, Floats, Ints
from ._utils.numerics import MIN_WEIGHT, are_integers
from ._utils.validation import check_instance
from .data_validation import WeightKind, check_row_count, check_total_weight, validate_fields
from .errors import Argument, ArgumentError, InputError
from .schema import Schema
from .splits import ALL_BRANCHES, Split, assign_branches, count_branches

_ARRAY_EQUALITY = cmp_using(eq=partial(np.array_equal, equal_nan=True))
_OPTIONAL_ARRAY_EQUALITY = cmp_using(eq=np.array_equal, require_same_type=False)


@frozen(repr=False)
class Dataset:
    """The encoded rows of a table, as returned by ``pt.dataset`` and ``pt.read``.

    The constructor validates every field, and copies each array that could still be written to.

    Attributes:
        schema: The columns, their levels, and the classes.
        values: A float64 array indexed as ``[row, column]``. An element is the number itself, the
            index of a level, or NaN if the value is missing.
        targets: For each row, an int64 index into ``schema.classes``, or a float64 for regression.
        weights: For each row, a positive float64.
        groups: For each row, an int64 code; rows with the same code stay in one fold. It is
            ``None`` if the rows are independent.
        weight_kind: ``"frequency"``, ``"importance"`` or ``None``, as in ``pt.dataset``.
    """

    schema: Schema
    values: Floats = field(eq=_ARRAY_EQUALITY, hash=False)
    targets: Array = field(eq=_ARRAY_EQUALITY, hash=False)
    weights: Floats = field(eq=_ARRAY_EQUALITY, hash=False)
    groups: Ints | None = field(default=None, eq=_OPTIONAL_ARRAY_EQUALITY, hash=False)
    weight_kind: WeightKind | None = None

    def __attrs_post_init__(self) -> None:
        fields = validate_fields(
            self.schema, self.values, self.targets, self.weights, self.groups, self.weight_kind
        )
        _set_fields(self, fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, _get_fields(self)

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        return f"<Dataset: {self.describe()}>"

    @property
    def classes(self) -> tuple[Any, ...] | None:
        """The class labels in order, or ``None`` for regression."""
        return self.schema.classes

    @property
    def weight(self) -> float:
        """The total weight. It is rounded once, so it does not depend on the order of the rows."""
        if are_integers(self.weights):
            return float(self.weights.sum())
        return math.fsum(self.weights.data)

    def describe(self) -> str:
        """A one-line summary of the rows, the column types and the task."""
        nominal_count = sum(column.nominal for column in self.schema.columns)
        numeric_count = len(self.schema.columns) - nominal_count
        classes = self.classes
        task = "regression" if classes is None else f"classification, {len(classes)} classes"
        return (
            f"{len(self):,} rows, {numeric_count} numeric and {nominal_count} nominal columns; "
            f"target {self.schema.target!r} ({task})"
        )

    def column(self, name: str) -> Floats:
        """The encoded values of the column ``name``."""
        return self.values[:, self.schema.column_indices[name]]

    def take(self, rows: ArrayLike | slice) -> "Dataset":
        """The ``rows`` selected by indices, a boolean mask or a slice, with the same schema.

        Examples:
            >>> pt.dataset([[5], [6], [7]], [0, 1, 1]).take([2, 0]).column("x0")
            array([7., 5.])
        """
        if isinstance(rows, slice):
            return select_rows(self, rows, self.weights[rows])
        selector = np.asarray(rows)
        if selector.ndim != 1:
            requirement = "a slice, or a 1-D array of indices or booleans"
            raise ArgumentError("rows", rows, requirement, "Write one row as [index].")
        weights = self.weights[selector]
        if selector.dtype.kind != "b":  # repeated indices can exceed the limits
            check_row_count(len(weights))
            check_total_weight(weights)
        return select_rows(self, selector, weights)

    def assign_branches(self, split: Split) -> Ints:
        """The index of each row's branch of ``split``; negative if the row goes to all of them."""
        return assign_branches(split, self.schema.column(split.column), self.column(split.column))

    def divide(self, split: Split) -> tuple["Dataset", ...]:
        """Partition the rows into one ``Dataset`` for each branch of ``split``.

        A row that the split assigns to no single branch becomes a fractional instance: it goes to
        every branch, with its weight multiplied by that branch's fraction of the assigned weight.
        """
        branches = self.assign_branches(split)
        branch_count = count_branches(split)
        is_fractional = branches == ALL_BRANCHES
        assigned_weight = math.fsum(self.weights[~is_fractional].tolist())

        def select_branch(branch: int) -> Dataset:
            is_assigned = branches == branch
            if assigned_weight:
                fraction = math.fsum(self.weights[is_assigned].tolist()) / assigned_weight
                rows = is_assigned | is_fractional if is_assigned.any() else is_assigned
            else:
                fraction = 1 / branch_count
                rows = is_fractional
            weights = np.maximum(self.weights * np.where(is_fractional, fraction, 1), MIN_WEIGHT)
            return select_rows(self, rows, weights[rows])

        return tuple(map(select_branch, range(branch_count)))


_FIELD_NAMES = tuple(fields_dict(Dataset))
_get_fields = attrgetter(*_FIELD_NAMES)


def check_dataset(data: object) -> Dataset:
    """Require a ``Dataset`` with at least one row."""
    data = check_instance("data", data, Dataset, "Make one with pt.dataset(X, y) or pt.read(path).")
    if not len(data):
        raise InputError((Argument("data"), " has no rows."), "Pass a Dataset with at least one.")
    return data


def assemble_dataset(
    schema: Schema,
    values: Floats,
    targets: Array,
    weights: Floats,
    groups: Ints | None,
    weight_kind: WeightKind | None,
) -> Dataset:
    """Construct a ``Dataset`` without validation or copying.

    The caller guarantees that the fields are valid, and that no other code can write to the arrays.
    """
    data = object.__new__(Dataset)
    _set_fields(data, (schema, values, targets, weights, groups, weight_kind))
    return data


def select_column(data: Dataset, name: str) -> Dataset:
    """All rows of ``data``, with only the column ``name``."""
    schema = evolve(data.schema, columns=(data.schema.column(name),))
    return evolve(data, schema=schema, values=data.column(name)[:, None])


def select_rows(data: Dataset, rows: Array | slice, weights: Floats) -> Dataset:
    """The ``rows`` of ``data`` with new ``weights``, which are neither validated nor copied."""
    groups = None if data.groups is None else data.groups[rows]
    return assemble_dataset(
        data.schema, data.values[rows], data.targets[rows], weights, groups, data.weight_kind
    )


def _set_fields(data: Dataset, fields: tuple[Any, ...]) -> None:
    """Set every field, in declaration order, and make the arrays read-only."""
    for name, value in zip(_FIELD_NAMES, fields, strict=True):
        if type(value) is np.ndarray:
            value.setflags(write=False)
        object.__setattr__(data, name, value)
