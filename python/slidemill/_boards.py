"""Whatever holds the caller's boards, cut into blocks for the engine. Only the engine judges a board."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any

import numpy as np

from . import _arrow, _tables
from ._calls import warn
from ._native import Puzzles, Reading
from ._tables import Table, as_list

# A block is small enough to stay in the CPU's cache, and to end soon after Ctrl-C.
BLOCK_BOARDS = 1 << 14
BLOCK_CELLS = 1 << 20
# No puzzle has a longer row.
MAX_SIDE = 4096

Block = tuple[bytes, list[int]] | tuple[bytes, Reading]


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
        """The place of each block. With no boards there is one, which is empty."""
        first, form = self.block(slice(1))
        cells = sum(form) if isinstance(form, list) else len(first) // 2
        size = max(1, min(BLOCK_BOARDS, BLOCK_CELLS // max(1, cells)))
        return [slice(start, min(start + size, len(self))) for start in range(0, len(self) or 1, size)]

    def block(self, span: slice, more_columns: Iterable[int] = ()) -> Block:
        """Some cases, with the columns at any other places that the engine needs."""
        more_columns = set(more_columns)
        plain = self.reading.plain_boards
        if plain and not more_columns and (tiles := _tiles([self.table.columns[at][span] for at in plain])):
            return tiles
        return self.table.rows(span, sorted(more_columns.union(self.reading.columns))), self.reading


@dataclass(frozen=True)
class ColumnChoice:
    """The columns that the caller has named. `others` are any that are needed besides the cases."""

    board: str | None = None
    goal: str | None = None
    others: tuple[str, ...] = ()

    def reading(self, table: Table, puzzles: Puzzles) -> Reading:
        board, goal = (None if name is None else str(name) for name in (self.board, self.goal))
        return Reading(puzzles, table.names, table.first_rows(), board, goal, list(self.others))


UNNAMED = ColumnChoice()


def gather(boards: Any, puzzles: Puzzles, choice: ColumnChoice = UNNAMED) -> Boards:
    """Tells one board from a batch, and has the engine find the cases of a table."""
    if isinstance(boards, Boards):
        return boards
    is_from_polars = _is_polars(
        boards.get(choice.board or "board") if isinstance(boards, Mapping) else boards
    )
    boards = _tables.from_arrow(boards)
    if isinstance(boards, Mapping):
        table, choice, is_single = _of_mapping(boards, puzzles, choice)
    elif (frame := _tables.of_frame(boards)) is not None:
        table, is_single = frame, False
    elif choice.board is not None or choice.goal is not None:
        raise ValueError("board_column and goal_column are for a table of boards, such as a DataFrame")
    else:
        items, is_single = _items(boards, puzzles)
        return replace(of_items(items, puzzles), is_single=is_single, is_from_polars=is_from_polars)
    reading = choice.reading(table, puzzles)
    if reading.warning:
        warn(reading.warning)
    return Boards(table, reading, is_single, is_from_polars)


def of_items(items: Any, puzzles: Puzzles) -> Boards:
    """Bare boards, one for each item."""
    reading = Reading(puzzles, ["board"], b"", "board", None, [])
    return Boards(Table(["board"], [items], len(items)), reading)


def _is_polars(value: Any) -> bool:
    return any(_arrow.is_instance(value, "polars", kind) for kind in ("DataFrame", "Series"))


def _items(boards: Any, puzzles: Puzzles) -> tuple[Any, bool]:
    """An item for each of some bare boards, and whether they are just one board."""
    if _tables.is_pandas(boards, "Series") or isinstance(boards, _arrow.Column):
        return _tables.items_of(boards), False
    if hasattr(boards, "__dask_graph__"):
        raise ValueError("this is a Dask collection: compute it, or use slidemill.dask")
    if hasattr(boards, "__array__"):
        boards = boards.tolist() if np.ma.is_masked(boards) else _checked(np.asarray(boards))
    if isinstance(boards, str | bytes | int):
        return [boards], True
    if not isinstance(boards, Iterable):
        raise ValueError(f"{type(boards).__name__} is no board: give text, a list, an array or a column")
    items = boards if isinstance(boards, np.ndarray | list) else list(boards)
    if _are_cells(items) or _are_rows(items, puzzles.cells):
        return (items[np.newaxis] if isinstance(items, np.ndarray) else [items]), True
    return items, False


def _of_mapping(
    mapping: Mapping[Any, Any], puzzles: Puzzles, choice: ColumnChoice
) -> tuple[Table, ColumnChoice, bool]:
    """A dict is one case if its board is one board, and else a table of columns."""
    name = choice.board or "board"
    if name not in mapping:
        lengths = {
            len(value) if _tables.is_column(value) or _is_polars(value) else None
            for value in mapping.values()
        }
        if len(lengths) != 1 or (length := lengths.pop()) is None:
            raise ValueError(f"no column is named {name!r}: name the boards with board_column")
        return _tables.of_mapping(mapping, length), choice, False
    choice = ColumnChoice(name, choice.goal, choice.others)
    items, is_single = _items(_tables.from_arrow(mapping[name]), puzzles)
    if is_single:
        return _tables.of_record({**mapping, name: items[0]}), choice, True
    return _tables.of_mapping({**mapping, name: items}, len(items)), choice, False


def _tiles(columns: list[Any]) -> tuple[bytes, list[int]] | None:
    """The tiles of some boards and the lengths of their rows, if they are all plain numbers.

    The boards are in one column, or have a column for each cell.
    """
    arrays = [as_numbers(column) for column in columns]
    if any(array is None or (len(arrays) > 1 and array.ndim != 1) for array in arrays):
        return None
    array = arrays[0] if len(arrays) == 1 else np.column_stack(arrays)
    if array.ndim not in (2, 3) or not array.size:
        return None
    with np.errstate(invalid="ignore"):
        tiles = array.astype(np.uint32, order="C")
    # A negative, huge or fractional tile goes as text, for the engine to name.
    if not np.array_equal(tiles, array):
        return None
    if array.ndim == 2:
        return tiles.tobytes(), [array.shape[1]]
    _, rows, cols = array.shape
    # One length alone would be a flat list.
    return tiles.tobytes(), [cols] * rows if rows > 1 else [cols, 0]


def _checked(array: Any) -> Any:
    if array.dtype.kind not in "iufOSUT":
        raise ValueError(f"an array of {array.dtype} holds no boards: give integers or text")
    if array.ndim > 3:
        raise ValueError(f"the shape {array.shape} is neither (n, cells) nor (n, rows, cols)")
    return array if array.ndim else array.item()


def as_numbers(items: Any) -> Any:
    """The items as one numeric array, if they make one."""
    if not isinstance(items, np.ndarray) and getattr(getattr(items, "dtype", None), "kind", "") in (
        "i",
        "u",
        "f",
    ):
        # A column of pandas that has gaps becomes floats or objects.
        items = np.asarray(items)
    if not isinstance(items, np.ndarray) or items.dtype == object:
        if len(items) == 0 or isinstance(items[0], str):
            return None
        try:
            items = np.array(as_list(items))
        except (ValueError, TypeError):
            return None
    return items if items.dtype.kind in "iuf" else None


def _is_cell(item: Any) -> bool:
    """None is the blank of a board that has no other."""
    return item is None or isinstance(item, Number) or (isinstance(item, str) and 0 < len(item) < 3)


def _are_cells(items: Any) -> bool:
    """Whether the items are the cells of one board, as opposed to boards such as 123456780."""
    return all(map(_is_cell, items[:16])) and any(len(str(item)) <= len("0.0") for item in items)


def _are_rows(items: Any, cells: int | None) -> bool:
    """Whether the items are the rows of one board, which has this many `cells` if that is known."""
    rows = list(items[:8])
    if len(rows) < 2 or not all(map(_is_row, rows)):
        return False
    if cells is not None:
        return len(items) <= cells and all(map(_is_row, items)) and sum(map(len, items)) == cells
    # Rows have different tiles, but for a slip. Boards have the same.
    tiles = [str(cell) for row in rows for cell in row]
    return 4 * len(set(tiles)) > 3 * len(tiles)


def _is_row(item: Any) -> bool:
    is_sequence = isinstance(item, list | tuple | range) or (isinstance(item, np.ndarray) and item.ndim == 1)
    return is_sequence and 0 < len(item) <= MAX_SIDE and all(map(_is_cell, item[:16]))
