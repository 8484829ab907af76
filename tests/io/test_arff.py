"""``pt.read`` on ARFF files."""

import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import puretree as pt
from puretree.io.arff import ArffFile
from puretree.io.readers import read_rows

NAN = np.nan
HEADER = r"""% it's a comment
@RELATION Joe's shop
@attribute 'unit price' REAL [0,10] % another
@Attribute	size	{ small, 'very, very big', "it's", '?', 'a\'b' }
@attribute sold{yes,no}

@DATA
"""


@pytest.fixture(scope="module")
def write_arff(write_file):
    return partial(write_file, name="table.arff")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_read_arff_parses_quotes_comments_tabs_sparse_rows_and_weights(write_arff, line_end):
    rows = r"""1.5,small,no
        2, 'very, very big' , yes % 1,2

        % nothing,at,all
        ?	"it's"	no
        3,'?',yes
        5,,no
        4,?,'no', {2.5}
        {1 'a\'b', 2 no}
        {0 7}, {3}
        {}
    """
    path = write_arff((HEADER + rows).replace("\n", line_end), name="table.txt")
    data = pt.read(path)
    levels = ("small", "very, very big", "it's", "?", "a'b")
    assert data.schema == pt.Schema(
        (pt.Column("unit price"), pt.Column("size", levels)), ("yes", "no")
    )
    assert_array_equal(
        data.values.T, [[1.5, 2, NAN, 3, 5, 4, 0, 7, 0], [0, 1, 2, 3, NAN, NAN, 4, 0, 0]]
    )
    assert data.targets.tolist() == [1, 0, 1, 0, 1, 1, 1, 0, 0]
    assert data.weights.tolist() == [1, 1, 1, 1, 1, 2.5, 1, 3, 1]
    assert_array_equal(read_rows(path, data.schema)[0], data.values)


def test_read_arff_parses_strings_and_dates(write_arff):
    header = "@attribute s string\n@attribute d date\n@attribute e date \"dd/MM/yyyy 'at' HH\"\n"
    rows = "'z z',1970-01-01T00:01:00,'02/01/1970 at 01',1\na,?,?,2\n"
    data = pt.read(write_arff(f"{header}@attribute y integer\n@data\n{rows}"))
    assert [(column.levels, column.time) for column in data.schema.columns] == [
        (("a", "z z"), False),
        (None, True),
        (None, True),
    ]
    assert_array_equal(data.values, [[1, 60, 90000], [0, NAN, NAN]])


def test_read_arff_takes_default_task_from_declaration(write_arff):
    path = write_arff("@attribute a {1,2}\n@attribute y numeric\n@data\n1,0\n2,1\n")
    assert pt.read(path).classes is None
    assert repr(pt.read(path, task="classification").classes) == "(0, 1)"
    assert pt.read(path, target="a").classes == ("1", "2")
    assert pt.read(path, target="a", task="regression").targets.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@attribute bag relational\n", "'bag' the type 'relational', which is not supported"),
        ("@attribute a {x, x}\n", "once each"),
        ("@attribute a {x\n", "between"),
        ("@attribute a real\n", "no '@data'"),
        ("@attribute a real\n@attribute a real\n@data\n", "named 'a'"),
        ("a,b\n1,2\n", "Line 1 must be"),
        (HEADER, "no rows"),
        (HEADER + "1,small\n", "Line 8 has 2 values, but 3"),
        (HEADER + "1,'small\n", "Line 8 has a quote"),
        (HEADER + "1,huge,no\n", "'huge' on line 8, but declares"),
        (HEADER + "one,small,no\n", "'one' on line 8, but is declared numeric"),
        (HEADER + "{3 1}\n", "not a sparse row"),
        (HEADER + "{0 1, 0 2}\n", "not a sparse row"),
        (HEADER + "1,small,no,{-1}\n", "weight -1"),
        (HEADER + f"{2**53},small,no\n{2**53 + 1},small,no\n", "equal in float64"),
    ],
)
def test_read_arff_rejects_invalid_files(write_arff, text, message):
    with pytest.raises(pt.InputError, match=message):
        pt.read(write_arff(text))


@pytest.mark.parametrize(
    "last_row",
    [
        "1, 'very, very big' ,no",
        "?,?,no",
        "1,'?',no",
        ",small,no",
        "1,small,no,{2}",
        "{0 1}",
        "1,small,no % note",
        "1,huge,no",
        "one,small,no",
        "1_0,small,no",
        "1 small no",
        "1,small",
        "\n1,small,maybe",
        "1,'small',?",
        ",,",
        "1e999,small,no",
    ],
)
@pytest.mark.parametrize("make_value", [lambda n: n, lambda n: n / 8, lambda n: n / 8 or "?"])
@pytest.mark.filterwarnings("error")
def test_read_arff_fast_parser_changes_no_result_or_message(
    write_arff, monkeypatch, make_value, last_row
):
    path = write_arff(
        HEADER
        + "\n"
        + "".join(f"{make_value(index)},small,yes\n" for index in range(600))
        + last_row
    )

    def read_or_get_message():
        try:
            return pt.read(path)
        except (ValueError, UserWarning) as error:
            return str(error)

    fast_result = read_or_get_message()
    monkeypatch.setattr(ArffFile, "_parse_fast", lambda *_: None)
    assert fast_result == read_or_get_message()


def test_read_arff_warns_that_missing_values_is_ignored(write_arff):
    with pytest.warns(pt.InputWarning, match="does not apply to ARFF"):
        pt.read(write_arff(HEADER + "-9,small,yes"), missing_values=["-9"])


def test_read_arff_reproduces_published_counts(shared):
    sources = (shared / "data" / "SOURCES.md").read_text()
    entries = re.findall(
        r"\| (\S+\.arff) \|.*?\|.*?\| (\d+) \| (\d+) \| (\d+) \| (\w+) \| (\d+)", sources
    )
    assert len(entries) == len(list((shared / "data").glob("*.arff"))) > 0
    for name, *expected in entries:
        data = pt.read(shared / "data" / name)
        nominal_count = sum(column.nominal for column in data.schema.columns)
        class_count = len(data.classes) if data.classes else "regression"
        actual = (
            len(data),
            nominal_count,
            data.values.shape[1] - nominal_count,
            class_count,
            np.isnan(data.values).sum(),
        )
        assert list(map(str, actual)) == expected, name


FRAGMENTS = [
    *",,,\n\n \t'\"\\{}%?012\xb2",
    *["1.5", "1e999", "nan", "small", "yes", "no", "@data\n", "\n@attribute a ", "\n@attribute b "],
    *["real", "date", "string", "yyyy", "{}", "{x}"],
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    st.sampled_from(["", HEADER.removesuffix("@DATA\n"), HEADER, HEADER + "1,small,"]),
    st.lists(st.sampled_from(FRAGMENTS), max_size=30),
)
def test_read_arff_succeeds_or_names_path_in_error(write_arff, prefix, fragments):
    path = write_arff(prefix + "".join(fragments))
    try:
        data = pt.read(path)
    except ValueError as error:
        message = str(error)
    else:
        assert len(read_rows(path, data.schema)[0]) >= len(data)
        return
    assert message.startswith(str(path))
    assert message.endswith((".", "?")), "the message is from another library"
