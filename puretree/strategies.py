"""Hypothesis strategies for testing criteria and tree code.

Examples:
    >>> from hypothesis import given, settings
    >>> @settings(database=None, max_examples=20)
    ... @given(pt.strategies.tables())
    ... def test_gain_is_not_negative(table):
    ...     assert pt.gain(pt.gini)(table) > -1e-12
    >>> test_gain_is_not_negative()
"""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from attrs import frozen
from hypothesis import strategies as st

from ._utils.arrays import Floats, Ints
from ._utils.validation import check_boolean, check_choice, check_integer
from .criteria.base import Criterion
from .data import Dataset
from .errors import Argument, InputError
from .schema import Column, Schema, Task
from .tree import Tree

Weights = Literal["none", "whole", "any"]

# Few distinct values produce ties. A failing example shrinks towards the first item of each list.
_WEIGHT_SETS: dict[str, list[tuple[float, ...]]] = {
    "none": [(1.0,)],
    "whole": [(1.0,), (1.0, 2.0, 3.0), (1.0, 1.0, 1.0, 7.0)],
    "any": [
        (1.0,),
        (1.0, 2.0, 3.0),
        (1.0, 0.5, 0.25, 2.0),
        (0.1, 0.2, 0.3, 0.7),
        (1.0, 0.01, 50.0),
    ],
}
_DISTINCT_VALUE_COUNTS = (2, 3, 5, 8, 16, 64)
_MISSING_EIGHTHS = (0, 0, 0, 1, 2, 5)
# Arithmetic progressions, as the first value and the step.
_FEATURE_PROGRESSIONS = ((0.0, 1.0), (-2.0, 0.5), (0.1, 0.1), (1000.0, -7.0))
_TARGET_PROGRESSIONS = ((0.0, 1.0), (0.1, 0.1), (1000.0, 0.25))


def distributions(*, min_classes: int = 2, max_classes: int = 5) -> st.SearchStrategy[Floats]:
    """Class probabilities that sum to 1, often with zeros, equal values or a very rare class."""
    nodes = tables(min_branches=1, max_branches=1, min_classes=min_classes, max_classes=max_classes)
    return nodes.map(lambda table: table[0] / table.sum())


def tables(
    *,
    min_branches: int = 2,
    max_branches: int = 4,
    min_classes: int = 2,
    max_classes: int = 5,
    max_count: int = 10_000,
) -> st.SearchStrategy[Ints]:
    """Integer counts ``[branch, class]``, small or skewed. No branch is empty; a class may be.

    Args:
        min_branches: The minimum number of branches.
        max_branches: The maximum number of branches.
        min_classes: The minimum number of classes.
        max_classes: The maximum number of classes.
        max_count: The maximum count in one cell.
    """
    branch_counts = _make_size_strategy("branches", min_branches, max_branches)
    class_counts = _make_size_strategy("classes", min_classes, max_classes)
    max_count = check_integer("max_count", max_count, 1)

    @st.composite
    def draw_table(draw: st.DrawFn) -> Ints:
        branch_count = draw(branch_counts)
        class_count = draw(class_counts)
        limits = (3, 12, draw(st.sampled_from([3, max_count])))
        cells = st.one_of([st.integers(0, min(limit, max_count)) for limit in limits])
        cell_count = branch_count * class_count
        counts = draw(st.lists(cells, min_size=cell_count, max_size=cell_count))
        table = np.array(counts, np.int64).reshape(branch_count, class_count)
        table[~table.any(axis=1), 0] = 1
        return table

    return draw_table()


def datasets(
    *,
    task: Task = "classification",
    min_rows: int = 1,
    max_rows: int = 30,
    max_columns: int = 3,
    min_classes: int = 2,
    max_classes: int = 4,
    max_levels: int = 5,
    numeric: bool = True,
    nominal: bool = True,
    weights: Weights = "any",
    missing: bool = True,
) -> st.SearchStrategy[Dataset]:
    """Small data sets with many ties.

    They may declare classes and levels that no row has, and may duplicate a column.

    Args:
        task: ``"classification"`` or ``"regression"``. Regression targets are at least 0.
        min_rows: The minimum number of rows.
        max_rows: The maximum number of rows.
        max_columns: The maximum number of feature columns.
        min_classes: The minimum number of declared classes.
        max_classes: The maximum number of declared classes.
        max_levels: The maximum number of levels of a nominal column.
        numeric: Whether columns may be numeric.
        nominal: Whether columns may be nominal (categorical).
        weights: The row weights that may occur: ``"none"`` (all 1), ``"whole"`` (integers) or
            ``"any"``.
        missing: Whether feature values may be missing.
    """
    check_choice("task", task, get_args(Task))
    weight_sets = _WEIGHT_SETS[check_choice("weights", weights, get_args(Weights))]
    missing = check_boolean("missing", missing)
    column_kinds = _list_column_kinds(numeric, nominal)
    min_row_counts = _make_size_strategy("rows", min_rows, max_rows)
    column_counts = st.integers(1, check_integer("max_columns", max_columns, 1))
    class_counts = _make_size_strategy("classes", min_classes, max_classes)
    max_levels = check_integer("max_levels", max_levels, 1)
    level_counts = st.integers(min(2, max_levels), max_levels)

    @st.composite
    def draw_dataset(draw: st.DrawFn) -> Dataset:
        features = [
            draw(_draw_feature(f"x{index}", column_kinds, level_counts, missing))
            for index in range(draw(column_counts))
        ]
        codes = _draw_codes(draw, len(features), draw(min_row_counts), int(max_rows))
        values = list(map(_decode_feature, features, codes.values, codes.missing))
        class_count = draw(class_counts)
        label_count = class_count if task == "classification" else draw(st.integers(2, 12))
        labels = codes.targets % label_count
        if draw(st.booleans()):
            # Three quarters of the labels follow the first column, so runs of one class occur.
            value_count = len(features[0].values)
            monotone_labels = codes.values[0] % value_count * class_count // value_count
            labels = np.where(codes.targets < 192, monotone_labels, labels)
        columns = tuple(feature.column for feature in features)
        if task == "classification":
            schema = Schema(columns, tuple(f"c{label}" for label in range(class_count)))
            targets = labels.astype(np.int64)
        else:
            schema = Schema(columns, None)
            first, step = draw(st.sampled_from(_TARGET_PROGRESSIONS))
            targets = first + step * labels
        row_weights = _select_values(draw(st.sampled_from(weight_sets)), codes.weights)
        return Dataset(schema, np.array(values).T, targets, row_weights)

    return draw_dataset()


def trees(
    criterion: Criterion | None = None,
    *,
    data: st.SearchStrategy[Dataset] | None = None,
    **options: Any,
) -> st.SearchStrategy[Tree]:
    """Trees grown on generated data sets.

    Args:
        criterion: The criterion, as for ``pt.grow``.
        data: The strategy for the training data. By default, ``datasets()``.
        **options: Options of ``pt.grow``. ``branching`` and ``missing`` vary unless given.
    """
    from .builder.options import Branching, Missing
    from .reference.builder import grow  # the same trees as pt.grow, without JIT compilation

    option_strategies = {
        "branching": st.sampled_from(get_args(Branching)),
        "missing": st.sampled_from(get_args(Missing)),
        **{name: st.just(value) for name, value in options.items()},
    }
    data = datasets() if data is None else data
    return st.builds(grow, data, st.just(criterion), **option_strategies)


@frozen
class _Feature:
    """A column, the values that it can take, and the fraction that is missing, in eighths."""

    column: Column
    values: Sequence[float]
    missing_eighths: int


@frozen
class _Codes:
    """The random bytes that select the contents of the rows."""

    targets: Ints  # [row]
    weights: Ints  # [row]
    values: Ints  # [column, row]
    missing: Ints  # [column, row]


@st.composite
def _draw_feature(
    draw: st.DrawFn,
    name: str,
    kinds: list[str],
    level_counts: st.SearchStrategy[int],
    allow_missing: bool,
) -> _Feature:
    missing_eighths = draw(st.sampled_from(_MISSING_EIGHTHS)) if allow_missing else 0
    has_missing = missing_eighths > 0
    if draw(st.sampled_from(kinds)) == "nominal":
        levels = tuple(f"v{code}" for code in range(draw(level_counts)))
        column = Column(name, levels, has_missing=has_missing)
        return _Feature(column, range(len(levels)), missing_eighths)
    first, step = draw(st.sampled_from(_FEATURE_PROGRESSIONS))
    value_count = draw(st.sampled_from(_DISTINCT_VALUE_COUNTS))
    values = [first + step * index for index in range(value_count)]
    return _Feature(Column(name, has_missing=has_missing), values, missing_eighths)


def _draw_codes(draw: st.DrawFn, column_count: int, min_rows: int, max_rows: int) -> _Codes:
    """Draw each row as one byte string, which Hypothesis can delete as a unit when shrinking."""
    byte_count = 2 + 2 * column_count
    row_bytes = st.binary(min_size=byte_count, max_size=byte_count)
    rows = draw(st.lists(row_bytes, min_size=min_rows, max_size=max_rows))
    codes = np.array([list(row) for row in rows]).T
    value_codes = codes[2::2]
    missing_codes = codes[3::2]
    if column_count > 1 and draw(st.integers(0, 5)) == 5:  # the last column duplicates the first
        value_codes[-1] = value_codes[0]
        missing_codes[-1] = missing_codes[0]
    return _Codes(targets=codes[0], weights=codes[1], values=value_codes, missing=missing_codes)


def _decode_feature(feature: _Feature, value_codes: Ints, missing_codes: Ints) -> Floats:
    is_missing = missing_codes % 8 >= 8 - feature.missing_eighths
    return np.where(is_missing, np.nan, _select_values(feature.values, value_codes))


def _select_values(choices: Sequence[float], codes: Ints) -> Floats:
    return np.array(choices, dtype=np.float64)[codes % len(choices)]


def _list_column_kinds(numeric: bool, nominal: bool) -> list[str]:
    is_allowed = {"numeric": numeric, "nominal": nominal}
    kinds = [kind for kind in is_allowed if check_boolean(kind, is_allowed[kind])]
    if not kinds:
        raise InputError(
            (Argument("numeric", False), " and ", Argument("nominal", False), " allow no column."),
            "Set at least one of them to True.",
        )
    return kinds


def _make_size_strategy(noun: str, minimum: int, maximum: int) -> st.SearchStrategy[int]:
    """Integers from the argument ``min_<noun>`` to the argument ``max_<noun>``."""
    minimum = check_integer(f"min_{noun}", minimum, 1)
    remedy = ("The lower limit is ", Argument(f"min_{noun}", minimum), ".")
    maximum = check_integer(f"max_{noun}", maximum, minimum, remedy=remedy)
    return st.integers(minimum, maximum)
