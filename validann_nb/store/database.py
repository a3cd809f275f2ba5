"""The SQLite file that holds fits."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from typing import Any

from ..writing import check_not_read_only, writable_path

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


class Database:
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
            database = sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT, autocommit=True)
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

    def query(self, statement: str, *values: Any) -> list[Any]:
        with self._connection() as database:
            return database.execute(statement, values).fetchall()

    def change(self, statement: str, *values: Any) -> int:
        """The id of the row that was added, if one was."""
        check_not_read_only(self.path)
        with self._connection() as database:
            return int(database.execute(statement, values).lastrowid or 0)
