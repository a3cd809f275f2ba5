"""What the trainer takes and gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np

from ..arrays import Array
from .network import Architecture

# Takes the outputs (rows,) and the extra parameters, and gives the summed loss.
type CustomLoss = Callable[[Array, Array], float]


@dataclass(frozen=True)
class Plan:
    """What every member of one training run has in common."""

    arch: Architecture
    loss: str
    maxit: int
    abstol: float = 1e-10
    reltol: float = 1e-6
    patience: int = 10
    keep_history: bool = False
    ordered: bool = False  # whether the outputs are ordered classes, which share one score
    sparse: bool = False  # whether decay favours hidden units that each use few inputs


@dataclass(frozen=True)
class Batch:
    """Members that share one table, and differ in start, decay, row weights or inputs."""

    table: Array  # (1 + inputs, rows); its type sets the precision of training
    target: Array  # (outputs, rows)
    starts: Array  # (members, weights + extra parameters)
    decay: Array  # (members,)
    row_weights: Array  # (weightings, rows)
    weighting: Array  # (members,) line of row_weights
    watch_weights: Array | None = None  # like row_weights; their loss picks the stopping point
    lines: Array | None = None  # (members, 1 + inputs seen) lines of the table
    custom_loss: CustomLoss | None = None
    origin: Any = None  # for whoever watches the training: what the table was made from

    def __len__(self) -> int:
        return len(self.starts)

    def of_rows(self, rows: Array) -> Batch:
        cut = {name: getattr(self, name).take(rows, axis=1) for name in ("table", "target")}
        return replace(self, row_weights=self.row_weights[:, rows], **cut)

    def take(self, members: slice) -> Batch:
        return replace(
            self,
            starts=self.starts[members],
            decay=self.decay[members],
            weighting=self.weighting[members],
            lines=None if self.lines is None else self.lines[members],
        )


@dataclass(frozen=True)
class Glimpse:
    """One member on its way."""

    arch: Architecture
    batch: Batch  # of that member alone
    path: dict[int, Array]  # its weights by iteration, at ever wider steps


class Status(IntEnum):
    RUNNING = 0
    CONVERGED = 1
    ITERATION_LIMIT = 2
    VALIDATION_STOP = 3
    DIVERGED = 4
    NOT_STARTED = 5

    @property
    def label(self) -> str:
        return "stopped" if self is Status.RUNNING else self.name.lower().replace("_", " ")


@dataclass
class Trained:
    """The members of a batch, finished or not."""

    weights: Array
    value: Array
    iterations: Array
    status: Array
    history: Array  # per member, an array of its value after each iteration, if the plan keeps it

    @classmethod
    def untouched(cls, starts: Array) -> Trained:
        members = len(starts)
        return cls(
            starts.astype(float),
            np.full(members, np.inf),
            np.zeros(members, int),
            np.full(members, Status.NOT_STARTED),
            np.empty(members, object),
        )

    @classmethod
    def join(cls, parts: Sequence[Trained]) -> Trained:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, members: slice | Array) -> Trained:
        return Trained(*(values[members] for values in vars(self).values()))

    @property
    def finished(self) -> Array:
        return (self.status != Status.RUNNING) & (self.status != Status.NOT_STARTED)

    @property
    def usable(self) -> Array:
        return (self.status != Status.DIVERGED) & (self.status != Status.NOT_STARTED)

    @property
    def labels(self) -> list[str]:
        names = [status.label for status in Status]
        return [names[status] for status in self.status.tolist()]
