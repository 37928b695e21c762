"""`generate` and `verify`."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support import as_text, command_line, distances, lines, plain_solution, shuffles

import slidemill

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
BOARD = "1 2 3/4 0 5/7 8 6"


@pytest.mark.parametrize(
    "options",
    [
        {"puzzle": "4x4"},
        {"puzzle": "3x3", "seed": 2**64 - 1, "depth": "8..12", "unique": True},
        {"puzzle": "3x3", "goal": "snail", "depth": 6, "unsolvable": 0.25},
        {"puzzle": "eleven", "seed": 3, "depth": 9},
    ],
)
def test_generated_boards_are_the_command_lines(options):
    expected = command_line("generate", count=40, **options)
    assert as_text(slidemill.generate(count=40, **options)) == expected


@pytest.mark.parametrize("depth", [(10, 13), range(10, 14), "10..13"])
def test_generated_depths_are_true(depth):
    made = slidemill.generate("3x3", 100, depth=depth, array=True)
    assert made["steps"].tolist() == [distances(GOAL, 3)[tuple(board)] for board in made["board"].tolist()]
    assert Counter(made["steps"].tolist()) == dict.fromkeys(range(10, 14), 25)


def test_excluded_boards_are_not_made():
    train = slidemill.generate("2x3", 300, unique=True)
    test = slidemill.generate("2x3", 60, unique=True, exclude=pd.DataFrame(train))
    assert len({*train["board"], *test["board"]}) == 360
    with pytest.raises(ValueError, match="60"):
        slidemill.generate("2x3", 61, unique=True, exclude=train)


@pytest.mark.parametrize("options", [{"count": -1}, {"seed": 1.5}, {"depth": (5, 2)}, {"unsolvable": 2}])
def test_a_bad_recipe_is_a_value_error(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        slidemill.generate("3x3", **{"count": 1} | options)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"moves": "RD"}, "correct"),
        ({"moves": ["right", "down"]}, "correct"),
        ({"moves": "LU", "notation": "tile"}, "correct"),
        ({"moves": "LRRD"}, "not_optimal"),
        ({"moves": "LRRD", "require": "valid"}, "correct"),
        ({"moves": "RR"}, "illegal_move"),
        ({"moves": "R"}, "wrong"),
        ({"moves": "unsolvable"}, "wrong"),
        ({"steps": 2}, "correct"),
        ({"steps": 2.0}, "correct"),
        ({"steps": 4}, "wrong"),
        ({}, "missing"),
    ],
)
def test_each_verdict(claim, verdict):
    assert slidemill.verify(BOARD, **claim)["verdict"] == verdict


def test_the_plain_searchs_moves_are_canonical_across_blocks():
    boards = shuffles(300, 9)
    moves = [plain_solution(tuple(board), GOAL, 3) or "unsolvable" for board in boards.tolist()] * 60
    moves[-1] = "UUU"
    verdicts = slidemill.verify(np.tile(boards, (60, 1)), moves, require="canonical")["verdict"]
    assert verdicts.tolist() == ["correct"] * 17_999 + ["illegal_move"]


def test_a_tables_grades_are_the_command_lines():
    frame = pd.DataFrame({"board": [*lines(shuffles(30, 9)), *lines([GOAL]), "1 1/2 0"]})
    frame = frame.assign(**slidemill.solve(frame))
    frame.loc[::3, "moves"] += "UD"
    frame.loc[1::5, "steps"] += 2
    columns = "verdict,optimal_steps,detail"
    expected = command_line("verify", "-", input=frame.to_csv(index=False), code=1, columns=columns)
    grades = as_text(slidemill.verify(frame))
    assert grades["verdict"] == expected["verdict"]
    assert grades["optimal_steps"] == expected["optimal_steps"]


@pytest.mark.parametrize(
    ("claim", "cause"),
    [({}, "nothing"), ({"moves": ["R"]}, "2 boards"), ({"steps": [1, 2], "require": "best"}, "require")],
)
def test_a_bad_claim_is_a_value_error(claim, cause):
    with pytest.raises(ValueError, match=cause):
        slidemill.verify([BOARD, BOARD], **claim)
