"""Fitting a recipe to all rows and, from scratch, to each fold's training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import LARGEST_PREDICTION, within_limit
from ..data.scheme import Fold
from ..engine.network import Architecture
from ..engine.trainer import Progress, Steps, Trainer
from .baselines import Baselines, fit_baselines
from .held_out import HeldOut, scoring_weights
from .predictor import FittedPredictor
from .problem import Problem
from .scaled_rows import ScaledRows
from .thresholds import performance_table, scoring_sets, statistics_by_set, thresholds_within

# Each sample is a scaled copy of its rows, so only this many cells of them exist at once.
_CELLS_AT_ONCE = 40_000_000


class StoppedError(ValueError):
    def __init__(self) -> None:
        super().__init__("The fit was stopped before any model was ready.")


@dataclass
class SampleFit[F: FittedPredictor]:
    """What a recipe made of one sample."""

    predictor: F
    members: dict[str, Any] = field(default_factory=dict)  # columns of the members table
    value: float = np.nan
    history: Array = field(default_factory=lambda: np.empty(0))
    details: Any = None  # the method's own
    decay: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)  # of two classes, by name
    unseen: Array | None = None  # inner folds' scores of the sample's rows, to choose those by
    performance: pd.DataFrame | None = None  # at each of them, on held-out rows
    # How much of the recipe was done. Only folds that did as much can speak for the model.
    share_done: float = 1.0


@dataclass(frozen=True)
class Outcome:
    """What a method's steps end with."""

    problem: Problem
    fit: SampleFit[Any]  # to all rows
    held_out: HeldOut | None
    resolved: dict[str, Any] = field(default_factory=dict)  # settings that the user left open


type FitSamples = Callable[[Trainer, list[ScaledRows]], Steps[list[SampleFit[Any] | None]]]


def check_size(problem: Problem, arch: Architecture, networks_per_fit: int, way_out: str) -> None:
    networks = networks_per_fit * (1 + len(problem.all_folds))
    within_limit("weights in one network", arch.n_weights, "Use a smaller size or fewer inputs.")
    within_limit("networks in one fit", networks, way_out)
    within_limit("weights over all networks", networks * arch.n_weights, way_out)


def cross_validate(
    problem: Problem,
    fit_samples: FitSamples,
    act_out: str,
    precise: bool = False,
    warped: bool = False,
    sets_thresholds: bool = True,
) -> Steps[tuple[list[SampleFit], HeldOut | None]]:
    """The fit to all rows, followed by each fold's if they all got as far as it did."""
    yield Progress(0.0, "Starting")
    rows, trainer = problem.data.rows, Trainer(problem.executor)
    subsets = {
        ("all", 0): np.arange(len(rows)),
        **{("fold", n): fold.train for n, fold in enumerate(problem.folds)},
        **{("group", n): fold.train for n, fold in enumerate(problem.new_group_folds)},
    }
    fitted, waiting = problem.fitted, [key for key in subsets if key not in problem.fitted]
    at_once = max(2, _CELLS_AT_ONCE // (len(rows) * len(problem.data.encoding.indicators)))
    for first in range(0, len(waiting), at_once):
        keys = waiting[first : first + at_once]
        samples = [
            ScaledRows(problem, number, subsets[key], act_out, precise, warped)
            for number, key in enumerate(keys, len(fitted))
        ]
        with trainer.share(first / len(waiting), (first + len(keys)) / len(waiting)):
            with trainer.share(0, 0.95):
                fits = yield from fit_samples(trainer, samples)
            if sets_thresholds and problem.data.response.is_binary:
                for sample, fit in zip(samples, fits, strict=True):
                    if fit is not None:
                        set_thresholds(
                            fit, thresholds_within(sample, fit.predictor, fit.unseen), problem
                        )
            if (whole := fitted["all", 0][0] if fitted else fits[0]) is None:
                raise StoppedError
            if any(fit is None or fit.share_done != whole.share_done for fit in fits):
                return [replace(whole, share_done=0)], None
            with trainer.share(0.95, 1), trainer.unstoppable():
                simple = yield from fit_baselines(trainer, [d for d in samples if d.number])
        fitted.update(
            zip(keys, zip(fits, simple if fitted else [None, *simple], strict=True), strict=True)
        )
    done = [replace(fitted[key][0]) for key in subsets]  # a method may go on to change them
    baselines = [fitted[key][1] for key in subsets][1:]
    if not (count := len(problem.folds)):
        return done, None
    held_out = _held_out(problem, problem.folds, done[1 : 1 + count], baselines[:count])
    if problem.new_group_folds:
        by_group = _held_out(problem, problem.new_group_folds, done[1 + count :], baselines[count:])
        held_out = replace(held_out, new_groups=replace(by_group, folds_in_words=""))
    if done[0].thresholds:
        done[0].performance = performance_of(problem, done[: 1 + count], held_out)
    return done[: 1 + count], held_out


def set_thresholds(fit: SampleFit[Any], thresholds: dict[str, float], problem: Problem) -> None:
    fit.thresholds = thresholds
    if rule := problem.thresholds.default:
        fit.predictor = fit.predictor.with_threshold(thresholds[rule])


def performance_of(
    problem: Problem, fits: Sequence[SampleFit], held_out: HeldOut
) -> pd.DataFrame | None:
    """Each fold is scored at its own thresholds. `fits` begin with the fit to all rows."""
    data, numbers = problem.data, held_out.fold_numbers
    present = data.rows.y == data.response.positive
    tested, weights = held_out.tested, scoring_weights(data.response, data.rows)
    sets = scoring_sets(numbers, np.array(held_out.replicates)[numbers], present[tested])
    if not sets or not all(fit.thresholds for fit in fits):
        return None
    thresholds = np.array([[*fit.thresholds.values()] for fit in fits])
    scored = held_out.outputs["held_out"][0], present[tested], weights[tested]
    statistics = statistics_by_set(*scored, thresholds[1 + numbers].T, sets)
    return performance_table(statistics, thresholds[0], present, problem.thresholds.names)


def _held_out(
    problem: Problem, folds: list[Fold], fits: Sequence[SampleFit], baselines: Sequence[Baselines]
) -> HeldOut:
    encoding, values = problem.data.encoding, problem.data.rows.values

    def outputs_of(number: int, rows: Array) -> dict[str, Array]:
        own = {"held_out": fits[number].predictor.outputs(encoding, values[:, rows])}
        return own | baselines[number].outputs(problem, folds[number].train, rows)

    parts = [outputs_of(number, fold.test) for number, fold in enumerate(folds)]
    outputs = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}
    if not (np.abs(outputs["held_out"]) < LARGEST_PREDICTION).all():
        raise ValueError(
            "The network's predictions overflow on rows that it was not fitted to. Use bounded "
            "units such as act_hid='tanh' with act_out='linear', or correct extreme values."
        )
    levels = {}
    if _differ_in_prevalence(problem, baselines):
        some = np.arange(0, values.shape[1], 1 + values.shape[1] // 2000)
        parts = [outputs_of(number, some) for number in range(len(folds))]
        shares = problem.data.rows.weights[some] / problem.data.rows.weights[some].sum()
        levels = {name: np.transpose([part[name] @ shares for part in parts]) for name in outputs}
    cuts = np.array([baseline.threshold for baseline in baselines])
    thresholds = {"linear": cuts} if problem.thresholds.default else {}
    predictors = tuple(fit.predictor for fit in fits)
    return HeldOut(problem.folds_in_words, tuple(folds), predictors, outputs, thresholds, levels)


def _differ_in_prevalence(problem: Problem, baselines: Sequence[Baselines]) -> bool:
    response = problem.data.response
    if not response.is_classes:
        return False
    shares = response.chances(np.transpose([baseline.constant for baseline in baselines]))
    return bool((shares.max(axis=1) > 1.2 * shares.min(axis=1)).any())
