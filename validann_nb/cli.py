"""The validann-nb command: its options, and how it ends."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from .api.charts import FORMATS
from .commands.launching import run_lab, run_serve
from .commands.reporting import run_report
from .commands.saved import run_fits, run_map, run_predict
from .commands.shared import say
from .data.datasets import DATASETS
from .methods import offered_methods
from .settings import (
    DECIDING,
    PREPARING,
    READING,
    SETTINGS,
    YES_NO,
    Setting,
)
from .version import __version__
from .widget.limits import Limits
from .words import suggestion


def _add_settings(group: Any, settings: Sequence[Setting]) -> None:
    for setting in settings:
        offered = offered_methods()
        methods = [name for name in offered if setting.applies_to(name)]
        only = f" [{', '.join(methods)}]" if 0 < len(methods) < len(offered) else ""
        extra: dict[str, Any] = {"nargs": "+"} if setting.several else {}
        if setting.of_columns:
            extra["metavar"] = "COL"
        elif setting.choices:
            extra["choices"] = setting.choices
        if extra.get("choices") == YES_NO:
            extra |= {"nargs": "?", "const": "yes"}
        group.add_argument(
            f"--{setting.name.replace('_', '-')}",
            help=setting.help.replace("%", "%%") + only,
            **extra,
        )


def _add_model(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("model", metavar="MODEL", help="a saved model, or with --fitid a database")
    sub.add_argument("--fitid", type=int, help="the id of a fit in the database")
    sub.add_argument("--thr", help="for two classes, a probability or a threshold's name")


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

    table = f"a text, Excel, Parquet, Stata or ARFF file, or a bundled set: {', '.join(DATASETS)}"
    sub = command(
        "report", run_report, "Fit a model, or judge predictions, and write an HTML report."
    )
    sub.add_argument("file", metavar="FILE", help=table)
    sub.add_argument("-o", "--output", required=True, metavar="OUT.html", help="the report")
    sub.add_argument(
        "--response", nargs="+", action="extend", metavar="COL", help="what to predict"
    )
    sub.add_argument(
        "--predictors", nargs="+", metavar="COL", help="by default, all usable columns"
    )
    sub.add_argument(
        "--method",
        choices=offered_methods(),
        help="default: committee, or ann if you set its size, decay or such",
    )
    sub.add_argument("--obs", metavar="COL", help="observed values; with --sim, nothing is fitted")
    sub.add_argument("--sim", metavar="COL", help="another model's predicted values or classes")
    sub.add_argument("--newdata", metavar="FILE", help="judge the fitted model on these rows")
    sub.add_argument("--title", help="the report's title")
    sub.add_argument("--author", help="who made the report")
    sub.add_argument("--notes", help="text to stand under the title")
    sub.add_argument("--no-rows", action="store_true", help="leave out all row-level values")
    sub.add_argument("--row-labels", action="store_true", help="name rows as the file does")
    sub.add_argument("--save", metavar="MODEL", help="also save the model to this file")
    sub.add_argument("--save-rows", action="store_true", help="keep the fitted rows in that file")
    sub.add_argument("--fits", metavar="DATABASE", help="also add the models to this database")
    sub.add_argument("--excel", metavar="OUT.xlsx", help="also write the model as a workbook")
    sub.add_argument("--geotiff", metavar="OUT.tif", help="with --layers, also write the map")
    sub.add_argument("--figures", metavar="FOLDER", help="also write each chart and its numbers")
    sub.add_argument("--format", choices=FORMATS, default="svg", help="of those; default: svg")
    _add_settings(sub.add_argument_group("preparing the table"), PREPARING)
    _add_settings(sub.add_argument_group("fitting"), SETTINGS)
    _add_settings(sub.add_argument_group("deciding"), DECIDING)
    _add_settings(sub.add_argument_group("reading the file"), READING)

    sub = command("predict", run_predict, "Score a file with a saved model.")
    _add_model(sub)
    sub.add_argument("file", metavar="FILE", help=table)
    sub.add_argument(
        "-o", "--output", required=True, metavar="OUT.csv", help="FILE plus predictions"
    )
    sub.add_argument("--level", type=float, help="add a prediction interval, such as 0.9")
    _add_settings(sub, [setting for setting in PREPARING if setting.name == "lags"])
    _add_settings(sub.add_argument_group("reading the file"), READING)

    sub = command("map", run_map, "Predict every cell of some layers with a saved model.")
    _add_model(sub)
    sub.add_argument("layers", nargs="+", metavar="LAYERS", help="GeoTIFFs, or a folder of them")
    sub.add_argument("-o", "--output", required=True, metavar="OUT.tif", help="the predictions")
    sub.add_argument("--scenario", nargs="+", metavar="LAYERS", help="a second set, to compare")
    sub.add_argument("--report", metavar="OUT.html", help="also write a report with the maps")

    sub = command("fits", run_fits, "List a database of fits.")
    sub.add_argument("database", metavar="DATABASE")

    sub = command(
        "lab", run_lab, "Copy the example notebooks to a folder, and open JupyterLab there."
    )
    sub.add_argument("folder", nargs="?", default="validann_notebooks", metavar="FOLDER")
    sub.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    sub.add_argument("--solutions", action="store_true", help="also copy the exercises' answers")
    sub.epilog = "Further options at the end, such as --port 8890, go to JupyterLab."

    sub = command("serve", run_serve, "Serve the Lab as a web page, with these tables on offer.")
    sub.add_argument("files", nargs="*", metavar="FILE", help=table)
    sub.add_argument("--host", default="127.0.0.1", help="by default, this machine only")
    sub.add_argument("--port", type=int, default=8866)
    sub.add_argument("--token", help="what visitors need; beyond this machine one is made up")
    for limit in fields(Limits):
        about = f"{limit.metadata['help']}; default: {limit.default}"
        sub.add_argument(
            f"--{limit.name.replace('_', '-')}",
            type=int,
            default=limit.default,
            metavar="N",
            help=about,
        )
    _add_settings(sub.add_argument_group("reading the files"), READING)
    return parser


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if arguments.run is run_lab:
        # All from the first unknown option on is JupyterLab's; its value is not our FOLDER.
        cut = argv.index(others[0]) if others else len(argv)
        return parser.parse_args(argv[:cut], argparse.Namespace(for_jupyter=argv[cut:]))
    if others:
        options = [f"--{name.replace('_', '-')}" for name in vars(arguments)]
        parser.error(f"'{others[0]}' is not an option. {suggestion(others[0], options)}")
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", sys.stderr)
            arguments.run(arguments)
    except (ValueError, OSError) as error:
        say(f"validann-nb: {error}", sys.stderr)
        return 2
    except MemoryError:
        say("validann-nb: there is not enough memory. Use fewer rows or columns.", sys.stderr)
        return 2
    except KeyboardInterrupt:
        say("validann-nb: interrupted.", sys.stderr)
        return 130
    return 0
