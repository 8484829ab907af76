"""Which declarations to add to a criterion or remove from it, given the findings."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from . import names
from .criterion import CriterionUnderTest
from .reference_values import estimate_tsallis_order
from .report import Finding
from .requirements import find_declared_laws


def generate_advice(
    criterion: CriterionUnderTest, findings: Iterable[Finding], class_counts: tuple[int, ...]
) -> Iterator[str]:
    findings_by_law = {finding.law: finding for finding in findings}
    finiteness = findings_by_law.get(names.FINITE)
    concavity = findings_by_law.get(names.CONCAVE if criterion.is_impurity else names.QUASICONVEX)
    if finiteness and finiteness.broken:
        yield "Growing raises CriterionError on any table whose value is not finite."
    else:
        if concavity:
            yield from _advise_on_concavity(criterion, concavity)
        yield from _advise_on_other_declarations(criterion, findings_by_law)
    violations = [finding for finding in (finiteness, concavity) if finding and finding.broken]
    if violations and not criterion.is_regression and len(class_counts) > 1:
        yield from _advise_on_domain(criterion, violations, class_counts)


def _advise_on_concavity(criterion: CriterionUnderTest, finding: Finding) -> Iterator[str]:
    declarations = criterion.function_criterion.declarations
    if criterion.is_impurity:
        keyword = "concave=True"
        is_declared = declarations.concave
    elif criterion.input_kind == "table":
        keyword = "quasiconvex=True"
        is_declared = declarations.quasiconvex
    else:  # a ratio has no declarations other than those of its impurity
        return
    if finding.broken:
        yield f"Remove {keyword}." if is_declared else f"Do not declare {keyword}."
    elif is_declared:
        yield f"The criterion declares {keyword}, and no counterexample was found."
    elif criterion.input_kind != "targets":
        yield _format_suggestion(keyword)


def _advise_on_other_declarations(
    criterion: CriterionUnderTest, findings: Mapping[str, Finding]
) -> Iterator[str]:
    declared_laws = find_declared_laws(criterion)
    is_concave = names.CONCAVE in findings and not findings[names.CONCAVE].broken
    is_slow = criterion.needs_single_calls(criterion.score.domain.classes or 3)
    # The keyword of each law, and whether declaring it would make growing faster.
    keywords = {
        names.SAME_IN_BATCHES: ("vectorized=True", is_slow),
        names.IGNORES_ABSENT_CLASSES: ("ignores_absent_classes=True", True),
        names.LINEAR_IN_VARIANCE: ("linear_in_variance=True", is_concave),
        names.SAME_GAIN_WHEN_CENTRED: ("centred=", False),
    }
    if names.MULTIPLE_OF_TSALLIS in findings:
        order = estimate_tsallis_order(criterion)
        keywords[names.MULTIPLE_OF_TSALLIS] = (f"tsallis_order={order:.6g}", is_concave)
    for law, finding in findings.items():
        if law not in keywords or not finding.tried:
            continue
        keyword, is_useful = keywords[law]
        if finding.broken and law in declared_laws:
            yield f"Remove {keyword}."
        elif not finding.broken and law not in declared_laws and is_useful:
            yield _format_suggestion(keyword)


def _advise_on_domain(
    criterion: CriterionUnderTest, violations: list[Finding], class_counts: tuple[int, ...]
) -> Iterator[str]:
    """Suggest a fixed class count if only one works, or if the violations need more than two."""
    violation_class_count = min(np.shape(finding.counterexample)[-1] for finding in violations)
    finite_class_counts = []
    for class_count in class_counts:
        uniform_table = np.ones((1, criterion.min_table_rows, class_count), np.int64)
        if np.isfinite(criterion.evaluate_tables(uniform_table)).all():
            finite_class_counts.append(class_count)
    if len(finite_class_counts) == 1 or violation_class_count > class_counts[0]:
        suggested_count = (finite_class_counts or class_counts)[0]
        yield (
            f"The counterexample has {violation_class_count} classes. If the criterion is defined "
            f"for a fixed number, declare it, as in domain=pt.Domain(classes={suggested_count})."
        )


def _format_suggestion(keyword: str) -> str:
    return f"No counterexample to {keyword} was found. Declaring it can make growing faster."
