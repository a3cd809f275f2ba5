"""The section that says how a result was made."""

import pandas as pd

from ...fitting.model import FittedModel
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


def record_section(model: FittedModel | None) -> Section:
    about = f"Made with {_versions_in_words(versions())}."
    if model is None:
        return Section("record", "Record", about)
    if model.versions != versions():
        about += f" The model was fitted with {_versions_in_words(model.versions)}."
    blocks: list[Block] = [settings_table(model)]
    if len(code := model.recipe.code(model)) <= _LONGEST_CODE:
        blocks.append(Code("code", "Code", "This Python repeats the fit.", code))
    return Section("record", "Record", about, blocks)
