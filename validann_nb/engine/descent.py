"""Quasi-Newton descent of many members in step.

Each pass tries one step per member, and a mask accepts or shrinks it, so no member waits for
another's line search. Nothing that a member does depends on the members of another batch.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from .batch import Batch, Glimpse, Plan, Status, Trained
from .curvature import new_curvature
from .objective import CustomObjective, Objective, cells_per_row

_ARMIJO = 1e-4
# BFGS soon shrinks too long a step but is slow to lengthen a short one, so it starts out bold.
_FIRST_INVERSE_CURVATURE = 64
_IDLE_PASSES_TO_CONVERGE = 3
_WIDER_STEPS = 1.12
# Dropping finished members copies every array, so it waits a few passes, unless they are long.
_PASSES_PER_ROUND, _CELLS_IN_A_LONG_PASS = 4, 4_000_000
_PER_MEMBER = [
    "members",
    "weights",
    "value",
    "gradient",
    "direction",
    "slope",
    "step",
    "iterations",
    "idle",
    "status",
    "best_weights",
    "best_value",
    "best_watched",
    "best_iteration",
]


class Descent:
    def __init__(self, plan: Plan, batches: Sequence[Batch]) -> None:
        self.plan = plan
        starts = np.concatenate([batch.starts for batch in batches])
        kind = Objective if batches[0].custom_loss is None else CustomObjective
        self.objective = kind(plan, batches)
        self.watching = self.objective.watch_weights is not None
        self.trained = Trained.untouched(starts)
        self.trace: list[tuple[Array, Array, Array]] = []
        # The last batch is a fold's, if any is, and its middle member has a middling decay.
        middle = len(batches[-1]) // 2
        self.followed = len(starts) - len(batches[-1]) + middle
        self.glimpse = Glimpse(plan.arch, batches[-1].take(slice(middle, middle + 1)), {})
        self.members = np.arange(len(starts))
        self.weights = starts.astype(self.objective.dtype)
        self.tolerance = max(plan.reltol, float(np.finfo(self.weights.dtype).eps))
        if plan.ordered:
            plan.arch.tie_outputs(self.weights)
        with np.errstate(all="ignore"):
            self._begin()
            self._retire_finished()

    def _begin(self) -> None:
        count, size = self.weights.shape
        self.value, self.gradient, watched = self.objective(self.weights)
        total_weight = self.objective.row_weights.sum(axis=1)
        scale = _FIRST_INVERSE_CURVATURE / (total_weight + self.objective.decay)
        self.curvature = new_curvature(self.plan.arch, scale, size, self.objective.rows)
        self.direction = -scale[:, None] * self.gradient
        self.slope = np.vecdot(self.direction, self.gradient)
        self.step = self._cautious_step()
        self.iterations, self.idle = np.zeros((2, count), int)
        self.status = np.full(count, Status.RUNNING if self.plan.maxit else Status.ITERATION_LIMIT)
        self.status[~np.isfinite(self.value + self.slope)] = Status.DIVERGED
        self.best_weights, self.best_value = self.weights, self.value
        self.best_watched, self.best_iteration = watched, self.iterations
        self._note_history()

    def _cautious_step(self) -> Array:
        """With no curvature known, a long step would saturate the hidden units."""
        return np.minimum(1, 1 / np.abs(self.direction).max(axis=1))

    @property
    def finished(self) -> bool:
        return not len(self.members)

    @property
    def fraction_done(self) -> float:
        left = (1 - self.iterations / max(self.plan.maxit, 1)).sum()
        return float(1 - left / len(self.trained.value))

    def advance(self) -> None:
        cells = len(self.members) * self.objective.rows * cells_per_row(self.plan.arch)
        # Overflow in a trial step only gets that step rejected.
        with np.errstate(all="ignore"):
            for _ in range(1 if cells > _CELLS_IN_A_LONG_PASS else _PASSES_PER_ROUND):
                self._pass()
                if np.count_nonzero(self.status) == len(self.status):
                    break
            self._retire_finished()

    def _pass(self) -> None:
        running = np.logical_not(self.status)
        move = self.direction * self.step[:, None]
        trial = self.weights + move
        value, gradient, watched = self.objective(trial)
        promised, gain = -self.step * self.slope, self.value - value
        accepted = (gain > _ARMIJO * promised) & running
        accepted &= np.isfinite(value + np.vecdot(gradient, gradient))
        rejected = (~accepted).nonzero()[0]
        if len(rejected):
            trial[rejected], gradient[rejected] = self.weights[rejected], self.gradient[rejected]
            value[rejected], move[rejected] = self.value[rejected], 0

        change = gradient - self.gradient
        bend = np.vecdot(move, change)
        # Only a step along which the slope flattened keeps the estimate positive definite.
        curved = (bend > 1e-4 * promised) & accepted
        rho = np.where(curved, 1 / bend, 0)
        self.direction = self.curvature.direction(move, change, rho, gradient, self.direction)
        self.weights, self.value, self.gradient = trial, value, gradient
        self.slope = np.vecdot(self.direction, gradient)
        self.iterations = self.iterations + accepted

        # The step after an accepted one is sized to gain as much again. A rejected one shrinks to
        # the minimum of the parabola through what is known.
        step = np.where(curved, np.fmin(1, -2 * gain / self.slope), 3 * self.step)
        if len(rejected):
            shrink = np.fmin(np.fmax(0.5 * promised / (promised - gain), 0.1), 0.5)
            step[rejected], gain[rejected] = (self.step * shrink)[rejected], promised[rejected]
        self.step = step.astype(trial.dtype)
        self._restart_lost(running)
        if self.watching:
            self._remember_best(accepted & (watched < self.best_watched), watched)
        self._judge(running, gain, accepted)
        self._note_history()

    def _restart_lost(self, running: Array) -> None:
        """Rounding can spoil the curvature until its direction points uphill."""
        lost = running & ~((self.slope < 0) & np.isfinite(self.slope))
        if np.count_nonzero(lost):
            self.curvature.forget(lost)
            self.direction[lost] = -self.curvature.scale[lost, None] * self.gradient[lost]
            self.slope = np.vecdot(self.direction, self.gradient)
            self.step[lost] = self._cautious_step()[lost]

    def _remember_best(self, better: Array, watched: Array) -> None:
        self.best_weights = np.where(better[:, None], self.weights, self.best_weights)
        self.best_value = np.where(better, self.value, self.best_value)
        self.best_watched = np.where(better, watched, self.best_watched)
        self.best_iteration = np.where(better, self.iterations, self.best_iteration)

    def _judge(self, running: Array, gain: Array, accepted: Array) -> None:
        plan, size = self.plan, np.abs(self.value)
        worthwhile = gain > self.tolerance * (size + self.tolerance)
        self.idle = np.where(worthwhile, self.idle * ~accepted, self.idle + 1)
        self._end(running & (self.iterations >= plan.maxit), Status.ITERATION_LIMIT)
        if self.watching:
            stale = self.iterations - self.best_iteration >= plan.patience
            self._end(running & stale, Status.VALIDATION_STOP)
        settled = (self.idle >= _IDLE_PASSES_TO_CONVERGE) | (size < plan.abstol)
        self._end(running & settled, Status.CONVERGED)

    def _end(self, members: Array, status: Status) -> None:
        self.status[members] = int(status)  # numpy takes long to make out an enum

    def _note_history(self) -> None:
        if self.plan.keep_history:
            self.trace.append((self.members, self.iterations, self.value))
        place = self.members.searchsorted(self.followed)
        if place < len(self.members) and self.members[place] == self.followed:
            path, iteration = self.glimpse.path, int(self.iterations[place])
            if self.status[place] or iteration > _WIDER_STEPS * next(reversed(path), -1):
                path[iteration] = self.weights[place, : self.plan.arch.n_weights].copy()

    def _record(self) -> None:
        trained, members = self.trained, self.members
        trained.weights[members] = self.best_weights if self.watching else self.weights
        trained.value[members] = self.best_value if self.watching else self.value
        trained.iterations[members] = self.best_iteration if self.watching else self.iterations
        trained.status[members] = self.status

    def _retire_finished(self) -> None:
        if self.status.any():
            self._record()
            running = np.flatnonzero(np.logical_not(self.status))
            for name in _PER_MEMBER:
                setattr(self, name, getattr(self, name)[running])
            self.objective.keep(running)
            self.curvature.keep(running)

    def result(self) -> Trained:
        """Every member as it stands now."""
        self._record()
        if self.trace:
            members, iterations, values = map(np.concatenate, zip(*self.trace, strict=True))
            history = np.empty((len(self.trained.value), iterations.max() + 1))
            history[members, iterations] = values
            for member, last in enumerate(self.trained.iterations):
                self.trained.history[member] = history[member, : last + 1].copy()
        return self.trained
