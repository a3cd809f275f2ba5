"""Which rows belong together, and so may never be on both sides of a fold."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import count
from .rows import FittedRows, copies_among

# With more units than this, chance balances the folds well enough.
_MOST_TO_BALANCE = 1000


@dataclass(frozen=True)
class Fold:
    train: Array
    test: Array


@dataclass(frozen=True)
class Scheme:
    """Outer folds, inner folds and comparisons are all dealt and checked here."""

    rows: FittedRows
    stratified: bool
    in_sequence: bool  # whether the order of the rows means something

    @property
    def wholes(self) -> Array | None:
        """The blocks of sites or the groups, if there are any."""
        return self.rows.groups if self.rows.blocks is None else self.rows.blocks

    @property
    def in_runs(self) -> bool:
        """Whether folds are stretches of the sequence."""
        return self.in_sequence and self.rows.blocks is None

    def of_hidden_groups(self) -> Scheme:
        assert self.rows.hidden is not None
        return Scheme(replace(self.rows, groups=self.rows.hidden.codes), self.stratified, False)

    def units(self, positions: Array) -> Array:
        """Codes for what is held out whole: blocks, groups, moments in time, or copies of a row."""
        rows = self.rows
        if self.in_runs:
            order = rows.in_order(positions)
            key = next(key for key in (rows.groups, rows.time, rows.kept) if key is not None)
            units = np.empty(len(positions), int)
            units[order] = pd.factorize(key[positions[order]], use_na_sentinel=False)[0]
            return units
        if self.wholes is not None:
            return pd.factorize(self.wholes[positions])[0]
        copies = copies_among(rows, positions)
        return np.arange(len(positions)) if copies is None else copies

    def clusters(self) -> Array:
        """Codes for the rows whose errors cannot be taken as independent."""
        units = self.units(np.arange(len(self.rows)))
        return units if self.rows.time is None or self.wholes is not None else stretches(units)

    def deal(self, positions: Array, units: Array, folds: int, rng: np.random.Generator) -> Array:
        """(folds, positions): which rows each fold holds out."""
        strata = self.rows.y[positions] if self.stratified else None
        if self.wholes is not None and not self.in_runs:
            numbers = deal_evenly(units, strata, folds, rng)
        else:
            known = None if self.rows.hidden is None else self.rows.hidden.codes[positions]
            numbers = deal(units, strata, folds, None if self.in_runs else rng, known)
        return numbers == np.arange(folds)[:, None]

    def inner_folds(
        self, positions: Array, most: int, replicates: int, rng: np.random.Generator
    ) -> Array:
        """As `deal`, within a fold's training rows. It may be no folds."""
        units = self.units(positions)
        if (folds := min(most, int(units.max()) + 1)) < 2:
            return np.zeros((0, len(positions)), bool)
        times = 1 if self.in_runs else replicates
        return np.concatenate([self.deal(positions, units, folds, rng) for _ in range(times)])

    def mixes(self, fold: Fold) -> bool:
        """Whether a row, or a group, is on both sides."""
        return _parts(self.rows.kept if self.rows.groups is None else self.rows.groups, fold)

    def checked(self, fold: Fold) -> Fold:
        if len(fold.train) < 2:
            raise ValueError(
                f"A fold of cv leaves {count(len(fold.train), 'row')} to fit, and 2 are needed. "
                "Use more folds, or cv=None to skip cross-validation."
            )
        if self.mixes(fold):
            what = "rows" if self.rows.groups is None else "groups"
            raise ValueError(
                f"cv puts the same {what} on both sides of a fold, which would flatter the model. "
                "Pass a number of folds instead."
            )
        return fold

    def is_as_strict_as(self, other: Scheme, folds: tuple[Fold, ...]) -> bool:
        """Whether these folds, made under this scheme, keep apart all that the other must."""
        ours, theirs, every = self.rows, other.rows, np.arange(len(self.rows))
        if theirs.time is not None and (
            ours.time is None or not np.array_equal(ours.in_order(every), theirs.in_order(every))
        ):
            return False
        if theirs.blocks is not None and any(_parts(theirs.blocks, fold) for fold in folds):
            return False
        return theirs.groups is None or (
            ours.groups is not None and not any(map(other.mixes, folds))
        )


def _parts(units: Array, fold: Fold) -> bool:
    return bool(np.isin(units[fold.test], units[fold.train]).any())


def stretches(moments: Array) -> Array:
    """Neighbours in time err together, so each stretch of these ranks counts as one."""
    return moments // max(1, int(np.sqrt(moments.max())))


def deal(
    units: Array,
    strata: Array | None,
    folds: int,
    rng: np.random.Generator | None,
    spread: Array | None = None,
) -> Array:
    """A fold number per row. Rows of a unit stay together; with no rng, folds are runs of units.

    Within each stratum, the units that share a code in `spread` go to different folds.
    """
    total = int(units.max()) + 1
    if rng is None:
        sizes = np.bincount(units)
        starts = (np.cumsum(sizes) - sizes) * folds // len(units)
        # A few big units could leave a fold empty, so then count units instead of rows.
        blocks = starts if len(np.unique(starts)) == folds else np.arange(total) * folds // total
        return blocks[units]
    order = rng.permutation(total)
    for key in (key for key in (spread, strata) if key is not None):
        of_units = np.empty(total, int)
        # Numbered by first appearance, so that the spelling of labels cannot matter.
        of_units[units] = pd.factorize(key)[0]
        order = order[np.argsort(of_units[order], kind="stable")]
    numbers = np.empty(total, int)
    numbers[order] = np.arange(total) % folds
    return numbers[units]


def deal_evenly(units: Array, strata: Array | None, folds: int, rng: np.random.Generator) -> Array:
    """For units of any size: roughly the largest first, each to where its classes most lack."""
    if units.max() >= _MOST_TO_BALANCE:
        return deal(units, strata, folds, rng)
    classes = np.zeros_like(units) if strata is None else pd.factorize(strata)[0]
    shares = np.zeros((units.max() + 1, classes.max() + 1))
    np.add.at(shares, (units, classes), 1)
    shares /= shares.sum(axis=0)
    held, numbers = np.zeros((folds, shares.shape[1])), np.empty(len(shares), int)
    for unit in np.argsort(-shares.max(axis=1) * rng.uniform(0.5, 1, len(shares))):
        numbers[unit] = np.lexsort([held.sum(axis=1), held @ shares[unit]])[0]
        held[numbers[unit]] += shares[unit]
    return numbers[units]
