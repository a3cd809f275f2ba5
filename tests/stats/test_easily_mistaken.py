"""Statistics whose inputs are easy to mistake."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import classes, fit, sites
from scipy import stats

import validann_nb as vn

OBS = pd.Series(["case", "control"] * 20)
OF_CASE = np.where(OBS == "case", 0.9, 0.2)


@pytest.mark.parametrize("pred", [None, OBS])
@pytest.mark.parametrize(
    "prob",
    [
        pd.Series(OF_CASE, name="case"),
        pd.Series(1 - OF_CASE, name="control"),
        pd.Series(OF_CASE, name="probability_case"),
        pd.DataFrame({".pred_case": OF_CASE, ".pred_control": 1 - OF_CASE}),
        pd.DataFrame({"Prob[control]": 1 - OF_CASE, "Prob[case]": OF_CASE}),
        pd.DataFrame({"P(y = case)": OF_CASE}),
    ],
)
def test_a_name_says_whose_probability_it_is(prob, pred):
    result = vn.assess(obs=OBS, pred=pred, prob=prob)
    assert (result.by_class["AUC"] == 1).all() and result.overall["Accuracy"] == 1


@pytest.mark.parametrize("pred", [None, OBS])
def test_a_probability_of_the_other_class_is_refused(pred):
    with pytest.raises(ValueError, match="positive='case'"):
        vn.assess(obs=OBS, pred=pred, prob=OF_CASE)
    assert vn.assess(obs=OBS, pred=pred, prob=OF_CASE, positive="case").by_class.AUC["case"] == 1


def test_columns_in_another_order_than_the_classes_are_refused():
    obs = ["a", "b", "c"] * 5
    with pytest.raises(ValueError, match="contradicts pred"):
        vn.assess(obs=obs, pred=obs, prob=np.tile(np.eye(3)[:, [1, 2, 0]], (5, 1)))


def test_labels_must_share_a_class():
    with pytest.raises(ValueError, match="share no class"):
        vn.assess(obs=["dry", "wet", "dry"], pred=[0, 1, 0])


@pytest.mark.parametrize("index", [pd.date_range("2020", periods=40), pd.Index(range(1981, 2021))])
@pytest.mark.parametrize("last", [30, 35])
def test_partly_shared_rows_are_paired_by_their_labels(index, last):
    series = pd.Series(5 + np.sin(np.arange(40)), index)
    result = vn.validann(obs=series.iloc[:last], sim=series.iloc[10:])
    assert result.metrics["CE"] == 1 and result.residuals.index.equals(index[10:last])
    with pytest.raises(ValueError, match=r"same index\.$"):
        vn.validann(obs=series.iloc[:20], sim=series.iloc[20:])


def test_scores_beyond_0_and_1_have_no_brier_score():
    with pytest.warns(UserWarning, match="from 0 to 1 and these run from 100 to 900"):
        table = vn.sdm_eval([900, 700, 400], [500, 200, 100])
    assert table[["CRPS", "IMAE"]].isna().all(axis=None)
    assert table["AUC"].iloc[0] == pytest.approx(8 / 9)


def hirzel(presences, background):
    low, high = min(*presences, *background), max(*presences, *background)
    width = (high - low) / 10
    counts = np.array(
        [
            [
                ((start - 1e-12 <= side) & (side <= start + width + 1e-12)).sum()
                for side in (presences, background)
            ]
            for start in np.linspace(low, high - width, 101)
        ]
    )
    kept = np.flatnonzero(counts[:, 1])
    return stats.spearmanr(counts[kept, 0] / counts[kept, 1], kept).statistic


def test_boyce_counts_the_windows_without_presences():
    presences = 0.3 * np.sqrt(np.linspace(0.001, 1, 60))
    background = np.random.default_rng(0).uniform(size=1000)
    line = vn.sdm_eval(presences, background).iloc[0]
    assert line["BOYCE"] == pytest.approx(hirzel(presences, background))
    assert line["BOYCE"] < -0.6 and line["BOYCE_flexsdm"] > 0


def test_an_esms_boyce_is_of_its_pooled_held_out_scores():
    table = sites(30)
    model = fit("esm_net", table, predictors=["a", "b", "c"], cv=5)
    scores = model.held_out_proba[1].to_numpy()
    expected = hirzel(scores[table.y == 1], scores[table.y == 0])
    assert model.performance["BOYCE_mean"].tolist() == pytest.approx([expected] * 7)


def test_a_series_below_zero_has_no_volume():
    obs = -10 + np.sin(np.arange(30))
    result = vn.validann(obs=obs, sim=obs + 1)
    assert result.metrics[["VE", "RVE", "PEP"]].isna().all()
    assert "total, which is not above 0" in repr(result)


def test_weights_that_sum_to_1_are_worth_their_rows():
    table = classes(300)
    result = vn.assess(fit("ann", table, weights=np.full(300, 1 / 300)))
    right = round(300 * result.overall["Accuracy"])
    test = stats.binomtest(right, 300, 0.5)
    assert result.overall[["AccuracyLower", "AccuracyUpper"]].tolist() == pytest.approx(
        test.proportion_ci()
    )


@pytest.mark.parametrize(
    "case", json.loads((Path(__file__).parents[1] / "reference/class_ind.json").read_text())
)
def test_nnets_independent_logistic_outputs(case):
    iris, expected = vn.dataset("iris").iloc[case["rows"]], np.array(case["output"])
    layout = {"order": "nnet", "act_hid": "sigmoid", "act_out": "sigmoid", "levels": case["levels"]}
    model = vn.from_weights(
        case["wts"], case["nodes"], predictors=iris.columns[:4], response="Species", **layout
    )
    np.testing.assert_allclose(
        model.predict_proba(iris), expected, atol=1e-6
    )  # nnet clips beyond ±15
    assert model.predict(iris).tolist() == np.array(case["levels"])[expected.argmax(1)].tolist()
    exec(model.code(), names := {})
    np.testing.assert_array_equal(names["model"].predict_proba(iris), model.predict_proba(iris))
    assert "p2 = 1 / (1 + exp" in vn.report(model, "r.html", newdata=iris).read_text("utf-8")
