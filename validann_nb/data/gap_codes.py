"""Numbers such as -999 that stand for a gap, told by their form and distance from the rest."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..notes import warn
from ..words import count, listed

_NINES = re.compile(r"-?(99+(\.9+)?|99+[78])|-(9(\.9+)?|999\.25|888+|777+|666+)")
# What instruments and raster files write: the ends of whole-number types, and huge fillers.
_MACHINE_CODES = (-32768, -32767, 32767, 65535, -(2**31), -(2**31) + 1, 2**31 - 1)
_FILLERS = (1e20, 1e30, 1e35, 1e36, 1e37, 1e38, 9.96921e36, 3.4e38, 3.40282e38)
_MOST_CODES = 4


def _has_the_form(value: float) -> bool:
    filler = float(f"{abs(value):.6g}") in _FILLERS
    return filler or value in _MACHINE_CODES or bool(_NINES.fullmatch(f"{value:.7g}"))


def _is_round(value: float) -> bool:
    return -1e100 < value <= -200 and value == float(f"{value:.1g}")


def _is_far(value: float, low: float, high: float) -> bool:
    # A large positive value is more often real than a large negative one.
    return value < low - (high - low) or value > high + 2 * (high - low)


def _is_code(value: float, low: float, high: float) -> bool:
    """Beside measurements that run from low to high."""
    out_of_place = low >= 0 and value <= -99
    if _has_the_form(value):
        return out_of_place or _is_far(value, low, high)
    return _is_round(value) and out_of_place and low - value > 0.1 * (high - low)


def find_gap_codes(values: Array) -> tuple[float, ...]:
    """The codes at either end of a column, judged by the values that lie between them."""
    suspects: list[float] = []
    rest = values
    while len(suspects) < _MOST_CODES and len(rest):
        ends = {float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))}
        found = [end for end in ends if _has_the_form(end) or _is_round(end)]
        if not found:
            break
        suspects += found
        rest = rest[~np.isin(rest, found)]
    # The least extreme suspects are the likeliest to be real, and then widen what is usual.
    codes = sorted(suspects, key=abs)
    for value in tuple(codes):
        rest = values[~np.isin(values, codes) & ~np.isnan(values)]
        if not _stands_apart(value, int((values == value).sum()), rest):
            codes.remove(value)
    return tuple(sorted(codes))


def _stands_apart(value: float, times: int, rest: Array) -> bool:
    if not len(rest) or (low := rest.min()) == (high := rest.max()):
        return False
    if _has_the_form(value):
        return _is_code(value, low, high)
    # A round number could be a level of a design, or one wild reading.
    if times < 2 or len(pd.unique(rest[:5000])) < 10:
        return False
    return _is_code(value, low, high) or (times > 2 and low - value > 2 * (high - low))


@dataclass(frozen=True)
class GapCodes:
    """What a model knows of a column, by which each new value is judged alone."""

    span: tuple[float, float] | None = None  # of the measurements that it was fitted to
    seen: tuple[float, ...] = ()

    def among(self, values: Array) -> list[float]:
        low, high = self.span or (-998.0, np.inf)
        outside = np.unique(values[(values < low) | (values > high)])
        # Codes have few decimals, which rules out most values without a look at each.
        short = np.abs(outside - outside.round(3)) <= 1e-7 * np.abs(outside)
        return [
            value
            for value in outside[short].tolist()
            if value in self.seen
            or (_is_code(value, low, high) if self.span else _has_the_form(value))
        ]

    def blank(self, name: str, values: Array) -> Array:
        return _blanked(name, values, self.among(values), "")


NOTHING_KNOWN = GapCodes()


def codes_in(column: pd.Series) -> tuple[float, ...]:
    return find_gap_codes(_numbers(column))


def without_gap_codes(name: str, column: pd.Series) -> tuple[pd.Series, tuple[float, ...]]:
    """The column with a gap in place of each code, and the codes."""
    values = _numbers(column)
    if not (codes := find_gap_codes(values)):
        return column, ()
    blanked = _blanked(name, values, codes, " If it is a measurement, pass gap_codes=False.")
    return column.mask(np.isnan(blanked) & ~np.isnan(values)), codes


def _numbers(column: pd.Series) -> Array:
    if column.dtype.kind not in "iuf":
        if column.dtype.kind not in "OU" or isinstance(column.dtype, pd.CategoricalDtype):
            return np.empty(0)
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return column.to_numpy(dtype=float, na_value=np.nan)


def codes_in_words(codes: Collection[float]) -> str:
    return listed(f"{code:.7g}" for code in codes)


def _blanked(name: str, values: Array, codes: Collection[float], way_out: str) -> Array:
    if not codes:
        return values
    coded = np.isin(values, list(codes))
    warn(
        f"'{name}' has {codes_in_words(codes)} in {count(int(coded.sum()), 'row')}, far outside "
        f"its usual values. That is taken as a code for a gap.{way_out}"
    )
    return np.where(coded, np.nan, values)
