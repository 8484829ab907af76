"""Information measures on tables. ``tests/laws`` has the identities between them."""

import numpy as np
import pytest
from scipy import stats

import puretree as pt
from puretree.information import (
    compute_split_information,
    conditional_entropy,
    joint_entropy,
    mutual_information,
    split_information,
    xlog2x,
)

TABLE = np.array([[5, 1, 0, 0], [0, 0, 0, 0], [2, 3, 1, 0], [0, 2, 6, 0]])
JOINT_ENTROPY = stats.entropy(TABLE.ravel(), base=2)
ROW_ENTROPY = stats.entropy(TABLE.sum(axis=1), base=2)
COLUMN_ENTROPY = stats.entropy(TABLE.sum(axis=0), base=2)
EXPECTED_VALUES = {
    joint_entropy: JOINT_ENTROPY,
    conditional_entropy: JOINT_ENTROPY - ROW_ENTROPY,
    mutual_information: ROW_ENTROPY + COLUMN_ENTROPY - JOINT_ENTROPY,
    split_information: ROW_ENTROPY,
}
parametrize_by_measure = pytest.mark.parametrize("measure", EXPECTED_VALUES)


@parametrize_by_measure
def test_measure_matches_scipy_despite_empty_row_and_column(measure):
    assert measure(TABLE) == pytest.approx(EXPECTED_VALUES[measure], rel=1e-14)


@parametrize_by_measure
def test_measure_of_batch_equals_single_calls(measure):
    tables = [TABLE, TABLE.T, TABLE + 1]
    assert measure([tables]).tolist() == [pytest.approx([measure(table) for table in tables])]


@parametrize_by_measure
def test_measure_of_single_cell_is_positive_zero(measure):
    assert str(measure([[3]])) == "0.0"


@parametrize_by_measure
@pytest.mark.parametrize("table", [[1, 2], [[0, 0]], [[1, -1]], [[1, np.nan]], [[1], [1, 2]]])
def test_measure_rejects_invalid_table(measure, table):
    with pytest.raises(pt.ArgumentError, match="table must be"):
        measure(table)


def test_xlog2x_leaves_its_argument_unchanged():
    values = np.array([0, 0.5, 4])
    assert xlog2x(values).tolist() == [0, -0.5, 8]
    assert values.tolist() == [0, 0.5, 4]
    assert xlog2x(2) == 2


def test_compute_split_information_treats_missing_fraction_as_branch():
    fractions = np.array([[0.5, 0.3], [0.5, 0.5]])
    expected = [split_information([[5], [3], [2]]), 1]
    assert compute_split_information(fractions, np.array([0.2, 0])) == pytest.approx(expected)
