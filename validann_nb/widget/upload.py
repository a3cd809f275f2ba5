"""A file picker. ipywidgets' own sends one message, which a server drops unseen beyond 10 MB."""

from collections.abc import Callable
from typing import Any

import traitlets

from ..views.html import asset
from .state import State, ViewOfState


class _Offer(State):
    description = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int().tag(sync=True)


class Upload(ViewOfState):
    _esm = asset("static/upload.js")

    description = traitlets.Unicode()

    def __init__(self, on_file: Callable[[str, bytes | None], None], most_bytes: int) -> None:
        """`on_file` gets the name and the content, which is None if there was too much of it."""
        super().__init__(state=_Offer(most_bytes=most_bytes))
        traitlets.dlink((self, "description"), (self.state, "description"))
        self._on_file, self._most_bytes = on_file, most_bytes
        self._upload: str | None = None
        self._received = bytearray()
        self.state.on_msg(self._receive)

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """A file that is picked later takes over; the earlier one's parts no longer count."""
        if message["offset"] == 0:
            self._upload, self._received = message["upload"], bytearray()
        if (message["upload"], message["offset"]) != (self._upload, len(self._received)):
            return
        self._received += b"".join(buffers)
        too_large = max(message["size"], len(self._received)) > self._most_bytes
        if too_large or len(self._received) >= message["size"]:
            content = None if too_large else bytes(self._received)
            self._upload, self._received = None, bytearray()
            self._on_file(message["name"], content)
