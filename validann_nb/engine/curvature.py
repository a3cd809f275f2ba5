"""Quasi-Newton estimates of each member's inverse Hessian, which turn gradients into directions."""

import numpy as np

from ..arrays import Array


class DenseCurvature:
    """BFGS."""

    def __init__(self, scale: Array, size: int) -> None:
        self.scale = scale
        self.identity = np.eye(size, dtype=scale.dtype)
        self.inverse = scale[:, None, None] * self.identity

    def keep(self, members: Array) -> None:
        self.scale, self.inverse = self.scale[members], self.inverse[members]

    def forget(self, members: Array) -> None:
        self.inverse[members] = self.scale[members, None, None] * self.identity

    def direction(
        self, move: Array, change: Array, rho: Array, gradient: Array, old: Array
    ) -> Array:
        """Learn from a move and its change in gradient; rho is 1 / their product, or 0 to skip."""
        scaled_gradient = (self.inverse @ gradient[:, :, None])[:, :, 0]
        # The old direction was -H times the old gradient, which saves a product for H @ change.
        scaled_change = scaled_gradient + old
        partner = move * (0.5 + 0.5 * rho * np.vecdot(change, scaled_change))[:, None]
        partner -= scaled_change
        partner *= rho[:, None]
        pair = np.empty((len(move), 3, move.shape[1]), move.dtype)
        pair[:, 0], pair[:, 1], pair[:, 2] = move, partner, move
        self.inverse += pair[:, :2].mT @ pair[:, 1:]
        scaled_gradient += move * np.vecdot(partner, gradient)[:, None]
        scaled_gradient += partner * np.vecdot(move, gradient)[:, None]
        return np.negative(scaled_gradient, out=scaled_gradient)


class LimitedCurvature:
    """L-BFGS, newest pair first."""

    MEMORY = 12

    def __init__(self, scale: Array, size: int) -> None:
        self.first_scale, self.scale = scale, scale.copy()
        self.moves, self.changes = np.zeros((2, self.MEMORY, len(scale), size), scale.dtype)
        self.rhos = np.zeros((self.MEMORY, len(scale)), scale.dtype)

    def keep(self, members: Array) -> None:
        self.first_scale, self.scale = self.first_scale[members], self.scale[members]
        self.moves, self.changes = self.moves[:, members], self.changes[:, members]
        self.rhos = self.rhos[:, members]

    def forget(self, members: Array) -> None:
        self.rhos[:, members] = 0
        self.scale[members] = self.first_scale[members]

    def direction(
        self, move: Array, change: Array, rho: Array, gradient: Array, old: Array
    ) -> Array:
        learning = np.flatnonzero(rho)
        for memory, newest in ((self.moves, move), (self.changes, change), (self.rhos, rho)):
            memory[1:, learning] = memory[:-1, learning]
            memory[0, learning] = newest[learning]
        self.scale[learning] = 1 / (rho * np.vecdot(change, change))[learning]
        direction, alphas = -gradient, []
        for age in range(self.MEMORY):
            alphas.append(self.rhos[age] * np.vecdot(self.moves[age], direction))
            direction -= alphas[age][:, None] * self.changes[age]
        direction *= self.scale[:, None]
        for age in reversed(range(self.MEMORY)):
            beta = self.rhos[age] * np.vecdot(self.changes[age], direction)
            direction += (alphas[age] - beta)[:, None] * self.moves[age]
        return direction


def _is_dense(size: int, rows: int) -> bool:
    """Beyond this many weights, updating a full matrix costs more than the iterations it saves."""
    return size <= min(max(rows, 80), 320)


def curvature_cells(size: int, rows: int) -> int:
    return size * (size if _is_dense(size, rows) else 2 * LimitedCurvature.MEMORY)


def new_curvature(scale: Array, size: int, rows: int) -> DenseCurvature | LimitedCurvature:
    return (DenseCurvature if _is_dense(size, rows) else LimitedCurvature)(scale, size)
