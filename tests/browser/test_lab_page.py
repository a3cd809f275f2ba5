"""The Lab in real Jupyter front ends, with no network."""

import subprocess
import sys

import numpy as np
import pytest
from driving import Server, wait_for_charts
from playwright.sync_api import expect
from samples import classes, curve

import validann_nb as vn

IMPORT = "import validann_nb as vn\n"


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory, browser):
    with Server("lab", tmp_path_factory.mktemp("lab")) as server:
        yield server


def press(lab, label):
    lab.get_by_role("button", name=label, exact=True).click()


def field(lab, label):
    return lab.locator(".vn-field").get_by_label(label, exact=True)


def heading(lab):
    return lab.locator(".vn-panel .vn-heading")


def test_a_students_visit(page, jupyter):
    jupyter.run_all(page, IMPORT + "vn.Lab()")
    lab = page.locator(".vn-lab")
    press(lab, "Fit")
    expect(lab.get_by_role("alert")).to_have_text("Choose a data set or upload a file first.")
    field(lab, "Data").select_option("penguins")
    expect(lab.get_by_role("row", name="sex 2 categories 11")).to_be_visible()
    expect(field(lab, "Iterations")).to_be_hidden()
    field(lab, "Response").select_option("body_mass_g")
    field(lab, "Method").select_option("One network")
    field(lab, "Hidden units").fill("three")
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
    lab.locator(".vn-knob [type=range]").first.press("Home")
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

    with page.expect_download() as download:
        press(lab, "Download report")
    assert download.value.suggested_filename == "report_body_mass_g.html"
    page.goto(download.value.path().rename(jupyter.folder / "report.html").as_uri())
    expect(page.locator("#vn-scores .vn-lead")).to_contain_text(shown)


def test_stale_results_history_and_the_database(page, jupyter):
    jupyter.run_all(page, IMPORT + "lab = vn.Lab('iris')\nlab", "model = lab.model")
    lab = page.locator(".vn-lab")
    expect(heading(lab)).to_contain_text("uses Sepal.Length")
    field(lab, "Predictors").select_option(["Petal.Length", "Petal.Width"])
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
    field(lab, "Runs").select_option(index=[0, 1])
    press(lab, "Compare runs")
    expect(heading(lab)).to_contain_text("Comparison of models")
    field(lab, "Runs").select_option(index=0)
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
    field(lab, "Method").select_option("ESM ensemble")
    press(lab, "Fit")
    expect(heading(lab)).to_contain_text("An ensemble of small models that uses Größe")
    lab.get_by_role("tab", name="Probabilities").click()
    lab.locator("#vn-threshold input").fill("0")
    expect(lab.locator("#vn-threshold").get_by_role("row", name="Recall")).to_contain_text("1.000")


def test_a_file_too_large_for_one_message_arrives_whole(page, jupyter, tmp_path):
    curve(200_000).to_csv("large.csv", index=False)
    assert (tmp_path / "large.csv").stat().st_size > 12e6
    jupyter.run_all(page, IMPORT + "vn.Lab()")
    page.locator(".vn-upload input").set_input_files(tmp_path / "large.csv")
    expect(page.get_by_text("Preview of large.csv: 200,000 rows and 4 columns")).to_be_visible()


def test_progress_shows_and_stop_keeps_the_finished_runs(page, jupyter):
    jupyter.run_all(page, IMPORT + "vn.Lab('iris')")
    lab = page.locator(".vn-lab")
    field(lab, "Method").select_option("SVEM ensemble")
    field(lab, "Networks").fill("20000")
    field(lab, "Folds").fill("10")
    press(lab, "Fit")
    expect(lab.locator(".vn-losses .mark-line path")).to_be_attached()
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
    field(second, "Members").fill("2")
    expect(second.locator(".vn-stale")).to_be_visible()
    expect(first.locator(".vn-stale")).to_be_hidden()
    assert "vn-residual_qq" in wait_for_charts(second)
    assert wait_for_charts(first) == ["vn-confusion", "vn-importance"]
    expect(page.locator(".vn-summary:visible")).to_have_count(0)

    with page.expect_response(
        lambda answer: answer.request.method == "PUT" and path.name in answer.url
    ):
        page.get_by_role("button", name="Save and create checkpoint").click()
    page.get_by_role("menuitem", name="Kernel", exact=True).click()
    with page.expect_response(lambda answer: answer.request.method == "DELETE"):
        page.get_by_text("Shut Down Kernel", exact=True).click()
    page.goto(f"http://127.0.0.1:{jupyter.port}/lab/tree/{path.name}?reset")
    expect(page.locator(".vn-summary:visible .vn-lead")).to_have_count(2)

    convert = [sys.executable, "-m", "nbconvert", "--to", "html", "--stdout", path]
    converted = subprocess.run(convert, capture_output=True, check=True).stdout.decode()
    assert converted.count("Predictive validity") == 2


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
        colour = label.evaluate("text => getComputedStyle(text).fill.match(/\\d+/g).map(Number)")
        assert np.min(colour) > 200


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
