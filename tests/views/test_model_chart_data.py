"""The values on each axis of the charts of what a model is and has learned."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from drawn import assert_titles, layers, marks
from numpy.testing import assert_allclose
from pytest import approx
from samples import classes, curve

import validann_nb as vn

NAMES = ["a", "b", "c"]
# The response stays clear of 0, by which a relative sensitivity would divide.
TABLE = curve(40).eval("y = y + 10").eval("b = 3 * b + 1")


def fit(table=TABLE, predictors=None, **settings):
    small = {"size": 2, "decay": 0.01, "restarts": 2, "cv": None, "seed": 1}
    return vn.ann(table, "y", predictors, **small | settings)


def along(table, name, values, quantile):
    """Rows that step along one predictor, with the others at a quantile."""
    return pd.DataFrame(dict(table[NAMES].quantile(quantile)) | {name: np.asarray(values)})


def five_curves(model, name, values):
    return [model.predict(along(TABLE, name, values, q)) for q in (0, 0.25, 0.5, 0.75, 1)]


def elasticity(model, name):
    up, down = (model.predict(TABLE.assign(**{name: TABLE[name] * f})) for f in (1.0001, 0.9999))
    return (up - down) / 0.0002 / model.predict(TABLE)


@pytest.fixture(scope="module")
def ensemble():
    return vn.validann(vn.svem(TABLE, "y", size=2, n_models=5, exclude=0, cv=None, seed=1))


@pytest.fixture(scope="module")
def members(ensemble):
    return [vn.from_weights(wts, (3, 2, 1), predictors=NAMES) for wts in ensemble.model.wts]


def test_importance_is_drawn_beside_its_predictor_with_its_spread(ensemble):
    bars, whiskers = marks(ensemble.charts["importance"], "bar", "rule")
    shares = ensemble.ri.loc["Permutation"].sort_values(ascending=False)
    assert_titles(bars, x="Permutation importance, % of total")
    assert bars.y.tolist() == shares.index.tolist()
    assert_allclose(bars.x, shares)
    assert_allclose([whiskers.x, whiskers.x2], ensemble.ri_spread.loc["Permutation"][whiskers.y])


def test_a_classifiers_strongest_predictor_is_drawn_at_100():
    result = vn.assess(fit(classes(60)))
    bars, shares = marks(result.charts["importance"], "bar"), result.ri.loc["Permutation"]
    assert_allclose(bars.x, 100 * shares[bars.y] / shares.max())


def test_each_methods_importance_is_drawn_in_its_own_colour(ensemble):
    points = marks(ensemble.charts["importance_methods"], "point")
    shares = points.pivot(index="color", columns="y", values="x")
    assert_allclose(shares.loc[ensemble.ri.index, NAMES], ensemble.ri)


def test_a_profile_is_the_median_of_five_curves_in_the_band_of_the_members(ensemble, members):
    lines, bands = marks(ensemble.charts["profile"], "line", "area")
    for name in NAMES:
        line, band = lines[lines.panel == name], bands[bands.panel == name]
        assert_allclose(line.x, np.linspace(TABLE[name].min(), TABLE[name].max(), len(line)))
        assert_allclose(line.y, np.median(five_curves(ensemble.model, name, line.x), axis=0))
        each = [np.median(five_curves(member, name, band.x), axis=0) for member in members]
        assert_allclose([band.y, band.y2], np.quantile(each, [0, 1], axis=0))


def test_each_of_the_five_curves_is_named_by_where_the_others_are_held(ensemble):
    lines = marks(ensemble.charts["profile_all"], "line")
    for name in NAMES:
        shown = lines[lines.panel == name].pivot(index="color", columns="x", values="y")
        five = five_curves(ensemble.model, name, shown.columns)
        assert_allclose(shown.loc[["min", "25%", "50%", "75%", "max"]], five)
        assert_allclose(shown.loc["median of the five"], np.median(five, axis=0))


def test_profiles_of_three_classes_hold_the_others_at_their_medians():
    table = classes(60, labels=("p", "q", "r"))
    model = fit(table)
    lines = marks(vn.assess(model).charts["profile"], "line")
    for name in NAMES:
        shown = lines[lines.panel == name].pivot(index="x", columns="color", values="y")
        assert_allclose(shown, model.predict_proba(along(table, name, shown.index, 0.5)))


def test_a_categorys_profile_shows_the_prediction_at_each_level():
    table = TABLE.assign(soil=np.where(TABLE.b > 2, "sand", np.where(TABLE.b > -2, "clay", "peat")))
    model = fit(table, ["soil"])
    points = marks(vn.validann(model).charts["profile"], "circle")
    assert sorted(points.y) == ["clay", "peat", "sand"]
    assert_allclose(points.x, model.predict(pd.DataFrame({"soil": points.y})))


def test_relative_sensitivity_is_drawn_against_the_prediction(ensemble, members):
    points, whiskers = marks(ensemble.charts["sensitivity"], "circle", "rule")
    assert_titles(points, x="Prediction", y="Relative sensitivity")
    for name in NAMES:
        panel, ends = points[points.panel == name], whiskers[whiskers.panel == name]
        assert_allclose(panel.x, ensemble.model.predict(TABLE))
        assert_allclose(panel.y, elasticity(ensemble.model, name), atol=1e-6)
        each = [elasticity(member, name) for member in members]
        assert_allclose([ends.y, ends.y2], np.quantile(each, [0, 1], axis=0), atol=1e-6)


def test_the_fitted_curve_has_the_rows_and_the_90_percent_interval():
    model = fit(predictors=["a"], cv=4)
    line, band, points = marks(vn.validann(model).charts["curve"], "line", "area", "circle")
    expected = model.predict_interval(pd.DataFrame({"a": line.x}), level=0.9)
    assert_titles(line, x="a", y="y")
    assert_allclose([line.y, band.y, band.y2], expected[["prediction", "lower", "upper"]].T)
    assert_allclose([points.x, points.y], [TABLE.a, TABLE.y])


def centres(cells):
    return pd.DataFrame({"a": (cells.x + cells.x2) / 2, "b": (cells.y + cells.y2) / 2})


def test_the_fitted_surface_is_coloured_by_the_prediction_in_each_cell():
    model = fit(predictors=["a", "b"])
    cells, points = marks(vn.validann(model).charts["surface"], "rect", "point")
    assert_titles(cells, x="a", y="b")
    assert_allclose(cells.fill, model.predict(centres(cells)))
    assert_allclose(points[["x", "y", "fill"]], TABLE[["a", "b", "y"]])


def test_the_decision_surface_shows_the_predicted_class_and_its_probability():
    table = classes(60, labels=("p", "q", "r"))
    model = fit(table, ["a", "b"])
    cells, points = marks(vn.assess(model).charts["surface"], "rect", "point")
    assert cells.fill.tolist() == model.predict(centres(cells)).tolist()
    assert_allclose(cells.fillOpacity, model.predict_proba(centres(cells)).max(axis=1))
    assert points.fill.tolist() == table.y.tolist()


def test_the_diagram_joins_each_pair_of_units_by_their_standardised_weight():
    model = fit(skip=True)
    links, _, labels, *_ = layers(vn.validann(model).charts["network"])
    names = {(unit.x, unit.y): unit.text for unit in labels.itertuples()}
    assert len(links) == 3 * 2 + 2 + 3
    for link in links.itertuples():
        source, target = names[link.x, link.y], names[link.x2, link.y2]
        spreads = TABLE.std()
        weight = model.named_weights.loc[(source, target), "weight"]
        assert link.color == ("positive" if weight > 0 else "negative")
        assert link.strokeWidth == approx(
            abs(weight) * spreads.get(source, 1) / spreads.get(target, 1)
        )


def test_the_training_curve_runs_through_the_history_to_the_final_value():
    model = fit()
    line = marks(vn.validann(model).charts["history"], "line")
    assert_allclose([line.x, line.y], [np.arange(len(model.history)), model.history])
    assert line.y.iloc[-1] == approx(model.value, rel=1e-4)


def test_the_runs_with_the_largest_errors_are_drawn_as_excluded():
    model = vn.svem(TABLE, "y", size=2, n_models=10, exclude=0.2, cv=None, seed=1)
    points = marks(vn.validann(model).charts["members"], "point")
    assert_titles(points, x="Bootstrap run", y="Out-of-bag")
    assert_allclose([points.x, points.y], [model.members.index, model.members["oob_rase"]])
    assert points.sort_values("y").color.tolist() == ["kept"] * 8 + ["excluded"] * 2


def scene_of(subject):
    """The charts, tables and controls that a report carries for its script."""
    page = vn.report(subject, "r.html").read_text("utf-8")
    return json.loads(re.search(r'type="application/json"[^>]*>(.*?)</script>', page, re.S)[1])


def test_a_comparison_draws_each_difference_with_its_interval():
    comparison = vn.compare(fit(predictors=["c"], cv=4), fit(cv=4), names=["blind", "sighted"])
    scene = scene_of(comparison)
    (spec,) = (spec for name, spec in scene["specs"].items() if name.endswith("differences"))
    points, whiskers, *_ = layers(spec | {"datasets": scene["tables"]})
    assert points.y.tolist() == ["blind", "sighted"]
    assert points.color.tolist() == ["worse", "best"]
    expected = comparison.table[["difference", "lower", "upper"]].T
    assert_allclose([points.x, whiskers.x, whiskers.x2], expected, rtol=1e-4)


def test_the_threshold_slider_counts_the_rows_from_each_probability_up():
    truth = np.arange(40) % 3 == 0
    prob = np.round(0.3 * truth + np.random.default_rng(0).uniform(0, 0.7, 40), 2)
    state = scene_of(vn.assess(obs=truth, prob=prob))["controls"]["vn-threshold"]["state"]
    recalls = dict(state["statistics"])["Recall"]
    for stop, counts in enumerate(state["counts"]):
        called = prob >= stop / 100
        assert list(map(int, counts)) == np.bincount(2 * called + truth, minlength=4).tolist()
        assert float(recalls[stop]) == approx(called[truth].mean(), abs=6e-4)
