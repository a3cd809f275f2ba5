"""One data set of each simulation in benchmarks/findings.py, which gives the rates."""

import re

import numpy as np
import pytest
from findings import FAULTS, SOUND, ar1, fit, table
from samples import codes

import validann_nb as vn

# What each finding must say of the fault that was planted, and then what to do about it.
EVIDENCE_THEN_ADVICE = {
    "pure noise": r"CE is -?0\.[01]\d .*the mean alone would get 0.*Do not use",
    "random classes": r"AUC is 0\.[345]\d .*frequencies alone would get 0\.5.*Do not use",
    "a linear truth": r"RMSE is 0\.[23]\d* for this model and 0\.[23]\d* for.*size=0",
    "15 units, no decay, 60 rows": r"RMSE is 0\.0\d* on the 60 rows.*a smaller size",
    "two classes, 10 units, no decay": r"log loss is 0\.[0-2]\d* on the 300 rows.*decay='auto'",
    "30 subjects who differ": r"30 groups by 'subject'.*on new groups.*groups='subject'",
    "a random walk": r"RMSE is [\d.]+, and [01][\d.]* for the response's own last.*Use the last",
    "a missing field": r"Moran's I\) of 0\.[3-6].*add a predictor",
    "10 iterations": r"limit of 10 iterations.*Raise maxit",
    "new rows shifted by one noise SD": r"too low by 0\.[23].*a shift in units",
    "AR(1) errors of 0.6": r"1 step apart have a correlation of 0\.[4-6].*Add earlier values",
    "noise from 0.1 to 0.7 along a predictor": r"[23](\.\d)? times .* of 'x1'.*logarithm",
    "exponential noise": r"skewness is [12]\..*transform the response",
    "3 rows off by 10 SD": r"In 3 rows.*recording errors",
    "two near copies": r"'x[03]' and 'x[03]' move together \(correlation 0\.99.*Keep one",
    "a copy of the response": r"'x3'.* shares 99\.\d+% of its variance with 'y'.*leave it out",
    "a row counter": r"'x3'.*how the table was sorted.*time=",
    "a fifth of the rows repeated": r"60 of 360 rows repeat.*Drop them",
    "a rare class with little signal": r"No row is predicted as 'True'.*thr='max_sens_spec'",
    "a predictor shifted by half its range": r"[34]\d of 100 rows .* of 'x1'.*Check the units",
    "a fifth of the rows with gaps": r"62 of 300 rows had gaps, in 'x1'.*missing='informative'",
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_fit_gets_no_warning(name):
    result = SOUND[name](np.random.default_rng(1))
    assert [finding for finding in result.findings if finding.severity != "info"] == []
    # An ESM's scores are no probabilities, so nothing can check them.
    errors = "Not known" if name.startswith("ESM") else "Yes"
    assert result.verdict == {"predictive": "Yes", "replicative": errors, "structural": "Probably"}


@pytest.mark.parametrize(("code", "name"), FAULTS)
def test_a_planted_fault_is_found_with_its_evidence_and_advice(code, name):
    result = FAULTS[code, name](np.random.default_rng(1))
    finding = codes(result)[code]
    assert finding.severity != "info" or code in ("linear_is_enough", "class_never_predicted")
    assert re.search(EVIDENCE_THEN_ADVICE[name], finding.text)
    page = vn.report(result, "r.html").read_text("utf-8")
    assert f'href="#vn-{finding.chart}"' in page and f'id="vn-{finding.chart}"' in page


def test_autocorrelation_is_looked_for_only_in_time_order():
    rng = np.random.default_rng(1)
    assert "autocorrelated" not in codes(fit(table(rng, noise=ar1), rng))


def test_a_bend_in_the_errors_is_a_bias_although_their_mean_is_zero():
    sim = np.linspace(-1, 1, 200)
    obs = sim + (sim**2 - 1 / 3) + np.random.default_rng(1).normal(0, 0.2, 200)
    assert "too high in one range" in codes(vn.validann(obs=obs, sim=sim))["biased"].text


def test_a_tiny_effect_is_no_warning_however_significant():
    rng = np.random.default_rng(1)
    sim = rng.uniform(10, 20, 500_000)
    obs = sim + 0.02 + (1 + 0.01 * sim) * rng.standard_t(30, len(sim))
    assert {f.severity for f in vn.validann(obs=obs, sim=sim, time=True).findings} <= {"info"}
