import json
import re
import sqlite3
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import classes, curve, fit, outputs

import validann_nb as vn

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def model():
    return fit("ann", classes())


def test_saving_and_loading_is_the_identity(any_model):
    model, table = any_model
    model.save("first.vnn", include_rows=True)
    loaded = vn.load("first.vnn")
    loaded.save("second.vnn", include_rows=True)
    assert Path("first.vnn").read_bytes() == Path("second.vnn").read_bytes()
    np.testing.assert_array_equal(outputs(loaded, table), outputs(model, table))
    pd.testing.assert_series_equal(loaded.held_out, model.held_out, check_exact=True)
    pd.testing.assert_frame_equal(loaded.members, model.members, check_exact=True)
    assert vn.report(loaded, "a.html").read_bytes() == vn.report(model, "b.html").read_bytes()


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([f"plot {n}" for n in range(40)], name="plot"),
        pd.date_range("2020-03-01", periods=40),
        pd.date_range("2020-03-01", periods=40, tz="Europe/Paris"),
        pd.date_range("2020-03-01", periods=40, tz="UTC"),
        pd.period_range("2020-01", periods=40, freq="M"),
        pd.MultiIndex.from_product([["p", "q"], range(20)], names=["site", "visit"]),
    ],
    ids=lambda index: str(index.dtype),
)
def test_the_index_survives(index):
    fit("ann", curve(40).set_axis(index)).save("m.vnn", include_rows=True)
    loaded = vn.load("m.vnn").held_out.index
    assert loaded.equals(index) and loaded.names == index.names
    assert list(map(str, loaded)) == list(map(str, index))


def test_an_imported_network_and_a_custom_objective_can_be_saved():
    def absolute(y, y_hat, par_of):
        return np.abs(y - y_hat - par_of[0])

    imported = vn.from_weights(np.arange(11) / 9, (3, 2, 1), predictors=list("abc"))
    for model in (imported, fit("ann", curve(30), size=1, objfn=absolute, par_of=[0], cv=2)):
        model.save("m.vnn")
        assert vn.load("m.vnn").predict(curve()).equals(model.predict(curve()))
        assert vn.load("m.vnn").code() == model.code()


def test_unused_columns_are_not_stored():
    table = curve().assign(patient=[f"SECRET{n}" for n in range(80)])
    fit("ann", table).save("m.vnn", include_rows=True)
    assert b"SECRET" not in Path("m.vnn").read_bytes()
    assert b"patient" not in Path("m.vnn").read_bytes()


@pytest.mark.parametrize("name", ["ann", "svem", "esm", "imported"])
def test_what_was_stored_in_format_1_still_opens(name):
    expected = json.loads((STORED / "format_1.json").read_text())[name]
    Path("fits.db").write_bytes((STORED / "format_1.db").read_bytes())
    table = pd.DataFrame(expected["rows"])
    for model in (vn.load(STORED / f"format_1_{name}.vnn"), vn.Fits("fits.db")[expected["id"]]):
        np.testing.assert_allclose(outputs(model, table), expected["outputs"], rtol=1e-12)
        np.testing.assert_allclose(model.scores, np.reshape(expected["scores"], model.scores.shape))
        assert vn.report(model, "r.html").exists()
        model.save("new.vnn", include_rows=True)
        assert vn.report(vn.load("new.vnn"), "s.html").read_bytes() == Path("r.html").read_bytes()
        model.save("new.vnn")
        pd.testing.assert_frame_equal(vn.load("new.vnn").scores, model.scores)


def test_format_1_opens_whole():
    esm, svem, ann = (vn.load(STORED / f"format_1_{name}.vnn") for name in ("esm", "svem", "ann"))
    expected = json.loads((STORED / "format_1_details.json").read_text())
    assert esm.performance.filter(like="_mean").drop(columns="BOYCE_mean").iloc[
        0
    ].tolist() == pytest.approx(expected["performance"], nan_ok=True)
    assert esm.performance["BOYCE_mean"].notna().all()
    assert "Suitability map" in vn.report(esm, "r.html").read_text("utf-8")
    assert [svem.oob_rase, ann.decay, ann.value] == expected["numbers"]
    assert (
        ann.held_out.astype(str).to_dict()
        == pd.Series(expected["held_out"], ann.held_out.index).to_dict()
    )
    assert list(map(str, ann.held_out.index)) == expected["index"]
    assert [model.members.to_json() for model in (esm, svem, ann)] == expected["members"]


@pytest.mark.parametrize("path", sorted(STORED.glob("format_2_*.vnn")), ids=lambda path: path.stem)
def test_what_was_stored_in_format_2_still_opens(path):
    expected, model = json.loads((STORED / "format_2.json").read_text())[path.stem], vn.load(path)
    np.testing.assert_allclose(
        outputs(model, pd.DataFrame(expected["rows"])), expected["outputs"], rtol=1e-12
    )
    np.testing.assert_allclose(model.scores, expected["scores"])
    assert "Held-out rows" in vn.report(model, "r.html").read_text("utf-8")


@pytest.mark.parametrize("include_rows", [False, True])
def test_the_document_is_valid_json_and_every_key_is_in_the_manual(any_model, include_rows):
    def keys(value, inside=""):
        if isinstance(value, list):
            return {key for item in value for key in keys(item)}
        if not isinstance(value, dict) or inside in ("settings", "versions", "thresholds"):
            return set()
        return set(value).union(*(keys(item, key) for key, item in value.items()))

    any_model[0].save("m.vnn", include_rows=include_rows)
    with zipfile.ZipFile("m.vnn") as archive:
        document = json.loads(archive.read("validann_nb.json"), parse_constant=pytest.fail)
    manual = (STORED.parents[1] / "docs/model-files.md").read_text("utf-8")
    assert keys(document) <= set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", manual))))


def test_damage_anywhere_is_noticed_or_harmless(model):
    model.save("m.vnn")
    whole = Path("m.vnn").read_bytes()
    for position in range(0, len(whole), 211):
        for damaged in (whole[:position], whole[:position] + b"\xa5" + whole[position + 1 :]):
            Path("m.vnn").write_bytes(damaged)
            try:
                vn.load("m.vnn").save("again.vnn")
            except ValueError as error:
                assert "damaged" in str(error)
            else:
                assert Path("again.vnn").read_bytes() == whole


def test_a_file_from_a_newer_version_asks_for_an_upgrade():
    with zipfile.ZipFile("m.vnn", "w") as archive:
        archive.writestr("validann_nb.json", '{"format": 3}')
    with pytest.raises(ValueError, match=r"format 3, from a newer.*Upgrade"):
        vn.load("m.vnn")


def test_a_pickled_array_is_never_unpickled():
    with zipfile.ZipFile("m.vnn", "w") as archive:
        archive.writestr("validann_nb.json", '{"format": 1, "arrays": 1, "model": {"array": 0}}')
        with archive.open("0.npy", "w") as entry:
            np.save(entry, np.array([{}]))
    with pytest.raises(ValueError, match="allow_pickle=False"):
        vn.load("m.vnn")


def test_a_failed_save_leaves_the_old_file(model, monkeypatch, tmp_path):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    model.save("m.vnn")
    monkeypatch.setattr(np.lib.format, "write_array", full)
    with pytest.raises(ValueError, match="No space left"):
        fit("ann", curve()).save("m.vnn")
    assert vn.load("m.vnn").scores.equals(model.scores)
    assert [path.name for path in tmp_path.iterdir()] == ["m.vnn"]


def test_fits_are_listed_and_their_ids_never_reused(model):
    fits, name = vn.Fits("fits.db"), "x'); DROP TABLE fits; --"
    assert fits.table().empty and "0 fits" in repr(fits)
    assert [fits.add(model, name), fits.add(fit("ann", curve(), cv=None))] == [1, 2]
    fits.remove(2)
    assert fits.add(fit("svem", curve(30))) == 3
    table = vn.Fits("fits.db").table()
    assert table["name"].to_dict() == {1: name, 3: "svem of y"}
    assert table.loc[1, "AUC"] == pytest.approx(model.scores.loc["held_out", "AUC"])
    assert table.loc[1, "settings"]["seed"] == 1
    with pytest.raises(ValueError, match=r"no fit with id 2\. Its ids are 1 and 3"):
        fits[2]


def test_assessing_a_stored_fit_changes_nothing(model):
    fitid, before = vn.Fits("fits.db").add(model, "trial"), Path("fits.db").read_bytes()
    result = vn.assess(fitid=fitid, fits="fits.db", newdata=classes(seed=3), positive="no")
    assert result.info[["id", "name"]].tolist() == [1, "trial"]
    assert result.confusion.equals(vn.assess(model, newdata=classes(seed=3)).confusion)
    assert Path("fits.db").read_bytes() == before


def test_another_programs_file_is_left_alone():
    database = sqlite3.connect("other.db")
    database.execute("CREATE TABLE people (name)")
    database.close()
    Path("notes.txt").write_text("not a database, but long enough to have a header" * 5)
    for name, message in {"other.db": "other program", "notes.txt": "not a database"}.items():
        before = Path(name).read_bytes()
        with pytest.raises(ValueError, match=message):
            vn.Fits(name)
        assert Path(name).read_bytes() == before


def start_adding(times):
    code = (
        "import validann_nb as vn; model, fits = vn.load('m.vnn'), vn.Fits('fits.db')\n"
        f"for _ in range({times}): print(fits.add(model), flush=True)"
    )
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE)


def test_several_processes_can_add_at_once(model):
    model.save("m.vnn")
    writers = [start_adding(15) for _ in range(4)]
    ids = [int(line) for writer in writers for line in writer.communicate()[0].split()]
    assert sorted(ids) == list(vn.Fits("fits.db")) == list(range(1, 61))


def test_a_killed_writer_loses_nothing_that_was_added():
    model = fit("ann", curve(20_000), cv=2, size=1)
    model.save("m.vnn", include_rows=True)
    for _ in range(3):
        with start_adding(200) as writer:
            added = [int(writer.stdout.readline()) for _ in range(3)]
            while not Path("fits.db-journal").exists() and writer.poll() is None:
                pass
            writer.kill()
        fits = vn.Fits("fits.db")
        assert set(added) <= set(fits)
        assert all(fits[fitid].value == model.value for fitid in fits)


def test_the_advice_on_storing_a_comparison_works():
    fits, sweep = vn.Fits("fits.db"), vn.sweep(vn.ann, curve(), "y", size="0,1", cv=2, seed=1)
    with pytest.raises(ValueError, match=r"add each of its \.models\."):
        fits.add(sweep)
    assert list(map(fits.add, sweep.models)) == [1, 2]
