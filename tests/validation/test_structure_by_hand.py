"""Importance, profiles, sensitivities and their spreads, worked out again from the weights."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from samples import curve, fit
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_info, threadpool_limits

import validann_nb as vn
from validann_nb.fitting.changing import changing
from validann_nb.validation import importance

NAMES = ["a", "b", "c"]
INTO = np.array([[0.9, -0.1, 0.5], [-0.4, 0.3, 1.5]])  # (units, inputs)
BIASES, OUT, LEVEL = np.array([0.2, -0.5]), np.array([2.0, -0.7]), 5.0
X = curve(60)[NAMES] * [1, 3, 0.5] + [0, 1, 2]
SD = X.std().to_numpy()


def forward(x):
    return np.tanh(np.asarray(x) @ INTO.T + BIASES) @ OUT + LEVEL


def slopes(x):
    return OUT / np.cosh(np.asarray(x) @ INTO.T + BIASES) ** 2 @ INTO


def five_curves(name, grid):
    held = X.quantile([0, 0.25, 0.5, 0.75, 1])
    return np.array([forward(held.loc[[q] * len(grid)].assign(**{name: grid})) for q in held.index])


def over_range(name):
    return np.linspace(X[name].min(), X[name].max(), 101)


def shares(scores):
    return 100 * np.asarray(scores) / np.abs(scores).sum()


@pytest.fixture(scope="module")
def network():
    wts = [*np.column_stack([BIASES, INTO]).ravel(), LEVEL, *OUT]
    return vn.from_weights(wts, (3, 2, 1), order="nnet", predictors=NAMES)


def test_five_methods_of_importance_follow_their_formulas(network):
    ri, into = vn.validann(network, x=X).ri, INTO * SD
    expected = {
        "Garson": abs(OUT) @ (abs(into) / abs(into).sum(axis=1, keepdims=True)),
        "CW": OUT @ into,
        "MCW": OUT @ np.tanh(into),
        "PaD": np.sqrt(np.mean(slopes(X) ** 2, axis=0)) * SD,
        "Profile": [np.ptp(np.median(five_curves(n, over_range(n)), axis=0)) for n in NAMES],
    }
    for method, scores in expected.items():
        assert_allclose(ri.loc[method], shares(scores), err_msg=method)


@pytest.mark.parametrize("grid", ["range", "percentile"])
def test_profiles_hold_the_others_at_their_quartiles(network, grid):
    result = vn.validann(network, x=X, grid=grid)
    for name in NAMES:
        steps = over_range(name) if grid == "range" else np.percentile(X[name], range(101))
        five = five_curves(name, steps)
        assert_allclose(result.y_hat[name].T, [*five, np.median(five, axis=0)])
        long = result.profiles[result.profiles["predictor"] == name]
        assert_allclose(long["value"].astype(float), steps)
        assert_allclose(long["prediction"], np.median(five, axis=0))


def test_a_profile_holds_a_category_at_its_commonest_level():
    table = curve(60).assign(soil=np.resize(["clay", "peat", "peat", "peat", "sand", "sand"], 60))
    table["y"] += table["soil"].map({"clay": 0, "peat": 2, "sand": 5}).astype(float)
    model = vn.ann(table, "y", ["a", "soil"], size=0, decay=0.01, cv=None, seed=1)
    along = pd.DataFrame({"a": np.linspace(table.a.min(), table.a.max(), 101), "soil": "peat"})
    assert_allclose(vn.validann(model).y_hat["a", "median"], model.predict(along))


def test_sensitivities_are_slopes_and_elasticities(network):
    result = vn.validann(network, x=X)
    assert_allclose(result.abs_sensitivity, slopes(X))
    assert_allclose(result.rel_sensitivity, slopes(X) * X / forward(X)[:, None])
    assert_allclose(result.sensitivity_spread.loc["mean"], slopes(X).mean(axis=0))


def expected_rises(predict, rows, donors, weights=None):
    """The rise in squared error, when each row takes each donor's value in turn."""
    rises, every = [], rows.loc[rows.index.repeat(len(donors))]
    weights = None if weights is None else np.repeat(weights, len(donors))
    for name in NAMES:
        shuffled = every.assign(**{name: np.tile(donors[name], len(rows))})
        losses = [np.square(every.y - predict(x[NAMES])) for x in (shuffled, every)]
        rises.append(np.average(losses[0] - losses[1], weights=weights))
    return np.maximum(rises, 0)


def test_permutation_on_new_rows_is_the_rise_in_their_error(network):
    rows = X.assign(y=forward(X) + np.random.default_rng(0).normal(0, 0.3, len(X)))
    ours = vn.validann(network, x=X, obs=rows.y).ri.loc["Permutation"]
    assert ours.tolist() == approx(shares(expected_rises(forward, rows, rows)), abs=5)


@pytest.mark.parametrize("weighted", [False, True])
def test_permutation_judges_each_folds_model_on_the_rows_that_it_held_out(weighted):
    # b raises y in the training rows and lowers it in the others, where it is worse than useless.
    table, train, test = curve(800), np.arange(600), np.arange(600, 800)
    table["y"] = table.a + np.where(table.index < 600, table.b, -table.b) + 0.7 * table.c
    weights = np.where(weighted & (abs(table.c) > 1.5), 8, 1)
    model = vn.ann(table, "y", weights=weights, size=0, decay=0, cv=[(train, test)], seed=1)
    fitted = LinearRegression().fit(table.loc[train, NAMES], table.y[train], weights[train])
    rises = expected_rises(fitted.predict, table.loc[test], table, weights[test])
    ours = vn.validann(model).ri.loc["Permutation"]
    assert ours["b"] == 0
    assert ours.tolist() == approx(shares(rises), abs=7)  # a few shuffles stand for them all


@pytest.mark.parametrize(("members", "ends"), [(10, [0, 1]), (11, [0.1, 0.9])])
def test_a_spread_is_the_range_of_ten_members_or_the_middle_80_percent_of_more(members, ends):
    table = curve(30)
    model = vn.svem(table, "y", size=2, n_models=members, exclude=0, cv=None, seed=1)
    networks = [vn.from_weights(wts, (3, 2, 1), predictors=NAMES) for wts in model.wts]
    alone, result = [vn.validann(n, x=table[NAMES]) for n in networks], vn.validann(model)
    for method in ("Garson", "CW", "MCW", "PaD", "Profile"):
        each = [one.ri.loc[method] for one in alone]
        assert_allclose(result.ri_spread.loc[method], np.quantile(each, ends, axis=0), rtol=1e-5)
    each = [one.profiles["prediction"] for one in alone]
    assert_allclose(result.profiles[["low", "high"]].T, np.quantile(each, ends, axis=0), atol=1e-6)
    each = [one.abs_sensitivity.mean() for one in alone]
    expected = [np.mean(each, axis=0), *np.quantile(each, ends, axis=0)]
    assert_allclose(result.sensitivity_spread, expected, atol=1e-6)


@pytest.mark.parametrize("each", [False, True])
def test_changing_a_few_predictors_gives_what_predicting_afresh_does(any_model, each):
    model = any_model[0]
    values, stack = model.rows.values, model.networks.peers
    outputs = changing(stack, model.encoding, values, None, each)
    for numbers in ([], *([n] for n in range(len(values))), [2, 0]):
        changes = {number: values[number, ::-1] for number in numbers}
        expected = stack.outputs(model.encoding, model.with_changes(values, changes), each)
        np.testing.assert_allclose(outputs(changes), expected, rtol=1e-9, atol=1e-12)


def test_a_model_is_looked_into_once_however_often_it_is_shown(monkeypatch):
    model, calls, shuffle = fit("ann", curve(), cv=3), [], importance.from_shuffling
    monkeypatch.setattr(importance, "from_shuffling", lambda *a: calls.append(1) or shuffle(*a))
    first = vn.validann(model).ri, repr(model), len(calls)
    assert (repr(model), vn.validann(model).verdict["predictive"]) == (first[1], "Yes")
    assert len(calls) == first[2] > 0


def test_judging_keeps_blas_to_one_thread(monkeypatch):
    model, threads, dot = fit("ann", curve(), cv=3), set(), importance.as_shares

    def watched(scores):
        threads.update(one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas")
        return dot(scores)

    monkeypatch.setattr(importance, "as_shares", watched)
    with threadpool_limits(2, "blas"):
        vn.report(model, "report.html")
    assert threads == {1}
