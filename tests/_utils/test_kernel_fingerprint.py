"""The fingerprint of a function changes with everything that it uses, and with nothing else."""

import dis
import importlib
import pkgutil
import sys

import pytest
from kernel_programs import run_program
from numba.extending import is_jitted

import puretree as pt
from puretree._utils.kernel_fingerprint import (
    FingerprintError,
    _find_global_names,
    compute_fingerprint,
    find_functions,
)

IMPORTS = """
import enum, math, typing
import numba
import numpy as np
from collections import namedtuple
from puretree._utils.jit import inlined, subkernel
"""
READ_GLOBAL = "\ndef f(): return VALUE"


def fingerprint_source(source):
    namespace = {"__name__": "example"}
    exec(IMPORTS + source, namespace)
    return compute_fingerprint(namespace["f"])


def find_dispatchers():
    names = [module.name for module in pkgutil.walk_packages(pt.__path__, "puretree.")]
    modules = [importlib.import_module(name) for name in names if name != "puretree.__main__"]
    return [value for module in modules for value in vars(module).values() if is_jitted(value)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1", "1.0"),
        ("1", "True"),
        ("0.0", "-0.0"),
        ("np.int32(1)", "np.int64(1)"),
        ("(1, (2, 3))", "(1, (2, 4))"),
        ("{'a': 1}", "{'a': 2}"),
        ("frozenset('ab')", "frozenset('ac')"),
        ("np.arange(2000)", "np.where(np.arange(2000) == 1000, 0, np.arange(2000))"),
        ("np.zeros((2, 3))", "np.zeros((3, 2))"),
        ("np.dtype([('a', 'i8'), ('b', 'i8')])", "np.dtype([('b', 'i8'), ('a', 'i8')])"),
        ("np.dtype([('a', 'i8')])", "np.dtype([('a', 'i8')], align=True)"),
        ("np.int64", "np.uint64"),
        ("np.log", "np.log2"),
        ("np.sum", "np.prod"),
        ("math.floor", "math.ceil"),
        ("math", "np"),
        ("numba.int64", "numba.float64"),
        ("enum.IntEnum('Kind', 'A B')", "enum.IntEnum('Kind', 'B A')"),
        ("enum.IntEnum('Kind', 'A B').A", "enum.IntEnum('Kind', 'A B').B"),
        ("namedtuple('Pair', 'a b')", "namedtuple('Pair', 'b a')"),
        ("namedtuple('Pair', 'a b')(1, 2)", "namedtuple('Pair', 'b a')(1, 2)"),
        ("namedtuple('Pair', 'a', defaults=[1])", "namedtuple('Pair', 'a', defaults=[2])"),
        ("lambda x=1: x", "lambda x=2: x"),
        ("lambda a, b: a", "lambda b, a: b"),
        ("(lambda x: lambda: x)(1)", "(lambda x: lambda: x)(2)"),
        ("subkernel(lambda: 1)", "subkernel(lambda: 2)"),
        ("subkernel(lambda: 1)", "inlined(lambda: 1)"),
        ("numba.extending.intrinsic(lambda c: 1)", "numba.extending.intrinsic(lambda c: 2)"),
    ],
)
def test_fingerprint_depends_on_value_of_global(first, second):
    expected = fingerprint_source(f"VALUE = {first}{READ_GLOBAL}")
    assert fingerprint_source(f"VALUE = {first}{READ_GLOBAL}") == expected
    assert fingerprint_source(f"VALUE = {second}{READ_GLOBAL}") != expected


@pytest.mark.parametrize(
    "template",
    [
        "VALUE = {}\ndef f(): return lambda: VALUE",
        "def f():\n def g(x: typing.Any, y: int | None): return {}",
        "def f(): return g()\ndef g(): return f() + {}",
        "def f():\n '{0}'\n return '{0}'",
        "def f(): pass\nf.kernel_dependencies = [lambda: {}]",
        "VALUE = {}\ndef f(x): return " + "".join(f"x.a{i}, " for i in range(200)) + "VALUE",
    ],
    ids=["nested global", "nested code", "recursion", "loaded docstring", "declared", "many names"],
)
def test_fingerprint_follows_indirect_dependency(template):
    assert fingerprint_source(template.format(1)) != fingerprint_source(template.format(2))


@pytest.mark.parametrize(
    "template",
    ["size = {}\ndef f(x): return x.size", "def f():\n def g():\n  'Docstring {}.'\n return g"],
)
def test_fingerprint_ignores_unused_value(template):
    assert fingerprint_source(template.format(1)) == fingerprint_source(template.format(2))


@pytest.mark.parametrize(
    "source",
    [
        f"VALUE = object(){READ_GLOBAL}",
        f"VALUE = np.array([None]){READ_GLOBAL}",
        f"class VALUE: limit = 1{READ_GLOBAL}",
        "def f(): from settings import LIMIT",
    ],
)
def test_fingerprint_rejects_dependency_that_it_cannot_follow(source):
    with pytest.raises(FingerprintError, match="Cannot fingerprint"):
        fingerprint_source(source)


def test_global_names_equal_those_of_disassembler():
    functions = find_functions(find_dispatchers())
    assert functions
    for function in functions:
        instructions = dis.get_instructions(function)
        expected = [item.argval for item in instructions if item.opname == "LOAD_GLOBAL"]
        assert list(_find_global_names(function.__code__)) == expected


def test_every_kernel_has_same_fingerprint_in_every_process(tmp_path):
    program = f"""
import runpy
namespace = runpy.run_path({__file__!r})
print(namespace["compute_fingerprint"](namespace["find_dispatchers"]()))
"""
    program = f"import sys; sys.path[1:1] = {sys.path!r}{program}"
    assert run_program(program, tmp_path).strip() == compute_fingerprint(find_dispatchers())
