"""Putting models on the same folds."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ..checks import spell_checked
from ..data.rows import FittedRows
from ..data.scheme import Fold
from ..data.table import is_name, names_of
from ..engine.trainer import Steps, as_a_part
from ..fitting.crossval import StoppedError
from ..fitting.model import Variable
from ..validation.comparison import ComparedModels
from ..validation.contest import Contested, contest_of
from ..views.sections.record import comparison_code
from ..words import quoted
from .display import HasCharts, Text
from .job import Job, Task
from .model import Model
from .projection import Projection, projecting
from .recipes import RECIPES


class Comparison(HasCharts, ComparedModels[Model]):
    """Several models judged on the same folds, or on the same new rows.

    Attributes
    ----------
    models : list of Model
        In step with `names` and with the first rows of `table`.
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

    @spell_checked
    def predict_raster(
        self,
        rasters: Any,
        path: str | PathLike[str] | None = None,
        *,
        thr: str | float | None = None,
        scenario: Any = None,
        crs: Any = None,
        executor: Executor | None = None,
    ) -> Projection:
        """Predict every cell of a map by each response's best model. It needs the `geo` extra.

        There is a band for each response, then the species' `richness` and the highest `novelty`.

        Parameters
        ----------
        rasters : path, list or dict
            A layer for each predictor, as for `extract`.
        path : str or path, optional
            The GeoTIFF to write. Without it, there are only the maps and the areas.
        thr : float or str, optional
            For two classes, also write the range at this threshold. Maps and areas use it, or
            else max_sens_spec.
        scenario : path, list or dict, optional
            A second set of those layers, such as a warmer climate, to predict and compare.
        crs : str or int, optional
            What the fit's `coords` are in, if not the layers' system; for drawing the sites.
        executor : concurrent.futures.Executor, optional
            Where to work on the windows of cells; by default on this machine's cores.

        Returns
        -------
        Projection
        """
        return Job(projecting(self.best, rasters, path, thr, scenario, crs, executor)).result()


class _OnNewRows(Contested[Model], Comparison):
    """Models and their rivals, judged on the same new rows."""


def named_models(result: Model | Comparison) -> list[tuple[str, Model]]:
    if isinstance(result, Model):
        return [("", result)]
    return list(zip(result.names, result.models, strict=True))


@Task
@spell_checked
def compare(
    *models: Model,
    names: Iterable[str] | None = None,
    newdata: Any = None,
    rivals: Any = None,
    time: Any = None,
    groups: Any = None,
) -> Steps[Comparison]:
    """Compare models of the same rows on identical folds, or any models on the same new rows.

    The folds are those of the first model that respects every model's groups and time order.
    A model that was validated on others, or on none, is validated again.

    Parameters
    ----------
    *models : Model
    names : list of str, optional
        One for each model.
    newdata : DataFrame, optional
        Rows that no model was fitted to. Those that all of them predict are scored, and in a
        series so is persistence.
    rivals : dict, optional
        By name, the column of `newdata`, or the values, that an outside model predicts.
    time : str, array-like or True, optional
        The times of `newdata`. Dates are noticed by themselves.
    groups : str or array-like, optional
        Each new row's site or subject.

    Returns
    -------
    Comparison
    """
    if len(models) == 1 and isinstance(models[0], list | tuple):
        models = tuple(models[0])
    if newdata is None and any(given is not None for given in (rivals, time, groups)):
        raise ValueError("rivals, time and groups describe newdata, which was not given.")
    if len(models) < 1 + (newdata is None) or not all(isinstance(one, Model) for one in models):
        raise ValueError("compare needs two or more fitted models, as in compare(first, second).")
    labels = _distinct_names(models) if names is None else names_of(names)
    if len(set(labels)) != len(models):
        raise ValueError(f"names must give {len(models)} different names, one for each model.")
    if newdata is not None:
        return _on_new_rows(dict(zip(labels, models, strict=True)), newdata, rivals, time, groups)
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
        steps = as_a_part(_on_folds_of(reference, model), span, f"Validating {name} again")
        refitted.append((yield from steps))
    return Comparison(refitted, labels, {})


def _on_new_rows(
    models: dict[str, Model], newdata: Any, rivals: Any, time: Any, groups: Any
) -> Comparison:
    if not isinstance(rivals, Mapping):
        columns = [] if rivals is None else [rivals] if is_name(rivals) else list(rivals)
        if not all(isinstance(column, str) for column in columns):
            raise ValueError("rivals must give each its name, as in {'SAC-SMA': 'sacsma_flow'}.")
        rivals = dict(zip(columns, columns, strict=True))
    rivals = {str(name): values for name, values in rivals.items()}
    if both := set(rivals) & set(models):
        raise ValueError(f"A model and a rival are both named {quoted(both)}. Rename one.")
    first, *others = models.values()
    for other in others:
        _check_same_response(first, other)
    contest = contest_of(models, newdata, rivals, time, groups)
    return _OnNewRows(list(models.values()), list(models), {}, contest=contest)


def _distinct_names(models: tuple[Model, ...]) -> list[str]:
    if len(models) == 1:
        return [models[0].method]
    return [
        f"{n}: {model.method}, {model.recipe.in_brief(model)}" for n, model in enumerate(models, 1)
    ]


def _check_comparable(first: Model, second: Model) -> None:
    if first.rows is None or second.rows is None:
        raise ValueError(
            "A model that was imported, or saved without its rows, cannot be cross-validated, so "
            "it cannot be compared that way. Pass newdata= to compare them on new rows, or use "
            "vn.estimator, or save with include_rows=True."
        )
    _check_same_response(first, second)
    if not _same_rows(first.rows, second.rows):
        raise ValueError(
            f"The models were fitted to different rows or weights ({len(first.rows):,} and "
            f"{len(second.rows):,} rows). Fit both to one table, with its gaps dropped first."
        )


def _check_same_response(first: Model, second: Model) -> None:
    if (first.response.name, first.levels) != (second.response.name, second.levels):
        raise ValueError(
            "The models have different responses or classes "
            f"({quoted([first.response.name, second.response.name])}), so their errors cannot be "
            "compared. Use sweep for several responses."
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
    dependence = ("groups", "group_labels", "time", "steps", "blocks", "hidden")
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
