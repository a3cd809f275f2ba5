"""Which sections a model, a result or a comparison is shown with."""

from dataclasses import replace
from typing import Any

from ..models.comparison import Comparison
from ..models.model import Model
from ..store.fits import Fits
from ..validation.assessment import Assessment, Shown
from ..validation.evaluation import Evaluation, evaluate
from ..validation.result import Result
from ..words import count, listed
from .blocks import Page, Section, Table
from .listings import stored_fits
from .sections import comparison as compared
from .sections.classes import class_sections, info_table
from .sections.errors import error_sections
from .sections.networks import network_section, svem_section
from .sections.profiler import profiler_section
from .sections.record import left_out_table, record_section, settings_table
from .sections.species import species_section
from .sections.structure import structure_section
from .sections.verdict import verdict_section

_KINDS = {
    "ann": "A neural network",
    "svem": "A self-validating ensemble of networks",
    "esm": "An ensemble of small models",
    "imported": "A network trained elsewhere",
}
_OF_THE_BEST = (
    *("verdicts", "findings", "observed_predicted", "residual_predicted", "confusion", "roc"),
    *("importance", "profile", "profiler"),
)
# Beyond this many responses, a page gives their scores but not each best model in detail.
_MOST_IN_DETAIL = 6


def check_subject(subject: Any) -> None:
    if not isinstance(subject, Model | Result | Comparison):
        raise ValueError(
            "Expected a model, a result of validann or assess, or a comparison, "
            f"not a {type(subject).__name__}."
        )


def _evaluation_of(subject: Model | Result) -> Evaluation:
    return evaluate(subject) if isinstance(subject, Model) else subject.evaluation


def _heading(evaluation: Evaluation) -> tuple[str, str]:
    model, pairs = evaluation.model, evaluation.pairs
    if model is None:
        if pairs is None:
            return "A network's weights", "Judged without data."
        return (
            f"Predictions of {pairs.response.name}",
            f"{count(len(pairs), 'row')} from another model.",
        )
    text = f"{_KINDS[model.method]} with {count(len(model.predictors), 'predictor')}"
    if model.rows is not None:
        text += f", fitted to {count(len(model.rows), 'row')} with seed {model.seed}"
    if evaluation.given is not None:
        text += f", and judged on {count(len(evaluation.given.pairs), 'other row')}"
    return f"Predicting {model.response.name}", f"{text}."


def full_page(subject: Any, include_rows: bool = True, sites: Any = None) -> Page:
    """`sites` are rows to map, for a model that has coordinates."""
    if isinstance(subject, Comparison):
        return _comparison_page(subject, include_rows, in_detail=True)
    evaluation = _evaluation_of(subject)
    model, structure = evaluation.model, evaluation.structure
    sections = [verdict_section(evaluation, include_rows)]
    if isinstance(subject, Assessment) and subject.shown.summary:
        sections[0].blocks.append(info_table(subject))
    if evaluation.pairs is not None and evaluation.is_classes:
        sections += class_sections(
            subject if isinstance(subject, Assessment) else Assessment(evaluation)
        )
    elif evaluation.pairs is not None:
        sections += error_sections(evaluation, include_rows)
    if structure is not None:
        structure = structure if include_rows else structure.without_row_values()
        shown = subject.shown if isinstance(subject, Assessment) else Shown()
        sections.append(structure_section(evaluation, structure, include_rows, shown))
        if structure.has_rows:
            sections.append(profiler_section(structure, include_rows))
        if model is not None and model.method == "esm":
            sections.insert(1, species_section(model, sites, include_rows))
        elif model is not None and model.method == "svem":
            sections.append(svem_section(model))
        else:
            sections.append(network_section(structure))
    sections.append(record_section(model))
    return Page(*_heading(evaluation), sections)


def _comparison_page(comparison: Comparison, include_rows: bool, in_detail: bool) -> Page:
    evaluations = {response: evaluate(best) for response, best in comparison.best.items()}
    sections = [compared.overview_section(comparison, evaluations)]
    for number, (response, best) in enumerate(comparison.best.items(), 1):
        blocks = compared.scores_of_response(comparison, response)
        if in_detail and len(comparison.best) <= _MOST_IN_DETAIL:
            name = comparison.names[comparison.models.index(best)]
            evaluation = evaluations[response]
            evidence = [f.chart for f in evaluation.findings if f.chart != "scores"]
            names = dict.fromkeys([*_OF_THE_BEST, *evidence, "code"])
            (details,) = full_page(Result(evaluation), include_rows).only(*names).sections
            blocks += [compared.as_best_of(block, name) for block in details.blocks]
        sections.append(Section(f"response-{number}", response, "", blocks, scope=f"{number}-"))
    if in_detail:
        sections.append(record_section(None))
    models = count(len(comparison.models), "model")
    responses = count(len(comparison.best), "response")
    seeds = listed(dict.fromkeys(model.seed for model in comparison.models), last="or")
    return Page("Comparison of models", f"{models} of {responses}, with seed {seeds}.", sections)


def summary_page(subject: Any, in_full: bool = False, brief: bool = False) -> Page:
    """The few tables that stand for a result on a cell's last line, or in a terminal."""
    if isinstance(subject, Comparison):
        return _comparison_page(subject, include_rows=True, in_detail=False)
    if isinstance(subject, Fits):
        return Page.of(str(subject.path), count(len(subject), "fit"), stored_fits(subject))
    if brief and isinstance(subject, Result):
        verdict = verdict_section(subject.evaluation, include_rows=True)
        return Page(*_heading(subject.evaluation), [verdict])
    if isinstance(subject, Assessment):
        return _assessment_summary(subject)
    if isinstance(subject, Result):
        return full_page(subject).only("verdicts", "scores", "findings", "metrics", "ri")
    evaluation = evaluate(subject)
    verdict = verdict_section(evaluation, include_rows=True)
    blocks = [*verdict.blocks, *left_out_table(subject)]
    if in_full:
        details = ("svem_summary", "ranking", "performance", "weights", "equations")
        blocks += [settings_table(subject), *full_page(subject).only(*details).sections[0].blocks]
    return Page.of(*_heading(evaluation), *blocks)


def _assessment_summary(assessment: Assessment) -> Page:
    shown = assessment.shown
    names = ["info", "findings"] * shown.summary
    names += ["counts", "overall", "by_class", "more_by_class"] * shown.confusion
    page = full_page(assessment).only(*names)
    blocks = page.sections[0].blocks
    for position, block in enumerate(blocks):
        if isinstance(block, Table) and block.name == "counts":
            blocks[position] = replace(block, title="Confusion matrix", folded=False)
    if shown.importance and assessment.importance is not None:
        table = assessment.importance.to_frame("Importance").rename_axis("Predictor")
        explanation = "The rise in error when a predictor is shuffled; the strongest is 100."
        blocks.append(Table("importance", "Variable importance", explanation, table))
    return page
