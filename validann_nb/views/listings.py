"""Tables about the work itself: the data that is loaded, the runs made, and the fits stored."""

import numpy as np
import pandas as pd

from ..data.cells import describe_stray_words
from ..data.roles import reason_to_leave_out
from ..data.typed_table import DATES, NUMBERS, TypedTable
from ..fitting.model import FittedModel
from ..words import count, number
from .blocks import Table

_MOST_COLUMNS = 300


def _example(value: object) -> str:
    text = number(value, 5) if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
    return text if len(text) <= 24 else f"{text[:23]}…"


def _describe(table: TypedTable, name: str) -> dict[str, object]:
    column, kind, reason = table.frame[name], table.type_of(name), reason_to_leave_out(table, name)
    if kind not in (DATES, NUMBERS):
        kind = count(column.nunique(), "category", "categories")
    return {
        "Holds": kind,
        "Gaps": int(column.isna().sum()),
        "First values": "; ".join(map(_example, column.dropna().head(4).tolist())),
        "Note": describe_stray_words(name, column)
        or (f"Not a predictor: {reason}" if reason else ""),
    }


def preview(table: pd.DataFrame, about: str) -> Table:
    shown = TypedTable(table.iloc[:, :_MOST_COLUMNS])
    lines = pd.DataFrame([_describe(shown, name) for name in shown.frame], shown.frame.columns)
    lines = lines.loc[:, (lines != "").any()]
    title = f"{count(len(table), 'row')} and {count(table.shape[1], 'column')}"
    if table.shape[1] > _MOST_COLUMNS:
        about += f" Only the first {_MOST_COLUMNS} columns are listed."
    return Table("preview", title, about, lines.rename_axis("Column"))


def _held_out_in_words(scores: pd.Series) -> str:
    names = [
        name for name in ("RMSE", "CE", "Accuracy", "AUC") if not np.isnan(scores.get(name, np.nan))
    ]
    return ", ".join(f"{name} {number(scores[name])}" for name in names) or "none"


def describe_run(model: FittedModel, name: str) -> dict[str, str]:
    scores = _held_out_in_words(model.scores.loc["held_out"]) if model.tested_rows else "none"
    return {"Response": model.response.name, "Model": name, "Held-out scores": scores}


def history(lines: dict[int, dict[str, str]], current: int) -> Table:
    table = pd.DataFrame(list(lines.values()), pd.Index(lines, name="Run"))
    return Table("history", "", "", table, lead=current)


def stored_fits(stored: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {
            "Name": stored["name"],
            "Saved (UTC)": stored["time"].dt.strftime("%Y-%m-%d %H:%M"),
            "Method": stored["method"],
            "Response": stored["response"],
            "Held-out scores": [_held_out_in_words(line) for _, line in stored.iterrows()],
        }
    )
    return Table("fits", "", "", table.rename_axis("Id"))
