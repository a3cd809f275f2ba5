"""The Lab's logic, without a browser."""

import asyncio
from functools import partial
from io import BytesIO
from operator import mul

import numpy as np
import pandas as pd
import pytest
from samples import classes, codes, curve, mixed, sites

import validann_nb as vn
from validann_nb.widget.limits import Limits
from validann_nb.widget.wording import in_controls


def type_in(lab, **typed):
    for name, value in typed.items():
        lab.controls.fields[name].control.value = value


def send(widget, content=b"", **message):
    widget.state._handle_custom_msg(message, [memoryview(content)])


def upload(lab, name, content, area="data_area"):
    content = content.encode() if isinstance(content, str) else content
    send(getattr(lab, area).upload, content, upload="1", name=name, size=len(content), offset=0)


def quick(data, response="y", **typed):
    lab = vn.Lab(data, response)
    lab.controls.method.value = "ann"
    type_in(lab, **{"size": "3", "decay": "0.01", "cv": "4", "seed": "1"} | typed)
    return lab


def html(lab):
    return lab.panel.state.page["html"]


def compare_all(lab):
    lab.history_area.runs.value = lab.history_area.runs.options
    lab.history_area.compare_button.click()


def run_code(lab, **names):
    lab.code_button.click()
    exec(lab.result.code(), names)
    return names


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
        assert lab.panel.state.stale is stale


def test_an_ambiguous_upload_asks_for_the_option_and_the_code_records_it(tmp_path):
    lab, text = vn.Lab(), "x;y\n" + "".join(f"{n},{n}25;{n * n}\n" for n in range(1, 10))
    upload(lab, "trial.csv", text)
    assert "Set “Decimal mark: .” or “Decimal mark: ,”" in lab.data_area.messages.value
    lab.data_area.reading["decimal"].control.value = ","
    lab.data_area.read_button.click()
    (tmp_path / "trial.csv").write_text(text)
    lab.fit()
    names = run_code(lab)
    assert names["data"]["x"][0] == 1.125
    assert names["model"].scores.equals(lab.model.scores)


def test_a_file_that_cannot_be_read_loses_nothing():
    lab = vn.Lab("iris")
    model = lab.model
    upload(lab, "empty.csv", "")
    assert "empty" in lab.data_area.messages.value
    lab.fit_button.click()
    assert "Choose a data set" in lab.messages.value and lab.history == [model]
    lab.data_area.dataset.value = "iris"
    assert lab.model is model and not lab.panel.state.stale


def test_each_upload_is_read_afresh():
    lab = vn.Lab()
    upload(lab, "first.csv", "x;y\n1,125;2\n2,125;3\n")
    lab.data_area.reading["decimal"].control.value = ","
    lab.data_area.read_button.click()
    upload(lab, "second.csv", "x,y\n5.095,2\n6.125,3\n")
    assert lab.controls.source.table["x"].tolist() == [5.095, 6.125]


def test_parts_of_two_uploads_do_not_mix():
    lab, parts = vn.Lab(), [b"x,y\n1,2\n", b"3,4\n", b"5,6\n"]
    for name, number in ["a0", "a1", "b0", "a2", "b1", "b2"]:
        offset = len(b"".join(parts[: int(number)]))
        about = {"upload": name, "name": "t.csv", "size": 16, "offset": offset}
        send(lab.data_area.upload, parts[int(number)], **about)
    assert lab.controls.source.table["x"].tolist() == [1, 3, 5]


def test_a_workbook_of_several_sheets_gets_a_menu():
    with pd.ExcelWriter(file := BytesIO()) as book:
        curve(9).to_excel(book, sheet_name="Sales", index=False)
        curve(12).to_excel(book, sheet_name="Finance", index=False)
    upload(lab := vn.Lab(), "firm.xlsx", file.getvalue())
    menu = lab.data_area.reading["sheet"].control
    assert [name for name, _ in menu.options[1:]] == ["Sales", "Finance"]
    menu.value = "Finance"
    assert len(lab.controls.source.table) == 12


@pytest.mark.parametrize(
    ("python", "lab"),
    [
        ("or pass header=False if", "or set “Rows above the names: none” if"),
        ("Pass its encoding=.", "Set “Encoding”."),
        ("Use cv=None, or time=True", "Use “Folds: none”, or “Time order: rows”"),
        ("fit with coords=('a', 'b')", "fit with “Coordinates: a, b”"),
        ("The column 'size=3' is text", "The column 'size=3' is text"),
    ],
)
def test_messages_name_the_controls(python, lab):
    assert in_controls(python) == lab


def test_what_is_typed_is_taken_as_meant():
    lab = quick(sites(), decay="0,5", size="auto", maxit="auto", cv="auto")
    x, y = lab.controls.fields["coords"].control.children
    x.value = "north"
    lab.fit_button.click()
    assert "both coordinates" in lab.messages.value
    y.value = "east"
    assert (lab.result.decay, lab.model.settings["coords"]) == (0.5, ["north", "east"])


def test_the_code_of_an_upload_runs_and_replaces_no_file(tmp_path):
    (tmp_path / "trial.csv").write_text("mine")
    lab = quick(curve())
    upload(lab, "../trial.csv", curve(50).to_csv(index=False))
    lab.fit()
    assert run_code(lab)["model"].scores.equals(lab.model.scores)
    assert (tmp_path / "trial.csv").read_text() == "mine"
    assert "trial_2.csv" in lab.messages.value


@pytest.mark.parametrize("typed", [{"size": "1,2", "cv": ""}, {"rivals": ("boosted",)}])
def test_the_code_of_a_comparison_repeats_it(typed):
    lab = quick(curve(), **typed)
    assert lab.result and 'id="vn-code"' in html(lab)
    assert run_code(lab, data=curve())["comparison"].table["RMSE"].equals(lab.result.table["RMSE"])


def test_runs_that_lost_different_rows_are_compared_on_those_they_share():
    lab = quick("penguins", "body_mass_g")
    lab.fit()
    lab.controls.predictors.value = ("species", "flipper_length_mm")
    type_in(lab, size="2")
    assert lab.fit().fitted_rows == 342
    compare_all(lab)
    assert [model.fitted_rows for model in lab.result.models] == [333, 333]
    assert lab.result.names[1].startswith("Run 2: One network, 2 predictors, hidden units 2, decay")
    pd.testing.assert_frame_equal(run_code(lab)["comparison"].table, lab.result.table)
    assert not lab.panel.state.stale
    lab.data_area.dataset.value = "iris"
    assert lab.panel.state.stale


def test_comparing_shows_progress_and_can_be_stopped():
    async def visit():
        lab = quick(curve(300))
        lab.fit()
        type_in(lab, cv="none", restarts="400")
        lab.fit()
        compare_all(lab)
        while "Validating Run 2" not in lab.messages.value:
            await asyncio.sleep(0.01)
        lab.stop_button.click()
        while lab.fit_button.disabled:
            await asyncio.sleep(0.01)
        assert "stopped" in lab.messages.value and len(lab.history) == 2

    asyncio.run(asyncio.wait_for(visit(), 600))


def test_a_fit_is_saved_once_and_opened_from_the_database_that_was_listed():
    lab = quick(curve())
    lab.fit()
    store = lab.store_area
    store.save_button.click()
    store.save_button.click()
    assert len(vn.Fits("fits.db")) == 1
    store.open_button.click()
    assert "stored fit 1" in html(lab) and not lab.panel.state.stale
    type_in(lab, size="4")
    assert lab.panel.state.stale
    vn.Fits("other.db").add(lab.model)
    store.database.value = "other.db"
    store.open_button.click()
    assert "Press List" in store.messages.value and len(lab.history) == 2


def test_under_voila_nothing_reaches_the_servers_files(monkeypatch, tmp_path):
    monkeypatch.setenv("SERVER_SOFTWARE", "voila/0.5")
    lab = quick(curve())
    upload(lab, "mine.csv", curve(50).to_csv(index=False))
    lab.fit()
    lab.code_button.click()
    assert not hasattr(lab, "store_area") and not list(tmp_path.iterdir())


def with_subjects():
    table = curve(160).assign(subject=np.arange(160) // 10)
    return table.assign(y=table.y + np.random.default_rng(0).normal(size=16)[table.subject])


@pytest.mark.parametrize(
    ("table", "typed", "code", "label"),
    [
        (with_subjects(), {}, "hidden_groups", "with “Groups: subject”"),
        (curve(50), {"size": "15", "decay": "0"}, "overfit", "with “Decay: default”"),
        (curve().eval("z = 2 * y"), {}, "leakage", "without z"),
        (curve(), {"maxit": "5"}, "not_converged", "with “Iterations: 1000”"),
        (mixed(), {}, "rows_dropped", "with “Gaps: informative”"),
        (curve(), {"cv": "none"}, "not_validated", "with “Folds: default”"),
        (curve(noise=1).eval("y = y + 9 * b"), {}, "linear_is_enough", "“Hidden units: 0”"),
    ],
)
def test_a_findings_button_fixes_it(table, typed, code, label):
    lab = quick(table, **typed)
    number = [finding.code for finding in vn.validann(lab.model).findings].index(code)
    page = lab.panel.state.page
    assert page["fixes"][number].endswith(label)
    send(lab.panel, fix=number, page=page["id"])
    assert len(lab.history) == 2 and code not in codes(lab.model)


def test_a_second_table_is_judged_without_a_new_fit():
    lab, later = quick(mixed().dropna()), mixed(seed=1).dropna().query("soil == 'peat'")
    model = lab.model
    upload(lab, "later.csv", later.to_csv(index=False), "second_area")
    rmse = np.sqrt(np.mean(np.square(model.predict(later) - later.y)))
    assert f"judged on {len(later)} other rows" in html(lab) and f">{rmse:.3f}<" in html(lab)
    lab.second_area.dataset.value = "iris"
    assert "second table was not used" in lab.messages.value and lab.history == [model]


def tell_time_by(monkeypatch, lab, seconds):
    """The runner's clock is a function of the fit's progress, and not of this machine's speed."""

    def clock():
        job = lab._runner._job
        return seconds(job.progress.fraction if job else 0)

    monkeypatch.setattr("validann_nb.widget.runner.perf_counter", clock)


def test_slow_updates_of_the_progress_crowd_out_neither_this_fit_nor_the_next(monkeypatch):
    lab, updates = quick(curve()), []
    # A whole fit takes 50 seconds of its own, and each update 10 more.
    tell_time_by(monkeypatch, lab, lambda done: 1 + 50 * done + 10 * len(updates))
    monkeypatch.setattr("validann_nb.engine.trainer.SLICE_SECONDS", 0.002)
    monkeypatch.setattr(lab.panel, "show_learning", updates.append)
    for fits in (1, 2):
        lab.fit()
        assert len(updates) == fits


def test_a_served_lab_keeps_to_its_limits(monkeypatch):
    class Limited(vn.Lab):
        _limits = Limits(upload_mb=1, kept_runs=2, fit_seconds=1)

    lab = Limited(curve(), "y")
    lab.controls.method.value = "svem"
    for runs, seconds in (("2", 0.5), ("3", 0.5), ("20000", 50)):
        tell_time_by(monkeypatch, lab, partial(mul, seconds))
        type_in(lab, n_models=runs, cv="3")
        lab.fit()
    assert lab.history_area.runs.options == ("Run 2", "Run 3")
    assert len(lab.model.members) < 20000
    upload(lab, "large.csv", "x\n" * 600_000)
    assert "limit of 1 MB" in lab.data_area.messages.value
