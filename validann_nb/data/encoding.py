"""From named predictors to a network's inputs.

`values` has a line per predictor: numbers, or category codes, with NaN for gaps.
`inputs` has a line per input unit: categories are one-hot, and gaps may get an indicator.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import count, quoted, suggestion
from .gap_codes import NOTHING_KNOWN, GapCodes
from .labels import Label, codes_of
from .table import as_numbers, as_table, default_names, has_names, with_labels

GAP = "(missing)"
NEW_GROUP = -1


@dataclass(frozen=True)
class Predictor:
    name: str
    levels: tuple[Label, ...] = ()
    gap_input: bool = False  # a gap is a level of its own, or has an indicator
    gap_codes: GapCodes = NOTHING_KNOWN
    is_id: bool = False  # its levels are subjects or sites, and a new one has no input of its own

    @property
    def input_names(self) -> list[str]:
        own = [f"{self.name} = {level}" for level in self.levels] or [self.name]
        return own + ([f"{self.name} is missing"] if self.gap_input else [])

    @property
    def level_names(self) -> list[str]:
        """A category's labels by code; a gap that is a level of its own comes last."""
        return [str(level) for level in self.levels] + (
            [GAP] if self.levels and self.gap_input else []
        )

    def read(self, column: pd.Series) -> Array:
        if not self.levels:
            return self.gap_codes.blank(self.name, as_numbers(column, self.name))
        codes = codes_of(column, self.levels, self.name, NEW_GROUP if self.is_id else None)
        return np.nan_to_num(codes, nan=len(self.levels)) if self.gap_input else codes

    def expand(self, values: Array) -> Array:
        if not self.levels:
            return np.stack([values, np.isnan(values)]) if self.gap_input else values[None]
        one_hot = values == np.arange(len(self.level_names))[:, None]
        return np.where(np.isnan(values), np.nan, one_hot)


@dataclass(frozen=True)
class Encoding:
    predictors: tuple[Predictor, ...]
    unnamed_columns: int = 0  # the width of the array it was made from, if the names are ours

    @property
    def names(self) -> list[str]:
        return [predictor.name for predictor in self.predictors]

    @property
    def input_names(self) -> list[str]:
        return [name for predictor in self.predictors for name in predictor.input_names]

    @cached_property
    def spans(self) -> list[slice]:
        """Each predictor's lines among the inputs."""
        widths = (len(predictor.input_names) for predictor in self.predictors)
        return [slice(*span) for span in pairwise(accumulate(widths, initial=0))]

    @cached_property
    def indicators(self) -> Array:
        """Which inputs are 0 or 1 by construction."""
        flags = np.ones(self.spans[-1].stop, bool)
        for predictor, span in zip(self.predictors, self.spans, strict=True):
            flags[span.start] = bool(predictor.levels)
        return flags

    @cached_property
    def of_ids(self) -> Array:
        """Which inputs stand for one subject or site."""
        widths = [span.stop - span.start for span in self.spans]
        return np.repeat([predictor.is_id for predictor in self.predictors], widths)

    def expand(self, values: Array) -> Array:
        if not self.indicators.any():
            return values
        pairs = zip(self.predictors, values, strict=True)
        return np.concatenate([predictor.expand(line) for predictor, line in pairs])

    def select(self, data: Any, argument: str = "data") -> pd.DataFrame:
        """The predictors' columns: by name, or by position where either side has no names."""
        data = with_labels(data) if getattr(data, "ndim", 0) == 1 else data
        if isinstance(data, pd.Series) and data.index[:1000].isin(self.names).any():
            data = data.to_frame().T.infer_objects()  # a lone row, with names
        table = as_table(data, argument)
        if not has_names(data) and np.ndim(data) == 1 and len(table) == len(self.names) > 1:
            table = table.T  # a lone row
        absent = [name for name in self.names if name not in table.columns]
        if has_names(data) and not absent:
            return table[self.names]
        if has_names(data) and not self.unnamed_columns:
            hint = suggestion(absent[0], table.columns.difference(self.names))
            raise ValueError(
                f"{argument} lacks the model's predictor {quoted(absent)}. "
                + (hint if hint.startswith("Did") else f"It needs {quoted(self.names, 20)}.")
            )
        if table.shape[1] == self.unnamed_columns:
            return table.set_axis(default_names(table.shape[1]), axis=1)[self.names]
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"{argument} has {count(table.shape[1], 'column')}, but the model takes "
                f"{len(self.names)}: {quoted(self.names, 20)}."
            )
        return table.set_axis(self.names, axis=1)

    def read(self, table: pd.DataFrame | dict[str, pd.Series], rows: int) -> Array:
        values = np.empty((len(self.predictors), rows))
        for line, predictor in zip(values, self.predictors, strict=True):
            line[:] = predictor.read(table[predictor.name])
        return values
