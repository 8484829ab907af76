"""Digests that change whenever a value, or anything that its code refers to, changes.

Pickle stores a function as its name, and joblib's cache looks only at its source. Neither detects
an edited helper, global or closure, so this module traverses them. The *components* of an object
are the objects that determine its behaviour.
"""

import copyreg
import hashlib
import pickle
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import (
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import attrs
import numpy as np

from .packages import is_versioned
from .references import (
    ModulePredicate,
    check_is_traceable,
    find_references,
    list_namespace,
    read_closure,
)

_SCALAR_TYPES = (type(None), bool, int, float, complex, str, bytes)
_TRANSPARENT_WRAPPERS = (staticmethod, classmethod, type(cache(len)))
_IGNORED_CLASS_ATTRIBUTES = {
    "__annotate_func__",
    "__annotations__",
    "__attrs_attrs__",
    "__attrs_props__",
    "__dataclass_fields__",
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
    "__weakref__",
    "_abc_impl",
}
_PICKLE_PROTOCOL = 4


def compute_fingerprint(value: object, is_opaque: ModulePredicate = is_versioned) -> str:
    """The digest of ``value``. The code of a module whose name ``is_opaque`` is not traversed.

    Raises if a component cannot be read, such as an open file, a lock or a dynamic import.
    """
    digest = hashlib.sha256()
    visit_indices: dict[int, int] = {}
    visited: list[object] = []  # a reference to each object prevents the reuse of its id
    stack = [value]
    while stack:
        item = stack.pop()
        type_name = type(item).__name__
        if type(item) in _SCALAR_TYPES:
            content = item if isinstance(item, bytes) else repr(item).encode()
            digest.update(f"{type_name} {len(content)} ".encode() + content)
        elif id(item) in visit_indices:
            digest.update(f"reference {visit_indices[id(item)]} ".encode())
        else:
            # Whether equal immutable containers are one object is up to the interpreter.
            if type(item) not in (tuple, frozenset):
                visit_indices[id(item)] = len(visited)
                visited.append(item)
            components = _list_components(item, is_opaque)
            digest.update(f"{type_name} of {len(components)} ".encode())
            stack += components
    return digest.hexdigest()


def _list_components(item: Any, is_opaque: ModulePredicate) -> list[object]:
    check_is_traceable(item)
    item_type = type(item)
    if item_type in (tuple, list):
        return list(item)
    if item_type in (dict, MappingProxyType):
        return list(item.items())
    if item_type in (set, frozenset):
        return [*sorted(compute_fingerprint(member, is_opaque) for member in item)]
    if item_type is np.ndarray:
        content = item.tolist() if item.dtype.hasobject else item.tobytes()
        return [str(item.dtype), item.shape, content]
    if isinstance(item, CodeType):
        variables = item.co_argcount, item.co_kwonlyargcount, item.co_varnames, item.co_freevars
        return [item.co_code, item.co_consts, item.co_names, item.co_exceptiontable, variables]
    if isinstance(item, FunctionType):
        return _list_function_components(item, is_opaque)
    if isinstance(item, ModuleType):
        return _list_module_components(item, is_opaque)
    if isinstance(item, type):
        return _list_class_components(item, is_opaque)
    return _list_instance_components(item)


def _list_function_components(function: FunctionType, is_opaque: ModulePredicate) -> list[object]:
    defaults = function.__defaults__, *sorted((function.__kwdefaults__ or {}).items())
    if is_opaque(function.__globals__.get("__name__", "")):
        qualified_name = function.__module__, function.__qualname__
        return [qualified_name, function.__code__, defaults, read_closure(function)]
    return [function.__code__, defaults, find_references(function, is_opaque), vars(function)]


def _list_module_components(module: ModuleType, is_opaque: ModulePredicate) -> list[object]:
    if is_opaque(module.__name__):
        return [module.__name__]
    path = vars(module).get("__file__")
    binary = Path(path).read_bytes() if path and not path.endswith(".py") else None
    return [type(module), binary, list_namespace(vars(module))]


def _list_class_components(cls: type, is_opaque: ModulePredicate) -> list[object]:
    if is_opaque(cls.__module__) and not _is_generated_class(cls):
        return [cls.__module__, cls.__qualname__]
    members = [
        (name, member)
        for name, member in vars(cls).items()
        if name not in _IGNORED_CLASS_ATTRIBUTES and not isinstance(member, MemberDescriptorType)
    ]
    # Not __qualname__, which cloudpickle does not restore for a local class.
    return [cls.__name__, cls.__bases__, sorted(members, key=lambda pair: pair[0])]


def _is_generated_class(cls: type) -> bool:
    """Whether ``make_dataclass`` or ``new_class`` made it, and set ``__module__`` to their own."""
    if cls.__module__ not in ("types", "abc"):
        return False
    return not hasattr(sys.modules[cls.__module__], cls.__name__)


def _list_instance_components(instance: Any) -> list[object]:
    cls = type(instance)
    if isinstance(instance, property):
        return [instance.fget]
    if cls.__name__ == "cached_property":  # several libraries have their own
        return [instance.func]
    if isinstance(instance, MethodType):
        return [instance.__func__, instance.__self__]
    if isinstance(instance, np.vectorize):
        return [cls, instance.pyfunc, instance.otypes, instance.excluded, instance.signature]
    is_numba_function = cls.__module__.startswith("numba.") and hasattr(instance, "__wrapped__")
    if cls in _TRANSPARENT_WRAPPERS or is_numba_function:
        return [cls, instance.__wrapped__, getattr(instance, "targetoptions", None)]
    if cls.__module__.startswith("puretree.") and attrs.has(cls):
        # Its constructor's arguments determine it; anything else that it holds is a cache.
        return [cls, *(getattr(instance, field.name) for field in attrs.fields(cls) if field.init)]
    return _list_pickled_components(instance)


def _list_pickled_components(instance: Any) -> list[object]:
    reduce = copyreg.dispatch_table.get(type(instance))
    reduced: Any = reduce(instance) if reduce else instance.__reduce_ex__(_PICKLE_PROTOCOL)
    if isinstance(reduced, str):
        # It is compiled code or a singleton. Pickling it verifies that it has this global name.
        module_name = getattr(instance, "__module__", None) or ""
        return [pickle.dumps(instance), sys.modules.get(module_name)]
    components = [list(item) if isinstance(item, Iterator) else item for item in reduced]
    return [type(instance), *components]
