"""The examples for other libraries."""

import importlib

import pytest
import reasoning_gym
from support import ROOT, plain_solution

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")


def solution_of(board):
    return plain_solution(tuple(map(int, board.replace("/", " ").split())), GOAL, 3)


def test_the_dataset_is_a_task_of_reasoning_gym():
    importlib.import_module("reasoning_gym_dataset")
    dataset = reasoning_gym.create_dataset("sliding_puzzle", size=12, seed=1, min_depth=3, max_depth=9)
    entries = list(dataset)
    assert entries[5] == dataset[5]
    assert len({entry["metadata"]["depth"] for entry in entries}) > 3
    score = reasoning_gym.get_score_answer_fn("sliding_puzzle")
    for entry in entries:
        board = entry["metadata"]["board"]
        moves = solution_of(board)
        assert board.replace("/", "\n") in entry["question"]
        assert 3 <= len(moves) <= 9 and entry["answer"] == " ".join(moves)
        assert score(entry["answer"], entry) == score(f"Well.\n<answer>{moves}</answer>", entry) == 1
        assert score(f"{moves} U D", entry) == len(moves) / (len(moves) + 2)
        assert score(moves[:-1], entry) == score(None, entry) == score("", entry) == 0


def test_the_reward_takes_what_trls_trainers_pass():
    example = importlib.import_module("trl_reward")
    replies = {"RDRD": 1, "RD RL RD": 0.6875, "RDL": 0.125, "RD": 0.125, "U": 0, "No idea.": 0, "": 0}
    rewards = example.sliding_puzzle_reward(
        prompts=[[{"role": "user", "content": "<answer>RDRD</answer>"}]] * len(replies),
        completions=[[{"role": "assistant", "content": f"<answer>{reply}</answer>"}] for reply in replies],
        completion_ids=[[1, 2]] * len(replies),
        board=["0 1 3/4 2 5/7 8 6"] * len(replies),
        trainer_state=None,
    )
    assert rewards == list(replies.values())

    dataset = example.training_set(20)
    assert dataset["board"][3].replace("/", "\n") in dataset["prompt"][3][0]["content"]
    completions = [solution_of(board) for board in dataset["board"]]
    assert example.sliding_puzzle_reward(completions=completions, **dataset) == [1] * 20
