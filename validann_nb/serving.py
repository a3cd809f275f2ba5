"""The Lab as a web page, through Voila. Each visitor gets a process of their own."""

import ipaddress
import json
import os
import pickle
import secrets
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
lazy import resource

lazy import nbformat
lazy from tornado.web import Finish
lazy from traitlets.config import Config
lazy from voila.app import Voila

from .widget.limits import Limits
from .widget.sources import Source
lazy from .widget.lab import Lab

_KERNEL, _OFFER = "validann-nb", "offer.pickle"
_CELL = "from validann_nb.serving import lab_for_a_visitor\nlab_for_a_visitor()"


def is_only_this_machine(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def token_for(host: str, token: str | None) -> str:
    return token or ("" if is_only_this_machine(host) else secrets.token_urlsafe(12))


def serve(
    tables: Sequence[Source],
    host: str,
    port: int,
    token: str | None,
    limits: Limits,
    say: Callable[[str], None],
) -> None:
    if len({table.name for table in tables}) < len(tables):
        raise ValueError("Two of the files have the same name. Rename one.")
    token = token_for(host, token)
    try:
        socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except (OSError, OverflowError) as error:
        raise ValueError(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port."
        ) from None
    # Only this user can read the folder, and only this process writes the pickle in it.
    with tempfile.TemporaryDirectory() as name:
        notebook = _prepare(Path(name), tables, limits)
        config = Config(_configuration(host, port, token, limits))
        shown = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
        say(f"The Lab is at http://{shown}:{port}/{f'?token={token}' if token else ''}")
        say("Press Ctrl-C to stop.")
        sys.stdout.flush()
        Voila.launch_instance([str(notebook)], config=config)


def _prepare(folder: Path, tables: Sequence[Source], limits: Limits) -> Path:
    (folder / _OFFER).write_bytes(pickle.dumps((tables, limits)))
    kernel = folder / "kernels" / _KERNEL / "kernel.json"
    kernel.parent.mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    one_thread = dict.fromkeys(
        ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1"
    )
    spec = {"argv": command, "display_name": _KERNEL, "language": "python", "env": one_thread}
    kernel.write_text(json.dumps(spec))
    paths = [str(folder), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))
    about = {"kernelspec": {"name": _KERNEL, "display_name": _KERNEL, "language": "python"}}
    cells = [nbformat.v4.new_code_cell(_CELL)]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=about), path := folder / "Lab.ipynb"
    )
    return path


def _configuration(host: str, port: int, token: str, limits: Limits) -> dict[str, Any]:
    def admit(request: Any, **_: Any) -> None:
        # Without a token, a page elsewhere could otherwise reach this one under its own name.
        if not token and not is_only_this_machine(request.request.host_name.strip("[]")):
            request.set_status(403)
            raise Finish("Open the address that validann-nb printed.")
        if len(request.kernel_manager.list_kernel_ids()) >= limits.visitors:
            request.set_status(503)
            raise Finish("The Lab is full. Close any other tab of it, and try again in a minute.")

    idle = 60 * limits.idle_minutes
    config: dict[str, Any] = {
        "Voila": {"ip": host, "port": port, "port_retries": 0, "open_browser": False}
        | {"token": token or None, "log_level": "ERROR"},
        "VoilaConfiguration": {"file_allowlist": [], "prelaunch_hook": admit}
        | {"allow_template_override": "NO", "show_margins": True},
        "MappingKernelManager": {"cull_idle_timeout": idle, "cull_interval": min(60, idle // 4)}
        | {"cull_connected": True},
        "VoilaExecutor": {"startup_timeout": 600},  # a whole class may arrive at once
    }
    if sys.platform == "linux":
        # Kernels that start together can pick the same port. A socket's path has to be short.
        config["KernelManager"] = {"transport": "ipc"}
        config["Voila"] |= {"connection_dir_root": "/tmp"}
    return config


def lab_for_a_visitor() -> Any:
    """Runs in the visitor's own process, in the folder that `serve` prepared."""
    tables, limits = pickle.loads(Path(_OFFER).read_bytes())
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_mb * 1_000_000,) * 2)

    class ServedLab(Lab):
        _offered, _limits = tables, limits

    return ServedLab()
