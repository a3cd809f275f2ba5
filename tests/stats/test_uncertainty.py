"""Prediction intervals, and the intervals of differences between models."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from samples import classes, curve
from scipy import stats

import validann_nb as vn


def linear(table, predictors=("a", "b"), **settings):
    settings = {"size": 0, "decay": 0.01, "restarts": 1, "cv": 4, "seed": 1} | settings
    return vn.ann(table, "y", list(predictors), **settings)


def margin_of(model, table, level):
    interval = model.predict_interval(table, level=level)
    margin = (interval["upper"] - interval["prediction"]).iloc[0]
    np.testing.assert_allclose(interval["lower"], model.predict(table) - margin)
    np.testing.assert_allclose(interval["upper"], model.predict(table) + margin)
    return margin


@pytest.mark.parametrize(("level", "rank"), [(0.5, 21), (0.8, 33), (0.9, 37), (0.97, 40)])
def test_an_interval_reaches_the_held_out_error_of_rank_level_times_n_plus_one(level, rank):
    table = curve(40)
    model = linear(table)
    sizes = np.sort(abs(table.y - model.held_out))
    assert margin_of(model, table, level) == approx(sizes[rank - 1])


def test_a_level_beyond_n_over_n_plus_one_is_refused():
    with pytest.raises(ValueError, match=r"0\.97 or less"):
        linear(curve(40)).predict_interval(curve(5), level=0.98)


@pytest.mark.parametrize("level", [0.5, 0.8])
def test_an_interval_gives_each_held_out_error_its_rows_weight(level):
    table = curve(40)
    weights = np.where(table.a > 1, 9, 1)
    model = linear(table, weights=weights)
    sizes = np.sort(np.repeat(abs(table.y - model.held_out), weights))
    rank = math.ceil(level * 41 / 40 * len(sizes))
    assert margin_of(model, table, level) == approx(sizes[rank - 1])


def compared(table, **settings):
    """The reported difference between two models with its interval, and the models."""
    first = linear(table, ["a"], **settings)
    comparison = vn.compare(first, linear(table, cv=first.folds, **settings))
    line = comparison.differences.loc[0, ["difference", "lower", "upper"]]
    return line.to_numpy(float), comparison.models


def widened(mean, low, high):
    return mean + np.sqrt(2) * (np.array([mean, low, high]) - mean)


def test_a_difference_in_log_loss_has_the_paired_t_interval_widened_by_root_two():
    table = classes(60)
    reported, models = compared(table)
    truth = pd.get_dummies(table.y).to_numpy()
    first, second = (-np.log(model.held_out_proba.to_numpy()[truth]) for model in models)
    # Each class has 30 rows, which is all the freedom that there is.
    interval = stats.t.interval(0.95, 30, np.mean(first - second), stats.sem(first - second))
    assert reported == approx(widened(np.mean(first - second), *interval))


ROWS = np.arange(90)
UNEVEN_GROUPS = np.sqrt(2 * ROWS).astype(int)
SHUFFLED_TIMES = np.random.default_rng(0).permutation(90)


@pytest.mark.parametrize(
    ("settings", "clusters"),
    [
        pytest.param({}, ROWS, id="rows"),
        pytest.param({"weights": 0.5 + ROWS % 4}, ROWS, id="weighted rows"),
        pytest.param({"groups": UNEVEN_GROUPS}, UNEVEN_GROUPS, id="groups"),
        pytest.param({"time": True}, ROWS // 9, id="stretches of root n rows"),
        pytest.param({"time": SHUFFLED_TIMES}, SHUFFLED_TIMES // 9, id="stretches out of order"),
    ],
)
def test_a_difference_in_rmse_has_a_clustered_interval(settings, clusters):
    table, weights = curve(90), settings.get("weights", np.ones(90))
    reported, models = compared(table, **settings)
    first, second = (np.square(table.y - model.held_out).to_numpy() for model in models)
    regression = sm.WLS(first - second, np.ones(90), weights).fit(
        cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True
    )
    rmse = [np.sqrt(np.average(losses, weights=weights)) for losses in (first, second)]
    assert reported[0] == approx(rmse[0] - rmse[1])
    assert reported == approx(widened(*regression.params, *regression.conf_int()[0]) / sum(rmse))
