"""``pt.read`` on CSV and TSV files, as users and spreadsheets save them."""

import csv
import io
import re
import unicodedata
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import puretree as pt
from puretree.io.csv_dialect import Dialect
from puretree.io.readers import read_rows

NAN = np.nan
CLEAN = """\
age,income,town,joined,member,bought
23,1250.5,São Paulo,2021-03-04,true,no
35,48000.25,New York,2020-11-23,false,yes
41,-310.75,Zürich,2019-01-15,true,yes
29,,New York,2022-07-01,false,no
"""
EXPECTED = pt.dataset(
    {
        "age": [23, 35, 41, 29],
        "income": [1250.5, 48000.25, -310.75, None],
        "town": ["São Paulo", "New York", "Zürich", "New York"],
        "joined": np.array(["2021-03-04", "2020-11-23", "2019-01-15", "2022-07-01"], "M8[D]"),
        "member": [True, False, True, False],
    },
    ["no", "yes", "yes", "no"],
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
pytestmark = pytest.mark.filterwarnings("error")


def assert_reads_as_clean(path, **options):
    assert pt.read(path, **options) == EXPECTED
    values, targets = read_rows(
        path, pt.Schema(EXPECTED.schema.columns, ("no", "yes"), "bought"), **options
    )
    assert_array_equal(values, EXPECTED.values)
    assert_array_equal(targets, EXPECTED.targets)


DATE_PATTERN = r"(\d{4})-(\d\d)-(\d\d)"
EQUIVALENT_FILES = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("48000", "48.000"),
    "thousands spaces": EUROPEAN.replace("48000", "48\u202f000"),
    "thousands commas": CLEAN.replace("48000.25", '"48,000.25"'),
    "currency": CLEAN.replace("1250", "$1250").replace("48000", "$48000").replace("-310", "-$310"),
    "typographic minus": CLEAN.replace("-310", "\u2212310"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("Zürich", ' "Zürich" '),
    "no-break spaces": CLEAN.replace("New York", "New\xa0York\xa0", 1),
    "direction marks": CLEAN.replace("35,", "\u200e35,").replace("Zürich", "Zürich\u200f"),
    "rupees": CLEAN.replace("1250", "₹1250").replace("48000", "₹48000").replace("-310", "-₹310"),
    "split accents": unicodedata.normalize("NFD", CLEAN),
    "final separators": CLEAN.replace("\n", ",\n"),
    "some final separators": CLEAN.replace("yes\n", "yes,\n"),
    "capital booleans": CLEAN.replace("true", "TRUE", 1),
    "question mark": CLEAN.replace(",,", ",?,"),
    "n/a": CLEAN.replace(",,", ",N/A,"),
    "zone": CLEAN.replace("2021-03-04", "2021-03-03T22:30-01:30"),
    "slashes": CLEAN.replace("2021-03-04", "2021/3/4"),
    "day first": re.sub(DATE_PATTERN, r"\3/\2/\1", CLEAN),
    "month first": re.sub(DATE_PATTERN, r"\2/\3/\1 0:00", CLEAN),
    "twelve hours": re.sub(DATE_PATTERN, r"\2/\3/\1 12:00 AM", CLEAN),
    "chinese dates": re.sub(DATE_PATTERN, r"\1年\2月\3日", CLEAN),
    "dotted dates": re.sub(DATE_PATTERN, r"\3.\2.\1", EUROPEAN),
}


@pytest.mark.parametrize("content", EQUIVALENT_FILES.values(), ids=EQUIVALENT_FILES)
def test_read_csv_gives_same_data_for_equivalent_files(write_file, content):
    assert_reads_as_clean(write_file(content))


@pytest.mark.parametrize(
    "title", ["Sales\n\n", "Sales,,,,,\n,,,,,\n", "# a, b\n# c\n", "sep=,\n", "From,2020\n"]
)
def test_read_csv_warns_when_skipping_title_row(write_file, title):
    with pytest.warns(pt.InputWarning, match="Skipped the title"):
        assert_reads_as_clean(write_file(title + CLEAN))


@pytest.mark.parametrize("rows", ['1,",k\n2,",j\n', '"1,a,k\n2,b,k\n3",c,j\n'])
def test_read_csv_warns_when_stray_quotes_merge_rows(write_file, rows):
    with pytest.warns(pt.InputWarning, match="Lines 3 to .* double quotes join"):
        pt.read(write_file(f"a,b,y\n0,x,k\n{rows}"), nominal="a")
    assert len(pt.read(write_file('a,b,y\n0,x,k\n1,"Ely,,\nUK",j\n'))) == 2


@pytest.mark.parametrize(
    ("cell_format", "date_format"), [("{}:30", "%H:%M"), ("2021-{:02}", "%Y-%m")]
)
def test_read_csv_warns_when_reading_partial_dates_as_labels(write_file, cell_format, date_format):
    path = write_file(
        "a,y\n" + "".join(f"{cell_format.format(number)},k\n" for number in range(1, 13))
    )
    with pytest.warns(pt.InputWarning, match=f"no order.*{date_format}"):
        pt.read(path)
    assert (np.diff(pt.read(path, date_format=date_format).column("a")) > 0).all()


def test_read_csv_warns_when_skipping_unnamed_index(write_file):
    lines = [f"{number or ''},{line}" for number, line in enumerate(CLEAN.splitlines())]
    with pytest.warns(pt.InputWarning, match="no name"):
        assert_reads_as_clean(write_file("\n".join(lines)))


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (CLEAN.encode("cp1252"), "Line 2 is not utf-8.*encoding=", {"encoding": "cp1252"}),
        (
            CLEAN.replace("ã", "a\u0303").replace("ü", "u\u0308").encode("utf-16-le"),
            "NUL.*encoding=",
            {"encoding": "utf-16-le"},
        ),
        (
            CLEAN.replace(",,", ",none given,"),
            "'none given' on line 5.*missing_values=",
            {"missing_values": ["none given"]},
        ),
        (
            CLEAN.replace("2021-03-04", "04/03/2021"),
            "'04/03/2021' on line 2.*date_format=",
            {"date_format": "%d/%m/%Y"},
        ),
        (CLEAN.replace(",", "~"), "separator=", {"separator": "~"}),
        ("a,b,c,d,e,f\n" + CLEAN, "'age' on line 2", {"header_line": 2}),
    ],
)
def test_read_csv_error_names_option_that_resolves_it(write_file, content, message, options):
    with pytest.raises(pt.InputError, match=message):
        pt.read(write_file(content))
    assert_reads_as_clean(write_file(content), **options)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "table.csv: The file is empty"),
        ("a,b\n", {}, "no rows"),
        ("a,a,y\n1,2,k\n", {}, "named 'a'"),
        ("a,b,y\n1,2,k\n3,k\n4,5,k\n", {}, "Line 3 has 2 values"),
        ('a,y\n"p\nq",k\n1,2,k\nr,k\n', {}, "Line 4 has 3 values"),
        ('a,y\n1,k\n2,"k\n3,k\n', {}, "line 3 has a stray or unclosed"),
        ("a,y\nRed,k\nred,k\n", {}, "'red' on line 3 and also 'Red'.*nominal="),
        ("a,y\n1,Yes\n2,yes\n", {"task": "classification"}, "'yes' on line 3 and also 'Yes'"),
        *(
            (f"a,y\nit's so,k\n{other},k\n", {}, "line 3 and also.*nominal=")
            for other in ("it\u2019s so", "it's so.", "it's  so", "it's \uff53o", "it's s\u200bo")
        ),
        *(
            ("a,y\n0,k\n" + "".join(f"{template % n},k\n" for n in range(11)), {}, "with a unit")
            for template in ("R$ %d", "USD %d", "%d%%", "(%d)", "%d.5m", "%d元")
        ),
        ("a,n,y\nA,1,1.5\nB,2,2.5\nTotal,3,4\n", {}, "line 4, which looks like a row of totals"),
        ("a,n,y\nA,1,1.5\nB,2,2.5\n合计,3,4\n", {"drop": ["a"]}, "row of totals"),
        ("a,y\n" + "p,k\n" * 300 + "a,y\nq,j\n", {}, "Line 302 repeats the header"),
        ("a,y\n1,k\n2,k\nx,k\n", {}, "'x' on line 4, among numbers"),
        ("a,y\n" + "".join(f"{n} kg,k\n" for n in range(11)), {}, "a number with a unit"),
        ("a,y\n1/2/2020,k\n3/4/2020,k\n", {}, "date_format="),
        ('a,y\n"1,234",k\n7,k\n', {}, "decimals or thousands.*decimal="),
        ("a;y\n1.234;k\n7;k\n", {}, "decimals or thousands"),
        ("a;b;y\n1,5;2.5;k\n", {}, "decimal marks differ"),
        ("a;y\n1,5;k\n2,5;k\n", {"decimal": "."}, "decimal="),
        (f"a,y\n{2**53},k\n{2**53 + 1},k\n", {}, "equal in float64"),
        (f"a,y\n0.5,k\n{2**53},k\n{2**53 + 1},k\n", {}, "equal in float64"),
        ("a,y\n1700000000.000000001,k\n1700000000.000000002,k\n", {}, "equal in float64"),
        ("a,y\n2024-01-01T00:00:00.000000001,k\n2024-01-01,k\n", {}, "Round the times"),
        ("a,y\n1e999,k\n", {}, "too large"),
        ("a,y\n0.5,k\n1.5,k\n2.5e999,k\n", {}, "too large"),
        ("1.5,2,k\n2.5,1,j\n", {}, "header=False"),
        ("1,2,k\n3,4,k\n", {}, "header=False"),
        ("red,big,k\nred,small,j\nblue,big,k\n", {}, "header=False"),
        ("Ann,Rye,k\nBo,Ely,j\nCy,Ayr,k\nDi,Wem,j\n", {}, "header=False"),
        ("a,y\n1,100\n", {}, "task="),
        (CLEAN, {"target": "buoght"}, "Did you mean 'bought'"),
        (CLEAN, {"target": "age", "drop": ["age"]}, "is dropped"),
        (CLEAN, {"task": "regression"}, "'no' on line 2, where a number"),
        (CLEAN, {"encoding": "klingon"}, "encoding must be .*; got 'klingon'"),
        (CLEAN, {"separator": ";;"}, "one character"),
        (CLEAN, {"decimal": "x"}, "decimal must be"),
        (CLEAN, {"header_line": 0}, "header_line must be an integer >= 1"),
    ],
)
def test_read_csv_rejects_invalid_files(write_file, content, options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.read(write_file(content), **options)


@pytest.mark.parametrize(
    ("cells", "options", "levels", "warning"),
    [
        ("None Some", {}, ("None", "Some"), None),
        ("NA DE", {}, ("DE", "NA"), "kept as a label"),
        ("NA DE", {"nominal": ["a"]}, ("DE", "NA"), None),
        ("NA DE", {"missing_values": ["NA"]}, ("DE",), None),
        ("? x", {"missing_values": []}, ("?", "x"), None),
        ("Red red", {"nominal": ["a"]}, ("Red", "red"), None),
        ("007 7", {}, None, "read as a number"),
        ("007 7", {"nominal": ["a"]}, ("007", "7"), None),
        ("1.1 1.10", {"nominal": ["a"]}, ("1.1", "1.10"), None),
        ("10 9 NA", {"nominal": ["a"]}, (9, 10), None),
        (f"{2**53 + 1} {2**53}", {"nominal": ["a"]}, (2**53, 2**53 + 1), None),
        ("2 3 5more 5more 2", {}, ("2", "3", "5more"), "read as nominal"),
        ("A Total", {"nominal": ["a"]}, ("A", "Total"), None),
        ("Total A Total", {}, ("A", "Total"), None),
        ("1_0 2_0", {}, ("1_0", "2_0"), None),
        ("$ $$", {}, ("$", "$$"), None),
    ],
)
def test_read_csv_preserves_labels(write_file, cells, options, levels, warning):
    path = write_file("a,y\n" + "".join(f"{cell},k\n" for cell in cells.split()))
    with pytest.warns(pt.InputWarning, match=warning) if warning else warnings.catch_warnings():
        data = pt.read(path, **options)
    assert data.schema.columns[0].levels == levels


@pytest.mark.parametrize(
    ("cells", "options", "classes"),
    [
        ("1 0", {}, (0, 1)),
        ("+1 -1", {}, (-1, 1)),
        ("1.0 0.0", {}, (0.0, 1.0)),
        ("02 01", {}, ("01", "02")),
        ("100 99", {"task": "classification"}, (99, 100)),
        ("100 99", {"nominal": ["y"]}, (99, 100)),
        ("1 0", {"classes": ["1", "0"]}, ("1", "0")),
        ("1 1.0 2", {"task": "classification"}, (1, 2)),
        ("a A", {"classes": ["a", "A"]}, ("a", "A")),
        ("0.5 1", {}, None),
    ],
)
def test_read_csv_preserves_class_types(write_file, cells, options, classes):
    path = write_file("a,y\n" + "".join(f"5,{cell}\n" for cell in cells.split()))
    data = pt.read(path, **options)
    assert repr(data.classes) == repr(classes)
    assert_array_equal(read_rows(path, data.schema)[1], data.targets)


def test_read_csv_gives_default_name_to_unnamed_data_column(write_file):
    data = pt.read(write_file("a,,c,d,\n1,2,3,4,k\n4,5,6,7,j\n"))
    assert (data.schema.names, data.schema.target) == (("a", "x1", "c", "d"), "x4")


def test_read_csv_parses_distant_date_with_nanoseconds_without_overflow(write_file):
    path = write_file("a,y\n9999-01-01 00:00:00.0000000,k\n1970-01-01 00:00:00.0000001,k\n")
    assert pt.read(path).column("a").tolist() == [253370764800, 1e-7]


def test_read_csv_matches_numeric_missing_value_by_value(write_file):
    data = pt.read(write_file("a,y\n-999.0,k\n0.5,k\n-999,k\n"), missing_values=[-999])
    assert_array_equal(data.column("a"), [NAN, 0.5, NAN])


def test_read_csv_accepts_plausible_numeric_column_names(write_file):
    assert pt.read(write_file("0,1,2\n5,6,1\n7,8,0\n")).schema.names == ("0", "1")
    assert pt.read(write_file("2019,size,y\n5,6,k\n")).schema.names == ("2019", "size")
    assert pt.read(write_file("9,3,y\n5,6,k\n"), header_line=1).schema.names == ("9", "3")
    with pytest.warns(pt.InputWarning, match="header=False"):
        assert pt.read(write_file("2019,2020,y\n5,6,k\n")).schema.names == ("2019", "2020")


def test_read_csv_warns_when_name_recurs_in_its_column(write_file):
    path = write_file("size,colour,spam\n" + "big,red,spam\nsmall,red,ham\n" * 2)
    with pytest.warns(pt.InputWarning, match="'spam'.*header=False"):
        assert pt.read(path).schema.names == ("size", "colour")


def test_read_csv_selects_columns_by_name_or_index(write_file):
    data = pt.read(write_file(CLEAN), drop=["bought", 0])
    assert pt.read(write_file(CLEAN), drop=["Bought", "AGE"]) == data
    assert (data.schema.names, data.schema.target) == (("income", "town", "joined"), "member")
    data = pt.read(write_file("k,1,2\nj,3,4\n"), header=False, target=0)
    assert (data.schema.names, data.classes) == (("x1", "x2"), ("j", "k"))
    for content in ("j,5,6\n", "5,6\n"):
        assert read_rows(write_file(content), data.schema, header=False)[0].tolist() == [[5, 6]]


@pytest.mark.parametrize(
    "last_row", ["0.25,w1,k", ",w1,k", "n/a,w1,k", '"0.25","w1",k', "\n,,\n0.25,w1,k"]
)
def test_read_csv_handles_irregular_row_after_first_batch(write_file, last_row):
    numbers = np.random.default_rng(0).normal(size=1200).tolist()
    rows = [[number, f"w{index % 3}"] for index, number in enumerate(numbers)]
    text = "a,b,y\n" + "".join(f"{number}, {word},k\n" for number, word in rows)
    expected = pt.dataset(
        [*rows, [0.25 if "25" in last_row else None, "w1"]], ["k"] * 1201, names=["a", "b"]
    )
    assert pt.read(write_file(text + last_row)) == expected
    for row, message in [
        ("invalid,w1,k", "'invalid' on line 1202"),
        ("1,W1,k", "'W1' on line 1202"),
    ]:
        with pytest.raises(pt.InputError, match=message):
            pt.read(write_file(text + row))


@pytest.mark.parametrize(
    "last_row",
    [
        "7;w;1",
        '"7";"w;x";1',
        '7; "w";1',
        '7;"w"x;1',
        '7;"w',
        '7;5" w;1',
        '7;"w""x";1',
        "7,5;w;1",
        "007;w;1",
        ";w;1",
        "7;w;01",
        "7;w;1.0",
        "7;w",
        f"{2**53};w;1\n{2**53 + 1};w;1",
        f"{10**30};w;1",
        '7;"w\nx";1',
        "1_0;w;1",
        "1.000;w;1",
        "?;w;1",
        "NA;w;1",
        ";;",
        "1e999;w;1",
    ],
)
@pytest.mark.parametrize("make_value", [lambda n: n - 9, lambda n: n / 8, lambda n: n / 8 or ""])
def test_read_csv_fast_parser_changes_no_result_or_message(
    write_file, monkeypatch, make_value, last_row
):
    path = write_file(
        "a;b;y\n"
        + "".join(f"{make_value(index)};w;{index % 2}\n" for index in range(600))
        + last_row
    )

    def read_or_get_message():
        try:
            data = pt.read(path)
        except (ValueError, UserWarning) as error:
            return str(error)
        return data, repr(data.classes)

    fast_result = read_or_get_message()
    monkeypatch.setattr(Dialect, "parse_fast", lambda *_: None)
    assert fast_result == read_or_get_message()


def test_read_csv_reads_adult_data_set(shared):
    path = shared / "data" / "adult.data"
    with pytest.raises(pt.InputError, match="header=False"):
        pt.read(path)
    data = pt.read(path, header=False)
    assert (len(data), np.isnan(data.values).sum(), data.classes) == (
        32561,
        4262,
        ("<=50K", ">50K"),
    )


WORDS = st.text('bc ,;\t"\n', max_size=4).map("w{}w".format)


@given(st.lists(st.tuples(st.floats(allow_nan=False), WORDS), min_size=1), st.sampled_from(",\t|"))
def test_read_csv_round_trips_csv_writer_output(write_file, rows, separator):
    warnings.filterwarnings(
        "ignore", "Lines .* look like a row each"
    )  # valid values can trigger it
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [("a", "b", "y"), *((*row, "k") for row in rows)]
    )
    path = write_file(text.getvalue())
    words = {word for _, word in rows}
    nominal = ["b"] if len({tuple(word.split()) for word in words}) < len(words) else []
    if nominal:
        with pytest.raises(pt.InputError, match="differ only in case, spacing"):
            pt.read(path)
    assert pt.read(path, nominal=nominal) == pt.dataset(rows, ["k"] * len(rows), names=["a", "b"])
