"""The built-in algorithms and user functions as the ``algorithm`` of a study."""

from functools import partial, update_wrapper, wraps

import numpy as np
import pytest
from studies import UNSORTED_CLASSES, get_column, run_small_study

import puretree as pt
from puretree.builder.shared_presort import grow_on_subsets
from puretree.study import compare


@pytest.mark.parametrize("seed", range(40))
def test_grow_on_subsets_equals_growing_each_subset(seed):
    rng = np.random.default_rng(seed)
    row_count = rng.choice([12, 60, 150])
    numbers = rng.normal(size=(row_count, 2)).round(rng.choice([1, 3]))
    numbers[:4, 0] = -np.inf, -np.inf, np.inf, 0
    table = np.column_stack([numbers, rng.integers([3, 2, 5], size=(row_count, 3))])
    table[rng.random(table.shape) < rng.choice([0, 0.02, 0.2])] = np.nan
    y = rng.random(row_count) if seed % 4 == 0 else rng.integers(rng.choice([2, 7]), size=row_count)
    weights = rng.random(row_count) + 0.1 if seed % 3 == 0 else None
    data = pt.dataset(table, y, nominal=[3, 4], weights=weights)
    criterion = [pt.variance, pt.gini, pt.gain_ratio, pt.misclassification][seed % 4]
    options = {
        "branching": str(rng.choice(["subset", "one-vs-rest", "multiway"])),
        "missing": str(rng.choice(["best-branch", "fractional"])),
        "min_leaf": [None, 3][rng.integers(2)],
        "max_depth": 6,
    }
    subsets = rng.random((3, row_count)) < 0.7
    ties = ["last"] * 3 if seed % 5 == 0 else [4, 5, 6]
    results = grow_on_subsets(data, criterion, subsets, ties, **options)
    for (tree, split_counts), subset, subset_ties in zip(results, subsets, ties, strict=True):
        subset_data = data.take(subset)
        assert tree == pt.grow(subset_data, criterion, ties=subset_ties, **options)
        all_rows = np.ones((1, len(subset_data)), bool)
        [(_, expected)] = grow_on_subsets(
            subset_data, criterion, all_rows, [subset_ties], **options
        )
        assert split_counts == expected


def test_compare_does_not_depend_on_the_batch_size(monkeypatch):
    run = partial(compare, pt.gini, pt.datasets.led(100), repeats=1)
    single_batch = run()
    monkeypatch.setattr("puretree.study.learners._MAX_BATCH_VALUES", 3 * 1700)
    assert run() == single_batch
    with_select = run(select=lambda proposals: proposals.score, ties="first")
    assert with_select.cells == run(ties="first").cells


def test_compare_counts_tied_and_gainless_splits():
    duplicate_columns = pt.dataset([[0, 0], [1, 1]] * 6, [0, 1] * 6)
    study = run_small_study(pt.gini, duplicate_columns)
    assert (get_column(study, "tied"), get_column(study, "gainless")) == ([1] * 3, [0] * 3)
    study = run_small_study(pt.gini, duplicate_columns, algorithm="c45")
    assert get_column(study, "tied") == [1] * 3
    constant_impurity = pt.impurity(lambda p: 0 * p[..., 0])
    study = run_small_study(constant_impurity, pt.dataset([[0], [1]] * 6, [0, 1] * 6))
    assert (get_column(study, "tied"), get_column(study, "gainless")) == ([0] * 3, [1] * 3)


def test_compare_calls_a_custom_algorithm_on_each_training_fold():
    row_counts = []

    def grow_stump(data, criterion):
        row_counts.append(len(data))
        return pt.grow(data, criterion, max_depth=1)

    study = run_small_study(pt.gini, UNSORTED_CLASSES, algorithm=grow_stump)
    assert row_counts == [40] * 3
    assert get_column(study, "leaves") == [2] * 3
    assert get_column(study, "tied") == [None] * 3


def test_compare_treats_a_preset_function_as_its_name():
    run = partial(run_small_study, pt.gini, pt.datasets.pets())
    assert run(algorithm=pt.id3) == run(algorithm="id3")


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        (update_wrapper(partial(pt.cart, max_depth=1), pt.cart), "cart(max_depth=1)"),
        (update_wrapper(partial(pt.id3, max_depth=1), pt.id3), "id3(max_depth=1)"),
        (wraps(pt.cart)(lambda data, criterion: pt.cart(data, max_depth=1)), "custom cart"),
        (
            wraps(pt.cart)(lambda *args, **options: pt.cart(*args, max_depth=1, **options)),
            "custom cart",
        ),
    ],
)
def test_compare_keeps_the_options_of_a_wrapped_preset(algorithm, name):
    study = run_small_study(pt.gini, pt.datasets.waveform(60), algorithm=algorithm)
    assert get_column(study, "depth") == [1] * 3
    assert study.settings.algorithm == name


def test_compare_keeps_the_ties_that_a_partial_binds():
    data = pt.datasets.parity(60)
    bound = run_small_study(pt.gini, data, algorithm=partial(pt.cart, ties="last"))
    assert get_column(bound, "leaves") == get_column(
        run_small_study(pt.gini, data, ties="last"), "leaves"
    )
    assert get_column(bound, "ties") == ["last"] * 3


def test_compare_passes_no_ties_to_a_decorated_function_without_that_parameter():
    def grow_stump(data, criterion):
        return pt.grow(data, criterion, max_depth=1)

    decorated = wraps(grow_stump)(lambda data, *args, **options: grow_stump(data, *args, **options))
    assert (
        get_column(run_small_study(pt.gini, pt.datasets.pets(), algorithm=decorated), "depth")
        == [1] * 3
    )
