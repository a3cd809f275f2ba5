"""Whether training reached an answer, and whether other starts reach the same one."""

from collections.abc import Iterator

import numpy as np

from ...engine.batch import Status
from ...fitting.model import FittedModel
from ...statements import STRUCTURAL, Finding
from ..diagnostics import Diagnostics
from ..structure import Structure, evenly


def of_the_method(model: FittedModel) -> Iterator[Finding]:
    return iter(model.recipe.findings(model))


def members_lost(model: FittedModel) -> Iterator[Finding]:
    if model.members.empty:
        return
    diverged = int((model.members["status"] == Status.DIVERGED.label).sum())
    if diverged:
        yield Finding(
            "diverged",
            "warning" if 2 * diverged > len(model.members) else "info",
            STRUCTURAL,
            "Some networks diverged",
            f"{diverged} of {len(model.members)} overflowed and were dropped; the rest are "
            "unharmed.",
            "If it is many, use scale=True, a smaller rang or bounded units.",
            "members",
        )


def _twins(structure: Structure) -> tuple[str, str, float] | None:
    """An important predictor, and another that moves with it almost exactly."""
    predictors, shares = structure.model.encoding.predictors, np.abs(structure.leading[1])
    values = structure.rows[0][:, evenly(len(structure.complete), 5000)]
    numeric = np.array([not p.levels and not p.gap_input for p in predictors])
    scores = values - values.mean(axis=1, keepdims=True)
    scores = (
        np.nan_to_num(scores / np.linalg.norm(scores, axis=1, keepdims=True)) * numeric[:, None]
    )
    for position in structure.ranking[:10]:
        correlations = np.abs(scores @ scores[position])
        correlations[position] = 0
        if (mixture := structure.model.mixture) and position in mixture.parts:
            correlations[mixture.parts] = 0  # they move together by design
        if shares[position] >= 10 and correlations.max() > 0.97 and values.shape[1] >= 8:
            other = predictors[correlations.argmax()]
            return predictors[position].name, other.name, correlations.max()
    return None


def unstable_importance(diagnostics: Diagnostics) -> Iterator[Finding]:
    structure = diagnostics.structure
    if structure is None or not structure.has_rows or len(structure.model.predictors) < 2:
        return
    if twins := _twins(structure):
        evidence = (
            f"'{twins[0]}' and '{twins[1]}' move together (correlation {twins[2]:.3f}), so the "
            "model can split their effect between them in any way."
        )
        advice = "Keep one of the two, or read their importance as a pair."
        fix = {"without": twins[1]}
    elif others := structure.other_fits:
        what, spreads = others
        if not spreads.max() > 20 * diagnostics.bar**2:
            return
        evidence = (
            f"Between {what}, the share of '{structure.model.predictors[spreads.argmax()]}' varies "
            f"by {spreads.max():.0f} percentage points (standard deviation)."
        )
        advice = "Do not rank the predictors by this fit. Try fewer predictors, or more rows."
        fix = {}
    else:
        return
    title = "Which predictors matter is not settled"
    yield Finding(
        "unstable_importance", "warning", STRUCTURAL, title, evidence, advice, "importance", fix=fix
    )


ABOUT_THE_FIT = (of_the_method, members_lost)
RULES = (unstable_importance,)
