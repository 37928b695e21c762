"""A result's NumPy columns as an Arrow stream. The caller may have added columns of any kind."""

from collections.abc import Mapping
from types import NoneType
from typing import Any

import numpy as np

from ._arrow import is_instance
from ._native import ArrowTable

# A count with more digits than Arrow's 128-bit decimals hold is given as text.
DECIMAL_DIGITS = 38
MAX_INT64 = 2**63 - 1
# The integers of polars that are too wide for NumPy.
WIDE_POLARS_TYPES = "Int128", "UInt128"


def stream(columns: Mapping[str, Any]) -> object:
    """A capsule with a stream of the columns. A row that has many values is a list, or a list of rows."""
    table = ArrowTable()
    for name, column in columns.items():
        _add_column(table, name, _as_array(column))
    return table.stream()


def _as_array(column: Any) -> Any:
    """Any column as a NumPy array. Its nulls are masked or None."""
    if not is_instance(column, "polars", "Series"):
        return np.asanyarray(column)
    # NumPy alone would turn the nulls of polars into NaN, and its integers into floats.
    if column.dtype.is_integer() and str(column.dtype) not in WIDE_POLARS_TYPES:
        return np.ma.MaskedArray(column.fill_null(0).to_numpy(), mask=column.is_null().to_numpy())
    return np.array(column.to_list(), object)


def _add_column(table: ArrowTable, name: str, array: Any) -> None:
    """Adds an array with the Arrow type that suits its dtype."""
    # NumPy's kinds are b for bool, i and u for integers, f for floats, and m and M for times.
    kind = array.dtype.kind
    cells = np.ma.filled(array, 0) if kind in "biuf" else array
    missing = np.ma.getmaskarray(array).tobytes()
    if kind == "b":
        table.add_truths(name, array.shape, cells.tobytes(), missing)
    elif kind == "f":
        table.add_floats(name, array.shape, cells.astype(np.float64).tobytes(), missing)
    elif kind == "i" or (kind == "u" and int(cells.max(initial=0)) <= MAX_INT64):
        table.add_integers(name, array.shape, cells.astype(np.int64).tobytes(), missing)
    elif kind in "mM":
        table.add_texts(name, array.shape, array.astype(str).ravel().tolist())
    else:
        _add_objects(table, name, array.shape, array.ravel().tolist())


def _add_objects(table: ArrowTable, name: str, shape: tuple[int, ...], values: list[Any]) -> None:
    """Adds Python's values. Unless they are all numbers or all truth values, they become text."""
    kinds = {np.dtype(each).kind for each in set(map(type, values)) - {NoneType}}
    if kinds == {"b"}:
        _add_column(table, name, _masked_array(values, np.bool_, shape))
        return
    if kinds in ({"f"}, {"i", "f"}):
        _add_column(table, name, _masked_array(values, np.float64, shape))
        return
    if kinds in ({"i"}, {"u"}):
        largest = max(abs(int(value)) for value in values if value is not None)
        if largest <= MAX_INT64:
            _add_column(table, name, _masked_array(values, np.int64, shape))
            return
        if largest < 10**DECIMAL_DIGITS:
            table.add_decimals(name, shape, values)
            return
    table.add_texts(name, shape, [None if value is None else str(value) for value in values])


def _masked_array(values: list[Any], dtype: type, shape: tuple[int, ...]) -> Any:
    cells: Any = np.array([0 if value is None else value for value in values], dtype)
    return np.ma.MaskedArray(cells, mask=[value is None for value in values]).reshape(shape)
