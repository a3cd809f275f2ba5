"""A model as a workbook of live formulas.

The first sheet is the user's. On the next two, the same row holds the networks' inputs and each
member's outputs; the last two hold the weights and the labels.
"""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.styles import Font
lazy from openpyxl.utils import get_column_letter
lazy from openpyxl.worksheet.datavalidation import DataValidation
lazy from python_calamine import CalamineError, CalamineWorkbook

from ..arrays import Array
from ..checks import needs, within_limit
from ..data.encoding import Predictor
from ..fitting.equations import networks_of
from ..fitting.model import FittedModel
from ..writing import FileKind, first_bytes

WORKBOOK = FileKind(
    "a workbook of a model",
    lambda path: first_bytes(path).startswith(b"PK") and _is_ours(path),
)
_SHEETS = ("Predict", "Inputs", "Members", "Weights", "Labels")
# Each works on a whole array inside SUMPRODUCT, which MAX and IF would not.
_ACTIVATIONS = {
    "tanh": "TANH({0})",
    "sigmoid": "(1+TANH(({0})/2))/2",
    "linear": "({0})",
    "exp": "EXP({0})",
    "relu": "({0}+ABS({0}))/2",
}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


class _Formula(str):
    """Only these are written as formulas, so users' text stays text."""


def _is_ours(path: Any) -> bool:
    try:
        return tuple(CalamineWorkbook.from_path(path).sheet_names) == _SHEETS
    except CalamineError:
        return False


def _cells(sheet: str, row: int, column: int, columns: int = 1, rows: int = 1) -> str:
    """An address, from positions that count from 0. Rows of the first three sheets are relative."""
    anchor = "" if sheet in _SHEETS[:3] else "$"
    corners = dict.fromkeys([(row, column), (row + rows - 1, column + columns - 1)])
    return f"{sheet}!" + ":".join(f"${get_column_letter(c + 1)}{anchor}{r + 1}" for r, c in corners)


class _Sheets:
    def __init__(self, model: FittedModel) -> None:
        self.model, self.stack = model, networks_of(model).active
        self.arch, self.members = self.stack.arch, len(self.stack.weights)
        self.block = 1 + self.arch.inputs + self.arch.outputs  # rows of weights for each member
        self.classes = len(model.predictors)  # their row among the labels

    def weights(self) -> Iterator[list[float]]:
        yield self.stack.shares.tolist()
        for hidden, output in zip(*self.arch.layers(self.stack.weights), strict=True):
            yield from hidden.T.tolist()
            yield from output.tolist()

    def labels(self) -> Iterator[list[Any]]:
        for predictor in self.model.encoding.predictors:
            yield [predictor.name, *predictor.levels]
        yield [self.model.response.name, *self.model.levels]

    def inputs(self, row: int) -> list[Any]:
        encoding = self.model.encoding
        columns = zip(encoding.predictors, encoding.spans, strict=True)
        lines = (self._inputs_of(row, n, p, span.start) for n, (p, span) in enumerate(columns))
        return [1, *(_Formula(formula) for line in lines for formula in line)]

    def _inputs_of(self, row: int, number: int, predictor: Predictor, first: int) -> Iterator[str]:
        cell, fill, warp = _cells("Predict", row, number), self.stack.fill, self.stack.warp
        for code in range(len(predictor.levels) or 1):
            line = first + code
            gap = "NA()" if fill is None else repr(float(fill[line]))
            if predictor.levels:
                value = f'--EXACT({cell}&"",{_cells("Labels", number, 1 + code)}&"")'
                if not code and not predictor.is_id:
                    levels = _cells("Labels", number, 1, len(predictor.levels))
                    value = f'IF(SUMPRODUCT(--EXACT({cell}&"",{levels}&"")),{value},NA())'
                gap = "0" if predictor.gap_input or predictor.is_id else gap
            else:
                value = f"IF(OR(ISNUMBER({cell}),ISLOGICAL({cell})),{cell}+0,NA())"
            value = f'IF({cell}&""="",{gap},{value})'
            if warp is not None and warp.width[line]:
                value = (
                    f"ASINH(({value}-({float(warp.centre[line])!r}))/{float(warp.width[line])!r})"
                )
            yield value
        if predictor.gap_input:
            yield f'--({cell}&""="")'

    def _sum(self, row: int, member: int, output: int) -> str:
        arch, top = self.arch, 1 + member * self.block
        own, inputs = top + 1 + arch.inputs + output, _cells("Inputs", row, 0, 1 + arch.inputs)
        terms = [_cells("Weights", own, 0)]
        if arch.hidden:
            sums = f"MMULT({inputs},{_cells('Weights', top, 0, arch.hidden, 1 + arch.inputs)})"
            hidden = _ACTIVATIONS[arch.act_hid].format(sums)
            terms.append(f"SUMPRODUCT({hidden}*{_cells('Weights', own, 1, arch.hidden)})")
        if arch.direct:
            direct = _cells("Weights", own, 1 + arch.hidden, arch.inputs)
            terms.append(f"SUMPRODUCT({_cells('Inputs', row, 1, arch.inputs)}*{direct})")
        return "+".join(terms)

    def outputs(self, row: int) -> list[Any]:
        """Each output of every member in turn; for softmax, then each member's sums."""
        arch, stack, outputs = self.arch, self.stack, range(self.arch.outputs)
        cells, sums = [], []
        for output, member in np.ndindex(arch.outputs, self.members):
            if arch.act_out == "softmax":
                first = arch.outputs * (self.members + member)
                own, every = (
                    _cells("Members", row, first + output),
                    _cells("Members", row, first, arch.outputs),
                )
                cells.append(f"EXP({own}-MAX({every}))/SUMPRODUCT(EXP({every}-MAX({every})))")
                sums += [] if output else [self._sum(row, member, one) for one in outputs]
                continue
            value = _ACTIVATIONS[arch.act_out].format(self._sum(row, member, output))
            value = f"{float(stack.offset)!r}+{float(stack.scale)!r}*{value}"
            cells.append(value if stack.floor is None else f"MAX({stack.floor!r},{value})")
        return list(map(_Formula, cells + sums))

    def results(self, row: int) -> dict[str, Any]:
        response, shares = self.model.response, _cells("Weights", 0, 0, self.members)
        means = [
            f"SUMPRODUCT({_cells('Members', row, output * self.members, self.members)}*{shares})"
            for output in range(self.arch.outputs)
        ]
        if not response.is_classes:
            return {f"predicted_{response.name}": _Formula(means[0])}
        if len(means) == 1:
            means = [means[0] if code == response.positive else f"1-{means[0]}" for code in (0, 1)]
        first = 1 + len(self.model.predictors)
        chances, chosen = _cells("Predict", row, first, len(means)), response.positive
        code = f"MATCH(MAX({chances}),{chances},0)"
        if response.outputs == 1:
            chance = _cells("Predict", row, first + chosen)
            code = f"IF({chance}>={float(self.stack.threshold)!r},{1 + chosen},{2 - chosen})"
        label = f"INDEX({_cells('Labels', self.classes, 1, len(means))},1,{code})"
        columns = {
            f"probability_{level}": mean for level, mean in zip(response.levels, means, strict=True)
        }
        return {
            k: _Formula(v) for k, v in ({f"predicted_{response.name}": label} | columns).items()
        }


def write_workbook(model: FittedModel, values: Array, file: BinaryIO) -> None:
    """For these (predictors, rows) values."""
    needs("openpyxl", "A workbook", "export")
    sheets = _Sheets(model)
    _check_size(sheets, values.shape[1])
    rows = _as_typed(model, values)
    book = Workbook(write_only=True)
    pages = {name: book.create_sheet(name) for name in _SHEETS}
    names = [*model.predictors, *sheets.results(1)]
    _arrange(pages["Predict"], model, names, len(rows))

    def append(name: str, values: list[Any], bold: bool = False) -> None:
        cells = []
        for value in values:
            if isinstance(value, _Formula):
                value = "=" + value.replace(f"{name}!", "")
            elif isinstance(value, str):
                value = WriteOnlyCell(pages[name], _NOT_IN_XML.sub("?", value))
                value.data_type, value.font = "s", Font(bold=bold)
            cells.append(value)
        pages[name].append(cells)

    append("Predict", names, bold=True)
    append("Inputs", ["bias", *model.encoding.input_names], bold=True)
    append(
        "Members",
        ["Each member's outputs. For more rows, fill down on all of the first three sheets."],
    )
    for row, typed in enumerate(rows, 1):
        append("Predict", [*typed, *sheets.results(row).values()])
        append("Inputs", sheets.inputs(row))
        append("Members", sheets.outputs(row))
    for name, lines in (("Weights", sheets.weights()), ("Labels", sheets.labels())):
        for line in lines:
            append(name, line)
    book.save(file)


def _check_size(sheets: _Sheets, rows: int) -> None:
    arch, way_out = sheets.arch, "Use fewer rows, or fit fewer or smaller networks."
    outputs = sheets.members * arch.outputs * (1 + (arch.act_out == "softmax"))
    within_limit("columns in a sheet", max(outputs, 1 + arch.hidden + arch.inputs), way_out)
    # This also keeps every sheet within its million rows.
    cells = rows * (outputs + 2 * arch.inputs) + sheets.members * max(
        arch.n_weights, 2 * sheets.block
    )
    within_limit("cells in a workbook", cells, way_out)


def _arrange(page: Any, model: FittedModel, names: list[str], rows: int) -> None:
    """Wide columns, a header that stays, and a menu for each category."""
    page.freeze_panes = "A2"
    for column, name in enumerate(names, 1):
        page.column_dimensions[get_column_letter(column)].width = min(max(12, len(name) + 3), 50)
    for number, predictor in enumerate(model.encoding.predictors):
        if predictor.levels:
            menu = DataValidation(
                type="list", formula1=_cells("Labels", number, 1, len(predictor.levels))
            )
            menu.add(f"{get_column_letter(number + 1)}2:{get_column_letter(number + 1)}{rows + 1}")
            page.data_validations.append(menu)


def _as_typed(model: FittedModel, values: Array) -> list[list[Any]]:
    """From (predictors, rows). A gap, or an id that is new, is an empty cell."""

    def cell(predictor: Predictor, value: float) -> Any:
        if not predictor.levels:
            return None if np.isnan(value) else value
        return predictor.levels[int(value)] if 0 <= value < len(predictor.levels) else None

    return [
        list(map(cell, model.encoding.predictors, row, strict=True)) for row in values.T.tolist()
    ]
