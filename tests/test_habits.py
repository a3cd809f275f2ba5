"""What users bring from other libraries and other ways of running Python."""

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
from samples import classes, curve
from samples import fit_on_default_folds as fit
from threadpoolctl import threadpool_info

import validann_nb as vn
from validann_nb.cli import main
from validann_nb.engine.cores import one_blas_thread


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
    monkeypatch.setattr("validann_nb.api.progress._SECONDS_BEFORE", 0)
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
