"""A table of strings as plain text, Markdown and LaTeX. Its first row and column are headings."""

import re
from collections.abc import Sequence
from typing import TypeAlias
from unicodedata import east_asian_width

Table: TypeAlias = Sequence[Sequence[str]]

_LATEX_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end, these two would be parsed as its options
    "*": "{*}",
}
# An underscore inside a word is literal already.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=[\s#])")


class Highlighted(str):
    """A number that is set in bold, or marked with an asterisk. It is not escaped."""


def format_text_table(table: Table) -> str:
    has_highlight = any(isinstance(cell, Highlighted) for row in table for cell in row)
    blank_marker = " " if has_highlight else ""
    rows = [[_format_text_cell(cell, blank_marker) for cell in row] for row in table]
    widths = [max(map(_measure_width, column)) for column in zip(*rows, strict=True)]
    return "\n".join(_align_row(row, widths) for row in rows)


def format_markdown_table(table: Table) -> str:
    header, *body = [list(map(_format_markdown_cell, row)) for row in table]
    alignments = [":--"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignments, *body])


def format_latex_table(table: Table, *, has_footer: bool) -> str:
    """A booktabs ``tabular``. If ``has_footer``, a rule separates the last row."""
    header, *body = [" & ".join(map(_format_latex_cell, row)) + r" \\" for row in table]
    if has_footer:
        body.insert(-1, r"\midrule")
    alignments = "l" + "r" * (len(table[0]) - 1)
    lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{alignments}}}", *lines, r"\end{tabular}"])


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", collapse_whitespace(text))


def escape_latex(text: str) -> str:
    return collapse_whitespace(text).translate(str.maketrans(_LATEX_ESCAPES))


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def _format_text_cell(cell: str, blank_marker: str) -> str:
    return collapse_whitespace(cell) + ("*" if isinstance(cell, Highlighted) else blank_marker)


def _format_markdown_cell(cell: str) -> str:
    return f"**{cell}**" if isinstance(cell, Highlighted) else escape_markdown(cell)


def _format_latex_cell(cell: str) -> str:
    return rf"\textbf{{{cell}}}" if isinstance(cell, Highlighted) else escape_latex(cell)


def _align_row(row: list[str], widths: list[int]) -> str:
    """The first cell is aligned to the left, and the others to the right."""
    cells = []
    for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
        padding = " " * (width - _measure_width(cell))
        cells.append(cell + padding if index == 0 else padding + cell)
    return "  ".join(cells).rstrip()


def _measure_width(text: str) -> int:
    """The number of terminal columns."""
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)
