"""Workbooks, recalculated by LibreOffice."""

import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import KINDS, curve, fit, model_of_kind, outputs

import validann_nb as vn


def recalculated(folder):
    if shutil.which("soffice") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    books = sorted(folder.glob("*.xlsx"))
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        folder / "done",
    ]
    subprocess.run([*command, *books], check=True, capture_output=True)
    return {
        b.stem: pd.read_excel(folder / "done" / b.name, keep_default_na=False, engine="openpyxl")
        for b in books
    }


def test_every_kind_of_model_predicts_as_in_python(tmp_path):
    fitted = {kind: model_of_kind(kind) for kind in KINDS}
    for kind, (model, table) in fitted.items():
        model.to_excel(f"{kind}.xlsx", table.head(14))
    for kind, sheet in recalculated(tmp_path).items():
        model, rows = fitted[kind][0], fitted[kind][1].head(14)
        assert list(sheet)[: len(model.predictors) + 1] == [*model.predictors, "predicted_y"]
        found = sheet.filter(like="probability") if model.levels else sheet["predicted_y"]
        np.testing.assert_allclose(found, outputs(model, rows), 1e-9, 1e-12, err_msg=kind)
        assert not model.levels or sheet["predicted_y"].tolist() == model.predict(rows).tolist()


def test_typed_values_count_and_text_stays_text(tmp_path):
    labels = ["=1+1", "A*", "Ab", 'say "x"']
    table = curve(120).rename(columns={"a": "=A1"}).assign(kind=np.resize(labels, 120))
    table = table.assign(y=table.y + np.arange(120) % 4, flag=table.b > 0)
    model = fit("ann", table, cv=None)
    model.to_excel("typical.xlsx")
    model.to_excel("typed.xlsx", table.head(6))
    book = openpyxl.load_workbook("typed.xlsx")
    book["Predict"]["B2"], book["Predict"]["D6"], book["Predict"]["B7"] = 1.5, "unknown", "n/a"
    book.save("typed.xlsx")
    sheets, rows = recalculated(tmp_path), table.head(4).copy()
    rows.loc[0, "b"] = 1.5
    typed = sheets["typed"]
    assert typed.columns[0] == "=A1" and typed["kind"].tolist()[:4] == labels
    np.testing.assert_allclose(typed["predicted_y"][:4].astype(float), model.predict(rows))
    assert pd.to_numeric(typed["predicted_y"][4:], errors="coerce").isna().all()
    np.testing.assert_allclose(sheets["typical"]["predicted_y"], model.predict(sheets["typical"]))


def test_it_replaces_only_its_own_kind_and_keeps_to_the_limits():
    model = fit("ann", curve(), cv=None)
    curve().to_excel("data.xlsx")
    with pytest.raises(ValueError, match="not a workbook of a model"):
        model.to_excel("data.xlsx")
    for _ in range(2):
        model.to_excel("model.xlsx")
    with pytest.raises(ValueError, match="cells in a workbook"):
        model.to_excel("model.xlsx", curve(400_000))
    with pytest.raises(ValueError, match="no weights"):
        vn.estimator(pytest.importorskip("sklearn.svm").SVR(), curve(), "y", cv=None).workbook()
