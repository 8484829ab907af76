"""Running the ``puretree`` command in the current directory."""

import shlex
import sys
from pathlib import Path

from click.testing import CliRunner

import puretree as pt
from puretree.cli import main

MODULE_COMMAND = [sys.executable, "-m", "puretree"]


def write_file(name, text):
    Path(name).write_text(text, encoding="utf-8")


def run_command(arguments, exit_code=0):
    """Run the command in this process, with ``arguments`` split as by a shell."""
    runner = CliRunner()
    result = runner.invoke(
        main, shlex.split(arguments), prog_name="puretree", catch_exceptions=False
    )
    assert result.exit_code == exit_code, result.output
    return result


def grow_saved_tree(arguments):
    run_command(f"grow {arguments} --save tree.json")
    return pt.from_json(Path("tree.json").read_bytes())
