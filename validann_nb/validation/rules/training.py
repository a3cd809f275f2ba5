"""Whether training reached an answer, and whether other starts reach the same one."""

from collections.abc import Iterator

import numpy as np

from ...engine.batch import Status
from ...words import count, percent
from ..evaluation import Evaluation
from ..finding import STRUCTURAL, Finding
from ..structure import Structure, evenly, spread_of


def not_converged(evaluation: Evaluation) -> Iterator[Finding]:
    model = evaluation.model
    if model is None or model.method != "ann":
        return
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
    elif chosen["status"] == Status.ITERATION_LIMIT.label and still_falling:
        evidence = f"It reached its limit of {count(iterations, 'iteration')}"
        if window:
            share = percent(fall / abs(history[-1 - window]))
            evidence += f", and the loss fell {share} in the last {window}"
        evidence, advice = f"{evidence}.", "Raise maxit, or use more decay."
    else:
        return
    title = "Training had not finished"
    yield Finding("not_converged", "warning", STRUCTURAL, title, evidence, advice, "history")


def members_lost(evaluation: Evaluation) -> Iterator[Finding]:
    model = evaluation.model
    if model is None or model.members.empty:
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
    if model.stopped and model.method == "svem":
        yield Finding(
            "stopped",
            "info",
            STRUCTURAL,
            "The ensemble was stopped early",
            f"It is made of the {count(len(model.members), 'run')} that had finished.",
            "More runs make its predictions steadier.",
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
        if shares[position] >= 10 and correlations.max() > 0.97 and values.shape[1] >= 8:
            other = predictors[correlations.argmax()]
            return predictors[position].name, other.name, correlations.max()
    return None


def unstable_importance(evaluation: Evaluation) -> Iterator[Finding]:
    structure = evaluation.structure
    if structure is None or not structure.has_rows or len(structure.model.predictors) < 2:
        return
    if twins := _twins(structure):
        evidence = (
            f"'{twins[0]}' and '{twins[1]}' move together (correlation {twins[2]:.3f}), so the "
            "model can split their effect between them in any way."
        )
        advice = "Keep one of the two, or read their importance as a pair."
    elif structure.model.ensemble.is_single and (shares := structure.peer_permutation) is not None:
        low, high = spread_of(shares)
        widest = (high - low).argmax()
        if high[widest] - low[widest] < 25:
            return
        evidence = (
            f"From one restart to another, the share of '{structure.model.predictors[widest]}' "
            f"runs from {low[widest]:.0f}% to {high[widest]:.0f}%."
        )
        advice = "Do not rank the predictors by this fit. Try more decay, or an ensemble (svem)."
    else:
        return
    title = "Which predictors matter is not settled"
    yield Finding(
        "unstable_importance", "warning", STRUCTURAL, title, evidence, advice, "importance"
    )


RULES = (not_converged, members_lost, unstable_importance)
