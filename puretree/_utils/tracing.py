"""Tracing a NumPy function, to test whether it evaluates the cases of a batch independently.

The function is called once, with a `Tracer` instead of each array. The batch size is a prime that
divides no other axis, so a result whose size is not a multiple of it has combined cases. If no such
result is used, and no traced value is converted to a Python value or an untraced array, then the
data cannot affect the control flow, and the result holds for all batches of that shape.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from operator import getitem, setitem
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np
from attrs import define, frozen
from numpy.lib.mixins import NDArrayOperatorsMixin

from .arrays import Array

F = TypeVar("F", bound=Callable[..., Any])

# NumPy does not dispatch these on their arguments, so they are replaced in the function's globals.
_CONSTRUCTORS = frozenset(
    {"array", "asanyarray", "asarray", "ascontiguousarray", "empty", "full", "ones", "zeros"}
)
_METADATA_FUNCTIONS = (np.ndim, np.result_type, np.shape)
_MIXES_CASES = "combines values across the batch axis"
_ESCAPES = "converts a batch to a Python value, or passes it to code that cannot be traced"


@define
class Trace:
    """The record of one call. ``violation`` is the first reason that batches are not safe."""

    batch_size: int
    violation: str | None = None

    def record_violation(self, reason: str) -> None:
        self.violation = self.violation or reason

    def apply_operation(self, operation: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Run a NumPy operation on the arrays behind its arguments, and trace the result."""
        inputs: list[Tracer] = []
        keywords = {name: _unwrap_tracers(value, inputs) for name, value in kwargs.items()}
        result = operation(*_unwrap_tracers(args, inputs), **keywords)
        if any(tracer.mixes_cases for tracer in inputs):
            self.record_violation(_MIXES_CASES)
        # An operation that returns None, such as setitem, writes to its first argument.
        outputs = kwargs.get("out", args[0] if result is None else None)
        for output in outputs if isinstance(outputs, tuple) else (outputs,):
            if type(output) is np.ndarray:
                self.record_violation(_ESCAPES)
        if result is None or operation in _METADATA_FUNCTIONS:
            return result
        is_selection = operation is getitem and isinstance(args[1], Tracer)
        return self._wrap_result(result, inputs, is_selection)

    def has_batch_axis(self, array: Any) -> bool:
        return bool(array.size % self.batch_size == 0)

    def _wrap_result(self, result: Any, inputs: list["Tracer"], is_selection: bool) -> Any:
        if isinstance(result, tuple | list):
            return [self._wrap_result(item, inputs, is_selection) for item in result]
        if not isinstance(result, np.ndarray | np.generic):
            self.record_violation(_ESCAPES)
            return result
        if self.has_batch_axis(result) or (is_selection and result.ndim):
            return Tracer(result, self)
        if not inputs:  # a constant
            return result
        # A selection such as p[p > 0] has no batch axis, but may be transformed elementwise.
        is_elementwise = any(result.shape == tracer.array.shape for tracer in inputs)
        return Tracer(result, self, mixes_cases=not is_elementwise)


@frozen(eq=False, slots=False)
class Tracer(NDArrayOperatorsMixin):
    """A proxy for an array. It is no subclass, which ``np.asarray`` would convert undetected."""

    array: Any
    trace: Trace
    mixes_cases: bool = False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that ``isinstance`` takes the branch that it takes for the array."""
        return type(self.array)

    def __array_ufunc__(self, ufunc: Any, method: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.trace.apply_operation(getattr(ufunc, method), *args, **kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return self.trace.apply_operation(function, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # such as __array_interface__, which would expose the memory
            raise AttributeError(name)
        value = getattr(self.array, name)
        if name in ("dtype", "ndim") or (name == "shape" and self.trace.has_batch_axis(self.array)):
            return value
        if callable(value):
            return partial(self.trace.apply_operation, getattr(type(self.array), name), self)
        return self.trace.apply_operation(getattr, self, name)

    def __getitem__(self, key: Any) -> Any:
        return self.trace.apply_operation(getitem, self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.trace.apply_operation(setitem, self, key, value)

    def __len__(self) -> int:
        if len(self.array) % self.trace.batch_size == 0:
            self.trace.record_violation("takes the length of the batch axis")
        if self.trace.has_batch_axis(self.array):
            return len(self.array)
        return len(self._expose_array())

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._expose_array(), dtype, copy=copy)

    def __bool__(self) -> bool:
        return bool(self._expose_array())

    def __float__(self) -> float:
        return float(self._expose_array())

    def __int__(self) -> int:
        return int(self._expose_array())

    def _expose_array(self) -> Any:
        self.trace.record_violation(_MIXES_CASES if self.mixes_cases else _ESCAPES)
        return self.array


def trace_call(
    function: Callable[..., Any], batches: Sequence[Array], keywords: dict[str, Any]
) -> tuple[Any, str | None]:
    """The function's result for ``batches[argument][case, ...]``, and its first violation."""
    trace = Trace(len(batches[0]))
    try:
        tracers = [Tracer(batch, trace) for batch in batches]
        result = _substitute_global(function, trace)(*tracers, **keywords)
    except Exception as error:
        return None, trace.violation or f"raises {type(error).__name__} on a traced batch"
    if not isinstance(result, Tracer):
        return result, trace.violation
    return result.array, trace.violation or (_MIXES_CASES if result.mixes_cases else None)


def traced_as_primitive(function: F) -> F:
    """Mark a function that evaluates cases independently, so that its body is not traced."""

    @wraps(function)
    def dispatch_call(*args: Any, **kwargs: Any) -> Any:
        for argument in args:
            if type(argument) is Tracer:
                return argument.trace.apply_operation(function, *args, **kwargs)
        return function(*args, **kwargs)

    return cast(F, dispatch_call)


def _unwrap_tracers(value: Any, tracers: list[Tracer]) -> Any:
    """The value with arrays instead of its tracers, which are appended to ``tracers``."""
    if type(value) is Tracer:
        tracers.append(value)
        return value.array
    if type(value) in (tuple, list):
        return type(value)([_unwrap_tracers(item, tracers) for item in value])
    return value


def _substitute_global(value: Any, trace: Trace) -> Any:
    """A proxy for NumPy, a copy of a function that uses this proxy, or else the value."""
    if value is np:
        return _TracedNumpy(trace)
    if type(value) is not FunctionType:
        return value
    namespace = _TracedGlobals(value.__globals__, trace)
    copy = FunctionType(value.__code__, namespace, None, value.__defaults__, value.__closure__)
    copy.__kwdefaults__ = value.__kwdefaults__
    copy.__dict__ = value.__dict__
    return copy


@frozen
class _TracedNumpy:
    """A proxy for the ``numpy`` module whose array constructors are traced."""

    trace: Trace

    def __getattr__(self, name: str) -> Any:
        value = getattr(np, name)
        return partial(self.trace.apply_operation, value) if name in _CONSTRUCTORS else value


class _TracedGlobals(dict[str, Any]):
    """A view of a module's globals that substitutes each on lookup. The module is not modified."""

    def __init__(self, namespace: dict[str, Any], trace: Trace) -> None:
        self.namespace = namespace
        self.trace = trace

    def __missing__(self, name: str) -> Any:
        return _substitute_global(self.namespace[name], self.trace)
