"""The opening of every view: the verdict, the scores and the findings."""

from dataclasses import replace

import pandas as pd

from ...stats.scores import regression_in_words, score_table
from ...validation.evaluation import Evaluation
from ...validation.findings import verdicts
from ...validation.rules.errors import bias_in_words
from ...words import count
from ..blocks import Block, Findings, Section, Table, Verdicts

_ERROR_TERMS = (
    "RMSE (root mean squared error) and MAE (mean absolute error) are in the response's units, "
    "and lower is better. ME is the mean of observed minus predicted. CE (coefficient of "
    "efficiency) is the share of variance explained: 1 is perfect, and 0 is no better than the "
    "mean."
)
_CLASS_TERMS = (
    "Accuracy is the share of rows classed rightly. Kappa is agreement beyond chance, from 0 "
    "(none) to 1. AUC (area under the ROC curve) is the chance that a row of a class ranks above "
    "one outside it; 0.5 is guessing. LogLoss punishes sure mistakes, and lower is better."
)


IN_THE_SAME_UNITS = {"MAE": "RMSE", "ME": "RMSE"}


def score_terms(classes: bool) -> str:
    return _CLASS_TERMS if classes else _ERROR_TERMS


def verdict_section(evaluation: Evaluation, include_rows: bool) -> Section:
    findings = [f if include_rows else replace(f, row_evidence="") for f in evaluation.findings]
    blocks: list[Block] = [Verdicts("verdicts", "", "", verdicts(evaluation))]
    if evaluation.pairs is not None:
        blocks.append(_scores(evaluation))
    nothing = "" if findings else "None of the checks found anything to report."
    blocks.append(Findings("findings", "Findings", nothing, findings))
    return Section("verdict", "Verdict", "", blocks)


def _scores(evaluation: Evaluation) -> Table:
    model, given, pairs = evaluation.model, evaluation.given, evaluation.pairs
    assert pairs is not None
    parts, sentences = [], []
    if given is not None:
        parts.append(score_table({f"{pairs.source.capitalize()} rows": pairs}))
    if model is not None and model.rows is not None:
        if given is not None:
            sentences.append(f"The first line is measured on the {count(len(pairs), 'row')} given.")
        names = {
            "held_out": "Held-out rows",
            "linear": f"{regression_in_words(pairs.response).capitalize()}, held out",
            "constant": "Constant guess, held out",
            "training": "Training rows (flattering)",
        }
        scores = model.scores
        parts.append(scores.loc[[key for key in names if key in scores.index]].rename(names))
        if model.validation is not None:
            sentences.append(
                f"Held-out rows ({model.validation.scheme}) were predicted by models rebuilt from "
                "scratch without them, so that line tells what to expect on similar new rows."
            )
    if pairs.response.is_binary:
        sentences.append(f"The positive class is {pairs.response.levels[pairs.response.positive]}.")
    elif given is not None and not pairs.response.is_classes:
        sentences.append(bias_in_words(pairs))
    table = pd.concat(parts)
    if evaluation.is_classes and pairs.prob is None:
        table = table.drop(columns=["AUC", "LogLoss"])
    explanation = " ".join([*sentences, score_terms(pairs.response.is_classes)])
    return Table(
        "scores", "Scores", explanation, table, lead=table.index[0], rounded_like=IN_THE_SAME_UNITS
    )
