"""SVEM's bootstrap runs, their tours, and which of them are kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from math import ceil, comb
from typing import Any, Unpack

import numpy as np

from ...arrays import Array
from ...checks import real_number, whole_number
from ...engine.batch import Batch, Plan, Trained
from ...engine.network import Architecture, forward
from ...engine.trainer import Steps, Trainer, member_cells
from ...families import family_of
from ...fitting.crossval import Outcome, SampleFit, check_size, cross_validate
from ...fitting.problem import Draw, Options, new_problem
from ...fitting.scaled_rows import ScaledRows
from ...words import count

# Early stopping does the tuning. This much decay only keeps the steps before it smooth.
_DECAY = 0.1
# Runs are trained in rounds of about this size, which bounds memory and the work a stop loses.
_ROUND_CELLS = 800_000
# A fold makes a third of the runs, but at least these. That raises its error by about 1%.
_FEWEST_RUNS_IN_A_FOLD = 34


@dataclass(frozen=True)
class SvemDetails:
    training_rase: float
    validation_rase: float
    oob_rase: float


def svem(
    data: Any,
    response: Any,
    predictors: Any = None,
    *,
    size: int = 3,
    n_models: int | None = None,
    exclude: float = 0.5,
    leave_out: int = 2,
    tours: int = 5,
    family: str = "gaussian",
    **options: Unpack[Options],
) -> Steps[Outcome]:
    """Fit a self-validating ensemble of tanh networks, for tables of a few dozen rows.

    Parameters
    ----------
    data : DataFrame or array
    response : str or array-like
        A column's name, or the values themselves.
    predictors : list of str, optional
        By default, every usable column without another role.
    size : int
        Hidden units of each network.
    n_models : int, optional
        Bootstrap runs; by default 100 for a continuous response and 50 for classes.
    exclude : float
        The share of runs with the worst error that is dropped.
    leave_out : int
        Rows that each run leaves out of the bag, to judge it by; 0 for none.
    tours : int
        Random starts of each run, of which the best is kept.
    family : {"gaussian", "positive", "count"}
        For a number. The last two predict its mean through a log link, and so never below 0.
    """
    problem = new_problem(data, response, predictors, options, family=family)
    described = problem.data.response
    if n_models is None:
        n_models = 50 if described.is_classes else 100
    act_out = family_of(described).inverse_link
    inputs = len(problem.data.encoding.indicators)
    arch = Architecture(inputs, whole_number("size", size), described.outputs, act_out=act_out)
    if real_number("exclude", exclude, 0, 1) == 1:
        raise ValueError("exclude=1 would drop every run. Use a share below 1, such as 0.5.")
    bootstrap = _Bootstrap(
        family_of(described).plan(arch, maxit=100, reltol=1e-5),
        whole_number("n_models", n_models, 1),
        exclude,
        whole_number("leave_out", leave_out),
        whole_number("tours", tours, 1),
    )
    check_size(problem, arch, bootstrap.runs * bootstrap.tours, "Lower n_models, tours or cv.")
    fits, validation = yield from cross_validate(problem, bootstrap.fit, act_out)
    return Outcome(problem, fits[0], validation, {"n_models": len(fits[0].members["status"])})


def left_out_sets(rows: int, size: int, rng: np.random.Generator) -> Iterator[tuple[int, ...]]:
    """Sets of up to three rows do not repeat until all have been used."""
    used: set[tuple[int, ...]] = set()
    possible = comb(rows, size) if size <= 3 else 1
    while True:
        chosen = tuple(sorted(rng.choice(rows, size, replace=False).tolist()))
        if len(used) == possible:
            used.clear()
        if chosen not in used:
            used.add(chosen)
            yield chosen


class _Runs:
    """The bootstrap runs of one sample, drawn round by round from streams of their own."""

    def __init__(self, settings: _Bootstrap, sample: ScaledRows) -> None:
        if len(sample) - settings.leave_out < 2:
            raise ValueError(
                f"leave_out={settings.leave_out} leaves too few of the "
                f"{count(len(sample), 'row')} in a fit. Use leave_out={max(0, len(sample) - 2)}."
            )
        self.settings, self.sample = settings, sample
        self.uniform, self.starts = sample.rng(Draw.BOOTSTRAP), sample.rng(Draw.STARTS)
        self.sets = left_out_sets(len(sample), settings.leave_out, sample.rng(Draw.LEFT_OUT))
        in_a_fold = max(ceil(settings.runs / 3), _FEWEST_RUNS_IN_A_FOLD)
        self.wanted = min(settings.runs, in_a_fold) if sample.number else settings.runs
        self.kept: list[Trained] = []
        self.errors: list[Array] = []

    def draw(self, runs: int) -> Batch:
        sample, settings = self.sample, self.settings
        self.left_out = np.array(list(islice(self.sets, runs)), int).reshape(runs, -1)
        frequency = np.tile(sample.weights, (runs, 1))
        np.put_along_axis(frequency, self.left_out, 0, axis=1)
        uniform = self.uniform.uniform(1e-12, 1, frequency.shape)
        starts = settings.plan.arch.random_weights(self.starts, runs * settings.tours, None)
        return replace(
            sample.batch(starts, _DECAY * sample.usual_weight),
            row_weights=-np.log(uniform) * frequency,
            watch_weights=-np.log1p(-uniform) * frequency,
            weighting=np.repeat(np.arange(runs), settings.tours),
        )

    def keep_best_tours(self, batch: Batch, trained: Trained) -> None:
        """Keep the runs, from the first on, whose tours have all finished."""
        assert batch.watch_weights is not None
        sample, tours = self.sample, self.settings.tours
        runs = int(np.cumprod(trained.finished.reshape(-1, tours).all(axis=1)).sum())
        if not runs:
            return
        squared = self._squared_errors(trained.weights[: runs * tours]).reshape(runs, tours, -1)
        out_of_bag = np.zeros((runs, len(sample)))
        np.put_along_axis(out_of_bag, self.left_out[:runs], sample.weights[self.left_out[:runs]], 1)
        weights = np.stack([batch.row_weights[:runs], batch.watch_weights[:runs], out_of_bag], -1)
        totals = weights.sum(axis=1, keepdims=True)
        errors = squared @ weights / np.where(totals > 0, totals, np.nan)
        errors[~trained.usable[: runs * tours].reshape(runs, tours)] = np.inf
        best = errors[..., self.settings.judge].argmin(axis=1)
        self.kept.append(trained.take(np.arange(runs) * tours + best))
        self.errors.append(errors[np.arange(runs), best])

    def _squared_errors(self, weights: Array) -> Array:
        """For classes the error is 1 minus the probability of the true class."""
        sample, arch = self.sample, self.settings.plan.arch
        with np.errstate(all="ignore"):
            _, outputs = forward(arch, weights.astype(sample.dtype), sample.table)
        if len(sample.target) > 1:
            return np.square(1 - np.einsum("mor,or->mr", outputs, sample.target), dtype=float)
        return np.square(outputs[:, 0] - sample.target, dtype=float) * sample.unit**2

    def runs_for(self, share: Fraction) -> int:
        return ceil(share * self.wanted)

    @property
    def share_done(self) -> Fraction:
        return Fraction(len(self), self.wanted)

    def ensemble(self, share: Fraction) -> SampleFit | None:
        if not (runs := self.runs_for(share)):
            return None
        settings, trained = self.settings, Trained.join(self.kept).take(slice(runs))
        errors = np.concatenate(self.errors)[:runs]
        usable = trained.usable
        if not usable.any():
            raise ValueError("Every run diverged. Use scale=True, or correct extreme values.")
        ranked = np.argsort(errors[:, settings.judge], kind="stable")[: usable.sum()]
        kept = ranked[: len(ranked) - int(settings.exclude * len(ranked) + 1e-9)]
        shares = np.bincount(kept, minlength=runs) / len(kept)
        names = ["training_rase", "validation_rase", "oob_rase"]
        errors[~usable] = np.nan
        return SampleFit(
            self.sample.ensemble(settings.plan.arch, trained.weights[kept], shares[kept]),
            dict(zip(names, np.sqrt(errors.T), strict=True))
            | {
                "iterations": trained.iterations,
                "status": np.where(shares > 0, "kept", np.where(usable, "excluded", "diverged")),
                "weight": shares,
            },
            trained.value[kept].mean(),
            details=SvemDetails(*np.sqrt(errors[usable].mean(axis=0)).tolist()),
            share_done=float(share),
        )

    def __len__(self) -> int:
        return sum(map(len, self.errors))


@dataclass(frozen=True)
class _Bootstrap:
    plan: Plan
    runs: int
    exclude: float
    leave_out: int
    tours: int

    @property
    def judge(self) -> int:
        """The error that picks tours and runs: out of bag, or else validation."""
        return 2 if self.leave_out else 1

    def fit(self, trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[SampleFit | None]]:
        bootstraps = [_Runs(self, sample) for sample in samples]
        rows = len(samples[0].problem.data.rows)
        at_once = max(1, _ROUND_CELLS // (self.tours * member_cells(self.plan.arch, rows)))
        for first in range(0, self.runs, at_once):
            last = min(first + at_once, self.runs)
            due = [(one, one.runs_for(Fraction(last, self.runs)) - len(one)) for one in bootstraps]
            if not (batches := {one: one.draw(runs) for one, runs in due if runs}):
                continue
            with trainer.share(first / self.runs, last / self.runs):
                trained = yield from trainer.train("Bootstrapping", self.plan, [*batches.values()])
            for (bootstrap, batch), result in zip(batches.items(), trained, strict=True):
                bootstrap.keep_best_tours(batch, result)
            if trainer.stopped:
                break
        # After a stop, folds can speak for the model only if all have got as far.
        everywhere = min(bootstrap.share_done for bootstrap in bootstraps)
        return [bootstrap.ensemble(everywhere or bootstrap.share_done) for bootstrap in bootstraps]
