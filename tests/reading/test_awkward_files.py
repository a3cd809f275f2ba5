"""Files that are easy to misread, each with what a person would read in it."""

import gzip
import io
import sys
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import dammit
from test_reading import CLEAN, TABLE, column, read, values, workbook

import validann_nb as vn

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

COMMENTS = "".join(f'# Station {n}, at 5" depth; "provisional, data\n' for n in range(40))
HEADER, BODY = CLEAN.split("\n", 1)


def lists(frame):
    return {name: values(column) for name, column in frame.items()}


def test_old_mac_line_ends_keep_a_leading_gap():
    assert lists(read("a,b,c\r,20,300\r1,21,301\r")) == {
        "a": [None, 1],
        "b": [20, 21],
        "c": [300, 301],
    }


def test_a_line_break_in_a_quoted_name_stays_in_the_name():
    frame = read('"mass\n(g)" "b"\n"r1" 1.5 2\n"r2" 2.5 3\n')
    assert frame.to_dict("index") == {
        "r1": {"mass\n(g)": 1.5, "b": 2},
        "r2": {"mass\n(g)": 2.5, "b": 3},
    }
    assert list(read('"","mass\n(g)","b"\n"r1",1.5,2\n"r2",2.5,3\n')) == ["mass\n(g)", "b"]


@pytest.mark.parametrize(
    "places", [['"Old Mill', "river", 'the "Pass"'], ['"Old Mill', "river", '12"'], ["a", '"', '"']]
)
@pytest.mark.parametrize("sep", "\t,;")
def test_a_bare_quote_swallows_no_rows(places, sep):
    rows = [["id", "place", "lat"], *([f"10{n}", p, f"-{n}.5"] for n, p in enumerate(places, 1))]
    with pytest.warns(UserWarning, match="quote left open"):
        frame = read("".join(sep.join(row) + "\n" for row in rows))
    assert lists(frame) == {"id": [101, 102, 103], "place": places, "lat": [-1.5, -2.5, -3.5]}


@pytest.mark.parametrize(
    "text",
    [
        COMMENTS + CLEAN,
        COMMENTS + f"{HEADER}\n,kg,n/m2\n{BODY}",
        (COMMENTS + f"{HEADER}\n15s,14n,5n\n{BODY}").replace(",", "\t"),
        f'"TOA5","Mast","CR1000","1234","OS 32"\n{HEADER}\n"","kg","mm"\n"","Avg","Tot"\n{BODY}',
        f"{HEADER}\n,-,-\n{BODY}",
        f"# site, mass, count are below\n{CLEAN}",
        f"# made by a script\n# {CLEAN}",
        f"# made by a script\n# {CLEAN}".replace(",", " "),
        f"-BEGIN HEADER-\nDates: 1/1/2020 through 1/3/2020\n-END HEADER-\n{CLEAN}",
        f"Station,Bern,\nRows,3,\n,,\n{CLEAN}",
        "3\n2\nsite mass count\nZürich \t1234.5\t 3\nGenève\t0.25  12000\n  Bern\t\t-7.125 5 \n",
        "site mass count\n" + BODY.replace(",", "\t"),
        f"{HEADER}\n-----,-----,-----\n{BODY}".replace(",", "\xa0 "),
        f"{HEADER}\n---,---,---\n{BODY}".replace(",", " | "),
    ],
)
def test_headings_as_agencies_and_loggers_write_them(text):
    pd.testing.assert_frame_equal(read(text), TABLE, check_exact=True)


def test_aligned_columns_may_hold_labels_with_spaces():
    frame = read("home town    body mass\nNew York     1.5\nBern         22.5\nSan Jose     3\n")
    assert lists(frame) == {
        "home town": ["New York", "Bern", "San Jose"],
        "body mass": [1.5, 22.5, 3],
    }


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (CLEAN + "Total,1227.625,12008\nSource: the survey of 2024\n", "Total|Source"),
        (CLEAN + "Total,1227.625,12008\nAverage,409.21,4003\n", "'Total'.*'Average'"),
        (CLEAN + ",1227.625,12008\n", "Row 5 was left out"),
        (CLEAN + ",1227.625,12008\n,409.21,4003\n", "Rows 5 and 6"),
        (CLEAN + "Switzerland,1227.6,12008\n", "Row 5 was left out"),
        (CLEAN + "Min,-7.125,3\nMax,1234.5,12000\n", "'Min'.*'Max'"),
        (CLEAN + "Total,1227.625\n", "'Total 1227"),
        (CLEAN + ",,\n* provisional,,\nAll weights are dry weights.,,\n", "provisional"),
        (CLEAN.replace("Bern", "Subtotal,1234.75,12003\nBern"), "'Subtotal'"),
        (CLEAN.replace("Bern", "# the logger was restarted\nBern"), "a comment"),
        (CLEAN.replace("Bern", f"{HEADER}\nBern"), "the heading again"),
        (f"{HEADER}\nname,dry weight,animals\n{BODY}", "part of the heading"),
    ],
)
def test_what_is_not_data_is_left_out_and_named(text, named):
    with pytest.warns(UserWarning, match=named):
        pd.testing.assert_frame_equal(read(text), TABLE, check_exact=True)


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nAnn,1,5\nBob,4,2\nEve,3,3\nMax,2,9\n",
        "a,b,y\n-1,-1,5\n1,-1,7\n-1,1,6\n1,1,9\n0,0,6.75\n",
        "x\n1\n1\n1\n3\n",
        "rating,x\nAverage,1\nGood,5\nPoor,2\nAverage,7\n",
        "colour,x\n#ff0000,1\n#00ff00,2\n",
        "#,x\n#1,5\n#2,6\n",
        "site,x,y\nBern,1,2\nGenf,3,5\nZug,,\n",
    ],
)
def test_a_row_that_only_resembles_a_summary_or_a_comment_is_kept(text):
    assert len(read(text)) == text.count("\n") - 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["13/02/75", "13/02/76", "13/02/77"], ["1975-02-13", "1976-02-13", "1977-02-13"]),
        (["13/02/67", "14/02/68", "15/02/69"], ["1967-02-13", "1968-02-14", "1969-02-15"]),
        (["13/02/98", "13/02/99", "13/02/01"], ["1998-02-13", "1999-02-13", "2001-02-13"]),
        (["75-01-05", "75-02-07"], ["1975-01-05", "1975-02-07"]),
        (["2024-01-15 12:00 UTC+02:00"], ["2024-01-15 10:00"]),
        (
            ["15/01/2024 12:00 GMT-5", "15/01/2024 12:00 CET"],
            ["2024-01-15 17:00", "2024-01-15 11:00"],
        ),
        (
            ["1/13/2024 12:30 AM", "1/13/2024 1:30:15 PM"],
            ["2024-01-13 00:30", "2024-01-13 13:30:15"],
        ),
        (["13/01/2024", "13/01/2024 06:00"], ["2024-01-13", "2024-01-13 06:00"]),
        (["3. März 2024", "1. Dez 2024"], ["2024-03-03", "2024-12-01"]),
        (["3 juin 2024", "4 juillet 2024"], ["2024-06-03", "2024-07-04"]),
        (["05JAN2024"], ["2024-01-05"]),
    ],
)
def test_dates_follow_one_explicit_format(cells, expected):
    assert column(*cells).tolist() == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize("mark", "-/.")
def test_a_year_that_may_come_first_needs_the_option(mark):
    cells = [day.replace("-", mark) for day in ("24-01-05", "24-01-06", "24-02-07")]
    form = "%y-%m-%d".replace("-", mark)
    with pytest.raises(ValueError, match=f"date_format='{form}'"):
        column(*cells)
    assert column(*cells, date_format=form)[2] == datetime(2024, 2, 7)
    assert column(*cells, dayfirst=True)[2] == datetime(2007, 2, 24)


def test_a_second_format_is_not_guessed_at():
    with pytest.warns(UserWarning, match="'03/02/2024' is not a date in the format"):
        assert column("2024-02-01", "2024-02-02", "03/02/2024")[2] == "03/02/2024"


@pytest.mark.parametrize("cells", [("45322", "45323"), ("20240131", "20240201")])
def test_digits_are_dates_only_under_a_dates_name(cells):
    frame = read("sample date,price\n" + "".join(f"{cell},{cell}\n" for cell in cells))
    assert frame["sample date"].tolist() == [datetime(2024, 1, 31), datetime(2024, 2, 1)]
    assert frame["price"].tolist() == list(map(int, cells))


@pytest.mark.parametrize("position", [0, 2345, 20_000])
def test_a_cell_counts_wherever_it_stands(position):
    def among_whole_numbers(cell, sep):
        cells = [str(10_000 + 7 * n % 9973) for n in range(20_000)]
        return column(*cells[:position], cell, *cells[position:], sep=sep)

    assert among_whole_numbers("02134", ",")[position] == "02134"
    assert among_whole_numbers("1,5", ";")[position] == 1.5
    with pytest.raises(ValueError, match="decimal="):
        among_whole_numbers("1.234", ";")


@pytest.mark.parametrize("position", range(6))
def test_a_long_row_is_refused_wherever_a_chunk_begins(position, monkeypatch):
    monkeypatch.setattr("validann_nb.reading.delimited._CELLS_AT_ONCE", 4)
    rows = [f"{n},{n}.5" + ",7" * (n == position) for n in range(60)]
    with pytest.raises(ValueError, match=f"Row {position + 2} .* 3 field"):
        read("x,y\n" + "\n".join(rows))


def test_long_ids_beside_a_gap_keep_their_digits():
    ids = values(column("123456789012345678", "", "123456789012345679"))
    assert ids == [123456789012345678, None, 123456789012345679]


@pytest.mark.parametrize("word", ["<0.5", "ND"])
@pytest.mark.parametrize("share", [0.53, 0.9])
def test_measurements_under_a_limit_do_not_become_labels(word, share):
    cells = [word if n < 400 * share else f"{n / 100:.2f}" for n in range(400)]
    with pytest.warns(UserWarning, match="limit of detection"):
        frame = pd.DataFrame({"x": column(*cells), "y": np.arange(400.0)})
    for table in (frame, frame.assign(x=cells)):
        with pytest.raises(ValueError, match=f"'x' holds numbers, but also '{word}'"):
            vn.ann(table, "y")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12%", "0", "50%"], [0.12, 0, 0.5]),
        (["1200.5", "(7.25)", "3.5-"], [1200.5, -7.25, -3.5]),
        (["1", "2-", "2", "2-"], ["1", "2-", "2", "2-"]),
        ([f"{n}.5 kg" for n in range(12)], [n + 0.5 for n in range(12)]),
        (["1.5", "#DIV/0!"], [1.5, None]),
    ],
)
def test_decorated_numbers(cells, expected):
    assert values(column(*cells)) == expected


def test_a_bare_number_among_percentages_is_refused():
    with pytest.raises(ValueError, match="also '5'"):
        column("12%", "5", "50%")


def test_quoted_codes_are_categories_unless_everything_is_quoted():
    table = pd.DataFrame({"landform": np.resize(["7", "11", "15"], 30), "y": np.arange(30) / 7})
    frame = read(table.to_csv(index=False, quoting=2))
    assert frame["landform"].cat.categories.tolist() == [7, 11, 15]
    assert vn.ann(frame, "y", cv=None).encoding.predictors[0].levels == (7, 11, 15)
    assert read(table.to_csv(index=False, quoting=1))["landform"].dtype == np.int64


def test_an_unnamed_column_does_not_make_a_row_of_text_the_header():
    frame = read("name,,kind\nAnn,tall,cat\nBob,short,dog\n")
    assert lists(frame) == {
        "name": ["Ann", "Bob"],
        "column_2": ["tall", "short"],
        "kind": ["cat", "dog"],
    }


@pytest.mark.parametrize("gap", [-999.999, "-999.999"])
def test_a_named_gap_blanks_only_itself(gap):
    assert values(column("-999.999", "-999999", "1.5", na_values=[gap])) == [None, -999999, 1.5]


def test_a_hidden_sheet_is_not_offered():
    book = openpyxl.load_workbook(
        workbook(data=[["x", "y"], [1, 5], [None, 6]], lists=[["k"], [1], [2], [3]])
    )
    book["lists"].sheet_state = "veryHidden"
    book["data"].merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    assert lists(vn.read_table(file)) == {"x": [1, 1], "y": [5, 6]}


def test_a_sheet_of_notes_is_no_rival_to_the_data():
    notes = {"Read me": [["Column", "Meaning"], ["x", "mass"]], "Sheet3": [["By us"], ["Thanks"]]}
    assert lists(vn.read_table(workbook(**notes, data=[["x"], [1.5], ["(2)"]]))) == {"x": [1.5, -2]}


def test_a_very_long_cell():
    note = 'a word, and "another"\n' * 9100
    table = pd.DataFrame({"x": [1, 2], "note": [note.strip(), "short"]})
    assert len(note) > 200_000
    assert lists(read(table.to_csv(index=False))) == lists(table)


def test_decoding_asks_no_guesser(monkeypatch):
    (guesser,) = {"_chardet_dammit", "chardet_dammit"}.intersection(vars(dammit))
    monkeypatch.setattr(dammit, guesser, lambda _: pytest.fail("a guesser was asked"))
    with pytest.warns(UserWarning, match="gives 'Plzeò'.*encoding="):
        vn.read_table(io.BytesIO("x,town\n1,Plzeň\n".encode("cp1250")))
    with pytest.raises(ValueError, match="encoding="):
        vn.read_table(io.BytesIO("x,town\n1,Šťáhlavy\n".encode("cp1250")))


@pytest.mark.parametrize(
    "text", ["x\nNew York\nSan Jose\n", "a~b\n1~2\n3~4\n", "x\n1 Mill St\n4 A Rd\n"]
)
def test_one_column_of_text_is_never_silent(text):
    with pytest.warns(UserWarning, match="one column of text"):
        assert read(text).iloc[:, 0].tolist() == text.splitlines()[1:]


def test_gzip_parquet_and_stata():
    table = TABLE.astype({"site": "category"})
    table.to_parquet("t.parquet")
    table.to_stata("new.dta", write_index=False, version=118)
    table.to_stata("old.dta", write_index=False)
    files = ["t.parquet", "new.dta", "old.dta", io.BytesIO(gzip.compress(CLEAN.encode(), mtime=0))]
    assert [lists(vn.read_table(file)) for file in files] == [lists(TABLE)] * 4
    assert values(vn.read_table("t.parquet", na_values=[12000])["count"]) == [3, None, 5]


def test_arff():
    frame = read(
        "% A comment\n@RELATION plots\n@attribute mass numeric\n@attribute soil {sand,clay}\n"
        "@data\n1.5,clay\n?,sand\n2,?\n"
    )
    assert lists(frame) == {"mass": [1.5, None, 2], "soil": ["clay", "sand", None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(CLEAN.encode(), mtime=0)[:30], "Cannot read"),
        (b"PAR1\0cut short", "as Parquet"),
        (b"<stata_dta>cut short", "as Stata"),
        (b"@relation r\n@attribute note string\n@data\nhello\n", "as ARFF"),
    ],
)
def test_a_damaged_file_names_its_format(content, message):
    with pytest.raises(ValueError, match=message):
        vn.read_table(io.BytesIO(content))


def test_parquet_without_its_library_says_what_to_install(monkeypatch):
    TABLE.to_parquet("t.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        vn.read_table("t.parquet")
