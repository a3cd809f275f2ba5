"""What kind of file this is, and its cells or, where the format has types, its table."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import IO

import pandas as pd
from bs4 import UnicodeDammit
lazy from scipy.io import arff

from ..notes import warn
from .grid import Grid
from .separators import split_text
from .workbook import open_sheet

type Source = str | PathLike[str] | IO[bytes]
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Before version 13, a Stata file starts with its format's number, its byte order and a 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ARFF = re.compile(r"(\s*+%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)


def open_table(
    source: Source,
    sep: str | None,
    header: int | None,
    sheet: str | int | None,
    encoding: str | None,
) -> Grid | pd.DataFrame:
    content = _content(source)
    if content.startswith(_WORKBOOK):
        return open_sheet(content, sheet)
    if content.startswith(b"PAR1") and b"\0" in content[:1000]:
        return _through(pd.read_parquet, io.BytesIO(content), "Parquet")
    if _STATA.match(content):
        return _through(_read_stata, io.BytesIO(content), "Stata")
    text = _decode(content, encoding)
    if _ARFF.match(text):
        return _through(_read_arff, io.StringIO(text, newline=None), "ARFF")
    if not (text.isascii() and len(text) == len(content)):
        del content
        content = text.encode()
    del text
    return split_text(content, sep, header)


def _content(source: Source) -> bytes:
    try:
        if isinstance(source, str | PathLike):
            content = Path(source).expanduser().read_bytes()
        elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
            if source.seekable():
                source.seek(0)
            content = source.read()
        else:
            raise ValueError(
                "read_table takes a path or a file opened with 'rb', not a "
                f"{type(source).__name__}."
            )
        return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(
            f"Cannot read {source}: {getattr(error, 'strerror', '') or error}."
        ) from None


def _decode(content: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            text, assumed = content.decode(encoding).removeprefix("\ufeff"), None
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"Cannot decode the file ({error}). Pass its encoding=.") from None
    else:
        # Latin-1 takes any bytes, so the library never turns to a guesser that may be installed.
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"])
        text, assumed = decoded.unicode_markup or "", decoded.original_encoding
    if "\0" in text:
        raise ValueError(
            "The file holds NUL bytes, so it is neither a workbook nor text. Save it as CSV, or "
            "pass its encoding=."
        )
    if assumed == "latin-1":
        raise ValueError("The file is neither UTF-8 nor Windows-1252. Pass its encoding=.")
    if assumed == "cp1252" and (word := re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)):
        warn(
            f"The file is not UTF-8, and was read as Windows-1252, which gives {word[0]!r}. "
            "If that is misspelt, pass its encoding=, such as 'cp1250'."
        )
    return text


def _through(read: Callable[..., pd.DataFrame], file: IO, kind: str) -> pd.DataFrame:
    try:
        return read(file)
    except ImportError:
        raise ValueError(f"{kind} files need pyarrow. Install it: pip install pyarrow") from None
    except Exception as error:  # damage can surface as almost any error of these libraries
        raise ValueError(f"Cannot read the file as {kind} ({error}). Save it as CSV.") from None


def _read_stata(file: IO[bytes]) -> pd.DataFrame:
    return pd.read_stata(file, order_categoricals=False)


def _read_arff(file: IO[str]) -> pd.DataFrame:
    records, attributes = arff.loadarff(file)
    table = pd.DataFrame(records)
    for name in attributes:
        kind, levels = attributes[name]
        if kind == "nominal":
            labels = table[name].str.decode("utf-8")
            table[name] = pd.Categorical(labels.where(labels.isin(levels)), levels)
    return table
