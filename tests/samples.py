"""Small simulated tables that the tests share."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import validann_nb as vn

AWKWARD_NAMES = ["Sepal.Length", "flow [m3/s]", "a<b", "</script>", "constructor", "__proto__"]


def curve(rows=80, seed=0, noise=0.2):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.uniform(-2, 2, (rows, 3)), columns=["a", "b", "c"])
    return table.assign(y=np.sin(1.5 * table.a) + 0.5 * table.b + noise * rng.normal(size=rows))


def classes(rows=90, seed=0, labels=("no", "yes")):
    table = curve(rows, seed, noise=0.4)
    return table.assign(y=pd.qcut(table.y, len(labels), labels=list(labels)).astype(object))


def mixed(rows=90, seed=0):
    """A category, and gaps in it and in a number."""
    table = curve(rows, seed)
    table["soil"] = np.resize(["clay", "sand", "peat"], rows).astype(object)
    table["y"] += table["soil"].map({"clay": 0, "sand": 1, "peat": 2}).astype(float)
    table.loc[table.index[::11], "b"] = np.nan
    table.loc[table.index[::13], "soil"] = None
    return table


def amounts(rows=90, seed=0):
    """Counts that grow with the logarithm of a skewed predictor."""
    table = curve(rows, seed)
    means = np.exp(0.5 + table.a + 0.4 * table.b)
    return table.assign(a=np.exp(2 * table.a), y=np.random.default_rng(seed + 1).poisson(means))


def sites(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    table = classes(rows, seed, labels=(0, 1)).astype({"y": int})
    return table.assign(east=rng.uniform(0, 50, rows), north=rng.uniform(0, 80, rows))


def river(days=900, seed=0):
    rng = np.random.default_rng(seed)
    rain = rng.exponential(2, days) * (rng.random(days) < 0.4)
    flow = lfilter([0.5], [1, -0.7], rain) * np.exp(0.1 * rng.normal(size=days)) + 0.05
    table = pd.DataFrame({"date": pd.date_range("2000", periods=days), "rain": rain, "flow": flow})
    return table.assign(other=flow * np.exp(lfilter([0.2], [1, -0.8], rng.normal(size=days))))


def fit_on_default_folds(method, table, response="y", predictors=None, **settings):
    """Any of our methods, kept small."""
    small = {"svem": {"n_models": 10}, "committee": {"members": 5, "size": 6}}.get(method, {})
    return getattr(vn, method)(table, response, predictors, **{"seed": 1, **small, **settings})


def fit(*arguments, **settings):
    """The default folds of a small table are 30 or more, which most tests have no need of."""
    are_given = {"partition", "groups"} & set(settings)
    return fit_on_default_folds(*arguments, **({} if are_given else {"cv": 4}) | settings)


def table_for(method, rows=40):
    return classes(rows) if method == "esm_net" else curve(rows)


def outputs(model, table):
    """Numbers, whatever the kind of response."""
    return np.asarray(model.predict_proba(table) if model.levels else model.predict(table))


def codes(result):
    findings = (vn.validann(result) if isinstance(result, vn.Model) else result).findings
    return {finding.code: finding for finding in findings}


METHODS = ["committee", "ann", "svem", "esm_net"]
KINDS = {
    "tanh": lambda: (curve(), {}),
    "skip": lambda: (curve(), {"act_hid": "sigmoid", "skip": True}),
    "no hidden layer": lambda: (curve(), {"size": 0}),
    "relu into tanh": lambda: (curve(), {"act_hid": "relu", "act_out": "tanh"}),
    "exp into sigmoid": lambda: (curve(), {"act_hid": "exp", "act_out": "sigmoid", "size": 2}),
    "linear into exp": lambda: (curve(), {"act_hid": "linear", "act_out": "exp"}),
    "two classes": lambda: (classes(), {"positive": "no"}),
    "three classes": lambda: (classes(labels=("low", "mid", "top")), {"kind": "ordinal"}),
    "gaps and categories": lambda: (mixed(), {"missing": "informative"}),
    "counts": lambda: (amounts(), {"family": "count"}),
    "committee": lambda: (amounts(130), {"method": "committee"}),
    "committee with gaps": lambda: (
        mixed().eval("b = exp(2 * b)"),
        {"method": "committee", "missing": "informative"},
    ),
    "svem": lambda: (curve(30), {"method": "svem"}),
    "svem of classes": lambda: (classes(45, labels=("p", "q", "r")), {"method": "svem"}),
    "esm": lambda: (sites(), {"method": "esm_net", "coords": ["east", "north"]}),
}


def model_of_kind(kind):
    table, settings = KINDS[kind]()
    return fit(settings.pop("method", "ann"), table, **settings), table
