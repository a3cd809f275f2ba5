"""What ann, svem and esm_net share: their options, and a record of how they were called."""

import inspect
from collections.abc import Callable, Collection, Iterable
from numbers import Real
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from ..checks import check_keywords
from ..data.labels import plain_label
from ..engine.trainer import Steps
from .crossval import CrossValidation, Fit
from .job import Job, Task
from .model import Model, Variable
from .study import DEFAULT_OPTIONS, Options, Study

P = ParamSpec("P")
_SHORT_LISTS = ("predictors", "categorical", "thr", "coords", "start", "par_of")


class Recipe(Task[P, Model]):
    def __init__(self, steps: Callable[P, Steps[Model]]) -> None:
        super().__init__(steps)
        *own, _ = self.__signature__.parameters.values()
        self.own_settings = [parameter.name for parameter in own[3:]]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in DEFAULT_OPTIONS.items()
        ]
        self.__signature__ = self.__signature__.replace(parameters=[*own, *shared])
        self.defaults = {name: p.default for name, p in self.__signature__.parameters.items()}
        self.__doc__ = f"{steps.__doc__}{Options.__doc__}"

    def check_keywords(self, keywords: Iterable[str]) -> None:
        check_keywords(self.name, keywords, self.defaults)

    def start(self, *args: P.args, **kwargs: P.kwargs) -> Job[Model]:
        self.check_keywords(kwargs)
        given = self.__signature__.bind(*args, **kwargs).arguments
        return Job(self._recorded(self.steps(*args, **kwargs), given))

    def _recorded(self, steps: Steps[Model], given: dict[str, Any]) -> Steps[Model]:
        settings = {
            name: _as_literal(name, given.get(name, default))
            for name, default in self.defaults.items()
            if name not in ("data", "executor")
        }
        model = yield from steps
        model.settings = settings | model.settings
        return model


def _as_literal(name: str, value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real | np.bool_):
        return plain_label(value)
    if name in _SHORT_LISTS and isinstance(value, Collection):
        return [_as_literal("", item) for item in value]
    named = inspect.isfunction(value) and value.__name__.isidentifier()  # a lambda has no name
    return Variable(value.__name__ if named else name)


def new_model(
    method: str, study: Study, fit: Fit, validation: CrossValidation | None, **resolved: Any
) -> Model:
    """`resolved` holds the settings that the recipe chose, where the user left them open."""
    data = study.data
    resolved |= {"predictors": data.encoding.names, "seed": study.seed}
    if data.time_column is not None:
        resolved["time"] = data.time_column
    return Model(
        method,
        data.response,
        data.encoding,
        fit.ensemble,
        settings=resolved,
        rows=data.rows,
        validation=validation,
        members=pd.DataFrame(fit.members, pd.RangeIndex(1, 1 + len(fit.members["status"]))),
        value=float(fit.value),
        history=fit.history,
        details=fit.details,
        stopped=fit.share_done < 1,
        left_out=data.left_out,
    )
