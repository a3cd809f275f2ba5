"""The values on each axis of the charts of a continuous response."""

import numpy as np
import pandas as pd
import pytest
from drawn import assert_titles, marks
from numpy.testing import assert_allclose
from pytest import approx
from samples import curve
from scipy import signal, stats
from statsmodels.tsa import stattools

import validann_nb as vn

ROWS = 80
SIM = np.random.default_rng(0).uniform(10, 30, ROWS)
# Biased and autocorrelated, so that centring and signs show.
ERRORS = 1.5 + signal.lfilter([1], [1, -0.6, 0.3], np.random.default_rng(1).normal(size=ROWS))
OBS, STANDARDISED = SIM + ERRORS, ERRORS / ERRORS.std(ddof=1)


@pytest.fixture(scope="module")
def charts():
    return vn.validann(obs=OBS, sim=SIM, time=True).charts


def test_observed_is_drawn_up_and_predicted_across(charts):
    points, guide = marks(charts["observed_predicted"], "circle", "line")
    assert_titles(points, x="Predicted", y="Observed")
    assert_allclose([points.x, points.y], [SIM, OBS])
    assert_allclose(guide.x, guide.y)


def test_a_models_chart_shows_its_held_out_predictions():
    table = curve(40)
    model = vn.ann(table, "y", size=0, decay=0, cv=4, seed=1)
    points = marks(vn.validann(model).charts["observed_predicted"], "circle")
    assert_allclose([points.x, points.y], [model.held_out, table.y])


def test_the_qq_plot_pairs_the_sorted_values(charts):
    points = marks(charts["qq"], "circle")
    assert_titles(points, x="Predicted", y="Observed")
    assert_allclose([points.x, points.y], np.sort([SIM, OBS]))


def test_the_series_follow_the_dates():
    days = np.random.default_rng(2).permutation(ROWS)
    dates = pd.Timestamp("1970-01-01") + pd.to_timedelta(days, "D")
    lines = marks(vn.validann(obs=OBS, sim=SIM, time=dates).charts["series"], "line")
    for name, values in {"observed": OBS, "predicted": SIM}.items():
        line = lines[lines.color == name]
        assert_allclose(line.x, 86_400_000 * np.arange(ROWS))
        assert_allclose(line.y, values[days.argsort()])


def test_a_long_series_is_thinned_to_true_points_that_keep_its_extremes():
    obs, sim = np.random.default_rng(3).normal(size=(2, 40_000))
    charts = vn.validann(obs=obs, sim=sim, time=np.arange(40_000)).charts
    line = marks(charts["series"], "line").query("color == 'observed'")
    assert_allclose(line.y, obs[line.x.astype(int)])
    points = marks(charts["observed_predicted"], "circle")
    assert 5000 < len(line) <= 15_000 and len(points) <= 2000
    assert set(zip(points.x, points.y, strict=True)) < set(zip(sim, obs, strict=True))
    for shown, values in [(line.y, obs), (points.y, obs), (points.x, sim)]:
        assert (shown.min(), shown.max()) == (values.min(), values.max())


@pytest.mark.parametrize(
    ("name", "across"), [("residual_predicted", SIM), ("residual_series", 1 + np.arange(ROWS))]
)
def test_residuals_are_scaled_but_not_centred(name, across):
    points, rules = marks(vn.validann(obs=OBS, sim=SIM).charts[name], "circle", "rule")
    assert_titles(points, y="(Observed − predicted) / SD")
    assert_allclose([points.x, points.y], [across, STANDARDISED])
    assert rules.y.tolist() == [-2, 0, 2]


def test_the_normal_plot_sets_residuals_against_bloms_scores(charts):
    points, guide = marks(charts["residual_qq"], "circle", "line")
    scores = stats.norm.ppf((stats.rankdata(ERRORS) - 3 / 8) / (ROWS + 1 / 4))
    assert_titles(points, x="Expected", y="(Observed − predicted)")
    assert_allclose([points.x, points.y], [scores, STANDARDISED])
    assert_allclose(guide.y - guide.x, STANDARDISED.mean())


def test_the_histogram_counts_residuals_under_a_normal_curve_of_the_same_area(charts):
    bars, line = marks(charts["residual_histogram"], "rect", "line")
    assert_titles(bars, x="Residual", y="Rows")
    assert bars.y.sum() == ROWS
    assert_allclose(bars.y, np.histogram(ERRORS, [*bars.x, bars.x2.iloc[-1]])[0])
    area = bars.y @ (bars.x2 - bars.x)
    assert_allclose(line.y, area * stats.norm.pdf(line.x, *stats.norm.fit(ERRORS)))


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("acf", "Autocorrelation", stattools.acf(ERRORS, nlags=19)),
        ("pacf", "Partial autocorrelation", stattools.pacf(ERRORS, nlags=19, method="ywm")),
    ],
)
def test_correlations_by_lag_are_those_of_statsmodels(charts, name, title, expected):
    bars, rules = marks(charts[name], "bar", "rule")
    assert_titles(bars, x="Lag", y=title)
    assert_allclose([bars.x, bars.y], [np.arange(1, 20), expected[1:]])
    assert rules.y.tolist() == approx(stats.norm.interval(0.95, scale=ROWS**-0.5), rel=1e-4)


def test_autocorrelation_pairs_only_true_neighbours_around_gaps():
    obs = np.where(np.arange(ROWS) % 7 == 3, np.nan, OBS)
    bars = marks(vn.validann(obs=obs, sim=SIM, time=True).charts["acf"], "bar")
    expected = stattools.acf(obs - SIM, nlags=len(bars), missing="conservative")
    assert_allclose(bars.y, expected[1:])
