"""Model files: a zip of one JSON document and NumPy arrays, from which nothing is executed."""

import json
import math
import zipfile
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..arrays import Array
from ..fitting.model import FittedModel
from ..methods import METHODS
from ..validation.sharing import without_rows
from ..version import __version__
from ..writing import FileKind, check_replaceable, first_bytes, write_atomically
from .old import format_1
from .record import from_record, to_record

FORMAT = 2
_DOCUMENT = "validann_nb.json"
# A zip starts with its first entry's name, which a file that was cut short still has.
MODEL_FILE = FileKind(
    "a model file",
    lambda path: (
        (start := first_bytes(path))[:2] == b"PK" and start[30:].startswith(_DOCUMENT.encode())
    ),
)


def check_can_be_stored(method: str) -> None:
    if not METHODS[method].can_be_stored:
        raise ValueError(
            "A scikit-learn model cannot be saved: only a pickle could hold it, and opening a "
            "pickle can run any code. Keep its report, or the Python that model.code() gives."
        )


def _as_json(value: Any, path: str, arrays: dict[str, Array]) -> Any:
    """An array is named after its place in the record."""
    if isinstance(value, np.ndarray):
        arrays[f"{path}.npy"] = value
        return {"array": f"{path}.npy"}
    if isinstance(value, dict):
        return {key: _as_json(item, f"{path}/{key}", arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item, f"{path}/{n}", arrays) for n, item in enumerate(value)]
    value = value.item() if isinstance(value, np.generic) else value
    return (
        {"number": repr(value)} if isinstance(value, float) and not math.isfinite(value) else value
    )


def _from_json(value: Any, read_array: Callable[[str], Array]) -> Any:
    if isinstance(value, list):
        return [_from_json(item, read_array) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) == ["array"]:
        return read_array(value["array"])
    if list(value) == ["number"]:
        return float(value["number"])
    return {key: _from_json(item, read_array) for key, item in value.items()}


def write_model(model: FittedModel, file: BinaryIO) -> None:
    check_can_be_stored(model.method)
    arrays: dict[str, Array] = {}
    document = {
        "format": FORMAT,
        "written_by": __version__,
        "model": _as_json(to_record(model), "model", arrays),
    }
    with zipfile.ZipFile(file, "w") as archive:
        # A bare ZipInfo has a fixed date, so one model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), json.dumps(document, allow_nan=False))
        for name, array in arrays.items():
            with archive.open(name, "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as entry:
        array = np.lib.format.read_array(entry, allow_pickle=False)
        entry.read()  # the checksum is tested only at the entry's end
    return array


_READERS = {
    1: format_1.as_format_2,
    2: lambda document, read_array: _from_json(document["model"], read_array),
}


def read_model(file: BinaryIO, source: str) -> FittedModel:
    try:
        with zipfile.ZipFile(file) as archive:
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] <= FORMAT:
                return from_record(
                    _READERS[document["format"]](document, partial(_read_array, archive))
                )
    except Exception as error:  # damage can surface as almost any error of zipfile, json or numpy
        raise ValueError(
            f"{source} is damaged, or is not a validann_nb model file ({error}). "
            "Restore it from a copy, or fit and save the model again."
        ) from None
    raise ValueError(
        f"{source} has format {document['format']}, from a newer validann_nb; this one "
        f"({__version__}) reads up to format {FORMAT}. Upgrade validann_nb to open it."
    )


def save_model(model: FittedModel, path: str | PathLike[str], include_rows: bool) -> None:
    check_can_be_stored(model.method)
    check_replaceable(path, MODEL_FILE)
    stored = model if include_rows else without_rows(model)
    with write_atomically(path, MODEL_FILE) as file:
        write_model(stored, file)


def load_model(path: str | PathLike[str]) -> FittedModel:
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_model(file, f"'{path}'")
    except OSError as error:
        raise ValueError(f"Cannot open '{path}': {error.strerror}. Check the path.") from None
