"""A kernel is recompiled if and only if its cached machine code is outdated or damaged."""

import importlib
import os
import sys

import numba
import pytest
from kernel_programs import run_program

from puretree._utils import kernel_cache

SOURCES = {
    "main/kernels.py": '''
"""Module docstring."""
from puretree._utils.jit import kernel
from ..sibling import constants
from ..sibling.callees import scale

def unrelated():
    """Unrelated docstring."""
    return 1

@kernel
def increment(value):
    """Kernel docstring."""
    # Comment.
    return scale(value) + constants.STEP

@kernel
def decrement(value):
    return scale(value) - 1

@kernel
def get_first(pair):
    return pair.first
''',
    "sibling/callees.py": '''
from puretree._utils.jit import subkernel
from .constants import FACTOR

@subkernel
def scale(value):
    """Callee docstring."""
    return value * FACTOR
''',
    "sibling/constants.py": """
from collections import namedtuple

FACTOR = 1
STEP = 1
UNUSED = 1
Pair = namedtuple("Pair", "first second")
""",
}

DAMAGE = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "symbol name": lambda content: content.replace(b"increment", b"decrement"),  # still unpickles
}


class Package:
    """A package of kernels on disk, which is imported anew by each ``load``."""

    name = "cached_kernels"

    def __init__(self, directory):
        self.directory = directory / self.name
        for path, source in SOURCES.items():
            (self.directory / path).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / path).write_text(source)

    def edit(self, path, old, new):
        source = (self.directory / path).read_text()
        assert old in source
        (self.directory / path).write_text(source.replace(old, new))

    def load(self):
        self.unload()
        return importlib.import_module(f"{self.name}.main.kernels")

    def unload(self):
        for name in [name for name in sys.modules if name.startswith(self.name)]:
            del sys.modules[name]

    def call_increment(self, value):
        """The result of a newly imported kernel, and whether it was loaded from the cache."""
        increment = self.load().increment
        return increment(value), increment.stats.cache_hits.total() == 1


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    package = Package(tmp_path)
    yield package
    package.unload()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("main/kernels.py", "Module docstring", "Edited"),
        ("main/kernels.py", "Unrelated docstring", "Edited"),
        ("main/kernels.py", "Kernel docstring", "Edited"),
        ("main/kernels.py", "# Comment.", "# Two\n    # lines."),
        ("main/kernels.py", "def unrelated", "\n\n\ndef unrelated"),
        ("main/kernels.py", "return 1", "return 2"),
        ("sibling/callees.py", "Callee docstring", "Two\n    lines"),
        ("sibling/constants.py", "UNUSED = 1", "UNUSED = 2"),
    ],
)
def test_irrelevant_edit_does_not_recompile(package, path, old, new):
    assert package.call_increment(3) == (4, False)
    package.edit(path, old, new)
    assert package.call_increment(3) == (4, True)


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("main/kernels.py", "+ constants", "- constants", 2),
        ("sibling/callees.py", "value * FACTOR", "value + FACTOR", 5),
        ("sibling/constants.py", "FACTOR = 1", "FACTOR = 2", 7),
        ("sibling/constants.py", "STEP = 1", "STEP = 5", 8),
    ],
)
def test_edit_of_dependency_recompiles(package, path, old, new, expected):
    assert package.call_increment(3) == (4, False)
    package.edit(path, old, new)
    assert package.call_increment(3) == (expected, False)
    assert package.call_increment(3) == (expected, True)


def test_reordering_fields_of_argument_recompiles(package):
    kernels = package.load()
    assert kernels.get_first(kernels.constants.Pair(1, 2)) == 1
    package.edit("sibling/constants.py", "first second", "second first")
    kernels = package.load()
    assert kernels.get_first(kernels.constants.Pair(1, 2)) == 2


def test_callee_compiled_with_patched_global_is_not_saved(package):
    kernels = package.load()
    namespace = kernels.scale.py_func.__globals__
    namespace["FACTOR"] = 10
    assert kernels.decrement(3) == 29
    namespace["FACTOR"] = 1
    assert kernels.increment(3) == 31  # Numba reuses the callee
    assert package.call_increment(3) == (4, False)


def test_oldest_files_are_deleted(package, tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "MAX_FILES_PER_KERNEL", 2)
    package.load().decrement(0)
    for step in range(1, 5):
        assert package.call_increment(0) == (step, False)
        package.edit("sibling/constants.py", f"STEP = {step}", f"STEP = {step + 1}")
        for path in tmp_path.rglob("*.nbc"):  # in case the file system's clock is coarse
            os.utime(path, (0, path.stat().st_mtime - 10))
    assert len(list(tmp_path.rglob("*increment*"))) == 2
    assert len(list(tmp_path.rglob("*decrement*"))) == 1
    package.edit("sibling/constants.py", "STEP = 5", "STEP = 4")
    assert package.call_increment(0) == (4, True)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_file_is_replaced(package, tmp_path, damage):
    assert package.call_increment(1) == (2, False)
    (path,) = tmp_path.rglob("*.nbc")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert package.call_increment(1) == (2, False)
    assert package.call_increment(1) == (2, True)


def test_file_of_another_signature_is_not_loaded(package, tmp_path):
    package.call_increment(1)
    (integer_path,) = tmp_path.rglob("*.nbc")
    package.call_increment(0.5)
    (float_path,) = set(tmp_path.rglob("*.nbc")) - {integer_path}
    float_path.write_bytes(integer_path.read_bytes())
    assert package.call_increment(0.5) == (1.5, False)


def test_unwritable_file_is_ignored(package, tmp_path):
    package.call_increment(1)
    (path,) = tmp_path.rglob("*.nbc")
    path.unlink()
    path.mkdir()
    assert package.call_increment(1) == (2, False)
    assert list(path.parent.iterdir()) == [path]


def test_editor_lock_files_are_ignored(package):
    package.call_increment(1)
    (package.directory / "main/.#kernels.py").symlink_to("user@host.1234")
    (package.directory / "main/moved.py").symlink_to("absent.py")
    assert package.call_increment(1) == (2, True)


GENERIC_MODULE = """
from collections import namedtuple
from numba.extending import overload
from puretree._utils.jit import kernel

Sum = namedtuple("Sum", "a b")
Product = namedtuple("Product", "a b")
IMPLEMENTATIONS = {Sum: lambda pair: pair.a + pair.b, Product: lambda pair: pair.a * pair.b}

def combine(pair):
    raise NotImplementedError

combine.kernel_dependencies = IMPLEMENTATIONS.items()
overload(combine)(lambda pair: IMPLEMENTATIONS[pair.instance_class])

@kernel
def evaluate(pair):
    return combine(pair)
"""


def test_signatures_cached_by_different_processes_keep_their_own_code(tmp_path):
    def evaluate(*class_names):
        calls = "".join(f"evaluate({name}(3, 4)), " for name in class_names)
        program = f"from generic import *\nprint({calls}evaluate.stats.cache_hits.total())"
        variables = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        return run_program(program, tmp_path, **variables).split()

    (tmp_path / "generic.py").write_text(GENERIC_MODULE)
    assert evaluate("Sum") == ["7", "0"]
    assert evaluate("Product") == ["12", "0"]
    assert evaluate("Sum", "Product") == ["7", "12", "2"]
    (tmp_path / "generic.py").write_text(GENERIC_MODULE.replace("a + pair", "a - pair"))
    assert evaluate("Sum") == ["-1", "0"]


RECORD_MODULE = """
import numpy as np
from puretree._utils.jit import kernel, subkernel

@subkernel
def read_recursively(records, depth):  # so that it is not inlined
    if depth <= 0:
        return records[0].a
    return max(read_recursively(records, depth - 1), read_recursively(records, depth - 2))

@kernel
def read_field(records):
    return read_recursively(records, len(records))

def read_from_layout(*names):
    return read_field(np.array([(1, 2)], [(name, "i8") for name in names]))
"""


def test_record_types_cached_by_different_processes_keep_their_own_code(tmp_path):
    def read_fields(*layouts):
        calls = ", ".join(f"read_from_layout(*{layout!r})" for layout in layouts)
        program = f"from records import *\nprint({calls}, read_field.stats.cache_hits.total())"
        return run_program(program, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)).split()

    (tmp_path / "records.py").write_text(RECORD_MODULE)
    assert read_fields("ab") == ["1", "0"]
    assert read_fields("ba") == ["2", "0"]
    assert read_fields("ab", "ba") == ["1", "2", "2"]
