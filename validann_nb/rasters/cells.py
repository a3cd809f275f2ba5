"""What models make of one window of cells. It can run in any process."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..data.encoding import Predictor
from ..data.labels import unseen_labels
from ..engine.cores import one_core
from ..fitting.model import FittedModel
from .layers import Layers, Window

PRESENT, SCENARIO = "", "scenario"
VALUE, NOVELTY, SPREAD, RANGE, RICHNESS, CHANGE = (
    *("value", "novelty", "spread", "range", "richness", "change"),
)
_CELLS_IN_CACHE = 16_384


class Band(NamedTuple):
    kind: str
    response: str | None  # None for what is of all the models together
    when: str = PRESENT


@dataclass
class Surveyed:
    bands: dict[Band, Array]  # (rows, columns), with NaN for nodata
    areas: dict[tuple[str, str], float] = field(default_factory=dict)  # by response and name
    unusable: Counter[tuple[str, float]] = field(default_factory=Counter)  # by layer and value


def class_values(model: FittedModel) -> Array:
    """What stands for each class in a raster: its own number, or else its place from 1."""
    are_numbers = all(isinstance(level, int | float) for level in model.levels)
    return np.array(model.levels, float) if are_numbers else 1.0 + np.arange(len(model.levels))


def travelling(model: FittedModel) -> FittedModel:
    """Without its rows and folds, which every task would otherwise carry."""
    light = replace(model, rows=None, validation=None)
    vars(light).update(territory=model.territory, mixture=model.mixture)
    return light


@dataclass(frozen=True)
class Survey:
    models: dict[str, FittedModel]
    thresholds: dict[str, float]  # of those with two classes
    layers: dict[str, Layers]  # by when

    def __call__(self, window: Window) -> Surveyed:
        result = Surveyed({})
        with one_core(), np.errstate(all="ignore"):
            for when, layers in self.layers.items():
                with layers.reader() as reader:
                    values = reader.read(window).reshape(len(layers.by_name), -1)
                self._predict(dict(zip(layers.by_name, values, strict=True)), when, result)
            self._combine(result.bands)
            rows = np.arange(window.top, window.top + window.height)
            shape = window.height, window.width
            result.bands = {band: cells.reshape(shape) for band, cells in result.bands.items()}
            self._measure(result, self.layers[PRESENT].grid.areas(rows))
        return result

    def _predict(self, lines: dict[str, Array], when: str, result: Surveyed) -> None:
        predictors = {
            p.name: p for model in self.models.values() for p in model.encoding.predictors
        }
        for name, line in lines.items():
            for value in _unusable(predictors[name], line):
                result.unusable[name, value] += int((line == value).sum())
                line[line == value] = np.nan
        gaps = np.logical_or.reduce([np.isnan(line) for line in lines.values()])
        known = np.flatnonzero(~gaps) if gaps.any() else slice(None)
        table = pd.DataFrame({name: line[known] for name, line in lines.items()}, copy=False)
        for response, model in self.models.items():
            model, values, _ = model.reading(table)
            for kind, cells in self._of_model(response, model, values).items():
                band = result.bands[Band(kind, response, when)] = np.full(len(gaps), np.nan, "f4")
                band[known] = cells

    def _of_model(self, response: str, model: FittedModel, values: Array) -> dict[str, Array]:
        bands, described = {}, model.response
        if model.networks:
            about = model.territory.middle(model.encoding) if model.territory else None
            outputs, spreads = model.networks.mean_and_spread(model.encoding, values, about)
        else:
            nothing = np.empty((described.outputs, 0))
            outputs, spreads = model.outputs(values) if values.size else nothing, None
        if response in self.thresholds:
            chances, cut = described.chances(outputs)[described.positive], self.thresholds[response]
            # A threshold is often a site's own score, which single precision could just miss.
            if (near := np.abs(chances - cut) < 1e-5 * cut).any():
                chances[near] = described.chances(model.outputs(values[:, near]))[
                    described.positive
                ]
            bands[VALUE] = chances.astype("f4")
            bands[RANGE] = bands[VALUE] >= np.float32(cut)
        elif described.is_classes:
            codes = described.decide(outputs, model.predictor.threshold)[0]
            bands[VALUE] = class_values(model)[np.nan_to_num(codes).astype(int)]
        else:
            bands[VALUE] = outputs[0]
        if model.territory is not None:
            parts = np.array_split(values, 1 + values.shape[1] // _CELLS_IN_CACHE, axis=1)
            bands[NOVELTY] = np.concatenate([model.novelty_of(part) for part in parts])
        if spreads is not None and model.networks and len(model.networks.peers.weights) > 1:
            chosen = np.take_along_axis(spreads, outputs.argmax(axis=0)[None], 0)
            bands[SPREAD] = chosen[0]
        return bands

    def _combine(self, bands: dict[Band, Array]) -> None:
        for when in self.layers if len(self.models) > 1 else ():
            for kind, whole, join in ((RANGE, RICHNESS, np.add), (NOVELTY, NOVELTY, np.maximum)):
                if parts := [v for k, v in bands.items() if (k.kind, k.when) == (kind, when)]:
                    bands[Band(whole, None, when)] = join.reduce(parts)
        if SCENARIO not in self.layers:
            return
        for response, model in self.models.items():
            now = Band(RANGE if response in self.thresholds else VALUE, response)
            change = bands[now._replace(when=SCENARIO)] - bands[now]
            are_labels = model.response.is_classes and now.kind == VALUE
            bands[Band(CHANGE, response)] = np.abs(np.sign(change)) if are_labels else change
        if (now := Band(RICHNESS, None)) in bands:
            bands[Band(CHANGE, None)] = bands[now._replace(when=SCENARIO)] - bands[now]

    def _measure(self, result: Surveyed, areas: Array) -> None:
        for response, model in self.models.items():
            for name, cells in self._counted(response, model, result.bands).items():
                result.areas[response, name] = float(cells.sum(axis=1, dtype=float) @ areas)

    def _counted(
        self, response: str, model: FittedModel, bands: dict[Band, Array]
    ) -> dict[str, Array]:
        """What each cell adds to the table of areas. Only cells with data in both sets count."""
        own = {(b.kind, b.when): cells for b, cells in bands.items() if b.response == response}
        mapped = np.logical_and.reduce([~np.isnan(own[VALUE, when]) for when in self.layers])
        counted: dict[str, Any] = {"mapped": mapped}
        for when in self.layers:
            prefix = f"{when}_" if when else ""
            if (NOVELTY, when) in own:
                counted[f"{prefix}novel"] = mapped & (own[NOVELTY, when] > 1)
            if response in self.thresholds:
                counted[f"{prefix}range"] = inside = mapped & (own[RANGE, when] == 1)
                if (NOVELTY, when) in own:
                    counted[f"{prefix}novel_range"] = inside & counted[f"{prefix}novel"]
            elif model.response.is_classes:
                for level, value in zip(model.levels, class_values(model), strict=True):
                    counted[f"{prefix}class_{level}"] = mapped & (own[VALUE, when] == value)
            else:
                counted[f"{prefix}mean"] = np.where(mapped, own[VALUE, when], 0)
        if "scenario_range" in counted:
            now, then = counted["range"], counted["scenario_range"]
            counted |= {"kept": now & then, "lost": now & ~then, "gained": then & ~now}
        return counted


def _unusable(predictor: Predictor, line: Array) -> list[Any]:
    """Categories that the model never saw, and codes for nodata that the file does not declare."""
    if not predictor.levels:
        return predictor.gap_codes.among(line)
    return [] if predictor.is_id else unseen_labels(pd.Series(pd.unique(line)), predictor.levels)
