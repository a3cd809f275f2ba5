"""The commands that start the Lab: lab and serve."""

import subprocess
import sys
from contextlib import suppress
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path

from ..checks import needs
from ..data.table import as_table
from ..resources import resource_folder
from ..widget.limits import Limits
from .shared import Arguments, loading_code, opened, say
lazy from ..serving import serve
lazy from ..widget.sources import Source


def run_lab(arguments: Arguments) -> None:
    folder = Path(arguments.folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    pattern = "**/*.ipynb" if arguments.solutions else "*.ipynb"
    for notebook in resource_folder("example_notebooks").glob(pattern):
        if not (folder / notebook.name).exists():
            with (folder / notebook.name).open("xb") as copy:
                copy.write(notebook.read_bytes())
    say(f"The example notebooks are in {folder}. Any that were there are untouched.")
    if arguments.copy_only:
        return
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is not installed. Install it with: pip install jupyterlab")
    sys.stdout.flush()
    command = [sys.executable, "-m", "jupyterlab", *arguments.for_jupyter]
    jupyter = subprocess.Popen(command, cwd=folder)
    while jupyter.returncode is None:
        with suppress(KeyboardInterrupt):  # Ctrl-C is JupyterLab's to answer; it asks first
            jupyter.wait()
    if jupyter.returncode:
        raise ValueError("JupyterLab stopped with an error; its messages are above.")


def run_serve(arguments: Arguments) -> None:
    needs("voila", "Serving", "serve")
    limits = Limits(**{limit.name: getattr(arguments, limit.name) for limit in fields(Limits)})
    tables = [
        Source(
            as_table(opened(name, arguments).table({})),
            Path(name).name,
            loading_code(name, arguments),
        )
        for name in arguments.files
    ]
    serve(tables, arguments.host, arguments.port, arguments.token, limits, say)
