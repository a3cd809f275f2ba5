"""How every command speaks, opens a table, and guards the files that it writes."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..data.datasets import DATASETS, dataset
from ..reading.table_file import TableFile
from ..settings import (
    READING,
    read_settings,
    reading_code,
)
from ..views.text import printable
from ..writing import FileKind, check_not_read_only, check_replaceable

Arguments = argparse.Namespace


def say(text: object, file: Any = None) -> None:
    encoding = getattr(file or sys.stdout, "encoding", None) or "utf-8"
    print(printable(str(text)).encode(encoding, "replace").decode(encoding), file=file)


def opened(name: str, arguments: Arguments) -> TableFile:
    if name in DATASETS and not Path(name).is_file():
        return TableFile(dataset(name))
    return TableFile(name, **read_settings(vars(arguments), READING))


def loading_code(name: str, arguments: Arguments) -> str:
    if name in DATASETS and not Path(name).is_file():
        return f"data = vn.dataset({name!r})"
    return reading_code(Path(name).name, read_settings(vars(arguments), READING))


def check_outputs(
    outputs: Sequence[tuple[str | None, FileKind | None]], inputs: Sequence[str | None]
) -> None:
    """Before any work is done, and so that no file that is needed gets overwritten."""
    taken = {Path(name).expanduser().resolve() for name in inputs if name}
    for name, kind in outputs:
        if name:
            if Path(name).expanduser().resolve() in taken:
                raise ValueError(f"'{name}' is already used in this command. Choose another name.")
            taken.add(check_replaceable(name, kind) if kind else check_not_read_only(name))
