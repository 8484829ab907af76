"""The contents of a study's tables."""

import math

from ..results import Results
from ..statistics.analysis import Analysis, find_complete_block
from .table_formats import Highlighted, Table

_TREE_METRIC_FORMATS = {
    "leaves": ".1f",
    "depth": ".1f",
    "tied": ".1%",
    "gainless": ".1%",
    "seconds": ".4f",
}
_DEFAULT_FORMAT = "#.4g"


def build_means_table(study: Results, analysis: Analysis) -> Table:
    """The analysed metric by data set and criterion, and then the mean ranks if there are any."""
    failures = {(cell.dataset, cell.criterion) for cell in study.failures}
    table = [["", *study.criteria]]
    for dataset, means in study.means(analysis.metric).items():
        values = {name: mean for name, mean in means.items() if mean is not None}
        cells = {name: "failed" if (dataset, name) in failures else "-" for name in means}
        format_spec = _choose_format(list(values.values()))
        cells |= _format_values(values, format_spec, analysis.higher_is_better)
        table.append([dataset, *cells.values()])
    if analysis.mean_ranks:
        ranks = dict(zip(analysis.criteria, analysis.mean_ranks, strict=True))
        cells = _format_values(ranks, ".2f", higher_is_better=False)
        table.append(["mean rank", *(cells.get(name, "-") for name in study.criteria)])
    return table


def build_overview_table(study: Results, analysis: Analysis) -> Table:
    """The mean of each other metric that has a value wherever the analysed one does."""
    selection = study.select(criteria=analysis.criteria, datasets=analysis.datasets)
    table = [["", *analysis.criteria]]
    for metric in selection.metrics:
        block = find_complete_block(selection, metric)
        is_complete = block.criteria == analysis.criteria and block.datasets == analysis.datasets
        if metric != analysis.metric and is_complete:
            format_spec = _TREE_METRIC_FORMATS.get(metric, _DEFAULT_FORMAT)
            means = block.means.mean(axis=0) + 0.0  # which turns -0.0 into 0.0
            table.append([metric, *(format(mean, format_spec) for mean in means)])
    return table


def _choose_format(values: list[float]) -> str:
    """A format with four significant digits for the largest finite value."""
    largest = max(filter(math.isfinite, map(abs, values)), default=0.0) or 1.0
    if not 1e-4 < largest < 1e9:
        return ".3e"
    if largest == 1:  # a perfect score gets the format of the scores below it
        return ".4f"
    decimal_count = max(0, 3 - math.floor(math.log10(largest)))
    return f".{decimal_count}f"


def _format_values(
    values: dict[str, float], format_spec: str, higher_is_better: bool
) -> dict[str, str]:
    """The formatted value of each criterion. If there are several, the best are highlighted."""
    find_best = max if higher_is_better else min
    best_value = find_best(values.values(), default=0.0)
    cells = {}
    for name, value in values.items():
        text = format(value, format_spec)
        is_best = len(values) > 1 and math.isclose(value, best_value, rel_tol=1e-12)
        cells[name] = Highlighted(text) if is_best else text
    return cells
