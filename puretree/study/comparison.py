"""The result of ``compare``."""

import json
import re
from typing import TYPE_CHECKING, Any

from attrs import asdict, frozen

from ..io.csv_output import format_csv
from ..show.figures import FilePath
from .reports.diagram import plot_critical_difference
from .reports.documents import format_latex_report, format_markdown_report, format_text_report
from .reports.summary import format_summary
from .results import Results
from .statistics.analysis import Analysis, analyze_metric

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STRING_OR_INFINITY = re.compile(r'("(?:[^"\\]|\\.)*")|Infinity')


@frozen(repr=False)
class Comparison(Results):
    """The result of ``pt.study.compare``. Equality ignores the timings.

    Where a method takes a ``metric``, that is one of ``metrics``, by default the first.

    Attributes:
        cells: The runs of each criterion on each data set.
        directions: Each requested metric, and whether higher is better.
        settings: The algorithm, its options, the folds, the seed and the library versions.
        positive_classes: The positive class of each asymmetric metric on each data set.
    """

    def analyse(self, metric: str | None = None, *, alpha: float = 0.05) -> Analysis:
        """The mean ranks and the tests, at the significance level ``alpha``."""
        return analyze_metric(self, self._resolve_metric(metric), alpha)

    def summary(self, metric: str | None = None, *, alpha: float = 0.05) -> str:
        """Which differences are significant at the level ``alpha``, and what failed, as text."""
        return format_summary(self, self.analyse(metric, alpha=alpha))

    def to_markdown(self, metric: str | None = None) -> str:
        """The table of means, with the best value of each row in bold, and the summary."""
        return format_markdown_report(self, self.analyse(metric))

    def to_latex(self, metric: str | None = None) -> str:
        """The table of means, for the package booktabs, with the summary as its caption."""
        return format_latex_report(self, self.analyse(metric))

    def to_csv(self) -> str:
        """The records as CSV text."""
        records = self.records()
        return format_csv([records[0].keys(), *(record.values() for record in records)])

    def to_json(self) -> str:
        """The settings, the library versions and the records as JSON text."""
        positive_classes = [
            entry._asdict() for entry in self.positive_classes if entry.dataset in self.datasets
        ]
        document = asdict(self.settings) | {
            "options": dict(self.settings.options),
            "versions": dict(self.settings.versions),
            "higher_is_better": dict(self.directions),
            "positive_classes": positive_classes,
            "records": self.records(),
        }
        text = json.dumps(document, ensure_ascii=False)
        # JSON has no Infinity, but its parsers read an overflowing number as one.
        return _STRING_OR_INFINITY.sub(lambda match: match[1] or "1e999", text)

    def plot(
        self,
        path: FilePath | None = None,
        *,
        metric: str | None = None,
        alpha: float = 0.05,
        ax: Any = None,
        font: str | None = None,
    ) -> "Figure":
        """Plot the critical-difference diagram.

        Args:
            path: A file to write, ending in .svg, .png or .pdf.
            metric: The metric to rank by.
            alpha: The significance level of Nemenyi's test.
            ax: The Matplotlib axes to plot on. By default a new figure is created.
            font: The name of a font family.

        Raises:
            InputError: Fewer than two criteria have values on the same two data sets.
        """
        return plot_critical_difference(self.analyse(metric, alpha=alpha), path, ax, font)

    def __repr__(self) -> str:
        return format_text_report(self, self.analyse())
