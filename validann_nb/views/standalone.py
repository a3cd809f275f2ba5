"""A page as one HTML file that needs nothing else."""

import base64
import hashlib

from .blocks import Page
from .html import Scene, asset, render


def report_html(page: Page) -> str:
    code = "\n".join([asset("static/vega.js"), asset("static/report.js")])
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    styles = asset("page.css") + asset("report.css")
    scene = Scene.of(page).as_json()
    return render("report.html.jinja", page, script=code, digest=digest, styles=styles, scene=scene)
