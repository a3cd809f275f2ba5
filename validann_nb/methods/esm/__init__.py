"""Ensembles of small models: a network for each pair of predictors, weighted by its skill."""

from typing import Any

from ...fitting.model import FittedModel
from ...validation.structure import Structure
from ...views.blocks import Section
from ..method import FittingMethod
from .recipe import EsmDetails, esm_net
from .section import species_section


class Esm(FittingMethod):
    name, function, steps = "esm", "esm_net", esm_net
    in_words, profile_title = "An ensemble of small models", "Response curves"
    label, advice = "ESM ensemble", "A network per pair of predictors, for a rare species."
    # Suitability is a mean of many weak models, and is not meant to be calibrated.
    ranks_only, members_are_matched, takes_categories = True, True, False
    folds_setting = "partition"

    def own_arguments(self, model: FittedModel) -> dict[str, Any]:
        return super().own_arguments(model) | {"partition": None}

    def section(self, structure: Structure) -> Section:
        return species_section(structure.model)

    def mirrored_details(self, details: EsmDetails) -> EsmDetails:
        return EsmDetails()

    def details_to_record(self, details: EsmDetails) -> dict[str, Any]:
        return {"published_performance": details.published_performance}

    def details_from_record(self, record: dict[str, Any]) -> EsmDetails:
        return EsmDetails(record["published_performance"])
