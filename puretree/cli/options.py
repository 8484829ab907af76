"""The options that several subcommands take. Each has the name of the library's keyword.

They are declared here and not read from the algorithm registry, whose import would make ``--help``
wait for Numba. A test checks that the two agree.
"""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from .messages import format_diagnostic

if TYPE_CHECKING:
    from ..algorithms.registry import Algorithm

Callback: TypeAlias = Callable[..., Any]
OptionGroup: TypeAlias = dict[str, dict[str, Any]]
"""For each keyword of the library, the settings of its ``click.option``."""


def _parse_string_or_integer(text: str) -> str | int:
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]*", text) else text


def _parse_alpha(text: str) -> str | float:
    return text if text == "cv" else float(text)


PATH = click.Path(path_type=Path)
ALGORITHM_CHOICE = click.Choice(["id3", "c45", "cart"])
CRITERION_METAVAR = "NAME|FILE.py:FUNCTION"

_COLUMN = {"type": _parse_string_or_integer, "metavar": "COLUMN"}
_WEIGHT = {"type": click.FloatRange(0), "metavar": "WEIGHT"}

_COLUMN_ROLE_OPTIONS: OptionGroup = {
    "target": _COLUMN | {"help": "The target, by name or index from 0. [default: the last column]"},
    "nominal": _COLUMN | {"multiple": True, "help": "Read a column as categorical. Repeatable."},
    "drop": _COLUMN | {"multiple": True, "help": "Exclude a column. Repeatable."},
    "task": {
        "type": click.Choice(["classification", "regression"]),
        "help": "[default: inferred from the target]",
    },
    "weights": _COLUMN | {"help": "The column of row weights."},
    "weight_kind": {
        "type": click.Choice(["frequency", "importance"]),
        "help": "Whether a weight of 3 is three observations or one.",
    },
    "groups": _COLUMN | {"help": "Cross-validation keeps rows with the same value in one fold."},
}
FORMAT_OPTIONS: OptionGroup = {
    "header": {"flag_value": False, "help": "The first line is data. Columns are x0, x1, ..."},
    "header_line": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "The line number of the header, from 1.",
    },
    "encoding": {"metavar": "NAME", "help": "The text encoding, such as cp1252. [default: utf-8]"},
    "separator": {
        "metavar": "CHAR",
        "help": "The field delimiter. [default: comma, semicolon, tab or |]",
    },
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
    "missing_values": {
        "multiple": True,
        "help": "A cell value that means missing. Repeatable. [default: ?]",
    },
    "date_format": {"metavar": "FORMAT", "help": "A strptime format, such as %d/%m/%Y."},
}
READ_OPTIONS = _COLUMN_ROLE_OPTIONS | FORMAT_OPTIONS
GROW_OPTIONS: OptionGroup = {
    "branching": {
        "type": click.Choice(["subset", "one-vs-rest", "multiway"]),
        "help": "How a categorical column is split.",
    },
    "missing": {
        "type": click.Choice(["best-branch", "fractional"]),
        "help": "How rows with a missing value are routed.",
    },
    "max_depth": {"type": click.IntRange(0), "metavar": "N", "help": "The maximum depth."},
    "min_split": _WEIGHT | {"help": "The minimum weight of a node that is split."},
    "min_leaf": _WEIGHT | {"help": "The weight that at least two children of a split must have."},
    "min_score": {"type": float, "metavar": "SCORE", "help": "The score that a split must exceed."},
    "ties": {
        "type": _parse_string_or_integer,
        "metavar": "first|last|SEED",
        "help": "The tie-breaking rule among best splits.",
    },
}
ALGORITHM_SPECIFIC_OPTIONS: OptionGroup = {
    "prune": {"flag_value": False, "help": "c45: do not prune."},
    "confidence": {
        "type": float,
        "help": "c45: the confidence factor; a lower one prunes more. [default: 0.25]",
    },
    "min_gap": {"type": float, "help": "c45: no threshold between values at most this far apart."},
    "alpha": {
        "type": _parse_alpha,
        "metavar": "NUMBER|cv",
        "help": "cart: the complexity parameter, or cv to cross-validate it.",
    },
    "cost": {
        "type": click.Choice(["error", "impurity"]),
        "help": "cart: the risk measure for cost-complexity pruning.",
    },
}

algorithm_option = click.option(
    "--algorithm",
    type=ALGORITHM_CHOICE,
    help="The induction algorithm. [default: binary splits, no pruning]",
)
criterion_option = click.option(
    "--criterion",
    metavar=CRITERION_METAVAR,
    help="A name that `puretree criteria` lists, or a function in a Python file.",
)


def get_flag(keyword: str, settings: Mapping[str, Any]) -> str:
    """The flag for a keyword of the library. One that sets it to ``False`` starts with --no."""
    prefix = "--no-" if settings.get("flag_value") is False else "--"
    return prefix + keyword.replace("_", "-")


def option_group(parameter_name: str, group: OptionGroup) -> Callable[[Callback], Callback]:
    """Add options to a command, which receives those given as a dict in ``parameter_name``."""

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def collect_options(**arguments: Any) -> Any:
            values = {keyword: arguments.pop(keyword) for keyword in group}
            options = {name: value for name, value in values.items() if value not in (None, ())}
            return callback(**arguments, **{parameter_name: options})

        decorated: Callback = collect_options
        for keyword, settings in reversed(group.items()):
            flag = get_flag(keyword, settings)
            decorated = click.option(flag, keyword, default=None, **settings)(decorated)
        return decorated

    return decorate


def resolve_algorithm(name: str | None, options: Mapping[str, Any]) -> "Algorithm":
    """The algorithm that --algorithm names. An option that it does not take is a usage error."""
    from ..algorithms.registry import ALGORITHMS, GROW, check_options
    from ..errors import InputError

    algorithm = GROW if name is None else ALGORITHMS[name]
    try:
        check_options(algorithm, options)
    except InputError as error:
        command = click.get_current_context().command
        raise click.UsageError(format_diagnostic(error, command)) from error
    return algorithm
