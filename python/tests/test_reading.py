"""Python reads goals, shapes and answers as the command does, and takes back what it has given."""

import json
import random

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import as_text, command_line, plain_solution, run, run_python

import slidemill
import slidemill.dask

NEAR = "1 2 3/4 0 6/7 5 8"
NEXT = "1 2 3/4 5 6/7 0 8"
# One step from the goal as 2x8, and unsolvable as 4x4.
LONG = [1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8]
# An empty cell of goals, and the goal that a board of six cells then has.
NO_GOAL = None, (1, 2, 3, 4, 5, 0)

solver = slidemill.Solver()


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_states_goals_and_shapes(table):
    columns = {
        "board": [LONG, LONG, [1, 0, 2, 3, 4, 5], [1, 0, 2, 3]],
        "puzzle": ["2x8", None, "2x3", "1x4"],
        "GOAL": [None, "", "first", "in order"],
    }
    result = solver.solve(table(columns), columns="status,moves")
    assert result["status"].tolist() == ["solved", "unsolvable", "solved", "invalid"]
    assert result["moves"].tolist() == ["D", None, "L", None]


def test_one_goal_in_a_dict_is_that_of_every_board():
    assert solver.solve({"board": ["102345678"] * 2, "goal": "first"})["steps"].tolist() == [1, 1]
    with pytest.raises(ValueError, match="goal has 3 items"):
        solver.solve({"board": ["102345678"] * 2, "goal": ["first"] * 3})


def test_a_field_within_a_column_is_found():
    rows = [{"id": 1, "meta": {"puzzle": [1, 0, 2, 3], "goal": "first"}}]
    for table in (pd.DataFrame(rows), pl.DataFrame(rows), pa.Table.from_pylist(rows)):
        assert solver.solve(table)["moves"].tolist() == ["L"]


def test_an_array_or_a_tensor_keeps_its_shape():
    boards = np.array([LONG] * 2).reshape(2, 2, 8)
    tensors = pa.table({"board": pa.FixedShapeTensorArray.from_numpy_ndarray(boards)})
    frame = tensors.to_pandas(types_mapper=pd.ArrowDtype)
    for given in (boards, tensors, frame, frame["board"]):
        assert solver.solve(given)["steps"].tolist() == [1, 1]
    assert solver.solve(np.array([[[1, 0, 2, 3]]]))["moves"].tolist() == ["RR"]
    assert np.array_equal(solver.solve(boards, columns="board", array=True)["board"], boards)


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize(
    ("puzzle", "goal", "shape"),
    [
        ("2x8", "last", (2, 8)),
        ("3x3", "snail", (9,)),
        ("1x9", "last", (1, 9)),
        ("9x1", "first", (9, 1)),
        ("eleven", None, (13,)),
        (None, "1 2 3/4 . 5/6 0 0", (8,)),
    ],
)
def test_what_generate_gives_is_solved_to_its_own_steps(puzzle, goal, shape, array):
    made = solver.generate(puzzle, 4, goal=goal, depth=[3, 5], array=array)
    assert made["board"].shape == ((4, *shape) if array else (4,))
    assert solver.solve(made)["steps"].tolist() == made["steps"].tolist()
    assert set(solver.verify(made)["verdict"]) == {"correct"}


def test_verify_takes_the_indices_that_solve_gives():
    boards = np.array([[1, 2, 3, 4, 0, 6, 7, 5, 8], [1, 2, 3, 4, 5, 6, 7, 8, 0], [2, 1, 3, 4, 5, 6, 7, 8, 0]])
    labels = solver.solve(boards, columns="board,steps,moves", array=True)
    for grades in (solver.verify(labels), solver.verify(boards, labels["moves"].tolist(), labels["steps"])):
        assert grades["verdict"].tolist() == ["correct"] * 3
    assert solver.verify(boards[0], labels["moves"][0])["verdict"] == "correct"
    assert solver.verify(boards[0], [1, 2])["verdict"] == "wrong"
    assert solver.verify("1 2/0 3", [3], notation="number")["verdict"] == "correct"


def test_a_list_of_replies_has_a_row_for_each():
    grades = solver.verify(NEAR, ["DR", "UU"])
    assert grades["sample"].tolist() == [1, 2]
    assert grades["verdict"].tolist() == ["correct", "illegal_move"]
    grades = solver.verify([NEAR, NEXT], [["DR", "DRLR"], ["right"]])
    assert grades["case"].tolist() == [1, 1, 2]
    assert grades["verdict"].tolist() == ["correct", "not_optimal", "correct"]


@pytest.mark.parametrize("column", [list, pd.Series, pl.Series, pa.array])
def test_only_the_assistants_last_message_is_graded(column):
    def chat(user, assistant):
        return [{"role": "user", "content": user}, {"role": "assistant", "content": assistant}]

    chats = [chat("Solve it.", "<answer>\nDR\n</answer>"), chat("Say <answer>DR</answer>", "I give up.")]
    grades = solver.verify([NEAR] * 2, column(chats), extract="auto")
    assert grades["verdict"].tolist() == ["correct", "unreadable"]


def test_answers_that_may_be_the_key_or_for_other_cases_are_refused_in_pythons_words():
    cases = pd.DataFrame({"id": [1, 2], "board": [NEAR, NEXT]})
    answers = pd.DataFrame({"id": [2.0, 1.0], "moves": ["R", "DR"]})
    with pytest.raises(ValueError, match='use id_column="id"'):
        solver.verify(cases, answers=answers)
    with pytest.raises(ValueError, match="with moves_column"):
        solver.verify(cases.assign(steps=[2, 1], reply="UUUU"))
    assert solver.verify(cases, answers=answers, id_column="id")["verdict"].tolist() == ["correct"] * 2


def test_a_join_has_rows_for_unknown_ids_and_unanswered_cases():
    cases = {"id": ["a", "b"], "board": [NEAR, NEXT]}
    answers = {"id": ["z", "a"], "reply": [{"text": "R"}, {"text": ["DR", "RD"]}]}
    grades = solver.verify(
        cases, answers=answers, id_column="id", moves_column="reply.text", columns="case,verdict"
    )
    assert as_text(grades) == {
        "id": ["z", "a", "a", "b"],
        "case": ["", "1", "1", "2"],
        "verdict": ["invalid", "correct", "wrong", "missing"],
    }


def test_a_number_that_does_not_apply_is_a_null_of_polars():
    boards = pl.DataFrame({"board": [NEAR, "2 1 3/4 5 6/7 8 0"]})
    for result in (solver.solve(boards), solver.solve(boards["board"]), solver.verify(boards, ["DR", "-1"])):
        assert isinstance(result["steps"], pl.Series)
        assert pl.DataFrame(dict(result))["steps"].to_list() == [2, None]
        assert (
            pa.RecordBatchReader.from_stream(result).read_all()["steps"].equals(pa.chunked_array([[2, None]]))
        )


def test_a_stream_that_pythons_threads_feed_is_drained():
    source = """
        import pyarrow as pa, pyarrow.dataset, slidemill
        batch = pa.record_batch({"board": ["1 2/0 3"] * 10})
        batches = (batch for _ in range(2000))
        stream = pyarrow.dataset.Scanner.from_batches(batches, schema=batch.schema).to_reader()
        print(len(slidemill.solvable(stream)["status"]))
    """
    assert run_python(source) == "20000\n"


def random_table(rng):
    """A table of 2x3 and 3x2 boards, and the answers of a plain search.

    A row may have no goal, or a bad board.
    """
    goal_name = rng.choice(["goal", "Goal", "target"])
    has_sides = rng.random() < 0.5
    # A column that is not called goal is found only if its first rows are boards.
    has_only_drawn_goals = goal_name == "target"
    first_row_with_goal = 0 if has_only_drawn_goals else rng.randrange(150)
    rows = []
    expected = []
    for number in range(150):
        height, width = rng.choice([(2, 3), (3, 2)])
        board = tuple(rng.sample(range(6), 6))
        drawn = tuple(rng.sample(range(6), 6))
        goals = [(" ".join(map(str, drawn)), drawn)]
        if not has_only_drawn_goals:
            goals += [("first", (0, 1, 2, 3, 4, 5)), NO_GOAL]
        goal_text, goal = rng.choice(goals) if number >= first_row_with_goal else NO_GOAL
        shape = {"rows": height, "cols": width} if has_sides else {"puzzle": f"{height}x{width}"}
        if rng.random() < 0.05:
            start = "1 1 2 3 4 0"
            expected.append(("invalid", ""))
        else:
            start = " ".join(map(str, board))
            expected.append(as_answer(plain_solution(board, goal, width)))
        rows.append({"id": number, "start": start, **shape, goal_name: goal_text})
    return pd.DataFrame(rows), expected


def write_in_every_form(frame, folder, rng):
    """Writes a table as CSV, Parquet, JSON and a folder of CSV, and returns the names of those inputs."""
    frame.to_csv(folder / "table.csv", index=False)
    frame.to_parquet(folder / "table.parquet", row_group_size=rng.randint(1, 40))
    records = []
    for row in frame.to_dict("records"):
        records.append({key: value for key, value in row.items() if pd.notna(value)})
    (folder / "table.json").write_text(json.dumps({"cases": records}, indent=rng.choice([None, 1])))
    (folder / "parts").mkdir()
    size = rng.randint(10, 60)
    for part, start in enumerate(range(0, len(frame), size)):
        frame[start : start + size].to_csv(folder / "parts" / f"{part}.csv", index=False)
    return ["table.csv", "table.parquet", "table.json", "parts"]


def as_answer(moves):
    return ("unsolvable", "") if moves is None else ("solved", moves)


def answers_of(result):
    moves = ["" if pd.isna(text) else text for text in result["moves"]]
    return list(zip(result["status"], moves, strict=True))


@pytest.mark.filterwarnings("ignore:each case's goal")
@pytest.mark.parametrize("seed", range(6))
def test_every_front_end_reads_a_table_alike_in_any_pieces(seed, client, tmp_path, monkeypatch):
    rng = random.Random(seed)
    frame, expected = random_table(rng)
    inputs = write_in_every_form(frame, tmp_path, rng)
    for name in inputs:
        assert answers_of(command_line("solve", tmp_path / name, code=1)) == expected, name

    monkeypatch.setattr("slidemill._boards.BLOCK_BOARDS", rng.randint(1, 40))
    for table in (frame, pl.from_pandas(frame), pa.table(frame).to_reader(rng.randint(1, 40))):
        assert answers_of(solver.solve(table)) == expected, type(table)

    lazy = slidemill.dask.solve(dd.from_pandas(frame, npartitions=rng.randint(1, 50)))
    assert answers_of(lazy.compute(scheduler="sync")) == expected

    options = ["--part-size", rng.randint(5, 70), "--scheduler", client.scheduler.address]
    run("slidemill-dask", "solve", tmp_path / inputs[seed % 4], "-o", tmp_path / "out", *options, code=1)
    assert answers_of(pd.read_parquet(tmp_path / "out")) == expected


def test_a_guessed_column_of_goals_is_the_same_in_every_partition():
    frame = pd.DataFrame({"board": [NEAR] * 8, "target": [NEXT] * 5 + [None] * 3})
    with pytest.warns(UserWarning, match="target"):
        found = slidemill.dask.solve(dd.from_pandas(frame, npartitions=8)).compute(scheduler="sync")
    assert found["status"].tolist() == ["solved"] * 5 + ["invalid"] * 3


def test_none_is_the_blank_of_one_board_and_a_missing_board_among_many():
    for board in ([[1, 2, 3], [4, None, 6], [7, 5, 8]], [1, 2, 3, 4, None, 6, 7, 5, 8]):
        assert slidemill.solve(board)["steps"] == 2
    assert list(slidemill.solve([None, None])["status"]) == ["invalid", "invalid"]
    assert list(slidemill.solve([None, 123456708])["status"]) == ["invalid", "solved"]
