"""Every split in rpart's saved trees passes ``pt.audit``, and has the score that rpart reports."""

import csv
import re

import pytest

import puretree as pt
from puretree.builder.options import validate_options
from puretree.nodes import make_fork
from puretree.reference.builder import compute_score
from puretree.reference.numerics import summarize_rows


def read_records(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def parse_split(record, schema, subset_records):
    """The split, and whether rpart lists its second child first."""
    columns_by_r_name = {re.sub(r"\W", ".", column.name): column for column in schema.columns}
    column = columns_by_r_name[record["var"]]
    if not column.nominal:
        return pt.Threshold(column.name, float(record["index"]), 0), int(record["ncat"]) > 0
    directions = subset_records[int(record["index"]) - 1].values()  # "1" is left, and "3" right
    level_directions = list(zip(column.levels, directions, strict=False))
    left = tuple(level for level, direction in level_directions if direction == "1")
    right = tuple(level for level, direction in level_directions if direction == "3")
    return pt.Subset(column.name, (left, right), 0), False


@pytest.mark.parametrize(
    "name", ["car", "cpu", "diabetes", "glass", "iris", "servo", "tic-tac-toe", "vehicle"]
)
def test_rpart_splits_pass_audit_with_equal_scores(name, shared):
    data = pt.read(shared / "data" / f"{name}.arff")
    options = validate_options(data, None)
    directory = shared / "expected" / "rpart"
    subsets_path = directory / f"{name}.full.csplit.csv"
    subset_records = read_records(subsets_path) if subsets_path.exists() else []
    node_records = iter(read_records(directory / f"{name}.full.frame.csv"))
    split_records = iter(read_records(directory / f"{name}.full.splits.csv"))

    def read_subtree(rows):
        node_record = next(node_records)
        leaf = summarize_rows(rows, options.impurity)
        assert int(node_record["n"]) == len(rows)
        if node_record["var"] == "<leaf>":
            return leaf
        split_record = next(split_records)
        for _ in range(int(node_record["ncompete"]) + int(node_record["nsurrogate"])):
            next(split_records)
        split, is_swapped = parse_split(split_record, data.schema, subset_records)
        # rpart reports the gain times the row count, or as a fraction of the node's variance.
        factor = 1 / leaf.impurity if data.classes is None else len(rows)
        score = compute_score(rows, split, options.impurity, options) * factor
        assert score == pytest.approx(float(split_record["improve"]), rel=1e-9)
        order = slice(None, None, -1 if is_swapped else 1)
        children = tuple(map(read_subtree, rows.divide(split)[order]))
        return make_fork(leaf, split, children[order])

    tree = pt.Tree(read_subtree(data), data.schema)
    assert next(node_records, None) is next(split_records, None) is None
    assert pt.audit(tree, data, options.criterion) == ()
