"""Setting a forest or boosted trees beside a fit, on its folds."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..engine.trainer import Steps, as_a_part
from ..fitting.problem import Options
from .comparison import Comparison
from .job import Job
from .many_fits import Call, fit_here
from .model import Model
from .recipes import RECIPES
from .sweep import gathered


def with_rivals(
    job: Job[Any], rivals: Sequence[str], table: pd.DataFrame, settings: dict[str, Any]
) -> Steps[Model | Comparison]:
    yield job.progress
    own: Model | Comparison = yield from as_a_part(job.steps(), (0, 0.5))
    if job.stopping:
        return own
    if isinstance(own, Model):
        own = Comparison([own], [RECIPES[own.method].method.label], {})
    shared = {k: v for k, v in settings.items() if k in Options.__annotations__ and k != "scale"}
    calls = {}
    for response, numbers in own.by_response().items():
        model = own.models[numbers[0]]
        if model.folds is None:
            raise ValueError("That fit has no held-out rows, on which rivals could be compared.")
        same = shared | {"cv": model.folds, "seed": model.seed}
        same |= {"data": table, "response": response, "predictors": model.predictors}
        for recipe in (RECIPES[rival] for rival in rivals if rival != model.method):
            name = (
                f"{response}, {recipe.method.label}" if len(own.best) > 1 else recipe.method.label
            )
            calls[name] = Call(recipe.method.name, same)
    results: dict[str, Any] = {**dict(zip(own.names, own.models, strict=True)), **own.failures}
    planned = len(results) + len(calls)
    yield from as_a_part(fit_here(calls, results), (0.5, 1))
    return gathered(list(results), results, planned)
