"""Small rasters, and sites on them."""

from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from rasterio.warp import transform

# 60 rows by 80 columns of 1 km, in UTM zone 33.
SHAPE, CORNER, STEP, CRS = (60, 80), (500_000, 5_060_000), 1000, "EPSG:32633"
PLACE = rasterio.Affine(STEP, 0, CORNER[0], 0, -STEP, CORNER[1])
SEA = np.s_[:6, :10]


def write(path, *bands, names=(), scale=None, **profile):
    height, width = bands[0].shape
    usual = {"crs": CRS, "transform": PLACE, "nodata": -9999, "dtype": "float32"}
    profile = usual | {"height": height, "width": width, "count": len(bands)} | profile
    Path(path).parent.mkdir(exist_ok=True)
    with rasterio.open(path, "w", "GTiff", **profile) as file:
        file.write(np.nan_to_num(bands, nan=profile["nodata"] or -9999).astype(profile["dtype"]))
        if names:
            file.descriptions = names
        if scale:
            file.scales, file.offsets = [scale[0]], [scale[1]]
    return path


def climate(warming=0.0, shape=SHAPE):
    rows, columns = np.indices(shape) * 60 / shape[0]
    heat = (rows / 6 + np.sin(columns / 9) + warming).astype("f4").astype(float)
    rain = (900 + 200 * np.cos(columns / 14) + 80 * np.sin(rows / 5)).astype("f4").astype(float)
    heat[SEA] = np.nan
    return {"heat": heat, "rain": rain}


def folder(name="now", warming=0.0, shape=SHAPE, **profile):
    for layer, cells in climate(warming, shape).items():
        write(f"{name}/{layer}.tif", cells, **profile)
    return name


def cells_as_table(warming=0.0, shape=SHAPE):
    return pd.DataFrame({name: cells.ravel() for name, cells in climate(warming, shape).items()})


def survey(rows=120):
    rng = np.random.default_rng(0)
    down, across = rng.integers(6, 60, rows), rng.integers(0, 80, rows)
    x, y = rasterio.transform.xy(PLACE, down, across)
    table = pd.DataFrame({"x": x, "y": y} | {k: v[down, across] for k, v in climate().items()})
    liking = 1.5 * (4 - table.heat) + (table.rain - 900) / 100
    return table.assign(
        fir=(liking + rng.logistic(size=rows) > 0).astype(int),
        oak=(table.heat + rng.logistic(size=rows) > 5).astype(int),
        mass=liking + rng.normal(size=rows) + 20,
        zone=pd.cut(table.heat, 3, labels=["cold", "mild", "warm"]).astype(str),
    )


def in_degrees(sites):
    lon, lat = transform(CRS, "EPSG:4326", list(sites.x), list(sites.y))
    return pd.DataFrame({"lon": lon, "lat": lat})


def bands_of(path):
    with rasterio.open(path) as file:
        return dict(zip(file.descriptions, file.read().astype(float), strict=True))
