"""Rows that hang together in time or on a map."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import METHODS, codes, curve, sites
from samples import fit_on_default_folds as fit
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import validann_nb as vn

DAYS = pd.Series(pd.date_range("2001-01-01", periods=120))
SPELLINGS = {
    "serials": {"date": (DAYS - pd.Timestamp("1899-12-30")).dt.days},
    "digits": {"when": DAYS.dt.strftime("%Y%m%d").astype(int)},
    "day first": {"when": DAYS.dt.strftime("%d/%m/%Y")},
    "month first": {"when": DAYS.dt.strftime("%m/%d/%Y")},
    "names": {"when": DAYS.dt.strftime("%d %b %Y")},
    "seconds": {"timestamp": (DAYS - pd.Timestamp(0)).dt.total_seconds()},
    "quarters": {"when": [f"{1980 + n // 4} Q{n % 4 + 1}" for n in range(120)]},
    "parts": {"year": DAYS.dt.year, "month": DAYS.dt.month, "day": DAYS.dt.day},
    "two columns": {"visit": DAYS, "birth": DAYS.sample(frac=1, random_state=0).to_numpy()},
}


def quick(table, **settings):
    return fit("ann", table, size=0, decay=0.01, restarts=1, **settings)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_date_orders_the_folds_however_it_is_spelt(spelling):
    table = curve(120).assign(**SPELLINGS[spelling]).sample(frac=1, random_state=1)
    model = quick(table, cv=4)
    tested = [sorted(table.index[test]) for _, test in model.folds.split()]
    assert tested == np.arange(120).reshape(4, 30).tolist()
    assert f"order of '{next(iter(SPELLINGS[spelling]))}'" in model.folds_in_words


def test_rows_months_apart_are_no_neighbours():
    days = pd.to_datetime([f"2020-{month}-0{day}" for month in ("01", "07") for day in (1, 2, 3)])
    obs = pd.Series([1, 2, 4, 100, 101, 103], days)
    metrics = vn.validann(obs=obs, sim=obs + np.resize([1, -1], 6)).metrics
    assert metrics["PI"] == approx(1 - 4 / 10)


def test_monday_follows_friday_in_a_series_without_weekends():
    obs = pd.Series(np.arange(40.0) ** 1.5, pd.bdate_range("2020-01-01", periods=40))
    plain = vn.validann(obs=obs.to_numpy(), sim=obs.to_numpy() + 1)
    assert vn.validann(obs=obs, sim=obs + 1).metrics["PI"] == approx(plain.metrics["PI"])


@pytest.mark.parametrize("groups", ["site", None])
def test_neighbours_are_of_one_group(groups):
    table = curve(600).assign(site=np.tile(np.arange(20), 30), day=np.repeat(np.arange(30), 20))
    errors = np.random.default_rng(0).normal(size=(30, 20))
    for day in range(1, 30):
        errors[day] += 0.9 * errors[day - 1]
    table["y"] = 5 * table.a + errors.ravel()
    model = quick(table, predictors=["a"], groups=groups, time="day", cv=4)
    assert "1 step apart have a correlation of 0.8" in codes(model)["autocorrelated"].text
    by_site = table.assign(error=table.y - model.held_out).groupby("site")
    changes = by_site["error"].diff().dropna()
    assert vn.validann(model).held_out_metrics["MSDE"] == approx(np.mean(changes**2))


def test_forward_folds_learn_only_from_the_past():
    table = curve(120).assign(date=DAYS, site=np.arange(120) % 6).sample(frac=1, random_state=1)
    model = quick(table, cv="forward", groups="site")
    for train, test in model.folds.split():
        assert table.date.iloc[train].max() < table.date.iloc[test].min()
    assert model.held_out.count() == 60 and "new_groups" in model.scores.index
    with pytest.raises(ValueError, match="time=True"):
        quick(curve(), cv="forward")


def walk(pull):
    rng, level = np.random.default_rng(0), np.zeros(301)
    for step in range(300):
        level[step + 1] = (1 - pull) * level[step] + rng.normal()
    return curve(300).assign(before=level[:-1], y=level[1:])


def test_losing_to_the_last_value_counts():
    table = walk(0)
    model = fit("ann", table)
    assert model.scores.loc["persistence", "RMSE"] == approx(
        np.sqrt(np.mean(table.eval("y - before") ** 2))
    )
    assert model.scores.loc["held_out", "CE"] > 0.5
    assert vn.validann(model).verdict["predictive"] == "No" and "leakage" not in codes(model)
    assert "persistence" in codes(vn.validann(quick(table[:200]), newdata=table[200:]))


def test_beating_it_earns_a_yes():
    assert vn.validann(quick(walk(0.5))).verdict["predictive"] == "Yes"
    shuffled = walk(0.5).sample(frac=1, random_state=0).rename(columns={"before": "y_lag1"})
    assert "persistence" in quick(shuffled).scores.index


def patches(seed):
    """The predictors only say where a site is, and the species lives in three random patches."""
    rng = np.random.default_rng(seed)
    places = rng.uniform(0, 100, (500, 2))
    fields = np.sin(places @ rng.normal(0, 0.08, (2, 4)) + rng.uniform(0, 6, 4))
    table = pd.DataFrame(fields, columns=list("abcd")).assign(east=places[:, 0], north=places[:, 1])
    return table.assign(y=cdist(places, rng.uniform(10, 90, (3, 2))).min(axis=1) < 10)


def test_a_species_of_random_patches_gets_no_yes():
    tables = list(map(patches, range(4)))
    blind = [fit("ann", t, predictors=list("abcd"), cv=5) for t in tables]
    blocked = [fit("ann", t, coords=("east", "north")) for t in tables]
    assert min(model.scores.loc["held_out", "AUC"] for model in blind) > 0.85
    assert np.mean([model.scores.loc["held_out", "AUC"] for model in blocked]) < 0.65
    assert "Yes" not in [vn.validann(model).verdict["predictive"] for model in blocked]


def test_coordinates_are_noticed_by_their_names():
    table = patches(0).rename(columns={"east": "easting", "north": "northing"})
    finding = codes(fit("ann", table, predictors=list("abcd")))["hidden_groups"]
    assert "coords=('easting', 'northing')" in finding.advice


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_coordinates_and_maps_its_folds(method):
    model = fit(method, sites(80), coords=("east", "north"), cv=4)
    assert model.predictors == ["a", "b", "c"] and "spatial blocks" in model.folds_in_words
    assert {"map", "blocks", "error_map"} <= set(vn.validann(model).charts)


def test_blocks_of_a_given_size_stay_whole_and_balance_the_classes():
    table = sites(400)
    parted = vn.part_blocks(table, "y", ("east", "north"), folds=4, size=10, seed=1)
    places, folds = table[["east", "north"]].to_numpy(), parted[".part"].to_numpy()
    nearest = np.argsort(cdist(places, places), axis=1)[:, 1]
    assert np.mean(folds == folds[nearest]) > 0.8
    assert np.ptp(table.y.groupby(folds).sum()) <= 8
    with pytest.raises(ValueError, match="smaller size"):
        vn.part_blocks(table, "y", ("east", "north"), size=500)


def test_folds_of_unequal_prevalence_do_not_push_the_auc_below_chance():
    table = curve(200).assign(y=np.arange(200) % 40 < np.repeat([2, 8, 15, 25, 35], 40))
    model = fit("ann", table, cv=np.arange(200) // 40 + 1, size=0, decay=1)
    assert roc_auc_score(table.y, model.held_out_proba[True]) < 0.25
    assert model.scores.loc["held_out", "AUC"] == approx(0.5, abs=0.125)  # 3 standard errors


def test_morans_i_is_that_of_the_five_nearest_sites():
    table = curve(200).assign(**sites(200, seed=3)[["east", "north"]])
    table["y"] += 2 * np.sin(table.east / 8)
    model = quick(table, coords=("east", "north"), cv=5)
    errors = (table.y - model.held_out).to_numpy()
    errors = errors - errors.mean()
    distances = cdist(*[table[["east", "north"]]] * 2)
    links = (distances > 0) & (distances <= np.sort(distances)[:, [5]])
    moran = len(errors) / links.sum() * (errors @ links @ errors) / (errors @ errors)
    assert f"of {moran:.2f}," in codes(model)["spatial_pattern"].text


def test_an_amount_per_day_is_no_date():
    table = curve().assign(cost_per_day=np.random.default_rng(0).integers(20_000, 50_000, 80))
    assert "cost_per_day" in quick(table, cv=3).predictors
