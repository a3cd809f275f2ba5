"""The command that fits or judges, and writes a report."""

from typing import Any

import pandas as pd

from ..api.assessment import assess
from ..api.charts import Charts
from ..api.comparison import Comparison, named_models
from ..api.fits import Fits
from ..api.model import Model
from ..api.report import PAGE, report
from ..api.validation import validann
from ..checks import needs
from ..data.blocks import likely_coordinates
from ..data.gap_codes import without_gap_codes
from ..data.response import PRESENCE, describe_response
from ..data.table import as_table, column_of
from ..data.times import time_of
from ..data.typed_table import TypedTable
from ..deciding import check_aims, decided
from ..methods import METHODS
from ..preparing import prepared
from ..rasters.projection import GEOTIFF
from ..reading.table_file import TableFile
from ..settings import (
    DECIDING,
    PREPARING,
    SETTINGS,
    is_sweep,
    read_settings,
    start_fit,
    usual_method,
)
from ..store.model_file import MODEL_FILE, check_can_be_stored
from ..store.workbook import WORKBOOK
from ..views.display import as_text
from ..views.pages import Disclosure, full_page
from ..words import count
from .shared import Arguments, check_outputs, loading_code, opened, say


def run_report(arguments: Arguments) -> None:
    outputs = [(arguments.output, PAGE), (arguments.save, MODEL_FILE), (arguments.fits, None)]
    outputs += [(arguments.excel, WORKBOOK), (arguments.geotiff, GEOTIFF)]
    _check_aims(arguments)  # a slip should not wait for the fit
    check_outputs(outputs, [arguments.file, arguments.newdata])
    table = opened(arguments.file, arguments).table({})
    new_file = opened(arguments.newdata, arguments) if arguments.newdata else None
    if arguments.obs or arguments.sim:
        subject, sites = _judged(as_table(table), arguments), None
    else:
        subject, sites = _fitted_and_judged(table, new_file, arguments)
    report(
        subject,
        arguments.output,
        newdata=sites,
        title=arguments.title,
        author=arguments.author,
        notes=arguments.notes,
        include_rows=not arguments.no_rows,
        row_labels=arguments.row_labels,
    )
    if sites is not None and subject.response.name in sites:
        subject = validann(subject, newdata=sites)
    say(as_text(subject, brief=True))
    say(f"\nWrote {arguments.output}")
    if arguments.figures:
        shown = Disclosure(not arguments.no_rows, arguments.row_labels)
        charts = Charts(full_page(subject, shown).figures)
        written = charts.save_all(arguments.figures, arguments.format)
        say(f"Wrote {count(len(written), 'file')} to {arguments.figures}")


def _check_aims(arguments: Arguments) -> None:
    has_new_rows = bool(arguments.newdata or arguments.judge_from)
    check_aims(read_settings(vars(arguments), (*DECIDING, *PREPARING)), has_new_rows)
    if arguments.newdata and arguments.judge_from:
        raise ValueError("--newdata and --judge-from both give the rows to judge on. Use one.")
    other_aim = has_new_rows or arguments.goals or arguments.costs
    if arguments.geotiff and (other_aim or not arguments.layers):
        raise ValueError("--geotiff goes with --layers, and with no goals, costs or new rows.")
    if arguments.figures and arguments.format != "csv":
        needs("vl_convert", "Saving a figure", "export")


def _fitted_and_judged(
    table: pd.DataFrame, new_file: TableFile | None, arguments: Arguments
) -> tuple[Any, pd.DataFrame | None]:
    """What to report, and any new rows that the report is itself to judge or map one model on."""
    typed = vars(arguments)
    ready = prepared(table, typed)
    code = "\n".join([loading_code(arguments.file, arguments), *ready.code])
    result, newdata = _fitted(ready.table, code, arguments), ready.later
    if new_file:
        types = named_models(result)[0][1].column_types
        newdata = prepared(new_file.table(types), typed | {"random_sites": None}).table
    is_mapped = arguments.layers and newdata is None
    if isinstance(result, Model) and not (is_mapped or any(typed[s.name] for s in DECIDING)):
        return result, newdata
    return decided(result, typed, newdata, arguments.geotiff), None


def _judged(table: pd.DataFrame, arguments: Arguments) -> Any:
    if not (arguments.obs and arguments.sim):
        raise ValueError("--obs and --sim go together: name both columns.")
    allowed = ("time", "groups", "positive", "kind", "gap_codes")
    fitting = [
        "response",
        "predictors",
        "newdata",
        "save",
        "fits",
        "excel",
        "goals",
        "against",
        *(s.name for s in (*PREPARING, *SETTINGS)),
    ]
    for name in fitting:
        if name not in allowed and getattr(arguments, name):
            raise ValueError(
                f"--obs and --sim fit nothing, so --{name.replace('_', '-')} has no use."
            )
    settings = read_settings(vars(arguments), (*SETTINGS, *DECIDING))
    obs, sim = column_of(table, arguments.obs, "--obs"), column_of(table, arguments.sim, "--sim")
    gap_codes = settings.get("gap_codes", True)
    if gap_codes and "kind" not in settings:
        obs = without_gap_codes(arguments.obs, obs)[0]
    if describe_response(obs, arguments.obs, settings.get("kind")).is_classes:
        fractions = sim.dtype.kind == "f" and (sim.dropna() % 1 != 0).any()
        given = {"prob" if fractions else "pred": sim}
        return assess(
            obs=obs, positive=settings.get("positive"), costs=settings.get("costs"), **given
        )
    if arguments.costs:
        raise ValueError(f"--costs applies to two classes, which '{arguments.obs}' is not.")
    time, groups = settings.get("time"), settings.get("groups")
    return validann(
        obs=obs,
        sim=sim,
        time=False
        if time is False
        else time_of(TypedTable(table), time, (arguments.obs, arguments.sim)).values,
        groups=column_of(table, groups, "--groups") if isinstance(groups, str) else None,
        gap_codes=gap_codes,
    )


def _fitted(table: pd.DataFrame, code: str, arguments: Arguments) -> Model | Comparison:
    responses = arguments.response or (
        [table.attrs["response"]] if "response" in table.attrs else []
    )
    if arguments.random_sites and not responses:
        responses = [PRESENCE]
    if not responses:
        raise ValueError("Name the column to predict with --response, or give --obs and --sim.")
    arguments.method = arguments.method or usual_method(vars(arguments))
    if arguments.save or arguments.fits or arguments.excel:
        check_can_be_stored(arguments.method)
    if arguments.save_rows and not arguments.save:
        raise ValueError("--save-rows goes with --save, which names the model file.")
    several = is_sweep(responses, vars(arguments)) or getattr(arguments, "rivals", None)
    if several and (arguments.save or arguments.excel):
        raise ValueError("--excel and --save take one model. To keep several, use --fits.")
    if len(responses) > 1 and (arguments.newdata or arguments.judge_from):
        raise ValueError("New rows are judged for one response. Take the responses in turn.")
    rivals = read_settings(vars(arguments), DECIDING).get("against", [])
    if arguments.predictors is None:
        table = table.drop(columns=rivals, errors="ignore")
    if arguments.layers and not arguments.coords:
        arguments.coords = likely_coordinates(table, surely=False)
    database = Fits(arguments.fits) if arguments.fits else None
    result = start_fit(
        arguments.method, table, responses, arguments.predictors, vars(arguments)
    ).result()
    for name, model in named_models(result):
        model.data_code = code
        if database is not None and not METHODS[model.method].can_be_stored:
            say(f"{name} is not stored, as a scikit-learn model cannot be.")
        elif database is not None:
            say(f"Stored as fit {database.add(model, name or arguments.title)} in {arguments.fits}")
    if arguments.save:
        result.save(arguments.save, arguments.save_rows)
    if arguments.excel:
        result.to_excel(arguments.excel)
    return result
