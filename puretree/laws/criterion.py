"""Any criterion as a function of tables of integer counts, with NaN where it fails.

A table of one row is a node, and its value is an impurity. A table of several rows is a split, and
its value is a score. For regression, each column counts one value of the target.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import field, frozen

from .._utils.arrays import Array, Floats, Ints
from .._utils.validation import check_integer
from ..criteria.base import (
    Criterion,
    Gain,
    Impurity,
    Ratio,
    Score,
    TableScore,
    attach_logs,
    get_display_name,
    get_function_criterion,
)
from ..criteria.decorators import convert_to_score
from ..criteria.function_adapter import CriterionFunction
from ..criteria.registry import named
from ..criteria.statistics import MOMENTS
from ..errors import Argument, CriterionError, InputError

_MAX_CLASS_COUNT = 200
# The targets of the first columns, for a function of moments: varied in sign and magnitude.
_INITIAL_TARGETS = (0, 1, 2, 3, 0.1, 10, -1, 0.5, 40, -7)
_FLOAT32_RELATIVE_ERROR = 2e-7
_FLOAT64_RELATIVE_ERROR = 1e-14


@frozen(eq=False, slots=False)
class CriterionUnderTest:
    """A criterion, and the lowest regression target that it may be given."""

    score: Score
    min_target: float | None
    # By the shape of a case, then by its bytes.
    _value_cache: dict[tuple[int, ...], dict[bytes, float]] = field(
        factory=dict, init=False, repr=False
    )
    # By the class count and the order of magnitude of the sample count.
    _scale_cache: dict[tuple[int, int], tuple[float, float]] = field(
        factory=dict, init=False, repr=False
    )

    @property
    def function_criterion(self) -> Impurity | TableScore:
        return get_function_criterion(self.score)

    @property
    def adapter(self) -> CriterionFunction:
        return self.function_criterion.adapter

    @property
    def name(self) -> str:
        return get_display_name(self.score)

    @property
    def input_kind(self) -> str:
        return self.adapter.input_kind

    @property
    def is_impurity(self) -> bool:
        return isinstance(self.score, Gain) and not isinstance(self.score, Ratio)

    @property
    def centred_form(self) -> CriterionFunction | None:
        criterion = self.function_criterion
        return criterion.centred if isinstance(criterion, Impurity) else None

    @property
    def min_table_rows(self) -> int:
        """The rows of the smallest table that it takes: one node, or two branches."""
        return 1 if self.is_impurity else 2

    @cached_property
    def is_regression(self) -> bool:
        """Whether targets are numbers. A function of targets that fails on floats takes classes."""
        if self.input_kind != "targets":
            return self.input_kind == "moments"
        targets = np.array([0.0, 0, 1, 1]) + max(self.min_target or 0, 0)
        return bool(np.isfinite(call_or_nan(self.adapter.evaluate_targets, targets, np.ones(4))))

    def make_targets(self, class_count: int) -> Array:
        """The class index or regression target that each column counts."""
        if not self.is_regression:
            return np.arange(class_count)
        targets = np.arange(class_count, dtype=np.float64)
        if self.input_kind == "moments":
            targets += 1  # continues from 11, above the initial target of 10
            targets[: len(_INITIAL_TARGETS)] = _INITIAL_TARGETS[:class_count]
        if self.min_target is None:
            return targets
        return np.abs(targets) + max(self.min_target, 0)

    def make_arguments(self, cases: Ints) -> Floats:
        """The counts as the adapter takes them: as floats, or reduced to moments."""
        if self.input_kind != "moments":
            return np.asfortranarray(cases, dtype=np.float64)
        moments = np.broadcast_arrays(cases, self.make_targets(cases.shape[-1]), 0.0)
        return MOMENTS.merge_branches(np.stack(moments, axis=-1))

    def needs_single_calls(self, class_count: int) -> bool:
        """Whether the function cannot be called on batches, which makes it slow."""
        if self.input_kind == "targets":
            return True
        shapes = {"table": (2, class_count), "moments": (3,)}
        return not self.adapter.accepts_batches(shapes.get(self.input_kind, (class_count,)))

    def evaluate_tables(self, tables: Ints) -> Floats:
        """The value of each of ``tables[case, row, class]``."""
        if self.input_kind == "table":
            return self._evaluate_cases(tables)
        case_count, row_count, _ = tables.shape
        if row_count == 1:
            return self._evaluate_cases(tables[:, 0])
        nodes = np.concatenate([tables.sum(axis=1), *tables.swapaxes(0, 1)])
        parent, children = np.split(self._evaluate_cases(nodes), [case_count])
        return self.combine_impurities(parent, children.reshape(row_count, case_count).T, tables)

    def combine_impurities(self, parent: Floats, children: Floats, tables: Ints) -> Floats:
        """The score of each table: ``-inf`` if it is rejected, and NaN if it is undefined."""
        assert isinstance(self.score, Gain)
        has_infinite_gain = (parent == np.inf) & (children < np.inf).all(axis=-1)
        # Tested here, because a ratio would turn a NaN gain into 0.
        is_undefined = has_infinite_gain | np.isnan(parent + children.sum(axis=-1))
        sizes = tables.sum(axis=-1, dtype=np.float64)
        parent = np.where(is_undefined, 0.0, parent)
        scores = self.score.evaluate_parts(parent, children, sizes, 0.0)
        return np.where(is_undefined, np.nan, scores)

    def evaluate_function(self, function: CriterionFunction, arguments: Floats) -> Floats:
        """The value of each case: in one batch if ``function`` accepts batches, or else singly."""
        if len(arguments) and function.accepts_batches(arguments.shape[1:]):
            values = np.asarray(call_or_nan(function.evaluate_unchecked, arguments))
            if values.shape == (len(arguments),):
                return np.where(values == -function.rejection, np.nan, values)
        return self._evaluate_singly(lambda case: function.evaluate(case[None])[0], arguments)

    def evaluate_unverified_batch(self, cases: Ints) -> Floats:
        """The values from one call on all ``cases``, even if single calls would give others."""
        values = np.asarray(
            call_or_nan(self.adapter.evaluate_unchecked, self.make_arguments(cases))
        )
        return values if values.shape == (len(cases),) else np.full(len(cases), np.nan)

    def evaluate_single(self, case: Ints) -> float:
        """The value of one node or split. It raises the ``CriterionError`` that growing would."""
        if self.input_kind == "targets":
            targets = self.make_targets(len(case)).repeat(case)
            return self.adapter.evaluate_targets(np.sort(targets), np.ones(len(targets)))
        return float(self.adapter.evaluate(self.make_arguments(case[None]))[0])

    def evaluate_weighted(self, node: Ints) -> float:
        """The value of a function of targets, given each target once with its count as weight."""
        targets = self.make_targets(len(node))[node > 0]
        weights = node[node > 0].astype(np.float64)
        return float(call_or_nan(self.adapter.evaluate_targets, targets, weights))

    def estimate_tolerances(self, class_count: int, sample_counts: Ints) -> tuple[Floats, Floats]:
        """The tolerance and the rounding error of tables with these numbers of samples.

        A difference above the tolerance is real, and one below the rounding error is not. Both
        come from typical values, since a value near 0 hides the magnitude of its terms.
        """
        magnitudes = np.log10(np.maximum(sample_counts, 1)).astype(np.int64)
        scales = []
        for magnitude in range(magnitudes.max(initial=0) + 1):
            key = (class_count, magnitude)
            if key not in self._scale_cache:
                self._scale_cache[key] = self._measure_scale(class_count, magnitude)
            scales.append(self._scale_cache[key])
        value_range, rounding_error = np.maximum.accumulate(scales)[magnitudes].T
        return 1e-9 * value_range + 20 * rounding_error, rounding_error

    def _measure_scale(self, class_count: int, magnitude: int) -> tuple[float, float]:
        """The range and the rounding error of values at about ``10**magnitude`` samples."""
        tables = np.random.default_rng(0).integers(1, 7, (12, self.min_table_rows, class_count))
        tables[:4, 0, 1:] = 0  # includes pure nodes
        values = self.evaluate_tables(tables * 10 ** max(magnitude - 1, 0))
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        outputs = values if self.input_kind == "table" else self._evaluate_cases(tables[:, 0])
        is_float32 = (outputs.astype(np.float32) == outputs).all()
        relative_error = _FLOAT32_RELATIVE_ERROR if is_float32 else _FLOAT64_RELATIVE_ERROR
        return float(np.ptp(values)), float(relative_error * np.abs(values).max())

    def _evaluate_cases(self, cases: Ints) -> Floats:
        if self.input_kind == "targets":
            return self._evaluate_singly(self.evaluate_single, cases)
        return self.evaluate_function(self.adapter, self.make_arguments(cases))

    def _evaluate_singly(self, evaluate: Callable[[Array], float], cases: Array) -> Floats:
        cache = self._value_cache.setdefault(cases.shape[1:], {})
        keys = [case.tobytes() for case in np.ascontiguousarray(cases)]
        for key, case in zip(keys, cases, strict=True):
            if key not in cache:
                cache[key] = float(call_or_nan(evaluate, case))
        return np.array([cache[key] for key in keys], dtype=np.float64)


def wrap_criterion(criterion: Criterion | str) -> CriterionUnderTest:
    score = convert_to_score(named(criterion) if isinstance(criterion, str) else criterion)
    # A report has a law for batches, so is_reported suppresses the SlowCriterionWarning.
    return CriterionUnderTest(attach_logs(score, is_reported=True), score.domain.min_target)


def select_class_counts(
    criteria: Sequence[CriterionUnderTest], requested: int | None, defaults: tuple[int, ...]
) -> tuple[int, ...]:
    """The class counts to search: the one that is requested or declared, or else ``defaults``."""
    if requested is not None:
        requested = check_integer("classes", requested, 2, _MAX_CLASS_COUNT)
    class_count = requested
    for criterion in criteria:
        declared = criterion.score.domain.classes
        if declared is None:
            continue
        if class_count not in (None, declared):
            problem = f"{criterion.name} is defined for {declared} classes"
            if requested is None:
                raise InputError(
                    f"{problem}, and the other criterion for {class_count}.",
                    "Compare criteria that are defined for the same number of classes.",
                )
            raise InputError(
                (f"{problem}; got ", Argument("classes", requested), "."),
                "Use a number of classes for which every criterion is defined.",
            )
        class_count = declared
    return defaults if class_count is None else (int(class_count),)


def call_or_nan(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result of ``function``, or NaN if it raises an exception."""
    try:
        return function(*arguments)
    except Exception as error:
        cause = error.__cause__ if isinstance(error, CriterionError) else error
        if isinstance(cause, ImportError):  # a missing dependency violates no law
            raise cause from None
        return np.nan
