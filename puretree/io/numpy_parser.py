"""The fast parser: ``np.loadtxt``, which is several times faster than the ``csv`` module."""

import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from .._utils.arrays import Array
from .text import iter_lines

Converters: TypeAlias = dict[int | str, Callable[[str], float]]
"""The parser of each column that NumPy cannot parse itself, by column index."""


def parse_with_numpy(
    text: str,
    skip_lines: int,
    separator: str,
    quote: str | None,
    dtypes: Sequence[type],
    converters: Converters,
) -> list[Array] | None:
    """The columns after ``skip_lines``, or ``None`` unless each line is one row of ``dtypes``."""
    lines: Any = islice(iter_lines(text), skip_lines, None)
    row_dtype = np.dtype([("", dtype) for dtype in dtypes])
    try:
        # Older NumPy only warns when it truncates 1.5 to an integer.
        with warnings.catch_warnings(action="error"):
            table = np.loadtxt(
                lines,
                row_dtype,
                comments=None,
                delimiter=separator,
                converters=converters,
                quotechar=quote,
                ndmin=1,
            )
    except (ValueError, Warning):
        return None
    line_count = text.count("\n", 0, len(text.rstrip("\n"))) + 1
    if skip_lines + len(table) != line_count:
        return None
    return [table[name] for name in row_dtype.names or ()]
