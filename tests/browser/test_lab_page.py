"""The Lab in real Jupyter front ends, with no network."""

import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup
from driving import Server, choose, field, heading, press, save, unfold, wait_for_charts
from playwright.sync_api import expect
from samples import classes, curve

import validann_nb as vn

IMPORT = "import validann_nb as vn\n"
# anywidget gives a widget two seconds, which a slow page misses. So does this one, on any machine.
NO_TIME_TO_START = """{
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);
}"""


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory, browser):
    with Server("lab", tmp_path_factory.mktemp("lab")) as server:
        yield server


def test_a_students_visit(page, jupyter):
    jupyter.run_all(page, IMPORT + "vn.Lab()")
    lab = page.locator(".vn-lab")
    expect(field(lab, "Data")).to_be_visible()
    expect(lab.locator(":is(select, input, button):visible")).to_have_count(2)
    field(lab, "Data").select_option("penguins")
    expect(lab.get_by_role("row", name="sex 2 categories 11")).to_be_visible()
    expect(field(lab, "Iterations")).to_be_hidden()
    field(lab, "Response").select_option("body_mass_g")
    choose(lab, Method="One network", Hidden_units="three")
    press(lab, "Fit")
    expect(lab.get_by_role("alert")).to_contain_text("cannot be 'three'")
    field(lab, "Hidden units").fill("2")
    press(lab, "Fit")
    expect(heading(lab)).to_contain_text("Predicting body_mass_g")

    drawn = []
    for tab in lab.get_by_role("tab").all():
        tab.click()
        drawn += wait_for_charts(lab)
    assert {"vn-network", "vn-acf", "vn-effects", "vn-qq"} <= set(drawn)
    lab.get_by_role("tab", name="What if").click()
    before = lab.locator(".vn-prediction").inner_text()
    lab.locator(".vn-knob [type=range]").first.press("ArrowUp")
    expect(lab.locator(".vn-prediction")).not_to_have_text(before)
    lab.get_by_role("tab", name="Verdict").click()
    lab.locator("[data-code=rows_dropped] a").click()
    expect(lab.locator("#vn-record")).to_be_in_viewport()

    lab.get_by_role("tab", name="Verdict").click()
    shown = lab.locator("#vn-scores .vn-lead td").first.inner_text()
    press(lab, "Show code")
    expect(lab.locator("#vn-code")).to_be_in_viewport()
    exec(lab.locator("#vn-code pre").inner_text(), names := {})
    assert names["model"].scores.loc["held_out", "RMSE"] == pytest.approx(float(shown), abs=0.06)

    unfold(lab, "Name and notes")
    field(lab, "Your name").fill("Group 4")
    field(lab, "Notes").fill("Heavier <birds>\nhave longer flippers.")
    page.wait_for_timeout(300)
    with page.expect_download() as download:
        press(lab, "Download report")
    assert download.value.suggested_filename == "report_body_mass_g_Group_4.html"
    page.goto(download.value.path().rename(jupyter.folder / "report.html").as_uri())
    expect(page.locator("#vn-scores .vn-lead")).to_contain_text(shown)
    expect(page.locator(".vn-author, .vn-notes")).to_contain_text(["By Group 4", "<birds> have"])


def test_stale_results_history_and_the_database(page, jupyter):
    jupyter.run_all(page, IMPORT + "lab = vn.Lab('iris')\nlab", "model = lab.model")
    lab = page.locator(".vn-lab")
    expect(heading(lab)).to_contain_text("uses Sepal.Length")
    choose(lab)
    for name in ("Sepal.Length", "Sepal.Width"):
        field(lab, "Predictors").get_by_label(name).uncheck()
    page.keyboard.press("x")  # the notebook's key to cut a cell
    expect(lab.locator(".vn-stale")).to_be_visible()
    press(lab, "Fit")
    expect(heading(lab)).to_contain_text("uses Petal.Length")
    expect(lab.locator(".vn-stale")).to_be_hidden()
    lab.get_by_role("tab", name="What if").click()
    assert wait_for_charts(lab) == ["vn-surface"]

    lab.get_by_text("Stored fits").click()
    field(lab, "Name").fill("petals <only>")
    press(lab, "Save fit")
    expect(lab.get_by_role("cell", name="petals <only>")).to_be_visible()
    assert len(vn.Fits(jupyter.folder / "fits.db")[1].predictors) == 2

    lab.get_by_text("History of runs").click()
    for name in ("Run 1", "Run 2"):
        field(lab, name).check()
    press(lab, "Compare runs")
    expect(heading(lab)).to_contain_text("Comparison of models")
    expect(field(lab, "Run 3")).to_be_visible()
    field(lab, "Run 1").check()
    press(lab, "Return to run")
    expect(heading(lab)).to_contain_text("uses Sepal.Length")
    expect(field(lab, "Predictors").locator(":checked")).to_have_count(4)
    lab.get_by_text("Stored fits").click()
    press(lab, "Open fit")
    expect(heading(lab)).to_contain_text("uses Petal.Length")


def test_an_upload_and_the_threshold_slider(page, jupyter, tmp_path):
    table = classes().rename(columns={"a": "Größe $x$ <cm>"})
    table.to_csv("trial.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    jupyter.run_all(page, IMPORT + "vn.Lab()")
    lab = page.locator(".vn-lab")
    with page.expect_file_chooser() as chooser:
        lab.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(tmp_path / "trial.csv")
    expect(lab.get_by_role("row", name="Größe $x$ <cm> numbers 0")).to_be_visible()
    choose(lab, Method="ESM ensemble")
    press(lab, "Fit")
    expect(heading(lab)).to_contain_text("An ensemble of small models that uses Größe")
    lab.get_by_role("tab", name="Probabilities").click()
    lab.locator("#vn-threshold [type=range]").fill("0")
    expect(lab.locator("#vn-threshold").get_by_role("row", name="Recall")).to_contain_text("1.000")


def test_a_file_too_large_for_one_message_arrives_whole(page, jupyter, tmp_path):
    curve(200_000).to_csv("large.csv", index=False)
    assert (tmp_path / "large.csv").stat().st_size > 12e6
    jupyter.run_all(page, IMPORT + "vn.Lab()")
    for _ in range(2):  # the second overtakes the first
        page.locator(".vn-upload input").first.set_input_files(tmp_path / "large.csv")
    expect(page.get_by_text("Preview of large.csv: 200,000 rows and 4 columns")).to_be_visible()


def test_progress_shows_and_stop_keeps_the_finished_runs(page, jupyter):
    jupyter.run_all(page, IMPORT + "vn.Lab('iris')")
    lab = page.locator(".vn-lab")
    choose(lab, Method="SVEM ensemble", Networks="20000", Folds="10")
    press(lab, "Fit")
    expect(lab.locator(".vn-training .vn-units image").first).to_be_attached()
    progress = "bar => parseFloat(bar.style.width) > 1.5"
    page.wait_for_function(progress, arg=lab.locator(".progress-bar").element_handle())
    press(lab, "Stop")
    expect(lab.locator(".vn-panel [data-code=stopped]")).to_be_visible()
    expect(lab.locator("#vn-scores .vn-lead")).to_contain_text("Held-out rows")
    expect(lab.get_by_role("button", name="Fit", exact=True)).to_be_enabled()


def test_run_all_two_labs_and_the_notebook_without_a_kernel(page, jupyter):
    path = jupyter.run_all(
        page,
        IMPORT + "first = vn.Lab('iris')\nfirst",
        "second = vn.Lab('concrete')\nsecond.fit_button.click()\nsecond",
        "print('fitted', first.model.response.name, second.model.response.name)",
    )
    expect(page.get_by_text("fitted Species compressive_strength")).to_be_attached()
    first, second = page.locator(".vn-lab").nth(0), page.locator(".vn-lab").nth(1)
    second.get_by_role("tab", name="Errors").click()
    choose(second, Members="2")
    expect(second.locator(".vn-stale")).to_be_visible()
    expect(first.locator(".vn-stale")).to_be_hidden()
    assert "vn-residual_qq" in wait_for_charts(second)
    assert wait_for_charts(first) == ["vn-confusion", "vn-importance"]
    expect(page.locator(".vn-summary:visible")).to_have_count(0)

    expect(page.locator(".jp-RenderedImage img")).to_have_count(2)
    expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(0)
    save(page, path)
    page.get_by_role("menuitem", name="Kernel", exact=True).click()
    with page.expect_response(lambda answer: answer.request.method == "DELETE"):
        page.get_by_text("Shut Down Kernel", exact=True).click()
    page.goto(f"http://127.0.0.1:{jupyter.port}/lab/tree/{path.name}?reset")
    expect(page.locator(".vn-summary:visible .vn-lead")).to_have_count(2)
    expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(2)

    convert = [sys.executable, "-m", "nbconvert", "--to", "html", "--stdout", path]
    for options in ([], ["--sanitize-html"]):
        converted = subprocess.run(convert + options, capture_output=True, check=True).stdout
        body = BeautifulSoup(converted, "html.parser").body
        assert body.text.count("Predictive validity") == len(body.select("img[src^=data]")) == 2
        assert not any(mark in one.text for one in body.select(".jp-OutputArea") for mark in "<#")


def test_any_result_can_be_shown_whole_or_by_chart(page, jupyter):
    result = "vn.validann(obs=[1, 2, 4, 3], sim=[1, 3, 3, 3])"
    jupyter.run_all(page, IMPORT + f"vn.show({result})", f"vn.show({result}, 'acf', 'qq')")
    whole, some = page.locator(".vn-lab").nth(0), page.locator(".vn-lab").nth(1)
    expect(heading(some)).to_be_visible()
    expect(whole.get_by_role("tab")).to_have_count(4)
    assert wait_for_charts(some) == ["vn-acf", "vn-qq"]


def test_it_follows_a_dark_theme(page, tmp_path):
    with Server("lab", tmp_path, dark=True) as server:
        server.run_all(page, IMPORT + "lab = vn.Lab('iris')\nlab.fit()\nlab")
        label = page.locator(".vn-chart .role-axis-label text").first
        colour = "text => getComputedStyle(text).fill.match(/\\d+/g).map(Number)"
        assert np.min(label.evaluate(colour)) > 200
        # As VS Code does, which puts widgets on white.
        page.evaluate("document.body.classList.add('cell-output-ipywidget-background')")
        assert np.max(label.evaluate(colour)) < 50


@pytest.mark.parametrize("front_end", ["notebook", "voila"])
def test_other_front_ends(page, front_end, tmp_path):
    with Server(front_end, tmp_path) as server:
        server.run_all(page, IMPORT + "vn.Lab('iris')")
        lab = page.locator(".vn-lab")
        press(lab, "Fit")
        expect(heading(lab)).to_contain_text("Predicting Species")
        assert len(wait_for_charts(lab)) == 2
    page.faults = [
        fault for fault in page.faults if "fontawesome" not in fault
    ]  # Voila's own icons


def test_twenty_outputs_and_two_labs_draw_and_update_on_a_slow_reloaded_page(page, jupyter):
    cells = [IMPORT + "model = vn.ann(vn.dataset('circles'), 'class', cv=3, seed=1)"]
    cells += [
        f"vn.show(model, '{name}')" for name in ["confusion", "surface", "roc", "effects"] * 5
    ]
    cells += [f"lab = vn.Lab('{name}')\nlab.fit()\nlab" for name in ("curve", "xor")]
    path = jupyter.run_all(page, *cells)
    expect(page.locator(".vn-heading")).to_have_count(22)
    expect(page.locator(".jp-RenderedImage img")).to_have_count(22)
    save(page, path)
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.add_init_script(NO_TIME_TO_START)
    page.reload()
    expect(page.locator(".vn-chart[data-drawn] svg")).to_have_count(24)
    assert "[anywidget] Failed to initialize model." in complaints
    assert len(wait_for_charts(page)) == 24
    ids = page.locator(".vn-chart svg [id]").evaluate_all("all => all.map(one => one.id)")
    assert len(set(ids)) == len(ids) >= 10
    for lab in page.locator(".vn-lab").all()[20:]:
        field(lab, "Data").select_option("iris")
        expect(lab.locator(".vn-stale")).to_be_visible()
        press(lab, "Fit")
        expect(heading(lab)).to_contain_text("Predicting Species")
        assert len(wait_for_charts(lab)) == 2
    for cell in save(page, path).cells[-2:]:
        assert "Predicting Species" in cell.outputs[1].data["text/html"]


def test_stop_works_while_a_cell_waits_and_running_the_cell_again_stops_its_fit(page, jupyter):
    begin = (
        "lab = vn.Lab('iris')\nlab.controls.method.value = 'svem'\n"
        "lab.controls.fields['n_models'].control.value = '20000'\n"
        "lab.controls.fields['cv'].control.value = '10'\n"
        "earlier = [*globals().get('earlier', []), lab]\nlab.fit_button.click()\nlab"
    )
    jupyter.run_all(page, IMPORT + begin, "model = lab.model")
    expect(page.locator(".vn-training svg").first).to_be_visible()
    page.wait_for_timeout(1500)
    press(page, "Stop")
    expect(page.locator(".vn-panel [data-code=stopped]")).to_be_visible()
    expect(page.get_by_text("KeyboardInterrupt").first).to_be_attached()
    press(page, "Fit")
    expect(page.locator(".vn-training svg").first).to_be_visible()
    page.locator(".cm-content").first.click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".vn-heading")).to_have_count(0)
    page.locator(".cm-content").nth(1).fill("print('busy', earlier[0].fit_button.disabled)")
    page.wait_for_timeout(1500)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("busy False")).to_be_visible()
    press(page, "Stop")


def test_a_fit_waits_for_what_was_typed_while_the_kernel_was_busy(page, jupyter):
    hold = "import time\nlab.author.observe(lambda _: time.sleep(3), 'value')"
    jupyter.run_all(page, IMPORT + "lab = vn.Lab('curve')\nlab", hold)
    lab = page.locator(".vn-lab")
    choose(lab, Method="One network")
    unfold(lab, "Name and notes")
    field(lab, "Your name").fill("A")
    field(lab, "Hidden units").press_sequentially("12", delay=100)
    press(lab, "Fit")
    expect(lab.locator("[data-tab=network]").last).to_contain_text("This 1-12-1 network")


def test_a_decision_opens_on_its_own_tab(page, jupyter):
    quick = "lab.controls.fields['cv'].control.value = '3'\nlab.fit()\nlab"
    jupyter.run_all(page, IMPORT + "lab = vn.Lab('curve')\n" + quick)
    lab = page.locator(".vn-lab")
    unfold(lab, "Decide:")
    field(lab, "Goals").fill("y max")
    press(lab, "Decide")
    expect(heading(lab)).to_contain_text("Best settings for y")
    assert lab.get_by_role("tab", selected=True).inner_text() == "Decision"


def test_a_findings_button_and_the_box_that_names_rows(page, jupyter):
    table = "t = vn.dataset('curve')\nt.loc[7, 'y'] -= 9\n"
    shown = "vn.show(vn.ann(t, 'y', cv=5, seed=1), 'residual_predicted')"
    lab = "lab = vn.Lab(t.assign(twice=2 * t.y), 'y')\nlab.fit()\nlab"
    jupyter.run_all(page, IMPORT + table + shown, lab)
    press(page, "Fit again without twice")
    expect(heading(page).last).to_contain_text("that uses x,")
    page.locator("#vn-residual_predicted .mark-symbol.role-mark path").nth(7).click()
    expect(page.locator(".vn-selected").first).to_have_text("1 row selected: 7")


def test_a_saved_notebook_keeps_a_controls_plots_and_no_progress(page, jupyter):
    slow = "from validann_nb.api import progress\nprogress._SECONDS_BEFORE = 0\n"
    shown = "vn.show(vn.ann(vn.dataset('curve'), 'y', seed=1), 'learning')"
    path = jupyter.run_all(page, IMPORT + slow + shown)
    expect(page.locator(".jp-RenderedImage img")).to_have_count(1)
    progress, _, _, picture = save(page, path).cells[0].outputs
    assert progress.data == {"text/plain": ""}
    assert len(picture.data["image/png"]) > 20_000


def test_show_works_in_marimo(page, tmp_path):
    cell = "vn.show(vn.ann(vn.dataset('curve'), 'y', cv=3, seed=1), 'importance', 'curve')"
    source = f"import marimo\napp = marimo.App()\n@app.cell\ndef _():\n    {IMPORT}    {cell}\n"
    (tmp_path / "shown.py").write_text(source)
    with Server("marimo", tmp_path, "shown.py") as server:
        page.goto(server.address)
        expect(page.frame_locator("iframe").locator("h1")).to_have_text("Predicting y")
        assert wait_for_charts(page.frame_locator("iframe")) == ["vn-importance", "vn-curve"]
