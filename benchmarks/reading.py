"""Time and peak memory of read_table on a million rows by 20, each in a new process. For Linux.

To measure another version beside this one, give the folder that holds its package.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import show, show_machine

ROWS = 1_000_000
READ = """
import re, sys, time
from validann_nb import read_table
began = time.perf_counter()
assert read_table(sys.argv[1]).shape == (1_000_000, 20)
print(time.perf_counter() - began)
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
"""


def files():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(ROWS, 20))).add_prefix("x")
    mixed = numbers.iloc[:, :15].round(4)
    mixed["id"], mixed["ok"] = np.arange(ROWS), rng.random(ROWS) < 0.5
    mixed["site"] = rng.choice(["north", "south", "New York"], ROWS)
    mixed["day"] = pd.Timestamp("2000") + pd.to_timedelta(rng.integers(0, 5000, ROWS), "D")
    mixed["gappy"] = numbers["x19"].round(2).mask(rng.random(ROWS) < 0.05)
    return {
        "decimals": (numbers, {"float_format": "%.6g"}),
        "semicolons and decimal commas": (numbers.round(3), {"sep": ";", "decimal": ","}),
        "spaces": (numbers, {"sep": " ", "float_format": "%.6g"}),
        "whole numbers": ((numbers.abs() * 200).astype(int), {}),
        "labels, dates and gaps too": (mixed, {}),
    }


def measure(path, package):
    environment = os.environ | ({"PYTHONPATH": package} if package else {})
    command = [sys.executable, "-c", READ, path]
    said = subprocess.check_output(command, env=environment, cwd=path.parent, text=True)
    return list(map(float, said.split()))


if __name__ == "__main__":
    show_machine()
    versions, lines = dict(zip(["", "other, "], [None, *sys.argv[1:]], strict=False)), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (table, options) in files().items():
            table.to_csv(path, index=False, **options)
            runs = [[measure(path, package) for package in versions.values()] for _ in range(5)]
            lines.append({"file": name})
            for version, (seconds, peak) in zip(versions, np.median(runs, axis=0), strict=True):
                lines[-1] |= {f"{version}seconds": seconds, f"{version}MB": round(peak * 1.024e-3)}
    show(lines)
