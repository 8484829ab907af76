"""Testing a criterion's declarations on fixed samples, which can refute one and never grant it.

A function may change between calls, so no result is cached. ``pt.laws.check`` searches harder.

The samples lie on *lines*: sequences of cases in which each step adds the same rows to a node.
They are stored as ``cases[step * _LINE_COUNT + line]``.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Floats
from ..errors import Argument, CriterionError, InputError
from .base import Impurity, Score, get_function_criterion
from .function_adapter import CriterionFunction, InputKind
from .impurities import compute_tsallis_term
from .statistics import MOMENTS, append_centre

_TOLERANCE = 1e-9  # far above rounding error, and far below a violation that samples can detect
_LINE_COUNT = 96
_STEP_COUNT = 6


class _Lines(NamedTuple):
    cases: Floats
    weights: Floats  # of the node, or of the first branch of a table


class _Residuals(NamedTuple):
    """By how much each sample violates a declaration, and the values that set the tolerance."""

    errors: Floats
    values: Floats
    step_count: int = 1  # the number of consecutive cases on a line that one error involves


@np.errstate(all="ignore")
def check_declarations(score: Score, class_count: int | None) -> None:
    """Raise an ``InputError`` if a sample refutes a declaration. ``None`` means regression."""
    criterion = get_function_criterion(score)
    declarations = criterion.declarations
    adapter = criterion.adapter
    centred = criterion.centred if isinstance(criterion, Impurity) else None
    if adapter.input_kind == "targets":
        return
    if not (declarations.concave or declarations.quasiconvex or centred):
        return
    cases, weights = _make_lines(class_count, adapter.input_kind)
    values = _evaluate_samples(adapter, cases)

    if declarations.concave:
        residuals = _measure_concavity(values * weights)
        _check_residuals(adapter, "concave", True, residuals, cases)
    if declarations.quasiconvex:
        _check_residuals(adapter, "quasiconvex", True, _measure_quasiconvexity(values), cases)
    order = declarations.tsallis_order
    if order is not None and class_count is not None and class_count > 1:
        residuals = _measure_tsallis_error(values, class_count, order)
        _check_residuals(adapter, "tsallis_order", order, residuals, cases)
    if declarations.linear_in_variance:
        intercepts = _evaluate_samples(adapter, cases * (1, 1, 0))
        residuals = _measure_linearity(values, intercepts, variances=cases[:, 2])
        _check_residuals(adapter, "linear_in_variance", True, residuals, cases)
    if centred is not None:
        centred_values = _evaluate_samples(centred, append_centre(cases, 1.0))
        # The gains are equal if weight times the difference is linear along each line.
        residuals = _measure_curvature((centred_values - values) * weights)
        _check_residuals(adapter, "centred", ..., residuals, cases)


@np.errstate(all="ignore")
def check_absent_classes(score: Score, class_count: int) -> None:
    """Raise an ``InputError`` if dropping absent classes changes the value of a sample."""
    adapter = get_function_criterion(score).adapter
    compact_cases, full_cases = _make_compact_and_full_cases(class_count, adapter.input_kind)
    expected = _evaluate_samples(adapter, full_cases)
    errors = np.abs(_evaluate_samples(adapter, compact_cases) - expected)
    residuals = _Residuals(errors, expected)
    _check_residuals(adapter, "ignores_absent_classes", True, residuals, full_cases)


def _evaluate_samples(adapter: CriterionFunction, cases: Floats) -> Floats:
    """The values, with NaN for those that can refute nothing."""
    try:
        values = adapter.evaluate(cases)
    except CriterionError:  # the data may not have that case; if it does, the search raises
        return np.full(len(cases), np.nan)
    values[values == adapter.rejection] = np.nan
    return values


def _get_consecutive_steps(values: Floats) -> tuple[Floats, Floats, Floats]:
    """The values before, at and after each interior step of each line."""
    return values[: -2 * _LINE_COUNT], values[_LINE_COUNT:-_LINE_COUNT], values[2 * _LINE_COUNT :]


def _measure_concavity(values: Floats) -> _Residuals:
    before, middle, after = _get_consecutive_steps(values)
    return _Residuals((before + after) / 2 - middle, values, step_count=3)


def _measure_quasiconvexity(values: Floats) -> _Residuals:
    before, middle, after = _get_consecutive_steps(values)
    return _Residuals(middle - np.maximum(before, after), values, step_count=3)


def _measure_curvature(values: Floats) -> _Residuals:
    before, middle, after = _get_consecutive_steps(values)
    return _Residuals(np.abs((after - middle) - (middle - before)), values, step_count=3)


def _measure_tsallis_error(values: Floats, class_count: int, order: float) -> _Residuals:
    """The deviation of ``values`` from a positive multiple of the Tsallis entropy."""
    entropies, divisors = _compute_tsallis_values(class_count, order)
    multiple = abs(_get_first_finite(values / divisors))
    return _Residuals(np.abs(values - multiple * entropies), values)


def _measure_linearity(values: Floats, intercepts: Floats, variances: Floats) -> _Residuals:
    """The deviation of ``values`` from ``intercepts + constant * variances``."""
    slopes = (values - intercepts) / variances
    return _Residuals(np.abs(slopes - _get_first_finite(slopes)) * variances, values)


def _get_first_finite(values: Floats) -> float:
    return float(values[np.isfinite(values).argmax()])


def _check_residuals(
    adapter: CriterionFunction, keyword: str, value: object, residuals: _Residuals, cases: Floats
) -> None:
    """Raise if a finite error is large. ``keyword=value`` is the declaration under test."""
    errors, values, step_count = residuals
    max_error = errors.max()
    scale = np.abs(values).max()
    if not math.isfinite(max_error + scale):
        errors = np.where(np.isfinite(errors), errors, 0.0)
        max_error = errors.max()
        scale = np.abs(values[np.isfinite(values)]).max(initial=0)
    if max_error <= _TOLERANCE * scale:
        return
    counterexample = cases[errors.argmax() :: _LINE_COUNT][:step_count]
    declaration = Argument(keyword, value)
    noun = "moments" if adapter.input_kind == "moments" else "counts"
    raise InputError(
        (
            f"{adapter.name} is declared ",
            Argument(keyword) if value is True else declaration,
            f", but is not at the {noun} {counterexample.tolist()!r:.400}.",
        ),
        ("Remove ", declaration, "; pt.laws.check finds a small counterexample."),
    )


@lru_cache(maxsize=16)
def _make_lines(class_count: int | None, input_kind: InputKind) -> _Lines:
    if class_count is None:
        moments = np.asfortranarray(_make_moment_lines().reshape(-1, MOMENTS.width))
        return _Lines(moments, MOMENTS.compute_weight(moments))
    lines = _make_count_lines(class_count)
    weights = lines.sum(axis=-1).ravel()
    if input_kind == "table":  # the rows move from the second branch, which never becomes empty
        parent_counts = lines[-1:] + lines[:1, ::-1] + 1
        lines = np.stack([lines, parent_counts - lines], axis=-2)
    return _Lines(np.asfortranarray(lines.reshape(-1, *lines.shape[2:])), weights)


def _make_moment_lines() -> Floats:
    """Moments ``[step, line, :]`` of one group of rows plus ``step`` copies of another."""
    groups = np.random.default_rng(0).lognormal(0, 1, (1, _LINE_COUNT, 2, MOMENTS.width))
    groups = groups.repeat(_STEP_COUNT, axis=0)
    groups[..., 1, 0] *= np.arange(_STEP_COUNT)[:, None]
    return MOMENTS.merge_branches(groups)


def _make_count_lines(class_count: int) -> Floats:
    """Integer counts ``[step, line, class]``, with a majority class that varies with the line."""
    random = np.random.default_rng(0)
    densities = random.choice([0.9, min(0.5, 2 / class_count)], (2, _LINE_COUNT, 1))
    shape = (2, _LINE_COUNT, class_count)
    starts, increments = random.integers(1, 4, shape) * (random.random(shape) < densities)
    line_indices = np.arange(_LINE_COUNT)
    majority_cells = (line_indices, line_indices % class_count)
    starts[::2] = 0  # these lines start at a pure node
    increments[: _LINE_COUNT // 2] = np.minimum(increments[: _LINE_COUNT // 2], 1)
    increments[majority_cells] *= line_indices % 5 == 0
    multipliers = np.maximum(1, increments.sum(axis=1) // 2)
    starts[majority_cells] += random.choice([1, 4, 8, 16, 40], _LINE_COUNT) * multipliers
    return np.asarray(starts + np.arange(_STEP_COUNT)[:, None, None] * increments, np.float64)


@lru_cache(maxsize=16)
def _compute_tsallis_values(class_count: int, order: float) -> tuple[Floats, Floats]:
    """The entropy of each sample, and the same with NaN where it is too small to divide by."""
    cases, weights = _make_lines(class_count, "shares")
    entropies = -compute_tsallis_term(cases / weights[:, None], order).sum(axis=-1)
    return entropies, np.where(entropies > 0.01 * entropies.max(), entropies, np.nan)


@lru_cache(maxsize=16)
def _make_compact_and_full_cases(class_count: int, input_kind: InputKind) -> tuple[Floats, Floats]:
    """Cases of three classes, and the same cases with those among ``class_count`` classes."""
    random = np.random.default_rng(0)
    case_count = 64
    shape = (case_count, 2, 3)
    compact = random.integers(1, 8, shape) ** random.integers(1, 6, shape)
    labels = np.sort(random.random((case_count, class_count)).argsort(axis=1)[:, :3], axis=1)
    full = np.zeros((case_count, 2, class_count))
    np.put_along_axis(full, labels[:, None], compact, axis=-1)
    branches = slice(None) if input_kind == "table" else 0
    return np.asfortranarray(compact[:, branches], np.float64), np.asfortranarray(full[:, branches])
