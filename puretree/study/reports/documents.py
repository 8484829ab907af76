"""A study's tables and summary as one document."""

import textwrap

from ..results import Results
from ..statistics.analysis import Analysis
from .summary import describe_results, format_summary
from .table_formats import (
    escape_latex,
    escape_markdown,
    format_latex_table,
    format_markdown_table,
    format_text_table,
)
from .tables import build_means_table, build_overview_table

_LINE_WIDTH = 100


def format_text_report(study: Results, analysis: Analysis) -> str:
    sections = [
        f"{_format_title(study, analysis)} * marks the best of each row.",
        format_text_table(build_means_table(study, analysis)),
    ]
    if analysis.datasets:
        sections.append(_format_overview_title(analysis))
        sections.append(format_text_table(build_overview_table(study, analysis)))
    paragraphs = describe_results(study, analysis, study.metrics)
    sections.append("\n".join(textwrap.fill(paragraph, _LINE_WIDTH) for paragraph in paragraphs))
    return "\n\n".join(sections)


def format_markdown_report(study: Results, analysis: Analysis) -> str:
    title = escape_markdown(_format_title(study, analysis))
    table = format_markdown_table(build_means_table(study, analysis))
    paragraphs = map(escape_markdown, describe_results(study, analysis, [analysis.metric]))
    return "\n\n".join([title, table, *paragraphs]) + "\n"


def format_latex_report(study: Results, analysis: Analysis) -> str:
    caption = escape_latex(f"{_format_title(study, analysis)} {format_summary(study, analysis)}")
    has_ranks = bool(analysis.mean_ranks)
    table = format_latex_table(build_means_table(study, analysis), has_footer=has_ranks)
    return f"\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n{table}\n\\end{{table}}\n"


def _format_title(study: Results, analysis: Analysis) -> str:
    statistic = "Median" if analysis.metric == "seconds" else "Mean"
    direction = "" if analysis.higher_is_better else "; lower is better"
    return f"{statistic} {analysis.metric} over {study.settings}{direction}."


def _format_overview_title(analysis: Analysis) -> str:
    dataset_count = len(analysis.datasets)
    scope = f" over the {dataset_count} data sets" if dataset_count > 1 else ""
    return f"Means{scope}, not tested. The rows tied and gainless are percentages of the splits."
