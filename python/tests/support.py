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
ENDLESS = [*range(98, 0, -1), 99, 0]
ENDLESS[:2] = ENDLESS[1::-1]


def run(program, *arguments, code=0, **options):
    command = [PROGRAMS / program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == code, done.stderr
    return done


def run_python(source):
    """What a script prints, in a process of its own."""
    return run("python", "-c", f"ENDLESS = {ENDLESS}\n{textwrap.dedent(source)}").stdout


def flags(options):
    named = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in named.items()]


def command_line(*arguments, code=0, input=None, **options):
    """The columns that `slidemill` writes, as text."""
    done = run("slidemill", *arguments, *flags(options), code=code, input=input)
    header, *rows = csv.reader(io.StringIO(done.stdout))
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def as_text(result):
    return {
        name: ["" if value is None else str(value) for value in column.tolist()]
        for name, column in result.items()
    }


def shuffles(count, cells, seed=1):
    return np.random.default_rng(seed).permuted(np.tile(np.arange(cells), (count, 1)), axis=1)


def lines(boards):
    return [" ".join(map(str, board)) for board in boards]


def two_lanes(first, second):
    """A board and a goal on which two tiles each go so far along a row, with their count of solutions."""

    def drawn(*places):
        return "/".join(
            " ".join(str(tile) if cell == place else "0" for cell in range(max(first, second) + 1))
            for tile, place in enumerate(places, 1)
        )

    return {"board": drawn(0, 0), "goal": drawn(first, second), "count": math.comb(first + second, first)}


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def neighbours(board, width):
    """Each move of the blank in canonical order, with the board that it makes."""
    blank = board.index(0)
    row, column = divmod(blank, width)
    for move, down, right in [("U", -1, 0), ("D", 1, 0), ("L", 0, -1), ("R", 0, 1)]:
        if 0 <= row + down < len(board) // width and 0 <= column + right < width:
            after, tile = list(board), blank + down * width + right
            after[blank], after[tile] = after[tile], 0
            yield move, tuple(after)


@cache
def distances(goal, width):
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for _, after in neighbours(board, width):
            if after not in found:
                found[after] = found[board] + 1
                queue.append(after)
    return found


def plain_solution(board, goal, width):
    steps, moves = distances(goal, width), ""
    if board not in steps:
        return None
    while board != goal:
        move, board = next(step for step in neighbours(board, width) if steps[step[1]] < steps[board])
        moves += move
    return moves
