"""Verifying that a function gives the same values on a batch as in single calls.

A function that is not declared ``vectorized`` is first traced on a sample batch. In addition, one
case of some real batches is *rechecked*: compared with the result of a single call.
"""

import math
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np
from attrs import define, field

from .._utils.arrays import Floats

F = TypeVar("F", bound=Callable[..., Any])

MISMATCH_VIOLATION = "gives other values on a batch than on single nodes"

_ALWAYS_RECHECKED_SIZE = 1024  # from this batch size on, one single call costs little
_RECHECK_INDEX_STRIDE = 1_000_003  # a prime, so that the rechecked index varies
_BATCH_TOLERANCE = 1e-13  # below that of ties, and above the effect of another order of summation
_SAMPLE_BATCH_SIZES = (23, 29, 31)  # tracing needs a prime that divides no axis of a case


class BatchMismatchError(Exception):
    """A recheck failed, so the values of earlier batches cannot be trusted either."""


@define
class BatchLog:
    """What one call of the library has established about batching one function.

    Attributes:
        single_calls_only: Whether the caller forbids batches.
        violations: For each traced shape of case, why it cannot be batched, or ``None``.
        has_mismatch: Whether a recheck has failed.
        batch_count: The number of batches so far.
        is_reported: Whether a ``SlowCriterionWarning`` has been emitted, or is suppressed.
    """

    single_calls_only: bool = False
    violations: dict[tuple[int, ...], str | None] = field(factory=dict)
    has_mismatch: bool = False
    batch_count: int = 0
    is_reported: bool = False

    def select_recheck_index(self, batch_size: int) -> int | None:
        """Count a batch, and return the index of the case to recheck, if any.

        A small batch is rechecked only if its number is a power of two.
        """
        self.batch_count += 1
        if batch_size < _ALWAYS_RECHECKED_SIZE and self.batch_count.bit_count() > 1:
            return None
        return self.batch_count * _RECHECK_INDEX_STRIDE % batch_size

    def record_mismatch(self) -> None:
        """Forbid further batches, and abort the search if it has used earlier ones."""
        self.has_mismatch = True
        if self.batch_count > 1:
            raise BatchMismatchError

    def find_violation(self) -> str | None:
        """The first reason that the function cannot be batched, if any."""
        for violation in list(self.violations.values()):  # another thread may add one
            if violation is not None:
                return violation
        return MISMATCH_VIOLATION if self.has_mismatch else None

    def take_unreported_violation(self) -> str | None:
        """The result of ``find_violation``, at most once."""
        violation = None if self.is_reported else self.find_violation()
        if violation is not None:
            self.is_reported = True
        return violation


def restart_on_mismatch(search: F) -> F:
    """Run a search again after a failed recheck. Its log then permits only single calls."""

    @wraps(search)
    def run_search(*args: Any, **kwargs: Any) -> Any:
        try:
            return search(*args, **kwargs)
        except BatchMismatchError:
            return run_search(*args, **kwargs)

    return cast(F, run_search)


def are_values_close(first: float, second: float, scale: float) -> bool:
    """Whether two values are equal up to the rounding error of terms of magnitude ``scale``."""
    if not (math.isfinite(first) and math.isfinite(second)):
        return first == second or (math.isnan(first) and math.isnan(second))
    return abs(first - second) <= _BATCH_TOLERANCE * abs(scale)


@lru_cache(maxsize=64)
def make_sample_counts(shape: tuple[int, ...]) -> Floats:
    """A batch of class counts of this shape. In every second case, some classes are absent."""
    random = np.random.default_rng(0)
    counts = _generate_sample_batch(shape, random)
    counts[::2, ..., 1:] *= random.random(counts[::2, ..., 1:].shape) < 0.5
    return counts


@lru_cache(maxsize=2)
def make_sample_moments(shape: tuple[int, ...]) -> Floats:
    """A batch of moments of this shape. In every third case, the variance is 0."""
    moments = _generate_sample_batch(shape, np.random.default_rng(0))
    moments[::3, 2] = 0
    return moments


def _generate_sample_batch(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """Positive integers of varied magnitude."""
    batch_size = next(prime for prime in _SAMPLE_BATCH_SIZES if math.prod(shape) % prime)
    bases = random.integers(1, 9, (batch_size, *shape))
    exponents = random.integers(1, 4, (batch_size, *shape))
    return np.asfortranarray(bases**exponents, dtype=np.float64)
