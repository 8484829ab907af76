"""docs/proofs.md lists every theorem, and the functions and tests that it cites exist.

These tests do not need Coq.
"""

import ast
import pkgutil
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
ROWS = [line.split(" | ") for line in PAGE.splitlines() if re.match(r"\| .*`\w+\.\w+` \| ", line)]
COQ_COLUMN = 1
PYTHON_COLUMN = 2
TEST_COLUMN = 3


def list_cited_names(column):
    return sorted({name for row in ROWS for name in re.findall(r"`([^`]+)`", row[column])})


def iter_proved_theorems():
    """``File.name`` of each theorem that ends with Qed and is not inside a comment."""
    for path in (ROOT / "proofs").rglob("*.v"):
        code = re.sub(r"\(\*.*?\*\)", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        proofs = re.findall(r"\bTheorem (\w+).*?\b(Qed|Admitted|Abort)\.", code, flags=re.DOTALL)
        yield from (f"{path.stem}.{name}" for name, terminator in proofs if terminator == "Qed")


def test_page_lists_exactly_the_proved_theorems():
    assert list_cited_names(COQ_COLUMN) == sorted(iter_proved_theorems())


def test_every_theorem_cites_function_and_test():
    assert ROWS
    for _, theorem, function, test in ROWS:
        assert "`" in function, theorem
        assert "`" in test, theorem


@pytest.mark.parametrize("name", list_cited_names(PYTHON_COLUMN))
def test_cited_function_exists(name):
    assert callable(pkgutil.resolve_name(f"puretree.{name}"))


@pytest.mark.parametrize("name", list_cited_names(TEST_COLUMN))
def test_cited_test_exists(name):
    if name == "proofs/check":
        assert (ROOT / name).is_file()
        return
    path, function = name.split("::")
    module = ast.parse((ROOT / "tests" / path).read_text(encoding="utf-8"))
    assert function in [node.name for node in module.body if isinstance(node, ast.FunctionDef)]
