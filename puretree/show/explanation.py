"""The printable result of ``pt.explain``."""

from html import escape

from attrs import frozen

from ..splits import Split
from .formatting import format_label


@frozen
class Rival:
    """A candidate split in an explanation.

    Attributes:
        split: The split.
        score: Its score.
        rank: One more than the number of better candidates, so all that tie for best have 1.
        chosen: Whether it is the tree's split.
        branches: A line of text for each branch.
        working: The steps of the calculation of ``score``.
    """

    split: Split
    score: float
    rank: int
    chosen: bool
    branches: tuple[str, ...]
    working: tuple[str, ...]


@frozen(repr=False)
class Explanation:
    """The result of ``pt.explain``, to print.

    Attributes:
        heading: Lines that describe the node and the score.
        rivals: The candidates that are shown, best first.
        tied: The number of candidates with the best score.
        verdict: How the tree's split compares with them.
    """

    heading: tuple[str, ...]
    rivals: tuple[Rival, ...]
    tied: int
    verdict: str

    def __repr__(self) -> str:
        paragraphs = ["\n".join(self.heading), *map(self._format_rival, self.rivals), self.verdict]
        return "\n\n".join(paragraphs)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

    def _format_rival(self, rival: Rival) -> str:
        annotations = []
        if rival.rank == 1:
            annotations.append("tied for best" if self.tied > 1 else "best")
        if rival.chosen:
            annotations.append("in the tree")
        title = f"{rival.rank:,}. {format_label(rival.split.column)}"
        if annotations:
            title += f"  <-- {', '.join(annotations)}"
        return "\n   ".join([title, *rival.branches, *rival.working])
