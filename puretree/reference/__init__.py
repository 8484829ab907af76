"""The specification of the fast code, in plain NumPy, to read and to copy.

- `builder`: the recursion and the gain formula. Start here.
- `candidates`: the splits that a node considers.
- `numerics`: tolerances, exact sums, and the scores other than a plain gain.
- `c45`: C4.5's two stages of split selection.
- `pruning`: C4.5's error-based pruning.

The tests require each to give the same result as its fast counterpart. None imports Numba.
"""

from .builder import grow
from .c45 import propose_by_corrected_gain, select_by_gain_ratio
from .pruning import prune_error_based

__all__ = ["grow", "propose_by_corrected_gain", "prune_error_based", "select_by_gain_ratio"]
