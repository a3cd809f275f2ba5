"""Putting models on the same folds."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..data.rows import FittedRows
from ..data.scheme import Fold
from ..data.table import names_of
from ..engine.trainer import Steps, renamed
from ..fitting.crossval import StoppedError
from ..fitting.model import Variable
from ..validation.comparison import ComparedModels
from ..views.sections.record import comparison_code
from ..words import quoted
from .display import ShowsItself, Text
from .job import Task
from .model import Model
from .recipes import RECIPES


class Comparison(ShowsItself, ComparedModels[Model]):
    """Several models judged on the same folds.

    Attributes
    ----------
    models : list of Model
        In step with `names` and with the rows of `table`.
    names : list of str
    failures : dict
        The models that could not be fitted, and why.
    """

    def code(self) -> Text:
        """Write the Python that fits and compares these models again.

        Returns
        -------
        str
        """
        return Text(comparison_code(self))


def named_models(result: Model | Comparison) -> list[tuple[str, Model]]:
    if isinstance(result, Model):
        return [("", result)]
    return list(zip(result.names, result.models, strict=True))


@Task
def compare(*models: Model, names: Iterable[str] | None = None) -> Steps[Comparison]:
    """Compare models of the same rows on identical folds.

    The folds are those of the first model that respects every model's groups and time order.
    A model that was validated on others, or on none, is validated again.

    Parameters
    ----------
    *models : Model
    names : list of str, optional
        One for each model.

    Returns
    -------
    Comparison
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
            "The models have different groups, time orders or blocks, and no one's folds respect "
            "them all. Fit them with the same groups=, time= and coords=."
        )
    refitted = []
    for number, (name, model) in enumerate(zip(labels, models, strict=True)):
        span = number / len(models), (number + 1) / len(models)
        steps = renamed(_on_folds_of(reference, model), f"Validating {name} again", span)
        refitted.append((yield from steps))
    return Comparison(refitted, labels, {})


def _distinct_names(models: Iterable[Model]) -> list[str]:
    return [
        f"{n}: {model.method}, {model.recipe.in_brief(model)}" for n, model in enumerate(models, 1)
    ]


def _check_comparable(first: Model, second: Model) -> None:
    if first.rows is None or second.rows is None:
        raise ValueError(
            "A model that was imported, or saved without its rows, cannot be cross-validated, so "
            "it cannot be compared. Judge each on the same new rows with validann(model, "
            "newdata=...), or use vn.estimator, or save with include_rows=True."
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


def _same_rows(first: FittedRows, second: FittedRows) -> bool:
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


def _is_as_strict(model: Model, other: Model) -> bool:
    assert model.validation is not None
    return model.scheme.is_as_strict_as(other.scheme, model.validation.folds)


def _on_folds_of(reference: Model, model: Model) -> Steps[Model]:
    assert reference.validation is not None and reference.rows and model.rows
    folds = reference.validation.folds
    if model.validation and _same_folds(model.validation.folds, folds):
        return model
    recipe, settings = RECIPES[model.method], model.settings
    own = recipe.method.own_arguments(model)
    if any(isinstance(value, Variable) for value in own.values()):
        raise ValueError(
            "A model with its own objfn cannot be refitted here. Put it first, or fit it with "
            "cv=other_model.folds."
        )
    # The choices made inside each fold must respect the same groups and order.
    dependence = ("groups", "time", "steps", "blocks", "hidden")
    rows = replace(model.rows, **{name: getattr(reference.rows, name) for name in dependence})
    by_group = reference.validation.new_groups
    problem = replace(
        model.problem,
        data=replace(model.problem.data, rows=rows),
        scheme=(scheme := replace(reference.scheme, rows=rows)),
        folds=list(map(scheme.checked, folds)),
        folds_in_words=reference.validation.folds_in_words,
        new_group_folds=list(by_group.folds) if by_group else [],
    )
    refitted = yield from recipe.steps(data=problem, response=None, **own)
    if refitted.stopped:
        raise StoppedError
    changed = {name: reference.settings[name] for name in ("groups", "time")}
    changed[recipe.method.folds_setting] = Variable("folds")
    return replace(refitted, settings=settings | changed, data_code=model.data_code)
