"""Choosing the weight decay by cross-validation within each sample."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...engine.batch import Batch, Plan, Trained
from ...engine.network import forward
from ...engine.objective import Objective
from ...engine.trainer import Steps, Trainer
from ...fitting.problem import Draw
from ...fitting.scaled_rows import ScaledRows

CANDIDATES = np.array([1e-4, 3e-3, 0.03, 0.1, 0.3, 1, 3, 10])
_MOST_FOLDS = 5
MOST_NETWORKS = _MOST_FOLDS * len(CANDIDATES)
_MOST_ROWS = 12_000
_MOST_ITERATIONS = 100


@dataclass(frozen=True)
class DecayChoice:
    decay: float
    weights: Array | None = None  # a network already trained with it, which is a good start
    unseen: Array | None = None  # the first output for each row, from the fold that held it out


def choose_decay(
    trainer: Trainer, plan: Plan, samples: list[ScaledRows], rang: float | None
) -> Steps[list[DecayChoice]]:
    plan = replace(
        plan,
        maxit=min(plan.maxit, _MOST_ITERATIONS),
        reltol=max(plan.reltol, 1e-5),
        keep_history=False,
    )
    trials = [_trial(plan, sample, rang) for sample in samples]
    trained = yield from trainer.train("Choosing the decay", plan, [batch for batch, _ in trials])
    return [_best(plan, *trial, result) for trial, result in zip(trials, trained, strict=True)]


def _trial(plan: Plan, sample: ScaledRows, rang: float | None) -> tuple[Batch, Array]:
    """Every candidate on every inner fold, and the weights of the rows that each fold holds out."""
    held = sample.inner_folds(_MOST_FOLDS if len(sample) <= 300 else 3)
    if not len(held):
        held = np.zeros((1, len(sample)), bool)
    # On a long table one holdout from a sample settles it, as the best decay hardly moves with n.
    held = held[-1:] if len(sample) > 3000 else held
    rng = sample.rng(Draw.INNER_STARTS)
    some = np.sort(rng.permutation(len(sample))[:_MOST_ROWS])
    weights, held = sample.weights[some], held[:, some]
    # Within a fold all candidates share a start, so that they differ by decay and not by luck.
    starts = plan.arch.random_weights(rng, len(held), rang)
    batch = Batch(
        sample.table.take(some, axis=1),
        sample.target.take(some, axis=1),
        np.repeat(starts, len(CANDIDATES), axis=0),
        np.tile(CANDIDATES * sample.usual_weight, len(held)),
        weights * ~held,
        np.repeat(np.arange(len(held)), len(CANDIDATES)),
    )
    return batch, weights * held


def _best(plan: Plan, batch: Batch, held_weights: Array, trained: Trained) -> DecayChoice:
    losses = np.where(trained.usable, _held_losses(plan, batch, held_weights, trained), np.inf)
    losses = np.nan_to_num(losses, nan=np.inf, posinf=np.inf).reshape(-1, len(CANDIDATES))
    totals = losses.sum(axis=0)
    if not np.isfinite(totals).any():
        totals = losses[0]
    if not (np.isfinite(totals).any() and held_weights.any()):
        return DecayChoice(float(batch.decay[len(CANDIDATES) // 2]))
    best = int(totals.argmin())
    unseen = None
    if plan.arch.act_out == "sigmoid" and held_weights.any(axis=0).all():
        with np.errstate(all="ignore"):
            outputs = forward(plan.arch, trained.weights[best :: len(CANDIDATES)], batch.table)[1]
        unseen = outputs[held_weights.argmax(axis=0), 0, np.arange(held_weights.shape[1])]
    return DecayChoice(float(batch.decay[best]), trained.weights[best], unseen)


def _held_losses(plan: Plan, batch: Batch, held_weights: Array, trained: Trained) -> Array:
    objective = Objective(plan, [replace(batch, watch_weights=held_weights)])
    with np.errstate(all="ignore"):
        return objective(trained.weights.astype(objective.dtype))[2]
