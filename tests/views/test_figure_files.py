"""Charts as files, from Python."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from samples import curve, fit

import validann_nb as vn


def series():
    days = pd.date_range("2007", periods=900)
    obs = pd.Series(np.exp(np.sin(np.arange(900) / 9)), days, name="=flow <&>")
    return vn.validann(obs=obs, sim=1.1 * obs)


def words_in(path):
    return list(ElementTree.parse(path).getroot().itertext())


def test_every_chart_has_its_numbers(any_model):
    charts = any_model[0].charts
    for name in charts:
        table = charts.numbers(name)
        assert len(table) and table.columns.is_unique, name


def test_a_chart_is_saved_in_each_format():
    charts = series().charts
    assert "Observed =flow <&>" in words_in(charts.save("observed_predicted", "a.svg"))
    assert charts.save("duration", "a.png").read_bytes().startswith(b"\x89PNG")
    assert charts.save("duration", "a.pdf").read_bytes().startswith(b"%PDF")
    table = pd.read_csv(charts.save("series", "a.csv"), parse_dates=["Date"])
    assert table.Date.tolist() == list(pd.date_range("2007", periods=900))
    np.testing.assert_allclose(table.predicted, 1.1 * np.exp(np.sin(np.arange(900) / 9)))


def test_a_series_is_zoomed():
    words = words_in(series().charts.save("series", "a.svg", between=("2008-03", "2008-07")))
    assert "Date (2008)" in words and "2007" not in words


def test_all_are_saved_with_their_numbers_and_names_stay_text():
    model = fit("ann", curve().rename(columns={"a": "=1+1"}), size=1, decay=1, cv=None)
    files = model.charts.save_all("figures")
    assert sorted(files) == sorted(Path("figures").iterdir())
    assert len(files) == 2 * len(model.charts)
    assert '"\'=1+1"' in Path("figures/importance.csv").read_text("utf-8")
    assert "=1+1" in words_in("figures/importance.svg")


def test_a_columns_name_is_never_a_path_and_no_chart_replaces_another():
    soils = np.resize(["clay", "sand", "peat"], 80)
    table = curve().assign(**{"m3/../../s": soils, "M3: s": np.sort(soils)})
    model = fit("ann", table, size=1, decay=1, cv=None)
    assert sum("3" in name for name in model.charts) >= 2
    files = model.charts.save_all("figures", "csv")
    assert sorted(files) == sorted(Path().glob("**/*.csv"))
    assert len(files) == len(model.charts) and {file.parent.name for file in files} == {"figures"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("series", "data.csv"), "exists and is not a table of these columns"),
        (("series", "a.jpg"), "'svg', 'png', 'pdf' or 'csv'"),
        (("serie", "a.svg"), "Did you mean 'series'"),
        (("duration", "a.svg", None, (1, 2)), "zooms a chart of a series"),
        (("series", "a.svg", None, ("1990", "1991")), "too few rows"),
    ],
)
def test_bad_requests_are_refused_and_data_is_not_overwritten(arguments, message):
    Path("data.csv").write_text("Date,observed\n")
    with pytest.raises(ValueError, match=message):
        series().charts.save(*arguments)
    assert Path("data.csv").read_text() == "Date,observed\n"


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(ValueError, match=r"pip install 'validann_nb\[export\]'"):
        series().charts.save("series", "a.svg")
