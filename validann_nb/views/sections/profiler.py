"""The section where a reader tries the model out."""

from functools import partial
from typing import Any

import numpy as np

from ...fitting.model import FittedModel
from ...stats.intervals import SLIGHT, USUAL_LEVEL
from ...validation.structure import Structure
from ..blocks import Block, Control, Figure, Section
from ..charts import network as charts


def profiler_sections(structure: Structure) -> list[Section]:
    model = structure.model
    blocks = _whole_shape(structure, not structure.hides_rows and structure.y is not None)
    if (form := model.predictor.page_form(structure.shown_inputs)) is None:
        about = "This model cannot be computed in a page. To try it out, use its predict method."
        return [Section("profiler", "What if", about, blocks)] if blocks or model.networks else []
    band = (
        " The band is the 90% prediction interval, from held-out errors."
        if model.has_usual_intervals
        else ""
    )
    explanation = (
        "Set each predictor and read the prediction. Each curve shows what moving that one alone "
        f"would do.{band} Shading marks values, or combinations of them, that are beyond the data."
    )
    if structure.is_rounded or model.digest:
        explanation += " The data's ranges are rounded outwards, so as to show no row's value."
    profiler = Control(
        "profiler", "Prediction profiler", explanation, partial(_profiler_state, structure, form)
    )
    return [Section("profiler", "What if", "", [profiler, *blocks])]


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


def _profiler_state(structure: Structure, form: dict[str, Any]) -> dict[str, Any]:
    """What the page's own forward pass needs."""
    model, response, predictors = structure.model, structure.model.response, []
    shown = np.flatnonzero(structure.drivers).tolist()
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
