"""The command's options against the library's."""

from typing import get_args

import pytest
from command_line import run_command

from puretree.algorithms.registry import ALGORITHMS
from puretree.builder.options import OPTION_NAMES, Branching, Missing
from puretree.cli.options import ALGORITHM_CHOICE, ALGORITHM_SPECIFIC_OPTIONS, GROW_OPTIONS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grow --alpha 0.1", "--alpha 0.1 requires --algorithm cart"),
        ("grow --algorithm cart --no-prune", "--no-prune requires --algorithm c45"),
        ("compare --confidence 0.1", "--confidence 0.1 requires --algorithm c45"),
        ("grow --target y", "no FILE"),
        ("plant", "No such command"),
    ],
)
def test_inapplicable_flag_is_usage_error(arguments, message):
    assert message in run_command(arguments, exit_code=2).stderr


def test_grow_options_are_those_of_builder():
    assert tuple(GROW_OPTIONS) == OPTION_NAMES
    assert tuple(GROW_OPTIONS["branching"]["type"].choices) == get_args(Branching)
    assert tuple(GROW_OPTIONS["missing"]["type"].choices) == get_args(Missing)


def test_algorithm_options_agree_with_registry():
    assert set(ALGORITHM_CHOICE.choices) == ALGORITHMS.keys()
    for keyword, settings in ALGORITHM_SPECIFIC_OPTIONS.items():
        algorithm_name = settings["help"].partition(":")[0]
        assert keyword in ALGORITHMS[algorithm_name].specific_option_names
