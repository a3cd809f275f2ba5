"""Goals, costs, rivals and maps as people type them, for the Lab and the command line alike."""

import math
import re
from collections.abc import Mapping
from typing import Any

from .api.assessment import assess
from .api.comparison import Comparison, compare, named_models
from .api.model import Model
from .api.optimum import optimise
from .api.validation import validann
from .settings import DECIDING, PREPARING, read_settings, with_point
from .stats.thresholds import BALANCED, default_threshold, threshold_names
from .views.pages import Subject
from .words import listed, suggestion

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


def decided(
    result: Model | Comparison, typed: Mapping[str, Any], newdata: Any = None, geotiff: Any = None
) -> Subject:
    """What there is to show of a fit, given any goals, costs, layers, or rows to judge it on."""
    settings = read_settings(typed, (*DECIDING, *PREPARING))
    check_aims(settings, newdata is not None)
    models = [model for _, model in named_models(result)]
    if goals := settings.get("goals"):
        return optimise(result, seed=models[0].seed, **read_goals(goals, models))
    if "layers" in settings and newdata is None and "costs" not in settings:
        options = {name: settings[name] for name in ("scenario", "crs") if name in settings}
        thr = BALANCED if all(model.thresholds for model in models) else None
        if thr and (named := models[0].settings.get("thr")):
            thr = default_threshold(threshold_names(named))
        return result.predict_raster(settings["layers"], geotiff, thr=thr, **options)
    if isinstance(result, Model) and "costs" in settings:
        return assess(result, newdata=newdata, costs=settings["costs"])
    if isinstance(result, Model) and "against" not in settings:
        return validann(result, newdata=newdata)
    if "costs" in settings:
        raise ValueError("Costs go with one model, and not with several.")
    if newdata is None:
        return result
    names = None if isinstance(result, Model) else result.names
    return compare(*models, names=names, newdata=newdata, rivals=settings.get("against"))


def check_aims(settings: Mapping[str, Any], has_new_rows: bool) -> None:
    """A page answers one question."""
    aims = [name for name in ("goals", "costs", "against", "scenario") if name in settings]
    if len(aims) > 1 or (has_new_rows and {"goals", "scenario"} & set(aims)):
        both = listed([*aims, *(["a second table"] if len(aims) == 1 else [])])
        raise ValueError(f"{both.capitalize()} do not go together. Take them in turn.")
    if "against" in settings and not has_new_rows:
        raise ValueError(
            "Other models are compared on new rows. Give a second table, or judge_from=."
        )
    if "scenario" in settings and "layers" not in settings:
        raise ValueError("A scenario is compared with today's layers. Give those too, as layers=.")
