"""Messages name the flags of the subcommand, in a form that can be pasted."""

import re
import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from command_line import run_command, write_file

import puretree as pt
from puretree.cli import main
from puretree.cli.messages import format_argument, format_diagnostic
from puretree.errors import Argument


def get_command(name):
    return main.get_command(None, name)


@pytest.mark.parametrize(
    ("command", "argument", "expected"),
    [
        ("grow", Argument("min_leaf"), "--min-leaf"),
        ("grow", Argument("min_leaf", 0.5), "--min-leaf 0.5"),
        ("grow", Argument("alpha", None), "no --alpha"),
        ("grow", Argument("target", ...), "--target COLUMN"),
        ("grow", Argument("header", False), "--no-header"),
        ("grow", Argument("nominal", ["a", "b c"]), "--nominal a --nominal 'b c'"),
        ("grow", Argument("decimal", ","), "--decimal ','"),
        ("grow", Argument("separator", "\t"), "--separator $'\\x09'"),
        ("grow", Argument("criterion", pt.gini), "--criterion gini"),
        ("grow", Argument("criterion", pt.tsallis(q=3)), "--criterion 'tsallis(q=3)'"),
        ("compare", Argument("criterion", "gini"), "--criteria gini"),
        ("compare", Argument("metrics", ["auc"]), "--metric auc"),
        ("explain", Argument("at", (1, 0)), "--at 1,0"),
        ("check", Argument("classes", 3), "--classes 3"),
    ],
)
def test_format_argument_writes_flag(command, argument, expected):
    assert format_argument(argument, get_command(command)) == expected


@pytest.mark.parametrize(
    ("command", "argument", "expected"),
    [
        ("grow", Argument("classes", [1]), "classes=[1]"),
        ("grow", Argument("header", True), "header=True"),
        ("predict", Argument("task", "regression"), "task='regression'"),
    ],
)
def test_format_argument_writes_python_without_flag(command, argument, expected):
    assert format_argument(argument, get_command(command)) == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="needs Bash")
@pytest.mark.parametrize("name", ["it's", "$HOME *", "", "-x", "a.", "é\t\\'\x1b", "颜色"])
def test_format_argument_quotes_value_for_shell(name):
    text = format_argument(Argument("nominal", [name]), get_command("grow"))
    assert text.isprintable()
    output = subprocess.check_output(["bash", "-c", f"printf '%s\\n' {text}"])
    assert output.decode() == f"--nominal\n{name}\n"


@pytest.mark.parametrize("error_type", [ValueError, pt.InputError])
@pytest.mark.parametrize(
    "text",
    [
        "The file's cell is 'task=1'.",
        "tsallis(task=2)",
        "classes=[1]",
        "for p * log2(p), use pt.information.xlog2x(p).",
    ],
)
def test_format_diagnostic_leaves_text_unchanged(error_type, text):
    assert format_diagnostic(error_type(text), get_command("grow")) == text


NUMERIC_ROWS = "".join(f"{row},{'ab'[row % 2]},{1 + row % 3}\n" for row in range(12))


@pytest.mark.parametrize(
    ("arguments", "content", "flags"),
    [
        ("", "1.5,2,k\n2.5,1,j\n", "--no-header"),
        ("", "a,y\n1,100\n", "--task classification"),
        ("", "eye colour,y\nRed,k\nred,j\n", "--nominal 'eye colour'"),
        ("", "x,y\nNA,a\nDE,b\n", "--missing-values NA"),
        ("", "x;y\n1,500;a\n2,250;b\n", "--decimal ','"),
        ("--weights n --cv 2", f"x,y,n\n{NUMERIC_ROWS}", "--weight-kind frequency"),
        ("--alpha 0.1", "x,y\n1,a\n2,b\n", "--algorithm cart"),
        ("--algorithm c45", "x,y\n1,0.5\n2,1.5\n", "--task classification"),
        ("--criterion variance", "x,y\n1,0\n2,1\n3,0\n4,1\n", "--task regression"),
        ("--criterion variance", "x,y\n1,a\n2,b\n", "--criterion gini"),
        ("--criterion twoing --branching multiway", "x,y\np,a\nq,b\nr,a\n", "--branching subset"),
    ],
)
def test_suggested_flags_resolve_error_or_warning(arguments, content, flags):
    write_file("data.csv", content)
    result = CliRunner().invoke(main, shlex.split(f"grow data.csv {arguments}"))
    (message,) = re.findall(r"^(?:Error|Warning): .*", result.stderr, re.MULTILINE)
    assert flags in message
    assert not re.search(r"\w=|\bpt\.", message)
    assert "Warning" not in run_command(f"grow data.csv {arguments} {flags}").stderr


def test_report_compilation_prints_once_and_only_on_compiling():
    write_file(
        "jit.py",
        "import numba\nhalf = numba.njit(lambda: 0.5)\n"
        "def slow(p):\n    return half() - half() * (p * p).sum(axis=-1)\n",
    )
    run_command("grow")
    assert "Compiling" not in run_command("grow").stderr
    assert run_command("grow --criterion jit.py:slow").stderr.count("Compiling") == 1
