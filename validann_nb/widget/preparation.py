"""The part of the Lab that adds lags or layers to a table, and sets later rows aside."""

from dataclasses import replace

from ..data.blocks import likely_coordinates
from ..data.table import names_of
from ..settings import PREPARING
from ..words import count
from . import lean
from .controls import Controls
from .data_area import DataArea
from .parts import Messages, box, typed_fields
from .sources import Source

_ROLES = ("time", "groups", "coords", "seed")


class PreparationArea:
    def __init__(self, controls: Controls, areas: tuple[DataArea, DataArea], shared: bool) -> None:
        self._controls = controls
        self._data_area, self._second_area = areas
        self._later: Source | None = None
        self.messages, self.fields = Messages(), typed_fields(PREPARING, shared)
        self.button = self.messages.button("Prepare", "From the table as it was", self._prepare)
        fields = box(*self.fields.values(), style="vn-fields")
        self.widget = lean.VBox([fields, box(self.button, style="vn-actions"), self.messages])

    def _prepare(self) -> None:
        before = self._controls.read()
        assert before.source is not None
        typed = {name: field.control.value for name, field in self.fields.items()}
        typed |= {name: before.typed.get(name) for name in _ROLES}
        if typed.get("layers") and not typed["coords"]:
            typed["coords"] = tuple(likely_coordinates(before.source.table, surely=False))
        source, later = before.source.prepared(typed)
        columns = list(source.table.columns)
        # What the user had chosen stands, as far as its columns are still there.
        responses = tuple(name for name in before.responses if name in columns)
        added = [name for name in columns if name not in before.source.table.columns]
        predictors = tuple(name for name in columns if name in (*before.predictors, *added))
        lost = set(before.source.table.columns) - set(columns)
        kept = {k: v for k, v in before.typed.items() if not lost & set(names_of(v))}
        if typed.get("random_sites") or not responses:
            responses = (source.response or columns[-1],)
        taken = (*responses, *names_of(typed["coords"]))
        self._controls.restore(
            replace(
                before,
                source=source,
                responses=responses,
                predictors=tuple(name for name in predictors if name not in taken),
                typed=kept | ({"coords": typed["coords"]} if typed["coords"] else {}),
            )
        )
        self._data_area.show(source)
        if later or self._second_area.source is self._later:
            self._second_area.show(later)
        self._later = later
        judged = (
            ""
            if later is None
            else f" It will be judged on {count(len(later.table), 'later row')}."
        )
        size = f"{count(len(source.table), 'row')} and {count(len(columns), 'column')}"
        self.messages.say(f"The table has {size}.{judged}")
