"""Networks that were trained elsewhere."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import one_of, spell_checked, true_or_false, whole_number
from ..data.encoding import Encoding, Predictor
from ..data.labels import plain_label
from ..data.response import Response
from ..data.table import default_names, names_of
from ..engine.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from ..engine.network import Architecture
from ..words import count
from .ensemble import ORDERS, Ensemble, weight_order
from .model import Model

_SKLEARN_ACTIVATIONS = {"identity": "linear", "logistic": "sigmoid"}
_AFFINE_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


def finite_vector(values: Any, argument: str) -> Array:
    try:
        vector = np.array(values, dtype=float).ravel()
    except (TypeError, ValueError):
        raise ValueError(f"{argument} must be a flat list of numbers.") from None
    if not np.isfinite(vector).all():
        raise ValueError(f"{argument} must be finite numbers, without gaps.")
    return vector


def read_weights(values: Any, arch: Architecture, order: str, argument: str) -> Array:
    """The user's vector in the engine's order."""
    vector = finite_vector(values, argument)
    if len(vector) != arch.n_weights:
        raise ValueError(
            f"{argument} has {count(len(vector), 'weight')}, but a {arch} "
            f"network{' with skip-layer weights' * arch.skip} has "
            f"{arch.n_weights}, biases included. Check the numbers of inputs and hidden units."
        )
    return vector[np.argsort(weight_order(arch, one_of("order", order, ORDERS)))]


@spell_checked
def from_weights(
    wts: Any,
    nodes: Any,
    *,
    order: str = "validann",
    act_hid: str = "tanh",
    act_out: str = "linear",
    skip: bool = False,
    predictors: Any = None,
    levels: Any = None,
    response: str | None = None,
) -> Model:
    """A model from the weights of a network trained elsewhere.

    nodes: the numbers of inputs, hidden units and outputs.
    order: "validann" or "nnet". R's nnet also needs act_hid="sigmoid".
    act_out: for several classes "softmax" by default, or "sigmoid" if each output is a logistic
        unit of its own, as in nnet(x, class.ind(y)).
    predictors: the inputs' names; without them, columns are matched by position.
    levels: the classes of a classifier. With one output it gives the second one's probability.
    response: the name of the column that holds the observed values in new data.
    """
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
    return Model(
        "imported",
        Response(
            response or ("response" if "y" in names else "y"),
            "nominal" if classes else "continuous",
            classes,
            output_per_class=arch.outputs == 2,
        ),
        Encoding(tuple(map(Predictor, names)), inputs if predictors is None else 0),
        Ensemble(arch, weights, np.ones(1)),
        settings={"order": order, "response": response},
    )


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


@spell_checked
def from_sklearn(mlp_or_pipeline: Any, *, response: str | None = None) -> Model:
    """A model from a fitted MLPRegressor or MLPClassifier with one hidden layer.

    In a Pipeline it may follow linear scalers, which are folded into its weights.
    """
    steps = [step for _, step in getattr(mlp_or_pipeline, "steps", [(None, mlp_or_pipeline)])]
    *scalers, mlp = [step for step in steps if step not in (None, "passthrough")]
    if not hasattr(mlp, "coefs_"):
        raise ValueError(
            f"from_sklearn needs a fitted MLPRegressor or MLPClassifier; this {type(mlp).__name__} "
            "is not one, or has not been fitted."
        )
    if len(mlp.coefs_) != 2:
        raise ValueError(f"The MLP has {len(mlp.coefs_) - 1} hidden layers; only one is supported.")
    (into, out_of), (hidden_bias, output_bias) = mlp.coefs_, mlp.intercepts_
    if out_of.shape[1] > 1 and mlp.out_activation_ != "softmax":
        raise ValueError("The MLP predicts several responses at once. Fit one for each response.")
    for scaler in reversed(scalers):
        slope, shift = _affine(scaler)
        into, hidden_bias = slope[:, None] * into, hidden_bias + shift @ into
    layers = [np.vstack([hidden_bias, into]).T, np.vstack([output_bias, out_of]).T]
    return from_weights(
        np.append(*layers),
        (*into.shape, out_of.shape[1]),
        order="nnet",
        act_hid=_SKLEARN_ACTIVATIONS.get(mlp.activation, mlp.activation),
        act_out=_SKLEARN_ACTIVATIONS.get(mlp.out_activation_, mlp.out_activation_),
        predictors=getattr([*scalers, mlp][0], "feature_names_in_", None),
        levels=getattr(mlp, "classes_", None),
        response=response,
    )


def _affine(scaler: Any) -> tuple[Array, Array]:
    """The slope and shift by which a scaler maps each column."""
    kind = type(scaler).__name__
    if kind not in _AFFINE_SCALERS or getattr(scaler, "clip", False):
        raise ValueError(
            f"The pipeline's {kind} is not a plain linear scaler, so it cannot be folded into "
            "the weights. Transform the data yourself, and pass only the MLP."
        )
    if kind == "MinMaxScaler":
        return scaler.scale_, scaler.min_
    scale = np.ones(scaler.n_features_in_) if scaler.scale_ is None else scaler.scale_
    centre = (
        scaler.mean_ if getattr(scaler, "with_mean", False) else getattr(scaler, "center_", None)
    )
    return 1 / scale, -(0 if centre is None else centre) / scale
