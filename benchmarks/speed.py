"""Whole calls of ours beside R's nnet and scikit-learn's MLP, on the same numbers."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from common import run_r, show, show_machine, surface, timed
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import validann_nb as vn

REPEATS = 9


def standardised(table):
    """So that every tool minimises the same objective, and none is hampered by units."""
    return (table - table.mean()) / table.std()


def nnet(table, **job):
    job = {"decay": 0, "maxit": 100, "weighted": False, "pairs": False, "repeats": REPEATS} | job
    loops = run_r("nnet.R", table, **job)
    seconds = np.median([loop["seconds"] for loop in loops])
    return seconds, np.median([min(loop["values"]) for loop in loops])


def mlp(table, size, fits, maxit, decay):
    x, y = table.drop(columns="y").to_numpy(), table["y"].to_numpy()

    def objective(seed):
        settings = {"activation": "tanh", "solver": "lbfgs", "alpha": decay, "max_iter": maxit}
        network = MLPRegressor(hidden_layer_sizes=size, random_state=seed, **settings).fit(x, y)
        return network.loss_ * 2 * len(y)  # it leaves biases unpenalised, which favours it

    # It is fastest with tanh units and one BLAS thread.
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        seconds, best = timed(lambda s: min(objective(s * fits + n) for n in range(fits)), REPEATS)
    return seconds, np.median(best)


def batch_of_networks(name, table, size, fits, maxit, decay):
    table = standardised(table)
    settings = {"size": size, "maxit": maxit, "decay": decay}
    row = {"work": name}
    for peer, run, units in (("nnet", nnet, "sigmoid"), ("scikit-learn", mlp, "tanh")):
        ours = partial(vn.ann, table, "y", restarts=fits, act_hid=units, cv=None, **settings)
        seconds, best = timed(lambda seed, ours=ours: ours(seed=seed).value, 3 * REPEATS)
        their_seconds, their_best = run(table, fits=fits, **settings)
        row[f"{peer}, s"], row[f"{peer} / ours"] = their_seconds, their_seconds / seconds
        row[f"objective, ours / {peer}"] = np.median(best) / their_best
    return row


def networks():
    iris = vn.dataset("iris").rename(columns={"Species": "y"}).assign(y=np.repeat([1, 2, 3], 50))
    ar9 = vn.dataset("ar9").rename(columns={"x_t": "y"})
    return [
        batch_of_networks("150 x 4, 2 units, 100 restarts", iris, 2, 100, 100, 0),
        batch_of_networks("1,000 x 15, 5 units, 10 restarts", ar9, 5, 10, 200, 0),
        batch_of_networks("20,000 x 20, 10 units, 1 start", surface(20_000, 20), 10, 1, 100, 0.01),
        batch_of_networks("150 x 4, 2 units, 1 start", iris, 2, 1, 100, 0),
    ]


def other_tables():
    """Also with `scale=False`, which trains in double precision, as nnet does."""
    concrete = vn.dataset("concrete").rename(columns={"compressive_strength": "y"})
    jobs = {
        "200 x 5, 2 units, 100 restarts": (surface(200, 5), 2, 100, 100),
        "concrete, 5 units, 10 restarts": (concrete, 5, 10, 200),
        "15,000 x 25, 10 units, 1 start": (surface(15_000, 25), 10, 1, 100),
    }
    rows = []
    for name, (table, size, fits, maxit) in jobs.items():
        table, settings = standardised(table), {"size": size, "maxit": maxit, "decay": 0.01}
        theirs = nnet(table, fits=fits, **settings)[0]
        ours = partial(vn.ann, table, "y", restarts=fits, act_hid="sigmoid", cv=None, **settings)
        row = {"work": name, "nnet, s": theirs}
        for heading, scale in {"nnet / ours": True, "with `scale=False`": False}.items():
            fit = partial(ours, scale=scale)
            row[heading] = theirs / timed(lambda seed, fit=fit: fit(seed=seed), REPEATS)[0]
        rows.append(row)
    return rows


def ensembles():
    runs = standardised(surface(30, 5))
    sites = standardised(surface(20, 8)).assign(y=lambda t: (t.y > t.y.median()).astype(int))
    parted = vn.part_random(sites, "y", "rep_kfold", folds=3, replicates=5, seed=1)
    jobs = {
        "default SVEM on 30 x 5, `cv=None`": (
            lambda seed: vn.svem(runs, "y", cv=None, seed=seed),
            "500 weighted fits",
            nnet(runs, fits=500, size=3, weighted=True)[0],
        ),
        "ESM on 20 x 8, 3 folds, 5 replicates, nested": (
            lambda seed: vn.esm_net(parted, "y", partition=".part", seed=seed),
            "448 fits on 13 x 2",
            nnet(sites[:13], fits=448, size=2, decay=0.1, pairs=True)[0],
        ),
    }
    rows = []
    for name, (work, loop, theirs) in jobs.items():
        ours = timed(work, REPEATS)[0]
        rows.append(
            {"work": name, "ours, s": ours, "nnet loop": loop, "loop, s": theirs}
            | {"loop / ours": theirs / ours}
        )
    return rows


def overheads():
    def python(code):
        return timed(lambda _: subprocess.run([sys.executable, "-c", code], check=True), REPEATS)[0]

    models = [vn.ann(surface(1000, 8), "y", seed=seed) for seed in range(REPEATS)]
    with tempfile.TemporaryDirectory() as folder:
        reporting = timed(lambda n: vn.report(models[n], Path(folder) / "report.html"), REPEATS)[0]
    seconds = {
        "`import pandas, scipy.special`": python("import pandas, scipy.special"),
        "`import validann_nb`": python("import validann_nb"),
        "`from validann_nb import ann, validann`": python("from validann_nb import ann, validann"),
        "default `ann` on 1,000 x 8": timed(lambda s: vn.ann(surface(1000, 8), "y", seed=s))[0],
        "its report, Altair imported": reporting,
    }
    return [{"work": name, "seconds": value} for name, value in seconds.items()]


if __name__ == "__main__":
    show_machine()
    for table in (networks, other_tables, ensembles, overheads):
        show(table())
