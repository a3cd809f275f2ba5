"""Format 1, of release 0.1.0: values tagged with the names of that release's classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Array
from ...stats.thresholds import boyce

type Record = dict[str, Any]


def as_format_2(document: Record, read_array: Callable[[str], Array]) -> Record:
    arrays = [read_array(f"{number}.npy") for number in range(document["arrays"])]
    model = _untagged(document["model"], arrays)
    rows, validation, details = model["rows"], model["validation"], model["details"]
    predictors, settings = model["encoding"]["predictors"], model["settings"]
    lines = [None] * len(predictors) if rows is None else rows["values"]
    if rows is not None:
        # That release fitted gap codes as measurements, and looked for no groups.
        settings = settings | {"gap_codes": False, "groups": settings.get("groups") or False}
        rows = rows | {
            "gaps": list(rows["gaps"].items()),
            "coordinates": details.get("coordinates"),
            **dict.fromkeys(["blocks", "past", "hidden_groups"]),
        }
    details_now = _details(model)
    kept = ("method", "members", "value", "history", "stopped", "versions", "data_code")
    return {key: model[key] for key in kept} | {
        "settings": settings,
        "response": _column(model["response"], rows and rows["y"])
        | {"output_per_class": False, "family": "gaussian"},
        "predictors": list(map(_column, predictors, lines, strict=True)),
        "unnamed_columns": model["encoding"]["unnamed_columns"],
        "networks": _networks(model["ensemble"]),
        "decay": details.get("decay", settings.get("decay")),
        "thresholds": details.get("thresholds", {}),
        "performance": details_now.pop("performance"),
        "details": details_now,
        "rows": rows,
        "held_out": validation and _held_out(validation),
        "digest": None,
    }


def _untagged(value: Any, arrays: list[Array]) -> Any:
    if isinstance(value, list):
        return [_untagged(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag == "array":
        return arrays[content]
    if isinstance(content, dict):
        entries = {key: _untagged(item, arrays) for key, item in content.items()}
        return {"variable": entries["name"]} if tag == "Variable" else entries
    parts = _untagged(content, arrays)
    if tag == "table":
        columns = [column | {"name": name} for name, column in parts[0].items()]
        return {"table": {"index": parts[1], "columns": columns}}
    return _index(*parts) if tag == "index" else parts


def _index(kind: str, name: Any, *parts: Any) -> Record:
    if kind in ("range", "levels"):
        return {"name": name, kind: list(parts)}
    keys = {
        "periods": ("periods", "frequency"),
        "moments": ("values", "zone"),
        "values": ("values",),
    }
    return {"name": name, **dict(zip(keys[kind], parts, strict=True))}


def _column(column: Record, values: Array | None) -> Record:
    span = None
    if values is not None and not column["levels"]:
        span = [float(np.fmin.reduce(values)), float(np.fmax.reduce(values))]
    span = span if span and span[0] < span[1] else None
    return column | {"range": span, "gap_codes": [], "is_id": False}


def _networks(ensemble: Record) -> Record:
    return ensemble | ensemble["arch"] | {"warp": None, "floor": None}


def _held_out(validation: Record) -> Record:
    pairs = zip(validation["folds"], validation["ensembles"], strict=True)
    folds = [fold | {"networks": _networks(ensemble)} for fold, ensemble in pairs]
    kept = {"scheme": validation["scheme"], "folds": folds, "outputs": validation["outputs"]}
    return kept | {"thresholds": {}, "mean_outputs": {}, "new_groups": None}


def _details(model: Record) -> Record:
    names = ("par_of", "training_rase", "validation_rase", "oob_rase")
    details = {name: model["details"].get(name) for name in names}
    for name in ("performance", "published_performance"):
        table = model["details"].get(name)
        index = _pooled_boyce(model) if table and name == "performance" else np.nan
        details[name] = table and _with_boyce(table["table"], index)
    return details


def _pooled_boyce(model: Record) -> float:
    rows, validation = model["rows"], model["validation"]
    tested = np.concatenate([fold["test"] for fold in validation["folds"]])
    scores, present = (
        validation["outputs"]["held_out"][0],
        rows["y"][tested] == model["response"]["positive"],
    )
    return boyce(*((scores[side], rows["weights"][tested][side]) for side in (present, ~present)))[
        0
    ]


def _with_boyce(table: Record, index: float) -> Record:
    """That release's BOYCE was flexsdm's."""
    columns = [c | {"name": c["name"].replace("BOYCE", "BOYCE_flexsdm")} for c in table["columns"]]
    rows = len(columns[0]["values"])
    for name, value in (("BOYCE_mean", index), ("BOYCE_sd", np.nan)):
        columns.append({"name": name, "values": np.full(rows, value)})
    return {"table": table | {"columns": columns}}
