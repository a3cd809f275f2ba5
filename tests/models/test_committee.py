"""The committee, and the families of response."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from samples import amounts, classes, curve, fit

import validann_nb as vn

ABC = ["a", "b", "c"]


def rmse(model, table):
    return np.sqrt(np.mean(np.square(model.predict(table) - table.y)))


def test_it_is_the_mean_of_its_members_and_beats_the_usual_one():
    model, new = vn.committee(curve(150), "y", cv=None, seed=1), curve(2000, seed=1)
    members = model.predict_members(new)
    assert members.shape == (2000, 20)
    np.testing.assert_allclose(members.mean(axis=1), model.predict(new))
    assert rmse(model, new) < np.sqrt(np.square(members.sub(new.y, axis=0)).mean()).median()
    assert rmse(model, new) < 0.27


def test_the_members_of_several_classes_sum_to_one():
    table = classes(labels=("p", "q", "r"))
    members = fit("committee", table, cv=None).predict_members(table)
    np.testing.assert_allclose(members["p"] + members["q"] + members["r"], 1)


def test_it_gives_useless_inputs_less_say():
    noise = pd.DataFrame(np.random.default_rng(5).normal(size=(200, 15))).add_prefix("n")
    model = vn.committee(curve(200).join(noise), "y", cv=None, seed=1)
    assert model.members["by_relevance"].mean() > 0.5
    assert vn.validann(model).ri.loc["PaD"].filter(like="n").sum() < 25


def test_derivatives_pass_through_the_bent_inputs():
    table = curve(200).eval("y = a + b").eval("a = exp(2 * a)")
    model = fit("committee", table, cv=None)
    assert model.networks.warp.width[0] > 0
    slopes = (model.predict(table.eval("a = a + 1e-7")) - model.predict(table)) / 1e-7
    np.testing.assert_allclose(vn.validann(model).abs_sensitivity["a"], slopes, atol=1e-4)


@pytest.mark.filterwarnings("ignore:.*far outside")
def test_by_default_it_predicts_nothing_impossible():
    table = curve(200).eval("y = 3 + a + 0.2 * y")
    model, far = fit("committee", table, cv=3), table.eval("a = a - 10")
    assert model.predict(far).min() == 0 == model.predict_interval(far)["lower"].min()
    assert fit("committee", table, cv=None, family="gaussian").predict(far).min() < 0


@pytest.mark.parametrize(
    ("family", "theirs"),
    [("count", sm.families.Poisson()), ("positive", sm.families.Tweedie(var_power=1.5))],
)
def test_without_hidden_units_a_family_is_its_glm(family, theirs):
    table = amounts(300).eval("a = log(a)")
    model = vn.ann(table, "y", family=family, size=0, decay=0, reltol=1e-12, cv=None, seed=1)
    glm = sm.GLM(table.y, sm.add_constant(table[ABC]), theirs).fit()
    np.testing.assert_allclose(model.predict(table), glm.fittedvalues, rtol=1e-4)
    assert model.scores.loc["training", "RMSE"] == approx(rmse(model, table))


@pytest.mark.parametrize("method", ["committee", "ann", "svem"])
def test_every_method_takes_a_family_and_families_can_be_compared(method):
    table = amounts(120)
    counts, plain = (fit(method, table, family=family, cv=3) for family in ("count", "gaussian"))
    assert counts.predict(table).min() > 0
    assert counts.predict(table).mean() == approx(table.y.mean(), rel=0.1)
    assert len(vn.compare(counts, plain).table) == 2


@pytest.mark.parametrize(
    ("table", "family", "message"),
    [
        (curve(), "positive", "negative values"),
        (curve().abs(), "count", "fractions"),
        (classes(), "count", "is classes"),
        (curve(), "poisson", "not known"),
    ],
)
def test_a_family_that_does_not_suit_is_refused(table, family, message):
    with pytest.raises(ValueError, match=message):
        vn.committee(table, "y", family=family)


@pytest.mark.parametrize("method", ["committee", "ann", "svem"])
def test_ordered_classes_share_one_score(method):
    table = classes(150, labels=(1, 2, 3, 4)).astype({"y": int})
    model = fit(method, table, kind="ordinal", cv=None)
    logs = np.log(model.predict_members(table).xs(1, axis=1, level="member").to_numpy())
    odds = np.diff(logs, axis=1)
    np.testing.assert_allclose(np.diff(odds, axis=1).std(axis=0), 0, atol=1e-2)
    assert np.corrcoef(odds[:, 0], table.y)[0, 1] > 0.7


def test_on_concrete_cement_and_age_rise_and_water_falls():
    model = vn.committee(vn.dataset("concrete"), "compressive_strength", cv=None, seed=1)
    rises = (
        vn.validann(model)
        .effects.groupby("predictor")["effect"]
        .agg(lambda e: e.iloc[-1] - e.iloc[0])
    )
    assert rises["cement"] > 15 and rises["age"] > 15 and rises["water"] < -1


def test_a_committee_of_one_has_equations_with_its_bends_and_its_floor():
    table = curve(200).eval("y = 4 + a + b").eval("a = exp(2 * a)")
    model = vn.committee(table, "y", members=1, size=3, cv=None, seed=1)
    exec(model.equations(), names := {"asinh": np.arcsinh, **table.iloc[0][ABC]})
    assert "asinh" in model.equations() and names["y"] == approx(model.predict(table)[0])


def test_importance_by_weights_does_not_depend_on_a_bent_inputs_units():
    table = curve(200).eval("y = a + b").eval("a = exp(2 * a)")
    first, second = (
        vn.validann(fit("committee", t, cv=None)).ri for t in (table, table.eval("a = a * 1024"))
    )
    np.testing.assert_allclose(first, second, atol=0.01)
