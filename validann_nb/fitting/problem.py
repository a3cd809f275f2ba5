"""What every recipe starts from: the prepared rows, their folds and a seed."""

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, TypedDict

import numpy as np

from ..checks import executor_or_none, real_number, true_or_false, whole_number
from ..data.dependence import with_dependence
from ..data.folds import (
    folds_to_deal,
    is_forward,
    make_folds,
    may_deal_again,
    new_group_folds,
    partition_columns,
)
from ..data.hidden_groups import by_identifier
from ..data.model_frame import ModelFrame, prepare
from ..data.scheme import Fold, Scheme
from ..data.typed_table import TypedTable
from ..families import of_family
from ..stats.thresholds import default_threshold, threshold_names


class Options(TypedDict, total=False):
    """The settings that every method shares."""

    weights: Any
    cv: Any
    groups: Any
    time: Any
    coords: Any
    kind: str | None
    positive: Any
    background: bool
    thr: Any
    sens: float
    missing: str
    categorical: Any
    gap_codes: bool
    scale: bool
    seed: int | None
    executor: Executor | None


DEFAULT_OPTIONS: dict[str, Any] = dict.fromkeys(Options.__annotations__) | {
    "cv": "auto",
    "background": False,
    "sens": 0.9,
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
    GROUP_FOLDS = 7


@dataclass(frozen=True)
class ThresholdRule:
    names: list[str]  # those to report
    sens: float
    default: str | None  # the one that predictions use; None for one half


def threshold_rule(thr: Any, sens: Any) -> ThresholdRule:
    names = threshold_names(thr)
    default = None if thr is None else default_threshold(names)
    return ThresholdRule(names, real_number("sens", sens, 0, 1), default)


@dataclass(frozen=True)
class Problem:
    data: ModelFrame
    scheme: Scheme
    folds: list[Fold]
    folds_in_words: str
    seed: int
    scale: bool
    thresholds: ThresholdRule
    new_group_folds: list[Fold]
    executor: Executor | None = None
    # For a close call: the same, with the deals of rows and of groups doubled so many times.
    dealt_again: Callable[[int, int], Problem] | None = None
    # What has been fitted so far, which the problems that are dealt again share.
    fitted: dict[tuple[str, int], Any] = field(default_factory=dict)

    @property
    def all_folds(self) -> list[Fold]:
        return self.folds + self.new_group_folds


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
    family: Any = "gaussian",
) -> Problem:
    """`data` may be a problem already, as when a model is cross-validated again on other folds."""
    if isinstance(data, Problem):
        return data
    settings: dict[str, Any] = {**DEFAULT_OPTIONS, **options}
    cv, scale, executor = settings.pop("cv"), settings.pop("scale"), settings.pop("executor")
    seed = new_seed(settings.pop("seed"))
    executor_or_none(executor)
    table = TypedTable(data)
    reserved = partition_columns(table.frame, cv)
    rule = threshold_rule(settings.pop("thr"), settings.pop("sens"))
    frame, clues = prepare(table, response, predictors, reserved=reserved, **settings)
    frame = replace(frame, response=of_family(frame.response, frame.rows.y, family))
    if rule.default and not frame.response.is_binary:
        raise ValueError(f"thr applies to two classes, which '{frame.response.name}' is not.")
    frame = with_dependence(frame, clues, table, folds_to_deal(table, cv))
    if is_forward(table, cv) and (groups := frame.rows.groups) is not None:
        # A forecast is of known groups, so new ones become a question of their own.
        hidden = by_identifier(clues.groups if isinstance(clues.groups, str) else "groups", groups)
        frame = replace(frame, rows=replace(frame.rows, groups=None, hidden=hidden))
    scheme = Scheme(
        frame.rows, frame.response.is_classes, order_matters or frame.rows.time is not None
    )
    scale = true_or_false("scale", scale)

    problem = Problem(frame, scheme, [], "", seed, scale, rule, [], executor)

    def dealt(doublings: int, of_groups: int) -> Problem:
        rng, for_groups = (np.random.default_rng([seed, d]) for d in (Draw.FOLDS, Draw.GROUP_FOLDS))
        folds, in_words = make_folds(table, frame, scheme, cv, rng, usual_folds, doublings)
        by_group = new_group_folds(scheme, folds, for_groups, of_groups)
        return replace(problem, folds=folds, folds_in_words=in_words, new_group_folds=by_group)

    return replace(dealt(0, 0), dealt_again=dealt if may_deal_again(table, cv, frame) else None)


OPTIONS_DOC = """\
    weights : str or array-like, optional
        A column or values; a weight of k counts as k copies of the row.
    cv : "auto", "fixed", "forward", int, str, splitter or None
        A number of folds, a partition column or prefix, an object with `.split`, (train, test)
        positions, or None for no cross-validation. "forward" predicts later rows from earlier.
        "fixed" gives the default folds, without more of them on a close call.
    groups : str, array-like or bool, optional
        A column or values; each group is held out whole. By default groups are looked for, and
        scored in `new_groups`. True holds those out in every fold, and False ignores them.
    time : str, array-like or bool, optional
        A column or values that order the rows, which makes folds contiguous. True takes the
        rows' own order. By default dates are looked for; False ignores them.
    coords : two str, optional
        Columns of x and y, which make folds of spatial blocks. They are not predictors unless
        you name them.
    kind : {"continuous", "nominal", "ordinal"}, optional
        Overrides what the response looks like.
    positive : label, optional
        The positive one of two classes; by default the later.
    background : bool
        Whether the other class is background sites, and not absences. The labels "presence" and
        "background" say so by themselves.
    thr : str or list of str, optional
        For two classes, the thresholds to report; all by default. `predict` then uses
        max_sens_spec, or the first of these if that is not among them, in place of one half.
    sens : float
        The share of the positive class that the "sensitivity" threshold must find.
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
