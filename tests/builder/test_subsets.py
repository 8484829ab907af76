"""Subsets of levels are exact up to 16 levels, and nearly always the best beyond."""

import tracemalloc

import numpy as np
import pytest

import puretree as pt

pytestmark = pytest.mark.filterwarnings("ignore::puretree.errors.HeuristicWarning")


def make_table(seed, level_count):
    random = np.random.default_rng(seed)
    return random.integers(0, 20, (level_count, random.integers(3, 11))) + np.eye(level_count, 1)


def make_data(table):
    levels, classes = np.nonzero(table)
    return pt.dataset(levels[:, None], classes, weights=table[levels, classes], nominal=[0])


def compute_best_gini_gain(table):
    """By brute force, from the inner products of the subsets of each half of the levels."""

    def sum_subsets(rows):
        return (np.arange(2 ** len(rows))[:, None] >> np.arange(len(rows)) & 1) @ rows

    def compute_purity(low, high):
        squares = (low**2).sum(axis=1)[:, None] + 2 * low @ high.T + (high**2).sum(axis=1)
        return squares / np.maximum(low.sum(axis=1)[:, None] + high.sum(axis=1), 1)

    half, total = len(table) // 2, table.sum(axis=0)
    low, high = sum_subsets(table[1:half]), sum_subsets(table[half:])
    purity = compute_purity(low, high) + compute_purity(total - low, -high)
    return (purity.max() - total @ total / total.sum()) / total.sum()


def is_best_subset_found(table):
    children = pt.grow(make_data(table), max_depth=1).root.children
    gain = pt.gain(pt.gini)([child.value for child in children])
    return gain == pytest.approx(compute_best_gini_gain(table), rel=1e-9)


@pytest.mark.parametrize("level_count", [13, 14, 15, 16])
def test_the_best_subset_is_found_up_to_16_levels(level_count):
    assert all(is_best_subset_found(make_table(seed, level_count)) for seed in range(50))


@pytest.mark.parametrize("level_count", [17, 18, 19, 20])
def test_local_search_finds_the_best_subset_in_95_percent_of_tables(level_count):
    assert sum(is_best_subset_found(make_table(seed, level_count)) for seed in range(200)) >= 190


@pytest.mark.parametrize("criterion", [pt.gini, pt.chi_square, pt.gain_ratio], ids=str)
def test_no_single_move_improves_the_chosen_subset(criterion):
    table = make_table(0, 60)
    first, _ = pt.grow(make_data(table), criterion, max_depth=1).root.split.groups
    sides = np.isin(np.arange(60), first) ^ np.eye(61, 60, dtype=bool)
    score = criterion if isinstance(criterion, pt.Score) else pt.gain(criterion)
    *moved, chosen = score(np.stack([sides @ table, ~sides @ table], axis=1))
    assert max(moved) <= chosen * (1 + 1e-8)


def test_local_search_serves_an_impurity_of_targets():
    data = make_data(make_table(0, 18)[:, :3])
    impurity_of_targets = pt.impurity(
        lambda y, weights: pt.gini(np.bincount(y, weights)), of="targets"
    )
    assert pt.grow(data, impurity_of_targets, max_depth=1) == pt.grow(data, max_depth=1)


@pytest.mark.parametrize(
    ("row_count", "level_count", "class_count"),
    [(10_000, 3_000, 500), (745, 744, 369), (4_000, 16, 500)],
)
def test_memory_is_bounded_with_many_levels_and_classes(row_count, level_count, class_count):
    random = np.random.default_rng(0)
    x, y = (random.permutation(row_count) % count for count in (level_count, class_count))
    data = pt.dataset(x[:, None], y, nominal=[0], task="classification")
    pt.grow(make_data(make_table(0, 20)))  # so that compiling is not measured
    tracemalloc.start()
    try:
        tree = pt.grow(data, max_depth=1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert pt.size(tree) == 3
    assert peak < 300 * 2**20
