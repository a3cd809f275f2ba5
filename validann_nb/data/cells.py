"""Find the few words that keep a column of numbers from being numeric."""

import re

import numpy as np
import pandas as pd

_SAMPLE_SIZE = 1_000
_MOST_CATEGORY_CODES = 10
_LEAST_REGULAR_SHARE = 0.05
_LIMIT = r"[<>≤≥]=?\s*(-?[\d.,]+|LO[DQ]|M?DL)|(?i:n\.?d\.?|bdl|blq|trace)"


def stray_words(column: pd.Series) -> pd.Series:
    """Return the cells that are not numbers in a text column that is otherwise numbers.

    The numbers may be held as floats or as text. The result is empty for any other column,
    including categories such as "1", "2", "3+", where the word is a regular level.
    """
    nothing = column.iloc[:0]
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind not in "OU":
        return nothing
    # A sample rules out ordinary labels without a pass over the whole column.
    sample = _as_text(column.iloc[:: max(1, len(column) // _SAMPLE_SIZE)]).dropna()
    if len(sample) >= _SAMPLE_SIZE // 10 and _is_number(sample).mean() < 0.25:
        distinct = sample.drop_duplicates()
        if (_is_number(distinct) | distinct.str.fullmatch(_LIMIT)).mean() < 0.5:
            return nothing

    cells = _as_text(column)
    counts = cells.value_counts()
    is_number = _is_number(counts.index.to_series())
    numbers, words = counts[is_number], counts[~is_number]
    if words.empty or numbers.empty or _are_levels(numbers, words):
        return nothing
    # One word such as ND may fill most rows, and still stand among many different measurements.
    varied = len(numbers) > max(_MOST_CATEGORY_CODES, 2 * len(words))
    if not (numbers.sum() > words.sum() or varied or words.index.str.fullmatch(_LIMIT).all()):
        return nothing
    return column[cells.isin(words.index).to_numpy()]


def describe_stray_words(name: str, column: pd.Series) -> str | None:
    """Say where the stray words of a column are and what to do, or None if it has none."""
    words = stray_words(column)
    if words.empty:
        return None
    word = str(words.iloc[0])
    others = len(words) - 1
    more = f" and {others:,} more such {'cell' if others == 1 else 'cells'}" if others else ""
    origin = " (counting from 0)" if column.index.equals(pd.RangeIndex(len(column))) else ""
    way_out = (
        f"Correct the data, or read the word as a gap with read_table(..., na_values=[{word!r}])"
    )
    if re.fullmatch(_LIMIT, word.strip()):
        way_out = (
            "That is a limit of detection. Leaving such rows out would bias a fit, so put a "
            "number in their place, such as half a lower limit"
        )
    return (
        f"Column {name!r} holds numbers, but also {word!r} in row {words.index[0]}{origin}{more}. "
        f"{way_out}, or, if the values are labels, convert the column with .astype('category')."
    )


def _as_text(column: pd.Series) -> pd.Series:
    """Spell every cell as stripped text, with blank cells as gaps."""
    text = column.astype("string").str.strip()
    return text.mask(text.eq("").fillna(False))


def _is_number(text: pd.Series) -> np.ndarray:
    return pd.to_numeric(text.astype(object), errors="coerce").notna().to_numpy()


def _are_levels(numbers: pd.Series, words: pd.Series) -> bool:
    """Tell category codes from measurements, given how often each number and word occurs."""
    if numbers.index.str.match(r"0\d+$").any() and not numbers.index.str.contains(r"\.").any():
        return True
    few_codes = len(numbers) <= _MOST_CATEGORY_CODES and bool(
        (pd.to_numeric(numbers.index.astype(object)) % 1 == 0).all()
    )
    if not few_codes:
        return False
    open_ended = words.index.str.fullmatch(r"[<>≤≥]=?\s*\d+|\d+\s*(\+|or more|-\s*\d+)").all()
    regular = words.max() >= max(2, _LEAST_REGULAR_SHARE * (numbers.sum() + words.sum()))
    return bool(open_ended or regular)
