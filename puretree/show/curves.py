"""Plots of criteria: an impurity against class probability, and a score against the split."""

import math
import textwrap
from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from .._utils.arrays import Floats
from .._utils.extras import import_optional
from .._utils.numerics import compute_midpoint
from ..builder.hooks import Candidates
from ..builder.options import validate_options
from ..criteria.base import Criterion, Impurity, Score
from ..criteria.decorators import convert_to_impurity
from ..criteria.impurities import entropy, gini, misclassification
from ..criteria.statistics import MOMENTS, ClassCounts
from ..data import Dataset, check_dataset, select_column
from ..errors import Argument, ArgumentError, InputError
from ..preprocessing.labels import format_value_list
from ..schema import Column
from ..splits import Split, count_branches
from .conditions import make_split_conditions
from .figures import FilePath, get_text_properties, prepare_axes, save_figure
from .formatting import format_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURE_OPTIONS = {"figsize": (6.4, 4.0), "layout": "constrained"}
_LINE_STYLES = ("-", "--", "-.", ":")
_NODE_WEIGHT = 200
_MAX_BARS = 15
_MAX_MARKERS = 100
_MAX_SPLIT_LENGTH = 50  # characters


def impurity_curves(
    impurities: Criterion | Iterable[Criterion] = (entropy, gini, misclassification),
    path: FilePath | None = None,
    *,
    scaled: bool = False,
    ax: Any = None,
    font: str | None = None,
) -> "Figure":
    """Plot impurities against the probability of one of two classes, in a node of weight 200.

    Args:
        impurities: One impurity or several.
        path: A file to save the figure to, ending in .svg, .png or .pdf.
        scaled: Whether to divide each impurity by its value at probability 0.5.
        ax: The axes to plot on, by default those of a new figure.
        font: The name of a font that Matplotlib has found.

    Examples:
        >>> figure = pt.show.impurity_curves([pt.gini, pt.tsallis(q=3)], "curves.svg", scaled=True)
    """
    criteria = impurities if isinstance(impurities, Iterable) else [impurities]
    converted = list(map(convert_to_impurity, criteria))
    curves = [_compute_impurity_curve(impurity, scaled) for impurity in converted]
    names = [format_label(impurity.name) for impurity in converted]
    text_properties = get_text_properties(font, names)
    axes = prepare_axes(path, ax, **_FIGURE_OPTIONS)
    probabilities = np.linspace(0, 1, _NODE_WEIGHT + 1)
    lines = []
    for curve, line_style in zip(curves, cycle(_LINE_STYLES)):
        lines += axes.plot(probabilities, curve, line_style)
    for text in axes.legend(lines, names, frameon=False).get_texts():
        text.set(**text_properties)
    axes.set(xlim=(0, 1), xlabel="probability of the first class")
    axes.set(ylabel="impurity / impurity at 0.5" if scaled else "impurity")
    return save_figure(axes, path)


def score_curve(
    data: Dataset,
    column: str,
    criterion: Criterion | None = None,
    path: FilePath | None = None,
    *,
    ax: Any = None,
    font: str | None = None,
    **options: Any,
) -> "Figure":
    """Plot the score of each threshold of a numeric column, or a nominal column's 15 best splits.

    Args:
        data: The rows of the node to split.
        column: The name of the column.
        criterion: An impurity or a score, with the default of ``pt.grow``.
        path: A file to save the figure to, ending in .svg, .png or .pdf.
        ax: The axes to plot on, by default those of a new figure.
        font: The name of a font that Matplotlib has found.
        **options: Options of ``pt.grow``.

    Raises:
        InputError: If the column has no legal split.

    Examples:
        >>> figure = pt.show.score_curve(pt.datasets.pets(), "food", pt.entropy, "food.svg")
    """
    from ..builder.ranking import rank_candidates  # imports Numba

    schema = check_dataset(data).schema
    if column not in schema.names:
        raise ArgumentError(
            "column",
            column,
            "a column of the data",
            f"Use one of {format_value_list(schema.names)}.",
        )
    feature = schema.column(column)
    feature_data = select_column(data, column)
    validated_options = validate_options(feature_data, criterion, **options)
    candidates = rank_candidates(feature_data, validated_options)
    if not candidates:
        raise InputError((Argument("column", column), " has no legal split to plot."))

    column_label = format_label(column)
    score_label = format_label(validated_options.score.name)
    title = f"Best: {_format_split(candidates[0].split, feature)}"
    levels = map(str, feature.levels or ())
    text_properties = get_text_properties(font, [column_label, score_label, title, *levels])
    axes = prepare_axes(path, ax, **_FIGURE_OPTIONS)
    if feature.nominal:
        best_candidates = candidates[:_MAX_BARS]
        y_positions = range(0, -len(best_candidates), -1)
        axes.barh(y_positions, [candidate.score for candidate in best_candidates])
        labels = [_format_split(candidate.split, feature) for candidate in best_candidates]
        axes.set_yticks(y_positions, labels, **text_properties)
        axes.set_xlabel(score_label, **text_properties)
    else:
        thresholds, scores = _score_thresholds(feature_data, validated_options.score, options)
        _plot_threshold_scores(axes, thresholds, scores, feature)
        axes.set_xlabel(column_label, **text_properties)
        axes.set_ylabel(score_label, **text_properties)
        axes.set_title(title, **text_properties)
    return save_figure(axes, path)


def _compute_impurity_curve(impurity: Impurity, scaled: bool) -> list[float]:
    """The impurity for each integer weight of the first class. As targets, classes are 0 and 1."""
    statistics = MOMENTS if impurity.of == "moments" else ClassCounts(2)
    values = []
    for first_weight in range(_NODE_WEIGHT + 1):
        weights = np.array([first_weight, _NODE_WEIGHT - first_weight], dtype=float)
        targets = np.flatnonzero(weights)
        values.append(impurity.evaluate_rows(targets, weights[targets], statistics))
    divisor = abs(values[_NODE_WEIGHT // 2]) if scaled else 1.0
    if divisor == 0:
        raise InputError(
            f"{impurity.name} is 0 at probability 0.5, so it cannot be scaled.",
            ("Pass ", Argument("scaled", False), "."),
        )
    return [value / divisor for value in values]


def _score_thresholds(data: Dataset, score: Score, options: dict[str, Any]) -> Floats:
    """Two rows: the sorted finite thresholds, and their best scores over missing branches."""
    from ..builder.grow import grow  # imports Numba

    best_scores: dict[float, float] = {}

    # The hook receives arrays, which is much faster than the objects of pt.candidates.
    def record_scores(batch: Candidates) -> Floats:
        thresholds = map(compute_midpoint, batch.lower.tolist(), batch.upper.tolist())
        for threshold, value in zip(thresholds, batch.score.tolist(), strict=True):
            if math.isfinite(threshold):
                best_scores[threshold] = max(value, best_scores.get(threshold, value))
        return batch.score

    stump_options: dict[str, Any] = options | {"max_depth": 1}
    grow(data, score, **stump_options, propose=record_scores)
    return np.reshape(sorted(best_scores.items()), (-1, 2)).T


def _plot_threshold_scores(axes: Any, thresholds: Floats, scores: Floats, column: Column) -> None:
    x_values = (thresholds * 1000).astype("datetime64[ms]") if column.time else thresholds
    (line,) = axes.plot(x_values, scores, marker="." if len(thresholds) <= _MAX_MARKERS else "")
    if len(thresholds):
        axes.plot(x_values[scores.argmax()], scores.max(), "o", color=line.get_color())
    if column.time:
        dates = import_optional("matplotlib.dates")
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))


def _format_split(split: Split, column: Column) -> str:
    """A short text for a split. For a binary one, the branch that does not take missing values."""
    name = format_label(column.name)
    if count_branches(split) > 2:
        return f"{name}: a branch for each level"
    branch = 1 if split.missing == 0 else 0
    condition = make_split_conditions(split, column, weights=(1, 1))[branch]
    text = condition.format_alternatives(name)[0]
    return textwrap.shorten(text, _MAX_SPLIT_LENGTH, placeholder=" ...")
