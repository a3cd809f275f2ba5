"""A network's weights by name, and as equations that Python can evaluate."""

import keyword
import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array

if TYPE_CHECKING:
    from .model import Model

_RESERVED = re.compile(r"[xhzp]\d+|y|p|tanh|exp|max|total")


def weight_names(model: "Model") -> list[tuple[str, str]]:
    """(from, to) for each weight, in the engine's order."""
    arch, inputs = model.ensemble.arch, model.encoding.input_names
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


def _rounded_weights(model: "Model") -> Array:
    """As few digits as still give the model's predictions. Large offsets need more."""
    ensemble = model.ensemble.active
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


def _legend(model: "Model", symbols: list[str]) -> list[str]:
    lines, fill = [], model.ensemble.fill
    described = zip(symbols, model.encoding.input_names, model.encoding.indicators, strict=True)
    for number, (symbol, name, indicator) in enumerate(described):
        if indicator:
            lines.append(f"# {symbol} is 1 if {name}, otherwise 0")
        elif fill is not None:
            lines.append(f"# {symbol} is {name}, or {float(fill[number])!r} for a gap")
        elif symbol != name:
            lines.append(f"# {symbol} is {name}")
    return lines


def equations(model: "Model") -> str:
    ensemble, response = model.ensemble, model.response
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
        symbol = "p" if response.is_classes else _symbol(name, "y")
        lines.append(f"{symbol} = {result}" + (f"  # {name}" if symbol != name else ""))
    # A line break inside a column's name would end its comment and begin a line of code.
    return "\n".join(" ".join(line.splitlines()) for line in lines)
