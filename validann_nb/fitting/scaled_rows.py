"""Rows as the engine sees them, scaled by those rows alone, and the way back to users' units."""

from copy import copy

import numpy as np

from ..arrays import Array
from ..data.rows import copies_among
from ..engine.batch import Batch
from ..engine.network import Architecture
from ..families import family_of
from ..stats.moments import mean, standard_deviation
from .ensemble import Ensemble, input_weights
from .problem import Draw, Problem
from .warp import Warp, warp_of

# Indicators all get the spread of a balanced one; their own would inflate rare categories.
_INDICATOR_SCALE = 0.5
_SORTING_MIX = np.sin(np.arange(1, 257) ** 2)


class ScaledRows:
    """Inputs are ordered by their content, and classes by first appearance. So the order of the
    user's columns, their units and the spelling of labels do not reach the engine at all.
    """

    def __init__(
        self,
        problem: Problem,
        number: int,
        positions: Array,
        act_out: str,
        precise: bool = False,
        warped: bool = False,
    ) -> None:
        self.problem, self.number = problem, number
        rows, self.unmerged = problem.data.rows, positions
        self.weights = rows.weights[positions]
        if problem.scheme.in_sequence:
            order = rows.in_order(positions)
            positions, self.weights = positions[order], self.weights[order]
        elif rows.groups is None and (copies := copies_among(rows, positions)) is not None:
            positions = positions[np.unique(copies, return_index=True)[1]]
            self.weights = np.bincount(copies, self.weights)
        self.positions, self.y = positions, rows.y[positions]
        # Single precision is twice as fast, and enough for standardised numbers.
        self.usual_weight = float(np.median(self.weights))
        ordinary_weights = self.usual_weight > 1e-6 and self.weights.max() < 1e6
        self.dtype = (
            np.float32 if problem.scale and ordinary_weights and not precise else np.float64
        )
        self._scale_inputs(warped)
        self._scale_targets(act_out)

    def _scale_targets(self, act_out: str) -> None:
        self.act_out, problem = act_out, self.problem
        targets = family_of(problem.data.response).targets(
            self.y, self.weights, act_out, problem.scale
        )
        self.target: Array = targets.values.astype(self.dtype)
        self.offset, self.unit = targets.offset, targets.unit
        self.classes, self.sign = targets.classes, targets.sign

    def __len__(self) -> int:
        return len(self.positions)

    def rng(self, draw: Draw) -> np.random.Generator:
        return np.random.default_rng([self.problem.seed, draw, self.number])

    def unwarped(self) -> ScaledRows:
        return ScaledRows(self.problem, self.number, self.unmerged, self.act_out)

    def with_output(self, act_out: str) -> ScaledRows:
        other = copy(self)
        other._scale_targets(act_out)
        return other

    def stressing(self, factors: Array) -> ScaledRows:
        """With each line of the table multiplied, so that decay bears less on the larger ones."""
        other = copy(self)
        other.table = self.table * np.append(1, factors).astype(self.dtype)[:, None]
        other.scale = self.scale.copy()
        other.scale[self.order] /= factors
        return other

    def _scale_inputs(self, warped: bool) -> None:
        encoding, rows = self.problem.data.encoding, self.problem.data.rows
        inputs = len(encoding.indicators)
        self.fill, self.centre, self.scale = np.zeros(inputs), np.zeros(inputs), np.ones(inputs)
        warp = Warp(np.zeros(inputs), np.zeros(inputs))
        table = np.ones((1 + inputs, len(self)), self.dtype)
        lines = (
            line
            for predictor, values in zip(encoding.predictors, rows.values, strict=True)
            for line in predictor.expand(values[self.positions])
        )
        for number, line in enumerate(lines):
            gaps = np.isnan(line)
            known = np.where(gaps, 0, self.weights) if gaps.any() else self.weights
            if known.any():
                line = np.where(gaps, line[gaps.argmin()], line) if gaps.any() else line
                if warped:
                    warp.centre[number], warp.width[number] = centre, width = warp_of(line, known)
                    line = np.arcsinh((line - centre) / width) if width else line
                self.fill[number], spread = mean(line, known), standard_deviation(line, known)
            else:
                spread = 0
            if self.problem.scale:
                # An id's inputs are all 0 for a new subject; uncentred, decay makes that typical.
                self.centre[number] = 0 if encoding.of_ids[number] else self.fill[number]
                # An endless scale gives a constant input no weight, whatever it is elsewhere.
                usual = _INDICATOR_SCALE if encoding.indicators[number] else spread
                self.scale[number] = usual if spread and np.ptp(line) else np.inf
            line = np.where(gaps, self.fill[number], line)
            table[1 + number] = (line - self.centre[number]) / self.scale[number]
        self.warp = warp if warp.width.any() else None
        bent = np.flatnonzero(warp.width)
        self.fill[bent] = warp.centre[bent] + warp.width[bent] * np.sinh(self.fill[bent])
        head = table[1:, : len(_SORTING_MIX)]
        self.order = np.argsort(np.vecdot(head, _SORTING_MIX[: head.shape[1]]), kind="stable")
        self.table = table[np.append(0, 1 + self.order)]

    def batch(self, starts: Array, decay: float) -> Batch:
        """Members that all learn from every row."""
        weighting = np.zeros(len(starts), int)
        decays = np.full(len(starts), decay)
        return Batch(
            self.table, self.target, starts, decays, self.weights[None], weighting, origin=self
        )

    def inner_folds(self, most: int, replicates: int = 1) -> Array:
        """(folds, rows): which rows each fold within this sample holds out. It may be no folds."""
        rng = self.rng(Draw.INNER_FOLDS)
        return self.problem.scheme.inner_folds(self.positions, most, replicates, rng)

    def ensemble(self, arch: Architecture, weights: Array, shares: Array) -> Ensemble:
        """Trained weights, with the scaling folded into them."""
        weights = weights.astype(float)
        _, output_layer = arch.layers(weights)
        output_layer[:, self.classes] = self.sign * output_layer
        for bias, from_inputs in input_weights(arch, weights):
            from_inputs[..., self.order] = from_inputs / self.scale[self.order]
            bias -= from_inputs @ self.centre
        fill = self.fill if self.problem.data.keeps_gaps else None
        if arch.act_out != "linear":
            return Ensemble(
                arch, weights, shares, fill, float(self.offset), float(self.unit), warp=self.warp
            )
        output_layer *= self.unit
        output_layer[..., 0] += self.offset
        return Ensemble(arch, weights, shares, fill, warp=self.warp)

    def as_trained(self, arch: Architecture, weights: Array) -> Array:
        """The reverse of `ensemble`, for starting weights that the user gives."""
        weights = weights.astype(float)
        _, output_layer = arch.layers(weights)
        if arch.act_out == "linear":
            output_layer[..., 0] -= self.offset
            output_layer /= self.unit
        scale = np.where(np.isinf(self.scale), 0, self.scale)
        for bias, from_inputs in input_weights(arch, weights):
            bias += from_inputs @ self.centre
            from_inputs[:] = (from_inputs * scale)[..., self.order]
        output_layer[:] = self.sign * output_layer[:, self.classes]
        return weights
