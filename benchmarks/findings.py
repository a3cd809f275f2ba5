"""How often sound fits get a warning, and how often each planted fault is caught."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from common import show

import validann_nb as vn

FIRST_FRESH_SEED = 5000


def inputs(rng, rows, predictors=4):
    return pd.DataFrame(rng.uniform(-2, 2, (rows, predictors))).add_prefix("x")


def signal(x):
    return np.sin(1.5 * x.x0) + 0.5 * x.x1 + 0.3 * x.x0 * x.x2


def table(rng, rows=300, mean=None, noise=lambda rng, x: 0.3 * rng.normal(size=len(x))):
    x = inputs(rng, rows)
    return x.assign(y=(mean or signal)(x) + noise(rng, x))


def classes(rng, rows=300, offset=0.0, strength=3):
    x = inputs(rng, rows)
    return x.assign(y=strength * signal(x) + offset + rng.logistic(size=rows) > 0)


def three_classes(rng):
    data = table(rng)
    return data.assign(y=pd.qcut(data.y, 3, labels=["low", "mid", "high"]).astype(str))


def fit(data, rng, method=vn.ann, newdata=None, **settings):
    return vn.validann(method(data, "y", seed=int(rng.integers(1e6)), **settings), newdata=newdata)


def ar1(rng, x):
    errors = 0.25 * rng.normal(size=len(x))
    for t in range(1, len(errors)):
        errors[t] += 0.6 * errors[t - 1]
    return errors


def with_outliers(rng):
    data = table(rng)
    data.loc[rng.choice(300, 3, replace=False), "y"] += 3
    return data


def with_gaps(rng):
    data = table(rng)
    return data.assign(x1=data.x1.mask(rng.random(300) < 0.2))


def subjects(rng, effect):
    data = table(rng)
    data["subject"] = np.arange(300) // 10
    return data.assign(y=data.y + effect * rng.normal(size=30)[data.subject])


def on_a_map(rng, field):
    data = table(rng).assign(east=rng.uniform(0, 9, 300), north=rng.uniform(0, 9, 300))
    return data.assign(y=data.y + field * np.sin(data.east) * np.sin(data.north))


def random_walk(rng):
    walk = rng.normal(size=301).cumsum()
    return inputs(rng, 300).assign(last=walk[:-1], y=walk[1:])


def linear(x):
    return x.x0 - 0.5 * x.x1


SOUND = {
    "60 rows": lambda r: fit(table(r, 60), r),
    "150 rows": lambda r: fit(table(r, 150), r),
    "300 rows in time order": lambda r: fit(table(r), r, time=True),
    "2,000 rows": lambda r: fit(table(r, 2000), r),
    "30 subjects who do not differ": lambda r: fit(subjects(r, 0), r),
    "sites on a map": lambda r: fit(on_a_map(r, 0), r, coords=("east", "north")),
    "a linear truth": lambda r: fit(table(r, 200, linear), r),
    "a weak signal": lambda r: fit(table(r, noise=lambda r, x: r.normal(size=len(x))), r),
    "judged on 200 new rows": lambda r: fit(table(r), r, newdata=table(r, 200)),
    "two classes": lambda r: fit(classes(r), r),
    "a 10% minority class": lambda r: fit(classes(r, 600, offset=-4.5), r),
    "three classes": lambda r: fit(three_classes(r), r),
    "SVEM, 40 rows": lambda r: fit(table(r, 40), r, vn.svem),
    "ESM, 60 rows": lambda r: fit(classes(r, 60), r, vn.esm_net),
}
FAULTS = {
    ("no_skill", "pure noise"): lambda r: fit(table(r, 150, lambda x: 0), r),
    ("no_skill", "random classes"): lambda r: fit(classes(r, 150, strength=0), r),
    ("linear_is_enough", "a linear truth"): SOUND["a linear truth"],
    ("overfit", "15 units, no decay, 60 rows"): lambda r: fit(table(r, 60), r, size=15, decay=0),
    ("overfit", "two classes, 10 units, no decay"): lambda r: fit(classes(r), r, size=10, decay=0),
    ("hidden_groups", "30 subjects who differ"): lambda r: fit(subjects(r, 0.5), r),
    ("persistence", "a random walk"): lambda r: fit(random_walk(r), r),
    ("spatial_pattern", "a missing field"): lambda r: fit(
        on_a_map(r, 0.8), r, coords=("east", "north")
    ),
    ("not_converged", "10 iterations"): lambda r: fit(table(r), r, maxit=10),
    ("biased", "new rows shifted by one noise SD"): lambda r: fit(
        table(r), r, newdata=table(r, 100).eval("y = y + 0.3")
    ),
    ("autocorrelated", "AR(1) errors of 0.6"): lambda r: fit(table(r, noise=ar1), r, time=True),
    ("heteroscedastic", "noise from 0.1 to 0.7 along a predictor"): lambda r: fit(
        table(r, noise=lambda r, x: (0.4 + 0.15 * x.x1) * r.normal(size=len(x))), r
    ),
    ("non_normal", "exponential noise"): lambda r: fit(
        table(r, noise=lambda r, x: r.exponential(0.4, len(x))), r
    ),
    ("outliers", "3 rows off by 10 SD"): lambda r: fit(with_outliers(r), r),
    ("unstable_importance", "two near copies"): lambda r: fit(
        table(r).assign(x3=lambda t: t.x0 + 0.05 * r.normal(size=300)), r
    ),
    ("leakage", "a copy of the response"): lambda r: fit(
        table(r).assign(x3=lambda t: 2 * t.y + 0.1 * r.normal(size=300)), r
    ),
    ("leakage", "a row counter"): lambda r: fit(
        table(r).sort_values("y").assign(x3=np.arange(300)), r
    ),
    ("leakage", "a fifth of the rows repeated"): lambda r: fit(
        table(r).iloc[np.arange(360) % 300], r
    ),
    ("class_never_predicted", "a rare class with little signal"): lambda r: fit(
        classes(r, offset=-3, strength=0.3), r
    ),
    ("extrapolation", "a predictor shifted by half its range"): lambda r: fit(
        table(r), r, newdata=table(r, 100).eval("x1 = x1 + 2")
    ),
    ("rows_dropped", "a fifth of the rows with gaps"): lambda r: fit(with_gaps(r), r),
}


def other_surface(rng):
    """A smooth surface of about the usual one's spread, on which no threshold was adjusted."""
    bend, slope, twist = rng.uniform([0.8, 0.3, 0.1], [1.3, 0.7, 0.4])
    return lambda x: bend * np.tanh(2 * x.x0) + slope * x.x1 + twist * (x.x2**2 - 4 / 3)


def findings_of(job):
    global signal
    name, seed = job
    rng = np.random.default_rng(FIRST_FRESH_SEED + seed)
    signal = other_surface(rng)
    return (SOUND | FAULTS)[name](rng).findings


def main(data_sets):
    def results(name):
        with ProcessPoolExecutor() as pool:
            return list(pool.map(findings_of, [(name, seed) for seed in range(data_sets)]))

    rows = []
    for name in SOUND:
        warned = [{f.code for f in found if f.severity != "info"} for found in results(name)]
        counts = pd.Series([code for codes in warned for code in codes]).value_counts()
        rows.append(
            {"sound fit": name, "warned": f"{np.mean([bool(codes) for codes in warned]):.0%}"}
            | {"of": ", ".join(f"{code} {number}" for code, number in counts.items())}
        )
    show(rows)
    rows = []
    for code, name in FAULTS:
        caught = np.mean([code in {f.code for f in found} for found in results((code, name))])
        rows.append({"finding": f"`{code}`", "planted fault": name, "caught": f"{caught:.0%}"})
    show(rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
