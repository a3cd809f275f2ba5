"""Writing a file all at once or not at all, and never over a file of another kind."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple


class FileKind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 20)


def writable_path(path: str | PathLike[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise ValueError(f"Expected the path of a file, not a {type(path).__name__}.")
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise ValueError(f"'{path}' is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise ValueError(f"The folder of '{path}' does not exist. Create it, or choose another.")
    return target


def check_not_read_only(path: str | PathLike[str]) -> Path:
    target = writable_path(path)
    # The permission bits count too, since access() lets an administrator write anything.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise ValueError(f"'{path}' is read-only. Choose another name.")
    if not target.exists() and not os.access(target.parent, os.W_OK):
        raise ValueError(f"The folder of '{path}' is read-only. Choose another.")
    return target


def check_replaceable(path: str | PathLike[str], kind: FileKind) -> Path:
    target = check_not_read_only(path)
    if target.is_file() and target.stat().st_size and not kind.recognises(target):
        raise ValueError(
            f"'{path}' exists and is not {kind.name}, so it is left as it is. Choose another "
            "name, or delete it first."
        )
    return target


@contextmanager
def drafted(path: str | PathLike[str], kind: FileKind) -> Iterator[Path]:
    """Where to write, so that the path always holds either the old file or the whole new one."""
    target = check_replaceable(path, kind)
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        yield target
        return
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"Cannot write '{path}': {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def write_atomically(path: str | PathLike[str], kind: FileKind) -> Iterator[BinaryIO]:
    with drafted(path, kind) as draft, draft.open("wb") as file:
        yield file
