"""Maps of the positive class's probability."""

from functools import partial
from typing import Any

import numpy as np

from ...arrays import Array
from ...data.table import as_numbers, as_table, column_of, names_of
from ...fitting.model import FittedModel
from ...words import count
from ..blocks import Figure
from ..charts import maps as charts


def _map(
    places: Array, suitability: Array, names: list[str], present: Array | None, of: str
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
        partial(charts.suitability_map, places, suitability, names, present),
    )


def own_map(model: FittedModel) -> Figure:
    training, positive = model.training, model.response.positive
    assert training is not None and training.prob is not None
    assert model.rows is not None and model.rows.coordinates is not None
    places, names = model.rows.coordinates, model.settings["coords"]
    return _map(places, training.prob[positive], names, training.obs == positive, "training site")


def map_of_sites(model: FittedModel, sites: Any, coords: Any) -> Figure:
    if not (model.response.is_binary and model.predictor.gives_chances):
        raise ValueError("A map of suitability needs a model with probabilities of two classes.")
    names = names_of(model.settings.get("coords") or [] if coords is None else coords)
    if len(names) != 2:
        raise ValueError("A map needs the two columns of coordinates, as in coords=('x', 'y').")
    table = as_table(sites, "sites")
    places = np.array([as_numbers(column_of(table, name, "coords"), name) for name in names])
    model, values, _ = model.reading(sites, "sites")
    chances = model.response.chances(model.outputs(values))
    return _map(places, chances[model.response.positive], names, None, "site")
