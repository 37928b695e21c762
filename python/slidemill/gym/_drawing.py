"""A board as text, or as an image."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._game import Game

MODES = ("ansi", "rgb_array")

# The five rows of the digits 0 to 9. Each is three dots wide, and has a gap after it.
FONT = (
    "### .#. ### ### #.# ### ### ### ### ### ",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ",
    "#.# .#. ### ### ### ### ### ..# ### ### ",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# ",
    "### ### ### ### ..# ### ### ..# ### ### ",
)
DIGITS = np.hsplit(np.array([list(row) for row in FONT]) == "#", 10)
DIGIT_WIDTH = 4
# The dots of a cell's side besides those of its digits, and the pixels of a dot's side.
CELL_MARGIN = 5
DOT_PIXELS = 4

PAGE_COLOUR = (255, 255, 255)
BLANK_COLOUR = (236, 239, 243)
TILE_COLOUR = (156, 195, 236)
TEXT_COLOUR = (31, 41, 51)


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise ValueError(f"bad render_mode {mode!r}: choose from {', '.join(MODES)}")
    return mode


def draw(mode: str, game: Game, board: NDArray[Any]) -> str | NDArray[np.uint8]:
    # Where a shape has no cell, the grid has -1.
    grid = np.full(np.max(game.places, axis=0) + 1, -1)
    for place, tile in zip(game.places, board.flat, strict=True):
        grid[place] = tile
    digits = len(str(board.max()))
    return _as_text(grid, digits) if mode == "ansi" else _as_image(grid, digits)


def _as_text(grid: NDArray[Any], digits: int) -> str:
    """A line for each row, with _ for the blank and . for a wall."""
    marks = {0: "_", -1: "."}
    lines = []
    for row in grid.tolist():
        lines.append(" ".join(marks.get(tile, str(tile)).rjust(digits) for tile in row) + "\n")
    return "".join(lines)


def _as_image(grid: NDArray[Any], digits: int) -> NDArray[np.uint8]:
    side = DIGIT_WIDTH * max(digits, 2) + CELL_MARGIN
    rows, cols = grid.shape
    dots = np.full((rows * side + 1, cols * side + 1, 3), PAGE_COLOUR, np.uint8)
    for (row, col), tile in np.ndenumerate(grid):
        # A line of the page is left above each cell, and to its left.
        cell = dots[row * side + 1 : (row + 1) * side, col * side + 1 : (col + 1) * side]
        if tile == 0:
            cell[:] = BLANK_COLOUR
        elif tile > 0:
            cell[:] = TILE_COLOUR
            _write(cell, str(tile))
    return dots.repeat(DOT_PIXELS, axis=0).repeat(DOT_PIXELS, axis=1)


def _write(cell: NDArray[np.uint8], number: str) -> None:
    """Writes a number in the middle of a cell."""
    ink = np.hstack([DIGITS[int(digit)] for digit in number])
    height, width = ink.shape
    top = (len(cell) - height) // 2
    left = (len(cell) - width + 1) // 2
    cell[top : top + height, left : left + width][ink] = TEXT_COLOUR
