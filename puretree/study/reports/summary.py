"""The results of a study as sentences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...show.formatting import format_number
from ..results import Results
from ..statistics.analysis import Analysis


def format_summary(study: Results, analysis: Analysis) -> str:
    return "\n".join(describe_results(study, analysis, [analysis.metric]))


def describe_results(
    study: Results, analysis: Analysis, displayed_metrics: Sequence[str]
) -> Iterator[str]:
    """The conclusion of the tests, and then a paragraph for each caveat."""
    yield _describe_tests(analysis)
    if study.settings.selects_by_ratio:
        yield (
            "C4.5 divides each criterion's gain by the split information, so an impurity stands "
            "for its ratio: entropy for gain_ratio, and gini for ratio(gini)."
        )
    for metric in displayed_metrics:
        yield from _describe_positive_classes(study, metric)
    yield from _describe_undefined_folds(study, analysis.metric)
    yield from describe_failures(
        (cell.criterion, cell.dataset, str(cell.error)) for cell in study.failures
    )
    yield from _describe_exclusions(study, analysis)


def describe_failures(failures: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    """A line for each criterion with its first error, given each (criterion, data set, message)."""
    datasets_by_criterion = defaultdict(list)
    first_messages: dict[str, str] = {}
    for criterion, dataset, message in failures:
        datasets_by_criterion[criterion].append(dataset)
        first_messages.setdefault(criterion, message)
    for criterion, datasets in datasets_by_criterion.items():
        location = f"On {datasets[0]}: " if len(datasets) > 1 else ""
        detail = location + first_messages[criterion]
        yield f"{criterion} failed on {_join_items(datasets)}. {detail}"


def _describe_tests(analysis: Analysis) -> str:
    if not analysis.pairs:
        return (
            f"No significance test was run: it requires values of {analysis.metric} for two "
            "criteria on the same data set."
        )
    dataset_count = len(analysis.datasets)
    scope = f"On {dataset_count} data sets"
    if dataset_count == 1:
        scope = f"On the data set {analysis.datasets[0]}"
    if any(pair.shown for pair in analysis.pairs):
        return f"{scope}, {_describe_significant_pairs(analysis)}"
    conclusion = f"{scope}, {_describe_no_significant_pair(analysis)}"
    # The lowest p-value of Wilcoxon's test on n data sets is 2 / 2**n.
    required_count = math.floor(math.log2(2 * len(analysis.pairs) / analysis.alpha)) + 1
    if 1 < dataset_count < required_count:
        conclusion += (
            f" A significant pairwise difference requires at least {required_count} data sets."
        )
    return conclusion


def _describe_significant_pairs(analysis: Analysis) -> str:
    worse_by_better = defaultdict(list)
    for pair in analysis.pairs:
        if pair.shown:
            worse_by_better[pair.ahead].append(f"{pair.behind} ({_format_p_value(pair.adjusted)})")
    clauses = [
        f"{better} has significantly better {analysis.metric} than {_join_items(worse)}"
        for better, worse in worse_by_better.items()
    ]
    if not all(pair.shown for pair in analysis.pairs):
        clauses.append("no other difference is significant")
    tests = _get_pairwise_test_name(analysis)
    if analysis.friedman is not None:
        tests = f"Friedman {_format_p_value(analysis.friedman.p)}, then {tests}"
    return f"{'; '.join(clauses)} ({tests}, alpha = {analysis.alpha:g})."


def _describe_no_significant_pair(analysis: Analysis) -> str:
    lowest_p_value = _format_p_value(min(pair.adjusted for pair in analysis.pairs))
    qualifier = "lowest " if len(analysis.pairs) > 1 else ""
    test_result = f"{_get_pairwise_test_name(analysis)}, {qualifier}{lowest_p_value}"
    if analysis.friedman is not None:
        friedman_result = f"Friedman {_format_p_value(analysis.friedman.p)}"
        if analysis.friedman.p < analysis.alpha:
            return (
                f"the criteria differ significantly in {analysis.metric} ({friedman_result}), "
                f"but no pairwise difference is significant ({test_result})."
            )
        test_result = friedman_result
    return (
        f"the difference in {analysis.metric} is not significant "
        f"({test_result}, alpha = {analysis.alpha:g})."
    )


def _get_pairwise_test_name(analysis: Analysis) -> str:
    name = "Wilcoxon" if len(analysis.datasets) > 1 else "corrected t-test"
    return f"{name} with Holm's correction" if len(analysis.pairs) > 1 else name


def _describe_positive_classes(study: Results, metric: str) -> Iterator[str]:
    scored = {cell.dataset for cell in study.cells if cell.compute_mean(metric) is not None}
    datasets_by_label = defaultdict(list)
    for positive_class in study.positive_classes:
        if positive_class.metric == metric and positive_class.dataset in scored:
            datasets_by_label[repr(positive_class.label)].append(positive_class.dataset)
    clauses = [f"{label} on {_join_items(names)}" for label, names in datasets_by_label.items()]
    if clauses:
        yield f"The positive class of {metric} is {'; '.join(clauses)}."


def _describe_undefined_folds(study: Results, metric: str) -> Iterator[str]:
    clauses_by_dataset = {}
    for cell in study.cells:
        scores = cell.get_scores(metric)
        count = scores.count(None)
        if 0 < count < len(scores):
            clauses_by_dataset[cell.dataset] = f"{count} of {len(scores)} on {cell.dataset}"
    if clauses_by_dataset:
        clauses = list(clauses_by_dataset.values())
        yield f"Folds where {metric} is undefined are excluded: {_join_items(clauses)}."


def _describe_exclusions(study: Results, analysis: Analysis) -> Iterator[str]:
    names = [name for name in study.criteria if name not in analysis.criteria]
    names += [name for name in study.datasets if name not in analysis.datasets]
    if names and analysis.pairs:
        reason = f"missing values of {analysis.metric}"
        yield f"Excluded from the tests because of {reason}: {_join_items(names)}."


def _format_p_value(p_value: float) -> str:
    return "p < 0.0001" if p_value < 1e-4 else f"p = {format_number(p_value, 2)}"


def _join_items(items: Sequence[str]) -> str:
    """``a``, ``a and b``, ``a, b and c``."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
