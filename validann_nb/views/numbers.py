"""Which of a chart's columns are its numbers, and what they are called in a file."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

# These only tell a chart how to join or sort its marks.
_NOT_DATA = ("detail", "order")
# These fields' names say nothing, so they go by the title of their axis.
_BY_TITLE = ("a", "b", "c", "x", "y", "z", "when", "value", "at")
_PLAINER = {"panel": "predictor", "x2": "x to", "y2": "y to"}


class Column(NamedTuple):
    field: str
    heading: str
    is_time: bool = False  # in milliseconds


def whole_table(table: pd.DataFrame) -> list[Column]:
    return [Column(name, table.attrs.get("headings", {}).get(name, name)) for name in table]


def columns_drawn(spec: Any, tables: Mapping[str, pd.DataFrame]) -> dict[str, list[Column]]:
    """By table. Guide lines are left out."""
    found: dict[str, dict[str, Column]] = {}
    for name, channel in _channels(spec, None):
        table, field = tables[name], channel.get("field", "")
        if field in table and not table.attrs.get("is_guide"):
            title = channel.get("title") if field in _BY_TITLE else None
            title = " ".join(title) if isinstance(title, list) else title
            heading = (
                table.attrs.get("headings", {}).get(field) or title or _PLAINER.get(field, field)
            )
            column = Column(field, heading, channel.get("type") == "temporal")
            own = found.setdefault(name, {})
            if field not in own or own[field].heading == field:
                own[field] = column
    return {name: [own[k] for k in tables[name] if k in own] for name, own in found.items()}


def _channels(spec: Any, table: str | None) -> Iterator[tuple[Any, dict[str, Any]]]:
    table = spec.get("data", {}).get("name", table)
    encoding = spec.get("encoding", {}) | {"facet": spec.get("facet", [])}
    for name, channels in encoding.items():
        if name not in _NOT_DATA:
            yield from (
                (table, c) for c in (channels if isinstance(channels, list) else [channels])
            )
    for step in spec.get("transform", []):
        yield from ((table, {"field": field}) for field in step.get("fold", []))
    for part in [*spec.get("layer", []), *([spec["spec"]] if "spec" in spec else [])]:
        yield from _channels(part, table)


def numbers_table(
    columns: dict[str, list[Column]], tables: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """One below another, where a chart draws several tables."""
    parts = []
    for name, own in columns.items():
        part = tables[name][[column.field for column in own]].reset_index(drop=True)
        for field, _, is_time in own:
            if is_time:
                part[field] = pd.to_datetime(part[field].round(), unit="ms").astype(str)
            elif part[field].dtype.kind in "OUT":
                part[field] = part[field].map(
                    lambda v: v.replace("\n", " ") if isinstance(v, str) else v
                )
        parts.append(part)
    headings = {c.field: c.heading for own in reversed(columns.values()) for c in own}
    return pd.concat(parts, ignore_index=True).rename(columns=headings)
