"""Predicting a large map, beside elapid's `apply_model_to_rasters` with the same model.

It needs `pip install elapid`, and 5 GB of disk. Pass the cells along a side, by default 10000.
"""

import resource
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
import rasterio
from common import show, show_machine

import validann_nb as vn

LAYERS = [f"layer{n}" for n in range(1, 9)]


def write_layers(folder, side):
    """Smooth fields with a little noise, in tiles, with a tenth of the map under the sea."""
    rng, along = np.random.default_rng(0), np.linspace(0, 1, side, dtype="f4")
    profile = {"width": side, "height": side, "count": 1, "dtype": "float32", "nodata": -9999}
    profile |= {"crs": "EPSG:32633", "transform": rasterio.Affine(50, 0, 3e5, 0, -50, 5.5e6)}
    for name in LAYERS:
        across, down = (np.sin(rng.uniform(3, 20) * along + rng.uniform(0, 6)) for _ in "xy")
        cells = across + down[:, None] + 0.1 * rng.random((side, side), "f4")
        cells[:, : side // 10] = -9999
        with rasterio.open(folder / f"{name}.tif", "w", "GTiff", tiled=True, **profile) as file:
            file.write(cells, 1)


def fit(folder, method, side):
    sites = pd.DataFrame({"x": [3e5 + 45 * side], "y": 5.49e6})
    sites = vn.extract(sites, folder, background=300, seed=1)
    liking = sites.layer1 + sites.layer2 * sites.layer3
    sites["presence"] = liking + np.random.default_rng(0).logistic(size=len(sites)) / 2 > 0.5
    getattr(vn, method)(sites, "presence", LAYERS, cv=5, seed=1).save(folder / "model.vnn")


class ForElapid:
    def __init__(self, model):
        self.model = model

    def predict(self, cells):
        return self.model.suitability(cells).to_numpy()


def ours(model, paths, out):
    model.predict_raster(paths, out)


def theirs(model, paths, out):
    import elapid

    elapid.apply_model_to_rasters(ForElapid(model), list(map(str, paths)), str(out), quiet=True)


def measure(tool, folder):
    warnings.simplefilter("ignore")
    if tool is theirs:
        import elapid  # noqa: F401  (before the clock starts)
    model, out = vn.load(folder / "model.vnn"), folder / "out" / "map.tif"
    began = perf_counter()
    tool(model, [folder / f"{name}.tif" for name in LAYERS], out)
    seconds = perf_counter() - began
    out.unlink()
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def in_a_new_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main(side):
    show_machine()
    lines = []
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("out").mkdir()
        in_a_new_process(write_layers, folder, side)
        for method in ("esm_net", "committee"):
            in_a_new_process(fit, folder, method, side)
            (seconds, peak), (slower, _) = (
                in_a_new_process(measure, t, folder) for t in (ours, theirs)
            )
            lines.append(
                {"model": method, "ours, s": seconds, "peak, MB": round(peak)}
                | {"elapid, s": slower, "elapid / ours": slower / seconds}
            )
    show(lines)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
