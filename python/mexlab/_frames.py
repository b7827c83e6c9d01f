"""Columns to and from Python's tables. What Arrow can hold crosses as Arrow, and the rest as Python's own objects."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any, Optional

import polars as pl

from ._native import ArrowColumn, Error

Index = list[tuple[Optional[str], object]]
Columns = list[tuple[str, object]]

# What a list's terms are called.
UNNAMED = "value"


def to_frame(columns: list[tuple[str, ArrowColumn | list[object]]]) -> pl.DataFrame:
    return pl.DataFrame(
        [
            pl.Series(name, cells, dtype=pl.Object) if isinstance(cells, list) else pl.Series(cells).alias(name)
            for name, cells in columns
        ]
    )


def to_columns(data: Any) -> tuple[Index, Columns]:
    """The levels of the index, if the table has one, and then the named columns."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(data, (pandas.DataFrame, pandas.Series)):
        levels = [data.index.get_level_values(level) for level in range(data.index.nlevels)]
        items = data.items() if data.ndim == 2 else [(UNNAMED if data.name is None else data.name, data)]
        index: Index = [(None if level.name is None else str(level.name), cells(level)) for level in levels]
        return index, [(str(name), cells(column)) for name, column in items]
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return [], [(column.name, cells(column)) for column in data]
    if isinstance(data, pl.Series):
        return [], [(data.name or UNNAMED, cells(data))]
    if isinstance(data, Mapping):
        return from_mapping(data)
    if getattr(data, "ndim", 0) > 1:
        data = data.tolist()
    if not is_column(data):
        raise Error(
            f"a table is a list, a dict, a polars or pandas frame or the path of a file, and not {type(data).__name__}"
        )
    first = next(iter(data), None)
    if isinstance(first, Mapping):
        return [], from_records(data)
    if is_column(first):
        return [], from_rows(data)
    return [], [(UNNAMED, cells(data))]


def is_column(data: object) -> bool:
    is_array = isinstance(data, pl.Series) or getattr(data, "ndim", 0) == 1
    return is_array or (isinstance(data, Sequence) and not isinstance(data, (str, bytes)))


def from_mapping(data: Mapping[Any, Any]) -> tuple[Index, Columns]:
    """Either columns by their names, or results by their positions, as a memo holds them."""
    if all(isinstance(name, str) and is_column(column) for name, column in data.items()):
        return [], [(name, cells(column)) for name, column in data.items()]
    keys = list(data)
    # Tuples of several lengths are one input, such as the piles of Nim.
    is_wide = all(isinstance(key, tuple) and len(key) == len(keys[0]) > 0 for key in keys)
    parts = zip(*keys) if is_wide else [keys]
    return [], [*((str(number), part) for number, part in enumerate(parts)), (UNNAMED, list(data.values()))]


def from_records(rows: Sequence[Any]) -> Columns:
    for number, row in enumerate(rows):
        if not isinstance(row, Mapping) or row.keys() != rows[0].keys():
            raise Error(f"the row at index {number} is not a dict with the keys of the first, {list(rows[0])}")
    return [(str(name), [row[name] for row in rows]) for name in rows[0]]


def from_rows(rows: Sequence[Any]) -> Columns:
    for number, row in enumerate(rows):
        if not is_column(row) or len(row) != len(rows[0]):
            raise Error(
                f"the row at index {number} does not have the {len(rows[0])} cells of the first\n"
                "help: each row is a position and then its result; give a triangle as a dict {(n, k): value}"
            )
    return [(str(number), column) for number, column in enumerate(zip(*rows))]


def cells(column: Any) -> object:
    """A polars series of a plain type, or else a sequence of Python objects."""
    if isinstance(column, pl.Series):
        return column if is_plain(column.dtype) else column.to_list()
    dtype = getattr(column, "dtype", None)
    if dtype is None:
        return column
    # These are NumPy's booleans and integers. The types of pandas that may miss a cell are not `isnative`.
    if getattr(dtype, "isnative", False) and dtype.kind in "biu" and not hasattr(column, "mask"):
        return pl.Series(column.__array__())
    # As a Python float, a short float would pass for more exact than it is.
    if getattr(dtype, "kind", None) == "f" and dtype.itemsize < 8:
        return pl.Series(column.astype("float32").__array__())
    return column.tolist()


def is_plain(dtype: object) -> bool:
    if isinstance(dtype, pl.List):
        return is_plain(dtype.inner)
    whole = (pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64)
    return dtype in (*whole, pl.Boolean, pl.String, pl.Float32, pl.Float64)
