"""Training a committee's members, after a search for what suits the table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any, Unpack

import numpy as np

from ...arrays import Array
from ...checks import one_of, whole_number
from ...engine.batch import Batch, Plan, Status, Trained
from ...engine.network import Architecture
from ...engine.trainer import Steps, Trainer
from ...families import FAMILIES, family_of
from ...fitting.crossval import Outcome, SampleFit, check_size, cross_validate
from ...fitting.problem import Draw, Options, Problem, new_problem
from ...fitting.scaled_rows import ScaledRows
from ...stats.moments import mean, standard_deviation
from ..inner_search import MOST_INNER_FOLDS
from ..sizes import distinct_rows, usual_size
from .search import DECAYS, Form, Kind, Search

_SEARCH_ITERATIONS, _REFINING_ITERATIONS, MEMBER_ITERATIONS = 60, 40, 200
# Beyond this, each member learns from a sample of its own, and together they see more.
_MOST_ROWS_PER_MEMBER = 50_000
_MANY_IDS = 12


@dataclass(frozen=True)
class CommitteeDetails:
    family: str


def committee(
    data: Any,
    response: Any,
    predictors: Any = None,
    *,
    members: int | None = None,
    size: int | None = None,
    family: str = "auto",
    **options: Unpack[Options],
) -> Steps[Outcome]:
    """Average many networks, whose settings it chooses within each fold.

    It chooses the decay, the size, whether to draw in skewed inputs, how much each input
    matters, and the family.

    Parameters
    ----------
    data : DataFrame or array
    response : str or array-like
        A column's name, or the values themselves.
    predictors : list of str, optional
        By default, every usable column without another role.
    members : int, optional
        How many networks; by default 20, and fewer on long tables.
    size : int, optional
        Hidden units of every network; by default they follow the rows and the search.
    family : {"auto", "gaussian", "positive", "count"}
        For a number. With "auto", a response that is never negative is never predicted so.
    """
    chooses = one_of("family", family, ["auto", *FAMILIES]) == "auto"
    problem = new_problem(
        data, response, predictors, options, family="gaussian" if chooses else family
    )
    if chooses:  # a problem that comes from an earlier fit has that one's choice
        problem = _of_family(problem, "gaussian")
    described, rows = problem.data.response, distinct_rows(problem)
    if members is None:
        members = 20 if rows <= 3000 else 12 if rows <= 12_000 else 6
    units = _usual_units(problem, rows) if size is None else whole_number("size", size, 1)
    inputs, act_out = len(problem.data.encoding.indicators), family_of(described).inverse_link
    arch = Architecture(inputs, units, described.outputs)
    members = whole_number("members", members, 1)
    at_once = max(members, MOST_INNER_FOLDS * len(DECAYS))
    check_size(problem, arch, at_once, "Use fewer members or folds.")
    recipe = _Committee(problem, members, units, size is None, chooses and not described.is_classes)
    fits, held_out = yield from cross_validate(problem, recipe.fit, act_out, warped=True)
    return Outcome(_of_family(problem, fits[0].details.family), fits[0], held_out)


def _usual_units(problem: Problem, rows: int) -> int:
    units = min(7 * usual_size(problem, rows) // 2, 48)
    # Each unit has a weight for every id, and those only shift a curve that few units can draw.
    return units // 2 if problem.data.encoding.of_ids.sum() > _MANY_IDS else units


def _of_family(problem: Problem, family: str) -> Problem:
    response = replace(problem.data.response, family=family)
    return replace(problem, data=replace(problem.data, response=response))


def _train(trainer: Trainer, stage: str, jobs: list[tuple[Plan, Batch]]) -> Steps[list[Trained]]:
    """Batches of any plans, in their order."""
    results: dict[int, Trained] = {}
    for plan in dict.fromkeys(plan for plan, _ in jobs):
        numbers = [n for n, job in enumerate(jobs) if job[0] == plan]
        with trainer.share(len(results) / len(jobs), (len(results) + len(numbers)) / len(jobs)):
            trained = yield from trainer.train(stage, plan, [jobs[n][1] for n in numbers])
        results |= dict(zip(numbers, trained, strict=True))
    return [results[number] for number in range(len(jobs))]


@dataclass(frozen=True)
class _Committee:
    problem: Problem
    members: int
    units: int
    chooses_size: bool
    chooses_family: bool

    def fit(self, trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[SampleFit | None]]:
        family = self.problem.data.response.family
        searches = [Search(Form(sample, family, self.units)) for sample in samples]
        jobs = [
            (s.form.plan(_SEARCH_ITERATIONS), s.folds.batch(s.sample, DECAYS)) for s in searches
        ]
        with trainer.share(0, 0.25):
            trained = yield from _train(trainer, "Choosing the decay", jobs)
        for search, (_, batch), result in zip(searches, jobs, trained, strict=True):
            search.note_decays(batch, result)
        with trainer.share(0.25, 0.35):
            yield from self._try_relevance(trainer, searches)
        with trainer.share(0.35, 0.45):
            forms = yield from self._try_other_forms(trainer, searches)
        seated = [search.seats(self.members) for search in searches]
        forms = [self._sized(form, kinds) for form, (kinds, _) in zip(forms, seated, strict=True)]
        parts = [
            self._parts(search, form, kinds)
            for search, form, (kinds, _) in zip(searches, forms, seated, strict=True)
        ]
        jobs = [
            (form.plan(MEMBER_ITERATIONS), batch)
            for form, own in zip(forms, parts, strict=True)
            for _, batch in own
        ]
        with trainer.share(0.45, 1):
            results = iter((yield from _train(trainer, "Training", jobs)))
        return [
            self._joined(search, form, own, list(islice(results, len(own))), *seats)
            for search, form, own, seats in zip(searches, forms, parts, seated, strict=True)
        ]

    def _try_relevance(self, trainer: Trainer, searches: list[Search]) -> Steps[None]:
        plan, batches = (
            searches[0].form.plan(_REFINING_ITERATIONS),
            [s.by_relevance() for s in searches],
        )
        jobs = [(plan, batch) for own in batches for batch in own]
        results = iter((yield from _train(trainer, "Weighing the inputs", jobs)))
        for search, own in zip(searches, batches, strict=True):
            search.note_relevance(list(islice(results, len(own))))

    def _other_forms(self, search: Search) -> Iterator[Form]:
        form, sample = search.form, search.sample
        # Behind a log link, an unbent tail would grow exponentially beyond the data.
        if sample.warp is not None and sample.act_out != "exp":
            yield replace(form, sample=sample.unwarped())
        if self.chooses_family and (family := _log_link_for(sample)):
            yield replace(form, sample=sample.with_output("exp"), family=family)

    def _try_other_forms(self, trainer: Trainer, searches: list[Search]) -> Steps[list[Form]]:
        trials = [(n, form) for n, s in enumerate(searches) for form in self._other_forms(s)]
        jobs = [
            (form.plan(_SEARCH_ITERATIONS), searches[n].at_best_decay(form)) for n, form in trials
        ]
        results = yield from _train(trainer, "Trying other forms", jobs)
        forms = [search.form for search in searches]
        for (n, form), (_, batch), result in zip(trials, jobs, results, strict=True):
            if searches[n].is_better(form, batch, result):
                forms[n] = form
        return forms

    def _sized(self, form: Form, kinds: list[Kind]) -> Form:
        """Where most members bear a heavy decay, half of their units would lie idle."""
        is_heavy = np.median([kind.decay for kind in kinds]) > 1
        return replace(form, units=form.units // 2) if self.chooses_size and is_heavy else form

    def _parts(
        self, search: Search, form: Form, kinds: list[Kind]
    ) -> list[tuple[ScaledRows, Batch]]:
        """The members, in batches that each share a table."""
        sample, rng, parts = form.sample, form.sample.rng(Draw.STARTS), []
        starts = form.arch.random_weights(rng, len(kinds), None)
        relevance = search.relevance()[np.argsort(search.sample.order)][sample.order]
        tables = {False: sample, True: sample.stressing(relevance)}
        is_long = len(sample) > _MOST_ROWS_PER_MEMBER
        for _, run in groupby(enumerate(kinds), lambda n: n[0] if is_long else n[1].by_relevance):
            numbers = [number for number, _ in run]
            table = tables[kinds[numbers[0]].by_relevance]
            decays = np.array([kinds[number].decay for number in numbers]) * sample.usual_weight
            batch = replace(table.batch(starts[numbers], 0), decay=decays)
            if is_long:
                batch = batch.of_rows(np.sort(rng.permutation(len(sample))[:_MOST_ROWS_PER_MEMBER]))
            parts.append((table, batch))
        return parts

    def _joined(
        self,
        search: Search,
        form: Form,
        parts: list[tuple[ScaledRows, Batch]],
        results: list[Trained],
        kinds: list[Kind],
        unseen: Array,
    ) -> SampleFit | None:
        """After a stop, a committee is made of the members that had begun to learn."""
        sample, trained = search.sample, Trained.join(results)
        if (trained.status == Status.DIVERGED).all():
            raise ValueError("Every member diverged. Use scale=True, or correct extreme values.")
        if not trained.usable.any() or (sample.number and not trained.finished.all()):
            return None
        family, shares = form.family, trained.usable / trained.usable.sum()
        stacks = [
            table.ensemble(form.arch, result.weights, shares)
            for (table, _), result in zip(parts, results, strict=True)
        ]
        weights = np.concatenate([stack.weights for stack in stacks])[trained.usable]
        floor = (
            0.0 if self.chooses_family and family == "gaussian" and sample.y.min() >= 0 else None
        )
        decays = np.array([kind.decay for kind in kinds]) * sample.usual_weight
        return SampleFit(
            replace(stacks[0], weights=weights, shares=shares[trained.usable], floor=floor),
            {
                "units": [form.units] * len(kinds),
                "decay": decays,
                "by_relevance": [kind.by_relevance for kind in kinds],
                "iterations": trained.iterations,
                "status": trained.labels,
                "weight": shares,
            },
            trained.value[trained.usable].mean(),
            details=CommitteeDetails(family),
            decay=float(np.median(decays)),
            unseen=(unseen[0] if sample.sign > 0 else 1 - unseen[0])
            if search.folds.covers_all_rows
            else None,
            share_done=float(trained.finished.all()),
        )


def _log_link_for(sample: ScaledRows) -> str | None:
    """Only where the response spreads widely beside its mean can a log link matter."""
    y, weights = sample.y, sample.weights
    if y.min() < 0 or standard_deviation(y, weights) < 0.5 * mean(y, weights):
        return None
    return "count" if (y == np.round(y)).all() and mean(y, weights) < 100 else "positive"
