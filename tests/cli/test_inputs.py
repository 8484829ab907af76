"""Loading criteria and data."""

from pathlib import Path

import joblib
import pytest
from command_line import grow_saved_tree, run_command, write_file

from puretree.cli.inputs import load_criterion


@pytest.mark.parametrize("name", ["peak", "bare"])
def test_load_criterion_takes_function_from_file(name):
    assert grow_saved_tree(f"fruit.csv --criterion mine.py:{name}").impurity_name == name


def test_load_criterion_allows_sibling_imports_and_other_processes():
    Path("lab").mkdir()
    write_file("lab/powers.py", "POWER = 2\n")
    write_file(
        "lab/one.py",
        "from powers import POWER\nimport puretree as pt\n"
        "@pt.impurity\ndef mine(p):\n    return 1 - (p**POWER).sum(axis=-1)\n",
    )
    criterion = load_criterion("lab/one.py")
    assert joblib.Parallel(2)([joblib.delayed(criterion)([0.5, 0.5])]) == [0.5]


def test_load_dataset_warns_of_identifier_column():
    write_file("ids.csv", "id,x,y\n" + "".join(f"u{n},{n},{n % 2}\n" for n in range(30)))
    assert "pass --drop id." in run_command("grow ids.csv").stderr
    assert "Warning" not in run_command("grow ids.csv --drop id").stderr
