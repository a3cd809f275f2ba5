"""Class and category labels: one spelling, one order, and codes."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import quoted
from .cells import describe_stray_words
from .spellings import readings
from .table import is_numeric

type Label = bool | int | float | str
# The key in a table's attrs under which read_table says how each column's gaps were spelt.
GAP_WORDS = "gap_words"


def plain_label(value: Any) -> Label:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        return int(value) if float(value).is_integer() else float(value)  # type: ignore[call-overload]
    return " ".join(str(value).split())


def _natural_order(label: Label) -> tuple[Any, ...]:
    """Numbers by value, and text with its numbers by value: 'class 2' before 'class 10'."""
    if not isinstance(label, str) or re.fullmatch(r"-?\d+(\.\d+)?", label):
        return (0, float(label))
    parts = re.split(r"(\d+)", label.casefold())
    return (1, [int(part) if odd % 2 else part for odd, part in enumerate(parts)], label)


def _distinct(column: pd.Series) -> tuple[Array, list[Label]]:
    codes, values = pd.factorize(column)
    return codes, [plain_label(value) for value in values]


def sort_labels(labels: Sequence[Label]) -> list[Label]:
    return sorted({str(label): label for label in labels}.values(), key=_natural_order)


def levels_of(column: pd.Series) -> list[Label]:
    """The labels that occur, in a categorical's own order, or else in natural order."""
    present = [label for label in _distinct(column)[1] if label != ""]
    if isinstance(column.dtype, pd.CategoricalDtype):
        declared = list(dict.fromkeys(map(plain_label, column.cat.categories)))
        # pandas sorts categories as text unless told otherwise, which puts 10 before 2.
        if column.cat.ordered or not column.cat.categories.is_monotonic_increasing:
            occurring = set(present)
            return [label for label in declared if label in occurring]
    return sort_labels(present)


def check_spelling(levels: Sequence[Label], name: str) -> None:
    spellings: dict[str, list[Label]] = {}
    for level in levels:
        spellings.setdefault(str(level).casefold().replace(" ", ""), []).append(level)
    for alike in spellings.values():
        if len(alike) > 1:
            raise ValueError(
                f"'{name}' has labels that differ only in case or spaces: {quoted(alike)}. "
                "Spell them alike. If they really differ, rename one or, when fitting, name the "
                "column in categorical=."
            )


def position_of(label: Any, levels: Sequence[Label]) -> int | None:
    """Labels match by their text, so 1, 1.0 and '1' are one label; so are True and 1."""
    return _positions([plain_label(label)], levels)[0]


def _positions(labels: Sequence[Label], levels: Sequence[Label]) -> list[int | None]:
    known: dict[Label, int] = {level: code for code, level in enumerate(levels)}
    known |= {str(level): code for code, level in enumerate(levels)}
    positions = [known.get(label, known.get(str(label))) for label in labels]
    if all(
        code is not None and not isinstance(x, float)
        for x, code in zip(labels, positions, strict=True)
    ):
        return positions
    by_meaning: dict[Label, list[int]] = {}
    for code, level in enumerate(levels):
        by_meaning.setdefault(_meaning(level), []).append(code)

    def position(label: Label, exact: int | None) -> int | None:
        alike = by_meaning.get(_meaning(label), [])
        if isinstance(label, float) and len(alike) > 1:
            return None  # the number 1.1 may have been the level 1.10
        return alike[0] if exact is None and len(alike) == 1 else exact

    return list(map(position, labels, positions, strict=True))


def _meaning(label: Label) -> Label:
    """What a label becomes in a column where nothing shows it to be text."""
    if not isinstance(label, str):
        return label
    if label.lower() in ("true", "false"):
        return label.lower() == "true"
    numbers = set(readings(label.removesuffix("%")).values())
    return numbers.pop() / (100 if label.endswith("%") else 1) if len(numbers) == 1 else label


def unseen_labels(column: pd.Series, levels: Sequence[Label]) -> list[Label]:
    labels = levels_of(column)
    codes = _positions(labels, levels)
    return [label for label, code in zip(labels, codes, strict=True) if code is None]


def codes_of(
    column: pd.Series, levels: Sequence[Label], name: str, of_unseen: int | None = None
) -> Array:
    """Each row's position among the levels, as floats with NaN for gaps."""
    codes, labels = _distinct(column)
    positions = _positions(labels, levels)
    of_gaps = _level_read_as_gap(column, levels, name) if (codes < 0).any() else None
    unseen = [x for x, code in zip(labels, positions, strict=True) if code is None and x != ""]
    if of_unseen is not None:
        positions = [
            of_unseen if code is None and x != "" else code
            for x, code in zip(labels, positions, strict=True)
        ]
    elif unseen:
        raise ValueError(
            f"'{name}' has a category that the model never saw: {quoted(unseen)}. It knows "
            f"{quoted(levels, 20)}. Correct or drop those rows, or fit again with them."
        )
    return np.array([*positions, of_gaps], dtype=float)[codes]


def _level_read_as_gap(column: pd.Series, levels: Sequence[Label], name: str) -> int | None:
    """A file with few levels may not show that its None or NA is one. The model knows better."""
    spelt = column.attrs.get(GAP_WORDS, {}).get(name, [])
    known = [word for word in spelt if word in levels]
    if known and len(spelt) > 1:
        raise ValueError(
            f"'{name}' has the level {known[0]!r}, which was read as a gap like the column's "
            "other gaps. Read the file with read_table(..., like=model)."
        )
    return levels.index(known[0]) if known else None


def holds_measurements(column: pd.Series, name: str) -> bool:
    """Whether a column is numbers, perhaps kept as text, rather than labels."""
    if is_numeric(column):
        return True
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    if describe_stray_words(name, column):
        return True
    distinct = pd.Series(column.dropna().unique(), dtype=object)
    written = distinct.map(lambda value: isinstance(value, str)).astype(bool)
    distinct = distinct[distinct.astype(str).str.strip() != ""]
    numbers = pd.to_numeric(distinct, errors="coerce")
    if numbers.isna().any():
        return False
    if not written.any():
        return True
    if distinct.astype(str).str.match(r"0\d").any():
        return False  # leading zeros mark codes
    return len(numbers) > 20 or bool((numbers % 1 != 0).any())
