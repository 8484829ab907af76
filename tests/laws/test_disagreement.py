"""pt.laws.disagree finds the smallest splits that two criteria rank in opposite order."""

import numpy as np
import pytest

import puretree as pt

pytestmark = pytest.mark.filterwarnings("error")


def canonicalize_table(table):
    """A form of a binary split that is invariant under permutations of branches and classes."""
    columns = np.array(table).T.tolist()
    orders = (columns, [column[::-1] for column in columns])
    return max(sorted(order) for order in orders)


def compute_unguarded_entropy(p):
    return -(p * np.log2(p)).sum(axis=-1)


@pytest.mark.parametrize(
    ("a", "b", "options", "row_count", "class_count"),
    [
        (pt.gini, pt.gain_ratio, {}, 5, 2),
        (pt.gini, pt.gain_ratio, {"branches": 3}, 4, 2),
        (pt.gini, pt.entropy, {}, 7, 2),
        (pt.gini, pt.entropy, {"classes": 3}, 6, 3),
        (pt.gini, pt.twoing, {}, 7, 3),
    ],
    ids=str,
)
def test_disagree_finds_smallest_disagreement(a, b, options, row_count, class_count):
    disagreement = pt.laws.disagree(a, b, **options)
    first, second = map(np.array, disagreement.tables)
    assert (disagreement.rows, first.shape[1]) == (row_count, class_count)
    assert first.sum(axis=0).tolist() == second.sum(axis=0).tolist()
    for criterion, column in ((a, "first"), (b, "second")):
        branching = "multiway" if "branches" in options else "subset"
        assert (
            pt.grow(disagreement.dataset(), criterion, branching=branching).root.split.column
            == column
        )


def test_disagree_finds_known_pair_for_gini_and_gain_ratio():
    disagreement = pt.laws.disagree("gini", "gain_ratio")
    expected_tables = [[1, 2], [2, 0]], [[0, 1], [3, 1]]
    tables = [*map(canonicalize_table, disagreement.tables)]
    assert tables == [*map(canonicalize_table, expected_tables)]


def test_dataset_has_numeric_target_for_regression_criteria():
    data = pt.laws.disagree(pt.variance, pt.absolute_error).dataset()
    assert pt.grow(data, pt.variance).root.split.column == "first"
    assert pt.grow(data, pt.absolute_error).root.split.column == "second"


@pytest.mark.parametrize(
    ("a", "b", "classes"),
    [
        (pt.g_statistic, pt.entropy, None),
        (pt.symmetric_uncertainty, pt.mantaras, None),
        (pt.friedman_mse, pt.variance, None),
        (pt.chi_square, pt.gini, 2),
        (pt.twoing, pt.gini, 2),
        (pt.dkm, pt.hellinger, None),
    ],
    ids=str,
)
def test_disagree_finds_nothing_for_equivalent_criteria(a, b, classes):
    disagreement = pt.laws.disagree(a, b, classes=classes)
    assert not disagreement
    assert "up to 32 rows of 2 " in str(disagreement)


@pytest.mark.parametrize(
    ("a", "b", "options", "message"),
    [
        (pt.gini, pt.variance, {}, "same task"),
        (pt.gini, pt.twoing, {"branches": 3}, "branches must be .*<= 2; got 3"),
        (pt.gini, pt.entropy, {"max_rows": 500}, r"max_rows must be at most \d+ .*; got 500"),
        (pt.gini, compute_unguarded_entropy, {}, "xlog2x"),
        (pt.dkm, pt.impurity(pt.gini, domain=pt.Domain(classes=3)), {}, "same number of classes"),
    ],
    ids=["task", "branches", "max_rows", "not finite", "domains"],
)
def test_disagree_rejects_invalid_arguments(a, b, options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.laws.disagree(a, b, **options)


def test_dataset_raises_without_disagreement():
    with pytest.raises(pt.InputError, match=r"no data set.*Increase max_rows"):
        pt.laws.disagree(pt.gini, pt.gini, max_rows=3).dataset()
