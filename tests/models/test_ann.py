import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import classes, codes, curve, mixed, outputs

import validann_nb as vn


def test_the_scores_stand_beside_two_baselines():
    table = curve(200)
    model = vn.ann(table, "y", cv=10, seed=1)
    errors = model.scores["RMSE"]
    assert list(errors.index) == ["training", "held_out", "linear", "constant"]
    assert errors.is_monotonic_increasing
    assert errors["held_out"] == approx(np.sqrt(np.mean(np.square(model.held_out - table.y))))
    assert errors["held_out"] == approx(0.2, rel=0.25)


def test_the_linear_baseline_is_least_squares_on_the_same_folds():
    table = curve()
    model, x = vn.ann(table, "y", seed=1), np.c_[np.ones(80), table[["a", "b", "c"]]]
    errors = [
        table.y[test] - x[test] @ np.linalg.lstsq(x[train], table.y[train])[0]
        for train, test in model.folds.split()
    ]
    exact = np.sqrt(np.mean(np.square(np.concatenate(errors))))
    assert model.scores.loc["linear", "RMSE"] == approx(exact, rel=1e-3)


def test_restarts_reach_the_good_minimum_of_iris():
    iris = vn.dataset("iris").assign(Species=np.repeat([1, 2, 3], 50))
    settings = {"size": 2, "act_hid": "sigmoid", "decay": 0, "restarts": 10, "cv": None}
    models = [vn.ann(iris, "Species", seed=seed, **settings) for seed in range(11)]
    assert np.median([vn.validann(model).metrics["SSE"] for model in models]) <= 1.05
    assert models[0].value == models[0].members["value"].min()


def test_arrays_serve_as_well_as_tables():
    table = curve()
    x = table[["a", "b", "c"]].to_numpy()
    named, bare = vn.ann(table, "y", seed=1), vn.ann(x, table.y.to_numpy(), seed=1)
    np.testing.assert_array_equal(named.predict(table), bare.predict(x))
    assert bare.predict(x[0]).item() == approx(bare.predict(x)[0])


def test_predict_matches_columns_by_name_and_keeps_the_index():
    table = mixed().dropna()
    model = vn.ann(table, "y", seed=1, cv=None)
    shuffled = table[table.columns[::-1]].sample(frac=1, random_state=0).assign(extra="?")
    pd.testing.assert_series_equal(model.predict(shuffled), model.predict(table)[shuffled.index])
    assert model.predict(shuffled.iloc[0]).item() == approx(model.predict(shuffled).iloc[0])
    with pytest.raises(ValueError, match="lacks the model's predictor 'b'"):
        model.predict(table.drop(columns="b"))
    with pytest.raises(ValueError, match=r"'soil' has a category .* never saw: 'loam'"):
        model.predict(table.assign(soil="loam"))


def test_gaps_are_dropped_and_counted_or_else_learned_from():
    table = mixed()
    gaps = table.isna().any(axis=1)
    dropping, keeping = (vn.ann(table, "y", missing=m, seed=1) for m in ("drop", "informative"))
    assert dropping.held_out.isna().equals(gaps)
    assert dropping.predict(table).isna().equals(gaps)
    assert f"{gaps.sum()} of 90 rows" in codes(dropping)["rows_dropped"].text
    assert keeping.held_out.notna().all()
    assert "b is missing" in keeping.summary()


@pytest.mark.parametrize("act_out", ["sigmoid", "tanh", "exp"])
def test_a_bounded_output_reaches_the_whole_range(act_out):
    table = pd.DataFrame({"x": np.linspace(0, 1, 40)}).eval("y = 300 * x - 100")
    model = vn.ann(table, "y", act_out=act_out, cv=None, seed=1)
    assert model.predict(table).iloc[[0, -1]].tolist() == approx([-100, 200], abs=6)


@pytest.mark.parametrize("order", ["validann", "nnet"])
@pytest.mark.parametrize("table", [curve() * 50 + 7, classes(), classes(labels="pqr")])
def test_weights_go_out_and_come_back_in_the_users_units(table, order):
    settings = {"size": 2, "skip": True, "order": order}
    model = vn.ann(table, "y", cv=None, seed=1, **settings)
    again = vn.ann(table, "y", start=model.wts, maxit=0, cv=None, **settings)
    nodes = (3, settings.pop("size"), 3 if len(model.levels) > 2 else 1)
    settings |= {"predictors": model.predictors, "levels": model.levels or None}
    for other in (again, vn.from_weights(model.wts, nodes, **settings)):
        np.testing.assert_allclose(outputs(other, table), outputs(model, table), atol=1e-9)


def test_a_custom_objective_fits_its_own_parameters():
    rng = np.random.default_rng(0)
    x, errors = rng.uniform(-2, 2, 400), 0.2 * rng.normal(size=400)
    for t in range(1, 400):
        errors[t] += 0.7 * errors[t - 1]

    def ar1(y, y_hat, par_of):
        error = y - y_hat
        return np.square(error[1:] - par_of[0] * error[:-1]).sum()

    model = vn.ann({"x": x}, np.sin(x) + errors, size=2, objfn=ar1, par_of=[0.1], seed=1)
    assert model.par_of == approx([0.7], abs=0.08)
    assert all((np.diff(test) == 1).all() for _, test in model.folds.split())


@pytest.mark.parametrize(
    ("values", "levels"),
    [([0, 1], [0, 1]), ([True, False], [False, True]), (["c10", "c2", "c1"], ["c1", "c2", "c10"])],
)
def test_what_counts_as_classes(values, levels):
    model = vn.ann(curve(30).assign(y=np.resize(values, 30)), "y", cv=None, seed=1)
    assert model.levels == levels
    assert model.positive == (levels[1] if len(levels) == 2 else None)
    assert set(model.predict(curve(30))) <= set(levels)


def test_a_drawn_seed_is_recorded_and_the_code_repeats_the_fit(any_model):
    model, table = any_model
    names = {"data": table}
    exec(model.code(), names)
    np.testing.assert_array_equal(names["model"].wts, model.wts)
    assert names["model"].scores.equals(model.scores)


def test_a_fit_without_a_seed_can_be_repeated():
    model = vn.ann(curve(), "y", cv=None)
    np.testing.assert_array_equal(vn.ann(curve(), "y", cv=None, seed=model.seed).wts, model.wts)


def test_restarts_that_diverge_are_dropped_and_reported():
    table = curve().assign(a=lambda t: 400 * t.a)
    settings = {"act_hid": "exp", "scale": False, "size": 1, "decay": 0, "restarts": 20}
    model = vn.ann(table, "y", cv=None, seed=1, **settings)
    assert 0 < (model.members["status"] == "diverged").sum() < 20
    assert np.isfinite(model.predict(table)).all()
    assert "diverged" in codes(model)


@pytest.mark.parametrize("steps", [1, 3, 10])
def test_a_stop_keeps_a_usable_model_that_says_so(steps):
    running = vn.ann.start(curve(3000), "y", size=20, restarts=40, maxit=5000, seed=1)
    for _ in range(steps):
        running.step()
    running.stop()
    model = running.result()
    assert model.stopped and model.held_out is None
    assert np.isfinite(model.predict(curve())).all()
    assert {"not_validated", "not_converged"} <= set(codes(model))


def test_intervals_cover_what_they_claim():
    model, fresh = vn.ann(curve(400), "y", seed=1), curve(4000, seed=1)
    interval = model.predict_interval(fresh, level=0.8)
    assert fresh.y.between(interval.lower, interval.upper).mean() == approx(0.8, abs=0.05)
    with pytest.raises(ValueError, match="400 held-out rows cannot support"):
        model.predict_interval(fresh, level=0.999)
    with pytest.raises(ValueError, match="held-out errors"):
        vn.ann(curve(), "y", cv=None).predict_interval(fresh)
