import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from validann_nb import read_table
from validann_nb.data.cells import describe_stray_words, stray_words

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CLEAN = "site,mass,count\nZürich,1234.5,3\nGenève,0.25,12000\nBern,-7.125,5\n"
TABLE = pd.DataFrame(
    {"site": ["Zürich", "Genève", "Bern"], "mass": [1234.5, 0.25, -7.125], "count": [3, 12000, 5]}
)
SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "   "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "german": "site;mass;count\nZürich;1.234,5;3\nGenève;0,25;12.000\nBern;-7,125;5\n",
    "french": "site;mass;count\nZürich;1\xa0234,5;3\nGenève;0,25;12 000\nBern;−7,125;5\n",
    "thousands": CLEAN.replace("1234.5", '"1,234.5"').replace("12000", '"12,000"'),
    "title": "Survey of sites\n\n" + CLEAN,
    "padded title": "Survey of sites,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, 2024\n" + CLEAN,
    "metadata": "Exported by,Ann\nRows,3\n\n" + CLEAN,
    "group names": "Place,Measures,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\nBern", "\n\n,,\n   \nBern") + ",,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "rows end in a comma": CLEAN.replace("\n", ",\n").replace("count,", "count"),
    "header ends in a comma": CLEAN.replace("count", "count,"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
}


def read(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


def column(*cells, sep="\t", **options):
    rows = "".join(f"{i}{sep}{cell}\n" for i, cell in enumerate(cells))
    return read(f"id{sep}x\n{rows}", **options)["x"]


def values(series):
    return [None if pd.isna(value) else value for value in series]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file


@pytest.mark.parametrize("way", SAVED_AS)
def test_each_way_of_saving_gives_the_same_table(way, tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(SAVED_AS[way].encode())
    pd.testing.assert_frame_equal(read_table(path), TABLE, check_exact=True)
    pd.testing.assert_frame_equal(read(SAVED_AS[way]), TABLE, check_exact=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", ["", '"A title, quoted"\n'])
def test_encodings_are_recognised(encoding, title, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(title + CLEAN, encoding=encoding)
    pd.testing.assert_frame_equal(read_table(str(path)), TABLE)


@pytest.mark.parametrize("label", ["é", "25 µm, 4 ℃", "✅✅✅", "Москва", "東京", "m² ± ½ €"])
def test_utf8_is_not_taken_for_windows_text(label):
    assert column(label, "b").tolist() == [label, "b"]


def test_an_accent_far_into_the_file_decides_the_encoding():
    text = "x,site\n" + "1,Bern\n" * 30_000 + "2,Zürich\n"
    with pytest.warns(UserWarning, match="Windows-1252, which gives 'Zürich'"):
        assert read_table(io.BytesIO(text.encode("cp1252")))["site"].iloc[-1] == "Zürich"


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_another_encoding_can_be_named(encoding):
    file = io.BytesIO("x,site\n1,Москва\n".encode(encoding))
    assert read_table(file, encoding=encoding)["site"].tolist() == ["Москва"]


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ",")])
def test_floats_round_trip(sep, decimal):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=3000), "b": 10.0 ** rng.uniform(-300, 300, 3000)})
    text = frame.to_csv(index=False, sep=sep, decimal=decimal)
    pd.testing.assert_frame_equal(read(text), frame, check_exact=True)


@pytest.mark.parametrize(
    "text",
    [
        '"","x","y"\n"Fiat",1.5,2\n"Volvo",2.5,3\n',
        '"x" "y"\n"Fiat" 1.5 2\n"Volvo" 2.5 3\n',
        "x\ty\nFiat\t1.5\t2\nVolvo\t2.5\t3\n",
        '"";"x";"y"\n"Fiat";1,5;2\n"Volvo";2,5;3\n',
        "Unnamed: 0,x,y\nFiat,1.5,2\nVolvo,2.5,3\n",
    ],
)
def test_row_names_become_the_index(text):
    expected = pd.DataFrame({"x": [1.5, 2.5], "y": [2, 3]}, index=["Fiat", "Volvo"])
    pd.testing.assert_frame_equal(read(text), expected)


def test_pandas_own_output_reads_back():
    pd.testing.assert_frame_equal(read(TABLE.iloc[1:].to_csv()), TABLE.iloc[1:])


def test_a_column_without_a_name_is_kept():
    assert read("x,,z\n1,2,3\n4,5,6\n").columns.tolist() == ["x", "column_2", "z"]


def test_a_made_up_name_does_not_replace_a_real_one():
    assert read("x,column_3,\n1,2,3\n").iloc[0].tolist() == [1, 2, 3]


def test_a_row_of_written_gaps_is_kept():
    assert values(read("x,y\n1,2\nNA,NA\n,\n3,4\n")["x"]) == [1, None, 3]


def test_empty_rows_are_found_below_a_label_of_two_lines():
    frame = read('Title\n\nx,y\n1,"a\nb"\n\n,\n2,c\n')
    assert frame.to_dict("list") == {"x": [1, 2], "y": ["a\nb", "c"]}


def test_a_named_empty_column_is_kept():
    assert values(read("x,y\n1,\n2,\n")["y"]) == [None, None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1.5\n2.5\n", [1.5, 2.5]),
        ("x\n1,5\n2,5\n3\n", [1.5, 2.5, 3]),
        ("x\n1 1.5\n2 2.5\n", [1.5, 2.5]),
        ("body mass\n1\n2\n", [1, 2]),
    ],
)
def test_single_column(text, expected):
    assert read(text).to_dict("list") == {text.split("\n")[0]: expected}


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "#N/A", "NaN", "null", "None", "-", ".", "?"])
def test_gaps_among_numbers(gap):
    assert values(column("1.5", gap, "2")) == [1.5, None, 2]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "Mild", "", "NA"], ["None", "Mild", None, None]),
        (["US", "NA", "DE", ""], ["US", "NA", "DE", None]),
        (["YES", "NO", "NA"], ["YES", "NO", None]),
        (["007", "120", ""], ["007", "120", None]),
        (["1", "2", "3+", "1"], ["1", "2", "3+", "1"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["１．５", "2"], [1.5, 2]),
        (["TRUE", "false", "NA"], [True, False, None]),
        (["12.5%", "50 %"], [0.125, 0.5]),
        (["$1,200.50", "$3"], [1200.5, 3]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
    ],
)
def test_spellings(cells, expected):
    assert values(column(*cells)) == expected


def test_true_and_false_are_boolean():
    assert column("TRUE", "FALSE").dtype == bool


def test_further_gaps_can_be_named():
    assert values(column("1.5", "-999.0", "lost", na_values=[-999, "lost"])) == [1.5, None, None]
    assert values(column("1", "-999", na_values="-999")) == [1, None]


@pytest.mark.parametrize(("cell", "sep"), [("1,234", "\t"), ('"1,234"', ","), ("1.234", ";")])
def test_a_separator_that_may_be_either_needs_the_option(cell, sep):
    with pytest.raises(ValueError, match=r"'x' has '1.234'.*decimal='\.'"):
        column(cell, "5", sep=sep)
    assert {column(cell, "5", sep=sep, decimal=mark)[0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01", "2024-02-13"),
        ("2024/2/1", "2024/2/13"),
        ("01/02/2024", "13/02/2024"),
        ("2/1/24", "2/13/24"),
        ("01.02.2024", "13.02.2024"),
        ("1-Feb-24", "13 February 2024"),
        ("Feb 1, 2024", "February 13, 2024"),
        ("2024-02-01T01:00:00+01:00", "2024-02-13T00:00:00Z"),
    ],
)
def test_dates(cells):
    dates = column(*cells, "NA")
    assert dates.dtype.kind == "M"
    assert values(dates) == [datetime(2024, 2, 1), datetime(2024, 2, 13), None]


def test_dates_that_read_both_ways_need_the_option():
    with pytest.raises(ValueError, match=r"'x'.*'01/02/2024'.*dayfirst=True"):
        column("01/02/2024", "01/03/2024")
    assert column("01/02/2024", dayfirst=True)[0] == datetime(2024, 2, 1)
    assert column("01/02/2024", dayfirst=False)[0] == datetime(2024, 1, 2)


def test_dates_in_both_orders_are_refused():
    with pytest.raises(ValueError, match="'02/14/2024' does not fit"):
        column("13/02/2024", "02/14/2024")


@pytest.mark.parametrize("rows", [5, 5000])
def test_a_stray_word_is_kept_and_reported(rows):
    with pytest.warns(UserWarning, match=rf"'x'.*'broken' in row {rows}\b"):
        x = column(*(f"{i},5" for i in range(rows)), "broken", sep=";")
    assert x.dtype == object
    assert x.tolist() == [*(i + 0.5 for i in range(rows)), "broken"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["male", "female", "Male"], "both 'male' and 'Male'"),
        (["2024-02-01", "2024-02-02", "soon"], "'soon' is not a date"),
        (["2024-02-01", "2024-02-02", "2024-02-31"], "'2024-02-31' is not a date"),
    ],
)
def test_suspect_text_is_kept_and_reported(cells, message):
    with pytest.warns(UserWarning, match=message) as caught:
        assert column(*cells).tolist() == cells
    assert caught[0].filename == __file__


def test_a_row_of_totals_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="row of totals"):
        frame = read(CLEAN + "Total,1227.625,12008\n")
    pd.testing.assert_frame_equal(frame, TABLE)


def test_a_file_without_names_needs_the_option():
    text = "5.1,3,setosa\n4.9,2,setosa\n"
    with pytest.raises(ValueError, match="header=False"):
        read(text)
    assert read(text, header=False)["column_1"].tolist() == [5.1, 4.9]


def test_header_counts_the_rows_above_the_names():
    frame = read("Yields\n\n2023,2024\n1,2\n", header=2)
    assert frame.to_dict("list") == {"2023": [1], "2024": [2]}


def test_workbook_with_a_title_and_margins():
    rows = [["Survey"], [], [None, *TABLE.columns], *([None, *row] for row in TABLE.to_numpy())]
    pd.testing.assert_frame_equal(read_table(workbook(data=rows)), TABLE, check_exact=True)


def test_workbook_cells_keep_their_kind():
    row = [datetime(2024, 2, 1), True, "007", 1.234, 0.1 + 0.7]
    file = workbook(data=[list("abcde"), row])
    assert read_table(file, decimal=",").iloc[0].tolist() == row


def test_workbook_text_that_may_hold_thousands_needs_the_option():
    file = workbook(data=[["stored", "typed"], [1.234, "71.071"], [2.345, "76.076"]])
    with pytest.raises(ValueError, match=r"'typed' has '71\.071'"):
        read_table(file)
    assert read_table(file, decimal=",").iloc[0].tolist() == [1.234, 71071]


def test_several_sheets_need_the_option():
    file = workbook(train=[["x"], [1]], test=[["x"], [2]])
    with pytest.raises(ValueError, match=r"'train', 'test'.*sheet="):
        read_table(file)
    assert read_table(file, sheet="test")["x"].tolist() == [2]
    assert read_table(file, sheet=1)["x"].tolist() == [1]
    with pytest.raises(ValueError, match="no sheet 'other'"):
        read_table(file, sheet="other")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"x,y\n", "no rows of data"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a workbook nor text"),
        (bytes(range(256)), "neither a workbook nor text"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b"x,y,x\n1,2,3\n", "named 'x'"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", "Row 3 .* 3 field"),
        (b"x,y,z\n1,2,3\n4,5\n6,7,8\n", "Row 3 .* 2 field"),
        (b"x,y\n1.5,2,3\n4.5,5,6\n", "Row 2 .* 3 field"),
        pytest.param(b"x,y\n" + b"1,2\n" * 3000 + b"3\n", "Row 3002", id="late short row"),
        pytest.param(b"x,y\n" + b"1,2\n" * 3000 + b"3,4,5\n", "Row 3002", id="late long row"),
        (b'x,y\n1,a\n2,"b,c\n3,c\n', "Row 3 .* 3 field"),
    ],
)
def test_broken_files_are_refused(content, message):
    with pytest.raises(ValueError, match=message):
        read_table(io.BytesIO(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.csv: No such file"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "options", [{"sep": ";;"}, {"decimal": ";"}, {"header": -1}, {"encoding": "klingon"}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(CLEAN, **options)


@pytest.mark.parametrize("cells", [[1.5, "oops", 2.5, None], ["1.5", "oops", "2.5", ""]])
def test_stray_words_keep_their_index(cells):
    series = pd.Series(cells, index=list("abcd"))
    assert stray_words(series).to_dict() == {"b": "oops"}
    assert "'mass' holds numbers, but also 'oops' in row b" in describe_stray_words("mass", series)


@pytest.mark.parametrize(
    "series",
    [
        pd.Series([1.5, np.nan]),
        pd.Series(["1.5", "2"]),
        pd.Series(["red", "green", "1"]),
        pd.Series(["1", "2", "3+"] * 4),
        pd.Series(["1", "2", "other"] * 4),
        pd.Series([1.5, 2.5, "oops"], dtype="category"),
        pd.Series([], dtype=object),
    ],
)
def test_other_columns_have_no_stray_words(series):
    assert stray_words(series).empty
    assert describe_stray_words("x", series) is None
