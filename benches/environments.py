#!/usr/bin/env python3
"""Times the steps of the Gymnasium environments on 3x3, with the exact reward and on one thread."""

import statistics
import time
from typing import Any

import gymnasium
import numpy as np

import slidemill
import slidemill.gym

ID = "slidemill/SlidingPuzzle-v0"
ROUNDS = 7
STEPS_IN_A_ROUND = 2_000_000


def steps_a_second(env: Any, actions: Any) -> float:
    """The median rate of some rounds. The first round, which builds the tables, is left out."""
    env.reset(seed=1)
    rates: list[float] = []
    for _ in range(1 + ROUNDS):
        start = time.perf_counter()
        for action in actions:
            env.step(action)
        rates.append(actions.size / (time.perf_counter() - start))
    return statistics.median(rates[1:])


def main() -> None:
    random = np.random.default_rng(1)
    options: dict[str, Any] = {"puzzle": "3x3", "depth": (1, 31), "solver": slidemill.Solver(jobs=1)}
    for boards in (4096, 256):
        many = gymnasium.make_vec(ID, num_envs=boards, **options)
        actions = random.integers(4, size=(STEPS_IN_A_ROUND // boards, boards))
        print(f"{boards} boards: {steps_a_second(many, actions):,.0f} steps a second")
    one = gymnasium.wrappers.Autoreset(gymnasium.make(ID, **options))
    print(f"one board: {steps_a_second(one, random.integers(4, size=20_000)):,.0f} steps a second")


if __name__ == "__main__":
    main()
