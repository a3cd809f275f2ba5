"""Groups that nobody named."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import codes, curve
from samples import fit_on_default_folds as fit

import validann_nb as vn


def growth(name="Subject", labels=lambda n: n, subjects=24, seed=0):
    """Each subject has a level of its own, which dwarfs the effect of age."""
    rng = np.random.default_rng(seed)
    who, age = np.divmod(np.arange(subjects * 8), 8)
    table = pd.DataFrame({"age": age + rng.uniform(0, 0.2, len(age)), name: list(map(labels, who))})
    level = rng.normal(0, 5, subjects)[who]
    return table.assign(y=level + table.age + rng.normal(0, 0.3, len(who)))


def mixes(seed=0):
    rng = np.random.default_rng(seed)
    recipes = pd.DataFrame(rng.uniform(size=(50, 4)), columns=list("abcd"))
    table = recipes.assign(y=rng.normal(size=50)).loc[np.repeat(np.arange(50), 4)]
    table["days"] = np.tile([3, 7, 28, 90], 50)
    table["y"] += np.log(table.days) + rng.normal(0, 0.1, 200)
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


def found(table, **settings):
    return vn.ann(table, "y", size=0, decay=0.1, restarts=1, cv=3, seed=1, **settings).hidden_groups


@pytest.fixture(scope="module")
def boys():
    return fit("ann", growth(), cv=4)


def test_both_questions_are_answered(boys):
    result, skill = vn.validann(boys), boys.scores["CE"]
    assert skill["held_out"] > 0.95 and skill["new_groups"] < 0.3
    assert result.verdict["predictive"] == "With care"
    text = " ".join(str(boys).split())
    assert "24 groups by 'Subject'" in text and "rows of known groups" in text
    assert f"On new groups, the error is {boys.scores.RMSE.new_groups:.3g}" in text


def test_new_groups_are_held_out_whole_and_scored_as_predict_would(boys):
    table, by_group = growth(), boys.validation.new_groups
    for fold in by_group.folds:
        assert not set(table.Subject[fold.train]) & set(table.Subject[fold.test])
    errors = table.y.to_numpy()[by_group.tested] - by_group.outputs["held_out"][0]
    assert boys.scores.loc["new_groups", "RMSE"] == approx(np.sqrt(np.mean(errors**2)))


def test_an_id_is_no_quantity_and_no_driver(boys):
    strangers = pd.DataFrame({"age": 3.0, "Subject": [99, 1000, -5]})
    assert boys.predict(strangers).nunique() == 1
    assert boys.predict(strangers)[0] == approx(growth().eval("y - age").mean() + 3, abs=1.5)
    assert list(vn.validann(boys).ri) == ["age"]
    assert "It leans most on age." in " ".join(str(boys).split())


def test_a_report_lists_no_subject():
    model = fit("ann", growth(labels=lambda n: f"Zq{n}"), cv=3)
    assert "Zq" not in vn.report(model, "r.html").read_text("utf-8").split('type="module"')[0]


def test_the_advice_settles_it(boys):
    assert "groups='Subject'" in codes(boys)["hidden_groups"].advice
    named = fit("ann", growth(), groups="Subject", cv=4)
    assert named.predictors == ["age"] and "new_groups" not in named.scores.index
    assert named.scores.equals(fit("ann", growth(), groups=True, cv=4).scores)


def test_it_can_be_turned_off():
    model = fit("ann", growth(), groups=False, cv=3)
    assert "new_groups" not in model.scores.index and model.column_types["Subject"] == ()


def test_a_shared_model_keeps_both_answers(boys):
    for include_rows in (False, True):
        boys.save("m.vnn", include_rows=include_rows)
        assert str(vn.load("m.vnn")).split("\n\n")[1:] == str(boys).split("\n\n")[1:]


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("patient_id", lambda n: 7000 + 3 * n),
        ("Firm", lambda n: n),
        ("country", lambda n: "abcdefghijklmnopqrstuvwxyz"[n] * 4),
        ("q7", lambda n: n),
        ("q7", lambda n: f"M{n:02}"),
    ],
)
@pytest.mark.parametrize("shuffled", [False, True])
def test_ids_are_found_as_text_or_numbers(name, labels, shuffled):
    table = growth(name, labels)
    assert (
        found(table.sample(frac=1, random_state=0) if shuffled else table)
        == f"24 groups by '{name}'"
    )


def test_an_id_is_found_although_it_is_no_predictor():
    assert found(growth(), predictors=["age"]) == "24 groups by 'Subject'"


def test_rows_that_share_their_predictors_are_groups():
    model = fit("ann", mixes(), cv=4, decay=0.001)
    assert model.hidden_groups == "50 groups that share 'a', 'b', 'c' and 1 more"
    assert "groups=True" in codes(model)["hidden_groups"].advice


def designed():
    axes = {"dose": range(1, 13), "time": range(6), "soil": ["clay", "sand", "peat"]}
    table = pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)
    return table.assign(y=np.sqrt(table.dose) + np.random.default_rng(0).normal(0, 0.1, len(table)))


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(designed(), id="a factorial design"),
        pytest.param(designed().rename(columns={"dose": "x"}).eval("x2 = x ** 2"), id="a square"),
        pytest.param(curve(400).round(1), id="rounded measurements"),
        pytest.param(curve(400).assign(fruit=np.resize(list("abcdefghij"), 400)), id="a category"),
        pytest.param(curve(400).eval("school = (12 + 2 * a + b) // 1"), id="years of schooling"),
    ],
)
def test_ordinary_columns_are_no_groups(table):
    assert found(table) is None


def test_groups_that_do_not_matter_leave_a_plain_yes():
    model = fit("ann", curve(200).assign(site=np.arange(200) // 10), cv=4)
    assert "new_groups" in model.scores.index
    assert vn.validann(model).verdict["predictive"] == "Yes"


def test_folds_of_groups_are_balanced_by_class():
    presences = np.repeat(np.arange(8), [4, 4, 3, 3, 2, 2, 1, 1])
    table = curve(120).assign(y=np.arange(120) < 20, g=np.append(presences, np.arange(100) % 25))
    model = fit("ann", table, groups="g", cv=5, size=0)
    per_fold = [table.y[test].sum() for _, test in model.folds.split()]
    assert max(per_fold) - min(per_fold) <= 2 and "stratified" not in model.folds_in_words


def test_a_comparison_gives_both_errors(boys):
    both = vn.compare(boys, fit("ann", growth(), size=0, cv=None))
    assert both.table["new_groups"].tolist() == [m.scores.RMSE.new_groups for m in both.models]
