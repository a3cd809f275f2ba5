"""Predicting every cell of a map."""

import base64
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import rasterio
from landscape import CRS, PLACE, SEA, SHAPE, bands_of, cells_as_table, climate, folder, survey
from landscape import write as write_layer
from samples import fit
from sklearn.linear_model import LogisticRegression

import validann_nb as vn
from validann_nb.api.job import Job
from validann_nb.api.projection import projecting
from validann_nb.cli import main
from validann_nb.rasters import projection

pytestmark = pytest.mark.filterwarnings("ignore:.*far outside the data")
LAYERS = ["heat", "rain"]


@cache
def model_of(response="fir", method="committee"):
    return fit(method, survey(), response, LAYERS, coords=("x", "y"), **_folds(method))


def _folds(method):
    return {} if method == "esm_net" else {"cv": 3}


def on_the_map(values, shape=SHAPE):
    cells = np.asarray(values, float).reshape(shape).copy()
    cells[SEA] = np.nan
    return cells


def assert_close(found, expected):
    np.testing.assert_allclose(found, on_the_map(expected, found.shape), rtol=1e-5, atol=2e-6)


@pytest.mark.parametrize("method", ["committee", "ann", "svem"])
@pytest.mark.parametrize("response", ["fir", "mass"])
def test_the_bands_are_what_the_model_gives_for_a_table_of_the_cells(method, response):
    model, cells = model_of(response, method), cells_as_table()
    result = model.predict_raster(folder(), "out.tif")
    bands = bands_of(result)
    first = "suitability" if response == "fir" else "prediction"
    assert list(bands) == result.bands == [first, "novelty", "spread"]
    assert_close(bands[first], (model.suitability if response == "fir" else model.predict)(cells))
    assert_close(bands["novelty"], model.novelty(cells))
    spread = on_the_map(model.predict_members(cells).std(axis=1, ddof=0))
    np.testing.assert_allclose(bands["spread"], spread, atol=2e-5)
    with rasterio.open("out.tif") as file:
        assert (file.crs, file.transform) == (rasterio.CRS.from_string(CRS), PLACE)
        assert np.isnan(file.nodata) and file.read(1, masked=True).mask.sum() == 60


def test_classes_are_numbered_and_named_in_the_file():
    model = model_of("zone")
    result = model.predict_raster(folder(), "out.tif")
    classes = model.predict(cells_as_table()).map({"cold": 1, "mild": 2, "warm": 3})
    assert_close(bands_of("out.tif")["class"], classes)
    assert result.areas.loc["zone", "class_mild"] == (classes == 2).sum()
    with rasterio.open("out.tif") as file:
        assert file.tags()["classes_zone"] == "1 = cold; 2 = mild; 3 = warm"


def test_a_scenario_gives_the_range_kept_lost_and_gained():
    model = model_of()
    result = model.predict_raster(folder(), "out.tif", thr=0.4, scenario=folder("warm", 1.5))
    now, then = (model.predict(cells_as_table(more), thr=0.4) == 1 for more in (0, 1.5))
    bands, areas = bands_of("out.tif"), result.areas.loc["fir"]
    assert_close(bands["range"], now)
    assert_close(bands["change"], then.astype(int) - now)
    expected = [
        4740,
        now.sum(),
        then.sum(),
        (now & then).sum(),
        (now & ~then).sum(),
        (then & ~now).sum(),
    ]
    assert (
        areas[["mapped", "range", "scenario_range", "kept", "lost", "gained"]].tolist() == expected
    )
    novel = on_the_map(model.novelty(cells_as_table(1.5))) > 1
    assert areas["scenario_novel"] == novel.sum() > areas["novel"]
    assert f"loses {areas['lost']:,.0f} km²" in " ".join(repr(result).split())


def test_cells_in_degrees_add_up_to_the_earths_area():
    world = {"crs": "EPSG:4326", "transform": rasterio.Affine(4.5, 0, -180, 0, -3, 90)}
    layers = {name: write_layer(f"{name}.tif", np.full(SHAPE, 5), **world) for name in LAYERS}
    areas = model_of().predict_raster(layers).areas
    assert areas.loc["fir", "mapped"] == pytest.approx(510_065_622, rel=1e-6)


@pytest.mark.parametrize("profile", [{}, {"tiled": True}])
def test_windows_and_workers_change_nothing(profile, monkeypatch):
    model, shape = model_of("mass", "ann"), (700, 530)
    layers = folder(shape=shape, **profile)
    monkeypatch.setattr(projection, "_NUMBERS_PER_WINDOW", 300_000)
    with ProcessPoolExecutor(2) as pool:
        result = model.predict_raster(layers, "out.tif", executor=None if profile else pool)
    band = bands_of("out.tif")["prediction"]
    assert_close(band, model.predict(cells_as_table(shape=shape)))
    np.testing.assert_array_equal(next(iter(result.overview.values())), band[::2, ::2])
    assert result.areas.loc["mass", "mean"] == pytest.approx(np.nanmean(band))


def test_a_sweep_maps_every_species_and_their_richness():
    table = survey().eval("oak = 1 * (rain > 900)")
    sweep = vn.sweep(vn.ann, table, ["fir", "oak"], LAYERS, size=1, decay=0.1, cv=3, seed=1)
    result = sweep.predict_raster(folder(), "out.tif", scenario=folder("warm", 1))
    bands, cells = bands_of("out.tif"), cells_as_table()
    assert result.bands[:4] == ["fir", "oak", "richness", "novelty"]
    ranges = [model.predict(cells, thr="max_sens_spec") for model in sweep.models]
    assert_close(bands["oak"], sweep.best["oak"].suitability(cells))
    assert_close(bands["richness"], sum(ranges))
    assert np.nanmax(bands["richness"]) == 2
    assert_close(bands["change"], bands["scenario_richness"] - bands["richness"])
    assert result.areas["range"].tolist() == [one.sum() for one in ranges]
    assert "Richness in the scenario" in vn.report(result, "r.html").read_text("utf-8")


def test_an_estimator_and_a_saved_model_are_mapped_too():
    table, cells = survey(), cells_as_table()
    fitted = LogisticRegression().fit(table[LAYERS], table.fir)
    result = vn.from_sklearn(fitted).predict_raster(folder(), "out.tif")
    assert result.bands == ["suitability"]
    assert_close(bands_of(result)["suitability"], fitted.predict_proba(cells.fillna(0))[:, 1])
    model_of().save("m.vnn")
    shared = vn.load("m.vnn").predict_raster("now", "out.tif")
    assert_close(bands_of(shared)["suitability"], model_of().suitability(cells))


def test_unknown_categories_and_undeclared_nodata_become_nodata_with_one_warning():
    table = survey().assign(soil=np.resize(["1", "2"], 120))
    model = fit("ann", table, "mass", [*LAYERS, "soil"], size=1, cv=None)
    soil = np.resize([1.0, 2], SHAPE)
    soil[50] = 7
    write_layer(f"{folder(nodata=None)}/soil.tif", soil, dtype="uint8", nodata=255)
    with pytest.warns(
        UserWarning, match=r"7 in 'soil' \(80 cells\) and -9999 in 'heat' \(60"
    ) as said:
        band = bands_of(model.predict_raster("now", "out.tif"))["prediction"]
    assert len(said) == 1
    known = np.where(soil == 7, np.nan, soil).ravel()
    assert_close(band, model.predict(cells_as_table().assign(soil=known)))


def test_no_layer_is_overwritten_and_a_stop_leaves_the_old_map():
    model, layers = model_of(), folder()
    with pytest.raises(ValueError, match="not a map of predictions"):
        model.predict_raster(layers, "now/heat.tif")
    before = Path(model.predict_raster(layers, "out.tif")).read_bytes()
    job = Job(projecting({"fir": model}, folder("warm", 2), "out.tif"))
    job.stop()
    with pytest.raises(ValueError, match="stopped"):
        job.result()
    assert Path("out.tif").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["now", "out.tif", "warm"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda: {"rasters": "now/heat.tif"}, "no layer for the predictor 'rain'"),
        (lambda: {"scenario": folder("big", shape=(90, 80))}, "different grids"),
        (lambda: {"thr": "best"}, "thr='best' is not known"),
        (lambda: {"executor": 2}, "executor must be"),
        (
            lambda: {"rasters": write_layer("sea.tif", *[np.full(SHAPE, np.nan)] * 2)},
            "No cell has a usable value",
        ),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(options, message):
    with pytest.raises(ValueError, match=message):
        model_of().predict_raster(**({"rasters": folder(), "path": "out.tif"} | options()))
    assert not Path("out.tif").exists()


@pytest.mark.parametrize("upside_down", [False, True])
def test_the_map_draws_each_cell_where_it_lies_with_the_presences(upside_down):
    layers = folder()
    if upside_down:
        place = rasterio.Affine(1000, 0, 500_000, 0, 1000, 5_000_000)
        for name, cells in climate().items():
            write_layer(f"now/{name}.tif", cells[::-1], transform=place)
    model = model_of()
    picture, _, points = model.predict_raster(layers).charts["range"].layer
    assert picture.data.loc[0, ["x", "x2", "y", "y2"]].tolist() == [500, 580, 5060, 5000]
    png = base64.b64decode(picture.data.url[0].partition(",")[2])
    with warnings.catch_warnings(action="ignore"), rasterio.MemoryFile(png).open() as file:
        codes = file.read(1)[5::11, 5::11]
    expected = on_the_map(model.predict(cells_as_table(), thr="max_sens_spec"))
    np.testing.assert_array_equal(np.where(codes == 255, np.nan, codes % 2), expected)
    assert (codes[on_the_map(model.novelty(cells_as_table())) < 1] < 2).all()  # none is hatched
    assert points.data.x.tolist() == (survey().query("fir == 1").x / 1000).tolist()


def test_a_report_without_rows_draws_no_presence():
    result = model_of().predict_raster(folder())
    assert "Points are the" in vn.report(result, "a.html").read_text("utf-8")
    assert "Points are the" not in vn.report(result, "b.html", include_rows=False).read_text(
        "utf-8"
    )


def test_the_command_goes_from_presences_and_layers_to_a_map(capsys):
    survey().query("fir == 1")[["x", "y"]].to_csv("seen.csv", index=False)
    layers = ["--layers", folder(), "--scenario", folder("warm", 1), "--random-sites", "100"]
    fitting = ["--size", "1", "--decay", "1", "--cv", "3", "--seed", "1", "--save", "m.vnn"]
    assert (
        main(["report", "seen.csv", *layers, *fitting, "--geotiff", "a.tif", "-o", "r.html"]) == 0
    )
    assert "Range gained and lost" in Path("r.html").read_text("utf-8")
    mapping = ["m.vnn", "now", "--scenario", "warm", "--thr", "max_sens_spec"]
    assert main(["map", *mapping, "-o", "b.tif", "--report", "m.html"]) == 0
    assert capsys.readouterr().out.count("The predicted range is") == 2
    for name in ("suitability", "change"):
        np.testing.assert_allclose(bands_of("a.tif")[name], bands_of("b.tif")[name], atol=1e-6)
    exec(vn.load("m.vnn").code(), names := {})
    assert_close(bands_of("a.tif")["suitability"], names["model"].suitability(cells_as_table()))


def test_the_lab_reads_layers_at_its_sites_and_maps_them():
    lab = vn.Lab(survey()[["x", "y", "fir"]], "fir")
    lab.preparation.fields["layers"].control.value = folder()
    lab.preparation.button.click()
    assert list(lab.controls.read().predictors) == LAYERS
    lab.deciding["scenario"].control.value = folder("warm", 1)
    for name, text in {"members": "3", "cv": "3"}.items():
        lab.controls.fields[name].control.value = text
    assert (lab.fit().predictors, lab.model.settings["coords"]) == (LAYERS, ["x", "y"])
    assert "Range gained and lost" in lab.panel.state.page["html"]
