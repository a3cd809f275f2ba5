import numpy as np
import pytest
from samples import classes, curve, fit, sites

import validann_nb as vn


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
