"""Leaf values: what a node predicts instead of its mean, and the loss that pruning then uses."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias, get_args, overload

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from .._utils.arrays import Array, Floats
from .._utils.numerics import TOLERANCE, are_integers
from .._utils.validation import check_choice
from ..errors import ArgumentTypeError, CriterionError, format_value
from .function_adapter import CriterionFunction, FunctionWrapper

Loss: TypeAlias = Literal["squared_error", "absolute_error"]


@frozen(slots=False, repr=False)
class LeafValue(FunctionWrapper):
    """A function from a node's targets and weights to its prediction. See ``pt.leaf_value``."""

    loss: Loss

    def __call__(self, y: ArrayLike, weights: ArrayLike | None = None, /) -> float:
        """The prediction for these targets, whose weights are 1 by default."""
        targets = np.asarray(y, dtype=np.float64)
        weights = np.ones(len(targets)) if weights is None else np.asarray(weights, np.float64)
        prediction = self.adapter.evaluate_targets(*sort_rows(targets, weights))
        if np.isinf(prediction):
            raise CriterionError(
                f"The leaf value {self.name} returned inf on the targets "
                f"{format_value(targets.tolist())}.",
                "It must return one finite number.",
            )
        return prediction


def compute_losses(errors: Floats, loss: Loss) -> Floats:
    """The loss of each difference between a prediction and a target."""
    return np.abs(errors) if loss == "absolute_error" else np.square(errors)


def sort_rows(targets: Array, weights: Floats) -> tuple[Array, Floats]:
    """The rows by target and then weight, so that their original order cannot affect a result."""
    order = np.lexsort((weights, targets))
    return targets[order], weights[order]


@overload
def leaf_value(function: Callable[..., Any], /, **options: Any) -> LeafValue: ...
@overload
def leaf_value(**options: Any) -> Callable[[Callable[..., Any]], LeafValue]: ...
def leaf_value(  # type: ignore[misc]
    function: Callable[..., Any] | None = None,
    /,
    *,
    of: Literal["targets"],
    loss: Loss = "squared_error",
) -> LeafValue | Callable[[Callable[..., Any]], LeafValue]:
    """Create a leaf value from a function, as a decorator or a call.

    Pass it to ``pt.impurity`` as ``leaf_value``. Each node of a regression tree then stores the
    result as its ``prediction``.

    Args:
        function: A function of one node's ``y`` and ``weights``, sorted by ``y``.
        of: What the function takes. It must be ``"targets"``.
        loss: The error that pruning measures: ``"squared_error"`` or ``"absolute_error"``.

    Returns:
        The leaf value or, without ``function``, a decorator that creates it.

    Examples:
        >>> @pt.leaf_value(of="targets", loss="absolute_error")
        ... def midrange(y, weights):
        ...     return (y[0] + y[-1]) / 2
        >>> midrange([1, 9, 2])
        5.0
    """
    check_choice("of", of, ["targets"])
    loss = check_choice("loss", loss, get_args(Loss))
    if function is None:
        return partial(leaf_value, of=of, loss=loss)
    if not callable(function):
        raise ArgumentTypeError("function", function, "a function of y and weights")
    name = getattr(function, "__name__", type(function).__name__)
    return LeafValue(CriterionFunction(function, name, of), loss)


@leaf_value(of="targets", loss="absolute_error")
def median(y: Floats, weights: Floats) -> float:
    """The weighted median. Where the weight divides evenly, it is the midpoint of two targets.

    Examples:
        >>> pt.median([1, 1, 1, 1, 101]), pt.median([1, 2, 8], [1, 1, 2])
        (1.0, 5.0)
    """
    cumulative_weights = np.cumsum(weights)
    half_weight = cumulative_weights[-1] / 2
    # Integer sums are exact. Others get a tolerance, so that weights of 0.1 act as weights of 1.
    tolerance = 0.0 if are_integers(weights) else TOLERANCE * half_weight
    lower_index = np.searchsorted(cumulative_weights, half_weight - tolerance, side="left")
    upper_index = np.searchsorted(cumulative_weights, half_weight + tolerance, side="right")
    return float((y[lower_index] + y[upper_index]) / 2)
