"""Several models judged on the same folds."""

import re
import warnings
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from ..checks import within_limit
from ..data.folds import Fold, is_off, units_among
from ..data.rows import Prepared, Rows
from ..data.table import as_table, column_of, is_name, names_of
from ..engine.trainer import Progress, Steps, watch_futures
from ..stats.scores import Difference, difference, error_name
from ..words import count, quoted, suggestion
from .crossval import StoppedError
from .job import Task
from .methods import METHODS
from .model import Displayed, Model, Variable
from .recipe import Recipe
from .study import Study, new_seed

BEST, TIED, WORSE = "best", "cannot be told apart", "worse"


@dataclass(eq=False, repr=False)
class Comparison(Displayed):
    """`models` and `names` run in step with the rows of `table`."""

    models: list[Model]
    names: list[str]
    failures: dict[str, str]  # the models that could not be fitted, and why
    unfinished: int = 0  # how many a stop left undone

    def by_response(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for number, model in enumerate(self.models):
            groups.setdefault(model.response.name, []).append(number)
        return groups

    def _error(self, number: int) -> float:
        model = self.models[number]
        return float(model.scores.loc["held_out", error_name(model.cross_validated["held_out"])])

    @cached_property
    def best(self) -> dict[str, Model]:
        """For each response, the model with the lowest held-out RMSE or log loss."""
        return {
            response: self.models[min(numbers, key=self._error)]
            for response, numbers in self.by_response().items()
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """Held-out scores, and each model's error minus the best one's with its 95% interval."""
        lines = []
        for model in self.models:
            best = self.best[model.response.name]
            gap = paired_difference(model, best)
            verdict = BEST if model is best else WORSE if gap.lower > 0 else TIED
            lines.append(
                {"response": model.response.name, "method": model.method, "size": model.size}
                | {"decay": model.decay, **model.scores.loc["held_out"]}
                | dict(zip(("difference", "lower", "upper"), gap, strict=True))
                | {"verdict": verdict}
            )
        return pd.DataFrame(lines, pd.Index(self.names, name="model"))

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The first model's error minus the second's, for every pair with the same response."""
        lines = [
            (self.names[a], self.names[b], *paired_difference(self.models[a], self.models[b]))
            for numbers in self.by_response().values()
            for a, b in combinations(numbers, 2)
        ]
        return pd.DataFrame(lines, columns=["first", "second", "difference", "lower", "upper"])


def named_models(result: Model | Comparison) -> list[tuple[str, Model]]:
    if isinstance(result, Model):
        return [("", result)]
    return list(zip(result.names, result.models, strict=True))


def paired_difference(first: Model, second: Model, against: str = "held_out") -> Difference:
    assert first.rows is not None and first.validation is not None
    units = units_among(first.rows, np.arange(len(first.rows)), first.rows.time is not None)
    if first.rows.time is not None and first.rows.groups is None:
        # Neighbours in time err together, so stretches of rows count as one.
        units = units // max(1, int(np.sqrt(units.max())))
    pairs = first.cross_validated["held_out"], second.cross_validated[against]
    return difference(*pairs, units[first.validation.tested])


def compare(*models: Model, names: Iterable[str] | None = None) -> Comparison:
    """Compare models of the same rows on identical folds.

    A model that was validated on other folds, or on none, is validated again on the first one's.
    """
    if len(models) == 1 and isinstance(models[0], list | tuple):
        models = tuple(models[0])
    if len(models) < 2 or not all(isinstance(model, Model) for model in models):
        raise ValueError("compare needs two or more fitted models, as in compare(first, second).")
    labels = _distinct_names(models) if names is None else names_of(names)
    if len(set(labels)) != len(models):
        raise ValueError(f"names must give {len(models)} different names, one for each model.")
    for model in models:
        _check_comparable(models[0], model)
    reference = next((model for model in models if model.validation), None)
    if reference is None:
        raise ValueError("No model has held-out predictions. Fit at least one without cv=None.")
    return Comparison([_on_folds_of(reference, model) for model in models], labels, {})


def _distinct_names(models: Iterable[Model]) -> list[str]:
    return [f"{n}: {model.method}, size {model.size}" for n, model in enumerate(models, 1)]


def _check_comparable(first: Model, second: Model) -> None:
    if first.rows is None or second.rows is None:
        raise ValueError(
            "An imported network cannot be cross-validated, so it cannot be compared. "
            "Judge each model on the same new rows with validann(model, newdata=...)."
        )
    if (first.response.name, first.levels) != (second.response.name, second.levels):
        raise ValueError(
            f"The models predict different things ({quoted([first.response.name, second.response.name])}"
            "), so their errors cannot be compared. Use sweep for several responses."
        )
    if not _same_rows(first.rows, second.rows):
        raise ValueError(
            f"The models were fitted to different rows or weights ({len(first.rows):,} and "
            f"{len(second.rows):,} rows). Fit both to one table, with its gaps dropped first."
        )


def _same_rows(first: Rows, second: Rows) -> bool:
    return (
        first.index[first.kept].equals(second.index[second.kept])
        and np.array_equal(first.y, second.y)
        and np.array_equal(first.weights, second.weights)
    )


def _same_folds(first: tuple[Fold, ...], second: tuple[Fold, ...]) -> bool:
    return len(first) == len(second) and all(
        np.array_equal(a.train, b.train) and np.array_equal(a.test, b.test)
        for a, b in zip(first, second, strict=True)
    )


def _on_folds_of(reference: Model, model: Model) -> Model:
    assert reference.validation is not None and model.rows is not None
    folds = reference.validation.folds
    if model.validation and _same_folds(model.validation.folds, folds):
        return model
    recipe, settings = METHODS[model.method], model.settings
    own = {name: settings[name] for name in recipe.own_settings if name != "partition"}
    if any(isinstance(value, Variable) for value in own.values()):
        raise ValueError(
            "A model with its own objfn cannot be refitted here. Put it first, or fit it with "
            "cv=other_model.folds."
        )
    keeps_gaps = settings["missing"] == "informative"
    data = Prepared(model.response, model.encoding, model.rows, pd.DataFrame(), keeps_gaps)
    in_sequence = model.rows.time is not None
    scheme = reference.validation.scheme
    study = Study(data, list(folds), scheme, settings["seed"], settings["scale"], in_sequence)
    refitted = recipe(study, None, **(own | {"coords": None} if "coords" in own else own))
    changed = {"partition" if model.method == "esm" else "cv": Variable("folds")}
    return replace(refitted, settings=settings | changed, data_code=model.data_code)


def parse_sizes(sizes: Any) -> list[Any]:
    """ "3,5-7,9" gives 3, 5, 6, 7 and 9."""
    if not isinstance(sizes, str):
        return [sizes] if is_name(sizes) else list(sizes)
    parsed: list[int] = []
    for part in sizes.split(","):
        match = re.fullmatch(r"\s*(\d+)\s*(?:-\s*(\d+)\s*)?", part)
        if match is None or int(match[2] or match[1]) < int(match[1]):
            raise ValueError(f"size={sizes!r} is not understood. Write it like '3' or '3,5-7,9'.")
        some = range(int(match[1]), int(match[2] or match[1]) + 1)
        within_limit("models in one sweep", len(some), "Use fewer sizes.")
        parsed += some
    return list(dict.fromkeys(parsed))


def parse_decays(decays: Any) -> list[Any]:
    if not isinstance(decays, str):
        return [decays] if is_name(decays) else list(decays)
    try:
        return [d if d == "auto" else float(d) for d in decays.replace(" ", "").split(",")]
    except ValueError:
        raise ValueError(
            f"decay={decays!r} is not understood. Write 'auto', a number, or a list like '0.1,1'."
        ) from None


@Task
def sweep(
    method: Any,
    data: Any,
    responses: Any,
    predictors: Any = None,
    *,
    size: Any = None,
    decay: Any = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Steps[Comparison]:
    """Fit `method` (vn.ann, vn.svem or vn.esm_net) for every response, size and decay.

    `size` is a number, a list or text like "3,5-7,9"; `decay` likewise. Models of one response
    share their folds, and no response predicts another. With an `executor`, each model is one
    task. Other settings go to `method`. An interrupt keeps the models that have finished.
    """
    recipe = _recipe_of(method)
    table, responses = as_table(data), list(dict.fromkeys(names_of(responses)))
    for response in responses:
        column_of(table, response, "response")
    grid = {"size": parse_sizes(size), "decay": parse_decays(decay)}
    grid = {name: values for name, values in grid.items() if values != [None]}
    recipe.check_keywords([*grid, *settings])
    if is_off(settings.get("cv", "auto")):
        raise ValueError("A sweep compares held-out errors, so it cannot run with cv=None.")
    total = len(responses) * int(np.prod([len(values) for values in grid.values()]))
    if not total:
        raise ValueError("There is nothing to fit: give at least one response, size and decay.")
    within_limit("models in one sweep", total, "Split it into several sweeps.")
    settings["seed"] = new_seed(settings.get("seed"))

    calls = {}
    for response, *values in product(responses, *grid.values()):
        varied = dict(zip(grid, values, strict=True))
        words = [f"{key} {value}" for key, value in varied.items() if len(grid[key]) > 1]
        name = ", ".join([response] * (len(responses) > 1 or not words) + words)
        others = [other for other in responses if other != response and predictors is None]
        calls[name] = (table.drop(columns=others), response, predictors), settings | varied
    results: dict[str, Model | str] = {}
    try:
        if executor is None:
            yield from _fit_in_turn(recipe, calls, results)
        else:
            yield from _fit_on(executor, recipe, calls, results)
    except KeyboardInterrupt:
        if not results:
            raise
        message = f"Interrupted; keeping the {count(len(results), 'model')} that had finished."
        warnings.warn(message, stacklevel=1)
    return _gathered([name for name in calls if name in results], results, len(calls))


def _recipe_of(method: Any) -> Recipe[...]:
    for name, recipe in METHODS.items():
        if method is recipe or (isinstance(method, str) and method in (name, recipe.name)):
            return recipe
    raise ValueError(f"method must be vn.ann, vn.svem or vn.esm_net. {suggestion(method, METHODS)}")


Calls = dict[str, tuple[tuple[Any, ...], dict[str, Any]]]


def _fit_in_turn(recipe: Recipe[...], calls: Calls, results: dict[str, Any]) -> Steps[None]:
    for number, (name, (args, settings)) in enumerate(calls.items()):
        job = recipe.start(*args, **settings)
        try:
            while job.step():
                fraction = (number + job.progress.fraction) / len(calls)
                if (yield Progress(fraction, f"Fitting {name}", job.progress.losses)):
                    return
            results[name] = job.result()
        except ValueError as error:
            results[name] = str(error)


def _fit_or_explain(recipe: Recipe[...], args: tuple[Any, ...], settings: dict[str, Any]) -> Any:
    job = recipe.start(*args, **settings)
    try:
        while job.step():
            pass
    except ValueError as error:
        return str(error)
    return job.result()


def _fit_on(
    executor: Executor, recipe: Recipe[...], calls: Calls, results: dict[str, Any]
) -> Steps[None]:
    futures = {
        name: executor.submit(_fit_or_explain, recipe, *call) for name, call in calls.items()
    }
    watching = watch_futures(list(futures.values()))
    try:
        for _ in watching:
            results |= {n: f.result() for n, f in futures.items() if n not in results and f.done()}
            if (yield Progress(len(results) / len(calls), "Fitting")):
                return
    finally:
        watching.close()


def _gathered(names: list[str], results: dict[str, Any], planned: int) -> Comparison:
    """One species with too few records should not cost the others their models."""
    failures = {name: results[name] for name in names if isinstance(results[name], str)}
    fitted = [name for name in names if name not in failures]
    if not fitted:
        raise ValueError(next(iter(failures.values()))) if failures else StoppedError()
    return Comparison([results[name] for name in fitted], fitted, failures, planned - len(names))
