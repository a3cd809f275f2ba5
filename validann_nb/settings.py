"""Settings as people type them, for the Lab's controls and the command line's options alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .api.job import Job
from .api.recipes import RECIPES
from .api.rivals import with_rivals
from .api.sweep import parse_decays, parse_sizes, sweep
from .data.model_frame import MISSING
from .data.response import KINDS
from .engine.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from .families import FAMILIES
from .fitting.weight_orders import ORDERS
from .methods import offered_methods
from .stats.thresholds import THRESHOLDS

ROW_ORDER, NO_ORDER, FOUND = "rows", "none", "found"
YES_NO = ("yes", "no")
_SWEPT = ("size", "decay")


def with_point(text: str) -> str:
    """Nobody who types 0,5 means a list of 0 and 5."""
    return text.replace(",", ".") if re.fullmatch(r"0,\d+", text) else text


def _number(text: str) -> float | int:
    text = with_point(text)
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _numbers(text: str) -> list[float]:
    return [float(part) for part in text.replace(",", " ").split()]


def _costs(text: str) -> list[float]:
    false_alarm, miss = map(_number, re.split(r",?\s+|:" if " " in text else r"[,:]", text))
    return [false_alarm, miss]


def _folds(text: str) -> Any:
    try:
        return _number(text)
    except ValueError:
        return None if text.lower() == "none" else text


def _is_yes(text: str) -> bool:
    return text == "yes"


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    parse: Callable[[Any], Any] = str
    choices: Sequence[str] = ()
    of_columns: bool = False  # whether it names columns of the table
    several: bool = False
    basic: bool = False
    of_any_method: bool = False

    @property
    def takes_any_word(self) -> bool:
        return self.of_columns or self.name in (
            "positive",
            "partition",
            "sheet",
            "na_values",
            "against",
            "layers",
            "scenario",
        )

    def applies_to(self, method: str) -> bool:
        return self.of_any_method or self.name in RECIPES[method].method.defaults

    def read(self, typed: Any) -> Any:
        if self.several:
            return list(typed)
        try:
            return self.parse(typed if self.of_columns else typed.strip())
        except ValueError:
            raise ValueError(
                f"{self.label} ({self.name}) cannot be '{typed}'. {self.help}"
            ) from None

    def typed_for(self, value: Any) -> Any:
        """The reverse of `read`."""
        if self.several:
            return tuple(value or ())
        if value is None or isinstance(value, bool):
            for word in (*self.choices, NO_ORDER):
                with suppress(ValueError):
                    if self.read(word) is value:
                        return word
        return "" if value in (None, "auto") else str(value)


SETTINGS: tuple[Setting, ...] = (
    Setting(
        "size",
        "Hidden units",
        "More units can bend more. A list like 3,5-7 compares sizes.",
        parse_sizes,
        basic=True,
    ),
    Setting(
        "act_hid",
        "Hidden activation",
        "The curve that each hidden unit applies.",
        choices=HIDDEN_ACTIVATIONS,
        basic=True,
    ),
    Setting(
        "decay",
        "Decay",
        "A number: more gives a smoother fit. A list like 0.1,1 compares them.",
        lambda text: parse_decays(with_point(text)),
        basic=True,
    ),
    Setting(
        "restarts",
        "Restarts",
        "How many random starts to try; the best is kept.",
        _number,
        basic=True,
    ),
    Setting("members", "Members", "How many networks to average.", _number, basic=True),
    Setting("n_models", "Networks", "How many bootstrap runs to make.", _number, basic=True),
    Setting(
        "cv",
        "Folds",
        "How many parts to hold out in turn; a partition column; forward, in time; or none.",
        _folds,
        basic=True,
    ),
    Setting(
        "seed", "Seed", "A whole number. The same seed gives the same fit.", _number, basic=True
    ),
    Setting(
        "family",
        "Family",
        "Any number, an amount that cannot be negative, or a count.",
        choices=tuple(FAMILIES),
    ),
    Setting(
        "act_out",
        "Output activation",
        "The curve of the output unit; it must suit the response.",
        choices=OUTPUT_ACTIVATIONS,
    ),
    Setting(
        "skip",
        "Skip-layer weights",
        "Also connect the inputs straight to the output.",
        _is_yes,
        YES_NO,
    ),
    Setting("maxit", "Iterations", "The most training steps that each start may take.", _number),
    Setting(
        "reltol",
        "Relative tolerance",
        "Stop when the loss improves by less than this share.",
        _number,
    ),
    Setting("abstol", "Absolute tolerance", "Stop when the loss falls below this number.", _number),
    Setting(
        "rang", "Starting range", "Random starting weights lie within plus or minus this.", _number
    ),
    Setting(
        "start",
        "Starting weights",
        "Numbers separated by commas, in place of random starts.",
        _numbers,
    ),
    Setting(
        "order", "Order of weights", "Which R package's order those weights are in.", choices=ORDERS
    ),
    Setting(
        "exclude",
        "Share to exclude",
        "The share of runs with the worst error to drop, such as 0.5.",
        _number,
    ),
    Setting(
        "leave_out",
        "Rows left out",
        "Rows that each run leaves out, to be judged on; 0 for none.",
        _number,
    ),
    Setting("tours", "Tours", "Random starts within each run; the best is kept.", _number),
    Setting(
        "partition",
        "Partition",
        "A column of fold labels, or the prefix of several, such as .part.",
    ),
    Setting(
        "thr",
        "Thresholds",
        "For two classes, which rules for calling the positive one to report and to use.",
        choices=tuple(THRESHOLDS),
        several=True,
    ),
    Setting(
        "sens",
        "Target sensitivity",
        "The share of presences that the sensitivity rule must find.",
        _number,
    ),
    Setting(
        "coords",
        "Coordinates",
        "Two columns, x then y. Blocks of sites are then held out, and mapped.",
        of_columns=True,
        several=True,
    ),
    Setting(
        "weights",
        "Row weights",
        "A column that says how many times each row counts.",
        of_columns=True,
    ),
    Setting(
        "groups",
        "Groups",
        "A column such as site or subject, whose rows are held out together. Groups are looked "
        f"for unless you say '{NO_ORDER}'; '{FOUND}' holds those out in every fold.",
        lambda text: {FOUND: True, NO_ORDER: False}.get(text, text),
        (FOUND, NO_ORDER),
        of_columns=True,
    ),
    Setting(
        "time",
        "Time order",
        f"A column that orders the rows, or '{ROW_ORDER}' if they are in order. A date "
        f"column is used unless you say '{NO_ORDER}'.",
        lambda text: {ROW_ORDER: True, NO_ORDER: False}.get(text, text),
        (ROW_ORDER, NO_ORDER),
        of_columns=True,
    ),
    Setting(
        "kind",
        "Kind of response",
        "Numbers, classes, or classes that have an order.",
        choices=KINDS,
    ),
    Setting("positive", "Positive class", "Which of two classes is the one that you look for."),
    Setting(
        "background",
        "Background sites",
        "Whether the other class is sites where nobody looked, and not absences.",
        _is_yes,
        YES_NO,
    ),
    Setting(
        "missing",
        "Gaps",
        "Drop rows with gaps, or keep them and learn from the gaps.",
        choices=MISSING,
    ),
    Setting(
        "categorical",
        "Categories",
        "Columns to take as labels, even if they hold numbers.",
        of_columns=True,
        several=True,
    ),
    Setting(
        "gap_codes",
        "Codes for gaps",
        "Take numbers such as -999, far outside the rest of a column, as gaps.",
        _is_yes,
        YES_NO,
    ),
    Setting(
        "scale",
        "Standardise",
        "Put columns on one scale for training. Rarely wise to turn off.",
        _is_yes,
        YES_NO,
    ),
)
if _RIVALS := tuple(name for name, method in offered_methods().items() if method.is_rival):
    SETTINGS += (
        Setting(
            "rivals",
            "Rivals",
            "Also fit a random forest or boosted trees on the same folds, and compare them.",
            choices=_RIVALS,
            several=True,
            basic=True,
            of_any_method=True,
        ),
    )
DECIDING = (
    Setting(
        "goals",
        "Goals",
        "To find the best settings. Like: Yield max x2; Size < 100; pH = 7. For a predictor, = "
        "fixes it, and < or > bounds it.",
    ),
    Setting(
        "costs",
        "Costs",
        "For two classes: of a false alarm and of a miss, like 1 20. The cheapest threshold is "
        "found.",
        _costs,
    ),
    Setting(
        "against",
        "Against",
        "Columns of the new rows with other models' predictions, separated by semicolons.",
        lambda text: [name.strip() for name in text.split(";")],
    ),
    Setting("scenario", "Scenario", "A second set of layers to map, such as a warmer climate."),
)
PREPARING = (
    Setting(
        "lags",
        "Lags",
        "Earlier values to add as predictors. Like: flow 1-3; rain 0-2, sum 0-29.",
    ),
    Setting(
        "judge_from",
        "Judge from",
        "A year or a date, like 2000-10-01. The model is fitted before it, and judged from it on.",
    ),
    Setting(
        "layers",
        "Layers",
        "A GeoTIFF or a folder of them, to read at the sites and to map the predictions on.",
    ),
    Setting("crs", "Sites' system", "What the coordinates are in, like EPSG:4326 for degrees."),
    Setting(
        "random_sites",
        "Background to add",
        "For presences alone: how many random cells to set them against.",
        _number,
    ),
)
# These name files, which the visitor of a served Lab may not.
ON_THE_DISK = ("layers", "crs", "random_sites", "scenario")
READING = (
    Setting("sep", "Separator", "The character between cells, such as ; or \\t."),
    Setting("decimal", "Decimal mark", "The mark in numbers like 1.5 or 1,5.", choices=(".", ",")),
    Setting(
        "header",
        "Rows above the names",
        "How many rows stand above the column names; none if there are no names.",
        lambda text: False if text == "none" else int(text),
    ),
    Setting("sheet", "Sheet", "The name of the workbook's sheet."),
    Setting(
        "dayfirst", "Day first", "Whether 01/02/2024 is the first of February.", _is_yes, YES_NO
    ),
    Setting("date_format", "Date format", "For dates that read several ways, such as %y-%m-%d."),
    Setting(
        "na_values",
        "Words for a gap",
        "Further words that mean a gap, separated by commas.",
        lambda text: [word.strip() for word in text.split(",")],
    ),
    Setting("encoding", "Encoding", "The text's encoding, such as cp1250, if it reads wrongly."),
)


def read_settings(typed: Mapping[str, Any], known: Sequence[Setting]) -> dict[str, Any]:
    """Whatever was left blank, or says "auto", is left to its default."""
    given = {s: typed[s.name] for s in known if typed.get(s.name)}
    return {s.name: s.read(text) for s, text in given.items() if text != "auto" or s.takes_any_word}


def usual_method(typed: Mapping[str, Any]) -> str:
    """The first on offer that takes these settings. Whoever sets a size wants one network."""
    given = [setting for setting in SETTINGS if typed.get(setting.name)]
    first, *others = offered_methods()
    order = [*others, first] if typed.get("size") else [first, *others]
    return next((name for name in order if all(s.applies_to(name) for s in given)), first)


def is_sweep(responses: Sequence[str], typed: Mapping[str, Any]) -> bool:
    settings = read_settings(typed, SETTINGS)
    return len(responses) > 1 or any(len(settings.get(name, ())) > 1 for name in _SWEPT)


def start_fit(
    method: str,
    table: pd.DataFrame,
    responses: Sequence[str],
    predictors: Sequence[str] | None,
    typed: Mapping[str, Any],
) -> Job[Any]:
    """One fit or, for several responses, sizes or decays, a sweep."""
    settings = read_settings(typed, SETTINGS)
    for setting in SETTINGS:
        if setting.name in settings and not setting.applies_to(method):
            raise ValueError(
                f"{setting.name} is not a setting of the {method} method. Leave it out."
            )
    rivals = settings.pop("rivals", ())
    if rivals and settings.get("cv", "auto") is None:
        raise ValueError("Rivals are compared on held-out rows, so they need folds.")
    job: Job[Any]
    if is_sweep(responses, typed):
        job = sweep.start(RECIPES[method], table, responses, predictors, **settings)
    else:
        settings |= {name: settings[name][0] for name in _SWEPT if name in settings}
        job = RECIPES[method].start(table, responses[0], predictors, **settings)
    return Job(with_rivals(job, rivals, table, settings)) if rivals else job


def reading_code(name: str, options: Mapping[str, Any]) -> str:
    arguments = [repr(name), *(f"{key}={value!r}" for key, value in options.items())]
    return f"data = vn.read_table({', '.join(arguments)})"
