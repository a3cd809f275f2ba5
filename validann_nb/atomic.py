"""Writing a file all at once or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO


def writable_path(path: str | PathLike[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise ValueError(f"Expected the path of a file, not a {type(path).__name__}.")
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise ValueError(f"'{path}' is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise ValueError(f"The folder of '{path}' does not exist. Create it, or choose another.")
    return target


@contextmanager
def write_atomically(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """Whatever happens, the path holds either the old file or the whole new one."""
    target = writable_path(path)
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        with target.open("wb") as stream:
            yield stream
        return
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"Cannot write '{path}': {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
