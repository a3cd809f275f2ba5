"""One network: the best of several restarts."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ...engine.batch import Plan, Status
from ...fitting.equations import networks_of
from ...fitting.model import FittedModel
from ...statements import STRUCTURAL, Finding
from ...validation.structure import Structure, evenly
from ...views.blocks import Block, Figure, Section, Table
from ...views.charts import network as charts
from ...words import count, listed, number, percent
from ..method import FittingMethod
from .recipe import AnnDetails, ann


class Ann(FittingMethod):
    name, function, steps = "ann", "ann", ann
    in_words = "A neural network"
    label, advice = "One network", "The one to learn from: it has weights and equations."

    def facts(self, model: FittedModel) -> dict[str, Any]:
        facts = {"act_out": networks_of(model).arch.act_out}
        if model.settings["decay"] == "auto" and model.decay is not None:
            facts["decay"] = f"auto, which chose {number(model.decay)}"
        if (par_of := model.details.par_of) is not None:
            facts["par_of"] = f"fitted as {listed(number(value, 4) for value in par_of)}"
        return facts

    def remedy_for_overfitting(self, model: FittedModel) -> str:
        usual = super().remedy_for_overfitting(model)
        return usual if model.settings["decay"] == "auto" else f"decay='auto', {usual}"

    def may_lack_restraint(self, model: FittedModel) -> bool:
        return bool(model.settings["decay"] != "auto")

    def rehearsal_plan(self, model: FittedModel) -> Plan | None:
        settings = model.settings
        if settings["objfn"] is not None or not settings["maxit"]:
            return None
        arch, maxit = networks_of(model).arch, min(settings["maxit"], 2000)
        return model.family.plan(arch, maxit, reltol=settings["reltol"])

    def findings(self, model: FittedModel) -> Iterable[Finding]:
        return _not_converged(model)

    def section(self, structure: Structure) -> Section:
        section = super().section(structure)
        section.blocks.extend(_training(structure.model))
        return section

    def details_to_record(self, details: AnnDetails) -> dict[str, Any]:
        return {"par_of": details.par_of}

    def details_from_record(self, record: dict[str, Any]) -> AnnDetails:
        return AnnDetails(record["par_of"])


def _not_converged(model: FittedModel) -> Iterator[Finding]:
    chosen = model.members.loc[model.members["weight"].idxmax()]
    history, iterations = model.history, int(chosen["iterations"])
    window = min(iterations, max(3, iterations // 10))
    fall = history[-1 - window] - history[-1]
    # A loss that is tiny beside the response's variation can keep falling to no purpose.
    assert model.rows is not None
    matters = fall > 0.002 * (model.rows.weights.sum() if model.settings["scale"] else history[0])
    still_falling = iterations < 20 or (fall > 0.02 * abs(history[-1]) and matters)
    if chosen["status"] == Status.RUNNING.label:
        evidence, advice = "It was stopped while still learning.", "Let it run to the end."
        fix = {}
    elif chosen["status"] == Status.ITERATION_LIMIT.label and still_falling:
        evidence = f"It reached its limit of {count(iterations, 'iteration')}"
        if window:
            share = percent(fall / abs(history[-1 - window]))
            evidence += f", and the loss fell {share} in the last {window}"
        evidence, advice = f"{evidence}.", "Raise maxit, or use more decay."
        fix = {"maxit": max(1000, 5 * iterations)}
    else:
        return
    title = "Training had not finished"
    yield Finding(
        "not_converged", "warning", STRUCTURAL, title, evidence, advice, "history", fix=fix
    )


def _training(model: FittedModel) -> list[Block]:
    shown = evenly(len(model.history), 300)
    restarts = model.members.rename(columns=str.capitalize).rename_axis("Restart")
    chosen = restarts.pop("Weight").idxmax()
    restarts = restarts.sort_values("Value").head(20).sort_index()
    warm = (
        " It may begin low, having started from the search for the decay."
        if model.settings["decay"] == "auto"
        else ""
    )
    return [
        Figure(
            "history",
            "Training",
            "The loss plus the decay penalty, for the restart that was kept. It should level "
            f"off.{warm}",
            partial(charts.loss_curve, shown, model.history[shown], "Penalised loss"),
        ),
        Table(
            "members",
            "Restarts",
            "Each begins from other weights, and the lowest value (loss plus penalty) is kept."
            + (
                f" These are the best 20 of {len(model.members)}."
                if len(model.members) > 20
                else ""
            ),
            restarts,
            lead=chosen,
            wide=False,
        ),
    ]
