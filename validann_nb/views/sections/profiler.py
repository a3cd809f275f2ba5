"""The section where a reader tries the model out."""

from functools import partial
from typing import Any

import numpy as np

from ...models.model import Model
from ...stats.intervals import highest_level
from ...validation.profiles import blurred, outline
from ...validation.structure import Structure
from ..blocks import Block, Control, Figure, Section
from ..charts import network as charts

_LEVEL = 0.9
_MOST_WEIGHTS_IN_A_PAGE = 60_000


def usual_margin(model: Model) -> float | None:
    """The half-width of the 90% interval, where the model can give one."""
    if model.response.is_classes or not model.tested or highest_level(len(model.tested)) < _LEVEL:
        return None
    return model.interval_margin(_LEVEL)


def profiler_section(structure: Structure, include_rows: bool) -> Section:
    model = structure.model
    blocks = _whole_shape(structure, include_rows and structure.y is not None)
    if np.count_nonzero(model.ensemble.active.weights) > _MOST_WEIGHTS_IN_A_PAGE:
        about = "This model has too many weights to compute in a page. Use its predict method."
        return Section("profiler", "What if", about, blocks)
    band = " The band is the 90% prediction interval, from held-out errors." * bool(
        usual_margin(model)
    )
    explanation = (
        "Set each predictor and read the prediction. Each curve shows what moving that one alone "
        f"would do.{band} Shading marks values beyond the data."
    )
    profiler = Control(
        "profiler", "Prediction profiler", explanation, partial(profiler_state, structure)
    )
    return Section("profiler", "What if", "", [profiler, *blocks])


def _whole_shape(structure: Structure, with_rows: bool) -> list[Block]:
    model = structure.model
    predictors, response = model.encoding.predictors, model.response
    if len(predictors) > 2 or any(predictor.levels for predictor in predictors):
        return []
    points = f" Points are the {structure.source} rows." * with_rows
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
    margin = usual_margin(model)
    text = "The line is the prediction" + ", and the band its 90% interval" * bool(margin)
    build = partial(charts.fitted_curve, structure, margin, with_rows)
    return [Figure("curve", "Fitted curve", f"{text}.{points}", build)]


def profiler_state(structure: Structure) -> dict[str, Any]:
    """What the page's own forward pass needs."""
    model, ensemble = structure.model, structure.model.ensemble.active
    outlines = structure.outlines
    if (
        structure.source == "new" and model.rows is not None
    ):  # the data's range is the training range
        outlines = outline(model.encoding, model.rows.values)
        outlines = blurred(outlines) if structure.blur else outlines
    arch, response = ensemble.arch, model.response
    hidden_layer, output_layer = arch.layers(ensemble.weights)
    return {
        "network": {
            "hiddenLayers": hidden_layer.tolist(),
            "outputLayers": output_layer.tolist(),
            "shares": ensemble.shares.tolist(),
            "actHid": arch.act_hid,
            "actOut": arch.act_out,
            "fill": None if ensemble.fill is None else ensemble.fill.tolist(),
            "offset": ensemble.offset,
            "scale": ensemble.scale,
        },
        "predictors": [
            {"name": p.name, "levels": p.level_names, "gapInput": p.gap_input}
            | dict(zip(("low", "start", "high"), five[::2].tolist(), strict=True))
            for p, five in zip(model.encoding.predictors, outlines, strict=True)
        ],
        "ranking": structure.ranking.tolist(),
        "outputs": list(map(str, response.levels))
        if response.outputs > 1
        else response.output_names,
        "isProbability": response.is_classes,
        "margin": usual_margin(model),
    }
