"""Predictors that always sum to a constant, as the parts of a recipe do."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .encoding import Encoding

_MOST_COLUMNS, _MOST_ROWS = 200, 2000
# Rounded parts miss their total a little.
_LEAST_SLACK, _MOST_SLACK = 0.005, 0.02


@dataclass(frozen=True)
class Mixture:
    parts: list[int]  # positions among the predictors
    total: float
    slack: float  # how far a row's sum may be from it

    def keep(self, values: Array, changed: Collection[int] = ()) -> None:
        """In place, the other parts share what the changed ones leave, in their own proportions."""
        moved = [part for part in self.parts if part in changed]
        others = [part for part in self.parts if part not in changed]
        taken = values[moved].sum(axis=0)
        if others:
            shares = values[others] + 1e-12 * self.total
            values[others] = shares / shares.sum(axis=0) * np.maximum(self.total - taken, 0)
        values[moved] *= self.total / np.maximum(taken, self.total if others else 1e-300)

    def slopes_along(self, slopes: Array, values: Array, lines: list[int]) -> None:
        """In place, (..., lines, rows) slopes become those of a part that displaces the others."""
        own, parts = slopes[..., lines, :], values[self.parts]
        displaced = (own * parts).sum(axis=-2, keepdims=True) - own * parts
        slopes[..., lines, :] = own - displaced / np.maximum(parts.sum(axis=0) - parts, 1e-12)

    def misses(self, values: Array) -> Array:
        """Above 1 for a row whose parts do not add up."""
        return np.nan_to_num(np.abs(values[self.parts].sum(axis=0) - self.total) / self.slack)


def find_mixture(encoding: Encoding, values: Array) -> Mixture | None:
    sample = values[:, :: 1 + values.shape[1] // _MOST_ROWS]
    sample = sample[:, ~np.isnan(sample).any(axis=0)]
    amounts = [
        number
        for number, (predictor, line) in enumerate(zip(encoding.predictors, sample, strict=True))
        if not predictor.levels and (line >= 0).all() and len(np.unique(line)) > 2
    ]
    if not 2 <= len(amounts) <= min(_MOST_COLUMNS, sample.shape[1] - 3):
        return None
    # A column that the others determine has, in its line of this, the combination that is constant.
    precision = np.linalg.inv(np.corrcoef(sample[amounts]) + 1e-8 * np.eye(len(amounts)))
    spreads = sample[amounts].std(axis=1)
    for line in np.argsort(-precision.diagonal())[:5]:
        weights = precision[line] / spreads
        parts = np.array(amounts)[np.abs(weights / weights[line] - 1) < 0.3].tolist()
        sums = values[parts].sum(axis=0)
        total = float(f"{np.nanmedian(sums):.3g}")
        slack = float(np.nanmax(np.abs(sums - total)))
        is_flat = np.nanstd(sums) < 0.05 * np.linalg.norm(sample[parts].std(axis=1))
        if len(parts) > 1 and is_flat and slack <= _MOST_SLACK * total:
            return Mixture(parts, total, max(1.01 * slack, _LEAST_SLACK * total))
    return None
