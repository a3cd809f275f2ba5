"""The Python that repeats a fit."""

from typing import Any

from ..words import listed
from .methods import METHODS
from .model import Model, Variable


def _call(function: str, arguments: list[str]) -> str:
    return f"model = vn.{function}(\n" + "".join(f"    {a},\n" for a in arguments) + ")"


def code_for(model: Model) -> str:
    lines = ["import validann_nb as vn", ""]
    if model.method == "imported":
        return "\n".join([*lines, _call("from_weights", _imported_arguments(model))])
    recipe, settings = METHODS[model.method], model.settings
    lines.append(model.data_code or "# `data` is the table that was fitted.")
    variables = [f"`{value}`" for value in settings.values() if isinstance(value, Variable)]
    if variables:
        lines.append(f"# Define {listed(variables)} as for that fit.")
    if model.stopped and model.method != "svem":
        lines.append("# That fit was stopped early; this runs it to the end.")
    changed = [
        f"{name}={value!r}"
        for name, value in settings.items()
        if name != "response" and value != recipe.defaults[name]
    ]
    return "\n".join([*lines, _call(recipe.name, ["data", repr(settings["response"]), *changed])])


def _imported_arguments(model: Model) -> list[str]:
    arch = model.ensemble.arch
    keywords: dict[str, Any] = {
        **model.settings,
        "act_hid": arch.act_hid,
        "act_out": arch.act_out,
        "skip": arch.skip,
        "predictors": None if model.encoding.unnamed_columns else model.predictors,
        "levels": model.levels,
    }
    given = [f"{name}={value!r}" for name, value in keywords.items() if value]
    return [repr(model.wts.tolist()), repr([arch.inputs, arch.hidden, arch.outputs]), *given]
