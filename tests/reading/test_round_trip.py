"""Random tables, written in random mixtures of every supported spelling, read back equal."""

import gzip
import io
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest

import validann_nb as vn

WORDS = ["clay", "Zürich", "New York", "a, b", 'the "Pass"', "x;y", "None", "two\nlines", "5|6 in"]
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
DATES += ["%d-%b-%y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"]
GAPS = ["", "NA", "N/A", "#N/A", "NaN", "NULL"]


def random_table(rng):
    rows = int(rng.choice([4, 9, 60, 700, 12_000], p=[0.2, 0.3, 0.3, 0.17, 0.03]))
    makers = {
        "float": lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-3, 7),
        "money": lambda: rng.integers(-(10**8), 10**8, rows) / 100,
        "share": lambda: rng.integers(1, 400, rows) / 400,
        "whole": lambda: rng.integers(-50, 10 ** rng.integers(2, 13), rows),
        "code": lambda: ["007", *(f"{n:03}" for n in rng.integers(0, 999, rows - 1))],
        "label": lambda: ["sand", *rng.choice(WORDS, rows - 1)],
        "truth": lambda: rng.random(rows) < 0.5,
        "when": lambda: (
            pd.Timestamp("1999-01-25") + pd.to_timedelta([0, *rng.integers(0, 9000, rows - 1)], "D")
        ),
    }
    kinds = rng.permutation(["money", *rng.choice(list(makers), rng.integers(1, 7))])
    table = pd.DataFrame({f"{kind}_{n}": makers[kind]() for n, kind in enumerate(kinds)})
    for name in table.columns[kinds != "money"]:
        if rng.random() < 0.4:
            table[name] = (
                table[name].astype(object).mask((rng.random(rows) < 0.2) & (table.index > 1))
            )
    return table


def spelt(name, column, rng, mark):
    def number(text):
        return text.translate({ord("."): mark, ord(","): group})

    group = str(rng.choice(["", " ", "'", ",."[mark == ","]]))
    sign, form, case = rng.choice(["", "$", "€"]), rng.choice(DATES), rng.choice(["upper", "title"])
    spell = {
        "float": lambda value: number(repr(float(value))),
        "money": lambda value: number(f"{'-' * (value < 0)}{sign}{abs(value):,.2f}"),
        "share": lambda value: number(f"{100 * value:.2f}%"),
        "truth": lambda value: getattr(str(value), case)(),
        "when": lambda value: value.strftime(form),
    }.get(name.split("_")[0], str)
    gap = str(rng.choice(GAPS))
    return [gap if pd.isna(value) else spell(value) for value in column.tolist()]


def as_text(table, rng):
    sep, mark = str(rng.choice([",", ";", "\t", "|", " "])), str(rng.choice([".", ","]))
    if sep == " ":
        table = table.replace("two\nlines", "two lines")
    everything = rng.random() < 0.2

    def line(cells):
        def field(cell):
            plain = not (everything or set(cell) & {sep, '"', "\n"} or (sep == " " and not cell))
            return cell if plain else '"' + cell.replace('"', '""') + '"'

        return (str(rng.choice([" ", "\t", "   "])) if sep == " " else sep).join(map(field, cells))

    columns = [spelt(name, column, rng, mark) for name, column in table.items()]
    above = [[], ["Field trial", ""], ["# Agency, office; notes"] * 30][rng.integers(3)]
    units = [line(["(unit)" if name[0] in "fms" else "" for name in table])] * (rng.random() < 0.3)
    units = units * (sum(name[0] in "wtc" for name in table) < 2)
    below = [[], ["", "Source: a survey of the plots"]][rng.integers(2)]
    lines = [*above, line(table.columns), *units, *map(line, zip(*columns, strict=True)), *below]
    text = "\n".join(lines).replace("\n", str(rng.choice(["\n", "\r\n", "\r"])))
    content = text.encode(str(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return table, gzip.compress(content) if rng.random() < 0.2 else content


def as_workbook(table, rng):
    book = openpyxl.Workbook()
    rounded = {name: table[name].astype(float).round(6) for name in table if "float" in name}
    table = table.assign(**rounded)
    for row in [*[["Field trial"], []] * int(rng.integers(2)), list(table), *cells(table)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return table, file.getvalue()


def cells(table):
    return [
        [None if pd.isna(cell) else cell for cell in row] for row in table.astype(object).to_numpy()
    ]


@pytest.mark.parametrize("seed", range(30))
def test_a_random_table_reads_back_equal(seed):
    for case in range(10):
        rng = np.random.default_rng([seed, case])
        table, content = (as_workbook if case == 0 else as_text)(random_table(rng), rng)
        with warnings.catch_warnings(action="error"):
            warnings.filterwarnings("ignore", "Under the table|The file is not UTF-8")
            found = vn.read_table(io.BytesIO(content))
        assert list(found) == list(table), case
        assert cells(found) == cells(table), case
