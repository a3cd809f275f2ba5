"""A database of fits in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from io import BytesIO
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..displayed import Displayed
from ..models.model import Model
from ..words import listed
from ..writing import check_not_read_only, writable_path
from .model_file import read_model, write_model

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"VANN")
_SECONDS_TO_WAIT = 60  # for another process to finish writing
# AUTOINCREMENT is what keeps SQLite from reusing the id of the last fit once it is removed.
_SCHEMA = """
    CREATE TABLE fits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        time TEXT NOT NULL,
        method TEXT NOT NULL,
        response TEXT NOT NULL,
        settings TEXT NOT NULL,
        scores TEXT NOT NULL,
        model BLOB NOT NULL
    )
"""


class Fits(Displayed):
    """Fits by id. The file is created on first use, and several processes may share it."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = writable_path(path)
        with self._connection() as database:
            if not self._is_ready(database):
                # Another process may be creating it too, so look again while holding the lock.
                database.execute("BEGIN IMMEDIATE")
                if not self._is_ready(database):
                    database.execute(_SCHEMA)
                    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    database.execute(f"PRAGMA user_version = {FORMAT}")
                database.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """One for each operation, so a Fits holds no lock between them and suits any thread."""
        try:
            database = sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT, isolation_level=None)
            with closing(database):
                yield database
        except sqlite3.Error as error:
            raise ValueError(f"Cannot use '{self.path}' as a database of fits: {error}.") from None

    def _is_ready(self, database: sqlite3.Connection) -> bool:
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != _APPLICATION_ID and (tables or application):
            raise ValueError(
                f"'{self.path}' is some other program's database. Choose another file."
            )
        if version > FORMAT:
            raise ValueError(f"'{self.path}' is from a newer validann_nb. Upgrade to open it.")
        return bool(tables)

    def add(self, model: Model, name: str | None = None) -> int:
        """Store a model, and return its new id."""
        if not isinstance(model, Model):
            raise ValueError(
                f"Only a model can be stored, not a {type(model).__name__}. "
                "For a comparison, add each of its .models."
            )
        check_not_read_only(self.path)
        write_model(model, file := BytesIO())
        scores = (
            model.scores.loc["held_out"].to_json(double_precision=15) if model.validation else "{}"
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
        with self._connection() as database:
            added = database.execute("INSERT INTO fits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", record)
            return int(added.lastrowid or 0)

    def _query(self, statement: str, *values: Any) -> list[Any]:
        with self._connection() as database:
            return database.execute(statement, values).fetchall()

    def _field(self, column: str, fitid: int) -> Any:
        is_id = isinstance(fitid, Integral) and 0 < fitid < 2**63
        found = is_id and self._query(f"SELECT {column} FROM fits WHERE id = ?", int(fitid))
        if not found:
            known = f"Its ids are {listed(self, 20)}." if len(self) else "It is empty."
            raise UnknownFitError(f"'{self.path}' has no fit with id {fitid!r}. {known}")
        return found[0][0]

    def __getitem__(self, fitid: int) -> Model:
        return read_model(BytesIO(self._field("model", fitid)), f"Fit {fitid} in '{self.path}'")

    def name(self, fitid: int) -> str:
        return str(self._field("name", fitid))

    def remove(self, fitid: int) -> None:
        check_not_read_only(self.path)
        self._query("DELETE FROM fits WHERE id = ?", self._field("id", fitid))

    def __iter__(self) -> Iterator[int]:
        return (fitid for (fitid,) in self._query("SELECT id FROM fits ORDER BY id"))

    def __len__(self) -> int:
        return int(self._query("SELECT count(*) FROM fits")[0][0])

    def table(self) -> pd.DataFrame:
        """A row for each fit, by id: its name, time (UTC), held-out scores and settings."""
        columns = ["id", "name", "time", "method", "response", "scores", "settings"]
        records = self._query(f"SELECT {', '.join(columns)} FROM fits ORDER BY id")
        table = pd.DataFrame(records, columns=columns).set_index("id")
        scores = pd.DataFrame(list(map(json.loads, table.pop("scores"))), table.index, dtype=float)
        settings = table.pop("settings").map(json.loads)
        return table.assign(
            time=pd.to_datetime(table["time"], utc=True), **scores, settings=settings
        )


class UnknownFitError(ValueError, KeyError):
    __str__ = ValueError.__str__  # a KeyError would put the message in quotes


def existing_fits(fits: "Fits | str | PathLike[str]") -> Fits:
    """For reading: a mistyped path should not leave an empty database behind."""
    if isinstance(fits, Fits):
        return fits
    if not Path(fits).expanduser().is_file():
        raise ValueError(f"There is no database of fits at '{fits}'. Check the path.")
    return Fits(fits)
