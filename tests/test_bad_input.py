"""Bad input gives the right result or a plain error, through Python, the Lab and the terminal."""

import html
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from samples import METHODS, classes, curve, fit, outputs, table_for

import validann_nb as vn
from validann_nb.cli import main
from validann_nb.settings import usual_method


def with_cell(table, column, value):
    changed = table.astype({column: object})
    changed.loc[7, column] = value
    return changed.infer_objects()


REFUSED = {
    "no rows": (curve().iloc[:0], "no rows|no data"),
    "one row": (curve().iloc[:1], "at least 2 rows"),
    "one class": (curve().assign(y="yes"), "only one class, 'yes'"),
    "one value": (curve().assign(y=2.5), "only one value"),
    "a class of one": (with_cell(classes(), "y", "rare"), "only one row of class 'rare'"),
    "an empty response": (curve().assign(y=np.nan), "0 usable rows.*'y'"),
    "only constant predictors": (curve().assign(a=1, b=2, c=3), "at least one"),
    "an infinite predictor": (with_cell(curve(), "a", np.inf), "'a' is infinite in row 7"),
    "an infinite response": (with_cell(curve(), "y", -np.inf), "'y' is infinite in row 7"),
    "a huge scale": (curve().eval("a = a * 1e200"), "'a' is too large.*units"),
    "a tiny scale": (curve().eval("y = y * 1e-200"), "'y' is too small.*units"),
    "a stray word": (with_cell(curve(), "b", "broken"), "'b'.*'broken'.*7|'b'.*7.*'broken'"),
    "a stray word in the response": (with_cell(curve(), "y", "oops"), "'y'.*oops"),
    "labels that differ in case": (with_cell(classes(), "y", "Yes"), "only in case or spaces"),
}
ACCEPTED = {
    "a constant column": curve().assign(k=3),
    "a duplicate column": curve().eval("twin = a"),
    "an empty column": curve().assign(blank=np.nan),
    "lists": curve().assign(tags=[[n] for n in range(80)]),
    "an id": curve().assign(plot_id=np.arange(80)),
    "free text": curve().assign(note=[f"seen by observer {n}" for n in range(80)]),
}


def through_the_terminal(table, capsys, *options):
    table.to_csv("data.csv", index=False)
    status = main(["report", "data.csv", "--response", "y", "-o", "out.html", *options])
    return status, capsys.readouterr().err


def through_the_lab(table, **typed):
    lab = vn.Lab(table, "y")
    lab.controls.method.value = usual_method(typed)
    for name, value in typed.items():
        lab.controls.fields[name].control.value = value
    lab.fit_button.click()
    return lab, html.unescape(lab.messages.value)


@pytest.mark.parametrize("case", REFUSED)
def test_refused_in_every_interface(case, capsys, tmp_path):
    table, message = REFUSED[case]
    with pytest.raises(ValueError, match=message):
        vn.ann(table, "y")
    status, said = through_the_terminal(table, capsys)
    assert status == 2 and re.search(message, said)
    assert not (tmp_path / "out.html").exists()
    lab, said = through_the_lab(table)
    assert re.search(message, said) and 'role="alert"' in said
    assert not lab.fit_button.disabled and not lab.history


@pytest.mark.parametrize("case", ACCEPTED)
def test_a_useless_column_changes_nothing_in_any_interface(case, capsys):
    table, expected = ACCEPTED[case], vn.committee(curve(), "y", cv=2, seed=1)
    model = vn.committee(table, "y", cv=2, seed=1)
    assert list(model.left_out) == [table.columns[-1]]
    assert (
        through_the_terminal(table, capsys, "--seed", "1", "--cv", "2", "--save", "model.vnn")[0]
        == 0
    )
    for result in (model, vn.load("model.vnn"), through_the_lab(table, seed="1", cv="2")[0].model):
        assert result.scores.equals(expected.scores)


def test_negative_weights_in_every_interface(capsys):
    table, message = with_cell(curve().assign(w=1), "w", -2), "negative, but row 7 has -2"
    with pytest.raises(ValueError, match=message):
        vn.ann(table, "y", weights="w")
    assert message in through_the_terminal(table, capsys, "--weights", "w")[1]
    assert message in through_the_lab(table, weights="w")[1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("size", "many", "Hidden units (size) cannot be 'many'"),
        ("decay", "-1", "decay must be a number, 0 or more"),
        ("cv", "1", "cv must be a whole number, 2 or more"),
        ("restarts", "2.5", "restarts must be a whole number"),
        ("start", "1, 2", "start has 2 weights, but a 3-5-1 network has 26"),
    ],
)
def test_a_bad_setting_is_named(name, text, message, capsys):
    assert message in through_the_terminal(curve(), capsys, f"--{name}={text}")[1]
    assert message in through_the_lab(curve(), **{name: text})[1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.assign(c=5.0),
        lambda t: t.assign(c=t.a),
        lambda t: t.assign(c=np.arange(len(t)) == 3),
        lambda t: t.assign(a=t.a * 1e90, b=t.b * 1e-90, c=t.c + 1e12),
        lambda t: t.assign(c=t.c.where(t.index != 3, 3e30)),
        lambda t: t.iloc[:9],
    ],
    ids=["constant", "duplicate", "nearly constant", "scales", "wild value", "few rows"],
)
def test_awkward_predictors_that_are_asked_for_give_a_sound_model(method, change):
    table = change(table_for(method)).astype({"c": float})
    model = fit(method, table, predictors=["a", "b", "c"], size=8, cv="fixed")
    assert np.isfinite(outputs(model, table)).all()
    assert np.isfinite(model.scores).all(axis=None)
    assert np.isfinite(vn.validann(model).ri).all(axis=None)
    assert vn.report(model, "r.html").exists()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vn.ann(curve(), "Y"), "no column 'Y'.*Did you mean 'y'"),
        (lambda: vn.ann(curve(), "y", ["a", "bb"]), "no column 'bb'.*Did you mean 'b'"),
        (lambda: vn.ann(curve(), "y", ["a", "y"]), "cannot be a predictor too"),
        (lambda: vn.ann(curve(), "y", restart=2), "Did you mean 'restarts'"),
        (lambda: vn.svem(curve(), "y", sead=2), "Did you mean 'seed'"),
        (lambda: vn.sweep(vn.svem, curve(), "y", tour=2), "Did you mean 'tours'"),
        (lambda: vn.validann(obs=[1], simm=[1]), "Did you mean 'sim'"),
        (lambda: vn.Lab(curve(), respons="y"), "Did you mean 'response'"),
        (lambda: vn.ann(curve(), "y", act_hid="tan"), "Did you mean 'tanh'"),
        (lambda: vn.ann(curve(), "y", weights=[1, 2]), "weights has 2 rows but the data has 80"),
        (lambda: vn.ann(curve(), ["y", "c"]), "not a list.*use sweep"),
        (lambda: vn.ann(curve(), "y", scale="no"), "scale must be True or False"),
        (lambda: vn.ann(curve(), "y", objfn=lambda y, y_hat: 0), "three arguments"),
        (lambda: vn.validann(obs=[1e-200, 0], sim=[0, 0]), "too small"),
        (
            lambda: vn.validann(
                vn.from_weights([999, 0], (1, 0, 1), act_out="exp"), obs=[1], x=[1]
            ),
            "row 0 overflows",
        ),
        (lambda: vn.Lab("data.csv"), "read_table"),
        (lambda: vn.ann("data.csv", "y"), "read_table"),
        (lambda: vn.ann(curve().set_axis(list("aaby"), axis=1), "y"), "several columns named 'a'"),
        (lambda: vn.ann(classes(), "y", positive="maybe"), "has 'no' and 'yes'"),
        (lambda: vn.from_weights([1, 2, 3], (2, 2, 1)), "3 weights, but a 2-2-1 network has 9"),
        (lambda: vn.validann(obs=[1, 2, 3], sim=[1, 2]), "sim has 2 rows but obs has 3"),
        (lambda: vn.validann(obs=[1, 2], sim=[1, np.inf]), "'sim' is infinite in row 1"),
        (lambda: vn.validann(obs=[], sim=[]), "nothing to judge"),
        (lambda: vn.assess(fit("ann", curve())), "'y' is continuous"),
        (lambda: vn.assess(obs=[0, 1], prob=[20, 80]), "from 0 to 1"),
        (lambda: vn.esm_net(classes().assign(k=list("pq") * 45), "y"), "'k' is categorical"),
        (lambda: vn.sdm_eval([], [0.1]), "p is empty"),
        (lambda: vn.sweep(vn.ann, curve(), "y", size="7-3"), "like '3' or '3,5-7,9'"),
        (lambda: vn.report(fit("ann", curve()), "no/such/r.html"), "folder .* does not exist"),
    ],
)
def test_the_message_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("method", "settings", "limit"),
    [
        ("ann", {"size": 10**9}, "weights in one network"),
        ("ann", {"restarts": 10**9}, "networks in one fit"),
        ("svem", {"n_models": 10**9}, "networks in one fit"),
        ("ann", {"cv": 3000}, "folds"),
        ("ann", {"kind": "nominal"}, "classes"),
        ("ann", {"categorical": "a"}, "levels of one category"),
    ],
)
def test_past_a_limit_a_fit_is_refused_before_memory_is_taken(method, settings, limit):
    table, recipe = curve(3000), getattr(vn, method)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=f"{limit}; the limit is"):
            recipe(table, "y", **settings)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def interrupt(*_):
    raise KeyboardInterrupt


def test_an_interrupt_leaves_the_lab_and_the_files_usable(monkeypatch, capsys, tmp_path):
    lab, _ = through_the_lab(curve())
    (tmp_path / "out.html").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr("validann_nb.engine.descent.Descent.advance", interrupt)
        lab.fit_button.click()
        capsys.readouterr()  # what the Lab's fits wrote is not the command's
        status, said = through_the_terminal(curve(), capsys)
    # A fit that lasts over a second draws a progress bar, and rubs it out with a carriage return.
    assert (status, said.rpartition("\r")[2]) == (130, "validann-nb: interrupted.\n")
    assert "Nothing was lost" in lab.messages.value
    assert (tmp_path / "out.html").read_text() == "earlier"
    lab.fit_button.click()
    pd.testing.assert_frame_equal(*(model.scores for model in lab.history))
