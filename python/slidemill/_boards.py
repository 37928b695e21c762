"""Whatever holds the caller's boards, cut into blocks for the engine. Only the engine judges a board."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from numbers import Number
from typing import Any

import numpy as np

from . import _arrow
from ._calls import warn
from ._native import Puzzles

# A block is small enough to stay in the CPU's cache, and to end soon after Ctrl-C.
BLOCK_BOARDS = 1 << 14
BLOCK_CELLS = 1 << 20
# This many rows of a table are enough to find the column of its boards.
SAMPLE_ROWS = 64
# No puzzle has a longer row.
MAX_SIDE = 4096

Block = tuple[bytes, list[int]] | list[str] | tuple[list[str], list[str]]


@dataclass(frozen=True)
class Boards:
    """A sequence with an item for each board, which is converted only a block at a time."""

    items: Any
    is_single: bool = False
    # An item for each board's own goal, or None.
    goals: Any = None

    def __len__(self) -> int:
        return len(self.items)

    def spans(self) -> list[slice]:
        """The place of each block. With no boards there is one, which is empty."""
        first = self._block_of_boards(slice(1))
        cells = sum(first[1]) if isinstance(first, tuple) else len("".join(first)) // 2
        size = max(1, min(BLOCK_BOARDS, BLOCK_CELLS // max(1, cells)))
        return [slice(start, min(start + size, len(self))) for start in range(0, len(self) or 1, size)]

    def block(self, span: slice) -> Block:
        if self.goals is None:
            return self._block_of_boards(span)
        boards, goals = ([spell(item) for item in as_list(items[span])] for items in (self.items, self.goals))
        return boards, goals

    def _block_of_boards(self, span: slice) -> tuple[bytes, list[int]] | list[str]:
        items = self.items[span]
        array = as_numbers(items)
        if array is not None and array.ndim in (2, 3) and array.size:
            with np.errstate(invalid="ignore"):
                tiles = array.astype(np.uint32, order="C")
            # A negative, huge or fractional tile goes as text, for the engine to name.
            if np.array_equal(tiles, array):
                return tiles.tobytes(), [array.shape[-1]] * (array.shape[1] if array.ndim == 3 else 1)
        return [spell(item) for item in as_list(items)]


def gather(
    boards: Any, puzzles: Puzzles, board_column: str | None = None, goal_column: str | None = None
) -> Boards:
    """Tells one board from a batch, and finds the boards of a table and any goals of their own."""
    if isinstance(boards, Boards):
        return boards
    boards = from_arrow(boards)
    if is_pandas(boards, "DataFrame") or isinstance(boards, _arrow.Table):
        columns = find_columns(boards.columns, first_rows(boards), puzzles, board_column, goal_column)
        if columns.goals and goal_column is None:
            warn(columns.note(boards.columns))
        return of_frame(boards, columns)
    if isinstance(boards, Mapping):
        return _of_mapping(boards, puzzles, board_column or "board", goal_column)
    if board_column is not None or goal_column is not None:
        raise ValueError("board_column and goal_column are for a table of boards, such as a DataFrame")
    if is_pandas(boards, "Series"):
        return Boards(boards.array)
    if isinstance(boards, _arrow.Column):
        return Boards(boards)
    if hasattr(boards, "__dask_graph__"):
        raise ValueError("this is a Dask collection: compute it, or use slidemill.dask")
    if hasattr(boards, "__array__"):
        boards = boards.tolist() if np.ma.is_masked(boards) else _checked(np.asarray(boards))
    if isinstance(boards, str | bytes | int):
        return Boards([boards], is_single=True)
    if not isinstance(boards, Iterable):
        raise ValueError(f"{type(boards).__name__} is no board: give text, a list, an array or a column")
    items = boards if isinstance(boards, np.ndarray | list) else list(boards)
    if _are_cells(items) or _are_rows(items, puzzles.cells):
        return Boards(items[np.newaxis] if isinstance(items, np.ndarray) else [items], is_single=True)
    return Boards(items)


def _of_mapping(table: Mapping[Any, Any], puzzles: Puzzles, name: str, goal_column: str | None) -> Boards:
    if name not in table:
        raise ValueError(f"no column is named {name!r}: name the boards with board_column")
    boards = gather(table[name], puzzles)

    def items(key: Any) -> Any:
        """A value that is no column of the same length has no items."""
        value = from_arrow(table[key])
        value = [value] if boards.is_single else value.array if is_pandas(value, "Series") else value
        is_column = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
        return value if is_column and len(value) == len(boards) else []

    keys = list(table)
    samples = [as_list((boards.items if key == name else items(key))[:SAMPLE_ROWS]) for key in keys]
    columns = find_columns(keys, zip_longest(*samples, fillvalue=""), puzzles, name, goal_column)
    if len(columns.goals) != 1:
        return boards
    if len(goals := items(keys[columns.goals[0]])) != len(boards):
        raise ValueError(f"{goal_column!r} must have a goal for each of the {len(boards)} boards")
    if goal_column is None:
        warn(columns.note(keys))
    return Boards(boards.items, boards.is_single, goals)


@dataclass(frozen=True)
class CaseColumns:
    """The places of a table's boards and of their own goals: one column each, or one for each cell."""

    boards: list[int]
    goals: list[int]

    def note(self, names: Any) -> str:
        return f"each case's goal is taken from the column {str(names[self.goals[0]])!r}; a goal option overrides that"


def find_columns(
    header: Iterable[Any],
    rows: Iterable[Iterable[Any]],
    puzzles: Puzzles,
    board_column: str | None,
    goal_column: str | None,
) -> CaseColumns:
    """A table's columns, found from its first rows as in a CSV file."""
    fields = [[spell(value) for value in row] for row in rows]
    board, goal = (None if name is None else str(name) for name in (board_column, goal_column))
    return CaseColumns(*puzzles.find_columns([str(name) for name in header], fields, board, goal))


def first_rows(frame: Any) -> Any:
    if isinstance(frame, _arrow.Table):
        return frame.first_rows(SAMPLE_ROWS)
    return frame.head(SAMPLE_ROWS).itertuples(index=False, name=None)


def of_frame(frame: Any, columns: CaseColumns) -> Boards:
    def items(places: list[int]) -> Any:
        if isinstance(frame, _arrow.Table):
            return frame.items_at(places)
        return frame.iloc[:, places[0]].array if len(places) == 1 else frame.iloc[:, places].to_numpy()

    return Boards(items(columns.boards), goals=items(columns.goals) if columns.goals else None)


def spell(value: Any) -> str:
    """A board, a row or a cell as text."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        # An empty cell must not vanish, and leave a board of another size.
        return f"[{' '.join(spell(item).strip() or 'None' for item in value)}]"
    return str(value)


def as_list(items: Any) -> list[Any]:
    return list(items.tolist() if hasattr(items, "tolist") else items)


def from_arrow(value: Any) -> Any:
    """Another library's column or table, in a form that this package reads. Anything else is unchanged."""
    if isinstance(value, Mapping) or is_pandas(value, "DataFrame") or is_pandas(value, "Series"):
        return value
    if _arrow.is_exported(value):
        return _arrow.take(value)
    return value.to_pandas() if hasattr(value, "to_pandas") else value


def is_pandas(value: Any, kind: str) -> bool:
    return _arrow.is_instance(value, "pandas", kind)


def _checked(array: Any) -> Any:
    if array.dtype.kind not in "iufOSUT":
        raise ValueError(f"an array of {array.dtype} holds no boards: give integers or text")
    if array.ndim > 3:
        raise ValueError(f"the shape {array.shape} is neither (n, cells) nor (n, rows, cols)")
    return array if array.ndim else array.item()


def as_numbers(items: Any) -> Any:
    """The items as one numeric array, if they make one."""
    if not isinstance(items, np.ndarray) or items.dtype == object:
        if len(items) == 0 or isinstance(items[0], str):
            return None
        try:
            items = np.array(as_list(items))
        except (ValueError, TypeError):
            return None
    return items if items.dtype.kind in "iuf" else None


def _is_cell(item: Any) -> bool:
    return isinstance(item, Number) or (isinstance(item, str) and 0 < len(item) < 3)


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
