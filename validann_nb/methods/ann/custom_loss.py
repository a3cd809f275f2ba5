"""A user's objective function, wrapped for the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Array
from ...fitting.scaled_rows import ScaledRows


@dataclass(frozen=True)
class UserLoss:
    """Calls `objfn(y, y_hat, par_of)` in the response's own units."""

    objfn: Callable[..., Any]
    y: Array
    weights: Array
    offset: float
    unit: float

    @classmethod
    def on(cls, sample: ScaledRows, objfn: Callable[..., Any]) -> UserLoss:
        y = sample.y.copy()
        y.flags.writeable = False
        return cls(objfn, y, sample.weights, sample.offset, sample.unit)

    def __call__(self, outputs: Array, extra: Array) -> float:
        loss = self.objfn(self.y, self.offset + self.unit * outputs, extra.copy())
        if np.shape(loss) == self.y.shape:
            return float(np.asarray(loss) @ self.weights)
        if loss is None or np.size(loss) != 1:
            raise ValueError("objfn must return one number, or one loss for each row.")
        if self.weights.min() != 1 or self.weights.max() != 1:
            raise ValueError("To be used with weights, objfn must return one loss for each row.")
        return float(np.asarray(loss).item())

    def per_squared_error(self, outputs: Array, extra: Array) -> float:
        """How fast this loss grows beside squared error, to carry a decay over from that."""
        errors = outputs - (self.y - self.offset) / self.unit
        with np.errstate(all="ignore"):
            rise = self(outputs + 0.01 * errors, extra) - self(outputs, extra)
            rate = rise / ((1.01**2 - 1) * (np.square(errors) @ self.weights))
        return float(rate) if np.isfinite(rate) and rate > 0 else 1.0
