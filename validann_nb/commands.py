"""What each command of validann-nb does."""

import argparse
import subprocess
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from .api.assessment import assess
from .api.charts import Charts
from .api.comparison import Comparison, named_models
from .api.fits import Fits, existing_fits
from .api.model import Model, load
from .api.report import PAGE, report
from .api.validation import validann
from .checks import needs
from .data.blocks import likely_coordinates
from .data.datasets import DATASETS, dataset
from .data.gap_codes import without_gap_codes
from .data.response import PRESENCE, describe_response
from .data.table import as_table, column_of, is_counted
from .data.times import time_of
from .data.typed_table import TypedTable
from .deciding import check_aims, decided
from .methods import METHODS
from .preparing import prepared
from .rasters.projection import GEOTIFF
from .reading.table_file import TableFile
from .resources import resource_folder
from .settings import (
    DECIDING,
    PREPARING,
    READING,
    SETTINGS,
    is_sweep,
    read_settings,
    reading_code,
    start_fit,
    usual_method,
)
from .store.model_file import MODEL_FILE, check_can_be_stored
from .store.spreadsheet import SCORED_FILE, write_csv
from .store.workbook import WORKBOOK
from .validation.diagnostics import diagnose
from .validation.given import new_rows
from .validation.rules.data import extrapolation
from .views.display import as_text
from .views.pages import Disclosure, full_page
from .views.text import printable
from .widget.limits import Limits
from .words import count
from .writing import FileKind, check_not_read_only, check_replaceable

Arguments = argparse.Namespace


def say(text: object, file: Any = None) -> None:
    encoding = getattr(file or sys.stdout, "encoding", None) or "utf-8"
    print(printable(str(text)).encode(encoding, "replace").decode(encoding), file=file)


def _open(name: str, arguments: Arguments) -> TableFile:
    if name in DATASETS and not Path(name).is_file():
        return TableFile(dataset(name))
    return TableFile(name, **read_settings(vars(arguments), READING))


def _loading_code(name: str, arguments: Arguments) -> str:
    if name in DATASETS and not Path(name).is_file():
        return f"data = vn.dataset({name!r})"
    return reading_code(Path(name).name, read_settings(vars(arguments), READING))


def _check_outputs(
    outputs: Sequence[tuple[str | None, FileKind | None]], inputs: Sequence[str | None]
) -> None:
    """Before any work is done, and so that no file that is needed gets overwritten."""
    taken = {Path(name).expanduser().resolve() for name in inputs if name}
    for name, kind in outputs:
        if name:
            if Path(name).expanduser().resolve() in taken:
                raise ValueError(f"'{name}' is already used in this command. Choose another name.")
            taken.add(check_replaceable(name, kind) if kind else check_not_read_only(name))


def run_report(arguments: Arguments) -> None:
    outputs = [(arguments.output, PAGE), (arguments.save, MODEL_FILE), (arguments.fits, None)]
    outputs += [(arguments.excel, WORKBOOK), (arguments.geotiff, GEOTIFF)]
    _check_aims(arguments)  # a slip should not wait for the fit
    _check_outputs(outputs, [arguments.file, arguments.newdata])
    table = _open(arguments.file, arguments).table({})
    new_file = _open(arguments.newdata, arguments) if arguments.newdata else None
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
    code = "\n".join([_loading_code(arguments.file, arguments), *ready.code])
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


def _saved_model(arguments: Arguments) -> tuple[Model, str | float | None]:
    """And the threshold that was asked for."""
    stored, thr = arguments.fitid is not None, arguments.thr
    model = existing_fits(arguments.model)[arguments.fitid] if stored else load(arguments.model)
    return model, float(thr) if thr and thr.replace(".", "", 1).isdigit() else thr


def run_map(arguments: Arguments) -> None:
    _check_outputs([(arguments.output, GEOTIFF), (arguments.report, PAGE)], [arguments.model])
    model, thr = _saved_model(arguments)
    maps = model.predict_raster(
        arguments.layers, arguments.output, thr=thr, scenario=arguments.scenario
    )
    say(maps)
    if arguments.report:
        say(f"\nWrote {report(maps, arguments.report)}")


def run_predict(arguments: Arguments) -> None:
    _check_outputs([(arguments.output, SCORED_FILE)], [arguments.model, arguments.file])
    model, thr = _saved_model(arguments)
    file, name = _open(arguments.file, arguments), model.response.name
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


def run_lab(arguments: Arguments) -> None:
    folder = Path(arguments.folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    pattern = "**/*.ipynb" if arguments.solutions else "*.ipynb"
    for notebook in resource_folder("example_notebooks").glob(pattern):
        if not (folder / notebook.name).exists():
            with (folder / notebook.name).open("xb") as copy:
                copy.write(notebook.read_bytes())
    say(f"The example notebooks are in {folder}. Any that were there are untouched.")
    if arguments.copy_only:
        return
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is not installed. Install it with: pip install jupyterlab")
    sys.stdout.flush()
    command = [sys.executable, "-m", "jupyterlab", *arguments.for_jupyter]
    jupyter = subprocess.Popen(command, cwd=folder)
    while jupyter.returncode is None:
        with suppress(KeyboardInterrupt):  # Ctrl-C is JupyterLab's to answer; it asks first
            jupyter.wait()
    if jupyter.returncode:
        raise ValueError("JupyterLab stopped with an error; its messages are above.")


def run_serve(arguments: Arguments) -> None:
    needs("voila", "Serving", "serve")
    from .serving import serve
    from .widget.sources import Source

    limits = Limits(**{limit.name: getattr(arguments, limit.name) for limit in fields(Limits)})
    tables = [
        Source(
            as_table(_open(name, arguments).table({})),
            Path(name).name,
            _loading_code(name, arguments),
        )
        for name in arguments.files
    ]
    serve(tables, arguments.host, arguments.port, arguments.token, limits, say)
