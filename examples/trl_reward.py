"""A reward function and a dataset for TRL's trainers. Only the training itself needs TRL:

dataset = datasets.Dataset.from_dict(training_set(10_000))
trainer = trl.GRPOTrainer(model, reward_funcs=sliding_puzzle_reward, train_dataset=dataset)
"""

from typing import Any

import slidemill

solver = slidemill.Solver()


def training_set(count: int, seed: int = 0) -> dict[str, list[Any]]:
    """The columns of a dataset, with each prompt as a chat. A trainer passes the others to its rewards."""
    cases = solver.generate("3x3", count, depth=(1, 12), seed=seed, prompt=True)
    return {
        "prompt": [[{"role": "user", "content": prompt}] for prompt in cases["prompt"]],
        "board": cases["board"].tolist(),
    }


def sliding_puzzle_reward(completions: list[Any], board: list[str], **_: Any) -> list[float]:
    """1 for each completion that is an optimal solution, 0.5 for a longer one, and otherwise 0.

    All but the optimal get up to 0.25 more, for the way that they go before their first mistake.
    """
    columns = "verdict,optimal_steps,legal_steps,first_mistake"
    grades = solver.verify(board, completions, extract="auto", columns=columns)
    rewards = []
    for verdict, optimum, legal, mistake in zip(
        *(column.tolist() for column in grades.values()), strict=True
    ):
        good_moves = mistake - 1 if mistake else legal or 0
        if verdict == "correct":
            rewards.append(1.0)
        elif verdict == "not_optimal":
            rewards.append(0.5 + 0.25 * good_moves / optimum)
        else:
            rewards.append(0.25 * good_moves / optimum)
    return rewards
