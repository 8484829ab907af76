"""The ``Dataset`` value: its constructor, its methods and its pickles."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

import puretree as pt
from puretree.preprocessing import conform_dataset

COLUMNS = pt.Column("age"), pt.Column("town", ("Ely", "Rye"))
SCHEMA = pt.Schema(COLUMNS, ("no", "yes"))
REGRESSION_SCHEMA = pt.Schema(COLUMNS)
TABLE = {"id": ["b", "a", "b"], "x": [1, None, 3], "y": ["no", "yes", "no"], "n": [1, 2, 3]}
GROUPED = pt.dataset(TABLE, "y", weights="n", weight_kind="frequency", groups="id")


def make_fields(**changes):
    return {
        "schema": SCHEMA,
        "values": np.array([[1.0, 0], [np.inf, np.nan], [3, 1]]),
        "targets": np.array([0, 1, 1]),
        "weights": np.ones(3),
    } | changes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"targets": np.array([-1, 0, 0])}, "from 0 to 1; row 0 has -1"),
        ({"targets": np.array([1, 2, 2])}, "from 0 to 1; row 1 has 2"),
        ({"targets": np.array([0.0, 1, 1])}, "targets must have dtype int64; got float64"),
        ({"targets": [0, 1, 1]}, "targets must be a NumPy ndarray; got a list"),
        ({"targets": np.array([0, 1])}, r"targets has shape \(2,\), but values has 3 rows"),
        ({"targets": np.zeros((3, 1), int)}, "targets has shape"),
        (
            {"schema": REGRESSION_SCHEMA, "targets": np.array([0, np.nan, 1])},
            "finite.*row 1 has nan",
        ),
        ({"schema": REGRESSION_SCHEMA, "targets": np.array([0, 1, -1e151])}, "at most 1e.150"),
        ({"values": np.zeros((3, 1))}, "schema has 2 columns"),
        ({"values": np.zeros(3)}, "values has shape"),
        ({"values": np.zeros((3, 2), object)}, "dtype float64; got object"),
        ({"values": np.ma.zeros((3, 2))}, "got a MaskedArray"),
        *(
            ({"values": np.full((3, 2), code)}, f"2 levels of 'town'.*has {code}")
            for code in (2.0, -1.0, 0.5, np.inf)
        ),
        *(
            ({"weights": np.array([1, weight, 1])}, f"positive and finite; row 1 has {weight}")
            for weight in (0.0, -1.0, np.nan, np.inf)
        ),
        ({"weights": np.full(3, 1e308)}, "sum to more than"),
        ({"weights": np.ones(4)}, "weights has shape"),
        ({"weights": None}, "weights must be a NumPy ndarray"),
        ({"groups": np.array(["a", "b", "c"])}, "groups must have dtype int64"),
        ({"groups": np.arange(2)}, "groups has shape"),
        ({"weight_kind": "count"}, "weight_kind must be one of .*; got 'count'"),
        ({"schema": None}, "not a Schema"),
        ({"schema": pt.Schema(list(COLUMNS), ("no", "yes"))}, "tuple of one or more Columns"),
        ({"schema": pt.Schema(("age", "town"), ("no", "yes"))}, "tuple of one or more Columns"),
        ({"schema": pt.Schema(COLUMNS[:1] * 2, ("no", "yes"))}, "same name"),
        ({"schema": pt.Schema((COLUMNS[0], pt.Column("t", ("a", "a"))))}, "levels of 't'"),
        ({"schema": pt.Schema(COLUMNS, ())}, "classes must be"),
        ({"schema": pt.Schema(COLUMNS, ("no", "no"))}, "classes must be"),
        ({"schema": pt.Schema(COLUMNS, tuple(range(2001)))}, "1 to 2,000"),
    ],
)
def test_constructor_rejects_invalid_fields(changes, message):
    with pytest.raises(pt.InputError, match=message):
        pt.Dataset(**make_fields(**changes))


def test_constructor_widens_narrow_dtypes():
    fields = make_fields()
    narrow_fields = make_fields(
        values=fields["values"].astype("f4"), targets=np.array([0, 1, 1], "u1")
    )
    data = pt.Dataset(**narrow_fields | {"weights": np.ones(3, int)})
    assert (data.values.dtype, data.targets.dtype, data.weights.dtype) == ("f8", "i8", "f8")
    assert pt.grow(data) == pt.grow(pt.Dataset(**fields))


@pytest.mark.parametrize("kind", ["owner", "view", "read-only view", "buffer"])
def test_constructor_copies_arrays_that_can_be_written(kind):
    base = np.array([0, 1, 1])
    targets = {"owner": base, "buffer": np.frombuffer(base.data, base.dtype)}.get(kind, base[:])
    targets.setflags(write=kind in ("owner", "view"))
    data = pt.Dataset(**make_fields(targets=targets))
    base[0] = 99
    assert data.targets.tolist() == [0, 1, 1]
    assert not data.targets.flags.writeable


def test_evolve_reuses_read_only_arrays():
    data = pt.Dataset(**make_fields())
    assert evolve(data, weights=np.full(3, 2.0)).values is data.values


@pytest.mark.parametrize(
    ("rows", "message"), [(0, "1-D array"), ([[0, 1]], "1-D array"), ([0] * 20, "sum to more")]
)
def test_take_rejects_invalid_rows(rows, message):
    with pytest.raises(pt.InputError, match=message):
        pt.Dataset(**make_fields(weights=np.full(3, 1e304))).take(rows)


def test_pickle_loads_datasets_from_release_0_1_0():
    content = (Path(__file__).parent / "fixtures" / "datasets-0.1.0.pickle").read_bytes()
    table = {"age": [31, 58, None, 44], "town": ["Rye", "Ely", "Rye", None]}
    weighted = pt.dataset(table, ["no", "yes", "no", "yes"], weights=[1, 2, 0.5, 3])
    numeric = pt.dataset([[1], [2], [3]], [0.5, 1.5, 4.0])
    loaded = pickle.loads(content)
    assert loaded == [weighted, numeric, weighted.take([0, 2])]
    assert pt.cart(loaded[0], alpha="cv") == pt.cart(weighted, alpha="cv")


def test_derived_datasets_keep_groups_and_weight_kind():
    other_schema = evolve(GROUPED.schema, classes=("yes", "no"))
    derived = [
        GROUPED.take([1, 2]),
        GROUPED.take(slice(1)),
        *GROUPED.divide(pt.Threshold("x", 2)),
        conform_dataset(GROUPED, other_schema),
        pickle.loads(pickle.dumps(GROUPED)),
    ]
    expected = [[0, 1], [1], [1, 0], [0, 1], [1, 0, 1], [1, 0, 1]]
    assert [data.groups.tolist() for data in derived] == expected
    assert {(data.weight_kind, data.groups.flags.writeable) for data in derived} == {
        ("frequency", False)
    }


def test_equality_compares_groups_and_weight_kind():
    assert evolve(GROUPED, groups=None) != GROUPED != evolve(GROUPED, weight_kind=None)


@pytest.mark.parametrize(
    ("values", "missing", "expected_weights"),
    [
        ([1, None, 3], None, [[1, 0.5], [1.5, 3]]),
        ([1, None, 3], 1, [[1], [2, 3]]),
        ([1, None, 1], None, [[1, 2, 3], []]),
        ([None, None, np.nan], None, [[0.5, 1, 1.5], [0.5, 1, 1.5]]),
    ],
)
def test_divide_distributes_weight_of_missing_values(values, missing, expected_weights):
    data = pt.dataset({"x": values}, [0, 1, 0], weights=[1, 2, 3])
    children = data.divide(pt.Threshold("x", 2, missing))
    assert [child.weights.tolist() for child in children] == expected_weights
