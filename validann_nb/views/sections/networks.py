"""The section on a single network."""

from functools import partial

import pandas as pd

from ...fitting.equations import equations, named_weights, networks_of
from ...fitting.model import FittedModel
from ...validation.structure import Structure
from ...words import count
from ..blocks import Block, Code, Figure, Section, Table
from ..charts import network as charts

_MOST_LISTED = 1500


def network_section(structure: Structure) -> Section:
    model, arch = structure.model, networks_of(structure.model).arch
    scaled = (
        " Weights from an input count per standard deviation of it."
        if structure.values is not None or structure.digest
        else ""
    )
    cut = max(arch.inputs, arch.hidden) > charts.MOST_DRAWN_UNITS
    blocks: list[Block] = [
        Figure(
            "network",
            "Diagram",
            "Inputs are on the left. Thicker lines are larger weights; biases are not drawn."
            + scaled
            + (
                f" Only the first {charts.MOST_DRAWN_UNITS} units of a layer are shown."
                if cut
                else ""
            ),
            partial(charts.diagram, structure),
            wide=True,
        )
    ]
    about = f"This {arch} network has {count(arch.n_weights, 'weight')}."
    if any(structure.hidden_levels):
        about += " They are not listed, as some belong to categories of only one or two rows."
    elif not structure.drivers.all():
        about += " They are not listed, as some name single subjects or sites."
    elif arch.n_weights <= _MOST_LISTED and structure.knows_activations:
        explanation = (
            "These lines give the model's predictions from the predictors in their own units."
        )
        long = arch.n_weights > 120
        blocks.append(Code("equations", "Equations", explanation, equations(model), folded=long))
        blocks += _weights(model)
    return Section("network", "Network", about, blocks, summary=("weights", "equations"))


def _weights(model: FittedModel) -> list[Block]:
    weights = named_weights(model)["weight"]
    names = [f"{source} → {target}" for source, target in weights.index]
    table = pd.DataFrame({"Weight": weights.to_numpy()}, pd.Index(names, name="Connection"))
    explanation = "In the data's own units; h1, h2 and so on are the hidden units."
    return [Table("weights", "Weights", explanation, table, folded=True, mixed_units=True)]
