"""Every use of Numba's private interfaces.

Each is guarded: if a release of Numba removes or changes it, kernels run or compile more slowly,
or are not cached on disk, and their results stay the same.
"""

import importlib
import inspect
import itertools
import os
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numba
from numba.extending import is_jitted

_PRIVATE_OPTIONS = ("_nrt", "forceinline", "no_cfunc_wrapper", "no_cpython_wrapper")


def _import_private(module: str, name: str) -> Any:
    """The attribute ``name`` of ``numba.<module>``, or ``None`` if either does not exist."""
    try:
        return getattr(importlib.import_module(f"numba.{module}"), name)
    except (ImportError, AttributeError):
        return None


def _import_trailing_zeros() -> Any:
    function = _import_private("cpython.unsafe.numbers", "trailing_zeros")
    try:
        inspect.signature(function.__wrapped__).bind("typing context", "word")
    except (AttributeError, TypeError, ValueError):
        return None
    return function


trailing_zeros = _import_trailing_zeros()
"""Numba's intrinsic that counts the trailing zero bits of an integer, or ``None``."""

_TargetOptions = _import_private("core.cpu", "CPUTargetOptions")
_FunctionCache = _import_private("core.caching", "FunctionCache")
_FunctionIdentity = _import_private("core.bytecode", "FunctionIdentity")
_serialize = _import_private("core.serialize", "dumps")
_compiler_lock = _import_private("core.compiler_lock", "global_compiler_lock")
if not hasattr(_compiler_lock, "__enter__"):
    _compiler_lock = threading.RLock()


def filter_options(options: dict[str, Any]) -> dict[str, Any]:
    """The compile options, without the private ones that this release of Numba lacks."""
    return {
        name: value
        for name, value in options.items()
        if name not in _PRIVATE_OPTIONS or hasattr(_TargetOptions, name)
    }


def create_dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    """``numba.njit`` without unsupported private options, and despite ``NUMBA_DISABLE_JIT``."""
    with _enable_jit():
        dispatcher = numba.njit(**filter_options(options))(function)
    compile_signature = dispatcher.compile

    def compile_with_jit_enabled(*args: Any, **kwargs: Any) -> Any:
        with _enable_jit():
            _randomize_symbol_ids()
            return compile_signature(*args, **kwargs)

    dispatcher.compile = compile_with_jit_enabled
    return dispatcher


@contextmanager
def _enable_jit() -> Iterator[None]:
    """Suspend ``NUMBA_DISABLE_JIT`` while Numba's compiler lock is held.

    Kernels need intrinsics and Numba's integer promotion, so they cannot run as Python. Numba has
    no switch for one function, and also reads this one when it compiles built-ins such as ``min``.
    """
    with _compiler_lock:
        with suppress(AttributeError, TypeError):
            numba.config.reload_config()  # or the compiler would, and undo the assignment below
        was_disabled = numba.config.DISABLE_JIT
        numba.config.DISABLE_JIT = 0
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = was_disabled


def _can_randomize_symbol_ids() -> bool:
    return isinstance(getattr(_FunctionIdentity, "_unique_ids", None), itertools.count)


def _randomize_symbol_ids() -> None:
    """Make the symbol names of the next functions unique among all processes.

    A symbol name identifies the function and each record dtype by a per-process serial number.
    Two signatures that were cached by different processes could therefore have the same name, and
    a process that loaded both would run the code of one for the other.
    """
    if _can_randomize_symbol_ids():
        _FunctionIdentity._unique_ids = itertools.count(int.from_bytes(os.urandom(7)))


def disable_literal_specialization(dispatcher: Any) -> None:
    """Compile once for each type, not for each constant argument, which halves compile time."""
    get_template = getattr(dispatcher, "get_call_template", None)
    if get_template is None:
        return

    def get_template_without_literals(*args: Any, **kwargs: Any) -> Any:
        with suppress(AttributeError, TypeError, ValueError):
            argument_types, keyword_types = args
            args = tuple(map(numba.types.unliteral, argument_types)), keyword_types
        return get_template(*args, **kwargs)

    dispatcher.get_call_template = get_template_without_literals


def decompose_numba_object(value: Any) -> tuple[Any, ...] | None:
    """The values that define a dispatcher, an intrinsic or a Numba type; otherwise ``None``."""
    if is_jitted(value):
        return value.py_func, value.targetoptions, value.locals
    if isinstance(value, numba.types.Type):
        return _decompose_type(value)
    if type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__"):
        return (value.__wrapped__,)
    return None


def _decompose_type(numba_type: Any) -> tuple[Any, ...] | None:
    # The name of a type omits the fields of a named tuple and the values of an enum.
    if isinstance(numba_type, numba.types.BaseNamedTuple):
        return numba_type.instance_class, *numba_type
    if isinstance(numba_type, numba.types.BaseTuple):
        return tuple(numba_type)
    if isinstance(numba_type, numba.types.EnumMember):
        return (numba_type.instance_class,)
    if isinstance(numba_type, numba.types.Dispatcher):
        return None  # its name is a memory address
    return (str(numba_type),)


class CodeStore(Protocol):
    """Storage for the machine code of one dispatcher, by a key that identifies a variant."""

    def load(self, directory: Path, variant: object) -> bytes | None: ...

    def save(self, directory: Path, variant: object, content: bytes) -> None: ...


def attach_cache(dispatcher: Any, store: CodeStore) -> None:
    """Make ``dispatcher`` keep its machine code in ``store``.

    The fallback is no disk cache, because ``cache=True`` does not notice a change in a callee.
    """
    if hasattr(dispatcher, "_cache") and _can_randomize_symbol_ids():
        dispatcher._cache = _CacheAdapter(dispatcher.py_func, store, dispatcher._cache)


class _CacheAdapter:
    """A ``CodeStore`` with the interface of Numba's caches. Any failure is a cache miss.

    Failures include a changed interface, a full disk and the lack of a writable directory.
    """

    def __init__(self, function: Callable[..., Any], store: CodeStore, null_cache: Any) -> None:
        self._function = function
        self._store = store
        self._null_cache = null_cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._null_cache, name)

    def load_overload(self, *args: Any, **kwargs: Any) -> Any:
        with suppress(Exception):
            signature, context = args
            context.refresh()
            variant = _get_variant(signature, context.codegen())
            content = self._store.load(Path(self._numba_cache.cache_path), variant)
            if content is not None:
                saved_signature, payload = pickle.loads(content)
                if saved_signature == signature:  # a local class unpickles as another class
                    return self._numba_cache._impl.rebuild(context, payload)
        return None

    def save_overload(self, *args: Any, **kwargs: Any) -> None:
        with suppress(Exception):
            signature, result = args
            if self._numba_cache._impl.check_cachable(result):
                content = _serialize((signature, self._numba_cache._impl.reduce(result)))
                variant = _get_variant(signature, result.codegen)
                self._store.save(Path(self._numba_cache.cache_path), variant, content)

    @cached_property
    def _numba_cache(self) -> Any:
        """Numba's own cache, used only to choose the directory and to serialize machine code."""
        return _FunctionCache(self._function)


def _get_variant(signature: Any, code_generator: Any) -> tuple[Any, ...]:
    """What machine code depends on besides the function: argument types, CPU and compiler."""
    return signature, code_generator.magic_tuple(), numba.__version__, numba.config.BOUNDSCHECK
