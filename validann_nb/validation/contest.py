"""Models, persistence and outside simulations, judged on the same new rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.gap_codes import without_gap_codes
from ..data.table import is_name
from ..data.typed_table import TypedTable
from ..families import family_of
from ..families.scores import interval_table
from ..fitting.model import FittedModel
from ..stats.predictions import Predictions
from ..words import count
from .breakdowns import scores_with_kge
from .comparison import BEST, TIED, WORSE, ComparedModels, differences_of
from .diagnostics import Diagnostics, diagnose_on
from .given import PairedRows
from .given_classes import given_classes
from .rules.data import new_rows_are_old

PERSISTENCE = "persistence"


@dataclass(frozen=True)
class Contest:
    lines: dict[str, Predictions]  # of the rows that all of them predict
    given: PairedRows  # those rows
    judged: dict[str, Diagnostics]  # the lines that are models
    rival_columns: dict[str, str | None]
    past: str | None  # the predictor that persistence repeats, if it is one

    @cached_property
    def table(self) -> pd.DataFrame:
        family, units = family_of(self.given.pairs.response), self.given.clusters
        table = pd.DataFrame(
            [scores_with_kge(one) for one in self.lines.values()], list(self.lines)
        )
        best, names = table[family.error_name].idxmin(), ["difference", "lower", "upper"]
        gaps = pd.concat(
            differences_of({"": line, best: self.lines[best]}, units)
            for line in self.lines.values()
        )
        table[names] = gaps[names].to_numpy()
        table["verdict"] = np.where(table["lower"] > 0, WORSE, TIED)
        table.loc[best, "verdict"] = BEST
        intervals = interval_table({name: (line, units) for name, line in self.lines.items()})
        return table.join(intervals).rename_axis("model")


@dataclass(eq=False, repr=False)
class Contested[M: FittedModel](ComparedModels[M]):
    contest: Contest = field(kw_only=True)

    def _error(self, number: int) -> float:
        return float(self.table.loc[self.names[number], self.models[number].family.error_name])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Scores on the new rows, and each error minus the best one with its 95% interval."""
        return self.contest.table

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The first one's error minus the second's, for every pair."""
        return differences_of(self.contest.lines, self.contest.given.clusters)


def contest_of(
    models: Mapping[str, FittedModel],
    newdata: Any,
    rivals: Mapping[str, Any],
    time: Any,
    groups: Any,
) -> Contest:
    typed, judged = TypedTable(newdata, "newdata"), {}
    for name, model in models.items():
        judged[name] = diagnose_on(model, newdata, None, time, "range", groups)
        for finding in new_rows_are_old(judged[name]):
            raise ValueError(
                f"The rows of newdata are not new to '{name}'. {finding.evidence} That would "
                "flatter it. Fit to the first part of vn.split_at(data, ...), and give the second."
            )
    paired = [one.given for one in judged.values() if one.given]
    given = next((one for one in paired if one.pairs.time is not None), paired[0])
    lines = {name: one.pairs for name, one in zip(judged, paired, strict=True)}
    for name, values in rivals.items():
        lines[name] = _rival(given.pairs, typed.column(values, f"the rival '{name}'"))
    last, past = _last_values(list(judged.values()), given.pairs)
    if last is not None:
        lines.setdefault(PERSISTENCE, last)
    if len(lines) < 2:
        raise ValueError("There is nothing to compare it with. Give rivals=, or a second model.")
    shared = reduce(np.intersect1d, [line.positions for line in lines.values()])
    if len(shared) < 2:
        sizes = "; ".join(f"{name}: {count(len(line), 'row')}" for name, line in lines.items())
        raise ValueError(f"Too few rows of newdata have a prediction from all ({sizes}).")
    given = given.of_positions(shared)
    for name, line in lines.items():
        own = line.take(line.positions.searchsorted(shared))
        lines[name] = replace(given.pairs, pred=own.pred, prob=own.prob)
    return Contest(
        lines,
        given,
        {
            name: replace(one, given=replace(given, pairs=lines[name]))
            for name, one in judged.items()
        },
        {name: str(values) if is_name(values) else None for name, values in rivals.items()},
        past,
    )


def _known(pairs: Predictions, pred: Array) -> Predictions:
    return replace(pairs, pred=pred).take(np.flatnonzero(~np.isnan(pred)))


def _rival(pairs: Predictions, column: pd.Series) -> Predictions:
    response, column = pairs.response, column.iloc[pairs.positions]
    if not response.is_classes:
        return _known(pairs, response.encode(without_gap_codes(str(column.name), column)[0]))
    if not response.is_binary or column.dtype.kind not in "iuf":
        raise ValueError("For classes, a rival must be the positive one's probability, of two.")
    observed = response.decode(pairs.obs, pd.RangeIndex(len(pairs)))
    own = given_classes(observed, None, column.to_numpy(), response.levels[response.positive]).pairs
    assert own.prob is not None
    outputs = own.prob[[own.response.positive]]
    pred, prob = response.decide(outputs)
    return replace(pairs.take(own.positions), pred=pred, prob=prob)


def _last_values(
    judged: Sequence[Diagnostics], pairs: Predictions
) -> tuple[Predictions | None, str | None]:
    """The latest value that a model is told, so that both look as far ahead; or else the last."""
    if pairs.response.is_classes:
        return None, None
    for one in judged:
        if one.model and one.pairs and one.model.past is not None:
            values = one.predictor_of_pairs(one.model.past)
            assert values is not None
            return _known(one.pairs, values), one.model.predictors[one.model.past]
    if pairs.time is None:
        return None, None
    order, last = np.argsort(pairs.steps, kind="stable"), np.full(len(pairs), np.nan)
    follows = pairs.take(order).follows
    last[order[1:][follows]] = pairs.obs[order[:-1][follows]]
    return (_known(pairs, last) if follows.mean() > 0.5 else None), None
