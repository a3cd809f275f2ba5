"""Rules of the package's own shape. import-linter keeps the order of imports."""

import ast
import inspect
import re
import tomllib
from pathlib import Path

import pytest

import validann_nb as vn
from validann_nb import sklearn as wrappers
from validann_nb.methods import METHODS

PACKAGE = Path(vn.__file__).parent
DOCUMENTED_METHODS = {
    vn.Model: "predict predict_proba predict_interval suitability suitability_map save code "
    "summary equations predict_raster",
    vn.Comparison: "predict_raster",
    vn.Fits: "add name remove table",
    vn.Lab: "fit",
}
PUBLIC = {name: getattr(vn, name) for name in vn.__all__ if name != "__version__"}
PUBLIC |= {
    f"{c.__name__}.{n}": getattr(c, n)
    for c, names in DOCUMENTED_METHODS.items()
    for n in names.split()
}
PUBLIC |= {n: c for n, c in vars(wrappers).items() if re.fullmatch("(Ann|Svem)[RC].*", n)}
NEVER_CALLED = (vn.Model, vn.Validation, vn.Assessment, vn.Comparison, vn.Optimum, vn.Projection)


def test_nothing_outside_the_methods_branches_on_a_methods_name():
    found = []
    for path in PACKAGE.rglob("*.py"):
        if "methods" not in path.relative_to(PACKAGE).parts:
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Compare | ast.Match | ast.Dict | ast.Subscript):
                    parts = node.keys if isinstance(node, ast.Dict) else [node]
                    named = [
                        n
                        for part in filter(None, parts)
                        for n in ast.walk(part)
                        if isinstance(n, ast.Constant)
                    ]
                    found += [(path.name, n.lineno) for n in named if n.value in METHODS]
    assert found == []


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_argument_is_documented(name):
    thing, doc = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    assert re.match(r"[A-Z`].*\.$", doc.splitlines()[0])
    if thing not in NEVER_CALLED:
        section = re.search(r"^Parameters\n-{10}\n(.*?)(\n\n|\Z)", doc, re.S | re.M)
        documented = re.findall(r"^\**(\w+)", section[1], re.M) if section else []
        assert documented == [
            p for p in inspect.signature(thing).parameters if p not in ("self", "unknown")
        ]


def test_every_package_is_in_the_wheel():
    root = Path(__file__).parents[1]
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(p.parent.relative_to(root).parts) for p in root.glob("validann_nb/**/*.py")}
    assert found <= set(listed)
