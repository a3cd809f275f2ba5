"""The layers' values at sites, and background sites to set beside presences."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, spell_checked, whole_number, within_limit
from ..data.blocks import are_swapped, coordinate_names, likely_coordinates, read_coordinates
from ..data.response import BACKGROUND, PRESENCE
from ..data.typed_table import TypedTable
from ..notes import warn
from ..words import count, number
from .layers import Grid, Layers, Window, open_layers, rasterio

DEGREES = "EPSG:4326"
_MOST_DRAWS = 5_000_000


@spell_checked
def extract(
    sites: Any,
    rasters: Any,
    coords: Any = None,
    crs: Any = None,
    *,
    background: int = 0,
    off_map: str = "refuse",
    seed: int | None = None,
) -> pd.DataFrame:
    """Read layers at sites. It needs the `geo` extra.

    Parameters
    ----------
    sites : DataFrame
    rasters : path, list or dict
        A GeoTIFF with a band for each layer; a folder or a list of files, each named after its
        layer; or by name, a file or a (file, band). They must share one grid.
    coords : two str, optional
        The columns of x and y, or longitude and latitude. By default they are told by name.
    crs : str or int, optional
        The system that those are in, such as "EPSG:4326" for degrees; by default the layers'.
    background : int
        Take every site as a presence, and add this many random cells. The result then has only
        the coordinates, the layers, and a column `presence` of "presence" or "background".
    off_map : {"refuse", "gap"}
        What to do with sites beyond the layers. Those on nodata always get a gap.
    seed : int, optional
        Makes the background repeatable.

    Returns
    -------
    DataFrame
        A copy with a column for each layer, in place of any of that name.
    """
    table, layers = TypedTable(sites, "sites"), open_layers(rasters)
    names = coordinate_names(coords) or likely_coordinates(table.frame, surely=False)
    if not names:
        raise ValueError("Name the sites' two columns of coordinates, as in coords=('x', 'y').")
    if clash := set(names).intersection(layers.by_name):
        raise ValueError(f"A layer is named '{clash.pop()}', as a coordinate is. Rename it.")
    within_limit("background sites", whole_number("background", background), "Ask for fewer.")
    within_limit("cells in the encoded table", len(table) * len(layers.by_name), "Use fewer sites.")
    values = _at_sites(table, names, layers, crs, one_of("off_map", off_map, ("refuse", "gap")))
    found = table.as_given.assign(**dict(zip(layers.by_name, values, strict=True)))
    if not background:
        return found
    rng = np.random.default_rng(None if seed is None else whole_number("seed", seed))
    places, values = _random_cells(layers, int(background), rng)
    places = places if crs is None else _moved(places, layers.grid.crs, crs)
    added = pd.DataFrame(np.vstack([places, values]).T, columns=[*names, *layers.by_name])
    both = [found[added.columns].assign(presence=PRESENCE), added.assign(presence=BACKGROUND)]
    return pd.concat(both, ignore_index=True)


def _moved(places: Array, source: Any, target: Any) -> Array:
    """NaN for a place that the target cannot hold."""
    moved, known = np.full(places.shape, np.nan), np.isfinite(places).all(axis=0)
    if rasterio(".crs").CRS.from_user_input(source).is_geographic:
        known &= (np.abs(places[1]) <= 90) & (np.abs(places[0]) <= 360)
    try:
        moved[:, known] = rasterio(".warp").transform(source, target, *places[:, known])
    except rasterio("._err").CPLE_BaseError:  # one such place fails the whole call
        if places.shape[1] > 1:
            moved = np.hstack(
                [_moved(half, source, target) for half in np.array_split(places, 2, 1)]
            )
    return moved


def looks_like_degrees(places: Array, grid: Grid) -> bool:
    """On a projected map, degrees would all fall into one spot by its origin."""
    small = not (np.abs(places) > [[360], [90]]).any() or not (np.abs(places) > [[90], [360]]).any()
    return bool(grid.metres and small and np.ptp(grid.extent, axis=1).min() > 2000)


def on_the_grid(places: Array, grid: Grid, crs: Any) -> Array:
    """The places in the grid's own coordinates."""
    if crs is not None:
        try:
            with rasterio().Env():
                source = rasterio(".crs").CRS.from_user_input(crs)
        except ValueError, TypeError:
            raise ValueError(f"crs={crs!r} is not known. Write it like '{DEGREES}'.") from None
        if not grid.crs:
            raise ValueError(
                "The layers do not say which system of coordinates they are in, so the sites "
                "cannot be moved to it. Leave out crs if both are in the same."
            )
        places = _moved(places, source, grid.crs)
    if grid.in_degrees:  # longitudes run from -180 or from 0
        west = grid.extent[0, 0]
        wraps = (np.abs(places[0]) <= 360) & ((places[0] < west) | (places[0] >= west + 360))
        places = np.array([np.where(wraps, (places[0] - west) % 360 + west, places[0]), places[1]])
    return places


def _at_sites(table: TypedTable, names: list[str], layers: Layers, crs: Any, off_map: str) -> Array:
    given, grid = read_coordinates(table, names), layers.grid
    known = np.isfinite(given).all(axis=0)
    if not known.any():
        raise ValueError(f"No site has both '{names[0]}' and '{names[1]}'.")
    swap = f"x or longitude comes first: pass coords=({names[1]!r}, {names[0]!r})."
    if are_swapped(names):
        raise ValueError(f"The coordinates are swapped; {swap}")
    if crs is None and looks_like_degrees(given, grid):
        raise ValueError(
            f"The coordinates look like degrees, but the layers are in {grid.crs_in_words}. Say "
            f"what the sites are in, as with crs='{DEGREES}'."
        )
    cells = grid.cells(on_the_grid(given, grid, crs))
    values = _values_at(layers, cells)
    empty, outside = np.isnan(values).any(axis=0) & known, (cells[0] < 0) & known
    if 2 * empty.sum() > known.sum():
        swapped = _values_at(layers, grid.cells(on_the_grid(given[::-1], grid, crs)))
        if 2 * (found := np.count_nonzero(~np.isnan(swapped).any(axis=0))) > known.sum():
            raise ValueError(
                f"The coordinates seem swapped: {known.sum() - empty.sum():,} sites have data as "
                f"given, and {found:,} the other way round; {swap}"
            )
    if outside.any() and (off_map == "refuse" or outside.sum() == known.sum()):
        row, (x, y) = table.frame.index[outside.argmax()], given[:, outside.argmax()]
        raise ValueError(
            f"{outside.sum():,} of {count(len(table), 'site')} lie off the map, such as row {row} "
            f"at {number(x, 7)} and {number(y, 7)}. The layers cover {grid.extent_in_words}. "
            + (
                "Check the coordinates, or name their system as crs=."
                if 2 * outside.sum() > known.sum()
                else "Correct them, or pass off_map='gap' to give them gaps."
            )
        )
    if gaps := int((empty | ~known).sum()):
        warn(
            f"{gaps:,} of {count(len(table), 'site')} lack a value in some layer, such as row "
            f"{table.frame.index[(empty | ~known).argmax()]}. A fit leaves such rows out."
        )
    return values


def _values_at(layers: Layers, cells: Array) -> Array:
    """(layers, cells). Only the tiles that hold a site are read, and each once."""
    values = np.full((len(layers.by_name), cells.shape[1]), np.nan)
    inside = np.flatnonzero(cells[0] >= 0)
    tile = np.minimum(layers.tile, [512, layers.grid.width])[:, None]
    tiles = [layers.grid.width, 1] @ (cells[:, inside] // tile)
    with layers.reader() as reader:
        for sites in pd.Series(tiles).groupby(tiles).indices.values():
            some = cells[:, inside[sites]]
            corner = some.min(axis=1)
            window = Window(*corner.tolist(), *(np.ptp(some, axis=1) + 1).tolist())
            values[:, inside[sites]] = reader.read(window)[:, *(some - corner[:, None])]
    return values


def _random_cells(layers: Layers, wanted: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The middles and values of different cells with data, each as likely as it is large."""
    grid, draws = layers.grid, 2 * wanted
    areas = grid.areas(np.arange(grid.height))
    while True:
        rows = rng.choice(grid.height, draws, p=areas / areas.sum())
        cells = np.array(
            np.divmod(
                pd.unique(rows * grid.width + rng.integers(grid.width, size=draws)), grid.width
            )
        )
        values = _values_at(layers, cells)
        usable = np.flatnonzero(~np.isnan(values).any(axis=0))[:wanted]
        if len(usable) == wanted:
            return grid.places(*(cells[:, usable] + 0.5)), values[:, usable]
        if draws > min(_MOST_DRAWS, 20 * grid.height * grid.width):
            raise ValueError(
                f"Only {count(len(usable), 'cell')} with data in every layer were found, and "
                f"background={wanted} asks for more."
            )
        draws *= 3
