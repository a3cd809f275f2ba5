"""What a kind of response decides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ..arrays import Array
from ..data.response import Response
from ..engine.batch import Plan
from ..engine.network import Architecture
from ..stats.predictions import Predictions

# From each row's influence on a statistic, half the width of its interval.
type Margin = Callable[[Array], float]


@dataclass(frozen=True)
class Targets:
    """The response as the engine sees it, and the way back."""

    values: Array  # (outputs, rows)
    offset: float = 0.0  # response = offset + unit * value
    unit: float = 1.0
    classes: Array = field(default_factory=lambda: np.zeros(1, int))  # of each output unit
    sign: int = 1  # -1 if a lone output gives the other class's probability


@dataclass(frozen=True)
class Family(ABC):
    response: Response

    loss: ClassVar[str]  # the engine's name for what training minimises
    possible_range: ClassVar[tuple[float, float] | None]  # of an output
    baseline_decay: ClassVar[float]
    error_name: ClassVar[str]  # the score by which models are compared
    skill_name: ClassVar[str]  # the score that is 1 for a perfect model
    no_skill: ClassVar[float]  # its value for a constant
    error_in_words: ClassVar[str]
    regression_in_words: ClassVar[str]
    constant_in_words: ClassVar[str]
    scores_in_words: ClassVar[str]

    @property
    @abstractmethod
    def inverse_link(self) -> str:
        """The activation of the output units."""

    @property
    def is_ordered(self) -> bool:
        return False

    @property
    def explained_scores(self) -> str:
        return self.scores_in_words

    def objection(self, y: Array) -> str | None:
        """Why it does not suit these values, if it does not."""
        return None

    def plan(self, arch: Architecture, maxit: int, **tolerances: Any) -> Plan:
        return Plan(arch, self.loss, maxit, ordered=self.is_ordered, **tolerances)

    @abstractmethod
    def targets(self, y: Array, weights: Array, act_out: str, scale: bool) -> Targets: ...

    @abstractmethod
    def constant(self, y: Array, weights: Array) -> Array:
        """The outputs of the best guess that knows no predictor."""

    @abstractmethod
    def persistence(self, past: Array, known_past: Array, y: Array, weights: Array) -> Array:
        """The outputs of a guess that knows only the last value, and what followed in training."""

    @abstractmethod
    def skill_interval(self, pairs: Predictions, margin_of: Margin) -> tuple[float, float]: ...

    @abstractmethod
    def output_losses(self, outputs: Array, y: Array) -> Array:
        """The loss of each row, from (..., outputs, rows)."""

    @abstractmethod
    def losses(self, pairs: Predictions) -> Array: ...

    @abstractmethod
    def scores(self, pairs: Predictions) -> dict[str, float]:
        """The few that lead every view."""

    def mean_loss(self, error: float) -> float:
        """From the score that `error_name` names."""
        return error

    def error(self, mean_loss: Array) -> Array:
        return mean_loss

    def error_per_loss(self, first: float, second: float) -> float:
        """What turns a difference of these two mean losses into one of their errors."""
        return 1.0
