"""The command line and a plain search, to compare answers with."""

import csv
import io
import math
import subprocess
import sys
import textwrap
import time
from collections import deque
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent
# Solvable, too large for any table, and far beyond any search.
ENDLESS = [97, 98, *range(96, 0, -1), 99, 0]


def run(program, *arguments, code=0, **options):
    """Runs a program of this Python's environment, which must exit with `code`."""
    command = [PROGRAMS / program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == code, done.stderr
    return done


def run_python(source):
    """What a script prints, in a process of its own."""
    return run("python", "-c", f"ENDLESS = {ENDLESS}\n{textwrap.dedent(source)}").stdout


def flags(options):
    """The command's arguments for some keyword arguments."""
    arguments = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        arguments.append(flag if value is True else f"{flag}={value}")
    return arguments


def command_line(*arguments, code=0, input=None, **options):
    """The columns that `slidemill` writes, as text."""
    done = run("slidemill", *arguments, *flags(options), code=code, input=input)
    header, *rows = csv.reader(io.StringIO(done.stdout))
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def as_text(result):
    """The columns of a result, as CSV would have them."""
    return {
        name: ["" if value is None else str(value) for value in column.tolist()]
        for name, column in result.items()
    }


def shuffles(count, cells, seed=1):
    """An array of random boards, half of which are solvable."""
    in_order = np.tile(np.arange(cells), (count, 1))
    return np.random.default_rng(seed).permuted(in_order, axis=1)


def lines(boards):
    """Each board as a flat line of text."""
    return [" ".join(map(str, board)) for board in boards]


def two_lanes(first, second):
    """A board and a goal on which two tiles each go so far along a row, with their count of solutions."""
    width = max(first, second) + 1

    def lane(tile, place):
        cells = ["0"] * width
        cells[place] = str(tile)
        return " ".join(cells)

    return {
        "board": f"{lane(1, 0)}/{lane(2, 0)}",
        "goal": f"{lane(1, first)}/{lane(2, second)}",
        "count": math.comb(first + second, first),
    }


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def neighbours(board, width):
    """Each move of the blank in canonical order, with the board that it makes."""
    blank = board.index(0)
    row, column = divmod(blank, width)
    for move, down, right in [("U", -1, 0), ("D", 1, 0), ("L", 0, -1), ("R", 0, 1)]:
        if 0 <= row + down < len(board) // width and 0 <= column + right < width:
            neighbour = blank + down * width + right
            after = list(board)
            after[blank] = board[neighbour]
            after[neighbour] = 0
            yield move, tuple(after)


@cache
def distances(goal, width):
    """The steps from each solvable board to the goal, by breadth-first search."""
    found = {goal: 0}
    queue = deque([goal])
    while queue:
        board = queue.popleft()
        for _, after in neighbours(board, width):
            if after not in found:
                found[after] = found[board] + 1
                queue.append(after)
    return found


def plain_solution(board, goal, width):
    """The canonical moves, or None for an unsolvable board."""
    steps = distances(goal, width)
    if board not in steps:
        return None
    moves = ""
    while board != goal:
        for move, after in neighbours(board, width):
            if steps[after] < steps[board]:
                moves += move
                board = after
                break
    return moves
