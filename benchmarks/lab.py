"""How soon the Lab answers a click, timed inside a real JupyterLab page."""

import sys
import tempfile

import numpy as np
from common import HERE, show, show_machine

sys.path.append(str(HERE.parent / "tests" / "browser"))
from driving import Server, choose, chromium, offline_page

CELL = """
import sys; sys.path.append({here!r})
import validann_nb as vn
from common import surface
vn.Lab(surface({rows}, {predictors}), "y")
"""
CLICK_AND_WAIT = """async ([label, awaited]) => {
    document.querySelectorAll(".vn-chart").forEach((chart) => chart.remove());
    const began = performance.now();
    [...document.querySelectorAll(".vn-lab button")].find((b) => b.innerText === label).click();
    const done = () => [...document.querySelectorAll(awaited[0])].some(
        (node) => node.textContent.includes(awaited[1]));
    while (!done() && performance.now() < began + 30_000) {
        await new Promise((resume) => setTimeout(resume, 4));
    }
    return (performance.now() - began) / 1000;
}"""
FIRST_CHART = [".vn-chart[data-drawn]", ""]
STOP_TAKEN = [".vn-lab [role=status]", "Stopp"]


def opened(server, browser, rows, predictors):
    page = offline_page(browser)
    server.run_all(page, CELL.format(here=str(HERE), rows=rows, predictors=predictors))
    page.locator(".vn-lab").wait_for()
    choose(page.locator(".vn-lab"), Method="One network")
    page.wait_for_timeout(3000)
    return page


def line(click, seconds):
    return {"click": click, "first, s": seconds[0], "median, s": np.median(seconds)} | {
        "slowest, s": max(seconds)
    }


def fitting(page):
    seconds = []
    for seed in range(7):
        page.get_by_label("Seed", exact=True).fill(str(seed))
        page.wait_for_timeout(300)
        seconds.append(page.evaluate(CLICK_AND_WAIT, ["Fit", FIRST_CHART]))
        page.wait_for_timeout(1000)
    return seconds


def stopping(page):
    page.get_by_role("textbox", name="Restarts").fill("300")
    seconds = []
    for wait in range(300, 2400, 300):
        page.get_by_role("button", name="Fit", exact=True).click()
        page.wait_for_timeout(wait)
        seconds.append(page.evaluate(CLICK_AND_WAIT, ["Stop", STOP_TAKEN]))
        page.get_by_text("Stopped early.").wait_for()
        page.wait_for_timeout(1000)
    return seconds


if __name__ == "__main__":
    show_machine()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, Server("lab", folder) as s:
        small, large = opened(s, browser, 1000, 8), opened(s, browser, 100_000, 20)
        show(
            [
                line("Fit, to the first chart, 1,000 x 8", fitting(small)),
                line("Stop, to its answer, 1,000 x 8", stopping(small)),
                line("Stop, to its answer, 100,000 x 20", stopping(large)),
            ]
        )
