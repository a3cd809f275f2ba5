"""The settings that best meet the goals, and the runs to make next."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Array
from ..checks import whole_number, within_limit
from ..engine.cores import one_blas_thread
from ..fitting.model import FittedModel
from ..stats.intervals import USUAL_LEVEL
from ..words import listed, number
from .goals import Goal
from .space import Space

_CANDIDATES, _LEADERS, _AROUND_EACH = 3000, 20, 25
_RADII = (0.2, 0.12, 0.07, 0.04, 0.02, 0.01, 0.004)
# A missed limit outweighs any desirability, whose logarithm is above -7.
_PENALTY = 100
_MOST_MEMBERS, _MOST_RUNS = 100, 200
# At a fifth of the ranges from any run, a prediction is marked down by twice the members' SD.
_CAUTION = 50


class BestSettings:
    def __init__(
        self,
        models: dict[str, FittedModel],
        goals: dict[str, Goal],
        space: Space,
        seed: int,
        among: Any = None,  # the comparison that the models were picked from
    ) -> None:
        self.models, self.goals, self.space, self.seed, self.among = (
            models,
            goals,
            space,
            seed,
            among,
        )
        rng = np.random.default_rng(seed)
        with one_blas_thread():
            self._pool = space.anywhere(_CANDIDATES, rng)
            novelty = self._novelty(self._pool)
            # Fixed settings can leave little or nothing that is like the data.
            self._most_novelty = max(1 + 1e-9, float(np.quantile(novelty, 0.01)))
            known = self._predicted(self._pool[:, novelty <= self._most_novelty])
            self._reach = {name: np.array([p.min(), p.max()]) for name, p in known.items()}
            merits = self._merit(self._pool)
            for radius in _RADII:
                leaders = self._pool[:, np.argsort(-merits, kind="stable")[:_LEADERS]]
                near = space.around(leaders.repeat(_AROUND_EACH, axis=1), radius, rng)
                self._pool, merits = (
                    np.hstack([self._pool, near]),
                    np.append(merits, self._merit(near)),
                )
        self.point = self._pool[:, [merits.argmax()]]
        self._pool = self._pool[:, self._is_known(self._pool)]

    def _novelty(self, points: Array) -> Array:
        each = [m.novelty_of(self.space.values_for(m, points)) for m in self.models.values()]
        return np.max(each, axis=0)

    def _is_known(self, points: Array) -> Array:
        return self._novelty(points) <= self._most_novelty

    def _predicted(self, points: Array) -> dict[str, Array]:
        models = {name: self.models[name] for name in self.goals}
        return {
            n: _wanted(m, m.outputs(self.space.values_for(m, points))) for n, m in models.items()
        }

    @cached_property
    def _noise(self) -> dict[str, float]:
        """The size of each model's errors, or else a small part of its predictions' range."""
        return {
            name: self.models[name].scores.loc["held_out", "RMSE"]
            if self.models[name].has_usual_intervals
            else 0.02 * float(np.ptp(reach))
            for name, reach in self._reach.items()
        }

    def _desirability(self, predicted: dict[str, Array]) -> Array:
        """The logarithm of a weighted geometric mean, less a penalty for missed limits."""
        total: Any = 0
        weight = sum(goal.importance for goal in self.goals.values())
        for name, goal in self.goals.items():
            shares = goal.desirability(predicted[name], self._reach[name], self._noise[name])
            total += np.log(shares) * goal.importance / weight
            if goal.kind == "limits":
                miss = goal.miss(predicted[name]) / (np.ptp(self._reach[name]) or 1)
                total -= _PENALTY * (np.sign(miss) + _PENALTY * goal.importance / weight * miss)
        return np.nan_to_num(total, nan=-np.inf)

    @cached_property
    def _runs(self) -> Array | None:
        """The rows of a small experiment, between which a surface is mostly guessed."""
        for model in self.models.values():
            if model.rows and len(model.rows) <= _MOST_RUNS:
                return self.space.points_of(model, model.rows.values)
        return None

    @cached_property
    def _doubts(self) -> dict[str, float]:
        """The highest of many guesses flatters, the more so the further it is from any run."""
        doubts, some = {}, self._pool[:, :300]
        for name, goal in self.goals.items():
            model = self.models[name]
            if goal.kind in ("max", "min"):
                fits = _wanted(model, model.outputs_of_fits(self.space.values_for(model, some)))
                doubts[name] = _CAUTION * float(np.median(fits.std(axis=0)))
        return doubts

    def _marked_down(self, predicted: dict[str, Array], points: Array, times: float) -> Array:
        """The desirability, after that many times the doubt."""
        if self._runs is not None:
            far = times * np.square(self.space.distances(points, self._runs))
            for name, doubt in self._doubts.items():
                predicted[name] += {"max": -1, "min": 1}[self.goals[name].kind] * doubt * far
        return self._desirability(predicted)

    def _merit(self, points: Array) -> Array:
        merits = self._marked_down(self._predicted(points), points, 1)
        return np.where(self._is_known(points), merits, -np.inf)

    @cached_property
    def _by_member(self) -> Array:
        """(members, pool): the desirability if each member, restart or fold were the truth."""
        predicted = {}
        for name in self.goals:
            model = self.models[name]
            fits = _wanted(model, model.outputs_of_fits(self.space.values_for(model, self._pool)))
            others = fits[1:] if len(fits) > 1 else fits
            predicted[name] = others[np.arange(_MOST_MEMBERS) % len(others)]
        return self._marked_down(predicted, self._pool, 0.5)  # bolder, so that runs explore

    @property
    def settings(self) -> pd.Series:
        """The best value of each predictor."""
        return self.space.table(self.point).astype(object).iloc[0].rename("best").infer_objects()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """By response: `goal`, `prediction`, the 90% interval, and the `chance` of its limits."""
        lines = {}
        for name, model in self.models.items():
            values, goal = self.space.values_for(model, self.point), self.goals.get(name)
            predicted, ends, chance = _wanted(model, model.outputs(values))[0], [np.nan] * 2, np.nan
            if model.has_usual_intervals:
                ends = model.bounds(values, USUAL_LEVEL)[:, 0].tolist()
                spreads = np.abs(ends - predicted) / special.ndtri(0.5 + USUAL_LEVEL / 2)
                chance = (
                    float(goal.chance(predicted, *spreads))
                    if goal and goal.kind == "limits"
                    else chance
                )
            lines[name] = [str(goal or "none"), predicted, *ends, chance]
        columns = ["goal", "prediction", "lower", "upper", "chance"]
        return pd.DataFrame(lines.values(), pd.Index(lines, name="response"), columns)

    @property
    def chance(self) -> float:
        """That a run there meets every limit, if the responses err independently."""
        limited = [name for name, goal in self.goals.items() if goal.kind == "limits"]
        return float(self.predictions.loc[limited, "chance"].prod(skipna=False, min_count=1))

    @property
    def unmet(self) -> list[str]:
        """The responses whose limits are missed, or whose target is beyond every prediction."""
        unmet = []
        for name, goal in self.goals.items():
            predicted = self.predictions.loc[name, "prediction"]
            low, high = np.sort([*self._reach[name], predicted])[[0, -1]]
            nearest = predicted if goal.kind == "limits" else np.clip(goal.low, low, high)
            if goal.miss(nearest) > (0.01 * (high - low) if goal.kind == "target" else 0):
                unmet.append(name)
        return unmet

    def _unproven(self) -> Iterator[str]:
        """Of each prediction that passes every row by more than the model's usual error."""
        for name, noise in self._noise.items():
            model, predicted = self.models[name], self.predictions.loc[name, "prediction"]
            if model.rows and not model.response.is_classes:
                nearest = np.clip(predicted, model.rows.y.min(), model.rows.y.max())
                if abs(predicted - nearest) > noise:
                    side, end = ("above", "highest") if predicted > nearest else ("below", "lowest")
                    yield (
                        f"{name} is predicted at {number(predicted, 4)}, {side} every row, of "
                        f"which the {end} is {number(nearest, 4)}. Only a run can confirm that."
                    )

    @property
    def message(self) -> str:
        """What stands in the way, in words; empty if nothing does."""
        predicted = self.predictions["prediction"]
        misses = [f"{n} is {number(predicted[n], 4)}, not {self.goals[n]}" for n in self.unmet]
        unmet = f"No settings within the data meet every goal. At the nearest, {listed(misses)}."
        beyond = (
            "What was fixed or bounded lies outside the data, so these predictions are guesses."
        )
        is_beyond = self._novelty(self.point)[0] > 1 + 1e-9
        doubts = [beyond] if is_beyond else self._unproven()
        return " ".join([unmet, *doubts] if misses else doubts)

    @cached_property
    def spread(self) -> pd.DataFrame:
        """Where the members put the optimum: the middle 80% of each number as `low` and `high`,
        and for a category the share that is in `agreement`.
        """
        theirs = self._pool[:, self._by_member.argmax(axis=1)]
        is_category = self.space.is_category
        low, high = np.where(is_category, np.nan, np.quantile(theirs, [0.1, 0.9], axis=1))
        agreement = np.where(is_category, (theirs == self.point).mean(axis=1), np.nan)
        return pd.DataFrame({"low": low, "high": high, "agreement": agreement}, self.space.names)

    def next_runs(self, runs: int = 5) -> pd.DataFrame:
        """Propose a varied batch: the best settings, and then those that single members favour.

        Parameters
        ----------
        runs : int

        Returns
        -------
        DataFrame
            A row for each run, and a column for each predictor.
        """
        within_limit("runs in one batch", whole_number("runs", runs, 1), "Ask for fewer.")
        chosen, apart = self.point, self.space.distances(self._pool, self.point)
        members = np.random.default_rng(self.seed).permutation(_MOST_MEMBERS)
        for member in np.resize(members, runs - 1):
            is_new = apart >= min(0.3 / runs**0.5, 0.5 * apart.max())
            point = self._pool[:, [np.where(is_new, self._by_member[member], -np.inf).argmax()]]
            chosen, apart = (
                np.hstack([chosen, point]),
                np.minimum(apart, self.space.distances(self._pool, point)),
            )
        return self.space.table(chosen).set_axis(pd.RangeIndex(1, 1 + runs, name="run"))


def _wanted(model: FittedModel, outputs: Array) -> Array:
    """The prediction, or the positive class's probability, from (..., outputs, rows)."""
    return outputs[..., model.response.positive if model.response.outputs > 1 else 0, :]
