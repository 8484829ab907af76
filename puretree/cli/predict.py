"""``puretree predict``."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .messages import print_status, report_compilation
from .options import FORMAT_OPTIONS, PATH, option_group

if TYPE_CHECKING:
    from .._utils.arrays import Array, Floats
    from ..tree import Tree


@click.command()
@click.argument("tree_path", metavar="TREE", type=PATH)
@click.argument("data_path", metavar="FILE", type=PATH)
@click.option("--probabilities", is_flag=True, help="Add a column for each class probability.")
@click.option(
    "--out",
    "output_path",
    type=PATH,
    metavar="FILE",
    help="The output file. [default: standard output]",
)
@option_group("format_options", FORMAT_OPTIONS)
def predict(
    tree_path: Path,
    data_path: Path,
    probabilities: bool,
    output_path: Path | None,
    format_options: dict[str, Any],
) -> None:
    """Predict each row of a file with a saved tree.

    TREE is a file from `puretree grow --save`. The output is CSV: a header, then a line for each
    row of FILE, in order. If FILE has the target column, the score is printed to standard error.
    """
    from .._utils.files import write_file_atomically
    from ..errors import InputError
    from ..io.readers import read_rows
    from ..prediction.predict import predict_values
    from . import inputs, outputs, scoring

    outputs.check_output_paths([output_path], [tree_path, data_path])
    tree = inputs.load_tree(tree_path)
    if probabilities and not tree.classes:
        raise InputError(f"{tree_path} is a regression tree.", "Omit --probabilities.")
    values, targets = read_rows(data_path, tree.schema, **format_options)
    print_status(f"Read {data_path}: {len(values):,} rows")
    with report_compilation():
        predictions = scoring.predict_targets(tree, values)
        class_probabilities = predict_values(tree, values) if probabilities else None
    content = _format_predictions(tree, predictions, class_probabilities).encode()
    if output_path:
        write_file_atomically(output_path, content)
    else:
        click.echo(content, nl=False)
    if targets is not None:
        print_status(f"Score: {scoring.format_score(predictions, targets, tree.schema)}")


def _format_predictions(tree: "Tree", predictions: "Array", probabilities: "Floats | None") -> str:
    from ..io.csv_output import format_csv

    classes = tree.classes
    cells = predictions.tolist()
    header = [tree.schema.target]
    columns = [[classes[index] for index in cells] if classes else cells]
    if probabilities is not None:
        header += [f"p({label})" for label in classes]
        columns += probabilities.T.tolist()
    return format_csv(chain([header], zip(*columns, strict=True)))
