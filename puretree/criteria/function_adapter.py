"""Calling a user's function: in batches where that is correct, with errors that show the input."""

import math
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import field, frozen

from .._utils.arrays import Array, Floats
from .._utils.tracing import trace_call
from .._utils.warnings import emit_warning
from ..errors import Argument, CriterionError, SlowCriterionWarning
from .batching import (
    MISMATCH_VIOLATION,
    BatchLog,
    are_values_close,
    make_sample_counts,
    make_sample_moments,
)
from .statistics import MOMENTS

InputKind: TypeAlias = Literal["shares", "counts", "moments", "targets", "table"]

_MIN_BATCH_SIZE = 3  # fewer cases get single calls, which need no verification
_MAX_CASE_SIZE = 2**14  # a batch of larger cases saves no time


def _make_picklable(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, or a copy that ``pickle`` can find if a decorator has taken over its name."""
    if type(function) is not FunctionType or not function.__qualname__.isidentifier():
        return function
    if id(function.__globals__.get(function.__name__)) == id(function):
        return function
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    copy.__doc__ = function.__doc__
    copy.__module__ = function.__module__
    copy.__qualname__ = f"{function.__name__}.function"  # that is, FunctionWrapper.function
    copy.__dict__.update(function.__dict__)
    return copy


@frozen
class CriterionFunction:
    """The adapter between the library's arrays and a user's function.

    A *case* is the input for one value: a node's class counts; its weight, mean and variance,
    followed by a centre if the function takes one; or a split's table of counts. A *prepared* case
    is a copy that the function may modify, normalized if the function takes class probabilities.

    Attributes:
        function: The user's function.
        name: The name that is printed.
        input_kind: What the function takes.
        parameters: The keyword arguments of every call, as pairs.
        vectorized: Whether batches are declared to give the values of single calls.
        log: Set only in a copy for one call of the library, since a function may change later.
    """

    function: Callable[..., Any] = field(converter=_make_picklable)
    name: str
    input_kind: InputKind
    parameters: tuple[tuple[str, Any], ...] = ()
    vectorized: bool = False
    log: BatchLog | None = field(default=None, eq=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.function, self.name, self.input_kind, self.parameters, self.vectorized
        return CriterionFunction, fields

    @property
    def rejection(self) -> float:
        """The value that rejects a candidate."""
        return -math.inf if self.input_kind == "table" else math.inf

    def attach_log(self, log: BatchLog) -> "CriterionFunction":
        """A copy that records its verification of batches in ``log``."""
        return CriterionFunction(
            self.function, self.name, self.input_kind, self.parameters, self.vectorized, log
        )

    def evaluate(self, cases: Floats) -> Floats:
        """A finite value, or the rejection, for each case along the first axis."""
        if self.log is None:
            return self.attach_log(BatchLog()).evaluate(cases)
        if len(cases) >= _MIN_BATCH_SIZE:
            values = self.evaluate_batch(self._prepare_cases(cases))
            if values is not None:
                return values
        return self.evaluate_singly(cases)

    @np.errstate(all="ignore")
    def evaluate_batch(self, prepared: Floats) -> Floats | None:
        """The values of prepared cases from one call, or ``None`` if single calls are needed."""
        assert self.log is not None
        if len(prepared) < _MIN_BATCH_SIZE or not self.accepts_batches(prepared.shape[1:]):
            return None
        index = self.log.select_recheck_index(len(prepared))
        rechecked_case = None if index is None else prepared[index].copy()
        try:
            values = self._call_prepared(prepared)
        except Exception:  # single calls will either succeed or identify the failing case
            return None
        if values.shape != prepared.shape[:1] or not self._is_valid(np.add.reduce(values, None)):
            return None
        if rechecked_case is None or self._matches_single_call(rechecked_case, values, index):
            return values
        self.log.record_mismatch()
        return None

    @np.errstate(all="ignore")
    def evaluate_singly(self, cases: Floats) -> Floats:
        """The values from one call for each case, or an error that shows the failing case."""
        cache: dict[bytes, float] = {}  # small nodes repeat the same few counts
        cases = np.ascontiguousarray(cases)
        values = np.empty(len(cases))
        for index, prepared in enumerate(self._prepare_cases(cases)):
            key = prepared.tobytes()
            if key not in cache:
                cache[key] = self._call_checked(self._call_single, (prepared,), cases[index])
            values[index] = cache[key]
        violation = self.log.take_unreported_violation() if self.log else None
        if violation is not None:
            emit_warning(self._make_slow_warning(violation))
        return values

    def evaluate_unchecked(self, cases: Floats) -> Floats:
        """The function's result for one case or a batch, without any validation."""
        return self._call_prepared(self._prepare_cases(cases))

    @np.errstate(all="ignore")
    def evaluate_targets(self, targets: Array, weights: Floats) -> float:
        """The value of a function that takes a node's rows."""
        return self._call_checked(self._call_function, (targets.copy(), weights.copy()), targets)

    def accepts_batches(self, shape: tuple[int, ...]) -> bool:
        """Whether cases of this shape may be batched: by declaration, or as tracing shows."""
        log = self.log
        assert log is not None
        if log.single_calls_only or log.has_mismatch or math.prod(shape) > _MAX_CASE_SIZE:
            return False
        if not self.vectorized and shape not in log.violations:
            log.violations[shape] = self._find_batch_violation(shape)
        return log.violations.get(shape) is None

    @np.errstate(all="ignore")
    def _find_batch_violation(self, shape: tuple[int, ...]) -> str | None:
        samples = self._prepare_cases(self._make_sample_batch(shape))
        index = 1
        case = samples[index].copy()
        arguments = self._split_arguments(samples)
        result, violation = trace_call(self.function, arguments, dict(self.parameters))
        if violation is not None:
            return violation
        # Tracing misses an operation that mixes cases but keeps the axis, such as p[::-1].
        with suppress(TypeError, ValueError):
            values = np.array(result, np.float64)
            if values.shape == samples.shape[:1] and self._matches_single_call(case, values, index):
                return None
        return MISMATCH_VIOLATION

    def _matches_single_call(self, prepared: Floats, values: Floats, index: Any) -> bool:
        """Whether ``values[index]``, from a batch, equals the result of a single call."""
        try:
            single_value = self._call_single(prepared).item()
            if are_values_close(single_value, values[index], scale=single_value):
                return True
            # A value near 0 has the rounding error of larger terms, so estimate their magnitude.
            sample_values = self.evaluate_unchecked(self._make_sample_batch(prepared.shape))
        except Exception:
            return False
        magnitudes = np.abs(np.append(values, sample_values))
        scale = magnitudes[np.isfinite(magnitudes)].max(initial=0)
        return are_values_close(single_value, values[index], scale)

    def _make_sample_batch(self, shape: tuple[int, ...]) -> Floats:
        if self.input_kind == "moments":
            return make_sample_moments(shape)
        return make_sample_counts(shape)

    def _prepare_cases(self, cases: Floats) -> Floats:
        if self.input_kind == "shares":
            return cases / np.add.reduce(cases, -1, keepdims=True)
        return cases.copy(order="K")

    def _split_arguments(self, cases: Floats) -> list[Floats]:
        if self.input_kind == "moments":  # the function takes all but the weight
            return [cases[..., index][()] for index in range(1, cases.shape[-1])]
        return [cases]

    def _call_prepared(self, cases: Floats) -> Floats:
        return self._call_function(*self._split_arguments(cases))

    def _call_single(self, prepared: Floats) -> Floats:
        try:
            return self._call_prepared(prepared.copy())
        except (IndexError, np.exceptions.AxisError):  # written for batches only, with axis=1
            return self._call_prepared(prepared[None])

    def _call_function(self, *arguments: Any) -> Floats:
        keywords = dict(self.parameters) if self.parameters else {}
        value = self.function(*arguments, **keywords)
        if value is None:
            raise TypeError("it returned None, so it may lack a return statement")
        return np.array(value, np.float64)

    def _call_checked(
        self, call: Callable[..., Floats], arguments: tuple[Any, ...], case: Array
    ) -> float:
        try:
            value = float(call(*arguments).item())
        except ImportError:  # its message has the install command
            raise
        except Exception as error:
            raise self._make_error(f"raised {type(error).__name__} ({error})", case) from error
        if not self._is_valid(value):
            raise self._make_error(f"returned {value}", case)
        return value

    def _is_valid(self, value: float) -> bool:
        return math.isfinite(value) or value == self.rejection

    def _make_error(self, outcome: str, case: Array) -> CriterionError:
        if self.input_kind == "moments":
            description = f"weight, mean and variance {_format_case(case[: MOMENTS.width])}"
        elif self.input_kind == "targets":
            description = f"targets {_format_case(case)}"
        else:
            description = f"counts {_format_case(case)}"
        remedy = "It must return one finite number"
        if self.input_kind != "targets" and not case.all():
            remedy += ", also where an input is 0: for p * log2(p), use pt.information.xlog2x(p)"
        return CriterionError(
            f"The criterion {self.name} {outcome} on the {description}.",
            f"{remedy}. To reject a candidate, return {self.rejection}.",
        )

    def _make_slow_warning(self, violation: str) -> SlowCriterionWarning:
        return SlowCriterionWarning(
            f"{self.name} {violation}, so it is called once for each node. The result is correct.",
            (
                "For speed, use NumPy on the last axis, as in 1 - (p**2).sum(axis=-1), np.where "
                "for if, and p.shape[-1] for len(p); or, if batches do give the values of single "
                "calls, declare ",
                Argument("vectorized", True),
                ".",
            ),
        )


@frozen(slots=False, repr=False)
class FunctionWrapper:
    """The result of a decorator of this package. It has the function's name and docstring."""

    adapter: CriterionFunction

    def __attrs_post_init__(self) -> None:
        vars(self).update(__doc__=self.function.__doc__, __module__=self.function.__module__)

    def __repr__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name that is printed, with any parameters."""
        return self.adapter.name

    @property
    def function(self) -> Callable[..., Any]:
        """The undecorated function."""
        return self.adapter.function


def _format_case(case: Array) -> str:
    text = np.array2string(case, separator=", ", formatter={"all": "{:g}".format})
    return " ".join(text.split())
