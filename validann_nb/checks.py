"""Checks of arguments and sizes, each with a message that gives the way out."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from importlib import import_module
from numbers import Real
from typing import Any

from .words import suggestion

LIMITS = {
    "rows": 20_000_000,
    "cells in the encoded table": 500_000_000,
    "weights in one network": 100_000,
    "classes": 200,
    "levels of one category": 1_000,
    "folds": 2_000,
    "rows over all folds": 200_000_000,
    "networks in one fit": 2_000_000,
    "weights over all networks": 200_000_000,
    "models in one sweep": 1_000,
    "runs in one batch": 200,
    "columns in a sheet": 16_384,
    "cells in a workbook": 2_000_000,
    "lagged columns": 2_000,
    "steps back in time": 100_000,
    "layers": 500,
    "cells in a layer": 10_000_000_000,
    "background sites": 1_000_000,
}
# Squares and sums of squares of such numbers still fit a float.
LARGEST_NUMBER = 1e100
LARGEST_PREDICTION = 1e150


class UnknownKeywordError(TypeError, ValueError):
    """A TypeError, as Python would raise, and a ValueError, as all other bad input is."""


def within_limit(what: str, amount: int, way_out: str) -> None:
    if amount > LIMITS[what]:
        raise ValueError(f"That is {amount:,} {what}; the limit is {LIMITS[what]:,}. {way_out}")


def needs(module: str, what: str, extra: str) -> Any:
    """Import a library that only an extra installs."""
    try:
        return import_module(module)
    except ImportError:
        raise ValueError(
            f"{what} needs the '{extra}' extra. Install it with: pip install 'validann_nb[{extra}]'"
        ) from None


def whole_number(name: str, value: Any, least: int = 0) -> int:
    if not _is_finite_number(value) or value != int(value) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def real_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    if not _is_finite_number(value) or not least <= value <= most:
        span = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be a number, {span}, not {value!r}.")
    return float(value)


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def true_or_false(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def executor_or_none(executor: Any) -> Any:
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError("executor must be a concurrent.futures.Executor, or None.")
    return executor


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} is not known. {suggestion(value, choices)}")
    return value


def check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for keyword in given:
        if keyword not in known:
            raise UnknownKeywordError(
                f"{function}() has no argument '{keyword}'. {suggestion(keyword, known)}"
            )


def spell_checked[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Answer a misspelt keyword with the nearest real one."""
    known = inspect.signature(function).parameters

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        check_keywords(function.__name__, kwargs, known)
        return function(*args, **kwargs)

    return checked
