"""The engine's pieces of results, joined into the columns that the caller gets.

A piece has a NumPy array for each column of some rows. A column of integers has -1 where no number applies.
"""

import sys
from collections.abc import Container, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _export

Result: TypeAlias = dict[str, Any]
Piece: TypeAlias = dict[str, Any]

NO_NUMBER = -1
# These columns of integers get a mask only if a number is missing, as the case of an unknown id is.
_NEARLY_ALWAYS_FILLED = {"case", "depth", "states"}


class Columns(dict[str, Any]):
    """A batch's NumPy columns by their names, which any Arrow library can also read as a table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # The interface lets an exporter keep its own schema, and leave any cast to the reader.
        return _export.stream(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled result must open without this package.
        return dict, (dict(self),)


@Sequence.register
class _Texts(np.ndarray[Any, Any]):
    """A column of text that does not start with a string.

    polars takes the type of an array of objects from its first item, but that of a sequence from its first
    item that is not None.
    """

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        # What is computed from the column, such as a comparison, is a plain array. `[()]` turns one
        # with no axis into its scalar.
        return np.asarray(result)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)


def free_name(name: str, taken: Container[Any]) -> str:
    """A name for a result column that is not `taken`: its own, with result_ before it as often as needed."""
    while name in taken:
        name = f"result_{name}"
    return name


def join(pieces: Sequence[Piece], names: Sequence[str] | None = None) -> Columns:
    """The columns with these names, or else all that the pieces have."""
    columns = Columns()
    for name in names or pieces[0]:
        columns[name] = join_column(name, [piece[name] for piece in pieces])
    return columns


def join_column(name: str, parts: list[Any]) -> Any:
    """One column from its part of each piece. It has None or a mask where nothing applies."""
    column = np.concatenate(parts)
    if name == "nodes":
        # An invalid board has had no search, so its -1 becomes 0.
        return np.maximum(column, 0)
    if name == "solutions" and column.dtype == object:
        # A piece whose counts need more than 64 bits has Python's integers, and None where none applies.
        return _masked(column, np.isin(column, np.array([NO_NUMBER, None])))
    if column.dtype.kind == "i":
        is_missing = column == NO_NUMBER
        if name in _NEARLY_ALWAYS_FILLED and not is_missing.any():
            return column
        return _masked(column, is_missing)
    if column.dtype == object and (len(column) == 0 or column[0] is None):
        return column.view(_Texts)
    return column


def _masked(numbers: Any, is_missing: Any) -> Any:
    return np.ma.MaskedArray(numbers, mask=is_missing, fill_value=NO_NUMBER)


def only_row(columns: Columns) -> Result:
    """The plain values of the one row that a single board has."""
    return {name: column.tolist()[0] for name, column in columns.items()}


def for_polars(columns: Columns) -> Columns:
    """The columns, with polars' own in place of the masked ones. Before version 2, polars drops a mask."""
    converted = Columns(columns)
    for name, column in columns.items():
        if np.ma.isMaskedArray(column):
            converted[name] = _polars_series(name, column)
    return converted


def _polars_series(name: str, column: Any) -> Any:
    """A masked column as a Series with nulls. The caller's boards came from polars, so that is loaded."""
    polars = sys.modules["polars"]
    if column.dtype == object:
        # The export to Arrow has a type for counts of any size.
        return polars.DataFrame(_Stream(Columns({name: column})))[name]
    return polars.Series(name, column.data).scatter(np.flatnonzero(column.mask), None)


class _Stream:
    """Some columns as nothing but an Arrow stream, which polars would not use if they were a dict."""

    def __init__(self, columns: Columns) -> None:
        self.__arrow_c_stream__ = columns.__arrow_c_stream__
