"""Choosing the weight decay by cross-validation within each sample."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Array
from ...engine.batch import Batch, Plan, Trained
from ...engine.objective import Objective
from ...engine.trainer import Steps, Trainer
from ...fitting.scaled_rows import ScaledRows
from ..inner_search import MOST_INNER_FOLDS, InnerSearch

CANDIDATES = np.array([1e-4, 3e-3, 0.03, 0.1, 0.3, 1, 3, 10])
MOST_NETWORKS = MOST_INNER_FOLDS * len(CANDIDATES)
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
    searches = [InnerSearch(sample, plan.arch, rang) for sample in samples]
    batches = [search.batch(one, CANDIDATES) for search, one in zip(searches, samples, strict=True)]
    trained = yield from trainer.train("Choosing the decay", plan, batches)
    return list(map(partial(_best, plan), searches, batches, trained, strict=True))


def _best(plan: Plan, search: InnerSearch, batch: Batch, trained: Trained) -> DecayChoice:
    held_weights = search.weights * search.held
    losses = np.where(trained.usable, _held_losses(plan, batch, held_weights, trained), np.inf)
    losses = np.nan_to_num(losses, nan=np.inf, posinf=np.inf).reshape(-1, len(CANDIDATES))
    totals = losses.sum(axis=0)
    if not np.isfinite(totals).any():
        totals = losses[0]
    if not (np.isfinite(totals).any() and held_weights.any()):
        return DecayChoice(float(batch.decay[len(CANDIDATES) // 2]))
    best, unseen = int(totals.argmin()), None
    if plan.arch.act_out == "sigmoid" and search.covers_all_rows:
        unseen = search.unseen(plan.arch, trained.weights[best :: len(CANDIDATES)], batch.table)[
            0, 0
        ]
    return DecayChoice(float(batch.decay[best]), trained.weights[best], unseen)


def _held_losses(plan: Plan, batch: Batch, held_weights: Array, trained: Trained) -> Array:
    objective = Objective(plan, [replace(batch, watch_weights=held_weights)])
    with np.errstate(all="ignore"):
        return objective(trained.weights.astype(objective.dtype))[2]
