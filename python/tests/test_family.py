"""The multi-tile metric, repeated and named tiles, scrambles and measures."""

from pathlib import Path

import dask.dataframe as dd
import gymnasium
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from cluster import csv_text, frame_text, on
from support import as_text, command_line, distances, lines, plain_solution, run, shuffles

import slidemill
import slidemill.dask
import slidemill.gym

FARM = "cat dog/hen _"
COLOURS = (1, 1, 2, 2, 3, 0)
MEASURES = "misplaced,manhattan,linear_conflict"
SCRAMBLES = {"id": [1, 2, 3], "mix": ["U2L2", "L", "D"]}

solver = slidemill.Solver()


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("solve", {"metric": "multi", "compact": True, "columns": "status,steps,moves"}),
        ("solve", {"metric": "multi", "each_step": True, "columns": "case,steps,moves"}),
        ("solvable", {"columns": MEASURES}),
    ],
)
def test_results_are_the_command_lines(job, options):
    boards = shuffles(40, 9)
    expected = command_line(job, input="\n".join(lines(boards)), **options)
    assert as_text(getattr(solver, job)(boards, **options)) == expected


def test_census_generate_and_verify_follow_the_metric():
    assert solver.census("3x3", metric="multi")["depth"][-1] == 24
    options = {"metric": "multi", "depth": 7, "compact": True, "columns": f"board,steps,scramble,{MEASURES}"}
    made = solver.generate("3x3", 20, **options)
    assert as_text(made) == command_line("generate", "-p3x3", "-n20", **options)
    moves = solver.solve(made["board"], metric="multi")["moves"]
    grades = solver.verify(made["board"], moves, metric="multi")
    assert (set(grades["verdict"]), set(grades["steps"])) == ({"correct"}, {7})


def test_an_array_of_moves_has_a_tile_at_a_time_in_either_metric():
    found = solver.solve(np.array([[0, 1, 2, 4, 5, 3, 7, 8, 6]]), metric="multi", array=True)
    assert (found["steps"].tolist(), found["moves"].tolist()) == ([2], [[3, 3, 1, 1]])


def test_repeated_tiles_get_the_solutions_of_a_plain_search():
    boards = list(distances(COLOURS, 3))
    goal = [COLOURS[:3], COLOURS[3:]]
    moves = solver.solve(np.array(boards), goal=goal)["moves"]
    assert moves.tolist() == [plain_solution(board, COLOURS, 3) for board in boards]
    assert solver.apply(np.array(boards), moves, goal=goal)["solved"].all()
    assert solver.solve([[1, 1, 2], [2, 0, 3]], goal=goal)["moves"] == "R"


def test_an_environment_of_repeated_tiles_knows_the_true_distance():
    many = gymnasium.make_vec("slidemill/SlidingPuzzle-v0", num_envs=50, goal="1 1 2/2 3 0")
    boards, info = many.reset(seed=3)
    for _ in range(5):
        expected = [distances(COLOURS, 3)[tuple(board.ravel())] for board in boards]
        assert info["distance"].tolist() == expected
        boards, *_, info = many.step(many.action_space.sample())


@pytest.mark.parametrize(
    "board",
    [
        "cat dog/_ hen",
        ["cat", "dog", "_", "hen"],
        [["cat", "dog"], ["_", "hen"]],
        np.array([["cat", "dog"], ["_", "hen"]]),
    ],
)
@pytest.mark.parametrize("goal", [FARM, [["cat", "dog"], ["hen", "_"]]])
def test_named_tiles_may_be_text_or_lists(board, goal):
    assert solver.solve(board, goal=goal, notation="number")["moves"] == "hen"
    assert solver.verify(board, "hen left", goal=goal, notation="numbered")["verdict"] == "correct"


def test_generated_words_are_solved_and_moved():
    made = solver.generate(None, 6, goal=FARM, depth=(1, 6))
    solved = solver.solve(made)
    assert solved["steps"].tolist() == made["steps"].tolist()
    assert solver.apply(made["board"], solved["moves"], goal=FARM)["solved"].all()


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_any_table_may_hold_scrambles(table):
    found = solver.solve(table(SCRAMBLES), puzzle="3x3", scramble_column="mix")
    assert list(found["status"]) == ["solved", "solved", "invalid"]
    assert list(found["moves"])[:2] == ["RRDD", "R"]


def test_a_dict_with_one_scramble_is_one_case():
    assert solver.solve({"mix": "U2L2"}, puzzle="3x3", scramble_column="mix")["steps"] == 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solver.solve("1 2/0 3", metric="multi", effort=3), "effort"),
        (lambda: solver.solve("1 2/0 3", metric="multi", columns="solutions"), "solutions"),
        (lambda: solver.solve(["U2L2"], puzzle="3x3", scramble_column="mix"), "table"),
        (lambda: solver.solve(SCRAMBLES, scramble_column="mix"), "puzzle"),
        (lambda: solver.solve("1 1/0 2", goal="1 1/2 0", columns="manhattan"), "repeated"),
        (lambda: solver.generate(None, 2, goal=FARM, array=True), "words"),
    ],
)
def test_a_combination_with_no_meaning_is_refused_by_name(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.fixture
def scrambles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("slidemill", "generate", "-p3x3", "-n60", "--walk=30", "--columns=id,scramble", "-o", "mixes.csv")
    return Path("mixes.csv")


def test_a_dask_frame_may_hold_scrambles_and_follows_the_metric(scrambles):
    options = {"puzzle": "3x3", "scramble_column": "scramble", "metric": "multi", "compact": True}
    expected = command_line("solve", scrambles, **options)
    frame = dd.from_pandas(pd.read_csv(scrambles, dtype=str), npartitions=4)
    assert frame_text(slidemill.dask.solve(frame, **options).compute(scheduler="sync")) == expected
    of_column = slidemill.dask.solve(frame["scramble"], **options).compute(scheduler="sync")
    assert of_column["moves"].tolist() == expected["moves"]


def test_a_dask_run_follows_the_metric_and_never_mixes_two(client, scrambles):
    arguments = ["solve", scrambles, "-p3x3", "--scramble-column=scramble", "--to=csv"]
    on(client, *arguments, "--metric=multi", "--part-size=25")
    assert csv_text() == run("slidemill", *arguments, "--metric=multi").stdout
    assert "metric" in on(client, *arguments, "--part-size=25", code=2)


def test_a_dask_run_reads_words_and_repeated_tiles(client, scrambles):
    goal = "--goal=red red blue/blue green _"
    run("slidemill", "generate", goal, "-n40", "-o", "words.csv")
    on(client, "solve", "words.csv", "--to=csv", "--part-size=15")
    assert csv_text() == run("slidemill", "solve", "words.csv").stdout
