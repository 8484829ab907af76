"""``encode_table`` and ``conform_dataset``: encoding by an existing schema."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import puretree as pt
from puretree.preprocessing import conform_dataset, encode_table

NAN = np.nan
SCHEMA = pt.dataset({"age": [1, 2], "town": ["Ely", "Rye"]}, ["no", "yes"]).schema


def test_encode_table_matches_names_and_treats_unknown_levels_as_missing():
    expected = [[5, 1], [NAN, NAN]]
    table = {"other": [{}, {}], "town": ["Rye", "Hove"], "age": [5, None]}
    assert_array_equal(encode_table(table, SCHEMA), expected)
    assert_array_equal(encode_table([[5, "Rye"], [None, None]], SCHEMA), expected)
    assert_array_equal(encode_table(np.array([[5, "Rye"]]), SCHEMA), expected[:1])
    assert encode_table([], SCHEMA).shape == (0, 2)


def test_encode_table_does_not_copy_float64_array():
    table = np.eye(2)
    assert encode_table(table, pt.dataset(table, [0, 1]).schema) is table


def test_encode_table_matches_by_position_if_schema_has_default_names():
    schema = pt.dataset(np.eye(2), [0, 1]).schema
    assert encode_table({"b": [1], "a": [2]}, schema).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("levels", "values", "expected_codes"),
    [
        (("4", "3"), [3.0, 4.0, 5.0], [1, 0, NAN]),
        ((3, 4), ["4", "x"], [1, NAN]),
        (("TRUE", "FALSE"), [False, True], [1, 0]),
        (("01", "1"), [1], [NAN]),
        (("01", "2"), ["1"], [NAN]),
    ],
)
def test_encode_table_matches_number_to_unique_equivalent_level(levels, values, expected_codes):
    schema = pt.Schema((pt.Column("a", levels),))
    assert_array_equal(encode_table({"a": values}, schema)[:, 0], expected_codes)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"age": [1]}, "no column 'town'"),
        (np.zeros((1, 3)), "3 columns, but the tree was grown on 2"),
        ([["old", "Ely"]], "column 'age' must hold numbers"),
        ([[date(2020, 1, 1), "Ely"]], "has dates"),
        ([1, "Ely"], "one row as"),
    ],
)
def test_encode_table_rejects_table_that_does_not_fit_schema(table, message):
    with pytest.raises(pt.InputError, match=message):
        encode_table(table, SCHEMA)


def test_conform_dataset_reencodes_columns_levels_and_classes():
    other = pt.dataset({"town": ["Rye", "Hove"], "age": [7, 8]}, ["yes", "yes"], weights=[2, 3])
    data = conform_dataset(other, SCHEMA)
    assert data.schema == SCHEMA
    assert_array_equal(data.values, [[7, 1], [8, NAN]])
    assert (data.targets.tolist(), data.weights.tolist()) == ([1, 1], [2, 3])
    assert conform_dataset(data, SCHEMA) is data
    with pytest.raises(pt.InputError, match="has 'maybe'"):
        conform_dataset(pt.dataset({"town": ["Rye"], "age": [7]}, ["maybe"]), SCHEMA)


CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(max_size=2),
    st.decimals(),
    st.binary(max_size=1),
    st.datetimes(),
    st.dates(),
    st.timedeltas(),
    st.times(),
    st.tuples(st.none()),
)


@pytest.mark.filterwarnings("ignore:Dropped")
@given(
    st.lists(st.tuples(CELLS, CELLS), max_size=3),
    st.sampled_from([(), [0]]),
    st.sampled_from([None, "classification", "regression"]),
)
def test_encode_table_reproduces_training_values(rows, nominal, task):
    table = [row[:1] for row in rows]
    y = [row[1] for row in rows]
    try:
        data = pt.dataset(table, y, nominal=nominal, task=task)
    except (ValueError, TypeError):
        return
    if len(data) == len(rows):
        assert_array_equal(encode_table(table, data.schema), data.values)
