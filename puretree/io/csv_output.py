"""CSV text in which no cell can become a spreadsheet formula or start another row."""

import csv
import re
from collections.abc import Iterable
from types import SimpleNamespace

# A lone sign or a signed number is harmless, and a common class.
_FORMULA = re.compile(r"(?![-+](?:[0-9]*\.?[0-9]+)?\Z)\s*[-+=@]")
# The line breaks of str.splitlines, and the other delimiters that spreadsheets split on.
_QUOTED_CHARACTERS = "\r\n\v\f\x1c\x1d\x1e\x85\u2028\u2029;\t"


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    """The rows, header included, each terminated by a line feed."""
    # csv.writer quotes a cell that has any character of its line terminator, and has no other
    # setting for this. It writes each row in one call, so the terminator is easy to replace.
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator=_QUOTED_CHARACTERS)
    writer.writerows(map(_escape_csv_formula, row) for row in rows)
    return "".join(f"{line.removesuffix(_QUOTED_CHARACTERS)}\n" for line in lines)


def _escape_csv_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
