"""Conversion of pandas, Polars and Arrow frames and series, through Narwhals."""

from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from ..errors import InputError
from .sequences import convert_array, convert_objects
from .vectors import (
    MISSING_CODE,
    CategoricalVector,
    DisplayName,
    Vector,
    drop_missing_labels,
    insert_missing_rows,
)

_Series: TypeAlias = "nw.Series[Any]"


def split_frame(frame: Any) -> tuple[list[Any], list[Any]] | None:
    """The column names and the columns of ``frame``, or ``None`` if it is not a frame."""
    # pandas and Arrow bypass Narwhals, which rejects duplicate column names.
    if nw.dependencies.is_pandas_like_dataframe(frame):
        dtypes = set(frame.dtypes)
        if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):  # avoids a Series per column
            return frame.columns.tolist(), list(frame.to_numpy().T)
        return frame.columns.tolist(), [column for _, column in frame.items()]
    if hasattr(type(frame), "column_names"):
        return frame.column_names, frame.columns
    wrapped = nw.from_native(frame, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    if not isinstance(wrapped, nw.DataFrame):
        return None
    if wrapped.columns and all(dtype == nw.Float64 for dtype in wrapped.schema.dtypes()):
        return wrapped.columns, list(wrapped.to_numpy().T)
    return wrapped.columns, list(wrapped.iter_columns())


def convert_series(native: Any, display_name: DisplayName) -> Vector:
    """Convert a frame library's series or array, or a frame with one column."""
    is_wrapped = isinstance(native, nw.Series)
    is_series = is_wrapped or hasattr(type(native), "dtype")
    frame = None if is_series else split_frame(native)
    if frame is not None:
        _, columns = frame
        if len(columns) != 1:
            problem = f" must be one column; got a frame of {len(columns)} columns."
            raise InputError((display_name, problem))
        if isinstance(columns[0], np.ndarray):
            return convert_array(columns[0], display_name)
        return convert_series(columns[0], display_name)
    if not is_wrapped and isinstance(getattr(native, "dtype", None), np.dtype):
        return convert_array(native.to_numpy(), display_name)
    series = nw.from_native(_wrap_array(native), allow_series=True, pass_through=True)
    if not isinstance(series, nw.Series):
        return convert_array(np.asarray(native), display_name)
    return _convert_nullable_series(series, display_name)


def _wrap_array(native: Any) -> Any:
    """Wrap a pandas or Arrow array in its library's series type, which Narwhals requires."""
    pandas = nw.dependencies.get_pandas()
    if pandas and isinstance(native, pandas.Index | pandas.api.extensions.ExtensionArray):
        return pandas.Series(native)
    pyarrow = nw.dependencies.get_pyarrow()
    if pyarrow and isinstance(native, pyarrow.Array):
        return pyarrow.chunked_array([native])
    return native


def _convert_nullable_series(series: _Series, display_name: DisplayName) -> Vector:
    dtype = series.dtype
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        return drop_missing_labels(_factorize_series(series))
    if dtype.is_float():
        return convert_array(series.cast(nw.Float64).to_numpy(), display_name)
    if not series.null_count():
        return _convert_non_null_series(series, display_name)
    # With nulls, to_numpy() would round integers to floats.
    missing = series.is_null()
    non_null = _convert_non_null_series(series.filter(~missing), display_name)
    return insert_missing_rows(non_null, missing.to_numpy())


def _convert_non_null_series(series: _Series, display_name: DisplayName) -> Vector:
    dtype = series.dtype
    if isinstance(dtype, nw.Datetime):
        if dtype.time_zone:
            series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return convert_array(series.to_numpy(), display_name)
    has_numpy_dtype = dtype in (nw.Date, nw.Duration, nw.Boolean) or (
        dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)
    )
    if has_numpy_dtype:
        return convert_array(series.to_numpy(), display_name)
    return convert_objects(series.to_list(), display_name)


def _factorize_series(series: _Series) -> CategoricalVector:
    """Dictionary-encode strings or categories in their native library; Narwhals has no API."""
    native = series.to_native()
    if series.implementation.is_polars():
        is_enum = series.dtype == nw.Enum  # a Polars Categorical declares no order
        labels = native.dtype.categories if is_enum else native.drop_nulls().unique().cast(str)
        enum_dtype = nw.get_native_namespace(series).Enum(labels)
        codes = native.cast(enum_dtype).to_physical().cast(int).fill_null(MISSING_CODE)
        return CategoricalVector(codes.to_numpy(), labels.to_list(), is_declared=is_enum)
    is_declared = series.dtype != nw.String
    if series.implementation.is_pyarrow():
        array = native.dictionary_encode().combine_chunks()
        codes = array.indices.cast("int64").fill_null(MISSING_CODE)
        return CategoricalVector(codes.to_numpy(), array.dictionary.to_pylist(), is_declared)
    if hasattr(native, "cat"):
        codes = native.cat.codes.to_numpy(np.int64)
        return CategoricalVector(codes, native.cat.categories.tolist(), is_declared=True)
    codes, labels = native.factorize()
    return CategoricalVector(codes.astype(np.int64, copy=False), labels.tolist(), is_declared)
