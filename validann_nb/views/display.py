"""How a model or a result shows itself in a terminal and in a notebook."""

from typing import Any

from .blocks import Page, Table
from .html import render
from .pages import summary_page
from .text import page_as_text


def as_text(subject: Any, in_full: bool = False, brief: bool = False) -> str:
    return page_as_text(summary_page(subject, in_full, brief))


def as_html(subject: Any) -> str:
    return page_as_html(summary_page(subject))


def page_as_html(page: Page) -> str:
    """Without scripts, so that it outlives the kernel and survives conversion to HTML."""
    return render("summary.html.jinja", page)


def table_html(table: Table) -> str:
    return render("table.html.jinja", Page.of("", "", table))
