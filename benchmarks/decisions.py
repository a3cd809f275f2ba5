"""How good the recommended settings are, beside those of a quadratic response surface.

Regret is how far the truth at the chosen settings falls below its maximum, over the truth's SD.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from common import show
from scipy.stats import qmc
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import validann_nb as vn

NAMES, RUNS, NOISE = list("abcd"), 30, 0.15
# Of four factors from -1 to 1. The search's caution was set on these, with other seeds.
SURFACES = {
    "a peak": lambda a, b, c, d: np.exp(-1.5 * (a - 0.3) ** 2 - (b + 0.4) ** 2 - 0.5 * c**2),
    "a plateau with a cost": lambda a, b, c, d: (
        np.tanh(3 * a + 1) + np.tanh(2 * b) - 0.5 * a - 0.4 * b + 0.2 * c
    ),
    "a ridge": lambda a, b, c, d: np.exp(-2 * (a - b) ** 2) + 0.3 * a - 0.3 * c**2,
    "a wave": lambda a, b, c, d: np.sin(2.5 * a) + 0.5 * b * (1 - c) - 0.3 * d,
    "rise and decay": lambda a, b, c, d: (a + 1.1) * np.exp(-2 * (a + 1.1)) * (2 + b) + 0.05 * c,
    "two hills": lambda a, b, c, d: (
        np.exp(-3 * (a - 0.5) ** 2 - 2 * b**2) + 0.6 * np.exp(-3 * (a + 0.6) ** 2 - 2 * c**2)
    ),
    "a threshold": lambda a, b, c, d: 1 / (1 + np.exp(-5 * (a + b))) - 0.2 * (a + b) + 0.15 * c,
    "a dose that harms": lambda a, b, c, d: (
        (a + 1) / (a + 1.3) * (2 + b) / (1 + np.exp(6 * (a - 0.4))) + 0.2 * d
    ),
    "a quadratic": lambda a, b, c, d: 0.5 * b + 0.5 * a * c - (a - 0.2) ** 2 - 0.7 * c**2,
}


def study(job):
    name, seed = job
    rng, truth = (
        np.random.default_rng(1000 + seed),
        lambda x: SURFACES[name](*np.asarray(x, float).T),
    )
    everywhere = rng.uniform(-1.1, 1.1, (100_000, 4)).clip(-1, 1)
    top, spread = truth(everywhere).max(), truth(everywhere).std()

    def run(x):
        table = pd.DataFrame(np.asarray(x), columns=NAMES)
        return table.assign(y=truth(x) + NOISE * spread * rng.normal(size=len(table)))

    def best_of(table, cv=None):
        return vn.optimise(vn.svem(table, "y", cv=cv, seed=seed, groups=False), "max", seed=seed)

    def regret(x):
        return (top - truth(x)) / spread

    table = run(2 * qmc.LatinHypercube(4, seed=rng).random(RUNS) - 1)
    quadratic = make_pipeline(PolynomialFeatures(), LinearRegression())
    quadratic.fit(table[NAMES].to_numpy(), table.y)
    first = later = best_of(table, cv=10)
    at_random = best_of(pd.concat([table, run(rng.uniform(-1, 1, (10, 4)))], ignore_index=True))
    for _ in range(2):
        table = pd.concat([table, run(later.next_runs(5))], ignore_index=True)
        later = best_of(table)
    lower, upper = first.predictions.loc["y", ["lower", "upper"]]
    return {
        "surface": name,
        "quadratic": regret(everywhere[quadratic.predict(everywhere).argmax()]),
        "optimise": regret(first.settings),
        "after 2 x 5 next runs": regret(later.settings),
        "after 10 random runs": regret(at_random.settings),
        "interval holds the truth": lower <= truth(first.settings) <= upper,
    }


def main(studies):
    with ProcessPoolExecutor() as pool:
        lines = pd.DataFrame(pool.map(study, [(n, s) for n in SURFACES for s in range(studies)]))
    means = lines.groupby("surface", sort=False).mean()
    means.loc["mean, without the quadratic"] = means.iloc[:-1].mean()
    show(means.reset_index().to_dict("records"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
