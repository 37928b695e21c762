"""Labels, batches of moves, and `verify` as a reward function."""

import numpy as np
import pandas as pd
import pytest
from support import ROOT, as_text, command_line, distances, neighbours, shuffles

import slidemill

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
BOARD = "0 1 3/4 2 5/7 8 6"


def test_arrays_hold_every_optimal_move_and_survive_savez(tmp_path):
    boards = shuffles(200, 9)
    steps = distances(GOAL, 3)
    made = slidemill.solve(boards, columns="board,status,steps,moves,best_moves", array=True)
    np.savez(tmp_path / "labels.npz", **made)
    labels = np.load(tmp_path / "labels.npz", allow_pickle=False)
    assert np.array_equal(labels["board"], boards)
    for board, mask, count in zip(
        map(tuple, boards.tolist()), labels["best_moves"], labels["steps"], strict=True
    ):
        nearer = {move for move, after in neighbours(board, 3) if steps.get(after, 0) < steps.get(board, 0)}
        assert mask.tolist() == [move in nearer for move in "UDLR"]
        assert count == steps.get(board, -1)
    assert np.array_equal(slidemill.apply(boards, labels["moves"])["solved"], labels["status"] == "solved")


def test_apply_steps_a_batch_and_leaves_a_board_alone_at_an_illegal_move():
    boards = shuffles(100, 9).astype(np.uint8)
    moves = np.arange(100) % 4
    stepped = slidemill.apply(boards.reshape(-1, 3, 3), moves)
    assert stepped["board"].shape == (100, 3, 3)
    assert stepped["board"].dtype == np.uint8
    for board, move, after, is_legal in zip(
        boards.tolist(), moves, stepped["board"], stepped["legal"], strict=True
    ):
        legal = dict(neighbours(tuple(board), 3))
        assert is_legal == ("UDLR"[move] in legal)
        assert tuple(after.ravel()) == legal.get("UDLR"[move], tuple(board))


def test_apply_takes_text_and_refuses_what_is_no_move():
    assert slidemill.apply(BOARD, "right, down") == {
        "board": "1 2 3/4 0 5/7 8 6",
        "legal": True,
        "solved": False,
    }
    assert slidemill.apply([BOARD], [[1, 2, 5, 6]], notation="number")["solved"].tolist() == [True]
    assert slidemill.apply([BOARD], [-1])["board"].tolist() == [BOARD]
    solved = slidemill.apply([BOARD] * 4, [[3, 1, 3, 1], [3], None, []])["solved"]
    assert solved.tolist() == [True, False, False, False]
    assert slidemill.apply([BOARD], [[1]], notation="number")["legal"].tolist() == [True]
    for boards, moves in [([BOARD], [4]), ([BOARD], ["hello"]), (["1 1/2 0"], [0])]:
        with pytest.raises(ValueError, match=r"move|twice"):
            slidemill.apply(boards, moves)


def test_each_step_is_the_command_lines():
    boards = [BOARD, "2 1 3/4 5 6/7 8 0"]
    expected = command_line("solve", input="\n".join(boards), each_step=True)
    assert as_text(slidemill.solve(boards, each_step=True)) == expected


def test_replies_are_joined_and_graded_as_on_the_command_line(tmp_path):
    options = {"depth": "2,5,10,15,20", "unique": True, "at_most": True, "id": True, "disguise": True}
    with pytest.warns(UserWarning, match="4 boards at depth 2"):
        cases = pd.DataFrame(slidemill.generate("3x3", 66, seed=1, unsolvable=0.1, **options))
    replies = pd.read_json(ROOT / "data/model-replies.jsonl", lines=True).head(60)
    replies.loc[0, "id"] = "unknown"
    cases.to_csv(tmp_path / "cases.csv", index=False)
    replies.to_csv(tmp_path / "replies.csv", index=False)
    columns = "verdict,legal_steps,final_board,tiles_home,remaining_steps,first_mistake"
    options = {"id_column": "id", "moves_column": "reply", "extract": "auto", "columns": columns}
    grades = as_text(slidemill.verify(cases, answers=replies, **options))
    expected = command_line("verify", tmp_path / "cases.csv", tmp_path / "replies.csv", code=1, **options)
    assert grades == {name: expected[name] for name in grades}
    assert {"correct", "invalid", "missing"} < set(grades["verdict"])


def test_walks_and_lists_of_depths():
    assert as_text(slidemill.generate("20x20", 4, walk=(50, 53))) == command_line(
        "generate", puzzle="20x20", count=4, walk="50..53"
    )
    assert set(slidemill.generate("3x3", 12, depth=[5, 10])["steps"]) == {5, 10}
    assert set(slidemill.generate("3x3", 12, depth=(5, 10))["steps"]) == set(range(5, 11))


def test_an_array_may_have_another_blank():
    boards = np.array([[1, 2, 3, 4, 9, 6, 7, 5, 8], [1, 2, 3, 4, 5, 6, 7, 9, 8]])
    for given, options in [(boards, {}), (np.where(boards == 9, -1, boards), {}), (boards - 1, {"blank": 8})]:
        assert slidemill.solve(given, **options)["moves"].tolist() == ["DR", "R"]


def test_arrays_of_several_blocks_have_one_shape(monkeypatch):
    monkeypatch.setattr("slidemill._boards.BLOCK_BOARDS", 1)
    labels = slidemill.solve(["bad", "1 2/3 0", "0 1/3 2"], columns="board,moves,error", array=True)
    assert labels["board"].tolist() == [[-1] * 4, [1, 2, 3, 0], [0, 1, 3, 2]]
    assert labels["moves"].tolist() == [[-1, -1], [-1, -1], [3, 1]]
    assert labels["error"].dtype.kind == "U"
    with pytest.raises(ValueError, match="one shape"):
        slidemill.solve(["1 2/3 0", BOARD], columns="board", array=True)


def test_arrays_follow_the_notation_the_blank_and_each_step():
    columns = "board,moves,best_moves"
    labels = slidemill.solve(
        "? 0/2 1", blank="?", notation="tile", each_step=True, columns=columns, array=True
    )
    assert labels["board"].tolist() == [[-1, 0, 2, 1], [0, -1, 2, 1], [0, 1, 2, -1]]
    assert labels["moves"].tolist() == [[2, 0], [0, -1], [-1, -1]]
    assert labels["best_moves"].astype(int).tolist() == [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    with pytest.raises(ValueError, match="directions"):
        slidemill.solve(BOARD, notation="numbered", array=True)


def test_apply_keeps_a_blank_of_minus_one():
    boards = np.array([[0, 1, -1, 2]], np.int64)
    assert slidemill.apply(boards, [3], blank=-1)["board"].tolist() == [[0, 1, 2, -1]]


def test_prompts_are_the_command_lines(tmp_path):
    (tmp_path / "prompt.txt").write_text("{id}: from\n{grid}\nto {goal}\n")
    for prompt in [{"prompt": True, "notation": "tile"}, {"prompt_file": tmp_path / "prompt.txt"}]:
        options = {"puzzle": "2x3", "count": 5, "goal": "first", "id": True, "depth": 4, **prompt}
        assert as_text(slidemill.generate(**options)) == command_line("generate", **options)
    assert "<answer>" in slidemill.generate("2x2", 1, prompt=True, array=True)["prompt"][0]


def test_a_template_has_the_tables_own_columns(monkeypatch):
    monkeypatch.setattr("slidemill._boards.BLOCK_BOARDS", 2)
    table = {"id": ["a", None, "c"], "board": np.array([[1, 2, 0, 3], [1, 2, 3, 0], [1, 0, 3, 2]])}
    texts = slidemill.solve(table, template="{id}\n{grid}")["text"]
    assert texts.tolist() == ["a\n1 2\n0 3", "\n1 2\n3 0", "c\n1 0\n3 2"]
    texts = slidemill.solve(table, template="{id}{steps}", each_step=True)["text"]
    assert texts.tolist() == ["a1", "a0", "0", "c1", "c0"]
    with pytest.raises(ValueError, match='"name"'):
        slidemill.solve(table, template="{name}")


def test_a_game_in_turns():
    chat = [{"role": "assistant", "content": f"<answer>{move}</answer>"} for move in "RDRD"]
    assert slidemill.verify(BOARD, chat, extract="auto", turns=True)["verdict"] == "correct"
    grades = slidemill.verify([BOARD] * 2, [chat, chat[:2]], extract="auto", turns=True)
    assert grades["steps"].tolist() == [4, 2]
