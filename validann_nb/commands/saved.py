"""The commands that use saved models: map, predict and fits."""

import sys
import warnings

import pandas as pd

from ..api.fits import existing_fits
from ..api.model import Model, load
from ..api.report import PAGE, report
from ..data.table import is_counted
from ..preparing import prepared
from ..rasters.projection import GEOTIFF
from ..store.spreadsheet import SCORED_FILE, write_csv
from ..validation.diagnostics import diagnose
from ..validation.given import new_rows
from ..validation.rules.data import extrapolation
from ..words import count
from .shared import Arguments, check_outputs, opened, say


def _saved_model(arguments: Arguments) -> tuple[Model, str | float | None]:
    """And the threshold that was asked for."""
    stored, thr = arguments.fitid is not None, arguments.thr
    model = existing_fits(arguments.model)[arguments.fitid] if stored else load(arguments.model)
    return model, float(thr) if thr and thr.replace(".", "", 1).isdigit() else thr


def run_map(arguments: Arguments) -> None:
    check_outputs([(arguments.output, GEOTIFF), (arguments.report, PAGE)], [arguments.model])
    model, thr = _saved_model(arguments)
    maps = model.predict_raster(
        arguments.layers, arguments.output, thr=thr, scenario=arguments.scenario
    )
    say(maps)
    if arguments.report:
        say(f"\nWrote {report(maps, arguments.report)}")


def run_predict(arguments: Arguments) -> None:
    check_outputs([(arguments.output, SCORED_FILE)], [arguments.model, arguments.file])
    model, thr = _saved_model(arguments)
    file, name = opened(arguments.file, arguments), model.response.name
    types = {predictor.name: predictor.levels for predictor in model.encoding.predictors}
    table = file.table(types, only_those=not (model.encoding.unnamed_columns or arguments.lags))
    if arguments.lags:
        named = {k: v for k in ("time", "groups") if isinstance(v := model.settings.get(k), str)}
        table = prepared(table, named | {"lags": arguments.lags}).table
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* far outside the data")  # the finding below says more
        added = {f"predicted_{name}": model.predict(table, thr)}
        if model.response.is_classes:
            added |= {f"probability_{k}": p for k, p in model.predict_proba(table).items()}
        if arguments.level is not None:
            interval = model.predict_interval(table, arguments.level)
            added |= {f"{end}_{name}": interval[end] for end in ("lower", "upper")}
    for finding in extrapolation(diagnose(model, new_rows(model, table, arguments.file))):
        say(f"{finding.severity}: {finding.text}", sys.stderr)
    if gaps := int(added[f"predicted_{name}"].isna().sum()):
        say(f"warning: no prediction for {count(gaps, 'row')} with gaps.", sys.stderr)
    typed, text_columns = file.as_typed()
    scored = _beside(typed, added)
    write_csv(scored, arguments.output, text_columns)
    say(f"Wrote {count(len(scored), 'row')} to {arguments.output}")


def _beside(table: pd.DataFrame, added: dict[str, pd.Series]) -> pd.DataFrame:
    """Row names become a column again, and earlier predictions are kept under another name."""
    names = list(table.columns)
    for position, name in enumerate(names):
        while name in added or name in names[:position] + names[position + 1 :]:
            names[position] = name = f"{name}_earlier"
    scored = table.set_axis(names, axis=1).assign(**{k: v.array for k, v in added.items()})
    if is_counted(table.index):
        return scored
    return scored.reset_index(names=[n or "row" for n in table.index.names], allow_duplicates=True)


def run_fits(arguments: Arguments) -> None:
    say(existing_fits(arguments.database))
