"""Read a table from a file as people really save it."""

from collections.abc import Iterable
from typing import Protocol

import pandas as pd

from ..checks import spell_checked
from .formats import Source
from .table_file import TableFile, Types


class HasTypes(Protocol):
    @property
    def column_types(self) -> Types: ...


@spell_checked
def read_table(
    source: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    dayfirst: bool | None = None,
    date_format: str | None = None,
    na_values: Iterable[str | float] = (),
    encoding: str | None = None,
    like: HasTypes | None = None,
) -> pd.DataFrame:
    """Read delimited text, a workbook, or a Parquet, Stata or ARFF file, gzipped or not.

    Parameters
    ----------
    source : path or binary file object
    sep : str, optional
        The character between fields; a space stands for any white space.
    decimal : {".", ","}, optional
        Settles numbers such as 1,234 that can be read either way.
    header : int or False, optional
        The number of rows above the column names, or False if there are no names.
    sheet : str or int, optional
        The name of a workbook's sheet, or its position from 0.
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February.
    date_format : str, optional
        A format such as "%y-%m-%d", for the columns that fit it.
    na_values : iterable of str or float
        More words or numbers that stand for a gap.
    encoding : str, optional
        Needed for text that is not UTF-8, UTF-16 or Windows-1252.
    like : Model, optional
        Read this model's columns with the types and levels that it was fitted to.

    Returns
    -------
    pandas.DataFrame

    Raises
    ------
    ValueError
        Where the file leaves real doubt. The message names the option that settles it.
    """
    if like is not None and not hasattr(like, "column_types"):
        raise ValueError(f"like takes a model, not a {type(like).__name__}.")
    options = (sep, decimal, header, sheet, dayfirst, date_format, na_values, encoding)
    return TableFile(source, *options).table(like.column_types if like else {})
