import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import classes, curve, fit, fit_on_default_folds, sites

import validann_nb as vn
from validann_nb.cli import main
from validann_nb.methods import offered_methods
from validann_nb.settings import SETTINGS, usual_method


@pytest.fixture
def run(capsys):
    def command(line, status=0, **tables):
        for name, table in tables.items():
            table.to_csv(f"{name}.csv", index=False)
        assert main(line.split()) == status
        return " ".join("".join(capsys.readouterr()).split())

    return command


@pytest.mark.parametrize(
    ("options", "method", "settings"),
    [
        (
            "--size 2 --decay 0.1 --skip --cv 3",
            "ann",
            {"size": 2, "decay": 0.1, "skip": True, "cv": 3},
        ),
        ("--method svem --n-models 8 --tours 2", "svem", {"n_models": 8, "tours": 2}),
        (
            "--method esm --coords east north --thr lpt",
            "esm_net",
            {"coords": ["east", "north"], "thr": ["lpt"]},
        ),
    ],
)
def test_report_fits_what_python_would(run, options, method, settings):
    said = run(f"report d.csv --response y --seed 1 --save m.vnn -o r.html {options}", d=sites())
    assert vn.load("m.vnn").scores.equals(fit_on_default_folds(method, sites(), **settings).scores)
    assert "Held-out rows" in said and "Held-out rows" in Path("r.html").read_text("utf-8")
    exec(vn.load("m.vnn").code(), names := {})
    np.testing.assert_array_equal(names["model"].wts, vn.load("m.vnn").wts)


def test_every_setting_of_every_method_is_offered():
    offered = {setting.name for setting in SETTINGS}
    for recipe in offered_methods().values():
        in_python_only = {"data", "response", "predictors", "executor", "objfn", "par_of"}
        assert set(recipe.defaults) - offered <= in_python_only


def test_a_bundled_set_needs_only_its_name(run):
    assert "Predicting Species" in run("report iris -o r.html")


def test_another_models_predictions_are_judged_in_time_order(run):
    days = pd.date_range("2020-01-01", periods=200)
    table = pd.DataFrame({"day": days, "flow": 5 + np.sin(np.arange(200) / 9), "sim": 6.0})
    said = run("report d.csv --obs flow --sim sim -o r.html", d=table.sample(frac=1))
    assert "pattern in time" in said and "too high" in said


def test_a_sweep_stores_each_of_its_models(run):
    table = curve(40).eval("z = y * a")
    run("report d.csv --response y z --size 1,2 --fits f.db -o r.html", d=table)
    assert "z, size 2" in run("fits f.db")
    run("predict f.db d.csv --fitid 4 -o p.csv")
    np.testing.assert_array_equal(
        vn.read_table("p.csv")["predicted_z"], vn.Fits("f.db")[4].predict(table)
    )


@pytest.mark.parametrize(
    ("options", "method"),
    [("--members 3", "committee"), ("", "committee"), ("--size 2", "ann"), ("--decay 1", "ann")],
)
def test_the_method_is_a_committee_unless_one_networks_settings_are_given(run, options, method):
    run(f"report d.csv --response y --cv 2 {options} --save m.vnn -o r.html", d=curve())
    assert vn.load("m.vnn").method == method


@pytest.mark.filterwarnings("ignore:.*far outside")
def test_predict_adds_intervals_and_warns_of_extrapolation(run):
    model, new = fit("ann", curve()), curve(10, seed=2).drop(columns="y").eval("a = a + 50")
    model.save("m.vnn")
    assert "outside the data" in run("predict m.vnn d.csv --level 0.8 -o p.csv", d=new)
    scored = vn.read_table("p.csv")
    np.testing.assert_allclose(scored.iloc[:, 3:], vn.load("m.vnn").predict_interval(new, 0.8))


def test_no_text_in_a_scored_file_runs_as_a_formula(run):
    table = classes(labels=["=1+1", "@SUM(A1)"]).assign(**{"+note": "-cmd|x", "level": -1.5})
    fit("ann", table).save("m.vnn")
    run("predict m.vnn d.csv -o p.csv", d=table)
    with Path("p.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    assert {"'=1+1", "'@SUM(A1)", "'+note", "'-cmd|x"} <= texts
    assert not any(text[0] in "=+-@" for text in texts)
    assert rows[1][5] == -1.5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report nothing.csv --response y -o r.html", "nothing.csv"),
        ("report d.csv --response yy -o r.html", "Did you mean 'y'?"),
        ("report d.csv -o r.html", "Name the column to predict"),
        ("report d.csv --obs y -o r.html", "go together"),
        (
            "report d.csv --response y --method ann --tours 2 -o r.html",
            "not a setting of the ann method",
        ),
        ("report d.csv --response y -o d.csv", "already used"),
        ("predict d.csv d.csv -o p.csv", "not a validann_nb model file"),
        ("fits nothing.db", "no database of fits"),
    ],
)
def test_a_mistake_gets_one_line_and_touches_no_file(run, line, message, tmp_path):
    assert message in run(line, status=2, d=curve())
    assert [path.name for path in tmp_path.iterdir()] == ["d.csv"]
    pd.testing.assert_frame_equal(vn.read_table("d.csv"), curve())


def test_a_misspelt_option_gets_a_suggestion(capsys):
    with pytest.raises(SystemExit):
        main(["report", "iris", "-o", "r.html", "--restart", "3"])
    assert "Did you mean '--restarts'?" in capsys.readouterr().err


def test_lab_copies_the_notebooks_but_never_over_an_edit(run):
    run("lab work --copy-only")
    edited, deleted, *others = sorted(Path("work").iterdir())
    edited.write_text("mine")
    deleted.unlink()
    run("lab work --copy-only")
    assert len(others) == 4 and deleted.exists() and edited.read_text() == "mine"


def test_lab_starts_jupyterlab_there_with_the_remaining_options(capfd):
    assert main(["lab", "--port", "8890", "--show-config"]) == 0
    assert "8890" in capfd.readouterr().out
    assert [path.name for path in Path().iterdir()] == ["validann_notebooks"]


@pytest.mark.parametrize(
    ("typed", "method"),
    [
        ({}, "committee"),
        ({"size": "2"}, "ann"),
        ({"size": "2", "decay": "1"}, "ann"),
        ({"size": "2", "members": "5"}, "committee"),
        ({"size": "2", "tours": "5"}, "svem"),
    ],
)
def test_the_settings_imply_the_method(typed, method):
    assert usual_method(typed) == method
