"""A counterexample as text: its counts, and the arithmetic that gives its values."""

from typing import Any

import numpy as np

from .._utils.arrays import Ints
from ..criteria.base import Gain, Ratio
from ..errors import CriterionError
from ..information import split_information
from .criterion import CriterionUnderTest


def format_arithmetic(criterion: CriterionUnderTest, tables: list[Ints]) -> str:
    """One grid for all nodes (tables of one row), or one grid for each split."""
    if len(tables[0]) == 1:
        labels = [f"node {index + 1}" for index in range(len(tables))]
        return _format_grid(criterion, labels, np.concatenate(tables))
    return "\n\n".join(_format_split(criterion, table) for table in tables)


def format_number(value: float) -> str:
    return f"{value + 0.0:.10g}"  # adding 0.0 turns -0.0 into 0.0


def format_criterion_error(criterion: CriterionUnderTest, table: Ints) -> str:
    """The message of the error that growing would raise on ``table``."""
    cases = [table] if criterion.input_kind == "table" else [*table, table.sum(axis=0)]
    try:
        for case in cases:
            criterion.evaluate_single(case)
    except CriterionError as error:
        return str(error)
    return "The value is not a finite number."


def convert_to_tuples(counts: Any) -> Any:
    """An array of counts as nested tuples of Python integers."""
    return tuple(map(convert_to_tuples, counts)) if np.ndim(counts) else int(counts)


def _format_split(criterion: CriterionUnderTest, table: Ints) -> str:
    score = format_number(criterion.evaluate_tables(table[None])[0])
    labels = [f"branch {index + 1}" for index in range(len(table))]
    if not isinstance(criterion.score, Gain):
        return f"{_format_grid(criterion, labels, table)}\n{criterion.name} = {score}"
    nodes = np.vstack([table, table.sum(axis=0)])
    grid = _format_grid(criterion, [*labels, "all"], nodes)
    *children, parent = map(format_number, criterion.evaluate_tables(nodes[:, None]))
    terms = (
        f"{size}/{table.sum()} * {impurity}"
        for size, impurity in zip(table.sum(axis=1), children, strict=True)
    )
    gain = f"{parent} - ({' + '.join(terms)})"
    if isinstance(criterion.score, Ratio):
        denominator = format_number(float(split_information(table)))
        return f"{grid}\nratio = ({gain}) / {denominator} = {score}"
    return f"{grid}\ngain = {gain} = {score}"


def _format_grid(criterion: CriterionUnderTest, row_labels: list[str], counts: Ints) -> str:
    heading = "y={:g}" if criterion.is_regression else "class {}"
    targets = criterion.make_targets(counts.shape[1])
    columns = [["", *row_labels]]
    for target, column in zip(targets, counts.T, strict=True):
        columns.append([heading.format(target), *map(str, column)])
    columns.append(["rows", *map(str, counts.sum(axis=1))])
    if criterion.input_kind != "table":
        impurities = criterion.evaluate_tables(counts[:, None])
        columns.append(["impurity", *map(format_number, impurities)])
    widths = [max(map(len, column)) for column in columns]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True))
