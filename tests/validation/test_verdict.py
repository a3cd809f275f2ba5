"""Each answer rests on checks that ran, and says nothing that contradicts itself."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import classes, codes, curve
from samples import fit_on_default_folds as fit
from scipy import special, stats
from sklearn.linear_model import LinearRegression

import validann_nb as vn


def words(subject):
    return " ".join(str(subject).split())


def rare(rows=1500, seed=0, offset=-3.3):
    table, rng = curve(rows, seed), np.random.default_rng(seed + 1)
    return table.assign(
        y=np.where(0.8 * table.a + offset + rng.logistic(size=rows) > 0, "buys", "no")
    )


@pytest.fixture(scope="module")
def buyers():
    return fit("ann", rare(), positive="buys", size=2)


def test_a_check_that_could_not_run_gives_not_known():
    result = vn.validann(obs=curve(25).y, sim=curve(25, noise=0).y)
    outcomes = result.checks.set_index("check")["outcome"]
    assert outcomes["An even spread"] == "could not run"
    assert result.verdict["replicative"] == "Not known"


def test_a_bend_is_seen_in_28_rows():
    x = np.linspace(0, 10, 28)
    assert vn.validann(obs=x**2, sim=10 * x - 16).verdict["replicative"] == "With care"


def test_28_miscalibrated_rows_get_no_yes():
    result = vn.assess(obs=np.arange(28) % 2, prob=np.where(np.arange(28) % 2, 0.99, 0.9))
    assert result.verdict["replicative"] != "Yes"


@pytest.mark.parametrize(
    "table", [curve(120), classes(120), curve(120).assign(y=np.sin(np.arange(120.0) ** 2))]
)
def test_an_answer_follows_its_checks(table):
    result = vn.validann(fit("ann", table, cv=4))
    for validity, outcomes in result.checks.groupby("validity")["outcome"]:
        assert (result.verdict[validity] in ("Yes", "Probably")) == (outcomes == "passed").all()


def test_a_counter_of_rows_sorted_by_class_gives_no():
    table = curve(150).assign(y=np.repeat(list("pqr"), 50), v=np.arange(150))
    assert vn.validann(fit("ann", table, cv=4)).verdict["predictive"] == "No"


def pixels(seed):
    bands = np.random.default_rng(seed).normal(100, 3, (4000, 4)).round()
    return pd.DataFrame(bands, columns=list("abcd")).assign(y=bands[:, 0] > bands[:, 1])


def test_rows_that_coincide_by_chance_are_still_new():
    model = fit("ann", pixels(0), size=0, cv=3)
    assert pixels(1).merge(pixels(0).drop_duplicates()).shape[0] > 400
    assert vn.validann(model, newdata=pixels(1)).verdict["predictive"] == "Yes"
    assert vn.validann(model, newdata=pixels(0)[:900]).verdict["predictive"] == "No"


def test_another_prevalence_asks_for_recalibration_and_the_advice_works(buyers):
    new = rare(seed=5, offset=-0.5)
    result = vn.assess(buyers, newdata=new)
    assert result.verdict["predictive"] == "Yes"
    factor = float(codes(result)["miscalibrated"].advice.split("by ")[1].split(";")[0])
    mended = special.expit(special.logit(buyers.suitability(new)) + np.log(factor))
    assert "miscalibrated" not in codes(
        vn.assess(obs=new.y, prob=mended.to_numpy(), positive="buys")
    )


def test_a_model_of_unknown_rows_gets_no_yes():
    x, y = curve()[["a", "b"]], curve().y
    result = vn.validann(vn.from_sklearn(LinearRegression().fit(x, y)), x=x, obs=y)
    assert result.verdict["predictive"] == "Not known"
    assert "only if it was not fitted to them" in words(result) and "80 new rows" not in words(
        result
    )


def test_a_rare_class_is_judged_by_ranking_and_gets_a_threshold_that_suits(buyers):
    auc, found = (
        buyers.scores.loc["held_out", "AUC"],
        buyers.performance.loc["max_sens_spec", "TPR_mean"],
    )
    assert (
        f"Yes. On 1,500 held-out rows, it ranks a row of 'buys' above another {auc:.0%}"
        in words(buyers)
    )
    assert f"(thr='max_sens_spec') it finds {found:.0%}" in words(buyers)
    new = rare(20_000, seed=7)
    called = buyers.predict(new, thr="max_sens_spec") == "buys"
    assert called[new.y == "buys"].mean() == approx(found, abs=0.12)


def test_baselines_get_the_same_rule():
    model = fit("ann", rare(), thr="max_sens_spec", size=2)
    assert model.scores.loc["linear", "Accuracy"] == approx(
        model.scores.loc["held_out", "Accuracy"], abs=0.08
    )
    assert model.scores.loc["linear", "Accuracy"] < 0.8


@pytest.mark.parametrize("method", ["ann", "svem"])
def test_thresholds_are_chosen_inside_the_folds(method):
    table, folds = classes(90), np.arange(90) % 3 + 1
    other = table.assign(y=table.y.where(folds > 1, table.y[::-1].to_numpy()))
    first, second = (
        fit(method, t, cv=folds, thr="lpt").held_out[folds == 1] for t in (table, other)
    )
    assert first.equals(second)


def test_weighting_a_class_does_not_flatter_its_precision():
    table = rare()
    model = fit("ann", table, weights=np.where(table.y == "buys", 20, 1), size=0)
    result, called = vn.assess(model), table.y[model.held_out == "buys"]
    assert result.confusion.to_numpy().sum() == 1500
    assert result.by_class.loc["buys", "Precision"] == approx(np.mean(called == "buys"))
    assert "without weights" in codes(result)["miscalibrated"].advice


def test_other_weighted_counts_are_called_so():
    assert "weighted counts of 90" in words(
        vn.assess(fit("ann", classes(), weights=1 + np.arange(90) % 3, cv=3))
    )


def test_small_tables_are_dealt_several_times():
    models = [fit("ann", curve(rows), size=0, cv="fixed") for rows in (30, 150, 500)]
    assert [model.folds.get_n_splits() for model in models] == [40, 20, 5]


def test_the_intervals_of_rmse_and_ce_agree_with_a_bootstrap():
    table = curve(2000)
    obs, sim = table.y.to_numpy(), curve(2000, noise=0).y.to_numpy()
    line = vn.validann(obs=obs, sim=sim).diagnostics.scores.iloc[0]
    formulas = {
        "RMSE": lambda o, s, axis: np.sqrt(np.mean((o - s) ** 2, axis)),
        "CE": lambda o, s, axis: 1 - np.mean((o - s) ** 2, axis) / o.var(axis),
    }
    for name, formula in formulas.items():
        ends = stats.bootstrap(
            (obs, sim), formula, paired=True, n_resamples=2000, method="percentile", random_state=0
        ).confidence_interval
        assert line[[f"{name}_lower", f"{name}_upper"]].tolist() == approx(
            list(ends), abs=0.08 * np.ptp(ends)
        )


def test_the_interval_of_auc_is_delongs():
    rng = np.random.default_rng(0)
    obs = np.arange(600) < 200
    prob = special.expit(obs + rng.normal(size=600))
    wins = prob[obs, None] > prob[~obs]
    area, error = (
        wins.mean(),
        np.sqrt(wins.mean(1).var(ddof=1) / 200 + wins.mean(0).var(ddof=1) / 400),
    )
    ends = special.expit(
        special.logit(area) + np.array([-1.97, 1.97]) * error / (area * (1 - area))
    )
    line = vn.assess(obs=obs, prob=prob).diagnostics.scores.iloc[0]
    assert line[["AUC_lower", "AUC_upper"]].tolist() == approx(ends, abs=3e-4)


def test_rounding_is_no_evidence():
    obs = curve(300).y
    assert list(codes(vn.validann(obs=obs, sim=obs + 0.3, time=True))) == ["biased"]


def test_peaks_are_not_called_recording_errors():
    rng = np.random.default_rng(0)
    sim = np.exp(rng.normal(size=2000))
    finding = codes(vn.validann(obs=sim * np.exp(rng.normal(0, 0.4, 2000)), sim=sim))["outliers"]
    assert "own peaks" in finding.advice


def test_a_class_that_training_lacked_is_named_so():
    new = classes(90, seed=1, labels=("no", "odd", "yes"))
    result = vn.assess(fit("ann", classes(), cv=3), newdata=new)
    assert "never met" in codes(result)["class_never_predicted"].advice


def test_the_first_screen_has_the_verdict_the_predictors_and_two_charts():
    page = vn.report(fit("ann", curve(), cv=3), "r.html").read_text("utf-8")
    marks = [
        "uses a, b and c",
        'id="vn-verdicts"',
        'id="vn-observed_predicted"',
        'id="vn-importance"',
        'id="vn-findings"',
    ]
    assert sorted(marks, key=page.index) == marks
    assert '<details class="vn-block vn-table" id="vn-metrics">' in page


@pytest.mark.parametrize(("stretch", "advice"), [(2, "more decay"), (0.5, "less decay")])
def test_predictions_that_vary_too_much_or_too_little_get_opposite_advice(stretch, advice):
    truth = np.linspace(-1, 1, 100)
    obs = truth + np.random.default_rng(0).normal(0, 0.1, 100)
    assert advice in codes(vn.validann(obs=obs, sim=stretch * truth))["biased"].advice
