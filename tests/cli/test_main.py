"""What all subcommands have in common: help, imports, errors and signals."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import MODULE_COMMAND, run_command, write_file


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("grow absent.csv", "", "absent.csv: There is no such file"),
        ("grow bad.csv", "1.5,2,k\n2.5,1,j\n", "pass --no-header; if these are the names"),
        ("grow bad.csv", "a,y\n1,100\n", "--task classification"),
        ("grow bad.csv", "a,y\nRed,k\nred,j\n", "pass --nominal a."),
        ("grow fruit.csv --target friut", "", "Did you mean 'fruit'?"),
        ("grow fruit.csv --test new.csv", "", "no column 'fruit' to score against"),
        ("grow fruit.csv --cv 7", "", "--cv must be at most 6, the number of rows of the data"),
        ("grow price.csv --algorithm c45", "", "C4.5 is for classification"),
        ("grow --ties middle", "", "--ties must be 'first', 'last' or an integer seed"),
        ("grow --criterion gin", "", "Did you mean gini?"),
        ("grow --criterion absent.py:f", "", "absent.py: There is no such file"),
        ("grow --criterion mine.py", "", "It defines peak, bare"),
        ("grow --criterion mine.py:POWER", "", "no function 'POWER'"),
        ("grow --criterion bad.py:f", "def f(p:\n", "bad.py: SyntaxError"),
        ("grow --criterion bad.py:f", "\nnp.log\n", "bad.py, line 2: NameError"),
        ("grow --criterion bad.py:f", "raise SystemExit\n", "bad.py, line 1: SystemExit"),
        ("grow --criterion bad.py:f", "def f(p):\n    return {}[0]\n", "f raised KeyError"),
        (
            "grow --picture tree.gif",
            "",
            "--picture must be a file name that ends in .svg, .png or .pdf",
        ),
        ("grow --save absent/tree.json", "", "there is no directory absent"),
        ("grow --save .", "", "it is a directory"),
        ("grow --save a.svg --picture a.svg", "", "two outputs"),
        ("grow fruit.csv --save ./fruit.csv", "", "is an input"),
        ("grow fruit.csv --test new.csv --save new.csv", "", "is an input"),
        ("grow --criterion mine.py:peak --save mine.py", "", "is an input"),
        ("predict tree.json new.csv --out new.csv", "", "is an input"),
        ("predict tree.json new.csv --out tree.json", "", "is an input"),
        ("predict tree.json new.csv", "", "no column 'rooms'"),
        ("predict tree.json price.csv --probabilities", "", "regression tree"),
        ("predict absent.json new.csv", "", "absent.json: No such file"),
        ("predict fruit.csv tree.json", "", "Pass a file from `puretree grow --save`"),
    ],
)
def test_invalid_input_prints_message_and_changes_no_file(arguments, content, message):
    run_command("grow price.csv --save tree.json")
    write_file("bad.csv", content)
    write_file("bad.py", content)
    contents = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_command(arguments, exit_code=1)
    assert message in result.stderr.splitlines()[-1]
    assert not result.stdout
    assert contents == {path: path.read_bytes() for path in Path().iterdir()}


def test_missing_extra_gives_install_command_before_any_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    (message,) = run_command("grow --picture tree.svg", exit_code=1).stderr.splitlines()
    assert "pip install" in message


def test_warning_is_printed_as_one_line():
    write_file("gaps.csv", "x,y\nNA,a\nDE,b\n")
    warning = run_command("grow gaps.csv").stderr.splitlines()[0]
    assert warning.startswith("Warning: Column 'x' has 'NA' on line 2")
    assert warning.endswith("pass --missing-values NA.")


def test_help_lists_every_command():
    lines = run_command("--help").stdout.partition("Commands:")[2].splitlines()[1:]
    expected = {"grow", "predict", "explain", "check", "compare", "criteria"}
    assert {line.split()[0] for line in lines} == expected


def run_with_import_log(arguments, **variables):
    """The standard output of the command in a new process, and the modules that it imported."""
    environment = os.environ | variables | {"PYTHONPROFILEIMPORTTIME": "1"}
    process = subprocess.run(
        [*MODULE_COMMAND, *arguments.split()], capture_output=True, env=environment, check=True
    )
    modules = {line.rpartition(b"|")[2].strip().decode() for line in process.stderr.splitlines()}
    return process.stdout.decode(), modules


@pytest.mark.parametrize("arguments", ["--help", "grow --help"])
def test_help_imports_no_dependency_but_click(arguments):
    _, modules = run_with_import_log(arguments)
    assert "click" in modules
    assert not modules & {"attrs", "numba", "numpy"}


def test_grow_imports_no_optional_dependency_and_prints_utf8():
    write_file("hair.csv", "颜色,组\n金色,甲\n黑色,乙\n")
    output, modules = run_with_import_log("grow hair.csv", PYTHONIOENCODING="cp1252")
    assert "金色 -> 甲" in output
    assert "numpy" in modules
    assert not modules & {"hypothesis", "joblib", "matplotlib", "pandas", "sklearn"}


def test_closed_pipe_ends_command_silently_after_saving():
    read_end, write_end = os.pipe()
    os.close(read_end)
    arguments = [*MODULE_COMMAND, "grow", "--save", "tree.json"]
    process = subprocess.run(arguments, stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert process.stderr.endswith("Saved tree.json\n")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_sigint_stops_blocked_criterion():
    write_file(
        "slow.py",
        "import sys, time\ndef slow(p):\n    print('busy', file=sys.stderr)\n    time.sleep(600)\n",
    )
    with subprocess.Popen(
        [*MODULE_COMMAND, "grow", "--criterion", "slow.py"],
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "busy\n" in iter(process.stderr.readline, "")
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "\nStopped.\n")


def test_interrupt_in_c_callback_stops_command():
    write_file(
        "callback.py",
        "import ctypes\ndef interrupt():\n    raise KeyboardInterrupt\n"
        "ctypes.CFUNCTYPE(None)(interrupt)()\n",
    )
    arguments = [*MODULE_COMMAND, "grow", "--criterion", "callback.py"]
    process = subprocess.run(arguments, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (130, "\nStopped.\n")
