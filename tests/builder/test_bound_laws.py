"""The inequalities behind the builder's bounds and pruning, and where each stops holding."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puretree as pt
from puretree.criteria.decorators import convert_to_score
from puretree.criteria.statistics import MOMENTS
from puretree.strategies import datasets, tables, trees

TOLERANCE = 1e-12
STRICTLY_CONCAVE = [pt.entropy, pt.gini, pt.tsallis(0.5), pt.renyi(0.5), pt.ordinal_gini]
CONCAVE = [*STRICTLY_CONCAVE, pt.misclassification]
QUASICONVEX = [*CONCAVE, pt.gain_ratio, pt.mantaras, pt.twoing, pt.ort, pt.chi_square, pt.chaid]
TWO_CLASS_CRITERIA = [pt.hellinger, pt.kolmogorov_smirnov, pt.dkm]
few_examples = settings(max_examples=30)


def score_splits(criterion, left, parent):
    """The score of each binary split of ``parent`` whose first branch has the counts ``left``."""
    return convert_to_score(criterion)(np.stack([left, parent - left], axis=-2))


def score_regression_splits(impurity, left, parent):
    """The same for regression, where column ``j`` counts the target ``j``."""
    counts = np.stack([left, parent - left], axis=1)
    targets = np.arange(len(parent))
    moments = MOMENTS.merge_branches(np.stack(np.broadcast_arrays(counts, targets, 0.0), axis=-1))
    return pt.gain(impurity)(moments)


def score_prefixes(criterion, bins):
    """The score of each split position in ``bins[..., bin, class]``."""
    cumulative = np.cumsum(bins, axis=-2)
    return score_splits(criterion, cumulative[..., :-1, :], cumulative[..., -1:, :])


def sum_proper_subsets(levels):
    masks = np.array([*product([0, 1], repeat=len(levels))][1:-1])
    return masks @ levels


def score_subsets(criterion, levels):
    return score_splits(criterion, sum_proper_subsets(levels), np.sum(levels, axis=0))


def sort_by_class_probability(levels):
    return levels[np.argsort(levels[:, 0] / levels.sum(axis=1))]


@pytest.mark.parametrize(("class_count", "length"), [(2, 9), (3, 6)])
def test_best_threshold_is_boundary_point_in_short_sequences(class_count, length):
    labels = np.array([*product(range(class_count), repeat=length)])
    is_boundary = np.diff(labels) != 0
    criteria = [*QUASICONVEX, pt.mdl, pt.miller_madow]
    if class_count == 2:
        criteria += TWO_CLASS_CRITERIA
    for criterion in criteria:
        scores = score_prefixes(criterion, np.eye(class_count)[labels])
        is_best = scores >= scores.max(axis=1, keepdims=True) - TOLERANCE
        has_gain = scores.max(axis=1) > TOLERANCE
        assert (is_best & is_boundary)[has_gain].any(axis=1).all(), criterion
        assert criterion not in STRICTLY_CONCAVE or not (is_best & ~is_boundary)[has_gain].any(), (
            criterion
        )


@few_examples
@given(tables(max_count=3), st.lists(st.integers(1, 3), min_size=4, max_size=4))
def test_best_threshold_separates_bins_of_unequal_distributions(table, repeats):
    segment = np.arange(len(table)).repeat(repeats[: len(table)])
    bins = table[segment] * (1 + np.arange(len(segment))[:, None] % 3)
    for criterion in QUASICONVEX:
        scores = score_prefixes(criterion, bins)
        assert scores[np.diff(segment) > 0].max() >= scores.max() - TOLERANCE, criterion


@pytest.mark.parametrize(
    ("criterion", "labels", "best_score", "best_boundary_score"),
    [(pt.grassberger, "00010", 0.2015, -0.3756), (pt.mdl, "000010000", -0.0753, -0.0819)],
)
def test_boundary_points_need_convexity_and_positive_gain(
    criterion, labels, best_score, best_boundary_score
):
    codes = np.array([*map(int, labels)])
    scores = score_prefixes(criterion, np.eye(2)[codes])
    assert scores.max() == pytest.approx(best_score, abs=1e-4)
    assert scores[np.diff(codes) != 0].max() == pytest.approx(best_boundary_score, abs=1e-4)
    tree = pt.grow(pt.dataset(np.arange(len(codes))[:, None], codes), criterion)
    assert scores[int(tree.root.split.threshold)] == pytest.approx(scores.max())


def test_min_leaf_can_exclude_all_boundary_points():
    tree = pt.grow(pt.dataset([[0], [1], [2], [3]], [0, 1, 1, 1]), min_leaf=2)
    assert tree.root.split.threshold == 1.5


@few_examples
@given(tables(max_branches=7, max_classes=2, max_count=30))
def test_best_subset_is_prefix_with_two_classes(levels):
    for criterion in QUASICONVEX + TWO_CLASS_CRITERIA:
        best = score_subsets(criterion, levels).max()
        best_prefix = score_prefixes(criterion, sort_by_class_probability(levels)).max()
        assert best_prefix == pytest.approx(best, abs=TOLERANCE), criterion


def find_best_regression_scores(impurity, levels):
    """The best score of a prefix of the levels sorted by mean, and that of any subset."""
    parent = levels.sum(axis=0)
    means = levels @ np.arange(len(parent)) / levels.sum(axis=1)
    prefixes = levels[np.argsort(means)].cumsum(axis=0)[:-1]
    best_prefix = score_regression_splits(impurity, prefixes, parent).max()
    best_subset = score_regression_splits(impurity, sum_proper_subsets(levels), parent).max()
    return best_prefix, best_subset


@few_examples
@given(tables(max_branches=6, max_count=30))
def test_best_subset_is_prefix_by_mean_in_regression(levels):
    poisson_without_rejection = pt.impurity(pt.poisson.function, of="moments")
    impurities = [pt.variance, poisson_without_rejection]
    if levels[:, 1:].any(axis=1).all():  # pt.poisson rejects a child whose mean is 0
        impurities.append(pt.poisson)
    for impurity in impurities:
        best_prefix, best_subset = find_best_regression_scores(impurity, levels)
        assert best_prefix == pytest.approx(best_subset, abs=TOLERANCE), impurity


def test_grow_finds_best_subset_when_poisson_rejects_best_prefix():
    levels = np.array([[5, 3], [11, 0], [2, 0], [2, 2]])
    best_prefix, best_subset = find_best_regression_scores(pt.poisson, levels)
    assert best_prefix < best_subset - TOLERANCE
    column = np.repeat(list("abcd"), levels.sum(axis=1))
    targets = np.tile([0, 1], len(levels)).repeat(levels.ravel())
    data = pt.dataset({"x": column}, targets, task="regression")
    assert pt.grow(data, pt.poisson).root.split.groups == (("a",), ("b", "c", "d"))


@pytest.mark.parametrize(
    ("criterion", "levels", "prefix_score", "subset_score"),
    [
        (pt.gini, [[0, 0, 1], [1, 2, 0], [1, 0, 1]], 2 / 15, 2 / 9),
        (pt.grassberger, [[0, 1], [1, 2], [2, 1], [1, 0]], -0.2980, 0.0382),
    ],
)
def test_level_ordering_needs_two_classes_and_convexity(
    criterion, levels, prefix_score, subset_score
):
    sorted_levels = sort_by_class_probability(np.array(levels))
    assert score_prefixes(criterion, sorted_levels).max() == pytest.approx(prefix_score, abs=1e-4)
    assert score_subsets(criterion, levels).max() == pytest.approx(subset_score, abs=1e-4)


def test_level_ordering_by_mean_or_median_fails_for_absolute_error():
    levels = {"a": [0] * 5, "b": [-100, 4, 4, 10, 10], "c": [0, 0, 6, 6, 110], "d": [10] * 5}
    data = pt.dataset(
        {"x": [level for level, targets in levels.items() for _ in targets]},
        [y for targets in levels.values() for y in targets],
        task="regression",
    )
    best, second = pt.candidates(data, pt.absolute_error)[:2]
    assert best.score > second.score + TOLERANCE
    assert pt.grow(data, pt.absolute_error).root.split.groups == best.split.groups
    for centre in (np.mean, np.median):
        assert len({centre(targets) for targets in levels.values()}) == len(levels)
        order = sorted(levels, key=lambda level: centre(levels[level]))
        assert all(set(order[: len(group)]) != set(group) for group in best.split.groups)


def test_min_leaf_can_exclude_all_prefixes():
    data = pt.dataset({"x": list("abbbc")}, [0, 0, 0, 1, 1])
    assert pt.grow(data, min_leaf=2).root.split.groups == (("a", "c"), ("b",))


@few_examples
@given(
    tables(min_branches=3, max_branches=3, max_classes=4),
    st.lists(st.floats(0, 1), min_size=4, max_size=4),
)
def test_block_bound_and_corner_bound_hold_within_block(table, fractions):
    def compute_mass(impurity, counts):
        return counts.sum(axis=-1) * impurity(counts)

    before, block, after = table
    parent = table.sum(axis=0)
    left = before + block * fractions[: len(block)]
    corners = before + block * np.array([*product([0, 1], repeat=len(block))])
    for impurity in CONCAVE:
        block_bound = compute_mass(impurity, before) + compute_mass(impurity, after)
        corner_bound = (
            compute_mass(impurity, corners) + compute_mass(impurity, parent - corners)
        ).min()
        cost = compute_mass(impurity, left) + compute_mass(impurity, parent - left)
        chain = (
            np.array([block_bound, corner_bound, cost, compute_mass(impurity, parent)])
            / parent.sum()
        )
        assert (np.diff(chain) >= -TOLERANCE).all(), impurity
    for criterion in QUASICONVEX:
        bound = score_splits(criterion, corners, parent).max()
        assert score_splits(criterion, left, parent) <= bound + TOLERANCE * max(1, bound), criterion


@pytest.mark.parametrize("criterion", [*CONCAVE, pt.gain_ratio, pt.ratio(pt.gini), pt.variance])
@pytest.mark.parametrize("parent", [(7, 7), (3, 17), (12, 5)])
def test_split_in_triangle_under_another_scores_less(criterion, parent):
    left = np.array([*product(*(range(count + 1) for count in parent))][1:-1])
    if criterion is pt.variance:  # the target is the class index
        scores = score_regression_splits(criterion, left, np.array(parent))
    else:
        scores = score_splits(criterion, left, np.array(parent))
    total = sum(parent)
    size = left.sum(axis=1)
    excess = left[:, 1] * total - size * parent[1]
    height = np.minimum(size[:, None] / size, (total - size[:, None]) / (total - size))
    t = excess[:, None] / (height * np.where(excess, excess, np.nan))
    is_inside = (t >= 0) & (t <= 1)
    assert is_inside.sum() > 10 * len(left)
    assert (scores[:, None] <= t * scores + TOLERANCE)[is_inside].all()


def enumerate_prunings(root, compute_risk):
    """Every pruned subtree, as the addresses of its leaves and its risk. The full tree is last."""

    def list_as_leaf(node):
        risk = compute_risk(node) / root.weight if node.weight else 0.0
        return [({()}, risk)]

    def list_for_fork(node, child_prunings):
        prunings = list_as_leaf(node)
        for choice in product(*child_prunings):
            addresses = {
                (index, *leaf) for index, (leaves, _) in enumerate(choice) for leaf in leaves
            }
            prunings.append((addresses, sum(risk for _, risk in choice)))
        return prunings

    return pt.fold(root, list_as_leaf, list_for_fork)


RISKS = {
    "error": lambda node: node.weight - max(node.value),
    "impurity": lambda node: node.weight * node.impurity,
}


@few_examples
@given(
    trees(data=datasets(min_rows=8, max_levels=3, weights="whole"), max_depth=3),
    st.sampled_from(list(RISKS)),
)
def test_smallest_optimal_subtrees_are_unique_and_nested(tree, cost):
    prunings = enumerate_prunings(tree.root, RISKS[cost])
    optimal_subtrees = []
    for alpha in sorted([0, 0.01, 1 / tree.root.weight, 0.1, 0.5]):
        totals = np.array([risk + alpha * len(leaves) for leaves, risk in prunings])
        best = [prunings[index][0] for index in np.flatnonzero(totals <= totals.min() + TOLERANCE)]
        (smallest,) = [leaves for leaves in best if len(leaves) == min(map(len, best))]
        pruned = pt.prune.cost_complexity(tree, alpha, cost=cost)
        assert enumerate_prunings(pruned.root, RISKS[cost])[-1][0] == smallest
        optimal_subtrees.append(smallest)
    for larger, smaller in pairwise(optimal_subtrees):
        for leaf in larger:
            assert any(leaf[: len(ancestor)] == ancestor for ancestor in smaller)
