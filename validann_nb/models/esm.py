"""Ensembles of small models: a network for each pair of predictors, weighted by its skill."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any, Unpack

import numpy as np

from ..arrays import Array
from ..checks import real_number, whole_number
from ..data.folds import is_off, replicates_of
from ..data.table import as_numbers, column_of, names_of
from ..engine.batch import Batch, Plan, Trained
from ..engine.network import Architecture, forward
from ..engine.trainer import Steps, Trainer
from ..stats.thresholds import THRESHOLDS, default_threshold, threshold_names
from ..words import quoted
from .crossval import CrossValidation, Fit, StoppedError, check_size, cross_validate
from .design import Design
from .esm_skill import OutOfFold, member_shares, performance_table, scoring_sets
from .model import Model
from .recipe import Recipe, new_model
from .study import Draw, Options, Study, new_study

_LEAST_OF_EACH_CLASS = 3
_MOST_INNER_FOLDS, _MOST_INNER_FITS = 5, 15


@Recipe
def esm_net(
    data: Any,
    response: Any,
    predictors: Any = None,
    partition: Any = None,
    *,
    thr: Any = None,
    sens: float = 0.9,
    size: int = 2,
    decay: float = 0.1,
    coords: Any = None,
    **options: Unpack[Options],
) -> Steps[Model]:
    """Fit an ensemble of small models to presences and absences.

    partition: the column of folds from `part_random`, or their prefix; by default as `cv`.
    thr: names of the thresholds to report, all by default. `predict` uses max_sens_spec, or
        the first of these if that is not among them.
    sens: the share of presences that the "sensitivity" threshold must find.
    size, decay: hidden units and weight decay of each pair's network.
    coords: two columns of coordinates, for a map. They are not predictors unless you name them.

    The pairs' weights need folds, so cv=None skips only the nested validation.
    """
    nested = not is_off(options.get("cv", "auto"))
    if partition is not None or not nested:
        options["cv"] = "auto" if partition is None else partition
    coordinates = names_of([] if coords is None else coords)
    if len(coordinates) not in (0, 2):
        raise ValueError(f"coords must name two columns, x and y, not {coords!r}.")
    study = new_study(data, response, predictors, options, usual_folds=5, reserved=(*coordinates,))
    _check_data(study)
    names = threshold_names(thr)
    width = 2 + 2 * any(predictor.gap_input for predictor in study.data.encoding.predictors)
    arch = Architecture(width, whole_number("size", size), act_out="sigmoid")
    pairs = _Pairs(
        study,
        Plan(arch, "cross_entropy", maxit=100, reltol=1e-5),
        real_number("decay", decay),
        real_number("sens", sens, 0, 1),
        default_threshold(names),
        nested,
    )
    networks = comb(len(study.data.encoding.names), 2) * (1 + nested * np.prod(pairs.inner_folds))
    check_size(study, arch, int(networks), "Use fewer predictors or folds.")
    check_size(study, pairs.whole, comb(pairs.predictors, 2), "Use fewer predictors or folds.")
    places = [as_numbers(column_of(study.data.table, name, "coords"), name) for name in coordinates]

    fits, validation = yield from cross_validate(study, pairs.fit, "sigmoid")
    if validation is None:
        raise StoppedError
    final = pairs.weigh_final(fits, validation, names)
    if places:
        final.details["coordinates"] = np.array(places)[:, study.data.rows.kept]
    return new_model("esm", study, final, validation if "performance" in final.details else None)


def _check_data(study: Study) -> None:
    response, encoding = study.data.response, study.data.encoding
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
    sizes = np.bincount(study.data.rows.y.astype(int))
    if sizes.min() < _LEAST_OF_EACH_CLASS:
        raise ValueError(
            f"ESM needs at least {_LEAST_OF_EACH_CLASS} presences and as many absences, but "
            f"'{response.name}' is {response.levels[sizes.argmin()]} in only {sizes.min()} rows."
        )


@dataclass(frozen=True)
class _Pairs:
    study: Study
    plan: Plan
    decay: float
    sens: float
    default_threshold: str
    nested: bool

    @property
    def predictors(self) -> int:
        return len(self.study.data.encoding.names)

    @property
    def whole(self) -> Architecture:
        """A pair's network as one over all inputs, with no weight on the others."""
        return replace(self.plan.arch, inputs=len(self.study.data.encoding.indicators))

    @property
    def inner_folds(self) -> tuple[int, int]:
        """Folds and replicates inside a fold: the user's own scheme, as far as is affordable."""
        replicates = replicates_of(self.study.folds, len(self.study.data.rows))[-1] + 1
        folds = min(max(len(self.study.folds) // replicates, 3), _MOST_INNER_FOLDS)
        return folds, min(replicates, _MOST_INNER_FITS // folds)

    def fit(self, trainer: Trainer, designs: list[Design]) -> Steps[list[Fit | None]]:
        batches = [self._batch(design) for design in designs]
        with trainer.share(0, 0.2 if self.nested else 1):
            trained = yield from trainer.train("Fitting the pairs", self.plan, batches)
        if not all(result.finished.all() for result in trained):
            return [None] * len(designs)
        fits = list(map(self._unweighted, designs, batches, trained))
        if self.nested:
            with trainer.share(0.2, 1):
                yield from self._weigh_within_folds(trainer, designs, batches, fits)
        return [*fits]

    def _batch(self, design: Design) -> Batch:
        """Pairs stand in the user's order; their starts and inputs follow the design's own."""
        encoding = self.study.data.encoding
        line_of = 1 + np.argsort(design.order)
        blank = len(design.table)  # the indicator of a predictor without gaps
        lines = np.array(
            [[*line_of[span], blank][: self.plan.arch.inputs // 2] for span in encoding.spans]
        )
        pairs = lines[np.array(list(combinations(range(self.predictors), 2)))]
        pairs = np.take_along_axis(pairs, np.argsort(pairs[:, :, :1], axis=1), axis=1)
        ranks = np.argsort(np.lexsort(pairs[:, :, 0].T))
        starts = self.plan.arch.random_weights(design.rng(Draw.STARTS), len(pairs), None)[ranks]
        return replace(
            design.batch(starts, self.decay),
            table=np.pad(design.table, ((0, 1), (0, 0))),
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

    def _unweighted(self, design: Design, batch: Batch, trained: Trained) -> Fit:
        weights = np.where(trained.usable[:, None], self._spread_out(batch, trained.weights), 0)
        ensemble = design.ensemble(self.whole, weights, np.full(len(batch), 1 / len(batch)))
        members = {"usable": trained.usable, "value": trained.value, "pairs": ensemble}
        return Fit(ensemble, members, np.nan)

    def _weigh_within_folds(
        self, trainer: Trainer, designs: list[Design], batches: list[Batch], fits: list[Fit]
    ) -> Steps[None]:
        """Give each fold weights and thresholds that its held-out rows had no part in."""
        inner = []
        for design, batch, fit in zip(designs, batches, fits, strict=True):
            if not design.number:
                continue
            rarer = int(np.bincount(design.y.astype(int), minlength=2).min())
            held = design.inner_folds(min(self.inner_folds[0], rarer), self.inner_folds[1])
            if len(held):
                inner.append((design, fit, held, _repeated(batch, design.weights * ~held)))
            else:
                self._predict_a_constant(fit)
        if not inner:
            return
        trained = yield from trainer.train("Validating", self.plan, [job[-1] for job in inner])
        for (design, fit, held, batch), result in zip(inner, trained, strict=True):
            if result.finished.all():
                self._weigh_fold(design, fit, held, batch, result)

    def _weigh_fold(
        self, design: Design, fit: Fit, held: Array, batch: Batch, trained: Trained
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
        present = design.y[tested] == self.study.data.response.positive
        usable = fit.members["usable"] & trained.usable.reshape(len(held), -1).all(axis=0)
        skill = OutOfFold(
            outputs if design.sign > 0 else 1 - outputs,
            present,
            design.weights[tested],
            scoring_sets(folds, replicates[folds], present),
        )
        shares = member_shares(np.where(usable, skill.member_aucs(), np.nan))
        if shares.any():
            self._weigh(fit, shares, skill.thresholds(shares, self.sens))
        else:
            self._predict_a_constant(fit)

    def _weigh(self, fit: Fit, shares: Array, thresholds: Array) -> None:
        named = dict(zip(THRESHOLDS, thresholds.tolist(), strict=True))
        fit.details["thresholds"] = named
        fit.ensemble = replace(fit.ensemble, shares=shares, threshold=named[self.default_threshold])

    def _predict_a_constant(self, fit: Fit) -> None:
        # One half, and not the fold's share of presences, which would tell of the rows held out.
        fit.ensemble = replace(fit.ensemble, weights=np.zeros_like(fit.ensemble.weights))
        self._weigh(fit, fit.ensemble.shares, np.ones(len(THRESHOLDS)))

    def weigh_final(self, fits: list[Fit], validation: CrossValidation, names: list[str]) -> Fit:
        """Weigh the pairs fitted to all rows by what the folds' pairs made of held-out rows."""
        data, (final, *folds) = self.study.data, fits
        outputs = [
            fit.members["pairs"].outputs(data.encoding, data.rows.values[:, fold.test], True)[:, 0]
            for fit, fold in zip(folds, validation.folds, strict=True)
        ]
        present = data.rows.y == data.response.positive
        tested, numbers = validation.tested, validation.fold_numbers
        replicates = np.array(validation.replicates)
        sets = scoring_sets(numbers, replicates[numbers], present[tested])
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
        tables = {"published_performance": skill.published_statistics(shares, self.sens)}
        if all("thresholds" in fit.details for fit in folds):
            own = np.array([[*fit.details["thresholds"].values()] for fit in folds])[numbers].T
            tables["performance"] = skill.statistics(validation.outputs["held_out"][0], own)
        for title, statistics in tables.items():
            final.details[title] = performance_table(statistics, thresholds, present, names)
        final.share_done = float("performance" in tables or not self.nested)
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
