"""Which sections a model, a result or a comparison is shown with."""

from dataclasses import dataclass, replace
from typing import Any

from ..decisions.optimum import BestSettings
from ..engine.cores import one_blas_thread
from ..fitting.model import FittedModel
from ..rasters.projection import Projected
from ..validation.assessment import ClassJudgement, Shown
from ..validation.comparison import ComparedModels
from ..validation.contest import Contested
from ..validation.diagnostics import Diagnostics, diagnose
from ..validation.judgement import Judgement
from ..words import count, listed
from .blocks import Block, Page, Section, Table
from .sections import comparison as compared
from .sections.classes import class_sections, cost_tables, info_table
from .sections.contest import contest_heading, contest_section
from .sections.decision import decision_heading, decision_section
from .sections.errors import error_sections
from .sections.learning import learning_sections
from .sections.maps import map_section
from .sections.profiler import profiler_of, profiler_sections
from .sections.projection import projection_heading, projection_section
from .sections.record import left_out_table, record_section, settings_table
from .sections.structure import structure_section
from .sections.verdict import verdict_section

_OF_THE_BEST = (
    *("verdicts", "findings", "observed_predicted", "residual_predicted", "confusion", "roc"),
    "presences_by_suitability",
    *("importance", "effects", "ternary"),
)
_TOO_LONG = ("weights", "equations")
_ON_THE_FIRST_SCREEN = ("observed_predicted", "confusion", "presences_by_suitability", "importance")
# Beyond this many responses, a page gives their scores but not each best model in detail.
_MOST_IN_DETAIL = 6


# Any statistic of fewer rows than this comes close to being their values.
_FEWEST_TO_SUMMARISE = 10
Subject = FittedModel | Judgement | ComparedModels | BestSettings | Projected


@dataclass(frozen=True)
class Disclosure:
    """How much of its rows a page may show."""

    include_rows: bool = True
    row_labels: bool = True


TO_THEIR_OWNER = Disclosure()


def check_subject(subject: Any) -> None:
    if not isinstance(subject, Subject):
        raise ValueError(
            "Expected a model, a comparison, or a result of validann, assess, optimise or "
            f"predict_raster, not a {type(subject).__name__}."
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


@one_blas_thread()
def full_page(subject: Subject, shown: Disclosure = TO_THEIR_OWNER, sites: Any = None) -> Page:
    """`sites` are rows to map, for a model that has coordinates."""
    if isinstance(subject, BestSettings):
        return _decision_page(subject, shown)
    if isinstance(subject, Projected):
        return _projection_page(subject, shown)
    if isinstance(subject, Contested):
        return _contest_page(subject, shown)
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
    if isinstance(judgement, ClassJudgement):
        sections[0].blocks[1:1] = cost_tables(judgement)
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


def _decision_page(best: BestSettings, shown: Disclosure) -> Page:
    """The decision, a profiler to try it in, and then all that would be shown of its models."""
    if not shown.include_rows and any(model.rows for model in best.models.values()):
        raise ValueError(
            "Best settings often equal a row's extreme value. For a page without rows, save the "
            "models, load them, and optimise those."
        )
    judgements = {name: _judgement_of(model, shown) for name, model in best.models.items()}
    leading = [decision_section(best, judgements), *_shared_profiler(judgements, shown, best)]
    rest = [one for one in _of_models(judgements, shown, best.among) if one.name != "profiler"]
    return Page(*decision_heading(best), [*leading, *rest])


def _of_models(
    judgements: dict[str, Judgement], shown: Disclosure, among: ComparedModels | None = None
) -> list[Section]:
    """What follows a result that rests on these models, which were the best `among` those."""
    if among is None and len(judgements) == 1:
        return full_page(next(iter(judgements.values())), shown).sections
    sections = []
    for number, (name, judgement) in enumerate(judgements.items(), 1):
        scores = compared.scores_of_response(among, name) if among else []
        if len(judgements) <= _MOST_IN_DETAIL:
            blocks = _in_detail(judgement, shown, "" if scores else "scores", "code")
        else:
            blocks = verdict_section(judgement, shown.include_rows).blocks
        sections.append(Section(f"response-{number}", name, "", [*scores, *blocks], f"{number}-"))
    return [*sections, record_section(None)]


def _projection_page(projected: Projected, shown: Disclosure) -> Page:
    """Whether to trust it comes first, and then the maps."""
    judgements = {name: _judgement_of(model, shown) for name, model in projected.models.items()}
    sections = [
        replace(one, title="Sites", blocks=[b for b in one.blocks if b.name != "map"])
        if one.name == "space"
        else one
        for one in _of_models(judgements, shown)
    ]
    maps = projection_section(projected, judgements, shown.include_rows)
    return Page(*projection_heading(projected), [maps, *sections])


def _contest_page(contested: Contested, shown: Disclosure) -> Page:
    """The comparison, and then the best of the models on those rows."""
    contest, (best,) = contested.contest, contested.best.values()
    if not shown.include_rows and len(contest.given.pairs) < _FEWEST_TO_SUMMARISE:
        raise ValueError("Statistics of so few rows give them away. Pass include_rows=True.")
    name = contested.names[contested.models.index(best)]
    first, *rest, _ = full_page(Judgement(contest.judged[name]), shown).sections
    own = [replace(first, title=f"Verdict on {name}"), *rest]
    sections = [contest_section(contest, shown.include_rows)]
    sections += [replace(section, scope="model-") for section in own]
    return Page(*contest_heading(contest), [*sections, record_section(contested)])


def _shared_profiler(
    judgements: dict[str, Judgement], shown: Disclosure, best: BestSettings | None = None
) -> list[Section]:
    structures = (judgement.diagnostics.structure for judgement in judgements.values())
    pages = [one.for_a_page(shown.include_rows, shown.row_labels) for one in structures if one]
    blocks = profiler_of(pages, best)
    return [Section("profiler", "What if", "", blocks)] if blocks else []


def _in_detail(judgement: Judgement, shown: Disclosure, *more: str) -> list[Block]:
    evidence = [finding.chart for finding in judgement.findings if finding.chart != "scores"]
    page = full_page(judgement, shown)
    own = [name for part in page.sections for name in part.summary if name not in _TOO_LONG]
    return page.only(*dict.fromkeys([*_OF_THE_BEST, *evidence, *own, *more])).sections[0].blocks


def _comparison_page(comparison: ComparedModels, shown: Disclosure, in_detail: bool) -> Page:
    judgements = {name: _judgement_of(best, shown) for name, best in comparison.best.items()}
    sections = [compared.overview_section(comparison, judgements)]
    if in_detail and len(judgements) <= _MOST_IN_DETAIL:
        sections += _shared_profiler(judgements, shown)
    for number, (response, best) in enumerate(comparison.best.items(), 1):
        blocks = compared.scores_of_response(comparison, response)
        if in_detail and len(comparison.best) <= _MOST_IN_DETAIL:
            name = comparison.names[comparison.models.index(best)]
            has_rivals = len(comparison.by_response()[response]) > 1
            title = f"The best model: {name}" if has_rivals else "Verdict"
            details = _in_detail(judgements[response], shown, "code")
            blocks += [compared.as_best_of(block, title, best) for block in details]
        sections.append(Section(f"response-{number}", response, "", blocks, scope=f"{number}-"))
    if in_detail:
        sections.append(record_section(comparison))
    models = count(len(comparison.models), "model")
    responses = count(len(comparison.best), "response")
    seeds = listed(dict.fromkeys(model.seed for model in comparison.models), last="or")
    title = "Comparison of models" if comparison.has_rivals else f"Predicting {listed(judgements)}"
    return Page(title, f"{models} of {responses}, with seed {seeds}.", sections)


@one_blas_thread()
def summary_page(subject: Subject, in_full: bool = False, brief: bool = False) -> Page:
    """The few tables that stand for a result on a cell's last line, or in a terminal."""
    if isinstance(subject, BestSettings):
        judgements = {name: _judgement_of(model) for name, model in subject.models.items()}
        return Page(*decision_heading(subject), [decision_section(subject, judgements)])
    if isinstance(subject, Projected):
        judgements = {name: _judgement_of(model) for name, model in subject.models.items()}
        return Page(*projection_heading(subject), [projection_section(subject, judgements)])
    if isinstance(subject, Contested):
        return Page(*contest_heading(subject.contest), [contest_section(subject.contest, True)])
    if isinstance(subject, ComparedModels):
        return _comparison_page(subject, TO_THEIR_OWNER, in_detail=False)
    if brief and isinstance(subject, Judgement):
        section = verdict_section(subject)
        section.blocks.extend(cost_tables(subject) if isinstance(subject, ClassJudgement) else [])
        return Page(*_heading(subject.diagnostics), [section])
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
    names = ["info", "costs", "findings"] if shown.summary else ["costs"]
    names += (
        ["counts", "overall", "by_class", "more_by_class", "against_background"]
        if shown.confusion
        else []
    )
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
