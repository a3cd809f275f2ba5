"""What judging and showing a model cost beside fitting it, and a sweep's use of the cores."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import altair  # noqa: F401  (a process pays for this once)
import numpy as np
from common import show, show_machine, surface, timed

import validann_nb as vn


def seconds_of(work):
    began = perf_counter()
    result = work()
    return perf_counter() - began, result


def beside_its_fit(name, fit, then):
    times = []
    for seed in range(3):
        fitting, model = seconds_of(lambda seed=seed: fit(seed))
        times.append((fitting, seconds_of(lambda model=model: then(model))[0]))
    fitting, after = np.median(times, axis=0).tolist()
    return {"work": name, "seconds": after, "its fit, s": fitting, "over the fit": after / fitting}


def main(folder):
    """With cv="fixed", since a fit that looks for close calls has judged the model already."""
    wide, runs = surface(500, 1000), surface(23, 6)
    runs = runs.assign(second=runs.x1 * runs.x2 + runs.x3, third=np.abs(runs.x4) + 0.3 * runs.y)
    sites = surface(40, 50).assign(y=lambda table: (table.y > table.y.median()).astype(int))
    report = [sys.executable, "-m", "validann_nb", "report", "concrete", "-o", folder / "r.html"]
    jobs = {
        "Printing `ann` of 500 x 1,000": (
            lambda seed: vn.ann(wide, "y", cv="fixed", seed=seed),
            repr,
        ),
        "The report of an ESM of 40 x 50": (
            lambda seed: vn.esm_net(sites, "y", cv="fixed", seed=seed),
            lambda model: vn.report(model, folder / "r.html"),
        ),
        "`differences` of a sweep of 200 models": (
            lambda seed: vn.sweep(
                vn.ann,
                surface(300, 3),
                "y",
                size="1-10",
                decay=np.geomspace(0.01, 9, 20),
                seed=seed,
            ),
            lambda sweep: sweep.differences,
        ),
    }
    show([beside_its_fit(name, *job) for name, job in jobs.items()])
    whole = {
        "Default `ann` on concrete": lambda seed: vn.ann(
            vn.dataset("concrete"), "compressive_strength", seed=seed
        ),
        "A sweep of 15 SVEMs on 23 runs": lambda seed: vn.sweep(
            vn.svem, runs, ["y", "second", "third"], size="1-5", seed=seed
        ),
        "The README's first report": lambda _: subprocess.run(
            report, check=True, capture_output=True
        ),
    }
    show([{"work": name, "seconds": timed(work, 3)[0]} for name, work in whole.items()])


if __name__ == "__main__":
    show_machine()
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
