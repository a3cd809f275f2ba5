"""Which sections a model, a result or a comparison is shown with."""

from dataclasses import dataclass, replace
from typing import Any

from ..fitting.model import FittedModel
from ..validation.assessment import ClassJudgement, Shown
from ..validation.comparison import ComparedModels
from ..validation.diagnostics import Diagnostics, diagnose
from ..validation.judgement import Judgement
from ..words import count, listed
from .blocks import Page, Section, Table
from .sections import comparison as compared
from .sections.classes import class_sections, info_table
from .sections.errors import error_sections
from .sections.learning import learning_sections
from .sections.maps import map_section
from .sections.profiler import profiler_sections
from .sections.record import left_out_table, record_section, settings_table
from .sections.structure import structure_section
from .sections.verdict import verdict_section

_OF_THE_BEST = (
    *("verdicts", "findings", "observed_predicted", "residual_predicted", "confusion", "roc"),
    *("importance", "effects", "profiler"),
)
_TOO_LONG = ("weights", "equations")
_ON_THE_FIRST_SCREEN = ("observed_predicted", "confusion", "importance")
# Beyond this many responses, a page gives their scores but not each best model in detail.
_MOST_IN_DETAIL = 6


# Any statistic of fewer rows than this comes close to being their values.
_FEWEST_TO_SUMMARISE = 10
Subject = FittedModel | Judgement | ComparedModels


@dataclass(frozen=True)
class Disclosure:
    """How much of its rows a page may show."""

    include_rows: bool = True
    row_labels: bool = True


TO_THEIR_OWNER = Disclosure()


def check_subject(subject: Any) -> None:
    if not isinstance(subject, Subject):
        raise ValueError(
            "Expected a model, a result of validann or assess, or a comparison, "
            f"not a {type(subject).__name__}."
        )


def _judgement_of(
    subject: FittedModel | Judgement, shown: Disclosure = TO_THEIR_OWNER
) -> Judgement:
    judgement = Judgement(diagnose(subject)) if isinstance(subject, FittedModel) else subject
    return judgement if shown.row_labels else judgement.by_position()


def _heading(diagnostics: Diagnostics) -> tuple[str, str]:
    model, pairs = diagnostics.model, diagnostics.pairs
    if model is None:
        if pairs is None:
            return "A network's weights", "Judged without data."
        return (
            f"Predictions of {pairs.response.name}",
            f"{count(len(pairs), 'row')} from another model.",
        )
    text = f"{model.recipe.title(model)} that uses {listed(model.predictors, 12)}"
    if model.fitted_rows:
        text += f", fitted to {count(model.fitted_rows, 'row')} with seed {model.seed}"
    if diagnostics.given is not None:
        rows = "other row" if model.fitted_rows else "row"
        text += f", and judged on {count(len(diagnostics.given.pairs), rows)}"
    if diagnostics.digest:
        text += ". It was saved without those rows, so there are no charts of its errors"
    return f"Predicting {model.response.name}", f"{text}."


def full_page(subject: Subject, shown: Disclosure = TO_THEIR_OWNER, sites: Any = None) -> Page:
    """`sites` are rows to map, for a model that has coordinates."""
    if isinstance(subject, ComparedModels):
        return _comparison_page(subject, shown, in_detail=True)
    judgement = _judgement_of(subject, shown)
    diagnostics, include_rows = judgement.diagnostics, shown.include_rows
    others = (
        diagnostics.given.pairs if diagnostics.given else getattr(diagnostics.new, "index", None)
    )
    if not include_rows and others is not None and len(others) < _FEWEST_TO_SUMMARISE:
        return _without_the_rows_given(diagnostics, shown)
    sections = [verdict_section(judgement, include_rows)]
    parts = judgement.shown if isinstance(judgement, ClassJudgement) else Shown()
    if isinstance(judgement, ClassJudgement) and parts.summary:
        sections[0].blocks.append(info_table(judgement))
    if diagnostics.pairs is not None and diagnostics.is_classes:
        classes = (
            judgement if isinstance(judgement, ClassJudgement) else ClassJudgement(diagnostics)
        )
        sections += class_sections(classes, include_rows)
    elif diagnostics.pairs is not None:
        sections += error_sections(diagnostics, include_rows)
    if diagnostics.structure is not None:
        structure = diagnostics.structure.for_a_page(include_rows, shown.row_labels)
        sections.append(structure_section(diagnostics, structure, include_rows, parts))
        sections += profiler_sections(structure) if structure.has_ranges else []
        own = structure.model.recipe.section(structure)
        sections.insert(1 if own.leads else len(sections), own)
        sections += learning_sections(structure)
    if include_rows and (maps := map_section(diagnostics, sites)):
        sections.insert(1, maps)
    sections.append(record_section(diagnostics.model))
    return Page(*_heading(diagnostics), _with_first_screen(sections))


def _with_first_screen(sections: list[Section]) -> list[Section]:
    """The two charts that settle it for most readers stand straight under the verdict."""
    leading = [b for section in sections for b in section.blocks if b.name in _ON_THE_FIRST_SCREEN]
    first, *rest = (
        replace(section, blocks=[b for b in section.blocks if b.name not in _ON_THE_FIRST_SCREEN])
        for section in sections
    )
    cards, *others = first.blocks
    return [replace(first, blocks=[cards, *leading, *others]), *rest]


def _without_the_rows_given(diagnostics: Diagnostics, shown: Disclosure) -> Page:
    why = f"Fewer than {_FEWEST_TO_SUMMARISE} rows were given, which statistics would give away"
    if diagnostics.model is None:
        raise ValueError(f"{why}. Give more rows, or pass include_rows=True.")
    page = full_page(diagnostics.model, shown)
    return replace(page, subtitle=f"{page.subtitle} {why}, so they are left out.")


def _comparison_page(comparison: ComparedModels, shown: Disclosure, in_detail: bool) -> Page:
    judgements = {name: _judgement_of(best, shown) for name, best in comparison.best.items()}
    sections = [compared.overview_section(comparison, judgements)]
    for number, (response, best) in enumerate(comparison.best.items(), 1):
        blocks = compared.scores_of_response(comparison, response)
        if in_detail and len(comparison.best) <= _MOST_IN_DETAIL:
            name = comparison.names[comparison.models.index(best)]
            evidence = [f.chart for f in judgements[response].findings if f.chart != "scores"]
            page = full_page(judgements[response], shown)
            own = [n for part in page.sections for n in part.summary if n not in _TOO_LONG]
            (details,) = page.only(
                *dict.fromkeys([*_OF_THE_BEST, *evidence, *own, "code"])
            ).sections
            blocks += [compared.as_best_of(block, name, best) for block in details.blocks]
        sections.append(Section(f"response-{number}", response, "", blocks, scope=f"{number}-"))
    if in_detail:
        sections.append(record_section(comparison))
    models = count(len(comparison.models), "model")
    responses = count(len(comparison.best), "response")
    seeds = listed(dict.fromkeys(model.seed for model in comparison.models), last="or")
    return Page("Comparison of models", f"{models} of {responses}, with seed {seeds}.", sections)


def summary_page(subject: Subject, in_full: bool = False, brief: bool = False) -> Page:
    """The few tables that stand for a result on a cell's last line, or in a terminal."""
    if isinstance(subject, ComparedModels):
        return _comparison_page(subject, TO_THEIR_OWNER, in_detail=False)
    if brief and isinstance(subject, Judgement):
        return Page(*_heading(subject.diagnostics), [verdict_section(subject)])
    if isinstance(subject, ClassJudgement):
        return _assessment_summary(subject)
    if isinstance(subject, Judgement):
        return full_page(subject).only("verdicts", "scores", "findings", "metrics", "ri")
    judgement = _judgement_of(subject)
    blocks = [*verdict_section(judgement).blocks, *left_out_table(subject)]
    if in_full:
        page = full_page(judgement)
        details = page.only(*(name for section in page.sections for name in section.summary))
        blocks += [settings_table(subject), *details.sections[0].blocks]
    return Page.of(*_heading(judgement.diagnostics), *blocks)


def _assessment_summary(assessment: ClassJudgement) -> Page:
    shown = assessment.shown
    names = ["info", "findings"] if shown.summary else []
    names += ["counts", "overall", "by_class", "more_by_class"] if shown.confusion else []
    page = full_page(assessment).only(*names)
    blocks = page.sections[0].blocks
    for position, block in enumerate(blocks):
        if isinstance(block, Table) and block.name == "counts":
            blocks[position] = replace(block, title="Confusion matrix")
    if shown.importance and assessment.importance is not None:
        table = assessment.importance.to_frame("Importance").rename_axis("Predictor")
        explanation = "The rise in error when a predictor is shuffled; the strongest is 100."
        blocks.append(Table("importance", "Variable importance", explanation, table))
    return page
