"""The part of the Lab where a table is chosen or uploaded, and previewed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..data.datasets import DATASETS
from ..reading.workbook import SeveralSheetsError
from ..settings import READING
from ..views import listings
from ..views.display import table_html
from . import lean
from .parts import Field, Messages, box, field_for, folded, same_options
from .sources import Source
from .upload import Upload
from .wording import in_controls

_UPLOAD_HELP = "A text, Excel, Parquet, Stata or ARFF table."


class DataArea:
    def __init__(
        self,
        label: str,
        about: str,
        on_source: Callable[[Source | None], None],
        offered: Sequence[Source],
        upload_mb: int,
        shared: bool,
    ) -> None:
        self.source: Source | None = None
        self._on_source, self._upload_mb, self._shared = on_source, upload_mb, shared
        self._tables = {source.name: source for source in offered}
        self._file: tuple[str, bytes] | None = None
        self._quiet = False
        self.messages = Messages()
        self.dataset = lean.Dropdown()
        self.upload = Upload(self._receive, upload_mb * 1_000_000)
        self.reading = {setting.name: field_for(setting) for setting in READING}
        self.read_button = self.messages.button("Read again", "With these options", self._read)
        self.preview = lean.HTML().add_class("vn-preview")
        options = box(*self.reading.values(), self.read_button, style="vn-fields")
        self._preview, self._options = (
            folded(Preview=self.preview),
            folded(**{"How to read the file": options}),
        )
        menu, upload = (
            Field(label, self.dataset, about),
            Field("Or your own", self.upload, _UPLOAD_HELP),
        )
        self.pickers = box(menu, upload, style="vn-fields").add_class("vn-wide")
        self.widget = lean.VBox([self.pickers, self.messages, self._options, self._preview])
        self.show(None)
        self.dataset.observe(self.messages.guarded(self._load), "value")
        self.reading["sheet"].control.observe(self._sheet_chosen, "value")

    def show(self, source: Source | None) -> None:
        self.source, self._quiet = source, True
        if source is not None:
            self._tables[source.name] = source
            preview = listings.preview(source.table, in_controls(source.about))
            self.preview.value = table_html(replace(preview, title=""))
            self._preview.set_title(0, f"Preview of {source.name}: {preview.title}")
        names = list(dict.fromkeys([*self._tables, *DATASETS]))
        self.dataset.options = [("choose…", ""), *same_options(names)]
        self.dataset.value, self._quiet = source.name if source else "", False
        lean.set_visible(self._preview, source is not None)
        lean.set_visible(
            self._options, self._file is not None and (source is None or bool(source.file))
        )
        self.messages.say("")

    def fold(self) -> None:
        self._preview.selected_index = self._options.selected_index = None

    def _choose(self, source: Source | None) -> None:
        self.show(source)
        self._on_source(source)
        self._preview.selected_index, self._options.selected_index = 0, None

    def _load(self) -> None:
        if not self._quiet:
            name = self.dataset.value
            self._choose(self._tables.get(name) or Source.given(name) if name else None)

    def _receive(self, name: str, content: bytes | None) -> None:
        """Each file starts afresh: what suited the last one could misread it."""
        self._file = None if content is None else (name, content)
        self._offer_sheets([])
        for field in self.reading.values():
            field.control.value = ""
        self.messages.guarded(self._read if self._file else partial(self._refuse, name))()

    def _refuse(self, name: str) -> None:
        self._choose(None)
        raise ValueError(f"'{name}' is over the limit of {self._upload_mb:,} MB. Use fewer rows.")

    def _offer_sheets(self, sheets: list[str]) -> None:
        self.reading["sheet"].control.options = [("choose…", ""), *same_options(sheets)]
        lean.set_visible(self.reading["sheet"], bool(sheets))

    def _sheet_chosen(self, change: Any) -> None:
        if change["new"]:
            self.read_button.click()

    def _read(self) -> None:
        assert self._file is not None
        typed = {name: field.control.value for name, field in self.reading.items()}
        try:
            source = Source.uploaded(*self._file, typed, self._shared)
        except Exception as error:
            # The earlier table stays in the menu, but Fit must not take it for this file.
            self._choose(None)
            self._options.selected_index = 0
            if isinstance(error, SeveralSheetsError):
                self._offer_sheets(error.sheets)
                raise ValueError("Several sheets hold data. Choose one under “Sheet”.") from None
            raise
        self._choose(source)
