"""The manual's examples run, and its lists match the code."""

import json
import re
import shlex
from pathlib import Path

import nbformat
import numpy as np
import pytest
from landscape import folder, in_degrees, survey
from nbclient import NotebookClient
from samples import river

import validann_nb as vn
from validann_nb.checks import LIMITS
from validann_nb.cli import main
from validann_nb.methods import offered_methods

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
RELEASED = json.loads((ROOT / "tests/stored/manual_0.1.0.json").read_text("utf-8"))
NOTEBOOKS = {path.stem: path for path in sorted(ROOT.glob("example_notebooks/**/*.ipynb"))}


def text(name):
    return PAGES[name].read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(name), re.S | re.M)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_the_examples_run(name):
    run_examples(blocks(name, "python"), "".join(blocks(name, "console")).splitlines())


@pytest.mark.parametrize("name", RELEASED)
def test_the_examples_of_the_first_release_run_unchanged(name):
    run_examples(RELEASED[name]["python"], RELEASED[name]["console"])


def run_examples(python, commands):
    np.savetxt("weights.txt", np.linspace(-1, 1, 19))  # as the R example would leave it
    vn.dataset("penguins").to_csv("penguins.csv", index=False)
    river().to_csv("river.csv", index=False)
    in_degrees(survey().query("fir == 1")[:20]).to_csv("presences.csv", index=False)
    for name, warming in (("today", 0), ("warmer", 1)):
        folder(name, warming)
    exec("\n".join(python), names := {})
    assert names["vn"] is vn
    for line in commands:
        assert main(shlex.split(line)[1:]) == 0


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(name)):
        target = PAGES[name].parent / (path or name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_setting_limit_and_finding_is_listed():
    for recipe in offered_methods().values():
        assert all(f"`{name}`" in text("api.md") for name in list(recipe.defaults)[3:])
    for what, limit in LIMITS.items():
        assert f"| {what} | {limit:,} |" in text("files.md")
    rules = "".join(p.read_text("utf-8") for p in ROOT.glob("validann_nb/**/*.py"))
    listed = re.findall(r"^\| `(\w+)` \|", text("reports.md"), re.M)
    assert set(listed) == set(re.findall(r'Finding\(\s*"(\w+)"', rules))


def test_the_solutions_hold_every_exercise_and_the_exercises_no_answer():
    exercises, solutions = (
        [cell.source for cell in nbformat.read(NOTEBOOKS[f"6_teaching_lab{end}"], 4).cells]
        for end in ("", "_solutions")
    )
    for cell in exercises[1:]:
        assert "Answer" not in cell
        assert any(one.startswith(cell.removesuffix("*Your answer:*")) for one in solutions)


# The solutions run every exercise too.
@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name != "6_teaching_lab"])
def test_a_notebook_runs_and_shows_a_verdict(name):
    notebook = NotebookClient(nbformat.read(NOTEBOOKS[name], 4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any("Predictive validity" in o.get("data", {}).get("text/html", "") for o in outputs)
