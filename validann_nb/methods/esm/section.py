"""The section on an ensemble of small models."""

from functools import partial

import numpy as np
import pandas as pd
lazy import altair as alt

from ...fitting.equations import networks_of
from ...fitting.model import FittedModel
from ...views.blocks import Block, Figure, Section, Table
from ...views.charts.base import Chart, Draw, layered, legend_of, names_on, tips, wrapped
from ...views.sections.thresholds import BY_THRESHOLD, OTHERS, WHOLE, terms, with_spread
from ...words import count


def species_section(model: FittedModel) -> Section:
    blocks = _performance(model) if model.details.published_performance is not None else []
    blocks.append(
        Figure(
            "pair_weights",
            "Weights of the pairs",
            "Each cell is one small network. A cross marks a pair that did no better than chance.",
            partial(_pair_weights, model.members, model.predictors),
            wide=len(model.predictors) > 12,
        )
    )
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
        f"{np.count_nonzero(networks_of(model).shares)} of {count(len(members), 'network')}, "
        "one for each pair of predictors."
    )
    return Section(
        "network", "Ensemble", about, blocks, leads=True, summary=("ranking", "performance")
    )


def _performance(model: FittedModel) -> list[Block]:
    published = model.details.published_performance
    tables = {"Held out": model.threshold_scores, "flexsdm's method": published}
    lines = {
        k: with_spread(model.response, table, WHOLE).iloc[0]
        for k, table in tables.items()
        if table is not None
    }
    return [
        Table(
            "ranking",
            "How well it ranks sites",
            "Mean ± standard deviation over folds; BOYCE pools them. flexsdm's method flatters, "
            "because the same folds set the weights and thresholds and then score them. "
            f"{terms(model.response, WHOLE)}",
            pd.DataFrame(lines).T,
            lead="Held out",
        ),
        Table(
            "published_performance",
            "Performance by flexsdm's method (flattering)",
            "Only for comparison with published figures: it reports skill even on pure noise.",
            with_spread(model.response, published, BY_THRESHOLD + OTHERS),
            folded=True,
        ),
    ]


def _pair_weights(members: pd.DataFrame, predictors: list[str], draw: Draw) -> Chart:
    rank = {name: position for position, name in enumerate(predictors)}
    table = pd.DataFrame(
        {
            "first": members["predictor_1"].map(wrapped),
            "second": members["predictor_2"].map(wrapped),
            "column": members["predictor_1"].map(rank),
            "rank": members["predictor_2"].map(rank),
            "weight": 100 * members["weight"],
            "auc": members["AUC"],
        }
    )
    cells = draw(table).encode(
        x=names_on("X", "first", order="column", labelAngle=-45),
        y=names_on("Y", "second"),
        tooltip=tips(first="Predictor", second="With", auc="AUC#", weight="Weight, %#"),
    )
    scale = {"range": ["#f1f6fb", "#0b5394"], "zero": True, "interpolate": "lab"}
    heat = cells.mark_rect(stroke="#c9d6e2", strokeWidth=0.5).encode(
        color=alt.Color("weight:Q", scale=scale, legend=legend_of("Weight, %"))
    )
    crosses = cells.transform_filter("datum.weight === 0").mark_text(text="×", color="#57606a")
    rows = len(predictors) - 1
    return layered(heat, crosses, height=rows * int(np.clip(260 // rows, 14, 60)))
