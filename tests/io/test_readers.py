"""What ``pt.read`` and ``read_rows`` do for every format: paths, column roles and errors."""

import pickle
import warnings
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import puretree as pt
from puretree.errors import Argument
from puretree.io.readers import read_rows

pytestmark = pytest.mark.filterwarnings("error")
SCHEMA = pt.Schema((pt.Column("code", ("007", "7", "Abc", "?")), pt.Column("size")), (0, 1), "y")


TABLE = {"id": ["b", "a", "b"], "x": [1, None, 3], "y": ["no", "yes", "no"], "n": [1, 2, 3]}
GROUPED = pt.dataset(TABLE, "y", weights="n", weight_kind="frequency", groups="id")


def test_read_rejects_paths_that_are_not_tables(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv: There is no such file") as caught:
        pt.read(tmp_path / "absent.csv")
    assert isinstance(caught.value, ValueError)
    with pytest.raises(pt.InputError, match="cannot be read"):
        pt.read(tmp_path)
    with pytest.raises(pt.InputError, match="save it as CSV"):
        pt.read(tmp_path / "book.xlsx")
    with pytest.raises(TypeError, match="path must"):
        pt.read([[1]])


def test_missing_file_error_survives_pickling(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        pt.read(tmp_path / "absent.csv")
    restored = pickle.loads(pickle.dumps(caught.value))
    assert type(restored) is type(caught.value)
    assert str(restored) == restored.format_message() == str(caught.value)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("1.5,2,k\n2.5,1,j\n", {}, [Argument("header", False), Argument("header_line", 1)]),
        ("a,y\nRed,k\nred,j\n", {}, [Argument("nominal", ["a"])]),
        ("a,y\n1,100\n", {}, [Argument("task", "classification"), Argument("task", "regression")]),
        ("a,y\n1,k\n", {"drop": ["b"]}, [Argument("drop", "b")]),
        ("a,y\n1,k\n", {"target": "b"}, [Argument("target", "b")]),
        ("a~y\n1~k\n", {}, [Argument("separator", ...)]),
        (b"a,y\n\xe9,k\n", {}, [Argument("encoding", "cp1252")]),
        (
            "a,y\n1/2/2020,k\n",
            {},
            [Argument("date_format", "%d/%m/%Y"), Argument("nominal", ["a"])],
        ),
    ],
)
def test_read_error_keeps_arguments_when_prefixed_with_path(write_file, content, options, expected):
    path = write_file(content)
    with pytest.raises(pt.InputError) as caught:
        pt.read(path, **options)
    parts = (*caught.value.problem, *caught.value.remedy)
    assert parts[0] == f"{path}: "
    assert [part for part in parts if isinstance(part, Argument)] == expected


def test_read_attributes_warning_to_caller(write_file):
    with pytest.warns(pt.InputWarning) as caught:
        pt.read(write_file("a,y\nNA,k\nDE,j\n"))
    (warning,) = caught
    assert warning.filename == __file__
    assert Argument("missing_values", ["NA"]) in warning.message.remedy


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y,id,n\n1,no,b,1\n?,yes,a,2\n3,no,b,3\n", {"groups": "id", "weights": "n"}),
        ("id,x,y,n\n7,1,no,1\n07,?,yes,2\n7,3,no,3\n", {"groups": 0, "weights": -1, "drop": "id"}),
        ("x,y\n1,no\n?,yes\n3,no\n", {"groups": TABLE["id"], "weights": TABLE["n"]}),
        (
            "@relation r\n@attribute x real\n@attribute y {no,yes}\n@attribute id string\n"
            "@data\n1,no,b\n?,yes,a,{2}\n3,no,b,{3}\n",
            {"groups": "id"},
        ),
    ],
)
def test_read_accepts_groups_and_weights(tmp_path, text, options):
    (tmp_path / "data").write_text(text)
    assert pt.read(tmp_path / "data", weight_kind="frequency", **options) == GROUPED


def test_read_rejects_weights_for_file_with_row_weights(tmp_path):
    text = "@attribute x real\n@attribute y {no,yes}\n@data\n1,no,{2}\n"
    (tmp_path / "data.arff").write_text(text)
    with pytest.raises(pt.InputError, match="the file has row weights"):
        pt.read(tmp_path / "data.arff", weights=[1])


DELIMITERS = [*',,,,;\t\n\n\n\r""']
CELL_FRAGMENTS = [
    *" .-e#?$%\0\xa0\u0663\xb2",
    *["1", "0", "2.5", "1,234", "9" * 20, "1e999", "inf", "nan", "NA", "true", "code", "size", "y"],
    *["2020-01-02", "0001-01-01", "T00:00:00.000000001", "+01", "1/2/2020"],
]
MALFORMED_TEXTS = st.lists(st.sampled_from(DELIMITERS + CELL_FRAGMENTS), max_size=40).map("".join)
CELLS = st.lists(st.sampled_from(CELL_FRAGMENTS), max_size=2).map("".join)
TABLES = st.lists(st.tuples(CELLS, CELLS, CELLS).map(",".join), max_size=5).map(
    lambda rows: "\n".join(["code,size,y", *rows])
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "decimal": st.sampled_from(".,"),
        "date_format": st.sampled_from(["%d/%m/%Y", "%", "%d%d"]),
    },
)


@given(st.binary() | MALFORMED_TEXTS | TABLES, OPTIONS)
def test_read_succeeds_or_names_path_in_error(write_file, content, options):
    path = write_file(content)
    for read in (pt.read, partial(read_rows, schema=SCHEMA)):
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                read(path, **options)
        except ValueError as error:
            message = str(error)
        else:
            continue
        assert message.startswith(str(path))
        assert message.endswith((".", "?")), "the message is from another library"
