"""Networks that were trained elsewhere."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import one_of, true_or_false, whole_number
from ..data.encoding import Encoding, Predictor
from ..data.labels import plain_label
from ..data.response import Response
from ..data.table import default_names, names_of
from ..engine.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from ..engine.network import Architecture
from ..fitting.ensemble import Ensemble
from ..fitting.equations import listed_weights, networks_of
from ..fitting.model import FittedModel
from ..fitting.weight_orders import read_weights
from ..words import count
from .method import Method, call_in_code


class ImportedNetwork(Method):
    name, in_words = "imported", "A network trained elsewhere"

    def facts(self, model: FittedModel) -> dict[str, Any]:
        return {"act_out": networks_of(model).arch.act_out}

    def code(self, model: FittedModel) -> str:
        arch = networks_of(model).arch
        keywords: dict[str, Any] = {
            **model.settings,
            "act_hid": arch.act_hid,
            "act_out": arch.act_out,
            "skip": arch.skip,
            "predictors": None if model.encoding.unnamed_columns else model.predictors,
            "levels": model.levels,
        }
        given = [f"{name}={value!r}" for name, value in keywords.items() if value]
        layout = (
            repr(listed_weights(model).tolist()),
            repr([arch.inputs, arch.hidden, arch.outputs]),
        )
        return "import validann_nb as vn\n\n" + call_in_code("from_weights", [*layout, *given])


def imported_network(
    wts: Any,
    nodes: Any,
    order: str = "validann",
    act_hid: str = "tanh",
    act_out: str = "linear",
    skip: bool = False,
    predictors: Any = None,
    levels: Any = None,
    response: str | None = None,
) -> FittedModel:
    if np.shape(nodes) != (3,):
        raise ValueError(f"nodes must be three numbers (inputs, hidden, outputs), not {nodes!r}.")
    inputs, hidden, outputs = (
        whole_number(f"The number of {what} in nodes", value, least)
        for what, value, least in zip(("inputs", "units", "outputs"), nodes, (1, 0, 1), strict=True)
    )
    one_of("act_hid", act_hid, HIDDEN_ACTIVATIONS)
    if one_of("act_out", act_out, OUTPUT_ACTIVATIONS) == "softmax" and levels is None:
        levels = range(outputs)
    classes = () if levels is None else tuple(map(plain_label, levels))
    act_out = _output_for(classes, outputs, act_out)
    arch = Architecture(inputs, hidden, outputs, act_hid, act_out, true_or_false("skip", skip))
    weights = read_weights(wts, arch, order, "wts")[None]
    if outputs == 2 and act_out == "softmax":
        arch, weights = _one_output(arch, weights)
    names = default_names(inputs) if predictors is None else names_of(predictors)
    if len(set(names)) != len(names) or len(names) != inputs:
        raise ValueError(f"predictors must be {inputs} different names, one for each input.")
    return FittedModel(
        ImportedNetwork(),
        Response(
            response or unnamed_response(names),
            "nominal" if classes else "continuous",
            classes,
            output_per_class=arch.outputs == 2,
        ),
        Encoding(tuple(map(Predictor, names)), inputs if predictors is None else 0),
        Ensemble(arch, weights, np.ones(1)),
        settings={"order": order, "response": response},
    )


def unnamed_response(predictors: list[str]) -> str:
    return "response" if "y" in predictors else "y"


def _output_for(classes: tuple[Any, ...], outputs: int, act_out: str) -> str:
    if not classes:
        if outputs > 1:
            raise ValueError(
                f"A network with {outputs} outputs must be a classifier: give its classes in "
                "levels."
            )
        return act_out
    if len(set(classes)) != len(classes) or len(classes) != max(outputs, 2):
        raise ValueError(
            f"levels must name {max(outputs, 2)} different classes for {count(outputs, 'output')}."
        )
    needed = "softmax" if outputs > 1 and act_out != "sigmoid" else "sigmoid"
    if act_out not in ("linear", needed):
        raise ValueError(f"A classifier with {count(outputs, 'output')} needs act_out='{needed}'.")
    return needed


def _one_output(arch: Architecture, weights: Array) -> tuple[Architecture, Array]:
    """A softmax of two outputs is the sigmoid of their difference."""
    hidden_layer, output_layer = arch.layers(weights)
    single = Architecture(arch.inputs, arch.hidden, 1, arch.act_hid, "sigmoid", arch.skip)
    return single, np.append(hidden_layer, output_layer[0, 1] - output_layer[0, 0])[None]
