"""What a model has learned: importance, effects and profiles, each computed on first use."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.encoding import NEW_GROUP, Predictor
from ..engine.cores import one_blas_thread
from ..fitting.digest import Digest
from ..fitting.ensemble import Ensemble
from ..fitting.equations import networks_of
from ..fitting.model import FittedModel
from ..stats.moments import standard_deviation
from ..words import listed
from . import importance
from .effects import Effects
from .profiles import CURVES, STEPS, Profile, grid_of, outline, profiles_of, rounded

# The spread over members costs as many times more as there are members, so it uses a sample.
_ROWS_FOR_SPREAD = 1000
_MOST_INTERACTING, _MOST_FITS = 8, 120
# Without its rows, a page shows nothing that rests on fewer than this.
FEWEST_TO_SHOW = 3


def spread_of(members: Array) -> Array:
    """Low and high over the first axis: the extremes of a few, or the middle 80% of many."""
    return np.quantile(members, [0.1, 0.9] if len(members) > 10 else [0, 1], axis=0)


def evenly(rows: int, most: int) -> Array:
    return np.linspace(0, rows - 1, min(rows, most)).astype(int)


@dataclass(eq=False)
class Structure:
    model: FittedModel
    values: Array | None = None  # (predictors, rows)
    index: pd.Index | None = None
    positions: Array | None = None  # of the rows in their table
    y: Array | None = None
    weights: Array | None = None
    source: str = "training"  # or "new"
    grid: str = "range"
    knows_activations: bool = True
    is_rounded: bool = False  # whether ranges are, so as to give no row away
    hides_rows: bool = False

    @property
    def has_rows(self) -> bool:
        return self.values is not None and self.knows_activations

    @property
    def has_ranges(self) -> bool:
        """Without them, only the weights can speak."""
        return self.has_rows or self.digest is not None

    @property
    def digest(self) -> Digest | None:
        return self.model.digest if self.values is None else None

    @property
    def peer_count(self) -> int:
        """How many restarts or members can show a spread."""
        return 1 if self.model.networks is None else len(self.model.networks.peers.weights)

    @property
    def shuffled_rows(self) -> str:
        held_out = self.source == "training" and self.model.folds_in_words is not None
        return "held-out" if held_out else self.source

    @cached_property
    def complete(self) -> Array:
        """Positions of the rows that the model can predict."""
        assert self.values is not None
        if self.model.predictor.accepts_gaps or self.source == "training":
            return np.arange(self.values.shape[1])
        positions = np.flatnonzero(~np.isnan(self.values).any(axis=0))
        if not len(positions):
            raise ValueError("Every row has a gap in some predictor, so none can be predicted.")
        return positions

    @cached_property
    def rows(self) -> tuple[Array, Array]:
        """The values and weights of those rows."""
        assert self.values is not None
        whole = len(self.complete) == self.values.shape[1]
        weights = np.ones(len(self.complete)) if self.weights is None else self.weights
        return self.values if whole else self.values[:, self.complete], weights

    @cached_property
    def spreads(self) -> Array:
        """Each input's standard deviation, or 1 where the inputs are not known."""
        encoding = self.model.encoding
        if self.values is None:
            return self.digest.spreads if self.digest else np.ones(len(encoding.indicators))
        (values, weights), spreads = self.rows, []
        for predictor, column in zip(encoding.predictors, values, strict=True):
            for line in predictor.expand(column):
                known = ~np.isnan(line)
                spreads.append(
                    standard_deviation(line[known], weights[known]) if known.any() else 0
                )
        return np.array(spreads)

    @cached_property
    def _spreads_as_fed(self) -> Array:
        """A weight from a bent input counts per standard deviation of that."""
        warp = self.model.networks and self.model.networks.warp
        if not warp or self.values is None:
            return self.spreads
        bent = warp(np.nan_to_num(self.model.encoding.expand(self.on_rows.values)))
        return np.where(warp.width > 0, bent.std(axis=1, ddof=1), self.spreads)

    @cached_property
    def outlines(self) -> Array:
        if self.digest:
            return self.digest.outlines
        outlines = outline(self.model.encoding, self.rows[0])
        return rounded(outlines) if self.is_rounded else outlines

    @cached_property
    def hidden_levels(self) -> list[list[int]]:
        """Per predictor, the levels of so few rows that a prediction there would be theirs."""
        model = self.model
        if not self.hides_rows or (model.digest is None and self.values is None):
            return [[] for _ in model.predictors]
        if model.digest:
            return model.digest.rare_levels
        return list(map(_rare_levels, model.encoding.predictors, self.rows[0], strict=True))

    @cached_property
    def shown_inputs(self) -> Array:
        spans = zip(self.model.encoding.spans, self.hidden_levels, strict=True)
        hidden = [span.start + code for span, codes in spans for code in codes]
        shown = np.delete(np.arange(len(self.model.encoding.indicators)), hidden)
        return shown[~self.model.encoding.of_ids[shown]] if not self.drivers.all() else shown

    @cached_property
    def profiles(self) -> list[Profile]:
        grids, by_percentile = [], self.grid == "percentile" and not self.is_rounded
        for number, predictor in enumerate(self.model.encoding.predictors):
            line = self.rows[0][number] if by_percentile else None
            grid = grid_of(predictor, self.outlines[number], line)
            grids.append(np.delete(grid, self.hidden_levels[number]))
        return profiles_of(self.model, self.outlines, grids)

    @cached_property
    def on_rows(self) -> Effects:
        values, weights = self.rows
        ids = np.flatnonzero(~self.drivers)
        if len(ids):
            values = values.copy()
            values[ids] = NEW_GROUP
        return Effects.of(self.model, values, weights)

    def effect(self, number: int) -> pd.DataFrame:
        if number not in self._effects:
            self._effects[number] = self._effect(number)
        return self._effects[number]

    @cached_property
    def _effects(self) -> dict[int, pd.DataFrame]:
        return {}

    @one_blas_thread()
    def _effect(self, number: int) -> pd.DataFrame:
        predictor, response = self.model.encoding.predictors[number], self.model.response
        if self.digest:
            return self.digest.effects[self.digest.effects["predictor"] == predictor.name]
        grid = np.delete(self.on_rows.grid(number), self.hidden_levels[number])
        if self.is_rounded and not predictor.levels and grid.tolist() != [0, 1]:
            grid = np.unique(np.linspace(self.outlines[number, 0], self.outlines[number, -1], 21))
        own, *others = self.on_rows.curves(number, grid)
        low, high = spread_of(np.array(others or [own]))
        labels = (
            np.array(predictor.level_names, object)[grid.astype(int)] if predictor.levels else grid
        )
        columns = {
            "predictor": predictor.name,
            "value": np.tile(labels, len(own)),
            "effect": own.ravel(),
        }
        columns |= {"lower": np.minimum(low, own).ravel(), "upper": np.maximum(high, own).ravel()}
        if response.outputs > 1:
            columns["class"] = np.repeat(np.array(response.levels, object), len(grid))
        return pd.DataFrame(columns)

    @cached_property
    def effects(self) -> pd.DataFrame:
        return pd.concat(map(self.effect, np.flatnonzero(self.drivers).tolist()), ignore_index=True)

    @cached_property
    def interactions(self) -> pd.DataFrame:
        if self.digest:
            return self.digest.interactions
        return self.on_rows.interactions(self.ranking[:_MOST_INTERACTING].tolist())

    def is_switch(self, number: int) -> bool:
        """Whether a number is only ever 0 or 1."""
        if self.model.encoding.predictors[number].levels:
            return False
        grid = self.effect(number)["value"].unique() if self.digest else self.on_rows.grid(number)
        return grid.tolist() == [0, 1]

    @cached_property
    def ri_together(self) -> pd.DataFrame:
        """Of predictors that move together: their share as one, and the sum of their own."""
        if self.digest:
            return self.digest.importance_together
        table = pd.DataFrame({"together": [], "apart": []}, pd.Index([], object, name="predictors"))
        if self.loss_rises is None:
            return table
        numbers = [n for n in self.ranking[:40] if not self.model.encoding.predictors[n].levels]
        if sets := importance.moving_together(self.on_rows.values, numbers):
            apart, joint = (
                np.maximum(self.loss_rises, 0) * self.drivers,
                self._shuffled(False, sets),
            )
            assert joint is not None
            for members, rise in zip(sets, np.maximum(joint[0], 0), strict=True):
                name = listed((self.model.predictors[number] for number in members), 12)
                table.loc[name] = 100 * np.array([rise, apart[members].sum()]) / (apart.sum() or 1)
        return table

    def _shuffled(self, each: bool, sets: list[list[int]] | None = None) -> Array | None:
        """None where there are no observations to measure an error against."""
        model = self.model
        if self.y is None or not self.has_rows:
            return None
        (values, weights), y = self.rows, self.y[self.complete]
        judged: list[tuple[Any, Array]] = [
            (model.predictor, np.flatnonzero(y < (len(model.levels) or np.inf)))
        ]
        if model.validation and self.shuffled_rows == "held-out":
            # Beside an id, what a group's rows share shows its worth only on new groups.
            by_group = model.validation.new_groups if not self.drivers.all() else None
            judged = (by_group or model.validation).first_replicate
        if each := each and model.networks is not None:
            judged = self._peers(judged)
        shuffled = 1000 if each else 4000
        return importance.from_shuffling(judged, model, (values, y, weights), shuffled, sets, each)

    def _peers(self, judged: list[tuple[Ensemble, Array]]) -> list[tuple[Ensemble, Array]]:
        """The same number of each ensemble's members, on a sample of its rows."""
        share = _ROWS_FOR_SPREAD / sum(len(at) for _, at in judged)
        if self.model.recipe.members_are_matched:
            kept = np.flatnonzero(networks_of(self.model).shares)
            stacks = [stack.take(kept) for stack, _ in judged]
        else:
            fewest = min(len(stack.peers.weights) for stack, _ in judged)
            stacks = [stack.peers.take(slice(fewest)) for stack, _ in judged]
        samples = [at[evenly(len(at), int(share * len(at)) + 1)] for _, at in judged]
        return list(zip(stacks, samples, strict=True))

    @cached_property
    def loss_rises(self) -> Array | None:
        rises = self._shuffled(each=False)
        return None if rises is None else rises[0]

    @cached_property
    def peer_permutation(self) -> Array | None:
        """(members, predictors) shares."""
        rises = self._shuffled(each=True)
        return None if rises is None else self._as_shares(np.maximum(rises, 0))

    @cached_property
    def other_fits(self) -> tuple[str, Array] | None:
        """Which other fits there are to compare, and the SD of each predictor's share over them."""
        model = self.model
        if (rows := model.rows) is None:
            return None
        fits: list[Any] = list(model.validation.predictors[:_MOST_FITS] if model.validation else [])
        shuffled = 5 * _ROWS_FOR_SPREAD // int(np.clip(len(fits), 5, 30))
        some, known = evenly(len(rows), shuffled), (rows.values, None, rows.weights)

        def shares(fit: Any, each: bool) -> Array:
            # Each is judged on the same rows, so that only the fits differ.
            changes = importance.from_shuffling([(fit, some)], model, known, shuffled, None, each)
            return self._as_shares(changes)

        if model.networks and model.networks.is_single and self.peer_count > 1:
            stacks = [fit.peers for fit in fits or [model.networks] if len(fit.weights) > 1]
            lines = importance.side_by_side(model, partial(shares, each=True), stacks)
            variances = [members.var(axis=0, ddof=1) for members in lines]
            return ("starts", np.sqrt(np.mean(variances, axis=0))) if stacks else None
        if len(fits) < 2:
            return None
        lines = importance.side_by_side(model, partial(shares, each=False), fits)
        return "folds", np.concatenate(lines).std(axis=0, ddof=1)

    @cached_property
    def drivers(self) -> Array:
        """Which predictors can be said to drive the response; an id only names whose it is."""
        is_id = np.array([predictor.is_id for predictor in self.model.encoding.predictors])
        return ~is_id | is_id.all()

    def _as_shares(self, scores: Array) -> Array:
        return importance.as_shares(np.where(self.drivers, scores, 0))

    @one_blas_thread()
    def _shares(self, each: bool) -> dict[str, Array]:
        """By method, a line for the model or one for each of its peers."""
        encoding, networks, scores = self.model.encoding, self.model.networks, {}
        stack = networks and (networks.peers if each else networks.active)
        if stack is not None:
            for method, score in importance.from_weights_alone(stack, self._spreads_as_fed).items():
                if method != "MCW" or self.knows_activations:
                    scores[method] = importance.by_predictor(
                        encoding, score if each else stack.shares[None] @ score
                    )
        if self.has_rows:
            curves = [(p.peers if each else p.curves[None])[:, :, -1] for p in self.profiles]
            scores["Profile"] = np.transpose([np.ptp(c, axis=-1).sum(axis=-1) for c in curves])
        if self.has_rows and stack is not None:
            values, weights = self.rows
            if each:
                some = evenly(len(weights), _ROWS_FOR_SPREAD // 4)
                values, weights = values[:, some], weights[some]
            rows = (values, weights, self.spreads)
            scores["PaD"] = importance.from_derivatives(
                stack, encoding, *rows, each, self.model.mixture
            )
        if (rises := self.peer_permutation if each else self.loss_rises) is not None:
            scores["Permutation"] = np.atleast_2d(np.maximum(rises, 0))
        return {method: self._as_shares(score) for method, score in scores.items()}

    @cached_property
    def ri(self) -> pd.DataFrame:
        if self.digest:
            return self.digest.importance
        with np.errstate(over="ignore", invalid="ignore"):
            shares = self._shares(each=False)
        lines = [line[0] for line in shares.values()]
        return pd.DataFrame(lines, pd.Index(shares, name="method"), self.model.predictors)

    @cached_property
    def ri_spread(self) -> pd.DataFrame:
        if self.digest:
            return self.digest.importance_spread
        with np.errstate(over="ignore", invalid="ignore"):
            shares = self._shares(each=True)
            lines = np.concatenate([spread_of(members) for members in shares.values()])
        index = pd.MultiIndex.from_product([shares, ["low", "high"]], names=["method", "bound"])
        return pd.DataFrame(lines, index, self.model.predictors)

    @cached_property
    def leading(self) -> tuple[str, Array]:
        """The most reliable method that applies, and its shares."""
        if self.loss_rises is not None:
            return "Permutation", self._as_shares(np.maximum(self.loss_rises, 0))
        method = next(method for method in importance.IMPORTANCE_METHODS if method in self.ri.index)
        return method, self.ri.loc[method].to_numpy()

    @property
    def ranking(self) -> Array:
        ranked = np.argsort(-np.abs(self.leading[1]), kind="stable")
        return ranked[self.drivers[ranked]]

    def columns(self, *levels: list[Any], names: list[str]) -> pd.Index:
        """With more than two classes, the class leads the columns."""
        if self.model.response.outputs > 1:
            levels, names = (self.model.levels, *levels), ["class", *names]
        if len(levels) == 1:
            return pd.Index(levels[0])
        return pd.MultiIndex.from_product(levels, names=names)

    @cached_property
    def y_hat(self) -> pd.DataFrame:
        """A category's levels are spread over the 101 steps, to keep the table's shape."""
        blocks = [p.curves[..., np.arange(STEPS) * len(p.grid) // STEPS] for p in self.profiles]
        columns = self.columns(self.model.predictors, list(CURVES), names=["predictor", "curve"])
        return pd.DataFrame(np.stack(blocks, axis=1).reshape(-1, STEPS).T, columns=columns)

    @cached_property
    def profile_table(self) -> pd.DataFrame:
        tables = []
        for one in self.profiles:
            low, high = spread_of(one.peers[:, :, one.main])
            for output, name in enumerate(self.model.response.output_names):
                held = one.curves[output]
                columns = {"predictor": one.predictor.name, "value": one.labels, "output": name}
                columns |= {"prediction": held[one.main], "low": low[output], "high": high[output]}
                tables.append(pd.DataFrame(columns | dict(zip(CURVES, held, strict=True))))
        return pd.concat(tables, ignore_index=True)

    def for_a_page(self, include_rows: bool, row_labels: bool) -> Structure:
        """What has been computed is kept, unless it could give a row away."""
        if include_rows and row_labels:
            return self
        other = copy(self)
        if self.positions is not None and not row_labels:
            other.index = pd.Index(self.positions + 1)
        if not include_rows:
            other.is_rounded = other.hides_rows = True
            for name in (
                "outlines",
                "profiles",
                "effects",
                "_effects",
                "hidden_levels",
                "shown_inputs",
            ):
                vars(other).pop(name, None)
        return other


def _rare_levels(predictor: Predictor, codes: Array) -> list[int]:
    """Never the commonest, at which the other predictors' profiles hold it."""
    if not predictor.levels or predictor.is_id:
        return []
    sizes = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(predictor.levels))
    return [
        code
        for code in range(len(predictor.levels))
        if sizes[code] < FEWEST_TO_SHOW and code != sizes.argmax()
    ]
