"""The standalone HTML report."""

import base64
import codecs
import hashlib
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..checks import spell_checked, true_or_false
from ..data.table import as_table, has_names
from ..models.comparison import Comparison
from ..models.model import Model
from ..validation.result import Result
from ..validation.validann import validann
from ..writing import FileKind, check_replaceable, first_bytes, write_atomically
from .blocks import Page
from .html import Scene, asset, render, script
from .pages import check_subject, full_page


def _is_page(path: Path) -> bool:
    start = first_bytes(path).removeprefix(codecs.BOM_UTF8).lstrip().lower()
    named = path.suffix.lower() in (".html", ".htm") and b"\0" not in start
    return named or start.startswith((b"<!doctype html", b"<html"))


PAGE = FileKind("a web page", _is_page)


def report_html(page: Page) -> str:
    code = script("report")
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    styles = asset("page.css") + asset("report.css")
    scene = Scene.of(page).as_json()
    return render("report.html.jinja", page, script=code, digest=digest, styles=styles, scene=scene)


@spell_checked
def report(
    subject: Model | Result | Comparison,
    path: str | PathLike[str],
    *,
    title: str | None = None,
    newdata: Any = None,
    include_rows: bool = True,
) -> Path:
    """Write one HTML file that opens offline, and return its path.

    subject: a model, a result of validann or assess, or a comparison.
    newdata: rows to judge a model on, in place of its held-out rows. For an ESM with `coords`
        they are also mapped, and need no response.
    include_rows: False leaves out every row's values and name, for sharing.
    """
    check_subject(subject)
    check_replaceable(path, PAGE)
    sites = None
    if newdata is not None:
        if not isinstance(subject, Model):
            raise ValueError("newdata goes with a model. Pass the model itself to report.")
        columns = set(as_table(newdata, "newdata")) if has_names(newdata) else set()
        if set(subject.settings.get("coords") or [None]) <= columns:
            sites = newdata
        only_a_map = sites is not None and subject.response.name not in columns
        subject = validann(subject, **{"x" if only_a_map else "newdata": newdata})
    page = full_page(subject, true_or_false("include_rows", include_rows), sites)
    html = report_html(page if title is None else replace(page, title=str(title)))
    with write_atomically(path, PAGE) as file:
        file.write(html.encode("utf-8", errors="replace"))
    return Path(path)
