import threading

import loky
import numpy as np
import pytest
from samples import classes, curve, fit, sites

import validann_nb as vn
from validann_nb.api import many_fits


def test_a_sweep_fits_every_response_and_size_on_the_same_folds():
    table = curve(40).assign(z=lambda t: t.y + t.c)
    comparison = vn.sweep(vn.ann, table, ["y", "z"], size="0,2-3", seed=1)
    assert comparison.table["size"].tolist() == [0, 2, 3] * 2
    assert comparison.table["response"].tolist() == ["y"] * 3 + ["z"] * 3
    for model in comparison.models:
        assert model.predictors == ["a", "b", "c"]
        np.testing.assert_equal(list(model.folds.split()), list(comparison.models[0].folds.split()))
    assert len(comparison.differences) == 6


def test_a_real_difference_is_told_from_a_tie():
    table = vn.sweep(vn.ann, curve(300), "y", size=[0, 5, 6], seed=1).table
    assert table["verdict"].iloc[0] == "worse"
    assert sorted(table["verdict"].iloc[1:]) == ["best", "cannot be told apart"]
    np.testing.assert_allclose(table["difference"], table["RMSE"] - table["RMSE"].min(), atol=1e-12)
    lines = table.set_index("verdict")[["lower", "difference", "upper"]]
    assert np.sign(lines.loc["worse"]).tolist() == [1, 1, 1]
    assert np.sign(lines.loc["cannot be told apart"]).tolist() == [-1, 1, 1]
    assert lines.loc["best"].tolist() == [0, 0, 0]


def test_a_sweep_over_decays():
    table = vn.sweep(vn.ann, classes(300), "y", decay="0.1,100", seed=1).table
    assert table["decay"].tolist() == [0.1, 100]
    assert table["verdict"].tolist() == ["best", "worse"]


def test_models_with_other_folds_are_validated_again_and_left_unchanged():
    first, second = fit("ann", classes(60)), fit("esm_net", classes(60), seed=2)
    third, before = fit("svem", classes(60), cv=None), second.scores
    comparison = vn.compare(first, second, third)
    for original, model in zip((first, second, third), comparison.models, strict=True):
        np.testing.assert_equal(list(model.folds.split()), list(first.folds.split()))
        assert model.method == original.method
    assert second.scores.equals(before)
    np.testing.assert_array_equal(comparison.models[2].wts, third.wts)


def test_models_of_other_rows_are_not_compared():
    with pytest.raises(ValueError, match="different rows"):
        vn.compare(fit("ann", curve(40)), fit("ann", curve(40, seed=1)))


def test_each_finding_in_a_comparison_links_to_its_evidence():
    comparison = vn.sweep(vn.ann, curve(300).eval("y = exp(2 * y)"), "y", size="2,3", seed=1)
    page = vn.report(comparison, "r.html").read_text("utf-8")
    assert page.count("See the evidence") == page.count("data-code=") > 1


def test_a_stopped_sweep_keeps_the_finished_models():
    running = vn.sweep.start(vn.ann, curve(), "y", size="1-10", seed=1)
    while running.progress.fraction <= 0.21:
        running.step()
    running.stop()
    comparison = running.result()
    assert [model.size for model in comparison.models] == [1, 2]
    assert "left 8 models unfitted" in repr(comparison)


def test_one_species_that_cannot_be_fitted_costs_the_others_nothing():
    table = sites().assign(rare=np.arange(40) < 2)
    comparison = vn.sweep(vn.esm_net, table, ["rare", "y"], list("abc"), seed=1)
    assert comparison.names == ["y"]
    assert "at least 3 presences" in comparison.failures["rare"]
    assert "Not fitted" in vn.report(comparison, "r.html").read_text("utf-8")


@pytest.fixture
def helped_at_once(monkeypatch):
    """Gives the names that were handed to other processes."""
    names, collect = [], many_fits._Helpers._collect
    monkeypatch.setattr(many_fits, "_SECONDS_BEFORE_HELP", 0)
    monkeypatch.setattr(many_fits, "_SECONDS_WORTH_HELP", -1)
    monkeypatch.setattr(many_fits, "worker_count", lambda: 2)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    monkeypatch.setattr(
        many_fits._Helpers, "_collect", lambda *a: names.append(a[1]) or collect(*a)
    )
    return names


def test_other_processes_help_a_long_sweep_and_change_nothing(helped_at_once):
    table = curve().assign(z=lambda t: t.y.mask(t.index == 3, -999))
    with pytest.warns(UserWarning, match="'z' has -999"):
        sweep = vn.sweep(vn.ann, table, ["y", "z"], size=2, decay=0.1, cv=3, seed=1)
    with pytest.warns(UserWarning):
        alone = vn.ann(table.drop(columns="y"), "z", size=2, decay=0.1, cv=3, seed=1)
    assert helped_at_once == ["z"] and sweep.names == ["y", "z"]
    np.testing.assert_array_equal(sweep.best["z"].wts, alone.wts)


def test_a_fit_that_cannot_be_sent_is_made_here(helped_at_once):
    lock = threading.Lock()

    def loss(y, y_hat, _):
        with lock:
            return np.square(y - y_hat)

    sweep = vn.sweep(vn.ann, curve(20), "y", size="0,1", decay=0.1, objfn=loss, maxit=3, cv=2)
    assert helped_at_once == ["size 1"] and sweep.names == ["size 0", "size 1"]


def test_every_pairs_difference_is_the_one_in_the_table():
    sweep = vn.sweep(vn.ann, curve(), "y", size="0-3", decay=[0.1, 3], cv=3, seed=1)
    best, pairs = sweep.table.RMSE.idxmin(), sweep.differences.set_index(["first", "second"])
    assert len(pairs) == 28
    for name, line in sweep.table.drop(best)[["difference", "lower", "upper"]].iterrows():
        flipped = (name, best) not in pairs.index
        found = -pairs.loc[best, name].iloc[[0, 2, 1]] if flipped else pairs.loc[name, best]
        assert found.tolist() == pytest.approx(line.tolist())
