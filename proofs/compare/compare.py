"""A differential test of ``pt.reference.grow`` and ``pt.grow`` against the proved model.

``proofs/check`` runs this with the path of the model, which it has extracted and compiled.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from operator import attrgetter, ne
from typing import Any

import numpy as np
from attrs import evolve
from problems import Column, Problem, generate_problem

import puretree as pt

SMALL_PROBLEM_COUNT = 1_000
LARGE_PROBLEM_COUNT = 200
CRITERIA = ("gini", "entropy", "misclassification")
OPPOSITE_TIES = {"first": "last", "last": "first"}


def encode_problem(problem: Problem, criterion: str) -> Iterator[object]:
    """The tokens that driver.ml reads. A row of weight ``w`` is repeated ``w`` times."""
    yield criterion
    yield problem.class_count
    yield problem.max_depth
    yield problem.min_leaf or 1
    yield problem.ties
    yield len(problem.columns)
    yield from (encode_column_kind(column, problem.branching) for column in problem.columns)
    yield sum(problem.weights)
    for row, weight in enumerate(problem.weights):
        values = [column.values[row] for column in problem.columns]
        yield from [*values, problem.labels[row]] * weight


def encode_column_kind(column: Column, branching: str) -> str:
    if column.level_count is None:
        return "numeric"
    if branching == "multiway":
        return f"multiway {column.level_count}"
    # One-vs-rest gives a two-level column a single candidate, which is its only subset.
    return "subset" if column.level_count == 2 else branching


def run_model(model_path: str, problems: list[Problem], criterion: str) -> list[Any]:
    """The model's tree for each problem."""
    lines = (" ".join(map(str, encode_problem(problem, criterion))) for problem in problems)
    output = subprocess.check_output([model_path], input="\n".join(lines), text=True)
    return [json.loads(line) for line in output.splitlines()]


def build_dataset(problem: Problem) -> pt.Dataset:
    """Columns, levels and classes are named by their indices, and all are declared."""
    columns = []
    for index, column in enumerate(problem.columns):
        levels = None if column.level_count is None else tuple(range(column.level_count))
        columns.append(pt.Column(str(index), levels))
    return pt.Dataset(
        pt.Schema(tuple(columns), tuple(range(problem.class_count))),
        np.array([column.values for column in problem.columns], dtype=float).T,
        np.array(problem.labels),
        np.array(problem.weights, dtype=float),
    )


def encode_tree(tree: pt.Tree) -> Any:
    """A tree as driver.ml prints it."""
    return pt.fold(tree, encode_leaf, encode_fork)


def encode_leaf(leaf: pt.Leaf) -> Any:
    """The class counts. Those of an empty leaf are 0, whatever it predicts."""
    return (np.asarray(leaf.value) * (leaf.weight > 0)).tolist()


def encode_fork(fork: pt.Fork, children: tuple[Any, ...]) -> dict[str, Any]:
    match fork.split:
        case pt.Threshold(threshold=threshold):
            question: dict[str, Any] = {"at_most": threshold}
        case pt.Multiway(levels=levels):
            question = {"levels": len(levels)}
        case pt.OneVsRest(level=level):
            question = {"group": [level]}
        case pt.Subset(groups=(_, second_group)):
            question = {"group": list(second_group)}
    return {"column": int(fork.split.column), **question, "children": list(children)}


def compare_builder(
    builder_name: str, criterion: str, problems: list[Problem], expected_trees: list[Any]
) -> bool:
    """Print how many trees differ from the model's, and return whether none does."""
    grow = attrgetter(builder_name)(pt)
    mismatches = []
    for problem, expected in zip(problems, expected_trees, strict=True):
        tree = grow(
            build_dataset(problem),
            getattr(pt, criterion),
            branching=problem.branching,
            max_depth=problem.max_depth,
            min_leaf=problem.min_leaf,
            ties=problem.ties,
        )
        actual = encode_tree(tree)
        if actual != expected:
            mismatches.append(f"{problem}\nmodel:  {expected}\nPython: {actual}")
    print(
        f"  pt.{builder_name}: {len(mismatches):,} of {len(problems):,} trees differ.", flush=True
    )
    if mismatches:
        print("Smallest mismatch:", min(mismatches, key=len))
    return not mismatches


def check_criterion(model_path: str, criterion: str) -> bool:
    """Whether both builders match the model, on problems that depend on tie breaking."""
    problems = [
        generate_problem(f"{criterion} {index}", is_large=index >= SMALL_PROBLEM_COUNT)
        for index in range(SMALL_PROBLEM_COUNT + LARGE_PROBLEM_COUNT)
    ]
    trees = run_model(model_path, problems, criterion)
    small_problems = problems[:SMALL_PROBLEM_COUNT]
    small_trees = trees[:SMALL_PROBLEM_COUNT]
    reversed_ties = [
        evolve(problem, ties=OPPOSITE_TIES[problem.ties]) for problem in small_problems
    ]
    changed_count = sum(map(ne, small_trees, run_model(model_path, reversed_ties, criterion)))
    print(
        f"{criterion}: tie breaking changes {changed_count:,} of {SMALL_PROBLEM_COUNT:,} small "
        "trees (at least a third is required)."
    )
    # The reference builder uses no bounds, so large problems would add time and no coverage.
    reference_matches = compare_builder("reference.grow", criterion, small_problems, small_trees)
    builder_matches = compare_builder("grow", criterion, problems, trees)
    return reference_matches and builder_matches and changed_count >= SMALL_PROBLEM_COUNT / 3


if __name__ == "__main__":
    results = [check_criterion(sys.argv[1], criterion) for criterion in CRITERIA]
    sys.exit(0 if all(results) else 1)
