"""Whatever holds the caller's boards, cut into blocks for the engine. Only the engine judges a board.

A *block* is the cases that go to the engine in one call, and a *span* is their slice of all the
cases. *Bare* boards are those that come in no table. A *reading* is the engine's choice of the
columns that hold a table's cases.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from . import _arrow, _tables
from ._calls import warn
from ._native import CaseOptions, Reading
from ._tables import Table, as_list

# A block is small enough to stay in the CPU's cache, and to end soon after Ctrl-C.
BLOCK_BOARDS = 1 << 14
BLOCK_CELLS = 1 << 20
# No puzzle has a longer row.
MAX_SIDE = 4096
# One board is told from many by this many of its first items, and of its first rows.
SAMPLE_CELLS = 16
SAMPLE_ROWS = 8
# A longer string is taken for a whole board, and not for a cell.
MAX_CELL_LETTERS = 2
# Rows are taken for those of one board if more than this share of their tiles are different.
MIN_DISTINCT_SHARE = 0.75


@dataclass(frozen=True)
class Tiles:
    """Boards that are plain numbers."""

    # Native 32-bit integers, board after board.
    tiles: bytes
    # The lengths of a board's rows. One length alone is that of a flat list.
    row_lengths: list[int]


@dataclass(frozen=True)
class Rows:
    """Rows of a table, and how the engine reads that table."""

    json_lines: bytes
    reading: Reading


Block: TypeAlias = Tiles | Rows


@dataclass(frozen=True)
class Boards:
    """A table of cases, and how the engine reads it. Bare boards are a table of one column."""

    table: Table
    reading: Reading
    is_single: bool = False
    is_from_polars: bool = False

    def __len__(self) -> int:
        return len(self.table)

    def spans(self) -> list[slice]:
        """The span of each block. With no boards there is one, which is empty."""
        boards_that_fit = BLOCK_CELLS // max(1, self._cells_of_first_board())
        size = max(1, min(BLOCK_BOARDS, boards_that_fit))
        starts = range(0, max(1, len(self)), size)
        return [slice(start, min(start + size, len(self))) for start in starts]

    def block(self, span: slice, more_columns: Iterable[int] = ()) -> Block:
        """The cases in a span, as tiles if they are plain numbers and else as rows.

        `more_columns` are the places of any other columns that the rows must have.
        """
        more_columns = set(more_columns)
        plain_columns = self.reading.plain_boards
        if plain_columns and not more_columns:
            tiles = _tiles([self.table.columns[place][span] for place in plain_columns])
            if tiles is not None:
                return tiles
        places = sorted(more_columns.union(self.reading.columns))
        return Rows(self.table.rows(span, places), self.reading)

    def _cells_of_first_board(self) -> int:
        first = self.block(slice(1))
        if isinstance(first, Tiles):
            return sum(first.row_lengths)
        # As text, a cell takes about two bytes.
        return len(first.json_lines) // 2


def gather(boards: Any, options: CaseOptions) -> Boards:
    """Tells one board from a batch, and has the engine find the cases of a table."""
    if isinstance(boards, Mapping):
        return _of_mapping(boards, options)
    is_from_polars = _is_polars(boards)
    boards = _tables.from_arrow(boards)
    table = _tables.of_frame(boards)
    if table is not None:
        cases = _of_table(table, options)
    elif options.board_column is not None or options.goal_column is not None:
        raise ValueError("board_column and goal_column are for a table of boards, such as a DataFrame")
    elif options.scramble_column is not None:
        raise ValueError("scramble_column is for a table, such as a DataFrame or {'scramble': scrambles}")
    else:
        items, is_single = _items(boards, options)
        table = Table(["board"], [items], len(items))
        cases = Boards(table, Reading(options, table.names, b"", "board"), is_single)
    return replace(cases, is_from_polars=is_from_polars)


def _of_table(table: Table, options: CaseOptions, board_column: str | None = None) -> Boards:
    reading = Reading(options, table.names, table.first_rows(), board_column)
    if reading.warning:
        warn(reading.warning)
    return Boards(table, reading)


def _of_mapping(mapping: Mapping[Any, Any], options: CaseOptions) -> Boards:
    """A dict is one case if its board is one board, and else a table of columns."""
    if options.scramble_column is not None:
        return _of_scrambles(mapping, options.scramble_column, options)
    name = options.board_column or "board"
    if name not in mapping:
        length = _common_length(mapping)
        if length is None:
            raise ValueError(f"no column is named {name!r}: name the boards with board_column")
        return _of_table(_tables.of_mapping(mapping, length), options)
    items, is_single = _items(_tables.from_arrow(mapping[name]), options)
    if is_single:
        table = _tables.of_record({**mapping, name: items[0]})
    else:
        table = _tables.of_mapping({**mapping, name: items}, len(items))
    cases = _of_table(table, options, board_column=name)
    return replace(cases, is_single=is_single, is_from_polars=_is_polars(mapping[name]))


def _of_scrambles(mapping: Mapping[Any, Any], name: str, options: CaseOptions) -> Boards:
    """A dict is a table if it has a column of scrambles by this `name`, and else one case."""
    scrambles = _tables.items_of(_tables.from_arrow(mapping.get(name)))
    if not _tables.is_column(scrambles):
        return replace(_of_table(_tables.of_record(mapping), options), is_single=True)
    cases = _of_table(_tables.of_mapping(mapping, len(scrambles)), options)
    return replace(cases, is_from_polars=_is_polars(mapping[name]))


def _common_length(mapping: Mapping[Any, Any]) -> int | None:
    """The length of a dict's values, if they are all columns of one length."""
    if not all(_tables.is_column(value) or _is_polars(value) for value in mapping.values()):
        return None
    lengths = {len(value) for value in mapping.values()}
    return lengths.pop() if len(lengths) == 1 else None


def _is_polars(value: Any) -> bool:
    return _arrow.is_instance(value, "polars", "DataFrame") or _arrow.is_instance(value, "polars", "Series")


def _items(boards: Any, options: CaseOptions) -> tuple[Any, bool]:
    """A sequence with an item for each of some bare boards, and whether the caller gave just one board."""
    if _tables.is_pandas(boards, "Series") or isinstance(boards, _arrow.Column):
        return _tables.items_of(boards), False
    if hasattr(boards, "__dask_graph__"):
        raise ValueError("this is a Dask collection: compute it, or use slidemill.dask")
    if hasattr(boards, "__array__"):
        boards = _of_array(boards)
    if isinstance(boards, str | bytes | int):
        return [boards], True
    if not isinstance(boards, Iterable):
        raise ValueError(f"{type(boards).__name__} is no board: give text, a list, an array or a column")
    items = boards if isinstance(boards, np.ndarray | list) else list(boards)
    names = set(options.names)
    if not _are_cells(items, names) and not _are_rows(items, options.cells, names):
        return items, False
    if isinstance(items, np.ndarray):
        return items[np.newaxis], True
    return [items], True


def _of_array(given: Any) -> Any:
    """Checks that an array may hold boards. One with masked cells becomes lists, and a scalar its value."""
    if np.ma.is_masked(given):
        return given.tolist()
    array = np.asarray(given)
    if array.dtype.kind not in "iufOSUT":
        raise ValueError(f"an array of {array.dtype} holds no boards: give integers or text")
    if array.ndim > 3:
        raise ValueError(f"the shape {array.shape} is neither (n, cells) nor (n, rows, cols)")
    return array.item() if array.ndim == 0 else array


def _tiles(columns: list[Any]) -> Tiles | None:
    """The boards in one column, or with a column for each cell, if they are all plain numbers."""
    arrays = [as_numbers(column) for column in columns]
    if any(array is None for array in arrays):
        return None
    if len(arrays) == 1:
        boards = arrays[0]
    elif all(array.ndim == 1 for array in arrays):
        boards = np.column_stack(arrays)
    else:
        return None
    if boards.ndim not in (2, 3) or boards.size == 0:
        return None
    with np.errstate(invalid="ignore"):
        tiles = boards.astype(np.uint32, order="C")
    # A negative, huge or fractional tile goes as text, for the engine to name.
    if not np.array_equal(tiles, boards):
        return None
    return Tiles(tiles.tobytes(), _row_lengths(boards.shape[1:]))


def _row_lengths(board_shape: tuple[int, ...]) -> list[int]:
    """The `row_lengths` of `Tiles`, for boards of the shape (cells,) or (rows, cols)."""
    if len(board_shape) == 1:
        return list(board_shape)
    rows, cols = board_shape
    if rows == 1:
        # One length alone would be a flat list.
        return [cols, 0]
    return [cols] * rows


def as_numbers(items: Any) -> Any:
    """The items as one numeric array, or None if they make none."""
    if not isinstance(items, np.ndarray) and _has_numeric_dtype(items):
        # This is a column of pandas. If it has gaps, it becomes floats or objects.
        items = np.asarray(items)
    if not isinstance(items, np.ndarray) or items.dtype == object:
        if len(items) == 0 or isinstance(items[0], str):
            return None
        try:
            items = np.array(as_list(items))
        except (ValueError, TypeError):
            return None
    return items if _has_numeric_dtype(items) else None


def _has_numeric_dtype(items: Any) -> bool:
    dtype = getattr(items, "dtype", None)
    return getattr(dtype, "kind", None) in ("i", "u", "f")


def _is_cell(item: Any, names: Container[str]) -> bool:
    """Whether an item could be one cell: a number, a short string, a tile's name, or None for a blank."""
    if isinstance(item, str):
        return 0 < len(item) <= MAX_CELL_LETTERS or item in names
    return item is None or isinstance(item, Number)


def _are_cells(items: Any, names: Container[str]) -> bool:
    """Whether the items are the cells of one board, as opposed to boards such as 123456780."""
    if not all(_is_cell(item, names) for item in items[:SAMPLE_CELLS]):
        return False
    # Every board has a short cell, such as its blank, which as a float is 0.0.
    return any(len(str(item)) <= len("0.0") for item in items)


def _are_rows(items: Any, cells: int | None, names: Container[str]) -> bool:
    """Whether the items are the rows of one board, which has this many `cells` if that is known."""
    is_row = partial(_is_row, names=names)
    rows = list(items[:SAMPLE_ROWS])
    if len(rows) < 2 or not all(map(is_row, rows)):
        return False
    if cells is not None:
        return len(items) <= cells and all(map(is_row, items)) and sum(map(len, items)) == cells
    # The rows of one board have different tiles, unless it has a mistake. Whole boards repeat the
    # same tiles.
    tiles = [str(cell) for row in rows for cell in row]
    return len(set(tiles)) > MIN_DISTINCT_SHARE * len(tiles)


def _is_row(item: Any, names: Container[str]) -> bool:
    """Whether an item is a flat sequence of cells, which may be a row or a whole board."""
    is_sequence = isinstance(item, list | tuple | range) or (isinstance(item, np.ndarray) and item.ndim == 1)
    if not is_sequence or not 0 < len(item) <= MAX_SIDE:
        return False
    return all(_is_cell(cell, names) for cell in item[:SAMPLE_CELLS])
