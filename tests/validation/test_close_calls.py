"""A verdict that other folds could change gets more of them."""

from dataclasses import replace

import numpy as np
import pytest
from samples import codes, curve
from samples import fit_on_default_folds as fit

import validann_nb as vn
from validann_nb.data.scheme import deal
from validann_nb.fitting.scaled_rows import ScaledRows
from validann_nb.methods import method
from validann_nb.validation.importance import from_shuffling
from validann_nb.validation.verdict import close_calls


@pytest.fixture
def always_close(monkeypatch):
    monkeypatch.setattr(method, "close_calls", lambda *_: {"predictive"})


@pytest.mark.parametrize(("times", "close"), [(1, False), (1.8, True), (4, False)])
def test_evidence_near_its_bar_is_a_close_call(times, close):
    rng, sim = np.random.default_rng(0), np.linspace(0, 20, 3000)
    errors = rng.normal(size=3000) * np.where(sim > 13.4, times, 1)
    result = vn.validann(obs=sim + errors, sim=sim)
    assert close_calls(result.diagnostics) == ({"replicative"} if close else set())
    assert ("heteroscedastic" in codes(result)) == (times > 1) or close


def test_a_clear_case_is_not_dealt_again():
    assert fit("ann", curve(500)).folds_in_words == "5 random folds"


def test_more_folds_leave_the_model_and_its_first_deal_as_they_were(always_close):
    table = curve(450)
    once, often = fit("ann", table, cv=5, decay=0.1), fit("ann", table, decay=0.1)
    assert often.folds_in_words == "5 random folds, dealt 24 times"
    assert len(once.validation.folds) == 5
    np.testing.assert_allclose(often.predict(table), once.predict(table), atol=1e-3)
    np.testing.assert_array_equal(often.validation.folds[0].test, once.validation.folds[0].test)


@pytest.mark.parametrize(("answer", "group_deals"), [("predictive", 4), ("replicative", 1)])
def test_deals_double_until_the_call_is_clear_and_none_is_fitted_twice(
    monkeypatch, answer, group_deals
):
    fitted, scale = [], ScaledRows.__init__
    monkeypatch.setattr(method, "close_calls", lambda _, times: {answer} if times < 4 else set())
    monkeypatch.setattr(
        ScaledRows, "__init__", lambda *given: fitted.append(given[2]) or scale(*given)
    )
    table = curve(450).assign(subject=np.arange(450) // 15)
    validation = fit("ann", table, size=2, decay=0.1).validation
    assert (len(validation.folds), len(validation.new_groups.folds)) == (20, 5 * group_deals)
    assert fitted == list(range(21 + 5 * group_deals))


def test_more_deals_narrow_what_counts_as_close():
    rng, sim = np.random.default_rng(0), np.linspace(0, 20, 3000)
    errors = rng.normal(size=3000) * np.where(sim > 13.4, 1.95, 1)
    diagnostics = vn.validann(obs=sim + errors, sim=sim).diagnostics
    assert close_calls(diagnostics, 1)
    assert not close_calls(diagnostics, 16)


def test_a_stop_during_the_further_folds_keeps_the_first(always_close):
    job = vn.committee.start(curve(450), "y", members=3, size=4, seed=1)
    while "close call" not in job.progress.stage:
        assert job.step()
    job.stop()
    assert (job.result().folds_in_words, job.result().stopped) == ("5 random folds", False)


def test_a_sweep_keeps_its_common_folds(always_close):
    models = vn.sweep(vn.ann, curve(450), "y", size="1,2", decay=0.1, seed=1).models
    assert [model.folds_in_words for model in models] == ["5 random folds"] * 2


def test_each_groups_rows_are_spread_over_the_folds():
    groups, classes = np.repeat(np.arange(12), 10), np.repeat([0, 1, 0], 40)
    folds = deal(np.arange(120), classes, 5, np.random.default_rng(0), groups)
    assert (np.bincount(5 * groups + folds) == 2).all()


def test_fits_that_lean_on_different_predictors_are_unstable():
    table = curve(200).eval("y = a + 0.01 * y").eval("z = b + 0.01 * y")
    on_a, on_b = (fit("committee", table, y, ["a", "b", "c"], cv=4) for y in "yz")
    assert "unstable_importance" not in codes(on_a)
    halves = on_a.validation.predictors[:2] + on_b.validation.predictors[:2]
    mixed = replace(on_a, validation=replace(on_a.validation, predictors=halves))
    spreads = vn.validann(mixed).diagnostics.structure.other_fits[1]
    assert spreads == pytest.approx([np.std([100, 100, 0, 0], ddof=1)] * 2 + [0], abs=0.5)
    assert "unstable_importance" in codes(mixed)


def test_without_observations_shuffling_gives_the_squared_change_in_the_outputs():
    values, every = np.array([[-1.0, 1] * 2000, [0.0, 0, 1, 1] * 1000]), np.arange(4000)
    model = vn.from_weights([3, 1, 5], (2, 0, 1))
    rises = from_shuffling([(model.predictor, every)], model, (values, None, np.ones(4000)), 40_000)
    assert rises[0] == pytest.approx([2 * 3**2 * 1, 2 * 0.25], rel=0.03)  # twice each variance
