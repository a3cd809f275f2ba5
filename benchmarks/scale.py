"""Time and peak memory on large inputs, each in a process of its own. For Linux."""

import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from time import perf_counter

import pandas as pd
from common import show, show_machine, surface

import validann_nb as vn
from validann_nb.cli import main


def classes(rows, predictors, levels):
    table = surface(rows, predictors)
    return table.assign(y=pd.qcut(table["y"], levels, labels=False).astype("category"))


def fit(table):
    return vn.ann(table, "y", seed=1)


def suitability(cells):
    vn.esm_net(classes(40, 8, 2), "y", cv=5, seed=1).suitability(cells)


def metrics(pairs):
    result = vn.validann(obs=pairs["y"], sim=pairs["x1"])
    result.metrics  # noqa: B018
    return result


def saved(table):
    table.to_csv("data.csv", index=False, float_format="%.6g")
    return table


def in_the_lab(table):
    vn.Lab(table, "y").fit()


def command(_):
    main(["report", "data.csv", "--response", "y", "-o", "report.html"])


JOBS = {
    "`ann`, 10,000 x 20": (lambda: surface(10_000, 20), fit),
    "`ann`, 100,000 x 20": (lambda: surface(100_000, 20), fit),
    "`ann`, 1,000,000 x 20": (lambda: surface(1_000_000, 20), fit),
    "`committee`, 10,000 x 20": (
        lambda: surface(10_000, 20),
        lambda t: vn.committee(t, "y", seed=1),
    ),
    "the Lab, 100,000 x 20": (lambda: surface(100_000, 20), in_the_lab),
    "the command, 100,000 x 20": (lambda: saved(surface(100_000, 20)), command),
    "`ann`, 5,000 x 200": (lambda: surface(5000, 200), fit),
    "`ann`, 5,000 x 10, 20 classes": (lambda: classes(5000, 10, 20), fit),
    "`svem`, 30 x 12": (lambda: surface(30, 12), lambda t: vn.svem(t, "y", seed=1)),
    "`svem`, 2,000 x 10": (lambda: surface(2000, 10), lambda t: vn.svem(t, "y", seed=1)),
    "`esm_net`, 100 x 30": (lambda: classes(100, 30, 2), lambda t: vn.esm_net(t, "y", seed=1)),
    "an ESM, and its suitability of 5 million cells": (lambda: surface(5_000_000, 8), suitability),
    "metrics, 10 million pairs": (lambda: surface(10_000_000, 2)[["x1", "y"]].copy(), metrics),
}


def measure(name):
    make, work = JOBS[name]
    quiet = StringIO()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        table = make()
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak of making the data
        with redirect_stdout(quiet), redirect_stderr(quiet):
            began = perf_counter()
            result = work(table)
            middle = perf_counter()
            size = result and vn.report(result, "report.html").stat().st_size / 1e6
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1])
    return {
        "work": name,
        "seconds": middle - began,
        "report, s": perf_counter() - middle if size else "",
        "report, MB": size or "",
        "data, MB": round(table.memory_usage().sum() / 1e6),
        "peak, MB": round(peak * 1024 / 1e6),
    }


if __name__ == "__main__":
    show_machine()
    chosen = [name for name in JOBS if all(word in name for word in sys.argv[1:])]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        show(list(processes.map(measure, chosen)))
