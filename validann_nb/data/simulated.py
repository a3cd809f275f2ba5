"""Generated example data. Unlike Generator, RandomState gives one stream in every NumPy version."""

import numpy as np
import pandas as pd

from ..arrays import Array

_POINTS = 300
_IS_SECOND = np.arange(_POINTS) % 2 == 1


def _ar9() -> pd.DataFrame:
    rows, lags, burn_in = 1_000, 15, 500
    x = np.random.RandomState(9).standard_normal(burn_in + lags + rows)
    for t in range(9, len(x)):
        x[t] += 0.3 * x[t - 1] - 0.6 * x[t - 4] - 0.5 * x[t - 9]
    times = np.arange(len(x) - rows, len(x))
    columns = {f"x_t-{lag}": x[times - lag] for lag in range(1, lags + 1)}
    return pd.DataFrame(columns | {"x_t": x[times]})


def _curve() -> pd.DataFrame:
    random = np.random.RandomState(1)
    x = random.uniform(0, 10, 60)
    return pd.DataFrame({"x": x, "y": np.sin(x) + 0.3 * x + random.normal(0, 0.35, 60)}).round(3)


def _in_a_plane(places: Array, is_second: Array, noise: float) -> pd.DataFrame:
    """Places are complex numbers."""
    jitter = np.random.RandomState(2).normal(0, noise, (_POINTS, 2))
    table = pd.DataFrame({"x1": places.real, "x2": places.imag}) + jitter
    return table.round(3).assign(**{"class": np.where(is_second, "B", "A")})


def _circles() -> pd.DataFrame:
    turns = np.exp(2j * np.pi * np.random.RandomState(3).uniform(size=_POINTS))
    return _in_a_plane(np.where(_IS_SECOND, 3.5, 1.3) * turns, _IS_SECOND, 0.6)


def _xor() -> pd.DataFrame:
    across, up = np.random.RandomState(4).uniform(-4, 4, (2, _POINTS))
    return _in_a_plane(across + 1j * up, across * up > 0, 0.3)


def _spiral() -> pd.DataFrame:
    radii = 5 * np.sqrt(np.random.RandomState(5).uniform(0.01, 1, _POINTS))
    return _in_a_plane(radii * np.exp(1j * (1.9 * radii + np.pi * _IS_SECOND)), _IS_SECOND, 0.25)


SIMULATIONS = {"ar9": _ar9, "curve": _curve, "circles": _circles, "xor": _xor, "spiral": _spiral}
