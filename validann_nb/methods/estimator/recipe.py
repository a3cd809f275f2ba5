"""Cross-validating a scikit-learn estimator on our folds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
lazy from sklearn.base import clone, is_classifier
lazy from sklearn.calibration import CalibratedClassifierCV
lazy from sklearn.utils.validation import has_fit_parameter

from ...arrays import Array
from ...checks import needs
from ...data.encoding import Encoding
from ...data.labels import position_of
from ...data.response import Response
from ...data.rows import FittedRows
from ...engine.trainer import Steps, Trainer
from ...families import family_of
from ...fitting.crossval import Outcome, SampleFit, cross_validate
from ...fitting.problem import Options, Problem, new_problem
from ...fitting.scaled_rows import ScaledRows
from .predictors import OnOurInputs, decision_threshold

_FEWEST_OF_A_CLASS = 3


@dataclass(frozen=True)
class EstimatorDetails:
    template: Any  # unfitted, and as it was given
    calibrated: bool = False  # whether its scores had to be turned into probabilities


def require_sklearn() -> None:
    needs("sklearn", "A scikit-learn model", "sklearn")


def estimator(
    estimator: Any, data: Any, response: Any, predictors: Any = None, **options: Unpack[Options]
) -> Steps[Outcome]:
    """Fit a scikit-learn estimator, and cross-validate it as a network would be.

    It gets a column for each number and for each level of a category, with gaps dropped or filled.
    Numbers are standardised only with ``scale=True``. A `random_state` that is None gets the seed.

    Parameters
    ----------
    estimator : scikit-learn regressor, classifier, pipeline or search
        It is cloned, and so left as it is.
    data : DataFrame or array
    response : str or array-like
        A column's name, or the values themselves.
    predictors : list of str, optional
        By default, every usable column without another role.
    """
    require_sklearn()
    if isinstance(estimator, type) or not all(hasattr(estimator, a) for a in ("fit", "get_params")):
        raise ValueError(
            "The first argument must be a scikit-learn estimator, as in "
            "vn.estimator(RandomForestRegressor(), data, response)."
        )
    return (
        yield from fit_estimator(clone(estimator), new_problem(data, response, predictors, options))
    )


def fit_estimator(template: Any, problem: Problem) -> Steps[Outcome]:
    response = problem.data.response
    _check_kind(template, response)
    unseeded = [
        k for k, v in template.get_params().items() if k.endswith("random_state") and v is None
    ]
    ready = clone(template).set_params(**dict.fromkeys(unseeded, problem.seed % 2**32))
    details = EstimatorDetails(
        template, response.is_classes and not hasattr(ready, "predict_proba")
    )
    if details.calibrated:
        ready = CalibratedClassifierCV(ready, ensemble=False, cv=3)

    def fit_samples(
        trainer: Trainer, samples: list[ScaledRows]
    ) -> Steps[list[SampleFit[Any] | None]]:
        jobs = [_job(clone(ready), sample) for sample in samples]
        fitted = yield from trainer.run("Fitting", _fit_sample, jobs)
        return [one and SampleFit(one[0], details=details, unseen=one[1]) for one in fitted]

    fits, held_out = yield from cross_validate(
        problem, fit_samples, family_of(response).inverse_link
    )
    return Outcome(problem, fits[0], held_out)


def _check_kind(template: Any, response: Response) -> None:
    name = type(template).__name__
    if is_classifier(template) and not response.is_classes:
        raise ValueError(
            f"{name} is a classifier, but '{response.name}' is continuous. Use a regressor, or "
            "pass kind='nominal' if its numbers are classes."
        )
    if response.is_classes and not is_classifier(template):
        raise ValueError(
            f"{name} is not a classifier, but '{response.name}' is classes. Use a classifier, or "
            "pass kind='continuous' if they are numbers."
        )


def _job(estimator: Any, sample: ScaledRows) -> tuple[Any, ...]:
    data, rows = sample.problem.data, sample.unmerged
    fill = sample.fill if data.keeps_gaps else None
    unfitted = OnOurInputs(
        estimator, data.response, fill=fill, centre=sample.centre, scale=sample.scale
    )
    halves = sample.inner_folds(2) if data.response.is_binary else np.zeros(0, bool)
    return unfitted, data.encoding, data.rows, rows, sample.positions, halves


def _fit_sample(
    unfitted: OnOurInputs,
    encoding: Encoding,
    rows: FittedRows,
    every: Array,
    distinct: Array,
    halves: Array,
) -> tuple[OnOurInputs, Array]:
    """With each half's scores from the other, as a forest's own rows cannot set a threshold."""
    unseen = np.full(len(distinct), np.nan)
    for held in halves:
        if (
            np.bincount(rows.y[distinct[~held]].astype(int), minlength=2).min()
            >= _FEWEST_OF_A_CLASS
        ):
            fresh = replace(unfitted, estimator=clone(unfitted.estimator))
            with suppress(ValueError):  # half the rows may be too few for its settings
                fitted = _fit(fresh, encoding, rows, distinct[~held])
                unseen[held] = fitted.outputs(encoding, rows.values[:, distinct[held]])[0]
    return _fit(unfitted, encoding, rows, every), unseen


def _fit(
    predictor: OnOurInputs, encoding: Encoding, rows: FittedRows, positions: Array
) -> OnOurInputs:
    estimator, response = predictor.estimator, predictor.response
    y, weights = rows.y[positions], rows.weights[positions]
    labels = np.array(response.levels)[y.astype(int)] if response.is_classes else y
    extra = {} if (weights == 1).all() else {_weights_keyword(estimator): weights}
    estimator.fit(predictor.inputs(encoding, rows.values[:, positions]), labels, **extra)
    threshold = decision_threshold(estimator)
    if (
        response.is_binary
        and position_of(estimator.classes_[-1], response.levels) != response.positive
    ):
        threshold = 1 - threshold
    return replace(predictor, threshold=threshold)


def _weights_keyword(estimator: Any) -> str:
    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        return f"{name}__{_weights_keyword(last)}"
    if has_fit_parameter(estimator, "sample_weight"):
        return "sample_weight"
    if hasattr(estimator, "estimator"):  # a search passes its keywords on
        return _weights_keyword(estimator.estimator)
    raise ValueError(f"{type(estimator).__name__} cannot weight its rows. Leave out weights=.")
