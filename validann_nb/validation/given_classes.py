"""Classes and probabilities that the user supplies, and which class each probability is of."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import within_limit
from ..data.labels import (
    Label,
    check_spelling,
    codes_of,
    levels_of,
    plain_label,
    position_of,
    sort_labels,
    unseen_labels,
)
from ..data.response import Response, positive_class
from ..data.table import as_column, as_table
from ..stats.predictions import Predictions
from ..stats.ranking import auc, auc_noise
from ..words import count, quoted
from .given import PairedRows, beside_obs, complete_pairs, title_of

# As tidymodels, JMP, H2O and our own scored files name a class's probability.
_PREFIXED = re.compile(
    r"\.?(?:pred(?:icted)?|prob(?:a|ability)?|pr?|score)(?:[\W_]+|(?=\d))(?:.*==? ?)?(.+?)[)\]]?",
    re.IGNORECASE,
)
_SELF_EVIDENT = ({"0", "1"}, {"-1", "1"}, {"false", "true"}, {"no", "yes"})


def given_classes(obs: Any, pred: Any, prob: Any, positive: Any) -> PairedRows:
    """Observed classes, with predicted ones, probabilities, or both."""
    observed = as_column(obs, "obs")
    predicted = None if pred is None else beside_obs(obs, pred, as_column(pred, "pred"), "pred")
    way_out = "assess takes class labels; for numbers use validann, and pass probabilities as prob."
    for column in (observed, predicted):
        within_limit("classes", 0 if column is None else column.nunique(), way_out)
    levels = levels_of(observed)
    others = [] if predicted is None else unseen_labels(predicted, levels)
    if any(isinstance(label, float) for label in others):
        raise ValueError(f"pred holds fractions such as {others[-1]}, not classes. {way_out}")
    if (
        predicted is not None
        and 0 < len(others) == predicted.nunique()
        and len(levels + others) > 2
    ):
        raise ValueError(
            f"obs has {quoted(levels)} and pred has {quoted(others)}, so they share no class. "
            "Spell the classes alike in both."
        )
    prob = _named_by_class(prob, [*levels, *others])
    if isinstance(prob, pd.DataFrame) and prob.shape[1] > 1 and not _is_numbered(prob, levels):
        others += unseen_labels(pd.Series(list(prob.columns), dtype=object), [*levels, *others])
    ordered = isinstance(observed.dtype, pd.CategoricalDtype) and observed.cat.ordered
    if others:
        declared = [*map(plain_label, observed.cat.categories)] if ordered else []
        levels = sorted(
            sort_labels([*levels, *others]),
            key=lambda label: declared.index(label) if label in declared else len(declared),
        )
    name = title_of(observed, "class")
    check_spelling(levels, name)
    if len(levels) < 2:
        raise ValueError(f"obs and pred hold only the class {quoted(levels)}; two are needed.")
    kind = "ordinal" if ordered else "nominal"
    response = Response(name, kind, tuple(levels), positive_class(levels, positive, name))
    chances = None if prob is None else _probabilities(obs, prob, response)
    if predicted is not None:
        codes = response.encode(predicted)
    else:
        assert chances is not None
        codes = response.decide(chances[[response.positive]] if response.is_binary else chances)[0]
    given = complete_pairs(
        response, "given", (response.encode(observed), codes, chances), observed.index
    )
    if chances is not None:
        unnamed = not isinstance(prob, pd.DataFrame) or _is_numbered(prob, levels)
        _check_whose(given.pairs, predicted is not None, assumed=unnamed and positive is None)
    return given


def _named_by_class(prob: Any, levels: list[Label]) -> Any:
    """A DataFrame whose columns are classes, if the names say whose probabilities they are."""
    table = prob.to_frame() if isinstance(prob, pd.Series) and prob.name is not None else prob
    if not isinstance(table, pd.DataFrame) or _is_numbered(table, levels):
        return prob
    names = list(table.columns)
    prefixed = [_PREFIXED.fullmatch(str(name)) for name in names]
    if unseen_labels(pd.Series(names, dtype=object), levels) and all(prefixed):
        names = [match[1] for match in prefixed if match]
    codes = [position_of(name, levels) for name in names]
    if all(code is None for code in codes):
        return table.iloc[:, 0].rename(None) if len(names) == 1 else prob
    labels = [
        name if code is None else levels[code] for name, code in zip(names, codes, strict=True)
    ]
    return table.set_axis(pd.Index(labels, dtype=object), axis=1)


def _check_whose(pairs: Predictions, has_pred: bool, assumed: bool) -> None:
    """Probabilities of the wrong class rank the rows backwards, which no model does on purpose."""
    assert pairs.prob is not None
    response = pairs.response
    if has_pred:
        areas = [
            auc(line, pairs.pred == code, pairs.weights) for code, line in enumerate(pairs.prob)
        ]
        backwards, against = float(np.nansum(np.subtract(areas, 0.5))) < 0, "pred"
    else:
        evident = {str(level).lower() for level in response.levels} in _SELF_EVIDENT
        doubtful = response.is_binary and assumed and not evident
        backwards, against = (
            doubtful and pairs.aucs[0] < 0.5 - min(0.45, auc_noise(pairs.obs)),
            "obs",
        )
    if backwards and response.is_binary:
        taken, other = (
            response.levels[code] for code in (response.positive, 1 - response.positive)
        )
        raise ValueError(
            f"prob was taken as the probability of {taken!r}, but it is high where {against} is "
            f"{other!r}. Say whose probability it is, as in positive={other!r}, or name its "
            "columns after the classes."
        )
    if backwards:
        raise ValueError(
            f"prob contradicts pred if its columns are {quoted(response.levels)}. Name its "
            "columns after the classes."
        )


def _is_numbered(prob: pd.DataFrame, levels: list[Any]) -> bool:
    """Whether the columns are pandas' default 0, 1, 2 ... and not classes."""
    return isinstance(prob.columns, pd.RangeIndex) and not set(levels) <= set(prob.columns)


def _probabilities(obs: Any, prob: Any, response: Response) -> Array:
    table, levels = beside_obs(obs, prob, as_table(prob, "prob"), "prob"), list(response.levels)
    lines = np.array([Response("prob").encode(column) for _, column in table.items()])
    if ((lines < -1e-9) | (lines > 1 + 1e-9)).any():
        raise ValueError("prob must hold probabilities from 0 to 1, not scores or percentages.")
    labels = pd.Series(list(getattr(prob, "columns", ())), dtype=object)
    if len(lines) == 1 and response.is_binary:
        other = len(labels) and position_of(labels[0], levels) == 1 - response.positive
        return response.chances(1 - lines if other else lines)
    if isinstance(prob, pd.DataFrame) and not _is_numbered(prob, levels):
        by_class = np.zeros((len(levels), len(table)))
        by_class[codes_of(labels, levels, "prob").astype(int)] = lines
        complete = not unseen_labels(as_column(obs, "obs"), [*map(plain_label, labels)])
        lines = by_class
    else:
        complete = len(lines) == len(levels)
    if not complete:
        raise ValueError(
            f"prob needs a column for each class, named after it or in the order {quoted(levels)}; "
            f"it has {count(table.shape[1], 'column')}."
        )
    return lines
