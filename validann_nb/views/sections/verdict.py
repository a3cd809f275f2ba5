"""The opening of every view: the verdict, the scores and the findings."""

from dataclasses import replace

import pandas as pd

from ...families import family_of
from ...fitting.model import FittedModel
from ...validation.diagnostics import Diagnostics
from ...validation.judgement import Judgement
from ...validation.rules.errors import bias_in_words
from ...validation.verdict import verdicts
from ...words import count
from ..blocks import Block, Findings, Section, Table, Verdicts

IN_THE_SAME_UNITS = {"MAE": "RMSE", "ME": "RMSE"}


def verdict_section(judgement: Judgement, include_rows: bool = True) -> Section:
    diagnostics = judgement.diagnostics
    findings = [f if include_rows else replace(f, row_evidence="") for f in judgement.findings]
    blocks: list[Block] = [Verdicts("verdicts", "", "", verdicts(diagnostics, findings))]
    if diagnostics.pairs is not None or diagnostics.digest:
        blocks.append(_scores(diagnostics))
    nothing = "" if findings else "None of the checks found anything to report."
    blocks.append(Findings("findings", "Findings", nothing, findings))
    return Section("verdict", "Verdict", "", blocks)


def _scores(diagnostics: Diagnostics) -> Table:
    model, given = diagnostics.model, diagnostics.given and diagnostics.given.pairs
    owner = given or model
    assert owner is not None
    response, family = owner.response, family_of(owner.response)
    parts, sentences = [], []
    if given and diagnostics.scores is not None:
        names = {"given": f"{given.source.capitalize()} rows", "persistence": "Last value repeated"}
        parts.append(diagnostics.scores.rename(names))
    if model is not None and model.fitted_rows:
        if given:
            sentences.append(f"The first line is measured on the {count(len(given), 'row')} given.")
        parts.append(_own_scores(model))
        sentences += _how_held_out(model)
    if response.is_binary:
        sentences.append(f"The positive class is {response.levels[response.positive]}.")
    elif given and not response.is_classes:
        sentences.append(bias_in_words(given))
    table = _with_interval(pd.concat(parts), family.skill_name)
    if given and response.is_classes and given.prob is None:
        table = table.iloc[:, :2]
    elif response.has_background:
        table = table.filter(like="AUC").rename(columns={"AUC": "Presence-background AUC"})
    explanation = " ".join([*sentences, family.explained_scores])
    return Table(
        "scores", "Scores", explanation, table, lead=table.index[0], rounded_like=IN_THE_SAME_UNITS
    )


def _line_names(model: FittedModel) -> dict[str, str]:
    return {
        "held_out": "Held-out rows",
        "new_groups": "Held-out groups",
        "linear": f"{model.family.regression_in_words.capitalize()}, held out",
        "persistence": "Last value repeated, held out",
        "constant": "Constant guess, held out",
        "training": "Training rows (flattering)",
    }


def _own_scores(model: FittedModel) -> pd.DataFrame:
    names, scores = _line_names(model), model.scores.join(model.score_intervals)
    return scores.loc[[key for key in names if key in scores.index]].rename(names)


def _how_held_out(model: FittedModel) -> list[str]:
    if not model.folds_in_words:
        return []
    text = (
        f"Held-out rows ({model.folds_in_words}) were predicted by models rebuilt from scratch "
        "without them, so that line tells what to expect on"
    )
    if not model.hidden_groups:
        return [f"{text} similar new rows."]
    return [
        f"{text} new rows of known groups.",
        f"For the next, the {model.hidden_groups} were held out whole.",
    ]


def _with_interval(table: pd.DataFrame, skill: str) -> pd.DataFrame:
    """The ends of the skill's interval, as one column of text."""
    scores = table.loc[:, ~table.columns.str.endswith(("_lower", "_upper"))]
    if f"{skill}_lower" not in table:
        return scores
    ends = zip(table[f"{skill}_lower"], table[f"{skill}_upper"], strict=True)
    cells = [f"{lower:z.2f} to {upper:z.2f}" if lower <= upper else "" for lower, upper in ends]
    return scores.assign(**{f"{skill}, 95% interval": cells})
