"""Reading layers at sites."""

import sys

import numpy as np
import pandas as pd
import pytest
import rasterio
from landscape import PLACE, climate, folder, in_degrees, survey, write

import validann_nb as vn

LAYERS = ["heat", "rain"]
WORLD = {"crs": "EPSG:4326", "transform": rasterio.Affine(1, 0, -180, 0, -1, 90)}


@pytest.mark.parametrize(
    "given",
    [
        lambda: folder(),
        lambda: folder(tiled=True, blockxsize=16, blockysize=16),
        lambda: [f"{folder()}/heat.tif", "now/rain.tif"],
        lambda: write("both.tif", *climate().values(), names=LAYERS),
        lambda: {"heat": (write("b.tif", *climate().values()), 1), "rain": ("b.tif", 2)},
        lambda: dict.fromkeys(LAYERS, write("both.tif", *climate().values(), names=LAYERS)),
    ],
)
def test_every_way_to_give_layers_reads_the_cells_under_the_sites(given):
    sites = survey().set_axis(range(500, 620))
    found = vn.extract(sites[["x", "y", "fir"]], given())
    pd.testing.assert_frame_equal(found, sites[["x", "y", "fir", *LAYERS]])


def test_sites_in_degrees_are_moved_to_the_layers():
    found = vn.extract(in_degrees(survey()), folder(), crs="EPSG:4326")
    pd.testing.assert_frame_equal(found[LAYERS], survey()[LAYERS])


def test_a_bands_scale_and_offset_are_applied():
    write("t.tif", np.full((60, 80), 2830), dtype="int16", scale=(0.1, -273))
    assert vn.extract(survey(3), "t.tif")["t"].tolist() == pytest.approx([10] * 3)


def test_longitudes_may_run_from_0():
    write("n.tif", np.indices((180, 360))[1], **WORLD)
    sites = pd.DataFrame({"lon": [350.5, -9.5], "lat": 5})
    assert vn.extract(sites, "n.tif")["n"].tolist() == [170, 170]


def test_a_site_on_nodata_or_without_coordinates_gets_a_gap_and_a_warning():
    sites = survey(5)[["x", "y"]]
    sites.loc[1], sites.loc[3, "x"] = rasterio.transform.xy(PLACE, 2, 2), np.nan
    with pytest.warns(UserWarning, match="2 of 5 sites lack a value.*row 1"):
        found = vn.extract(sites, folder())
    assert found.heat.isna().tolist() == [False, True, False, True, False]


def test_sites_off_the_map_are_refused_unless_gaps_are_asked_for():
    sites = survey(5)
    sites.loc[2, "x"] = 580_000  # the eastern edge belongs to no cell
    with pytest.raises(ValueError, match=r"1 of 5 sites lie off the map.*row 2 at 580,000.*gap"):
        vn.extract(sites, folder())
    with pytest.warns(UserWarning, match="1 of 5"):
        assert vn.extract(sites, "now", off_map="gap").rain.count() == 4


@pytest.mark.parametrize(
    ("sites", "options", "message"),
    [
        (survey(), {"coords": ("y", "x")}, r"seem swapped.*coords=\('x', 'y'\)"),
        (in_degrees(survey()), {"coords": ("lat", "lon"), "crs": 4326}, "are swapped"),
        (in_degrees(survey()).set_axis(["y", "x"], axis=1), {"crs": 4326}, "seem swapped"),
        (in_degrees(survey()), {}, "look like degrees.*EPSG:32633.*crs='EPSG:4326'"),
        (survey().eval("x = x + 1e6"), {}, "120 of 120 sites lie off the map.*crs="),
        (survey(), {"crs": 4326}, "off the map"),
        (survey(), {"crs": "Mars"}, "crs='Mars' is not known"),
        (survey().rename(columns={"x": "a"}), {}, "coords="),
        (survey(), {"background": 5000}, "Only 4,740 cells"),
        (survey(), {"background": 10**7}, "the limit is 1,000,000"),
    ],
)
def test_wrong_coordinates_are_refused_with_their_cause(sites, options, message):
    with pytest.raises(ValueError, match=message):
        vn.extract(sites, folder(), **options)


@pytest.mark.parametrize(
    ("shape", "profile", "message"),
    [
        ((30, 40), {}, "80 by 60 cells and 40 by 30"),
        ((60, 80), {"crs": "EPSG:32632"}, "EPSG:32633 and EPSG:32632"),
        (
            (60, 80),
            {"transform": rasterio.Affine(1000, 0, 500_500, 0, -1000, 5_060_000)},
            "500,500",
        ),
    ],
)
def test_layers_on_different_grids_are_refused(shape, profile, message):
    write(f"{folder()}/soil.tif", np.ones(shape), **profile)
    with pytest.raises(ValueError, match=f"'heat' and 'soil' are on different grids.*{message}"):
        vn.extract(survey(), "now")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("absent.tif", "no file 'absent.tif'"),
        ("text.csv", "Cannot read .* as a raster"),
        ("empty", "holds no GeoTIFF"),
        ({"heat": "two.tif"}, "has 2 bands. Say which is 'heat'"),
        ({"heat": ("two.tif", 3)}, "has 2 bands"),
        ({"x": ("two.tif", 1)}, "as a coordinate is"),
        (np.ones((2, 2)), "must be a raster file"),
    ],
)
def test_what_is_no_layer_is_refused(given, message, tmp_path):
    (tmp_path / "text.csv").write_text("a,b\n")
    (tmp_path / "empty").mkdir()
    write("two.tif", *climate().values())
    with pytest.raises(ValueError, match=message):
        vn.extract(survey(), given)


def test_background_sites_are_different_cells_with_data_in_the_sites_own_system():
    presences = in_degrees(survey(20)).assign(note="seen")
    found = vn.extract(presences, folder(), crs=4326, background=300, seed=1)
    assert list(found) == ["lon", "lat", *LAYERS, "presence"]
    assert found.presence.tolist() == ["presence"] * 20 + ["background"] * 300
    assert not found.isna().any(axis=None) and not found[20:].duplicated().any()
    pd.testing.assert_frame_equal(vn.extract(found, "now", crs=4326), found)
    assert vn.extract(presences, "now", crs=4326, background=300, seed=1).equals(found)


def test_background_sites_follow_area_and_not_cells():
    write("n.tif", np.ones((180, 360)), **WORLD)
    found = vn.extract(pd.DataFrame({"lon": [1], "lat": [1]}), "n.tif", background=3000, seed=1)
    assert (found.lat.abs() < 30).mean() == pytest.approx(0.5, abs=0.03)  # the sine of 30 degrees


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    layers = folder()
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(ValueError, match=r"pip install 'validann_nb\[geo\]'"):
        vn.extract(survey(), layers)
