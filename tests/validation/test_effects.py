"""Average effects, interactions, and predictors that move together."""

from itertools import product

import numpy as np
import pandas as pd
from pytest import approx
from samples import classes, curve, fit, mixed
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import validann_nb as vn


def quadratic(table):
    return vn.validann(
        vn.estimator(make_pipeline(PolynomialFeatures(), LinearRegression()), table, "y", cv=3)
    )


def effect(result, name):
    return result.effects[result.effects.predictor == name].set_index("value")["effect"]


def test_an_additive_models_effect_is_its_own_term_around_the_mean():
    table = curve(400).eval("y = a ** 2 + 3 * b")
    result = quadratic(table)
    assert list(result.effects) == ["predictor", "value", "effect", "lower", "upper"]
    of_a = effect(result, "a")
    assert of_a.index.is_monotonic_increasing
    np.testing.assert_allclose(
        of_a, of_a.index.to_numpy(float) ** 2 + 3 * table.b.mean(), atol=0.02
    )


def test_a_factorials_effect_is_the_difference_of_its_means_and_its_interaction_leads():
    table = pd.DataFrame(list(product([-1, 1], repeat=5)), columns=list("abcde"))
    result = quadratic(table.eval("y = 5 * a + 8 * a * b + 2 * c * d + e"))
    assert effect(result, "a").diff().iloc[-1] == approx(10)
    strongest, second = result.interactions.iloc[0], result.interactions.iloc[1]
    assert {strongest["first"], strongest["second"]} == {"a", "b"}
    assert {second["first"], second["second"]} == {"c", "d"}
    assert strongest.strength == approx(8 / np.sqrt(25 + 64 + 4 + 1), rel=0.15)
    assert result.interactions.strength.iloc[2] == approx(0, abs=1e-9)


def test_effects_stay_near_correlated_rows():
    """Far from the diagonal this model is wild, and averaging over all rows would show it."""
    table = curve(600).eval("b = a + 0.05 * b").eval("y = a + 10 * (a - b) ** 2")
    of_a = effect(quadratic(table), "a")
    np.testing.assert_allclose(
        of_a - of_a.mean(), of_a.index.to_numpy(float) - np.mean(of_a.index), atol=0.8
    )


def test_categories_have_effects_too():
    table = mixed(300).dropna()
    model = fit("ann", table, size=0, decay=0, cv=3)
    levels = effect(vn.validann(model), "soil")
    theirs = {level: model.predict(table.assign(soil=level)).mean() for level in levels.index}
    assert levels.to_dict() == approx(theirs, abs=1e-6)


def test_the_band_holds_the_line_and_classes_get_a_curve_each():
    effects = vn.validann(fit("committee", classes(labels=("p", "q", "r")), cv=None)).effects
    assert (effects.lower <= effects.effect).all() and (effects.effect <= effects.upper).all()
    assert (effects.upper > effects.lower).any() and set(effects["class"]) == {"p", "q", "r"}


def test_correlated_predictors_are_scored_together():
    table = curve(1000).eval("b = a + 0.2 * b").eval("y = a + b + c")
    result = quadratic(table)
    (together, apart), variances = result.ri_together.iloc[0], table[["a", "b", "c"]].var()
    assert sorted(result.ri_together.index[0].split(" and ")) == ["a", "b"]
    assert apart == approx(100 * (variances.a + variances.b) / variances.sum(), rel=0.1)
    assert together == approx(100 * table.eval("a + b").var() / variances.sum(), rel=0.1)


def test_a_projection_does_not_change_what_it_learned():
    model = fit("ann", curve(), cv=3)
    own, projected = vn.validann(model), vn.validann(model, x=curve(seed=1).eval("a = a + 3"))
    assert own.ri.equals(projected.ri) and own.effects.equals(projected.effects)


def test_what_is_not_drawn_is_named():
    rng = np.random.default_rng(0)
    table = curve(200).assign(**{f"k{n}": rng.choice(["u", "v"], 200) for n in range(7)})
    assert "Not drawn, as less important: k" in vn.report(
        fit("ann", table, size=0, cv=3), "r.html"
    ).read_text("utf-8")


def test_a_comparison_says_that_it_thins_and_gives_svems_own_figures():
    swept = vn.sweep(vn.svem, curve(2500), "y", size="1,2", n_models=2, tours=1, cv=2, seed=1)
    page = vn.report(swept, "r.html").read_text("utf-8")
    assert "A sample of the 2,500 is drawn" in page and "Out-of-bag RASE" in page
    assert swept.table["OOB RASE"].tolist() == [model.oob_rase for model in swept.models]


def test_days_are_local_and_a_line_breaks_at_a_hole():
    days = pd.date_range("2020-01-01", periods=400, tz="Europe/Berlin")
    obs = pd.Series(np.sin(np.arange(400.0)), days).mask((days.month > 3) & (days.month < 11))
    drawn = vn.validann(obs=obs, sim=obs * 0.9).charts["series"].data
    assert pd.Timestamp(drawn["when"].iloc[0], unit="ms") == pd.Timestamp("2020-01-01")
    assert drawn["run"].nunique() == 2
