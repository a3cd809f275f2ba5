"""The standalone HTML report."""

import codecs
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..checks import spell_checked, true_or_false
from ..data.table import as_table, has_names
from ..views.pages import Disclosure, Subject, check_subject, full_page
from ..views.standalone import report_html
from ..writing import FileKind, check_replaceable, first_bytes, write_atomically
from .model import Model
from .validation import validann


def _is_page(path: Path) -> bool:
    start = first_bytes(path).removeprefix(codecs.BOM_UTF8).lstrip().lower()
    named = path.suffix.lower() in (".html", ".htm") and b"\0" not in start
    return named or start.startswith((b"<!doctype html", b"<html"))


PAGE = FileKind("a web page", _is_page)


@spell_checked
def report(
    subject: Subject,
    path: str | PathLike[str],
    *,
    title: str | None = None,
    author: str = "",
    notes: str = "",
    newdata: Any = None,
    include_rows: bool = True,
    row_labels: bool = False,
) -> Path:
    """Write one HTML file that opens offline.

    Parameters
    ----------
    subject : Model, Validation, Assessment, Comparison, Optimum or Projection
    path : str or path
    title : str, optional
    author : str, optional
    notes : str, optional
        Plain text, shown under the title.
    newdata : DataFrame, optional
        Rows to judge a model on, in place of its held-out rows. For an ESM with `coords` they
        are also mapped, and need no response.
    include_rows : bool
        False leaves out every row's values, for sharing.
    row_labels : bool
        Name rows by their index, which can be people's names. By default they go by their
        position, counted from 1, or their date.

    Returns
    -------
    Path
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
    shown = Disclosure(
        true_or_false("include_rows", include_rows), true_or_false("row_labels", row_labels)
    )
    page = full_page(subject, shown, sites)
    page = replace(page, author=str(author or ""), notes=str(notes or ""))
    html = report_html(page if title is None else replace(page, title=str(title)))
    with write_atomically(path, PAGE) as file:
        file.write(html.encode("utf-8", errors="replace"))
    return Path(path)
