"""The settings that a search may try. Points are (factors, candidates), with levels as codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import real_number
from ..data.encoding import NEW_GROUP
from ..data.labels import Label
from ..fitting.model import FittedModel
from ..words import number, quoted, round_step, suggestion
from .goals import read_limits


@dataclass(frozen=True)
class Factor:
    name: str
    low: float = 0
    high: float = 0
    step: float = 1  # settings are multiples of it, so that a person can make them
    levels: tuple[Label, ...] = ()

    def bounded(self, given: Any) -> Factor:
        if self.levels:
            known = {str(level): level for level in self.levels}
            wanted = [str(one) for one in ([given] if isinstance(given, str) else given)]
            for one in wanted or [""]:
                if one not in known:
                    raise ValueError(
                        f"'{self.name}' has no level '{one}'. {suggestion(one, known)}"
                    )
            return replace(self, levels=tuple(map(known.__getitem__, wanted)), high=len(wanted) - 1)
        low, high = read_limits(self.name, given)
        # Bounds narrow the data's range. If they lie beyond it, their nearer end is all there is.
        low, high = np.clip([self.low, self.high], low, high).tolist()
        return replace(self, low=low, high=high)

    def fixed_at(self, value: Any) -> Factor:
        if self.levels:
            return self.bounded([value])
        value = real_number(
            f"The fixed '{self.name}'", int(value) if isinstance(value, bool) else value, -np.inf
        )
        return replace(self, low=value, high=value)


def _factors_of(model: FittedModel) -> list[Factor]:
    factors = []
    for position, predictor in enumerate(model.encoding.predictors):
        if predictor.is_id:
            continue
        if predictor.levels:
            factors.append(
                Factor(predictor.name, 0, len(predictor.levels) - 1, 1, predictor.levels)
            )
            continue
        if model.rows is not None:
            known = pd.unique(pd.Series(model.rows.values[position]).dropna())
        else:
            assert model.digest is not None
            effects = model.digest.effects
            known = effects.loc[effects["predictor"] == predictor.name, "value"].to_numpy(float)
        low, high = float(known.min()), float(known.max())
        step = round_step((high - low) / 500) if high > low else 1
        is_count = (known % 1 == 0).all() and (len(known) > 5 or (low, high) == (0, len(known) - 1))
        factors.append(Factor(predictor.name, low, high, max(step, 1) if is_count else step))
    return factors


def _common(first: Factor, second: Factor) -> Factor:
    levels = tuple(level for level in first.levels if level in second.levels)
    low, high = max(first.low, second.low), min(first.high, second.high)
    if ((first.levels or second.levels) and not levels) or low > high:
        raise ValueError(f"The models were fitted to values of '{first.name}' that do not overlap.")
    return replace(first, low=low, high=len(levels) - 1 if levels else high, levels=levels)


class Space:
    def __init__(
        self, models: Sequence[FittedModel], fixed: Mapping[str, Any], bounds: Mapping[str, Any]
    ) -> None:
        factors: dict[str, Factor] = {}
        for factor in (factor for model in models for factor in _factors_of(model)):
            factors[factor.name] = _common(factors.get(factor.name, factor), factor)
        for name in (*bounds, *fixed):
            if name not in factors:
                raise ValueError(
                    f"'{name}' is not a setting of these models. {suggestion(name, factors)}"
                )
            factor = factors[name]
            factors[name] = (
                factor.fixed_at(fixed[name]) if name in fixed else factor.bounded(bounds[name])
            )
        self.factors, self.names = list(factors.values()), list(factors)
        self.low, self.high, self.step = (
            np.array([[getattr(factor, name)] for factor in self.factors], float)
            for name in ("low", "high", "step")
        )
        self.width = self.high - self.low
        self.is_category = np.array([bool(factor.levels) for factor in self.factors])
        mixed = next((model for model in models if model.mixture), None)
        self.parts, self.total = [], 0.0
        if mixed and mixed.mixture:
            self.parts = [self.names.index(mixed.predictors[n]) for n in mixed.mixture.parts]
            self.total = mixed.mixture.total
            self._check_room()

    def _check_room(self) -> None:
        least, most = self.low[self.parts].sum(), self.high[self.parts].sum()
        if not least - 1e-9 <= self.total <= most + 1e-9:
            raise ValueError(
                f"{quoted(self.names[n] for n in self.parts)} must sum to {number(self.total)}, "
                "but "
                f"within these bounds and the data's ranges they sum to {number(least)} to "
                f"{number(most)}."
            )

    def anywhere(self, count: int, rng: np.random.Generator) -> Array:
        """A little beyond the ends, so that edges and corners get their share."""
        shares = rng.uniform(-0.05, 1.05, (len(self.factors), count))
        points = self.low + shares * self.width
        codes = np.floor(rng.uniform(size=shares.shape) * (self.width + 1))
        return self._possible(np.where(self.is_category[:, None], codes, points))

    def around(self, points: Array, radius: float, rng: np.random.Generator) -> Array:
        near = points + radius * np.maximum(self.width, 2 * self.step) * rng.normal(
            size=points.shape
        )
        keeps = rng.uniform(size=points.shape) > radius
        codes = np.where(keeps, points, self.anywhere(points.shape[1], rng))
        return self._possible(np.where(self.is_category[:, None], codes, near))

    def _possible(self, points: Array) -> Array:
        if self.parts:
            points[self.parts] = self._summing(points[self.parts])
        points = (np.round(points / self.step) * self.step).clip(self.low, self.high)
        if self.parts:  # what rounding lost goes to the part with the most room for it
            parts, lost = np.array(self.parts), self.total - points[self.parts].sum(axis=0)
            room = np.where(lost > 0, self.high - points, points - self.low)[parts]
            points[parts[room.argmax(axis=0)], np.arange(len(lost))] += lost
        return points

    def _summing(self, parts: Array) -> Array:
        """All move by the same share of their ranges, which bisection finds."""
        low, high, width = self.low[self.parts], self.high[self.parts], self.width[self.parts]
        shift = np.zeros(parts.shape[1])
        for stride in 2.0 ** -np.arange(24):
            shift += stride * np.sign(
                self.total - (parts + shift * width).clip(low, high).sum(axis=0)
            )
        return (parts + shift * width).clip(low, high)

    def distances(self, points: Array, to: Array) -> Array:
        """From each point to the nearest of those, as a share of the ranges."""
        squares, free = np.zeros((points.shape[1], to.shape[1])), np.flatnonzero(self.width)
        for n in free:
            gaps = np.nan_to_num(points[n, :, None] - to[n])
            squares += np.square(0.5 * (gaps != 0) if self.is_category[n] else gaps / self.width[n])
        return np.sqrt(squares.min(axis=1) / max(len(free), 1))

    def points_of(self, model: FittedModel, values: Array) -> Array:
        """NaN where the model lacks a factor, and -1 for a level that is ruled out."""
        points = np.full((len(self.factors), values.shape[1]), np.nan)
        for predictor, line in zip(model.encoding.predictors, values, strict=True):
            if not predictor.is_id:
                position = self.names.index(predictor.name)
                codes = pd.Index(self.factors[position].levels, object).get_indexer(
                    predictor.levels
                )
                points[position] = pd.Series(codes).reindex(line) if predictor.levels else line
        return points

    def values_for(self, model: FittedModel, points: Array) -> Array:
        values = np.full((len(model.predictors), points.shape[1]), float(NEW_GROUP))
        for line, predictor in zip(values, model.encoding.predictors, strict=True):
            if not predictor.is_id:
                position = self.names.index(predictor.name)
                codes = np.array(list(map(predictor.levels.index, self.factors[position].levels)))
                line[:] = codes[points[position].astype(int)] if len(codes) else points[position]
        return values

    def table(self, points: Array) -> pd.DataFrame:
        columns = {
            factor.name: [
                factor.levels[int(x)] if factor.levels else float(f"{x:.12g}") for x in line
            ]
            for factor, line in zip(self.factors, points, strict=True)
        }
        return pd.DataFrame(columns)
