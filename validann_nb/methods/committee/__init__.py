"""A committee: the mean of many networks, with settings that it chose for itself."""

from typing import Any

import numpy as np

from ...engine.batch import Plan
from ...fitting.equations import networks_of
from ...fitting.model import FittedModel
from ...validation.structure import Structure
from ...views.blocks import Section, Table
from ...words import count, listed
from ..method import FittingMethod
from .recipe import MEMBER_ITERATIONS, CommitteeDetails, committee
from .search import member_plan

_FAMILIES = {
    "positive": " It fits the response as an amount, through a log link.",
    "count": " It fits the response as a count, through a log link.",
}


class Committee(FittingMethod):
    name, function, steps = "committee", "committee", committee
    in_words = "A committee of networks"
    label, advice = "Committee", "Many networks averaged. The usual choice; it sets itself up."

    def in_brief(self, model: FittedModel) -> str:
        return count(len(model.members), "member")

    def facts(self, model: FittedModel) -> dict[str, Any]:
        if model.response.is_classes or model.settings["family"] != "auto":
            return {}
        return {"family": f"auto, which chose {model.response.family}"}

    def remedy_for_overfitting(self, model: FittedModel) -> str:
        return "fewer predictors"

    def rehearsal_plan(self, model: FittedModel) -> Plan:
        return member_plan(model.family, networks_of(model).arch, MEMBER_ITERATIONS)

    def section(self, structure: Structure) -> Section:
        model, networks = structure.model, networks_of(structure.model)
        about = (
            f"A committee: the mean of {count(len(networks.weights), 'network')} of rectified "
            "units."
        )
        about += _FAMILIES.get(model.response.family, "")
        if networks.warp is not None:
            bent = np.array(model.encoding.input_names)[networks.warp.width > 0]
            about += f" The long tails of {listed(bent)} are drawn in, much as by a logarithm."
        names = {"units": "Hidden units", "decay": "Decay", "by_relevance": "Inputs by relevance"}
        kinds = model.members.assign(
            by_relevance=np.where(model.members["by_relevance"], "yes", "no")
        )
        seats = kinds.groupby(list(names)).size().reset_index(name="Members").rename(columns=names)
        explanation = (
            "Each seat went to the kind of network that most lowered the committee's error on "
            "folds within its training rows. With inputs by relevance, decay bears hardest on "
            "those that earlier networks had little use for."
        )
        table = seats.set_axis(range(1, 1 + len(seats))).rename_axis("Kind")
        block = Table("members", "Who sits on it", explanation, table, mixed_units=True)
        return Section("network", "Committee", about, [block], summary=("members",))

    def details_to_record(self, details: CommitteeDetails) -> dict[str, Any]:
        return {"family": details.family}

    def details_from_record(self, record: dict[str, Any]) -> CommitteeDetails:
        return CommitteeDetails(record["family"])
