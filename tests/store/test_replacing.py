"""A file is replaced only by one of its kind."""

from pathlib import Path

import pytest
from samples import curve, fit

import validann_nb as vn
from validann_nb.cli import main


@pytest.fixture
def files(monkeypatch):
    model = fit("ann", curve(), cv=None)
    vn.Fits("fits.db").add(model)
    model.save("m.vnn")
    vn.report(model, "r.html")
    curve().to_csv("d.csv", index=False)
    curve().to_csv("other.csv", index=False)
    monkeypatch.setattr(
        "validann_nb.commands.reporting.start_fit", lambda *_: pytest.fail("a fit began")
    )
    before = {path: path.read_bytes() for path in Path().iterdir()}
    yield model
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "line",
    [
        "report d.csv --response y -o new.html --save fits.db",
        "report d.csv --response y -o new.html --save other.csv",
        "report d.csv --response y -o new.html --fits m.vnn",
        "report d.csv --response y -o fits.db",
        "report d.csv --response y -o m.vnn",
        "predict m.vnn d.csv -o fits.db",
        "predict m.vnn d.csv -o other.csv",
        "predict m.vnn d.csv -o r.html",
    ],
)
def test_another_kind_of_file_is_never_replaced(files, line, capsys):
    assert main(line.split()) == 2
    assert "not a" in capsys.readouterr().err


def test_nor_from_python(files):
    with pytest.raises(ValueError, match="not a model file"):
        files.save("fits.db")
    with pytest.raises(ValueError, match="not a web page"):
        vn.report(files, "m.vnn")


def test_a_read_only_file_is_never_changed(files):
    for path in Path().iterdir():
        path.chmod(0o444)
    for write in (
        lambda: files.save("m.vnn"),
        lambda: vn.report(files, "r.html"),
        lambda: vn.Fits("fits.db").add(files),
        lambda: vn.Fits("fits.db").remove(1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert main(["report", "d.csv", "--response", "y", "-o", "n.html", "--fits", "fits.db"]) == 2
    assert len(vn.Fits("fits.db")) == 1
