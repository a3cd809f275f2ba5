"""Goals and costs as people type them, for the Lab and the command line alike."""

import math
import re
from collections.abc import Mapping
from typing import Any

from .api.assessment import assess
from .api.comparison import Comparison, named_models
from .api.model import Model
from .api.optimum import optimise
from .api.validation import validann
from .settings import DECIDING, read_settings, with_point
from .views.pages import Subject
from .words import suggestion

_CLAUSE = (
    r"(?:(?P<low>[^<]+)<=?)?\s*NAME\s*(?P<sign>[<>]=?|[=:]?)\s*"
    r"(?P<value>.*?)(?:\s+x(?P<times>[\d.]+))?"
)


def _number(text: str, clause: str) -> float:
    try:
        return float(with_point(text.strip()))
    except ValueError:
        raise ValueError(
            f"In the goal '{clause}', '{text.strip()}' should be a number, max or min."
        ) from None


def read_goals(text: str, models: list[Model]) -> dict[str, dict[str, Any]]:
    """The arguments of `optimise`, from text like "Yield max x2; Size < 100; Operator = A"."""
    responses = [model.response.name for model in models]
    levels = {p.name: p.levels for model in models for p in model.encoding.predictors}
    names = sorted([*responses, *levels], key=len, reverse=True)
    pattern = _CLAUSE.replace("NAME", f"(?P<name>{'|'.join(map(re.escape, names))})")
    read: dict[str, dict[str, Any]] = {"goals": {}, "importance": {}, "fixed": {}, "bounds": {}}
    for clause in filter(None, map(str.strip, re.split(r"[;\n]", text))):
        if (match := re.fullmatch(pattern, clause)) is None:
            word = re.split(r"\s*[<>=:]|\s+m(?:ax|in)", clause)[0]
            raise ValueError(
                f"The goal '{clause}' names no response or predictor. {suggestion(word, names)}"
            )
        name, sign, value = match["name"], match["sign"][:1], match["value"]
        is_response = name in responses
        if sign in ("<", ">"):
            kind = "goals" if is_response else "bounds"
            ends = list(
                earlier
                if isinstance(earlier := read[kind].get(name), tuple)
                else (-math.inf, math.inf)
            )
            ends[sign == "<"] = _number(value, clause)
            ends[0] = _number(match["low"], clause) if match["low"] else ends[0]
            read[kind][name] = tuple(ends)
        else:
            is_word = value in ("max", "min") if is_response else bool(levels[name])
            read["goals" if is_response else "fixed"][name] = (
                value if is_word else _number(value, clause)
            )
        if match["times"]:
            read["importance"][name] = _number(match["times"], clause)
    return read


def decided(result: Model | Comparison, typed: Mapping[str, Any], newdata: Any = None) -> Subject:
    """What there is to show of a fit, given any goals or costs and any rows to judge it on."""
    settings = read_settings(typed, DECIDING)
    goals, costs = settings.get("goals"), settings.get("costs")
    if goals and (costs or newdata is not None):
        raise ValueError("Goals go with neither costs nor a second table. Take them in turn.")
    if goals:
        models = [model for _, model in named_models(result)]
        return optimise(result, seed=models[0].seed, **read_goals(goals, models))
    if not isinstance(result, Model):
        if costs or newdata is not None:
            raise ValueError("Costs and a second table go with one model, and not with several.")
        return result
    return (
        assess(result, newdata=newdata, costs=costs) if costs else validann(result, newdata=newdata)
    )
