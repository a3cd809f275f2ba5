"""Lags, layers and a split in time as people type them, for the Lab and the command line alike."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .data.lags import lagged, split_at
from .rasters.layers import open_layers
from .rasters.sites import extract
from .settings import PREPARING, SETTINGS, read_settings
from .words import suggestion


@dataclass(frozen=True)
class Prepared:
    table: pd.DataFrame
    later: pd.DataFrame | None
    code: list[str]  # Python that makes `data` so


def read_lags(text: str, columns: list[str]) -> dict[str, str]:
    """From text like "flow 1-3; rain 0-2, sum 0-29"."""
    names = "|".join(map(re.escape, sorted(columns, key=len, reverse=True)))
    lags: dict[str, str] = {}
    for clause in filter(None, map(str.strip, re.split(r"[;\n]", text))):
        if (match := re.fullmatch(rf"({names})(?:\s*[:=]\s*|\s+)(.+)", clause)) is None:
            word = re.split(r"\s*[:=]|\s+(?:\d|mean|sum|min|max)", clause)[0]
            hint = f"Write it like '{word} 1-3'." if word in columns else suggestion(word, columns)
            raise ValueError(f"The lags '{clause}' need a column and its steps. {hint}")
        lags[match[1]] = ", ".join(filter(None, [lags.get(match[1]), match[2]]))
    return lags


def _call(function: str, *values: Any, **keywords: Any) -> str:
    arguments = [*map(repr, values), *(f"{name}={value!r}" for name, value in keywords.items())]
    return f"vn.{function}({', '.join(['data', *arguments])})"


def prepared(table: pd.DataFrame, typed: Mapping[str, Any]) -> Prepared:
    """`typed` also has the fit's settings, which name the time, the groups and the coordinates."""
    settings, code, later = read_settings(typed, (*PREPARING, *SETTINGS)), [], None

    def given(*names: str) -> dict[str, Any]:
        return {name: settings[name] for name in names if settings.get(name)}

    if layers := settings.get("layers"):
        found = open_layers(layers).by_name
        if any(name not in table.columns for name in found):
            options = given("coords", "crs")
            if "random_sites" in settings:
                options |= {"background": settings["random_sites"], "seed": settings.get("seed", 0)}
            table = extract(table, layers, **options)
            code.append(f"data = {_call('extract', layers, **options)}")
    elif unused := [s.label for s in PREPARING if s.name in given("crs", "random_sites")]:
        raise ValueError(f"“{unused[0]}” goes with layers, and none were given.")
    if "lags" in settings:
        lags, options = read_lags(settings["lags"], list(table.columns)), given("time")
        options |= {"groups": settings["groups"]} if isinstance(settings.get("groups"), str) else {}
        table = lagged(table, lags, **options)
        code.append(f"data = {_call('lagged', lags, **options)}")
    if start := settings.get("judge_from"):
        table, later = split_at(table, start, **given("time"))
        code.append(f"data, newdata = {_call('split_at', start, **given('time'))}")
    return Prepared(table, later, code)
