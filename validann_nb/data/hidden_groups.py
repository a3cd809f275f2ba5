"""Groups that the user did not name: of an id, of shared measurements, or of nearby sites."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..words import count, listed, quoted
from .blocks import likely_coordinates, on_a_plane, read_coordinates, spatial_blocks
from .encoding import Encoding
from .rows import FittedRows, HiddenGroups, copies_among
from .shared_values import shared_values
from .typed_table import TypedTable

_FEWEST_SITES = 20


def by_identifier(name: str, codes: Array) -> HiddenGroups | None:
    codes = pd.factorize(codes)[0]
    if not 1 < codes.max() < len(codes) - 1:
        return None
    in_words = f"{count(codes.max() + 1, 'group')} by '{name}'"
    return HiddenGroups(codes, in_words, f"groups={name!r}", name)


def by_shared_values(rows: FittedRows, encoding: Encoding) -> HiddenGroups | None:
    is_number = np.array([not predictor.levels for predictor in encoding.predictors])
    # Exact copies are held out together already.
    copies = copies_among(rows, np.arange(len(rows)))
    distinct = slice(None) if copies is None else np.unique(copies, return_index=True)[1]
    if (found := shared_values(rows.values[:, distinct], is_number)) is None:
        return None
    codes, shared = found
    names = listed((f"'{encoding.names[number]}'" for number in shared), 3)
    in_words = f"{count(codes.max() + 1, 'group')} that share {names}"
    return HiddenGroups(codes if copies is None else codes[copies], in_words, "groups=True")


def by_region(
    table: TypedTable, rows: FittedRows, coords: list[str], response: str, is_classes: bool
) -> HiddenGroups | None:
    names = coords or likely_coordinates(table.frame)
    if not names or response in names:
        return None
    places = read_coordinates(table, names)[:, rows.kept]
    if len(pd.DataFrame(places[:, :5000].T).dropna().drop_duplicates()) < _FEWEST_SITES:
        return None
    codes, _ = spatial_blocks(on_a_plane(places, names), rows.y, is_classes)
    setting = "cv='auto' and no partition" if coords else f"coords={tuple(names)!r}"
    return HiddenGroups(codes, f"{count(codes.max() + 1, 'region')} by {quoted(names)}", setting)
