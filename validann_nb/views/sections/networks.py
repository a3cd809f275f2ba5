"""The section on a single network, or on an SVEM ensemble."""

from functools import partial

import numpy as np
import pandas as pd

from ...models.model import Model
from ...validation.structure import Structure, evenly
from ...words import count
from ..blocks import Block, Code, Figure, Section, Table
from ..charts import network as charts

_MOST_LISTED = 1500


def network_section(structure: Structure) -> Section:
    model, arch = structure.model, structure.model.ensemble.arch
    scaled = " Weights from an input count per standard deviation of it." * (
        structure.values is not None
    )
    cut = max(arch.inputs, arch.hidden) > charts.MOST_DRAWN_UNITS
    blocks: list[Block] = [
        Figure(
            "network",
            "Diagram",
            "Inputs are on the left. Thicker lines are larger weights; biases are not drawn."
            + scaled
            + f" Only the first {charts.MOST_DRAWN_UNITS} units of a layer are shown." * cut,
            partial(charts.diagram, structure),
            wide=True,
        )
    ]
    if arch.n_weights <= _MOST_LISTED and structure.knows_activations:
        explanation = (
            "These lines give the model's predictions from the predictors in their own units."
        )
        long = arch.n_weights > 120
        blocks.append(Code("equations", "Equations", explanation, model.equations(), folded=long))
        blocks += _weights(model)
    if model.method == "ann":
        blocks += _training(model)
    about = f"This {arch} network has {count(arch.n_weights, 'weight')}."
    return Section("network", "Network", about, blocks)


def _weights(model: Model) -> list[Block]:
    weights = model.named_weights["weight"]
    names = [f"{source} → {target}" for source, target in weights.index]
    table = pd.DataFrame({"Weight": weights.to_numpy()}, pd.Index(names, name="Connection"))
    explanation = "In the data's own units; h1, h2 and so on are the hidden units."
    return [Table("weights", "Weights", explanation, table, folded=True, mixed_units=True)]


def _training(model: Model) -> list[Block]:
    shown = evenly(len(model.history), 300)
    restarts = model.members.rename(columns=str.capitalize).rename_axis("Restart")
    chosen = restarts.pop("Weight").idxmax()
    restarts = restarts.sort_values("Value").head(20).sort_index()
    warm = " It may begin low, having started from the search for the decay." * (
        model.settings["decay"] == "auto"
    )
    return [
        Figure(
            "history",
            "Training",
            "The loss plus the decay penalty, for the restart that was kept. It should level "
            f"off.{warm}",
            partial(charts.loss_curve, shown, model.history[shown], "Penalised loss"),
        ),
        Table(
            "members",
            "Restarts",
            "Each begins from other weights, and the lowest value (loss plus penalty) is kept."
            + f" These are the best 20 of {len(model.members)}." * (len(model.members) > 20),
            restarts,
            lead=chosen,
            wide=False,
        ),
    ]


def svem_section(model: Model) -> Section:
    out_of_bag = not np.isnan(model.oob_rase)
    lines = {
        "Training RASE": (
            model.details["training_rase"],
            "Each run on the weights that it was fitted to",
        ),
        "Validation RASE": (
            model.details["validation_rase"],
            "On the weights that chose where it stopped",
        ),
    }
    if out_of_bag:
        lines["Out-of-bag RASE"] = (
            model.oob_rase,
            "On the rows that it left out, which also chose its tour",
        )
    if (tested := model.cross_validated.get("held_out")) is not None:
        errors = tested.residuals if tested.prob is None else 1 - np.exp(-tested.losses)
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
            partial(charts.run_errors, model.members, error, f"{title} RASE"),
        ),
        Table(
            "svem_summary",
            "Model summary",
            "RASE is the root average squared error. Only the held-out figure is honest: the "
            "others come from rows that helped to choose the "
            f"networks.{of_classes * model.response.is_classes}",
            table,
            lead="Held-out RASE",
            wide=False,
        ),
    ]
    kept = np.count_nonzero(model.ensemble.shares)
    about = (
        f"A self-validating ensemble (SVEM): the mean of {kept} of "
        f"{count(len(model.members), 'network')}, each fitted to its own random weighting of the "
        "rows."
    )
    return Section("network", "Ensemble", about, blocks)
