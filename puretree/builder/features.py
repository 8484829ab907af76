"""The training table as the kernels read it."""

from typing import NamedTuple

from .._utils.arrays import Array, Floats
from .._utils.jit import inlined

MISSING_BIN = 255
MASK_WORDS = 4  # a set of bins is a bit mask of this many 64-bit words


class Features(NamedTuple):
    """``values`` is flat, so that one compiled kernel serves both C and Fortran order."""

    values: Floats
    row_stride: int
    column_stride: int
    columns: Array  # of COLUMN
    bins: Array  # [row, slot] of the binned columns, in order of value
    bin_values: Floats  # [slot, bin]
    bin_masks: Array  # flat [slot, word]: the bins that the column has


@inlined
def get_value(features: Features, row: int, column: int) -> float:
    value: float = features.values[row * features.row_stride + column * features.column_stride]
    return value
