"""Kernels give the right result when a private interface of Numba is absent or has changed."""

import pytest
from kernel_programs import run_program

# Numba itself needs most of these interfaces, so each is hidden from puretree only.
PROGRAM = """
import contextlib, sys, types
from unittest import mock

import numba
from numba.core import bytecode, caching, compiler_lock, cpu, dispatcher, serialize
from numba.cpython.unsafe import numbers

numba.njit(lambda: 0)()  # completes Numba's own imports
njit = numba.njit
during_import = contextlib.ExitStack()

def replace(owner, name, value):
    during_import.enter_context(mock.patch.object(owner, name, value))

def remove(owner, name):
    during_import.callback(setattr, owner, name, getattr(owner, name))
    delattr(owner, name)

def remove_options(*names):
    def reject_options(**options):
        assert not options.keys() & names
        return njit(**options)
    numba.njit = reject_options
    remaining = set(dir(cpu.CPUTargetOptions)) - set(names)
    replace(cpu, "CPUTargetOptions", types.SimpleNamespace(**dict.fromkeys(remaining)))

def rename_method(name):
    setattr(dispatcher._DispatcherBase, "renamed", getattr(dispatcher._DispatcherBase, name))
    delattr(dispatcher._DispatcherBase, name)
    def call_renamed(self, context, args, kws):
        template, pysig, args, kws = self.dispatcher.renamed(args, kws)
        return template(context).apply(args, kws).replace(pysig=pysig)
    numba.types.Dispatcher.get_call_type = call_renamed

def rename_cache_attribute():
    def get_cache(self):
        if sys._getframe(1).f_globals["__name__"].startswith("puretree"):
            raise AttributeError("_cache")
        return caching.NullCache()
    dispatcher.Dispatcher._cache = property(get_cache, lambda self, value: None)

def add_cache_argument():
    compile = dispatcher.Dispatcher.compile
    def compile_with_argument(self, signature):
        if not isinstance(self._cache, caching.NullCache):
            assert self._cache.load_overload(signature, self.targetctx, "new") is None
        return compile(self, signature)
    dispatcher.Dispatcher.compile = compile_with_argument

with during_import:
    {change}
    from puretree._utils.jit import count_trailing_zeros, inlined, kernel, subkernel

@inlined
def add(a, b):
    return a + b

@subkernel
def count_zeros(word, offset):
    return add(count_trailing_zeros(word), offset)

@kernel
def compute_total(word):
    return count_zeros(word, 100) + count_zeros(0, 1000)

print(compute_total(8))
"""

CHANGES = {
    "none": ("pass", True),
    "options": (
        "remove_options('_nrt', 'forceinline', 'no_cfunc_wrapper', 'no_cpython_wrapper')",
        True,
    ),
    "CPUTargetOptions": ("remove(cpu, 'CPUTargetOptions')", True),
    "get_call_template": ("rename_method('get_call_template')", True),
    "unliteral": (
        "numba.types = types.SimpleNamespace(**vars(numba.types)); del numba.types.unliteral",
        True,
    ),
    "global_compiler_lock": ("remove(compiler_lock, 'global_compiler_lock')", True),
    "trailing_zeros module": ("sys.modules['numba.cpython.unsafe.numbers'] = None", True),
    "trailing_zeros signature": (
        "replace(numbers, 'trailing_zeros', numba.extending.intrinsic(lambda context, a, b: None))",
        True,
    ),
    "FunctionCache": ("remove(caching, 'FunctionCache')", False),
    "FunctionCache signature": ("replace(caching, 'FunctionCache', lambda a, b: None)", False),
    "FunctionIdentity": ("remove(bytecode, 'FunctionIdentity')", False),
    "dumps": ("remove(serialize, 'dumps')", False),
    "_cache": ("rename_cache_attribute()", False),
    "load_overload signature": ("add_cache_argument()", True),
}


@pytest.mark.parametrize(("change", "is_cached"), CHANGES.values(), ids=CHANGES)
def test_kernel_runs_without_private_interface(tmp_path, change, is_cached):
    output = run_program(PROGRAM.format(change=change), tmp_path, NUMBA_CACHE_DIR=str(tmp_path))
    assert output == "1167\n"
    assert len(list(tmp_path.rglob("*.nbc"))) == is_cached
