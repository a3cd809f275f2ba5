"""The section that maps a model's predictions over layers."""

from collections.abc import Callable
from functools import cached_property, partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...rasters.cells import (
    CHANGE,
    NOVELTY,
    PRESENT,
    RANGE,
    RICHNESS,
    SCENARIO,
    SPREAD,
    VALUE,
    Band,
    class_values,
)
from ...rasters.projection import Projected
from ...stats.thresholds import BALANCED
from ...validation.judgement import Judgement
from ...validation.verdict import verdicts
from ...words import count, listed, number, percent, two_digits
from ..blocks import Block, Figure, Section, Table
from ..charts.base import BLUE, PALETTE, RED
from ..charts.surfaces import DIVERGING, VIRIDIS, Surface

_ABSENT, _PRESENT = "#dcdcdc", PALETTE[2]
_FATES = {"unsuitable": _ABSENT, "lost": RED, "gained": BLUE, "kept": "#7fcdb0"}
_MOST_SPECIES, _SIDE_OF_NUMBERS = 12, 100
_HEADINGS = {
    "range": "Range",
    "novel_range": "Range that is extrapolated",
    "scenario_range": "Scenario's range",
    "scenario_novel_range": "Scenario's range that is extrapolated",
    "mapped": "Area mapped",
    "novel": "Area extrapolated",
    "scenario_novel": "Extrapolated in the scenario",
}


def projection_heading(projected: Projected) -> tuple[str, str]:
    text = f"Predicted for {projected.grid.size_in_words}"
    if projected.path is not None:
        text += f", and written to {projected.path.name} as {listed(projected.bands, 12)}"
    return f"Mapping {listed(projected.models)}", f"{text}."


def projection_section(
    projected: Projected, judgements: dict[str, Judgement], include_rows: bool = True
) -> Section:
    maps = _Maps(projected, include_rows)
    several = len(projected.models) > 1
    blocks = maps.of_richness() if Band(RICHNESS, None) in projected.overview else []
    for place, response in enumerate(list(projected.models)[:_MOST_SPECIES], 1):
        blocks += maps.of_one(response, f"_{place}" if several else "")
    first = sum(not getattr(block, "folded", False) for block in blocks[:4])
    blocks.insert(first, _area_table(projected))
    about = [_trust_in_words(judgements), _outcome_in_words(projected)]
    if projected.stride > 1:
        about.append(f"The maps show one cell in every {projected.stride} by {projected.stride}.")
    if len(projected.models) > _MOST_SPECIES:
        about.append(f"Only the first {_MOST_SPECIES} responses have maps of their own here.")
    return Section("projection", "Maps", " ".join(about), blocks)


def _trust_in_words(judgements: dict[str, Judgement]) -> str:
    answers = {k: verdicts(one.diagnostics, one.findings)[0] for k, one in judgements.items()}
    if len(answers) == 1:
        (verdict,) = answers.values()
        return f"Does the model predict sites that it has not seen? {verdict.answer}."
    each = "; ".join(f"{name}: {verdict.answer}" for name, verdict in answers.items())
    return f"Do the models predict sites that they have not seen? {each}."


def _outcome_in_words(projected: Projected) -> str:
    areas, unit, sentences = projected.areas, projected.grid.area_unit, []
    line = areas.iloc[0]
    if len(areas) == 1 and "range" in line:
        share = percent(line["range"] / line["mapped"])
        sentences.append(
            f"The predicted range is {number(line['range'])} {unit}, {share} of the map."
        )
        if "lost" in line and line["range"]:
            lost, gained = (f"{number(line[name])} {unit}" for name in ("lost", "gained"))
            share = percent(line["lost"] / line["range"])
            sentences.append(f"In the scenario it loses {lost} ({share}), and gains {gained}.")
    if "novel" in areas:
        shares = [
            percent(share.min()) + (f" to {percent(share.max())}" if np.ptp(share) > 0.01 else "")
            for _, share in areas.filter(regex="^(scenario_)?novel$")
            .div(areas["mapped"], axis=0)
            .items()
        ]
        later = f" ({shares[1]} in the scenario)" if len(shares) > 1 else ""
        sentences.append(
            f"On {shares[0]} of the map{later}, conditions are unlike those that the model "
            "learned from, so predictions there are extrapolations."
        )
    return " ".join(sentences)


def _area_table(projected: Projected) -> Table:
    areas = projected.areas
    order = [name for name in (*list(_HEADINGS)[:4], "kept", "lost", "gained") if name in areas]
    table = areas[[*order, *areas.columns.difference([*order, "threshold"], sort=False)]]
    table = table.rename(columns=lambda k: _HEADINGS.get(k) or k.replace("_", " ").capitalize())
    text = f"Areas are in {projected.grid.area_unit}, and count every cell."
    if projected.has_scenario:
        text = f"{text[:-1]} that has data in both sets of layers."
    if "mean" in areas:
        text += " A mean is of the predictions over that area, in the response's units."
    if projected.thresholds:
        text += " A range is where conditions suit, whether or not the species can get there."
    largest = areas["mapped"].max()
    decimals = 0 if largest >= 1000 and "mean" not in areas else None
    table = table.T.rename_axis("", axis=0) if len(table) == 1 else table.rename_axis("Response")
    return Table("areas", "Areas", text, table, mixed_units=True, decimals=decimals)


class _Maps:
    def __init__(self, projected: Projected, include_rows: bool) -> None:
        self.projected, self.cells = projected, projected.overview
        self.surface = Surface(projected.grid, projected.stride)
        self.sites = projected.sites if include_rows else {}
        self.times = (PRESENT, SCENARIO) if projected.has_scenario else (PRESENT,)

    @cached_property
    def numbers(self) -> pd.DataFrame:
        """Every band at an even sample of the cells, one table for all the maps."""
        first = next(iter(self.cells.values()))
        step = ceil(max(first.shape) / (_SIDE_OF_NUMBERS / np.sqrt(max(1, len(self.cells) / 4))))
        rows, columns = np.nonzero(~np.isnan(first[::step, ::step]))
        at = np.array([rows, columns]) * step
        x, y = self.projected.grid.places(*(at * self.projected.stride + 0.5))
        bands = {
            f"band{n}": cells[*at].astype(str).astype(float)
            for n, cells in enumerate(self.cells.values())
        }
        table = pd.DataFrame({"x": x, "y": y} | bands)
        table.attrs["headings"] = dict(
            zip(bands, map(self.projected.name_of, self.cells), strict=True)
        )
        return table

    def _figure(
        self,
        name: str,
        title: str,
        text: str,
        build: Callable[..., Any],
        of: str | None,
        times: tuple[str, ...],
        folded: bool = False,
    ) -> Figure:
        """Hatched wherever the model is extrapolating at any of these times."""
        novelty = [self.cells[b] for t in times if (b := Band(NOVELTY, of, t)) in self.cells]
        hatched = np.fmax.reduce(novelty) > 1 if novelty else None
        if hatched is not None and hatched.any():
            text += f" Hatching marks where {'it' if of else 'any model'} extrapolates."
        sites = self.sites.get(of or "") if SCENARIO not in times else None
        if of and sites is not None and sites.size:
            is_species = self.projected.models[of].response.is_binary
            text += (
                f" Points are the {count(sites.shape[1], 'presence' if is_species else 'site')}."
            )
        chart = partial(build, hatched, sites)
        return Figure(name, title, text, chart, folded=folded, numbers=lambda: self.numbers)

    def _ends(self, kind: str, response: str | None) -> list[float]:
        values = np.array([self.cells[Band(kind, response, when)] for when in self.times])
        known = values[np.isfinite(values)]
        low, high = np.quantile(known, [0.002, 0.998]).tolist() if len(known) else (0, 1)
        return [low, high if high > low else low + 1]

    def _difference(self, change: Array, title: str) -> Callable[..., Any]:
        reach = float(np.fmax.reduce(np.abs(change), axis=None, initial=0)) or 1
        return partial(self.surface.graded, change, title, [-reach, reach], DIVERGING)

    def of_richness(self) -> list[Block]:
        blocks: list[Block] = []
        species = len(self.projected.thresholds)
        for when in self.times:
            cells = self.cells[Band(RICHNESS, None, when)]
            build: Any = partial(self.surface.graded, cells, "Species", [0, species], VIRIDIS)
            if species < len(VIRIDIS):
                stops = np.linspace(0, len(VIRIDIS) - 1, 1 + species).round().astype(int)
                colours = {str(n): VIRIDIS[stop] for n, stop in enumerate(stops)}
                build = partial(self.surface.classed, cells, "Species", colours)
            text = f"How many of the {species} species have each cell in their range."
            name, title = _at(when, "richness", "Richness")
            blocks.append(self._figure(name, title, text, build, None, (when,)))
        if self.projected.has_scenario:
            build = self._difference(self.cells[Band(CHANGE, None)], "Change in species")
            text = "The scenario's richness minus today's."
            blocks.append(
                self._figure("change", "Change in richness", text, build, None, self.times)
            )
        return blocks

    def of_one(self, response: str, suffix: str) -> list[Block]:
        """`suffix` tells the maps of several responses apart."""
        parts = [self._values(response, when) for when in self.times]
        if response in self.projected.thresholds and not suffix:
            parts.insert(1, self._range(response))
        if self.projected.has_scenario:
            parts.append(self._change(response))
        blocks: list[Block] = [
            self._figure(
                name + suffix,
                f"{response}: {title.lower()}" if suffix else title,
                text,
                build,
                response,
                times,
            )
            for name, title, text, build, times in parts
        ]
        for kind, title, text in () if suffix else _DOUBTS:
            if (cells := self.cells.get(Band(kind, response))) is not None:
                ends = [0, 2] if kind == NOVELTY else [0, self._ends(kind, response)[1]]
                build = partial(self.surface.graded, cells, title, ends, VIRIDIS)
                blocks.append(self._figure(kind, title, text, build, response, (PRESENT,), True))
        return blocks

    def _values(self, response: str, when: str) -> tuple[Any, ...]:
        model, cells = self.projected.models[response], self.cells[Band(VALUE, response, when)]
        build: Callable[..., Any]
        if response in self.projected.thresholds:
            title = "Relative suitability" if model.response.has_background else "Suitability"
            # On the whole scale, the map of a rare species would be dark all over.
            top = two_digits(self._ends(VALUE, response)[1])
            top = 1 if top > 0.6 else top
            text = f"From dark (0) to light ({top:g}{' and above' * (top < 1)})."
            build = partial(self.surface.graded, cells, title, [0, top], VIRIDIS)
        elif model.levels:
            title, text = "Predicted class", "The likeliest class in each cell."
            values = class_values(model)
            codes = np.argsort(values)[
                np.sort(values).searchsorted(np.nan_to_num(cells, nan=values[0]))
            ]
            colours = {str(k): PALETTE[n % len(PALETTE)] for n, k in enumerate(model.levels)}
            build = partial(
                self.surface.classed, np.where(np.isnan(cells), np.nan, codes), None, colours
            )
        else:
            title, text = "Prediction", "From dark (low) to light (high)."
            ends = self._ends(VALUE, response)
            build = partial(self.surface.graded, cells, response, ends, VIRIDIS)
        return *_at(when, "map", title), text, build, (when,)

    def _range(self, response: str) -> tuple[Any, ...]:
        model, cut = self.projected.models[response], self.projected.thresholds[response]
        rules = [
            name for name in (BALANCED, *model.thresholds) if model.thresholds.get(name) == cut
        ]
        text = f"Where suitability is {number(cut)} or more{f' ({rules[0]})' if rules else ''}."
        colours = {"unsuitable": _ABSENT, "suitable": _PRESENT}
        build = partial(self.surface.classed, self.cells[Band(RANGE, response)], None, colours)
        return "range", "Predicted range", text, build, (PRESENT,)

    def _change(self, response: str) -> tuple[Any, ...]:
        change, build = self.cells[Band(CHANGE, response)], None
        if response in self.projected.thresholds:
            now, then = (self.cells[Band(RANGE, response, when)] for when in self.times)
            build = partial(self.surface.classed, now + 2 * then, None, _FATES)
            text = "How the range differs in the scenario."
            return "change", "Range gained and lost", text, build, self.times
        if self.projected.models[response].levels:
            build = partial(
                self.surface.classed, change, None, {"the same": _ABSENT, "changed": RED}
            )
            return "change", "Change", "Where the scenario's class is another.", build, self.times
        text = "The scenario's prediction minus today's."
        return (
            "change",
            "Change",
            text,
            self._difference(change, f"Change in {response}"),
            self.times,
        )


_DOUBTS = (
    (NOVELTY, "Novelty", "Above 1, a layer is beyond its range in training, or the mix is new."),
    (SPREAD, "Spread of the members", "Their standard deviation. Where it is high, they disagree."),
)


def _at(when: str, name: str, title: str) -> tuple[str, str]:
    return (f"{when}_{name}", f"{title} in the scenario") if when else (name, title)
