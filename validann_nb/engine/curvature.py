"""Quasi-Newton estimates of each member's inverse Hessian, which turn gradients into directions."""

import numpy as np

from ..arrays import Array
from .network import Architecture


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
    """L-BFGS in its compact form, in which a few matrix products replace two loops."""

    MEMORY = 12

    def __init__(self, scale: Array, size: int) -> None:
        self.first_scale, self.scale = scale, scale.copy()
        self.moves, self.changes = np.zeros((2, len(scale), self.MEMORY, size), scale.dtype)
        self.bends = np.zeros((len(scale), self.MEMORY), scale.dtype)
        # The inverse of the products of each move with its own change and all later ones.
        self.inverse = np.zeros((len(scale), self.MEMORY, self.MEMORY), scale.dtype)
        self.learned = np.zeros(len(scale), int)

    def keep(self, members: Array) -> None:
        for name, values in vars(self).items():
            setattr(self, name, values[members])

    def forget(self, members: Array) -> None:
        self.inverse[members] = 0
        self.scale[members] = self.first_scale[members]

    def _learn(self, move: Array, change: Array, rho: Array) -> None:
        """The newest pair takes the oldest one's slot."""
        members = np.flatnonzero(rho)
        slots, newest = self.learned[members] % self.MEMORY, rho[members]
        self.learned[members] += 1
        self.moves[members, slots], self.changes[members, slots] = move[members], change[members]
        self.inverse[members, slots] = self.inverse[members, :, slots] = 0
        column = (self.inverse @ (self.moves @ change[..., None]))[members, :, 0]
        self.inverse[members, :, slots] = -newest[:, None] * column
        self.inverse[members, slots, slots], self.bends[members, slots] = newest, 1 / newest
        self.scale[members] = 1 / (rho * np.vecdot(change, change))[members]

    def direction(
        self, move: Array, change: Array, rho: Array, gradient: Array, old: Array
    ) -> Array:
        self._learn(move, change, rho)
        downhill = -gradient[..., None]
        alphas = self.inverse @ (self.moves @ downhill)
        downhill -= self.changes.mT @ alphas
        downhill *= self.scale[:, None, None]
        betas = self.inverse.mT @ (self.bends[..., None] * alphas - self.changes @ downhill)
        downhill += self.moves.mT @ betas
        return downhill[..., 0]


def _is_dense(arch: Architecture, size: int, rows: int) -> bool:
    """With more weights, or with kinks, a full matrix costs more than the iterations it saves."""
    return arch.act_hid != "relu" and size <= min(max(rows, 80), 320)


def curvature_cells(arch: Architecture, rows: int) -> int:
    size = arch.n_weights
    return size * (size if _is_dense(arch, size, rows) else 2 * LimitedCurvature.MEMORY)


def new_curvature(
    arch: Architecture, scale: Array, size: int, rows: int
) -> DenseCurvature | LimitedCurvature:
    return (DenseCurvature if _is_dense(arch, size, rows) else LimitedCurvature)(scale, size)
