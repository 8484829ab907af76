"""``pt.c45`` against Weka's J48: its saved output on real data, and a live run on random data."""

import re
import runpy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import puretree as pt

DATASET_NAMES = """audiology autos balance-scale car colic contact-lenses credit-a diabetes glass
hepatitis hypothyroid iris kr-vs-kp labor mushroom segment tic-tac-toe vehicle weather.nominal
weather.numeric""".split()  # noqa: SIM905

OPTIONS_BY_J48_FLAGS = {
    "": {},
    "-U": {"prune": False},
    "-S": {"raising": False},
    "-M 1": {"min_leaf": 1},
    "-M 5 -C 0.1": {"min_leaf": 5, "confidence": 0.1},
    "-C 0.5": {"confidence": 0.5},
}
LEAF_PATTERN = re.compile(r"(.*): (.*) \(([\d.]+)(?:/([\d.]+))?\)")


class Branch(NamedTuple):
    """A line of J48's output. Only a leaf has a label, a weight and errors."""

    condition: str
    label: str | None = None
    weight: float = 0
    errors: float = 0


def format_conditions(split):
    if isinstance(split, pt.Multiway):
        return [f"{split.column} = {level}" for level in split.levels]
    threshold = f"{split.threshold:.6f}".rstrip("0").rstrip(".")
    return [f"{split.column} {operator} {threshold}" for operator in ("<=", ">")]


def list_branches(tree):
    def make_leaf_branch(condition, leaf):
        majority = int(np.argmax(np.round(leaf.value, 6)))
        errors = max(leaf.weight - leaf.value[majority], 0)
        return Branch(condition, str(tree.classes[majority]), leaf.weight, errors)

    def iter_branches(fork, indent):
        for condition, child in zip(format_conditions(fork.split), fork.children, strict=True):
            if child.children:
                yield Branch(indent + condition)
                yield from iter_branches(child, indent + "|   ")
            else:
                yield make_leaf_branch(indent + condition, child)

    if not tree.root.children:
        return [make_leaf_branch("", tree.root)]
    return list(iter_branches(tree.root, ""))


def parse_branch(line):
    match = LEAF_PATTERN.fullmatch(line)
    if match is None:
        return Branch(line)
    condition, label, weight, errors = match.groups()
    return Branch(condition, label, float(weight), float(errors or 0))


def parse_branches(j48_output):
    body = j48_output.split("-\n", 1)[1].split("Number of Leaves")[0].strip("\n")
    return [parse_branch(line) for line in body.splitlines()]


def assert_matches_j48(tree, data, j48_output, probabilities):
    actual = list_branches(tree)
    expected = parse_branches(j48_output)
    assert [(branch.condition, branch.label) for branch in actual] == [
        (branch.condition, branch.label) for branch in expected
    ]
    np.testing.assert_allclose(
        [(branch.weight, branch.errors) for branch in actual],
        [(branch.weight, branch.errors) for branch in expected],
        rtol=0,
        atol=0.005 + 1e-9,  # J48 prints two decimals
    )
    np.testing.assert_allclose(pt.predict_proba(tree, data), probabilities, rtol=0, atol=1e-9)


@pytest.mark.parametrize("mode", ["default", "unpruned"])
@pytest.mark.parametrize("name", DATASET_NAMES)
def test_c45_matches_saved_j48_output(shared, name, mode):
    data = pt.read(shared / "data" / f"{name}.arff")
    tree = pt.c45(data, prune=mode == "default", min_gap=1e-5 if name == "glass" else 0)
    directory = shared / "expected" / "j48"
    lines = (directory / f"{name}.{mode}.proba.csv").read_text().splitlines()[1:]
    class_count = len(data.classes)
    probabilities = [list(map(float, line.split(",")[-class_count:])) for line in lines]
    j48_output = (directory / f"{name}.{mode}.tree.txt").read_text()
    assert_matches_j48(tree, data, j48_output, probabilities)


def make_random_dataset(seed):
    """Noisy classes on mixed columns with missing values, some with unused or very many levels."""
    random = np.random.default_rng(seed)
    row_count = random.choice([12, 30, 80, 200, 600])
    class_count = int(random.integers(2, 5))
    signal = random.normal(0, 0.7, (row_count, class_count))
    columns = []
    column_values = []
    for index in range(random.integers(2, 7)):
        is_nominal = random.random() < 0.5
        value_count = int(random.choice([2, 3, 5, 10] if is_nominal else [3, 12, 400]))
        codes = random.integers(value_count, size=row_count)
        effects = random.normal(size=(min(value_count, 10), class_count))
        signal += effects[codes * len(effects) // value_count] * random.choice([0, 0.5, 1])
        levels = tuple(range(value_count + random.integers(2))) if is_nominal else None
        columns.append(pt.Column(f"x{index}", levels))
        # Quarters have exact midpoints, so that Weka's tolerance on values has no effect.
        values = codes / (1 if is_nominal else 4)
        is_missing = random.random(row_count) < random.choice([0, 0.1, 0.3])
        column_values.append(np.where(is_missing, np.nan, values))
    schema = pt.Schema(tuple(columns), tuple(range(class_count)))
    targets = signal.argmax(axis=1)
    return pt.Dataset(schema, np.column_stack(column_values), targets, np.ones(row_count))


@pytest.fixture(scope="module")
def run_j48():
    j48 = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "j48.py"))
    if not j48["is_available"]():
        pytest.skip("needs Weka and a JDK: apt-get install weka default-jdk-headless")
    return j48["describe_trees"]


def test_c45_matches_live_j48(run_j48):
    jobs = [
        (make_random_dataset(seed), flags) for seed in range(40) for flags in OPTIONS_BY_J48_FLAGS
    ]
    trees = {flags: [] for flags in OPTIONS_BY_J48_FLAGS}
    for (data, flags), (j48_output, probabilities) in zip(jobs, run_j48(jobs), strict=True):
        tree = pt.c45(data, **OPTIONS_BY_J48_FLAGS[flags])
        assert_matches_j48(tree, data, j48_output, probabilities)
        trees[flags].append(tree)
    default_trees = trees.pop("")
    for other_trees in trees.values():
        pairs = zip(default_trees, other_trees, strict=True)
        assert sum(default != other for default, other in pairs) >= 5
