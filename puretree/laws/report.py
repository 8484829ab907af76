"""The results of ``pt.laws.check``, for a program, a terminal or a notebook."""

from collections.abc import Iterator
from html import escape
from textwrap import fill, indent
from typing import Any

from attrs import evolve, frozen

from ..errors import InputError

_LINE_WIDTH = 100
_LEGEND = "Laws marked * are required; the others are informational."


@frozen
class Finding:
    """The result of the counterexample search for one law.

    Attributes:
        law: The name of the law.
        required: Whether a violation is a failure.
        tried: The number of tables on which the law was evaluated.
        counterexample: ``None``, or counts in nested tuples: a split ``[branch][class]``, the
            compared nodes ``[node][class]``, or the compared splits ``[split][branch][class]``.
        rows: The total count of the smallest node or split in the counterexample.
        message: A description of the violation.
        arithmetic: The counterexample as text, with the computation of its values.
        targets: For regression, the target value that each column counts.
    """

    law: str
    required: bool
    tried: int
    counterexample: Any = None
    rows: int = 0
    message: str = ""
    arithmetic: str = ""
    targets: tuple[float, ...] | None = None

    @property
    def broken(self) -> bool:
        """Whether a counterexample was found."""
        return self.counterexample is not None

    @property
    def verdict(self) -> str:
        """The result in a few words."""
        if self.broken:
            return "FAILS" if self.required else "does not hold"
        if not self.tried:
            return "could not be evaluated"
        return f"no counterexample in {self.tried:,} tables"

    def __str__(self) -> str:
        heading = fill(f"{self.law}: {self.verdict}. {self.message}", _LINE_WIDTH)
        return f"{heading}\n\n{indent(self.arithmetic, '    ')}" if self.arithmetic else heading


@frozen(repr=False)
class Report:
    """The findings of ``pt.laws.check``. ``report["concave"]`` is the finding for one law.

    Attributes:
        name: The name of the criterion.
        kind: Whether it is a score or an impurity, and of which input.
        findings: One finding for each law that was checked. Iterating the report yields them.
        advice: Which declarations to add or remove.
    """

    name: str
    kind: str
    findings: tuple[Finding, ...]
    advice: tuple[str, ...]

    @property
    def failures(self) -> tuple[Finding, ...]:
        """The violations of required laws."""
        return tuple(finding for finding in self if finding.broken and finding.required)

    @property
    def observations(self) -> tuple[Finding, ...]:
        """The violations of the other laws, which are informational."""
        return tuple(finding for finding in self if finding.broken and not finding.required)

    @property
    def ok(self) -> bool:
        """Whether there are no failures. This is also the truth value of the report."""
        return not self.failures

    @property
    def summary(self) -> str:
        """The verdicts and the advice, without the counterexamples."""
        width = max(len(finding.law) for finding in self)
        verdicts = "\n".join(
            f"  {'*' if finding.required else ' '} {finding.law:{width}}  {finding.verdict}"
            for finding in self
        )
        advice = "\n".join(fill(line, _LINE_WIDTH) for line in (_LEGEND, *self.advice))
        return "\n\n".join([self._format_headline(), verdicts, advice])

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __getitem__(self, law: str) -> Finding:
        for finding in self:
            if finding.law == law:
                return finding
        checked_laws = ", ".join(repr(finding.law) for finding in self)
        raise InputError(
            f"The law {law!r} was not checked for {self.name}.", f"Use one of {checked_laws}."
        )

    def __repr__(self) -> str:
        return "\n\n".join([self.summary, *map(str, self._deduplicate_violations())])

    def _repr_html_(self) -> str:
        headline = f"<p><b>{escape(self._format_headline())}</b></p>"
        rows = "".join(map(_format_html_row, self))
        advice = "".join(f"<p>{escape(line)}</p>" for line in (_LEGEND, *self.advice))
        details = "".join(map(_format_html_details, self._deduplicate_violations()))
        return f"{headline}<table>{rows}</table>{advice}{details}"

    def _format_headline(self) -> str:
        if self.ok:
            return f"{self.name} ({self.kind}): ok, no counterexample to a required law"
        failed_laws = ", ".join(finding.law for finding in self.failures)
        return f"{self.name} ({self.kind}): FAILS: {failed_laws}"

    def _deduplicate_violations(self) -> Iterator[Finding]:
        """The violations, failures first, with repeated arithmetic replaced by a reference."""
        first_law_by_arithmetic: dict[str, str] = {}
        for finding in self.failures + self.observations:
            first_law = first_law_by_arithmetic.setdefault(finding.arithmetic, finding.law)
            if first_law == finding.law:
                yield finding
            else:
                yield evolve(finding, arithmetic=f"See {first_law}, above.")


def _format_html_row(finding: Finding) -> str:
    marker = " *" if finding.required else ""
    is_failure = finding.broken and finding.required
    verdict = f"<b>{finding.verdict}</b>" if is_failure else finding.verdict
    return f"<tr><td>{finding.law}{marker}</td><td style='text-align:left'>{verdict}</td></tr>"


def _format_html_details(finding: Finding) -> str:
    start_tag = "<details open>" if finding.required else "<details>"
    summary = f"<summary>{finding.law}: {escape(finding.message)}</summary>"
    return f"{start_tag}{summary}<pre>{escape(finding.arithmetic)}</pre></details>"
