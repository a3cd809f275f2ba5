"""A table that the Lab can fit or judge, and how to get it again."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from ..api.model import Model
from ..data.datasets import DATASETS, dataset
from ..data.response import PRESENCE
from ..data.roles import default_predictors
from ..data.table import as_table
from ..data.typed_table import NUMBERS, TypedTable
from ..methods import offered_methods
from ..methods.method import UNKNOWN_DATA
from ..preparing import prepared
from ..reading.read import read_table
from ..settings import READING, read_settings, reading_code


def _said(notes: list[warnings.WarningMessage]) -> str:
    return " ".join(str(note.message) for note in notes if note.category is UserWarning)


@dataclass(frozen=True)
class UploadedFile:
    name: str
    content: bytes = field(repr=False)
    options: dict[str, Any]

    def read(self, like: Model | None = None) -> pd.DataFrame:
        file = BytesIO(self.content)
        file.name = self.name
        return as_table(read_table(file, like=like, **self.options))

    @cached_property
    def place(self) -> Path:
        """In the working folder, where no other file is."""
        own = Path(self.name)
        for number in count(1):
            path = own if number == 1 else own.with_stem(f"{own.stem}_{number}")
            if not path.exists() or (path.is_file() and path.read_bytes() == self.content):
                break
        return path

    def save(self) -> bool:
        """Whether it was not there yet."""
        if self.place.is_file() and self.place.read_bytes() == self.content:
            return False
        with self.place.open("xb") as file:
            file.write(self.content)
        return True


@dataclass(eq=False)
class Source:
    table: pd.DataFrame
    name: str
    code: str = ""
    about: str = ""
    response: str | None = None
    file: UploadedFile | None = None
    origin: Source | None = None  # the table that this one was prepared from
    preparation: dict[str, Any] = field(default_factory=dict)  # how, as it was typed

    @classmethod
    def given(cls, data: Any) -> Source:
        if isinstance(data, str):
            table, facts = as_table(dataset(data)), DATASETS[data]
            code = f"data = vn.dataset({data!r})"
            return cls(table, data, code, facts.description, facts.response)
        # A copy, so that later changes in the notebook cannot alter what the Lab shows as fitted.
        return cls(as_table(data).copy(), "your table")

    @classmethod
    def uploaded(cls, name: str, content: bytes, typed: dict[str, Any], shared: bool) -> Source:
        """On a `shared` server, nothing is looked for or put on its disk."""
        file = UploadedFile(PureWindowsPath(name).name, content, read_settings(typed, READING))
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always", UserWarning)
            table = file.read()
        code = reading_code(file.name if shared else file.place.name, file.options)
        code = f"# The uploaded file must be in the working folder.\n{code}"
        return cls(table, file.name, code, _said(notes), file=file)

    def prepared(self, typed: dict[str, Any]) -> tuple[Source, Source | None]:
        """The table to fit to, and any later rows to judge on."""
        origin = self.origin or self
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always", UserWarning)
            ready = prepared(origin.table, typed)
        if not (ready.code or typed.get("layers")):
            return origin, None
        code = "\n".join([origin.code or UNKNOWN_DATA, *ready.code])
        response = PRESENCE if typed.get("random_sites") else origin.response
        own = Source(ready.table, f"{origin.name}, prepared", code, _said(notes), response)
        own.origin, own.preparation = origin, typed
        name = f"{origin.name}, from {typed.get('judge_from')}"
        return own, None if ready.later is None else Source(ready.later, name)

    def for_judging(self, model: Model) -> pd.DataFrame:
        if self.file is None:
            return self.table
        with warnings.catch_warnings(action="ignore"):  # the preview has said it all
            return self.file.read(like=model)

    def usual_predictors(self, responses: tuple[str, ...], method: str) -> list[str]:
        names = default_predictors(self.typed, responses, keeps_gaps=False)[0]
        any_type = offered_methods()[method].takes_categories
        return [name for name in names if any_type or self.typed.type_of(name) == NUMBERS]

    @cached_property
    def typed(self) -> TypedTable:
        return TypedTable(self.table)
