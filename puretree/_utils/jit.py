"""Decorators and primitives for kernels: the loops over rows that Numba compiles.

A user's function is never compiled.
"""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload

from . import numba_compat
from .kernel_cache import KernelCache
from .numba_compat import trailing_zeros

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=tuple[Any, ...])

# Without Numba's runtime a kernel cannot allocate, so it writes only to arrays that it is given.
# It also counts no references, which makes calls between kernels cheap and compiling quick.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba tests a signed index for being negative, and promotes a signed-unsigned mix to a float.
unsigned = cast(Callable[[Any], int], np.uint64)
signed = cast(Callable[[Any], int], np.int64)


def kernel(function: F) -> F:
    """Compile a function that Python calls, and cache the machine code on disk where possible.

    The cache is valid until the function, or anything that it names, changes. A function that is
    implemented through ``numba.extending.overload`` must list its implementations in an attribute
    ``kernel_dependencies``.
    """
    dispatcher = numba_compat.create_dispatcher(function, **_OPTIONS)
    numba_compat.attach_cache(dispatcher, KernelCache(dispatcher))
    return cast(F, dispatcher)


def subkernel(function: F, *, inline: bool = False) -> F:
    """Compile a function that only kernels call. ``function`` itself is not modified."""
    dispatcher = numba_compat.create_dispatcher(
        function, **_OPTIONS, no_cpython_wrapper=True, forceinline=inline
    )
    numba_compat.disable_literal_specialization(dispatcher)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """Compile a small function into each kernel that calls it."""
    return subkernel(function, inline=True)


class Packed(tuple[Any, ...], Generic[T]):
    """The type of a named tuple ``T`` that is passed as a plain tuple. It has no instances.

    Numba takes over a microsecond to recognize each named tuple among a kernel's arguments, which
    is a tenth of the time of a small tree. The kernel restores it with ``T(*packed)``.
    """


pack: Callable[[T], Packed[T]] = itemgetter(slice(None))


def generic(default: F) -> F:
    """Like ``functools.singledispatch``, for kernels: resolved at compile time, and inlined.

    The first argument is a named tuple, whose class selects an ``implements`` or else ``default``.
    """
    implementations: dict[type, Callable[..., Any]] = {}

    def select_implementation(*argument_types: Any) -> Callable[..., Any]:
        return implementations.get(argument_types[0].instance_class, default)

    options = numba_compat.filter_options(_OPTIONS | {"forceinline": True})
    overload(default, jit_options=options, strict=False)(select_implementation)
    vars(default).update(implementations=implementations, kernel_dependencies=[implementations])
    return default


def implements(generic_function: Callable[..., Any], tuple_class: type) -> Callable[[F], F]:
    """Register the implementation of a ``generic`` function for one class of named tuple."""

    def register_implementation(implementation: F) -> F:
        vars(generic_function)["implementations"][tuple_class] = implementation
        return implementation

    return register_implementation


def _define_fused_multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return numba.float64(numba.float64, numba.float64, numba.float64), generate_code


fused_multiply_add: Callable[[float, float, float], float] = intrinsic(_define_fused_multiply_add)
"""``a * b + c`` with one rounding. Only kernels can call it."""


def _count_trailing_zeros_by_instruction(word: int) -> int:
    return signed(trailing_zeros(signed(word)))


def _count_trailing_zeros_by_loop(word: int) -> int:
    for bit in range(64):
        if (signed(word) >> bit) & 1:
            return bit
    return 64


count_trailing_zeros = inlined(
    _count_trailing_zeros_by_instruction if trailing_zeros else _count_trailing_zeros_by_loop
)
"""The index of the lowest set bit of a 64-bit integer, or 64 for 0. Only kernels can call it."""
