"""The Lab's state and actions, with no user interface in it."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from threading import RLock
from typing import Any

import pandas as pd

from ..api.comparison import Comparison, compare, named_models
from ..api.fits import Fits, existing_fits
from ..api.job import Job
from ..api.model import Model
from ..data.datasets import DATASETS, dataset
from ..data.roles import default_predictors
from ..data.table import as_table
from ..data.typed_table import NUMBERS, TypedTable
from ..methods import METHODS, offered_methods
from ..reading.read import read_table
from ..settings import READING, read_settings, reading_code, start_fit
from ..store.model_file import check_can_be_stored


@dataclass(eq=False)
class Source:
    """A table, and how to get it again."""

    table: pd.DataFrame
    name: str
    code: str = ""
    about: str = ""
    response: str | None = None

    @classmethod
    def given(cls, data: Any) -> "Source":
        if isinstance(data, str):
            table, facts = as_table(dataset(data)), DATASETS[data]
            code = f"data = vn.dataset({data!r})"
            return cls(table, data, code, facts.description, facts.response)
        # A copy, so that later changes in the notebook cannot alter what the Lab shows as fitted.
        return cls(as_table(data).copy(), "your table")

    @classmethod
    def uploaded(cls, name: str, content: bytes, typed: dict[str, Any]) -> "Source":
        options, file = read_settings(typed, READING), BytesIO(content)
        file.name = name
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always", UserWarning)
            table = as_table(read_table(file, **options))
        about = " ".join(str(note.message) for note in notes if note.category is UserWarning)
        return cls(table, name, reading_code(name, options), about)

    def usual_predictors(self, responses: tuple[str, ...], method: str) -> list[str]:
        names = default_predictors(self.typed, responses, keeps_gaps=False)[0]
        any_type = offered_methods()[method].takes_categories
        return [name for name in names if any_type or self.typed.type_of(name) == NUMBERS]

    @cached_property
    def typed(self) -> TypedTable:
        return TypedTable(self.table)


@dataclass(frozen=True)
class Choices:
    """What the controls say."""

    source: Source | None
    method: str
    responses: tuple[str, ...]
    predictors: tuple[str, ...]
    typed: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    result: Model | Comparison
    choices: Choices | None  # None for what the controls did not make

    @property
    def model(self) -> Model:
        """For a comparison, the best model of its first response."""
        result = self.result
        return result if isinstance(result, Model) else next(iter(result.best.values()))

    @property
    def stopped(self) -> bool:
        result = self.result
        return result.stopped if isinstance(result, Model) else bool(result.unfinished)


class Controller:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.position = -1  # of the run on show
        self.job: Job[Any] | None = None
        self._choices: Choices | None = None
        self.lock = RLock()  # the Lab's handlers and the notebook's cells may be on two threads

    @property
    def run(self) -> Run | None:
        return self.runs[self.position] if self.runs else None

    def start(self, choices: Choices) -> Job[Any]:
        if choices.source is None:
            raise ValueError("Choose a data set or upload a file first.")
        if not choices.responses:
            raise ValueError("Choose the response, the column to predict.")
        typed = choices.typed
        roles = [*choices.responses, *typed.get("coords", ())]
        roles += [typed.get(name) for name in ("weights", "groups", "time", "cv", "partition")]
        predictors = [name for name in choices.predictors if name not in roles]
        table = choices.source.table
        if not predictors and len(table) > 1:
            raise ValueError("Choose at least one predictor.")
        self.job = start_fit(choices.method, table, choices.responses, predictors, typed)
        self._choices = choices
        return self.job

    def collect(self) -> None:
        """Finish the fit under way, if there is one, and add it to the runs."""
        with self.lock:
            if (job := self.job) is None:
                return
            try:
                result = job.result()
            finally:
                self.job = None
            assert self._choices is not None and self._choices.source is not None
            for _, model in named_models(result):
                model.data_code = self._choices.source.code
            self._add(Run(result, self._choices))

    def _add(self, run: Run) -> None:
        self.runs.append(run)
        self.position = len(self.runs) - 1

    def shown(self) -> Run:
        if self.run is None:
            raise ValueError("There is no model yet. Press Fit first.")
        return self.run

    def compare(self, positions: list[int]) -> None:
        if len(positions) < 2:
            raise ValueError("Select two or more runs to compare (Ctrl-click or Cmd-click).")
        names = [f"run {position + 1}" for position in positions]
        self._add(Run(compare(*(self.runs[p].model for p in positions), names=names), None))

    def save(self, path: str, name: str) -> list[int]:
        shown = named_models(self.shown().result)
        models = [(own, model) for own, model in shown if METHODS[model.method].can_be_stored]
        if not models:
            check_can_be_stored(shown[0][1].method)
        fits = Fits(path)
        return [
            fits.add(model, ", ".join(filter(None, [name, own])) or None) for own, model in models
        ]

    def reopen(self, path: str, fitid: int | None) -> None:
        if fitid is None:
            raise ValueError("Press List, and choose a stored fit to open.")
        self._add(Run(existing_fits(path)[fitid], None))
