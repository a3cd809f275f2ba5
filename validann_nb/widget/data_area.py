"""The part of the Lab where a table is chosen or uploaded, and previewed."""

from collections.abc import Callable
from dataclasses import replace

import ipywidgets as widgets

from ..data.datasets import DATASETS
from ..settings import READING
from ..views import listings
from ..views.display import table_html
from .controller import Source
from .parts import Field, Messages, box, field_for, folded, same_options
from .upload import Upload

_PREVIEW, _READING = 0, 1


class DataArea:
    def __init__(self, on_source: Callable[[Source], None]) -> None:
        self._on_source = on_source
        self._shown: Source | None = None
        self.messages = Messages()
        self.dataset = widgets.Dropdown(options=[("choose…", ""), *same_options(list(DATASETS))])
        self.dataset.observe(self.messages.guarded(self._load_dataset), "value")
        self.upload = Upload(self.messages.guarded(self._read))
        self.reading = {setting.name: field_for(setting) for setting in READING}
        self.read_button = self.messages.button("Read again", "With these options", self._read)
        self.preview = widgets.HTML().add_class("vn-preview")
        options = box(*self.reading.values(), self.read_button, style="vn-fields")
        self._panes = folded(**{"Preview": self.preview, "How to read the file": options})
        pickers = box(
            Field("Data", self.dataset, "A bundled set to practise on."),
            Field("Or your own", self.upload, "A text, Excel, Parquet, Stata or ARFF table."),
            style="vn-fields",
        )
        self.widget = widgets.VBox([pickers, self.messages, self._panes])

    def show(self, source: Source) -> None:
        self._shown, preview = source, listings.preview(source.table, source.about)
        self.preview.value = table_html(replace(preview, title=""))
        self._panes.set_title(_PREVIEW, f"Preview of {source.name}: {preview.title}")
        self.dataset.value = source.name if source.name in DATASETS else ""
        self.messages.say("")

    def fold(self) -> None:
        self._panes.selected_index = None

    def _choose(self, source: Source) -> None:
        self._on_source(source)
        self._panes.selected_index = _PREVIEW

    def _load_dataset(self) -> None:
        if self.dataset.value and not (self._shown and self._shown.name == self.dataset.value):
            self._choose(Source.given(self.dataset.value))

    def _read(self) -> None:
        if self.upload.file is None:
            raise ValueError("Upload a file first.")
        self._panes.selected_index = _READING  # stays on the options if the file needs one
        typed = {name: field.control.value for name, field in self.reading.items()}
        self._choose(Source.uploaded(*self.upload.file, typed))
