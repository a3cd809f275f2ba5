"""How the prediction changes along one predictor while the others are held still."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..data.encoding import NEW_GROUP, Encoding, Predictor
from ..engine.cores import one_blas_thread
from ..fitting.changing import Changing, changing
from ..fitting.model import FittedModel
from ..words import round_step

GRIDS = ("range", "percentile")
CURVES = ("min", "25%", "50%", "75%", "max", "median")
STEPS = 101


@dataclass(frozen=True)
class Profile:
    predictor: Predictor
    grid: Array  # numbers, or a category's codes
    curves: Array  # (outputs, CURVES, grid)
    peers: Array  # (members, outputs, CURVES, grid)

    @property
    def main(self) -> int:
        """The curve to show. Medians of several classes' probabilities would not sum to 1."""
        return CURVES.index("50%" if len(self.curves) > 1 else "median")

    @property
    def labels(self) -> Array:
        names = np.array(self.predictor.level_names, object)
        return names[self.grid.astype(int)] if self.predictor.levels else self.grid


def outline(encoding: Encoding, values: Array) -> Array:
    """(predictors, 5): the minimum, quartiles and maximum, or a category's commonest level."""
    lines = []
    for predictor, line in zip(encoding.predictors, values, strict=True):
        known = line[~np.isnan(line)]
        if not len(known):
            lines.append(np.zeros(5))
        elif predictor.is_id:
            lines.append(np.full(5, NEW_GROUP))
        elif predictor.levels:
            lines.append(np.full(5, np.bincount(known.astype(int)).argmax()))
        else:
            lines.append(np.quantile(known, np.linspace(0, 1, 5)))
    return np.array(lines, dtype=float)


def rounded(outlines: Array) -> Array:
    """To about a tenth of each range and outwards at its ends, so that no row's value shows."""
    widths = np.ptp(outlines, axis=1)
    steps = np.array([[round_step(width / 16) if width else 1] for width in widths])
    whole = np.round(outlines / steps)
    whole[:, 0], whole[:, -1] = (
        np.floor(outlines[:, 0] / steps[:, 0]),
        np.ceil(outlines[:, -1] / steps[:, 0]),
    )
    return whole * steps


def typical_row(model: FittedModel) -> Array:
    """(predictors, 1), rounded so as to be no real row; zeros if the data is not known."""
    if model.digest:
        outlines = model.digest.outlines
    elif model.rows is not None:
        outlines = rounded(outline(model.encoding, model.rows.values))
    else:
        return np.zeros((len(model.predictors), 1))
    return model.with_changes(outlines[:, 2:3], {})


def grid_of(predictor: Predictor, five: Array, percentiles_of: Array | None) -> Array:
    if predictor.levels:
        return np.arange(float(len(predictor.level_names)))
    if percentiles_of is None or np.isnan(percentiles_of).all():
        return np.linspace(five[0], five[-1], STEPS)
    return np.nanquantile(percentiles_of, np.linspace(0, 1, STEPS))


@one_blas_thread()
def profiles_of(model: FittedModel, outlines: Array, grids: list[Array]) -> list[Profile]:
    networks, profiles = model.networks, []

    @lru_cache(2)
    def held(steps: int) -> Changing:
        values = model.with_changes(np.repeat(outlines, steps, axis=1), {})
        fitted = networks.peers if networks else model.predictor
        return changing(fitted, model.encoding, values, model.mixture, each=True)

    for number, grid in enumerate(grids):
        with np.errstate(over="ignore", invalid="ignore"):
            outputs = held(len(grid))({number: np.tile(grid, 5)})
        outputs = networks.peers.after_their_mean(outputs) if networks else outputs[None]
        curves = _with_median(outputs.reshape(len(outputs), -1, 5, len(grid)))
        peers = curves[1:] if networks else curves
        profiles.append(Profile(model.encoding.predictors[number], grid, curves[0], peers))
    return profiles


def _with_median(five: Array) -> Array:
    return np.concatenate([five, np.sort(five, axis=-2)[..., 2:3, :]], axis=-2)
