"""A model as a record of plain values and arrays, and back. The keys here are the file format,
which docs/model-files.md describes; the classes' own names and fields are free to change.
"""

from typing import Any

import pandas as pd

from ..data.encoding import Encoding, Predictor
from ..data.gap_codes import GapCodes
from ..data.mixture import Mixture
from ..data.response import Response
from ..data.rows import FittedRows, HiddenGroups
from ..data.scheme import Fold
from ..engine.network import Architecture
from ..fitting.digest import Digest
from ..fitting.ensemble import Ensemble
from ..fitting.held_out import HeldOut
from ..fitting.model import FittedModel, Variable
from ..fitting.territory import Territory
from ..fitting.warp import Warp
from ..methods import METHODS
from ..statements import Check, Finding, Verdict
from ..stats.intervals import Widths
from .plain_values import Record, index_from, index_record, table_from, table_record


def _same(*names: str) -> dict[str, str]:
    return dict(zip(names, names, strict=True))


# For the parts whose values are plain already: each key in the file, and the field that holds it.
_ARCHITECTURE = _same("inputs", "hidden", "outputs", "act_hid", "act_out", "skip")
_NETWORKS = _same("weights", "shares", "fill", "offset", "scale", "threshold", "floor")
_WARP = _same("centre", "width")
_FOLD = _same("train", "test")
_ROWS = _same("kept", "values", "y", "weights", "steps", "time", "groups", "coordinates", "dropped")
_ROWS |= _same("blocks", "past")
_HIDDEN = _same("codes", "in_words", "setting", "column")
_HELD_OUT = _same("outputs", "thresholds") | {"scheme": "folds_in_words", "mean_outputs": "levels"}
_MODEL = _same("value", "history", "decay", "thresholds", "stopped", "versions", "data_code")
_FINDING = _same(
    "code", "severity", "validity", "title", "evidence", "advice", "chart", "about_the_fit"
)
_VERDICT = _same("validity", "question", "status", "text", "checks")
_DIGEST = _same(
    "rows", "table_rows", "tested_rows", "checksum", "outlines", "spreads", "rare_levels"
)
_DIGEST |= _same("hidden_groups", "past") | {"scheme": "folds_in_words"}
_DIGEST_TABLES = _same("scores", "score_intervals", "importance", "importance_spread")
_DIGEST_TABLES |= _same("importance_together", "effects", "interactions")
_WIDTHS = _same("knots", "sizes", "spreads", "heed", "quantiles", "surface", "floor")
_MIXTURE = _same("parts", "total", "slack")
_TERRITORY = _same("inputs", "origin", "whitening", "centres")


def _pick(part: Any, keys: dict[str, str]) -> Record:
    return {key: getattr(part, field) for key, field in keys.items()}


def _fields(record: Record, keys: dict[str, str]) -> dict[str, Any]:
    return {field: record[key] for key, field in keys.items()}


def to_record(model: FittedModel) -> Record:
    response, rows, held_out = model.response, model.rows, model.validation
    performance = model.threshold_scores
    details = METHODS[model.method].details_to_record(model.details)
    return _pick(model, _MODEL) | {
        "method": model.method,
        "settings": {
            k: {"variable": v.name} if isinstance(v, Variable) else v
            for k, v in model.settings.items()
        },
        "response": _column_record(response)
        | {
            "kind": response.kind,
            "positive": response.positive,
            "output_per_class": response.output_per_class,
            "family": response.family,
            "background": response.background,
        },
        "predictors": [
            _column_record(p) | {"gap_input": p.gap_input, "is_id": p.is_id}
            for p in model.encoding.predictors
        ],
        "unnamed_columns": model.encoding.unnamed_columns,
        "networks": _networks_record(model.predictor),
        "members": table_record(model.members),
        "details": {
            k: table_record(v) if isinstance(v, pd.DataFrame) else v for k, v in details.items()
        },
        "performance": None if performance is None else table_record(performance),
        "rows": rows and _rows_record(rows),
        "held_out": held_out and _held_out_record(held_out),
        "digest": model.digest and _digest_record(model.digest),
    }


def from_record(record: Record) -> FittedModel:
    method, response, rows = METHODS[record["method"]], record["response"], record["rows"]
    predictors = (
        Predictor(**_column(p), gap_input=p["gap_input"], is_id=p["is_id"])
        for p in record["predictors"]
    )
    details = {k: table_from(v) if isinstance(v, dict) else v for k, v in record["details"].items()}
    return FittedModel(
        method,
        Response(
            **_column(response),
            kind=response["kind"],
            positive=response["positive"],
            output_per_class=response["output_per_class"],
            family=response["family"],
            background=response.get("background", False),
        ),
        Encoding(tuple(predictors), record["unnamed_columns"]),
        _networks(record["networks"]),
        {
            k: Variable(v["variable"]) if isinstance(v, dict) else v
            for k, v in record["settings"].items()
        },
        rows=rows and _rows(rows),
        threshold_scores=record["performance"] and table_from(record["performance"]),
        validation=record["held_out"] and _held_out(record["held_out"]),
        digest=record["digest"] and _digest(record["digest"]),
        members=table_from(record["members"]),
        details=method.details_from_record(details),
        **_fields(record, _MODEL),
    )


def _column_record(column: Response | Predictor) -> Record:
    known = column.gap_codes
    return {
        "name": column.name,
        "levels": column.levels,
        "range": known.span,
        "gap_codes": known.seen,
    }


def _column(record: Record) -> dict[str, Any]:
    known = GapCodes(record["range"] and tuple(record["range"]), tuple(record["gap_codes"]))
    return {"name": record["name"], "levels": tuple(record["levels"]), "gap_codes": known}


def _rows_record(rows: FittedRows) -> Record:
    return _pick(rows, _ROWS) | {
        "index": index_record(rows.index),
        "gaps": list(rows.gaps.items()),
        "group_labels": rows.group_labels,
        "hidden_groups": rows.hidden and _pick(rows.hidden, _HIDDEN),
    }


def _rows(record: Record) -> FittedRows:
    hidden = record["hidden_groups"] and HiddenGroups(**_fields(record["hidden_groups"], _HIDDEN))
    index, gaps = index_from(record["index"]), dict(record["gaps"])
    labels = tuple(record.get("group_labels", ()))
    return FittedRows(
        index=index, gaps=gaps, hidden=hidden, group_labels=labels, **_fields(record, _ROWS)
    )


def _networks_record(networks: Any) -> Record:
    warp = networks.warp and _pick(networks.warp, _WARP)
    return _pick(networks.arch, _ARCHITECTURE) | _pick(networks, _NETWORKS) | {"warp": warp}


def _networks(record: Record) -> Ensemble:
    networks = Ensemble(
        Architecture(**_fields(record, _ARCHITECTURE)),
        warp=record["warp"] and Warp(**_fields(record["warp"], _WARP)),
        **_fields(record, _NETWORKS),
    )
    networks.arch.layers(networks.weights)  # which fails unless they fit
    return networks


def _held_out_record(held_out: HeldOut) -> Record:
    pairs = zip(held_out.folds, held_out.predictors, strict=True)
    folds = [_pick(fold, _FOLD) | {"networks": _networks_record(fitted)} for fold, fitted in pairs]
    by_group = held_out.new_groups and _held_out_record(held_out.new_groups)
    return _pick(held_out, _HELD_OUT) | {"folds": folds, "new_groups": by_group}


def _held_out(record: Record) -> HeldOut:
    folds = tuple(Fold(**_fields(fold, _FOLD)) for fold in record["folds"])
    predictors = tuple(_networks(fold["networks"]) for fold in record["folds"])
    by_group = record["new_groups"] and _held_out(record["new_groups"])
    return HeldOut(
        folds=folds, predictors=predictors, new_groups=by_group, **_fields(record, _HELD_OUT)
    )


def _digest_record(digest: Digest) -> Record:
    tables = {key: table_record(table) for key, table in _pick(digest, _DIGEST_TABLES).items()}
    return (
        _pick(digest, _DIGEST)
        | tables
        | {
            "widths": {line: _pick(widths, _WIDTHS) for line, widths in digest.widths.items()},
            "territory": _pick(digest.territory, _TERRITORY),
            "mixture": digest.mixture and _pick(digest.mixture, _MIXTURE),
            "findings": [_pick(finding, _FINDING) for finding in digest.findings],
            "verdicts": [_pick(verdict, _VERDICT) for verdict in digest.verdicts],
        }
    )


def _digest(record: Record) -> Digest:
    return Digest(
        **_fields(record, _DIGEST),
        **{field: table_from(table) for field, table in _fields(record, _DIGEST_TABLES).items()},
        widths={line: Widths(**_fields(one, _WIDTHS)) for line, one in record["widths"].items()},
        territory=Territory(**_fields(record["territory"], _TERRITORY)),
        mixture=Mixture(**_fields(record["mixture"], _MIXTURE)) if record.get("mixture") else None,
        findings=[Finding(**_fields(finding, _FINDING)) for finding in record["findings"]],
        verdicts=list(map(_verdict, record["verdicts"])),
    )


def _verdict(record: Record) -> Verdict:
    fields = _fields(record, _VERDICT)
    return Verdict(checks=tuple(map(Check._make, fields.pop("checks"))), **fields)
