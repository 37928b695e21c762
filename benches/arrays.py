"""Times `slidemill.solve` on ten million 3x3 boards in an array: lengths only, two threads, no tables
at the start. It needs a release build, as `pip install .` makes.

A unit is the time of MD5 over 280 MB, which makes figures from different machines comparable.
"""

import hashlib
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import slidemill

BOARDS = 10_000_000
UNIT_BYTES = 280_000_000
RUNS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def solve_with_empty_cache(boards: NDArray[np.integer]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SLIDEMILL_CACHE"] = cache
        slidemill.solve(boards, columns="steps", jobs=2)


def main() -> None:
    boards = slidemill.generate("3x3", BOARDS, seed=1, array=True)["board"]
    # The published mean and maximum of the 8-puzzle's distances.
    steps = slidemill.solve(boards, columns="steps")["steps"]
    assert steps.count() == BOARDS
    assert round(steps.mean(), 2) == 21.97
    assert steps.max() == 31

    yardstick = partial(hashlib.md5, b"0" * UNIT_BYTES)
    for dtype in ("uint8", "int64"):
        work = partial(solve_with_empty_cache, boards.astype(dtype))
        times = []
        times_in_units = []
        for _ in range(RUNS):
            took = seconds(work)
            times.append(took)
            times_in_units.append(took / seconds(yardstick))
        took = statistics.median(times)
        units = statistics.median(times_in_units)
        print(f"{dtype}: {took:.3f} s, {BOARDS / took / 1e6:.1f} M boards/s, {units:.2f} units")


if __name__ == "__main__":
    main()
