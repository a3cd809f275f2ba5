"""Maps of the folds, of the errors, and of the positive class's probability."""

from functools import partial
from typing import Any

from ...arrays import Array
from ...data.blocks import read_coordinates
from ...data.table import names_of
from ...data.typed_table import TypedTable
from ...fitting.model import FittedModel
from ...validation.diagnostics import Diagnostics
from ...words import count
from ..blocks import Block, Figure, Section
from ..charts import maps as charts


def _map(
    places: Array,
    suitability: Array,
    names: list[str],
    present: Array | None,
    of: str,
    other: str = "",
) -> Figure:
    binned = (
        " Sites are binned, and each cell shows their mean."
        if len(suitability) > charts.MOST_SITES
        else ""
    )
    return Figure(
        "map",
        "Suitability map",
        f"Predicted suitability at {count(len(suitability), of)}, from dark (0) to light "
        f"(1).{binned}",
        partial(charts.suitability_map, places, suitability, names, present, other),
    )


def _own_map(model: FittedModel) -> Figure:
    training, positive = model.training, model.response.positive
    assert training is not None and training.prob is not None
    assert model.rows is not None and model.rows.coordinates is not None
    places, names = model.rows.coordinates, model.settings["coords"]
    present, other = (
        training.obs == positive,
        "background" if model.response.has_background else "absent",
    )
    return _map(places, training.prob[positive], names, present, "training site", other)


def map_of_sites(model: FittedModel, sites: Any, coords: Any) -> Figure:
    if not (model.response.is_binary and model.predictor.gives_chances):
        raise ValueError("A map of suitability needs a model with probabilities of two classes.")
    names = names_of(model.settings.get("coords") or [] if coords is None else coords)
    if len(names) != 2:
        raise ValueError("A map needs the two columns of coordinates, as in coords=('x', 'y').")
    places = read_coordinates(TypedTable(sites, "sites"), names)
    model, values, _ = model.reading(sites, "sites")
    chances = model.response.chances(model.outputs(values))
    return _map(places, chances[model.response.positive], names, None, "site")


def map_section(diagnostics: Diagnostics, sites: Any) -> Section | None:
    """`sites` are rows to map in place of the model's own."""
    model, pairs, places = diagnostics.model, diagnostics.pairs, diagnostics.coordinates
    if model is None or not (names := model.settings.get("coords")):
        return None
    blocks: list[Block] = []
    if model.response.is_binary and (sites is not None or model.rows is not None):
        blocks.append(_own_map(model) if sites is None else map_of_sites(model, sites, None))
    if model.validation and model.rows and model.rows.coordinates is not None:
        first = model.validation.first_tests
        folds = model.validation.fold_numbers[first]
        own = model.rows.coordinates[:, model.validation.tested[first]]
        text = f"Sites of one colour were held out together ({model.folds_in_words}), so " + (
            "the scores speak for places away from those that it learned from."
            if model.rows.blocks is not None
            else "where colours mingle, a held-out site had neighbours in training."
        )
        blocks.append(Figure("blocks", "Folds", text, partial(charts.fold_map, own, folds, names)))
    if pairs is not None and places is not None:
        what = (
            "What happened minus its probability"
            if pairs.response.is_classes
            else "Observed minus predicted"
        )
        text = f"{what}, at the {pairs.rows}. A patch of one colour is a place that it misses."
        build = partial(charts.error_map, places, pairs.signed_errors, names)
        blocks.append(Figure("error_map", "Errors on the map", text, build))
    most = charts.MOST_SITES
    thin = (
        f"Folds and errors are drawn for {most:,} of the sites." if len(pairs or ()) > most else ""
    )
    return Section("space", "Map", thin, blocks) if blocks else None
