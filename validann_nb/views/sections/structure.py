"""The section on what a model has learned."""

from functools import partial

import numpy as np
import pandas as pd

from ...data.response import Response
from ...fitting.equations import networks_of
from ...validation.assessment import Shown
from ...validation.diagnostics import Diagnostics
from ...validation.importance import IMPORTANCE_METHODS
from ...validation.structure import Structure
from ...words import listed, number, quoted
from ..blocks import Block, Figure, Section, Table
from ..charts import structure as charts
from ..charts.ternary import ternary

_MOST_PANELS, _MOST_CATEGORY_CHARTS = 12, 6
_NOTABLE = 0.05


def _spread_in_words(structure: Structure) -> str:
    members = structure.peer_count
    what = "restarts" if networks_of(structure.model).is_single else "members"
    return f"{'the middle 80% of the' if members > 10 else 'all'} {members} {what}"


def structure_section(
    diagnostics: Diagnostics, structure: Structure, include_rows: bool, shown: Shown
) -> Section:
    blocks = _importance(structure, shown.top_importance) if shown.importance else []
    if structure.has_ranges:
        blocks = [
            *blocks[:1],
            *_effects(structure),
            *_ternary(structure),
            *_interactions(structure),
            *blocks[1:],
        ]
        blocks += _profiles(structure, include_rows)
    if include_rows and diagnostics.new is not None and structure.model.fitted_rows:
        blocks.append(_ranges(diagnostics, structure))
    about = "This shows what the model does, which need not be what causes what."
    if structure.is_rounded and structure.has_ranges:
        about += " The predictors' ranges are rounded outwards."
    if ids := [
        p.name
        for p, d in zip(structure.model.encoding.predictors, structure.drivers, strict=True)
        if not d
    ]:
        about += f" {quoted(ids)} only says whose row it is, so all here is for a new group."
    if mixture := structure.model.mixture:
        about += (
            f" {listed(structure.model.predictors[part] for part in mixture.parts)} always sum to "
            f"{number(mixture.total)}, so as one rises the others fall in proportion."
        )
    if any(structure.hidden_levels):
        about += " Categories of only one or two rows are left out."
    return Section("structure", "What it learned", about, blocks)


def _importance(structure: Structure, most: int) -> list[Block]:
    method, total = structure.leading[0], len(structure.ranking)
    classes = structure.model.response.is_classes and method == "Permutation"
    text = f"{IMPORTANCE_METHODS[method][0].upper()}{IMPORTANCE_METHODS[method][1:]}"
    text += f", on the {structure.shuffled_rows} rows." if method == "Permutation" else "."
    if structure.peer_count > 1:
        text += f" Orange lines reach over {_spread_in_words(structure)}, each taken alone."
    cut = f" These are the top {most} of {total} predictors." if total > most else ""
    methods = [name for name in IMPORTANCE_METHODS if name in structure.ri.index]
    table = structure.ri.loc[methods].T.iloc[structure.ranking[:most]].rename_axis("Predictor")
    trust = ""
    if method == "Permutation" and structure.model.networks:
        trust = "Where they disagree, trust permutation: weights differ between equally good fits."
    return [
        Figure(
            "importance",
            "Importance",
            text + cut,
            partial(charts.importance, structure, most, classes),
        ),
        Figure(
            "importance_methods",
            "Importance by each method",
            f"The methods are explained with the table below. {trust}".strip(),
            partial(charts.importance_methods, structure, most),
            wide=True,
            folded=True,
        ),
        Table(
            "ri",
            "Importance as a table",
            "Percent of each method's total. "
            + " ".join(f"{name} is {IMPORTANCE_METHODS[name]}." for name in methods)
            + cut,
            table,
            decimals=1,
            folded=True,
        ),
    ]


def _predicted_in_words(response: Response) -> str:
    if response.is_classes and response.outputs == 1:
        return f"the probability that {response.name} is {response.levels[response.positive]}"
    return "each class's probability" if response.is_classes else f"the predicted {response.name}"


def _shown(structure: Structure) -> tuple[list[int], list[int], str]:
    """The numbers and the categories that get charts, and what to say of the rest."""
    predictors = structure.model.encoding.predictors
    numeric = [n for n in structure.ranking if not predictors[n].levels][:_MOST_PANELS]
    categories = [n for n in structure.ranking if predictors[n].levels][:_MOST_CATEGORY_CHARTS]
    rest = [predictors[n].name for n in structure.ranking if n not in numeric + categories]
    return numeric, categories, f" Not drawn, as less important: {listed(rest)}." if rest else ""


def _effects(structure: Structure) -> list[Block]:
    model, (numeric, categories, cut) = structure.model, _shown(structure)
    predicted, spread = _predicted_in_words(model.response), ""
    if structure.peer_count > 1:
        spread = f" reaches over {_spread_in_words(structure)}."
    elif model.networks is None and model.validation:
        spread = " reaches over the fits to other folds."
    blocks: list[Block] = []
    if numeric:
        text = (
            f"How {predicted} moves along each predictor, on average over the real rows near each "
            f"value.{spread and ' The band' + spread}{cut}"
        )
        build = partial(
            charts.along_numbers, structure, partial(charts.effect_curves, structure, numeric)
        )
        blocks.append(Figure("effects", model.recipe.profile_title, text, build, wide=True))
    for position in categories:
        name = model.predictors[position]
        text = (
            f"At each level, {predicted}, on average over comparable "
            f"rows.{spread and ' Each line' + spread}"
        )
        build = partial(
            charts.along_levels, structure, partial(charts.effect_curves, structure, [position])
        )
        key = f"effect of {name}" if blocks else "effects"
        blocks.append(Figure(key, f"Effect of {name}", text + ("" if blocks else cut), build))
    return blocks


def _ternary(structure: Structure) -> list[Block]:
    model = structure.model
    # Those with the widest ranges, as a narrow one would leave only a sliver to draw.
    parts = sorted(
        model.mixture.parts if model.mixture else [], key=lambda n: -np.ptp(structure.outlines[n])
    )
    if len(parts) < 3 or model.response.outputs > 1:
        return []
    with_rows = structure.has_rows and not structure.hides_rows
    text = (
        f"Colour is {_predicted_in_words(model.response)}, for blends within the data's ranges"
        f"{', with the other predictors at typical values' if len(model.predictors) > 3 else ''}. "
        f"Each corner has the most of one part.{' White points are the rows.' if with_rows else ''}"
    )
    build = partial(ternary, structure, sorted(parts[:3]), with_rows)
    return [Figure("ternary", "The mixture", text, build)]


def _interactions(structure: Structure) -> list[Block]:
    blocks: list[Block] = []
    if len(pairs := structure.interactions.head(6)):
        first, second, strength = pairs.iloc[0]
        if structure.has_rows and not structure.hides_rows and strength > _NOTABLE:
            across, up = map(structure.model.predictors.index, (first, second))
            many = structure.model.response.outputs > 1
            predicted = (
                "the probability of the class that varies most"
                if many
                else _predicted_in_words(structure.model.response)
            )
            text = (
                f"The strongest interaction: {predicted}, averaged over the other predictors. "
                "Where no row is near, nothing is drawn."
            )
            blocks.append(
                Figure(
                    "interaction",
                    f"{first} with {second}",
                    text,
                    partial(charts.interaction, structure, across, up),
                )
            )
        names = pd.Index(pairs["first"] + " with " + pairs["second"], name="Pair")
        text = (
            "How much one predictor's effect depends on the other, as a share of the spread of the "
            f"predictions. Below {_NOTABLE}, they hardly interact."
        )
        table = pd.DataFrame({"Strength": pairs["strength"].to_numpy()}, names)
        blocks.append(Table("interactions", "Interactions", text, table, decimals=2, wide=False))
    if len(together := structure.ri_together):
        text = (
            "These have a rank correlation above 0.8, so each can stand in for the others, and "
            "their "
            "importance is best read as one. Figures are percent of all predictors' importance "
            "apart."
        )
        table = together.rename(columns=str.capitalize).rename_axis("Predictors")
        blocks.append(
            Table("ri_together", "Predictors that move together", text, table, decimals=1)
        )
    return blocks


def _profiles(structure: Structure, include_rows: bool) -> list[Block]:
    predictors, (numeric, categories, cut) = structure.model.encoding.predictors, _shown(structure)
    shown = [structure.profiles[n] for n in numeric]
    spread = f" reaches over {_spread_in_words(structure)}." if structure.peer_count > 1 else ""
    predicted = _predicted_in_words(structure.model.response)
    many = structure.model.response.outputs > 1
    held = (
        "with the others at their medians"
        if many
        else "as the median over five settings of the others"
    )
    along = f"one predictor, {held}" if len(predictors) > 1 else "the predictor"
    blocks: list[Block] = []
    if numeric:
        blocks.append(
            Figure(
                "profile",
                "Profiles, with the other predictors held still",
                f"How {predicted} moves along {along}. No real row need be like that, so trust the "
                f"average effects first.{spread and ' The band' + spread}{cut}",
                partial(
                    charts.along_numbers, structure, partial(charts.main_curves, structure, shown)
                ),
                wide=True,
                folded=True,
            )
        )
    for position in categories:
        name, own = predictors[position].name, [structure.profiles[position]]
        blocks.append(
            Figure(
                f"profile of {name}" if blocks else "profile",
                f"Profile of {name}",
                f"At each level, {predicted}.{spread and ' Each line' + spread}",
                partial(
                    charts.along_levels, structure, partial(charts.main_curves, structure, own)
                ),
                wide=True,
                folded=True,
            )
        )
    if numeric and not many and len(predictors) > 1:
        blocks.append(
            Figure(
                "profile_all",
                "Profiles at five settings of the others",
                "The other predictors are held at their minimum, quartiles and maximum. Curves of "
                "different shapes mean that predictors interact.",
                partial(charts.all_profiles, structure, shown),
                wide=True,
                folded=True,
            )
        )
    if numeric and include_rows and structure.has_rows and structure.model.networks:
        blocks.append(
            Figure(
                "sensitivity",
                "Relative sensitivity",
                "The percent change in the prediction for a 1% rise in the predictor, on a "
                "sample of rows. Values swell where the prediction nears 0; the largest are "
                "drawn at the edge."
                + (" Each row counts for its likeliest class." if many else "")
                + (spread and " Each faint line" + spread),
                partial(charts.sensitivity, structure, numeric),
                wide=True,
                folded=True,
            )
        )
    return blocks


def _ranges(diagnostics: Diagnostics, structure: Structure) -> Table:
    model = structure.model
    assert diagnostics.new is not None
    columns: dict[str, pd.Series] = {}
    for title, values in {
        "Training": structure.outlines,
        "New": diagnostics.new.values,
    }.items():
        frame = pd.DataFrame(values.T, columns=model.predictors, copy=False)
        columns |= {f"{title} minimum": frame.min(), f"{title} maximum": frame.max()}
    numeric = [p.name for p in model.encoding.predictors if not p.levels]
    return Table(
        "ranges",
        "Ranges of the predictors",
        "Beyond the range that it was trained on, a model's predictions are guesses."
        + (" The training ranges are rounded outwards." if model.digest else ""),
        pd.DataFrame(columns).loc[numeric].rename_axis("Predictor"),
        mixed_units=True,
    )
