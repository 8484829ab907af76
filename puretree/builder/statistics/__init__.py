"""Node statistics for the kernels: the counterpart of ``puretree.criteria.statistics``.

The scan knows only the operations in ``interface``. For it, a new kind of statistics is one more
module like ``class_counts`` and ``moments``, and one more case below. Subsets of many levels also
need ``local_search_statistics``, and a bound applies only to the accumulators that implement it.
"""

import numpy as np

from ...data import Dataset
from .class_counts import ClassCountAccumulator
from .interface import Accumulator
from .moments import MomentAccumulator


def create_accumulator(
    data: Dataset, *, is_unweighted: bool, compacts_classes: bool
) -> Accumulator:
    """The accumulator for the task of ``data``, with no capacity for samples yet."""
    targets = np.ascontiguousarray(data.targets)
    targets.setflags(write=False)  # or Numba would compile each kernel for both kinds of array
    if data.classes is None:
        return MomentAccumulator(targets, np.empty(0))
    labels = np.empty(0, np.uint16)
    return ClassCountAccumulator(
        targets, labels, len(data.classes), is_unweighted, compacts_classes
    )
