"""Registers the sliding puzzle with reasoning-gym. Once this is imported, it is like any of its tasks:

dataset = reasoning_gym.create_dataset("sliding_puzzle", size=100, seed=1, max_depth=12)
dataset.score_answer("R D R D", dataset[0])
"""

from dataclasses import dataclass
from typing import Any

from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset

import slidemill

NAME = "sliding_puzzle"

solver = slidemill.Solver()


@dataclass
class SlidingPuzzleConfig:
    puzzle: str = "3x3"
    # A board's depth is the number of moves in its optimal solution.
    min_depth: int = 2
    max_depth: int = 16
    seed: int | None = None
    size: int = 500

    def validate(self) -> None:
        if not 1 <= self.min_depth <= self.max_depth:
            raise ValueError("min_depth must be from 1 to max_depth")


class SlidingPuzzleDataset(ProceduralDataset):  # type: ignore[misc]
    def __init__(self, config: SlidingPuzzleConfig) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)

    def __getitem__(self, index: int) -> dict[str, Any]:
        # As in reasoning-gym's own tasks, each item has its own seed.
        depths = (self.config.min_depth, self.config.max_depth)
        case = solver.generate(self.config.puzzle, 1, depth=depths, seed=self.seed + index, prompt=True)
        [board] = case["board"]
        solution = solver.solve(board)
        return {
            "question": case["prompt"][0],
            "answer": " ".join(solution["moves"]),
            "metadata": {
                "source_dataset": NAME,
                "source_index": index,
                "board": board,
                "depth": solution["steps"],
            },
        }

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """The fewest moves as a share of the answer's, if it solves the board. Any optimal solution gets 1."""
        grade = solver.verify(entry["metadata"]["board"], answer or "", extract="auto")
        if grade["verdict"] not in ("correct", "not_optimal"):
            return 0.0
        return float(entry["metadata"]["depth"] / grade["steps"])


register_dataset(NAME, SlidingPuzzleDataset, SlidingPuzzleConfig)
