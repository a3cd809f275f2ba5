"""A browser that can reach nothing but this machine, and Jupyter servers to point it at."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=45_000)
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
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        yield browser
        browser.close()


def offline_page(browser, width=1280, height=900, **options):
    """`page.faults` collects dialogs and requests for anything beyond this machine."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    page = context.new_page()
    page.faults = []

    def refuse(route):
        page.faults.append(f"request for {route.request.url}")
        route.abort()

    def dismiss(dialog):
        if dialog.type != "beforeunload":
            page.faults.append(f"dialog saying {dialog.message}")
        dialog.accept()

    context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), refuse)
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


class Server:
    def __init__(self, kind, folder, dark=False):
        self.kind, self.folder, self.token = kind, Path(folder), secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home = self.folder / ".jupyter"
        theme = {"apputils-extension/themes": {"theme": "JupyterLab Dark"}} if dark else {}
        for name, values in (SETTINGS | theme).items():
            path = self.home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))

    def __enter__(self):
        command = [sys.executable, "-m", SERVERS[self.kind][0], "--no-browser"]
        command += [f"--port={self.port}"]
        if self.kind == "voila":
            command += ["--Voila.ip=127.0.0.1", f"--token={self.token}"]
        else:
            command += ["--ip=127.0.0.1", "--allow-root", f"--IdentityProvider.token={self.token}"]
            command += ["--LabApp.extension_manager=readonly"]
        homes = {f"JUPYTER_{name}_DIR": str(self.home) for name in ("CONFIG", "DATA", "RUNTIME")}
        log = self.folder / ".log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | homes, stdout=output, stderr=output
            )
        for _ in range(600):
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
        cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        address = SERVERS[self.kind][1].format(path.name, self.token)
        with page.expect_websocket(lambda channel: "/api/kernels/" in channel.url, timeout=60_000):
            page.goto(f"http://127.0.0.1:{self.port}/{address}")
        if self.kind != "voila":
            if self.kind == "lab":
                expect(page.get_by_text("| Idle")).to_be_visible()
            else:
                expect(page.locator("[data-status=idle]")).to_be_attached()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.get_by_text("Run All Cells", exact=True).click()
        return path
