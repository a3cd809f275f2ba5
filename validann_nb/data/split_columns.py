"""Columns that say which rows are held out: in turn by fold, or once as a test set."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import quoted

_TRAINING = re.compile(
    r"(?<![a-z])(train(ing)?|cal(ib(ration)?)?|learn(ing)?|fit(ting)?|analysis)(?![a-z])"
)
_TEST = re.compile(r"(?<![a-z])(test(ing)?|h[eo]ld[\W_]?(out|back)|assessment)(?![a-z])")
_VALIDATION = re.compile(
    r"(?<![a-z])(val(id(ate|ation)?)?|eval(uation)?|verification|dev)(?![a-z])"
)
_NO_YES = ({"0", "1"}, {"false", "true"}, {"no", "yes"}, {"n", "y"})


def labelled_splits(labels: pd.Series) -> Iterator[tuple[Array, Array]]:
    if labels.isna().any():
        row = labels.index[labels.isna().argmax()]
        raise ValueError(f"The partition '{labels.name}' has a gap in row {row}. Give it a fold.")
    codes, distinct = pd.factorize(labels, sort=True)
    words = [str(label).strip().lower().removesuffix(".0") for label in distinct]
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(labels.name or "")).lower()
    holdout = _holdout(name, words, np.bincount(codes))
    for held in [holdout] if holdout else [[code] for code in range(len(words))]:
        if len(held) == len(words) > 1:
            raise ValueError(
                f"The partition '{labels.name}' has {quoted(distinct)}, which does not say which "
                "rows to fit and which to test. Label them 'train' and 'test', or number the "
                "folds from 1 to hold out each in turn."
            )
        tested = np.isin(codes, held)
        yield np.flatnonzero(~tested), np.flatnonzero(tested)


def _holdout(name: str, words: list[str], sizes: Array) -> list[int]:
    """The labels of the one test set: none if they are folds, and all if that is unclear."""
    everything = list(range(len(words)))
    training, test, validation = (
        [code for code in everything if role.search(words[code])]
        for role in (_TRAINING, _TEST, _VALIDATION)
    )
    if any(re.search(r"\d", word) for word in words) and len(test + validation) == len(words):
        return []  # such as test1, test2 and test3
    if test or validation:
        # Beside a test set, a validation set is for tuning, which happens inside the fit.
        return (
            (test or validation) if training or len(test + validation) < len(words) else everything
        )
    if training:
        others = [code for code in everything if code not in training]
        return others if len(others) == 1 else everything
    if set(words) not in _NO_YES:
        return []
    yes = words.index(max(words))
    if _TRAINING.search(name) and not (_TEST.search(name) or _VALIDATION.search(name)):
        return [1 - yes]
    if (_TEST.search(name) or _VALIDATION.search(name)) and not _TRAINING.search(name):
        return [yes]
    halves = "0" in words and (sizes.min() > 0.8 * sizes.max() or re.search("fold|block", name))
    return [] if halves else everything
