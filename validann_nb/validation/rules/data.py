"""Whether the data lets the scores mean what they seem to."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.encoding import Predictor
from ...data.gap_codes import codes_in_words
from ...data.lags import holds_the_present
from ...data.own_past import past_by_values
from ...data.response import Response
from ...data.roles import looks_like_id
from ...data.rows import FittedRows, agree_by_chance, checksum, copies_among, fingerprints
from ...fitting.model import FittedModel
from ...fitting.territory import FAR_OUTSIDE
from ...statements import PREDICTIVE, STRUCTURAL, Finding
from ...stats.moments import correlation, explained_by_groups
from ...words import count, listed, number, percent
from ..diagnostics import Diagnostics


def rows_dropped(model: FittedModel) -> Iterator[Finding]:
    if (rows := model.rows) and rows.dropped:
        where = listed(f"'{name}' ({gaps:,})" for name, gaps in rows.gaps.items())
        evidence = f"{rows.dropped:,} of {count(len(rows.index), 'row')} had gaps, in {where}."
        advice = "missing='informative' keeps the rows whose gaps are in predictors."
        finding = _dropped(rows.dropped / len(rows.index), "the fit", evidence, advice)
        in_predictors = set(rows.gaps) & set(model.predictors)
        yield replace(finding, fix={"missing": "informative"}) if in_predictors else finding


def pairs_dropped(diagnostics: Diagnostics) -> Iterator[Finding]:
    if (given := diagnostics.given) and given.dropped:
        total = given.dropped + len(given.pairs)
        evidence = (
            f"{given.dropped:,} of {count(total, 'row')} lack an observation or a prediction."
        )
        advice = "Check that those rows are not the hard ones."
        yield _dropped(given.dropped / total, "the scores", evidence, advice)


def gap_codes(model: FittedModel) -> Iterator[Finding]:
    columns: list[Predictor | Response] = [model.response, *model.encoding.predictors]
    coded = [
        f"{codes_in_words(c.gap_codes.seen)} in '{c.name}'" for c in columns if c.gap_codes.seen
    ]
    if coded:
        yield Finding(
            "gap_codes",
            "info",
            PREDICTIVE,
            "Some numbers were taken as codes for gaps",
            f"They lie far outside the rest of their columns: {listed(coded)}.",
            "If they are measurements, fit with gap_codes=False.",
            "record",
            fix={"gap_codes": False},
        )


def _dropped(share: float, what: str, evidence: str, advice: str) -> Finding:
    severity = "warning" if share > 0.1 else "info"
    title = f"Rows with gaps were left out of {what}"
    return Finding("rows_dropped", severity, PREDICTIVE, title, evidence, advice, "record")


def _explained_by(model: FittedModel, y: Array, codes: Array) -> float:
    lines = y == np.unique(y)[:, None] if model.response.is_classes else y[None]
    return explained_by_groups(lines, codes)


def _likeness(model: FittedModel, rows: FittedRows, predictor: Predictor, values: Array) -> float:
    """The share of variance that a predictor and the response have in common."""
    known = ~np.isnan(values)
    values, y = values[known], rows.y[known]
    if len(y) < max(5, 3 * len(predictor.levels)):
        return 0
    if predictor.levels:
        return _explained_by(model, y, values)
    if model.response.is_classes:
        return explained_by_groups(values[None], y)
    return correlation(values, y, np.ones(len(y))) ** 2


def _orders_the_rows(rows: FittedRows, values: Array) -> bool:
    in_order = values[rows.in_order(np.arange(len(rows)))]
    return rows.time is not None and bool((np.diff(in_order) >= 0).all())


def _numbers_the_rows(
    model: FittedModel, rows: FittedRows, predictor: Predictor, values: Array
) -> bool:
    if predictor.levels:
        return len(predictor.levels) == len(rows) >= 10
    if len(rows) < 10 or (values[:100] % 1 != 0).any() or _orders_the_rows(rows, values):
        return False
    column = pd.Series(values)
    counts_up = len(model.predictors) > 1 and np.ptp(values) < len(rows.index)
    return column.is_unique and (counts_up or looks_like_id(column, predictor.name))


def _is_a_lag(rows: FittedRows, values: Array, position: int) -> bool:
    return position == rows.past or past_by_values(values[None], rows.y, rows.steps) is not None


def leaking_predictors(model: FittedModel) -> Iterator[Finding]:
    if (rows := model.rows) is None:
        return
    for position, (predictor, values) in enumerate(
        zip(model.encoding.predictors, rows.values, strict=True)
    ):
        if holds_the_present(predictor.name, model.response.name):
            yield Finding(
                "leakage",
                "problem",
                PREDICTIVE,
                f"'{predictor.name}' is made from the response",
                "Its window starts at 0, and so holds the very value that is to be predicted.",
                "Leave it out, or start the window at 1.",
                "importance",
                fix={"without": predictor.name},
            )
            continue
        # An id and the response's past are like it by nature, and have checks of their own.
        if predictor.is_id or (rows.past is not None and _is_a_lag(rows, values, position)):
            continue
        likeness = _likeness(model, rows, predictor, values)
        if likeness > 0.98:
            yield Finding(
                "leakage",
                "problem" if likeness > 0.995 and len(model.predictors) > 1 else "warning",
                PREDICTIVE,
                f"'{predictor.name}' nearly copies the response",
                f"It shares {percent(likeness)} of its variance with '{model.response.name}'.",
                "If it is made from the response, or known only afterwards, leave it out.",
                "importance",
                fix={"without": predictor.name},
            )
        elif _numbers_the_rows(model, rows, predictor, values):
            tenths = np.argsort(np.argsort(values)) * min(10, len(rows) // 5) // len(rows)
            telling = _explained_by(model, rows.y, tenths) > 0.1 + 25 / len(rows)
            yield Finding(
                "leakage",
                "problem" if telling else "warning",
                PREDICTIVE if telling else STRUCTURAL,
                f"'{predictor.name}' numbers the rows",
                "Each row has its own value, so the model can learn how the table was sorted.",
                "Leave it out, or pass it as time= if it is the order of the rows.",
                "importance",
                fix={"without": predictor.name},
            )


def repeated_rows(model: FittedModel) -> Iterator[Finding]:
    if (rows := model.rows) is None or model.validation is None:
        return
    copies = copies_among(rows, np.arange(len(rows)))
    if copies is None:
        return
    repeats = len(rows) - int(copies.max()) - 1
    folds = model.validation.folds
    crossed = np.concatenate([np.isin(copies[f.test], copies[f.train]) for f in folds]).mean()
    if crossed > 0.02:
        yield Finding(
            "leakage",
            "problem" if crossed > 0.2 else "warning",
            PREDICTIVE,
            "Copies of a row fall in different folds",
            f"{percent(crossed)} of held-out rows have an exact copy among the training rows, "
            "which flatters the held-out scores.",
            "Drop the copies, as with data.drop_duplicates(predictors + [response]).",
            "scores",
        )
    elif repeats >= 0.05 * len(rows):
        # Rounded measurements can coincide; a column whose values are all different cannot.
        finest = max(len(pd.unique(line)) for line in (*rows.values, rows.y))
        certain = finest >= 0.9 * (len(rows) - repeats) or repeats >= 0.3 * len(rows)
        yield Finding(
            "leakage",
            "warning" if certain else "info",
            PREDICTIVE,
            "Some rows are exact copies of others",
            f"{repeats:,} of {count(len(rows), 'row')} repeat another. Copies were held out "
            "together, so they do not flatter the scores, but each one counts again.",
            "Drop them, unless they really are separate observations.",
            "scores",
        )


def new_rows_are_old(diagnostics: Diagnostics) -> Iterator[Finding]:
    model, new, given = diagnostics.model, diagnostics.new, diagnostics.given
    if model is None or new is None or given is None:
        return
    prints = fingerprints(new.values[:, given.pairs.positions], given.pairs.obs)
    share = float(model.digest is not None and model.digest.checksum == checksum(prints))
    if (rows := model.rows) and not agree_by_chance(rows, np.unique(rows.fingerprints, True)[1]):
        # New rows coincide with old ones by chance as often as the old do with each other.
        chance = pd.Series(rows.fingerprints).duplicated(keep=False).mean()
        share = pd.Series(prints).isin(rows.fingerprints).mean()
        noise = 3 * np.sqrt(chance * (1 - chance) / len(prints))
        share = share if share - chance > noise + 0.05 * (1 - chance) or share == 1 > chance else 0
    if share > 0.05:
        yield Finding(
            "leakage",
            "problem" if share > 0.2 else "warning",
            PREDICTIVE,
            "These rows are not new to the model",
            f"{percent(share)} of them are among the rows that it was fitted to.",
            "Judge it on rows that it has never seen, or by its held-out scores.",
            "scores",
        )


def _severity_of_novelty(share: float) -> str:
    return "problem" if share > 0.5 else "warning" if share > 0.05 else "info"


def _unseen_combinations(model: FittedModel, values: Array) -> Iterator[Finding]:
    some = values[:, :: 1 + values.shape[1] // 20_000]
    if (share := float(np.mean(model.novelty_of(some) > FAR_OUTSIDE))) > 0:
        yield Finding(
            "extrapolation",
            _severity_of_novelty(share),
            PREDICTIVE,
            "New rows are unlike those that it learned from",
            f"In {percent(share)} of them, the values are familiar but their combination is not.",
            "Do not trust predictions there; model.novelty(data) shows which. Refit with such "
            "rows.",
            "ranges",
        )


def extrapolation(diagnostics: Diagnostics) -> Iterator[Finding]:
    model, new = diagnostics.model, diagnostics.new
    if model is None or not model.fitted_rows or new is None:
        return
    anywhere, outside = np.zeros(len(new.index), bool), {}
    spans = model.digest.outlines if model.digest else getattr(model.rows, "values", ())
    for predictor, known, values in zip(model.encoding.predictors, spans, new.values, strict=True):
        if predictor.levels:
            continue
        name, low, high = predictor.name, np.fmin.reduce(known), np.fmax.reduce(known)
        # Fresh rows from the same source stray a little beyond any sample's range.
        margin = (0.1 + 3 / model.fitted_rows) * (high - low)
        beyond = (values < low - margin) | (values > high + margin)
        anywhere |= beyond
        if beyond.any():
            outside[name] = (
                beyond.sum(),
                (low, high, np.fmin.reduce(values), np.fmax.reduce(values)),
            )
    if not outside:
        yield from _unseen_combinations(model, new.values)
        return
    names = sorted(outside, key=lambda name: -outside[name][0])
    low, high, new_low, new_high = map(number, outside[names[0]][1])
    share = anywhere.mean()
    yield Finding(
        "extrapolation",
        _severity_of_novelty(share),
        PREDICTIVE,
        "New rows lie outside the data that it learned from",
        f"{anywhere.sum():,} of {count(len(anywhere), 'row')} are well beyond the training range "
        f"of {listed((f'{name!r} ({outside[name][0]:,})' for name in names), 4, 'or')}.",
        "Do not trust predictions there. Check the units, or refit with rows like these.",
        "ranges",
        f"'{names[0]}' ran from {'about ' if model.digest else ''}{low} to {high} in training, but "
        f"from {new_low} to {new_high} here.",
    )


ABOUT_THE_FIT = (leaking_predictors, repeated_rows, rows_dropped, gap_codes)
RULES = (new_rows_are_old, extrapolation, pairs_dropped)
