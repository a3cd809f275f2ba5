"""Model files: a zip of one JSON document and NumPy arrays, from which nothing is executed."""

import json
import zipfile
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..arrays import Array
from ..data.rows import with_spans
from ..models.model import Model
from ..version import __version__
from ..writing import FileKind, first_bytes, write_atomically
from .codec import decode, encode

FORMAT = 1
_DOCUMENT = "validann_nb.json"
# A zip starts with its first entry's name, which a file that was cut short still has.
MODEL_FILE = FileKind(
    "a model file",
    lambda path: (
        (start := first_bytes(path))[:2] == b"PK" and start[30:].startswith(_DOCUMENT.encode())
    ),
)


def write_model(model: Model, file: BinaryIO) -> None:
    arrays: list[Array] = []
    document = {"format": FORMAT, "written_by": __version__, "model": encode(model, arrays)}
    with zipfile.ZipFile(file, "w") as archive:
        # A bare ZipInfo has a fixed date, so one model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), json.dumps(document | {"arrays": len(arrays)}))
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def _read_array(archive: zipfile.ZipFile, number: int) -> Array:
    with archive.open(f"{number}.npy") as entry:
        array = np.lib.format.read_array(entry, allow_pickle=False)
        entry.read()  # the checksum is tested only at the entry's end
    return array


def read_model(file: BinaryIO, source: str) -> Model:
    model = None
    try:
        with zipfile.ZipFile(file) as archive:
            document = json.loads(archive.read(_DOCUMENT))
            newer = document["format"] > FORMAT
            if not newer:
                arrays = [_read_array(archive, number) for number in range(document["arrays"])]
                model = decode(document["model"], arrays)
                model.ensemble.arch.layers(model.ensemble.weights)
                _bring_up_to_date(model)
    except Exception as error:  # damage can surface as almost any error of zipfile, json or numpy
        raise ValueError(
            f"{source} is damaged, or is not a validann_nb model file ({error}). "
            "Restore it from a copy, or fit and save the model again."
        ) from None
    if model is None:
        raise ValueError(
            f"{source} has format {document['format']}, from a newer validann_nb; this one "
            f"({__version__}) reads up to format {FORMAT}. Upgrade validann_nb to open it."
        )
    return model


def _bring_up_to_date(model: Model) -> None:
    if model.rows is None or "gap_codes" in model.settings:
        return
    model.settings["gap_codes"] = False
    model.response, model.encoding = with_spans(model.response, model.encoding, model.rows, {})
    for name in {"performance", "published_performance"} & set(model.details):
        table = model.details[name].rename(columns=lambda c: c.replace("BOYCE", "BOYCE_flexsdm"))
        model.details[name] = table.assign(BOYCE_mean=np.nan, BOYCE_sd=np.nan)


def save(model: Model, path: str | PathLike[str]) -> None:
    with write_atomically(path, MODEL_FILE) as file:
        write_model(model, file)


def load(path: str | PathLike[str]) -> Model:
    """Open a model written by `model.save`."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_model(file, f"'{path}'")
    except OSError as error:
        raise ValueError(f"Cannot open '{path}': {error.strerror}. Check the path.") from None
