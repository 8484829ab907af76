"""Node statistics: summing rows and merging branches."""

import numpy as np
import pytest

import puretree as pt
from puretree.criteria.statistics import MOMENTS, ClassCounts, append_centre, select_statistics

TARGETS = np.array([0, 2, 2, 1, 0])
WEIGHTS = np.array([1, 0.5, 2, 3, 4])
parametrize_by_statistics = pytest.mark.parametrize(
    "statistics", [ClassCounts(4), MOMENTS], ids=str
)


def test_class_counts_include_absent_classes():
    assert ClassCounts(4).sum_rows(TARGETS, WEIGHTS).tolist() == [5, 3, 2.5, 0]


@pytest.mark.parametrize("offset", [0, 1e12])
def test_moments_are_accurate_at_large_offset(offset):
    mean = np.average(TARGETS, weights=WEIGHTS)
    variance = np.average((TARGETS - mean) ** 2, weights=WEIGHTS)
    expected = [10.5, mean + offset, variance]
    assert MOMENTS.sum_rows(TARGETS + offset, WEIGHTS) == pytest.approx(expected, rel=1e-14)


@parametrize_by_statistics
def test_merged_branches_equal_sums_of_their_rows(statistics):
    table = statistics.sum_branches(TARGETS, WEIGHTS, np.array([0, 3, 0, 3, -1]))
    assert statistics.compute_weight(table).tolist() == [3, 3.5]
    expected = statistics.sum_rows(TARGETS[:4], WEIGHTS[:4])
    assert statistics.merge_branches(table) == pytest.approx(expected)
    assert statistics.merge_branches(np.stack([table, table]))[1] == pytest.approx(expected)


@parametrize_by_statistics
def test_sum_branches_keeps_width_if_all_rows_are_missing(statistics):
    assert statistics.sum_branches(TARGETS, WEIGHTS, np.full(5, -1)).shape == (0, statistics.width)


@parametrize_by_statistics
def test_merge_branches_of_no_weight_is_zero(statistics):
    assert not statistics.merge_branches(np.zeros((2, statistics.width))).any()


@parametrize_by_statistics
def test_is_pure_if_targets_are_equal(statistics):
    assert statistics.is_pure(TARGETS[1:3])
    assert statistics.is_pure(TARGETS[:0])
    assert not statistics.is_pure(TARGETS)


def test_select_statistics_follows_kind_of_target():
    assert select_statistics(pt.dataset([[0], [1]], ["a", "b"]).schema) == ClassCounts(2)
    assert select_statistics(pt.dataset([[0], [1]], [0.5, 1.7]).schema) is MOMENTS


def test_append_centre_broadcasts():
    assert append_centre(np.ones((2, 3)), 7.0).tolist() == [[1, 1, 1, 7]] * 2
