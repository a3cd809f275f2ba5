"""The section that says how a result was made."""

import pandas as pd

from ...fitting.model import FittedModel, Variable
from ...validation.comparison import ComparedModels
from ...validation.contest import Contested
from ...version import versions
from ...words import count, listed, number
from ..blocks import Block, Code, Section, Table

_LONGEST_CODE = 35_000  # an imported network's lists every weight


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return listed(value, 300)
    return number(value, 6) if isinstance(value, float) else str(value)


def settings_table(model: FittedModel) -> Table:
    facts = {"method": model.method} | {k: v for k, v in model.settings.items() if v is not None}
    facts["response"] = model.response.name
    facts |= model.recipe.facts(model)
    if model.fitted_rows:
        total = model.digest.table_rows if model.digest else len(getattr(model.rows, "index", ()))
        facts["rows"] = f"{model.fitted_rows:,} used of {total:,}"
        facts["cv"] = model.folds_in_words or "none"
    table = pd.DataFrame({"Value": map(_in_words, facts.values())}, pd.Index(facts, name="Setting"))
    explanation = "Named as the Python function's arguments. The seed makes the fit repeatable."
    return Table("record", "Settings", explanation, table)


def left_out_table(model: FittedModel) -> list[Block]:
    """For the person fitting. A report or a file never names an unused column."""
    if not model.left_out:
        return []
    table = pd.DataFrame({"Why": model.left_out}).rename_axis("Column")
    title = f"{count(len(table), 'column')} not used"
    return [Table("left_out", title, "To use one anyway, name it in predictors.", table)]


def _versions_in_words(used: dict[str, str]) -> str:
    return listed(f"{name} {version}" for name, version in used.items())


def _unwritten_folds(model: FittedModel) -> list[Variable]:
    given = (model.settings.get(name) for name in ("cv", "partition"))
    return [value for value in given if isinstance(value, Variable)]


def comparison_code(comparison: ComparedModels) -> str:
    """Each model's own call, after the lines that they share. One lends the others its folds."""
    shared: dict[str, None] = {}
    calls = []
    for numbers in comparison.by_response().values():
        models = {comparison.names[n]: comparison.models[n] for n in numbers}
        ordered = sorted(models, key=lambda name: bool(_unwritten_folds(models[name])))
        lender = ordered[0]
        for name in ordered:
            model = models[name]
            borrowed = [] if _unwritten_folds(models[lender]) else _unwritten_folds(model)
            before, _, call = model.recipe.code(model).rpartition("model = vn.")
            defined = [f"# Define `{folds}` as for that fit." for folds in borrowed]
            shared |= dict.fromkeys(line for line in before.splitlines() if line not in defined)
            calls += [f"{folds} = models[{lender!r}].folds" for folds in borrowed]
            calls.append(f"models[{name!r}] = vn.{call}")
        if isinstance(comparison, Contested):
            calls += _contest_code(comparison)
        elif len(models) > 1:
            calls.append(f"names = {list(models)!r}")
            calls.append("comparison = vn.compare(*map(models.get, names), names=names)")
            calls.append("print(comparison)")
    return "\n".join([*shared, "models = {}", *calls])


def _contest_code(comparison: Contested) -> list[str]:
    columns = comparison.contest.rival_columns
    rivals = {name: column or Variable("its_predictions") for name, column in columns.items()}
    return [
        "# `newdata` is the table of new rows.",
        f"names, rivals = {comparison.names!r}, {rivals!r}",
        "print(vn.compare(*map(models.get, names), names=names, newdata=newdata, rivals=rivals))",
    ]


def record_section(subject: FittedModel | ComparedModels | None) -> Section:
    about, blocks = f"Made with {_versions_in_words(versions())}.", list[Block]()
    if subject is None:
        return Section("record", "Record", about)
    if isinstance(subject, FittedModel):
        if subject.versions != versions():
            about += f" The model was fitted with {_versions_in_words(subject.versions)}."
        blocks.append(settings_table(subject))
        code, what = subject.recipe.code(subject), "fit"
    else:
        code, what = comparison_code(subject), "comparison"
    if len(code) <= _LONGEST_CODE:
        blocks.append(Code("code", "Code", f"This Python repeats the {what}.", code))
    return Section("record", "Record", about, blocks)
