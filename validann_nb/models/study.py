"""What every recipe starts from: the prepared rows, their folds and a seed."""

import secrets
from concurrent.futures import Executor
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypedDict

import numpy as np

from ..checks import true_or_false, whole_number
from ..data.folds import Fold, make_folds, partition_columns
from ..data.rows import Prepared, prepare
from ..data.table import as_table


class Options(TypedDict, total=False):
    """
    Shared by ann, svem and esm_net:

    weights: a column or values; a weight of k counts as k copies of the row.
    cv: "auto", a number of folds, a partition column or prefix, an object with .split, or None.
    groups: a column or values; each group is held out whole.
    time: a column or values that order the rows, which makes folds contiguous. True takes the
        rows' own order. By default a lone date column is used; False ignores it.
    kind: "continuous", "nominal" or "ordinal", to override what the response looks like.
    positive: the positive one of two classes; by default the later.
    missing: "drop" rows with gaps, or keep them as "informative".
    categorical: columns to take as categories, exactly as they are spelt.
    gap_codes: whether numbers such as -999, far outside the rest of a column, count as gaps.
    scale: whether to standardise for training. Results are in your units either way.
    seed: makes the fit repeatable; by default one is drawn and recorded.
    executor: a concurrent.futures.Executor to train on.
    """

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
class Study:
    data: Prepared
    folds: list[Fold]
    scheme: str
    seed: int
    scale: bool
    in_sequence: bool  # whether the order of rows means something
    executor: Executor | None = None


def new_seed(seed: Any) -> int:
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed)


def new_study(
    data: Any,
    response: Any,
    predictors: Any,
    options: Options,
    *,
    order_matters: bool = False,
    usual_folds: int | None = None,
    reserved: tuple[str, ...] = (),
) -> Study:
    """`data` may be a study already, as when a model is cross-validated again on other folds."""
    if isinstance(data, Study):
        return data
    settings: dict[str, Any] = {**DEFAULT_OPTIONS, **options}
    cv, scale, executor = settings.pop("cv"), settings.pop("scale"), settings.pop("executor")
    seed = new_seed(settings.pop("seed"))
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError("executor must be a concurrent.futures.Executor, or None.")
    reserved += partition_columns(as_table(data), cv)
    prepared = prepare(data, response, predictors, reserved=reserved, **settings)
    in_sequence = order_matters or prepared.rows.time is not None
    rng = np.random.default_rng([seed, Draw.FOLDS])
    folds, scheme = make_folds(prepared, cv, rng, in_sequence, usual_folds)
    return Study(
        prepared, folds, scheme, seed, true_or_false("scale", scale), in_sequence, executor
    )
