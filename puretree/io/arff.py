"""A reader for ARFF, Weka's attribute-relation file format.

The header declares each column as ``@attribute NAME TYPE``, and ends with ``@data``. A row is dense
(``1.5, red``) or sparse (``{0 1.5, 1 red}``), and may end with an instance weight (``{2}``).
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from attrs import frozen

from .._utils.arrays import Array
from ..errors import InputError, format_value
from ..preprocessing.labels import format_value_list
from ..preprocessing.tables import check_distinct_names
from ..preprocessing.vectors import MISSING_CODE, CategoricalVector, NumericVector, Vector
from .batch_reader import BATCH_SIZE, Batch, read_columns
from .numpy_parser import Converters, parse_with_numpy
from .text import find_line_offset, iter_lines
from .text_column import RawColumn, TextColumn
from .type_inference import parse_date_column
from .value_parsers import parse_floats

_TOKEN = re.compile(
    r"""
      '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*"  # a quoted string
    | %.*                                    # a comment
    | [{}]
    | [^\s,{}%'"]+                           # an unquoted word
    | ['"]                                   # a quote that is never closed
    """,
    re.VERBOSE,
)
_SPECIAL_CHARACTERS = '{%"\\'  # a line with one of these cannot simply be split at its commas
_SPECIAL_CHARACTER = re.compile(f"[{re.escape(_SPECIAL_CHARACTERS)}]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC_TYPES = ("numeric", "real", "integer")
_MISSING_VALUE = "?"
_DEFAULT_WEIGHT = "1"
# The patterns of Java's SimpleDateFormat, as strptime directives.
_DATE_DIRECTIVES = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "HH": "%H",
    "H": "%H",
    "hh": "%I",
    "mm": "%M",
    "ss": "%S",
    "SSS": "%f",
    "a": "%p",
    "Z": "%z",
    "XXX": "%z",
    "EEE": "%a",
}


class Attribute(NamedTuple):
    """A declared column."""

    name: str
    kind: Literal["numeric", "nominal", "string", "date"]
    levels: tuple[str, ...] = ()
    date_format: str | None = None  # for strptime


# Instance weights are read as one more column, after the declared ones.
_WEIGHT_ATTRIBUTE = Attribute("instance weight", "numeric")


@frozen
class ArffFile:
    """A file's ``text`` and its declared ``attributes``. The rows start after ``skip_lines``."""

    text: str
    attributes: tuple[Attribute, ...]
    skip_lines: int

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.attributes)

    def read_vectors(self, names: Collection[str]) -> tuple[dict[str, Vector], Vector]:
        """The columns in ``names``, and the instance weights."""
        attributes = (*self.attributes, _WEIGHT_ATTRIBUTE)
        *columns, weights = read_columns(
            self._iter_batches,
            self._parse_fast,
            names=[attribute.name for attribute in attributes],
            numeric_indices=[
                index for index, attribute in enumerate(attributes) if attribute.kind == "numeric"
            ],
            missing_values=[_MISSING_VALUE],
            decimal=".",
        )
        vectors = {
            attribute.name: _parse_column(column, attribute)
            for attribute, column in zip(self.attributes, columns, strict=True)
            if attribute.name in names
        }
        return vectors, _parse_column(weights, _WEIGHT_ATTRIBUTE)

    def _parse_fast(
        self, skip_lines: int, dtypes: Sequence[type], converters: Converters
    ) -> list[Array] | None:
        """A ``FastParser`` for dense rows without weights, comments or escapes."""
        start = find_line_offset(self.text, skip_lines)
        if len(self.attributes) == 1 or any(
            self.text.find(character, start) >= 0 for character in _SPECIAL_CHARACTERS
        ):
            return None
        declared_dtypes = dtypes[: len(self.attributes)]
        columns = parse_with_numpy(self.text, skip_lines, ",", None, declared_dtypes, converters)
        if columns is None:
            return None
        weights = np.ones(len(columns[0]), np.int64)
        return [*columns, weights]

    def _iter_batches(self) -> Iterator[Batch]:
        """Dense rows of values that are still quoted, each followed by its weight."""
        column_count = len(self.attributes)
        defaults = list(map(_format_sparse_default, self.attributes))
        numbered_lines = islice(enumerate(iter_lines(self.text), 1), self.skip_lines, None)
        while batch := list(islice(numbered_lines, BATCH_SIZE)):
            rows = []
            line_numbers = []
            for line_number, line in batch:
                # Splitting at commas is much faster than tokenizing, and suffices for most lines.
                row = line.rstrip().split(",")
                if len(row) == column_count > 1 and not _SPECIAL_CHARACTER.search(line):
                    row.append(_DEFAULT_WEIGHT)
                elif tokens := _tokenize_line(line, line_number):
                    row = _parse_row(tokens, defaults, line_number)
                else:
                    continue  # a blank line or a comment
                rows.append(row)
                line_numbers.append(line_number)
            if rows:
                yield rows, line_numbers


def has_arff_header(text: str) -> bool:
    """Whether the first line that is neither blank nor a comment starts an ARFF header."""
    stripped_lines = map(str.strip, iter_lines(text))
    first_line = next((line for line in stripped_lines if line and line[0] != "%"), "")
    return first_line.lower().startswith(("@relation", "@attribute"))


def parse_arff_header(text: str) -> ArffFile:
    attributes: list[Attribute] = []
    for line_number, line in enumerate(iter_lines(text), 1):
        if line.lstrip().lower().startswith("@relation"):
            continue  # not tokenized, since the name may have an unbalanced quote
        tokens = _tokenize_line(line, line_number)
        if not tokens:
            continue
        keyword, *arguments = tokens
        if keyword.lower() == "@data" and not arguments and attributes:
            check_distinct_names(attribute.name for attribute in attributes)
            return ArffFile(text, tuple(attributes), skip_lines=line_number)
        if keyword.lower() != "@attribute" or len(arguments) < 2:
            raise InputError(
                f"Line {line_number} must be '@attribute NAME TYPE' or, after those, '@data'; "
                f"got {format_value(line.strip())}."
            )
        attributes.append(_parse_attribute(arguments, line_number))
    raise InputError("The ARFF header has no '@data' line.")


def _tokenize_line(line: str, line_number: int) -> list[str]:
    """The tokens without commas and comments. Strings keep their quotes."""
    tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
    if "'" in tokens or '"' in tokens:
        raise InputError(f"Line {line_number} has a quote that is not closed.")
    return tokens


def _unquote_token(token: str) -> str:
    token = token.strip()
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _quote_string(text: str) -> str:
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    return f"'{escaped}'"


def _parse_attribute(tokens: list[str], line_number: int) -> Attribute:
    """Parse the ``tokens`` after ``@attribute``."""
    name_token, type_token, *parameter_tokens = tokens
    name = _unquote_token(name_token)
    type_name = type_token.lower()
    parameters = tuple(map(_unquote_token, parameter_tokens))
    if type_name == "{":
        levels = parameters[:-1]
        if tokens[-1] != "}" or len(set(levels)) < len(levels):
            raise InputError(
                f"Line {line_number} must list the values of {name!r} once each, between "
                "{ and }.",
                "Quote a value that contains spaces.",
            )
        return Attribute(name, "nominal", levels)
    if type_name.partition("[")[0] in _NUMERIC_TYPES:  # old files append a range, as in real[0,9]
        return Attribute(name, "numeric")
    if type_name == "string":
        return Attribute(name, "string")
    if type_name == "date":
        return Attribute(name, "date", date_format=_translate_date_pattern(" ".join(parameters)))
    raise InputError(
        f"Line {line_number} gives {name!r} the type {format_value(type_token)}, which is not "
        "supported.",
        "The types are numeric, {...}, string and date. Quote a name that contains spaces.",
    )


def _translate_date_pattern(java_pattern: str) -> str:
    """The ``strptime`` format for a Java date pattern, in which quotes enclose literal text."""

    def translate_token(match: re.Match[str]) -> str:
        return match["literal"] or _DATE_DIRECTIVES.get(match[0], match[0])

    token_pattern = r"'(?P<literal>[^']+)'|(?P<letter>[a-zA-Z])(?P=letter)*"
    return re.sub(token_pattern, translate_token, java_pattern)


def _format_sparse_default(attribute: Attribute) -> str:
    """The token for a value that a sparse row omits: the one that Weka stores as 0."""
    match attribute.kind:
        case "numeric":
            return "0"
        case "date":
            return "1970-01-01"
        case "nominal" if attribute.levels:
            return _quote_string(attribute.levels[0])
    return _MISSING_VALUE


def _parse_row(tokens: list[str], defaults: list[str], line_number: int) -> list[str]:
    """A token for each attribute, followed by the weight."""
    weight = _DEFAULT_WEIGHT
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        weight = tokens[-2]
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return [*_expand_sparse_row(tokens, defaults, line_number), weight]
    if len(tokens) != len(defaults):
        raise InputError(
            f"Line {line_number} has {len(tokens)} values, but {len(defaults)} attributes are "
            "declared.",
            "Write a missing value as ?, and quote a value that contains spaces.",
        )
    return [*tokens, weight]


def _expand_sparse_row(tokens: list[str], defaults: list[str], line_number: int) -> list[str]:
    """A token for each attribute, from the ``tokens`` of ``{INDEX VALUE, ...}``."""
    index_tokens = tokens[1:-1:2]
    values = tokens[2:-1:2]
    # float() is for the range check, because int() raises on thousands of digits.
    indices = [
        int(token) for token in index_tokens if token.isdecimal() and float(token) < len(defaults)
    ]
    if tokens[-1] != "}" or not len(set(indices)) == len(index_tokens) == len(values):
        raise InputError(
            f"Line {line_number} is not a sparse row such as {{0 1.5, 3 red}}, with each index "
            f"below {len(defaults)} and given once."
        )
    row = list(defaults)
    for index, value in zip(indices, values, strict=True):
        row[index] = value
    return row


def _parse_column(column: RawColumn, attribute: Attribute) -> Vector:
    if isinstance(column, NumericVector):
        return column
    # Missing values are marked before unquoting, because a quoted '?' is a label.
    column = column.mark_missing(lambda text: text.strip() in (_MISSING_VALUE, ""))
    column = column.map_texts(_unquote_token)
    match attribute.kind:
        case "numeric":
            return _parse_numeric_column(column)
        case "nominal":
            return _parse_nominal_column(column, attribute.levels)
        case "string":
            return column.to_vector()
        case "date":
            return parse_date_column(column, attribute.date_format)


def _parse_numeric_column(column: TextColumn) -> NumericVector:
    column = column.mark_missing(lambda text: text.lower() == "nan")
    if parse_floats(column.texts) is None:
        invalid_text = next(text for text in column.texts if parse_floats([text]) is None)
        raise InputError(f"{column.format_cell(invalid_text)}, but is declared numeric.")
    return column.convert_literals(column.texts)


def _parse_nominal_column(column: TextColumn, levels: tuple[str, ...]) -> CategoricalVector:
    code_by_level = {level: code for code, level in enumerate(levels)}
    for text in column.texts:
        if text not in code_by_level:
            raise InputError(
                f"{column.format_cell(text)}, but declares {format_value_list(levels)}."
            )
    level_codes = np.array([*(code_by_level[text] for text in column.texts), MISSING_CODE])
    return CategoricalVector(level_codes[column.codes], levels, is_declared=True)
