"""What is wanted of a response, and how well a prediction answers that."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Array
from ..checks import real_number
from ..words import number

_LEAST_DESIRABLE = 1e-3


@dataclass(frozen=True)
class Goal:
    kind: str  # "max", "min", "target" or "limits"
    low: float = -math.inf  # a target is both
    high: float = math.inf
    importance: float = 1.0

    @classmethod
    def of(cls, response: str, given: Any, importance: Any) -> Goal:
        weight = real_number(f"The importance of '{response}'", importance, 1e-6)
        if isinstance(given, str) and given in ("max", "min"):
            return cls(given, importance=weight)
        if isinstance(given, Real):
            target = real_number(f"The target of '{response}'", given, -math.inf)
            return cls("target", target, target, weight)
        if isinstance(given, tuple | list) and len(given) == 2 and given[0] != given[1]:
            return cls("limits", *read_limits(response, given), weight)
        raise ValueError(
            f"The goal for '{response}' must be 'max', 'min', a target, or limits such as "
            f"(None, 100), not {given!r}."
        )

    def __str__(self) -> str:
        low, high = number(self.low, 6), number(self.high, 6)
        if self.kind != "limits":
            return {"max": "highest", "min": "lowest", "target": f"near {low}"}[self.kind]
        if math.isinf(self.low) or math.isinf(self.high):
            return f"at most {high}" if math.isinf(self.low) else f"at least {low}"
        return f"{low} to {high}"

    def miss(self, predictions: Array) -> Array:
        return np.maximum(np.maximum(self.low - predictions, predictions - self.high), 0)

    def chance(self, predictions: Any, below: Any, above: Any) -> Array:
        """Of a new row within the limits, given the errors' SD on either side."""
        gaps = np.array([self.low - predictions, self.high - predictions])
        return np.diff(
            special.ndtr(gaps / np.maximum(np.where(gaps < 0, below, above), 1e-300)), axis=0
        )[0]

    def desirability(self, predictions: Array, reach: Array, noise: float) -> Array:
        """About 0 for the worst and 1 for the best of the predictions within `reach`."""
        span = float(np.ptp(reach)) or 1
        if self.kind == "limits":
            shares = self.chance(predictions, noise, noise)
        elif self.kind == "target":
            shares = 1 - self.miss(predictions) / (self.miss(reach).max() or 1)
        else:
            shares = (
                predictions - reach[0] if self.kind == "max" else reach[1] - predictions
            ) / span
        return np.maximum(shares, _LEAST_DESIRABLE)


def read_limits(name: str, given: Any) -> tuple[float, float]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(f"The limits of '{name}' must be a pair such as (0, None), not {given!r}.")
    low, high = (
        open_end if end in (None, open_end) else real_number(f"A limit of '{name}'", end, -math.inf)
        for end, open_end in zip(given, (-math.inf, math.inf), strict=True)
    )
    if low > high:
        raise ValueError(
            f"The limits of '{name}' are the wrong way round: {low:g} is above {high:g}."
        )
    return low, high
