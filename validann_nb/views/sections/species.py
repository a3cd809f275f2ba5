"""The section on an ensemble of small models."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.table import as_numbers, as_table, column_of, names_of
from ...models.model import Model
from ...stats.thresholds import STATISTICS, THRESHOLDS, default_threshold
from ...words import count
from ..blocks import Block, Figure, Section, Table
from ..charts import species as charts

_BY_THRESHOLD = ["TPR", "TNR", "TSS", "KAPPA", "MCC", "SORENSEN"]
_WHOLE = ["AUC", "BOYCE", "CRPS", "IMAE"]
_OTHERS = [name for name in STATISTICS if name not in _BY_THRESHOLD + _WHOLE]


def _terms(names: list[str]) -> str:
    return " ".join(f"{name}: {STATISTICS[name]}." for name in names)


def _with_spread(performance: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    def cell(mean: float, spread: float) -> str:
        return (
            "undefined" if np.isnan(mean) else f"{mean:z.2f}" + f" ± {spread:.2f}" * (spread >= 0)
        )

    columns = {n: map(cell, performance[f"{n}_mean"], performance[f"{n}_sd"]) for n in names}
    table = pd.DataFrame({name: list(cells) for name, cells in columns.items()}, performance.index)
    return table.rename_axis("Threshold")


def species_section(model: Model, sites: Any, include_rows: bool) -> Section:
    blocks = _performance(model) if "published_performance" in model.details else []
    blocks.append(
        Figure(
            "pair_weights",
            "Weights of the pairs",
            "Each cell is one small network. A cross marks a pair that did no better than chance.",
            partial(charts.pair_weights, model.members, model.predictors),
            wide=len(model.predictors) > 12,
        )
    )
    if include_rows and "coordinates" in model.details:
        blocks.append(_own_map(model) if sites is None else map_of_sites(model, sites, None))
    members = model.members.sort_values("weight", ascending=False, kind="stable")
    pairs = pd.Index(members["predictor_1"] + " with " + members["predictor_2"], name="Pair")
    blocks.append(
        Table(
            "members",
            "The pairs",
            "A pair's weight follows Somers' D, which is 2 × (AUC − 0.5) on held-out rows. Pairs "
            "with D of 0 or less are dropped.",
            members[["AUC", "D", "weight", "status"]]
            .set_axis(pairs)
            .rename(columns={"weight": "Weight", "status": "Status"}),
            folded=True,
        )
    )
    about = (
        "An ensemble of small models (ESM): the weighted mean of "
        f"{np.count_nonzero(model.ensemble.shares)} of {count(len(members), 'network')}, one for "
        "each pair of predictors."
    )
    return Section("network", "Ensemble", about, blocks)


def _performance(model: Model) -> list[Block]:
    published = model.published_performance
    tables = {"Held out": model.details.get("performance"), "flexsdm's method": published}
    tables = {name: table for name, table in tables.items() if table is not None}
    default = default_threshold(list(published.index))
    rules = pd.DataFrame(
        {"Value": published["thr_value"], "Rule": pd.Series(THRESHOLDS)}, published.index
    )
    blocks: list[Block] = [
        Table(
            "ranking",
            "How well it ranks sites",
            "Mean ± standard deviation over folds; BOYCE pools them. flexsdm's method flatters, "
            "because the same folds set the weights and thresholds and then score them. "
            f"{_terms(_WHOLE)}",
            pd.DataFrame({k: _with_spread(table, _WHOLE).iloc[0] for k, table in tables.items()}).T,
            lead="Held out",
        ),
        Table(
            "thresholds",
            "Thresholds",
            f"A site counts as a presence from this suitability up. Predictions use {default}.",
            rules.rename_axis("Threshold"),
            lead=default,
        ),
    ]
    if "Held out" in tables:
        blocks += [
            Table(
                "performance",
                "Held-out performance at each threshold",
                f"Weights and thresholds were set without the rows scored. {_terms(_BY_THRESHOLD)}",
                _with_spread(model.performance, _BY_THRESHOLD),
                lead=default,
            ),
            Table(
                "more_performance",
                "More held-out statistics",
                _terms(_OTHERS),
                _with_spread(model.performance, _OTHERS),
                folded=True,
            ),
        ]
    blocks.append(
        Table(
            "published_performance",
            "Performance by flexsdm's method (flattering)",
            "Only for comparison with published figures: it reports skill even on pure noise.",
            _with_spread(published, _BY_THRESHOLD + _OTHERS),
            folded=True,
        )
    )
    return blocks


def _map(
    places: Array, suitability: Array, names: list[str], present: Array | None, of: str
) -> Figure:
    binned = " Sites are binned, and each cell shows their mean." * (
        len(suitability) > charts.MOST_SITES
    )
    return Figure(
        "map",
        "Suitability map",
        f"Predicted suitability at {count(len(suitability), of)}, from dark (0) to light "
        f"(1).{binned}",
        partial(charts.suitability_map, places, suitability, names, present),
    )


def _own_map(model: Model) -> Figure:
    training, positive = model.training, model.response.positive
    assert training is not None and training.prob is not None
    places, names = model.details["coordinates"], model.settings["coords"]
    return _map(places, training.prob[positive], names, training.obs == positive, "training site")


def map_of_sites(model: Model, sites: Any, coords: Any) -> Figure:
    names = names_of(model.settings.get("coords") or [] if coords is None else coords)
    if len(names) != 2:
        raise ValueError("A map needs the two columns of coordinates, as in coords=('x', 'y').")
    table = as_table(sites, "sites")
    places = np.array([as_numbers(column_of(table, name, "coords"), name) for name in names])
    return _map(places, model.suitability(sites).to_numpy(), names, None, "site")
