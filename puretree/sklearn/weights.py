"""Converting ``sample_weight`` and ``class_weight`` to weights that can be read as row counts.

In scikit-learn a common factor on the weights changes no tree. Here ``min_leaf``, ``min_split``,
C4.5 and criteria of counts read a weight as a number of rows.
"""

from numbers import Real
from typing import Any

import numpy as np
from attrs import frozen

from .._utils.arrays import Floats
from .._utils.numerics import TOLERANCE
from .._utils.validation import is_number
from ..data import Dataset
from ..errors import Argument, InputError
from ..preprocessing.columns import convert_to_vector
from ..preprocessing.targets import validate_weights

_SAMPLE_WEIGHT = Argument("sample_weight")


@frozen(eq=False)
class RowWeights:
    """The weight of each row: in the user's units, and scaled up to be read as a row count."""

    original: Floats
    scaled: Floats

    def scale_limit(self, limit: float) -> float:
        """Convert a weight from the units of ``original`` to those of ``scaled``."""
        return limit / float(self.original.max()) * float(self.scaled.max())


def validate_sample_weight(sample_weight: Any, row_count: int) -> Floats | None:
    """``sample_weight`` as an array with a finite, non-negative weight for each row."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, Real):
        sample_weight = np.full(row_count, sample_weight)
    weights = validate_weights(convert_to_vector(np.asarray(sample_weight), _SAMPLE_WEIGHT))
    if len(weights) != row_count:
        raise InputError((_SAMPLE_WEIGHT, f" has {len(weights):,} rows, but y has {row_count:,}."))
    if row_count and not weights.any():
        problem = "Every ", _SAMPLE_WEIGHT, " is zero."
        raise InputError(problem, "Give at least one row a positive weight.")
    return weights


def combine_weights(
    sample_weights: Floats | None, class_weights: Floats | None
) -> RowWeights | None:
    """Multiply the two weights of each row. ``None`` stands for weights of 1.

    The sample weights are scaled up until their positive values average 1, which leaves integers
    unchanged. Class weights then may not lower the total, so integers still equal repeated rows.
    """
    if sample_weights is None:
        if class_weights is None:
            return None
        sample_weights = np.ones(len(class_weights))
    scaled = _scale_up_weights(sample_weights, min_total=int(np.count_nonzero(sample_weights)))
    if class_weights is None:
        return RowWeights(sample_weights, scaled)
    class_weights = validate_weights(convert_to_vector(class_weights, Argument("class_weight")))
    return RowWeights(
        original=sample_weights * class_weights,
        scaled=_scale_up_weights(scaled * class_weights, scaled[class_weights > 0].sum()),
    )


def _scale_up_weights(weights: Floats, min_total: float) -> Floats:
    if weights.sum() >= min_total * (1 - TOLERANCE):
        return weights
    relative = weights / min(float(weights.max()), 1.0)  # so that equal weights become exactly 1
    return relative * (min_total / float(relative.sum()))


def is_fractional_limit(limit: Any) -> bool:
    """Whether ``min_leaf`` or ``min_split`` is a number strictly between 0 and 1."""
    return is_number(limit) and 0 < limit < 1


def check_limit_has_effect(name: str, limit: float, data: Dataset) -> None:
    """Reject a ``min_leaf`` or ``min_split`` below 1 that every node of undivided rows reaches.

    It was probably meant as a fraction of the total weight. It is accepted if it would have no
    effect as a fraction either, as in the first round of boosting, whose weights sum to 1.
    """
    min_row_count = 2 if name == "min_split" else 1
    min_row_weight = data.weights.min()
    min_node_weight = min_row_weight * min_row_count
    has_effect_as_fraction = min_row_weight >= 1 or limit * data.weight > min_node_weight
    if limit <= min_node_weight and has_effect_as_fraction:
        fraction = float(f"{min(limit / min_row_count, 0.5):g}")
        raise InputError(
            (
                Argument(name, limit),
                " has no effect: it is a weight, not a fraction, and the smallest weight of a row "
                f"is {min_row_weight:g}.",
            ),
            (
                "Pass a row count, or a fraction of the total weight as ",
                Argument("min_weight_fraction_leaf", fraction),
                ".",
            ),
        )
