"""Rows that sum up the others, told by their labels and their arithmetic."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array

_TOTAL = r"(grand |sub-?)?(total[es]?|totaal|sum(me|ma|a)?|gesamt(summe|ergebnis)?|insgesamt)"
_MEAN = r"average|avg|mean|mittelwert|moyenne|promedio"
type Statistic = Callable[[Array], float]
# A row of totals often holds the mean where a sum would make no sense.
_SUM_OR_MEAN: list[Statistic] = [np.sum, np.mean]
_BY_LABEL: dict[str, list[Statistic]] = {
    rf"{_TOTAL}|.* {_TOTAL}|{_TOTAL} .*|all|overall": _SUM_OR_MEAN,
    _MEAN: [np.mean],
    "median": [np.median],
    "min(imum)?": [np.min],
    "max(imum)?": [np.max],
    "count|n": [len],
    r"sd|std\.? ?(d?ev)?|standard deviation": [np.std, lambda values: values.std(ddof=1)],
}
_SUFFIX = r"\.?( \(.*\))?:?"
STATISTIC = re.compile(rf"({'|'.join(_BY_LABEL)}){_SUFFIX}", re.IGNORECASE)
# Max may be somebody's name and SD a state, but under a table these can mean nothing else.
_UNMISTAKABLE = re.compile(rf"({_TOTAL}|{_MEAN}|median){_SUFFIX}", re.IGNORECASE)
_MOST_AT_THE_END, _MOST_LABELLED = 8, 5000


def find_summaries(
    numbers: Sequence[Array], texts: Sequence[pd.Series], rows: int
) -> dict[int, str]:
    """By position, each summary's label. `texts` are categoricals, and `numbers` have NaN gaps."""
    labels, lone = _labels(texts)
    ordinary = np.ones(rows, bool)
    ordinary[list(labels)] = False
    found, start = {}, 0
    for position, label in sorted(labels.items())[:_MOST_LABELLED]:
        spans: list[slice | Array] = [slice(start, position)]
        spans += [ordinary] if position in lone else []
        if any(_agreement(numbers, position, span, _SUM_OR_MEAN).is_total for span in spans):
            found[position], start = label, position + 1
    for position in range(rows - 1, max(rows - 1 - _MOST_AT_THE_END, 0), -1):
        if position not in lone or not (
            _UNMISTAKABLE.fullmatch(labels[position])
            or _agreement(numbers, position, ordinary, _statistics(labels[position])).is_whole
        ):
            break
        found[position] = labels[position]
    # Without a label it takes clear totals, which any further statistics must then follow.
    for first in range(max(3, rows - _MOST_AT_THE_END), rows):
        if first not in labels and _agreement(numbers, first, slice(first), _SUM_OR_MEAN).is_clear:
            rest = (row for row in range(first + 1, rows) if row not in found)
            if all(_agreement(numbers, row, slice(first), [np.mean]).is_whole for row in rest):
                return dict(sorted((dict.fromkeys(range(first, rows), "") | found).items()))
    return dict(sorted(found.items()))


def _statistics(label: str) -> list[Statistic]:
    matching = (key for key in _BY_LABEL if re.fullmatch(f"({key}){_SUFFIX}", label, re.IGNORECASE))
    return _BY_LABEL[next(matching)]


def _labels(texts: Sequence[pd.Series]) -> tuple[dict[int, str], set[int]]:
    """The rows that bear a statistic's name, and those of them whose name occurs only once."""
    labels: dict[int, str] = {}
    lone: set[int] = set()
    for column in texts[:3]:
        for cell in column.cat.categories.tolist():
            if isinstance(cell, str) and len(cell) < 60 and STATISTIC.fullmatch(cell.strip()):
                positions = np.flatnonzero(column == cell).tolist()
                labels |= dict.fromkeys(positions, cell.strip())
                lone |= set(positions if len(positions) == 1 else ())
    return labels, lone


@dataclass
class _Agreement:
    """Of a row's numbers, how many are statistics of the other rows."""

    agreeing: int = 0
    totals: int = 0
    towering: int = 0  # totals far above each of many parts, which chance would hardly give
    misses: int = 0

    @property
    def is_whole(self) -> bool:
        return self.agreeing > 0 and not self.misses

    @property
    def is_total(self) -> bool:
        # A year or a running number may stand beside the totals.
        return self.misses < 2 and self.totals > self.misses

    @property
    def is_clear(self) -> bool:
        return self.is_total and (self.totals > 1 or self.towering > 0)


def _agreement(
    numbers: Sequence[Array], row: int, others: slice | Array, statistics: list[Statistic]
) -> _Agreement:
    tally = _Agreement()
    for column in numbers:
        if np.isnan(value := float(column[row])):
            continue
        values = column[others].astype(float, copy=False)
        values = values[np.isfinite(values)]
        if len(values) > 1 and any(_rounds_to(float(f(values)), value) for f in statistics):
            is_total = _rounds_to(values.sum(), value) and value != 0 and value not in values
            tally.agreeing += np.ptp(values) > 0
            tally.totals += is_total
            tally.towering += is_total and row > 4 and abs(value) > 1.2 * np.abs(values).max()
        else:
            tally.misses += 1
            if tally.misses > 1:
                break
    return tally


def _rounds_to(exact: float, shown: float) -> bool:
    decimals = len(f"{shown:.6f}".rstrip("0").partition(".")[2])
    return abs(exact - shown) <= min(0.51 * 10.0**-decimals, 0.02 * abs(shown)) + 1e-4 * abs(shown)
