"""A hash of everything that a kernel's machine code depends on.

It covers the bytecode and constants of a function and, transitively, its default arguments, the
globals and closure cells that it names, and its attribute ``kernel_dependencies``. It ignores
comments, line numbers and the text of docstrings. The functions and classes of Python, NumPy and
Numba count by name only.
"""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, GenericAlias, ModuleType, UnionType
from typing import Any, NamedTuple

import numpy as np

from .numba_compat import decompose_numba_object

_LIBRARIES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}
_LITERAL_TYPES = {type(None), type(...), bool, int, float, complex, str, bytes, range, slice}
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_IMPORT_NAME = dis.opmap["IMPORT_NAME"]
_LOADS_OF_FIRST_CONSTANT = [bytes((opcode, 0)) for opcode in dis.hasconst]


class FingerprintError(TypeError):
    """A kernel depends on something whose changes cannot be detected, so it is not cached."""


def compute_fingerprint(value: object) -> str:
    """A hash of ``value`` and of all that it depends on, which is the same in every process."""
    return _hash_bytes(_Describer().describe(value).encode())


def find_functions(value: object) -> list[Callable[..., Any]]:
    """The Python functions that the fingerprint of ``value`` covers."""
    describer = _Describer()
    describer.describe(value)
    return list(describer.function_indices)


class _Describer:
    """One traversal of the dependencies, which writes each as text."""

    def __init__(self) -> None:
        self.function_indices: dict[FunctionType, int] = {}

    def describe(self, value: Any) -> str:
        if _is_literal(value):
            return repr(value)
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return self._describe_function(value)
        return f"{type(value).__qualname__}({self._describe_all(_decompose(value))})"

    def _describe_all(self, values: Iterable[Any]) -> str:
        return ",".join(map(self.describe, values))

    def _describe_function(self, function: FunctionType) -> str:
        if function in self.function_indices:
            return f"function#{self.function_indices[function]}"
        self.function_indices[function] = len(self.function_indices)
        code = _summarize_code(function.__code__)
        namespace = function.__globals__
        references = [(name, namespace[name]) for name in code.global_names if name in namespace]
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            references.append((name, cell.cell_contents))
        parts = [f"{function.__module__}.{function.__qualname__}", code.digest]
        for name, value in references:
            parts.append(f"{name}={self._describe_reference(value, code.names)}")
        parts.append(self._describe_all((function.__defaults__, function.__kwdefaults__)))
        parts.append(self._describe_all(getattr(function, "kernel_dependencies", ())))
        return f"function({';'.join(parts)})"

    def _describe_reference(self, value: Any, attribute_names: tuple[str, ...]) -> str:
        """Describe a module by those of its attributes that the function may read."""
        if not isinstance(value, ModuleType) or _is_library(value.__name__):
            return self.describe(value)
        parts = [value.__name__]
        for name in attribute_names:
            if hasattr(value, name):
                other_names = tuple(other for other in attribute_names if other != name)
                parts.append(
                    f"{name}={self._describe_reference(getattr(value, name), other_names)}"
                )
        return f"module({';'.join(parts)})"


def _is_literal(value: Any) -> bool:
    """Whether ``repr`` defines ``value``. Flat containers, such as options, count for speed."""
    if type(value) is dict:
        return _LITERAL_TYPES.issuperset(map(type, (*value, *value.values())))
    if type(value) is tuple:
        return _LITERAL_TYPES.issuperset(map(type, value))
    return type(value) in _LITERAL_TYPES


def _decompose(value: Any) -> Iterable[Any]:
    """The values that define ``value``, apart from the name of its type."""
    if isinstance(value, Enum):
        return type(value), value.name, value.value
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", None), *value
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, set | frozenset):
        return sorted(map(compute_fingerprint, value))
    if isinstance(value, np.dtype):
        return _format_dtype(value), value.isalignedstruct
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return value.dtype, value.shape, value.strides, _hash_bytes(value.tobytes())
    if isinstance(value, type):
        return _decompose_class(value)
    numba_parts = decompose_numba_object(value)
    if numba_parts is not None:
        return numba_parts
    return _decompose_library_object(value)


def _decompose_class(cls: Any) -> tuple[Any, ...]:
    name = f"{cls.__module__}.{cls.__qualname__}"
    if _is_library(cls.__module__) or issubclass(cls, BaseException):
        return (name,)
    if issubclass(cls, Enum):
        return name, {key: member.value for key, member in cls.__members__.items()}
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return name, cls._fields, cls._field_defaults
    raise FingerprintError(f"Cannot fingerprint the class {name}.")


def _decompose_library_object(value: Any) -> tuple[Any, ...]:
    if isinstance(value, ModuleType) and _is_library(value.__name__):
        return (value.__name__,)
    if isinstance(value, BuiltinFunctionType):
        return value.__self__, value.__name__
    if isinstance(value, np.ufunc):
        return (value.__name__,)
    if isinstance(value, GenericAlias | UnionType) or type(value).__module__ == "typing":
        return (repr(value),)  # an annotation of a nested function
    if hasattr(value, "__qualname__") and _is_library(getattr(value, "__module__", None)):
        return value.__module__, value.__qualname__
    raise FingerprintError(f"Cannot fingerprint an object of type {type(value).__qualname__}.")


def _is_library(module_name: str | None) -> bool:
    return module_name is not None and module_name.partition(".")[0] in _LIBRARIES


@cache
def _format_dtype(dtype: np.dtype[Any]) -> str:
    return str(dtype.descr)


class _CodeSummary(NamedTuple):
    """A code object and those nested in it."""

    digest: str
    global_names: tuple[str, ...]
    names: tuple[str, ...]  # of globals and of attributes


@cache
def _summarize_code(code: CodeType) -> _CodeSummary:
    if _IMPORT_NAME in code.co_code[::2]:
        raise FingerprintError(f"Cannot fingerprint {code.co_qualname}, which has an import.")
    global_names = list(_find_global_names(code))
    names = list(code.co_names)
    constants = []
    for constant in _get_constants(code):
        if isinstance(constant, CodeType):
            nested = _summarize_code(constant)
            global_names += nested.global_names
            names += nested.names
            constants.append(nested.digest)
        else:
            constants.append(_Describer().describe(constant))
    parameters = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    variables = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    metadata = repr((parameters, variables, constants, code.co_exceptiontable))
    return _CodeSummary(
        digest=_hash_bytes(metadata.encode() + code.co_code),
        global_names=tuple(dict.fromkeys(global_names)),
        names=tuple(dict.fromkeys(names)),
    )


def _get_constants(code: CodeType) -> tuple[Any, ...]:
    """The constants, with ``None`` for a docstring: a first string that is never loaded."""
    if not code.co_consts or not isinstance(code.co_consts[0], str):
        return code.co_consts
    if any(instruction in code.co_code for instruction in _LOADS_OF_FIRST_CONSTANT):
        return code.co_consts
    return None, *code.co_consts[1:]


def _find_global_names(code: CodeType) -> Iterator[str]:
    """The operands of ``LOAD_GLOBAL``. ``dis`` would take 100 ms for all the kernels."""
    bytecode = code.co_code
    if len(code.co_names) > 128 or sys.version_info >= (3, 15):
        # An operand may have several bytes, or an unknown encoding. A superset is safe.
        yield from code.co_names
        return
    opcodes = bytecode[::2]
    index = opcodes.find(_LOAD_GLOBAL)
    while index >= 0:
        yield code.co_names[bytecode[2 * index + 1] >> 1]  # the lowest bit is a flag
        index = opcodes.find(_LOAD_GLOBAL, index + 1)


def _hash_bytes(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()
