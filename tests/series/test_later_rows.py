"""Judging a series: rivals on later rows, KGE, and scores of its parts."""

from functools import cache
from pathlib import Path

import hydroeval
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from samples import classes, fit, river
from scipy.signal import lfilter
from sklearn.metrics import log_loss, r2_score

import validann_nb as vn
from validann_nb.cli import main


@cache
def calibrated(lag=1):
    earlier, later = vn.split_at(vn.lagged(river(), {"flow": lag}), "2001-06-01")
    return fit("ann", earlier, "flow", ["rain", f"flow_lag{lag}"], size=1, decay=0.1), later


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


def test_all_are_scored_on_the_rows_that_all_predict():
    model, later = calibrated()
    later = later.assign(other=later.other.mask(later.index % 10 == 0))
    result = vn.compare(model, newdata=later, rivals={"SAC": "other"})
    rows = later.dropna()
    predictions = {"ann": model.predict(rows), "SAC": rows.other, "persistence": rows.flow_lag1}
    assert list(result.table.index) == list(predictions)
    for name, line in predictions.items():
        assert result.table.loc[name, "RMSE"] == pytest.approx(rmse(rows.flow - line))
        assert result.table.loc[name, "CE"] == pytest.approx(r2_score(rows.flow, line))
    assert result.table.verdict.tolist() == ["best", "worse", "worse"]
    assert result.best == {"flow": model} and len(result.differences) == 3
    assert f"leaves out {len(later) - len(rows)} " in " ".join(repr(result).split())
    assert "2001-06-01" in vn.report(result, "r.html").read_text("utf-8")


def test_a_difference_has_the_interval_of_a_regression_clustered_by_stretches():
    model, later = calibrated()
    line = vn.compare(model, newdata=later, rivals="other").table.loc["other"]
    own, other = np.square(later.flow - model.predict(later)), np.square(later.flow - later.other)
    stretches = np.arange(len(later)) // int(np.sqrt(len(later) - 1))
    mean = sm.OLS((other - own).to_numpy(), np.ones(len(later)))
    ends = mean.fit(cov_type="cluster", cov_kwds={"groups": stretches}, use_t=True).conf_int()[0]
    expected = ends / (own.mean() ** 0.5 + other.mean() ** 0.5)
    assert [line.lower, line.upper] == pytest.approx(expected)


def test_equally_good_rivals_with_lasting_errors_are_seldom_told_apart():
    model, _ = calibrated()
    rng, later = np.random.default_rng(1), vn.lagged(river(2000, seed=1), {"flow": 1})
    errors = lfilter([1], [1, -0.9], rng.normal(size=(40, 2000)))
    rivals = {f"r{n}": later.flow + line for n, line in enumerate(errors)}
    gaps = vn.compare(model, newdata=later, rivals=rivals).differences
    gaps = gaps[gaps["first"].isin(rivals) & gaps["second"].isin(rivals)]
    assert ((gaps.lower > 0) | (gaps.upper < 0)).mean() < 0.12  # row by row it would be half


def test_persistence_looks_as_far_ahead_as_the_model_or_else_one_step():
    model, later = calibrated(3)
    table = vn.compare(model, newdata=later).table
    assert table.loc["persistence", "RMSE"] == pytest.approx(rmse(later.flow - later.flow_lag3))
    blind = fit("ann", river()[:500], "flow", ["rain"], size=0, cv=None)
    holed = later.drop(index=[600, 601])
    steps = holed.flow.diff()[holed.date.diff() == pd.Timedelta(days=1)]
    assert vn.compare(blind, newdata=holed).table.RMSE["persistence"] == pytest.approx(rmse(steps))


def test_a_rivals_probabilities_are_compared_by_log_loss():
    model, new = fit("ann", classes(), cv=None), classes(seed=1)
    theirs = 1 / (1 + np.exp(-new.b))
    table = vn.compare(model, newdata=new, rivals={"logit": theirs}).table
    assert table.LogLoss["logit"] == pytest.approx(log_loss(new.y, theirs))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda later: {"newdata": vn.lagged(river(), {"flow": 1})}, "not new to 'ann'.*split_at"),
        (lambda later: {"rivals": {"a": "other"}}, "newdata, which was not given"),
        (lambda later: {"newdata": later, "rivals": {"a": "othr"}}, "Did you mean 'other'"),
        (lambda later: {"newdata": later, "rivals": {"ann": "other"}}, "both named 'ann'"),
        (lambda later: {"newdata": later, "rivals": {"a": later.other * np.nan}}, "a: 0 rows"),
        (lambda later: {"newdata": later, "rivals": later.other}, "give each its name"),
    ],
)
def test_an_unfair_or_empty_comparison_is_refused(options, message):
    model, later = calibrated()
    with pytest.raises(ValueError, match=message):
        vn.compare(model, **options(later))


def test_kge_and_its_parts_are_hydroevals():
    table = river()
    found = vn.validann(obs=table.flow, sim=table.other)
    sim, obs = table.other.to_numpy(), table.flow.to_numpy()
    assert found.kge[["KGE", "r", "alpha", "beta"]].tolist() == pytest.approx(
        hydroeval.evaluator(hydroeval.kge, sim, obs).ravel()
    )
    assert found.kge[["KGE2012", "r", "gamma", "beta"]].tolist() == pytest.approx(
        hydroeval.evaluator(hydroeval.kgeprime, sim, obs).ravel()
    )
    assert len(found.metrics) == 27 and "KGE2012" in repr(found)
    assert vn.validann(obs=[-1, 0, 1], sim=[0, 1, 3]).kge[["beta", "KGE2012"]].isna().all()


def test_scores_by_gauge_season_and_range():
    table = pd.concat([river(400, n).assign(gauge=name) for n, name in enumerate(["Ems", "Aare"])])
    table = table.reset_index(drop=True)
    found = vn.validann(obs=table.flow, sim=table.other, time=table.date, groups=table.gauge)
    for name, rows in table.groupby("gauge"):
        assert found.by_group.CE[name] == pytest.approx(r2_score(rows.flow, rows.other))
    winter = table[table.date.dt.month.isin([12, 1, 2])]
    assert found.by_season.RMSE["Dec to Feb"] == pytest.approx(rmse(winter.flow - winter.other))
    peaks = table.nlargest(16, "flow")
    assert found.by_range.rows.tolist() == [240, 320, 160, 64, 16]
    assert found.by_range.ME.iloc[-1] == pytest.approx((peaks.flow - peaks.other).mean())
    assert "Aare" in vn.report(found, "a.html").read_text("utf-8")
    assert "Aare" not in vn.report(found, "b.html", include_rows=False).read_text("utf-8")


def test_a_models_own_groups_are_scored_on_held_out_rows_and_named_only_on_request():
    table = river(150).drop(columns="date").assign(gauge=np.resize(["Ems", "Aare", "Inn"], 150))
    model = fit("ann", table, "flow", ["other"], groups="gauge", size=0)
    model.save("m.vnn", include_rows=True)
    rows = table.gauge == "Aare"
    for one, groups in ((model, None), (vn.load("m.vnn"), "gauge"), (model, table.gauge)):
        result = vn.validann(one, groups=groups)
        assert result.by_group.RMSE["Aare"] == pytest.approx(
            rmse((table.flow - model.held_out)[rows])
        )
        assert ("Aare" in vn.report(result, "r.html").read_text("utf-8")) == (groups is not None)


def test_metrics_say_which_rows_they_are_of():
    model, later = calibrated()
    assert "training rows, which flatter the model" in repr(vn.validann(model).metrics)
    assert "held-out rows" in repr(vn.validann(model).held_out_metrics)
    assert "new rows" in repr(vn.validann(model, newdata=later).metrics)


def test_the_series_has_the_models_interval_and_the_duration_curve_sorts_each_line():
    model, later = calibrated()
    charts = vn.validann(model, newdata=later.sample(frac=1, random_state=0)).charts
    series = charts.numbers("series_log")
    np.testing.assert_allclose(
        series[["predicted", "lower", "upper"]], model.predict_interval(later)
    )
    assert series["Date"].tolist() == later.date.astype(str).tolist()
    share, observed, _ = charts.numbers("duration").to_numpy().T
    exceeded = (later.flow.to_numpy() >= observed[:, None]).sum(axis=1)
    np.testing.assert_allclose(share, 100 * exceeded / (len(later) + 1))


def test_the_command_and_the_lab_do_the_same_job(capsys):
    river().to_csv("river.csv", index=False)
    job = ["--lags", "flow 1", "--judge-from", "2001-06-01", "--against", "other"]
    settings = {"size": "1", "decay": "0.1", "seed": "1"}
    fitting = [word for name, text in settings.items() for word in (f"--{name}", text)]
    outputs = ["--save", "m.vnn", "--figures", "figures", "--format", "csv", "-o", "r.html"]
    assert main(["report", "river.csv", "--response", "flow", *job, *fitting, *outputs]) == 0
    model, later = calibrated()
    error = f"The lowest RMSE, {rmse(later.flow - model.predict(later)):.3g}, is that of ann"
    assert error in capsys.readouterr().out
    assert Path("figures/duration.csv").read_text("utf-8-sig").startswith('"% of the time')
    assert main(["predict", "m.vnn", "river.csv", "--lags", "flow 1", "-o", "scored.csv"]) == 0
    scored = pd.read_csv("scored.csv").predicted_flow
    np.testing.assert_allclose(scored[later.index], model.predict(later), rtol=1e-6)

    lab = vn.Lab(river(), "flow")
    lab.controls.method.value, lab.controls.predictors.value = "ann", ("rain",)
    for name, text in settings.items():
        lab.controls.fields[name].control.value = text
    for name, text in {"lags": "flow 1", "judge_from": "2001-06-01"}.items():
        lab.preparation.fields[name].control.value = text
    lab.preparation.button.click()
    lab.deciding["against"].control.value = "other"
    exec(lab.fit().code(), names := {"data": river()})
    assert error in lab.panel.state.page["html"]
    np.testing.assert_allclose(names["model"].predict(names["newdata"]), model.predict(later))
