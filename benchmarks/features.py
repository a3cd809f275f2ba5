"""Whole jobs through Python, the Lab and the command, at a usual size and at ten times that."""

import tempfile
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from time import perf_counter

import altair  # noqa: F401  (a process pays for this once)
import numpy as np
import pandas as pd
from common import show, show_machine, surface
from scipy.signal import lfilter

import validann_nb as vn
from validann_nb.cli import main

LAGS = "y 1-2; rain 0-3, sum 0-29"


def subjects(rows):
    table, who = surface(rows, 5), np.arange(rows) // 12
    shifts = np.random.default_rng(1).normal(size=rows)
    return table.assign(subject=who, y=table.y + shifts[who])


def river(days):
    rng = np.random.default_rng(2)
    rain = rng.exponential(3, days) * (rng.random(days) < 0.4)
    flow = lfilter([0.3], [1, -0.8], rain) * rng.lognormal(0, 0.1, days) + 0.1
    dates = pd.date_range(end="2020-12-31", periods=days)
    return pd.DataFrame({"date": dates, "rain": rain, "y": flow})


def defaults(rows):
    table = surface(rows, 8)
    return table.assign(y=(table.y > table.y.quantile(0.9)).astype(int))


def committee(table):
    return vn.committee(table, "y", seed=1)


def on_later_rows(table):
    lags = {"y": "1-2", "rain": "0-3, sum 0-29"}
    earlier, later = vn.split_at(vn.lagged(table, lags), 2019)
    return vn.validann(committee(earlier), newdata=later)


# The table, its usual rows, the job in Python, and what is typed for it elsewhere.
JOBS = {
    "hidden groups": (subjects, 1200, committee, {}),
    "lags and later rows": (river, 3000, on_later_rows, {"lags": LAGS, "judge_from": "2019"}),
    "costs of a rare class": (
        defaults,
        2000,
        lambda table: vn.assess(committee(table), costs=(1, 20)),
        {"costs": "1 20"},
    ),
    "best settings": (
        lambda rows: surface(rows, 5),
        30,
        lambda table: vn.optimise(vn.svem(table, "y", seed=1), {"y": "max"}),
        {"method": "svem", "goals": "y max"},
    ),
}


def in_the_lab(table, typed):
    lab = vn.Lab(table, "y")
    lab.controls.method.value = typed.get("method", "committee")
    for name, field in (lab.controls.fields | lab.preparation.fields | lab.deciding).items():
        if name in typed:
            field.control.value = typed[name]
    if "lags" in typed:
        lab.preparation.button.click()
    lab.fit()


def by_command(typed):
    options = [f"--{name.replace('_', '-')}={text}" for name, text in typed.items()]
    assert main(["report", "data.csv", "--response", "y", "-o", "r.html", *options]) == 0


def measure(name, times):
    make, rows, work, typed = JOBS[name]
    (table := make(rows * times)).to_csv("data.csv", index=False)
    typed, line = typed | {"seed": "1"}, {"job": name, "rows": len(table)}
    for interface, run in {
        "Python, s": lambda: vn.report(work(table), "r.html"),
        "the Lab, s": lambda: in_the_lab(table, typed),
        "the command, s": lambda: by_command(typed),
    }.items():
        with redirect_stdout(quiet := StringIO()), redirect_stderr(quiet):
            began = perf_counter()
            run()
        line[interface] = perf_counter() - began
    return line


if __name__ == "__main__":
    show_machine()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        show([measure(name, times) for name in JOBS for times in (1, 10)])
