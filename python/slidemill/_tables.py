"""The caller's tables, whose rows go to the engine as JSON. Only the engine decides what their columns hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _arrow, _native

# The engine tells what a table's columns hold from this many rows.
SAMPLE_ROWS = 64


@dataclass(frozen=True)
class Table:
    """Named columns, each of which can be sliced. They are converted only a block of rows at a time."""

    names: list[str]
    columns: list[Any]
    length: int

    @staticmethod
    def of_columns(columns: Iterable[tuple[Any, Any]], length: int) -> Table:
        """A table from pairs of a name and a column.

        A name that an earlier column has gets a suffix, because a row of JSON has each key only
        once.
        """
        named: dict[str, Any] = {}
        for label, column in columns:
            name = str(label)
            while name in named:
                name += "_"
            named[name] = column
        return Table(list(named), list(named.values()), length)

    def __len__(self) -> int:
        return self.length

    def rows(self, span: slice, places: Iterable[int]) -> bytes:
        """JSON Lines with the columns at these places."""
        columns = [(self.names[place], as_list(self.columns[place][span])) for place in places]
        return _native.json_rows(_rows_in(span, self.length), columns)

    def first_rows(self) -> bytes:
        """The rows from which the engine tells what the columns hold, as JSON Lines."""
        places = [place for place, column in enumerate(self.columns) if not isinstance(column, Misfit)]
        return self.rows(slice(SAMPLE_ROWS), places)

    def with_column(self, place: int, column: Any) -> Table:
        """A table with another column at this place."""
        columns = list(self.columns)
        columns[place] = column
        return Table(self.names, columns, self.length)


@dataclass(frozen=True)
class Repeated:
    """A column with one value in every row."""

    value: Any
    length: int

    def __getitem__(self, span: slice) -> list[Any]:
        return [self.value] * _rows_in(span, self.length)


@dataclass(frozen=True)
class Misfit:
    """An entry of a dict with too few or too many items for a column. It is an error only if it is read."""

    message: str

    def __getitem__(self, span: slice) -> list[Any]:
        raise ValueError(self.message)


def _rows_in(span: slice, length: int) -> int:
    """How many rows a span takes from a table of this length."""
    return len(range(length)[span])


def of_frame(value: Any) -> Table | None:
    """A DataFrame, or a table that `from_arrow` has taken. Anything else gives None."""
    if isinstance(value, _arrow.Table):
        return Table.of_columns(value.columns, len(value))
    if is_pandas(value, "DataFrame"):
        return of_pandas(value)
    return None


def of_pandas(frame: Any) -> Table:
    columns = [(name, items_of(series)) for name, series in frame.items()]
    return Table.of_columns(columns, len(frame))


def of_record(record: Mapping[Any, Any]) -> Table:
    """A dict with the values of one row."""
    columns = [(name, [from_arrow(value)]) for name, value in record.items()]
    return Table.of_columns(columns, 1)


def of_mapping(mapping: Mapping[Any, Any], length: int) -> Table:
    """A dict of columns. A value that is no sequence stands in every row."""
    columns = [(name, _column_of_entry(name, value, length)) for name, value in mapping.items()]
    return Table.of_columns(columns, length)


def _column_of_entry(name: Any, value: Any, length: int) -> Any:
    """The column that one entry of a dict stands for, in a table of this length."""
    items = items_of(value)
    if not is_column(items):
        return Repeated(items, length)
    if len(items) != length:
        return Misfit(f"there are {length} rows, but {name} has {len(items)} items")
    return items


def is_column(value: Any) -> bool:
    """Whether a value has an item for each row: it is an array, or a sequence that is not text."""
    is_sequence = isinstance(value, Sequence) and not isinstance(value, str | bytes)
    return is_sequence or getattr(value, "ndim", 0) > 0


def items_of(value: Any) -> Any:
    """A column of any library, as something that is sliced by position. Anything else is unchanged."""
    if not is_pandas(value, "Series"):
        return from_arrow(value)
    # pandas would give the cells of a tensor as one flat list.
    if _arrow.is_instance(value.dtype, "pandas", "ArrowDtype"):
        return _arrow.Column(_native.ArrowColumn(value.array.__arrow_array__()))
    return value.array


def as_list(items: Any) -> list[Any]:
    return list(items.tolist() if hasattr(items, "tolist") else items)


def from_arrow(value: Any) -> Any:
    """Another library's column or table, in a form that this package reads. Anything else is unchanged."""
    if isinstance(value, Mapping) or is_pandas(value, "DataFrame") or is_pandas(value, "Series"):
        return value
    if _arrow.is_exported(value):
        return _arrow.take(value)
    if hasattr(value, "to_pandas"):
        return value.to_pandas()
    return value


def is_pandas(value: Any, kind: str) -> bool:
    return _arrow.is_instance(value, "pandas", kind)
