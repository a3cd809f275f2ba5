"""The default committee beside CatBoost, one network, and MAPIE's intervals, on fresh tables.

Pass `tuned` for the tables on which its settings were chosen.
"""

import os
import pickle
import subprocess
import sys
import warnings
from time import perf_counter

import numpy as np
import pandas as pd
from accuracy import TUNED_ON, UNSEEN, prepared, with_known_levels
from common import HERE, show, show_machine
from mapie.regression import ConformalizedQuantileRegressor
from real_tables import Table
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import train_test_split

import validann_nb as vn

AS_PLAIN_ROWS = {"groups": False, "time": False}


def public(source, response, columns=""):
    def load():
        table = Table(source, "plain", response, columns).load(2500)
        return table.astype({response: str}) if table[response].nunique() == 2 else table, response

    return source, load


ALSO_TUNED_ON = dict(
    [
        public("ISLR/Auto", "mpg", "cylinders displacement horsepower weight acceleration year"),
        public("ISLR/Hitters", "Salary"),
        public("ISLR/Carseats", "Sales"),
        public("ISLR/College", "Apps"),
        public("ISLR/Credit", "Balance", "Income Limit Rating Cards Age Education Student"),
        public("AER/HousePrices", "price"),
        public("AER/CPS1985", "wage"),
        public("AER/NMES1988", "visits", "health chronic adl age gender school income insurance"),
        public("ggplot2/diamonds", "price", "carat cut color clarity depth table x z"),
        public("modeldata/meats", "fat", " ".join(f"x_{n:03}" for n in range(1, 101, 5))),
        public("mosaicData/SaratogaHouses", "price"),
        public("MASS/Pima.te", "type"),
        public("ISLR/OJ", "Purchase"),
        public("modeldata/credit_data", "Status"),
        public("modeldata/mlc_churn", "churn"),
        public("dslabs/olive", "area", "palmitic palmitoleic stearic oleic linoleic linolenic"),
        public("AER/SwissLabor", "participation"),
        public("MASS/biopsy", "class", "V1 V2 V3 V4 V5 V6 V7 V8 V9"),
    ]
)
# Listed before any of them was run.
FRESH = dict(
    [
        public("AER/CASchools", "read", "students calworks lunch expenditure income english"),
        public("AER/DoctorVisits", "visits"),
        public("carData/SLID", "wages"),
        public("Ecdat/Computers", "price"),
        public("AER/RecreationDemand", "trips"),
        public("modeldata/deliveries", "time_to_delivery"),
        public("mosaicData/Galton", "height", "father mother sex nkids"),
        public("openintro/births14", "weight", "mage weeks visits gained sex habit marital"),
        public("wooldridge/wage2", "wage", "hours IQ KWW educ exper tenure age married urban"),
        public("Ecdat/BudgetFood", "wfood"),
        public("AER/HMDA", "deny"),
        public("carData/Arrests", "released"),
        public("carData/Chile", "vote"),
        public("carData/TitanicSurvival", "survived"),
        public("modeldata/cells", "class"),
        public("openintro/email", "spam", "to_multiple cc image attach dollar num_char format"),
    ]
)


def splits(table):
    for fold, test in table.groupby(".part1"):
        train, test = (
            part.loc[:, ~part.columns.str.startswith(".")]
            for part in (table.drop(test.index), test)
        )
        yield fold, train, with_known_levels(train, test)


def squared_errors(outputs, test, levels):
    if levels is None:
        return np.square(outputs - test.y.to_numpy())
    return np.square(outputs - (test[["y"]].to_numpy() == levels)).sum(axis=1)


def catboost(folds):
    command = [os.environ.get("CATBOOST_PYTHON", sys.executable), HERE / "catboost_peer.py"]
    run = subprocess.run(command, input=pickle.dumps(folds), stdout=subprocess.PIPE, check=True)
    return pickle.loads(run.stdout)


def fitted(method, train, seed):
    return method(train, "y", cv=None, seed=seed, **AS_PLAIN_ROWS)


def ours(method, folds):
    for seed, train, test in folds:
        began = perf_counter()
        model = fitted(method, train, seed)
        seconds, new = perf_counter() - began, test.drop(columns="y")
        if model.levels:
            yield seconds, model.predict_proba(new).to_numpy(), np.array(model.levels)
        else:
            yield seconds, model.predict(new).to_numpy(), None


def error_and_seconds(results, folds):
    seconds, outputs, levels = zip(*results, strict=True)
    errors = map(squared_errors, outputs, (test for *_, test in folds), levels, strict=True)
    return np.sqrt(np.concatenate(list(errors)).mean()), sum(seconds)


def mapie(train, test):
    x = pd.get_dummies(pd.concat([train, test]).drop(columns="y"), dtype=float).to_numpy()
    fit_x, rest_x, fit_y, rest_y = train_test_split(
        x[: len(train)], train.y.to_numpy(), random_state=0
    )
    model = ConformalizedQuantileRegressor(
        GradientBoostingRegressor(loss="quantile", random_state=0), 0.9
    )
    return (
        model.fit(fit_x, fit_y)
        .conformalize(rest_x, rest_y)
        .predict_interval(x[len(train) :])[1][..., 0]
    )


def interval_score(y, lower, upper):
    return np.mean(upper - lower + 20 * (np.maximum(lower - y, 0) + np.maximum(y - upper, 0)))


def intervals(table):
    parts = []
    for fold, train, test in splits(table):
        own = vn.committee(train, "y", cv=5, seed=fold, **AS_PLAIN_ROWS).predict_interval(test)
        own[["their_lower", "their_upper"]] = mapie(train, test)
        parts.append(own.assign(y=test.y))
    rows = pd.concat(parts)
    fifths = pd.qcut(rows.prediction.rank(method="first"), 5, labels=False)
    covered = rows.y.between(rows.lower, rows.upper).groupby(fifths).mean()
    ratio = interval_score(rows.y, rows.lower, rows.upper) / interval_score(
        rows.y, rows.their_lower, rows.their_upper
    )
    return {
        "least coverage": covered.min(),
        "most": covered.max(),
        "interval score / MAPIE's": ratio,
    }


def what_if_spread(table, rmse):
    """Between seeds, the SD of the change when one predictor of a row takes another's value."""
    table, rng = table.loc[:, ~table.columns.str.startswith(".")], np.random.default_rng(0)
    rows = table.sample(200, replace=True, random_state=0).reset_index(drop=True)
    moved, names = rows.copy(), table.columns.drop("y")
    for row in rows.index:
        name = names[row % len(names)]
        moved.loc[row, name] = table[name].iloc[rng.integers(len(table))]
    models = [fitted(vn.committee, table, seed) for seed in range(4)]
    answers = [model.predict(moved) - model.predict(rows) for model in models]
    return float(np.std(answers, axis=0, ddof=1).mean() / rmse)


def measure(name, load):
    table = prepared(load)
    folds = list(splits(table))
    (error, seconds), (one, _), (theirs, their_seconds) = (
        error_and_seconds(results, folds)
        for results in (ours(vn.committee, folds), ours(vn.ann, folds), catboost(folds))
    )
    line = {
        "table": name,
        "rows": f"{len(table):,}",
        "error / CatBoost's": error / theirs,
        "error / ann's": error / one,
        "speed / CatBoost's": their_seconds / seconds,
    }
    if table.y.dtype.kind in "if":
        line |= intervals(table) | {"what-if SD / RMSE": what_if_spread(table, error)}
    return line


def main(tables):
    warnings.simplefilter("ignore")
    show_machine()
    lines = pd.DataFrame([measure(*entry) for entry in tables.items()]).set_index("table")
    figures = lines.drop(columns="rows")
    totals = {"median": figures.median(), "geometric mean": np.exp(np.log(figures).mean())}
    lines = pd.concat([lines, pd.DataFrame(totals).T]).rename_axis("table")
    show(
        lines.reset_index().astype(object).where(lines.reset_index().notna(), "").to_dict("records")
    )


if __name__ == "__main__":
    main(TUNED_ON | UNSEEN | ALSO_TUNED_ON if sys.argv[1:] == ["tuned"] else FRESH)
