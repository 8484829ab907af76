"""``puretree grow``."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import puretree as pt

from .messages import print_status, report_compilation
from .options import (
    ALGORITHM_SPECIFIC_OPTIONS,
    FORMAT_OPTIONS,
    GROW_OPTIONS,
    PATH,
    READ_OPTIONS,
    OptionGroup,
    algorithm_option,
    criterion_option,
    get_flag,
    option_group,
    resolve_algorithm,
)

if TYPE_CHECKING:
    from .._utils.arrays import Array, Floats

_THREAD_OPTIONS: OptionGroup = {
    "n_jobs": {"type": int, "metavar": "N", "help": "The number of threads. [default: 1]"}
}
# Without these, predict may misread a file and raise no error.
_UNSAVED_FORMAT_OPTIONS = ("decimal", "missing_values", "date_format")


@click.command()
@click.argument("data_path", metavar="[FILE]", type=PATH, required=False)
@criterion_option
@algorithm_option
@click.option("--test", "test_path", type=PATH, metavar="FILE", help="Score on this test set.")
@click.option(
    "--cv",
    "fold_count",
    type=click.IntRange(2),
    metavar="FOLDS",
    help="Score by cross-validation.",
)
@click.option("--save", "tree_path", type=PATH, metavar="FILE", help="Save the tree as JSON.")
@click.option(
    "--picture",
    "picture_path",
    type=PATH,
    metavar="FILE",
    help="Plot the tree to a .svg, .png or .pdf file.",
)
@option_group("algorithm_options", _THREAD_OPTIONS | GROW_OPTIONS | ALGORITHM_SPECIFIC_OPTIONS)
@option_group("read_options", READ_OPTIONS)
def grow(
    data_path: Path | None,
    criterion: str | None,
    algorithm: str | None,
    test_path: Path | None,
    fold_count: int | None,
    tree_path: Path | None,
    picture_path: Path | None,
    algorithm_options: dict[str, Any],
    read_options: dict[str, Any],
) -> None:
    """Grow a tree and print it.

    FILE is CSV, TSV or ARFF; without one, the built-in pets data is used. Without --algorithm the
    tree is binary and unpruned, and its criterion is Gini, or variance for regression.
    """
    from .._utils.extras import import_optional
    from ..preprocessing.folds import check_fold_count
    from ..show.figures import get_image_format
    from . import inputs, outputs, scoring

    input_paths = [data_path, test_path, inputs.get_criterion_path(criterion)]
    outputs.check_output_paths([tree_path, picture_path], input_paths)
    if picture_path:
        get_image_format(picture_path, "picture_path")
        import_optional("matplotlib")
    grow_tree = _make_grow_function(algorithm, criterion, algorithm_options)
    data = inputs.load_dataset(data_path, read_options)
    test_set = _read_test_set(test_path, data.schema, read_options) if test_path else None
    if fold_count:
        check_fold_count("fold_count", fold_count, data)

    with report_compilation():
        tree = grow_tree(data)
        # Files are written first, because a closed pipe ends the command at the first print.
        if tree_path:
            _save_tree(tree, tree_path, read_options)
        if picture_path:
            pt.plot(tree, picture_path)
            print_status(f"Saved {picture_path}")
        click.echo(tree)
        leaf_count = len(pt.leaves(tree))
        click.echo(f"\nNodes {pt.size(tree):,}, leaves {leaf_count:,}, depth {pt.depth(tree):,}")
        click.echo(f"Training: {scoring.format_training_score(tree, data)}")
        if test_set:
            values, targets = test_set
            predictions = scoring.predict_targets(tree, values)
            click.echo(f"Test: {scoring.format_score(predictions, targets, data.schema)}")
        if fold_count:
            score = scoring.format_cross_validation_score(grow_tree, data, fold_count)
            click.echo(f"{fold_count}-fold cross-validation: {score}")


def _make_grow_function(
    algorithm_name: str | None, criterion_reference: str | None, options: dict[str, Any]
) -> Callable[["pt.Dataset"], "pt.Tree"]:
    from .inputs import load_criterion

    algorithm = resolve_algorithm(algorithm_name, options)
    criterion = algorithm.default_criterion
    if criterion_reference is not None:
        criterion = load_criterion(criterion_reference)
    return lambda data: algorithm.function(data, criterion, **options)


def _read_test_set(
    path: Path, schema: "pt.Schema", read_options: dict[str, Any]
) -> tuple["Floats", "Array"]:
    from ..io.readers import read_rows

    format_options = {name: value for name, value in read_options.items() if name in FORMAT_OPTIONS}
    values, targets = read_rows(path, schema, **format_options)
    if targets is None:
        raise pt.InputError(f"{path}: There is no column {schema.target!r} to score against.")
    return values, targets


def _save_tree(tree: "pt.Tree", path: Path, read_options: dict[str, Any]) -> None:
    from .._utils.files import write_file_atomically

    write_file_atomically(path, pt.to_json(tree).encode())
    print_status(f"Saved {path}")
    flags = [
        get_flag(name, FORMAT_OPTIONS[name])
        for name in _UNSAVED_FORMAT_OPTIONS
        if name in read_options
    ]
    if flags:
        print_status(f"The tree does not store {' or '.join(flags)}; pass the same to predict.")
