"""Watching a network learn, and a sweep's errors by setting."""

import io
import sys

import numpy as np
import pytest
from samples import amounts, curve, fit

import validann_nb as vn
from validann_nb.api import progress
from validann_nb.fitting.learning import learning_of, rehearsal
from validann_nb.views.pages import Disclosure, full_page


def rehearsed(model):
    return rehearsal(model, model.recipe.rehearsal_plan(model))


def test_overfitting_can_be_seen_to_begin_and_decay_ends_it():
    table = vn.dataset("curve")
    for decay, turns_up in ((0, True), (0.01, False)):
        learning = rehearsed(fit("ann", table, size=15, decay=decay, maxit=1000, cv=None))
        training, held = map(learning.errors, (learning.trained, learning.held))
        assert training[-1] < 0.4 * training[0]
        assert (held[-1] > 1.5 * held.min()) == turns_up


def test_its_errors_are_those_of_each_step_and_held_out_rows_shape_nothing():
    table = curve(90)
    learning = rehearsed(model := fit("ann", table, size=3, decay=0.1, cv=None))
    assert sorted([*learning.trained, *learning.held]) == list(range(90))
    step = vn.from_weights(learning.steps.weights[5], (3, 3, 1), order="nnet")
    errors = (step.predict(table[model.predictors].to_numpy()) - table.y).iloc[learning.held]
    assert learning.errors(learning.held)[5] == pytest.approx(np.sqrt(np.mean(errors**2)))
    table.loc[learning.held, "y"] += 5
    again = rehearsed(fit("ann", table, size=3, decay=0.1, cv=None))
    np.testing.assert_array_equal(again.steps.weights, learning.steps.weights)


def test_the_other_inputs_join_the_biases():
    model = fit("committee", amounts(130), cv=None)
    at, inputs = np.array([3.0, 0.5, -1]), np.array([1])
    form = model.networks.with_others_held(inputs, at)
    form.arch.layers(form.weights)[0][..., [1, 3]] = 0
    expected = model.outputs(at[:, None])
    np.testing.assert_allclose(
        form.outputs(model.encoding, np.array([[9.0], [0.5], [9]])), expected
    )


def test_a_fit_under_way_shows_a_network_and_rows_that_it_does_not_see():
    job = vn.ann.start(curve(600), "y", size=8, decay=0, restarts=40, cv=3, seed=1)
    while not (job.progress.glimpse and len((now := learning_of(job.progress.glimpse)).held)):
        assert job.step()
    assert len(now.trained) == 400 and not set(now.trained) & set(now.held)


def test_a_page_without_rows_has_no_learning():
    model = fit("ann", curve(), cv=3)
    assert "learning" in full_page(model).blocks
    assert "learning" not in full_page(model, Disclosure(include_rows=False)).blocks


def test_a_sweep_draws_its_errors_against_what_varies():
    sweep = vn.sweep(vn.ann, curve(), "y", size="1,3", decay=0.1, cv=3, seed=1)
    figures = full_page(sweep).figures
    assert "1-by_decay" not in figures
    drawn = figures["1-by_size"].chart().data.set_index(["value", "rows"])["error"]
    for size, model in zip((1, 3), sweep.models, strict=True):
        assert drawn[size].tolist() == model.scores.loc[["held_out", "training"], "RMSE"].tolist()


@pytest.mark.parametrize(("terminal", "on"), [(True, True), (True, False), (False, True)])
def test_progress_shows_only_in_a_terminal_and_is_wiped(monkeypatch, terminal, on):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    monkeypatch.setattr(screen, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "_SECONDS_BEFORE", 1e9)
    fit("ann", curve(), cv=3)
    assert screen.getvalue() == ""  # as for any short fit
    monkeypatch.setattr(progress, "_SECONDS_BEFORE", 0)
    monkeypatch.setattr(progress.ProgressLine, "is_on", True)
    vn.show_progress(on)
    fit("ann", curve(), cv=3)
    lines = [line for line in screen.getvalue().split("\r") if line]
    assert bool(lines) == (terminal and on)
    assert not lines or ("%" in lines[0] and lines[-1] == " " * max(map(len, lines)))


def test_a_report_carries_its_author_and_notes_as_text():
    page = vn.report(fit("ann", curve(), cv=3), "r.html", author="Group <4>", notes="a & b")
    assert "By Group &lt;4&gt;" in page.read_text("utf-8") and "a &amp; b" in page.read_text(
        "utf-8"
    )
