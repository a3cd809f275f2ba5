"""A file picker. ipywidgets' own sends one message, which a server drops unseen beyond 10 MB."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from ..views.html import asset


class Upload(anywidget.AnyWidget):
    _esm = asset("static/upload.js")

    description = traitlets.Unicode().tag(sync=True)

    def __init__(self, on_file: Callable[[], None]) -> None:
        super().__init__()
        self.file: tuple[str, bytes] | None = None  # the last one's name and content
        self._on_file = on_file
        self._parts: list[bytes] = []
        self.on_msg(self._receive)

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._parts[message["part"] :] = map(bytes, buffers)
        # The page sends the next part when it hears of this one.
        self.send({"received": message["part"]})
        if message["last"]:
            self.file, self._parts = (message["name"], b"".join(self._parts)), []
            self._on_file()
