"""Split information, for kernels."""

import math

from .._utils.arrays import Floats
from .._utils.jit import inlined


@inlined
def compute_split_information(
    branch_weights: Floats, missing_weight: float, node_weight: float
) -> float:
    """The entropy of the branch weights in bits. Rows without the value are one more branch."""
    information = 0.0
    for branch in range(len(branch_weights)):
        information += _compute_entropy_term(branch_weights[branch] / node_weight)
    return information + _compute_entropy_term(missing_weight / node_weight)


@inlined
def _compute_entropy_term(probability: float) -> float:
    return -probability * math.log2(probability) if probability > 0 else 0.0
