"""Columns that say whose row it is: a subject's, a site's or a firm's."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ..arrays import Array
from .roles import PARTITION_NAME, is_id_name, is_whole
from .table import is_numeric
from .typed_table import NUMBERS, TypedTable


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Only the last word of a name counts, so that firm_size is no firm.
_INDIVIDUALS = _words(
    "subject subj participant patient person individual respondent volunteer speaker customer "
    "user client student pupil athlete player worker employee animal chick rat mouse dog cow pig "
    "id pid idcode"
)
_UNITS = _words(
    "site station gauge catchment basin location city town village county district province "
    "state country nation firm company bank store shop school hospital clinic centre center lab "
    "laboratory farm herd litter family household mother child tree plant plot lake river "
    "island team club machine engine device sensor specimen airline"
)
_VAGUE = _words("group cluster unit batch lot block region area zone run trial study case name")
_SUFFIXES = _words("no nr num number code name key")
_TIMES = _words(
    "time t date day days week weeks month months year years yr age hour hours minute visit wave "
    "period occasion session quarter season weekday mnth hr doy"
)
_TREATMENTS = _words(
    "treatment trt dose level type kind class category variety species genotype condition method "
    "model make brand manufacturer colour color grade occupation job industry education purpose"
)
_CODE = r"[A-Za-z]{1,8}[\W_]?\d+[a-z]?|\d+"
_FEWEST_NAMED, _FEWEST_UNNAMED, _TOO_MANY_FOR_A_CATEGORY = 5, 8, 30


def _last_word(name: str) -> str:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return words[-2] if len(words) > 1 and words[-1] in _SUFFIXES else "".join(words[-1:])


def identifiers(table: TypedTable, y: Array, others: Collection[str | None]) -> dict[str, Array]:
    """By name, each row's code. The first is the one whose groups differ most in `y`."""
    found = {
        name: codes
        for name, codes in _repeating_labels(table, others)
        if _identifies(table, name, codes, y, others)
    }
    return dict(sorted(found.items(), key=lambda item: -round(_between(item[1], y)[0], 6)))


def _repeating_labels(
    table: TypedTable, others: Collection[str | None]
) -> Iterator[tuple[str, Array]]:
    for name, column in table.frame.items():
        if name in others or PARTITION_NAME.fullmatch(name) or column.dtype.kind in "bMmc":
            continue
        if _last_word(name) in _TIMES | _TREATMENTS:
            continue
        if column.dtype.kind == "f" and not is_whole(column.iloc[:500]):
            continue
        codes = pd.factorize(column)[0]
        sizes = np.bincount(codes[codes >= 0])
        in_company = sizes[sizes > 1].sum() >= 0.4 * len(codes)
        if len(sizes) >= _FEWEST_NAMED and in_company and table.dates(name) is None:
            # A row without a label belongs with no other.
            yield name, np.where(codes < 0, len(sizes) + np.cumsum(codes < 0) - 1, codes)


def _identifies(
    table: TypedTable, name: str, codes: Array, y: Array, others: Collection[str | None]
) -> bool:
    column, word = table.frame[name], _last_word(name)
    if not is_numeric(column) and table.type_of(name) == NUMBERS:
        column = pd.to_numeric(column, errors="coerce")
        if column.count() < table.frame[name].count() or not is_whole(column):
            return False  # measurements, perhaps with words among them
    sizes = column.value_counts()
    sizes = sizes[sizes > 0]
    if is_id_name(name) or word in _INDIVIDUALS:
        return True
    if len(sizes) < _FEWEST_UNNAMED and word not in _UNITS:
        return False
    neighbours = table.frame.drop(columns=[name, *(n for n in others if n in table.frame)])
    if is_numeric(column):
        # A quantity has common and rare values, and the response follows it smoothly.
        even = sizes.max() <= 3 * sizes.median() and sizes.quantile(0.25) >= sizes.median() / 2
        in_runs = np.count_nonzero(np.diff(codes)) <= codes.max()
        if word in _UNITS | _VAGUE:
            return in_runs or (even and not _roughness(column, y) < 0.5)
        rough = even and _roughness(column, y) > 1.2
        return rough or (in_runs and even and _has_attributes(neighbours, column, codes))
    return (
        word in _UNITS | _VAGUE
        or len(sizes) >= _TOO_MANY_FOR_A_CATEGORY
        or (len(sizes) >= 12 and sizes.index.astype(str).str.fullmatch(_CODE).all())
        or _is_followed_in_time(table, neighbours, codes)
        or _has_attributes(neighbours, column, codes)
    )


def _between(codes: Array, y: Array) -> tuple[float, Array, float]:
    """The share of variance that is truly between groups, their means, and those means' noise."""
    known = ~np.isnan(y)
    codes, y = np.unique(codes[known], return_inverse=True)[1], y[known]
    sizes = np.bincount(codes)
    if len(y) <= len(sizes) or not y.var():
        return 0.0, np.zeros(1), 0.0
    means = np.bincount(codes, y) / sizes
    within = np.square(y - means[codes]).sum() / (len(y) - len(sizes))
    return 1 - within / y.var(ddof=1), means, float(np.mean(within / sizes))


def _roughness(column: pd.Series, y: Array) -> float:
    """Near 0 if the response follows the values, 2 if it jumps, and NaN if it hardly differs."""
    values = column.to_numpy(float, na_value=np.nan)
    _, means, noise = _between(np.nan_to_num(values), np.where(np.isnan(values), np.nan, y))
    if len(means) < 10 or means.var() < 4 * noise or not means.var():
        return np.nan
    return float((np.mean(np.square(np.diff(means))) - 2 * noise) / (means.var() - noise))


def _has_attributes(table: pd.DataFrame, column: pd.Series, codes: Array) -> bool:
    """Whether some measurement is fixed within each group, as a site's altitude is."""
    first = np.unique(codes, return_index=True)[1]
    for _, other in table.select_dtypes("number").items():
        values = other.to_numpy(float, na_value=np.nan)
        if np.mean(values == values[first][codes]) < 0.98:
            continue
        varied = len(np.unique(values[first])) >= max(_FEWEST_UNNAMED, len(first) / 2)
        own = pd.factorize(column, sort=is_numeric(column))[0][first]
        # The square or the logarithm of a quantity is no attribute of it.
        turns = np.count_nonzero(np.diff(np.sign(np.diff(values[first][np.argsort(own)]))))
        if varied and (turns > len(first) / 3 or not is_numeric(column)):
            return True
    return False


def _is_followed_in_time(typed: TypedTable, table: pd.DataFrame, codes: Array) -> bool:
    """Whether each group has one row at each of several times."""
    for name in table:
        if _last_word(name) in _TIMES or typed.dates(name) is not None:
            moments = pd.factorize(table[name])[0]
            once = len(pd.unique(codes * (moments.max() + 2) + moments)) > 0.98 * len(codes)
            if once and moments.max() < len(codes) / 2:
                return True
    return False
