"""Best settings, next runs and mixtures."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import classes, curve, fit
from scipy import stats

import validann_nb as vn
from validann_nb.cli import main
from validann_nb.deciding import read_goals

PARTS = ["oil", "wax", "water"]


def blends(rows=60, digits=4):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.dirichlet([3, 3, 3], rows).round(digits), columns=PARTS)
    table = table.assign(heat=rng.uniform(20, 80, rows), mixer=rng.choice(["old", "new"], rows))
    noise = 0.05 * rng.normal(size=(2, rows))
    gloss = 10 * table.oil + 0.02 * table.heat + (table.mixer == "new") + noise[0]
    return table.assign(gloss=gloss, cost=20 * table.oil + 4 * table.wax + noise[1])


@pytest.fixture(scope="module")
def models():
    return vn.sweep(vn.ann, blends(), ["gloss", "cost"], size=0, decay=1e-6, cv=5, seed=1)


@pytest.fixture(scope="module")
def hill():
    table = curve(150, noise=0.05).eval("y = 0.05 * y - (a - 0.5) ** 2 - (b + 1) ** 2")
    return fit("ann", table, predictors=["a", "b"], cv=5)


def test_it_finds_the_top_of_a_hill_and_nothing_on_a_grid_is_higher(hill):
    best = vn.optimise(hill, "max", seed=1)
    assert best.settings.tolist() == approx([0.5, -1], abs=0.15)
    grid = pd.DataFrame(
        np.random.default_rng(0).uniform(-1.8, 1.8, (20_000, 2)), columns=["a", "b"]
    )
    assert best.predictions.loc["y", "prediction"] >= hill.predict(grid).max() - 1e-3
    expected = hill.predict_interval(best.settings).iloc[0]
    assert best.predictions.loc["y", expected.index].tolist() == approx(expected.tolist())
    assert best.spread.loc["a", "low"] < 0.7 and best.spread.loc["a", "high"] > 0.3
    assert best.message == ""


def test_targets_fixed_settings_and_bounds(hill):
    best = vn.optimise(hill, {"y": -1}, fixed={"a": 0.5}, bounds={"b": (-1, None)}, seed=1)
    assert best.settings.tolist() == approx([0.5, 0], abs=0.1)
    assert "outside the data" in vn.optimise(hill, "max", fixed={"a": 9}).message


@pytest.mark.parametrize("rows", [200, 400])
def test_it_stays_where_the_data_is_and_so_do_the_next_runs(rows):
    table = curve(rows).eval("b = a + 0.1 * b").eval("y = b - a")
    model = fit("ann", table, predictors=["a", "b"], size=0, decay=0, cv=None)
    best = vn.optimise(model, "max", seed=1)
    assert 0.1 < best.settings["b"] - best.settings["a"] < 1
    runs = best.next_runs(6)
    assert model.novelty(runs).max() <= 1 + 1e-9 and not runs.duplicated().any()


@pytest.mark.parametrize(("goal", "side"), [("max", "above"), ("min", "below")])
def test_a_prediction_that_no_row_comes_near_is_called_unproven(goal, side):
    table = curve(60, noise=0.01).eval("y = a + b + c + 0.01 * y")
    best = vn.optimise(fit("ann", table, size=0, decay=0), goal, seed=1)
    predicted, record = best.predictions.loc["y", "prediction"], table.y.agg(goal)
    assert abs(predicted) > abs(record) + 0.1
    assert f"y is predicted at {predicted:.4g}, {side} every row" in best.message.replace("−", "-")
    assert f"{abs(record):.4g}" in best.message


def test_a_limit_binds_and_the_recipe_keeps_its_sum(models):
    best = vn.optimise(models, {"gloss": "max", "cost": (None, 8)}, seed=1)
    assert best.settings[PARTS].sum() == approx(1) and best.settings["mixer"] == "new"
    cost = best.predictions.loc["cost"]
    assert 7.6 < cost["prediction"] <= 8
    spread = (cost["upper"] - cost["prediction"]) / stats.norm.ppf(0.95)
    assert best.chance == approx(stats.norm.cdf(8, cost["prediction"], spread)) == cost["chance"]
    runs = best.next_runs(6)
    assert runs.sum(axis=1, numeric_only=True).sub(runs["heat"]).tolist() == approx([1] * 6)
    assert runs.iloc[0].tolist() == best.settings.tolist()
    assert not runs.round(1).duplicated().any()


def test_importance_tips_the_balance(models):
    goals = {"gloss": "max", "cost": "min"}
    oil = [
        vn.optimise(models, goals, importance={name: 5}, seed=1).settings["oil"] for name in goals
    ]
    assert oil[0] > oil[1] + 0.2


def test_goals_that_cannot_be_met_get_a_message_and_the_nearest_point(models):
    best = vn.optimise(models, {"cost": (None, -5)}, seed=1)
    assert best.unmet == ["cost"] and "not at most -5" in best.message
    assert best.settings["oil"] == approx(blends().oil.min(), abs=0.01)
    assert vn.optimise(models, {"cost": 100}, seed=1).unmet == ["cost"]


def test_a_probability_and_a_shared_model_can_be_optimised():
    fit("ann", classes(200), cv=3).save("m.vnn")
    best = vn.optimise(vn.load("m.vnn"), "max", seed=1)
    assert best.settings["b"] > 1 and best.predictions["prediction"].item() > 0.9
    assert vn.report(best, "r.html", include_rows=False).exists()


def test_exact_settings_stay_out_of_a_page_without_rows(hill):
    with pytest.raises(ValueError, match="a row's extreme value"):
        vn.report(vn.optimise(hill, "max"), "r.html", include_rows=False)


@pytest.mark.parametrize(
    ("goals", "more", "message"),
    [
        ({"glos": "max"}, {}, "Did you mean 'gloss'"),
        ("max", {}, "must be a dict"),
        ({"gloss": "most"}, {}, "must be 'max', 'min'"),
        ({"gloss": (3, 1)}, {}, "wrong way round"),
        ({"gloss": "max"}, {"fixed": {"mixer": "nwe"}}, "no level 'nwe'"),
        ({"gloss": "max"}, {"fixed": {"oil": 0.7, "wax": 0.6}}, "must sum to 1"),
        ({"gloss": "max"}, {"bounds": {"cost": (0, 1)}}, "not a setting"),
    ],
)
def test_bad_goals_are_refused(models, goals, more, message):
    with pytest.raises(ValueError, match=message):
        vn.optimise(models, goals, **more)


def test_one_response_may_not_predict_another():
    both = [fit("ann", blends(), name, cv=None) for name in ("gloss", "cost")]
    with pytest.raises(ValueError, match="uses the response 'cost'"):
        vn.optimise(both, {"gloss": "max"})


def test_typed_goals(models):
    text = "gloss max x2; 1 < cost <= 8\nmixer = old; heat>30; heat < 50; oil: 0,3"
    assert read_goals(text, models.models) == {
        "goals": {"gloss": "max", "cost": (1, 8)},
        "importance": {"gloss": 2},
        "fixed": {"mixer": "old", "oil": 0.3},
        "bounds": {"heat": (30, 50)},
    }
    with pytest.raises(ValueError, match="Did you mean 'gloss'"):
        read_goals("glos max", models.models)


def test_the_command_line_and_the_lab_decide(capsys):
    blends().to_csv("blends.csv", index=False)
    fitting = "report blends.csv --response gloss cost --size 0 --cv 3 -o r.html --goals"
    assert main([*fitting.split(), "gloss max; cost < 8"]) == 0
    assert "Runs to make next" in capsys.readouterr().out
    lab = vn.Lab(blends().drop(columns="cost"), "gloss")
    lab.controls.fields["cv"].control.value = "3"
    lab.fit()
    lab.deciding["goals"].control.value = "gloss min"
    lab.decide_button.click()
    assert "Best settings for gloss" in lab.panel.state.page["html"] and len(lab.history) == 1


def test_several_responses_are_not_ranked_against_each_other(models):
    page = vn.report(models, "r.html").read_text("utf-8").partition('id="scene"')[0]
    assert "best model" not in page and ">best<" not in page
    assert page.count("Predictive validity") == 2 and page.count("Prediction profiler") == 1


@pytest.mark.parametrize(("digits", "times"), [(4, 1), (2, 1), (2, 100)])
def test_a_mixture_is_found_even_if_rounded(digits, times):
    table = blends(digits=digits).assign(year=np.arange(60) % 3 + 2007)
    table[PARTS] *= times
    mixture = fit("ann", table, "gloss", ["heat", *PARTS, "year"], size=0, cv=None).mixture
    assert (mixture.parts, mixture.total) == ([1, 2, 3], times)


@pytest.mark.parametrize("name", ["concrete", "iris", "penguins", "bradypus"])
def test_ordinary_tables_hold_no_mixture(name):
    table = vn.dataset(name)
    assert fit("ann", table, table.attrs["response"], size=0, decay=1, cv=None).mixture is None


def test_effects_slopes_importance_and_novelty_keep_the_sum(models):
    model, table = models.best["gloss"], blends()
    result = vn.validann(model)
    # Gloss is 10 times the oil, whichever parts make way for it.
    oil = result.effects.query("predictor == 'oil'")
    assert np.ptp(oil["effect"]) == approx(10 * np.ptp(table.oil), rel=0.02)
    profile = result.profiles.query("predictor == 'oil'")["prediction"]
    assert np.ptp(profile) == approx(10 * np.ptp(table.oil), rel=0.02)
    assert result.abs_sensitivity["oil"].tolist() == approx([10] * 60, rel=0.02)
    by_hand = -10 * table.oil / (table.oil + table.water)
    assert result.abs_sensitivity["wax"].tolist() == approx(by_hand.tolist(), abs=0.15)
    assert result.ri.loc["Permutation", "oil"] > 2 * result.ri.loc["Permutation", "wax"] > 10
    row = table.iloc[[0]].assign(oil=0.33, wax=0.33, water=0.34)
    model.save("m.vnn")
    for one in (model, vn.load("m.vnn")):
        assert one.novelty(row).item() < 1 < one.novelty(row.assign(water=0.38)).item()
    drawn = result.charts["ternary"].layer[1].data
    assert drawn[["a", "b", "c"]].sum(axis=1).tolist() == approx([1] * len(drawn))
    assert np.polyfit(drawn["a"], drawn["z"], 1)[0] == approx(10, rel=0.02)
