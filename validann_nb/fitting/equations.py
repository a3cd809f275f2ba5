"""A network's weights by name, and as equations that Python can evaluate."""

import keyword
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from .ensemble import Ensemble
from .model import FittedModel
from .weight_orders import weight_order

_RESERVED = re.compile(r"[xhzp]\d+|y|p|tanh|asinh|exp|max|total")


def networks_of(model: FittedModel) -> Ensemble:
    if model.networks is None:
        raise NoWeightsError("This model is not a network of ours, so it has no weights.")
    return model.networks


class NoWeightsError(ValueError, AttributeError):
    """A ValueError, as all bad input is, and an AttributeError, for hasattr(model, "wts")."""


def listed_weights(model: FittedModel) -> Array:
    """In the order that the model was given or asked for; for an ensemble, a line per member."""
    networks = networks_of(model)
    order = weight_order(networks.arch, model.settings.get("order", "validann"))
    weights = networks.active.weights[:, order]
    return weights[0] if networks.is_single else weights


def named_weights(model: FittedModel) -> pd.DataFrame:
    names = pd.MultiIndex.from_tuples(_weight_names(model), names=["from", "to"])
    weights = networks_of(model).active.weights
    return pd.DataFrame(
        weights.T, names, ["weight"] if len(weights) == 1 else range(1, 1 + len(weights))
    )


def _weight_names(model: FittedModel) -> list[tuple[str, str]]:
    """(from, to) for each weight, in the engine's order."""
    arch, inputs = networks_of(model).arch, model.encoding.input_names
    hidden = [f"h{unit + 1}" for unit in range(arch.hidden)]
    into_outputs = ["bias", *hidden, *inputs[: arch.direct]]
    return [(source, unit) for unit in hidden for source in ["bias", *inputs]] + [
        (source, output) for output in model.response.output_names for source in into_outputs
    ]


def _is_plain(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def _symbol(name: str, fallback: str) -> str:
    return name if _is_plain(name) and not _RESERVED.fullmatch(name) else fallback


def _activated(activation: str, total: str) -> str:
    forms = {"linear": "{}", "sigmoid": "1 / (1 + exp(-({})))", "relu": "max(0, {})"}
    return forms.get(activation, activation + "({})").format(total)


def _sum(weights: Array, symbols: list[str]) -> str:
    bias, *rest = weights.tolist()
    terms = (
        f" {'-' if weight < 0 else '+'} {abs(weight)!r}*{symbol}"
        for weight, symbol in zip(rest, symbols, strict=True)
        if weight
    )
    return repr(bias) + "".join(terms)


def _rounded_weights(model: FittedModel) -> Array:
    """As few digits as still give the model's predictions. Large offsets need more."""
    ensemble = networks_of(model).active
    if model.rows is None:
        return ensemble.weights
    values = model.rows.values[:, :: max(1, len(model.rows) // 500)]
    exact = ensemble.outputs(model.encoding, values)
    for digits in range(4, 17):
        weights = np.array([[float(f"{w:.{digits}g}") for w in ensemble.weights[0]]])
        rounded = replace(ensemble, weights=weights).outputs(model.encoding, values)
        if np.abs(rounded - exact).max() <= 1e-7 * np.ptp(exact):
            return weights
    return ensemble.weights


def _legend(model: FittedModel, symbols: list[str]) -> list[str]:
    lines, fill = [], networks_of(model).fill
    described = zip(symbols, model.encoding.input_names, model.encoding.indicators, strict=True)
    for number, (symbol, name, indicator) in enumerate(described):
        if indicator:
            lines.append(f"# {symbol} is 1 if {name}, otherwise 0")
        elif fill is not None:
            lines.append(f"# {symbol} is {name}, or {float(fill[number])!r} for a gap")
        elif symbol != name:
            lines.append(f"# {symbol} is {name}")
    return lines


def equations(model: FittedModel) -> str:
    ensemble, response = networks_of(model), model.response
    if not ensemble.is_single:
        raise ValueError(
            "An ensemble is a mean of many networks and has no short equation. "
            "Its weights are in named_weights."
        )
    arch = ensemble.arch
    (hidden_layer,), (output_layer,) = arch.layers(_rounded_weights(model))
    inputs = [_symbol(name, f"x{n + 1}") for n, name in enumerate(model.encoding.input_names)]
    hidden = [f"h{unit + 1}" for unit in range(arch.hidden)]
    lines = _legend(model, inputs)
    if (warp := ensemble.warp) is not None:
        for number in np.flatnonzero(warp.width).tolist():
            centre, width = warp.centre[number].item(), warp.width[number].item()
            lines.append(f"{inputs[number]} = asinh(({inputs[number]} - {centre!r}) / {width!r})")
    for unit, weights in zip(hidden, hidden_layer, strict=True):
        lines.append(f"{unit} = {_activated(arch.act_hid, _sum(weights, inputs))}")
    sums = [_sum(weights, hidden + inputs[: arch.direct]) for weights in output_layer]
    if arch.act_out == "softmax":
        lines += [f"z{number} = {total}" for number, total in enumerate(sums, 1)]
        total = " + ".join(f"exp(z{number})" for number in range(1, 1 + len(sums)))
        lines.append(f"total = {total}")
        for number, name in enumerate(response.output_names, 1):
            lines.append(f"p{number} = exp(z{number}) / total  # {name}")
    elif len(sums) > 1:
        for number, (total, name) in enumerate(zip(sums, response.output_names, strict=True), 1):
            lines.append(f"p{number} = {_activated(arch.act_out, total)}  # {name}")
    else:
        result, name = _activated(arch.act_out, sums[0]), response.output_names[0]
        if (ensemble.offset, ensemble.scale) != (0, 1):
            result = f"{ensemble.offset!r} + {ensemble.scale!r} * {result}"
        if ensemble.floor is not None:
            result = f"max({ensemble.floor!r}, {result})"
        symbol = "p" if response.is_classes else _symbol(name, "y")
        lines.append(f"{symbol} = {result}" + (f"  # {name}" if symbol != name else ""))
    # A line break inside a column's name would end its comment and begin a line of code.
    return "\n".join(" ".join(line.splitlines()) for line in lines)
