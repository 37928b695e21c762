"""Columns and tables of any Arrow library, such as pyarrow or polars, through Arrow's PyCapsule interface."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._native import ArrowColumn


class Column:
    """A column that is converted only a slice at a time."""

    ndim = 1

    def __init__(self, column: ArrowColumn) -> None:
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
        integers = self._column.integers(start, stop)
        if integers is not None:
            return integers
        return self._column.values(start, stop)


Items: TypeAlias = Column | list[Any]


@dataclass(frozen=True)
class Table:
    columns: list[tuple[str, Items]]

    def __len__(self) -> int:
        if not self.columns:
            return 0
        _, items = self.columns[0]
        return len(items)


def is_exported(value: Any) -> bool:
    """Whether a value offers its data through Arrow's PyCapsule interface."""
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def take(value: Any) -> Items | Table:
    """The column or the table that a value exports. A stream is read to its end."""
    if is_instance(value, "polars", "DataFrame"):
        return Table([(series.name, _of_polars(series)) for series in value.get_columns()])
    if is_instance(value, "polars", "Series"):
        return _of_polars(value)
    column = ArrowColumn(value)
    fields = column.fields()
    if fields is None:
        return Column(column)
    return Table([(name, Column(items)) for name, items in fields])


def _of_polars(series: Any) -> Items:
    """A Series as a column, or as a list if Arrow cannot take it.

    polars exports nulls of no type, 128-bit integers and Python's objects in forms of its own.
    """
    if str(series.dtype) == "Object":
        return list(series.to_list())
    try:
        return Column(ArrowColumn(series))
    except ValueError:
        return list(series.to_list())


def is_instance(value: Any, library: str, kind: str) -> bool:
    """Whether a value is of the type `library.kind`. This does not import the library."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, getattr(module, kind))
