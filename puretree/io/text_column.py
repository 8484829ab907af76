"""A column of a file before it has a type."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from attrs import evolve, frozen

from .._utils.arrays import Array, Bools, Floats, Ints
from ..errors import InputError, format_value
from ..preprocessing.vectors import (
    EXACT_INTEGER_LIMIT,
    CategoricalVector,
    NumericVector,
    expand_codes,
    merge_equal_labels,
)
from .value_parsers import NA_STRINGS

# From this magnitude on, float64 cannot keep nine decimals, such as a timestamp's nanoseconds.
DECIMAL_PRECISION_LIMIT = 1e9


@frozen(eq=False)
class TextColumn:
    """A dictionary-encoded column of cells, so that each distinct text is parsed only once.

    Attributes:
        name: The column's name, or "" if it has none.
        codes: For each row, an index into ``texts``, or ``MISSING_CODE``.
        texts: The distinct texts.
        line_numbers: For each row, the line of the file on which it starts.
    """

    name: str
    codes: Ints
    texts: Sequence[str]
    line_numbers: Ints

    @property
    def missing(self) -> Bools:
        return self.codes < 0

    def to_vector(self) -> CategoricalVector:
        return CategoricalVector(self.codes, self.texts)

    def count_texts(self) -> Ints:
        """The number of rows with each text."""
        return self.to_vector().count_labels()

    def format_cell(self, text: str) -> str:
        """The start of a message about the first cell that has ``text``."""
        line_number = self.line_numbers[np.argmax(self.codes == self.texts.index(text))]
        return f"Column {self.name!r} has {format_value(text)} on line {line_number}"

    def mark_missing(self, is_missing: Callable[[str], bool]) -> "TextColumn":
        """A copy in which the texts that satisfy ``is_missing`` are missing values."""
        kept_codes = [code for code, text in enumerate(self.texts) if not is_missing(text)]
        if len(kept_codes) == len(self.texts):
            return self
        vector = self.to_vector().select_labels(kept_codes)
        return evolve(self, codes=vector.codes, texts=vector.labels)

    def mark_na_strings(self) -> "TextColumn":
        """A copy in which the ``NA_STRINGS`` are missing values."""
        if NA_STRINGS.isdisjoint(map(str.lower, self.texts)):
            return self
        return self.mark_missing(lambda text: text.lower() in NA_STRINGS)

    def map_texts(self, transform: Callable[[str], str]) -> "TextColumn":
        """A copy with ``transform`` applied to each text. Texts that become equal are merged."""
        texts = list(map(transform, self.texts))
        if texts == self.texts:
            return self
        vector = merge_equal_labels(self.codes, texts)
        return evolve(self, codes=vector.codes, texts=vector.labels)

    def convert_literals(self, literals: Sequence[str]) -> NumericVector:
        """The column as numbers, given a literal that ``float`` accepts for each text."""
        values = np.fromiter(map(float, literals), np.float64, len(literals))
        for code in np.flatnonzero(np.isinf(values)).tolist():
            if "inf" not in literals[code].lower():
                raise InputError(f"{self.format_cell(self.texts[code])}, too large for float64.")
        return expand_codes(self.codes, NumericVector(values, _parse_originals(literals, values)))


RawColumn: TypeAlias = TextColumn | NumericVector
"""A column as read from a file. It is numeric if a fast path has already parsed it."""


def _parse_originals(literals: Sequence[str], values: Floats) -> Array:
    """The exact numbers, where their float64 ``values`` would lose the type or merge two."""
    magnitude = np.abs(values[np.isfinite(values)]).max(initial=0)
    are_integers = "".join(literals).replace("-", "").replace("+", "").isdecimal()
    if are_integers:
        if magnitude < EXACT_INTEGER_LIMIT:
            return values.astype(np.int64)
        return np.array(list(map(int, literals)), object)
    if magnitude >= DECIMAL_PRECISION_LIMIT and len(np.unique(values)) < len(values):
        return np.array(
            [
                Decimal(literal) if DECIMAL_PRECISION_LIMIT <= abs(value) < np.inf else value
                for literal, value in zip(literals, values.tolist(), strict=True)
            ]
        )
    return values
