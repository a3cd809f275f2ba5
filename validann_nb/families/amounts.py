"""Numbers that cannot be negative. They are fitted through a log link, and scored as any other."""

import numpy as np

from ..arrays import Array
from .gaussian import Gaussian


class Positive(Gaussian):
    loss = "tweedie"

    @property
    def inverse_link(self) -> str:
        return "exp"

    def objection(self, y: Array) -> str | None:
        return f"has negative values, such as {y.min():g}" if y.min() < 0 else None


class Count(Positive):
    loss = "poisson"

    def objection(self, y: Array) -> str | None:
        fractions = y[y != np.round(y)]
        return super().objection(y) or (
            f"has fractions, such as {fractions[0]:g}" if len(fractions) else None
        )
