"""A report, opened from disk with no network and no Python behind it."""

import json
import warnings
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from driving import PATIENCE, offline_page, wait_for_charts
from landscape import folder, survey
from playwright.sync_api import expect
from samples import AWKWARD_NAMES, amounts, classes, curve, fit, outputs

import validann_nb as vn
from validann_nb.fitting.learning import rehearsal

pytestmark = pytest.mark.parametrize(
    "browser", ["chromium", pytest.param("firefox", marks=pytest.mark.firefox)], indirect=True
)


def show(page, subject, **options):
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
    page.goto(vn.report(subject, "report.html", **options).resolve().as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return wait_for_charts(page)


def test_every_chart_draws_and_the_profiler_agrees_with_predict(page, any_model):
    model, table = any_model
    assert len(show(page, model)) == len(vn.validann(model).charts)
    rows = table.iloc[[0, 1, 11, 13]]
    for (_, row), expected in zip(rows.iterrows(), outputs(model, rows), strict=True):
        for name in model.predictors:
            knob = page.locator(".vn-knob", has=page.get_by_text(name, exact=True))
            if name == "soil":
                knob.locator("select").select_option(label=row.fillna("(missing)")[name])
            else:
                knob.locator("[type=number]").fill("" if pd.isna(row[name]) else str(row[name]))
        found = json.loads(page.locator(".vn-prediction").get_attribute("data-outputs"))
        expected = expected[model.levels.index(model.positive)] if model.positive else expected
        np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_the_profiler_gives_an_interval_and_flags_leaving_the_data(page):
    model = fit("ann", curve(), predictors=["a"])
    show(page, model)
    page.locator(".vn-knob [type=number]").fill("1")
    interval = model.predict_interval({"a": 1}).iloc[0]
    words = page.locator(".vn-prediction").inner_text().rstrip(")").split()
    assert [float(words[n]) for n in (2, -3, -1)] == pytest.approx(interval.tolist(), abs=1e-3)
    expect(page.locator(".vn-readout .vn-flag")).to_be_empty()
    page.locator(".vn-knob [type=range]").press("End")
    expect(page.locator(".vn-readout .vn-flag")).to_contain_text("Outside the data's range")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".vn-readout .vn-flag")).to_be_empty()


def test_the_threshold_slider_updates_the_matrix_and_the_statistics(page):
    model, table = fit("ann", classes()), classes()
    show(page, model)
    page.locator("#vn-threshold [type=range]").fill("20")
    called = np.where(model.held_out_proba["yes"] >= 0.2, "yes", "no")
    expected = vn.assess(obs=table.y, pred=called)
    cells = page.locator("#vn-threshold td").all_inner_texts()
    assert list(map(int, cells[:4])) == expected.confusion.to_numpy().ravel().tolist()
    assert float(cells[6]) == pytest.approx(expected.by_class.loc["yes", "Recall"], abs=5e-4)


def test_points_selected_in_one_chart_are_marked_in_the_others_and_named(page):
    table = curve().set_axis([f"plot {n}" for n in range(80)])
    table.loc["plot 17", "y"] += 6
    show(page, fit("ann", table), row_labels=True)
    frame = page.locator("#vn-residual_predicted .role-frame .background").first
    frame.scroll_into_view_if_needed()
    box = frame.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + box["height"] / 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] - 3, steps=4)
    page.mouse.up()
    expect(page.locator(".vn-selected")).to_have_text("1 row selected: plot 17")
    for chart in ("observed_predicted", "residual_series", "residual_qq"):
        expect(page.locator(f"#vn-{chart} path[fill='#d55e00']")).to_have_count(1)
    page.locator("#vn-residual_qq path[fill='#d55e00']").hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("plot 17")


@pytest.mark.parametrize("response", ["numbers", "classes", "esm"])
def test_names_that_look_like_syntax_appear_unchanged(page, response):
    rng, trap = np.random.default_rng(0), "<img src=x onerror=alert(1)>"
    table = pd.DataFrame(rng.normal(size=(90, 6)), columns=AWKWARD_NAMES)
    y = table.sum(axis=1).rename("__proto__")
    if response != "numbers":
        y = pd.qcut(y, 3, ["constructor", trap, "toString"]).astype(str)
    if response != "esm":
        table["valueOf"] = np.resize(["hasOwnProperty", "__proto__", trap], 90)
    model = fit("esm_net", table, y == "toString") if response == "esm" else fit("ann", table, y)
    show(page, model)
    for chart in ("importance", "importance_methods", "profile", "sensitivity"):
        texts = page.locator(f"#vn-{chart} text").all_text_contents()
        assert set(AWKWARD_NAMES) <= {text.replace("\u2060", "") for text in texts}
    assert not [text for text in page.locator("svg text").all_text_contents() if "function" in text]
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    "subject",
    [
        lambda: vn.validann(wts=[3, -1, 0, 2, 0], nodes=(2, 1, 1)),
        lambda: vn.validann(wts=[3, -1, 0], nodes=(2, 0, 1)),
        lambda: fit("ann", curve(), predictors=["a"], size=1),
        lambda: fit("ann", curve(), predictors=["a", "b"], size=0),
        lambda: fit("ann", classes(labels="pqr"), predictors=["a", "b"]),
        lambda: vn.validann(obs=[0, 0, 0], sim=[0, 1, 2]),
        lambda: vn.assess(obs=list("nnnny"), pred=list("nnnnn")),
        lambda: vn.sweep(vn.ann, curve().eval("z = y > 0"), ["y", "z"], size="1,3", seed=1),
    ],
)
def test_every_chart_of_a_bare_or_tiny_result_draws(page, subject):
    assert show(page, subject())


def test_a_finding_leads_to_its_chart_and_charts_are_described(page):
    show(page, fit("ann", curve(300).eval("y = exp(2 * y)")))
    page.locator("[data-code=heteroscedastic] a").click()
    expect(page.locator("#vn-residual_predicted")).to_be_in_viewport()
    page.get_by_role("navigation").get_by_text("Record").click()
    expect(page.locator("#record")).to_be_in_viewport()
    expect(
        page.get_by_role("img", name="Chart: Residuals by prediction. A residual")
    ).to_be_visible()


def test_it_fits_a_phone(browser):
    page = offline_page(browser, width=360, height=700)
    for table in (curve(), classes(labels=[f"a rather long class name {n}" for n in range(6)])):
        show(page, fit("ann", table))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.context.close()


def test_it_reads_without_javascript(browser):
    page = offline_page(browser, java_script_enabled=False)
    page.goto(vn.report(fit("ann", curve()), "report.html").resolve().as_uri())
    page.get_by_text("All metrics").click()
    for name in ("Held-out rows", "KGE", "seed"):
        expect(page.get_by_role("rowheader", name=name, exact=True)).to_be_visible()
    page.context.close()


def test_the_profiler_gives_pythons_interval_and_novelty(page):
    table = amounts(300).eval("c = b + 0.1 * c")
    model = fit("committee", table, cv=3)
    show(page, model)
    for row in ({"a": 20, "b": 1, "c": 1}, {"a": 50, "b": 1.5, "c": -1.5}):
        for name, value in row.items():
            page.get_by_role("spinbutton", name=name, exact=True).fill(str(value))
        shown = json.loads(page.locator(".vn-prediction").get_attribute("data-uncertainty"))
        with warnings.catch_warnings(action="ignore"):
            bounds = model.predict_interval(row).iloc[0]
        assert shown == pytest.approx([model.novelty(row).item(), bounds.lower, bounds.upper])
    expect(page.locator("#vn-profiler .vn-flag")).to_contain_text("this combination")


def test_what_if_needs_every_value_offers_a_switch_and_names_the_class(page):
    table = classes(120).eval("c = c > 0")
    model = fit("ann", table, cv=3, thr="lpt")
    show(page, model)
    expect(page.locator(".vn-knob option")).to_have_text(["0 (no)", "1 (yes)"])
    page.locator(".vn-knob select").select_option("1")
    for name in "ab":
        page.get_by_role("spinbutton", name=name, exact=True).fill("0")
    named = model.predict({"a": 0, "b": 0, "c": True}).item()
    expect(page.locator(".vn-prediction")).to_contain_text(f"it predicts {named}.")
    page.get_by_role("spinbutton", name="a", exact=True).fill("")
    expect(page.locator(".vn-prediction")).to_have_text("No prediction without a value for a.")


def test_the_profiler_has_room_for_millions(page):
    show(page, fit("ann", curve().eval("y = 2e6 + 1e5 * y"), cv=3))
    starts = page.locator(".vn-knob svg text").evaluate_all("all => all.map(t => t.getBBox().x)")
    assert min(starts) >= 0


def test_a_finger_can_select_a_point(browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot tap in Debian's Firefox")
    page = offline_page(browser, width=400, height=800, has_touch=True)
    table = curve()
    table.loc[17, "y"] += 6
    show(page, fit("ann", table, cv=3))
    points = page.locator("#vn-residual_predicted .mark-symbol.role-mark path")
    points.nth(17).scroll_into_view_if_needed()
    box = points.nth(17).bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2 + 6, box["y"] + box["height"] / 2 + 6)
    expect(page.locator(".vn-selected")).to_have_text("1 row selected: 18")
    page.context.close()


@pytest.mark.parametrize("name", ["curve", "xor", "iris", "concrete"])
def test_the_slider_replays_the_learning(page, name):
    table = vn.dataset(name)
    model = fit("ann", table, table.attrs["response"], size=4, decay=0.01, cv=None)
    show(page, model)
    learning, block = (
        rehearsal(model, model.recipe.rehearsal_plan(model)),
        page.locator("#vn-learning"),
    )
    expect(block.locator(".vn-units svg")).to_have_count(4)
    at_the_end = block.locator(".vn-plots svg").first.inner_html()
    block.get_by_role("slider").fill("3")
    expect(block.locator("output")).to_have_text(str(learning.iterations[3]))
    shown = block.locator(".vn-key", has_text="held out").inner_text().split()[-1]
    assert float(shown) == pytest.approx(learning.errors(learning.held)[3], rel=0.01)
    assert block.locator(".vn-plots svg").first.inner_html() != at_the_end
    block.get_by_role("button", name="Play").click()
    expect(block.locator("output")).not_to_have_text(str(learning.iterations[3]))


def test_one_profiler_serves_every_response_keeps_the_sum_and_finds_the_optimum(page):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.dirichlet([3, 3, 3], 60), columns=["a", "b", "c"])
    table = table.assign(kind=np.resize(["p", "q"], 60), y=table.a + 0.01 * rng.normal(size=60))
    models = vn.sweep(vn.ann, table.eval("z = 2 * y + b"), ["y", "z"], size=2, cv=3, seed=1)
    best = vn.optimise(models, {"y": "max", "z": (None, 1.1)}, seed=1)
    assert "vn-1-2dternary" in show(page, best)
    boxes = {name: page.get_by_role("spinbutton", name=name, exact=True) for name in "abc"}

    def read():
        outputs = json.loads(page.locator(".vn-prediction").get_attribute("data-outputs"))
        return {name: float(box.input_value()) for name, box in boxes.items()}, outputs

    before, _ = read()
    boxes["a"].fill("0.5")
    after, shown = read()
    assert [sum(before.values()), sum(after.values())] == pytest.approx([1, 1], abs=1e-5)
    assert after["b"] / after["c"] == pytest.approx(before["b"] / before["c"], rel=1e-4)
    row = after | {"kind": page.locator(".vn-knob option:checked").inner_text()}
    assert shown == pytest.approx([m.predict(row).item() for m in models.models], abs=1e-4)
    expect(page.locator(".vn-prediction")).to_contain_text("at most 1.1, which it misses")
    page.get_by_role("button", name="Go to the best settings").click()
    assert read()[1] == pytest.approx(best.predictions["prediction"].tolist())
    expect(page.locator(".vn-contour")).to_contain_text("Green meets every limit")
    assert 0.05 < float(page.locator("[data-meeting]").get_attribute("data-meeting")) < 0.8


def test_the_threshold_slider_prices_the_mistakes(page):
    model = fit("ann", classes(), cv=3)
    show(page, model)
    page.get_by_label("Cost of a false alarm").fill("1")
    page.get_by_label("and of a miss").fill("4")
    page.get_by_role("button", name="break-even").click()
    cost, nothing, _ = vn.assess(model, thr=0.2, costs=(1, 4)).costs["cost"]
    words = f"per row: {cost:.3g}. Doing nothing costs {nothing:.3g}."
    expect(page.locator("#vn-threshold")).to_contain_text(words)


def saved(page, block, kind):
    """What the button would download."""
    page.evaluate("() => { URL.createObjectURL = (blob) => { window.kept = blob; return '#'; } }")
    page.evaluate("() => { window.kept = null; HTMLAnchorElement.prototype.click = () => {} }")
    page.locator(f"#vn-{block} .vn-save").get_by_text(kind).click()
    for _ in range(PATIENCE // 50):
        if found := page.evaluate("async () => window.kept && [...await window.kept.bytes()]"):
            return bytes(found)
        page.wait_for_timeout(50)
    pytest.fail(f"{block} gave no {kind}")


def test_every_chart_is_saved_with_the_numbers_that_python_gives(page):
    table = amounts().rename(columns={"b": "=b"}).assign(day=pd.date_range("2020", periods=90))
    model = fit("ann", table, size=2, decay=0.1)
    show(page, model)
    assert page.locator(".vn-figure .vn-save").count() == len(model.charts)
    for name in model.charts:
        ours = pd.read_csv(BytesIO(saved(page, name, "CSV")))
        theirs = pd.read_csv(model.charts.save(name, f"{name}.csv"))
        ours, theirs = (one.drop(columns="row", errors="ignore") for one in (ours, theirs))
        pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-3, atol=1e-9)
    for name in ("importance", "profiler", "learning"):
        assert saved(page, name, "PNG").startswith(b"\x89PNG")
        words = "".join(ElementTree.fromstring(saved(page, name, "SVG")).itertext())
        assert ("Iteration" if name == "learning" else "=b") in words
    curve_of_a = pd.read_csv(BytesIO(saved(page, "profiler", "CSV"))).query("chart == 'y along a'")
    row = {k: float(page.get_by_label(k, exact=True).first.input_value()) for k in ("=b", "c")}
    with warnings.catch_warnings(action="ignore"):
        expected = model.predict(pd.DataFrame({"a": curve_of_a.value, **row}))
    np.testing.assert_allclose(curve_of_a.prediction, expected)


def test_the_series_zooms_with_ctrl_and_is_saved_so(page):
    obs = pd.Series(np.sin(np.arange(3000) / 9), pd.date_range("2000", periods=3000))
    show(page, vn.validann(obs=obs, sim=obs + 0.1))
    chart = page.locator("#vn-series .vn-chart svg")
    expect(chart).to_contain_text("2001")
    for ctrl in (False, True):
        chart.evaluate(
            """(svg, ctrlKey) => {
                svg.scrollIntoView({ block: "center" });
                const { x, y, width } = svg.getBoundingClientRect();
                const at = { clientX: x + width / 2, clientY: y + 80, bubbles: true };
                const turn = new WheelEvent("wheel", { ...at, ctrlKey, deltaY: -1500 });
                document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(turn);
            }""",
            ctrl,
        )
        page.wait_for_timeout(300)
        assert ("2001" in chart.text_content()) != ctrl
    assert b">2001<" not in saved(page, "series", "SVG")


def test_the_maps_of_a_projection_draw_offline(page):
    model = fit("ann", survey(), "fir", ["heat", "rain"], coords=("x", "y"), size=1, cv=3)
    show(page, model.predict_raster(folder(), scenario=folder("warm", 1)))
    for name in ("map", "range", "change"):
        assert page.locator(f"#vn-{name} image").bounding_box()["width"] > 300
    assert b"data:image/png" in saved(page, "map", "SVG")
    assert saved(page, "change", "CSV").decode("utf-8-sig").startswith('"x","y","suitability"')
