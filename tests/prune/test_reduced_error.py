"""Reduced-error pruning, against brute force."""

import numpy as np
import pytest
from pruning_helpers import TASKS, iter_prunings, make_noisy_data

import puretree as pt
from puretree.prune import reduced_error


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(8))
def test_reduced_error_returns_smallest_optimal_pruning(task, seed):
    tree = pt.grow(make_noisy_data(seed, task=task), max_depth=3)
    data = make_noisy_data(seed + 100, task=task, weighted=True)

    def compute_loss_and_size(root):
        predictions = pt.predict(pt.Tree(root, tree.schema), data)
        if task == "regression":
            losses = (predictions - data.targets) ** 2
        else:
            losses = predictions != np.array(data.classes)[data.targets]
        return round(losses @ data.weights, 9), pt.size(root)

    expected = min(iter_prunings(tree.root), key=compute_loss_and_size)
    assert reduced_error(tree, data).root == expected


def test_reduced_error_matches_labels_and_levels_by_name():
    tree = pt.grow(pt.dataset({"c": list("pqr")}, list("abc")), branching="multiway")
    assert reduced_error(tree, pt.dataset({"c": list("rq")}, list("cz"))) == tree
    assert pt.size(reduced_error(tree, pt.dataset({"c": list("rq")}, list("bz")))) == 1


@pytest.mark.parametrize(("weight", "expected_size"), [(3.9, 3), (4.1, 1)])
def test_reduced_error_weights_fractional_row_by_branch_fraction(weight, expected_size):
    tree = pt.grow(pt.dataset([[0], [0], [0], [1]], list("aaab")), missing="fractional")
    data = pt.dataset([[1], [None]], list("ba"), weights=[1, weight])
    assert pt.size(reduced_error(tree, data)) == expected_size
