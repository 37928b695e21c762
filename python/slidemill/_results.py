"""The engine's blocks of results, joined into NumPy columns."""

import sys
from collections.abc import Container, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _arrow

Result: TypeAlias = dict[str, Any]
Cells: TypeAlias = tuple[str, Any]

# Whole numbers that may not apply. The engine writes -1 there.
_OPTIONAL = {
    "steps",
    "optimal_steps",
    "lower_bound",
    "solutions",
    "walk",
    "excess",
    "legal_steps",
    "tiles_home",
    "remaining_steps",
    "first_mistake",
    "sample",
}


class Columns(dict[str, Any]):
    """A batch's NumPy columns by their names, which any Arrow library can also read as a table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _arrow.export(self, requested_schema)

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
        # What is computed from the column, such as a comparison, is plain.
        return np.asarray(result)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)


def free_name(name: str, taken: Container[Any]) -> str:
    """A result column's name beside the input's own."""
    while name in taken:
        name = f"result_{name}"
    return name


def array(cells: Cells) -> Any:
    dtype, values = cells
    if dtype == "category":
        # All rows share these few strings.
        names, codes = values
        return np.array(names, dtype=object)[np.frombuffer(codes, np.uint8)]
    return np.array(values, dtype=object) if dtype == "object" else np.frombuffer(values, dtype)


def join(names: Sequence[str], blocks: Sequence[Sequence[Cells]], is_single: bool = False) -> Result:
    """A column for each name, or a plain value for a single board."""
    columns = {name: _column(name, [array(block[at]) for block in blocks]) for at, name in enumerate(names)}
    return {name: column.tolist()[0] for name, column in columns.items()} if is_single else Columns(columns)


def for_polars(result: Result) -> Result:
    """The same columns, with polars' own in place of the masked ones. Before version 2, polars drops a mask."""
    polars = sys.modules["polars"]

    def series(name: str, column: Any) -> Any:
        if column.dtype == object:
            # The engine has a type for counts of any size.
            return polars.DataFrame(_Stream(Columns({name: column})))[name]
        return polars.Series(name, column.data).scatter(np.flatnonzero(column.mask), None)

    return Columns(
        {
            name: series(name, column) if np.ma.isMaskedArray(column) else column
            for name, column in result.items()
        }
    )


class _Stream:
    """Some columns as nothing but an Arrow stream, which polars would not use if they were a dict."""

    def __init__(self, columns: Columns) -> None:
        self.__arrow_c_stream__ = columns.__arrow_c_stream__


def _column(name: str, pieces: list[Any]) -> Any:
    column = np.concatenate(pieces)
    # An answer with an unknown id has no case.
    if name == "case" and column.dtype == object:
        column = np.array([-1 if case is None else case for case in column], np.int64)
        return np.ma.MaskedArray(column, mask=column == -1, fill_value=-1)
    if name == "nodes":
        # An invalid board has had no search.
        return np.maximum(column, 0)
    if name in _OPTIONAL:
        # Counts that are too large for 64 bits are objects, among which the engine writes None.
        is_missing = np.isin(column, np.array([-1, None])) if column.dtype == object else column == -1
        return np.ma.MaskedArray(column, mask=is_missing, fill_value=-1)
    return column.view(_Texts) if column.dtype == object and next(iter(column), None) is None else column
