"""Several models judged on the same folds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..data.folds import Fold, units_among
from ..data.rows import Prepared, Rows
from ..data.table import names_of
from ..displayed import Displayed
from ..stats.scores import Difference, difference, error_name
from ..words import quoted
from .methods import METHODS
from .model import Model, Variable
from .study import Study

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
        return float(model.scores.loc["held_out", error_name(model.response)])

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

    The folds are those of the first model that respects every model's groups and time order.
    A model that was validated on others, or on none, is validated again.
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
    validated = [model for model in models if model.validation]
    if not validated:
        raise ValueError("No model has held-out predictions. Fit at least one without cv=None.")
    strict = (one for one in validated if all(_is_as_strict(one, other) for other in models))
    if (reference := next(strict, None)) is None:
        raise ValueError(
            "The models have different groups or time orders, and no one's folds respect them "
            "all. Fit them with the same groups= and time=."
        )
    return Comparison([_on_folds_of(reference, model) for model in models], labels, {})


def _is_as_strict(model: Model, other: Model) -> bool:
    """Whether the model's folds keep apart all that the other's must."""
    assert model.validation is not None and model.rows is not None and other.rows is not None
    groups, folds = other.rows.groups, model.validation.folds
    if other.rows.time is not None and (
        model.rows.time is None or not np.array_equal(model.rows.steps, other.rows.steps)
    ):
        return False
    if groups is None:
        return True
    mixed = any(np.isin(groups[fold.test], groups[fold.train]).any() for fold in folds)
    return model.rows.groups is not None and not mixed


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
            "The models have different responses or classes "
            f"({quoted([first.response.name, second.response.name])}), so their errors cannot be "
            "compared. Use sweep for several responses."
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
    assert reference.validation is not None and reference.rows and model.rows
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
    # The choices made inside each fold must respect the same groups and order.
    shared = {name: getattr(reference.rows, name) for name in ("groups", "time", "steps")}
    rows = replace(model.rows, **shared)
    data = Prepared(model.response, model.encoding, rows, pd.DataFrame(), keeps_gaps)
    in_sequence = rows.time is not None
    scheme = reference.validation.scheme
    study = Study(data, list(folds), scheme, settings["seed"], settings["scale"], in_sequence)
    refitted = recipe(study, None, **(own | {"coords": None} if "coords" in own else own))
    changed: dict[str, Any] = {"partition" if model.method == "esm" else "cv": Variable("folds")}
    changed |= {name: reference.settings[name] for name in ("groups", "time")}
    return replace(refitted, settings=settings | changed, data_code=model.data_code)
