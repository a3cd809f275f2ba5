"""The section that sets models beside their rivals, on the same new rows."""

from dataclasses import replace
from functools import partial

import pandas as pd

from ...families import family_of
from ...validation.breakdowns import by_range, by_season
from ...validation.comparison import BEST, TIED, WORSE
from ...validation.contest import PERSISTENCE, Contest
from ...words import count, listed, number
from ..blocks import Block, Figure, Section, Table
from ..charts.comparison import differences
from ..charts.series import SeriesCharts
from .series import KGE_IN_WORDS, series_figures
from .verdict import IN_THE_SAME_UNITS


def contest_heading(contest: Contest) -> tuple[str, str]:
    pairs, dropped = contest.given.pairs, contest.given.dropped
    text = f"{listed(contest.lines)}, on the same {count(len(pairs), 'new row')}"
    if pairs.dated:
        ends = pd.Series(pairs.time).agg(["min", "max"]).dt.strftime("%Y-%m-%d")
        text += f", from {ends['min']} to {ends['max']}"
    if dropped:
        text += f". That leaves out {dropped:,} for want of an observation or a prediction"
    return f"Predicting {pairs.response.name}: a comparison", f"Compared: {text}."


def _outcome(contest: Contest) -> str:
    table, family = contest.table, family_of(contest.given.pairs.response)
    best, tied, worse = (table.index[table["verdict"] == one] for one in (BEST, TIED, WORSE))
    error = number(table.loc[best[0], family.error_name])
    sentences = [f"The lowest {family.error_in_words}, {error}, is that of {best[0]}."]
    sentences += [f"These rows cannot tell it from {listed(tied, last='or')}."] * any(tied)
    sentences += [f"It is clearly ahead of {listed(worse)}."] * any(worse)
    for name, judged in contest.judged.items():
        assert judged.model is not None
        for rival, column in contest.rival_columns.items():
            if column in judged.model.predictors:
                sentences.append(f"Note that {name} takes {rival} as a predictor.")
    if contest.past and contest.rival_columns:
        sentences.append(
            f"Knowing '{contest.past}' is a large advantage over any rival that is not told of "
            "earlier observations."
        )
    return " ".join(sentences)


def contest_section(contest: Contest, include_rows: bool) -> Section:
    pairs, lines = contest.given.pairs, contest.table
    family = family_of(pairs.response)
    table = lines.loc[:, :"difference"].iloc[:, :-1]
    if pairs.response.has_background:
        table = table.drop(columns=["Accuracy", "Kappa"])
    ends = zip(lines["lower"], lines["upper"], lines["verdict"], strict=True)
    table[f"{family.error_name} above the best, 95% interval"] = [
        "" if verdict == BEST else f"{number(lower)} to {number(upper)}"
        for lower, upper, verdict in ends
    ]
    text = [family.explained_scores, *([] if pairs.response.is_classes else [KGE_IN_WORDS])]
    if PERSISTENCE in contest.lines and PERSISTENCE not in contest.rival_columns:
        last = f"'{contest.past}'" if contest.past else "the observation of one step before"
        text.insert(0, f"Persistence repeats {last}.")
    units = len(pd.unique(contest.given.clusters))
    together = (
        f" Errors that lie close together are alike, so the {count(len(pairs), 'row')} count as "
        f"{units:,} stretches or groups."
    )
    blocks: list[Block] = [
        Table(
            "scores",
            "Scores on the new rows",
            " ".join(text),
            table.assign(Verdict=lines["verdict"]).rename_axis("Model"),
            lead=lines.index[lines["verdict"] == BEST][0],
            rounded_like=IN_THE_SAME_UNITS,
        ),
        Figure(
            "differences",
            "Are the differences real?",
            "Each line is a 95% interval. If it crosses 0, these rows cannot tell that model from "
            f"the best.{together if units < len(pairs) else ''}",
            partial(differences, lines, family.error_in_words),
        ),
    ]
    if include_rows and not pairs.response.is_classes:
        blocks += [*_over_time(contest), *_by_part(contest)]
    return Section("comparison", "Comparison", _outcome(contest), blocks)


def _over_time(contest: Contest) -> list[Block]:
    if contest.given.pairs.time is None:
        return []
    # Persistence would only cover the observations with a copy of them.
    lines = {k: line.in_sequence().pred for k, line in contest.lines.items() if k != PERSISTENCE}
    *series, duration = series_figures(SeriesCharts(contest.given.pairs.in_sequence(), lines))
    return [duration, *series]


def _by_part(contest: Contest) -> list[Block]:
    blocks: list[Block] = []
    for name, part, score, title in (
        ("by_season", by_season, "CE", "CE by season"),
        ("by_range", by_range, "RMSE", "RMSE by range of the response"),
    ):
        parts = {
            key: table for key, line in contest.lines.items() if (table := part(line)) is not None
        }
        if parts:
            table = pd.DataFrame({key: one[score] for key, one in parts.items()})
            table = table.rename_axis(table.index.name.capitalize())
            text = "Higher is better." if score == "CE" else "Lower is better."
            block = Table(name, title, text, table, wide=False)
            blocks.append(replace(block, rounded_like=dict.fromkeys(parts, next(iter(parts)))))
    return blocks
