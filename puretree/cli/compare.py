"""``puretree compare``."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import puretree as pt

from .messages import print_status, report_compilation
from .options import (
    ALGORITHM_CHOICE,
    ALGORITHM_SPECIFIC_OPTIONS,
    CRITERION_METAVAR,
    GROW_OPTIONS,
    PATH,
    READ_OPTIONS,
    option_group,
    resolve_algorithm,
)

_DIRECTORY = click.Path(file_okay=False, path_type=Path)
_DIAGRAM_FILE_NAME = "ranks.svg"
_TEXT_FILE_NAMES = ("runs.csv", "study.json", "table.md", "table.tex")
_OUTPUT_FILE_NAMES = (*_TEXT_FILE_NAMES, _DIAGRAM_FILE_NAME)
_DEFAULT_CRITERIA = {
    "classification": ["gini", "entropy", "gain_ratio"],
    "regression": ["variance", "ratio(variance)"],
}
_CRITERIA_FLAG = "--criteria"
_DATA_FILE_SUFFIXES = (".csv", ".tsv", ".arff", ".data", ".txt")
_COMMA_OUTSIDE_PARENTHESES = re.compile(r",(?![^(]*\))")


class _VariadicCriteriaCommand(click.Command):
    """Lets --criteria take all arguments up to the next option or data file, which click cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        expanded: list[str] = []
        for argument in args:
            follows_criterion = len(expanded) >= 2 and expanded[-2] == _CRITERIA_FLAG
            ends_list = argument.startswith("-") or argument.lower().endswith(_DATA_FILE_SUFFIXES)
            if argument.startswith(f"{_CRITERIA_FLAG}="):
                expanded += argument.split("=", maxsplit=1)
            elif follows_criterion and not ends_list:
                expanded += [_CRITERIA_FLAG, argument]
            else:
                expanded.append(argument)
        return super().parse_args(ctx, expanded)


@click.command(cls=_VariadicCriteriaCommand)
@click.argument("data_paths", metavar="[FILES]...", type=PATH, nargs=-1)
@click.option(
    _CRITERIA_FLAG,
    multiple=True,
    metavar=f"{CRITERION_METAVAR} ...",
    help="Separated by spaces or commas. [default: gini entropy gain_ratio]",
)
@click.option(
    "--out",
    "output_directory",
    type=_DIRECTORY,
    metavar="DIRECTORY",
    help=f"The directory for {', '.join(_OUTPUT_FILE_NAMES)}.",
)
@click.option(
    "--algorithm",
    type=ALGORITHM_CHOICE,
    default="cart",
    help="The induction algorithm. [default: cart, unpruned]",
)
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="NAME",
    help="Repeatable. The significance tests use the first.",
)
@click.option(
    "--folds", type=click.IntRange(2), default=10, show_default=True, help="The number of folds."
)
@click.option(
    "--repeats",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="The number of cross-validations.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="The random seed."
)
@click.option(
    "--n-jobs",
    type=int,
    default=1,
    show_default=True,
    help="The number of processes; -1 is all CPUs, and -2 all but one.",
)
@click.option(
    "--cache",
    type=_DIRECTORY,
    metavar="DIRECTORY",
    help="A cache of results, from which an interrupted or extended study resumes.",
)
@option_group("algorithm_options", GROW_OPTIONS | ALGORITHM_SPECIFIC_OPTIONS)
@option_group("read_options", READ_OPTIONS)
def compare(
    data_paths: tuple[Path, ...],
    criteria: tuple[str, ...],
    output_directory: Path | None,
    algorithm: str,
    metrics: tuple[str, ...],
    algorithm_options: dict[str, Any],
    read_options: dict[str, Any],
    **study_options: Any,
) -> None:
    """Cross-validate criteria, and test whether they differ.

    FILES are CSV, TSV or ARFF; without any, the built-in suite is used. For example:

    puretree compare a.csv b.arff --criteria gini mine.py:peak --out results
    """
    from .._utils.extras import import_optional
    from . import inputs, outputs

    resolve_algorithm(algorithm, algorithm_options)
    references = _split_criteria(criteria)
    loaded_criteria = list(map(inputs.load_criterion, references))
    datasets = _load_datasets(data_paths, read_options)
    if not loaded_criteria:
        task = next(iter(datasets.values())).schema.task
        loaded_criteria = list(map(inputs.load_criterion, _DEFAULT_CRITERIA[task]))
    if output_directory:
        import_optional("matplotlib")
        output_directory.mkdir(parents=True, exist_ok=True)
        outputs.check_output_paths(
            [output_directory / name for name in _OUTPUT_FILE_NAMES],
            [*data_paths, *map(inputs.get_criterion_path, references)],
        )
    with report_compilation():
        comparison = pt.study.compare(
            loaded_criteria,
            datasets,
            algorithm=algorithm,
            metrics=metrics or None,
            **study_options,
            **algorithm_options,
        )
    # Files are written first, because a closed pipe ends the command at the first print.
    if output_directory:
        _save_comparison(comparison, output_directory)
    click.echo(comparison)


def _split_criteria(arguments: Iterable[str]) -> list[str]:
    parts = (part for argument in arguments for part in _COMMA_OUTSIDE_PARENTHESES.split(argument))
    return [part.strip() for part in parts if part.strip()]


def _load_datasets(
    paths: tuple[Path, ...], read_options: dict[str, Any]
) -> dict[str, "pt.Dataset"]:
    """The data sets by name: a file's stem if that is unique, and otherwise its path."""
    from .inputs import load_dataset

    if not paths:
        if read_options.keys() - {"task"}:
            raise click.UsageError("Options for reading a file were given, but no FILES.")
        return pt.datasets.suite(**read_options)
    # A file that is given twice would count as two independent samples in the tests.
    distinct_paths = list({path.resolve(): path for path in paths}.values())
    stems = [path.stem for path in distinct_paths]
    return {
        path.stem if stems.count(path.stem) == 1 else str(path): load_dataset(path, read_options)
        for path in distinct_paths
    }


def _save_comparison(comparison: "pt.study.Comparison", directory: Path) -> None:
    from .._utils.files import write_file_atomically

    texts = (
        comparison.to_csv(),
        comparison.to_json(),
        comparison.to_markdown(),
        comparison.to_latex(),
    )
    for name, text in zip(_TEXT_FILE_NAMES, texts, strict=True):
        write_file_atomically(directory / name, text.encode())
    written_names = list(_TEXT_FILE_NAMES)
    diagram_path = directory / _DIAGRAM_FILE_NAME
    if comparison.analyse().mean_ranks:
        comparison.plot(diagram_path)
        written_names.append(_DIAGRAM_FILE_NAME)
    elif diagram_path.exists():
        print_status(
            f"{diagram_path} is not of this study, which has too few data sets or criteria to rank."
        )
    print_status(f"Wrote {', '.join(written_names)} in {directory}")
