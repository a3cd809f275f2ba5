"""What a report holds. How it behaves is tested in browser/."""

import json
import re
import subprocess
import sys

import altair as alt
import numpy as np
import pandas as pd
import pytest
from samples import AWKWARD_NAMES, classes, curve, fit, sites

import validann_nb as vn
from validann_nb.version import __version__


def written(subject, **options):
    """The page without its scripts, and the data that the scripts get."""
    page = vn.report(subject, "r.html", **options).read_text("utf-8")
    scene = re.search(r'<script type="application/json" id="scene">(.*?)</script>', page, re.S)
    return page[page.index("<body") : scene.start()], scene[1]


def test_a_report_leads_with_held_out_scores_and_ends_with_its_record(any_model):
    text, _ = written(any_model[0], title="My <title>")
    order = ["My &lt;title&gt;", "Predictive validity", "Held-out rows", "Training rows", "seed=1"]
    assert sorted(order, key=text.index) == order
    assert f"validann_nb {__version__}" in text
    assert text.count("<h3>") <= text.count('class="vn-explain"') + 1  # all but the findings
    for target in re.findall(r'href="#(.*?)"', text):
        assert f'id="{target}"' in text


def test_charts_are_ordinary_altair_charts_with_tooltips(any_model):
    charts = vn.validann(any_model[0]).charts
    assert {"importance", "profile", "sensitivity"} <= set(charts)
    for name, chart in charts.items():
        spec = chart.properties(title="Mine").to_dict(validate=True)
        assert "tooltip" in json.dumps(spec), name
        assert spec["description"]


def test_the_users_altair_theme_stays_out_of_a_report():
    model = fit("ann", curve())
    with alt.theme.enable("dark"):
        _, themed = written(model)
    assert themed == written(model)[1]


def test_users_text_stays_text():
    names = [*AWKWARD_NAMES, "<img src=x onerror=alert(1)>", "{{ 7 * 7 }}"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 8)), columns=names)
    model = fit("ann", table.assign(y=["<b>x</b>", "&amp;"] * 30))
    for markup in (*written(model), model._repr_html_(), vn.assess(model)._repr_html_()):
        assert not re.search("<img|<b>|</script>", markup)
    assert "{{ 7 * 7 }}" in written(model)[0]


def test_an_unused_column_is_never_in_a_report():
    table = curve().assign(salary=777_123.0 + np.arange(80), patient=[f"P-{n}" for n in range(80)])
    for model in (
        fit("ann", table, predictors=["a", "b"]),
        fit("ann", table.drop(columns="salary")),
    ):
        for options in ({}, {"newdata": table}):
            assert not re.search(
                r"salary|777,?1\d\d\b|patient|P-7", "".join(written(model, **options))
            )


@pytest.mark.parametrize("new", [False, True])
@pytest.mark.parametrize(
    ("method", "table", "settings"),
    [
        ("ann", curve(), {}),
        ("ann", curve(), {"predictors": ["a"]}),
        ("ann", classes(), {"predictors": ["a", "b"]}),
        ("svem", curve(30), {}),
        ("esm_net", sites(), {"coords": ["east", "north"]}),
    ],
)
def test_without_rows_no_rows_name_or_value_is_there(method, table, settings, new):
    table = table.set_axis([f"person{n}" for n in range(len(table))])
    table = table.assign(a=table.a + 1000)
    if table.y.dtype == float:
        table.loc["person5", "y"] = 77.7777
    model, options = fit(method, table, **settings), {"newdata": table if new else None}
    text, scene = written(model, include_rows=False, **options)
    assert "person" not in text + scene and not re.search(r"\b77\.7[78]", text + scene)
    numbers = np.array(re.findall(r"\d+\.\d+", scene + text.replace(",", "")), float)
    for value in table.a.quantile([0, 0.5, 1], interpolation="lower"):
        assert np.abs(numbers - value).min() > 1e-6
    for columns in json.loads(scene)["tables"].values():
        assert not columns.get("row")


def test_a_report_on_a_thousand_rows_is_small():
    model = vn.ann(vn.dataset("ar9"), "x_t", seed=1)
    assert vn.report(model, "r.html").stat().st_size < 1_500_000


def test_a_large_report_is_thinned_keeps_the_extremes_and_counts_every_row():
    obs = np.random.default_rng(0).normal(size=300_000)
    sim = 0.9 * obs
    sim[123_456] = 55.5
    text, scene = written(vn.validann(obs=obs, sim=sim, time=True))
    assert len(scene) < 1_000_000 and "55.5" in scene
    assert "300,000 given rows" in text and "thinned" in text


def test_importing_and_fitting_load_neither_altair_nor_the_widgets():
    code = (
        "import sys, validann_nb as vn; repr(vn.ann(vn.dataset('iris'), 'Species'))\n"
        "assert not {'altair', 'ipywidgets', 'scipy.stats', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
