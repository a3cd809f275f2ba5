"""New rows, stored files and the habits of other libraries."""

import csv
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from samples import classes, curve, fit
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from threadpoolctl import threadpool_info

import validann_nb as vn
from validann_nb.cli import main
from validann_nb.engine.cores import one_blas_thread
from validann_nb.sklearn import AnnRegressor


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


@pytest.fixture
def files(monkeypatch):
    model = fit("ann", curve(), cv=None)
    vn.Fits("fits.db").add(model)
    model.save("m.vnn")
    vn.report(model, "r.html")
    curve().to_csv("d.csv", index=False)
    curve().to_csv("other.csv", index=False)
    monkeypatch.setattr("validann_nb.commands.start_fit", lambda *_: pytest.fail("a fit began"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    yield model
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "line",
    [
        "report d.csv --response y -o new.html --save fits.db",
        "report d.csv --response y -o new.html --save other.csv",
        "report d.csv --response y -o new.html --fits m.vnn",
        "report d.csv --response y -o fits.db",
        "report d.csv --response y -o m.vnn",
        "predict m.vnn d.csv -o fits.db",
        "predict m.vnn d.csv -o other.csv",
        "predict m.vnn d.csv -o r.html",
    ],
)
def test_another_kind_of_file_is_never_replaced(files, line, capsys):
    assert main(line.split()) == 2
    assert "not a" in capsys.readouterr().err


def test_nor_from_python(files):
    with pytest.raises(ValueError, match="not a model file"):
        files.save("fits.db")
    with pytest.raises(ValueError, match="not a web page"):
        vn.report(files, "m.vnn")


def test_a_read_only_file_is_never_changed(files):
    for path in Path().iterdir():
        path.chmod(0o444)
    for write in (
        lambda: files.save("m.vnn"),
        lambda: vn.report(files, "r.html"),
        lambda: vn.Fits("fits.db").add(files),
        lambda: vn.Fits("fits.db").remove(1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert main(["report", "d.csv", "--response", "y", "-o", "n.html", "--fits", "fits.db"]) == 2
    assert len(vn.Fits("fits.db")) == 1


def sites_of_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(12, 3)), columns=["a", "b", "y"]).assign(site=range(12))
    table = table.loc[table.index.repeat(10)].reset_index(drop=True)
    return table + np.array([0.01, 0.01, 0.01, 0]) * rng.normal(size=table.shape)


def test_compare_takes_the_stricter_folds():
    table = sites_of_noise()
    loose, strict = (fit("ann", table, "y", ["a", "b"], groups=g) for g in (None, "site"))
    both = vn.compare(loose, strict)
    assert both.table["CE"].tolist() == pytest.approx([strict.scores.CE["held_out"]] * 2)
    assert both.table["CE"].max() < 0.3
    timed = fit("ann", table, "y", ["a", "b"], time=True)
    assert vn.compare(loose, timed).models[1] is timed
    crossed = fit("ann", table, "y", ["a", "b"], groups=table.index % 10)
    with pytest.raises(ValueError, match="different groups"):
        vn.compare(strict, crossed)


@pytest.mark.parametrize("name", ["y", "weights"])
def test_values_do_not_collide_with_a_predictor_of_their_name(name):
    table = curve()
    y = table.pop("y").mask(table.index == 4).to_numpy()
    weights = np.where(table.index == 9, np.nan, 1)
    model = fit("ann", table.rename(columns={"a": name}), y, weights=weights)
    assert model.held_out.isna().sum() == 2
    assert model.scores.equals(fit("ann", table, y, weights=weights).scores)


@pytest.mark.parametrize(
    "start", [vn.ann.start, lambda *a, **k: vn.sweep.start(vn.ann, *a, size=[2, 3], **k)]
)
def test_a_job_fits_the_table_as_it_was_given(start):
    table, weights, names = curve(), np.ones(80), ["a", "b"]
    expected = start(table.copy(), "y", ["a", "b"], weights=weights.copy(), seed=1).result()
    job = start(table, "y", names, weights=weights, seed=1)
    table["y"] *= 100
    table.loc[:40, "a"], weights[:40], names[0] = 0, 0, "c"
    assert repr(job.result()) == repr(expected)


def test_labelled_arrays_are_matched_by_name():
    table = curve()
    model, reordered = fit("ann", table, cv=None), table[["c", "a", "b"]]
    labelled = xr.DataArray(reordered, dims=["row", "variable"])
    others = [reordered.to_records(index=False), reordered.to_dict("records")]
    for data in (labelled, xr.Dataset(reordered), *others):
        np.testing.assert_array_equal(model.predict(data), model.predict(table))
    assert model.predict(labelled[3]).item() == pytest.approx(model.predict(table)[3])
    unlabelled = xr.DataArray(table[["a", "b", "c"]].to_numpy())
    np.testing.assert_array_equal(model.predict(unlabelled), model.predict(table))


def test_an_svem_shows_with_the_other_class_as_positive():
    result = vn.assess(fit("svem", classes(40)), positive="no")
    assert "Positive class no" in " ".join(repr(result).split())
    assert "Out-of-bag" in vn.report(result, "r.html").read_text("utf-8")


def test_code_after_a_lambda_runs():
    objfn = lambda y, y_hat, _: np.abs(y - y_hat) ** 1.5  # noqa: E731
    model = fit("ann", curve(30), objfn=objfn, size=1, cv=None, maxit=5)
    exec(model.code(), names := {"data": curve(30), "objfn": objfn})
    np.testing.assert_array_equal(names["model"].wts, model.wts)


def test_without_a_console_a_fit_and_a_command_work(monkeypatch):
    monkeypatch.setattr("validann_nb.models.job._SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr("sys.stderr", None)
    monkeypatch.setattr("sys.stdout", None)
    assert main(["report", "iris", "-o", "r.html"]) == 0


def test_a_script_in_the_root_of_a_clone_writes_a_report(tmp_path):
    # Without `site`, no installed copy or editable hook can stand in for the clone's folders.
    root = Path(__file__).parents[1]
    script = (
        "import validann_nb as vn; print(vn.__file__); "
        f"vn.report(vn.validann(obs=[1, 2, 4], sim=[1, 2, 3]), {str(tmp_path / 'r.html')!r})"
    )
    paths = os.pathsep.join([str(root), *sys.path])
    said = subprocess.check_output(
        [sys.executable, "-S", "-c", script],
        env=os.environ | {"PYTHONPATH": paths},
        cwd=root,
        text=True,
    )
    assert said.startswith(str(root)) and (tmp_path / "r.html").exists()


def test_the_last_thread_to_finish_restores_the_blas_limit():
    def threads():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    entered, joined, left = Event(), Event(), Event()

    def first():
        with one_blas_thread():
            entered.set()
            joined.wait(30)
        left.set()

    def second():
        entered.wait(30)
        with one_blas_thread():
            joined.set()
            left.wait(30)
            return threads()

    before = threads()
    with ThreadPoolExecutor(2) as pool:
        _, during = pool.submit(first), pool.submit(second).result()
        assert 1 in during and threads() == before


def test_our_folds_serve_scikit_learn_and_its_generators_serve_us():
    table = curve()
    x = table[["a", "b", "c"]]
    model = fit("ann", table, size=0, decay=0, cv=KFold(4).split(x))
    theirs = cross_val_predict(LinearRegression(), x, table.y, cv=model.folds)
    np.testing.assert_allclose(model.held_out, theirs, atol=2e-3)
    assert model.folds.get_n_splits() == 4
    swept = vn.sweep(vn.ann, table, "y", size=[1, 2], cv=KFold(4).split(x))
    assert [one.folds.get_n_splits() for one in swept.models] == [4, 4]


def test_a_numpy_integer_is_a_seed():
    x, y = curve().iloc[:, :3], curve().y
    assert AnnRegressor(random_state=np.int64(3)).fit(x, y).model_.seed == 3


def test_group_folds_are_even_over_the_rows_that_are_used():
    table = curve(120).assign(site=np.arange(120) // 10)
    table.loc[table.index % 10 < 5, "a"] = np.nan
    model = fit("ann", table, predictors=["a"], groups="site", cv=GroupKFold(4))
    assert [len(test) for _, test in model.folds.split()] == [15] * 4


@pytest.mark.parametrize(
    ("name", "fitted", "tested"),
    [
        ("set", "Train", "Test"),
        ("Validation", "Training", "Validation"),
        ("period", "calibration", "verification"),
        ("set", "TRAIN", "later"),
        ("Validation", 0, 1),
        ("isTrain", True, False),
    ],
)
def test_a_split_column_gives_one_holdout(name, fitted, tested):
    table = curve().assign(**{name: [fitted] * 60 + [tested] * 20})
    ((train, test),) = fit("ann", table, cv=name).folds.split()
    assert (train.tolist(), test.tolist()) == ([*range(60)], [*range(60, 80)])


def test_beside_a_test_set_the_validation_set_is_fitted():
    table = curve().assign(set=["Training"] * 40 + ["Validation"] * 20 + ["Test"] * 20)
    assert fit("ann", table, cv="set").held_out.notna().tolist() == [False] * 60 + [True] * 20


@pytest.mark.parametrize("labels", [(True, False), (0, 1), ("Validation", "Test")])
def test_a_split_column_that_does_not_say_which_is_which_is_refused(labels):
    with pytest.raises(ValueError, match="which rows to fit and which to test"):
        fit("ann", curve().assign(split=np.repeat(labels, [60, 20])), cv="split")
