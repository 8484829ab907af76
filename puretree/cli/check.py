"""``puretree check`` and ``puretree criteria``."""

import textwrap

import click

import puretree as pt

from .options import CRITERION_METAVAR

_LINE_LENGTH = 80
_INDENT = "    "


@click.command()
@click.argument("criterion", metavar=CRITERION_METAVAR)
@click.option("--classes", type=int, metavar="N", help="Test only this number of classes.")
@click.option(
    "--effort",
    type=float,
    default=1,
    metavar="FACTOR",
    help="Multiplies the number of test cases. [default: 1]",
)
@click.option("--seed", type=int, default=0, metavar="N", help="The random seed. [default: 0]")
def check(criterion: str, classes: int | None, effort: float, seed: int) -> None:
    """Search for counterexamples to a criterion's laws.

    The exit status is 1 if a required law fails.
    """
    from .inputs import load_criterion

    report = pt.laws.check(load_criterion(criterion), classes=classes, effort=effort, seed=seed)
    click.echo(report)
    if not report.ok:
        raise SystemExit(1)


@click.command("criteria")
def list_criteria() -> None:
    """List the built-in criteria, as --criterion takes them."""
    for entry in pt.criteria.CATALOGUE.values():
        description = f"{entry.summary} {entry.source}.".replace("``", "")
        click.echo(entry.usage)
        click.echo(
            textwrap.indent(textwrap.fill(description, _LINE_LENGTH - len(_INDENT)), _INDENT)
        )
    click.echo("\nQuote a name with parameters, or write tsallis:1.5. gain(NAME) and ratio(NAME)")
    click.echo("convert an impurity to a score. For your own criterion, write FILE.py:FUNCTION.")
