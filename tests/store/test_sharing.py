"""What a model file or a page gives away of the rows behind it."""

import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import classes, codes, curve, fit, mixed, outputs, sites

import validann_nb as vn
from validann_nb.cli import main


def shared(model):
    model.save("m.vnn")
    return vn.load("m.vnn")


def numbers_in(path):
    with zipfile.ZipFile(path) as archive:
        text = archive.read("validann_nb.json").decode()
        arrays = [
            np.load(io.BytesIO(archive.read(n))) for n in archive.namelist() if n.endswith("npy")
        ]
    return text, np.hstack(
        [np.array(re.findall(r"-?\d+\.\d+", text), float), *map(np.ravel, arrays)]
    )


def page_of(subject, **options):
    page = vn.report(subject, "r.html", **options).read_text("utf-8")
    scene = re.search(r'<script type="application/json" id="scene">(.*?)</script>', page, re.S)
    return page[page.index("<body") : scene.start()], json.loads(scene[1])


def named(table):
    return table.set_axis([f"Patient{n}" for n in range(len(table))])


def test_a_file_holds_no_rows_and_no_labels_by_default(any_model):
    model, table = any_model
    model.save("m.vnn")
    _, numbers = numbers_in("m.vnn")
    cells = table.select_dtypes(float).stack().dropna().to_numpy()
    assert not np.isclose(numbers[:, None], cells, rtol=1e-10, atol=0).any()
    model.save("m.vnn", include_rows=True)
    assert np.isin(table["a"].dropna(), numbers_in("m.vnn")[1]).mean() > 0.8


def test_labels_and_the_worst_rows_are_not_in_it():
    table = named(curve())
    table.loc["Patient7", "y"] = 30
    model = fit("ann", table)
    assert "Patient7" in codes(model)["outliers"].text
    assert "outliers" in codes(shared(model)) and b"Patient" not in Path("m.vnn").read_bytes()


def test_without_rows_it_predicts_and_keeps_its_scores_and_verdict(any_model):
    model, table = any_model
    loaded = shared(model)
    np.testing.assert_array_equal(outputs(loaded, table), outputs(model, table))
    pd.testing.assert_frame_equal(loaded.scores, model.scores, check_exact=True)
    pd.testing.assert_frame_equal(
        vn.validann(loaded).ri.drop("Profile"), vn.validann(model).ri.drop("Profile")
    )
    answers = [
        re.findall(r'vn-answer">(.*?)</p>\n<p>(.*?)<', page_of(m)[0]) for m in (loaded, model)
    ]
    assert answers[0] == answers[1] and len(answers[0]) == 3
    assert sorted(codes(loaded)) == sorted(codes(model))
    assert loaded.held_out is None and loaded.code() == model.code()
    assert "Held-out rows" in loaded.summary()
    loaded.save("again.vnn", include_rows=True)
    assert Path("again.vnn").read_bytes() == Path("m.vnn").read_bytes()


def test_its_intervals_are_the_same_or_between_stored_levels_wider():
    model, table = fit("ann", curve(300)), curve(5, seed=2)
    loaded = shared(model)
    for level in (0.5, 0.8, 0.9, 0.95, 0.975, 0.99):
        assert loaded.predict_interval(table, level).equals(model.predict_interval(table, level))
    assert loaded.predict_interval(table, 0.9012).equals(model.predict_interval(table, 0.905))
    with pytest.raises(ValueError, match="300 held-out rows cannot support"):
        loaded.predict_interval(table, 0.999)


def test_it_judges_and_reports_on_new_rows(any_model):
    model, table = any_model
    new = table.assign(c=table.c + 9)
    ours, theirs = (vn.validann(one, newdata=new) for one in (shared(model), model))
    pd.testing.assert_series_equal(ours.metrics, theirs.metrics)
    pd.testing.assert_frame_equal(ours.ri, theirs.ri)
    assert "extrapolation" in codes(ours) and sorted(codes(ours)) == sorted(codes(theirs))
    text, scene = page_of(vn.load("m.vnn"), newdata=new)
    assert "New rows" in text and "Held-out rows" in text and "vn-profiler" in scene["controls"]


def test_it_knows_its_own_table_again_and_otherwise_says_that_it_cannot_tell():
    loaded = shared(fit("ann", curve()))
    assert (
        "not new to the model" in codes(vn.validann(loaded, newdata=curve()[::-1]))["leakage"].text
    )
    assert "only if it was not fitted to them" in page_of(loaded, newdata=curve(seed=2))[0]


def test_what_needs_rows_says_how_to_keep_them():
    model = fit("ann", classes())
    with pytest.raises(ValueError, match="include_rows=True"):
        vn.compare(model, shared(model))
    with pytest.raises(ValueError, match=r"saved without its rows.*newdata"):
        vn.assess(shared(model))
    fits = vn.Fits("fits.db")
    assert fits[fits.add(model)].held_out.equals(model.held_out)


@pytest.mark.parametrize(
    ("options", "kept"), [([], False), (["--save-rows", "--row-labels"], True)]
)
def test_the_command_line_shares_as_little(options, kept):
    named(curve()).to_csv("d.csv")
    assert (
        main(["report", "d.csv", "--response", "y", "--save", "m.vnn", "-o", "r.html", *options])
        == 0
    )
    assert [b"Patient" in Path(name).read_bytes() for name in ("m.vnn", "r.html")] == [kept] * 2


@pytest.mark.parametrize("predictors", [["a"], ["a", "b"], None])
def test_a_report_names_a_row_by_its_place_counted_from_1(predictors):
    table = named(curve())
    table.loc["Patient2", "a"], table.loc["Patient7", "y"] = np.nan, 30
    model = fit("ann", table, predictors=predictors, decay=1)
    for subject in (
        model,
        vn.validann(model, newdata=table),
        vn.compare(model, model),
        vn.validann(obs=table.y, sim=model.predict(table)),
    ):
        text, scene = page_of(subject)
        assert "Patient" not in text + json.dumps(scene) and "The worst: row 8." in text
        points = next(columns for columns in scene["tables"].values() if "point" in columns)
        assert points["row"][int(np.argmax(points["observed"]))] == "8"
        assert "row Patient7." in page_of(subject, row_labels=True)[0]
    assert "row Patient7." in " ".join(repr(model).split())


def test_a_dated_row_goes_by_its_date():
    table = curve().set_axis(pd.date_range("2020-01-01", periods=80))
    table.loc["2020-01-08", "y"] = 30
    assert "row 2020-01-08." in page_of(fit("ann", table))[0]


def test_without_rows_a_lone_outlier_has_no_share_and_no_bar():
    table = curve(200)
    table.loc[7, "y"] = 30
    result = vn.validann(obs=table.y, sim=curve(200, noise=0).y)
    assert "of all squared error" in page_of(result)[0]
    text, scene = page_of(result, include_rows=False)
    bars = next(columns for columns in scene["tables"].values() if "start" in columns)
    assert "missed by far" in text and "of all squared error" not in text
    assert max(bars["end"]) < 10 and min(filter(None, bars["rows"])) >= 3


def test_without_rows_a_calibration_bin_of_one_is_merged():
    prob = np.array([0.1] * 20 + [0.5432] + [0.9] * 20)
    result = vn.assess(obs=[0] * 20 + [1] * 21, prob=prob)
    assert "0.5432" in json.dumps(page_of(result)[1])
    _, scene = page_of(result, include_rows=False)
    bins = next(columns for columns in scene["tables"].values() if "said" in columns)
    assert bins["rows"] == [21, 20] and "0.5432" not in json.dumps(scene) and not scene["controls"]


@pytest.mark.parametrize("settings", [{}, {"skip": True, "missing": "informative"}])
def test_without_rows_a_category_of_one_is_nowhere(settings):
    table = mixed()
    table.loc[5, "soil"] = "Alone"
    model = fit("ann", table, **settings)
    for subject in (model, shared(model)):
        text, scene = page_of(subject, include_rows=False)
        assert "Alone" not in text + json.dumps(scene) and "rounded outwards" in text
        state = scene["controls"]["vn-profiler"]["state"]["responses"][0]
        inputs = sum(len(p["levels"]) or 1 + p["gapInput"] for p in state["predictors"])
        assert np.shape(state["network"]["hiddenLayers"])[-1] == 1 + inputs
    assert "Alone" in page_of(model)[0]


def test_without_rows_a_few_new_ones_are_left_out():
    model, new = fit("ann", curve()), curve(1, seed=4).assign(y=1234.5)
    text, scene = page_of(model, newdata=new, include_rows=False)
    assert not re.search("1,?23[45]", text) and "they are left out" in text
    assert scene == page_of(model, include_rows=False)[1]
    with pytest.raises(ValueError, match="include_rows=True"):
        page_of(vn.validann(obs=[1, 2], sim=[1, 3]), include_rows=False)


def test_no_exact_mean_stands_in_for_a_gap():
    table = curve().assign(c=np.where(np.arange(80) == 3, 7.654321, np.nan))
    table.loc[::5, "b"] = np.nan
    model = fit("ann", table, predictors=["a", "b", "c"], missing="informative")
    _, scene = page_of(model, include_rows=False)
    model.save("m.vnn")
    for numbers in (
        scene["controls"]["vn-profiler"]["state"]["responses"][0]["network"]["fill"],
        numbers_in("m.vnn")[1],
    ):
        assert not np.isclose(
            np.array(numbers)[:, None], table.mean().to_numpy(), rtol=1e-9, atol=0
        ).any()
    # The gap's indicator makes up for the rounding, so this is still the fit that was made.
    plain = fit("ann", table, predictors=["b"], missing="informative", size=0, decay=0, cv=None)
    assert plain.predict(table)[0] == pytest.approx(table.y[::5].mean(), abs=1e-3)


def test_an_esm_keeps_no_coordinates_but_maps_new_sites():
    loaded = shared(fit("esm_net", sites(), coords=["east", "north"]))
    assert "Suitability map" not in page_of(loaded)[0]
    assert "Suitability map" in page_of(loaded, newdata=sites(seed=2).drop(columns="y"))[0]
