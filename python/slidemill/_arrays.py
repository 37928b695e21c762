"""Boards and moves as plain numbers, which NumPy saves without pickle."""

from math import prod
from typing import Any

import numpy as np

from ._results import Columns, Result

# The index of a move is its place here.
DIRECTIONS = "UDLR"
NO_MOVE = -1

_INDICES = np.full(256, NO_MOVE, np.int8)
_INDICES[list(DIRECTIONS.encode())] = range(len(DIRECTIONS))
# An index of -1 takes the last letter, which the engine skips.
_LETTERS = np.frombuffer(f"{DIRECTIONS} ".encode(), np.uint8)


def of_result(result: Result) -> Result:
    """The same columns, with no Python object and no mask among them."""
    return Columns({name: _plain(name, column) for name, column in result.items()})


def _plain(name: str, column: Any) -> Any:
    if np.ma.isMaskedArray(column):
        if column.dtype == object:
            raise ValueError(f"array=True needs {name} to fit 64 bits, and one does not")
        return column.filled(-1)
    if column.dtype != object:
        return column
    texts = ["" if text is None else text for text in column]
    if name == "moves":
        return _indices(texts)
    if name == "best_moves":
        return (_indices(texts)[:, :, np.newaxis] == np.arange(len(DIRECTIONS))).any(axis=1)
    return _tiles(texts) if name == "board" else np.array(texts, dtype=str)


def _indices(texts: list[str]) -> Any:
    letters = np.array(texts, dtype=bytes)
    codes = letters.view(np.uint8).reshape(len(texts), letters.itemsize)
    if ((codes >= ord("0")) & (codes <= ord("9"))).any():
        raise ValueError(
            "array=True gives moves as directions, which needs one blank and the notation blank or tile"
        )
    return _INDICES[codes]


def _tiles(boards: list[str]) -> Any:
    """An invalid board, and a blank that has no number, are -1."""
    shapes = {_shape(board) for board in boards if board}
    if len(shapes) > 1:
        raise ValueError("array=True needs boards of one shape for the column board")
    shape = shapes.pop() if shapes else (0,)
    text = " ".join(board or "x " * prod(shape) for board in boards).replace("/", " ").replace("x", "-1")
    return np.fromstring(text, np.int64, sep=" ").reshape(len(boards), *shape)


def _shape(board: str) -> tuple[int, ...]:
    widths = [row.count(" ") + 1 for row in board.split("/")]
    return board_shape(sum(widths), (len(widths), widths[0]) if len(set(widths)) == 1 else None)


def board_shape(cells: int, sides: tuple[int, int] | None) -> tuple[int, ...]:
    """A board is flat in an array, unless it is a rectangle that a flat row would not imply."""
    return (cells,) if sides is None or sides[0] == sides[1] else sides


def as_letters(indices: Any) -> list[str]:
    """The moves of each board, from an index or a row of indices for each."""
    if indices.ndim not in (1, 2) or ((indices < NO_MOVE) | (indices >= len(DIRECTIONS))).any():
        raise ValueError(
            f"a move is -1 for none, or 0 to 3 for {', '.join(DIRECTIONS)}: give one for each board, or a row"
        )
    rows = indices if indices.ndim == 2 else indices[:, np.newaxis]
    text, width = _LETTERS[rows].tobytes().decode(), rows.shape[1]
    return [text[row * width : (row + 1) * width] for row in range(len(rows))]
