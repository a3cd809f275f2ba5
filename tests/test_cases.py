"""Small inputs that trip up users of similar tools. The browser's share is in browser/."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import codes, curve

import validann_nb as vn
from validann_nb.methods.esm.skill import member_shares


def test_the_positive_class_is_named():
    result = vn.assess(obs=[1, 1, 1, 1, 0, 0, 0, 0], pred=[1, 1, 0, 0, 0, 0, 0, 0])
    assert result.positive == 1
    assert result.by_class.loc[1, ["Recall", "Precision", "F1"]].tolist() == approx([0.5, 1, 2 / 3])
    assert result.overall["Kappa"] == approx(0.5)
    assert ["Positive", "class", "1"] in [line.split() for line in repr(result).splitlines()]


def test_the_sign_of_the_bias():
    result = vn.validann(obs=[10, 20, 30], sim=[11, 22, 33])
    assert result.metrics[["ME", "RVE"]].tolist() == approx([-2, -10])
    assert "predictions are 10% too high" in " ".join(repr(result).split())


def test_the_two_meanings_of_r_squared():
    result = vn.validann(obs=[1, 2, 3], sim=[11, 12, 13])
    assert result.metrics[["RSqr", "CE"]].tolist() == approx([1, -149])
    assert repr(result).index("CE") < repr(result).index("RSqr")
    assert "no_skill" in codes(result)


def test_a_class_that_is_never_predicted():
    result = vn.assess(obs=list("nnnny"), pred=list("nnnnn"))
    assert result.confusion.to_numpy().tolist() == [[4, 1], [0, 0]]
    assert result.overall[["Accuracy", "Kappa"]].tolist() == approx([0.8, 0])
    assert np.isnan(result.by_class.loc["y", "Precision"])
    assert "class_never_predicted" in codes(result)


def test_zero_observations():
    result = vn.validann(obs=[0, 2, 4], sim=[1, 2, 3])
    assert result.metrics[["RMSE", "CE", "KGE"]].tolist() == approx([0.8165, 0.75, 0.5], abs=1e-4)
    assert np.isnan(result.metrics["MARE"])
    assert "Undefined because it divides by each observation, and some are 0" in repr(result)


def test_a_constant_series():
    result = vn.validann(obs=[0, 0, 0], sim=[0, 1, 2])
    assert result.metrics["MAE"] == 1
    assert result.metrics[["CE", "KGE", "R"]].isna().all()
    assert "the observations are constant" in repr(result)


@pytest.mark.parametrize(
    ("wts", "nodes", "garson", "cw"),
    [
        ([3, -1, 0, 2, 0], (2, 1, 1), [75, 25], [75, -25]),
        ([3, -1, 0], (2, 0, 1), [75, 25], [75, -25]),
        ([3, 0, 2, 0], (1, 1, 1), [100], [100]),
        ([3, 1, 1, 3, 0, 0, 9, 1, 0], (2, 2, 1), [70, 30], [70, 30]),
    ],
    ids=["one unit", "no hidden layer", "one input", "output weights matter"],
)
def test_importance_from_weights(wts, nodes, garson, cw):
    result = vn.validann(wts=wts, nodes=nodes)
    assert result.ri.loc["Garson"].tolist() == approx(garson)
    assert result.ri.loc["CW"].tolist() == approx(cw)


def test_too_few_rows_to_hold_out():
    with pytest.raises(ValueError, match=r"cv=10 .* only 4 rows.*cv=4 or fewer, or cv=None"):
        vn.ann(curve(4), "y", cv=10)


def test_bad_ensemble_members_get_no_weight():
    shares = member_shares(np.array([0.9, 0.7, 0.4, np.nan]))
    assert shares == approx([2 / 3, 1 / 3, 0, 0])
    assert shares[:3] @ [0.9, 0.3, 0.5] == approx(0.7)


def test_a_categorical_predictor_is_one_predictor():
    table = pd.DataFrame({"soil": ["clay", "sand", "peat"] * 6, "y": [1, 5, 3] * 6})
    result = vn.validann(vn.ann(table, "y", seed=1))
    profile = result.profiles.set_index("value")["prediction"].to_dict()
    assert profile == approx({"clay": 1, "sand": 5, "peat": 3}, abs=0.05)
    assert list(result.ri) == ["soil"]


@pytest.mark.parametrize("seed", range(5))
def test_the_profile_is_also_a_table(seed):
    table = pd.DataFrame({"x": range(7), "y": [0, 5, 8, 9, 8, 5, 0]})
    profile = vn.validann(vn.ann(table, "y", seed=seed)).profiles
    assert profile.loc[profile["prediction"].idxmax(), "value"] == approx(3, abs=0.4)


def test_unscaled_data_gives_no_flat_predictions():
    table = pd.DataFrame({"x": range(1, 21)}).eval("y = 100 + 3 * x")
    assert vn.ann(table, "y", seed=1).predict({"x": 10}).item() == approx(130, abs=0.5)


def test_one_seed_gives_one_result_whatever_the_global_generator_does():
    first = vn.ann(curve(), "y", seed=7)
    np.random.rand(5)  # noqa: NPY002
    second = vn.ann(curve(), "y", seed=7)
    np.testing.assert_equal(list(first.folds.split()), list(second.folds.split()))
    np.testing.assert_array_equal(first.wts, second.wts)
    assert first.scores.equals(second.scores)


def test_the_printed_equation_gives_predict(any_model):
    model, table = any_model
    if model.method != "ann":
        with pytest.raises(ValueError, match="no short equation"):
            model.equations()
        return
    row = table.dropna().iloc[[3]]
    names = {"tanh": math.tanh, "exp": math.exp, **row.iloc[0]}
    for line in model.equations().splitlines():
        if " is 1 if " in line:
            symbol, condition = line[2:].split(" is 1 if ")
            names[symbol] = condition == f"soil = {row['soil'].item()}, otherwise 0"
    exec(model.equations(), names)
    if len(model.levels) > 2:
        expected = model.predict_proba(row).iloc[0].tolist()
        assert [names[f"p{n}"] for n in (1, 2, 3)] == approx(expected, abs=1e-6)
    elif model.levels:
        assert names["p"] == approx(model.predict_proba(row)[model.positive].item(), abs=1e-6)
    else:
        assert names["y"] == approx(model.predict(row).item(), abs=1e-5)
    assert model.equations() in model.summary()
