"""Which file and band each layer is, and the grid that they share."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..checks import needs, whole_number, within_limit
from ..words import count, number, quoted, suggestion

_SUFFIXES = (".tif", ".tiff", ".asc")
_EARTH_RADIUS_KM = 6371.0072  # of the sphere with the Earth's area
_CACHE_MB = 64


def rasterio(part: str = "") -> Any:
    return needs(f"rasterio{part}", "Working with rasters", "geo")


class Window(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def ranges(self) -> tuple[tuple[int, int], tuple[int, int]]:
        return (self.top, self.top + self.height), (self.left, self.left + self.width)


@dataclass(frozen=True)
class Grid:
    height: int
    width: int
    corner: tuple[float, float]  # x and y of the first cell's outer corner
    step: tuple[float, float]  # from one column, and one row, to the next
    crs: Any

    @property
    def in_degrees(self) -> bool:
        return bool(self.crs and self.crs.is_geographic)

    @property
    def metres(self) -> float | None:
        """In one unit of a projected map."""
        return self.crs.linear_units_factor[1] if self.crs and self.crs.is_projected else None

    @property
    def extent(self) -> Array:
        """(x and y, low and high)."""
        return np.sort(self.places(np.array([0, self.height]), np.array([0, self.width])))

    def places(self, rows: Array, columns: Array) -> Array:
        """(x and y, points). A cell's middle is at its row and column plus a half."""
        return np.array(self.corner)[:, None] + np.array(self.step)[:, None] * [columns, rows]

    def cells(self, places: Array) -> Array:
        """(row and column, places), or -1 off the map."""
        with np.errstate(invalid="ignore"):
            cells = np.floor((places.T - self.corner) / self.step).T[::-1]
        inside = ((cells >= 0) & (cells < [[self.height], [self.width]])).all(axis=0)
        return np.where(inside, cells, -1).astype(int)

    @property
    def area_unit(self) -> str:
        return "km²" if self.in_degrees or self.metres else "cells"

    def areas(self, rows: Array) -> Array:
        """Of one cell in each of these rows."""
        if not self.in_degrees:
            area = abs(np.prod(self.step)) * (self.metres / 1000) ** 2 if self.metres else 1.0
            return np.full(len(rows), area)
        edges = np.radians(
            (self.corner[1] + self.step[1] * np.array([rows, rows + 1])).clip(-90, 90)
        )
        return np.ptp(np.sin(edges), axis=0) * np.radians(abs(self.step[0])) * _EARTH_RADIUS_KM**2

    def difference_from(self, other: Grid) -> str | None:
        if self.crs and other.crs and self.crs != other.crs:
            return f"their systems of coordinates are {self.crs_in_words} and {other.crs_in_words}"
        if (self.height, self.width) != (other.height, other.width):
            return f"they have {self.size_in_words} and {other.size_in_words}"
        same_way = (np.sign(self.step) == np.sign(other.step)).all()
        if not same_way or (0.01 * np.abs(self.step) < np.abs(self.extent - other.extent).T).any():
            return f"they cover {self.extent_in_words}, and {other.extent_in_words}"
        return None

    @property
    def crs_in_words(self) -> str:
        return ":".join(self.crs.to_authority() or ()) or self.crs.to_proj4()

    @property
    def size_in_words(self) -> str:
        return f"{self.width:,} by {self.height:,} cells"

    @property
    def extent_in_words(self) -> str:
        x, y = (f"{number(low, 7)} to {number(high, 7)}" for low, high in self.extent)
        return f"x from {x} by y from {y}"


class Layer(NamedTuple):
    path: Path
    band: int


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with rasterio().open(path) as file:
            yield file
    except rasterio(".errors").RasterioIOError as error:
        raise ValueError(f"Cannot read '{path}' as a raster: {error.__cause__ or error}") from None


@dataclass(frozen=True)
class Layers:
    by_name: dict[str, Layer]
    grid: Grid
    tile: tuple[int, int]  # the height and width that the first file stores together
    has_names: bool

    def named(self, names: Sequence[str], argument: str) -> Layers:
        """Just those, by name, or by position if the bands have no names."""
        absent = [name for name in names if name not in self.by_name]
        if absent and not self.has_names and len(names) == len(self.by_name):
            return replace(self, by_name=dict(zip(names, self.by_name.values(), strict=True)))
        if absent:
            raise ValueError(
                f"{argument} has no layer for the predictor {quoted(absent)}. "
                f"{suggestion(absent[0], self.by_name)} To name them, pass a dict of files."
            )
        return replace(self, by_name={name: self.by_name[name] for name in names})

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        with ExitStack() as stack:
            stack.enter_context(rasterio().Env(GDAL_CACHEMAX=_CACHE_MB << 20))
            paths = dict.fromkeys(layer.path for layer in self.by_name.values())
            files = {path: stack.enter_context(_opened(path)) for path in paths}
            yield Reader([(files[path], band) for path, band in self.by_name.values()])


@dataclass(frozen=True)
class Reader:
    bands: list[tuple[Any, int]]

    def read(self, window: Window) -> Array:
        """(layers, rows, columns) in their own units, with NaN for nodata."""
        values = np.empty((len(self.bands), window.height, window.width))
        for line, (file, band) in zip(values, self.bands, strict=True):
            file.read(band, out=line, window=window.ranges)
            line[(file.read_masks(band, window=window.ranges) == 0) | np.isinf(line)] = np.nan
            if (scaling := (file.scales[band - 1], file.offsets[band - 1])) != (1, 0):
                line[:] = line * scaling[0] + scaling[1]
        return values


def _is_path(value: Any) -> bool:
    return isinstance(value, str | PathLike)


def _existing(path: Any, argument: str) -> Path:
    if not _is_path(path):
        raise ValueError(
            f"{argument} must be a raster file, a folder or list of them, or a dict of them by "
            f"name, not {type(path).__name__}."
        )
    if not (found := Path(path).expanduser().resolve()).exists():
        raise ValueError(f"There is no file '{path}' ({argument}). Check the path.")
    return found


def _sources(rasters: Any, argument: str) -> list[tuple[str | None, Path, int | None]]:
    """Each one's name and band, where the user gave them."""
    if isinstance(rasters, Mapping):
        pairs = {k: v if isinstance(v, tuple | list) else (v, None) for k, v in rasters.items()}
        return [(str(k), _existing(path, argument), band) for k, (path, band) in pairs.items()]
    found: list[Path] = []
    for given in rasters if isinstance(rasters, list | tuple | Iterator) else [rasters]:
        path = _existing(given, argument)
        within = (p for p in sorted(path.glob("[!.]*")) if p.suffix.lower() in _SUFFIXES)
        found += within if path.is_dir() else [path]
    return [(None, path, None) for path in found]


def _grid_of(file: Any, path: Path) -> Grid:
    across, skew, left, tilt, down, top = file.transform[:6]
    if skew or tilt:
        raise ValueError(f"'{path}' is rotated. Warp it so that north is up, as with gdalwarp.")
    return Grid(file.height, file.width, (left, top), (across, down), file.crs)


def _bands(
    file: Any, path: Path, name: str | None, band: Any, alone: bool
) -> list[tuple[str, int]]:
    if name is None and file.count == 1:
        return [(path.stem, 1)]
    if name is None:
        unnamed = "band{}" if alone else path.stem + "_{}"
        return [(text or unnamed.format(n), n) for n, text in enumerate(file.descriptions, 1)]
    if band is None and name in file.descriptions:
        band = 1 + file.descriptions.index(name)
    if (band is None and file.count > 1) or whole_number("A band", band or 1, 1) > file.count:
        raise ValueError(
            f"'{path}' has {count(file.count, 'band')}. Say which is '{name}', counted from 1, as "
            f"in {{{name!r}: ({path.name!r}, 1)}}."
        )
    return [(name, int(band or 1))]


def open_layers(rasters: Any, argument: str = "rasters", wanted: Sequence[str] = ()) -> Layers:
    """Of a folder, only the layers that are `wanted` need share a grid."""
    sources = _sources(rasters, argument)
    if not sources:
        raise ValueError(f"{argument} holds no GeoTIFF. Name the files, or a folder of them.")
    within_limit("layers", len(sources), "Name the files that are needed.")
    by_name: dict[str, Layer] = {}
    grids, tiles, has_names = {}, {}, True
    for given, path, chosen in sources:
        with warnings.catch_warnings(action="ignore"), _opened(path) as file:
            grids[path], tiles[path] = _grid_of(file, path), file.block_shapes[0]
            has_names = bool(given or len(sources) > 1 or file.count == 1 or any(file.descriptions))
            for name, band in _bands(file, path, given, chosen, len(sources) == 1):
                if by_name.setdefault(name, Layer(path, band)) != (path, band):
                    raise ValueError(f"Two layers of {argument} are named '{name}'. Rename one.")
    layers = Layers(by_name, grids[sources[0][1]], (1, 1), has_names)
    layers = layers.named(wanted, argument) if wanted else layers
    within_limit("layers", len(layers.by_name), "Name the bands that are needed.")
    named = {f"'{name}'": grids[layer.path] for name, layer in layers.by_name.items()}
    grid = shared_grid(named)
    within_limit("cells in a layer", grid.height * grid.width, "Crop the layers.")
    return replace(layers, grid=grid, tile=tiles[next(iter(layers.by_name.values())).path])


def shared_grid(grids: Mapping[str, Grid]) -> Grid:
    first = next((name for name in grids if grids[name].crs), next(iter(grids)))
    for name, grid in grids.items():
        if difference := grids[first].difference_from(grid):
            raise ValueError(
                f"{first} and {name} are on different grids: {difference}. Resample one to the "
                "other's, as with gdalwarp or 'rio warp --like'."
            )
    return grids[first]
