"""The values that R gives."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import validann_nb as vn


def cases(suite):
    found = json.loads((Path(__file__).parent / "reference" / f"{suite}.json").read_text())
    return pytest.mark.parametrize("case", found, ids=[case["name"] for case in found])


def agree(ours, theirs, what, atol=1e-9):
    ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
    np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=atol, err_msg=what, strict=True)


def agree_by_name(ours, theirs):
    for name, value in theirs.items():
        # Rounding in R splits tied ratios before it ranks them, which moves Boyce a little.
        own = f"{name}_flexsdm" if name == "BOYCE" else name
        agree(ours.loc[own], value, name, atol=0.01 if name == "BOYCE" else 1e-9)


@cases("validann")
def test_validann(case):
    expected, series = case["expect"], {"obs": case["obs"], "sim": case["sim"]}
    if "x" in case:
        x = pd.DataFrame(case["x"])
        layout = {key: case[key] for key in ("order", "act_hid", "act_out")}
        model = vn.from_weights(case["wts"], case["nodes"], predictors=list(x), **layout)
        agree(model.predict(x), case["sim"], "predict")
        result = vn.validann(model, x=x, grid="percentile", **series)
    else:
        result = vn.validann(wts=case["wts"], nodes=case["nodes"], **series)
    for name, values in expected.items():
        if isinstance(values, dict):
            agree_by_name(getattr(result, name), values)
        else:
            agree(getattr(result, name), values, name)


@cases("nnet")
def test_nnet(case):
    x, output = pd.DataFrame(case["x"]), np.array(case["expect"]["output"])
    settings = {key: case[key] for key in ("skip", "decay", "weights")}
    settings |= {"size": case["nodes"][1], "act_hid": "sigmoid", "scale": False, "cv": None}
    model = vn.ann(x, case["y"], start=case["wts"], order="nnet", maxit=0, **settings)
    agree(model.value, case["expect"]["value"], "value")
    agree(model.wts, case["wts"], "weights")
    ours = model.predict_proba(x) if model.levels else model.predict(x).to_frame()
    agree(ours.iloc[:, -output.shape[1] :], output, "output")


@cases("assess")
def test_assess(case):
    expected, levels = case["expect"], case["levels"]
    result = vn.assess(obs=case["obs"], pred=case["pred"], prob=pd.DataFrame(case["prob"]))
    agree(result.confusion.loc[levels, levels], expected["confusion"], "confusion")
    agree_by_name(result.overall, expected["overall"])
    for level, statistics in expected["by_class"].items():
        agree_by_name(result.by_class.loc[level], statistics)


@cases("sdm_eval")
def test_sdm_eval(case):
    table = vn.sdm_eval(case["p"], case["a"], bg=case["bg"])
    assert set(table.index) == set(case["expect"])
    for threshold, statistics in case["expect"].items():
        agree_by_name(table.loc[threshold], statistics)


def test_published_iris_weights_give_their_table():
    iris = vn.dataset("iris")
    weights = [-0.66, -2.22, -1.4, -1.06, -0.55, -1.27, -0.32, -0.71, 0.71, 1.44, 0.96, 0.38, 2.47]
    model = vn.from_weights(weights, (4, 2, 1), order="nnet", act_hid="sigmoid")
    predicted = model.predict(iris.iloc[:, :4]).round()
    result = vn.assess(obs=np.repeat([1, 2, 3], 50), pred=predicted)
    assert result.confusion.T.to_numpy().tolist() == [[50, 0, 0], [0, 46, 4], [0, 0, 50]]
