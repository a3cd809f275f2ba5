"""Presences against background sites get statistics that are named for it."""

import numpy as np
import pytest
from samples import classes, fit
from sklearn.metrics import roc_auc_score

import validann_nb as vn
from validann_nb.views.html import render
from validann_nb.views.pages import full_page


@pytest.mark.parametrize(
    ("method", "labels", "settings"),
    [("ann", ("background", "presence"), {}), ("esm_net", (0, 1), {"background": True})],
)
def test_nothing_speaks_of_absences(method, labels, settings):
    model = fit(method, classes(60, labels=labels), cv=3, **settings)
    model.save("m.vnn", include_rows=True)
    for one in (model, vn.load("m.vnn")):
        page = render("panel.html.jinja", full_page(one)) + repr(vn.assess(one))
        assert "ranks a presence above a background site" in page
        assert "Presence-background AUC" in page and "TSS_bg" in page
        for word in ("Accuracy", "Specificity", "Kappa", "KAPPA", "false alarm", "Calibration"):
            assert word not in page
    assert {"n_background", "AUC_bg_mean", "FPB_mean"} <= set(model.performance)
    assert not {"n_absences", "AUC_mean", "MCC_mean"} & set(model.performance)
    assert vn.validann(model).verdict["replicative"] == "Not known"


def test_a_background_that_is_a_true_class_is_left_alone():
    assert "n_absences" in fit("ann", classes(labels=("background", "signal")), cv=3).performance


def test_the_bars_give_the_presences_in_each_fifth_of_the_background():
    background, presences = np.arange(100) / 100, [0.105, 0.505, 0.705, 0.855, 0.905] + [0.995] * 5
    obs, prob = ["background"] * 100 + ["presence"] * 10, [*background, *presences]
    result = vn.assess(obs=obs, prob=prob)
    bars = result.charts.numbers("presences_by_suitability")["presences"]
    assert bars.tolist() == pytest.approx([10, 0, 10, 10, 70])
    assert f"{roc_auc_score(obs, prob):.2f}" in repr(result)


def test_background_needs_two_classes():
    with pytest.raises(ValueError, match="background=True needs two classes"):
        vn.ann(classes(labels="abc"), "y", background=True)
