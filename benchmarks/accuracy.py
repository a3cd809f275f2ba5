"""Default `ann` against caret's tuned nnet on public tables, on the same outer folds."""

from time import perf_counter

import numpy as np
import pandas as pd
from common import run_r, show, show_machine
from sklearn import datasets

import validann_nb as vn


def from_r(package, name, response, drop=()):
    table = pd.DataFrame(run_r("public_table.R", package=package, name=name))
    table = table.sample(min(len(table), 1500), random_state=0).sort_index()
    return table.drop(columns=list(drop)), response


def from_sklearn(load, classes):
    table = load(as_frame=True).frame
    return table.astype({"target": str}) if classes else table, "target"


# The defaults were chosen on the first group. The second was run only afterwards.
TUNED_ON = {
    "concrete": lambda: (vn.dataset("concrete"), "compressive_strength"),
    "diabetes": lambda: from_sklearn(datasets.load_diabetes, False),
    "penguins (mass)": lambda: (vn.dataset("penguins"), "body_mass_g"),
    "Servo": lambda: from_r("mlbench", "Servo", "Class"),
    "bradypus": lambda: (vn.dataset("bradypus").astype({"presence": str}), "presence"),
    "breast cancer": lambda: from_sklearn(datasets.load_breast_cancer, True),
    "Glass": lambda: from_r("mlbench", "Glass", "Type"),
    "Vehicle": lambda: from_r("mlbench", "Vehicle", "Class"),
    "Sonar": lambda: from_r("mlbench", "Sonar", "Class"),
    "airquality": lambda: from_r("datasets", "airquality", "Ozone"),
    "quakes": lambda: from_r("datasets", "quakes", "mag"),
    "biomass": lambda: from_r("modeldata", "biomass", "HHV", ["sample", "dataset"]),
    "Ionosphere": lambda: from_r("mlbench", "Ionosphere", "Class", ["V2"]),
    "Vowel": lambda: from_r("mlbench", "Vowel", "Class", ["V1"]),
    "two_class_dat": lambda: from_r("modeldata", "two_class_dat", "Class"),
}
UNSEEN = {
    "Ozone": lambda: from_r("mlbench", "Ozone", "V4", ["V1", "V2", "V3", "V9"]),
    "Sacramento": lambda: from_r("modeldata", "Sacramento", "price", ["city", "zip"]),
    "swiss": lambda: from_r("datasets", "swiss", "Fertility"),
    "HouseVotes84": lambda: from_r("mlbench", "HouseVotes84", "Class"),
    "parabolic": lambda: from_r("modeldata", "parabolic", "class"),
    "hpc_data": lambda: from_r("modeldata", "hpc_data", "class"),
}


def prepared(load):
    table, response = load()
    table = table.dropna().reset_index(drop=True).rename(columns={response: "y"})
    for name in table.select_dtypes(exclude="number"):
        table[name] = "level_" + table[name].astype("category").cat.codes.astype(str)
    return vn.part_random(table, "y", "rep_kfold", folds=5, replicates=3, seed=1)


def error(y, predictions):
    """RMSE, or the share of wrong classes."""
    if y.dtype.kind in "if":
        return float(np.sqrt(np.mean([np.square(y - np.asarray(p)) for p in predictions])))
    return float(np.mean([y != np.asarray(p) for p in predictions]))


def with_known_levels(train, test):
    """A level that only the held-out fold has cannot be predicted; it gets the usual one."""
    names = train.drop(columns="y").select_dtypes(exclude="number")
    return test.assign(
        **{n: test[n].where(test[n].isin(train[n]), train[n].mode()[0]) for n in names}
    )


def ours(table):
    seconds, predictions = 0.0, []
    for part in table.filter(like=".part"):
        predicted = []
        for fold, test in table.groupby(part):
            train = table.drop(test.index)
            test = with_known_levels(train, test)
            began = perf_counter()
            model = vn.ann(train, "y", cv=None, seed=fold)
            seconds += perf_counter() - began
            predicted.append(model.predict(test))
        predictions.append(pd.concat(predicted).sort_index())
    return error(table["y"], predictions), seconds


def caret(table):
    result = run_r("caret.R", table)
    return error(table["y"], result["predictions"].values()), result["seconds"]


def main():
    show_machine()
    for tables in (TUNED_ON, UNSEEN):
        rows = []
        for name, load in tables.items():
            table = prepared(load)
            (our_error, our_time), (their_error, their_time) = ours(table), caret(table)
            rows.append(
                {"table": name, "rows": len(table), "our error": our_error, "caret's": their_error}
                | {"error ratio": our_error / their_error, "time ratio": our_time / their_time}
            )
        means = np.exp(np.log(pd.DataFrame(rows)[["error ratio", "time ratio"]]).mean())
        show([*rows, dict.fromkeys(rows[0], "") | {"table": "geometric mean", **means}])


if __name__ == "__main__":
    main()
