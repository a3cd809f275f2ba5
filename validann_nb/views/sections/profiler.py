"""The section where a reader tries the model out."""

from functools import partial
from typing import Any

import numpy as np

from ...decisions.optimum import BestSettings
from ...fitting.model import FittedModel
from ...stats.intervals import SLIGHT, USUAL_LEVEL
from ...validation.structure import Structure
from ...words import listed
from ..blocks import Block, Control, Figure, Section
from ..charts import network as charts


def profiler_sections(structure: Structure) -> list[Section]:
    blocks = _whole_shape(structure, not structure.hides_rows and structure.y is not None)
    if profiler := profiler_of([structure]):
        return [Section("profiler", "What if", "", [*profiler, *blocks])]
    about = "This model cannot be computed in a page. To try it out, use its predict method."
    return (
        [Section("profiler", "What if", about, blocks)]
        if blocks or structure.model.networks
        else []
    )


def profiler_of(structures: list[Structure], best: BestSettings | None = None) -> list[Block]:
    """One for all the models that can be computed in a page, if any can."""
    forms = {one: one.model.predictor.page_form(one.shown_inputs) for one in structures}
    shown = {one: form for one, form in forms.items() if form is not None}
    if not shown:
        return []
    models = [one.model for one in shown]
    text = (
        "Set each predictor and read the prediction. Each curve shows what moving that one alone "
        "would do."
    )
    if any(model.mixture for model in models):
        text += " The parts of the mixture keep their sum."
    if any(model.has_usual_intervals for model in models):
        text += " The band is the 90% prediction interval, from held-out errors."
    text += " Shading marks values, or combinations of them, that are beyond the data."
    if any(one.is_rounded or one.model.digest for one in shown):
        text += " The data's ranges are rounded outwards, so as to show no row's value."
    if absent := [one.model.response.name for one in structures if one not in shown]:
        text += f" {listed(absent)} cannot be computed in a page."

    def state() -> dict[str, Any]:
        responses = [
            _response_state(one, form) | _goal(one.model, best) for one, form in shown.items()
        ]
        settings = best and {
            f.name: str(x) if f.levels else x
            for f, x in zip(
                best.space.factors, best.space.table(best.point).astype(object).iloc[0], strict=True
            )
        }
        return {"responses": responses, "best": settings and list(settings.items())}

    return [Control("profiler", "Prediction profiler", text, state)]


def _goal(model: FittedModel, best: BestSettings | None) -> dict[str, Any]:
    if best is None or (goal := best.goals.get(model.response.name)) is None:
        return {}
    ends = [end if np.isfinite(end) else None for end in (goal.low, goal.high)]
    return {"goal": {"words": str(goal), "ends": ends, "isLimit": goal.kind == "limits"}}


def _whole_shape(structure: Structure, with_rows: bool) -> list[Block]:
    model = structure.model
    predictors, response = model.encoding.predictors, model.response
    if len(predictors) > 2 or any(predictor.levels for predictor in predictors):
        return []
    points = f" Points are the {structure.source} rows." if with_rows else ""
    if len(predictors) == 2:
        title = "Decision surface" if response.is_classes else "Fitted surface"
        text = (
            "Colour is the predicted class, paler where it is less sure."
            if response.is_classes
            else "Colour is the prediction."
        )
        return [
            Figure("surface", title, text + points, partial(charts.surface, structure, with_rows))
        ]
    if response.outputs > 1:
        return []
    text = "The line is the prediction" + (
        ", and the band its 90% interval" if model.has_usual_intervals else ""
    )
    build = partial(charts.fitted_curve, structure, with_rows)
    return [Figure("curve", "Fitted curve", f"{text}.{points}", build)]


def _response_state(structure: Structure, form: dict[str, Any]) -> dict[str, Any]:
    """What the page's own forward pass needs."""
    model, response, predictors = structure.model, structure.model.response, []
    shown, mixture = np.flatnonzero(structure.drivers).tolist(), model.mixture
    for number in shown:
        predictor, five = model.encoding.predictors[number], structure.outlines[number]
        hidden = structure.hidden_levels[number]
        low, start, high = five[::2].tolist()
        start = max(start - sum(code < start for code in hidden), 0) if predictor.levels else start
        levels = [name for code, name in enumerate(predictor.level_names) if code not in hidden]
        about = {"name": predictor.name, "levels": levels, "gapInput": predictor.gap_input}
        about["isSwitch"] = structure.is_switch(number) and not predictor.gap_input
        predictors.append(about | {"low": low, "start": start, "high": high})
    return {
        "name": response.name,
        "mixture": mixture
        and {"parts": list(map(shown.index, mixture.parts)), "total": mixture.total},
        "network": form,
        "predictors": predictors,
        "ranking": list(map(shown.index, structure.ranking.tolist())),
        "outputs": list(map(str, response.levels))
        if response.outputs > 1
        else response.output_names,
        "isProbability": response.is_classes,
        "widths": _widths(model),
        "territory": _territory(structure),
        "threshold": model.predictor.threshold,
        "classes": [response.class_name(c) for c in (1 - response.positive, response.positive)]
        if response.is_binary
        else None,
    }


def _widths(model: FittedModel) -> dict[str, Any] | None:
    if not model.has_usual_intervals:
        return None
    widths = model.widths.get("new_groups", model.widths["held_out"])
    lower, upper = widths.at(USUAL_LEVEL)
    lines = {
        "knots": widths.knots,
        "sizes": widths.sizes,
        "spreads": widths.spreads,
        "lower": lower,
        "upper": upper,
    }
    plain = {"heed": widths.heed, "floor": widths.floor, "slight": SLIGHT}
    return {name: line.tolist() for name, line in lines.items()} | plain


def _territory(structure: Structure) -> dict[str, Any] | None:
    if (territory := structure.model.territory) is None:
        return None
    parts = {name: getattr(territory, name).tolist() for name in ("origin", "whitening", "centres")}
    return parts | {"inputs": structure.shown_inputs.searchsorted(territory.inputs).tolist()}
