"""Predicting every cell of some layers, window by window, into a GeoTIFF and an overview."""

from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from time import sleep
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..engine.cores import worker_count
from ..engine.trainer import Progress, Steps
from ..fitting.model import FittedModel
from ..notes import warn
from ..words import count, listed
from ..writing import FileKind, check_replaceable, drafted
from .cells import (
    CHANGE,
    NOVELTY,
    PRESENT,
    RANGE,
    RICHNESS,
    SCENARIO,
    SPREAD,
    VALUE,
    Band,
    Survey,
    Surveyed,
    class_values,
    travelling,
)
from .layers import Grid, Layers, Window, open_layers, rasterio, shared_grid
from .sites import DEGREES, looks_like_degrees, on_the_grid

_SOFTWARE = {"TIFFTAG_SOFTWARE": "validann_nb"}
_NUMBERS_PER_WINDOW, _TILE, _OVERVIEW_SIDE = 5_000_000, 256, 640
# Enough to keep a cluster busy. More would only hold memory.
_WINDOWS_UNDER_WAY = 16


def _is_ours(path: Path) -> bool:
    try:
        with rasterio().open(path) as file:
            return bool(_SOFTWARE.items() <= file.tags().items())
    except rasterio(".errors").RasterioIOError:
        return False


GEOTIFF = FileKind("a map of predictions", _is_ours)


@dataclass(eq=False, repr=False)
class Projected:
    models: dict[str, FittedModel]  # by response
    thresholds: dict[str, float]
    grid: Grid
    path: Path | None
    bands: list[str]
    areas: pd.DataFrame
    overview: dict[Band, Array]  # one cell in every `stride` by `stride`
    stride: int
    sites: dict[str, Array]  # by response: where its presences, or else its rows, are on the grid

    @property
    def has_scenario(self) -> bool:
        return any(band.when == SCENARIO for band in self.overview)

    def name_of(self, band: Band) -> str:
        return _name_of(band, self.models, self.thresholds)


def _name_of(band: Band, models: dict[str, FittedModel], thresholds: dict[str, float]) -> str:
    if band.response is None:
        name = band.kind
    elif len(models) > 1:
        name = band.response if band.kind == VALUE else f"{band.response}_{band.kind}"
    elif band.kind == VALUE and band.response in thresholds:
        name = "suitability"
    elif band.kind == VALUE:
        name = "class" if models[band.response].levels else "prediction"
    else:
        name = band.kind
    return f"{band.when}_{name}" if band.when else name


def _to_write(bands: list[Band], several: bool, with_ranges: bool) -> list[Band]:
    kinds = [VALUE, RICHNESS, NOVELTY, SPREAD, *([RANGE] if with_ranges else []), CHANGE]
    own = (VALUE, RANGE, CHANGE) if several else kinds
    chosen = [
        b for b in bands if b.kind in (kinds if b.response is None else set(own) & set(kinds))
    ]
    return sorted(chosen, key=lambda b: (b.kind == CHANGE, b.when, kinds.index(b.kind)))


def _windows(layers: Layers, numbers_per_cell: int) -> tuple[list[Window], dict[str, Any]]:
    """Windows that follow how the first layer is stored, and a file layout that follows them."""
    grid, cells = layers.grid, _NUMBERS_PER_WINDOW // numbers_per_cell
    if layers.tile[1] < grid.width:
        height = _TILE * int(np.clip(layers.tile[0] // _TILE, 1, 2))
        width = height * max(1, cells // height**2)
        layout = {"tiled": True, "blockxsize": _TILE, "blockysize": _TILE}
    else:
        height, width = min(max(1, cells // grid.width), grid.height), grid.width
        layout = {"blockysize": height}
    return [
        Window(top, left, min(height, grid.height - top), min(width, grid.width - left))
        for top in range(0, grid.height, height)
        for left in range(0, grid.width, width)
    ], layout


@contextmanager
def _geotiff(path: Path, survey: Survey, names: list[str], layout: dict[str, Any]) -> Iterator[Any]:
    grid = survey.layers[PRESENT].grid
    transform = rasterio().Affine(grid.step[0], 0, grid.corner[0], 0, grid.step[1], grid.corner[1])
    profile = {"height": grid.height, "width": grid.width, "crs": grid.crs, "transform": transform}
    profile |= {"count": len(names), "dtype": "float32", "nodata": np.nan, "interleave": "band"}
    profile |= {"compress": "deflate", "zlevel": 1, "predictor": 3, "bigtiff": "if_safer"}
    tags = {f"threshold_{k}": repr(value) for k, value in survey.thresholds.items()}
    for response, model in survey.models.items():
        if model.levels and response not in survey.thresholds:
            pairs = zip(class_values(model), model.levels, strict=True)
            tags[f"classes_{response}"] = "; ".join(f"{value:g} = {name}" for value, name in pairs)
    with (
        drafted(path, GEOTIFF) as draft,
        rasterio().open(
            draft, "w", "GTiff", num_threads=worker_count(), **profile, **layout
        ) as file,
    ):
        file.descriptions = names
        file.update_tags(**_SOFTWARE, **tags)
        yield file


def _surveyed(
    survey: Survey, windows: list[Window], executor: Executor | None
) -> Generator[tuple[Window, Surveyed] | None]:
    """In order, with None for each wait."""
    pool, under_way = executor or ThreadPoolExecutor(worker_count()), deque[Future]()
    ahead = _WINDOWS_UNDER_WAY if executor else 1 + worker_count()
    try:
        for number, window in enumerate(windows):
            for later in windows[number + len(under_way) : number + ahead]:
                under_way.append(pool.submit(survey, later))
            while not under_way[0].done():
                yield None
                sleep(0.004)
            yield window, under_way.popleft().result()
    finally:
        for future in under_way:
            future.cancel()
        if executor is None:
            pool.shutdown()


def project(
    models: dict[str, FittedModel],
    rasters: Any,
    path: Any,
    thresholds: dict[str, float],
    with_ranges: bool,
    scenario: Any,
    crs: Any,
    executor: Executor | None,
) -> Steps[Projected]:
    names = list(dict.fromkeys(name for model in models.values() for name in model.predictors))
    layers = {PRESENT: open_layers(rasters, "rasters", names)}
    if scenario is not None:
        layers[SCENARIO] = open_layers(scenario, "scenario", names)
    grid = shared_grid({when or "rasters": one.grid for when, one in layers.items()})
    target = None if path is None else check_replaceable(path, GEOTIFF)
    if any(target == layer.path for one in layers.values() for layer in one.by_name.values()):
        raise ValueError(f"'{path}' is one of the layers. Choose another name for the result.")
    sites = {k: at for k, model in models.items() if (at := _sites(model, grid, crs)) is not None}
    survey = Survey({k: travelling(model) for k, model in models.items()}, thresholds, layers)
    windows, layout = _windows(layers[PRESENT], len(names) + 2 * len(models) * len(layers))
    stride = ceil(max(grid.height, grid.width) / _OVERVIEW_SIDE)
    shape = ceil(grid.height / stride), ceil(grid.width / stride)
    overview: dict[Band, Array] = {}
    areas, unusable, done, file = Counter[Any](), Counter[Any](), 0, None
    with ExitStack() as stack:
        for result in stack.enter_context(closing(_surveyed(survey, windows, executor))):
            if result is not None:
                (window, surveyed), done = result, done + 1
                written = _to_write(list(surveyed.bands), len(models) > 1, with_ranges)
                bands = [_name_of(band, models, thresholds) for band in written]
                if target is not None:
                    file = file or stack.enter_context(_geotiff(target, survey, bands, layout))
                    file.write(np.array([surveyed.bands[b] for b in written]), window=window.ranges)
                for band, cells in surveyed.bands.items():
                    whole = overview.setdefault(band, np.full(shape, np.nan, "f4"))
                    some = cells[-window.top % stride :: stride, -window.left % stride :: stride]
                    top, left = ceil(window.top / stride), ceil(window.left / stride)
                    whole[top : top + some.shape[0], left : left + some.shape[1]] = some
                areas.update(surveyed.areas)
                unusable.update(surveyed.unusable)
            if (yield Progress(done / len(windows), "Predicting the cells")):
                raise ValueError("The map was stopped before it was whole, so none was written.")
        _tell_of_unusable(unusable)
        table = _area_table(areas, thresholds)
    written_to = None if path is None else Path(path)
    return Projected(models, thresholds, grid, written_to, bands, table, overview, stride, sites)


def _sites(model: FittedModel, grid: Grid, crs: Any) -> Array | None:
    if model.rows is None or (places := model.rows.coordinates) is None:
        return None
    if model.response.is_binary:
        places = places[:, model.rows.y == model.response.positive]
    crs = DEGREES if crs is None and looks_like_degrees(places, grid) else crs
    places = on_the_grid(places, grid, crs)
    return places[:, grid.cells(places)[0] >= 0]


def _tell_of_unusable(unusable: Counter[tuple[str, float]]) -> None:
    if unusable:
        found = (f"{v:.7g} in '{k}' ({count(n, 'cell')})" for (k, v), n in unusable.most_common())
        warn(
            f"Some values are categories that the model never saw, or codes for a gap: "
            f"{listed(found)}. Those cells are nodata."
        )


def _area_table(areas: Counter[tuple[str, str]], thresholds: dict[str, float]) -> pd.DataFrame:
    lines: dict[str, dict[str, float]] = {}
    for (response, name), area in areas.items():
        if not (mapped := areas[response, "mapped"]):
            raise ValueError("No cell has a usable value in every layer, so there is no map.")
        first = {"threshold": thresholds[response]} if response in thresholds else {}
        is_mean = name in ("mean", "scenario_mean")
        lines.setdefault(response, first)[name] = area / mapped if is_mean else area
    return pd.DataFrame(list(lines.values()), pd.Index(list(lines), name="response"))
