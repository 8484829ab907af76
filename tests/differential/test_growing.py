"""``pt.grow`` against the reference, and against itself without bounds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import (
    CRITERIA,
    OPTIONS,
    assert_same_tree,
    asymmetric,
    capped_gini,
    generate_problem,
    grow_with_tuning,
    list_splits,
    negative,
)

import puretree as pt
from puretree.builder.tuning import Tuning

pytestmark = pytest.mark.filterwarnings("ignore::puretree.errors.HeuristicWarning")


TINY_SIZES = Tuning(
    batch_sums=64,
    min_batch_size=16,
    max_padding_sums=16,
    max_multiway_sums=64,
    max_proposal_sums=64,
    presort_cells=1,
    histogram_columns=2,
    min_thread_cells=0,
    hull_columns=1,
    hull_cells=0,
)


def get_scores(candidates):
    return candidates.score


def grow_without_bounds(data, criterion, **options):
    """A hook gets every candidate, so none is skipped."""
    return pt.grow(data, criterion, propose=get_scores, **options)


@pytest.mark.parametrize(
    ("task", "criterion"),
    [(task, criterion) for task, criteria in CRITERIA.items() for criterion in criteria]
    + [("regression", pt.absolute_error)],
    ids=str,
)
@settings(max_examples=settings().max_examples // 2)
@given(drawn=st.data(), options=OPTIONS)
def test_grow_equals_the_reference(task, criterion, drawn, options):
    data = drawn.draw(pt.strategies.datasets(task=task))
    expected = pt.reference.grow(data, criterion, **options)
    assert_same_tree(pt.grow(data, criterion, **options), expected)


@pytest.mark.parametrize("seed", range(40))
def test_grow_equals_the_reference_on_larger_tables(seed):
    data, criterion, options = generate_problem(seed, 150)
    expected = pt.reference.grow(data, criterion, **options)
    assert_same_tree(pt.grow(data, criterion, **options), expected)


@pytest.mark.parametrize("count", [63, 64, 65, 128, 254, 255, 256])
@pytest.mark.parametrize("branching", ["subset", "one-vs-rest", "multiway"])
def test_grow_equals_the_reference_around_the_limits_on_bins(branching, count):
    random = np.random.default_rng(count)
    X = random.permuted(np.tile(np.arange(520.0) % count, (2, 1)), axis=1).T
    X = np.vstack([X, np.full((9, 2), np.nan)])
    y = (np.nan_to_num(X[:, 0]) % 5 > 2) ^ (X[:, 1] > 0.9 * count) ^ (random.random(len(X)) < 0.1)
    options = {"branching": branching, "max_depth": 2}
    for nominal, missing in ([0], "fractional"), ([1], "best-branch"):
        data = pt.dataset(X, y, weights=random.integers(1, 3, len(X)), nominal=nominal)
        expected = pt.reference.grow(data, missing=missing, **options)
        assert_same_tree(pt.grow(data, missing=missing, **options), expected)


@pytest.mark.parametrize("seed", range(300))
def test_bounds_change_no_tree(seed):
    data, criterion, options = generate_problem(seed, 1500)
    if not isinstance(options["ties"], str):  # hooks apply a seed to the columns, then within one
        options["ties"] = "last"
    tree = grow_with_tuning(data, criterion, Tuning(min_quasiconvex_cells=0), **options)
    assert_same_tree(tree, grow_without_bounds(data, criterion, **options))


@pytest.mark.parametrize("classes", [3, 7, 60])
@pytest.mark.parametrize(
    "criterion",
    [
        *(pt.gini, pt.entropy, *map(pt.tsallis, (0.015, 0.2, 5, 6, 30))),
        *(negative, pt.misclassification, pt.renyi(0.5), asymmetric, capped_gini),
    ],
    ids=str,
)
def test_proxy_score_changes_no_tree(criterion, classes):
    random = np.random.default_rng(classes)
    X = random.integers(0, [90, 300, 10**9], (400, 3))
    y = (X[:, 0] * classes // 90 + random.integers(3, size=400)) % classes
    data = pt.dataset(np.hstack([X, -X]), y, classes=range(classes))
    for score in (criterion, pt.ratio(criterion)):
        for options in ({"ties": "last"}, {"min_leaf": 4}):
            assert_same_tree(
                pt.grow(data, score, **options), grow_without_bounds(data, score, **options)
            )


@pytest.mark.parametrize("seed", range(300, 340))
def test_threads_and_batch_sizes_change_no_tree(seed):
    data, criterion, options = generate_problem(seed, 1000)
    expected = pt.grow(data, criterion, **options)
    assert_same_tree(grow_with_tuning(data, criterion, TINY_SIZES, **options), expected)
    assert_same_tree(grow_with_tuning(data, criterion, TINY_SIZES, n_jobs=3, **options), expected)


@pytest.mark.parametrize("seed", range(340, 360))
def test_batch_sizes_change_no_tree_under_hooks(seed):
    data, criterion, options = generate_problem(seed, 300)
    tree = grow_with_tuning(data, criterion, TINY_SIZES, propose=get_scores, **options)
    assert_same_tree(tree, grow_without_bounds(data, criterion, **options))


def test_tuning_sets_the_batch_size():
    batch_sizes = []

    @pt.impurity(vectorized=True)
    def recording_gini(p):
        batch_sizes.append(len(p))
        return 1 - (p * p).sum(axis=-1)

    def find_max_batch_size(tuning):
        batch_sizes.clear()
        grow_with_tuning(pt.datasets.waveform(100), recording_gini, tuning, max_depth=1)
        return max(batch_sizes)

    assert find_max_batch_size(TINY_SIZES) < 50 < 1000 < find_max_batch_size(Tuning())


@pytest.mark.parametrize("missing", ["best-branch", "fractional"])
@pytest.mark.parametrize("branching", ["subset", "one-vs-rest", "multiway"])
def test_an_offset_on_the_target_changes_no_split_beside_missing_values(branching, missing):
    def grow_splits(targets):
        data = pt.dataset(X, targets, nominal=[0, 1], task="regression")
        tree = pt.grow(data, branching=branching, missing=missing, max_depth=7)
        return list_splits(tree)

    random = np.random.default_rng(0)
    X = np.where(random.random((400, 4)) < 0.2, np.nan, random.integers(5, size=(400, 4)))
    y = random.integers(8, size=400).astype(float)
    assert grow_splits(y + 2**50) == grow_splits(y)
