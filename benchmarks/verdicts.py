"""Whether the verdict holds on real tables, against groups, years or regions set aside.

Each table is fitted as a student would fit it, without naming groups, times or coordinates.
Pass `tuned` or `fresh` for only that set of tables.
"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import pandas as pd
from common import show
from real_tables import FRESH, TUNED_ON

import validann_nb as vn

# How close a call must be to be dealt again was set with seeds 1 to 15.
SEEDS, MOST_ROWS = range(21, 29), 700


def skill(model, line="held_out"):
    return model.scores.loc[line, model.family.skill_name]


def judge(table):
    warnings.simplefilter("ignore")
    data, settings = table.load(MOST_ROWS), dict(table.settings)
    aside, began = table.set_aside(data), perf_counter()
    model = vn.committee(data[~aside], table.response, seed=1, **settings)
    # Of two lines, the one that answers the question that the rows set aside ask.
    name = model.family.skill_name
    line = model.score_intervals.index[0 if table.kind == "dated" else -1]
    truth = vn.validann(model, newdata=known_levels(model, data[aside])).diagnostics.scores
    results = [vn.validann(vn.committee(data, table.response, seed=s, **settings)) for s in SEEDS]
    answers = pd.Series([", ".join(result.verdict.values()) for result in results]).value_counts()
    codes = [{f.code for f in result.findings if f.severity != "info"} for result in results]
    warned = pd.Series([code for found in codes for code in found], dtype=str).value_counts()
    return {
        "table": table.source,
        "kind": table.kind,
        "rows": len(data),
        "score": name,
        "stated": skill(model, line),
        "its lower end": model.score_intervals.loc[line, f"{name}_lower"],
        "set aside": truth[name].iloc[0],
        "needs a warning": needs_a_warning(table, data),
        "warned": any(finding.code == "hidden_groups" for finding in results[0].findings),
        "answers": answers.index[0],
        "seeds that agree": answers.iloc[0],
        "deals": " ".join(str(r.model.validation.replicates[-1] + 1) for r in results),
        "seconds a fit": (perf_counter() - began) / (1 + len(SEEDS)),
        "warnings that vary": ", ".join(warned.index[warned < len(SEEDS)]),
    }


def known_levels(model, data):
    """A category that only the rows set aside have cannot be predicted."""
    for predictor in model.encoding.predictors:
        if predictor.levels and not predictor.is_id:
            data = data[data[predictor.name].astype(str).isin(map(str, predictor.levels))]
    return data


def needs_a_warning(table, data):
    """Whether the listed groups lower the skill by over 0.03."""
    if table.kind != "grouped":
        return False
    ids = [table.key] if " " not in table.key else None
    naive = skill(vn.ann(data, table.response, groups=False, categorical=ids, seed=1))
    without_id = data.drop(columns=ids or [])
    strict = skill(vn.ann(without_id, table.response, groups=table.units(data), seed=1))
    return bool(naive - strict > 0.03)


def summary(name, rows):
    lines = pd.DataFrame(rows)
    needy, plain = lines[lines["needs a warning"]], lines[lines.kind.isin(["plain", "imbalanced"])]
    flattered = (lines["set aside"] < lines["its lower end"]).sum()
    return {
        "tables": name,
        "flattered beyond the interval": f"{flattered} of {len(lines)}",
        "warned, of those that need it": f"{needy.warned.sum()} of {len(needy)}",
        "warned, of the plain ones": f"{plain.warned.sum()} of {len(plain)}",
        "eight seeds agree": f"{(lines['seeds that agree'] == len(SEEDS)).sum()} of {len(lines)}",
    }


def main(names):
    sets, totals = {"tuned": TUNED_ON, "fresh": FRESH}, []
    with ProcessPoolExecutor() as pool:
        for name in names or sets:
            show(rows := list(pool.map(judge, sets[name])))
            totals.append(summary(name, rows))
    show(totals)


if __name__ == "__main__":
    main(sys.argv[1:])
