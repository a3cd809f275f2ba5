from itertools import combinations, islice

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import classes, codes, curve, fit, mixed, sites

import validann_nb as vn
from validann_nb.methods.svem.recipe import left_out_sets
from validann_nb.stats.thresholds import THRESHOLDS


def test_svem_averages_the_runs_that_it_keeps():
    table = curve(30)
    model = vn.svem(table, "y", exclude=0.3, cv=None, seed=1)
    runs = model.members.groupby("status")["oob_rase"]
    assert runs.size().to_dict() == {"excluded": 30, "kept": 70}
    assert runs.max()["kept"] <= runs.min()["excluded"]
    assert model.oob_rase == approx(np.sqrt(np.square(model.members["oob_rase"]).mean()))
    members = [vn.from_weights(wts, (3, 3, 1), predictors=list("abc")) for wts in model.wts]
    mean = np.mean([member.predict(table) for member in members], axis=0)
    np.testing.assert_allclose(model.predict(table), mean)


def test_svem_without_rows_out_of_the_bag_is_judged_by_validation_error():
    model = fit("svem", curve(30), leave_out=0)
    runs = model.members.groupby("status")["validation_rase"]
    assert runs.max()["kept"] <= runs.min()["excluded"]
    assert np.isnan(model.oob_rase)
    assert "Validation RASE" in model.summary()


@pytest.mark.parametrize("size", [1, 2, 3])
def test_no_set_of_rows_is_left_out_twice_before_all_are_used(size):
    every = list(combinations(range(6), size))
    drawn = list(islice(left_out_sets(6, size, np.random.default_rng(0)), 2 * len(every)))
    assert sorted(drawn[: len(every)]) == sorted(drawn[len(every) :]) == every


def test_svem_of_an_ordinal_response_has_cumulative_roc_curves():
    table = classes(45, labels=["low", "mid", "high"])
    table["y"] = pd.Categorical(table.y, ["low", "mid", "high"], ordered=True)
    model = vn.svem(table, "y", seed=1)
    assert len(model.members) == 50
    curves = vn.assess(model).charts["roc"].layer[0].data["curve"].unique()
    assert [name.split(" (AUC 0.")[0] for name in curves] == ["at least mid", "at least high"]


def test_svem_takes_fractional_frequencies_and_informative_gaps():
    table = mixed(40).assign(frequency=np.linspace(0.2, 1.5, 40))
    model = fit("svem", table, weights="frequency", missing="informative")
    assert model.predictors == ["a", "b", "c", "soil"]
    assert model.scores.loc["held_out", "CE"] > 0.4


def test_a_stopped_svem_keeps_its_finished_runs():
    running = vn.svem.start(curve(30), "y", n_models=20_000, cv=3, seed=1)
    while running.progress.fraction < 0.02:
        running.step()
    running.stop()
    model = running.result()
    assert 0 < len(model.members) < 20_000
    assert model.scores.loc["held_out", "CE"] > 0.5
    assert "stopped" in codes(model)


def test_esm_weighs_each_pair_by_somers_d():
    table = sites().assign(d=np.random.default_rng(3).normal(size=40))
    model = vn.esm_net(table, "y", coords=["east", "north"], seed=1)
    members = model.members
    pairs = list(zip(members.predictor_1, members.predictor_2, strict=True))
    assert pairs == list(combinations("abcd", 2))
    skill = (2 * (members.AUC - 0.5)).clip(lower=0)
    np.testing.assert_allclose(members.weight, skill / skill.sum())
    assert (members.status == "no skill").tolist() == (skill == 0).tolist()
    for (first, second), weights in zip(
        np.array(pairs)[skill > 0], model.named_weights.T.iloc, strict=True
    ):
        used = {source for (source, _), weight in weights.items() if weight} & set("abcd")
        assert used == {first, second}


def test_esm_predicts_presence_at_a_named_threshold():
    table = vn.part_random(sites(), "y", "rep_kfold", folds=3, replicates=2, seed=1)
    model = vn.esm_net(table, "y", list("abc"), ".part", seed=1)
    assert list(model.performance.index) == list(THRESHOLDS)
    assert list(model.performance) == list(model.published_performance)
    assert model.performance[["n_presences", "n_absences"]].iloc[0].tolist() == [20, 20]
    for name, value in model.performance["thr_value"].items():
        assert model.predict(table, name).tolist() == (model.suitability(table) >= value).tolist()
    assert model.predict(table).equals(model.predict(table, "max_sens_spec"))


def test_esm_size_and_decay_take_effect():
    usual, smooth = (fit("esm_net", classes(40), decay=decay, size=4) for decay in (0.1, 3))
    assert usual.size == 4
    assert smooth.suitability(classes(40)).std() < 0.6 * usual.suitability(classes(40)).std()


def test_esm_of_two_predictors_has_one_member():
    assert fit("esm_net", classes(40), predictors=["a", "b"]).members.weight.tolist() == [1]


def test_esm_says_when_there_is_no_model():
    table = pd.DataFrame({"a": np.arange(24.0), "y": np.arange(24) // 6 % 2, "fold": [0, 1] * 12})
    table = table.assign(a=(table.y ^ table.fold) + table.a / 100).eval("b = a ** 2")
    with pytest.raises(ValueError, match="There is no model"):
        vn.esm_net(table, "y", partition="fold", seed=1)


def test_esm_stopped_in_its_nested_validation_keeps_the_model_but_claims_no_score():
    table = vn.part_random(sites(400), "y", "rep_kfold", folds=5, replicates=5, seed=1)
    running = vn.esm_net.start(table, "y", partition=".part", seed=1)
    while running.progress.stage != "Validating":
        running.step()
    running.stop()
    model = running.result()
    assert model.stopped and model.held_out is None and "not_validated" in codes(model)
    assert model.suitability(table).between(0, 1).all()


def test_a_map_of_many_sites_is_binned():
    model = fit("esm_net", sites(), coords=["east", "north"])
    chart = model.suitability_map(sites(50_000))
    assert 1000 < len(chart.data) <= 72 * 72
    assert "binned" in chart.description


@pytest.mark.parametrize(
    ("method", "settings", "columns", "labels"),
    [
        ("kfold", {"folds": 4}, [".part"], 4),
        ("rep_kfold", {"folds": 2, "replicates": 3}, [".part1", ".part2", ".part3"], 2),
        ("loocv", {}, [".part"], 40),
        ("boot", {"replicates": 2, "proportion": 0.7}, [".part1", ".part2"], 2),
    ],
)
def test_partitions_are_stratified_and_serve_as_folds(method, settings, columns, labels):
    table = vn.part_random(classes(40), "y", method, seed=1, **settings)
    assert list(table)[4:] == columns
    counts = pd.crosstab(table[columns[0]], table.y)
    assert len(counts) == labels
    assert (counts["no"] - counts["yes"]).abs().max() <= 1
    model = vn.esm_net(table, "y", partition=".part", seed=1)
    assert model.predictors == ["a", "b", "c"]
    assert model.performance["AUC_mean"].iloc[0] > 0.7


@pytest.mark.parametrize(("runs", "in_a_fold"), [(20, 20), (50, 34), (120, 40)])
def test_an_svems_folds_make_a_third_of_its_runs(runs, in_a_fold):
    model = vn.svem(curve(20), "y", n_models=runs, tours=1, exclude=0, cv=2, seed=1)
    sizes = [len(one.weights) for one in (model.networks, *model.validation.predictors)]
    assert sizes == [runs, in_a_fold, in_a_fold]


@pytest.mark.parametrize("seed", range(6))
def test_the_lowest_presence_threshold_keeps_every_presence_however_it_is_asked_for(seed):
    table = sites(seed=seed)[["a", "b", "c", "y"]]
    model = fit("ann", table, size=2, decay=0.1, cv=None, thr="lpt", seed=seed)
    presences = table[table.y == 1]
    lowest = presences.loc[[model.suitability(presences).idxmin()]]
    assert model.thresholds["lpt"] == pytest.approx(model.suitability(lowest).item(), rel=1e-9)
    # Another machine, a page or a spreadsheet works the same score out in another order.
    assert model.thresholds["lpt"] < model.suitability(lowest).item() * (1 - 1e-14)
    for thr in (None, "lpt", model.thresholds["lpt"]):
        assert model.predict(presences, thr).all() and model.predict(lowest, thr).all()
