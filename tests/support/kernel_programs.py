"""Running a program in a new interpreter that imports this checkout of puretree."""

import os
import subprocess
import sys
from pathlib import Path

import puretree as pt


def run_program(program, directory, **variables):
    """Run ``program`` from a file in ``directory`` with extra environment variables."""
    script = directory / "script.py"
    script.write_text(program)
    environment = os.environ | variables | {"PYTHONPATH": str(Path(pt.__file__).parents[1])}
    return subprocess.check_output([sys.executable, script], env=environment, text=True)
