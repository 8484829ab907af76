"""Checking the laws of a criterion."""

from collections.abc import Iterable, Mapping

import numpy as np
from attrs import evolve

from .._utils.arrays import Ints
from .._utils.validation import check_integer, check_number
from ..criteria.base import Criterion
from ..criteria.registry import CATALOGUE
from ..errors import ArgumentError
from . import names
from .advice import generate_advice
from .criterion import CriterionUnderTest, select_class_counts, wrap_criterion
from .definitions import NAMES, list_applicable_laws
from .formatting import convert_to_tuples, format_arithmetic, format_criterion_error, format_number
from .law import Law
from .report import Finding, Report
from .requirements import find_required_laws
from .search import DEFAULT_CLASS_COUNTS, CounterexampleSearch

_MAX_EFFORT = 1_000
_INFORMATIONAL_EFFORT_FACTOR = 0.25


def check(
    criterion: Criterion | str,
    *,
    laws: Iterable[str] | None = None,
    classes: int | None = None,
    effort: float = 1,
    seed: int = 0,
) -> Report:
    """Search for a small counterexample to each law.

    An impurity of class probabilities is required to be finite, lowest on pure nodes and concave,
    and any criterion to satisfy its declarations. The other laws are informational.

    Args:
        criterion: A criterion, a function of class probabilities, or a built-in criterion's name.
        laws: Names from ``pt.laws.NAMES``. By default, all that apply to the criterion.
        classes: The number of classes, from 2 to 200. By default it is the number that the
            criterion declares, or else varies from 2 to 40.
        effort: Multiplies the length of the random search. Above 0 and at most 1,000.
        seed: The seed of the random search. Equal arguments give an equal report.

    Returns:
        A report that is ``ok`` unless a required law is violated.

    Examples:
        >>> report = pt.laws.check(pt.renyi(alpha=2))
        >>> report.ok, report.failures[0].law, report.failures[0].counterexample
        (False, 'concave', ((5, 1, 1), (1, 0, 0)))
    """
    under_test = wrap_criterion(criterion)
    class_counts = select_class_counts([under_test], classes, DEFAULT_CLASS_COUNTS)
    effort = check_number("effort", effort, 0, _MAX_EFFORT, exclude_minimum=True)
    seed = check_integer("seed", seed, 0)
    required_laws = find_required_laws(under_test)
    # The advice depends on concavity, so it gets the full effort even where it is not required.
    full_effort_laws = required_laws | {names.CONCAVE, names.QUASICONVEX}

    findings = []
    with np.errstate(all="ignore"):
        for law in _select_laws(under_test, laws):
            is_informational = laws is None and law.name not in full_effort_laws
            law_effort = effort * _INFORMATIONAL_EFFORT_FACTOR if is_informational else effort
            search = CounterexampleSearch(under_test, law, class_counts, law_effort, seed)
            result = search.find_counterexample()
            finding = Finding(law.name, law.name in required_laws, result.case_count)
            if result.counterexample is not None:
                finding = _attach_counterexample(finding, under_test, law, result.counterexample)
            findings.append(finding)
    findings = _require_finiteness_if_unevaluated(findings)
    advice = generate_advice(under_test, findings, class_counts)
    return Report(under_test.name, _describe_kind(under_test), tuple(findings), tuple(advice))


def assert_laws(criterion: Criterion | str, *laws: str, classes: int | None = None) -> None:
    """Assert in a test that no counterexample is found to the required laws or to ``laws``.

    Args:
        criterion: A criterion, a function of class probabilities, or a built-in criterion's name.
        *laws: Further laws to require, from ``pt.laws.NAMES``.
        classes: The number of classes, as for ``pt.laws.check``.

    Raises:
        AssertionError: If a law is violated. The message shows the counterexample.

    Examples:
        >>> pt.laws.assert_laws(pt.hellinger, "skew invariant")
    """
    __tracebackhide__ = True
    checked_laws = {names.FINITE, *find_required_laws(wrap_criterion(criterion)), *laws}
    report = check(criterion, laws=checked_laws, classes=classes)
    findings = tuple(
        evolve(finding, required=True) if finding.law in laws else finding for finding in report
    )
    report = evolve(report, findings=findings)
    if not report.ok:
        raise AssertionError(str(report))


def table(criteria: Criterion | Iterable[Criterion] | Mapping[str, Criterion] | None = None) -> str:
    """Check several criteria, and tabulate the results in Markdown.

    Args:
        criteria: One criterion, several, or a mapping from row names to criteria. By default, all
            built-in criteria.

    Returns:
        A row for each criterion and a column for each law. A cell has the total count of the
        counterexample, ``+`` if none was found, ``?`` if the law could not be evaluated, and
        nothing if it does not apply.
    """
    if criteria is None:
        criteria = {entry.usage: entry.example for entry in CATALOGUE.values()}
    if isinstance(criteria, Mapping):
        reports = [evolve(check(criterion), name=name) for name, criterion in criteria.items()]
    elif isinstance(criteria, str) or not isinstance(criteria, Iterable):
        reports = [check(criteria)]
    else:
        reports = [check(criterion) for criterion in criteria]
    rows = [["criterion", *NAMES], ["---"] * (1 + len(NAMES))]
    for report in reports:
        cells = {finding.law: _format_cell(finding) for finding in report}
        escaped_name = " ".join(report.name.replace("|", r"\|").replace("`", "'").split())
        rows.append([f"`{escaped_name}`", *(cells.get(law, "") for law in NAMES)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _format_cell(finding: Finding) -> str:
    if finding.broken:
        return str(finding.rows)
    return "+" if finding.tried else "?"


def _describe_kind(criterion: CriterionUnderTest) -> str:
    if not criterion.is_impurity:
        return "split score"
    if criterion.input_kind == "shares":
        return "impurity of class probabilities"
    return f"impurity of {criterion.input_kind}"


def _select_laws(criterion: CriterionUnderTest, requested: Iterable[str] | None) -> list[Law]:
    laws = list_applicable_laws(criterion)
    if requested is None:
        return laws
    requested = [requested] if isinstance(requested, str) else list(requested)
    applicable_names = [law.name for law in laws]
    unknown_names = [name for name in requested if name not in applicable_names]
    if unknown_names or not requested:
        raise ArgumentError(
            "laws",
            unknown_names,
            f"one or more laws that apply to {criterion.name}",
            f"Choose from {applicable_names}.",
        )
    return [law for law in laws if law.name in requested]


def _attach_counterexample(
    finding: Finding, criterion: CriterionUnderTest, law: Law, case: Ints
) -> Finding:
    batches = law.make_tables(case[None])
    tables = [batch[0] for batch in batches]
    reference_values = law.compute_values(criterion, batches)[len(tables) :, 0]
    message = law.message.format(
        error=format_criterion_error(criterion, tables[0]),
        reference_values=", ".join(map(format_number, reference_values)),
    )
    targets = criterion.make_targets(case.shape[-1])
    return evolve(
        finding,
        counterexample=convert_to_tuples(_stack_tables(tables)),
        rows=min(int(table.sum()) for table in tables),
        message=message,
        arithmetic=format_arithmetic(criterion, tables),
        targets=tuple(targets.tolist()) if criterion.is_regression else None,
    )


def _stack_tables(tables: list[Ints]) -> Ints:
    """One array on which the criterion returns the compared values."""
    row_count = max(map(len, tables))
    if row_count == 1:
        return np.concatenate(tables)
    if len(tables) == 1:
        return tables[0]
    # An empty branch changes no score, and makes the shapes equal.
    return np.array([np.pad(table, [(0, row_count - len(table)), (0, 0)]) for table in tables])


def _require_finiteness_if_unevaluated(findings: list[Finding]) -> list[Finding]:
    """Fail a criterion whose values are undefined so often that some law was never evaluated."""
    if all(finding.tried for finding in findings):
        return findings
    return [
        evolve(finding, required=True)
        if finding.law == names.FINITE and finding.broken
        else finding
        for finding in findings
    ]
