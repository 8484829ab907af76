"""``puretree predict``."""

import csv
from pathlib import Path

import pytest
from command_line import run_command, write_file

import puretree as pt


def test_predict_writes_csv():
    run_command("grow fruit.csv --save tree.json")
    assert run_command("predict tree.json new.csv").stdout == "fruit\napple\npear\n"
    assert not run_command("predict tree.json new.csv --probabilities --out out.csv").stdout
    assert Path("out.csv").read_text() == "fruit,p(apple),p(pear)\napple,1.0,0.0\npear,0.0,1.0\n"
    assert "accuracy 1.0000 (6 of 6 rows)" in run_command("predict tree.json fruit.csv").stderr


def test_predict_writes_line_for_every_row():
    run_command("grow price.csv --save tree.json")
    write_file("rows.csv", "rooms\n4\n\n1\n")
    assert run_command("predict tree.json rows.csv").stdout == "price\n4.5\n1.5\n1.5\n"
    write_file("rows.csv", "rooms\n")
    assert run_command("predict tree.json rows.csv").stdout == "price\n"


def test_predict_escapes_spreadsheet_formulas():
    labels = ["=1+1", "+A1", "-A1", "@SUM(A1)", "+", "-1", 'a,"b"\nc']
    with open("signs.csv", "w", newline="") as file:
        csv.writer(file).writerows([("x", "=y"), *enumerate(labels)])
    run_command("grow signs.csv --save tree.json")
    rows = csv.reader(run_command("predict tree.json signs.csv").stdout.splitlines(keepends=True))
    assert [cell for (cell,) in rows] == ["'=y", *(f"'{text}" for text in labels[:4]), *labels[4:]]


@pytest.mark.parametrize("separator", ["\r", "\n", "\r\n", "\x85", "\u2028"])
def test_predict_quotes_line_breaks_in_labels_and_headers(separator):
    label = f"a{separator}=1+1"
    tree = pt.grow(pt.dataset({"x": [0, 1], label: [label, "b"]}, label))
    write_file("tree.json", pt.to_json(tree))
    write_file("rows.csv", "x\n0\n1\n")
    assert run_command("predict tree.json rows.csv --probabilities").stdout_bytes.decode() == (
        f'"{label}","p({label})",p(b)\n"{label}",1.0,0.0\nb,0.0,1.0\n'
    )
