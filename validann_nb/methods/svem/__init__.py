"""Self-validating ensembles: the mean of networks fitted to fractionally weighted bootstraps."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy import altair as alt

from ...fitting.equations import networks_of
from ...fitting.model import FittedModel
from ...statements import STRUCTURAL, Finding
from ...validation.structure import Structure
from ...views.blocks import Figure, Section, Table
from ...views.charts.base import (
    BLUE,
    RED,
    Chart,
    Draw,
    layered,
    legend_of,
    thinned,
    tips,
    x_of,
    y_of,
)
from ...words import count
from ..method import FittingMethod
from .recipe import SvemDetails, svem


class Svem(FittingMethod):
    name, function, steps = "svem", "svem", svem
    in_words = "A self-validating ensemble of networks"
    label, advice = "SVEM ensemble", "Many networks averaged, for experiments of a few dozen runs."
    can_stop_early = True

    def findings(self, model: FittedModel) -> Iterator[Finding]:
        if model.stopped:
            yield Finding(
                "stopped",
                "info",
                STRUCTURAL,
                "The ensemble was stopped early",
                f"It is made of the {count(len(model.members), 'run')} that had finished.",
                "More runs make its predictions steadier.",
                "members",
            )

    def in_a_comparison(self, model: FittedModel) -> dict[str, float]:
        return {} if np.isnan(model.details.oob_rase) else {"OOB RASE": model.details.oob_rase}

    def section(self, structure: Structure) -> Section:
        return _section(structure.model)

    def details_to_record(self, details: SvemDetails) -> dict[str, Any]:
        return {
            "training_rase": details.training_rase,
            "validation_rase": details.validation_rase,
            "oob_rase": details.oob_rase,
        }

    def details_from_record(self, record: dict[str, Any]) -> SvemDetails:
        return SvemDetails(record["training_rase"], record["validation_rase"], record["oob_rase"])


def _section(model: FittedModel) -> Section:
    out_of_bag = not np.isnan(model.details.oob_rase)
    lines = {
        "Training RASE": (
            model.details.training_rase,
            "Each run on the weights that it was fitted to",
        ),
        "Validation RASE": (
            model.details.validation_rase,
            "On the weights that chose where it stopped",
        ),
    }
    if out_of_bag:
        lines["Out-of-bag RASE"] = (
            model.details.oob_rase,
            "On the rows that it left out, which also chose its tour",
        )
    if (tested := model.cross_validated.get("held_out")) is not None:
        errors = (
            tested.residuals if tested.prob is None else 1 - np.exp(-model.family.losses(tested))
        )
        error = np.sqrt(np.average(np.square(errors), weights=tested.weights))
        lines = {
            "Held-out RASE": (error, "The whole ensemble, on rows that shaped nothing in it")
        } | lines
    table = pd.DataFrame(lines.values(), list(lines), ["Error", "Measured"])
    of_classes = " For classes the error is 1 minus the probability of the true class."
    error, title = ("oob_rase", "Out-of-bag") if out_of_bag else ("validation_rase", "Validation")
    blocks = [
        Figure(
            "members",
            "The runs' errors",
            "Each point is one bootstrap run. The worst are excluded, and the rest are averaged.",
            partial(_run_errors, model.members, error, f"{title} RASE"),
        ),
        Table(
            "svem_summary",
            "Model summary",
            "RASE is the root average squared error. Only a held-out figure is honest: the "
            "others come from rows that helped to choose the "
            f"networks.{of_classes if model.response.is_classes else ''}",
            table,
            lead="Held-out RASE",
            wide=False,
        ),
    ]
    kept = np.count_nonzero(networks_of(model).shares)
    about = (
        f"A self-validating ensemble (SVEM): the mean of {kept} of "
        f"{count(len(model.members), 'network')}, each fitted to its own random weighting of the "
        "rows."
    )
    return Section("network", "Ensemble", about, blocks, summary=("svem_summary",))


def _run_errors(members: pd.DataFrame, error: str, title: str, draw: Draw) -> Chart:
    table = pd.DataFrame(
        {"run": members.index, "error": members[error], "status": members["status"]}
    )
    table = table.dropna()
    table = table.iloc[thinned([table["error"].to_numpy()])]
    scale, legend = {"domain": ["kept", "excluded"]}, legend_of()
    return layered(
        draw(table)
        .mark_point(size=45, filled=True, opacity=0.9)
        .encode(
            x=x_of("run", "Bootstrap run", nice=False, padding=8),
            y=y_of("error", title, zero=True),
            color=alt.Color("status:N", scale=scale | {"range": [BLUE, RED]}, legend=legend),
            shape=alt.Shape(
                "status:N", scale=scale | {"range": ["circle", "cross"]}, legend=legend
            ),
            tooltip=tips(run="Run#", error="Error#", status="Status"),
        )
    )
