"""The section that says how a result was made."""

import pandas as pd

from ...models.model import Model
from ...version import versions
from ...words import count, listed, number
from ..blocks import Block, Code, Section, Table

_MOST_WEIGHTS_IN_CODE = 1500


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return listed(value, 300)
    return number(value, 6) if isinstance(value, float) else str(value)


def settings_table(model: Model) -> Table:
    facts = {"method": model.method} | {k: v for k, v in model.settings.items() if v is not None}
    facts["response"] = model.response.name
    if facts.get("decay") == "auto" and model.decay is not None:
        facts["decay"] = f"auto, which chose {number(model.decay)}"
    if model.method != "svem" and model.method != "esm":
        facts["act_out"] = model.ensemble.arch.act_out
    if "par_of" in model.details:
        facts["par_of"] = f"fitted as {listed(number(value, 4) for value in model.par_of)}"
    if model.rows is not None:
        facts["rows"] = f"{len(model.rows):,} used of {len(model.rows.index):,}"
        facts["cv"] = model.validation.scheme if model.validation else "none"
    table = pd.DataFrame({"Value": map(_in_words, facts.values())}, pd.Index(facts, name="Setting"))
    explanation = "Named as the Python function's arguments. The seed makes the fit repeatable."
    return Table("record", "Settings", explanation, table)


def left_out_table(model: Model) -> list[Block]:
    """For the person fitting. A report or a file never names an unused column."""
    if not model.left_out:
        return []
    table = pd.DataFrame({"Why": model.left_out}).rename_axis("Column")
    title = f"{count(len(table), 'column')} not used"
    return [Table("left_out", title, "To use one anyway, name it in predictors.", table)]


def _versions_in_words(used: dict[str, str]) -> str:
    return listed(f"{name} {version}" for name, version in used.items())


def record_section(model: Model | None) -> Section:
    about = f"Made with {_versions_in_words(versions())}."
    if model is None:
        return Section("record", "Record", about)
    if model.versions != versions():
        about += f" The model was fitted with {_versions_in_words(model.versions)}."
    blocks: list[Block] = [settings_table(model)]
    if model.method != "imported" or model.ensemble.arch.n_weights <= _MOST_WEIGHTS_IN_CODE:
        blocks.append(Code("code", "Code", "This Python repeats the fit.", model.code()))
    return Section("record", "Record", about, blocks)
