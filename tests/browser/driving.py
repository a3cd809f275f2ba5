"""A browser that can reach nothing but this machine, and Jupyter servers to point it at."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

# In milliseconds. Only a failing test waits it out, so it suits a slow and crowded machine.
PATIENCE = 300_000
expect.set_options(timeout=PATIENCE)
ELSEWHERE = re.compile(r"^\w+://(?!/|127\.0\.0\.1[:/])")
SERVERS = {
    "lab": ("jupyterlab", "lab/tree/{}?reset&token={}"),
    "notebook": ("notebook", "notebooks/{}?token={}"),
    "voila": ("voila", "voila/render/{}?token={}"),
}
# Only what would cover the page, call home, or keep cells that are out of sight from being drawn.
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def find_browser():
    """The headless shell draws the same pages without the cost of a window around each."""
    names = ["chromium-headless-shell", "chromium", "chromium-browser"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        yield browser
        browser.close()


@contextmanager
def firefox():
    with sync_playwright() as playwright:
        path = shutil.which("firefox-esr")
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        yield browser
        browser.close()


def offline_page(browser, width=1280, height=900, **options):
    """`page.faults` collects dialogs and requests for anything beyond this machine."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.faults = []

    def refuse(route):
        page.faults.append(f"request for {route.request.url}")
        route.abort()

    def dismiss(dialog):
        if dialog.type != "beforeunload":
            page.faults.append(f"dialog saying {dialog.message}")
        dialog.accept()

    context.route(ELSEWHERE, refuse)
    page.on("dialog", dismiss)
    return page


def wait_for_charts(area):
    """Every visible chart has been drawn, and has marks."""
    expect(area.locator(".vn-chart:visible:not([data-drawn])")).to_have_count(0)
    marks = area.locator(".vn-chart:visible").evaluate_all(
        "charts => charts.map(c => [c.dataset.key, c.querySelectorAll('.role-mark > *').length])"
    )
    assert all(count for _, count in marks), marks
    return [key for key, _ in marks]


def press(lab, label):
    lab.get_by_role("button", name=label, exact=True).click()


def field(lab, label):
    return lab.locator(".vn-field").get_by_label(label, exact=True)


def heading(lab):
    return lab.locator(".vn-panel .vn-heading")


def unfold(lab, title):
    lab.locator(".jupyter-widget-Collapse-header", has_text=title).first.click()


def choose(lab, **settings):
    """Open the settings, and fill in these by their labels."""
    unfold(lab, "Settings:")
    for label, value in settings.items():
        control = field(lab, label.replace("_", " "))
        control.select_option(value) if label == "Method" else control.fill(value)


def save(page, path):
    with page.expect_response(lambda r: r.request.method == "PUT" and path.name in r.url):
        page.get_by_role("button", name="Save and create checkpoint").click()
    return nbformat.read(path, 4)


class Server:
    def __init__(self, kind, folder, *options, dark=False):
        self.options = options
        self.kind, self.folder, self.token = kind, Path(folder), secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home = self.folder / ".jupyter"
        theme = {"apputils-extension/themes": {"theme": "JupyterLab Dark"}} if dark else {}
        for name, values in (SETTINGS | theme).items():
            path = self.home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    def _arguments(self):
        port, token = f"--port={self.port}", f"--token={self.token}"
        if self.kind == "serve":
            return ["validann_nb", "serve", *self.options, port, token]
        if self.kind == "marimo":
            return ["marimo", "run", *self.options, port, "--headless", "--host=127.0.0.1"]
        own = [SERVERS[self.kind][0], "--no-browser", port]
        if self.kind == "voila":
            return [*own, "--Voila.ip=127.0.0.1", token]
        own += ["--ip=127.0.0.1", "--allow-root", f"--IdentityProvider.token={self.token}"]
        return [*own, "--LabApp.extension_manager=readonly"]

    def __enter__(self):
        command = [sys.executable, "-m", *self._arguments()]
        homes = {f"JUPYTER_{name}_DIR": str(self.home) for name in ("CONFIG", "DATA", "RUNTIME")}
        homes |= {"XDG_CONFIG_HOME": str(self.home), "MARIMO_SKIP_UPDATE_CHECK": "1"}
        log = self.folder / ".log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | homes, stdout=output, stderr=output
            )
        for _ in range(PATIENCE // 100):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(log.read_text())

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    def run_all(self, page, *cells):
        """Open a new notebook of these cells, run it, and return its path."""
        path = self.folder / f"{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        address = SERVERS[self.kind][1].format(path.name, self.token)
        with page.expect_websocket(lambda channel: "/api/kernels/" in channel.url):
            page.goto(f"http://127.0.0.1:{self.port}/{address}")
        if self.kind != "voila":
            if self.kind == "lab":
                expect(page.get_by_text("| Idle")).to_be_visible()
            else:
                expect(page.locator("[data-status=idle]")).to_be_attached()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.get_by_text("Run All Cells", exact=True).click()
        return path
