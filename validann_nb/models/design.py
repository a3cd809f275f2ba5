"""Rows as the engine sees them, scaled by those rows alone, and the way back to users' units."""

import numpy as np

from ..arrays import Array
from ..data.folds import deal, units_among
from ..data.rows import copies_among
from ..engine.batch import Batch
from ..engine.network import Architecture
from ..stats.moments import mean, standard_deviation
from .ensemble import Ensemble
from .study import Draw, Study

OUTPUT_RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0), "exp": (0.0, np.inf)}
# Indicators all get the spread of a balanced one; their own would inflate rare categories.
_INDICATOR_SCALE = 0.5
_SORTING_MIX = np.sin(np.arange(1, 257) ** 2)


class Design:
    """Inputs are ordered by their content, and classes by first appearance. So the order of the
    user's columns, their units and the spelling of labels do not reach the engine at all.
    """

    def __init__(
        self, study: Study, number: int, positions: Array, act_out: str, precise: bool = False
    ) -> None:
        self.study, self.number, self.act_out = study, number, act_out
        rows = study.data.rows
        self.weights = rows.weights[positions]
        if study.in_sequence:
            order = np.argsort(rows.steps[positions], kind="stable")
            positions, self.weights = positions[order], self.weights[order]
        elif rows.groups is None and (copies := copies_among(rows, positions)) is not None:
            positions = positions[np.unique(copies, return_index=True)[1]]
            self.weights = np.bincount(copies, self.weights)
        self.positions, self.y = positions, rows.y[positions]
        # Single precision is twice as fast, and enough for standardised numbers.
        self.usual_weight = float(np.median(self.weights))
        ordinary_weights = self.usual_weight > 1e-6 and self.weights.max() < 1e6
        self.dtype = np.float32 if study.scale and ordinary_weights and not precise else np.float64
        self._scale_inputs()
        self._scale_response()

    def __len__(self) -> int:
        return len(self.positions)

    def rng(self, draw: Draw) -> np.random.Generator:
        return np.random.default_rng([self.study.seed, draw, self.number])

    def _scale_inputs(self) -> None:
        encoding, rows = self.study.data.encoding, self.study.data.rows
        inputs = len(encoding.indicators)
        self.fill, self.centre, self.scale = np.zeros(inputs), np.zeros(inputs), np.ones(inputs)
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
                self.fill[number], spread = mean(line, known), standard_deviation(line, known)
            else:
                spread = 0
            if self.study.scale:
                self.centre[number] = self.fill[number]
                # An endless scale gives a constant input no weight, whatever it is elsewhere.
                usual = _INDICATOR_SCALE if encoding.indicators[number] else spread
                self.scale[number] = usual if spread and np.ptp(line) else np.inf
            line = np.where(gaps, self.fill[number], line)
            table[1 + number] = (line - self.centre[number]) / self.scale[number]
        head = table[1:, : len(_SORTING_MIX)]
        self.order = np.argsort(np.vecdot(head, _SORTING_MIX[: head.shape[1]]), kind="stable")
        self.table = table[np.append(0, 1 + self.order)]

    def _scale_response(self) -> None:
        response, y = self.study.data.response, self.y
        self.offset, self.unit = 0.0, 1.0
        self.classes, self.sign = np.zeros(1, int), 1
        if response.is_binary:
            self.sign = 1 if y[0] == response.positive else -1
            target = y[None] == y[0]
        elif response.is_classes:
            seen = np.append(y, np.arange(response.outputs)).astype(int)
            self.classes = np.argsort(np.unique(seen, return_index=True)[1])
            target = y == self.classes[:, None]
        else:
            if self.study.scale:
                self.offset, self.unit = self._response_scale()
            target = (y[None] - self.offset) / self.unit
        self.target = target.astype(self.dtype)

    def _response_scale(self) -> tuple[float, float]:
        spread = standard_deviation(self.y, self.weights) or 1.0
        lowest, width = self.y.min(), np.ptp(self.y) or 1.0
        if self.act_out == "linear":
            return mean(self.y, self.weights), spread
        if self.act_out == "exp":
            offset = 0.0 if lowest >= 0 else lowest - 0.1 * width
            return offset, mean(self.y - offset, self.weights) or 1.0
        # The response fills the middle 80% of the unit's range, so both ends can be reached.
        low, high = OUTPUT_RANGES[self.act_out]
        unit = width / (0.8 * (high - low))
        return lowest - unit * (low + 0.1 * (high - low)), unit

    def batch(self, starts: Array, decay: float) -> Batch:
        """Members that all learn from every row."""
        weighting = np.zeros(len(starts), int)
        decays = np.full(len(starts), decay)
        return Batch(self.table, self.target, starts, decays, self.weights[None], weighting)

    def inner_folds(self, most: int, replicates: int = 1) -> Array:
        """(folds, rows): which rows each fold within this design holds out. It may be no folds."""
        study, rng = self.study, self.rng(Draw.INNER_FOLDS)
        units = units_among(study.data.rows, self.positions, study.in_sequence)
        folds = min(most, int(units.max()) + 1)
        if folds < 2:
            return np.zeros((0, len(self)), bool)
        strata = self.y if study.data.response.is_classes else None
        numbers = [
            deal(units, strata, folds, None if study.in_sequence else rng)
            for _ in range(1 if study.in_sequence else replicates)
        ]
        return np.concatenate([line == np.arange(folds)[:, None] for line in numbers])

    def ensemble(self, arch: Architecture, weights: Array, shares: Array) -> Ensemble:
        """Trained weights, with the scaling folded into them."""
        weights = weights.astype(float)
        hidden_layer, output_layer = arch.layers(weights)
        output_layer[:, self.classes] = self.sign * output_layer
        for bias, from_inputs in _input_weights(arch, hidden_layer, output_layer):
            from_inputs[..., self.order] = from_inputs / self.scale[self.order]
            bias -= from_inputs @ self.centre
        fill = self.fill if self.study.data.keeps_gaps else None
        if arch.act_out != "linear":
            return Ensemble(arch, weights, shares, fill, float(self.offset), float(self.unit))
        output_layer *= self.unit
        output_layer[..., 0] += self.offset
        return Ensemble(arch, weights, shares, fill)

    def as_trained(self, arch: Architecture, weights: Array) -> Array:
        """The reverse of `ensemble`, for starting weights that the user gives."""
        weights = weights.astype(float)
        hidden_layer, output_layer = arch.layers(weights)
        if arch.act_out == "linear":
            output_layer[..., 0] -= self.offset
            output_layer /= self.unit
        scale = np.where(np.isinf(self.scale), 0, self.scale)
        for bias, from_inputs in _input_weights(arch, hidden_layer, output_layer):
            bias += from_inputs @ self.centre
            from_inputs[:] = (from_inputs * scale)[..., self.order]
        output_layer[:] = self.sign * output_layer[:, self.classes]
        return weights


def _input_weights(
    arch: Architecture, hidden_layer: Array, output_layer: Array
) -> list[tuple[Array, Array]]:
    """Views of the biases and input weights of each layer that the inputs feed."""
    fed = [(hidden_layer[..., 0], hidden_layer[..., 1:])]
    return fed + [(output_layer[..., 0], arch.parts(output_layer)[2])] * bool(arch.direct)
