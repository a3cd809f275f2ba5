"""Whether the errors that SVEM and ESM report are the errors that they make."""

import numpy as np
import pandas as pd
from common import show
from scipy.stats import qmc

import validann_nb as vn

SURFACES = {
    "linear": lambda x: 2 * x[0] - x[1] + 0.5 * x[2],
    "quadratic": lambda x: x[0] + 1.5 * x[1] ** 2 - x[0] * x[2] + 0.5 * x[3],
    "saturating": lambda x: 2 * np.tanh(2 * x[0] + x[1]) + 0.5 * x[2],
    "peak": lambda x: 3 * np.exp(-1.5 * (x[0] ** 2 + x[1] ** 2)) + 0.7 * x[2],
}


def experiment(surface, x, rng):
    table = pd.DataFrame(x, columns=list("abcde"))
    return table.assign(y=surface(x.T) + 0.3 * rng.normal(size=len(x)))


def rmse(model, fresh):
    return np.sqrt(np.mean(np.square(model.predict(fresh) - fresh["y"])))


def one_experiment(surface, seed):
    rng = np.random.default_rng(seed)
    runs = experiment(surface, 2 * qmc.LatinHypercube(5, seed=rng).random(30) - 1, rng)
    fresh = experiment(surface, rng.uniform(-1, 1, (2000, 5)), rng)
    model = vn.svem(runs, "y", cv=10, seed=seed)
    single = vn.ann(runs, "y", size=3, decay=0, restarts=1, cv=None, seed=seed)
    true_error = rmse(model, fresh)
    return {
        "true RMSE": true_error,
        "held-out / true": model.scores.loc["held_out", "RMSE"] / true_error,
        "OOB RASE / true": model.oob_rase / true_error,
        "true / one network's": true_error / rmse(single, fresh),
    }


def svem_rows(data_sets=30):
    return [
        {"surface": name, **pd.DataFrame(one_experiment(f, s) for s in range(data_sets)).mean()}
        for name, f in SURFACES.items()
    ]


def esm_on_noise(seed, partitioned):
    rng = np.random.default_rng(seed)
    sites = pd.DataFrame(rng.normal(size=(20, 8)), columns=list("abcdefgh")).assign(y=[0, 1] * 10)
    sites = vn.part_random(sites, "y", "rep_kfold", folds=3, replicates=5, seed=seed)
    try:
        model = vn.esm_net(sites, "y", cv=".part" if partitioned else 5, seed=seed)
    except ValueError:  # no pair beat chance, so there is no model
        return {}
    ours, theirs = (
        t.loc["max_sens_spec"] for t in (model.performance, model.published_performance)
    )
    return {
        "AUC": ours["AUC_mean"],
        "TSS": ours["TSS_mean"],
        "published AUC": theirs["AUC_mean"],
        "published TSS": theirs["TSS_mean"],
    }


def esm_rows(data_sets=200):
    rows = []
    for name, partitioned in {"3 folds, 5 replicates": True, "5 folds": False}.items():
        results = pd.DataFrame(esm_on_noise(seed, partitioned) for seed in range(data_sets))
        rows.append({"folds": name, "models": len(results.dropna()), **results.mean()})
    return rows


if __name__ == "__main__":
    show(svem_rows())
    show(esm_rows())
