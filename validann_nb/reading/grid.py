"""What text files and workbooks have in common: rows of cells, before anything is made of them."""

from collections.abc import Collection, Iterable
from typing import Protocol

import numpy as np
import pandas as pd

from ..arrays import Array

type Row = list[str]


class Grid(Protocol):
    """Blank rows are left out. Positions count the rows that remain."""

    @property
    def row_numbers(self) -> Array:
        """Where each row stands in the file, from 1."""

    @property
    def is_text(self) -> bool:
        """Whether numbers are spelt, and not stored."""

    @property
    def point_may_group(self) -> bool:
        """Whether 1.234 could be over a thousand."""

    def rows(self, positions: Iterable[int]) -> list[Row]:
        """As tidy text, each as long as it is in the file."""

    def interruptions(self, heading: Collection[int]) -> list[int]:
        """The rows that repeat one of the heading's, or start like a comment."""

    def quoted_numbers(self, positions: Array) -> set[int]:
        """The columns whose numbers are marked as text, where other columns' are not."""

    def columns(
        self, body: Array, names: Row, as_text: Collection[int], mark: str | None
    ) -> list[pd.Series]:
        """A column for each name: plain numbers with this decimal mark, or else the cells."""

    def cells(self, body: Array, names: Row, columns: Collection[int]) -> dict[int, pd.Series]:
        """These columns' cells, as they were typed."""


def spread_over(positions: Array, most: int) -> Array:
    """An even sample, with the first and the last."""
    return positions[np.linspace(0, len(positions) - 1, min(most, len(positions))).astype(int)]
