"""A model as plain JSON beside plain arrays, and back. Only the types listed here can be built."""

from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.encoding import Encoding, Predictor
from ..data.folds import Fold
from ..data.gap_codes import GapCodes
from ..data.response import Response
from ..data.rows import Rows
from ..engine.network import Architecture
from ..models.crossval import CrossValidation
from ..models.ensemble import Ensemble
from ..models.model import Model, Variable

# These classes' names and fields are the file format. Changing them needs a migration.
_RECORDS: dict[str, Any] = {
    record.__name__: record
    for record in (
        *(Model, Response, Encoding, Predictor, Ensemble),
        *(Architecture, Rows, CrossValidation, Fold, Variable, GapCodes),
    )
}
_NOT_STORED = {"left_out"}


def encode(value: Any, arrays: list[Array]) -> Any:
    """Anything but a JSON scalar or list becomes {type: content}; arrays are added to `arrays`."""

    def inner(item: Any) -> Any:
        return encode(item, arrays)

    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [inner(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": inner(list(value))}
    if isinstance(value, dict):
        return {"dict": {key: inner(item) for key, item in value.items()}}
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, pd.DataFrame):
        columns = {name: pd.Index(column) for name, column in value.items()}
        return {"table": inner([columns, value.index])}
    if isinstance(value, pd.Index):
        return {"index": inner(_index_parts(value))}
    if _RECORDS.get(type(value).__name__) is not type(value):
        raise TypeError(f"A {type(value).__name__} cannot be stored in a model file.")
    names = [field.name for field in fields(value) if field.name not in _NOT_STORED]
    return {type(value).__name__: {name: inner(getattr(value, name)) for name in names}}


def _plain(label: Any) -> Any:
    if isinstance(label, tuple):
        return tuple(map(_plain, label))
    return None if pd.isna(label) else label if isinstance(label, str | Real) else str(label)


def _index_parts(index: pd.Index) -> list[Any]:
    name = _plain(index.name)
    if isinstance(index, pd.RangeIndex):
        return ["range", name, index.start, index.stop, index.step]
    if isinstance(index, pd.MultiIndex):
        return ["levels", name, *map(index.get_level_values, range(index.nlevels))]
    if isinstance(index, pd.PeriodIndex):
        return ["periods", name, index.asi8, index.freqstr]
    if isinstance(index.dtype, pd.DatetimeTZDtype):
        zone = getattr(index.tz, "key", None) or getattr(index.tz, "zone", None)
        if zone is None:  # a fixed offset, such as +01:00
            zone = int(index.dropna()[0].utcoffset().total_seconds())
        return ["moments", name, index.tz_convert(None).to_numpy(), zone]
    if isinstance(index.dtype, np.dtype) and index.dtype != object:
        return ["values", name, index.to_numpy()]
    return ["values", name, [_plain(label) for label in index]]


def _index(kind: str, name: Any, *parts: Any) -> pd.Index:
    if kind == "range":
        return pd.RangeIndex(*parts, name=name)
    if kind == "levels":
        return pd.MultiIndex.from_arrays(parts)
    if kind == "periods":
        return pd.PeriodIndex.from_ordinals(parts[0], freq=parts[1], name=name)
    if kind == "moments":
        return pd.DatetimeIndex(parts[0], name=name).tz_localize("UTC").tz_convert(parts[1])
    return pd.Index(parts[0], name=name, tupleize_cols=False)


def decode(value: Any, arrays: list[Array]) -> Any:
    if isinstance(value, list):
        return [decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        return arrays[content]
    if isinstance(content, dict):
        entries = {key: decode(item, arrays) for key, item in content.items()}
        return entries if kind == "dict" else _RECORDS[kind](**entries)
    parts = decode(content, arrays)
    return {"tuple": lambda *items: items, "table": pd.DataFrame, "index": _index}[kind](*parts)
