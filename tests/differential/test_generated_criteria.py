"""``grow`` equals the reference for generated criteria, on each path that the search can take."""

from collections import Counter

import numpy as np
import pytest
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import assert_same_tree, grow_with_tuning

import puretree as pt
from puretree.builder import records
from puretree.builder.splitter import batches, scoring, search
from puretree.builder.tuning import Tuning
from puretree.criteria.function_adapter import CriterionFunction

pytestmark = [
    pytest.mark.filterwarnings("ignore::puretree.errors.HeuristicWarning"),
    pytest.mark.filterwarnings("ignore::puretree.errors.SlowCriterionWarning"),
]

FORCING_TUNING = Tuning(
    batch_sums=64,
    min_batch_size=4,
    max_binned_values_for_hull=2,
    max_binned_values_for_bounds=2,
    min_boundary_samples=2,
    min_block_samples=16,
    min_quasiconvex_cells=0,
    min_compaction_sums=0,
    min_grouping_cells=0,
)
OPTIONS = st.fixed_dictionaries(
    {
        "branching": st.sampled_from(["subset", "one-vs-rest", "multiway"]),
        "missing": st.sampled_from(["best-branch", "fractional"]),
        "min_leaf": st.sampled_from([None, None, 3]),
        "ties": st.sampled_from(["first", "last", 5]),
    }
)


def compute_gini(p):
    return 1 - (p * p).sum(axis=-1)


def count_present(p):
    return (p > 0).sum(axis=-1)


# Each of these generates a criterion, and declares only what is true of it.
# With `rejects`, it rejects children that are too pure or too small.


def make_piecewise_impurity(random, class_count, rejects):
    """The minimum of a few concave functions, each of which treats the classes differently."""
    slopes, curvatures = random.integers(0, 4, (class_count, 3)) / 8, random.integers(0, 3, 3)

    def compute_piecewise_impurity(p):
        value = (p @ slopes + compute_gini(p)[..., None] * curvatures).min(axis=-1)
        return np.where(rejects & (p[..., 0] > 0.81), np.inf, value)

    return pt.impurity(compute_piecewise_impurity, concave=True)


def make_symmetric_impurity(random, class_count, rejects):
    cap = random.uniform(0.3, 0.9)

    def capped(p):
        return np.where(rejects & (count_present(p) == 1), np.inf, np.minimum(compute_gini(p), cap))

    return pt.impurity(capped, concave=True, ignores_absent_classes=True)


def make_tsallis_impurity(random, class_count, rejects):
    order, multiple = random.choice([0.5, 2.0, 3.0]), random.uniform(0.1, 10)

    def tsallis(p):
        value = multiple * (1 - (p**order).sum(axis=-1)) / (order - 1)
        return np.where(rejects & (count_present(p) <= 2), np.inf, value)

    return pt.impurity(tsallis, concave=True, tsallis_order=order)


def make_size_dependent_impurity(random, class_count, rejects):
    size, label = random.uniform(2, 30), random.integers(class_count)

    def size_dependent(n):
        total = n.sum(axis=-1)
        p = n / total[..., None]
        value = compute_gini(p) + np.where(total > size, 2 * p[..., label] * (1 - p[..., label]), 0)
        return np.where(rejects & (total < 2.7), np.inf, value)

    return pt.impurity(size_dependent, of="counts")


def make_branching_impurity(random, class_count, rejects):
    """It runs on a batch without an error, and then gives other values."""
    size = random.uniform(2, 12)

    def compute_smoothed_impurity(n):
        if rejects and n.sum() < 2.7:
            return np.inf
        if n.sum() < size:
            n = n + np.arange(class_count)
        return compute_gini(n / n.sum(axis=-1, keepdims=True))

    return pt.impurity(compute_smoothed_impurity, of="counts")


def make_quasiconvex_score(random, class_count, rejects):
    rewards = random.integers(0, 4, (class_count, 3)).astype(float)

    def compute_reward(table):
        value = np.sqrt((table @ rewards).max(axis=-1).sum(axis=-1))
        return np.where(rejects & (table[..., 0] == 0).any(axis=-1), -np.inf, value)

    return pt.score(compute_reward, quasiconvex=True)


def make_moment_impurity(random, class_count, rejects):
    knot, slope = random.uniform(0.5, 3), random.integers(0, 2)

    def compute_piecewise_impurity(mean, variance):
        return np.where(rejects & (mean <= 0), np.inf, slope * variance - np.abs(mean - knot))

    return pt.impurity(
        compute_piecewise_impurity, of="moments", concave=True, linear_in_variance=True
    )


def make_poisson(random, class_count, rejects):
    return pt.poisson


@frozen
class Scenario:
    """Criteria and tables, and the paths that the search must be seen to take for them."""

    make_criterion: object
    paths: str
    class_count: int | None = 3
    level_count: int = 4
    is_weighted: bool = False


SCENARIOS = [
    Scenario(make_piecewise_impurity, "boundaries blocks rescan rejection batched multiway chunks"),
    Scenario(make_piecewise_impurity, "boundaries blocks rescan", is_weighted=True),
    Scenario(make_piecewise_impurity, "hull ordering rescan", class_count=2, level_count=7),
    Scenario(make_piecewise_impurity, "long-ordering local-search", class_count=2, level_count=22),
    Scenario(make_symmetric_impurity, "compaction hull blocks", class_count=7),
    Scenario(make_symmetric_impurity, "local-search", class_count=6, level_count=22),
    Scenario(make_tsallis_impurity, "proxy rescan rejection", class_count=5),
    Scenario(make_size_dependent_impurity, "batched divided-subsets rejection", level_count=7),
    Scenario(make_branching_impurity, "single rejection", is_weighted=True),
    Scenario(make_quasiconvex_score, "boundaries rescan rejection batched multiway"),
    Scenario(make_moment_impurity, "hull blocks ordering rejection", None, level_count=7),
    Scenario(make_poisson, "hull long-ordering local-search rejection", None, level_count=22),
]
STRATEGY_PATHS = {
    records.BOUNDARY_POINTS: "boundaries",
    records.BLOCK_ENDS: "blocks",
    records.CONVEX_HULL: "hull",
    records.PROXY_SCORE: "proxy",
}


def make_data(random, scenario):
    """A column of many values, one of few, and one of levels; and a partly noisy target."""
    row_count = 48
    X = random.integers(0, [1000, 9, 1], (row_count, 3)).astype(float)
    X[:, 2] = random.permutation(row_count) % scenario.level_count
    signal = X @ random.normal(size=3, scale=[0.001, 0.1, 0.05]) + random.normal(0, 0.3, row_count)
    y = signal.argsort().argsort() * (scenario.class_count or 4) // row_count
    X[:, 1:][random.random((row_count, 2)) < random.choice([0, 0.08])] = np.nan
    weights = random.choice([0.25, 1, 3], row_count) if scenario.is_weighted else None
    task = "classification" if scenario.class_count else "regression"
    return pt.dataset(X, y, weights=weights, nominal=[2], task=task)


@pytest.fixture
def seen_paths(monkeypatch):
    """Counts the paths that the search takes, by observing its calls."""
    seen = Counter()

    def record_paths(owner, name, list_paths):
        original = getattr(owner, name)

        def call_and_record(*args, **kwargs):
            result = original(*args, **kwargs)
            seen.update(path for path, is_taken in list_paths(result, *args).items() if is_taken)
            return result

        monkeypatch.setattr(owner, name, call_and_record)

    def list_batch_paths(scored, context, frontier, batch, *_):
        strategies = batch.ranges["strategy"]
        width, _, branch_count = batch.tables.shape
        has_many_levels = batch.ranges["has_many_levels"][strategies == records.ORDERED_LEVELS]
        return {name: strategy in strategies for strategy, name in STRATEGY_PATHS.items()} | {
            "ordering": not has_many_levels.all(),
            "long-ordering": has_many_levels.any(),
            "compaction": width < context.statistics.width,
            "multiway": branch_count > 2,
            "rejection": not context.options.min_leaf and np.isinf(scored.scores).any(),
        }

    def list_scan_paths(result, accumulator, features, nodes, samples, scans, *_):
        return {"divided-subsets": scans["next_subset"].any()}

    def list_chunk_paths(result, context, frontier, batch, start, *_):
        return {"chunks": start > 0}

    def list_single_call_paths(values, function, cases):
        return {"single": function.log and function.log.find_violation()}

    record_paths(search, "score_batch", list_batch_paths)
    record_paths(search, "prune_scans_by_bound", lambda count, *_: {"rescan": count > 0})
    record_paths(batches, "enumerate_candidates", list_scan_paths)
    record_paths(batches, "order_levels", lambda *_: {"local-search": True})
    record_paths(scoring, "_evaluate_impurities", list_chunk_paths)
    record_paths(
        CriterionFunction, "evaluate_batch", lambda values, *_: {"batched": values is not None}
    )
    record_paths(CriterionFunction, "evaluate_singly", list_single_call_paths)
    return seen


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.paths)
def test_grow_equals_the_reference_on_each_path(scenario, seen_paths):
    @settings(max_examples=settings().max_examples // 5)
    @given(st.integers(0, 2**32), st.booleans(), st.booleans(), OPTIONS)
    def compare_trees(seed, rejects, as_ratio, options):
        random = np.random.default_rng(seed)
        data = make_data(random, scenario)
        criterion = scenario.make_criterion(random, scenario.class_count, rejects)
        if as_ratio and isinstance(criterion, pt.Impurity):
            criterion = pt.ratio(criterion)
        if scenario.level_count > 4:
            options |= {"branching": "subset"}
        # Children of up to 16 levels would cost the reference 2**15 candidates each.
        options |= {"max_depth": 1 if scenario.level_count > 16 else 3}
        expected = pt.reference.grow(data, criterion, **options)
        assert_same_tree(grow_with_tuning(data, criterion, FORCING_TUNING, **options), expected)

    compare_trees()
    assert set(scenario.paths.split()) <= set(seen_paths)
    assert ("single" in seen_paths) == ("single" in scenario.paths)
