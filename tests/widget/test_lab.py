"""The Lab's logic, without a browser."""

import asyncio

import pytest
from samples import classes, curve

import validann_nb as vn


def type_in(lab, **typed):
    for name, value in typed.items():
        lab.controls.fields[name].control.value = value


def upload(lab, name, text):
    message = {"name": name, "part": 0, "last": True}
    lab.data_area.upload._handle_custom_msg(message, [memoryview(text.encode())])


def test_without_data_there_is_no_model():
    assert vn.Lab().model is None


@pytest.mark.parametrize(
    ("method", "typed", "expected"),
    [
        ("ann", {"size": "2", "skip": "yes"}, lambda t: vn.ann(t, "y", size=2, skip=True, seed=3)),
        ("svem", {"n_models": "6"}, lambda t: vn.svem(t, "y", n_models=6, seed=3)),
        ("esm", {"thr": ("lpt",)}, lambda t: vn.esm_net(t, "y", thr="lpt", seed=3)),
    ],
)
def test_the_lab_fits_what_python_would(method, typed, expected):
    lab = vn.Lab(classes(40), "y")
    lab.controls.method.value = method
    type_in(lab, seed="3", **typed)
    assert lab.model.scores.equals(expected(classes(40)).scores)


def test_a_column_with_another_role_is_no_predictor():
    lab = vn.Lab(curve().assign(site=list(range(8)) * 10, z=curve(seed=1).y), "y")
    lab.controls.more_responses.value = ("z",)
    type_in(lab, groups="site")
    assert [model.predictors for model in lab.result.models] == [["a", "b", "c"]] * 2


def test_the_next_cell_gets_the_model_of_a_fit_under_way():
    async def run_all():
        lab = vn.Lab(curve(), "y")
        lab.fit_button.click()
        assert not lab.history and lab.fit_button.disabled
        model = lab.model
        await asyncio.sleep(0.05)
        assert lab.history == [model] and not lab.fit_button.disabled

    asyncio.run(run_all())


def test_results_are_stale_only_while_a_setting_differs():
    lab = vn.Lab(curve(), "y")
    lab.fit()
    for members, stale in (("1", True), ("", False)):
        type_in(lab, members=members)
        assert lab.panel.stale is stale


def test_an_ambiguous_upload_asks_for_the_option_and_the_code_records_it(tmp_path):
    lab, text = vn.Lab(), "x;y\n" + "".join(f"{n},{n}25;{n * n}\n" for n in range(1, 10))
    upload(lab, "trial.csv", text)
    assert "decimal=" in lab.data_area.messages.value
    lab.data_area.reading["decimal"].control.value = ","
    lab.data_area.read_button.click()
    (tmp_path / "trial.csv").write_text(text)
    exec(lab.model.code(), names := {})
    assert names["data"]["x"][0] == 1.125
    assert names["model"].scores.equals(lab.model.scores)


def test_a_file_that_cannot_be_read_loses_nothing():
    lab = vn.Lab("iris")
    model = lab.model
    upload(lab, "empty.csv", "")
    assert "empty" in lab.data_area.messages.value
    assert lab.model is model and not lab.panel.stale
