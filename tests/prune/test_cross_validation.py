"""The choice of alpha, against a direct implementation of the one-standard-error rule."""

import math
from itertools import pairwise

import numpy as np
import pytest
from attrs import evolve
from pruning_helpers import COSTS, SPLIT_OPTIONS, TASKS, make_noisy_data

import puretree as pt
from puretree.preprocessing.folds import split_into_folds
from puretree.prune import cost_complexity, cost_complexity_path


def apply_one_standard_error_rule(data, cost, folds, seed, **options):
    """Prune each fold's tree, and predict with it, once for each alpha."""
    path = cost_complexity_path(pt.grow(data, **options), cost=cost)
    alphas = [math.sqrt(lower.alpha * upper.alpha) for lower, upper in pairwise(path)] + [math.inf]
    data, fold_of_row = split_into_folds(data, folds, seed)
    losses = np.zeros((len(path), len(data)))
    for fold in range(folds):
        is_test_row = fold_of_row == fold
        tree = pt.grow(data.take(~is_test_row), **options)
        test_data = data.take(is_test_row)
        for step, alpha in enumerate(alphas):
            predictions = pt.predict(cost_complexity(tree, alpha, cost=cost), test_data)
            if data.classes is None:
                losses[step, is_test_row] = (predictions - test_data.targets) ** 2
            else:
                losses[step, is_test_row] = predictions != np.array(data.classes)[test_data.targets]
    weights = data.weights / data.weight
    risks = losses @ weights
    best = np.flatnonzero(risks <= risks.min() + 1e-12)[-1]
    groups = np.arange(len(data)) if data.groups is None else data.groups
    standard_error = np.linalg.norm(np.bincount(groups, weights * (losses[best] - risks[best])))
    return path[np.flatnonzero(risks <= risks[best] + standard_error + 1e-12)[-1]].tree


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(12))
def test_cross_validation_follows_one_standard_error_rule(task, seed, monkeypatch):
    monkeypatch.setattr("puretree.prediction.visits.BATCH_SIZE", 100)  # several for each fold
    data = make_noisy_data(seed, 150, task, weighted=seed > 5)
    options = {"cost": COSTS[seed // 2 % 2], "folds": 3, "seed": seed, "max_depth": 3}
    options |= SPLIT_OPTIONS[seed % 6]
    tree = pt.cart(data, alpha="cv", **options)
    assert tree == apply_one_standard_error_rule(data, **options)
    assert tree == pt.cart(data.take(slice(None, None, -1)), alpha="cv", **options)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(6))
def test_cross_validation_sums_losses_by_group_for_standard_error(task, seed):
    groups = np.arange(80).repeat(5)
    data = evolve(make_noisy_data(seed, 80, task).take(groups), groups=groups)
    options = {"cost": "error", "folds": 4, "seed": seed}
    assert pt.cart(data, alpha="cv", **options) == apply_one_standard_error_rule(data, **options)


def test_folds_are_stratified_and_depend_on_seed():
    data = make_noisy_data(0, 100)
    _, fold_of_row = split_into_folds(data, 10, 0)
    for target in range(3):
        assert np.ptp(np.bincount(fold_of_row[data.targets == target], minlength=10)) <= 1
    assert (fold_of_row != split_into_folds(data, 10, 1)[1]).any()


@pytest.mark.parametrize("y", [["a"], ["a", "b"], ["a", "a", "a"], [0.5, 1.5]])
def test_cross_validation_accepts_fewer_rows_than_folds(y):
    assert pt.size(pt.cart(pt.dataset(np.arange(len(y))[:, None], y), alpha="cv")) == 1


def test_cross_validation_rejects_tree_of_other_data():
    data = make_noisy_data(0)
    other_data = make_noisy_data(0, task="regression")
    with pytest.raises(pt.InputError, match="other columns or classes"):
        pt.prune.cross_validated(pt.grow(other_data), data, pt.grow)
    with pytest.raises(pt.InputError, match="other columns or classes"):
        pt.prune.cross_validated(pt.grow(data), data, lambda _: pt.grow(pt.datasets.pets()))
