"""The figures of a series, and the scores of its parts."""

from functools import partial

import pandas as pd

from ...validation import breakdowns
from ...validation.diagnostics import Diagnostics
from ...validation.structure import FEWEST_TO_SHOW
from ..blocks import Block, Figure, Table
from ..charts.series import MOST_STEPS, SeriesCharts
from .verdict import IN_THE_SAME_UNITS

KGE_IN_WORDS = "KGE (Kling-Gupta efficiency) joins correlation, spread and bias; 1 is perfect."
_MOST_GROUPS = 1000


def series_figures(charts: SeriesCharts) -> list[Block]:
    text = "Look for stretches where the lines part."
    if charts.bounds is not None:
        text += " The band is the 90% prediction interval."
    if len(charts.pairs) > MOST_STEPS:
        text += " Of so long a series, the highest and lowest of each stretch are drawn."
    text += " To zoom, pinch or scroll with Ctrl; drag to move, and double-click to see all."
    title = "Observed and predicted, over time"
    figures: list[Block] = [Figure("series", title, text, partial(charts.over_time, False), True)]
    below = ""
    if charts.least is not None:
        below = " Values too small for the axis are drawn along its foot."
        text = f"Low values show as clearly here as peaks do above.{below}"
        build = partial(charts.over_time, True)
        figures.append(
            Figure("series_log", "The same on a logarithmic axis", text, build, True, True)
        )
    text = (
        "Each line is sorted by itself, so it shows whether high and low values are as common as "
        f"they should be, but not whether they come at the right time.{below}"
    )
    return [*figures, Figure("duration", "Duration curve", text, charts.duration)]


def _table(name: str, title: str, text: str, lines: pd.DataFrame, folded: bool) -> Table:
    lines = lines.rename(columns={"rows": "Rows", "mean": "Mean observed"})
    lines = lines.rename_axis(str(lines.index.name).capitalize())
    return Table(name, title, text, lines, folded=folded, rounded_like=IN_THE_SAME_UNITS)


def group_tables(diagnostics: Diagnostics, include_rows: bool) -> list[Block]:
    """Only on request, since the groups' names can be people's."""
    pairs, groups = diagnostics.pairs, diagnostics.groups
    if pairs is None or groups is None or not (diagnostics.names_groups and include_rows):
        return []
    table = breakdowns.by_group(pairs, groups)
    text = "Scores of all rows together gain from the differences between groups; these do not."
    if not pairs.response.is_classes:
        text += f" The median CE is {table['CE'].median():z.2f}. {KGE_IN_WORDS}"
    if len(table) > _MOST_GROUPS:
        text += f" These are the first {_MOST_GROUPS:,} of {len(table):,}."
    return [_table("by_group", "Scores by group", text, table[:_MOST_GROUPS], len(table) > 30)]


def part_tables(diagnostics: Diagnostics, include_rows: bool) -> list[Block]:
    pairs, blocks = diagnostics.pairs, list[Block]()
    assert pairs is not None
    seasons = breakdowns.by_season(pairs)
    if seasons is not None and (include_rows or seasons["rows"].min() >= FEWEST_TO_SHOW):
        text = f"CE is against each season's own mean, which is a harder test. {KGE_IN_WORDS}"
        blocks.append(_table("by_season", "Scores by season", text, seasons, False))
    # The ends of the ranges are the values of single rows.
    if include_rows and (ranges := breakdowns.by_range(pairs)) is not None:
        text = (
            "ME is observed minus predicted. Even a sound model is somewhat too low in the highest "
            "range and too high in the lowest, since those rows were picked by what happened."
        )
        title = "Errors by range of the response"
        blocks.append(_table("by_range", title, text, ranges, pairs.time is None))
    return blocks
