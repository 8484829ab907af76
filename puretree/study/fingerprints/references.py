"""The objects outside a function that its bytecode can reach."""

import dis
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dis import Instruction
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

from .packages import is_installed

ModulePredicate: TypeAlias = Callable[[str], bool]
"""A function of the name of a module."""

_IMPORT_MODULES = {"importlib", "_frozen_importlib", "pkgutil", "runpy", "pydoc", "zipimport"}
_INTROSPECTION_NAMES = {"__import__", "__builtins__", "__globals__", "f_globals", "getmodule"}
_ATTRIBUTE_OPCODES = {"LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"}
_IGNORED_OPCODES = {"EXTENDED_ARG", "PUSH_NULL", "PRECALL", "CALL"}
_IGNORED_MODULE_ATTRIBUTES = {
    "__annotations__",
    "__builtins__",
    "__cached__",
    "__doc__",
    "__file__",
    "__loader__",
    "__package__",
    "__path__",
    "__spec__",
    "__warningregistry__",
}


def find_references(function: FunctionType, is_opaque: ModulePredicate) -> list[object]:
    """The globals and closure variables that the function reads, and the modules that it imports.

    ``module.name`` refers to that attribute alone, unless the module ``is_opaque``. Any other use
    of a module, such as in ``getattr``, refers to all of it.
    """
    closure = read_closure(function)
    references: list[object] = []
    for code in _iter_code_objects(function.__code__):
        instructions = _list_instructions(code)
        _check_has_no_dynamic_import(function.__name__, code, instructions)
        for index, instruction in enumerate(instructions):
            name = instruction.argval
            if instruction.opname == "IMPORT_NAME":
                with suppress(ImportError):
                    references.append(_import_module(function, instructions, index))
            elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                following = instructions[index + 1 :]
                references.append(_resolve_name(name, following, function.__globals__, is_opaque))
            elif instruction.opname.endswith("DEREF") and name in closure:
                following = instructions[index + 1 :]
                references.append(_resolve_name(name, following, closure, is_opaque))
    return references


def read_closure(function: FunctionType) -> dict[str, object]:
    variables = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is empty
            variables[name] = cell.cell_contents
    return variables


def list_namespace(namespace: dict[str, Any]) -> list[tuple[str, object]]:
    """A module's variables. A library that it imports matters only to the code that uses it."""
    return [
        (name, value.__name__ if _is_installed_module(value) else value)
        for name, value in sorted(namespace.items())
        if name not in _IGNORED_MODULE_ATTRIBUTES
    ]


def check_is_traceable(value: object) -> None:
    """Raise if ``value`` gives access to a module by a name that is computed at run time."""
    module_name = ""
    if isinstance(value, ModuleType):
        module_name = value.__name__
    elif isinstance(value, FunctionType | type):
        module_name = value.__module__ or ""
    if module_name.partition(".")[0] in _IMPORT_MODULES:
        raise _make_dynamic_import_error("it", module_name)
    if value is sys.modules:
        raise _make_dynamic_import_error("it", "sys.modules")
    if value is __import__:
        raise _make_dynamic_import_error("it", "__import__")


def _check_has_no_dynamic_import(
    function_name: str, code: CodeType, instructions: list[Instruction]
) -> None:
    for instruction in instructions:
        if instruction.opname in _ATTRIBUTE_OPCODES and instruction.argval == "modules":
            raise _make_dynamic_import_error(function_name, "sys.modules")
    names = set(code.co_names)
    if names & {"eval", "exec"} and any("import" in str(constant) for constant in code.co_consts):
        raise _make_dynamic_import_error(function_name, "eval or exec")
    if names & _INTROSPECTION_NAMES:
        raise _make_dynamic_import_error(function_name, min(names & _INTROSPECTION_NAMES))


def _make_dynamic_import_error(subject: str, mechanism: str) -> ValueError:
    return ValueError(f"{subject} imports modules dynamically, through {mechanism}")


def _import_module(function: FunctionType, instructions: list[Instruction], index: int) -> object:
    """Execute the ``IMPORT_NAME`` at ``index``, whose operands the preceding two load."""
    return importlib.__import__(
        instructions[index].argval,
        globals=function.__globals__,
        fromlist=instructions[index - 1].argval or (),
        level=instructions[index - 2].argval,
    )


def _resolve_name(
    name: str, following: list[Instruction], scope: dict[str, Any], is_opaque: ModulePredicate
) -> object:
    """What loading a variable, and then the ``following`` instructions, can read."""
    next_opcodes = [instruction.opname for instruction in following[:2]]
    if name == "globals" and next_opcodes == ["LOAD_CONST", "BINARY_SUBSCR"]:  # globals()["name"]
        name = following[0].argval
        following = following[2:]
    if name not in scope:
        return list_namespace(scope) if name in ("globals", "eval", "exec") else None
    value = scope[name]
    for instruction in following:
        is_traversed_module = isinstance(value, ModuleType) and not is_opaque(value.__name__)
        is_attribute_load = instruction.opname in _ATTRIBUTE_OPCODES
        if not (is_traversed_module and is_attribute_load and instruction.argval in vars(value)):
            break
        value = vars(value)[instruction.argval]
    return name, value


def _iter_code_objects(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions, classes and comprehensions nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iter_code_objects(constant)


def _list_instructions(code: CodeType) -> list[Instruction]:
    instructions = dis.get_instructions(code)
    return [item for item in instructions if item.opname not in _IGNORED_OPCODES]


def _is_installed_module(value: object) -> bool:
    return isinstance(value, ModuleType) and is_installed(value.__name__)
