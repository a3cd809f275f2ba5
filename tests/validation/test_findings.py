"""One data set of each simulation in benchmarks/findings.py, which gives the rates."""

import numpy as np
import pytest
from findings import FAULTS, SOUND, ar1, fit, table
from samples import codes

import validann_nb as vn
from validann_nb.validation.findings import verdicts


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_fit_gets_no_warning(name):
    result = SOUND[name](np.random.default_rng(1))
    assert [finding for finding in result.findings if finding.severity != "info"] == []
    assert [verdict.answer for verdict in verdicts(result.diagnostics, result.findings)] == [
        "Yes",
        "Yes",
        "Probably",
    ]


@pytest.mark.parametrize(("code", "name"), FAULTS)
def test_a_planted_fault_is_found_with_its_evidence_and_advice(code, name):
    result = FAULTS[code, name](np.random.default_rng(1))
    finding = codes(result)[code]
    assert finding.severity != "info" or code == "linear_is_enough"
    assert finding.evidence in finding.text and finding.advice in finding.text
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
