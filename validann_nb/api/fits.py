"""A database of fits in one SQLite file."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..store.database import Database
from ..store.model_file import read_model, write_model
from ..views.blocks import Page
from ..views.display import page_as_html
from ..views.listings import stored_fits
from ..views.text import page_as_text
from ..words import count, listed
from .model import Model, as_model


class Fits:
    """A database of fits, with their rows. ``fits[fitid]`` opens one.

    Parameters
    ----------
    path : str or path
        The file is created on first use, and several processes may share it.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self._database = Database(path)
        self.path = self._database.path

    def _page(self) -> Page:
        return Page.of(str(self.path), count(len(self), "fit"), stored_fits(self.table()))

    def __repr__(self) -> str:
        return page_as_text(self._page())

    def _repr_html_(self) -> str:
        return page_as_html(self._page())

    def add(self, model: Model, name: str | None = None) -> int:
        """Store a model, with the rows that it was fitted to.

        Parameters
        ----------
        model : Model
        name : str, optional

        Returns
        -------
        int
            Its new id.
        """
        if not isinstance(model, Model):
            raise ValueError(
                f"Only a model can be stored, not a {type(model).__name__}. "
                "For a comparison, add each of its .models."
            )
        write_model(model, file := BytesIO())
        scores = (
            model.scores.loc["held_out"].to_json(double_precision=15) if model.tested_rows else "{}"
        )
        record = (
            f"{model.method} of {model.response.name}" if name is None else str(name),
            datetime.now(UTC).isoformat(timespec="seconds"),
            model.method,
            model.response.name,
            json.dumps(model.settings, default=repr),
            scores,
            file.getbuffer(),
        )
        return self._database.change("INSERT INTO fits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *record)

    def _field(self, column: str, fitid: int) -> Any:
        is_id = isinstance(fitid, Integral) and 0 < fitid < 2**63
        found = is_id and self._database.query(
            f"SELECT {column} FROM fits WHERE id = ?", int(fitid)
        )
        if not found:
            known = f"Its ids are {listed(self, 20)}." if len(self) else "It is empty."
            raise UnknownFitError(f"'{self.path}' has no fit with id {fitid!r}. {known}")
        return found[0][0]

    def __getitem__(self, fitid: int) -> Model:
        file = BytesIO(self._field("model", fitid))
        return as_model(read_model(file, f"Fit {fitid} in '{self.path}'"))

    def name(self, fitid: int) -> str:
        """Give the name that a fit was stored under.

        Parameters
        ----------
        fitid : int

        Returns
        -------
        str
        """
        return str(self._field("name", fitid))

    def remove(self, fitid: int) -> None:
        """Delete a fit. Its id is never used again.

        Parameters
        ----------
        fitid : int
        """
        self._database.change("DELETE FROM fits WHERE id = ?", self._field("id", fitid))

    def __iter__(self) -> Iterator[int]:
        return (fitid for (fitid,) in self._database.query("SELECT id FROM fits ORDER BY id"))

    def __len__(self) -> int:
        return int(self._database.query("SELECT count(*) FROM fits")[0][0])

    def table(self) -> pd.DataFrame:
        """List the fits.

        Returns
        -------
        DataFrame
            By id: the name, time (UTC), method, response, held-out scores and settings.
        """
        columns = ["id", "name", "time", "method", "response", "scores", "settings"]
        records = self._database.query(f"SELECT {', '.join(columns)} FROM fits ORDER BY id")
        table = pd.DataFrame(records, columns=columns).set_index("id")
        scores = pd.DataFrame(list(map(json.loads, table.pop("scores"))), table.index, dtype=float)
        settings = table.pop("settings").map(json.loads)
        return table.assign(
            time=pd.to_datetime(table["time"], utc=True), **scores, settings=settings
        )


class UnknownFitError(ValueError, KeyError):
    __str__ = ValueError.__str__  # a KeyError would put the message in quotes


def existing_fits(fits: Fits | str | PathLike[str]) -> Fits:
    """For reading: a mistyped path should not leave an empty database behind."""
    if isinstance(fits, Fits):
        return fits
    if not Path(fits).expanduser().is_file():
        raise ValueError(f"There is no database of fits at '{fits}'. Check the path.")
    return Fits(fits)
