"""The opening of every view: the verdict, the scores and the findings."""

from dataclasses import replace

import pandas as pd

from ...families import family_of
from ...families.scores import score_table
from ...validation.diagnostics import Diagnostics
from ...validation.findings import verdicts
from ...validation.judgement import Judgement
from ...validation.rules.errors import bias_in_words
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
    if given:
        parts.append(score_table({f"{given.source.capitalize()} rows": given}))
    if model is not None and model.fitted_rows:
        if given:
            sentences.append(f"The first line is measured on the {count(len(given), 'row')} given.")
        names = {
            "held_out": "Held-out rows",
            "linear": f"{family.regression_in_words.capitalize()}, held out",
            "constant": "Constant guess, held out",
            "training": "Training rows (flattering)",
        }
        scores = model.scores
        parts.append(scores.loc[[key for key in names if key in scores.index]].rename(names))
        if model.folds_in_words:
            sentences.append(
                f"Held-out rows ({model.folds_in_words}) were predicted by models rebuilt from "
                "scratch without them, so that line tells what to expect on similar new rows."
            )
    if response.is_binary:
        sentences.append(f"The positive class is {response.levels[response.positive]}.")
    elif given and not response.is_classes:
        sentences.append(bias_in_words(given))
    table = pd.concat(parts)
    if given and response.is_classes and given.prob is None:
        table = table.drop(columns=["AUC", "LogLoss"])
    explanation = " ".join([*sentences, family.scores_in_words])
    return Table(
        "scores", "Scores", explanation, table, lead=table.index[0], rounded_like=IN_THE_SAME_UNITS
    )
