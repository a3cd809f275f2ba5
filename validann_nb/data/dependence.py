"""How rows hang together: in groups, in space and in time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .blocks import on_a_plane, spatial_blocks
from .hidden_groups import by_identifier, by_region, by_shared_values
from .model_frame import Clues, ModelFrame
from .own_past import past_by_name, past_by_values
from .rows import HiddenGroups
from .times import by_position, steps_in_time
from .typed_table import TypedTable


def with_dependence(
    frame: ModelFrame, clues: Clues, table: TypedTable, folds_in_space: int | None
) -> ModelFrame:
    """`folds_in_space` is None if the folds are not to be made of blocks."""
    if clues.coords and folds_in_space:
        frame = _in_blocks(frame, clues.coords, folds_in_space)
    if frame.rows.groups is None and frame.rows.blocks is None and clues.groups is not False:
        hidden = _hidden_groups(frame, clues, table)
        if clues.groups is not True:
            frame = replace(frame, rows=replace(frame.rows, hidden=hidden))
        elif hidden is None:
            raise ValueError(
                "groups=True found no groups in this table. Name their column instead."
            )
        else:
            frame = replace(frame, rows=replace(frame.rows, groups=hidden.codes))
    return _in_time(frame, clues, len(table))


def _in_blocks(frame: ModelFrame, coords: list[str], folds: int) -> ModelFrame:
    rows = frame.rows
    assert rows.coordinates is not None
    places = on_a_plane(rows.coordinates, coords)
    if rows.groups is not None:  # a group goes where its middle is
        places = pd.DataFrame(places.T).groupby(rows.groups).transform("mean").to_numpy().T
    codes, size = spatial_blocks(places, rows.y, frame.response.is_classes, folds)
    return replace(frame, rows=replace(rows, blocks=codes), block_size=size)


def _hidden_groups(frame: ModelFrame, clues: Clues, table: TypedTable) -> HiddenGroups | None:
    rows, response = frame.rows, frame.response
    of_ids = (by_identifier(name, codes[rows.kept]) for name, codes in clues.ids.items())
    return (
        by_region(table, rows, clues.coords, response.name, response.is_classes)
        if clues.coords
        else next(filter(None, of_ids), None)
        or by_region(table, rows, [], response.name, response.is_classes)
        or by_shared_values(rows, frame.encoding)
    )


def _in_time(frame: ModelFrame, clues: Clues, table_rows: int) -> ModelFrame:
    rows, timeline, series = frame.rows, clues.timeline, clues.series
    shares_moments = timeline.values is not None and pd.Index(timeline.values).has_duplicates
    if series is None and rows.hidden is not None and shares_moments:
        series = np.full(table_rows, -1)
        series[rows.kept] = rows.hidden.codes
    steps = steps_in_time(timeline.values, series, table_rows)[rows.kept]
    past = past_by_values(rows.values, rows.y, steps)
    if past is not None and timeline.values is None and clues.may_guess_time:
        timeline = by_position(table_rows)
    if past is None and not frame.response.is_classes:
        past = past_by_name(frame.encoding.names, frame.response.name, rows.values, rows.y)
    time = None if timeline.values is None else timeline.values[rows.kept]
    rows = replace(rows, steps=steps, time=time, past=past)
    return replace(frame, rows=rows, ordered_by=timeline.in_words)
