"""New files are read by the model's types, and their cells are copied as typed."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import curve, fit

import validann_nb as vn
from validann_nb.cli import main


def scored(text, *options):
    Path("new.csv").write_text(text)
    assert main(["predict", "m.vnn", "new.csv", "-o", "out.csv", *options]) == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("levels", "some"),
    [
        (["None", "0", "1-2", "3+"], ["None", "0"]),
        (["EU", "NA", "SA"], ["NA"]),
        (["007", "120", "x"], ["120"]),
        (["TRUE", "FALSE", "unsure"], ["TRUE", "FALSE"]),
        (["1.0", "2.50", "none given"], ["1.0", "2.50"]),
        (["10%", "20%", "control"], ["10%"]),
    ],
)
@pytest.mark.parametrize("missing", ["drop", "informative"])
def test_the_models_levels_decide_how_a_file_is_read(levels, some, missing):
    table = curve(60)[["a", "y"]].assign(k=np.resize(levels, 60))
    table["y"] += 20 * (np.arange(60) % len(levels))
    model = fit("ann", table, missing=missing, categorical="k", cv=None)
    model.save("m.vnn")
    expected = model.predict(pd.DataFrame({"a": 0.5, "k": some})).tolist()
    rows = scored("a,k\n" + "".join(f"0.5,{level}\n" for level in some))
    assert [float(row["predicted_y"]) for row in rows] == pytest.approx(expected)
    for new in (vn.read_table("new.csv"), vn.read_table("new.csv", like=model)):
        assert model.predict(new).tolist() == pytest.approx(expected)


def test_a_level_that_was_read_like_the_gaps_is_not_guessed_at():
    model = fit("ann", curve().assign(k=["EU", "NA"] * 40), cv=None)
    Path("new.csv").write_text("a,b,c,k\n0,0,0,NA\n0,0,1,\n")
    with pytest.raises(ValueError, match="like=model"):
        model.predict(vn.read_table("new.csv"))
    assert model.predict(vn.read_table("new.csv", like=model)).isna().tolist() == [False, True]


def test_predict_copies_every_cell_as_it_was_typed():
    fit("ann", curve(), cv=None).save("m.vnn")
    lines = [
        "id,when,day,price,flag,note,a,b,c",
        '123456789012345678,2024-01-15T00:30+02:00,01/02/2024,"1,234",true,NA,0.50,1e-1,01',
        ",2024-01-16T00:30+02:00,01/03/2024,-5%,FALSE,,-1.0,2,3",
        '123456789012345679,2024-01-17T00:30+02:00,01/04/2024,-1e5,true,"a ""b""",1,NA,3',
    ]
    rows = scored("\n".join(lines))
    assert [row.pop("predicted_y") != "" for row in rows] == [True, True, False]
    assert rows == list(csv.DictReader(lines))


def test_scoring_a_scored_file_loses_no_column():
    fit("ann", curve(), cv=None).save("m.vnn")
    (row,) = scored("a,b,c,predicted_y,predicted_y_earlier\n0,0,0,1,2\n")
    assert list(row.values())[3:5] == ["1", "2"] and len(row) == 6
