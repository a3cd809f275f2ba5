"""Intervals that follow the errors, and rows that the model has not seen the like of."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import amounts, codes, curve, fit

import validann_nb as vn

pytestmark = pytest.mark.filterwarnings("ignore:.*far outside")


def skewed(rows, seed):
    table = curve(rows, seed)
    noise = np.random.default_rng(seed + 1).gamma(3, 1 / 3, rows)
    return table.assign(y=np.exp(table.a + 0.3 * table.b) * noise)


def tied(rows=400, seed=0):
    """b follows a closely."""
    return curve(rows, seed).eval("b = a + 0.1 * b")


@pytest.fixture(scope="module")
def model():
    return fit("committee", skewed(1500, 0), cv=3)


def test_intervals_hold_in_every_fifth_and_lean_the_way_of_the_errors(model):
    new = skewed(20_000, 5)
    bounds = model.predict_interval(new)
    fifths = pd.qcut(bounds.prediction, 5, labels=False)
    assert (
        new.y.between(bounds.lower, bounds.upper).groupby(fifths).mean().between(0.83, 0.96).all()
    )
    assert np.mean(new.y < bounds.lower) == approx(0.05, abs=0.025)
    widths = (bounds.upper - bounds.lower).groupby(fifths).mean()
    assert widths[4] > 8 * widths[0]
    assert (bounds.upper - bounds.prediction).mean() > 1.2 * (
        bounds.prediction - bounds.lower
    ).mean()


def test_a_model_without_its_rows_gives_the_same(model):
    model.save("m.vnn")
    inside = skewed(50, 3).assign(a=lambda t: t.a / 2, b=0, c=0)
    pd.testing.assert_frame_equal(
        vn.load("m.vnn").predict_interval(inside), model.predict_interval(inside)
    )


def test_the_coverage_of_new_rows_is_what_predict_interval_gives(model):
    new = skewed(500, 5)
    bounds = model.predict_interval(new)
    held = new.y.between(bounds.lower, bounds.upper).groupby(
        pd.qcut(bounds.prediction, 5, labels=False)
    )
    assert vn.validann(model, newdata=new).coverage["covered"].tolist() == approx(
        held.mean().tolist()
    )


def test_held_out_coverage_comes_from_other_folds():
    table = curve(300).assign(fold=np.arange(300) % 3 + 1)
    table["y"] += np.where(table.fold == 1, 30, 0) * np.resize([1, -1], 300)
    # Widths that had seen the wild fold would hold 90%.
    assert vn.validann(fit("ann", table, cv="fold", size=0)).coverage["covered"].mean() < 0.72


@pytest.mark.parametrize("method", ["committee", "ann", "svem"])
def test_no_interval_of_a_count_reaches_below_zero(method):
    bounds = fit(method, amounts(120), cv=3).predict_interval(amounts(500, seed=2))
    assert (bounds.lower >= 0).all() and (bounds.upper > bounds.lower).all()


def test_the_interval_of_the_mean_holds_the_true_surface():
    truth, held = curve(500, seed=9, noise=0), []
    for seed in range(4):
        fitted = vn.committee(curve(150, seed, noise=0.4), "y", members=8, cv=4, seed=seed)
        mean, row = (fitted.predict_interval(truth, of=of) for of in ("mean", "row"))
        assert (mean.upper - mean.lower).mean() < 0.8 * (row.upper - row.lower).mean()
        held.append(truth.y.between(mean.lower, mean.upper).mean())
    assert np.mean(held) > 0.85


def test_novelty_catches_ranges_and_combinations_and_widens_intervals():
    fitted = fit("ann", tied(), cv=3)
    rows = pd.DataFrame({"a": [1, 1, 0], "b": [1, -1, 0], "c": [0, 0, 4]})
    usual, combination, beyond = fitted.novelty(rows)
    assert usual < 1 < 2 < combination and beyond == approx(2, abs=0.05)
    assert np.mean(fitted.novelty(tied(2000, seed=1)) > 1) < 0.05
    widths = fitted.predict_interval(rows).eval("upper - lower")
    assert widths[1] > 2 * widths[0]
    assert (
        "combination"
        in codes(vn.validann(fitted, newdata=curve(200, seed=1)))["extrapolation"].text
    )


def test_the_hole_in_a_ring_is_novel():
    turn = np.random.default_rng(0).uniform(0, 2 * np.pi, 600)
    ring = pd.DataFrame({"a": np.cos(turn), "b": np.sin(turn), "y": np.sin(2 * turn)})
    assert fit("ann", ring, size=0, cv=None).novelty({"a": 0, "b": 0}).item() > 1.5


@pytest.mark.filterwarnings("error")
def test_predict_warns_once_and_only_when_rows_are_far_outside(model):
    model.predict(skewed(1000, 3))
    for call in (model.predict, model.predict_interval):
        with pytest.warns(UserWarning, match="10 of 10 rows are far outside") as caught:
            call(skewed(10, 3).eval("b = b + 9"))
        assert len(caught) == 1
