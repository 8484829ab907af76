"""``read_rows``: CSV files encoded by a tree's schema."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import puretree as pt
from puretree.io.readers import NO_CLASS, read_rows

NAN = np.nan
SCHEMA = pt.Schema((pt.Column("code", ("007", "7", "Abc", "?")), pt.Column("size")), (0, 1), "y")
pytestmark = pytest.mark.filterwarnings("error")


def test_read_rows_uses_schema_types_and_keeps_every_row(write_file):
    path = write_file(
        "SIZE,other,code,y\n1,x,7,1.0\n2,x,007,\n,,,\n3,x,abc,5\n4,x,?,0\n5,x,new,NA\n"
    )
    with pytest.warns(pt.InputWarning, match="new to the tree|no values"):
        values, targets = read_rows(path, SCHEMA)
    assert_array_equal(values, [[1, 1], [0, 2], [NAN, NAN], [2, 3], [3, 4], [NAN, 5]])
    assert targets.tolist() == [1, NO_CLASS, NO_CLASS, 2, 0, NO_CLASS]
    assert read_rows(write_file("code,size\n7,1\n"), SCHEMA)[1] is None
    assert read_rows(write_file("7,1,0\n"), SCHEMA, header=False)[1].tolist() == [0]
    assert read_rows(write_file("code,size\n"), SCHEMA)[0].shape == (0, 2)


def test_read_rows_normalizes_levels_and_skips_trailing_empty_rows(write_file):
    with pytest.warns(pt.InputWarning, match=r"empty rows at the end \(2\)"):
        values, _ = read_rows(write_file("code,size\nABC.,1\n\uff21bc,\n,\n , \n\n"), SCHEMA)
    assert_array_equal(values, [[2, 1], [2, NAN]])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("7,1\n7,2\n", {}, "no column 'code', 'size'.*header=False"),
        ("code,size,size\n7,1,2\n", {}, "named 'size'"),
        ("code,size\n7,big\n", {}, "'big' on line 2, where a number"),
        ("7,1,0,0\n", {"header": False}, "4 columns, but the tree needs 2"),
    ],
)
def test_read_rows_rejects_file_that_does_not_fit_schema(write_file, content, options, message):
    with pytest.raises(pt.InputError, match=message):
        read_rows(write_file(content), SCHEMA, **options)
