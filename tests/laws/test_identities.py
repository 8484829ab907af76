"""The identities and bounds of the criteria, on generated tables and at the nodes of trees."""

import math
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puretree as pt
from puretree.criteria import CATALOGUE
from puretree.criteria.decorators import convert_to_score
from puretree.criteria.statistics import MOMENTS, select_statistics
from puretree.information import (
    conditional_entropy,
    joint_entropy,
    mutual_information,
    split_information,
)
from puretree.strategies import datasets, distributions, tables

TOLERANCE = 1e-12
CONCAVE_IMPURITIES = [pt.entropy, pt.gini, pt.misclassification, pt.tsallis(0.5), pt.renyi(0.5)]
information_gain = pt.gain(pt.entropy)
gini_gain = pt.gain(pt.gini)
two_by_two_tables = tables(max_branches=2, max_classes=2).filter(
    lambda table: table.any(axis=0).all()
)
few_examples = settings(max_examples=40)


def assert_close(*values):
    assert values == pytest.approx([values[0]] * len(values), rel=1e-9, abs=TOLERANCE)


def assert_ascending(*values):
    assert (np.diff(values) >= -TOLERANCE * max(1, *np.abs(values))).all(), values


def is_independent(table):
    return np.allclose(table * table.sum(), np.outer(table.sum(1), table.sum(0)), 1e-12, 0)


def merge_first_two_branches(table):
    return np.vstack([table[0] + table[1], table[2:]])


# Laws of one table. Each runs on generated tables, on data sets, and at every node of their trees.


def assert_chain_rule(table):
    branch_entropy = pt.entropy(table.sum(axis=1))
    class_entropy = pt.entropy(table.sum(axis=0))
    assert_close(
        joint_entropy(table),
        branch_entropy + conditional_entropy(table),
        class_entropy + conditional_entropy(table.T),
    )


def assert_information_is_symmetric(table):
    marginal_entropies = split_information(table) + split_information(table.T)
    assert_close(
        mutual_information(table),
        marginal_entropies - joint_entropy(table),
        information_gain(table),
        information_gain(table.T),
    )
    for score in (pt.mantaras, pt.symmetric_uncertainty, pt.chi_square, pt.g_statistic):
        assert_close(score(table), score(table.T))


def assert_gain_is_between_zero_and_impurity(table):
    for impurity in CONCAVE_IMPURITIES:
        assert_ascending(0, pt.gain(impurity)(table), impurity(table.sum(axis=0)))


def assert_gain_ratio_is_between_zero_and_one(table):
    gain = information_gain(table)
    ratio = pt.gain_ratio(table)
    assert_ascending(0, gain, min(split_information(table), pt.entropy(table.sum(axis=0))))
    assert_ascending(gain if len(table) == 2 else 0, ratio, 1)
    assert (ratio > 1 - 1e-9) == ((table > 0).sum(axis=0) <= 1).all()


def assert_gain_ratio_and_gini_have_same_zeros(table):
    probabilities = table / table.sum(axis=1, keepdims=True)
    if is_independent(table):
        assert_close(0, pt.gain_ratio(table), gini_gain(table))
    elif np.ptp(probabilities, axis=0).max() > 1e-3:  # a weaker dependence may be lost to rounding
        assert min(pt.gain_ratio(table), gini_gain(table)) > 1e-13


def assert_gini_bounds_gain_ratio(table):
    parent = table.sum(axis=0) / table.sum()
    nats = math.log(2) * split_information(table) * pt.gain_ratio(table)
    bound = math.log1p(pt.chi_square(table) / table.sum())
    assert_ascending(gini_gain(table), nats, bound)
    assert_ascending(bound * parent[parent > 0].min(), gini_gain(table))


def assert_gain_ratio_and_gini_have_same_perfect_splits(table):
    table = table[:, table.any(axis=0)]
    if table.shape == (2, 2):
        is_pure = ((table > 0).sum(axis=1) == 1).all()
        assert (pt.gain_ratio(table) > 1 - 1e-9) == is_pure
        assert (gini_gain(table) > pt.gini(table.sum(axis=0)) * (1 - 1e-9)) == is_pure


def assert_gain_ratio_and_gini_agree_at_equal_sizes(table):
    table = table[:, table.any(axis=0)]
    if table.shape == (2, 2):
        if np.linalg.det(table) < 0:
            table = table[:, ::-1]
        off_diagonal = min(table[0, 1], table[1, 0])
        purer = table + off_diagonal / 2 * np.array([[1, -1], [-1, 1]])
        for score in (pt.gain_ratio, gini_gain):
            assert score(purer) > score(table) or not off_diagonal


def assert_mixing_branches_lowers_gain(table):
    sizes = table.sum(axis=1, keepdims=True)
    mixed = 0.7 * table + 0.3 * sizes / sizes.sum() * table.sum(axis=0)  # keeps the sizes
    for score in (gini_gain, information_gain, pt.gain_ratio):
        assert_ascending(score(mixed), score(table))
    balanced = 0.8 * table + 0.2 * table.mean(axis=0)  # raises the split information
    assert_ascending(pt.gain_ratio(balanced), pt.gain_ratio(table))
    for score in (gini_gain, information_gain):
        assert_ascending(score(merge_first_two_branches(table)), score(table))


TABLE_LAWS = [
    assert_chain_rule,
    assert_information_is_symmetric,
    assert_gain_is_between_zero_and_impurity,
    assert_gain_ratio_is_between_zero_and_one,
    assert_gain_ratio_and_gini_have_same_zeros,
    assert_gini_bounds_gain_ratio,
    assert_gain_ratio_and_gini_have_same_perfect_splits,
    assert_gain_ratio_and_gini_agree_at_equal_sizes,
    assert_mixing_branches_lowers_gain,
]


def assert_table_laws(table):
    if len(table) > 1 and np.count_nonzero(table.sum(axis=0)) > 1:
        for law in TABLE_LAWS:
            law(table)


@pytest.mark.parametrize("law", TABLE_LAWS)
@few_examples
@given(two_by_two_tables | tables().filter(lambda table: table.any(axis=0).sum() > 1))
def test_law_holds_on_generated_tables(law, table):
    law(table)


@few_examples
@given(datasets(min_rows=4))
def test_laws_hold_on_every_column_of_datasets(data):
    for values in data.values.T:
        branch = np.unique(values, return_inverse=True)[1]
        assert_table_laws(
            select_statistics(data.schema).sum_branches(data.targets, data.weights, branch)
        )


@settings(max_examples=30)
@given(
    datasets(min_rows=8),
    st.sampled_from([pt.gini, pt.entropy, pt.gain_ratio]),
    st.sampled_from(["subset", "one-vs-rest", "multiway"]),
    st.sampled_from(["best-branch", "fractional"]),
)
def test_laws_hold_at_every_node_of_trees(data, criterion, branching, missing):
    tree = pt.grow(data, criterion, branching=branching, missing=missing)
    impurity = getattr(criterion, "impurity", criterion)
    total_gain = 0
    for fork in pt.fold(tree, lambda _: (), lambda fork, descendants: sum(descendants, (fork,))):
        table = np.array([child.value for child in fork.children if child.weight])
        assert_close(fork.impurity, impurity(table.sum(axis=0)))
        assert_table_laws(table)
        total_gain += fork.weight * pt.gain(impurity)(table)
    leaf_impurity = sum(leaf.weight * leaf.impurity for leaf in pt.leaves(tree))
    assert_close(total_gain + leaf_impurity, tree.root.weight * tree.root.impurity)


def test_gain_ratio_and_gini_rank_splits_differently():
    first = [[1, 2], [2, 0]]
    second = [[0, 1], [3, 1]]
    assert gini_gain([first, second]) == pytest.approx([16 / 75, 9 / 50])
    assert pt.gain_ratio([first, second]) == pytest.approx([0.4325380678, 0.4459281986])
    data = pt.dataset({"first": [0, 1, 1, 0, 0], "second": [1, 1, 1, 0, 1]}, [0, 0, 0, 1, 1])
    assert pt.grow(data, pt.gini).root.split.column == "first"
    assert pt.grow(data, pt.gain_ratio).root.split.column == "second"


def test_gain_ratio_of_one_is_not_purity_and_gini_gain_is_not_symmetric():
    assert_close(1, pt.gain_ratio([[1, 1, 0], [0, 0, 1]]))
    assert pt.gain_ratio([[1, 0], [1, 0], [0, 1]]) < 0.6
    assert gini_gain([[[1, 1], [2, 0]], [[1, 2], [1, 0]]]) == pytest.approx([1 / 8, 1 / 6])


# Laws of particular criteria.


@few_examples
@given(tables(), st.sampled_from([0.5, 2, 3]))
def test_tsallis_chain_rule_weights_branches_by_power(table, q):
    h = pt.tsallis(q)
    sizes = table.sum(axis=1)
    assert_close(h(table.ravel()), h(sizes) + (sizes / sizes.sum()) ** q @ h(table))


@few_examples
@given(tables(max_count=50))
def test_gain_is_zero_at_independence(table):
    for impurity in [*CONCAVE_IMPURITIES, pt.renyi(3), pt.ordinal_gini]:
        assert_close(0, pt.gain(impurity)(np.outer(table.sum(axis=1), table.sum(axis=0))))
    has_common_majority = (table == table.max(axis=1, keepdims=True)).all(axis=0).any()
    assert (pt.gain(pt.misclassification)(table) < TOLERANCE) == has_common_majority


@few_examples
@given(tables(min_branches=3))
def test_refinement_adds_gain_within_branch(table):
    for score in map(pt.gain, CONCAVE_IMPURITIES):
        branch_gain = table[:2].sum() / table.sum() * score(table[:2])
        assert_close(score(table), score(merge_first_two_branches(table)) + branch_gain)
    assert_ascending(pt.chi_square(merge_first_two_branches(table)), pt.chi_square(table))
    assert_ascending(
        pt.hellinger(merge_first_two_branches(table[:, :2] + 1)), pt.hellinger(table[:, :2] + 1)
    )


@few_examples
@given(distributions())
def test_gini_equals_tsallis_entropy_and_sum_of_variances(p):
    k = len(p)
    y = np.arange(k)
    assert_close(pt.gini(p), pt.tsallis(2)(p), (p @ (np.eye(k) - p) ** 2).sum())
    assert_close(pt.tsallis(3)([p[0], 1 - p[0]]), 0.75 * pt.gini([p[0], 1 - p[0]]))
    distance = np.abs(y[:, None] - y)
    assert_close(pt.cost_gini(distance)(p), 2 * pt.ordinal_gini(p))
    assert_close(pt.cost_gini(distance**2)(p), 2 * p @ (y - p @ y) ** 2)


@few_examples
@given(tables())
def test_gini_gain_equals_between_branch_variance(table):
    sizes = table.sum(axis=1)
    deviations = table / sizes[:, None] - table.sum(axis=0) / table.sum()
    assert_close(gini_gain(table), sizes / table.sum() @ (deviations**2).sum(axis=1))


@few_examples
@given(distributions())
def test_impurities_bound_each_other(p):
    k = len(p)
    error = pt.misclassification(p)
    gini = pt.gini(p)
    entropy = pt.entropy(p)
    assert_ascending(error, gini, 2 * error - error**2 * k / (k - 1))
    assert_ascending(2 * gini, entropy, math.log2(k))
    fano = pt.entropy([error, 1 - error]) + error * math.log2(k - 1)
    assert_ascending(-math.log2(1 - gini), entropy, fano)
    assert_ascending(pt.entropy([error, 1 - error]), pt.dkm([error, 1 - error]))


@few_examples
@given(tables(max_branches=2))
def test_twoing_equals_half_of_best_gini_gain_over_superclasses(table):
    groups = np.array([*product([0, 1], repeat=table.shape[1])])
    regrouped = np.stack([groups @ table.T, (1 - groups) @ table.T], axis=-1)
    assert_close(pt.twoing(table), gini_gain(regrouped).max() / 2)


@few_examples
@given(two_by_two_tables)
def test_equivalent_criteria_are_monotone_transforms(table):
    n = table.sum()
    parent = table.sum(axis=0) / n
    similarity = pt.mantaras(table)
    assert_close(pt.g_statistic(table) / n, 2 * math.log(2) * information_gain(table))
    assert_close(pt.symmetric_uncertainty(table), 2 * similarity / (1 + similarity))
    assert_close(pt.chi_square(table) / n * pt.gini(parent), gini_gain(table))
    assert_close(pt.gain(pt.dkm)(table), math.sqrt(parent.prod()) * pt.hellinger(table) ** 2)
    moments = MOMENTS.merge_branches(np.stack(np.broadcast_arrays(table, [0.0, 1.0], 0.0), axis=-1))
    weights, means, _ = moments.T
    assert_close(pt.friedman_mse(moments), weights.prod() * (means[0] - means[1]) ** 2 / n**2)


@settings(max_examples=15)
@given(tables(max_branches=2, max_classes=2, max_count=40).map(lambda table: table + 1))
def test_builtin_criteria_have_expected_invariances(table):
    size_dependent = ("chi_square", "g_statistic", "chaid", "mdl", "miller_madow", "grassberger")
    asymmetric = ("asymmetric_entropy", "off_centred_entropy")
    for name, entry in list(CATALOGUE.items())[:-4]:  # the last are for regression
        score = convert_to_score(
            pt.cost_gini([[0, 1], [4, 0]]) if name == "cost_gini" else entry.example
        )
        equivalent_tables = [table, table[::-1]]
        if name not in asymmetric:
            equivalent_tables.append(table[:, ::-1])
        if not name.startswith(size_dependent):
            equivalent_tables.append(3 * table)
        if name in ("hellinger", "kolmogorov_smirnov"):
            equivalent_tables.append(table * [1, 5])
        assert_close(*score(equivalent_tables))
        if score.domain.classes is None:
            is_unchanged = math.isclose(
                score(np.pad(table, [0, 1])), score(table), abs_tol=TOLERANCE
            )
            assert is_unchanged != (name in ("mdl", "miller_madow_fixed")), name


@pytest.mark.parametrize("labels", ["000001", "000111", "001122", "001112", "011233"])
def test_mean_score_over_label_permutations_matches_closed_form(labels):
    codes = np.array([*map(int, labels)])
    parent = np.bincount(codes)
    n = len(codes)
    k = len(parent)
    rows = np.eye(k)[[*set(permutations(codes))]]
    for r in (2, 3, 4):
        for positions in combinations(range(1, n), r - 1):
            splits = np.add.reduceat(rows, [0, *positions], axis=1)
            assert_close(gini_gain(splits).mean(), pt.gini(parent) * (r - 1) / (n - 1))
            assert_close(pt.chi_square(splits).mean(), (r - 1) * (k - 1) * n / (n - 1))
