"""The validann-nb command."""

import argparse
import signal
import subprocess
import sys
import warnings
from collections.abc import Sequence
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from .atomic import writable_path
from .data.datasets import DATASETS, dataset
from .data.reading import read_table
from .data.response import describe_response
from .data.table import as_table, column_of, time_of
from .models.comparison import Comparison, named_models
from .models.methods import METHODS
from .models.model import Model
from .settings import (
    READING,
    SETTINGS,
    YES_NO,
    Setting,
    is_sweep,
    read_settings,
    reading_code,
    start_fit,
)
from .store.fits import Fits, existing_fits
from .store.model_file import load
from .store.spreadsheet import write_csv
from .validation.assessment import assess
from .validation.evaluation import evaluate
from .validation.given import new_rows
from .validation.rules.data import extrapolation
from .validation.validann import validann
from .version import __version__
from .views.display import as_text
from .views.report import report
from .views.text import printable
from .words import count, suggestion

Arguments = argparse.Namespace


def _add_settings(group: Any, settings: Sequence[Setting]) -> None:
    for setting in settings:
        methods = [name for name in METHODS if setting.applies_to(name)]
        only = f" [{', '.join(methods)}]" if 0 < len(methods) < len(METHODS) else ""
        extra: dict[str, Any] = {"nargs": "+"} if setting.several else {}
        if setting.of_columns:
            extra["metavar"] = "COL"
        elif setting.choices:
            extra["choices"] = setting.choices
        if extra.get("choices") == YES_NO:
            extra |= {"nargs": "?", "const": "yes"}
        group.add_argument(f"--{setting.name.replace('_', '-')}", help=setting.help + only, **extra)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="validann-nb", description="Fit small neural networks and learn whether to trust them."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(run=run)
        return sub

    table = f"a CSV, TSV or Excel file, or a bundled set: {', '.join(DATASETS)}"
    sub = command("report", _report, "Fit a model, or judge predictions, and write an HTML report.")
    sub.add_argument("file", metavar="FILE", help=table)
    sub.add_argument("-o", "--output", required=True, metavar="OUT.html", help="the report")
    sub.add_argument(
        "--response", nargs="+", action="extend", metavar="COL", help="what to predict"
    )
    sub.add_argument(
        "--predictors", nargs="+", metavar="COL", help="by default, all usable columns"
    )
    sub.add_argument("--method", choices=METHODS, default="ann", help="default: ann")
    sub.add_argument("--obs", metavar="COL", help="observed values; with --sim, nothing is fitted")
    sub.add_argument("--sim", metavar="COL", help="another model's predicted values or classes")
    sub.add_argument("--newdata", metavar="FILE", help="judge the fitted model on these rows")
    sub.add_argument("--title", help="the report's title")
    sub.add_argument("--no-rows", action="store_true", help="leave out all row-level values")
    sub.add_argument("--save", metavar="MODEL", help="also save the model to this file")
    sub.add_argument("--fits", metavar="DATABASE", help="also add the models to this database")
    _add_settings(sub.add_argument_group("fitting"), SETTINGS)
    _add_settings(sub.add_argument_group("reading the file"), READING)

    sub = command("predict", _predict, "Score a file with a saved model.")
    sub.add_argument("model", metavar="MODEL", help="a saved model, or with --fitid a database")
    sub.add_argument("file", metavar="FILE", help=table)
    sub.add_argument(
        "-o", "--output", required=True, metavar="OUT.csv", help="FILE plus predictions"
    )
    sub.add_argument("--fitid", type=int, help="the id of a fit in the database")
    sub.add_argument("--level", type=float, help="add a prediction interval, such as 0.9")
    sub.add_argument("--thr", help="for two classes, a probability or an ESM threshold's name")
    _add_settings(sub.add_argument_group("reading the file"), READING)

    sub = command("fits", _fits, "List a database of fits.")
    sub.add_argument("database", metavar="DATABASE")

    sub = command("lab", _lab, "Copy the example notebooks to a folder, and open JupyterLab there.")
    sub.add_argument("folder", nargs="?", default="validann_notebooks", metavar="FOLDER")
    sub.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    sub.epilog = "Other options, such as --port 8890, go to JupyterLab."
    return parser


def _say(text: object, file: Any = None) -> None:
    encoding = (file or sys.stdout).encoding or "utf-8"
    print(printable(str(text)).encode(encoding, "replace").decode(encoding), file=file)


def _table(name: str, arguments: Arguments) -> tuple[pd.DataFrame, str]:
    """The table, and the Python that loads it."""
    if name in DATASETS and not Path(name).is_file():
        return dataset(name), f"data = vn.dataset({name!r})"
    options = read_settings(vars(arguments), READING)
    return read_table(name, **options), reading_code(Path(name).name, options)


def _check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Before any work is done, and so that no file that is needed gets overwritten."""
    taken = {Path(name).expanduser().resolve() for name in inputs if name}
    for name in filter(None, outputs):
        if (path := writable_path(name)) in taken:
            raise ValueError(f"'{name}' is already used in this command. Choose another name.")
        taken.add(path)


def _report(arguments: Arguments) -> None:
    outputs = [arguments.output, arguments.save, arguments.fits]
    _check_outputs(outputs, [arguments.file, arguments.newdata])
    table, code = _table(arguments.file, arguments)
    newdata = _table(arguments.newdata, arguments)[0] if arguments.newdata else None
    if arguments.obs or arguments.sim:
        subject = _judged(as_table(table), arguments)
    else:
        subject = _fitted(table, code, arguments)
    options = {"title": arguments.title, "include_rows": not arguments.no_rows}
    report(subject, arguments.output, newdata=newdata, **options)
    if newdata is not None and subject.response.name in newdata:
        subject = validann(subject, newdata=newdata)
    _say(as_text(subject, brief=True))
    _say(f"\nWrote {arguments.output}")


def _judged(table: pd.DataFrame, arguments: Arguments) -> Any:
    if not (arguments.obs and arguments.sim):
        raise ValueError("--obs and --sim go together: name both columns.")
    allowed = ("time", "positive", "kind")
    fitting = ["response", "predictors", "newdata", "save", "fits", *(s.name for s in SETTINGS)]
    for name in fitting:
        if name not in allowed and getattr(arguments, name):
            raise ValueError(
                f"--obs and --sim fit nothing, so --{name.replace('_', '-')} has no use."
            )
    settings = read_settings(vars(arguments), SETTINGS)
    obs, sim = column_of(table, arguments.obs, "--obs"), column_of(table, arguments.sim, "--sim")
    if describe_response(obs, arguments.obs, settings.get("kind")).is_classes:
        fractions = sim.dtype.kind == "f" and (sim.dropna() % 1 != 0).any()
        given = {"prob" if fractions else "pred": sim}
        return assess(obs=obs, positive=settings.get("positive"), **given)
    time = settings.get("time")
    return validann(
        obs=obs, sim=sim, time=False if time is False else time_of(table, time, True)[0]
    )


def _fitted(table: pd.DataFrame, code: str, arguments: Arguments) -> Model | Comparison:
    responses = arguments.response or (
        [table.attrs["response"]] if "response" in table.attrs else []
    )
    if not responses:
        raise ValueError("Name the column to predict with --response, or give --obs and --sim.")
    if is_sweep(responses, vars(arguments)) and (arguments.save or arguments.newdata):
        raise ValueError("--save and --newdata take one model. To keep several, use --fits.")
    database = Fits(arguments.fits) if arguments.fits else None
    result = start_fit(
        arguments.method, table, responses, arguments.predictors, vars(arguments)
    ).result()
    for name, model in named_models(result):
        model.data_code = code
        if database is not None:
            _say(
                f"Stored as fit {database.add(model, name or arguments.title)} in {arguments.fits}"
            )
    if arguments.save:
        result.save(arguments.save)
    return result


def _predict(arguments: Arguments) -> None:
    _check_outputs([arguments.output], [arguments.model, arguments.file])
    stored = arguments.fitid is not None
    model = existing_fits(arguments.model)[arguments.fitid] if stored else load(arguments.model)
    table, name = _table(arguments.file, arguments)[0], model.response.name
    thr = arguments.thr
    thr = float(thr) if thr and thr.replace(".", "", 1).isdigit() else thr
    added = {f"predicted_{name}": model.predict(table, thr)}
    if model.response.is_classes:
        added |= {f"probability_{k}": chance for k, chance in model.predict_proba(table).items()}
    if arguments.level is not None:
        interval = model.predict_interval(table, arguments.level)
        added |= {f"{end}_{name}": interval[end] for end in ("lower", "upper")}
    for finding in extrapolation(evaluate(model, new_rows(model, table, arguments.file))):
        _say(f"{finding.severity}: {finding.text}", sys.stderr)
    if gaps := int(added[f"predicted_{name}"].isna().sum()):
        _say(f"warning: no prediction for {count(gaps, 'row')} with gaps.", sys.stderr)
    renamed = {column: f"{column}_earlier" for column in table if column in added}
    scored = table.rename(columns=renamed).assign(**added)
    if not table.index.equals(pd.RangeIndex(len(table))):
        scored = scored.reset_index(names=table.index.name or "row", allow_duplicates=True)
    write_csv(scored, arguments.output)
    _say(f"Wrote {count(len(scored), 'row')} to {arguments.output}")


def _fits(arguments: Arguments) -> None:
    _say(existing_fits(arguments.database))


def _lab(arguments: Arguments) -> None:
    folder = Path(arguments.folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in files("validann_nb.example_notebooks").iterdir():
        if notebook.name.endswith(".ipynb") and not (folder / notebook.name).exists():
            with (folder / notebook.name).open("xb") as copy:
                copy.write(notebook.read_bytes())
    _say(f"The example notebooks are in {folder}. Any that were there are untouched.")
    if arguments.copy_only:
        return
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is not installed. Install it with: pip install jupyterlab")
    sys.stdout.flush()
    command = [sys.executable, "-m", "jupyterlab", *arguments.for_jupyter]
    with subprocess.Popen(command, cwd=folder) as jupyter:
        # Ctrl-C is JupyterLab's to answer: it asks before it shuts kernels down.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    if jupyter.returncode:
        raise ValueError("JupyterLab stopped with an error; its messages are above.")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.run is not _lab:
        options = [f"--{name.replace('_', '-')}" for name in vars(arguments)]
        parser.error(f"'{others[0]}' is not an option. {suggestion(others[0], options)}")
    arguments.for_jupyter = others
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}", sys.stderr)
            arguments.run(arguments)
    except (ValueError, OSError) as error:
        _say(f"validann-nb: {error}", sys.stderr)
        return 2
    except MemoryError:
        _say("validann-nb: there is not enough memory. Use fewer rows or columns.", sys.stderr)
        return 2
    except KeyboardInterrupt:
        _say("validann-nb: interrupted.", sys.stderr)
        return 130
    return 0
