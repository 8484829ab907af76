"""The contracts of growing: it is pure, exact, repeatable, and safe with a user's function."""

import copy
import gc
import math
import pickle
import subprocess
import sys
import warnings

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import CRITERIA, OPTIONS, generate_problem, list_splits

import puretree as pt
from puretree.errors import CriterionError, HeuristicWarning, SlowCriterionWarning

TASKS = st.sampled_from(list(CRITERIA))
LED = pt.datasets.led(200)
NO_LIMITS = {"min_split": None, "min_leaf": None, "min_score": None}


def list_splits_without_thresholds(tree):
    return [
        (split.column, split.missing) if isinstance(split, pt.Threshold) else split
        for split in list_splits(tree)
    ]


# Pure


def test_mutating_input_arrays_changes_no_dataset():
    X, y, weights = np.arange(8.0).reshape(4, 2), np.array([0, 0, 1, 1]), np.ones(4)
    data = pt.dataset(X, y, weights=weights)
    before, tree = copy.deepcopy(data), pt.grow(data)
    X[:], y[:], weights[:] = 0, 0, 5
    assert data == before
    assert pt.grow(data) == tree


@pytest.mark.parametrize("of", ["shares", "counts"])
def test_criterion_may_write_to_its_argument(of):
    def compute_gini_in_place(p):
        p /= p.sum(axis=-1, keepdims=True)
        p *= p
        return 1 - p.sum(axis=-1)

    assert pt.grow(LED, pt.impurity(compute_gini_in_place, of=of)) == pt.grow(LED)


@pytest.mark.parametrize("task", CRITERIA)
def test_trees_are_frozen_values(task):
    tree = pt.grow(pt.dataset([[1], [2], [3]], [0, 1, 0], task=task))
    leaf, fork = tree.root.children
    assert [type(part) for part in (leaf, fork, fork.split)] == [pt.Leaf, pt.Fork, pt.Threshold]
    for part, name in [(tree, "root"), (leaf, "value"), (fork, "children"), (fork.split, "column")]:
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            setattr(part, name, None)
    assert {pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)} == {tree}
    match tree.root:
        case pt.Fork(pt.Threshold(column, threshold), (pt.Leaf(weight), _)):
            assert (column, threshold, weight) == ("x0", 1.5, 1)
        case _:
            pytest.fail("the pattern did not match")


@pytest.mark.parametrize("grow", [pt.grow, pt.id3, pt.c45, pt.cart])
def test_growing_creates_no_nodes(grow):
    def count_forks():
        return sum(type(value) is pt.Fork for value in gc.get_objects())

    gc.collect()
    fork_count = count_forks()
    tree = grow(LED)
    assert (pt.size(tree) > 1, count_forks()) == (True, fork_count)
    assert tree.root.children
    assert count_forks() > fork_count


# Exact


@pytest.mark.parametrize("scale", [1, -1, 1e-300, 1e300])
def test_grow_separates_every_pair_of_adjacent_floats(scale):
    random = np.random.default_rng(0)
    steps = random.permutation(500)
    x, y = (np.float64(scale).view(np.int64) + steps).view(np.float64), random.integers(2, size=500)
    assert (pt.predict(pt.grow(pt.dataset(x[:, None], y)), x[:, None]) == y).all()


@pytest.mark.parametrize("ties", ["first", "last"])
@pytest.mark.parametrize("criterion", [pt.misclassification, pt.gini])
def test_ties_apply_to_thresholds_without_gain(criterion, ties):
    x = np.arange(400) // 4
    y = np.arange(400) % 4 == 0 if criterion is pt.gini else np.isin(x, [30, 70])
    tree = pt.grow(pt.dataset(x[:, None], y), criterion, ties=ties, max_depth=1)
    assert tree.root.split.threshold == {"first": 0.5, "last": 98.5}[ties]


def test_grow_warns_only_when_subset_search_is_heuristic():
    levels = {"town": [f"t{row % 17}" for row in range(78)]}
    with pytest.warns(HeuristicWarning, match="'town' has 17 levels.*merge its rare levels"):
        pt.grow(pt.dataset(levels, np.arange(78) % 3))
    with warnings.catch_warnings(action="error"):
        pt.grow(pt.dataset(levels, np.arange(78) % 3).take(slice(16)))
        pt.grow(pt.dataset(levels, np.arange(78) % 2))
        pt.grow(pt.dataset(levels, np.arange(78) / 2))


# One tree per input


@given(TASKS, OPTIONS, st.data())
def test_the_order_of_rows_changes_nothing_in_a_tree(task, options, drawn):
    data = drawn.draw(pt.strategies.datasets(task=task))
    criterion = drawn.draw(st.sampled_from(CRITERIA[task]))
    shuffled = data.take(drawn.draw(st.permutations(range(len(data)))))
    first, second = (pt.grow(rows, criterion, **options) for rows in (data, shuffled))
    assert pt.to_json(first) == pt.to_json(second)


@pytest.mark.filterwarnings("ignore::puretree.errors.HeuristicWarning")
@pytest.mark.parametrize("seed", range(60))
def test_integer_weights_equal_repeated_rows(seed):
    data, criterion, options = generate_problem(seed, 300)
    repeat_counts = np.random.default_rng(seed).integers(1, 4, len(data))
    weighted = attrs.evolve(data, weights=repeat_counts.astype(float))
    repeated = attrs.evolve(data, weights=np.ones(len(data))).take(
        np.arange(len(data)).repeat(repeat_counts)
    )
    first, second = (pt.grow(rows, criterion, **options) for rows in (weighted, repeated))
    assert list_splits(first) == list_splits(second)


@given(TASKS, OPTIONS, st.sampled_from([1e-140, 1e-9, 1 / 3, 7.0, 1e12, 1e140]), st.data())
def test_a_common_factor_changes_no_split(task, options, factor, drawn):
    data = drawn.draw(pt.strategies.datasets(task=task))
    classification_criteria = st.sampled_from(
        [pt.gini, pt.entropy, pt.gain_ratio, pt.misclassification]
    )
    criterion = pt.variance if task == "regression" else drawn.draw(classification_criteria)
    numeric = [not column.nominal for column in data.schema.columns]
    changes = {
        "weights": data.weights * factor,
        "values": data.values * np.where(numeric, factor, 1),
    }
    if task == "regression":
        changes["targets"] = data.targets * factor
    expected = list_splits_without_thresholds(pt.grow(data, criterion, **options | NO_LIMITS))
    for name, scaled in changes.items():
        tree = pt.grow(attrs.evolve(data, **{name: scaled}), criterion, **options | NO_LIMITS)
        assert list_splits_without_thresholds(tree) == expected, name


def test_mirrored_columns_tie_in_a_large_node():
    random = np.random.default_rng(0)
    x = random.permutation(200_000)
    y = 1e6 + 0.1 * (random.random(len(x)) < 0.3 + 0.4 * (x > 120_000))
    for weights in (None, np.full(len(x), 0.1)):
        for X in (np.c_[x, -x], np.c_[-x, x]):
            data = pt.dataset(X, y, weights=weights)
            assert pt.grow(data, max_depth=1).root.split.column == "x0"


# A plugged-in function


@pytest.mark.parametrize(
    "function",
    [
        lambda p: 1 - (p**2).sum(),
        lambda p: 1 - sum(value**2 for value in p),
        lambda p: 1 - math.fsum(p * p),
        lambda p: 1 - (p**2).sum(axis=-1) * 10 / len(p),
        lambda p: 1 - np.dot(p, p),
    ],
)
def test_unbatchable_function_gives_the_same_tree_with_one_warning(function):
    with pytest.warns(SlowCriterionWarning, match=r"axis=-1") as caught:
        assert pt.grow(LED, function) == pt.grow(LED)
    assert len(caught) == 1
    assert caught[0].filename == __file__


def test_batched_function_is_called_a_few_times_per_depth():
    calls = []

    @pt.impurity(of="counts")
    def recording_gini(n):
        calls.append(n.sum(axis=-1).min())
        return 1 - ((n / n.sum(axis=-1, keepdims=True)) ** 2).sum(axis=-1)

    data = pt.datasets.led(2000)
    pt.grow(data, recording_gini)
    calls.clear()
    tree = pt.grow(data, recording_gini)
    assert len(calls) < 5 * pt.depth(tree) < pt.size(tree)
    assert min(calls) > 0


@pytest.mark.parametrize("grow", [pt.grow, pt.reference.grow])
@pytest.mark.parametrize(
    ("function", "outcome"),
    [
        (lambda p: -(p * np.log2(p)).sum(axis=-1), "returned nan"),
        (lambda p: -sum(value * math.log2(value) for value in p), "raised ValueError"),
    ],
)
@pytest.mark.filterwarnings("ignore::puretree.errors.SlowCriterionWarning")
def test_a_failure_shows_the_counts_and_the_remedy(grow, function, outcome):
    with pytest.raises(CriterionError, match=rf"{outcome}.* the counts \[.*0.*\].*xlog2x"):
        grow(pt.datasets.pets(), function)


def test_criterion_is_not_called_on_branch_below_min_leaf():
    @pt.impurity(of="counts")
    def unbiased(n):
        total = n.sum(axis=-1)
        return 1 - (n * (n - 1)).sum(axis=-1) / (total * (total - 1))

    data = pt.datasets.waveform(60)
    assert pt.grow(data, unbiased, min_leaf=2) == pt.reference.grow(data, unbiased, min_leaf=2)


def test_grow_rejects_false_concavity_declaration():
    renyi = pt.impurity(lambda p: -np.log2((p**2).sum(axis=-1)), concave=True)
    with pytest.raises(ValueError, match="declared concave, but is not"):
        pt.grow(pt.dataset([[0], [1], [2]], [0, 1, 2]), renyi)


# Stopping


def test_stopping_reads_the_targets_and_not_the_impurity():
    data = pt.dataset([[0], [1], [2], [3]], [0, 0, 1, 1])
    assert pt.size(pt.grow(data, lambda p: 0 * p[..., 0], ties="last")) == 5
    assert pt.size(pt.grow(data, lambda p: 9 + pt.gini(p))) == 3


def test_reference_and_laws_do_not_import_numba():
    program = (
        "import sys, puretree as pt; pt.reference.grow(pt.datasets.pets(), pt.gain_ratio); "
        "pt.laws.check; sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
