"""One recipe over several responses, sizes or decays."""

import re
from concurrent.futures import Executor
from copy import copy
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..checks import within_limit
from ..data.folds import FIXED, is_auto, is_off, reusable
from ..data.table import as_table, column_of, is_name, names_of
from ..engine.trainer import Progress, Steps
from ..fitting.crossval import StoppedError
from ..fitting.problem import new_seed
from ..notes import warn
from ..words import count, suggestion
from .comparison import Comparison
from .job import Task
from .many_fits import Call, fit_here, fit_on
from .model import Model
from .recipes import RECIPES, Recipe


def parse_sizes(sizes: Any) -> list[Any]:
    """Text like "3,5-7,9" gives 3, 5, 6, 7 and 9."""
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
    """Fit one method for every response, size and decay, and compare the models.

    Models of one response share their folds, and no response predicts another. An interrupt
    keeps the models that have finished.

    Parameters
    ----------
    method : vn.committee, vn.ann, vn.svem, vn.esm_net or vn.estimator
    data : DataFrame
    responses : str or list of str
    predictors : list of str, optional
    size : int, list or str, optional
        Such as 3, [3, 5] or "3,5-7,9".
    decay : float, list or str, optional
    executor : concurrent.futures.Executor, optional
        Each model is then one task. By default, a long sweep starts a process for each spare core.
    **settings
        Passed on to `method`.

    Returns
    -------
    Comparison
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
    cv = settings.get("cv", "auto")
    settings["cv"] = FIXED if is_auto(table, cv) else reusable(cv)
    # Later models start long after this call, by when the caller may have changed the data.
    table, predictors = table.copy(), copy(predictors)
    settings = {k: copy(v) if pd.api.types.is_list_like(v) else v for k, v in settings.items()}
    yield Progress(0.0, "Starting")

    calls = {}
    for response, *values in product(responses, *grid.values()):
        varied = dict(zip(grid, values, strict=True))
        words = [f"{key} {value}" for key, value in varied.items() if len(grid[key]) > 1]
        name = ", ".join(([response] if len(responses) > 1 or not words else []) + words)
        others = [other for other in responses if other != response and predictors is None]
        given = {"data": table.drop(columns=others), "response": response, "predictors": predictors}
        calls[name] = Call(recipe.method.name, given | settings | varied)
    results: dict[str, Model | str] = {}
    try:
        yield from (
            fit_here(calls, results) if executor is None else fit_on(executor, calls, results)
        )
    except KeyboardInterrupt:
        if not results:
            raise
        message = f"Interrupted; keeping the {count(len(results), 'model')} that had finished."
        warn(message)
    return gathered([name for name in calls if name in results], results, len(calls))


def _recipe_of(method: Any) -> Recipe:
    for name, recipe in RECIPES.items():
        if method is recipe or (isinstance(method, str) and method in (name, recipe.__name__)):
            return recipe
    raise ValueError(f"method must be a function such as vn.ann. {suggestion(method, RECIPES)}")


def gathered(names: list[str], results: dict[str, Any], planned: int) -> Comparison:
    """One species with too few records should not cost the others their models."""
    failures = {name: results[name] for name in names if isinstance(results[name], str)}
    fitted = [name for name in names if name not in failures]
    if not fitted:
        raise ValueError(next(iter(failures.values()))) if failures else StoppedError()
    return Comparison([results[name] for name in fitted], fitted, failures, planned - len(names))
