#!/usr/bin/env python3
"""Times `verify` as a reward function: one call for 64 replies to 3x3 boards, on a warm solver."""

import statistics
import timeit
from functools import partial
from typing import Any

import slidemill

REPLIES = 64
CALLS = 2000
REASONING = "The blank is in the top row, so it cannot go up. Let me try the other moves.\n" * 10

OPTIONS: dict[str, dict[str, Any]] = {
    "bare moves": {},
    "replies, with extract": {"extract": "auto"},
    "the same, with partial credit": {"extract": "auto", "columns": "verdict,remaining_steps,first_mistake"},
}


def main() -> None:
    solver = slidemill.Solver()
    boards = solver.generate("3x3", REPLIES, seed=1)["board"].tolist()
    moves = solver.solve(boards)["moves"].tolist()
    # Every second answer goes wrong half way.
    for case in range(0, REPLIES, 2):
        half = len(moves[case]) // 2
        moves[case] = moves[case][:half] + "RDLU"
    replies = [f"{REASONING}<answer>{path}</answer>" for path in moves]
    for name, options in OPTIONS.items():
        answers = replies if "extract" in options else moves
        call = partial(solver.verify, boards, answers, **options)
        # The first half of the calls warm the solver up.
        seconds = timeit.repeat(call, number=1, repeat=CALLS)[CALLS // 2 :]
        print(f"{name}: {1000 * statistics.median(seconds):.2f} ms a call")


if __name__ == "__main__":
    main()
