"""How a model or a result shows itself in a terminal and in a notebook."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..words import suggestion
from .blocks import Figure, Page, Table
from .charts.base import Chart
from .html import render
from .pages import full_page, summary_page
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


class Charts(Mapping[str, Chart]):
    """Altair charts by name, each built when it is asked for."""

    def __init__(self, figures: dict[str, Figure]) -> None:
        self._figures = figures

    def __getitem__(self, name: str) -> Chart:
        if name not in self._figures:
            raise KeyError(f"There is no chart '{name}'. {suggestion(name, self._figures)}")
        return self._figures[name].chart()

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {figure.title}" for name, figure in self._figures.items())


def charts_of(subject: Any) -> Charts:
    return Charts(full_page(subject).figures)
