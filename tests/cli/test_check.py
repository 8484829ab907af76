"""The commands ``puretree check`` and ``puretree criteria``."""

import pytest
from command_line import run_command, write_file

import puretree as pt

pytestmark = pytest.mark.filterwarnings("error")


def test_check_exits_with_1_when_required_law_is_violated():
    write_file("cubed.py", "def cubed(p):\n    return (1 - (p**2).sum(axis=-1)) ** 3\n")
    result = run_command("check cubed.py:cubed --effort 0.1", exit_code=1)
    assert "FAILS: concave" in result.output


def test_check_exits_with_0_when_only_informational_laws_are_violated():
    run_command("check gain-ratio --effort 0.1", exit_code=0)


def test_check_suggests_similar_name_for_unknown_criterion():
    result = run_command("check ginni", exit_code=1)
    assert "Did you mean gini?" in result.output


def test_criteria_lists_every_criterion():
    lines = run_command("criteria").output.splitlines()
    assert {entry.usage for entry in pt.criteria.CATALOGUE.values()} <= set(lines)
