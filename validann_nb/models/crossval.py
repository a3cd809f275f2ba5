"""Fitting a recipe to all rows and, from scratch, to each fold's training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import LARGEST_PREDICTION, within_limit
from ..data.folds import Fold, replicates_of
from ..data.response import Response
from ..data.rows import Rows
from ..engine.batch import Plan
from ..engine.network import Architecture
from ..engine.trainer import Progress, Steps, Trainer
from ..stats.moments import mean
from ..stats.predictions import Predictions
from .design import Design
from .ensemble import Ensemble
from .study import Study

# Each design is a scaled copy of its rows, so only this many cells of them exist at once.
_CELLS_AT_ONCE = 40_000_000


class StoppedError(ValueError):
    def __init__(self) -> None:
        super().__init__("The fit was stopped before any network was ready.")


@dataclass
class Fit:
    """What a recipe made of one design."""

    ensemble: Ensemble
    members: dict[str, Any]  # columns of the members table
    value: float
    history: Array = field(default_factory=lambda: np.empty(0))
    details: dict[str, Any] = field(default_factory=dict)
    # How much of the recipe was done. Only folds that did as much can speak for the model.
    share_done: float = 1.0


FitDesigns = Callable[[Trainer, list[Design]], Steps[list[Fit | None]]]


@dataclass(frozen=True)
class CrossValidation:
    scheme: str
    folds: tuple[Fold, ...]
    ensembles: tuple[Ensemble, ...]
    outputs: dict[str, Array]  # per row of the scores table: (outputs, tested rows)

    @cached_property
    def tested(self) -> Array:
        """Positions of the held-out rows, fold after fold. Replicates repeat them."""
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def fold_numbers(self) -> Array:
        return np.repeat(np.arange(len(self.folds)), [len(fold.test) for fold in self.folds])

    @cached_property
    def first_tests(self) -> Array:
        """Where each held-out row first stands in `tested`, in the order of the rows."""
        return np.unique(self.tested, return_index=True)[1]

    @cached_property
    def replicates(self) -> list[int]:
        """Each fold's replicate, from 0."""
        return replicates_of(self.folds, self.tested.max() + 1)

    @property
    def first_replicate(self) -> list[tuple[Ensemble, Array]]:
        """Each fold's ensemble, and the rows that it held out."""
        folds = self.folds[: self.replicates.count(0)]
        return [(stack, fold.test) for stack, fold in zip(self.ensembles, folds, strict=False)]

    def mirrored(self) -> "CrossValidation":
        ensembles = tuple(stack.mirrored() for stack in self.ensembles)
        outputs = {name: 1 - values for name, values in self.outputs.items()}
        return replace(self, ensembles=ensembles, outputs=outputs)

    def predictions(self, which: str, response: Response, rows: Rows) -> Predictions:
        thresholds: Any = 0.5
        if which == "held_out":
            thresholds = np.array([fold.threshold for fold in self.ensembles])[self.fold_numbers]
        decided = response.decide(self.outputs[which], thresholds)
        return predictions_for(response, rows, self.tested, "held-out", *decided)


def predictions_for(
    response: Response, rows: Rows, at: Any, source: str, pred: Array, prob: Array | None
) -> Predictions:
    time = None if rows.time is None else rows.time[at]
    known = (rows.weights[at], rows.index[rows.kept[at]], rows.steps[at], time)
    return Predictions(response, source, rows.y[at], pred, prob, *known)


def loss_and_output(response: Response) -> tuple[str, str]:
    if not response.is_classes:
        return "squared_error", "linear"
    return "cross_entropy", "sigmoid" if response.is_binary else "softmax"


def check_size(study: Study, arch: Architecture, networks_per_fit: int, way_out: str) -> None:
    networks = networks_per_fit * (1 + len(study.folds))
    within_limit("weights in one network", arch.n_weights, "Use a smaller size or fewer inputs.")
    within_limit("networks in one fit", networks, way_out)
    within_limit("weights over all networks", networks * arch.n_weights, way_out)


def cross_validate(
    study: Study, fit_designs: FitDesigns, act_out: str, precise: bool = False
) -> Steps[tuple[list[Fit], CrossValidation | None]]:
    """The fit to all rows, followed by each fold's if they all got as far as it did."""
    yield Progress(0.0, "Starting")
    rows, trainer = study.data.rows, Trainer(study.executor)
    samples = [np.arange(len(rows)), *(fold.train for fold in study.folds)]
    at_once = max(2, _CELLS_AT_ONCE // (len(rows) * len(study.data.encoding.indicators)))
    fits: list[Fit | None] = []
    baselines: list[tuple[Ensemble, Array]] = []
    for first in range(0, len(samples), at_once):
        numbers = range(first, min(first + at_once, len(samples)))
        designs = [Design(study, number, samples[number], act_out, precise) for number in numbers]
        with trainer.share(numbers.start / len(samples), numbers.stop / len(samples)):
            with trainer.share(0, 0.95):
                fits += yield from fit_designs(trainer, designs)
            if fits[0] is None:
                raise StoppedError
            if any(fit is None or fit.share_done != fits[0].share_done for fit in fits):
                return [replace(fits[0], share_done=0)], None
            with trainer.share(0.95, 1), trainer.unstoppable():
                baselines += yield from _baselines(trainer, [d for d in designs if d.number])
    done = [fit for fit in fits if fit is not None]
    return done, _held_out(study, done[1:], baselines) if study.folds else None


def _baselines(trainer: Trainer, designs: list[Design]) -> Steps[list[tuple[Ensemble, Array]]]:
    """Per design: linear or logistic regression, and the mean or the class frequencies."""
    if not designs:
        return []
    study = designs[0].study
    response = study.data.response
    loss, act_out = loss_and_output(response)
    arch = Architecture(len(study.data.encoding.indicators), 0, response.outputs, act_out=act_out)
    designs = [
        d
        if d.act_out == act_out
        else Design(study, d.number, study.folds[d.number - 1].train, act_out)
        for d in designs
    ]
    # A trace of decay keeps separable classes and collinear inputs from running away.
    decay = 0.05 if response.is_classes else 1e-6
    start = np.zeros((1, arch.n_weights))
    batches = [design.batch(start, decay * design.usual_weight) for design in designs]
    trained = yield from trainer.train("Fitting the baselines", Plan(arch, loss, 200), batches)
    return [
        (design.ensemble(arch, result.weights, np.ones(1)), _constant(design))
        for design, result in zip(designs, trained, strict=True)
    ]


def _constant(design: Design) -> Array:
    response = design.study.data.response
    if not response.is_classes:
        return np.array([mean(design.y, design.weights)])
    shares = np.bincount(design.y.astype(int), design.weights, len(response.levels))
    return (shares / shares.sum())[[response.positive] if response.is_binary else slice(None)]


def _held_out(
    study: Study, fits: Sequence[Fit], baselines: Sequence[tuple[Ensemble, Array]]
) -> CrossValidation:
    encoding, parts = study.data.encoding, []
    for fold, fit, (linear, constant) in zip(study.folds, fits, baselines, strict=True):
        values = study.data.rows.values[:, fold.test]
        parts.append(
            {
                "held_out": fit.ensemble.outputs(encoding, values),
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
    ensembles = tuple(fit.ensemble for fit in fits)
    return CrossValidation(study.scheme, tuple(study.folds), ensembles, outputs)
