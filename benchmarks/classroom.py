"""The memory that each visitor of a served Lab takes, and the wait when all press Fit at once.

Each visitor is a real session of the server. They send the page's messages without a browser, as
twenty browsers would need the machine for themselves.
"""

import asyncio
import json
import re
import sys
import tempfile
import uuid
from time import perf_counter

import numpy as np
import psutil
from common import HERE, show, show_machine
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

sys.path.append(str(HERE.parent / "tests" / "browser"))
from driving import Server

VISITORS = 20


class Visitor:
    async def arrive(self, server):
        query, self.session = f"?token={server.token}", uuid.uuid4().hex
        page = await AsyncHTTPClient(max_clients=VISITORS).fetch(
            f"{server.address}/{query}", request_timeout=600
        )
        kernel = re.search(r'"kernelId": "([\w-]+)"', page.body.decode())[1]
        address = f"ws{server.address[4:]}/api/kernels/{kernel}/channels{query}"
        self.socket = await websocket_connect(address, max_message_size=10**8)
        control = {"comm_id": "control", "target_name": "jupyter.widget.control", "data": {}}
        self.send("comm_open", control, {"version": "1.0.0"})
        self.tell("control", method="request_states")
        self.states = (await self.hear(lambda data: "states" in data))["states"]
        return self

    def send(self, kind, content, metadata=()):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.session}
        header |= {"username": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": dict(metadata)}
        self.socket.write_message(json.dumps(message | {"channel": "shell", "content": content}))

    def tell(self, widget, **data):
        self.send("comm_msg", {"comm_id": widget, "data": data})

    async def hear(self, awaited):
        while True:
            data = json.loads(await self.socket.read_message())["content"].get("data", {})
            if awaited(data):
                return data

    def widget(self, label):
        found = self.states.items()
        return next((key, w["state"]) for key, w in found if w["state"].get("description") == label)

    async def fit(self, table):
        menu, state = self.widget("Data")
        began, index = perf_counter(), state["_options_labels"].index(table)
        self.tell(menu, method="update", state={"index": index})
        self.tell(self.widget("Fit")[0], method="custom", content={"event": "click"})
        await self.hear(lambda data: "page" in data.get("state", {}))
        return perf_counter() - began


def megabytes_each(server):
    """Memory that processes share is split between them."""
    kernels = psutil.Process(server.process.pid).children()
    return np.mean([kernel.memory_full_info().pss for kernel in kernels]) / 1e6


async def lesson(server):
    began = perf_counter()
    visitors = await asyncio.gather(*(Visitor().arrive(server) for _ in range(VISITORS)))
    waits = {"open the page": ([perf_counter() - began], megabytes_each(server))}
    for table in ("penguins", "concrete"):
        seconds = await asyncio.gather(*(visitor.fit(table) for visitor in visitors))
        waits[f"fit {table}"] = seconds, megabytes_each(server)
    show(
        [
            {f"{VISITORS} visitors at once": name, "until the last is served, s": max(seconds)}
            | {"MB each": memory}
            for name, (seconds, memory) in waits.items()
        ]
    )


if __name__ == "__main__":
    show_machine()
    with tempfile.TemporaryDirectory() as folder, Server("serve", folder) as served:
        asyncio.run(lesson(served))
