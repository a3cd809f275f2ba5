"""What the benchmarks share: timing, running R, and printing Markdown tables."""

import json
import os
import platform
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def timed(work, repeats=5):
    """The median seconds of work(seed), and its results."""
    seconds, results = [], []
    for seed in range(repeats):
        began = perf_counter()
        results.append(work(seed))
        seconds.append(perf_counter() - began)
    return float(np.median(seconds)), results


def run_r(script, table=None, **settings):
    """Run an R script on a table, and return what it prints as JSON."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        if table is not None:
            table.to_csv(path, index=False)
        command = ["Rscript", str(HERE / script), str(path), json.dumps(settings)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def surface(rows, predictors, seed=0, noise=0.3):
    """A smooth response with a trend, a bend and an interaction, in column y."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, predictors))
    table = pd.DataFrame(x, columns=[f"x{n + 1}" for n in range(predictors)])
    table["y"] = x[:, 0] + np.sin(2 * x[:, 1]) + 0.5 * x[:, 0] * x[:, -1]
    table["y"] += noise * rng.normal(size=rows)
    return table


def show(rows):
    names = list(rows[0])
    lines = [names, ["---"] * len(names), *([row[name] for name in names] for row in rows)]
    for line in lines:
        print(
            "| " + " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in line) + " |"
        )
    print(flush=True)


def show_machine():
    from threadpoolctl import threadpool_info

    blas = {f"{lib['internal_api']} ({lib.get('architecture')})" for lib in threadpool_info()}
    print(
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"numpy {np.__version__}, pandas {pd.__version__}, {', '.join(sorted(blas))}, "
        f"instructions {' '.join(np.show_config('dicts')['SIMD Extensions']['found'])}\n"
    )
