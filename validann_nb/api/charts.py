"""A result's charts by name, and as files."""

import json
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..checks import needs, one_of, whole_number
from ..store.spreadsheet import table_like, write_csv
from ..views.blocks import Figure
from ..views.charts.base import Chart
from ..views.html import Scene, asset
from ..words import in_a_file_name, quoted, suggestion
from ..writing import FileKind, first_bytes, write_atomically

_PICTURES = {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF"}
FORMATS = (*_PICTURES, "csv")
_WIDE, _DOTS_PER_INCH = 760, 300


class Charts(Mapping[str, Chart]):
    """Altair charts by name, each built when it is asked for."""

    def __init__(self, figures: dict[str, Figure]) -> None:
        self._figures = figures

    def _figure(self, name: str) -> Figure:
        if name not in self._figures:
            raise UnknownChartError(
                f"There is no chart '{name}'. {suggestion(name, self._figures)}"
            )
        return self._figures[name]

    def __getitem__(self, name: str) -> Chart:
        return self._figure(name).chart()

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {figure.title}" for name, figure in self._figures.items())

    def numbers(self, name: str) -> pd.DataFrame:
        """Give the numbers that a chart draws.

        Parameters
        ----------
        name : str

        Returns
        -------
        DataFrame
        """
        (scene := Scene()).add(name, self._figure(name))
        return scene.numbers_of(name)

    def save(
        self, name: str, path: str | PathLike[str], width: int | None = None, between: Any = None
    ) -> Path:
        """Write one chart, with no network. Pictures need the `export` extra.

        Parameters
        ----------
        name : str
        path : str or path
            It ends in .svg, .png (300 dots per inch) or .pdf, or in .csv for the chart's numbers.
        width : int, optional
            Of the plot, or of each panel, in points.
        between : two dates or numbers, optional
            For a picture of a series, the times to zoom to, such as ("2008-03", "2008-07").

        Returns
        -------
        Path
        """
        if (kind := Path(path).suffix[1:].lower()) not in FORMATS:
            raise ValueError(f"'{path}' must end in {quoted(FORMATS, last='or')}.")
        if kind == "csv":
            table = self.numbers(name)
            write_csv(table, path, kind=table_like(table))
            return Path(path)
        picture = _picture(
            self._figure(name), kind, width and whole_number("width", width, 20), between
        )
        is_one = FileKind(
            f"a {kind.upper()}", lambda old: _PICTURES[kind] in first_bytes(old)[:500]
        )
        with write_atomically(path, is_one) as file:
            file.write(picture)
        return Path(path)

    def save_all(self, folder: str | PathLike[str], format: str = "svg") -> list[Path]:
        """Write every chart into a folder, each under its name and with its numbers beside it.

        Parameters
        ----------
        folder : str or path
        format : {"svg", "png", "pdf", "csv"}

        Returns
        -------
        list of Path
        """
        kinds = dict.fromkeys([one_of("format", format, FORMATS), "csv"])
        (folder := Path(folder).expanduser()).mkdir(parents=True, exist_ok=True)
        names: dict[str, str] = {}
        for name in self:
            stem = in_a_file_name(name)[:60].lower()  # some file systems ignore case
            names[f"{stem}-{len(names)}" if stem in names else stem] = name
        return [
            self.save(name, folder / f"{stem}.{kind}")
            for stem, name in names.items()
            for kind in kinds
        ]


class UnknownChartError(KeyError, ValueError):
    __str__ = ValueError.__str__  # a KeyError would put the message in quotes


def _picture(figure: Figure, kind: str, width: int | None, between: Any) -> bytes:
    convert = needs("vl_convert", "Saving a figure", "export")
    (scene := Scene()).add("", figure)
    spec: dict[str, Any] = scene.standing_alone("")
    plot = spec.get("spec", spec)
    if width or (figure.wide and plot is spec):
        plot["width"] = width or _WIDE
        if aspect := spec.get("usermeta", {}).get("aspect"):
            plot["height"] = plot["width"] * aspect
    if between is not None:
        _zoom(spec, between)
    spec["config"] = json.loads(asset("chart-style.json")) | {"background": "white"}
    offline: dict[str, Any] = {"allowed_base_urls": []}
    if kind == "svg":
        return convert.vegalite_to_svg(spec, **offline).encode()
    if kind == "png":
        return convert.vegalite_to_png(spec, ppi=_DOTS_PER_INCH, **offline)
    return convert.vegalite_to_pdf(spec, **offline)


def _zoom(spec: dict[str, Any], between: Any) -> None:
    if not any(param["name"] == "zoom" for param in spec.get("params", [])):
        raise ValueError("between= zooms a chart of a series, which this is not.")
    is_dated = spec["layer"][0]["encoding"]["x"]["type"] == "temporal"
    try:
        start, end = (
            pd.Timestamp(str(t)).timestamp() * 1000 if is_dated else float(t) for t in between
        )
    except TypeError, ValueError:
        raise ValueError(
            f"between must be two times, as the chart has them, not {between!r}."
        ) from None
    name = spec.get("data", spec["layer"][0].get("data"))["name"]
    rows = spec["datasets"][name] = [
        row for row in spec["datasets"][name] if start <= row["when"] <= end
    ]
    if len(rows) < 2:
        raise ValueError(f"The series has too few rows between {between[0]} and {between[1]}.")
    if is_dated:  # the ticks of a few months do not give the year
        years = pd.to_datetime([row["when"] for row in rows], unit="ms").year
        for layer in spec["layer"]:
            ends = dict.fromkeys(map(str, (years.min(), years.max())))
            layer["encoding"]["x"]["title"] = f"Date ({' to '.join(ends)})"
