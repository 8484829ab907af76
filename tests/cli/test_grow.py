"""``puretree grow``."""

from pathlib import Path

import pytest
from command_line import grow_saved_tree, run_command

import puretree as pt


def test_grow_without_file_uses_pets_data():
    result = run_command("grow")
    assert result.stdout.startswith(str(pt.grow(pt.datasets.pets())))
    assert result.stdout.endswith("leaves 4, depth 3\nTraining: accuracy 1.0000 (14 of 14 rows)\n")
    assert "14 rows, 0 numeric and 3 nominal columns" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "grow_tree"),
    [
        ("--max-depth 0", lambda data: pt.grow(data, max_depth=0)),
        ("--min-leaf 5 --n-jobs 2", lambda data: pt.grow(data, min_leaf=5)),
        ("--min-split 9 --ties 7", lambda data: pt.grow(data, min_split=9, ties=7)),
        ("--min-score 0.2", lambda data: pt.grow(data, min_score=0.2)),
        ("--missing fractional", lambda data: pt.grow(data, missing="fractional")),
        (
            "--criterion entropy --branching one-vs-rest --ties last",
            lambda data: pt.grow(data, pt.entropy, branching="one-vs-rest", ties="last"),
        ),
        ("--algorithm id3", pt.id3),
        ("--algorithm c45", pt.c45),
        (
            "--algorithm c45 --no-prune --criterion gini",
            lambda data: pt.c45(data, pt.gini, prune=False),
        ),
        ("--algorithm c45 --confidence 0.001", lambda data: pt.c45(data, confidence=0.001)),
        ("--algorithm cart --alpha cv", lambda data: pt.cart(data, alpha="cv")),
        (
            "--algorithm cart --alpha 0.1 --cost impurity",
            lambda data: pt.cart(data, alpha=0.1, cost="impurity"),
        ),
    ],
)
def test_grow_passes_flags_as_keywords(arguments, grow_tree):
    assert grow_saved_tree(arguments) == grow_tree(pt.datasets.pets())


def test_grow_reads_training_and_test_file_with_same_options():
    Path("odd.txt").write_bytes("甲~1,5~7~a\n乙~2,5~8~b\n乙~none~8~c\n".encode("gbk"))
    format_flags = "--no-header --encoding gbk --separator ~ --decimal , --missing-values none"
    arguments = f"odd.txt {format_flags} --target 0 --nominal x2 --drop x3 --test odd.txt"
    assert grow_saved_tree(arguments).schema == pt.Schema(
        (pt.Column("x1"), pt.Column("x2", (7, 8))), ("乙", "甲")
    )
    assert "Test: accuracy 1.0000 (3 of 3 rows)" in run_command(f"grow {arguments}").stdout
    assert run_command(f"predict tree.json odd.txt {format_flags}").stdout == "x0\n甲\n乙\n乙\n"


def test_grow_plots_tree():
    run_command("grow --picture tree.svg")
    assert "<svg" in Path("tree.svg").read_text()


def test_grow_reports_format_flags_that_saved_tree_lacks():
    assert "does not store" not in run_command("grow price.csv --save tree.json").stderr
    arguments = "grow price.csv --missing-values -9 --save tree.json"
    assert "does not store --missing-values" in run_command(arguments).stderr


def test_grow_and_predict_report_same_score_for_every_shared_file(shared):
    paths = sorted(path for path in (shared / "data").iterdir() if path.suffix != ".md")
    assert paths
    for path in paths:
        Path(path.name).symlink_to(path)
        arguments = f"{path.name} --no-header" if path.suffix == ".data" else path.name
        training = run_command(
            f"grow {arguments} --max-depth 4 --save tree.json"
        ).stdout.splitlines()[-1]
        result = run_command(f"predict tree.json {arguments}")
        assert result.stderr.endswith(training.replace("Training", "Score") + "\n")
