"""``pt.dataset`` on arrays, rows and dicts."""

import enum
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import puretree as pt
from puretree._utils import limits
from puretree.preprocessing import encode_table

NAN = np.nan
LARGE_INTEGER = 2**53
X = [[1], [2], [3]]


def pair_with_types(labels):
    return [(type(label), label) for label in labels]


def encode_column(values, **options):
    data = pt.dataset({"a": values}, ["k"] * len(values), **options)
    return data.schema.columns[0], data.values[:, 0]


@pytest.mark.parametrize(
    "table",
    [
        [[1, 2.5], [3, None]],
        [(1, 2.5), (3, NAN)],
        ((1, 2.5), (3, NAN)),
        [np.array([1, 2.5]), np.array([3, NAN])],
        np.array([[1, 2.5], [3, NAN]]),
        np.array([[1, 2.5], [3, NAN]], np.float32, order="F"),
        np.array([[1, 2.5], [3, NAN]], ">f8"),
        np.array([[1, 2.5], [3, None]], object),
        np.ma.array([[1, 2.5], [3, 99]], mask=[[0, 0], [0, 1]]),
        np.array([(1, 2.5), (3, NAN)], [("x0", int), ("x1", float)]),
        {"x0": range(1, 4, 2), "x1": (Decimal("2.5"), Decimal("nan"))},
        {"x0": [np.int8(1), np.float32(3)], "x1": [Fraction(5, 2), None]},
        [{"x0": 1, "x1": 2.5}, {"x0": 3}],
    ],
)
def test_dataset_gives_same_result_for_every_table_form(table):
    data = pt.dataset(table, [0, 1])
    assert data.schema.columns == (pt.Column("x0"), pt.Column("x1"))
    assert [column.has_missing for column in data.schema.columns] == [False, True]
    assert data.values.dtype == np.float64
    assert_array_equal(data.values, [[1, 2.5], [3, NAN]])
    assert_array_equal(encode_table(table, data.schema), data.values)


def test_dataset_copies_arguments_and_leaves_them_writable():
    table = np.ones((2, 1))
    y = np.array([0.5, 1.5])
    weights = np.ones(2)
    datasets = [pt.dataset(form, y, weights=weights) for form in (table, {"x0": table[:, 0]})]
    for array in (table, y, weights):
        array.fill(7)
    assert datasets == [pt.dataset([[1], [1]], [0.5, 1.5])] * 2


def test_dataset_imports_no_frame_library_for_arrays():
    code = (
        "import sys, numpy, puretree; puretree.dataset(numpy.eye(2), ['a', 'b']);"
        "print({'narwhals', 'pandas', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


class Colour(enum.Enum):
    RED = "red"


@pytest.mark.parametrize(
    ("y", "classes", "targets"),
    [
        (["b", "a", "b"], ["a", "b"], [1, 0, 1]),
        (np.array(["b", "a", "b"]), ["a", "b"], [1, 0, 1]),
        (np.array([b"b", b"a", b"b"]), ["a", "b"], [1, 0, 1]),
        ([np.str_("b"), "a", Colour.RED], ["a", "b", "red"], [1, 0, 2]),
        (np.array([30, -1, 30], np.int8), [-1, 30], [1, 0, 1]),
        (np.array([[2], [0], [1]]), [0, 1, 2], [2, 0, 1]),
        ([[1], [0], [1]], [0, 1], [1, 0, 1]),
        ([1.0, 0.0, 1.0], [0.0, 1.0], [1, 0, 1]),
        ([True, False, True], [False, True], [1, 0, 1]),
        ([True, True, True], [True], [0, 0, 0]),
        ([0.5, 1, 2], None, [0.5, 1, 2]),
    ],
)
def test_dataset_infers_task_and_preserves_label_types(y, classes, targets):
    data = pt.dataset(X, y)
    assert pair_with_types(data.classes or ()) == pair_with_types(classes or ())
    assert data.targets.tolist() == targets
    assert data.targets.dtype == (np.float64 if classes is None else np.int64)


def test_dataset_accepts_declared_task_and_classes():
    assert pt.dataset(X, [0, 1, 2], task="regression").classes is None
    assert pt.dataset(X, [True, False, True], task="regression").targets.tolist() == [1, 0, 1]
    assert pt.dataset(X, [0.5, 100, 0.5], task="classification").classes == (0.5, 100)
    data = pt.dataset(X, ["lo", "hi", "lo"], classes=["lo", "mid", "hi"])
    assert (data.classes, data.targets.tolist()) == (("lo", "mid", "hi"), [0, 2, 0])


def test_dataset_selects_target_and_weights_by_column_name():
    data = pt.dataset(
        {"w": [2, 3], "kind": [100, 7], "a": [1, 2]}, "kind", weights="w", nominal="kind"
    )
    assert (data.schema.names, data.schema.target, data.classes) == (("a",), "kind", (7, 100))
    assert data.weights.tolist() == [2, 3]


def test_dataset_selects_nominal_columns_by_name_or_index():
    data = pt.dataset(np.array([[10, 1], [9, 2]]), [0, 1], names=["a", "b"], nominal=["a", -1])
    levels = [pair_with_types(column.levels) for column in data.schema.columns]
    assert levels == [pair_with_types([9, 10]), pair_with_types([1, 2])]
    assert encode_column([2, "x", None, 1.5], nominal=["a"])[0].levels == (1.5, 2, "x")


def test_dataset_drops_zero_weight_rows_before_inference():
    rows = [[1, "a"], ["invalid", "z"], [2, "b"], [None, None]]
    data = pt.dataset(rows, [0, 500, 1, None], weights=[1, 0, 2, 0])
    assert data == pt.dataset([[1, "a"], [2, "b"]], [0, 1], weights=[1, 2])
    assert not any(column.has_missing for column in data.schema.columns)


@pytest.mark.parametrize("y", [[1, None, NAN], np.ma.array([1, 2, 3], mask=[0, 1, 1])])
def test_dataset_warns_with_count_of_rows_without_target(y):
    with pytest.warns(pt.InputWarning, match="2 rows without a target"):
        data = pt.dataset(X, y)
    assert (len(data), pair_with_types(data.classes)) == (1, pair_with_types([1]))


def test_dataset_converts_times_to_utc_seconds():
    noon = datetime(2020, 1, 1, 12, tzinfo=UTC)
    equal_times = [noon, noon.astimezone(timezone(timedelta(hours=5))), noon.replace(tzinfo=None)]
    column, values = encode_column([*equal_times, date(2020, 1, 1), None])
    assert column.time
    assert_array_equal(values, [noon.timestamp()] * 3 + [noon.timestamp() - 43200, NAN])
    column, values = encode_column([timedelta(minutes=1.5), None])
    assert not column.time
    assert_array_equal(values, [90, NAN])


@given(st.integers(-(10**12), 10**12))
def test_dataset_ignores_datetime_unit(milliseconds):
    times = np.array([milliseconds], "M8[ms]")
    seconds = {encode_column(times.astype(f"M8[{unit}]"))[1][0] for unit in ("ms", "us", "ns")}
    assert len(seconds) == 1


@pytest.mark.parametrize(
    "values",
    [
        [LARGE_INTEGER, LARGE_INTEGER + 1],
        [0.5, LARGE_INTEGER, LARGE_INTEGER + 1],
        [None, -LARGE_INTEGER, -LARGE_INTEGER - 1],
        [-1, 2**63, 2**63 + 1],
        np.array([2**64 - 1, 2**64 - 2], np.uint64),
        np.array([1_700_000_000 * 10**9, 1_700_000_000 * 10**9 + 1], "M8[ns]"),
        [Decimal("0.1"), Decimal("0.10000000000000000001")],
    ],
)
def test_dataset_rejects_values_that_collide_in_float64(values):
    y = ["k"] * len(values)
    for table in ({"a": values}, [[value] for value in values], np.array([values], object).T):
        if not isinstance(values, np.ndarray) or not isinstance(table, np.ndarray):
            with pytest.raises(pt.InputError, match="equal in float64"):
                pt.dataset(table, y)


def test_dataset_accepts_large_integers_that_stay_distinct():
    assert encode_column([LARGE_INTEGER + 1, LARGE_INTEGER + 1, 2 * LARGE_INTEGER])[1].tolist() == [
        LARGE_INTEGER,
        LARGE_INTEGER,
        2 * LARGE_INTEGER,
    ]
    ids = np.array([LARGE_INTEGER + 1, LARGE_INTEGER])
    data = pt.dataset(ids[:, None], ids, nominal=[0], task="classification")
    assert data.classes == data.schema.columns[0].levels == (LARGE_INTEGER, LARGE_INTEGER + 1)
    assert encode_table(ids[:, None], data.schema).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("table", "y", "options", "message"),
    [
        (X, [0, 1, 31], {}, "task='classification' or task='regression'"),
        (X, [0, 1, 2], {"task": "rank"}, "got 'rank'"),
        (X, ["a", "b", "c"], {"task": "regression"}, "must hold numbers, but has 'a'"),
        (X, [0, 1, 2], {"task": "regression", "classes": [0]}, "Omit one"),
        (X, [0, 1, 2], {"classes": [0, 1]}, "has 2, but the classes are 0, 1"),
        (X, [0, 1, 1], {"classes": [0, 1, 1]}, "distinct"),
        (X, [0, "a", 1], {}, "mixes numbers"),
        (X, [0.5, np.inf, 1], {}, "infinite"),
        (X, [0.5, 1e160, 1], {}, "Scale it down"),
        (X, [LARGE_INTEGER, LARGE_INTEGER + 1, 0], {"task": "regression"}, "equal in float64"),
        (X, [None] * 3, {}, "No rows are left"),
        (X, [0, 1], {}, "y has 2 rows, but X has 3"),
        (X, np.eye(3), {}, r"got shape \(3, 3\)"),
        (X, None, {}, "must be a sequence"),
        (X, [0, 1, 1], {"weights": [1, -1, 1]}, "row 1 has weight -1"),
        (X, [0, 1, 1], {"weights": [1, NAN, 1]}, "weight nan"),
        (X, [0, 1, 1], {"weights": [1, np.inf, 1]}, "weight inf"),
        (X, [0, 1, 1], {"weights": [1e308] * 3}, "sum to more"),
        (X, [0, 1, 1], {"weights": [0, 0, 0]}, "No rows are left"),
        (X, [0, 1, 1], {"weights": [1]}, "but weights has 1"),
        (X, [0, 1, 1], {"names": ["a", "b"]}, "2 names"),
        (X, [0, 1, 1], {"names": ["age"], "nominal": ["agee"]}, "Did you mean 'age'"),
        ([[1, 2]], [0], {"names": ["a", "a"]}, "More than one column is named 'a'"),
        ({1: [1], "1": [2]}, [0], {}, "More than one column"),
        ([], [], {}, "no rows"),
        (np.empty((0, 2)), [], {}, "no rows"),
        (np.empty((1, 0)), [0], {}, "no columns"),
        ([1, 2], [0, 1], {}, "one row as"),
        (np.zeros(2), [0, 1], {}, "two dimensions"),
        ([[1, 2], [3]], [0, 1], {}, "Row 1 of X has 1 values"),
        ({"a": [1, 2], "b": [1]}, [0, 1], {}, "column 'b' has 1"),
        ([[1], ["?"]], [0, 1], {}, r"mixes numbers \(1\) and text \('\?'\)"),
        ([[1], [True]], [0, 1], {}, "mixes booleans and numbers"),
        ([[10**400]], [0], {}, "too large"),
        (np.array([[1j]]), [0], {}, "a complex"),
        ({"a": [[1, 2]]}, [0], {}, "scalar values"),
        (scipy.sparse.csr_array(np.eye(2)), [0, 1], {}, "toarray"),
        ("iris.csv", [0], {}, "pt.read"),
        (np.broadcast_to(0.0, (limits.MAX_ROWS + 1, 9)), [0], {}, "the limit is"),
        (np.zeros((2001, 1)), range(2001), {"task": "classification"}, "2,001 classes"),
    ],
)
def test_dataset_rejects_invalid_input(table, y, options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.dataset(table, y, **options)


TABLE = {"id": ["b", "a", "b"], "x": [1, None, 3], "y": ["no", "yes", "no"], "n": [1, 2, 3]}


def test_dataset_accepts_groups_as_column_or_values():
    grouped = pt.dataset(TABLE, "y", weights="n", weight_kind="frequency", groups="id")
    assert (grouped.schema.names, grouped.groups.tolist()) == (("x",), [1, 0, 1])
    options = {"weights": TABLE["n"], "weight_kind": "frequency", "groups": TABLE["id"]}
    assert pt.dataset({"x": TABLE["x"]}, TABLE["y"], **options) == grouped


def test_dataset_allows_missing_group_in_dropped_row():
    data = pt.dataset([[1], [2], [3]], [0, 1, 1], weights=[1, 0, 1], groups=[7.5, None, 2])
    assert data.groups.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": ["a", None, "b"]}, "groups is missing in row 1"),
        ({"groups": [1, 2]}, "lengths differ"),
        ({"groups": "idd"}, "Did you mean 'id'"),
        ({"groups": "y"}, "already the target"),
        ({"weight_kind": "counts"}, "weight_kind must be one of .*; got 'counts'"),
        ({"weights": [1, 0.5, 1], "weight_kind": "frequency"}, "got the weight 0.5"),
    ],
)
def test_dataset_rejects_invalid_groups_and_weight_kind(options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.dataset(TABLE, "y", **options)


@pytest.mark.parametrize(
    ("table", "y", "options"),
    [
        (X, None, {}),
        ("iris.csv", [0], {}),
        (np.array([[1j]]), [0], {}),
        (X, [0] * 3, {"weights": 1}),
    ],
)
def test_dataset_raises_type_error_for_unsupported_types(table, y, options):
    with pytest.raises(TypeError):
        pt.dataset(table, y, **options)


@pytest.mark.parametrize(
    ("options", "argument"),
    [
        ({"weights": [1, -1, 1]}, "weights"),
        ({"weights": ["a", "b", "c"]}, "weights"),
        ({"groups": [1, None, 2]}, "groups"),
        ({"classes": [0, 0]}, "classes"),
        ({"nominal": ["age"]}, "nominal"),
        ({"names": ["a", "b"]}, "names"),
        ({"task": "rank"}, "task"),
    ],
)
def test_dataset_error_identifies_argument(options, argument):
    with pytest.raises(pt.InputError) as caught:
        pt.dataset(X, [0, 1, 1], **options)
    assert caught.value.argument == argument
