"""What stays the same while a tree grows."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from attrs import field, frozen

from .._utils.arrays import Array
from .._utils.numerics import are_integers
from ..criteria.base import Gain
from ..criteria.function_adapter import CriterionFunction
from ..criteria.statistics import NodeStatistics, select_statistics
from ..data import Dataset
from .binning import bin_features
from .bounds.applicability import (
    Bounds,
    select_bounds,
    select_compact_widths,
    select_max_numeric_bins,
)
from .features import MISSING_BIN, Features
from .options import Options
from .presort import presort_columns
from .statistics import create_accumulator
from .statistics.interface import Accumulator
from .threads import Threads, count_threads
from .tie_breaking import compute_min_scale
from .tuning import DEFAULT_TUNING, Tuning

T = TypeVar("T")


@frozen(eq=False, kw_only=True)
class BuildContext:
    data: Dataset
    options: Options
    tuning: Tuning
    threads: Threads

    features: Features
    max_level_count: int
    has_fractional_instances: bool  # possibly: missing="fractional", and some value is missing
    has_integer_weights: bool  # every sample of every depth, so that sums of weights are exact

    statistics: NodeStatistics
    accumulator: Accumulator  # the same for kernels; each frontier has a copy with its samples
    compact_widths: tuple[int, ...]  # narrower tables, for nodes with few classes
    bounds: Bounds

    scores_by_impurity: bool  # the score is a gain, from an impurity of sums
    impurity_function: CriterionFunction  # the one in that gain: the centred form, if there is one
    min_scale: float  # see `tie_breaking.compute_gain_scale`

    _cache: dict[object, Any] = field(factory=dict, init=False)

    def compute_once(self, function: Callable[["BuildContext"], T]) -> T:
        """``function(self)``, for a value that every batch needs."""
        if function not in self._cache:
            self._cache[function] = function(self)
        result: T = self._cache[function]
        return result


def create_context(
    data: Dataset,
    options: Options,
    *,
    use_bounds: bool,
    n_jobs: int | None = 1,
    tuning: Tuning = DEFAULT_TUNING,
) -> tuple[BuildContext, Array]:
    """The context, and the order of the rows in each sorted column, which growing overwrites."""
    threads = Threads(count_threads(n_jobs), tuning.min_thread_cells)
    has_unit_weights = not np.count_nonzero(data.weights != 1)
    max_bins = MISSING_BIN
    if use_bounds and has_unit_weights:
        max_bins = select_max_numeric_bins(data, options.score, tuning)
    features = bin_features(data, options.branching, min(max_bins, len(data) // 2))
    orders = presort_columns(features, threads, tuning)

    has_fractional_instances = options.missing == "fractional" and bool(
        features.columns["has_missing"].any()
    )
    is_unweighted = has_unit_weights and not has_fractional_instances
    compact_widths = select_compact_widths(data, options.score, tuning) if use_bounds else ()
    accumulator = create_accumulator(
        data, is_unweighted=is_unweighted, compacts_classes=bool(compact_widths)
    )
    bounds = Bounds()
    if use_bounds:
        bounds = select_bounds(
            data, options, features, accumulator, tuning, is_unweighted=is_unweighted
        )
    statistics = select_statistics(data.schema)
    impurity = options.impurity
    context = BuildContext(
        data=data,
        options=options,
        tuning=tuning,
        threads=threads,
        features=features,
        max_level_count=max(data.schema.level_counts),
        has_fractional_instances=has_fractional_instances,
        has_integer_weights=is_unweighted
        or (not has_fractional_instances and are_integers(data.weights)),
        statistics=statistics,
        accumulator=accumulator,
        compact_widths=compact_widths,
        bounds=bounds,
        scores_by_impurity=isinstance(options.score, Gain) and impurity.of != "targets",
        impurity_function=impurity.centred or impurity.adapter,
        min_scale=compute_min_scale(impurity, statistics.width),
    )
    return context, orders
