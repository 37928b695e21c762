"""Boards and moves as plain numbers, which NumPy saves without pickle.

A *piece* is a dict with the result columns of some rows, and a *part* is one column of a piece.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._results import NO_NUMBER, Columns, Piece, join_column

# The index of a move is its place here.
DIRECTIONS = "UDLR"
NO_MOVE = -1

# The letter for each index. NO_MOVE, as -1, takes the space at the end, which the engine skips.
_LETTERS = np.frombuffer(f"{DIRECTIONS} ".encode(), np.uint8)


def join(pieces: Sequence[Piece]) -> Columns:
    """Columns with no Python object and no mask, from pieces whose boards and moves are numbers."""
    columns = Columns()
    for name in pieces[0]:
        parts = [piece[name] for piece in pieces]
        if name == "board":
            columns[name] = _join_boards(parts)
        elif name == "moves":
            columns[name] = _join_moves(parts)
        else:
            columns[name] = _plain(name, join_column(name, parts))
    return columns


def join_generated(pieces: Sequence[Piece]) -> Columns:
    """The columns of `generate` as arrays. Its lengths keep their masks, under which they have -1."""
    columns = join(pieces)
    for name in columns.keys() & {"steps", "walk"}:
        columns[name] = join_column(name, [columns[name]])
    return columns


def _join_boards(parts: list[Any]) -> Any:
    """Joins the parts of a column of boards.

    A part with no valid board has rows with no cells. It takes the shape of the other parts, and is
    filled with -1.
    """
    shapes = {part.shape[1:] for part in parts} - {(0,)}
    if len(shapes) > 1:
        raise ValueError("array=True needs boards of one shape for the column board")
    shape = shapes.pop() if shapes else (0,)
    filled = [part if part.size else np.full((len(part), *shape), NO_NUMBER, np.int64) for part in parts]
    return np.concatenate(filled)


def _join_moves(parts: list[Any]) -> Any:
    """Joins the parts of a column of moves. Each comes padded only to its own longest solution."""
    longest = max(part.shape[1] for part in parts)
    padded = []
    for part in parts:
        padding = ((0, 0), (0, longest - part.shape[1]))
        padded.append(np.pad(part, padding, constant_values=NO_MOVE))
    return np.concatenate(padded)


def _plain(name: str, column: Any) -> Any:
    """A column with -1 in place of a masked number, or with NumPy's strings in place of Python's."""
    if np.ma.isMaskedArray(column):
        if column.dtype == object:
            raise ValueError(f"array=True needs {name} to fit 64 bits, and one does not")
        return column.filled(NO_NUMBER)
    if column.dtype == object:
        return np.array([text or "" for text in column], dtype=str)
    return column


def are_indices(array: Any) -> bool:
    """Whether every item of an array is the index of a move, or stands for no move."""
    return array.dtype.kind in "iu" and bool(((array >= NO_MOVE) & (array < len(DIRECTIONS))).all())


def as_letters(indices: Any) -> list[str]:
    """The moves of each board, from an index or a row of indices for each."""
    if indices.ndim not in (1, 2) or not are_indices(indices):
        raise ValueError(
            f"a move is -1 for none, or 0 to 3 for {', '.join(DIRECTIONS)}: give one for each board, or a row"
        )
    rows = indices if indices.ndim == 2 else indices[:, np.newaxis]
    count, width = rows.shape
    text = _LETTERS[rows].tobytes().decode()
    return [text[row * width : (row + 1) * width] for row in range(count)]
