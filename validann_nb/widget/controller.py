"""The Lab's runs, with no user interface in them."""

from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from ..api.comparison import Comparison, compare, named_models
from ..api.fits import Fits, existing_fits
from ..api.model import Model
from ..engine.trainer import Steps, as_a_part
from ..fitting.crossval import StoppedError
from ..methods import METHODS, offered_methods
from ..methods.method import UNKNOWN_DATA
from ..settings import SETTINGS, start_fit
from ..store.model_file import check_can_be_stored
from ..words import count, listed
from .sources import Source


@dataclass(frozen=True)
class Choices:
    """What the controls say."""

    source: Source | None
    method: str
    responses: tuple[str, ...]
    predictors: tuple[str, ...]
    typed: dict[str, Any] = field(default_factory=dict)

    def fixed(self, fix: dict[str, Any]) -> Choices:
        """With the settings that a finding asks for."""
        method = fix.get("method", self.method)
        typed = self.typed | {s.name: s.typed_for(fix[s.name]) for s in SETTINGS if s.name in fix}
        kept = [s.name for s in SETTINGS if s.applies_to(method) and typed.get(s.name)]
        predictors = tuple(name for name in self.predictors if name != fix.get("without"))
        return replace(
            self, method=method, predictors=predictors, typed={k: typed[k] for k in kept}
        )


@dataclass(eq=False)
class Run:
    result: Model | Comparison
    choices: Choices | None  # None for what the controls did not make
    origin: str = ""  # where such a one came from
    number: int = 0

    @property
    def model(self) -> Model:
        """For a comparison, the best model of its first response."""
        result = self.result
        return result if isinstance(result, Model) else next(iter(result.best.values()))

    @property
    def stopped(self) -> bool:
        result = self.result
        return result.stopped if isinstance(result, Model) else bool(result.unfinished)

    @property
    def name(self) -> str:
        """By its method and the settings that were not left to their defaults."""
        if (choices := self.choices) is None:
            return f"Run {self.number}: {self.origin}"
        typed = [(s, choices.typed.get(s.name)) for s in SETTINGS if s.name != "seed"]
        words = [f"{s.label.lower()} {listed(v) if s.several else v}" for s, v in typed if v]
        predictors = count(len(self.model.predictors), "predictor")
        return ", ".join(
            [f"Run {self.number}: {offered_methods()[choices.method].label}", predictors, *words]
        )


class Controller:
    def __init__(self, most_runs: int | None = None) -> None:
        self.runs: list[Run] = []
        self.run: Run | None = None  # the one on show
        self._most_runs = most_runs
        self._saved: dict[tuple[Run, str, str], list[int]] = {}

    def fit(self, choices: Choices) -> Steps[Run]:
        if choices.source is None:
            raise ValueError("Choose a data set or upload a file first.")
        if not choices.responses:
            raise ValueError("Choose the response, the column to predict.")
        typed = choices.typed
        if not all(typed.get("coords", ())):
            raise ValueError("Choose both coordinates, or neither.")
        roles = [*choices.responses, *typed.get("coords", ())]
        roles += [typed.get(name) for name in ("weights", "groups", "time", "cv", "partition")]
        predictors = [name for name in choices.predictors if name not in roles]
        table = choices.source.table
        if not predictors and len(table) > 1:
            raise ValueError("Tick at least one predictor.")
        job = start_fit(choices.method, table, choices.responses, predictors, typed)
        result = yield from job.steps()
        for _, model in named_models(result):
            model.data_code = choices.source.code
        return Run(result, choices)

    def compare(self, runs: list[Run]) -> Steps[Run]:
        if len(runs) < 2:
            raise ValueError("Tick two or more runs to compare.")
        models, origin = [], f"comparison of runs {listed(run.number for run in runs)}"
        shared = _on_shared_rows(runs)
        for number, run in enumerate(runs):
            if shared is None or run.choices is None:
                models.append(run.model)
                continue
            span = number / len(runs), (number + 1) / len(runs)
            again = yield from as_a_part(self.fit(replace(run.choices, source=shared)), span)
            if again.stopped:
                raise StoppedError
            models.append(again.model)
        origin += f", on the {count(len(shared.table), 'row')} that all could use" if shared else ""
        return Run((yield from compare.steps(*models, names=[r.name for r in runs])), None, origin)

    def add(self, run: Run) -> None:
        run.number = self.runs[-1].number + 1 if self.runs else 1
        self.runs, self.run = [*self.runs, run][-(self._most_runs or 0) :], run

    def shown(self) -> Run:
        if self.run is None:
            raise ValueError("There is no model yet. Press Fit first.")
        return self.run

    def save(self, path: str, name: str) -> list[int]:
        """Once only, however often the button is pressed."""
        shown, key = named_models(self.shown().result), (self.shown(), path, name)
        models = [(own, model) for own, model in shown if METHODS[model.method].can_be_stored]
        if not models:
            check_can_be_stored(shown[0][1].method)
        fits = Fits(path)
        if key not in self._saved or not set(self._saved[key]) <= set(fits):
            names = [", ".join(filter(None, [name, own])) or None for own, _ in models]
            self._saved[key] = list(
                map(fits.add, (model for _, model in models), names, strict=True)
            )
        return self._saved[key]

    def reopen(self, path: str, fitid: int | None) -> None:
        if fitid is None:
            raise ValueError("Press List, and choose a stored fit to open.")
        fits = existing_fits(path)
        self.add(Run(fits[fitid], None, f"stored fit {fitid}, {fits.name(fitid)}"))


def _on_shared_rows(runs: list[Run]) -> Source | None:
    """The rows that all of them used, if gaps cost runs on one table different rows."""
    sources = {run.choices and run.choices.source for run in runs}
    kept = [run.model.rows.kept for run in runs if run.model.rows]
    source = sources.pop()
    if sources or not isinstance(source, Source) or len({rows.tobytes() for rows in kept}) == 1:
        return None
    lost = np.setdiff1d(np.arange(len(source.table)), reduce(np.intersect1d, kept))
    loading = source.code or UNKNOWN_DATA
    code = f"{loading}\ndata = data[~np.isin(range(len(data)), {lost.tolist()})]"
    table = source.table[~np.isin(range(len(source.table)), lost)]
    return Source(table, source.name, f"import numpy as np\n{code}")
