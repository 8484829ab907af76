"""pandas, Polars and Arrow input gives the same results as a dict of lists."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import puretree as pt
from puretree.preprocessing import encode_table

Y = ["a", "b", "a"]
LARGE_INTEGER = 2**53
COLUMNS = {
    "integer": [3, None, 1],
    "float": [0.5, None, -np.inf],
    "text": ["b", None, "a"],
    "boolean": [True, None, False],
    "date": [date(2020, 1, 2), None, date(1969, 1, 1)],
    "datetime": [datetime(2020, 1, 2, 3, 4, 5, 678000), None, datetime(1950, 1, 1)],
    "aware_datetime": [datetime(2020, 1, 2, tzinfo=UTC), None, datetime(2020, 7, 2, tzinfo=UTC)],
    "time": [time(1, 30), None, time(0)],
    "duration": [timedelta(days=1), None, timedelta(milliseconds=-1)],
    "decimal": [Decimal("1.10"), None, Decimal("2.25")],
    "null": [None, None, None],
}
FRAME_CONSTRUCTORS = {
    "pandas": pd.DataFrame,
    "pandas objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "pandas nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "polars lazy": pl.LazyFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
    "arrow chunks": lambda columns: pa.concat_tables(
        [pa.table(columns).slice(0, 1), pa.table(columns).slice(1)]
    ),
}
parametrize_frames = pytest.mark.parametrize(
    "make_frame", FRAME_CONSTRUCTORS.values(), ids=FRAME_CONSTRUCTORS
)


@parametrize_frames
@pytest.mark.parametrize("rows", [[0, 1, 2], [0, 2], [0]])
def test_dataset_converts_every_dtype_like_list(make_frame, rows):
    columns = {name: [values[row] for row in rows] for name, values in COLUMNS.items()}
    expected = pt.dataset(columns, Y[: len(rows)])
    assert pt.dataset(make_frame(columns | {"y": Y[: len(rows)]}), "y") == expected
    reordered = make_frame({"extra": [[0]] * len(rows)} | dict(reversed(columns.items())))
    assert_array_equal(encode_table(reordered, expected.schema), expected.values)


@parametrize_frames
def test_encode_table_accepts_nulls_for_every_column_type(make_frame):
    schema = pt.dataset(COLUMNS, Y).schema
    assert np.isnan(encode_table(make_frame({name: [None] for name in COLUMNS}), schema)).all()


def test_dataset_ignores_datetime_unit_and_time_zone():
    times = pd.Series(COLUMNS["aware_datetime"])
    forms = [
        times.dt.tz_convert("Asia/Tokyo").dt.as_unit("s"),
        times.dt.as_unit("ns"),
        pd.DatetimeIndex(times),
        pl.Series(COLUMNS["aware_datetime"])
        .dt.convert_time_zone("America/Lima")
        .dt.cast_time_unit("ms"),
        pa.array(COLUMNS["aware_datetime"], pa.timestamp("s", "+05:30")),
    ]
    for form in forms:
        assert pt.dataset({"t": form}, Y) == pt.dataset({"t": COLUMNS["aware_datetime"]}, Y)


@pytest.mark.parametrize(
    "series",
    [
        pd.Categorical(["hi", None, "lo"], ["lo", "mid", "hi"]),
        pd.Series(pd.Categorical(["hi", None, "lo"], ["lo", "mid", "hi"], ordered=True)),
        pl.Series(["hi", None, "lo"], dtype=pl.Enum(["lo", "mid", "hi"])),
        pa.DictionaryArray.from_arrays([2, None, 0], ["lo", "mid", "hi"]),
        pd.Series(
            pd.arrays.ArrowExtensionArray(
                pa.DictionaryArray.from_arrays([2, None, 0], ["lo", "mid", "hi"])
            )
        ),
    ],
)
def test_dataset_preserves_order_of_declared_levels_and_classes(series):
    data = pt.dataset({"a": series}, Y)
    assert data.schema.columns[0].levels == ("lo", "mid", "hi")
    assert_array_equal(data.column("a"), [2, np.nan, 0])
    with pytest.warns(pt.InputWarning, match="1 row without"):
        assert pt.dataset([[1], [2], [3]], series).classes == ("lo", "mid", "hi")


def test_dataset_converts_unordered_numeric_and_interval_categoricals():
    columns = {
        "unordered": pl.Series(["z", "y", "z"], dtype=pl.Categorical),
        "numbers": pd.Categorical([100, 5, 100]),
        "bins": pd.cut([1, 5, 9], [0, 5, 10]),
    }
    levels = [column.levels for column in pt.dataset(columns, Y).schema.columns]
    assert levels == [("y", "z"), (5, 100), ("(0, 5]", "(5, 10]")]
    assert pt.dataset(columns, "numbers").classes == (5, 100)


@pytest.mark.parametrize(
    "series",
    [
        pd.Series([LARGE_INTEGER, None, LARGE_INTEGER + 1], dtype="Int64"),
        pl.Series([LARGE_INTEGER, None, LARGE_INTEGER + 1]),
        pl.Series([LARGE_INTEGER, None, LARGE_INTEGER + 1], dtype=pl.Int128),
        pa.array([LARGE_INTEGER, None, LARGE_INTEGER + 1]),
    ],
)
def test_dataset_keeps_nullable_integers_exact(series):
    with pytest.raises(pt.InputError, match=f"{LARGE_INTEGER} and {LARGE_INTEGER + 1}"):
        pt.dataset({"a": series}, Y)
    assert pt.dataset({"a": series}, Y, nominal="a").schema.columns[0].levels == (
        LARGE_INTEGER,
        LARGE_INTEGER + 1,
    )


@pytest.mark.parametrize("dtype", [None, object])
def test_dataset_rejects_nanoseconds_that_collide_in_float64(dtype):
    times = pd.Series(
        pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta([0, 1, 2]), dtype=dtype
    )
    with pytest.raises(pt.InputError, match="Round the times"):
        pt.dataset({"t": times}, Y)


@pytest.mark.parametrize(
    "y",
    [
        pd.Series(Y, name="k"),
        pd.DataFrame({"k": Y}),
        pl.Series("k", Y),
        pl.DataFrame({"k": Y}),
        pa.table({"k": Y}),
    ],
)
def test_dataset_accepts_series_or_single_column_frame_as_target(y):
    data = pt.dataset([[1], [2], [3]], y)
    assert (data.schema.target, data.targets.tolist()) == ("k", [0, 1, 0])


def test_dataset_converts_column_names_to_strings():
    frame = pd.DataFrame([[1, 2, 0], [3, 4, 1]], columns=[2019, ("a", "b"), 0])
    data = pt.dataset(frame, 0, nominal=[2019])
    assert data.schema.columns == (pt.Column("2019", (1, 3)), pt.Column("('a', 'b')"))
    assert_array_equal(encode_table(frame.iloc[:, ::-1], data.schema), data.values)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame([[1, 2]], columns=["a", "a"]), pa.table([[1], [2]], names=["a", "a"])]
)
def test_dataset_rejects_duplicate_names_unless_renamed(frame):
    with pytest.raises(pt.InputError, match="named 'a'"):
        pt.dataset(frame, [0])
    with pytest.raises(pt.InputError, match="named 'a'"):
        encode_table(frame, pt.dataset({"a": [1]}, [0]).schema)
    assert pt.dataset(frame, [0], names=["a", "b"]).values.tolist() == [[1, 2]]


def test_dataset_rejects_indexes_in_different_orders():
    frame = pd.DataFrame({"a": [1, 2, 3], "y": Y}, index=[7, 5, 6])
    expected = pt.dataset({"a": [1, 2, 3]}, Y)
    assert pt.dataset(frame[["a"]], frame["y"]) == expected
    assert pt.dataset(frame[["a"]], pd.Series(Y)) == expected
    with pytest.raises(pt.InputError, match="same index in different orders"):
        pt.dataset(frame[["a"]], frame["y"].sort_index())


def test_dataset_accepts_sparse_pandas_column():
    frame = pd.DataFrame({"a": pd.arrays.SparseArray([0, 2, 0])})
    assert pt.dataset(frame, Y).column("a").tolist() == [0, 2, 0]


@pytest.mark.parametrize(
    ("table", "y", "message"),
    [
        (pd.DataFrame({"a": pd.period_range("2020", periods=3, freq="M")}), Y, "a Period"),
        (pl.DataFrame({"a": [[1, 2]] * 3}), Y, "scalar values"),
        (pa.table({"a": [{"b": 1}] * 3}), Y, "scalar values"),
        (pd.Series([1, 2, 3]), Y, "two dimensions"),
        (pd.DataFrame({"a": Y}), pd.DataFrame({"a": Y, "b": Y}), "one column"),
        (pd.DataFrame({"a": Y}), "b", "y='b' matches no column"),
        (pl.DataFrame({"a": [], "y": []}), "y", "no rows"),
    ],
)
def test_dataset_rejects_invalid_frames(table, y, message):
    with pytest.raises(pt.InputError, match=message):
        pt.dataset(table, y)


NUMERIC_FRAME = pd.DataFrame({"p": [1, 2, 3], "q": [30.5, 20.5, 10.5]})
DATES = pd.Series(pd.to_datetime(["2020-01-01", "2020-06-01", "2021-01-01"]))


@pytest.mark.parametrize(
    "list_rows",
    [
        lambda frame: list(frame.itertuples()),
        lambda frame: [row for _, row in frame.iterrows()],
        lambda frame: list(frame.to_records()),
    ],
)
def test_predict_matches_named_rows_by_name(list_rows):
    tree = pt.grow(pt.dataset(NUMERIC_FRAME, Y))
    rows = list_rows(NUMERIC_FRAME[["q", "p"]])
    assert pt.predict(tree, rows).tolist() == Y
    assert pt.decision_path(tree, rows[1])[-1].value == (0, 1)


def test_predict_rejects_indexes_in_different_orders():
    with pytest.raises(pt.InputError, match="same index in different orders"):
        pt.predict(
            pt.grow(pt.dataset(NUMERIC_FRAME, Y)),
            {"p": NUMERIC_FRAME.p[::-1], "q": NUMERIC_FRAME.q},
        )


@pytest.mark.parametrize("times", [DATES, DATES - DATES[0]])
def test_encode_table_matches_time_levels_in_any_representation(times):
    schema = pt.dataset({"x": times.astype("category")}, Y).schema
    for form in (times, times.astype(object), times.dt.as_unit("s"), pl.Series(times)):
        assert encode_table({"x": form}, schema).ravel().tolist() == [0, 1, 2]


def test_predict_accepts_epoch_seconds_but_not_milliseconds():
    data = pt.dataset({"x": DATES}, Y)
    tree = pt.grow(data)
    with pytest.raises(pt.InputError, match="too large for seconds"):
        pt.predict(tree, pd.DataFrame({"x": DATES.dt.as_unit("ms").astype("int64")}))
    assert pt.predict(tree, data.values).tolist() == Y


def test_dataset_converts_distant_date_beside_nanoseconds_without_overflow():
    column = [datetime(9999, 1, 1), pd.Timestamp(1, unit="ns"), date(1, 1, 1)]
    assert pt.dataset({"x": column}, Y).column("x").tolist() == [253370764800, 1e-9, -62135596800]


def test_predict_warns_when_no_level_is_known():
    tree = pt.grow(pt.dataset({"x": ["p", "q", "r"]}, Y))
    with pytest.warns(pt.InputWarning, match="0, 1, 2 and none of the tree's levels"):
        pt.predict(tree, {"x": [0, 1, 2]})


@pytest.mark.filterwarnings("error")
def test_dataset_warns_about_numbers_stored_as_text():
    frame = pd.DataFrame({"x": ["?", *map(str, range(11))]})
    with pytest.warns(pt.InputWarning, match="holds numbers as text"):
        pt.dataset(frame, Y * 4)
    assert pt.dataset(frame, Y * 4, nominal=["x"]).schema.columns[0].nominal
