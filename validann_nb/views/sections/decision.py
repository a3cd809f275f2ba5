"""The section that gives the best settings, and the runs to make next."""

import numpy as np
import pandas as pd

from ...decisions.optimum import BestSettings
from ...validation.judgement import Judgement
from ...words import listed, number, percent
from ..blocks import Block, Section, Table


def decision_heading(best: BestSettings) -> tuple[str, str]:
    goals = listed(f"{name} {goal}" for name, goal in best.goals.items())
    return (
        f"Best settings for {listed(best.goals)}",
        f"Goals: {goals}. Searched with seed {best.seed}.",
    )


def _chance(share: float) -> str:
    """An interval from a few dozen errors cannot vouch for its far tails."""
    if np.isnan(share):
        return ""
    return "over 95%" if share > 0.95 else "under 5%" if share < 0.05 else percent(share)


def _as_set(value: object) -> str:
    return number(value, 6) if isinstance(value, float) else str(value)


def decision_section(best: BestSettings, judgements: dict[str, Judgement]) -> Section:
    answers = {name: judged.verdict["predictive"] for name, judged in judgements.items()}
    doubted = [name for name in best.goals if answers[name] in ("No", "Not known")]
    doubt = (
        f"Do not act on this yet: there is no sign that {listed(doubted, last='or')} can be "
        "predicted."
    )
    runs = best.next_runs(5).map(_as_set).rename_axis("Run")
    about_runs = (
        "The first confirms the best settings. The others are what single members favour, kept "
        "apart from each other. Add the results to the table, and fit again."
    )
    blocks: list[Block] = [
        _settings(best),
        _predictions(best, answers),
        Table("next_runs", "Runs to make next", about_runs, runs),
    ]
    return Section(
        "decision", "Decision", f"{best.message} {doubt if doubted else ''}".strip(), blocks
    )


def _settings(best: BestSettings) -> Table:
    def members(width: float, low: float, high: float, agreement: float) -> str:
        if not width:
            return "fixed"
        return (
            f"{percent(agreement)} agree" if np.isnan(low) else f"{number(low)} to {number(high)}"
        )

    columns = {"Best": best.settings.map(_as_set)}
    if all(m.networks is None or len(m.networks.peers.weights) > 1 for m in best.models.values()):
        spread = map(members, best.space.width[:, 0], *best.spread.to_numpy().T, strict=True)
        columns["The members' own best"] = pd.Series(spread, best.space.names)
    text = (
        "The search kept to settings like those of the data, and in a small experiment it "
        "prefers those near a real run. A range holds the middle 80% of the "
        "members' own optima; where it is wide, that setting matters little or is not yet known."
    )
    return Table("settings", "Best settings", text, pd.DataFrame(columns).rename_axis("Predictor"))


def _predictions(best: BestSettings, answers: dict[str, str]) -> Table:
    lines = best.predictions
    ends = zip(lines["lower"], lines["upper"], strict=True)
    table = pd.DataFrame(
        {
            "Goal": lines["goal"],
            "Predicted": lines["prediction"].map(number),
            "90% interval": ["" if np.isnan(a) else f"{number(a)} to {number(b)}" for a, b in ends],
            "Chance within limits": lines["chance"].map(_chance),
            "Predicts new rows?": pd.Series(answers),
        }
    )
    text = "The intervals are for one new run." if lines["lower"].notna().any() else ""
    if lines["chance"].count() > 1:
        text += (
            " If the responses err independently, the chance of meeting every limit is "
            f"{_chance(best.chance)}."
        )
    for name, model in best.models.items():
        text += f" For {name} it is {model.response.output_names[-1]}." if model.levels else ""
    table = table.loc[lines.index, (table != "").any()].rename_axis("Response")
    return Table("best_predictions", "What to expect there", text.strip(), table)
