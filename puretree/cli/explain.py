"""``puretree explain``."""

import math
import re
from pathlib import Path
from typing import Any

import click

import puretree as pt

from .messages import report_compilation
from .options import (
    GROW_OPTIONS,
    PATH,
    READ_OPTIONS,
    algorithm_option,
    criterion_option,
    option_group,
    resolve_algorithm,
)


def _parse_address(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[(\[]?[0-9,. ]*[)\]]?", text):
        raise click.BadParameter(
            f"{text!r} is not an address. Give child indices from 0, such as 1,0."
        )
    return tuple(map(int, re.findall(r"[0-9]+", text)))


@click.command()
@click.argument("data_path", metavar="[FILE]", type=PATH, required=False)
@criterion_option
@click.option(
    "--at",
    type=_parse_address,
    default="",
    metavar="1,0",
    help="The node, as child indices from the root, each from 0. [default: the root]",
)
@algorithm_option
@click.option("--tree", "tree_path", type=PATH, metavar="FILE", help="A tree from grow --save.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=8,
    show_default=True,
    metavar="N",
    help="The maximum number of candidates to show.",
)
@option_group("grow_options", GROW_OPTIONS)
@option_group("read_options", READ_OPTIONS)
def explain(
    data_path: Path | None,
    criterion: str | None,
    at: tuple[int, ...],
    algorithm: str | None,
    tree_path: Path | None,
    top: int,
    grow_options: dict[str, Any],
    read_options: dict[str, Any],
) -> None:
    """Show the scores of the candidate splits at a node.

    FILE is the training data; without one, the built-in pets data is used. Without --tree, the
    tree is the one that `puretree grow` gives with the same options.
    """
    from ..algorithms.registry import C45
    from ..inspection.audit import get_grown_criterion
    from . import inputs

    preset = resolve_algorithm(algorithm, grow_options)
    tree = inputs.load_tree(tree_path) if tree_path else None
    loaded_criterion = inputs.load_criterion(criterion) if criterion else None
    if tree is not None and loaded_criterion is None:
        get_grown_criterion(tree)  # raises before the data is read
    if tree is not None and data_path:
        read_options = _add_schema_defaults(read_options, tree.schema)
    data = inputs.load_dataset(data_path, read_options)

    if preset is C45:
        options = grow_options
        explain_options: dict[str, Any] = options | {"algorithm": C45.name}
    else:
        # Nothing is pruned, so the tree need only be grown down to the children of the node.
        max_depth = min(len(at) + 1, grow_options.get("max_depth", math.inf))
        options = {**preset.grow_overrides, **grow_options, "max_depth": max_depth}
        explain_options = options
    with report_compilation():
        if tree is None:
            tree = preset.function(data, loaded_criterion or preset.default_criterion, **options)
        click.echo(pt.explain(tree, data, loaded_criterion, at, top=top, **explain_options))


def _add_schema_defaults(read_options: dict[str, Any], schema: "pt.Schema") -> dict[str, Any]:
    """Read the file with the tree's task and, if the file has a header, its target."""
    defaults: dict[str, Any] = {"task": schema.task}
    if read_options.get("header", True):
        defaults["target"] = schema.target
    return defaults | read_options
