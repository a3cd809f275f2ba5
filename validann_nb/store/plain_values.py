"""Tables and indexes as plain values and arrays, and back."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

type Record = dict[str, Any]


def table_record(table: pd.DataFrame) -> Record:
    columns = [index_record(pd.Index(column).rename(name)) for name, column in table.items()]
    return {"table": {"index": index_record(table.index), "columns": columns}}


def table_from(record: Record) -> pd.DataFrame:
    columns = map(index_from, record["table"]["columns"])
    return pd.DataFrame({c.name: c for c in columns}, index_from(record["table"]["index"]))


def _plain(label: Any) -> Any:
    if isinstance(label, tuple):
        return list(map(_plain, label))
    return None if pd.isna(label) else label if isinstance(label, str | Real) else str(label)


def _label(plain: Any) -> Any:
    return tuple(map(_label, plain)) if isinstance(plain, list | tuple) else plain


def index_record(index: pd.Index) -> Record:
    record: Record = {"name": _plain(index.name)}
    if isinstance(index, pd.RangeIndex):
        return record | {"range": [index.start, index.stop, index.step]}
    if isinstance(index, pd.MultiIndex):
        return {"levels": [index_record(index.get_level_values(n)) for n in range(index.nlevels)]}
    if isinstance(index, pd.PeriodIndex):
        return record | {"periods": index.asi8, "frequency": index.freqstr}
    if isinstance(index.dtype, pd.DatetimeTZDtype):
        zone = getattr(index.tz, "key", None) or getattr(index.tz, "zone", None)
        if zone is None:  # a fixed offset, such as +01:00
            zone = int(index.dropna()[0].utcoffset().total_seconds())
        return record | {"values": index.tz_convert(None).to_numpy(), "zone": zone}
    if isinstance(index.dtype, np.dtype) and index.dtype != object:
        return record | {"values": index.to_numpy()}
    return record | {"values": [_plain(label) for label in index]}


def index_from(record: Record) -> pd.Index:
    if "levels" in record:
        return pd.MultiIndex.from_arrays(list(map(index_from, record["levels"])))
    name = _label(record["name"])
    if "range" in record:
        return pd.RangeIndex(*record["range"], name=name)
    if "periods" in record:
        return pd.PeriodIndex.from_ordinals(record["periods"], freq=record["frequency"], name=name)
    values = record["values"]
    if "zone" in record:
        return pd.DatetimeIndex(values, name=name).tz_localize("UTC").tz_convert(record["zone"])
    labels = list(map(_label, values)) if isinstance(values, list) else values
    return pd.Index(labels, name=name, tupleize_cols=False)
