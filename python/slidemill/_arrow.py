"""Columns and tables of any Arrow library, such as pyarrow or polars, through Arrow's PyCapsule interface."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import NoneType
from typing import Any, TypeAlias

import numpy as np

from . import _native

# A count with more digits than Arrow's 128-bit decimals hold is given as text.
DECIMAL_DIGITS = 38


class Column:
    """A column that is converted only a slice at a time."""

    ndim = 1

    def __init__(self, column: _native.ArrowColumn) -> None:
        self._column = column

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def tolist(self) -> list[Any]:
        return self._column.values(0, len(self))

    def __getitem__(self, span: slice) -> Any:
        """An array of integers if these rows make one, and else a list."""
        start, stop, _ = span.indices(len(self))
        if integers := self._column.integers(start, stop):
            return np.frombuffer(integers[0], np.int64).reshape(integers[1])
        return self._column.values(start, stop)


Items: TypeAlias = Column | list[Any]


@dataclass(frozen=True)
class Table:
    columns: list[tuple[str, Items]]


def is_exported(value: Any) -> bool:
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def take(value: Any) -> Items | Table:
    """What a value exports. A stream is read to its end."""
    if is_instance(value, "polars", "DataFrame"):
        return Table([(series.name, _of_polars(series)) for series in value.get_columns()])
    if is_instance(value, "polars", "Series"):
        return _of_polars(value)
    column = _native.ArrowColumn(value)
    fields = column.fields()
    return Column(column) if fields is None else Table([(name, Column(items)) for name, items in fields])


def _of_polars(series: Any) -> Items:
    """polars exports nulls of no type, 128-bit integers and Python's objects in forms of its own."""
    if str(series.dtype) != "Object":
        with suppress(ValueError):
            return Column(_native.ArrowColumn(series))
    return list(series.to_list())


def is_instance(value: Any, library: str, kind: str) -> bool:
    """Whether a value is of a library's type. A library that is not loaded stays so."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, getattr(module, kind))


def export(columns: Mapping[str, Any], requested_schema: object) -> object:
    """A capsule with a stream of NumPy columns. A row that has many values is a list, or a list of rows."""
    described = []
    for name, column in columns.items():
        # NumPy would turn the nulls of polars into NaN, and its integers into floats.
        is_polars = is_instance(column, "polars", "Series")
        array = np.array(column.to_list(), object) if is_polars else np.asanyarray(column)
        kind, values = _typed_values(array.ravel())
        described.append(
            (name, "integer" if is_polars and column.dtype.is_integer() else kind, values, array.shape[1:])
        )
    rows = len(next(iter(columns.values()), []))
    return _native.arrow_table(rows, described).__arrow_c_stream__(requested_schema)


def _typed_values(array: Any) -> tuple[str, list[Any]]:
    """A column's kind and its values. Whatever is neither a number nor a truth value becomes text."""
    values = (array.astype(str) if array.dtype.kind in "mM" else array).tolist()
    kind = array.dtype.kind
    if kind == "O" and (kinds := {np.dtype(each).kind for each in set(map(type, values)) - {NoneType}}):
        kind = "f" if kinds == {"i", "f"} else kinds.pop() if len(kinds) == 1 else kind
    if kind in "iu":
        largest = max((abs(value or 0) for value in values), default=0)
        if largest < 10**DECIMAL_DIGITS:
            return "integer" if largest < 2**63 else "decimal", values
    if kind in "bf":
        return "bool" if kind == "b" else "float", values
    return "text", [None if value is None else str(value) for value in values]
