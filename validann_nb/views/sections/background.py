"""The section on presences that stand against background sites, where nobody looked."""

from functools import partial

import pandas as pd

from ...stats.thresholds import boyce
from ...validation.assessment import ClassJudgement
from ...words import count
from ..blocks import Block, Figure, Section, Table
from ..charts import classes as charts
from .errors import rows_in_words
from .thresholds import threshold_tables

_FEW = " With so few presences it is erratic: a few high-scoring background sites can sink it."


def background_section(assessment: ClassJudgement) -> Section:
    pairs, model = assessment.pairs, assessment.model
    scores, present = pairs.ranking[pairs.response.positive], pairs.obs == pairs.response.positive
    about = (
        f"{rows_in_words(assessment.diagnostics)} They are {count(present.sum(), 'presence')} and "
        f"{count((~present).sum(), 'background site')}. The species may live at some of those, so "
        "scores are relative suitability, and there is no accuracy or specificity to give."
    )
    blocks: list[Block] = []
    if present.any() and not present.all():
        sides = [(scores[side], pairs.weights[side]) for side in (present, ~present)]
        values = {"Presence-background AUC": pairs.aucs[0], "Boyce index": boyce(*sides)[0]}
        blocks += [
            Figure(
                "presences_by_suitability",
                "Presences by suitability",
                "The background is cut into equal parts by suitability. Hope for bars that rise; "
                "the dashed line is what a map that knows nothing would hold.",
                partial(charts.presences_by_suitability, pairs),
            ),
            Figure(
                "roc",
                "ROC curve against the background",
                "For every threshold, how many presences the range holds against how much of the "
                "background it covers. The dashed line is guessing.",
                partial(charts.roc, pairs, {}),
            ),
            Table(
                "against_background",
                "How well it ranks sites",
                "This AUC is how often a presence ranks above a background site. Even a perfect "
                "model stays below 1, and further for a widespread species. The Boyce index, from "
                "-1 to 1, says whether presences get denser as suitability rises."
                + (_FEW if present.sum() < 50 else ""),
                pd.DataFrame({"Value": values}),
                decimals=2,
                wide=False,
            ),
        ]
    blocks += threshold_tables(model) if model else []
    return Section("predictions", "Presences", about, blocks)
