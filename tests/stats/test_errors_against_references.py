"""Statistics of a continuous response, held to their formulas, SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from sklearn import metrics

import validann_nb as vn
from validann_nb.stats import moments, residuals


def series(rows=60):
    rng = np.random.default_rng(3)
    obs = rng.gamma(4, 2, rows) + 2
    return obs, 0.8 * obs + rng.uniform(0, 2.5, rows)


def metrics_by_formula(obs, sim, k):
    e, n, m, d = obs - sim, len(obs), obs.mean(), np.diff(obs)
    rmse, r = metrics.root_mean_squared_error(obs, sim), stats.pearsonr(obs, sim).statistic
    return {
        "AME": metrics.max_error(obs, sim),
        "PDIFF": obs.max() - sim.max(),
        "MAE": metrics.mean_absolute_error(obs, sim),
        "ME": e.mean(),
        "RMSE": rmse,
        "R4MS4E": np.mean(e**4) ** 0.25,
        "AIC": n * np.log(rmse) + 2 * k,
        "BIC": n * np.log(rmse) + k * np.log(n),
        "NSC": np.sum(e[1:] * e[:-1] < 0),
        "RAE": 100 * abs(e).sum() / abs(obs - m).sum(),
        "PEP": 100 * (1 - sim.max() / obs.max()),
        "MARE": 100 * metrics.mean_absolute_percentage_error(obs, sim),
        "MdAPE": 100 * np.median(abs(e / obs)),
        "MRE": 100 * np.mean(e / obs),
        "MSRE": 100 * np.mean((e / obs) ** 2),
        "RVE": 100 * e.sum() / obs.sum(),
        "RSqr": r**2,
        "IoAd": 1 - e @ e / np.sum((abs(sim - m) + abs(obs - m)) ** 2),
        "CE": metrics.r2_score(obs, sim),
        "PI": 1 - e[1:] @ e[1:] / (d @ d),
        "MSLE": metrics.mean_squared_error(np.log(obs), np.log(sim)),
        "MSDE": np.mean(np.diff(e) ** 2),
        "IRMSE": rmse / d.std(),
        "VE": 1 - abs(e).sum() / obs.sum(),
        "KGE": 1 - np.linalg.norm([r - 1, sim.std() / obs.std() - 1, sim.mean() / m - 1]),
        "SSE": e @ e,
        "R": r,
    }


def summary_by_scipy(values):
    described = stats.describe(values)
    return {
        "mean": described.mean,
        "min": described.minmax[0],
        "max": described.minmax[1],
        "var": described.variance,
        "sd": described.variance**0.5,
        "skewness": described.skewness,
        "kurtosis": described.kurtosis + 3,
    }


def finding(result, code):
    return {one.code: one for one in result.findings}.get(code)


def test_all_27_metrics_follow_their_formulas():
    obs, sim = series()
    result = vn.validann(obs=obs, sim=sim, wts=np.ones(7))
    assert result.metrics.to_dict() == approx(metrics_by_formula(obs, sim, k=7))


def test_metrics_of_neighbours_do_not_reach_across_a_gap():
    # The errors are 1, -1, 2 and then, after the gap, -3, 1.
    ours = vn.validann(obs=[2, 4, 7, np.nan, 10, 15], sim=[1, 5, 5, 8, 13, 14]).metrics
    assert ours["NSC"] == 3
    assert ours["MSDE"] == approx((4 + 9 + 16) / 3)
    assert ours["PI"] == approx(1 - (1 + 4 + 1) / (4 + 9 + 25))
    assert ours["IRMSE"] == approx(np.sqrt(16 / 5) / np.std([2, 3, 5]))


def test_each_summary_describes_its_own_series():
    obs, sim = series()
    result = vn.validann(obs=obs, sim=sim)
    assert result.obs_stats.to_dict() == approx(summary_by_scipy(obs))
    assert result.sim_stats.to_dict() == approx(summary_by_scipy(sim))
    assert result.resid_stats.to_dict() == approx(summary_by_scipy(obs - sim))


def test_whole_weights_count_as_copies_in_metrics_and_summaries():
    y, x = series()
    table, copies = pd.DataFrame({"x": x, "y": y}), np.resize([1, 4, 2], len(y))
    model = vn.ann(table, "y", weights=copies, size=0, decay=0, cv=None, seed=1)
    obs, sim = np.repeat(y, copies), np.repeat(model.predict(table).to_numpy(), copies)
    result, expected = vn.validann(model), metrics_by_formula(obs, sim, k=2)
    unweighted = metrics_by_formula(y, model.predict(table).to_numpy(), k=2)
    expected |= {name: unweighted[name] for name in ("NSC", "PI", "MSDE")}
    expected["IRMSE"] = expected["RMSE"] / np.diff(y).std()
    assert result.metrics.to_dict() == approx(expected, abs=1e-6)
    assert result.obs_stats.to_dict() == approx(summary_by_scipy(obs))


def test_fractional_weights_are_worth_kishs_number_of_rows():
    values, weights = np.array([1.0, 4, 6]), np.array([0.5, 1, 1.5])
    assert moments.sample_size(weights) == approx(9 / 3.5)
    expected = np.sqrt(np.cov(values, aweights=weights))
    assert moments.standard_deviation(values, weights) == approx(expected)


@pytest.mark.parametrize("copies", [[1, 1, 1, 1], [3, 1, 1, 1], [1, 1, 5, 1], [2, 1, 1, 2]])
def test_a_weighted_median_is_that_of_the_copies(copies):
    values = np.array([7.0, 1, 4, 2])
    assert moments.median(values, np.array(copies, float)) == np.median(np.repeat(values, copies))


def test_ranks_and_their_correlation_share_ties_as_scipy_does():
    first, second = np.round(series())
    np.testing.assert_array_equal(moments.ranks(first), stats.rankdata(first))
    assert moments.rank_correlation(first, second) == approx(stats.spearmanr(first, second)[0])


def test_the_share_explained_by_groups_is_that_of_a_regression_on_them():
    values = series()[0]
    groups = np.digitize(series()[1], [6, 11])
    expected = sm.OLS(values, np.eye(3)[groups]).fit().rsquared
    assert moments.explained_by_groups(values[None], groups) == approx(expected)


def test_changing_spread_is_tested_by_brown_and_forsythe():
    along = np.arange(90.0)
    errors = np.random.default_rng(0).exponential(1 + along / 60)
    thirds = np.split(errors, 3)
    sizes, p_value = residuals.spread_by_third(errors, along)
    assert sizes == approx([abs(third - np.median(third)).mean() for third in thirds])
    assert p_value == approx(stats.levene(*thirds, center="median").pvalue)


def test_robust_distances_are_in_scaled_median_deviations():
    errors = series()[0]
    scale = stats.median_abs_deviation(errors, scale="normal")
    expected = abs(errors - np.median(errors)) / scale
    assert residuals.robust_distances(errors) == approx(expected, rel=1e-5)


def test_straightness_is_the_correlation_with_bloms_scores():
    errors = series()[0]
    scores = stats.norm.ppf((np.arange(1, 61) - 3 / 8) / (60 + 1 / 4))
    assert residuals.straightness(errors) == approx(stats.pearsonr(np.sort(errors), scores)[0])


@pytest.mark.parametrize("bend", np.linspace(0.3, 0.9, 13))
def test_a_bend_is_found_just_when_a_cubic_regression_finds_it(bend):
    sim = np.linspace(-1, 1, 40)
    errors = bend * sim**2 + np.random.default_rng(1).normal(0, 0.25, 40)
    errors -= errors.mean()
    cubic = sm.OLS(errors, np.vander(sim, 4)).fit()
    found = finding(vn.validann(obs=sim + errors, sim=sim), "biased")
    assert (found is not None) == (cubic.f_pvalue < 0.001)
    if found:
        assert f"explains {cubic.rsquared:.0%} of" in found.text


def test_the_finding_on_autocorrelation_names_the_lag_and_its_correlation():
    rng = np.random.default_rng(0)
    sim, noise = rng.uniform(0, 10, 300), rng.normal(size=303)
    errors = noise[3:] + noise[:-3]
    text = finding(vn.validann(obs=sim + errors, sim=sim, time=True), "autocorrelated").text
    assert f"3 steps apart have a correlation of {sm.tsa.acf(errors, adjusted=True)[3]:.2f}" in text


def test_the_finding_on_changing_spread_names_the_predictor_and_the_ratio():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0, 1, (300, 2)), columns=["a", "b"])
    table["y"] = 10 * table.a + rng.normal(0, 0.1 + table.b)
    # Interleaved folds hold the rows out in another order than the table's.
    rows = np.arange(300)
    folds = [(rows[rows % 3 != k], rows[k::3]) for k in range(3)]
    model = vn.ann(table, "y", size=0, decay=0, cv=folds, seed=1)
    thirds = (table.y - model.held_out).groupby(pd.qcut(table.b, 3, labels=False))
    sizes = thirds.apply(lambda errors: abs(errors - errors.median()).mean())
    found = finding(vn.validann(model), "heteroscedastic")
    assert f"{sizes.max() / sizes.min():.2g} times as large in one third of 'b'" in found.text
