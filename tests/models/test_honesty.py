"""A held-out row shapes nothing in the model that predicts it."""

import numpy as np
import pandas as pd
import pytest
from samples import METHODS, classes, codes, curve, mixed, table_for
from samples import fit_on_default_folds as fit
from sklearn.model_selection import KFold, TimeSeriesSplit

import validann_nb as vn


def held_out(model):
    return model.held_out_proba.assign(y=model.held_out) if model.levels else model.held_out


@pytest.mark.parametrize(
    ("method", "table"),
    [
        *((method, table_for(method, 48)) for method in METHODS),
        ("ann", classes(48, labels="pqr")),
        ("svem", classes(48)),
    ],
)
def test_a_folds_responses_do_not_reach_its_predictions(method, table):
    table = table.assign(fold=np.arange(48) % 4)
    changed, inside = table.copy(), table.fold == 0
    changed.loc[inside, "y"] = table.y.iloc[1] if table.y.dtype == object else 100.0
    before, after = (held_out(fit(method, t, cv="fold")) for t in (table, changed))
    assert before[inside].equals(after[inside])
    assert not before[~inside].equals(after[~inside])


@pytest.mark.parametrize("method", ["ann", "svem"])
def test_a_held_out_row_does_not_reach_the_scaling_or_the_filling_of_gaps(method):
    table = mixed(48).assign(fold=np.arange(48) % 4)
    changed = table.copy()
    changed.loc[4, ["a", "b"]] = 1000
    before, after = (fit(method, t, cv="fold", missing="informative") for t in (table, changed))
    others = (table.fold == 0) & (table.index != 4)
    assert before.held_out[others].equals(after.held_out[others])


def test_groups_are_held_out_whole():
    table = curve(60).assign(site=np.arange(60) // 5)
    model = vn.ann(table, "y", groups="site", seed=1)
    assert "site" not in model.predictors
    for train, test in model.folds.split():
        assert not set(table.site[train]) & set(table.site[test])
    with pytest.raises(ValueError, match="same groups on both sides"):
        vn.ann(table, "y", groups="site", cv=np.arange(60) % 3)


@pytest.mark.parametrize("spelling", [lambda day: day, str, lambda day: day.date()])
def test_a_lone_date_column_makes_folds_contiguous_in_time(spelling):
    table = curve(60).assign(day=pd.date_range("2020-01-01", periods=60))
    table = table.sample(frac=1, random_state=0)
    for _, test in vn.ann(table.assign(day=table.day.map(spelling)), "y", seed=1).folds.split():
        assert np.ptp(table.day.iloc[test].to_numpy()) == np.timedelta64(len(test) - 1, "D")


def test_folds_of_classes_are_stratified():
    table = curve(100).assign(y=np.arange(100) < 10)
    assert [table.y[test].sum() for _, test in vn.ann(table, "y").folds.split()] == [1] * 30


def test_copies_of_a_row_cannot_make_noise_look_predictable():
    noise = curve(40).assign(y=np.random.default_rng(5).normal(size=40))
    table = pd.concat([noise] * 3, ignore_index=True)
    model = vn.ann(table, "y", size=10, decay=0, seed=1)
    assert model.scores.loc["held_out", "CE"] < 0.1
    assert {"no_skill", "leakage"} <= set(codes(model))
    careless = vn.ann(table, "y", cv=KFold(3), seed=1)
    assert "different folds" in codes(careless)["leakage"].text


@pytest.mark.parametrize("cv", [TimeSeriesSplit(3), list(TimeSeriesSplit(3).split(range(80)))])
def test_rows_that_a_splitter_never_tests_have_no_held_out_prediction(cv):
    model = vn.ann(curve(), "y", cv=cv, seed=1)
    assert model.held_out.isna().tolist() == [True] * 20 + [False] * 60


def test_without_cross_validation_every_view_says_so():
    model = vn.ann(curve(), "y", cv=None, seed=1)
    assert list(model.scores.index) == ["training"]
    for view in (repr(model), model._repr_html_(), vn.report(model, "r.html").read_text("utf-8")):
        assert "has not been tested" in " ".join(view.split())


def test_esm_finds_no_skill_in_noise_where_the_published_method_does():
    ours, published = [], []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        try:
            model = vn.esm_net(rng.normal(size=(20, 8)), [0, 1] * 10, cv=5, seed=seed)
        except ValueError as error:
            assert "There is no model" in str(error)
            continue
        ours.append(model.performance.loc["max_sens_spec", ["AUC_mean", "TSS_mean"]])
        published.append(model.published_performance["AUC_mean"].iloc[0])
    auc, tss = np.mean(ours, axis=0)
    assert abs(auc - 0.5) < 0.05 and abs(tss) < 0.1
    assert np.mean(published) > 0.65
