"""Fitting a recipe to all rows and, from scratch, to each fold's training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np

from ..arrays import Array
from ..checks import LARGEST_PREDICTION, within_limit
from ..engine.batch import Plan
from ..engine.network import Architecture
from ..engine.trainer import Progress, Steps, Trainer
from ..families import family_of
from .ensemble import Ensemble
from .held_out import HeldOut
from .predictor import FittedPredictor
from .problem import Problem
from .scaled_rows import ScaledRows

# Each sample is a scaled copy of its rows, so only this many cells of them exist at once.
_CELLS_AT_ONCE = 40_000_000
F = TypeVar("F", bound=FittedPredictor)


class StoppedError(ValueError):
    def __init__(self) -> None:
        super().__init__("The fit was stopped before any model was ready.")


@dataclass
class SampleFit(Generic[F]):
    """What a recipe made of one sample."""

    predictor: F
    members: dict[str, Any] = field(default_factory=dict)  # columns of the members table
    value: float = np.nan
    history: Array = field(default_factory=lambda: np.empty(0))
    details: Any = None  # the method's own
    decay: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)  # of two classes, by name
    # How much of the recipe was done. Only folds that did as much can speak for the model.
    share_done: float = 1.0


@dataclass(frozen=True)
class Outcome:
    """What a method's steps end with."""

    problem: Problem
    fit: SampleFit[Any]  # to all rows
    held_out: HeldOut | None
    resolved: dict[str, Any] = field(default_factory=dict)  # settings that the user left open


FitSamples = Callable[[Trainer, list[ScaledRows]], Steps[list[SampleFit[Any] | None]]]


def check_size(problem: Problem, arch: Architecture, networks_per_fit: int, way_out: str) -> None:
    networks = networks_per_fit * (1 + len(problem.folds))
    within_limit("weights in one network", arch.n_weights, "Use a smaller size or fewer inputs.")
    within_limit("networks in one fit", networks, way_out)
    within_limit("weights over all networks", networks * arch.n_weights, way_out)


def cross_validate(
    problem: Problem, fit_samples: FitSamples, act_out: str, precise: bool = False
) -> Steps[tuple[list[SampleFit], HeldOut | None]]:
    """The fit to all rows, followed by each fold's if they all got as far as it did."""
    yield Progress(0.0, "Starting")
    rows, trainer = problem.data.rows, Trainer(problem.executor)
    subsets = [np.arange(len(rows)), *(fold.train for fold in problem.folds)]
    at_once = max(2, _CELLS_AT_ONCE // (len(rows) * len(problem.data.encoding.indicators)))
    fits: list[SampleFit | None] = []
    baselines: list[tuple[Ensemble, Array]] = []
    for first in range(0, len(subsets), at_once):
        numbers = range(first, min(first + at_once, len(subsets)))
        samples = [
            ScaledRows(problem, number, subsets[number], act_out, precise) for number in numbers
        ]
        with trainer.share(numbers.start / len(subsets), numbers.stop / len(subsets)):
            with trainer.share(0, 0.95):
                fits += yield from fit_samples(trainer, samples)
            if fits[0] is None:
                raise StoppedError
            if any(fit is None or fit.share_done != fits[0].share_done for fit in fits):
                return [replace(fits[0], share_done=0)], None
            with trainer.share(0.95, 1), trainer.unstoppable():
                baselines += yield from _baselines(trainer, [d for d in samples if d.number])
    done = [fit for fit in fits if fit is not None]
    return done, _held_out(problem, done[1:], baselines) if problem.folds else None


def _baselines(trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[tuple[Ensemble, Array]]]:
    """Per sample: linear or logistic regression, and the mean or the class frequencies."""
    if not samples:
        return []
    problem = samples[0].problem
    response = problem.data.response
    family = family_of(response)
    act_out = family.inverse_link
    arch = Architecture(len(problem.data.encoding.indicators), 0, response.outputs, act_out=act_out)
    samples = [
        d
        if d.act_out == act_out
        else ScaledRows(problem, d.number, problem.folds[d.number - 1].train, act_out)
        for d in samples
    ]
    start = np.zeros((1, arch.n_weights))
    batches = [
        sample.batch(start, family.baseline_decay * sample.usual_weight) for sample in samples
    ]
    trained = yield from trainer.train(
        "Fitting the baselines", Plan(arch, family.loss, 200), batches
    )
    return [
        (
            sample.ensemble(arch, result.weights, np.ones(1)),
            family.constant(sample.y, sample.weights),
        )
        for sample, result in zip(samples, trained, strict=True)
    ]


def _held_out(
    problem: Problem, fits: Sequence[SampleFit], baselines: Sequence[tuple[Ensemble, Array]]
) -> HeldOut:
    encoding, parts = problem.data.encoding, []
    for fold, fit, (linear, constant) in zip(problem.folds, fits, baselines, strict=True):
        values = problem.data.rows.values[:, fold.test]
        parts.append(
            {
                "held_out": fit.predictor.outputs(encoding, values),
                "linear": linear.outputs(encoding, values),
                "constant": np.repeat(constant[:, None], len(fold.test), axis=1),
            }
        )
    outputs = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}
    if not (np.abs(outputs["held_out"]) < LARGEST_PREDICTION).all():
        raise ValueError(
            "The network's predictions overflow on rows that it was not fitted to. Use bounded "
            "units such as act_hid='tanh' with act_out='linear', or correct extreme values."
        )
    predictors = tuple(fit.predictor for fit in fits)
    return HeldOut(problem.folds_in_words, tuple(problem.folds), predictors, outputs)
