"""What every recipe starts from: the prepared rows, their folds and a seed."""

import secrets
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypedDict

import numpy as np

from ..checks import true_or_false, whole_number
from ..data.folds import make_folds, partition_columns
from ..data.model_frame import ModelFrame, prepare
from ..data.scheme import Fold, Scheme
from ..data.typed_table import TypedTable


class Options(TypedDict, total=False):
    """The settings that every method shares."""

    weights: Any
    cv: Any
    groups: Any
    time: Any
    kind: str | None
    positive: Any
    missing: str
    categorical: Any
    gap_codes: bool
    scale: bool
    seed: int | None
    executor: Executor | None


DEFAULT_OPTIONS: dict[str, Any] = dict.fromkeys(Options.__annotations__) | {
    "cv": "auto",
    "missing": "drop",
    "gap_codes": True,
    "scale": True,
}


class Draw(IntEnum):
    """Each use of chance has its own stream. None is 0, which would replay `default_rng(seed)`,
    and with it any data that a user simulated from the same seed.
    """

    STARTS = 1
    INNER_FOLDS = 2
    INNER_STARTS = 3
    BOOTSTRAP = 4
    LEFT_OUT = 5
    FOLDS = 6


@dataclass(frozen=True)
class Problem:
    data: ModelFrame
    scheme: Scheme
    folds: list[Fold]
    folds_in_words: str
    seed: int
    scale: bool
    executor: Executor | None = None


def new_seed(seed: Any) -> int:
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed)


def new_problem(
    data: Any,
    response: Any,
    predictors: Any,
    options: Options,
    *,
    order_matters: bool = False,
    usual_folds: int | None = None,
    coords: Sequence[str] = (),
) -> Problem:
    """`data` may be a problem already, as when a model is cross-validated again on other folds."""
    if isinstance(data, Problem):
        return data
    settings: dict[str, Any] = {**DEFAULT_OPTIONS, **options}
    cv, scale, executor = settings.pop("cv"), settings.pop("scale"), settings.pop("executor")
    seed = new_seed(settings.pop("seed"))
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError("executor must be a concurrent.futures.Executor, or None.")
    table = TypedTable(data)
    reserved = partition_columns(table.frame, cv)
    frame = prepare(table, response, predictors, reserved=reserved, coords=coords, **settings)
    scheme = Scheme(
        frame.rows, frame.response.is_classes, order_matters or frame.rows.time is not None
    )
    rng = np.random.default_rng([seed, Draw.FOLDS])
    folds, in_words = make_folds(table, frame, scheme, cv, rng, usual_folds)
    return Problem(frame, scheme, folds, in_words, seed, true_or_false("scale", scale), executor)


OPTIONS_DOC = """\
    weights : str or array-like, optional
        A column or values; a weight of k counts as k copies of the row.
    cv : "auto", int, str, splitter or None
        A number of folds, a partition column or prefix, an object with `.split`, (train, test)
        positions, or None for no cross-validation.
    groups : str or array-like, optional
        A column or values; each group is held out whole.
    time : str, array-like or bool, optional
        A column or values that order the rows, which makes folds contiguous. True takes the
        rows' own order. By default a lone date column is used; False ignores it.
    kind : {"continuous", "nominal", "ordinal"}, optional
        Overrides what the response looks like.
    positive : label, optional
        The positive one of two classes; by default the later.
    missing : {"drop", "informative"}
        Drop rows with gaps, or keep them and learn from the gaps.
    categorical : list of str, optional
        Columns to take as categories, exactly as they are spelt.
    gap_codes : bool
        Whether numbers such as -999, far outside the rest of a column, count as gaps.
    scale : bool
        Whether to standardise for training. Results are in your units either way.
    seed : int, optional
        Makes the fit repeatable; by default one is drawn and recorded.
    executor : concurrent.futures.Executor, optional
        Where to train.
"""
