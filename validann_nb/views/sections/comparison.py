"""The sections of a comparison."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ...fitting.model import FittedModel
from ...validation.comparison import BEST, TIED, WORSE, ComparedModels
from ...validation.judgement import Judgement
from ...validation.verdict import verdicts
from ...words import count, listed, number
from ..blocks import Block, Figure, Section, Table
from ..charts.comparison import differences, errors_by_setting
from .verdict import IN_THE_SAME_UNITS


def _names(lines: pd.DataFrame, verdict: str, response: str) -> list[str]:
    return [name.removeprefix(f"{response}, ") for name in lines.index[lines["verdict"] == verdict]]


def overview_section(comparison: ComparedModels, judgements: dict[str, Judgement]) -> Section:
    """`judgements` are of each response's best model."""
    lines = {}
    for response, table in comparison.table.groupby("response", sort=False):
        best = comparison.best[response]
        skill, judged = best.family.skill_name, judgements[response]
        lines[response] = {
            "Lowest error": _names(table, BEST, response)[0],
            "Its skill": f"{skill} {best.scores.loc['held_out', skill]:z.2f}",
            "Predicts new rows?": verdicts(judged.diagnostics, judged.findings)[0].answer,
            "Cannot be told apart from it": listed(_names(table, TIED, response), 12) or "none",
            "Clearly worse": listed(_names(table, WORSE, response), 12) or "none",
        }
    table = pd.DataFrame(lines).T.rename_axis("Response")
    text = (
        "A skill of 1 is perfect: CE is the share of variance explained, and AUC how often a row "
        "of a class is ranked above another."
    )
    blocks: list[Block] = [
        Table(
            "overview",
            "Which model?",
            f"Of models that cannot be told apart, prefer the simplest. {text} The winner's score "
            "is a little flattering, as it was picked by that score.",
            table,
        )
        if comparison.has_rivals
        else Table("overview", "Each response", text, table[["Its skill", "Predicts new rows?"]])
    ]
    if comparison.failures:
        failures = pd.DataFrame({"Why": comparison.failures}).rename_axis("Model")
        blocks.append(
            Table("failures", "Not fitted", "These are missing from the comparison.", failures)
        )
    stopped = f"The run was stopped, which left {count(comparison.unfinished, 'model')} unfitted."
    return Section("verdict", "Verdict", stopped if comparison.unfinished else "", blocks)


def scores_of_response(comparison: ComparedModels, response: str) -> list[Block]:
    best = comparison.best[response]
    lines = comparison.table[comparison.table["response"] == response]
    lines = lines.rename(lambda name: name.removeprefix(f"{response}, ")).rename_axis("Model")
    table = lines[[*best.scores.columns, "verdict"]].rename(columns={"verdict": "Verdict"})
    names = {"linear": best.family.regression_in_words, "persistence": "last value repeated"}
    baselines = best.scores.filter([*names, "constant"], axis=0).assign(Verdict="baseline")
    baselines = baselines.rename(names | {"constant": "constant guess"})
    table, groups = pd.concat([table, baselines]), ""
    if best.response.has_background:
        table = table.drop(columns=["Accuracy", "Kappa"])
    if len(lines) == 1:  # it is the best of nothing
        table["Verdict"] = table["Verdict"].replace(BEST, "")
    for name in best.recipe.in_a_comparison(best):
        cells = ["" if np.isnan(value) else number(value, 4) for value in lines[name]]
        table.insert(table.shape[1] - 1, f"{name} (flattering)", cells + [""] * len(baselines))
    if "new_groups" in lines and lines["new_groups"].notna().any():
        errors = [number(error) for error in lines["new_groups"]] + [""] * len(baselines)
        table.insert(table.shape[1] - 1, f"{best.family.error_name}, new groups", errors)
        groups = f" For new groups, the {best.hidden_groups or 'groups'} were held out whole."
    scores = Table(
        "scores",
        f"Held-out scores for {response}",
        f"All on the same folds.{groups} {best.family.explained_scores}",
        table.rename_axis("Model"),
        lead=lines.index[lines["verdict"] == BEST][0],
        rounded_like=IN_THE_SAME_UNITS,
    )
    chart = Figure(
        "differences",
        "Are the differences real?",
        "Each line is a 95% interval. If it crosses 0, these rows cannot tell that model from "
        "the best.",
        partial(differences, lines, best.family.error_in_words),
    )
    models = [comparison.models[n] for n in comparison.by_response()[response]]
    return [scores, *([chart, *_by_setting(models)] if len(lines) > 1 else [])]


def _by_setting(models: list[FittedModel]) -> Iterator[Figure]:
    """For models that differ in nothing but size and decay, as a sweep's do."""
    own = [model for model in models if model.method == models[0].method]
    settings = pd.DataFrame([model.settings for model in own]).map(str)
    varied = [name for name in settings if settings[name].nunique() > 1]
    if not set(varied) <= {"size", "decay"}:
        return
    family = own[0].family
    errors = pd.DataFrame([model.scores[family.error_name] for model in own], range(len(own)))
    for name in varied:
        others = [f"{other} " + settings[other] for other in varied if other != name]
        lines = errors.rename(columns={"held_out": "held out"}).assign(
            value=pd.to_numeric(settings[name], errors="coerce"), other=others[0] if others else ""
        )
        yield Figure(
            f"by_{name}",
            f"Error by {name}",
            "Training error falls as a network gets more freedom. Where held-out error stops "
            "following it, the extra freedom goes into noise."
            + (" Each pair of lines is for one value of the other setting." if others else ""),
            partial(errors_by_setting, lines[lines["value"].notna()], name, family.error_in_words),
        )


def as_best_of(block: Block, title: str, best: FittedModel) -> Block:
    if block.kind == "verdicts":
        return replace(block, title=title)
    if block.name == "importance" and best.networks is None:
        left_out = " This model has no weights to show, so there is no prediction profiler."
        return replace(block, explanation=block.explanation + left_out)
    return block
