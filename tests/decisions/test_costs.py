"""Thresholds by cost, and gain and lift."""

import numpy as np
import pytest
from pytest import approx
from samples import curve, fit

import validann_nb as vn
from validann_nb.cli import main

COSTS = {"false_positive": 1, "false_negative": 9}


def rare(rows=600, seed=0):
    table = curve(rows, seed, noise=0.6)
    return table.assign(y=np.where(table.y > 1.5, "yes", "no"))


def by_hand(called, present):
    return np.mean(called & ~present) + 9 * np.mean(~called & present)


@pytest.fixture(scope="module")
def model():
    return fit("ann", rare(), cv=5)


@pytest.mark.parametrize("costs", [COSTS, {"yes": 9, "no": 1}, (1, 9)])
def test_sound_probabilities_get_the_break_even_threshold(model, costs):
    result, present = vn.assess(model, costs=costs), rare().y == "yes"
    cost = result.costs["cost"]
    assert result.threshold == approx(0.1) and model.predictor.threshold == 0.5
    assert cost["the model"] == approx(by_hand(model.held_out_proba["yes"] >= 0.1, present))
    assert cost.iloc[1:].tolist() == approx([9 * present.mean(), 1 - present.mean()])
    assert cost["the model"] < vn.assess(model, costs=costs, thr=0.5).costs["cost"].iloc[0]
    assert "Doing nothing" in repr(result)


def test_inflated_probabilities_get_a_higher_one_that_holds_on_new_rows():
    table, new = rare(1500), rare(3000, seed=1)
    model = fit("ann", table, weights=np.where(table.y == "yes", 60, 1), size=3, decay=1, cv=3)
    result, chances = vn.assess(model, newdata=new, costs=COSTS), model.suitability(new)
    assert result.threshold > 0.5
    assert result.costs["cost"].iloc[0] == approx(
        by_hand(chances >= result.threshold, new.y == "yes")
    )
    assert result.costs["cost"].iloc[0] < 0.8 * by_hand(chances >= 0.1, new.y == "yes")


def test_a_folds_threshold_knows_nothing_of_its_held_out_rows(model):
    table, test = rare(), model.validation.folds[0].test
    table.loc[test, "y"] = table.y[test].to_numpy()[::-1]
    cuts = [
        [one.threshold for one in vn.assess(m, thr="max_sens_spec").model.validation.predictors]
        for m in (model, fit("ann", table, cv=model.folds))
    ]
    assert cuts[0][0] == cuts[1][0] and cuts[0][1:] != cuts[1][1:]


def test_given_probabilities_take_thr_and_costs():
    obs, prob = ["no", "no", "yes", "yes"], [0.05, 0.3, 0.2, 0.9]
    assert vn.assess(obs=obs, prob=prob, thr=0.25).confusion.to_numpy().tolist() == [[1, 1], [1, 1]]
    assert vn.assess(obs=obs, prob=prob, costs=COSTS).costs["cost"].tolist() == [0.25, 4.5, 0.5]
    with pytest.raises(ValueError, match="costs must be like"):
        vn.assess(obs=obs, prob=prob, costs={"fp": 1})
    with pytest.raises(ValueError, match="two classes"):
        vn.assess(obs=list("abc"), pred=list("abc"), costs=COSTS)


def test_gain_and_lift(model):
    charts, present = vn.assess(model).charts, (rare().y == "yes").to_numpy()
    top = np.argsort(-vn.assess(model).pairs.ranking[1])[:120]
    gain, lift = (charts[name].layer[0].data.set_index("x")["y"] for name in ("gain", "lift"))
    assert gain[0.2] == approx(present[top].sum() / present.sum())
    assert lift[0.2] == approx(present[top].mean() / present.mean())


def test_the_command_line_takes_costs_and_writes_a_workbook(capsys, tmp_path):
    rare(200).to_csv("t.csv", index=False)
    command = "report t.csv --response y --size 2 --cv 3 --costs 1,9 --excel m.xlsx -o r.html"
    assert main(command.split()) == 0
    assert "Expected cost" in capsys.readouterr().out and (tmp_path / "m.xlsx").exists()


def test_new_groups_are_called_at_the_same_threshold():
    model = fit("ann", rare(300).assign(site_id=np.arange(300) % 30), size=0)
    by_group = vn.assess(model, thr=0.1).model.cross_validated["new_groups"]
    assert (by_group.pred == (by_group.prob[1] >= 0.1)).all()
    assert by_group.pred.sum() > model.cross_validated["new_groups"].pred.sum()


def test_the_slider_says_when_the_folds_have_thresholds_of_their_own(model):
    def says_so(**options):
        return (
            "threshold of its own" in vn.report(vn.assess(model, **options), "r.html").read_text()
        )

    assert says_so(thr="max_sens_spec") and not says_so(thr=0.3)
