"""Fitting ESM's pairs, and weighing them inside and over the folds."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...arrays import Array
from ...checks import real_number, whole_number
from ...data.folds import is_off, replicates_of
from ...engine.batch import Batch, Plan, Trained
from ...engine.network import Architecture, forward
from ...engine.trainer import Steps, Trainer
from ...fitting.crossval import (
    Outcome,
    SampleFit,
    StoppedError,
    check_size,
    cross_validate,
    performance_of,
    set_thresholds,
)
from ...fitting.held_out import HeldOut
from ...fitting.problem import Draw, Options, Problem, new_problem
from ...fitting.scaled_rows import ScaledRows
from ...fitting.thresholds import by_name, performance_table, scoring_sets
from ...stats.thresholds import THRESHOLDS, default_threshold
from ...words import quoted
from .skill import OutOfFold, member_shares

_LEAST_OF_EACH_CLASS = 3
_MOST_INNER_FOLDS, _MOST_INNER_FITS = 5, 15


@dataclass(frozen=True)
class EsmDetails:
    published_performance: pd.DataFrame | None = None


def esm_net(
    data: Any,
    response: Any,
    predictors: Any = None,
    partition: Any = None,
    *,
    size: int = 2,
    decay: float = 0.1,
    **options: Unpack[Options],
) -> Steps[Outcome]:
    """Fit an ensemble of small models to presences and absences.

    Its predictions use a threshold even if `thr` is not given. The pairs' weights need folds,
    so cv=None skips only the nested validation.

    Parameters
    ----------
    data : DataFrame or array
    response : str or array-like
        A column's name, or the values themselves.
    predictors : list of str, optional
        By default, every usable column without another role.
    partition : str, optional
        The column of folds from `part_random`, or their prefix; by default as `cv`.
    size : int
        Hidden units of each pair's network.
    decay : float
        Their weight decay.
    """
    nested = not is_off(options.get("cv", "auto"))
    if partition is not None or not nested:
        options["cv"] = "auto" if partition is None else partition
    problem = new_problem(data, response, predictors, options, usual_folds=5)
    _check_data(problem)
    rule = replace(problem.thresholds, default=default_threshold(problem.thresholds.names))
    problem = replace(
        problem, thresholds=rule, new_group_folds=problem.new_group_folds if nested else []
    )
    width = 2 + 2 * any(predictor.gap_input for predictor in problem.data.encoding.predictors)
    arch = Architecture(width, whole_number("size", size), act_out="sigmoid")
    pairs = _Pairs(
        problem,
        Plan(arch, "cross_entropy", maxit=100, reltol=1e-5),
        real_number("decay", decay),
        nested,
    )
    networks = comb(len(problem.data.encoding.names), 2) * (1 + nested * np.prod(pairs.inner_folds))
    check_size(problem, arch, int(networks), "Use fewer predictors or folds.")
    check_size(problem, pairs.whole, comb(pairs.predictors, 2), "Use fewer predictors or folds.")

    fits, validation = yield from cross_validate(
        problem, pairs.fit, "sigmoid", sets_thresholds=False
    )
    if validation is None:
        raise StoppedError
    final = pairs.weigh_final(fits, validation)
    return Outcome(problem, final, None if final.performance is None else validation)


def _check_data(problem: Problem) -> None:
    response, encoding = problem.data.response, problem.data.encoding
    if not response.is_binary:
        raise ValueError(
            f"ESM needs presences and absences, but '{response.name}' does not have exactly two "
            "values. Recode it as 0 and 1, or use ann or svem."
        )
    categories = [predictor.name for predictor in encoding.predictors if predictor.levels]
    if categories:
        raise ValueError(
            f"ESM takes continuous predictors only, but {quoted(categories)} "
            f"{'is' if len(categories) == 1 else 'are'} categorical. Name the others in predictors."
        )
    if len(encoding.names) < 2:
        raise ValueError(f"ESM needs two or more predictors, not only {quoted(encoding.names)}.")
    sizes = np.bincount(problem.data.rows.y.astype(int))
    if sizes.min() < _LEAST_OF_EACH_CLASS:
        raise ValueError(
            f"ESM needs at least {_LEAST_OF_EACH_CLASS} presences and as many absences, but "
            f"'{response.name}' is {response.levels[sizes.argmin()]} in only {sizes.min()} rows."
        )


@dataclass(frozen=True)
class _Pairs:
    problem: Problem
    plan: Plan
    decay: float
    nested: bool

    @property
    def sens(self) -> float:
        return self.problem.thresholds.sens

    @property
    def predictors(self) -> int:
        return len(self.problem.data.encoding.names)

    @property
    def whole(self) -> Architecture:
        """A pair's network as one over all inputs, with no weight on the others."""
        return replace(self.plan.arch, inputs=len(self.problem.data.encoding.indicators))

    @property
    def inner_folds(self) -> tuple[int, int]:
        """Folds and replicates inside a fold: the user's own scheme, as far as is affordable."""
        replicates = replicates_of(self.problem.folds, len(self.problem.data.rows))[-1] + 1
        folds = min(max(len(self.problem.folds) // replicates, 3), _MOST_INNER_FOLDS)
        return folds, min(replicates, _MOST_INNER_FITS // folds)

    def fit(self, trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[SampleFit | None]]:
        batches = [self._batch(sample) for sample in samples]
        with trainer.share(0, 0.2 if self.nested else 1):
            trained = yield from trainer.train("Fitting the pairs", self.plan, batches)
        if not all(result.finished.all() for result in trained):
            return [None] * len(samples)
        fits = list(map(self._unweighted, samples, batches, trained, strict=True))
        if self.nested:
            with trainer.share(0.2, 1):
                yield from self._weigh_within_folds(trainer, samples, batches, fits)
        return [*fits]

    def _batch(self, sample: ScaledRows) -> Batch:
        """Pairs stand in the user's order; their starts and inputs follow the sample's own."""
        encoding = self.problem.data.encoding
        line_of = 1 + np.argsort(sample.order)
        blank = len(sample.table)  # the indicator of a predictor without gaps
        lines = np.array(
            [[*line_of[span], blank][: self.plan.arch.inputs // 2] for span in encoding.spans]
        )
        pairs = lines[np.array(list(combinations(range(self.predictors), 2)))]
        pairs = np.take_along_axis(pairs, np.argsort(pairs[:, :, :1], axis=1), axis=1)
        ranks = np.argsort(np.lexsort(pairs[:, :, 0].T))
        starts = self.plan.arch.random_weights(sample.rng(Draw.STARTS), len(pairs), None)[ranks]
        return replace(
            sample.batch(starts, self.decay),
            table=np.pad(sample.table, ((0, 1), (0, 0))),
            lines=np.pad(pairs.reshape(len(pairs), -1), ((0, 0), (1, 0))),
        )

    def _spread_out(self, batch: Batch, weights: Array) -> Array:
        assert batch.lines is not None
        padded = replace(self.whole, inputs=self.whole.inputs + 1)
        hidden_layer, output_layer = self.plan.arch.layers(weights)
        fed = hidden_layer if padded.hidden else output_layer
        wide = np.zeros((*fed.shape[:2], 1 + padded.inputs))
        np.put_along_axis(wide, batch.lines[:, None, :], fed, axis=2)
        parts = [wide[..., :-1], output_layer][: 2 if padded.hidden else 1]
        return np.hstack([part.reshape(len(weights), -1) for part in parts])

    def _unweighted(self, sample: ScaledRows, batch: Batch, trained: Trained) -> SampleFit:
        weights = np.where(trained.usable[:, None], self._spread_out(batch, trained.weights), 0)
        ensemble = sample.ensemble(self.whole, weights, np.full(len(batch), 1 / len(batch)))
        members = {"usable": trained.usable, "value": trained.value, "pairs": ensemble}
        return SampleFit(ensemble, members, decay=self.decay)

    def _weigh_within_folds(
        self,
        trainer: Trainer,
        samples: list[ScaledRows],
        batches: list[Batch],
        fits: list[SampleFit],
    ) -> Steps[None]:
        """Give each fold weights and thresholds that its held-out rows had no part in."""
        inner = []
        for sample, batch, fit in zip(samples, batches, fits, strict=True):
            if not sample.number:
                continue
            rarer = int(np.bincount(sample.y.astype(int), minlength=2).min())
            held = sample.inner_folds(min(self.inner_folds[0], rarer), self.inner_folds[1])
            if len(held):
                inner.append((sample, fit, held, _repeated(batch, sample.weights * ~held)))
            else:
                self._predict_a_constant(fit)
        if not inner:
            return
        trained = yield from trainer.train("Validating", self.plan, [job[-1] for job in inner])
        for (sample, fit, held, batch), result in zip(inner, trained, strict=True):
            if result.finished.all():
                self._weigh_fold(sample, fit, held, batch, result)

    def _weigh_fold(
        self, sample: ScaledRows, fit: SampleFit, held: Array, batch: Batch, trained: Trained
    ) -> None:
        assert batch.lines is not None
        lines = batch.lines[: len(batch) // len(held)]
        outputs = np.hstack(
            [
                forward(self.plan.arch, weights, batch.table[:, rows][lines])[1][:, 0]
                for rows, weights in zip(held, np.split(trained.weights, len(held)), strict=True)
            ]
        )
        folds, tested = np.nonzero(held)
        replicates = np.arange(len(held)) * held[:, 0].sum() // len(held)
        present = sample.y[tested] == self.problem.data.response.positive
        usable = fit.members["usable"] & trained.usable.reshape(len(held), -1).all(axis=0)
        skill = OutOfFold(
            outputs if sample.sign > 0 else 1 - outputs,
            present,
            sample.weights[tested],
            scoring_sets(folds, replicates[folds], present),
        )
        shares = member_shares(np.where(usable, skill.member_aucs(), np.nan))
        if shares.any():
            self._weigh(fit, shares, skill.thresholds(shares, self.sens))
        else:
            self._predict_a_constant(fit)

    def _weigh(self, fit: SampleFit, shares: Array, thresholds: Array) -> None:
        fit.predictor = replace(fit.predictor, shares=shares)
        set_thresholds(fit, by_name(thresholds), self.problem)

    def _predict_a_constant(self, fit: SampleFit) -> None:
        # One half, and not the fold's share of presences, which would tell of the rows held out.
        fit.predictor = replace(fit.predictor, weights=np.zeros_like(fit.predictor.weights))
        self._weigh(fit, fit.predictor.shares, np.ones(len(THRESHOLDS)))

    def weigh_final(self, fits: list[SampleFit], validation: HeldOut) -> SampleFit:
        """Weigh the pairs fitted to all rows by what the folds' pairs made of held-out rows."""
        data, (final, *folds) = self.problem.data, fits
        outputs = [
            fit.members["pairs"].outputs(data.encoding, data.rows.values[:, fold.test], True)[:, 0]
            for fit, fold in zip(folds, validation.folds, strict=True)
        ]
        present = data.rows.y == data.response.positive
        tested, numbers = validation.tested, validation.fold_numbers
        replicates = np.array(validation.replicates)
        sets = scoring_sets(numbers, replicates[numbers], present[tested])
        if not sets:
            raise ValueError(
                "The held-out rows must include both presences and absences. Use other folds."
            )
        skill = OutOfFold(np.hstack(outputs), present[tested], data.rows.weights[tested], sets)
        usable = np.all([fit.members["usable"] for fit in fits], axis=0)
        aucs = np.where(usable, skill.member_aucs(), np.nan)
        shares = member_shares(aucs)
        if not shares.any():
            raise ValueError(
                "There is no model: no pair of predictors did better than chance on held-out "
                f"rows (the best AUC was {np.fmax.reduce(aucs):.2f}). Try other predictors."
            )
        thresholds = skill.thresholds(shares, self.sens)
        self._weigh(final, shares, thresholds)
        published = skill.published_statistics(shares, self.sens)
        names = self.problem.thresholds.names
        final.details = EsmDetails(performance_table(published, thresholds, present, names))
        final.performance = performance_of(self.problem, fits, validation)
        final.share_done = float(final.performance is not None or not self.nested)
        final.value = float(shares @ np.where(usable, final.members["value"], 0))
        first, second = zip(*combinations(data.encoding.names, 2), strict=True)
        final.members = {
            "predictor_1": first,
            "predictor_2": second,
            "AUC": aucs,
            "D": 2 * aucs - 1,
            "status": np.where(shares > 0, "kept", np.where(usable, "no skill", "diverged")),
            "weight": shares,
        }
        return final


def _repeated(batch: Batch, row_weights: Array) -> Batch:
    """Every member once for each line of row weights."""
    assert batch.lines is not None
    times = len(row_weights)
    return replace(
        batch,
        starts=np.tile(batch.starts, (times, 1)),
        decay=np.tile(batch.decay, times),
        row_weights=row_weights,
        weighting=np.repeat(np.arange(times), len(batch)),
        lines=np.tile(batch.lines, (times, 1)),
    )
