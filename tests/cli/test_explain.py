"""``puretree explain``."""

import pytest
from command_line import run_command, write_file

import puretree as pt

PETS = pt.datasets.pets()


@pt.score
def count_correct(table):
    return table.max(axis=-1).sum(axis=-1)


def test_explain_uses_growing_options():
    tree = pt.reference.grow(PETS, pt.entropy, branching="one-vs-rest", ties="last")
    result = run_command("explain --criterion entropy --branching one-vs-rest --ties last --at 0,1")
    assert result.stdout == f"{pt.explain(tree, PETS, pt.entropy, (0, 1), ties='last')}\n"
    assert "The root" in run_command("explain").stdout


def test_explain_supports_c45():
    expected = pt.explain(pt.c45(PETS), PETS, algorithm="c45")
    assert run_command("explain --algorithm c45").stdout == f"{expected}\n"


def test_explain_supports_id3():
    expected = pt.explain(pt.id3(PETS), PETS, pt.entropy)
    assert run_command("explain --algorithm id3").stdout == f"{expected}\n"


def test_explain_needs_criterion_only_if_saved_tree_lacks_it():
    write_file("data.csv", "kind,x\na,1\na,2\nb,3\n")
    data = pt.read("data.csv", target="kind")
    command = "explain data.csv --tree tree.json"
    write_file("tree.json", pt.to_json(pt.grow(data, pt.entropy)))
    assert "0.9183 - 2/3 x 0.0000 - 1/3 x 0.0000 = 0.9183" in run_command(command).stdout
    write_file("tree.json", pt.to_json(pt.grow(data, count_correct)))
    assert "--criterion" in run_command(command, exit_code=1).stderr


@pytest.mark.parametrize(
    ("address", "exit_code", "message"), [("left", 2, "not an address"), ("5", 1, "no node at")]
)
def test_explain_rejects_invalid_address(address, exit_code, message):
    assert message in run_command(f"explain --at {address}", exit_code).stderr
