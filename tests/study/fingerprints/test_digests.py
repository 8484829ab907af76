"""A fingerprint changes with everything that a value's code refers to, and with nothing else."""

import os
import pickle
import subprocess
import sys

import attrs
import pytest

import puretree as pt
from puretree.criteria.registry import CATALOGUE
from puretree.study.fingerprints.digests import compute_fingerprint

# Each defines f in terms of one constant, marked Q.
PROGRAMS = {
    "code": "def f(p): return p**Q",
    "default": "def f(p, q=Q): return p**q",
    "keyword default": "def f(p, *, q=Q): return p**q",
    "closure": "f = (lambda q: lambda p: p**q)(Q)",
    "global": "q = Q\ndef f(p): return p**q",
    "global in a comprehension": "q = Q\ndef f(p): return sum(x**q for x in p)",
    "global by its name": "q = Q\ndef f(p): return p**globals()['q']",
    "global in eval": "q = Q\ndef f(p): return eval('p**q')",
    "large array": "q = np.zeros(5000); q[2500] = Q\ndef f(p): return p**q.sum()",
    "dict": "c = {'q': [{Q}]}\ndef f(p): return p**max(c['q'][0])",
    "helper": "def g(p): return p**Q\ndef f(p): return g(p)",
    "helper's global": "q = Q\ndef g(p): return p**q\ndef f(p): return g(p)",
    "recursive helper": "def g(p): return f(p)**Q\ndef f(p): return g(p)",
    "cached helper": "@functools.cache\ndef g(): return Q\ndef f(p): return p**g()",
    "vectorised helper": "g = np.vectorize(lambda x: x**Q)\ndef f(p): return g(p)",
    "compiled helper": "import numba\ng = numba.njit(lambda x: x**Q)\ndef f(p): return g(p)",
    "library's decorator": "@np.errstate(all='ignore')\ndef f(p): return p**Q",
    "special function": "import scipy.special as s\ng = [s.entr, s.erf][Q - 2]\nf = lambda p: g",
    "library's function": "g = [0, 0, np.sin, np.cos][Q]\ndef f(p): return g(p)",
    "partial": "f = functools.partial(lambda p, q: p**q, q=Q)",
    "function's attribute": "def f(p): return p**f.q\nf.q = Q",
    "instance": "class F:\n def __call__(s, p): return p**s.q\nf = F(); f.q = Q",
    "inherited method": "class E:\n def __call__(s, p): return p**Q\nclass F(E): pass\nf = F()",
    "bound method": "class F:\n def m(s, p): return p**Q\nf = F().m",
    "property": "class C:\n q = property(lambda s: Q)\nc = C()\ndef f(p): return p**c.q",
    "slots": "class C:\n __slots__ = ['q']\nc = C(); c.q = Q\ndef f(p): return p**c.q",
    "dataclass": "@dataclasses.dataclass\nclass C:\n q: int = Q\ndef f(p): return p**C().q",
    "another criterion": "g = pt.tsallis(Q)\ndef f(p): return g(p)",
    "partial with its function's name": (
        "def g(p, q): return p**q\nf = lambda p: h(p)\n"
        "h = functools.update_wrapper(functools.partial(g, q=Q), g)"
    ),
    "class read by super": (
        "class E:\n q = Q\nclass F(E):\n def m(s, p): return p**super().q\nf = F().m"
    ),
    "generated class": (
        "C = dataclasses.make_dataclass('C', [], namespace={'q': Q})\ndef f(p): return p**C.q"
    ),
    "module's attribute": "m = type(np)('m'); m.q = Q\ndef f(p): return p**m.q",
}


def compute_program_fingerprint(program, q):
    scope = {"__name__": "__main__"}
    prelude = "import dataclasses, functools, numpy as np, puretree as pt\n"
    exec(prelude + program.replace("Q", str(q)), scope)
    return compute_fingerprint(pt.impurity(scope["f"]))


@pytest.mark.parametrize("case", PROGRAMS)
def test_fingerprint_changes_only_with_a_relevant_edit(case):
    program = PROGRAMS[case]
    # eval can read every global, so no variable is unrelated to it.
    prefix = "" if case == "global in eval" else "unrelated = object()\n# a comment\n"
    original = compute_program_fingerprint(program, 2)
    assert compute_program_fingerprint(prefix + program, 2) == original
    assert compute_program_fingerprint(program, 3) != original


@pytest.mark.parametrize(
    "program",
    [
        "import helper\ndef f(p): return helper.g(p)",
        "def f(p):\n import helper\n return helper.g(p)",
        "def f(p):\n from helper import g\n return g(p)",
        "import helper\nname = 'g'\ndef f(p): return getattr(helper, name)(p)",
        "import helper\nname = 'q'\ndef f(p): return p**vars(helper)[name]",
        "import helper\ndef h(module): return module.q\ndef f(p): return p**h(helper)",
        "import helper\nf = functools.partial(lambda p, module: module.g(p), module=helper)",
        "import helper\nmodules = [helper]\ndef f(p): return modules[0].g(p)",
        "import helper\nclass F:\n def __call__(s, p): return s.m.g(p)\nf = F(); f.m = helper",
    ],
)
def test_fingerprint_covers_a_helper_in_another_module(program, tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("q = 2\ndef g(p): return p**q\n")
    monkeypatch.syspath_prepend(tmp_path)
    before = compute_program_fingerprint(program, 0)
    sys.modules["helper"].q = 3
    after = compute_program_fingerprint(program, 0)
    del sys.modules["helper"]
    assert before != after


def test_fingerprint_covers_a_global_with_a_computed_name():
    program = "q = Q\nname = 'q'\ndef f(p): return p**globals()[name]"
    original = compute_program_fingerprint(program, 2)
    assert compute_program_fingerprint(program, 2) == original
    assert compute_program_fingerprint(program, 3) != original


@pytest.mark.parametrize(
    "program",
    [
        "import importlib\ndef f(p): return importlib.import_module('helper').g(p)",
        "from importlib import import_module as load\ndef f(p): return load('helper').g(p)",
        "def f(p):\n from importlib import import_module\n return import_module('helper').g(p)",
        "def f(p): return __import__('helper').g(p)",
        "import sys\ndef f(p): return sys.modules['helper'].g(p)",
        "from sys import modules as loaded\ndef f(p): return loaded['helper'].g(p)",
        "import pkgutil\ndef f(p): return pkgutil.resolve_name('helper:g')(p)",
    ],
)
def test_fingerprint_rejects_a_dynamic_import(program):
    with pytest.raises(ValueError, match="imports modules dynamically"):
        compute_program_fingerprint(program, 0)


def test_fingerprint_covers_every_constructor_argument_of_a_criterion():
    variants = [
        attrs.evolve(pt.gini, domain=pt.Domain(classes=2)),
        attrs.evolve(pt.gini, declarations=attrs.evolve(pt.gini.declarations, concave=False)),
        attrs.evolve(pt.gain_ratio, name="other"),
    ]
    assert len(set(map(compute_fingerprint, [pt.gini, pt.gain_ratio, *variants]))) == 5


def test_fingerprint_rejects_a_function_inside_a_ufunc():
    with pytest.raises(pickle.PicklingError):
        compute_program_fingerprint(
            "g = np.frompyfunc(lambda x: x**Q, 1, 1)\ndef f(p): return g(p)", 2
        )


def test_catalogue_fingerprints_are_distinct_and_unchanged_by_use():
    before = [compute_fingerprint(entry.example) for entry in CATALOGUE.values()]
    pt.grow(pt.datasets.pets(), pt.criteria.named("twoing"))
    assert [compute_fingerprint(entry.example) for entry in CATALOGUE.values()] == before
    assert len(set(before)) == len(before)


def test_fingerprint_is_equal_across_processes():
    code = (
        "import puretree as pt;"
        "from puretree.study.fingerprints.digests import compute_fingerprint;"
        "f = lambda p: p in {'a', 'b', 'c'} and pt.gini(p);"
        "print(compute_fingerprint([pt.impurity(f), pt.datasets.pets()]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
