"""Answers equal those of a plain search, and of the command line."""

import re
from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from support import (
    ENDLESS,
    ROOT,
    as_text,
    command_line,
    distances,
    flags,
    lines,
    plain_solution,
    run,
    shuffles,
)

import slidemill

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
MIXED = [
    *lines(shuffles(40, 9)),
    "1 2 3/4 0 5",
    "1 1 3/4 5 6/7 8 0",
    "2 1 0 3 4 5 6 7 8 9 0 11 10",
    "1 2 3 0",
]


def test_every_2x3_board_gets_the_plain_searchs_moves():
    boards = list(permutations(range(6)))
    expected = [plain_solution(board, (1, 2, 3, 4, 5, 0), 3) for board in boards]
    result = slidemill.solve(boards, puzzle=(2, 3))
    assert result["moves"].tolist() == expected
    assert result["status"].tolist() == ["unsolvable" if moves is None else "solved" for moves in expected]


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_batch_of_several_blocks_keeps_its_order(jobs):
    boards = shuffles(50_000, 9)
    steps = distances(GOAL, 3)
    result = slidemill.solve(boards, columns=["case", "steps"], jobs=jobs)
    assert result["steps"].tolist() == [steps.get(tuple(board)) for board in boards.tolist()]
    assert result["case"].tolist() == list(range(1, 50_001))


def test_solvable_and_census_agree_with_the_plain_search():
    boards = shuffles(500, 9)
    steps = distances(GOAL, 3)
    found = slidemill.solvable(boards)["status"] == "solvable"
    assert found.tolist() == [tuple(board) in steps for board in boards.tolist()]
    census = slidemill.census("3x3")
    assert dict(zip(census["depth"], census["states"], strict=True)) == Counter(steps.values())
    last = slidemill.census("3x3", farthest=True)
    assert sorted(last["board"]) == ["6 4 7/8 5 0/3 2 1", "8 6 7/2 5 4/3 0 1"]


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("solve", {"columns": "case,puzzle,status,steps,moves,best_moves,solutions,error"}),
        ("solve", {"columns": "status,steps,moves", "notation": "numbered", "max_steps": 20}),
        ("solve", {"columns": "status,steps,moves", "puzzle": "3x3", "goal": "snail", "notation": "tile"}),
        ("farthest", {"columns": "status,steps,farthest,moves", "puzzle": "3x3"}),
        ("solvable", {"columns": "puzzle,status,error", "goal": "first"}),
    ],
)
def test_options_mean_what_they_do_on_the_command_line(job, options):
    expected = command_line(job, "--from=lines", input="\n".join(MIXED), code=1, **options)
    if "error" in expected:
        expected["error"] = [re.sub(r"^stdin:\d+: ", "", error) for error in expected["error"]]
    assert as_text(getattr(slidemill, job)(MIXED, **options)) == expected


def test_census_equals_the_command_lines():
    options = {"puzzle": "eleven", "max_steps": 10}
    assert as_text(slidemill.census(**options)) == command_line("census", **options)


def test_one_board_gives_plain_values():
    assert slidemill.solve("1 2 3/4 0 6/7 5 8") == {"status": "solved", "steps": 2, "moves": "DR"}
    assert slidemill.solve("2 1/3 0") == {"status": "unsolvable", "steps": None, "moves": None}
    assert slidemill.solve([0, 1, 2, 3], goal=[[1, 0], [2, 3]])["moves"] == "R"
    assert slidemill.solve(ENDLESS, time_limit=0.01)["status"] == "gave_up"


@pytest.mark.parametrize("count", [0, 30])
@pytest.mark.parametrize("job", ["solve", "farthest", "solvable"])
def test_pandas_takes_a_result(job, count):
    result = getattr(slidemill, job)(shuffles(count, 4))
    frame = pd.DataFrame(result)
    assert list(frame) == list(result)
    assert len(frame) == count
    if job == "solve":
        assert frame["steps"].isna().tolist() == (frame["status"] == "unsolvable").tolist()


def test_boards_for_another_goal_draw_a_warning_at_the_callers_line():
    boards = shuffles(60, 16)
    boards = boards[slidemill.solvable(boards)["status"] == "unsolvable"]
    with pytest.warns(UserWarning, match='goal="first"') as caught:
        slidemill.solve(boards)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"puzzle": "3by3"}, "puzzle"),
        ({"puzzle": "20x20"}, "256 cells"),
        ({"goal": "middle"}, "goal"),
        ({"goal": [[1, 2, 3], [0]]}, "rows"),
        ({"columns": ["stepz"]}, "stepz"),
        ({"columns": "farthest"}, "farthest"),
        ({"columns": []}, "empty"),
        ({"notation": "arrows"}, "notation"),
        ({"notation": "blank", "puzzle": "eleven"}, "blank"),
        ({"max_steps": -1}, "max_steps"),
        ({"max_steps": 2.5}, "max_steps"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"jobs": 0}, "jobs"),
        ({"memory": "lots"}, "memory"),
        ({"progress": "loud"}, "progress"),
        ({"board_column": "board"}, "board_column"),
    ],
)
def test_a_bad_option_is_a_value_error_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        slidemill.solve(np.array([GOAL]), **options)


def test_a_census_needs_a_puzzle_that_fits():
    with pytest.raises(ValueError, match="puzzle"):
        slidemill.census()
    with pytest.raises(MemoryError, match="memory"):
        slidemill.census("4x4", memory="64M")


def test_the_package_brings_the_command():
    done = run("slidemill", "solve", ROOT / "data/eleven.in", "--to=judge")
    assert done.stdout == (ROOT / "data/eleven.ans").read_text()
    assert run("slidemill", "--version").stdout.split() == ["slidemill", slidemill.__version__]
    assert "\n1,3x3,5,1," in run("slidemill", "bench", "3x3", "--cases=5", "--runs=1").stdout
    assert "absent.csv" in run("slidemill", "solve", "absent.csv", code=2).stderr


def test_an_effort_gives_the_command_lines_solutions():
    boards = slidemill.generate("7x7", 3)["board"]
    result = slidemill.solve(boards, effort=2)
    assert list(result) == ["status", "steps", "moves", "lower_bound"]
    assert set(result["status"]) == {"approximate"}
    assert set(slidemill.verify(boards, result["moves"], require="valid")["verdict"]) == {"correct"}
    printed = run("slidemill", "solve", "--effort=2", "--columns=moves", input="\n".join(boards)).stdout
    assert printed.split()[1:] == result["moves"].tolist()
    with pytest.raises(ValueError, match="effort"):
        slidemill.solve(boards, effort=10)


@pytest.mark.parametrize("options", [{}, {"unique": True}])
def test_more_boards_than_the_system_can_hold_are_a_memory_error(options):
    with pytest.raises(MemoryError, match="memory"):
        slidemill.generate("5x5", 10**15, **options)


def test_a_template_gives_the_command_lines_text():
    boards = ["1 2/0 3", "2 1/3 0"]
    options = {"template": "#{case}: {moves}", "otherwise": "{status}"}
    expected = run("slidemill", "solve", *flags(options), input="\n".join(boards)).stdout.splitlines()
    result = slidemill.solve([*boards, "bad"], columns="steps", **options)
    assert list(result) == ["steps", "text"]
    assert result["text"].tolist() == [*expected, None]
    assert slidemill.solvable(boards[0], template="{puzzle} yes")["text"] == "2x2 yes"
