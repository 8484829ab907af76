"""A metric, and the predictions that it is evaluated on."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from attrs import frozen

from ..._utils.arrays import Array, Floats, Ints
from ..._utils.numerics import find_first_max
from ...data import Dataset
from ...schema import Label, Task
from ...tree import Tree


@frozen(eq=False)
class Predictions:
    """The ``outputs`` of a ``tree`` on a test fold: each row's class probabilities or number.

    Its sums have the same rounding for any row order, and for counts as for repeated rows.
    """

    test_data: Dataset
    outputs: Floats
    tree: Tree | None = None

    @cached_property
    def predicted_targets(self) -> Array:
        """The predictions, encoded as ``Dataset.targets`` is."""
        return self.outputs if self.test_data.classes is None else find_first_max(self.outputs)

    @cached_property
    def _weight_order(self) -> Ints:
        return self.test_data.weights.argsort()

    def sum_weights(self, bins: Ints, mask: Array | bool = True) -> Array:
        """The total weight in each bin of the rows that ``mask`` selects."""
        order = self._weight_order
        return np.bincount(bins[order], (self.test_data.weights * mask)[order])

    def compute_mean(self, row_values: Array) -> float:
        """The weighted mean of a value of each row."""
        distinct_values, bins = np.unique(row_values, return_inverse=True)
        weights = self.sum_weights(bins)
        return float((weights * distinct_values).sum() / weights.sum())


@frozen
class Metric:
    """``evaluate`` gives NaN where the metric is undefined. A ``task`` of ``None`` means either."""

    evaluate: Callable[[Predictions], float]
    higher_is_better: bool
    task: Task | None
    find_positive_class: Callable[[tuple[Label, ...]], Label | None] | None = None
