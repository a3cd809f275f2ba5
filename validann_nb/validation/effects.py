"""What predictors do on average over real rows, alone and in pairs, without leaving the data."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..arrays import Array
from ..fitting.model import FittedModel

_STEPS, _ROWS_PER_EFFECT, _FEWEST_PER_STEP = 20, 2000, 20
_ROWS_PER_PAIR, _ROWS_PER_SURFACE, _SURFACE_STEPS = 400, 40, 16


@dataclass(frozen=True)
class Effects:
    model: FittedModel
    values: Array  # (predictors, rows), a sample in random order
    weights: Array

    @classmethod
    def of(cls, model: FittedModel, values: Array, weights: Array) -> Effects:
        some = np.random.default_rng(0).permutation(len(weights))[: 5 * _ROWS_PER_EFFECT]
        return cls(model, values[:, some], weights[some])

    def _with(self, rows: Array, settings: dict[int, Array]) -> Array:
        return self.model.with_changes(self.values[:, rows], settings)

    def _plausibility(self, values: Array) -> Array:
        """1 within the data, and soon nothing beyond it."""
        if self.model.territory is None:
            return np.ones(values.shape[1])
        return np.maximum(self.model.novelty_of(values), 1) ** -8.0

    def grid(self, number: int, steps: int = _STEPS) -> Array:
        predictor, line = self.model.encoding.predictors[number], self.values[number]
        if predictor.levels:
            return np.arange(float(len(predictor.level_names)))
        distinct = np.unique(line[~np.isnan(line)])
        if len(distinct) <= steps:
            return distinct
        return np.unique(np.nanquantile(line, np.linspace(0, 1, steps + 1), method="nearest"))

    def curves(self, number: int, grid: Array) -> Array:
        """(fits, outputs, grid), each placed so that its mean over the rows is the model's."""
        line, some = self.values[number], slice(_ROWS_PER_EFFECT // 4)
        level = np.average(self.model.outputs(self.values[:, some]), -1, self.weights[some])
        known = ~np.isnan(line)
        if len(grid) < 2 or not known.any():
            return np.repeat(level[None, :, None], len(grid), axis=-1)
        is_category = bool(self.model.encoding.predictors[number].levels)
        curves = self._by_level(number, grid) if is_category else self._accumulated(number, grid)
        places = np.interp(line[known], grid, np.arange(len(grid)))
        shares = (
            np.maximum(1 - np.abs(places - np.arange(len(grid))[:, None]), 0) @ self.weights[known]
        )
        curves += level[:, None] - curves @ shares[:, None] / shares.sum()
        # Sums of local changes can stray a little beyond what any prediction could be.
        least = self.model.networks.least if self.model.networks else -np.inf
        return curves.clip(*(self.model.family.possible_range or (least, np.inf)))

    def _accumulated(self, number: int, grid: Array) -> Array:
        """Apley and Zhu's local effects: each step is taken by the rows that are nearest to it."""
        line, steps = self.values[number], len(grid) - 1
        away = np.nan_to_num(
            np.maximum(np.maximum(grid[:-1, None] - line, line - grid[1:, None]), 0), nan=np.inf
        )
        fewest = min(_FEWEST_PER_STEP, int(np.count_nonzero(~np.isnan(line)))) - 1
        near = away <= np.partition(away, fewest, axis=1)[:, [fewest]]
        step, rows = np.nonzero(near & (near.cumsum(axis=1) <= _ROWS_PER_EFFECT // steps))
        low, high = (
            self.model.outputs_of_fits(self._with(rows, {number: grid[step + end]}))
            for end in (0, 1)
        )
        firsts, weights = np.searchsorted(step, np.arange(steps)), self.weights[rows]
        rises = np.add.reduceat((high - low) * weights, firsts, -1) / np.add.reduceat(
            weights, firsts
        )
        return np.concatenate([np.zeros_like(rises[..., :1]), rises.cumsum(axis=-1)], axis=-1)

    def _by_level(self, number: int, grid: Array) -> Array:
        """Levels are compared on the rows for which each is plausible."""
        rows = np.arange(min(len(self.weights), max(30, _ROWS_PER_EFFECT // len(grid))))
        tried = self._with(np.tile(rows, len(grid)), {number: np.repeat(grid, len(rows))})
        outputs = self.model.outputs_of_fits(tried)
        outputs = outputs.reshape(*outputs.shape[:2], len(grid), len(rows))
        weights = self.weights[rows] * self._plausibility(tried).reshape(len(grid), len(rows))
        # Least squares for a row's own level plus the category's, with the rows solved out.
        shares = weights / weights.sum(axis=0)
        centred = outputs - (outputs * shares).sum(axis=-2, keepdims=True)
        normal = np.diag(weights.sum(axis=1)) - weights @ shares.T
        return (centred * weights).sum(axis=-1) @ np.linalg.pinv(normal, 1e-10)

    def interactions(self, numbers: list[int]) -> pd.DataFrame:
        """How much one predictor's effect depends on the other, over the predictions' SD."""
        rows = np.arange(_ROWS_PER_PAIR) % len(self.weights)
        donors = np.random.default_rng(1).integers(len(self.weights), size=len(rows))

        def swapped(*swaps: int) -> tuple[Array, Array]:
            values = self._with(rows, {number: self.values[number, donors] for number in swaps})
            outputs = self.model.outputs(values)
            if self.model.response.is_classes:  # or the squashing alone would pass for one
                logs = np.log(np.clip(self.model.response.chances(outputs), 1e-3, 1))
                outputs = logs - logs.mean(axis=0)
            return outputs, self._plausibility(values)

        (own, _), alone, lines = swapped(), {number: swapped(number) for number in numbers}, []
        names, variance = self.model.predictors, own.var(axis=1).sum()
        for first, second in combinations(numbers, 2):
            both, plausible = swapped(first, second)
            twist = np.square(both - alone[first][0] - alone[second][0] + own).sum(axis=0) / 4
            weights = self.weights[rows] * plausible * alone[first][1] * alone[second][1]
            lines.append(
                (
                    names[first],
                    names[second],
                    np.sqrt(np.average(twist, weights=weights) / (variance or 1)),
                )
            )
        table = pd.DataFrame(lines, columns=["first", "second", "strength"])
        return table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)

    def surface(self, first: int, second: int) -> tuple[Array, Array, Array]:
        """Both grids, and the mean (outputs, first, second); NaN where no row is near."""
        grids = [self._even_grid(number) for number in (first, second)]
        across, up = (np.ravel(line) for line in np.meshgrid(*grids, indexing="ij"))
        rows = np.arange(min(len(self.weights), _ROWS_PER_SURFACE))
        settings = {first: np.repeat(across, len(rows)), second: np.repeat(up, len(rows))}
        outputs = self.model.outputs(self._with(np.tile(rows, len(across)), settings))
        means = np.average(outputs.reshape(-1, *map(len, grids), len(rows)), -1, self.weights[rows])
        near = [
            self._near(number, grid) for number, grid in zip((first, second), grids, strict=True)
        ]
        return grids[0], grids[1], np.where(near[0] @ near[1].T, means, np.nan)

    def _even_grid(self, number: int) -> Array:
        grid = self.grid(number, 6)
        few = self.model.encoding.predictors[number].levels or len(self.grid(number)) <= 6
        return grid if few else np.linspace(grid[0], grid[-1], _SURFACE_STEPS)

    def _near(self, number: int, grid: Array) -> Array:
        is_category = self.model.encoding.predictors[number].levels
        reach = 0 if is_category else np.ptp(grid) * (0.1 + 3 / len(self.weights))
        return np.abs(self.values[number] - grid[:, None]) <= reach
